//! What a judge's files say of how programs are run and checked.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use whittle_checkers::compare::Comparer;

use super::{Checking, Task, Unit};
use crate::program::{Graders, Io, Limits, Named};
use crate::units::MIB;

/// With it, a Kattis package that `pack` wrote tells its checker a group's points.
pub const WORTH_FLAG: &str = "--worth";

/// For all the tests. What is `None` is left to the problem, or to Whittle's defaults.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub name: Option<String>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// In bytes.
    pub output_limit: Option<u64>,
    pub io: Option<Io>,
    pub checker: Option<Checking>,
    pub task: Option<Task>,
    pub graders: Option<Graders>,
    /// The package's own solution, when answer files are missing.
    pub reference: Option<Named>,
    pub timing: Option<Timing>,
    pub rival: Option<Rival>,
    /// Whether the judge has limits of its own, though the files may not state them.
    pub is_from_judge: bool,
    /// Whether a checker's partial credit lets the judge go on as after a pass.
    pub credit_passes: bool,
    /// Whether the judge keeps the score from a program that it does not accept as a whole.
    pub scores_only_accepted: bool,
    /// All its files, if it is a package and not just tests.
    pub package: Option<Arc<super::Files>>,
}

impl Settings {
    /// Untold of a group's points, a program that `pack` adapted gives a fraction.
    pub fn forget_worth_argument(&mut self) {
        for (arguments, _) in self.scorers() {
            if arguments.first().is_some_and(|it| it == WORTH_FLAG) {
                arguments.clear();
            }
        }
    }

    /// For inputs that have no worth of their own.
    pub fn count_points_out_of(&mut self, full: Option<Unit>) {
        for (_, unit) in self
            .scorers()
            .filter(|(_, unit)| **unit != Some(Unit::Percent))
        {
            *unit = full;
        }
    }

    /// The arguments and the unit of the interactor, and of the checker.
    fn scorers(&mut self) -> impl Iterator<Item = (&mut Vec<String>, &mut Option<Unit>)> {
        let interaction = match &mut self.task {
            Some(Task::Interactive(interaction)) => Some(interaction),
            Some(Task::MultiRun { interaction, .. }) => interaction.as_mut(),
            Some(Task::Batch) | None => None,
        };
        let checker = match &mut self.checker {
            Some(Checking::Program(it)) => Some((&mut it.arguments, &mut it.unit)),
            Some(Checking::BuiltIn(_)) | None => None,
        };
        let interactor = interaction.map(|it| (&mut it.arguments, &mut it.unit));
        interactor.into_iter().chain(checker)
    }
}

/// A time limit that follows from the slowest of the jury's right solutions.
#[derive(Debug, Clone)]
pub struct Timing {
    pub solutions: Vec<Named>,
    pub multiplier: f64,
    /// The limit is a multiple of this.
    pub step: Duration,
}

/// A comparison that the judge may be using in place of the one in the settings.
#[derive(Debug, Clone, Copy)]
pub struct Rival {
    pub comparer: Comparer,
    /// For when the two disagree.
    pub warning: &'static str,
}

/// What holds for one test, over the [`Settings`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms {
    pub checker: Option<Checking>,
    /// In place of the interactor's own.
    pub interactor_arguments: Option<Vec<String>>,
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<u64>,
    /// In bytes.
    pub output: Option<u64>,
    /// Its full points, where a checker needs them or states its own.
    pub worth: Option<f64>,
}

impl Terms {
    pub fn limits(&self, usual: Limits) -> Limits {
        let mut limits = usual;
        limits.time = self.time.unwrap_or(usual.time);
        limits.memory = self.memory.unwrap_or(usual.memory);
        limits.output = self.output.unwrap_or(usual.output);
        limits
    }
}

impl Timing {
    pub fn limit(&self, slowest: Duration) -> Duration {
        let steps = slowest.as_secs_f64() * self.multiplier / self.step.as_secs_f64();
        self.step.saturating_mul((steps.ceil() as u32).max(1))
    }
}

/// A limit in a judge's file, unless it is too odd to be meant as one.
pub(super) fn seconds(value: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(value)
        .ok()
        .filter(|limit| !limit.is_zero())
}

pub(super) fn mebibytes(value: f64) -> Option<u64> {
    (value > 0.0).then_some((value * MIB as f64) as u64)
}

/// Judges write a standard stream as an empty name.
pub(super) fn file_io(input: &str, output: &str) -> Result<Option<Io>> {
    let names = [input, output].map(|name| if name.is_empty() { "-" } else { name });
    let io = (!input.is_empty() || !output.is_empty()).then(|| names.join(",").parse());
    io.transpose().context("in the tests' settings")
}

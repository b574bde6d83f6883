//! What a package holds, whatever its format.

use std::ops::Range;
use std::time::Duration;

use super::programs::{Credit, ShippedChecker, ShippedValidator, SourceFile};
use super::statement::Statement;
use super::task::ShippedTask;
use crate::files::Blob;
use crate::program::Io;
use crate::testset::manifest::{Provenance, ScoredSubtask, Scoring};
use crate::units::MIB;
use crate::verdict::Verdict;

pub struct Package {
    /// Only `a-z` and `0-9`.
    pub name: String,
    pub source: Option<String>,
    pub author: Option<String>,
    pub time_limit: Duration,
    /// In bytes.
    pub memory_limit: u64,
    pub io: Option<Io>,
    /// At least one. The first is the main one.
    pub statements: Vec<Statement>,
    /// Samples first, then subtask by subtask.
    pub tests: Vec<PackedTest>,
    /// The input and the answer of each sample that statements show, as they show them.
    pub samples: Vec<[String; 2]>,
    pub scoring: Scoring,
    pub checker: ShippedChecker,
    pub task: ShippedTask,
    pub validators: Vec<ShippedValidator>,
    /// Right ones first.
    pub solutions: Vec<ShippedSolution>,
}

#[derive(Clone)]
pub struct PackedTest {
    pub input: Blob,
    pub answer: Blob,
    pub origin: Provenance,
    pub sample: bool,
    /// An index into [`Scoring::subtasks`]. A sample has none, since it earns no points.
    pub subtask: Option<usize>,
}

pub struct ShippedSolution {
    pub source: SourceFile,
    /// `None` for a wrong solution that these tests let through.
    pub verdict: Option<Verdict>,
    /// Whether a wrong solution still earns a subtask, if that is known.
    pub partial: Option<bool>,
    pub failing: Failing,
}

/// How a wrong solution fails. It is tried on every test only for a format that asks.
#[derive(Clone, Copy)]
pub enum Failing {
    OneWay,
    SeveralWays,
    /// The checker gives it something on every test.
    OnlyPartly,
}

impl Package {
    pub fn subtasks(&self) -> &[ScoredSubtask] {
        &self.scoring.subtasks
    }

    /// Also those that no statement shows.
    pub fn sample_count(&self) -> usize {
        self.tests.iter().filter(|test| test.sample).count()
    }

    pub fn is_scored(&self) -> bool {
        !self.subtasks().is_empty()
    }

    /// The indices of the tests that a subtask adds.
    pub fn span(&self, subtask: usize) -> Range<usize> {
        let start = self.tests.partition_point(|it| it.subtask < Some(subtask));
        start..self.tests.partition_point(|it| it.subtask <= Some(subtask))
    }

    /// The subtasks whose tests also count in this one.
    pub fn required_by(&self, subtask: usize) -> Vec<usize> {
        self.scoring.included_by(subtask)
    }

    /// Whether a subtask's points may be earned in part.
    pub fn has_partial_credit(&self) -> bool {
        self.is_scored() && self.may_give_fractions()
    }

    /// False when each test surely gives all or nothing.
    pub fn may_give_fractions(&self) -> bool {
        let interactor = self.task.interactor.as_ref();
        interactor.is_some_and(|it| it.program.may_give_fractions())
            || (self.task.uses_checker() && self.checker.may_give_fractions())
    }

    /// A solution with what DMOJ would put before it, if the task comes from there.
    pub fn with_signature(&self, source: &SourceFile) -> SourceFile {
        let header = self.task.signature.as_ref().filter(|_| source.is_native());
        let prelude =
            header.map(|it| format!("#include \"{it}\"\n#define main whittle_own_main\n"));
        SourceFile::new(&source.name, prelude.unwrap_or_default() + &source.text)
    }

    /// `form` where the points may be earned in part.
    pub fn credit_as(&self, form: Credit) -> Credit {
        match self.has_partial_credit() {
            true => form,
            false => Credit::Lost,
        }
    }

    pub fn max_score(&self) -> u32 {
        self.scoring.max_score()
    }

    pub fn title(&self) -> &str {
        &self.statements[0].title
    }

    pub fn credit(&self) -> String {
        credit(&self.source, &self.author)
    }

    pub fn seconds(&self) -> f64 {
        self.time_limit.as_millis() as f64 / 1000.0
    }

    pub fn mebibytes(&self) -> u64 {
        self.memory_limit.div_ceil(MIB)
    }

    /// Empty for a standard stream, as judges write it.
    pub fn io_files(&self) -> (&str, &str) {
        let Some(Io { input, output }) = &self.io else {
            return ("", "");
        };
        (input.file().unwrap_or(""), output.file().unwrap_or(""))
    }

    /// Twice the longest answer, in MiB, when that is more than `usual`.
    pub fn output_limit_over(&self, usual: u64) -> Option<u64> {
        let longest = self.tests.iter().map(|test| test.answer.size).max()?;
        Some((2 * longest).div_ceil(MIB)).filter(|&limit| limit > usual)
    }
}

pub fn credit(source: &Option<String>, author: &Option<String>) -> String {
    let parts = [source, author].into_iter().flatten();
    Vec::from_iter(parts.map(String::as_str)).join("; ")
}

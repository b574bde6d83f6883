//! Judges programs on a test set, as a contest would: every test, started cold.

pub mod class;
pub mod listed;
pub mod margin;
pub mod pupil;
mod round;
pub mod timing;

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::event::{Concern, Progress};
use crate::judge::{Entry, Readiness};
use crate::jury::Jury;
use crate::parallel;
use crate::program::CompileError;
use crate::testset::{Mark, TestSet};
use crate::verdict::Verdict;
pub use round::Failure;
use round::Round;

/// One program's results.
#[derive(Default)]
pub struct Row {
    pub name: String,
    /// One for each test; none if the program was not built.
    pub cells: Vec<Cell>,
    pub score: f64,
    pub first_failure: Option<Failure>,
    pub compile_error: Option<CompileError>,
    /// Why it could not be judged at all, through no fault of its own.
    pub trouble: Option<String>,
    /// Why there is nothing to judge, for a person who did not hand in this task.
    pub absence: Option<String>,
}

pub struct Cell {
    pub verdict: Verdict,
    pub mark: Mark,
    pub cpu: Duration,
    pub memory_kib: u64,
}

impl Row {
    /// That of the first failed test. `None` if it could not be judged.
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self {
                trouble: Some(_), ..
            }
            | Self {
                absence: Some(_), ..
            } => None,
            Self {
                compile_error: Some(_),
                ..
            } => Some(Verdict::CompileError),
            Self {
                first_failure: Some(failure),
                ..
            } => Some(failure.judgement.verdict),
            _ => Some(Verdict::Accepted),
        }
    }

    /// For a row with no verdict.
    pub fn status(&self) -> &'static str {
        match self.absence {
            Some(_) => "not handed in",
            None => "not judged",
        }
    }

    /// `None` for a person who handed nothing in, which is not the same as earning nothing.
    pub fn earned(&self) -> Option<f64> {
        self.absence.is_none().then_some(self.score)
    }

    /// A wrong solution may well fail other tests in other ways too.
    pub fn meets(&self, expected: Verdict) -> bool {
        self.verdict() == Some(expected) || (expected != Verdict::Accepted && self.got(expected))
    }

    /// On some test.
    pub fn got(&self, verdict: Verdict) -> bool {
        self.cells.iter().any(|cell| cell.verdict == verdict)
    }

    /// The most that any test took: CPU time, and memory in KiB.
    pub fn peaks(&self) -> Option<(Duration, u64)> {
        let cpu = self.cells.iter().map(|cell| cell.cpu).max();
        cpu.zip(self.cells.iter().map(|cell| cell.memory_kib).max())
    }

    pub fn absent(person: String, reason: String) -> Self {
        Self {
            name: person,
            absence: Some(reason),
            ..Self::default()
        }
    }

    fn new(entry: &Entry) -> Self {
        Self {
            name: entry.name.clone(),
            cells: Vec::new(),
            score: 0.0,
            first_failure: None,
            absence: None,
            compile_error: match &entry.readiness {
                Readiness::DidNotCompile(error) => Some(error.clone()),
                _ => None,
            },
            trouble: match &entry.readiness {
                Readiness::Trouble(error) => Some(format!("{error:#}")),
                _ => None,
            },
        }
    }
}

pub fn grade(jury: &Jury, entries: &[Entry], set: &TestSet, jobs: usize) -> Result<Vec<Row>> {
    let mut rows: Vec<_> = entries.iter().map(Row::new).collect();
    let (places, solutions): (Vec<_>, Vec<_>) = entries
        .iter()
        .enumerate()
        .filter_map(|(place, entry)| Some((place, entry.ready()?)))
        .unzip();
    let total = set.tests.len();
    let round = Round::new(jury, set, &solutions);
    let work = |index: u64, _: &AtomicBool| {
        let results = round.judge(index as usize, jobs / total);
        results
            .map(ControlFlow::Continue)
            .with_context(|| format!("on test {}", set.tests[index as usize].name))
    };
    let mut done = 0;
    let take = |results: Vec<(Cell, Option<Failure>)>| {
        for (&place, (cell, failure)) in places.iter().zip(results) {
            let row = &mut rows[place];
            row.cells.push(cell);
            row.first_failure = row.first_failure.take().or(failure);
        }
        done += 1;
        jury.events.progress(Progress::Grading { done, total });
    };
    parallel::in_order::<Infallible, _>(jobs, 0..total as u64, work, take)?;
    round.vouch()?;
    // Only a lone program's failure is shown in full.
    if let ([row], [solution]) = (&mut rows[..], &solutions[..])
        && let Some(failure) = &mut row.first_failure
        && set.tests[failure.test].terms.checker.is_none()
    {
        failure.single_out(jury, solution)?;
    }
    for place in places {
        let marks: Vec<_> = rows[place].cells.iter().map(|cell| cell.mark).collect();
        let score = set.scheme.score(&marks);
        rows[place].score = score.points;
        if set.settings.scores_only_accepted && !score.accepted && score.points != 0.0 {
            jury.events.warn(
                Concern::Package,
                "the package's groups reject a program that has points. These are the ones that \
                 problemtools lists; Kattis itself shows no score for it",
            );
        }
    }
    Ok(rows)
}

//! Judges programs on a test set, as a contest would: every test, started cold.

pub mod assignment;
pub mod class;
pub mod contest;
pub mod ledger;
pub mod listed;
pub mod margin;
pub mod marking;
pub mod pupil;
mod round;
pub mod sheet;
pub mod timing;

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::event::{Concern, Note, Progress};
use crate::judge::{Entry, Readiness, Trial};
use crate::jury::{Jury, JuryError};
use crate::parallel;
use crate::program::CompileError;
use crate::testset::{Mark, TestSet};
use crate::units::hundredths;
use crate::verdict::{Expectation, Verdict};
use class::Person;
pub use round::Failure;
use round::{Contender, Round};

/// One program's results.
#[derive(Default, Clone)]
pub struct Row {
    pub name: String,
    /// One for each test; none if the program was not built.
    pub cells: Vec<Cell>,
    pub score: f64,
    pub first_failure: Option<Failure>,
    /// A smaller input that fails as the first failed test does, if one was looked for.
    pub smallest_failure: Option<Arc<Trial>>,
    pub compile_error: Option<CompileError>,
    /// Why it could not be judged at all, through no fault of its own.
    pub trouble: Option<String>,
    is_jurys_trouble: bool,
    /// Why there is nothing to judge, for a person who did not hand in this task.
    pub absence: Option<String>,
    /// Whether the missing file may lie in an archive that could not be opened.
    may_be_hidden: bool,
    /// In a class: what there was to tell while it was judged, which has not been told yet.
    pub notes: Vec<Note>,
    /// Whether its verdicts are those of an earlier run.
    pub is_remembered: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cell {
    pub verdict: Verdict,
    pub mark: Mark,
    pub cpu: Duration,
    pub memory_kib: u64,
    /// Whether the comparison that the judge may be using gives another verdict.
    is_disputed: bool,
}

/// What stands for a row where its mark is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Mark(f64),
    NotHandedIn,
    Unopened,
    NotJudged,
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

    pub fn standing(&self) -> Standing {
        match (&self.absence, &self.trouble) {
            (Some(_), _) if self.may_be_hidden => Standing::Unopened,
            (Some(_), _) => Standing::NotHandedIn,
            (_, Some(_)) => Standing::NotJudged,
            (None, None) => Standing::Mark(hundredths(self.score)),
        }
    }

    /// Not rounded. `None` if nothing was judged, which is not the same as earning nothing.
    pub fn earned(&self) -> Option<f64> {
        matches!(self.standing(), Standing::Mark(_)).then_some(self.score)
    }

    /// A wrong solution may well fail other tests in other ways too.
    pub fn meets(&self, expected: Expectation) -> bool {
        let fails = self.first_failure.is_some();
        match expected {
            Expectation::Verdict(listed) => {
                self.verdict() == Some(listed) || (listed != Verdict::Accepted && self.got(listed))
            }
            Expectation::Credit => {
                !self.cells.is_empty() && self.cells.iter().all(|it| it.mark.accepted)
            }
            Expectation::SomePoints => {
                // Where a checker's points have no stated top, no test can fall short of it.
                let is_open = self.cells.iter().any(|it| it.mark.points.is_some());
                // Kattis's validators may accept with no points.
                (fails || is_open) && (self.score > 0.0 || self.meets(Expectation::Credit))
            }
            Expectation::Crash => self.got(Verdict::RuntimeError) || self.got(Verdict::MemoryLimit),
            Expectation::Failure => fails,
            Expectation::Unknown => true,
        }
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

    fn absent(person: &Person, reason: String) -> Self {
        Self {
            name: person.name.clone(),
            may_be_hidden: person.has_unopened_work(),
            absence: Some(reason),
            ..Self::default()
        }
    }

    pub fn troubled(name: String, error: &Error) -> Self {
        Self {
            name,
            trouble: Some(format!("{error:#}")),
            is_jurys_trouble: error.is::<JuryError>(),
            ..Self::default()
        }
    }

    /// Its trouble, as the command's.
    pub fn error(&self) -> Option<Error> {
        let trouble = self.trouble.clone()?;
        Some(match self.is_jurys_trouble {
            true => JuryError(trouble).into(),
            false => anyhow!(trouble),
        })
    }

    fn new(entry: &Entry) -> Self {
        let name = entry.name.clone();
        let compile_error = match &entry.readiness {
            Readiness::Ready(_) => None,
            Readiness::DidNotCompile(error) => Some(error.clone()),
            Readiness::Trouble(error) => return Self::troubled(name, error),
        };
        Self {
            name,
            compile_error,
            ..Self::default()
        }
    }

    fn was_run(&self) -> bool {
        self.compile_error.is_none() && self.earned().is_some()
    }

    /// Works out the score, once it has a cell for every test.
    fn add_up(&mut self, jury: &Jury, set: &TestSet) {
        let marks: Vec<_> = self.cells.iter().map(|cell| cell.mark).collect();
        let score = set.scheme.score(&marks);
        self.score = score.points;
        if set.settings.scores_only_accepted && !score.accepted && score.points != 0.0 {
            jury.events.warn(
                Concern::Package,
                format!(
                    "{} is given {} points, as problemtools lists them, but Kattis would show it no \
                     score: the package's testdata.yaml rejects it for the tests that it fails. \
                     `accept_if_any_accepted` among the grader_flags lets such a score stand",
                    self.name,
                    hundredths(score.points)
                ),
            );
        }
    }
}

pub fn grade(jury: &Jury, entries: &[Entry], set: &TestSet, jobs: usize) -> Result<Vec<Row>> {
    let mut rows: Vec<_> = entries.iter().map(Row::new).collect();
    let (places, contenders): (Vec<_>, Vec<_>) = entries
        .iter()
        .enumerate()
        .filter_map(|(place, entry)| Some((place, Contender::new(entry.ready()?))))
        .unzip();
    let total = set.tests.len();
    let round = Round::new(jury, set, entries.len());
    let originals = set.originals();
    let work = |index: u64, _: &AtomicBool| {
        if originals[index as usize].is_some() {
            return Ok(ControlFlow::Continue(Vec::new()));
        }
        let results = round.put_to_all(index as usize, &contenders, jobs / total);
        results
            .map(ControlFlow::Continue)
            .with_context(|| format!("on test {}", set.tests[index as usize].name))
    };
    let mut done = 0;
    let take = |results: Vec<(Cell, Option<Failure>)>| {
        if let Some(original) = originals[done] {
            for &place in &places {
                rows[place].cells.extend_from_within(original..=original);
            }
        }
        for (&place, (cell, failure)) in places.iter().zip(results) {
            let row = &mut rows[place];
            row.cells.push(cell);
            row.first_failure = row.first_failure.take().or(failure);
        }
        done += 1;
        jury.events.progress(Progress::Grading { done, total });
    };
    parallel::in_order::<Infallible, _>(jobs, 0..total as u64, work, take)?;
    round.conclude(&mut rows)?;
    for (place, contender) in places.into_iter().zip(&contenders) {
        round.single_out(&mut rows[place].first_failure, contender)?;
    }
    Ok(rows)
}

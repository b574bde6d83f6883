//! Judges programs on a test set, as a contest would: every test, started cold.

pub mod class;

use std::borrow::Cow;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::event::{Concern, Progress};
use crate::judge::{Entry, Readiness, Rules, Solution, Trial};
use crate::jury::{Attempt, Jury, Key, Question};
use crate::parallel;
use crate::program::CompileError;
use crate::testset::{Test, TestSet};
use crate::verdict::Verdict;

/// One program's results.
pub struct Row {
    pub name: String,
    /// One for each test; none if the program was not built.
    pub cells: Vec<Cell>,
    pub score: f64,
    /// The first test that it failed, by its index.
    pub first_failure: Option<(usize, Trial)>,
    pub compile_error: Option<CompileError>,
    /// Why it could not be judged at all, through no fault of its own.
    pub trouble: Option<String>,
}

pub struct Cell {
    pub verdict: Verdict,
    pub fraction: f64,
    pub cpu: Duration,
    pub memory_kib: u64,
}

impl Row {
    /// That of the first failed test. `None` if it could not be judged.
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self {
                trouble: Some(_), ..
            } => None,
            Self {
                compile_error: Some(_),
                ..
            } => Some(Verdict::CompileError),
            Self {
                first_failure: Some((_, trial)),
                ..
            } => Some(trial.verdict()),
            _ => Some(Verdict::Accepted),
        }
    }

    /// A wrong solution may well fail other tests in other ways too.
    pub fn meets(&self, expected: Verdict) -> bool {
        let on_some_test = self.cells.iter().any(|cell| cell.verdict == expected);
        self.verdict() == Some(expected) || (expected != Verdict::Accepted && on_some_test)
    }

    /// The most that any test took: CPU time, and memory in KiB.
    pub fn peaks(&self) -> Option<(Duration, u64)> {
        let cpu = self.cells.iter().map(|cell| cell.cpu).max();
        cpu.zip(self.cells.iter().map(|cell| cell.memory_kib).max())
    }

    fn new(entry: &Entry) -> Self {
        Self {
            name: entry.name.clone(),
            cells: Vec::new(),
            score: 0.0,
            first_failure: None,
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

    fn add(&mut self, cell: Cell, failure: Option<Trial>) {
        if self.first_failure.is_none() {
            self.first_failure = failure.map(|trial| (self.cells.len(), trial));
        }
        self.cells.push(cell);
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
    let work = |index: u64, _: &AtomicBool| {
        let test = &set.tests[index as usize];
        let results = judge_test(jury, test, &solutions, jobs / total);
        results
            .map(ControlFlow::Continue)
            .with_context(|| format!("on test {}", test.name))
    };
    let mut done = 0;
    let take = |results: Vec<_>| {
        for (&place, (cell, failure)) in places.iter().zip(results) {
            rows[place].add(cell, failure);
        }
        done += 1;
        jury.events.progress(Progress::Grading { done, total });
    };
    parallel::in_order::<Infallible, _>(jobs, 0..total as u64, work, take)?;
    jury.checker.vouch()?;
    for place in places {
        let fractions: Vec<_> = rows[place].cells.iter().map(|cell| cell.fraction).collect();
        rows[place].score = set.score(&fractions);
    }
    Ok(rows)
}

fn judge_test(
    jury: &Jury,
    test: &Test,
    solutions: &[&Solution],
    jobs: usize,
) -> Result<Vec<(Cell, Option<Trial>)>> {
    let mut input = test.input()?;
    if jury.validator.has_rules() {
        input = Cow::Owned(jury.validator.read("its input", &input, None)?.into_bytes());
    }
    let is_file = test.answer()?.is_some();
    let answer = match test.answer()? {
        Some(answer) => Some(answer.into_owned()),
        None => {
            ensure!(
                jury.can_check() || jury.setup.can_generate(),
                "it has no answer file; add one, or give --ref PROGRAM"
            );
            if !jury.can_check() {
                jury.events.warn(
                    Concern::Tests,
                    "a test with no answer file fails only a crash or a limit; add --ref PROGRAM",
                );
            }
            jury.reference.answer(&String::from_utf8_lossy(&input))?
        }
    };
    let mut question = Question::new(&input, answer.as_deref());
    if let (Key::Answer(file), true) = (question.key, is_file) {
        question.key = Key::File(file);
    }
    parallel::map(jobs, solutions, |solution| {
        let judgement = solution.judge_under(jury, Rules::of(jury), question, Attempt::COLD)?;
        let cell = Cell {
            verdict: judgement.verdict,
            fraction: judgement.fraction,
            cpu: judgement.run.cpu,
            memory_kib: judgement.run.memory_kib,
        };
        let failure = (!judgement.passed()).then(|| Trial {
            input: String::from_utf8_lossy(&input).into_owned(),
            answer: answer.clone(),
            judgement,
        });
        Ok((cell, failure))
    })
}

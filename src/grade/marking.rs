//! Judges a class on one task, a program at a time.
//!
//! Each program is built, run on every test and let go, so neither memory nor processes grow with
//! the class. Its result goes into the ledger at once, and trouble with it costs only its row.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use whittle_checkers::compare::Mismatch;

use super::class::Paper;
use super::ledger::{Edition, Ledger};
use super::round::{Case, Contender, Round};
use super::{Cell, Failure, Row};
use crate::event::{self, Note, Progress};
use crate::files::excerpt::mentions;
use crate::judge::{self, Entry, Judgement, Readiness, Solution, Trial};
use crate::jury::Jury;
use crate::program::{BuildOptions, CompileError, Named, Source, fingerprint};
use crate::testset::{Checking, TestSet};
use crate::{parallel, platform};

/// A failure that installing something would cure is not remembered.
const LACKS_OF_A_COMPILER: [&str; 5] = [
    "No such file",
    "file not found",
    "Can't find unit",
    "the compiler took",
    "No space left",
];
const LACKS_OF_A_RUNTIME: [&str; 3] = ["No module named", "ImportError", "Cannot find module"];

pub struct Submission<'a> {
    /// That of its row.
    pub name: String,
    pub paper: &'a Paper,
    /// Where its author's class lies.
    pub home: &'a Path,
}

/// Gives a smaller trial that fails in the same way, if it finds one.
pub type Shrinker<'a> = &'a (dyn Fn(&Jury, &Solution, Trial) -> Option<Trial> + Sync);

pub struct Marking<'a> {
    pub options: &'a BuildOptions,
    pub jobs: usize,
    /// The problem, as it was named.
    pub task: &'a Path,
    /// Whether to pass over what earlier runs found.
    pub is_fresh: bool,
    pub shrinker: Option<Shrinker<'a>>,
}

/// All that came of one program. Its score is left out, as the points may be changed.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// The number of its [`Edition`].
    edition: u64,
    cells: Vec<Cell>,
    /// With its test.
    failure: Option<(usize, Kept)>,
    compile_error: Option<CompileError>,
    notes: Vec<Note>,
    has_been_shrunk: bool,
    /// The input, its answer, and what the program made of it.
    smallest: Option<(String, Option<Vec<u8>>, Kept)>,
}

/// A judgement, with its mismatch in a form that can be stored.
#[derive(Serialize, Deserialize)]
struct Kept(Judgement, Option<(usize, usize, String)>);

struct Marker<'a> {
    marking: &'a Marking<'a>,
    jury: &'a Jury,
    set: &'a TestSet,
    round: Round<'a>,
    cases: Vec<Arc<Case>>,
    originals: Vec<Option<usize>>,
    ledger: Option<Ledger>,
}

impl Marking<'_> {
    pub fn grade(&self, jury: &Jury, set: &TestSet, all: &[Submission]) -> Result<Vec<Row>> {
        judge::enter(jury, &[], self.options, self.jobs)?;
        let round = Round::new(jury, set, all.len());
        let cases = round.store_cases(self.jobs)?;
        let marker = Marker {
            ledger: Ledger::open(&self.terms(jury, set, &cases)?),
            originals: set.originals(),
            marking: self,
            jury,
            set,
            round,
            cases,
        };
        let (judged, total) = (AtomicUsize::new(0), all.len());
        jury.events.progress(Progress::Marking { done: 0, total });
        let mut rows = parallel::map(self.jobs, all, |submission| {
            let row = marker.row(submission)?;
            let done = judged.fetch_add(1, Relaxed) + 1;
            jury.events.progress(Progress::Marking { done, total });
            Ok(row)
        })?;
        marker.round.conclude(&mut rows)?;
        Ok(rows)
    }

    /// All that a result depends on, but for the program itself.
    fn terms(&self, jury: &Jury, set: &TestSet, cases: &[Arc<Case>]) -> Result<String> {
        let (setup, settings) = (&jury.setup, &set.settings);
        // A zip's programs lie elsewhere in each run, so they count by their fingerprints.
        let interaction = setup.task.interaction().cloned().map(|mut it| {
            it.named.source = Source::Command(Vec::new());
            it
        });
        let mut terms = vec![
            format!("{:?}", (interaction, setup.task.runs())),
            format!(
                "{:?}",
                (self.options, &setup.io, setup.graders.signature.is_some())
            ),
            format!("{:?}", (&setup.time_factors, setup.spec())),
            format!("{:?}", (settings.credit_passes, settings.rival)),
            format!("{}", platform::stack_ceiling()),
        ];
        for official in jury.officials() {
            terms.push(official.built()?.fingerprint()?);
        }
        for file in setup.graders.files.iter().chain(&setup.graders.signature) {
            terms.push(fingerprint(
                &Source::File(file.clone()),
                &BuildOptions::default(),
            )?);
        }
        let mut last = None;
        for (test, case) in set.tests.iter().zip(cases) {
            let limits = test.terms.limits(setup.limits);
            terms.push(format!("{:?}", (case.identity(), limits, test.terms.worth)));
            terms.push(format!("{:?}", test.terms.interactor_arguments));
            let checking = test.terms.checker.as_ref().unwrap_or(&setup.checker);
            if last.replace(checking) == Some(checking) {
                continue;
            }
            terms.push(match checking {
                Checking::BuiltIn(comparer) => format!("{comparer:?}"),
                Checking::Program(it) => {
                    let code = fingerprint(&it.named.source, &BuildOptions::default())?;
                    format!("{:?}", (code, it.protocol, &it.arguments, it.unit))
                }
            });
        }
        Ok(terms.join("\n"))
    }
}

impl Marker<'_> {
    /// Fails only when interrupted.
    fn row(&self, submission: &Submission) -> Result<Row> {
        let outcome = self.record(submission);
        ensure!(!platform::interrupted(), "interrupted");
        let name = submission.name.clone();
        let (record, is_remembered) = match outcome {
            Ok(found) => found,
            Err(error) => return Ok(Row::troubled(name, &error)),
        };
        let trial = |(input, answer, kept): (_, _, Kept)| Trial {
            input,
            answer,
            judgement: kept.restore(),
        };
        Ok(Row {
            name,
            first_failure: self.failure(&record),
            smallest_failure: record.smallest.map(trial).map(Arc::new),
            cells: record.cells,
            compile_error: record.compile_error,
            notes: record.notes,
            is_remembered,
            ..Row::default()
        })
    }

    /// With whether its verdicts are those of an earlier run.
    fn record(&self, submission: &Submission) -> Result<(Record, bool)> {
        let key = self.key(submission);
        let place = self.ledger.as_ref().zip(key.as_ref());
        let keep = |record: &Record| {
            // The file may have been saved again meanwhile, and Ctrl-C may have ended a compiler.
            if let Some((ledger, _)) = place
                && record.is_lasting()
                && !platform::interrupted()
                && self.round.vouch().is_ok()
                && let Some(now) = self.key(submission).filter(|now| Some(now) == key.as_ref())
            {
                ledger.keep(&now, record);
            }
        };
        let recalled: Option<Record> = place.and_then(|(ledger, key)| ledger.recall(key));
        let edition = Edition::of(self.marking.task, submission.home).number();
        let recalled = recalled.filter(|it| it.edition == edition && !self.marking.is_fresh);
        let is_remembered = recalled.is_some();
        let mut record = match recalled {
            Some(record) => {
                self.round.recall(&record.cells);
                record
            }
            None => {
                let (record, notes) = event::withholding(|| self.judge(submission));
                let record = Record {
                    edition,
                    notes,
                    ..record?
                };
                keep(&record);
                record
            }
        };
        if let Some(shrinker) = self.marking.shrinker
            && !record.has_been_shrunk
            && let Some(failure) = self.failure(&record)
            && self.set.tests[failure.test].terms.checker.is_none()
        {
            let (smallest, _) = event::withholding(|| {
                let entry = self.enter(submission).ok()?;
                shrinker(self.jury, entry.ready()?, failure.trial())
            });
            let keepable = |it: Trial| {
                (
                    it.input,
                    it.answer,
                    Kept::of(it.judgement.cut(), submission),
                )
            };
            (record.smallest, record.has_been_shrunk) = (smallest.map(keepable), true);
            keep(&record);
        }
        Ok((record, is_remembered))
    }

    /// Messages name the file, so two people's copies of one text share no result.
    fn key(&self, Submission { name, paper, .. }: &Submission) -> Option<String> {
        let code = fingerprint(&paper.source, self.marking.options).ok()?;
        Some(format!(
            "{:?}",
            (name, &paper.origin, code, self.round.is_alone)
        ))
    }

    fn enter(&self, submission: &Submission) -> Result<Entry> {
        Ok(judge::enter(self.jury, &[submission.named()], self.marking.options, 1)?.remove(0))
    }

    fn judge(&self, submission: &Submission) -> Result<Record> {
        let mut record = Record::default();
        let solution = match self.enter(submission)?.readiness {
            Readiness::Ready(solution) => solution,
            Readiness::Trouble(error) => return Err(error),
            Readiness::DidNotCompile(mut error) => {
                error.message = submission.in_own_words(&error.message);
                record.compile_error = Some(error);
                return Ok(record);
            }
        };
        let (contender, mut first) = (Contender::new(&solution), None);
        for (index, (test, case)) in self.set.tests.iter().zip(&self.cases).enumerate() {
            if let Some(original) = self.originals[index] {
                record.cells.extend_from_within(original..=original);
                continue;
            }
            let (cell, failure) = (self.round.put(index, case, &contender))
                .with_context(|| format!("on test {} of {}", test.name, submission.name))?;
            record.cells.push(cell);
            first = first.or(failure);
        }
        self.round.single_out(&mut first, &contender)?;
        record.failure = first.map(|it| (it.test, Kept::of(it.judgement, submission)));
        Ok(record)
    }

    fn failure(&self, record: &Record) -> Option<Failure> {
        let (test, kept) = record.failure.as_ref()?;
        Some(Failure::new(
            *test,
            kept.restore(),
            self.cases[*test].clone(),
        ))
    }
}

impl Submission<'_> {
    pub fn named(&self) -> Named {
        Named {
            name: self.name.clone(),
            source: self.paper.source.clone(),
        }
    }

    /// A message, without the temporary folder of a copy.
    fn in_own_words(&self, text: &str) -> String {
        match &self.paper.source {
            Source::File(copy) if self.paper.is_copy => {
                text.replace(&*copy.with_file_name("").to_string_lossy(), "")
            }
            Source::File(_) | Source::Command(_) => text.to_owned(),
        }
    }
}

impl Record {
    fn is_lasting(&self) -> bool {
        let is_incomplete = |(_, Kept(judgement, _)): &(usize, Kept)| {
            let stderr = String::from_utf8_lossy(&judgement.run.stderr_tail);
            judgement.culprit.is_some() || mentions(&stderr, &LACKS_OF_A_RUNTIME)
        };
        let lacks = |error: &CompileError| mentions(&error.message, &LACKS_OF_A_COMPILER);
        !self.failure.as_ref().is_some_and(is_incomplete)
            && !self.compile_error.as_ref().is_some_and(lacks)
    }
}

impl Kept {
    fn of(mut judgement: Judgement, submission: &Submission) -> Self {
        let stderr = String::from_utf8_lossy(&judgement.run.stderr_tail);
        judgement.run.stderr_tail = submission.in_own_words(&stderr).into_bytes();
        let mismatch = judgement.mismatch.take();
        Self(
            judgement,
            mismatch.map(|it| (it.in_answer, it.in_output, it.message)),
        )
    }

    fn restore(&self) -> Judgement {
        let mismatch = self
            .1
            .clone()
            .map(|(in_answer, in_output, message)| Mismatch {
                in_answer,
                in_output,
                message,
            });
        Judgement {
            mismatch,
            ..self.0.clone()
        }
    }
}

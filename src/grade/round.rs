//! Puts a test to a solution, on that test's own terms, and keeps what is shown of its first failure.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};

use super::{Cell, Row};
use crate::event::Concern;
use crate::files::{Blob, Spool};
use crate::judge::{Judgement, Rules, Solution, Trial, find_culprit};
use crate::jury::{Attempt, Checker, Jury, Key, Question};
use crate::parallel;
use crate::testset::{Checking, Mark, Test, TestSet};
use crate::verdict::Verdict;

/// Of the tests that are stored for a class; the rest go to disk.
const BYTES_IN_MEMORY: usize = 16 << 20;

/// The first test that a program failed.
#[derive(Clone)]
pub struct Failure {
    /// Its place in the set.
    pub test: usize,
    pub judgement: Judgement,
    /// Shared by all who failed it, so that memory does not grow with a class.
    case: Arc<Case>,
}

/// A test, validated and answered.
pub(super) struct Case {
    input: Bytes,
    answer: Option<Bytes>,
    is_answer_a_file: bool,
}

enum Bytes {
    Plain(Vec<u8>),
    Stored(Blob),
}

impl Bytes {
    fn get(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Plain(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Stored(blob) => blob.bytes(),
        }
    }

    fn hash(&self) -> String {
        match self {
            Self::Plain(bytes) => crate::files::hash(bytes),
            Self::Stored(blob) => blob.hash.clone(),
        }
    }

    /// For a report, which has no way to fail.
    fn shown(&self) -> Vec<u8> {
        let lost = |error| format!("(cannot be read back: {error})").into_bytes();
        self.get().map_or_else(lost, Cow::into_owned)
    }
}

impl Case {
    pub fn identity(&self) -> String {
        let answer = self.answer.as_ref().map(Bytes::hash);
        format!("{:?}", (self.input.hash(), answer, self.is_answer_a_file))
    }
}

pub(super) struct Round<'a> {
    jury: &'a Jury,
    set: &'a TestSet,
    /// Only a lone program's failure is shown in full.
    pub is_alone: bool,
    /// Those that tests have of their own.
    checkers: Vec<(&'a Checking, Checker)>,
}

/// A solution, with the earliest test that it has failed so far.
pub(super) struct Contender<'a>(&'a Solution, AtomicUsize);

impl<'a> Contender<'a> {
    pub fn new(solution: &'a Solution) -> Self {
        Self(solution, AtomicUsize::new(usize::MAX))
    }
}

impl Failure {
    pub(super) fn new(test: usize, judgement: Judgement, case: Arc<Case>) -> Self {
        Self {
            test,
            judgement,
            case,
        }
    }

    pub fn trial(&self) -> Trial {
        Trial {
            input: String::from_utf8_lossy(&self.case.input.shown()).into_owned(),
            answer: self.case.answer.as_ref().map(Bytes::shown),
            judgement: self.judgement.clone(),
        }
    }
}

impl<'a> Round<'a> {
    pub fn new(jury: &'a Jury, set: &'a TestSet, programs: usize) -> Self {
        let mut round = Self {
            jury,
            set,
            is_alone: programs == 1,
            checkers: Vec::new(),
        };
        for checking in set.tests.iter().flat_map(|test| &test.terms.checker) {
            if round.checker(checking).is_none() {
                round
                    .checkers
                    .push((checking, jury.other_checker(checking)));
            }
        }
        round
    }

    pub fn put_to_all(
        &self,
        index: usize,
        contenders: &[Contender],
        jobs: usize,
    ) -> Result<Vec<(Cell, Option<Failure>)>> {
        let test = &self.set.tests[index];
        let case = Arc::new(self.case(test, |bytes| Ok(Bytes::Plain(bytes)))?);
        parallel::map(jobs, contenders, |it| self.put(index, &case, it))
    }

    /// The failure is given only if no earlier test is known to fail.
    pub fn put(
        &self,
        index: usize,
        case: &Arc<Case>,
        Contender(solution, earliest): &Contender,
    ) -> Result<(Cell, Option<Failure>)> {
        let attempt = Attempt::COLD.unshown_if(earliest.load(Relaxed) < index);
        let (cell, mut judgement) = self.judge(&self.set.tests[index], case, solution, attempt)?;
        if judgement.passed() || earliest.fetch_min(index, Relaxed) < index {
            return Ok((cell, None));
        }
        if !self.is_alone {
            judgement = judgement.cut();
        }
        Ok((cell, Some(Failure::new(index, judgement, case.clone()))))
    }

    /// Where a lone program first fails on a file of many tests, finds the one at fault.
    pub fn single_out(&self, first: &mut Option<Failure>, contender: &Contender) -> Result<()> {
        if let Some(failure) = first
            && self.is_alone
            && self.set.tests[failure.test].terms.checker.is_none()
        {
            let found = find_culprit(self.jury, contender.0, &failure.trial())?;
            failure.judgement.culprit = found.map(|(culprit, _)| Box::new(culprit));
        }
        Ok(())
    }

    /// Tells the checkers what they accepted in an earlier run, which [vouched](Self::vouch) for them.
    pub fn recall(&self, cells: &[Cell]) {
        for (test, cell) in self.set.tests.iter().zip(cells) {
            if cell.mark.fraction > 0.0 {
                self.checker_of(test).1.recall_acceptance();
            }
        }
    }

    /// Works out the scores, once every row that was built has a cell for each test.
    pub fn conclude(&self, rows: &mut [Row]) -> Result<()> {
        self.vouch()?;
        for row in rows.iter_mut().filter(|row| row.was_run()) {
            row.add_up(self.jury, self.set);
        }
        let disputed = (rows.iter()).filter(|row| row.cells.iter().any(|it| it.is_disputed));
        let names = Vec::from_iter(disputed.map(|row| &*row.name));
        if let Some(rival) = self.set.settings.rival.filter(|_| !names.is_empty()) {
            let text = format!("{}: {}", names.join(", "), rival.warning);
            self.jury.events.warn(Concern::Package, text);
        }
        Ok(())
    }

    /// Every test, made ready once for many solutions to take in turn.
    pub fn store_cases(&self, jobs: usize) -> Result<Vec<Arc<Case>>> {
        let (spool, total) = (Spool::new()?, AtomicUsize::new(0));
        let store = |bytes: Vec<u8>| {
            if total.fetch_add(bytes.len(), Relaxed) + bytes.len() <= BYTES_IN_MEMORY {
                return Ok(Bytes::Plain(bytes));
            }
            spool.store(&bytes).map(Bytes::Stored)
        };
        parallel::map(jobs, &self.set.tests, |test| {
            let case = self.case(test, store).map(Arc::new);
            case.with_context(|| format!("on test {}", test.name))
        })
    }

    fn judge(
        &self,
        test: &Test,
        case: &Case,
        solution: &Solution,
        attempt: Attempt,
    ) -> Result<(Cell, Judgement)> {
        let input = case.input.get()?;
        let answer = case.answer.as_ref().map(Bytes::get).transpose()?;
        let (checking, checker) = self.checker_of(test);
        let rules = Rules {
            checker,
            limits: test.terms.limits(self.jury.setup.limits),
        };
        let mut question = Question::new(&input, answer.as_deref());
        question.worth = test.terms.worth;
        question.interactor_arguments = test.terms.interactor_arguments.as_deref();
        if let Checking::Program(program) = checking {
            question.arguments = Some(&program.arguments);
        }
        if let (true, Some(file)) = (case.is_answer_a_file, &answer) {
            question.key = Key::File(file);
        }
        let judgement = solution.judge_under(self.jury, rules, question, attempt)?;
        let cell = self.cell(test, checking, answer.as_deref(), &judgement);
        Ok((cell, judgement))
    }

    /// Fails if a checker's rulings were no ground for verdicts.
    pub fn vouch(&self) -> Result<()> {
        self.jury.vouch()?;
        self.checkers
            .iter()
            .try_for_each(|(_, checker)| checker.vouch())
    }

    fn checker_of<'t>(&'t self, test: &'t Test) -> (&'t Checking, &'t Checker) {
        let own = test.terms.checker.as_ref();
        let checking = own.unwrap_or(&self.jury.setup.checker);
        (
            checking,
            self.checker(checking).expect("each was appointed"),
        )
    }

    /// Checkings that differ only in their arguments share a checker.
    fn checker(&self, wanted: &Checking) -> Option<&Checker> {
        let serves = |checking: &Checking| match (checking, wanted) {
            (Checking::Program(a), Checking::Program(b)) => {
                (&a.named, a.protocol, a.unit) == (&b.named, b.protocol, b.unit)
            }
            _ => checking == wanted,
        };
        if serves(&self.jury.setup.checker) {
            return Some(&self.jury.checker);
        }
        let found = self.checkers.iter().find(|(checking, _)| serves(checking));
        found.map(|(_, checker)| checker)
    }

    fn case(&self, test: &Test, keep: impl Fn(Vec<u8>) -> Result<Bytes>) -> Result<Case> {
        let jury = self.jury;
        let mut input = test.input()?;
        if jury.validator.has_rules() {
            input = Cow::Owned(jury.validator.read("its input", &input, None)?.into_bytes());
        }
        let file = test.answer()?.map(Cow::into_owned);
        let is_answer_a_file = file.is_some();
        let answer = match file {
            Some(file) => Some(file),
            None => self.answer(&input)?,
        };
        Ok(Case {
            is_answer_a_file,
            answer: answer.map(&keep).transpose()?,
            input: keep(input.into_owned())?,
        })
    }

    fn answer(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let jury = self.jury;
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
        jury.reference.answer(input)
    }

    fn cell(
        &self,
        test: &Test,
        checking: &Checking,
        answer: Option<&[u8]>,
        judgement: &Judgement,
    ) -> Cell {
        let is_by_program = matches!(checking, Checking::Program(_))
            || self.jury.setup.task.interaction().is_some();
        let credit_passes = self.set.settings.credit_passes && is_by_program;
        let points = judgement.points.filter(|_| credit_passes);
        let has_credit = points.is_some() || (credit_passes && judgement.fraction > 0.0);
        Cell {
            verdict: judgement.verdict,
            mark: Mark {
                accepted: judgement.passed() || has_credit,
                fraction: judgement.fraction,
                // With a worth, the fraction says as much.
                points: points.filter(|_| test.terms.worth.is_none()),
            },
            cpu: judgement.run.cpu,
            memory_kib: judgement.run.memory_kib,
            is_disputed: self.is_disputed(test, answer, judgement),
        }
    }

    fn is_disputed(&self, test: &Test, answer: Option<&[u8]>, judgement: &Judgement) -> bool {
        let rival = (self.set.settings.rival).filter(|_| test.terms.checker.is_none());
        matches!(judgement.verdict, Verdict::Accepted | Verdict::WrongAnswer)
            && rival.zip(answer).is_some_and(|(rival, answer)| {
                let mismatch = rival.comparer.compare(answer, &judgement.run.output);
                mismatch.is_none() != judgement.passed()
            })
    }
}

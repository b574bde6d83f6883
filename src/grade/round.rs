//! Puts one test to every solution, on that test's own terms.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};

use super::Cell;
use crate::event::Concern;
use crate::judge::{Judgement, Rules, Solution, Trial, find_culprit};
use crate::jury::{Attempt, Checker, Jury, Key, Question};
use crate::parallel;
use crate::testset::{Checking, Mark, Test, TestSet};
use crate::verdict::Verdict;

/// Of each failed output, when there are several programs: a little more than any report shows.
const KEPT_OUTPUT: usize = 65 << 10;

/// The first test that a program failed.
pub struct Failure {
    /// Its place in the set.
    pub test: usize,
    pub judgement: Judgement,
    /// Shared by all who failed it, so that memory does not grow with a class.
    case: Arc<Case>,
}

struct Case {
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
    is_answer_a_file: bool,
}

pub(super) struct Round<'a> {
    jury: &'a Jury,
    set: &'a TestSet,
    /// Each with the earliest test that it has failed so far.
    solutions: Vec<(&'a Solution, AtomicUsize)>,
    /// Those that tests have of their own.
    checkers: Vec<(&'a Checking, Checker)>,
}

impl Failure {
    /// For a file of many tests, finds the one that failed.
    pub fn single_out(&mut self, jury: &Jury, solution: &Solution) -> Result<()> {
        let found = find_culprit(jury, solution, &self.trial())?;
        self.judgement.culprit = found.map(|(culprit, _)| Box::new(culprit));
        Ok(())
    }

    pub fn trial(&self) -> Trial {
        Trial {
            input: String::from_utf8_lossy(&self.case.input).into_owned(),
            answer: self.case.answer.clone(),
            judgement: self.judgement.clone(),
        }
    }
}

impl<'a> Round<'a> {
    pub fn new(jury: &'a Jury, set: &'a TestSet, solutions: &[&'a Solution]) -> Self {
        let mut round = Self {
            jury,
            set,
            solutions: solutions
                .iter()
                .map(|&it| (it, AtomicUsize::new(usize::MAX)))
                .collect(),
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

    pub fn judge(&self, index: usize, jobs: usize) -> Result<Vec<(Cell, Option<Failure>)>> {
        let test = &self.set.tests[index];
        let case = Arc::new(self.case(test)?);
        let checking = test
            .terms
            .checker
            .as_ref()
            .unwrap_or(&self.jury.setup.checker);
        let rules = Rules {
            checker: self.checker(checking).expect("each was appointed"),
            limits: test.terms.limits(self.jury.setup.limits),
        };
        let mut question = Question::new(&case.input, case.answer.as_deref());
        question.worth = test.terms.worth;
        question.interactor_arguments = test.terms.interactor_arguments.as_deref();
        if let Checking::Program(program) = checking {
            question.arguments = Some(&program.arguments);
        }
        if let (true, Some(file)) = (case.is_answer_a_file, &case.answer) {
            question.key = Key::File(file);
        }
        parallel::map(jobs, &self.solutions, |(solution, earliest)| {
            let mut judgement = solution.judge_under(self.jury, rules, question, Attempt::COLD)?;
            self.hear_rival(test, &case, &judgement);
            let cell = self.cell(test, checking, &judgement);
            if judgement.passed() || earliest.fetch_min(index, Relaxed) < index {
                return Ok((cell, None));
            }
            if self.solutions.len() > 1 {
                let output = &judgement.run.output;
                judgement.run.output = output[..output.len().min(KEPT_OUTPUT)].to_vec();
                judgement.mismatch.take_if(|it| it.in_output > KEPT_OUTPUT);
            }
            let failure = Failure {
                test: index,
                judgement,
                case: case.clone(),
            };
            Ok((cell, Some(failure)))
        })
    }

    /// Fails if a checker's rulings were no ground for verdicts.
    pub fn vouch(&self) -> Result<()> {
        self.jury.vouch()?;
        self.checkers
            .iter()
            .try_for_each(|(_, checker)| checker.vouch())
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

    fn case(&self, test: &Test) -> Result<Case> {
        let jury = self.jury;
        let mut input = test.input()?;
        if jury.validator.has_rules() {
            input = Cow::Owned(jury.validator.read("its input", &input, None)?.into_bytes());
        }
        let file = test.answer()?.map(Cow::into_owned);
        Ok(Case {
            is_answer_a_file: file.is_some(),
            answer: match file {
                Some(file) => Some(file),
                None => self.answer(&input)?,
            },
            input: input.into_owned(),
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

    fn cell(&self, test: &Test, checking: &Checking, judgement: &Judgement) -> Cell {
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
        }
    }

    /// Warns if the comparison that the judge may be using gives another verdict.
    fn hear_rival(&self, test: &Test, case: &Case, judgement: &Judgement) {
        let rival = self
            .set
            .settings
            .rival
            .filter(|_| test.terms.checker.is_none());
        if let (Some(rival), Some(answer)) = (rival, &case.answer)
            && matches!(judgement.verdict, Verdict::Accepted | Verdict::WrongAnswer)
            && rival
                .comparer
                .compare(answer, &judgement.run.output)
                .is_none()
                != judgement.passed()
        {
            self.jury.events.warn(Concern::Package, rival.warning);
        }
    }
}

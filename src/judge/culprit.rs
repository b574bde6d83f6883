//! Which of the many tests in one file a solution fails. It needs no reference: run on the first
//! few tests, the solution itself shows where their output ends.

use anyhow::Result;
use whittle_checkers::compare::Mismatch;
use whittle_checkers::draft::{self, Sample};
use whittle_generators::Problem;

use super::{Judgement, Solution, Trial};
use crate::jury::{Attempt, Checker, Jury};
use crate::problem::Drafted;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Culprit {
    /// Counted from 1.
    pub number: usize,
    pub count: usize,
    /// The test as a file of its own.
    pub input: String,
    pub answer: Option<Vec<u8>>,
    /// What the solution printed for it among the others.
    pub output: Vec<u8>,
    pub mismatch: Option<Mismatch>,
    /// Whether it fails only after earlier tests.
    pub passes_alone: bool,
}

struct File<'a> {
    jury: &'a Jury,
    solution: &'a Solution,
    problem: &'a dyn Problem,
    tests: Vec<String>,
}

/// The first test that fails, and a trial of as few tests as still show that.
pub fn find_culprit(
    jury: &Jury,
    solution: &Solution,
    trial: &Trial,
) -> Result<Option<(Culprit, Trial)>> {
    // A checker's program needs each answer whole.
    if !matches!(jury.checker, Checker::BuiltIn(_))
        || jury.referee.is_some()
        || !matches!(
            trial.verdict(),
            Verdict::WrongAnswer | Verdict::RuntimeError
        )
    {
        return Ok(None);
    }
    let guess = || {
        let output = trial
            .answer
            .as_ref()
            .map(|it| String::from_utf8_lossy(it).into_owned());
        let sample = Sample {
            input: draft::tidy(&trial.input),
            output,
        };
        let drafted = Drafted::of_samples(&[sample], String::new()).ok()?;
        Some(drafted.for_shrinking(&trial.input).problem)
    };
    let Some(problem) = jury.setup.problem.clone().or_else(guess) else {
        return Ok(None);
    };
    let tests = problem
        .tidy(&trial.input)
        .ok()
        .and_then(|input| problem.split_tests(&input));
    match tests.filter(|tests| tests.len() > 1) {
        Some(tests) => File {
            jury,
            solution,
            problem: &*problem,
            tests,
        }
        .search(trial),
        None => Ok(None),
    }
}

impl File<'_> {
    fn search(&self, trial: &Trial) -> Result<Option<(Culprit, Trial)>> {
        let (verdict, count) = (trial.verdict(), self.tests.len());
        let answer = trial.answer.as_deref().unwrap_or_default();
        // A list of rows looks like one-line tests, but has no answer for each.
        if trial.answer.is_some() && lines(answer).count() < count {
            return Ok(None);
        }
        let Some(index) = self.first_failing(trial)? else {
            return Ok(None);
        };
        let (before, output) = self.lines_for(index)?;
        let height = if index + 1 == count {
            usize::MAX
        } else {
            lines(&output).count().max(1)
        };
        let own_lines = |text| Vec::from_iter(lines(text).skip(before).take(height)).concat();
        let expected = (verdict == Verdict::WrongAnswer).then(|| own_lines(answer));
        let input = self.tests[index].clone();
        let complaint = self
            .jury
            .checker
            .check(input.as_bytes(), &output, expected.as_deref())?;
        let is_laid_out_by_test = before >= index
            && (expected.is_none() || complaint.is_some())
            && (expected.is_none()
                || own_lines(&trial.judgement.run.output).trim_ascii() == output.trim_ascii());
        if !is_laid_out_by_test {
            return Ok(None);
        }
        let Some((fewest, tests)) = self.fewest_failing(index, verdict, expected.as_deref())?
        else {
            return Ok(None);
        };
        let culprit = Culprit {
            number: index + 1,
            count,
            input,
            answer: expected,
            output,
            mismatch: complaint.and_then(|it| it.mismatch),
            passes_alone: tests > 1,
        };
        Ok(Some((culprit, fewest)))
    }

    fn first_failing(&self, trial: &Trial) -> Result<Option<usize>> {
        let last = self.tests.len() - 1;
        let index = match (trial.verdict(), &trial.judgement.mismatch, &trial.answer) {
            (Verdict::WrongAnswer, Some(mismatch), Some(answer)) => {
                let ended = |text: &[u8], end: usize| {
                    lines(&text[..end.min(text.len())])
                        .filter(|it| it.ends_with(b"\n"))
                        .count()
                };
                let right = ended(answer, mismatch.in_answer)
                    .min(ended(&trial.judgement.run.output, mismatch.in_output));
                first(last, |index| {
                    Ok(lines(&self.run(0..=index)?.run.output).count() > right)
                })?
            }
            (Verdict::RuntimeError, ..) => first(last, |index| Ok(!self.run(0..=index)?.passed()))?,
            _ => return Ok(None),
        };
        Ok(Some(index))
    }

    /// How many lines the solution prints before this test, and what it prints for it.
    fn lines_for(&self, index: usize) -> Result<(usize, Vec<u8>)> {
        let before = match index {
            0 => 0,
            _ => lines(&self.run(0..index)?.run.output).count(),
        };
        let printed = self.run(0..=index)?.run.output;
        Ok((
            before,
            Vec::from_iter(lines(&printed).skip(before)).concat(),
        ))
    }

    /// A failing trial that ends with this test, and how many tests it has. `None` for queries
    /// that build on each other: the earlier ones, which were answered right, then differ alone.
    fn fewest_failing(
        &self,
        index: usize,
        verdict: Verdict,
        expected: Option<&[u8]>,
    ) -> Result<Option<(Trial, usize)>> {
        const WITNESSES: usize = 6;
        let witnesses = match index {
            // Only one-line tests can be queries. With none before it, those after it must tell.
            _ if index == 0 || self.tests[index].lines().count() > 2 => 0..0,
            1 => 2..self.tests.len(),
            _ => 1..index,
        };
        for other in witnesses.rev().take(WITNESSES) {
            if self.run([other])?.run.output.trim_ascii() != self.lines_for(other)?.1.trim_ascii() {
                return Ok(None);
            }
        }
        let failing = |tests: Vec<usize>| {
            let trial = self.trial_of(&tests, expected)?;
            anyhow::Ok((trial.verdict() == verdict).then_some((trial, tests.len())))
        };
        let from = |start: usize| failing(Vec::from_iter(start..=index));
        let start = index - first(index, |back| Ok(from(index - back)?.is_some()))?;
        match start + 1 < index {
            true => failing(vec![start, index])?.map_or_else(|| from(start), |pair| Ok(Some(pair))),
            false => from(start),
        }
    }

    /// `last` is the answer to the last of the tests. The solution was right on those before it.
    fn trial_of(&self, tests: &[usize], last: Option<&[u8]>) -> Result<Trial> {
        let mut answer = last.map(<[u8]>::to_vec);
        if let (Some(answer), [earlier @ .., _]) = (&mut answer, tests)
            && !earlier.is_empty()
        {
            let printed = self.run(earlier.iter().copied())?.run.output;
            *answer = [printed.trim_ascii_end(), b"\n", answer].concat();
        }
        let input = self.joined(tests.iter().copied());
        let judgement = self.solution.judge(
            self.jury,
            input.as_bytes(),
            answer.as_deref(),
            Attempt::COLD,
        )?;
        Ok(Trial {
            input,
            answer,
            judgement,
        })
    }

    fn run(&self, tests: impl IntoIterator<Item = usize>) -> Result<Judgement> {
        let input = self.joined(tests);
        self.solution
            .judge(self.jury, input.as_bytes(), None, Attempt::COLD)
    }

    fn joined(&self, tests: impl IntoIterator<Item = usize>) -> String {
        let tests: Vec<_> = tests
            .into_iter()
            .map(|test| self.tests[test].as_str())
            .collect();
        self.problem.join_tests(&tests).unwrap_or_default()
    }
}

/// Those that hold anything, each with its end.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.filter(|line| !line.trim_ascii().is_empty())
}

/// The least number up to `last` that `holds` is true of, given that it is true from there on.
fn first(last: usize, holds: impl Fn(usize) -> Result<bool>) -> Result<usize> {
    let (mut low, mut high) = (0, last);
    while low < high {
        let middle = low.midpoint(high);
        match holds(middle)? {
            true => high = middle,
            false => low = middle + 1,
        }
    }
    Ok(low)
}

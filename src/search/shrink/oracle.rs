//! Runs the candidates that a problem's shrink passes propose.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::{Oracle, Stopped};

use super::Options;
use crate::event::Progress;
use crate::judge::{Rules, Solution, Trial};
use crate::jury::{Attempt, Jury, JuryError, Question};
use crate::parallel;
use crate::program::Ending;
use crate::verdict::Verdict;

/// A timeout on an input this short is a hang, which fine edits do sharpen.
pub const LONGEST_FINE_INPUT: usize = 200;

/// A timeout's last cuts must leave it this far over the limit, so that it fails every time.
const MARGIN: f64 = 1.15;

/// A failure by degree is shrunk in stages, because its runs are slow. Others need only the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Only big cuts; for a timeout, against a part of the limit.
    Rough,
    /// Every edit, against that part: for a hang, which is far over any limit.
    Fine,
    /// A few more cuts, against the whole limit.
    AtLimit,
}

pub struct RunningOracle<'a> {
    stage: Stage,
    /// Whether the failure is one of CPU time, which the machine's load must not pass for.
    is_busy: bool,
    jury: &'a Jury,
    solution: &'a Solution,
    options: &'a Options,
    verdict: Verdict,
    deadline: Instant,
    /// Solution runs whose result was used; speculative ones do not count.
    pub runs: u64,
    /// The failing inputs that were kept, each simpler than the last. All are
    /// remembered only for a limit's verdict, where the last may fall short of it.
    pub kept: Vec<String>,
    pub simplest: Option<Trial>,
    length: usize,
    pub is_out_of_time: bool,
    pub error: Option<anyhow::Error>,
}

impl<'a> RunningOracle<'a> {
    pub fn new(
        jury: &'a Jury,
        solution: &'a Solution,
        start: &Trial,
        options: &'a Options,
        (stage, deadline): (Stage, Instant),
    ) -> Self {
        Self {
            stage,
            is_busy: start.judgement.run.ending == Ending::CpuLimit,
            jury,
            solution,
            options,
            verdict: start.verdict(),
            deadline,
            runs: 0,
            kept: Vec::new(),
            simplest: None,
            length: start.input.len(),
            is_out_of_time: false,
            error: None,
        }
    }

    /// Breaks with the trial if it fails the same way, else tells whether the solution ran.
    fn try_input(&self, input: &str, cancel: &AtomicBool) -> Result<ControlFlow<Trial, bool>> {
        let jury = self.jury;
        if jury
            .validator
            .ask_program("", input, self.options.subtask.as_deref())?
            .is_some()
        {
            return Ok(ControlFlow::Continue(false));
        }
        let attempt = Attempt::until(cancel);
        let mut answer = None;
        if self.verdict == Verdict::WrongAnswer {
            let attempt = attempt.within(Some(jury.setup.limits.time));
            match jury.reference.ask(input, attempt)?.given() {
                Some(found) => answer = found,
                None => return Ok(ControlFlow::Continue(false)),
            }
        }
        let mut rules = Rules::of(jury);
        if self.stage == Stage::AtLimit {
            rules.limits.time = rules.limits.time.mul_f64(MARGIN);
        }
        let attempt = attempt.within(Some(self.patience(rules.limits.time)));
        let own = if self.is_busy {
            attempt.unhurried()
        } else {
            attempt
        };
        let question = Question::new(input.as_bytes(), answer.as_deref());
        let judgement = self.solution.judge_under(jury, rules, question, own)?;
        if judgement.verdict != self.verdict {
            return Ok(ControlFlow::Continue(true));
        }
        if jury.setup.drafted.is_some() && self.verdict.needs_no_answer() {
            // Where the reference fails too, the guess has let through an invalid input.
            jury.reference.ask(input, attempt)?;
        }
        Ok(ControlFlow::Break(Trial {
            input: input.to_owned(),
            answer,
            judgement,
        }))
    }

    /// Waiting out the whole limit for every step would leave time for few. So a timeout
    /// is first shrunk against a shorter limit, and checked against the real one at the end.
    fn patience(&self, limit: Duration) -> Duration {
        if self.verdict != Verdict::TimeLimit || self.stage == Stage::AtLimit {
            return limit;
        }
        let start_up = self.solution.quickest_pass().unwrap_or_default();
        (limit / 16)
            .max(Duration::from_millis(50))
            .max(start_up * 3)
            .min(limit)
    }
}

impl Oracle for RunningOracle<'_> {
    fn first_failing(&mut self, inputs: &[String]) -> Result<Option<usize>, Stopped> {
        self.is_out_of_time = Instant::now() >= self.deadline;
        if self.is_out_of_time || self.error.is_some() {
            return Err(Stopped);
        }
        let work = |index: u64, cancel: &AtomicBool| match self
            .try_input(&inputs[index as usize], cancel)
        {
            // The failure in hand is real, whatever the jury makes of some smaller input.
            Err(error) if error.is::<JuryError>() && self.jury.setup.drafted.is_some() => {
                Ok(ControlFlow::Continue(false))
            }
            Err(error) if error.is::<JuryError>() => {
                self.jury.events.note(
                    "the jury's side failed on some smaller inputs, so shrinking passed them over",
                );
                Ok(ControlFlow::Continue(false))
            }
            result => result,
        };
        let mut runs = 0;
        let indices = 0..inputs.len() as u64;
        let found = parallel::in_order(self.options.jobs, indices, work, |ran| {
            runs += u64::from(ran)
        });
        let found = found.map_err(|error| {
            self.error = Some(error);
            Stopped
        })?;
        self.runs += runs + u64::from(found.is_some());
        let index = found.map(|(index, trial)| {
            if super::is_by_degree(self.verdict) {
                self.kept.push(trial.input.clone());
            }
            self.length = trial.input.len();
            self.simplest = Some(trial);
            index as usize
        });
        self.jury.events.progress(Progress::Shrinking {
            runs: self.runs,
            bytes: self.length,
        });
        Ok(index)
    }

    fn width(&self) -> usize {
        self.options.jobs
    }

    fn is_coarse(&self) -> bool {
        match self.stage {
            Stage::Rough => super::is_by_degree(self.verdict) && self.length > LONGEST_FINE_INPUT,
            Stage::Fine => false,
            Stage::AtLimit => true,
        }
    }
}

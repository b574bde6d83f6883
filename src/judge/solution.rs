//! A solution that was built, and how far its warm starts are trusted.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::{Judgement, Rules, Trial, task};
use crate::jury::{Attempt, Jury, Question};
use crate::program::{Built, Intake, Speaker};
use crate::verdict::Verdict;

pub struct Solution {
    built: Box<Built>,
    warm_passes: AtomicU64,
    longest_sampled: AtomicUsize,
    quickest_pass_micros: AtomicU64,
    has_taken_input: AtomicBool,
}

impl Solution {
    pub(super) fn new(built: Box<Built>) -> Self {
        Self {
            built,
            warm_passes: AtomicU64::new(0),
            longest_sampled: AtomicUsize::new(0),
            quickest_pass_micros: AtomicU64::new(u64::MAX),
            has_taken_input: AtomicBool::new(false),
        }
    }

    pub fn built(&self) -> &Built {
        &self.built
    }

    /// One run, taken at its word.
    pub fn judge(
        &self,
        jury: &Jury,
        input: &[u8],
        answer: Option<&[u8]>,
        attempt: Attempt,
    ) -> Result<Judgement> {
        self.judge_under(jury, Rules::of(jury), Question::new(input, answer), attempt)
    }

    pub fn judge_under(
        &self,
        jury: &Jury,
        rules: Rules,
        question: Question,
        attempt: Attempt,
    ) -> Result<Judgement> {
        let judgement = task::judge(jury, &self.built, rules, question, attempt)?;
        self.has_taken_input
            .fetch_or(judgement.run.intake == Intake::Taken, Relaxed);
        if judgement.passed() {
            self.quickest_pass_micros
                .fetch_min(judgement.run.cpu.as_micros() as u64, Relaxed);
        }
        Ok(judgement)
    }

    /// Like [`Solution::judge`], but every warm failure and a sample of warm passes run again cold.
    pub fn judge_surely(
        &self,
        jury: &Jury,
        input: &[u8],
        answer: Option<&[u8]>,
        attempt: Attempt,
    ) -> Result<Judgement> {
        let first = self.judge(jury, input, answer, attempt)?;
        if !first.run.warm || (first.passed() && !self.is_sampled(input)) {
            return Ok(first);
        }
        let cold = self.judge(jury, input, answer, attempt.cold())?;
        if cold.passed() != first.passed() {
            self.distrust_warm_starts();
        }
        Ok(cold)
    }

    /// Adds the source line to a crash's hint. It may take a build, so it is for the final input.
    pub fn locate_crash(&self, trial: &mut Trial) {
        // A crash that follows an interactor's rejection is not the fault.
        if trial.verdict() == Verdict::WrongAnswer {
            return;
        }
        let Trial {
            input, judgement, ..
        } = trial;
        // A solution that talks does the same again, if it is told the same.
        let transcript = judgement.transcript.as_deref();
        let input = transcript.map_or(input.as_bytes(), |it| it.words(Speaker::Jury));
        let located = self.built.locate_crash(input, &judgement.run);
        judgement.hint = located.or(judgement.hint.take());
    }

    pub fn distrust_warm_starts(&self) {
        self.built.distrust_warm_starts();
    }

    /// How many times the limit its language gets.
    pub fn time_factor(&self) -> f64 {
        self.built.program.time_factor
    }

    pub fn never_took_its_input(&self) -> bool {
        self.quickest_pass().is_some() && !self.has_taken_input.load(Relaxed)
    }

    /// What the program costs whatever the input, as far as has been seen.
    pub fn quickest_pass(&self) -> Option<Duration> {
        let micros = self.quickest_pass_micros.load(Relaxed);
        (micros != u64::MAX).then(|| Duration::from_micros(micros))
    }

    /// Samples thin out as trust grows. Each far longer input is one too, since a
    /// resident JVM shows its use of memory only when started cold.
    fn is_sampled(&self, input: &[u8]) -> bool {
        let passes = self.warm_passes.fetch_add(1, Relaxed) + 1;
        let is_longest = input.len() > 4 * self.longest_sampled.load(Relaxed);
        let is_sampled =
            is_longest || passes == 64 || passes == 1024 || passes.is_multiple_of(8192);
        if is_sampled {
            self.longest_sampled.fetch_max(input.len(), Relaxed);
        }
        is_sampled
    }
}

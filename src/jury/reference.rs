//! The answer to an input.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::official::succeeded;
use super::{Jury, Official};
use crate::excerpt;
use crate::runner::{Ending, Job, Run};

/// `None` when the problem has no reference.
pub type Answer = Option<Vec<u8>>;

#[derive(Default, Clone, Copy)]
pub struct Attempt<'a> {
    /// How long to wait, if less than the reference's own limit.
    pub patience: Option<Duration>,
    pub cold: bool,
    pub cancel: Option<&'a AtomicBool>,
}

impl Jury {
    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
            || self
                .problem()
                .is_some_and(|problem| problem.has_reference())
    }

    /// The time limit of a reference that is a program, and so may be too slow.
    pub fn reference_limit(&self) -> Option<Duration> {
        self.reference
            .as_ref()
            .map(|reference| reference.limits.time)
    }

    pub fn answer(&self, input: &str) -> Result<Answer> {
        self.try_answer(input, Attempt::default())?
    }

    /// The inner error is an input beyond the reference's time, memory or stack. Unlike the
    /// outer one, that is no fault in a brute force, and the caller may move on.
    pub fn try_answer(&self, input: &str, attempt: Attempt) -> Result<Result<Answer>> {
        let Some(reference) = &self.reference else {
            let answer = self.problem().and_then(|problem| problem.solve(input));
            return Ok(Ok(answer.map(String::into_bytes)));
        };
        let job = Job {
            input: input.as_bytes(),
            patience: attempt
                .patience
                .filter(|&patience| patience < reference.limits.time),
            cold: attempt.cold,
            cancel: attempt.cancel,
            ..Job::default()
        };
        let run = reference.run_expecting(&job, |run| succeeded(run) || is_exhausted(run))?;
        if succeeded(&run) {
            Ok(Ok(Some(run.output)))
        } else if is_exhausted(&run) {
            Ok(Err(self.reference_failure(reference, &run, input)))
        } else {
            Err(self.reference_failure(reference, &run, input))
        }
    }

    pub fn distrust_warm_reference(&self) -> Result<()> {
        if let Some(reference) = &self.reference {
            reference.built()?.distrust_warm_starts();
        }
        Ok(())
    }

    fn reference_failure(&self, reference: &Official, run: &Run, input: &str) -> anyhow::Error {
        const SHOWN_BYTES: usize = 200;
        let case = if input.len() <= SHOWN_BYTES {
            format!(
                "  on the input:\n{}",
                excerpt::tail(input.as_bytes(), SHOWN_BYTES)
            )
        } else {
            let size = self.measure(input).label;
            format!("  on a large input ({size}); if it is meant for small ones, lower --size")
        };
        let failure = reference.failure(run);
        super::JuryError(format!("{failure}\n{}", case.replace('\n', "\n  | "))).into()
    }
}

fn is_exhausted(run: &Run) -> bool {
    let marks = [
        "RecursionError",
        "MemoryError",
        "StackOverflowError",
        "call stack size",
    ];
    match run.ending {
        Ending::CpuLimit | Ending::WallLimit | Ending::MemoryLimit => true,
        _ => excerpt::mentions(&String::from_utf8_lossy(&run.stderr_tail), &marks),
    }
}

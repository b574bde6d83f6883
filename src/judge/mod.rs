//! The one path from a solution and an input to a verdict and a fraction of the points,
//! shared by every command.

mod culprit;
mod entry;
mod solution;
mod task;

use std::time::Duration;

use anyhow::Result;
use whittle_checkers::compare::Mismatch;

use crate::jury::{Answer, Attempt, Checker, Depth, Jury, Reply};
use crate::program::{Limits, Room, Run, Transcript};
use crate::verdict::Verdict;
pub use culprit::{Culprit, find_culprit};
pub use entry::{Entry, Readiness, enter};
pub use solution::Solution;

/// What a solution is held to. A test may have its own.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub checker: &'a Checker,
    pub limits: Limits,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The share of a test's points that it earns, from 0 to 1.
    pub fraction: f64,
    /// As the checker gave them, if it counts in points.
    pub points: Option<f64>,
    /// What went wrong; empty for a pass.
    pub message: String,
    pub hint: Option<String>,
    #[serde(skip)]
    pub mismatch: Option<Mismatch>,
    /// For a file of many tests, once it has been looked for.
    #[serde(skip)]
    pub culprit: Option<Box<Culprit>>,
    /// Who said what, unless the task is a batch one. A warm run, or a long one that passed, has none.
    pub transcript: Option<Box<Transcript>>,
    pub run: Run,
}

/// An input, and what a solution made of it.
pub struct Trial {
    pub input: String,
    pub answer: Answer,
    pub judgement: Judgement,
}

impl<'a> Rules<'a> {
    pub fn of(jury: &'a Jury) -> Self {
        Self {
            checker: &jury.checker,
            limits: jury.setup.limits,
        }
    }
}

impl Judgement {
    /// With only as much output and talk as a report on a class shows, so that many can be kept.
    pub fn cut(mut self) -> Self {
        const KEPT: usize = 65 << 10;
        self.run.output = self.run.output[..self.run.output.len().min(KEPT)].to_vec();
        let room = Room {
            head: 20,
            tail: 60,
            turn: 20,
        };
        self.transcript = self.transcript.map(|it| Box::new(it.abridged(room)));
        self.mismatch.take_if(|it| it.in_output > KEPT);
        self
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

impl Trial {
    /// Runs the reference and the solution cold. An input beyond the reference can still show
    /// a crash or a timeout, or be judged by a `known` answer.
    pub fn cold(
        jury: &Jury,
        solution: &Solution,
        input: &str,
        patience: Option<Duration>,
        known: Option<&[u8]>,
    ) -> Result<Self> {
        let wait = patience.or(known.map(|_| jury.setup.limits.time));
        let (answer, beyond) = match (
            Depth::new(jury, None).ask(input, Attempt::COLD.within(wait))?,
            known,
        ) {
            (Reply::Given(None) | Reply::Beyond(_), Some(known)) => (Some(known.to_vec()), None),
            (Reply::Given(answer), _) => (answer, None),
            (Reply::Beyond(error), None) => (None, Some(error)),
        };
        let judgement = solution.judge(jury, input.as_bytes(), answer.as_deref(), Attempt::COLD)?;
        match beyond {
            Some(error) if patience.is_none() && !judgement.verdict.needs_no_answer() => {
                Err(error.into())
            }
            _ => Ok(Self {
                input: input.to_owned(),
                answer,
                judgement,
            }),
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }
}

//! The answer to an input.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use whittle_generators::Problem;

use super::JuryError;
use super::official::{Appointer, Official, Role, succeeded};
use crate::files::excerpt;
use crate::problem;
use crate::program::{Ending, Job, Run};

/// `None` when the problem has no reference.
pub type Answer = Option<Vec<u8>>;

pub enum Reply {
    Answer(Answer),
    /// The input is beyond the reference's time, memory or stack. That is no fault in a brute
    /// force: the caller may move on, or else report this.
    Beyond(JuryError),
}

/// How a reference or a solution is run.
#[derive(Default, Clone, Copy)]
pub struct Attempt<'a> {
    /// How long to wait, if less than the program's own limit.
    patience: Option<Duration>,
    cold: bool,
    cancel: Option<&'a AtomicBool>,
}

/// The user's program if there is one, else a built-in's solver.
pub struct Reference {
    problem: Option<Arc<dyn Problem>>,
    pub(super) program: Option<Official>,
}

impl<'a> Attempt<'a> {
    pub const COLD: Self = Self {
        patience: None,
        cold: true,
        cancel: None,
    };

    pub fn until(cancel: &'a AtomicBool) -> Self {
        Self {
            cancel: Some(cancel),
            ..Self::default()
        }
    }

    pub fn within(self, patience: Option<Duration>) -> Self {
        Self { patience, ..self }
    }

    pub fn cold(self) -> Self {
        Self { cold: true, ..self }
    }

    pub fn job(self, input: &'a [u8]) -> Job<'a> {
        Job {
            input,
            patience: self.patience,
            cold: self.cold,
            cancel: self.cancel,
            ..Job::default()
        }
    }
}

impl Reference {
    pub(super) fn new(appointer: &Appointer) -> Self {
        let named = appointer.setup.reference.as_ref();
        Self {
            problem: appointer.setup.problem.clone(),
            program: named.map(|named| appointer.appoint(Role::Reference, named)),
        }
    }

    pub fn exists(&self) -> bool {
        self.program.is_some() || self.problem.as_ref().is_some_and(|it| it.has_reference())
    }

    /// The limit of a reference that is a program, and so may be too slow.
    pub fn time_limit(&self) -> Option<Duration> {
        self.program.as_ref().map(|program| program.limits.time)
    }

    pub fn answer(&self, input: &str) -> Result<Answer> {
        match self.ask(input, Attempt::default())? {
            Reply::Answer(answer) => Ok(answer),
            Reply::Beyond(error) => Err(error.into()),
        }
    }

    pub fn ask(&self, input: &str, attempt: Attempt) -> Result<Reply> {
        let Some(program) = &self.program else {
            let answer = self.problem.as_ref().and_then(|it| it.solve(input));
            return Ok(Reply::Answer(answer.map(String::into_bytes)));
        };
        let patience = attempt.patience.filter(|&it| it < program.limits.time);
        let job = attempt.within(patience).job(input.as_bytes());
        let run = program.run_expecting(&job, |run| succeeded(run) || is_exhausted(run))?;
        if succeeded(&run) {
            Ok(Reply::Answer(Some(run.output)))
        } else if is_exhausted(&run) {
            Ok(Reply::Beyond(self.failure(program, &run, input)))
        } else {
            Err(self.failure(program, &run, input).into())
        }
    }

    pub fn distrust_warm_starts(&self) -> Result<()> {
        if let Some(program) = &self.program {
            program.built()?.distrust_warm_starts();
        }
        Ok(())
    }

    fn failure(&self, program: &Official, run: &Run, input: &str) -> JuryError {
        const SHOWN_BYTES: usize = 200;
        let case = if input.len() <= SHOWN_BYTES {
            format!(
                "  on the input:\n{}",
                excerpt::tail(input.as_bytes(), SHOWN_BYTES)
            )
        } else {
            let size = problem::measure(self.problem.as_deref(), input).label;
            format!("  on a large input ({size}); if it is meant for small ones, lower --size")
        };
        let failure = program.failure(run);
        JuryError(format!("{failure}\n{}", case.replace('\n', "\n  | ")))
    }
}

impl Reply {
    /// `None` when the input is beyond the reference.
    pub fn answered(self) -> Option<Answer> {
        match self {
            Self::Answer(answer) => Some(answer),
            Self::Beyond(_) => None,
        }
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

//! Asking a program that may be too slow for the input.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::JuryError;
use crate::files::excerpt;
use crate::program::{Ending, Job, Run};

pub enum Reply<T> {
    Given(T),
    /// The input is beyond the program's time, memory or stack. That is no fault in a brute
    /// force: the caller may move on, or else report this.
    Beyond(JuryError),
}

/// How a program is run.
#[derive(Default, Clone, Copy)]
pub struct Attempt<'a> {
    /// How long to wait, if less than the program's own limit.
    patience: Option<Duration>,
    cold: bool,
    is_unhurried: bool,
    pub(super) is_unshown: bool,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> Attempt<'a> {
    pub const COLD: Self = Self {
        patience: None,
        cold: true,
        is_unhurried: false,
        is_unshown: false,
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

    /// Patience beyond a program's limit is none at all.
    pub(super) fn under(self, limit: Duration) -> Self {
        self.within(self.patience.filter(|&patience| patience < limit))
    }

    pub fn cold(self) -> Self {
        Self { cold: true, ..self }
    }

    /// For a run whose CPU time is wanted even on a busy machine.
    pub fn unhurried(self) -> Self {
        Self {
            is_unhurried: true,
            ..self
        }
    }

    /// For a run of which only the verdict is wanted.
    pub fn unshown_if(self, is_unshown: bool) -> Self {
        Self { is_unshown, ..self }
    }

    pub fn job(self, input: &'a [u8]) -> Job<'a> {
        Job {
            input,
            patience: self.patience,
            cold: self.cold,
            is_unhurried: self.is_unhurried,
            cancel: self.cancel,
            ..Job::default()
        }
    }
}

impl<T> Reply<T> {
    /// `None` when the input is beyond the program.
    pub fn given(self) -> Option<T> {
        match self {
            Self::Given(value) => Some(value),
            Self::Beyond(_) => None,
        }
    }

    /// For a caller that cannot move on.
    pub fn required(self) -> Result<T> {
        match self {
            Self::Given(value) => Ok(value),
            Self::Beyond(error) => Err(error.into()),
        }
    }
}

pub(super) fn is_exhausted(run: &Run) -> bool {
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

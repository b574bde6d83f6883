//! What a search covered.

use std::time::Duration;

use anyhow::{Result, bail};
use whittle_generators::SizeRange;

use super::{Schedule, Shard};
use crate::jury::{Jury, JuryError};
use crate::program::Run;

#[derive(Default)]
pub struct Tally {
    /// Inputs of the schedule that passed or failed: seeds', saved ones, or an exhaustive run's.
    pub cases: u64,
    /// Those of them that were not run again, being the same as an earlier one.
    pub repeated: u64,
    pub derived: u64,
    /// Inputs of the schedule that the reference or the validator was too slow for.
    pub skipped: u64,
    /// Inputs of an exhaustive run that the validator refused, or guessed ones that broke the reference.
    pub rejected: u64,
    /// Of the schedule's inputs.
    pub sizes: Option<SizeRange>,
    /// The largest size of any input whose output was checked, and of any that only ran.
    pub largest_checked: Option<u64>,
    pub largest_unchecked: Option<u64>,
    /// How many valid inputs there are, if every one of them ran.
    pub whole: Option<u64>,
    pub elapsed: Duration,
}

/// The most that a solution has used.
#[derive(Debug, Default, Clone, Copy)]
pub struct Peak {
    pub cpu: Duration,
    pub memory_kib: u64,
}

/// What became of one input, or of the plan for one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Tried {
    Ran {
        size: u64,
        is_derived: bool,
    },
    RanUnchecked {
        size: u64,
        is_derived: bool,
    },
    Repeated {
        size: u64,
    },
    Skipped,
    Rejected,
    /// It gave no new input, was put off, or was called off.
    Nothing,
}

impl Peak {
    pub(super) fn include(&mut self, run: &Run) {
        self.cpu = self.cpu.max(run.cpu);
        self.memory_kib = self.memory_kib.max(run.memory_kib);
    }
}

impl Tally {
    pub fn inputs(&self) -> u64 {
        self.cases + self.derived
    }

    pub(super) fn require_a_case(&self, jury: &Jury, schedule: &Schedule) -> Result<()> {
        if self.inputs() == 0 && self.rejected > 0 && schedule.shard == Shard::WHOLE {
            bail!(JuryError(
                "the validator rejects every input; check it, or raise --size".into()
            ));
        }
        if self.largest_checked.is_none() && self.skipped > 0 {
            bail!(JuryError(format!(
                "{} too slow for every input; lower --size",
                jury.slow_party()
            )));
        }
        Ok(())
    }

    pub(super) fn count(&mut self, tried: Tried) {
        match tried {
            Tried::Nothing => {}
            Tried::Skipped => self.skipped += 1,
            Tried::Rejected => self.rejected += 1,
            Tried::Repeated { size } => {
                self.repeated += 1;
                self.count_case(size);
            }
            Tried::Ran { size, is_derived } => {
                self.largest_checked = self.largest_checked.max(Some(size));
                match is_derived {
                    true => self.derived += 1,
                    false => self.count_case(size),
                }
            }
            // A seed's input has been counted as skipped.
            Tried::RanUnchecked { size, is_derived } => {
                self.largest_unchecked = self.largest_unchecked.max(Some(size));
                self.derived += u64::from(is_derived);
            }
        }
    }

    fn count_case(&mut self, size: u64) {
        self.cases += 1;
        let seen = self.sizes.unwrap_or(SizeRange::exactly(size));
        self.sizes = Some(SizeRange {
            min: seen.min.min(size),
            max: seen.max.max(size),
        });
    }
}

//! Effort, counted so that it is the same on every machine. A unit is roughly a nanosecond.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use crate::jury::Jury;
use crate::parallel;
use crate::program::{Built, Leash};

pub type Work = u64;

pub const MILLISECOND: Work = 1_000_000;
pub const SECOND: Work = 1000 * MILLISECOND;

/// Far beyond any budget of steps, so that only work which steps do not count meets it.
const BACKSTOP: Duration = Duration::from_secs(30);

pub struct Rates {
    per_input: Work,
    per_run: Work,
    per_byte_read: Work,
    per_step: Work,
}

impl Rates {
    /// To make a byte, validate it, measure it and store it.
    const PER_BYTE_MADE: Work = 70;
    /// Many programs flush every line, and no step counts that.
    const PER_LINE_PRINTED: Work = 500;

    /// `watched` is the reference, if it has a twin.
    pub fn of(jury: &Jury, watched: Option<&Built>) -> Rates {
        let (per_run, per_byte_read, per_step) = match watched.map(Built::is_interpreted) {
            Some(false) => (MILLISECOND / 2, 20, 2),
            Some(true) => (3 * MILLISECOND, 60, 200),
            None => (15 * MILLISECOND, 100, 1),
        };
        let setup = &jury.setup;
        let programs = setup.generators.len().min(1) + usize::from(setup.validator.is_some());
        Rates {
            per_input: MILLISECOND / 5 + 4 * MILLISECOND * programs as Work,
            per_run,
            per_byte_read,
            per_step,
        }
    }

    pub fn making(&self, bytes: u64) -> Work {
        self.per_input + bytes * Self::PER_BYTE_MADE
    }

    pub fn running(&self, bytes: u64, steps: u64) -> Work {
        self.per_run + bytes * self.per_byte_read + steps * self.per_step
    }

    /// A run's steps, with as many more as its output is worth.
    pub fn with_printing(&self, steps: u64, output: &[u8]) -> u64 {
        let lines = output.iter().filter(|&&byte| byte == b'\n').count() as u64;
        steps + self.steps_in(lines * Self::PER_LINE_PRINTED)
    }

    pub fn steps_in(&self, work: Work) -> u64 {
        work / self.per_step
    }
}

pub fn leash(steps: u64) -> Leash<'static> {
    Leash {
        steps,
        time: BACKSTOP,
        cancel: None,
    }
}

/// What a stage may still spend.
pub struct Budget(Work);

impl Budget {
    pub fn new(whole: Work, share: f64) -> Budget {
        Budget((whole as f64 * share) as Work)
    }

    pub fn left(&self) -> Work {
        self.0
    }

    pub fn spend(&mut self, work: Work) {
        self.0 = self.0.saturating_sub(work);
    }

    /// The results of `work` on as many of the first items as this pays for. Other threads may
    /// get further, but what they find is dropped.
    pub fn map<T: Sync, U: Send>(
        &mut self,
        jobs: usize,
        items: &[T],
        work: impl Fn(&T) -> Result<(U, Work)> + Sync,
    ) -> Result<Vec<U>> {
        let (is_spent, mut results) = (AtomicBool::new(self.0 == 0), Vec::new());
        let each = |index: u64, _: &AtomicBool| {
            Ok(match is_spent.load(Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(work(&items[index as usize])),
            })
        };
        parallel::in_order(jobs, 0..items.len() as u64, each, |result| {
            if self.0 > 0 {
                self.spend(result.as_ref().map_or(Work::MAX, |(_, work)| *work));
                results.push(result.map(|(value, _)| value));
                is_spent.store(self.0 == 0, Relaxed);
            }
        })?;
        results.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_buys_the_same_items_on_any_number_of_threads() {
        let items = Vec::from_iter(0..500);
        for jobs in [1, 2, 8] {
            let work = |&item: &u64| match item {
                0..5 => Ok((item, 3)),
                _ => Err(anyhow::anyhow!("past the budget")),
            };
            assert_eq!(Budget(13).map(jobs, &items, work).unwrap(), [0, 1, 2, 3, 4]);
            assert!(Budget(16).map(jobs, &items, work).is_err());
        }
    }
}

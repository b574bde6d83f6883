//! Holding a launcher's program to its budget, which is the same on every system.

use std::io;

use super::{Breach, Budget, Event, Launcher, wait_for_any};

/// How many times the output limit a program's files may take together.
const FILES_FACTOR: u64 = 4;

impl Launcher {
    /// Waits for the process to end or reply, and kills it if it passes the budget first.
    pub fn wait(&mut self, budget: &Budget) -> io::Result<Event> {
        loop {
            if let Some((_, event)) = wait_for_any(vec![self], [].into_iter())?.pop() {
                return Ok(event);
            }
            let mut breach = budget.called_off();
            if breach.is_none() && self.is_due() {
                let is_busy = self.sample();
                breach = self.breach(budget, !is_busy)?;
            }
            if let Some(breach) = breach {
                return self.stop(breach);
            }
        }
    }

    /// Whether it is time for another [`Launcher::look`].
    pub fn is_due(&mut self) -> bool {
        self.meter().is_due()
    }

    /// By the last look. The time before it counts against the program if it `was_idle`.
    pub fn breach(&mut self, budget: &Budget, was_idle: bool) -> io::Result<Option<Breach>> {
        let most_in_files = FILES_FACTOR.saturating_mul(budget.output_bytes.max(64 << 20));
        let is_flooding =
            self.output_size()? > budget.output_bytes || self.scratch.size() > most_in_files;
        Ok(is_flooding
            .then_some(Breach::Output)
            .or_else(|| self.meter().breach(budget, was_idle)))
    }
}

//! Waits for a reference or a validator only as long as its [`Ceiling`] finds worth while.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::bulk::Bulk;
use super::ceiling::Ceiling;
use crate::jury::Attempt;

/// How long after the deadline the last case's reply is still waited for.
const OVERTIME: Duration = Duration::from_millis(500);

/// With no ceiling, every input gets the program's whole limit.
pub struct Pace(Option<Mutex<Ceiling>>);

/// What bounds the work on one case.
#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    pub attempt: Attempt<'a>,
    pub deadline: Option<Instant>,
}

impl Pace {
    pub fn new(ceiling: Option<Ceiling>) -> Self {
        Self(ceiling.map(Mutex::new))
    }

    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn has_timed_out(&self) -> bool {
        self.ceiling().is_some_and(|it| it.has_timed_out)
    }

    /// `None` unless inputs of this bulk are thought to need no long wait.
    pub fn usual_patience(&self, bulk: &Bulk) -> Option<Duration> {
        self.ceiling()?.usual_patience(bulk)
    }

    pub fn rules_out(&self, bulk: &Bulk) -> bool {
        self.ceiling().is_some_and(|it| it.patience(bulk).is_none())
    }

    /// `None`, here and from `ask`, when the input is beyond the program.
    pub fn wait_for<T>(
        &self,
        bulk: Bulk,
        bounds: Bounds,
        ask: impl FnOnce(Attempt) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let patience = match self.ceiling().map(|ceiling| ceiling.patience(&bulk)) {
            Some(None) => return Ok(None),
            patience => patience.flatten(),
        };
        // A long wait must not carry the run far past its budget.
        let left = bounds.deadline.map_or(Duration::MAX, |end| {
            end.saturating_duration_since(Instant::now()) + OVERTIME
        });
        let started = Instant::now();
        let reply = ask(bounds.attempt.within(patience.map(|it| it.min(left))))?;
        self.record(bulk, started.elapsed(), reply.is_some());
        Ok(reply)
    }

    pub fn record(&self, bulk: Bulk, took: Duration, has_replied: bool) {
        if let Some(mut ceiling) = self.ceiling() {
            ceiling.record(bulk, took, has_replied);
        }
    }

    fn ceiling(&self) -> Option<MutexGuard<'_, Ceiling>> {
        self.0
            .as_ref()
            .map(|it| it.lock().expect("no worker panics"))
    }
}

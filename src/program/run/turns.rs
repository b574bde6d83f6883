//! Lets a run have the machine to itself, as far as this process decides that.
//!
//! This is a read-write lock whose waiters still notice a cancellation.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use super::RunError;
use crate::platform::Budget;

struct State {
    shared_turns: usize,
    /// From the moment that a run asks to be alone until it ends.
    is_reserved: bool,
}

static STATE: Mutex<State> = Mutex::new(State {
    shared_turns: 0,
    is_reserved: false,
});
static CHANGED: Condvar = Condvar::new();

pub(super) enum Turn {
    Shared,
    Alone,
}

impl Turn {
    pub fn shared(budget: &Budget) -> Result<Turn, RunError> {
        wait_until(budget, |state| !state.is_reserved)?.shared_turns += 1;
        Ok(Turn::Shared)
    }

    pub fn alone(budget: &Budget) -> Result<Turn, RunError> {
        wait_until(budget, |state| !state.is_reserved)?.is_reserved = true;
        let turn = Turn::Alone;
        drop(wait_until(budget, |state| state.shared_turns == 0)?);
        Ok(turn)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = STATE.lock().unwrap();
        if state.is_reserved {
            CHANGED.notify_all();
        }
        match self {
            Turn::Shared => state.shared_turns -= 1,
            Turn::Alone => state.is_reserved = false,
        }
    }
}

fn wait_until(
    budget: &Budget,
    is_ready: fn(&State) -> bool,
) -> Result<MutexGuard<'static, State>, RunError> {
    let mut state = STATE.lock().unwrap();
    loop {
        if let Some(error) = budget.called_off().and_then(RunError::called_off) {
            return Err(error);
        }
        if is_ready(&state) {
            return Ok(state);
        }
        state = CHANGED
            .wait_timeout(state, Duration::from_millis(10))
            .unwrap()
            .0;
    }
}

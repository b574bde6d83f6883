//! Warm starts: a host loads the program once, then runs a fresh copy of it for each case.
//!
//! A host, from `hosts/`, enforces nothing. It runs under a launcher, with the limits, sandbox and
//! streams of a plain start, and is killed together with a case that has to be stopped.

use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::{RunError, new_launcher};
use crate::platform::{Breach, Budget, Event, Exit, Launch, Launcher};

const START_TIME: Duration = Duration::from_secs(5);

/// Warm starts are given up once this many cases, and most of all cases, have spoilt their host.
const MOST_SPOILT: u64 = 4;

pub(super) struct Hosts(Mutex<Pool>);

struct Pool {
    /// Each with the thread that used it last, on whose core it waits.
    idle: Vec<(Host, ThreadId)>,
    is_open: bool,
    cases: u64,
    spoilt: u64,
}

pub(super) struct Host {
    pub launcher: Launcher,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Ready,
    /// Killed with a case that passed its budget, which is no fault of warm starts.
    Killed,
    Spoilt,
}

pub(super) type End = (Exit, Option<Breach>);

impl Hosts {
    pub fn new(is_open: bool) -> Hosts {
        Hosts(Mutex::new(Pool {
            idle: Vec::new(),
            is_open,
            cases: 0,
            spoilt: 0,
        }))
    }

    /// An idle host or a new one; `None` if the program cannot be started warm.
    pub fn take(
        &self,
        launch: impl FnOnce() -> Launch,
        budget: &Budget,
    ) -> Result<Option<Host>, RunError> {
        {
            let mut pool = self.0.lock().unwrap();
            if !pool.is_open || !pool.idle.is_empty() {
                let own = thread::current().id();
                let at = pool.idle.iter().rposition(|(_, user)| *user == own);
                let idle = at
                    .map(|at| pool.idle.remove(at))
                    .or_else(|| pool.idle.pop());
                return Ok(idle.map(|(host, _)| host));
            }
        }
        let host = Host::start(&launch(), budget)?;
        if host.is_none() {
            self.stop();
        }
        Ok(host)
    }

    pub fn give_back(&self, host: Host) {
        let mut pool = self.0.lock().unwrap();
        pool.cases += 1;
        pool.spoilt += u64::from(host.state == State::Spoilt);
        if pool.spoilt >= MOST_SPOILT && 2 * pool.spoilt > pool.cases {
            drop(pool);
            self.stop();
        } else if pool.is_open && host.state == State::Ready {
            pool.idle.push((host, thread::current().id()));
        }
    }

    pub fn stop(&self) {
        let mut pool = self.0.lock().unwrap();
        pool.is_open = false;
        pool.idle.clear();
    }
}

impl Host {
    fn start(launch: &Launch, budget: &Budget) -> Result<Option<Host>, RunError> {
        let mut host = Host {
            launcher: new_launcher()?,
            state: State::Ready,
        };
        host.launcher.start(launch)?;
        // A cancelled case still leaves its host to the next one.
        let greeting = host.launcher.wait(&Budget {
            cpu: START_TIME,
            wall: START_TIME,
            cancel: None,
            ..*budget
        })?;
        host.end_of(greeting);
        Ok((host.state == State::Ready).then_some(host))
    }

    /// How the case ended. `None` if the host itself did, so that nothing is known of the case.
    pub fn ask(&mut self, arguments: &[String], budget: &Budget) -> Result<Option<End>, RunError> {
        let event = self.launcher.serve(arguments, budget)?;
        Ok(event.and_then(|event| self.end_of(event)))
    }

    pub fn is_spoilt(&self) -> bool {
        self.state == State::Spoilt
    }

    pub fn end_of(&mut self, event: Event) -> Option<End> {
        let end;
        (self.state, end) = match event {
            Event::Served(exit) => (State::Ready, Some((exit, None))),
            Event::Ended(exit, Some(breach)) => (State::Killed, Some((exit, Some(breach)))),
            Event::Ended(_, None) | Event::NotStarted(_) | Event::Unfit => (State::Spoilt, None),
        };
        end
    }
}

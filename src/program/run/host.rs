//! Warm starts: a host loads the program once, then runs a fresh copy of it for each case.
//!
//! The hosts, in `hosts/`, all speak one protocol, in the machine's byte order:
//!
//! - A request, on descriptor 60, is a 32-bit length and then that many bytes: the program's
//!   arguments, each ended by a zero byte.
//! - A reply, on descriptor 61, is four 64-bit numbers: the status as `wait` gives it, CPU time in
//!   microseconds, peak memory in KiB, and whether the host is fit for another case.
//! - A host sends one reply unasked, when it is ready. One that does not suit the program exits.
//!
//! A host enforces nothing. It runs under a launcher, with the limits, sandbox and streams of a
//! plain start, and is killed together with a case that has to be stopped.

use std::sync::Mutex;
use std::time::Duration;

use super::{RunError, new_launcher};
use crate::platform::{Breach, Budget, Event, Exit, Launch, Launcher, Status};

const START_TIME: Duration = Duration::from_secs(5);

/// Warm starts are given up once this many cases, and most of all cases, have spoilt their host.
const MOST_SPOILT: u64 = 4;

pub(super) struct Hosts(Mutex<Pool>);

struct Pool {
    idle: Vec<Host>,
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

pub(super) enum Reply {
    Ended(Exit, Option<Breach>),
    /// The host itself ended, so nothing is known of the case.
    Broke,
}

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
                return Ok(pool.idle.pop());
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
            pool.idle.push(host);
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
        host.answer(&Budget {
            cpu: START_TIME,
            wall: START_TIME,
            cancel: None,
            ..*budget
        })?;
        Ok((host.state == State::Ready).then_some(host))
    }

    pub fn ask(&mut self, arguments: &[String], budget: &Budget) -> Result<Reply, RunError> {
        let length: usize = arguments.iter().map(|argument| argument.len() + 1).sum();
        let mut request = (length as u32).to_ne_bytes().to_vec();
        for argument in arguments {
            request.extend(argument.bytes().chain([0]));
        }
        // A longer request could block on the pipe, and would not fit the C host's buffer.
        if request.len() > 4096 {
            return Ok(Reply::Broke);
        }
        self.launcher.send_request(&request)?;
        self.answer(budget)
    }

    fn answer(&mut self, budget: &Budget) -> Result<Reply, RunError> {
        match self.launcher.wait(budget)? {
            Event::Replied => self.read_reply(),
            Event::Ended(exit, Some(breach)) => {
                self.state = State::Killed;
                Ok(Reply::Ended(exit, Some(breach)))
            }
            Event::Ended(_, None) | Event::NotStarted(_) => {
                self.state = State::Spoilt;
                Ok(Reply::Broke)
            }
        }
    }

    fn read_reply(&mut self) -> Result<Reply, RunError> {
        let mut reply = [[0; 8]; 4];
        self.launcher.read_reply(reply.as_flattened_mut())?;
        let [status, cpu_micros, memory_kib, is_fit] = reply.map(u64::from_ne_bytes);
        let exit = Exit {
            status: Status::from_raw(status as i32),
            cpu: Duration::from_micros(cpu_micros),
            memory_kib,
        };
        if is_fit == 0 {
            // Something of the case is still running, and may yet change its output.
            self.state = State::Spoilt;
            return Ok(Reply::Broke);
        }
        Ok(Reply::Ended(exit, None))
    }
}

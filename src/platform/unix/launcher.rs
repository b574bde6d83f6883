//! The harness's handle on a launcher process, which runs one program at a time.
//!
//! Programs are never children of the harness. The launcher is small, so that they are not charged
//! for the harness's memory, and it cleans up after them even when the harness is killed.
//!
//! The warm hosts in `program/run/hosts` all speak one protocol, in the machine's byte order:
//!
//! - A request, on descriptor 60, is a 32-bit length and then that many bytes: the program's
//!   arguments, each ended by a zero byte.
//! - A reply, on descriptor 61, is four 64-bit numbers: the status as `wait` gives it, CPU time in
//!   microseconds, peak memory in KiB, and whether the host is fit for another case.
//! - A host sends one reply unasked, when it is ready. One that does not suit the program exits.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Child;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::channel::{Channel, Order, Report};
use super::launcher_process::ROLE;
use super::streams::Streams;
use super::watch::Watch;
use super::{Scratch, helper_command, status_of};
use crate::platform::{Breach, Budget, Event, Exit, Launch, Opening, Role, StreamEnds};

/// How long a cancelled or interrupted run may go unnoticed.
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 10_000_000,
};

/// How many times the output limit a program's files may take together.
const FILES_FACTOR: u64 = 4;

pub struct Launcher {
    process: Child,
    channel: Channel,
    streams: Streams,
    errors: StreamEnds,
    role: Role,
    pub scratch: Scratch,
    /// Those of the last run, if it was traced.
    pub openings: Vec<Opening>,
}

impl Launcher {
    /// Starts a launcher with a new scratch folder in `parent`.
    pub fn new(parent: &Path) -> io::Result<Launcher> {
        let scratch = Scratch::new(parent)?;
        let (ours, theirs) = UnixStream::pair()?;
        let streams = Streams::share(&ours)?;
        let process = helper_command(ROLE)?
            .arg(scratch.path())
            .stdin(OwnedFd::from(theirs))
            .spawn()?;
        Ok(Launcher {
            process,
            channel: Channel::new(ours),
            streams,
            errors: StreamEnds::default(),
            role: Role::Program,
            scratch,
            openings: Vec::new(),
        })
    }

    /// Gives the next run this input, empty outputs and an empty folder.
    pub fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        self.errors = StreamEnds::default();
        self.scratch.clear()?;
        self.streams.reset(input)
    }

    pub fn start(&mut self, launch: &Launch) -> io::Result<()> {
        self.role = launch.role;
        self.channel.send(&Order::Start(launch))
    }

    /// Has a warm host run a case. Says whether the arguments could be passed.
    pub fn request(&mut self, arguments: &[String]) -> io::Result<bool> {
        let words: String = arguments.iter().map(|word| format!("{word}\0")).collect();
        let request = [&(words.len() as u32).to_ne_bytes(), words.as_bytes()].concat();
        // A longer request could block on the pipe, and would not fit the C host's buffer.
        if request.len() > 4096 {
            return Ok(false);
        }
        self.streams.requests.write_all(&request).map(|()| true)
    }

    /// Waits for the process to end or reply, and kills it if it passes the budget first.
    pub fn wait(&mut self, budget: &Budget) -> io::Result<Event> {
        let mut watch = Watch::new(self.process.id(), self.role);
        loop {
            let [has_ended, has_reply, has_errors] = self.poll()?;
            if has_errors {
                self.streams.drain_errors(&mut self.errors);
            }
            if has_ended {
                return self.receive_end(|exit| Event::Ended(exit, None));
            }
            if has_reply {
                return self.read_reply();
            }
            if let Some(breach) = self.breach(&mut watch, budget)? {
                self.channel.send(&Order::<Launch>::Kill)?;
                return self.receive_end(|exit| Event::Ended(watch.complete(exit), Some(breach)));
            }
        }
    }

    /// Whether the last run read any of its standard input.
    pub fn input_was_read(&self) -> io::Result<bool> {
        self.streams.input_was_read()
    }

    pub fn output_size(&self) -> io::Result<u64> {
        self.streams.output_size()
    }

    pub fn output(&self, at_most: u64) -> io::Result<Vec<u8>> {
        self.streams.read_output(at_most)
    }

    pub fn errors(&self) -> &StreamEnds {
        &self.errors
    }

    fn poll(&self) -> io::Result<[bool; 3]> {
        // Standard error comes last: whatever was written before a reply is then seen with it.
        let mut sources = [
            PollFd::new(self.channel.socket(), PollFlags::IN),
            PollFd::new(&self.streams.replies, PollFlags::IN),
            PollFd::new(&self.streams.errors, PollFlags::IN),
        ];
        match poll(&mut sources, Some(&TICK)) {
            Ok(_) | Err(Errno::INTR) => Ok(sources.map(|source| !source.revents().is_empty())),
            Err(error) => Err(error.into()),
        }
    }

    fn breach(&self, watch: &mut Watch, budget: &Budget) -> io::Result<Option<Breach>> {
        let called_off = budget.called_off();
        if called_off.is_some() || !watch.is_due() {
            return Ok(called_off);
        }
        let most_in_files = FILES_FACTOR.saturating_mul(budget.output_bytes.max(64 << 20));
        let is_flooding = self.streams.output_size()? > budget.output_bytes
            || self.scratch.size() > most_in_files;
        Ok(is_flooding
            .then_some(Breach::Output)
            .or_else(|| watch.sample(budget)))
    }

    fn read_reply(&mut self) -> io::Result<Event> {
        let mut reply = [[0; 8]; 4];
        self.streams.replies.read_exact(reply.as_flattened_mut())?;
        Ok(match reply.map(u64::from_ne_bytes) {
            [.., 0] => Event::Unfit,
            [status, cpu_micros, memory_kib, _] => Event::Served(Exit {
                status: status_of(status as i32),
                cpu: Duration::from_micros(cpu_micros),
                memory_kib,
            }),
        })
    }

    fn receive_end(&mut self, event: impl FnOnce(Exit) -> Event) -> io::Result<Event> {
        let report = self.channel.receive()?;
        self.streams.drain_errors(&mut self.errors);
        Ok(match report {
            Report::Ended(exit, openings) => {
                self.openings = openings;
                event(exit)
            }
            Report::NotStarted(reason) => Event::NotStarted(reason),
        })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // At the end of its orders the launcher kills what is left. Either call fails only if it is gone.
        let _ = self.channel.socket().shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

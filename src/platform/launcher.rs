//! The harness's handle on a launcher process, which runs one program at a time.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Child;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::launch::{Channel, Order, Report};
use super::launcher_process::ROLE;
use super::streams::Streams;
use super::system::helper_command;
use super::watch::Watch;
use super::{Breach, Budget, Exit, Launch, Scratch, StreamEnds};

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
    is_host: bool,
    pub scratch: Scratch,
}

pub enum Event {
    /// The process and all that it started are gone: killed, if there was a breach.
    Ended(Exit, Option<Breach>),
    /// With the system's reason.
    NotStarted(String),
    /// A warm host has something to say.
    Replied,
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
            is_host: false,
            scratch,
        })
    }

    /// Gives the next run this input, empty outputs and an empty folder.
    pub fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        self.errors = StreamEnds::default();
        self.scratch.clear()?;
        self.streams.reset(input)
    }

    pub fn start(&mut self, launch: &Launch) -> io::Result<()> {
        self.is_host = launch.is_host;
        self.channel.send(&Order::Start(launch))
    }

    pub fn send_request(&mut self, request: &[u8]) -> io::Result<()> {
        self.streams.requests.write_all(request)
    }

    pub fn read_reply(&mut self, reply: &mut [u8]) -> io::Result<()> {
        self.streams.replies.read_exact(reply)
    }

    /// Waits for the process to end or reply, and kills it if it passes the budget first.
    pub fn wait(&mut self, budget: &Budget) -> io::Result<Event> {
        let mut watch = Watch::new(self.process.id(), self.is_host);
        loop {
            let [has_ended, has_reply, has_errors] = self.poll()?;
            if has_errors {
                self.streams.drain_errors(&mut self.errors);
            }
            if has_ended {
                return self.receive_end(|exit| Event::Ended(exit, None));
            }
            if has_reply {
                return Ok(Event::Replied);
            }
            if let Some(breach) = self.breach(&mut watch, budget)? {
                self.channel.send(&Order::<Launch>::Kill)?;
                return self.receive_end(|exit| Event::Ended(watch.complete(exit), Some(breach)));
            }
        }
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
        let is_flooding = self.streams.output_size()? > budget.output_bytes
            || self.scratch.size()
                > budget
                    .output_bytes
                    .max(64 << 20)
                    .saturating_mul(FILES_FACTOR);
        Ok(is_flooding
            .then_some(Breach::Output)
            .or_else(|| watch.sample(budget)))
    }

    fn receive_end(&mut self, event: impl FnOnce(Exit) -> Event) -> io::Result<Event> {
        let report: Report = self.channel.receive()?;
        self.streams.drain_errors(&mut self.errors);
        Ok(report.map_or_else(Event::NotStarted, event))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // At the end of its orders the launcher kills what is left. Either call fails only if it is gone.
        let _ = self.channel.socket().shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

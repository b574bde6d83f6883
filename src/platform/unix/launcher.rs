//! The harness's handle on a launcher process, which runs one program at a time.
//!
//! Programs are never children of the harness. The launcher is small, so that they are not charged
//! for the harness's memory, and it cleans up after them even when the harness is killed.
//!
//! The warm hosts in `program/run/hosts` all speak one protocol, in the machine's byte order:
//!
//! - A request, on descriptor 60, is three 32-bit numbers and then as many bytes as the first says:
//!   the program's arguments, each ended by a zero byte. If the second number is not 0, the case's
//!   standard input and output are the FIFOs `.whittle-in` and `.whittle-out` in its folder. If the
//!   third is not negative, the host moves to that core. The case may use every core.
//! - A reply, on descriptor 61, is four 64-bit numbers: the status as `wait` gives it, CPU time in
//!   microseconds, peak memory in KiB, and the host's state: 0 if it is unfit for another case,
//!   2 if it is fit and can move to a core, and else 1.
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

use super::affinity::HeldCore;
use super::channel::{Channel, Order, Report};
use super::launcher_process::ROLE;
use super::streams::Streams;
use super::watch::Watch;
use super::wire::OUTPUT_NAME;
use super::{Scratch, Wire, start_helper, status_of};
use crate::platform::meter::Meter;
use crate::platform::{
    Activity, Breach, Budget, Event, Exit, Launch, Opening, Plug, Role, StreamEnds,
};

/// How long a cancelled or interrupted run may go unnoticed.
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 10_000_000,
};

pub struct Launcher {
    process: Child,
    channel: Channel,
    streams: Streams,
    errors: StreamEnds,
    role: Role,
    watch: Watch,
    /// Whether the next run's standard streams are wires, and how many others it has.
    is_wired: bool,
    named_wires: usize,
    host_can_move: bool,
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
        let process = start_helper(ROLE, scratch.path().as_ref(), OwnedFd::from(theirs).into())?;
        Ok(Launcher {
            watch: Watch::new(process.id(), Role::Program),
            is_wired: false,
            named_wires: 0,
            host_can_move: false,
            process,
            channel: Channel::new(ours),
            streams,
            errors: StreamEnds::default(),
            role: Role::Program,
            scratch,
            openings: Vec::new(),
        })
    }

    /// Gives the next run this input, empty outputs and an empty folder, but for the files that
    /// the caller then writes again. Making them anew would be a quarter of a small case's cost.
    pub fn reset(&mut self, input: &[u8], rewritten: &[&str]) -> io::Result<()> {
        self.errors = StreamEnds::default();
        (self.is_wired, self.named_wires) = (false, 0);
        self.scratch.clear(rewritten)?;
        self.streams.reset(input)
    }

    /// For a run with wires, which keeps a FIFO too.
    pub fn reset_for_wires(&mut self, input: &[u8], rewritten: &[&str]) -> io::Result<()> {
        self.reset(input, &[rewritten, &[OUTPUT_NAME]].concat())
    }

    pub fn has_wires(&self) -> bool {
        self.is_wired || self.named_wires > 0
    }

    pub fn start(&mut self, launch: &Launch) -> io::Result<()> {
        self.role = launch.role;
        self.watch = Watch::new(self.process.id(), self.role);
        self.channel.send(&Order::Start(launch, self.is_wired))
    }

    /// Has a warm host run a case. Says whether the arguments could be passed.
    pub fn request(&mut self, arguments: &[String]) -> io::Result<bool> {
        self.request_on(None, arguments)
    }

    /// Has a warm host run a case, and waits for it. `None` if the arguments could not be passed.
    pub fn serve(&mut self, arguments: &[String], budget: &Budget) -> io::Result<Option<Event>> {
        let held = self.host_can_move.then(HeldCore::take).flatten();
        let is_passed = self.request_on(held.as_ref().map(|it| it.number), arguments)?;
        is_passed.then(|| self.wait(budget)).transpose()
    }

    fn request_on(&mut self, core: Option<u32>, arguments: &[String]) -> io::Result<bool> {
        let words: String = arguments.iter().map(|word| format!("{word}\0")).collect();
        let core = core.unwrap_or(u32::MAX);
        let header = [words.len() as u32, self.is_wired.into(), core].map(u32::to_ne_bytes);
        let request = [header.as_flattened(), words.as_bytes()].concat();
        // A longer request could block on the pipe, and would not fit the C host's buffer.
        if request.len() > 4096 {
            return Ok(false);
        }
        self.watch = Watch::new(self.process.id(), self.role);
        self.streams.requests.write_all(&request).map(|()| true)
    }

    /// What the program is doing, and the time since the last look.
    pub fn look(&mut self) -> (Activity, Duration) {
        (self.watch.look(), self.watch.meter.gap)
    }

    /// Says whether the program is busy.
    pub(in crate::platform) fn sample(&mut self) -> bool {
        self.watch.sample()
    }

    pub(in crate::platform) fn meter(&mut self) -> &mut Meter {
        &mut self.watch.meter
    }

    /// Kills the program, and a warm host with it.
    pub fn stop(&mut self, breach: Breach) -> io::Result<Event> {
        self.channel.send(&Order::<Launch>::Kill)?;
        Ok(match self.receive_end()? {
            Event::Ended(exit, _) => Event::Ended(self.watch.complete(exit), Some(breach)),
            event => event,
        })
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

    /// The name that a wire gets in the scratch folder.
    pub(super) fn plug_in(&mut self, plug: Plug, standard_name: &str) -> String {
        match plug {
            Plug::Standard => {
                self.is_wired = true;
                standard_name.to_owned()
            }
            Plug::Named => {
                self.named_wires += 1;
                format!("fifo{}", self.named_wires)
            }
        }
    }

    /// Standard error comes last: whatever was written before a reply is then seen with it.
    fn sources(&self) -> [PollFd<'_>; 3] {
        [
            PollFd::new(self.channel.socket(), PollFlags::IN),
            PollFd::new(&self.streams.replies, PollFlags::IN),
            PollFd::new(&self.streams.errors, PollFlags::IN),
        ]
    }

    fn event(
        &mut self,
        [has_ended, has_reply, has_errors]: [bool; 3],
    ) -> io::Result<Option<Event>> {
        if has_errors {
            self.streams.drain_errors(&mut self.errors);
        }
        match (has_ended, has_reply) {
            (true, _) => self.receive_end().map(Some),
            (false, true) => self.read_reply().map(Some),
            (false, false) => Ok(None),
        }
    }

    fn read_reply(&mut self) -> io::Result<Event> {
        let mut reply = [[0; 8]; 4];
        self.streams.replies.read_exact(reply.as_flattened_mut())?;
        let reply = reply.map(u64::from_ne_bytes);
        self.host_can_move = reply[3] == 2;
        Ok(match reply {
            [.., 0] => Event::Unfit,
            [status, cpu_micros, memory_kib, _] => Event::Served(Exit {
                status: status_of(status as i32),
                cpu: Duration::from_micros(cpu_micros),
                memory_kib,
            }),
        })
    }

    fn receive_end(&mut self) -> io::Result<Event> {
        let report = self.channel.receive()?;
        self.streams.drain_errors(&mut self.errors);
        Ok(match report {
            Report::Ended(exit, openings) => {
                self.openings = openings;
                Event::Ended(exit, None)
            }
            Report::NotStarted(reason) => Event::NotStarted(reason),
        })
    }
}

/// Waits until a program ends or replies, or a wire has something to carry, but never for long.
/// Gives the events, each with the place of its launcher.
pub fn wait_for_any<'a>(
    launchers: Vec<&mut Launcher>,
    wires: impl Iterator<Item = &'a Wire>,
) -> io::Result<Vec<(usize, Event)>> {
    let mut sources: Vec<_> = launchers.iter().flat_map(|it| it.sources()).collect();
    for wire in wires {
        sources.extend(wire.interest());
    }
    match poll(&mut sources, Some(&TICK)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let ready: Vec<_> = sources.iter().map(|it| !it.revents().is_empty()).collect();
    let mut events = Vec::new();
    for (place, (launcher, &ready)) in launchers.into_iter().zip(ready.as_chunks().0).enumerate() {
        events.extend(launcher.event(ready)?.map(|event| (place, event)));
    }
    Ok(events)
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // At the end of its orders the launcher kills what is left. Either call fails only if it is gone.
        let _ = self.channel.socket().shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

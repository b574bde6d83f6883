//! Runs one program at a time, each in a job of its own, and gives the system's figures for it.
//!
//! Input and output are temporary files, so nothing can deadlock and unread input is no error.
//! Standard error is a pipe, so a flood of it takes no room.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::windows::io::{AsHandle, RawHandle};
use std::path::Path;
use std::time::Duration;

use windows_sys::Win32::Foundation::{FILETIME, STATUS_CONTROL_C_EXIT, WAIT_FAILED};
use windows_sys::Win32::System::Threading::{GetSystemTimes, WaitForMultipleObjects};

use super::crash::{status_of, why_never_started};
use super::job::Job;
use super::pipe::Pipe;
use super::process::Process;
use super::{Scratch, Wire, duration_of};
use crate::platform::meter::Meter;
use crate::platform::{Activity, Breach, Budget, Event, Exit, Launch, Opening, Plug, StreamEnds};

/// How long a cancelled or interrupted run may go unnoticed.
const TICK_MS: u32 = 10;

/// Windows adds to CPU time every 15.6 ms, so between two samples a busy program's has grown.
const SAMPLING_PERIOD: Duration = Duration::from_millis(20);

/// With no processor to spare, a program that did not run may have been kept waiting, and Windows
/// does not say. Such time counts this many times less.
const DOUBT: u32 = 8;

/// One wait takes no more handles. Any others are seen at the next tick.
const MOST_SIGNALS: usize = 64;

pub struct Launcher {
    /// First, so that the program has ended before its folder is removed.
    state: State,
    input: File,
    output: File,
    /// The next run's standard input and output, where they are wires.
    plugs: [Option<File>; 2],
    has_wires: bool,
    errors: StreamEnds,
    meter: Meter,
    /// At the last sample.
    machine_idle: Duration,
    pub scratch: Scratch,
    /// Always empty: Windows does not say which files a program asks for.
    pub openings: Vec<Opening>,
}

enum State {
    Idle,
    /// With the system's reason.
    NotStarted(String),
    Running(Running),
}

struct Running {
    job: Job,
    process: Process,
    errors: Pipe,
}

impl Launcher {
    /// With a new scratch folder in `parent`.
    pub fn new(parent: &Path) -> io::Result<Launcher> {
        Ok(Launcher {
            state: State::Idle,
            input: tempfile::tempfile_in(parent)?,
            output: tempfile::tempfile_in(parent)?,
            plugs: [None, None],
            has_wires: false,
            errors: StreamEnds::default(),
            meter: Meter::new(SAMPLING_PERIOD),
            machine_idle: Duration::ZERO,
            scratch: Scratch::new(parent)?,
            openings: Vec::new(),
        })
    }

    /// Gives the next run this input, empty outputs and an empty folder.
    pub fn reset(&mut self, input: &[u8], _rewritten: &[&str]) -> io::Result<()> {
        (self.state, self.errors) = (State::Idle, StreamEnds::default());
        (self.plugs, self.has_wires) = ([None, None], false);
        self.scratch.clear()?;
        for (file, bytes) in [(&mut self.input, input), (&mut self.output, b"")] {
            file.rewind()?;
            file.write_all(bytes)?;
            file.set_len(bytes.len() as u64)?;
            file.rewind()?;
        }
        Ok(())
    }

    pub fn reset_for_wires(&mut self, input: &[u8], rewritten: &[&str]) -> io::Result<()> {
        self.reset(input, rewritten)
    }

    pub fn has_wires(&self) -> bool {
        self.has_wires
    }

    pub fn start(&mut self, launch: &Launch) -> io::Result<()> {
        let (job, errors) = (Job::new(launch)?, Pipe::new()?);
        let their_errors = errors.far_end()?;
        let [wired_input, wired_output] = std::mem::take(&mut self.plugs);
        let streams = [
            wired_input.as_ref().unwrap_or(&self.input),
            wired_output.as_ref().unwrap_or(&self.output),
            &their_errors,
        ];
        let folder = self.scratch.path();
        self.state = match Process::start(launch, folder, streams.map(File::as_handle), &job) {
            Ok(process) => State::Running(Running {
                job,
                process,
                errors,
            }),
            Err(error) => State::NotStarted(error.to_string()),
        };
        (self.meter, self.machine_idle) = (Meter::new(SAMPLING_PERIOD), machine_idle_time());
        Ok(())
    }

    /// There is no warm host to take the arguments.
    pub fn request(&mut self, _arguments: &[String]) -> io::Result<bool> {
        Ok(false)
    }

    pub fn serve(&mut self, _arguments: &[String], _budget: &Budget) -> io::Result<Option<Event>> {
        Ok(None)
    }

    /// What the program is doing, and the time since the last look.
    pub fn look(&mut self) -> (Activity, Duration) {
        let activity = match self.sample() {
            true => Activity::Busy,
            false => Activity::Unknown,
        };
        (activity, self.meter.gap)
    }

    /// Says whether the program has used the processor since the last sample.
    pub(in crate::platform) fn sample(&mut self) -> bool {
        let State::Running(Running { job, .. }) = &self.state else {
            return true;
        };
        let sizes: Vec<_> = job.members().iter().map(Process::peak_memory).collect();
        let before = self.meter.cpu;
        self.meter.record(job.cpu(), &sizes);
        let idle_before = std::mem::replace(&mut self.machine_idle, machine_idle_time());
        if self.machine_idle.saturating_sub(idle_before) < self.meter.gap / 2 {
            self.meter.gap /= DOUBT;
        }
        self.meter.cpu > before
    }

    pub(in crate::platform) fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    /// Kills the program.
    pub fn stop(&mut self, breach: Breach) -> io::Result<Event> {
        let event = self.conclude(Some(breach));
        event.ok_or_else(|| io::Error::other("no program is running"))
    }

    /// The program shares the file's offset.
    pub fn input_was_read(&self) -> io::Result<bool> {
        Ok((&self.input).stream_position()? > 0)
    }

    pub fn output_size(&self) -> io::Result<u64> {
        Ok(self.output.metadata()?.len())
    }

    /// Only once the program has ended, since this moves its offset.
    pub fn output(&self, at_most: u64) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.output, Vec::new());
        file.rewind()?;
        file.take(at_most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn errors(&self) -> &StreamEnds {
        &self.errors
    }

    pub(super) fn plug_input(&mut self, plug: Plug, pipe: &Pipe) -> io::Result<()> {
        self.plug_in(0, plug, pipe)
    }

    pub(super) fn plug_output(&mut self, plug: Plug, pipe: &Pipe) -> io::Result<()> {
        self.plug_in(1, plug, pipe)
    }

    fn plug_in(&mut self, stream: usize, plug: Plug, pipe: &Pipe) -> io::Result<()> {
        self.has_wires = true;
        if plug == Plug::Standard {
            self.plugs[stream] = Some(pipe.far_end()?);
        }
        Ok(())
    }

    fn signals(&self) -> Vec<RawHandle> {
        match &self.state {
            State::Running(it) => [it.process.signal()]
                .into_iter()
                .chain(it.errors.signal())
                .collect(),
            State::Idle | State::NotStarted(_) => Vec::new(),
        }
    }

    /// Takes what is waiting on standard error, and gives the program's end if it has come.
    fn event(&mut self) -> Option<Event> {
        if let State::Running(running) = &mut self.state {
            self.errors.push(&running.errors.take());
            running.process.exit_code()?;
        }
        self.conclude(None)
    }

    /// Ends whatever is left of the program.
    fn conclude(&mut self, breach: Option<Breach>) -> Option<Event> {
        let Running {
            job,
            process,
            mut errors,
        } = match std::mem::replace(&mut self.state, State::Idle) {
            State::Idle => return None,
            State::NotStarted(reason) => return Some(Event::NotStarted(reason)),
            State::Running(running) => running,
        };
        job.end();
        let rest = std::iter::repeat_with(|| errors.take());
        for chunk in rest.take_while(|chunk| !chunk.is_empty()).take(16) {
            self.errors.push(&chunk);
        }
        let code = process.exit_code().unwrap_or(1);
        if let Some(reason) = why_never_started(code) {
            return Some(Event::NotStarted(reason.to_owned()));
        }
        let exit = Exit {
            status: status_of(code, self.errors.tail()),
            cpu: job.cpu(),
            memory_kib: process.peak_memory().max(self.meter.peak_bytes) / 1024,
        };
        // Ctrl-Break reaches every process of the console.
        let is_interrupted = code.cast_signed() == STATUS_CONTROL_C_EXIT && super::interrupted();
        Some(Event::Ended(
            exit,
            is_interrupted.then_some(Breach::Interrupted).or(breach),
        ))
    }
}

/// Of all processors together, since the machine started.
fn machine_idle_time() -> Duration {
    let [mut idle, mut kernel, mut user] = [FILETIME::default(); 3];
    // SAFETY: the three results outlive the call.
    unsafe { GetSystemTimes(&mut idle, &mut kernel, &mut user) };
    duration_of(u64::from(idle.dwHighDateTime) << 32 | u64::from(idle.dwLowDateTime))
}

/// Waits until a program ends, or a wire has something to carry, but never for long. Gives the
/// events, each with the place of its launcher.
pub fn wait_for_any<'a>(
    launchers: Vec<&mut Launcher>,
    wires: impl Iterator<Item = &'a Wire>,
) -> io::Result<Vec<(usize, Event)>> {
    let signals = launchers.iter().flat_map(|launcher| launcher.signals());
    let signals = signals.chain(wires.flat_map(Wire::signals));
    let signals: Vec<_> = signals.take(MOST_SIGNALS).collect();
    let count = signals.len() as u32;
    // SAFETY: the handles are distinct, and their owners are borrowed until the wait has ended.
    let wait = || unsafe { WaitForMultipleObjects(count, signals.as_ptr(), false.into(), TICK_MS) };
    if count > 0 && wait() == WAIT_FAILED {
        return Err(io::Error::last_os_error());
    }
    let events = launchers.into_iter().map(Launcher::event).enumerate();
    Ok(events
        .filter_map(|(place, event)| Some((place, event?)))
        .collect())
}

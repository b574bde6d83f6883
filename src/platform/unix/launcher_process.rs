//! The launcher process. It starts each program under its limits, reports how it ended, and
//! leaves nothing behind when the harness goes away, however that happens.

use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getrlimit, kill_process, kill_process_group,
    setrlimit, wait,
};

use super::channel::{Channel, Order, Report};
#[cfg(target_os = "linux")]
use super::linux::Tracer;
use super::processes::descendants;
use super::streams::ProgramStreams;
use super::{interrupt, remove_tree, status_of, wire};
use crate::platform::{Confinement, Exit, Launch, Role};

pub const ROLE: &str = "--internal-launcher";

/// Where a warm host finds its pipes. The hosts in `program/run/hosts` hold the same numbers.
const REQUESTS_DESCRIPTOR: RawFd = 60;
const REPLIES_DESCRIPTOR: RawFd = 61;

const BACKSTOP_PERIOD: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 250_000_000,
};

struct Server<'a> {
    scratch: &'a Path,
    channel: Channel,
    streams: ProgramStreams,
    /// Readable after a signal.
    signals: UnixStream,
}

pub fn serve(scratch: &Path) -> io::Result<()> {
    let outcome = Server::new(scratch).and_then(|mut server| server.obey_orders());
    remove_tree(scratch).and(outcome)
}

impl Server<'_> {
    fn new(scratch: &Path) -> io::Result<Server<'_>> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let streams = ProgramStreams::receive(&socket)?;
        let (signals, notifier) = UnixStream::pair()?;
        interrupt::catch_interrupts();
        for signal in interrupt::SIGNALS.into_iter().chain([libc::SIGCHLD]) {
            signal_hook::low_level::pipe::register(signal, notifier.try_clone()?)?;
        }
        keep_inherited_descriptors_from_programs();
        #[cfg(target_os = "linux")]
        if super::is_full_linux() {
            super::linux::prepare_launcher()?;
        }
        Ok(Server {
            scratch,
            channel: Channel::new(socket),
            streams,
            signals,
        })
    }

    /// Ends with an error once the harness has closed the channel.
    fn obey_orders(&mut self) -> io::Result<()> {
        loop {
            let Order::<Launch>::Start(launch, is_wired) = self.channel.receive()? else {
                continue;
            };
            let report = self.run(&launch, is_wired)?;
            self.channel.send(&report)?;
        }
    }

    fn run(&mut self, launch: &Launch, is_wired: bool) -> io::Result<Report> {
        let mut command = self.command(launch)?;
        if is_wired {
            let [input, output] = wire::standard_ends(self.scratch)?;
            command.stdin(input).stdout(output);
        }
        #[cfg(target_os = "linux")]
        let tracer = (launch.trace.as_ref().filter(|_| super::is_full_linux()))
            .map(|trace| Tracer::attach(&mut command, trace, self.scratch, &self.streams))
            .transpose()?;
        let child = match { command }.spawn() {
            Ok(child) => Pid::from_child(&child),
            Err(error) => return Ok(Report::NotStarted(error.to_string())),
        };
        let mut see_it_out = || {
            let exit = self.supervise(child, launch);
            sweep(child);
            exit
        };
        #[cfg(target_os = "linux")]
        if let Some(tracer) = tracer {
            let (exit, openings) = tracer.during(see_it_out);
            return Ok(Report::Ended(exit?, openings));
        }
        Ok(Report::Ended(see_it_out()?, Vec::new()))
    }

    fn command(&self, launch: &Launch) -> io::Result<Command> {
        let mut command = Command::new(&launch.command[0]);
        if let Confinement::Strict { .. } = launch.confinement {
            command
                .env_clear()
                .env("HOME", self.scratch)
                .env("LANG", "C.UTF-8");
            command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        }
        command
            .args(&launch.command[1..])
            .env("TMPDIR", self.scratch)
            .env("PWD", self.scratch)
            .envs(launch.environment.iter().cloned())
            .current_dir(self.scratch)
            .stdin(self.streams.input.try_clone()?)
            .stdout(self.streams.output.try_clone()?)
            .stderr(self.streams.errors.try_clone()?)
            .process_group(0);

        let pipes = [
            self.streams.requests.as_raw_fd(),
            self.streams.replies.as_raw_fd(),
        ];
        let (launch, scratch) = (launch.clone(), self.scratch.to_owned());
        // SAFETY: the launcher has one thread between runs, so its fork may allocate and take locks.
        unsafe { command.pre_exec(move || prepare_child(&launch, &scratch, pipes)) };
        Ok(command)
    }

    fn supervise(&mut self, child: Pid, launch: &Launch) -> io::Result<Exit> {
        loop {
            let [has_order, has_signal] = self.poll()?;
            if has_signal {
                self.signals.read(&mut [0; 64]).map(drop)?;
                if let Some(exit) = reap(child)? {
                    return Ok(exit);
                }
            }
            if interrupt::interrupted() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if has_order {
                self.channel.receive::<Order<Launch>>()?;
                kill_all(child);
            } else if !has_signal && resident_bytes() > launch.memory_backstop {
                kill_all(child);
            }
        }
    }

    fn poll(&self) -> io::Result<[bool; 2]> {
        if self.channel.has_pending() {
            return Ok([true, false]);
        }
        let mut sources =
            [self.channel.socket(), &self.signals].map(|source| PollFd::new(source, PollFlags::IN));
        while let Err(error) = poll(&mut sources, Some(&BACKSTOP_PERIOD)) {
            if error != Errno::INTR {
                return Err(error.into());
            }
        }
        Ok(sources.map(|source| !source.revents().is_empty()))
    }
}

/// A file that the user's shell left open would be a hole in the sandbox.
fn keep_inherited_descriptors_from_programs() {
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for descriptor in entries.filter_map(|entry| entry.file_name().to_str()?.parse::<RawFd>().ok())
    {
        if descriptor > 2 {
            // SAFETY: the call touches no memory, and changes nothing until an `exec`.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
}

/// Runs between `fork` and `exec`.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn prepare_child(launch: &Launch, scratch: &Path, pipes: [RawFd; 2]) -> io::Result<()> {
    if launch.role == Role::WarmHost {
        for (pipe, place) in pipes
            .into_iter()
            .zip([REQUESTS_DESCRIPTOR, REPLIES_DESCRIPTOR])
        {
            // SAFETY: the call touches no memory, and the launcher opens far fewer files than `place`.
            if unsafe { libc::dup2(pipe, place) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
    }
    set_limit(Resource::Core, 0)?;
    set_limit(Resource::Stack, launch.stack_bytes)?;
    set_limit(Resource::Fsize, launch.file_bytes)?;
    if let Some(cpu) = launch.cpu_backstop {
        set_limit(Resource::Cpu, cpu.as_secs().saturating_add(1))?;
    }
    #[cfg(target_os = "linux")]
    if super::is_full_linux() {
        super::linux::prepare_program(launch, scratch)?;
    }
    Ok(())
}

/// The hard limit stays as it is for the stack, which some solutions raise for themselves.
fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let ceiling = getrlimit(resource).maximum;
    let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
    let maximum = if resource == Resource::Stack {
        ceiling
    } else {
        current
    };
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

/// The child's exit, if it has ended.
fn reap(child: Pid) -> io::Result<Option<Exit>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (
            libc::wait4(child.as_raw_pid(), &mut status, libc::WNOHANG, &mut usage),
            usage,
        )
    };
    if reaped < 0 {
        return Err(io::Error::last_os_error());
    }
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let units_per_kib = if cfg!(target_os = "macos") { 1024 } else { 1 };
    Ok((reaped > 0).then(|| Exit {
        status: status_of(status),
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        memory_kib: usage.ru_maxrss as u64 / units_per_kib,
    }))
}

fn resident_bytes() -> u64 {
    descendants(std::process::id())
        .iter()
        .map(|process| process.resident_bytes)
        .sum()
}

/// Kills the child's group, then whatever left it. A kill fails only if its target has ended.
fn kill_all(child: Pid) {
    let _ = kill_process_group(child, Signal::KILL);
    let strays = descendants(std::process::id());
    for stray in strays
        .iter()
        .filter_map(|process| Pid::from_raw(process.id as i32))
    {
        let _ = kill_process(stray, Signal::KILL);
    }
}

/// Returns once the launcher has no child left, its own or adopted.
fn sweep(child: Pid) {
    let _ = kill_process_group(child, Signal::KILL);
    loop {
        match wait(WaitOptions::NOHANG) {
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) => {
                kill_all(child);
                std::thread::sleep(Duration::from_micros(200));
            }
            Err(_) => return,
        }
    }
}

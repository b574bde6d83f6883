//! Seeing which files a program asks for, in any language: seccomp stops it at each such call
//! until the launcher has read the name. That needs Linux 5.9; on an older one nothing is seen.
//!
//! This only observes. The sandbox still judges each call that is let go on.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use libc::{c_long, seccomp_notif};
use rustix::event::{PollFd, PollFlags, poll};

use super::calls;
use crate::platform::unix::streams::{ProgramStreams, receive_files, send_files};
use crate::platform::{Access, Opening, Trace};

/// Calls whose arguments start with a folder's descriptor and a path.
const CALLS_AT: [c_long; 5] = [
    libc::SYS_openat,
    libc::SYS_newfstatat,
    libc::SYS_statx,
    libc::SYS_faccessat,
    libc::SYS_faccessat2,
];
/// Their older forms, which start with the path. The first of each list opens.
#[cfg(target_arch = "x86_64")]
const OLD_CALLS: &[c_long] = &[libc::SYS_open, libc::SYS_stat, libc::SYS_access];
#[cfg(not(target_arch = "x86_64"))]
const OLD_CALLS: &[c_long] = &[];

const MOST_OPENINGS: usize = 64;

/// Where runtimes look for their own parts, and what those end in.
const SYSTEM_ROOTS: [&str; 6] = ["/proc", "/sys", "/dev", "/etc", "/run", "/nix"];
const INSTALLATION_FOLDERS: &str = "bin sbin lib lib32 lib64 libexec share ssl node_modules";
const CODE_EXTENSIONS: &str = "so py pyc pth _pth class jar js mjs cjs node json cfg cnf conf zip";

pub(in crate::platform::unix) struct Tracer<'a> {
    trace: &'a Trace,
    scratch: &'a Path,
    /// The program's end sends the listener, just before its `exec`.
    socket: UnixStream,
    input: RawFd,
    output: RawFd,
}

impl<'a> Tracer<'a> {
    /// The command must be dropped once it is spawned, and the streams outlive the run.
    pub fn attach(
        command: &mut Command,
        trace: &'a Trace,
        scratch: &'a Path,
        streams: &ProgramStreams,
    ) -> io::Result<Tracer<'a>> {
        let (socket, theirs) = UnixStream::pair()?;
        let hand_over = move || {
            rustix::thread::set_no_new_privs(true)?;
            let listener = calls::listen_to(&[&CALLS_AT, OLD_CALLS].concat())?;
            send_files(&theirs, &[listener.as_fd()])
        };
        // SAFETY: the launcher has one thread between runs, so its fork may allocate.
        unsafe { command.pre_exec(hand_over) };
        Ok(Tracer {
            trace,
            scratch,
            socket,
            input: streams.input.as_raw_fd(),
            output: streams.output.as_raw_fd(),
        })
    }

    /// Answers the program's calls until `supervise` returns.
    pub fn during<T>(&self, supervise: impl FnOnce() -> T) -> (T, Vec<Opening>) {
        let (Ok([listener]), Ok((stopped, stop))) = (receive_files(&self.socket), io::pipe())
        else {
            return (supervise(), Vec::new());
        };
        std::thread::scope(|scope| {
            let follower = scope.spawn(move || {
                let mut openings = Vec::new();
                while let Some(call) = next_call(&listener, &stopped) {
                    let opening = self.answer(&listener, &call);
                    let is_new =
                        |it: &Opening| openings.len() < MOST_OPENINGS && !openings.contains(it);
                    openings.extend(opening.filter(is_new));
                }
                openings
            });
            let result = supervise();
            drop(stop);
            (result, follower.join().unwrap_or_default())
        })
    }

    fn answer(&self, listener: &OwnedFd, call: &seccomp_notif) -> Option<Opening> {
        let asked = self.read(call);
        let diverted = (asked.as_ref())
            .filter(|(opening, opens)| *opens && Some(opening) == self.trace.diverted.as_ref())
            .and_then(|(opening, _)| self.divert(listener, call, opening.access));
        let mut reply = libc::seccomp_notif_resp {
            id: call.id,
            val: diverted.unwrap_or(0).into(),
            error: 0,
            flags: diverted.map_or(libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32, |_| 0),
        };
        // SAFETY: the request takes this type. It fails only if the program has been killed.
        unsafe {
            libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut reply,
            )
        };
        asked.map(|(opening, _)| opening)
    }

    /// The program's own file that the call names, and whether the call opens it.
    fn read(&self, call: &seccomp_notif) -> Option<(Opening, bool)> {
        let (number, [first, second, third, ..]) = (c_long::from(call.data.nr), call.data.args);
        let (folder, address, flags) = match OLD_CALLS.contains(&number) {
            true => (libc::AT_FDCWD, first, second as i32),
            false => (first as i32, second, third as i32),
        };
        let process = format!("/proc/{}", call.pid);
        let mut bytes = [0; 1024];
        let memory = File::open(format!("{process}/mem")).ok()?;
        let length = memory.read_at(&mut bytes, address).ok()?;
        let name = CStr::from_bytes_until_nul(&bytes[..length])
            .ok()?
            .to_str()
            .ok()?;
        let folder = fs::read_link(match folder {
            libc::AT_FDCWD => format!("{process}/cwd"),
            descriptor => format!("{process}/fd/{descriptor}"),
        });
        let whole = folder.ok()?.join(name);
        let path = whole.strip_prefix(self.scratch).unwrap_or(&whole);
        if name.is_empty() || belongs_to_a_runtime(path) || whole.is_dir() {
            return None;
        }
        let opens = number == CALLS_AT[0] || OLD_CALLS.first() == Some(&number);
        let writes = opens && flags & (libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC) != 0;
        let access = if writes {
            Access::Writes
        } else {
            Access::Reads
        };
        let path = path.to_str()?.to_owned();
        Some((Opening { path, access }, opens))
    }

    /// Gives the program a standard stream anew, and says under which descriptor.
    fn divert(&self, listener: &OwnedFd, call: &seccomp_notif, access: Access) -> Option<RawFd> {
        let path = |stream| format!("/proc/self/fd/{stream}");
        let stream = match access {
            Access::Reads => File::open(path(self.input)).ok()?,
            Access::Writes => File::options().append(true).open(path(self.output)).ok()?,
        };
        let gift = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: stream.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: 0,
        };
        // SAFETY: the request takes this type, and only reads it.
        let given =
            unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift) };
        (given >= 0).then_some(given)
    }
}

/// `None` once the program has gone, or `stopped` is closed.
fn next_call(listener: &OwnedFd, stopped: &io::PipeReader) -> Option<seccomp_notif> {
    loop {
        let mut sources = [listener.as_fd(), stopped.as_fd()]
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        rustix::io::retry_on_intr(|| poll(&mut sources, None)).ok()?;
        if !sources[0].revents().contains(PollFlags::IN) {
            return None;
        }
        // SAFETY: the request fills in this type, which it wants zeroed, and zeros are valid for it.
        unsafe {
            let mut call: seccomp_notif = std::mem::zeroed();
            if libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut call,
            ) == 0
            {
                return Some(call);
            }
        }
    }
}

fn belongs_to_a_runtime(path: &Path) -> bool {
    let is_in = |list: &str, part: &std::ffi::OsStr| list.split(' ').any(|known| part == known);
    let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
    let is_setting = |home| {
        path.strip_prefix(home)
            .is_ok_and(|rest| rest.iter().take(1).any(is_hidden))
    };
    let is_installed = || {
        SYSTEM_ROOTS.iter().any(|root| path.starts_with(root))
            || path.iter().any(|part| is_in(INSTALLATION_FOLDERS, part))
            || std::env::home_dir().is_some_and(is_setting)
    };
    path.file_name().is_none_or(is_hidden)
        || path.to_string_lossy().contains(['<', '>'])
        || is_sought_by_the_loader(path)
        || path
            .extension()
            .is_some_and(|extension| is_in(CODE_EXTENSIONS, extension))
        || (path.is_absolute() && is_installed())
}

/// The likes of `libc.so.6`, and the folders for each kind of processor along `LD_LIBRARY_PATH`.
fn is_sought_by_the_loader(path: &Path) -> bool {
    let search_path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let mut folders = std::env::split_paths(&search_path).filter(|it| it.is_absolute());
    path.to_string_lossy().contains(".so.")
        || (path.extension().is_none() && folders.any(|folder| path.starts_with(folder)))
}

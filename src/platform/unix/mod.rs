//! The platform on any Unix. `linux` adds to it, where that is the system.

mod affinity;
mod channel;
mod interrupt;
mod launcher;
mod launcher_process;
#[cfg(target_os = "linux")]
mod linux;
mod processes;
mod scratch;
mod streams;
mod watch;
mod wire;

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, FileTimes, Metadata, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{fmt, io};

use rustix::process::{Resource, getrlimit, getuid};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::Status;
pub use interrupt::{catch_interrupts, interrupted};
pub use launcher::{Launcher, wait_for_any};
pub use scratch::{Scratch, remove_tree};
pub use wire::Wire;

const NO_SANDBOX: &str = "this system has neither Landlock nor seccomp";

/// Whether Linux's own facilities are in use. `WHITTLE_PLATFORM=unix` selects the plain path that
/// macOS takes, so that it can be tested on Linux.
fn is_full_linux() -> bool {
    static FULL: LazyLock<bool> = LazyLock::new(|| {
        cfg!(target_os = "linux")
            && std::env::var_os("WHITTLE_PLATFORM").is_none_or(|name| name != "unix")
            && Path::new("/proc/self/stat").exists()
    });
    *FULL
}

pub fn can_start_warm() -> bool {
    is_full_linux()
}

/// Why the sandbox cannot be enforced in full here, if it cannot.
pub fn missing_protection() -> Option<&'static str> {
    #[cfg(target_os = "linux")]
    if is_full_linux() {
        return linux::missing_protection();
    }
    Some(NO_SANDBOX)
}

/// The largest stack that a program can be given, in bytes.
pub fn stack_ceiling() -> u64 {
    getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)
}

/// A lasting folder under the temporary one, which no other user can have prepared.
pub fn private_temp_folder(name: &str) -> io::Result<PathBuf> {
    let user = getuid().as_raw();
    let path = std::env::temp_dir().join(format!("{name}-{user}"));
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&path)?;
    let metadata = path.symlink_metadata()?;
    if !metadata.is_dir() || metadata.uid() != user {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(path)
}

/// A temporary file that is as open to others as any that the user makes.
pub fn ordinary_temp_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
}

/// A file that is open can be moved and removed all the same.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    attempt()
}

/// So that its times can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Every program takes a path in any script.
pub fn plain_path(path: PathBuf) -> PathBuf {
    path
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub fn is_executable(file: &Metadata) -> bool {
    file.mode() & 0o111 != 0
}

/// Differs once the file has been changed or replaced.
pub fn change_stamp(file: &Metadata) -> impl fmt::Debug + use<> {
    (file.len(), file.mtime(), file.mtime_nsec(), file.ctime())
}

/// Makes [`was_read`] false, until something reads the file or maps it.
fn mark_unread(file: &File) -> io::Result<()> {
    file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))
}

/// Also true where the file system keeps no times of access, and so cannot deny it.
fn was_read(file: &File) -> io::Result<bool> {
    #[cfg(target_os = "linux")]
    if rustix::fs::fstatvfs(file)?
        .f_flag
        .contains(rustix::fs::StatVfsMountFlags::NOATIME)
    {
        return Ok(true);
    }
    Ok(file.metadata()?.atime() != 0)
}

/// Why the system ended a program. It is shown as, say, `SIGSEGV (invalid memory access)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash(i32);

impl Crash {
    pub fn may_be_stack_overflow(self) -> bool {
        self.0 == libc::SIGSEGV
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(name) = signal_hook::low_level::signal_name(self.0) else {
            return write!(f, "signal {}", self.0);
        };
        let meaning = match self.0 {
            libc::SIGSEGV | libc::SIGBUS => "invalid memory access",
            libc::SIGABRT => "aborted: a failed assertion or an uncaught exception",
            libc::SIGFPE => "arithmetic error, such as division by zero",
            libc::SIGILL | libc::SIGTRAP => "illegal instruction, often a missing return",
            libc::SIGKILL => "killed",
            libc::SIGSYS => "forbidden system call",
            _ => return f.write_str(name),
        };
        write!(f, "{name} ({meaning})")
    }
}

/// Reads the status word of `wait`.
fn status_of(word: i32) -> Status {
    match libc::WTERMSIG(word) {
        _ if libc::WIFEXITED(word) => Status::Exited(libc::WEXITSTATUS(word)),
        libc::SIGXFSZ => Status::FileTooLarge,
        signal => Status::Crashed(Crash(signal)),
    }
}

pub fn lower_priority() -> io::Result<()> {
    Ok(rustix::process::nice(10).map(drop)?)
}

/// This executable in a helper's role. Its own process group keeps the terminal's signals from it.
pub fn start_helper(role: &str, detail: &OsStr, input: Stdio) -> io::Result<Child> {
    // The link still works after an upgrade has replaced the file.
    let executable = if is_full_linux() {
        PathBuf::from("/proc/self/exe")
    } else {
        std::env::current_exe()?
    };
    let mut command = Command::new(executable);
    command.arg0("whittle").arg(role).arg(detail);
    command.process_group(0).stdin(input);
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

/// Does the job of one of this system's own helpers, if `role` names one.
pub fn serve(role: &str, detail: &OsStr) -> Option<io::Result<()>> {
    (role == launcher_process::ROLE).then(|| launcher_process::serve(detail.as_ref()))
}

pub fn run_main<T>(main: fn() -> T) -> T {
    main()
}

/// Packages put their programs on PATH.
pub fn tool_folders() -> &'static [PathBuf] {
    &[]
}

//! Facts about the system that Whittle runs on.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit, getuid};

/// Whether Linux's own facilities are in use. `WHITTLE_PLATFORM=unix` selects the plain path that
/// macOS takes, so that it can be tested on Linux.
pub fn is_full_linux() -> bool {
    static FULL: LazyLock<bool> = LazyLock::new(|| {
        cfg!(target_os = "linux")
            && std::env::var_os("WHITTLE_PLATFORM").is_none_or(|name| name != "unix")
            && std::path::Path::new("/proc/self/stat").exists()
    });
    *FULL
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

/// Such as `SIGSEGV (invalid memory access)`.
pub fn describe_signal(signal: i32) -> String {
    let Some(name) = signal_hook::low_level::signal_name(signal) else {
        return format!("signal {signal}");
    };
    let meaning = match signal {
        libc::SIGSEGV | libc::SIGBUS => "invalid memory access",
        libc::SIGABRT => "aborted: a failed assertion or an uncaught exception",
        libc::SIGFPE => "arithmetic error, such as division by zero",
        libc::SIGILL | libc::SIGTRAP => "illegal instruction, often a missing return",
        libc::SIGKILL => "killed",
        libc::SIGSYS => "forbidden system call",
        _ => return name.to_owned(),
    };
    format!("{name} ({meaning})")
}

/// This executable in a helper's role. Its own process group keeps the terminal's signals from it.
pub(super) fn helper_command(role: &str) -> io::Result<Command> {
    // The link still works after an upgrade has replaced the file.
    let executable = if is_full_linux() {
        PathBuf::from("/proc/self/exe")
    } else {
        std::env::current_exe()?
    };
    let mut command = Command::new(executable);
    command.arg0("whittle").arg(role).process_group(0);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Ok(command)
}

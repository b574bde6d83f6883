//! The platform on Windows 10 and later. Nothing is confined here, and nothing starts warm.

mod crash;
mod disk;
mod executable;
mod interrupt;
mod job;
mod launcher;
mod pipe;
mod process;
mod scratch;
mod tools;
mod wire;

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    HANDLE, HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, SetHandleInformation,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, DETACHED_PROCESS, GetCurrentProcess, SetPriorityClass,
};
use windows_sys::core::BOOL;

pub use crash::Crash;
pub use disk::{
    change_stamp, is_executable, open_folder, ordinary_temp_file, patiently, plain_path,
    private_temp_folder, remove_tree,
};
pub use executable::make_executable;
pub use interrupt::{catch_interrupts, interrupted};
pub use launcher::{Launcher, wait_for_any};
pub use scratch::Scratch;
pub use tools::tool_folders;
pub use wire::Wire;

/// The main thread gets an eighth of this, where Linux gives all.
const MAIN_STACK: usize = 8 << 20;

/// Windows counts time in these.
const NANOSECONDS_A_UNIT: u64 = 100;

pub fn can_start_warm() -> bool {
    false
}

pub fn missing_protection() -> Option<&'static str> {
    Some("on Windows they can read and change your files and use the network")
}

/// An executable holds the size of its own stack, so none can be given at the start.
pub fn stack_ceiling() -> u64 {
    u64::MAX
}

/// Runs the command line in a process that is fit to start programs.
pub fn run_main<T: Send + 'static>(main: fn() -> T) -> T {
    // SAFETY: the call takes no pointer. Programs inherit the mode, so a crash opens no dialog.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX)
    };
    for stream in [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ] {
        // SAFETY: a bad handle only fails the call. A helper would keep our caller's pipes open.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    let thread = std::thread::Builder::new().stack_size(MAIN_STACK);
    let thread = thread
        .spawn(main)
        .expect("a new process can start a thread");
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Windows has no helpers of its own: a job object does a launcher process's work.
pub fn serve(_role: &str, _detail: &OsStr) -> Option<io::Result<()>> {
    None
}

pub fn lower_priority() -> io::Result<()> {
    // SAFETY: the handle of this process is always valid.
    check(unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) })
}

/// This executable in a helper's role. With no console, neither Ctrl-C nor a closing window ends it.
pub fn start_helper(role: &str, detail: &OsStr, input: Stdio) -> io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(role).arg(detail);
    command.creation_flags(DETACHED_PROCESS).stdin(input);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let _alone = process::STARTING.write();
    command.spawn()
}

fn check(result: BOOL) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// # Safety
///
/// The handle must come straight from the call that made it, and have no other owner.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller vouches for it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn duration_of(units: u64) -> Duration {
    Duration::from_nanos(units * NANOSECONDS_A_UNIT)
}

/// As UTF-16, closed by a zero.
fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

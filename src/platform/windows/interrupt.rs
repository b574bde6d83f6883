//! Ctrl-C and Ctrl-Break, as a flag that long work checks.

use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A closing window still ends Whittle at once, and its jobs and janitors then clean up.
pub fn catch_interrupts() {
    // SAFETY: the handler lives for ever, and may run on any thread.
    unsafe { SetConsoleCtrlHandler(Some(take_note), true.into()) };
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

extern "system" fn take_note(event: u32) -> BOOL {
    INTERRUPTED.store(true, Ordering::Relaxed);
    matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT).into()
}

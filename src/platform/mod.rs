//! Everything that speaks to the operating system: starting, watching, confining and ending
//! processes. No other module makes a raw system call or holds `unsafe`.
//!
//! The files here are the same on every system. Each system has a folder, which provides the
//! items that are taken from `system` below.

#![allow(unsafe_code)]

mod errand;
mod janitor;
mod launch;
mod stream_ends;
#[cfg(unix)]
mod unix;

#[cfg(unix)]
use unix as system;

pub use errand::Errand;
pub use janitor::Janitor;
pub use launch::{
    Access, Activity, Breach, Budget, Confinement, Event, Exit, Launch, Opening, Plug, Role,
    Status, Trace, Wait,
};
pub use stream_ends::StreamEnds;

// Running a program, in a folder of its own, until it ends or passes its budget.
pub use system::{Crash, Launcher};
// Running several that talk to each other.
pub use system::{Wire, wait_for_any};
// What can be done here.
pub use system::{can_start_warm, missing_protection, stack_ceiling};
// Ctrl-C.
pub use system::{catch_interrupts, interrupted};
// Files.
pub use system::{change_stamp, is_executable, make_executable, remove_tree};
pub use system::{ordinary_temp_file, private_temp_folder};
// Helper processes, which are fresh copies of this executable.
use system::{LAUNCHER_ROLE, helper_command, lower_priority, serve_as_launcher};

/// Must be the first call of `main`. In a helper process it does that job and never returns.
pub fn become_launcher_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    let (Some(role), Some(detail)) = (arguments.next(), arguments.next()) else {
        return;
    };
    let outcome = match role.to_str() {
        Some(LAUNCHER_ROLE) => serve_as_launcher(detail.as_ref()),
        Some(errand::ROLE) => errand::serve(&detail),
        Some(janitor::ROLE) => janitor::serve(&detail),
        _ => return,
    };
    std::process::exit(i32::from(outcome.is_err()));
}

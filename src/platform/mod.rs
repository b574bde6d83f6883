//! Everything that speaks to the operating system: starting, watching, confining and ending
//! processes. No other module makes a raw system call or holds `unsafe`.
//!
//! The files here are the same on every system. Each system has a folder, which provides the
//! items that are taken from `system` below.

#![allow(unsafe_code)]

mod contents;
mod errand;
mod janitor;
// Only Linux can report all that is here.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod launch;
mod meter;
pub mod shell;
mod stream_ends;
mod supervision;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub use errand::Errand;
pub use janitor::Janitor;
pub use launch::{
    Access, Activity, Breach, Budget, Confinement, Event, Exit, Launch, Opening, Plug, Role,
    Status, Trace,
};
pub use stream_ends::StreamEnds;

// Running a program, in a folder of its own, until it ends or passes its budget.
pub use system::{Crash, Launcher};
// Running several that talk to each other.
pub use system::{Wire, wait_for_any};
// What can be done here.
pub use system::{can_start_warm, missing_protection, stack_ceiling, tool_folders};
// Ctrl-C.
pub use system::{catch_interrupts, interrupted};
// Files.
pub use system::{change_stamp, is_executable, make_executable, remove_tree};
pub use system::{open_folder, ordinary_temp_file, patiently, plain_path, private_temp_folder};
// Helper processes, which are fresh copies of this executable.
use system::{lower_priority, start_helper};

/// Must be all of `main`. In a helper process it does that job instead, and never returns.
pub fn enter<T: Send + 'static>(main: fn() -> T) -> T {
    let mut arguments = std::env::args_os().skip(1);
    let role = arguments.next().and_then(|role| role.into_string().ok());
    let outcome = role
        .zip(arguments.next())
        .and_then(|(role, detail)| match &*role {
            errand::ROLE => Some(errand::serve(&detail)),
            janitor::ROLE => Some(janitor::serve(&detail)),
            _ => system::serve(&role, &detail),
        });
    match outcome {
        Some(outcome) => std::process::exit(i32::from(outcome.is_err())),
        None => system::run_main(main),
    }
}

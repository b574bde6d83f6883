//! Everything that speaks to the operating system: starting, watching, confining and ending
//! processes. No other module makes a raw system call or holds `unsafe`.
//!
//! Programs are never children of the harness. Each is started by a [`Launcher`], a small fresh
//! copy of this executable, so that it is not charged for the harness's memory and is cleaned up
//! even when the harness is killed.

#![allow(unsafe_code)]

mod errand;
mod interrupt;
mod launch;
mod launcher;
mod launcher_process;
mod processes;
mod sandbox;
mod scratch;
mod streams;
mod system;
mod watch;

pub use errand::Errand;
pub use interrupt::{catch_interrupts, interrupted};
pub use launch::{Confinement, Exit, Launch, Status};
pub use launcher::{Event, Launcher};
pub use sandbox::missing_protection;
pub use scratch::{Scratch, remove_tree};
pub use streams::StreamEnds;
pub use system::{describe_signal, is_full_linux, private_temp_folder, stack_ceiling};
pub use watch::{Breach, Budget};

/// Must be the first call of `main`. In a helper process it does that job and never returns.
pub fn become_launcher_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    let (Some(role), Some(detail)) = (arguments.next(), arguments.next()) else {
        return;
    };
    let outcome = match role.to_str() {
        Some(launcher_process::ROLE) => launcher_process::serve(detail.as_ref()),
        Some(errand::ROLE) => errand::serve(&detail),
        _ => return,
    };
    std::process::exit(i32::from(outcome.is_err()));
}

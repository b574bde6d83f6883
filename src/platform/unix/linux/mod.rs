//! What only Linux has: adopting orphans, tracing, and confinement without root or namespaces, by
//! Landlock for files and seccomp for system calls.

mod calls;
mod files;
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
mod static_glibc;
mod trace;
mod waits;

use std::io;
use std::path::Path;

use rustix::process::{Signal, getpid, set_child_subreaper, set_parent_process_death_signal};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

use crate::platform::{Confinement, Launch, Role};
pub(super) use trace::Tracer;
pub(super) use waits::activity;

pub fn missing_protection() -> Option<&'static str> {
    match (files::landlock_version() > 0, calls::can_filter()) {
        (true, true) => None,
        (false, true) => Some("this kernel has no Landlock (Linux 5.13 or later) to guard files"),
        (true, false) => Some("seccomp is not available to guard the network"),
        (false, false) => Some(super::NO_SANDBOX),
    }
}

pub fn prepare_launcher() -> io::Result<()> {
    // Programs inherit the score, so a machine out of memory loses them and not the user's editor.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    adopt_orphans()
}

/// Runs between `fork` and `exec`.
pub fn prepare_program(launch: &Launch, scratch: &Path) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if launch.role == Role::WarmHost {
        adopt_orphans()?;
    }
    match launch.confinement {
        Confinement::None => Ok(()),
        Confinement::Writes | Confinement::Strict { .. } => confine(launch, scratch),
    }
}

/// Makes this process the parent of any descendant whose own parent ends.
fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Confines this process and all that it starts, as far as the kernel allows.
fn confine(launch: &Launch, scratch: &Path) -> io::Result<()> {
    set_no_new_privs(true)?;
    // Root keeps only its way past file permissions, which Landlock overrules.
    let mut held = capabilities(None)?;
    held.permitted &= CapabilitySet::DAC_OVERRIDE;
    held.effective &= CapabilitySet::DAC_OVERRIDE;
    held.inheritable = CapabilitySet::empty();
    set_capabilities(None, held)?;

    let landlock = files::landlock_version();
    if landlock > 0 {
        files::restrict(landlock, &launch.confinement, scratch).map_err(io::Error::other)?;
    }
    if calls::can_filter() {
        calls::restrict(landlock, launch.role)?;
    }
    Ok(())
}

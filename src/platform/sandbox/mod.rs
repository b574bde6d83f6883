//! Confinement without root or namespaces: Landlock for files, seccomp for system calls.

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod files;

use std::io;
use std::path::Path;

use super::Launch;

const NO_SANDBOX: &str = "this system has neither Landlock nor seccomp";

/// Why the sandbox cannot be enforced in full here, if it cannot.
pub fn missing_protection() -> Option<&'static str> {
    #[cfg(target_os = "linux")]
    if super::is_full_linux() {
        return match (files::landlock_version() > 0, calls::can_filter()) {
            (true, true) => None,
            (false, true) => {
                Some("this kernel has no Landlock (Linux 5.13 or later) to guard files")
            }
            (true, false) => Some("seccomp is not available to guard the network"),
            (false, false) => Some(NO_SANDBOX),
        };
    }
    Some(NO_SANDBOX)
}

/// Confines this process and all that it starts, as far as the system allows.
#[cfg(target_os = "linux")]
pub(super) fn enter(launch: &Launch, scratch: &Path) -> io::Result<()> {
    use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

    if launch.confinement == super::Confinement::None || !super::is_full_linux() {
        return Ok(());
    }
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
        calls::restrict(landlock, launch.is_host)?;
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn enter(_launch: &Launch, _scratch: &Path) -> io::Result<()> {
    Ok(())
}

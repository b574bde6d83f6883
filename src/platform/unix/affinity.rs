//! Keeping a worker and its warm host on one core.
//!
//! A small case passes from the worker to the host, to a fork and back. Left alone, the kernel
//! wakes another core for each step, which adds half to the case's cost.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Holds this thread on the core that it is on, until it is dropped. A process that it started
/// meanwhile would be held for good.
pub struct HeldCore {
    pub number: u32,
    #[cfg(target_os = "linux")]
    allowed: CpuSet,
}

#[cfg(target_os = "linux")]
impl HeldCore {
    /// One case in so many is not held. The kernel then wakes the worker on an idle core, if there
    /// is one, so that it never stays where others are at work.
    const FREE_EVERY: u32 = 8;

    pub fn take() -> Option<HeldCore> {
        thread_local!(static TURN: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
        if TURN.replace((TURN.get() + 1) % Self::FREE_EVERY) == 0 {
            return None;
        }
        let allowed = sched_getaffinity(None).ok()?;
        let number = Some(sched_getcpu()).filter(|&it| it < CpuSet::MAX_CPU)?;
        let mut only = CpuSet::new();
        only.set(number);
        sched_setaffinity(None, &only).ok()?;
        let number = number as u32;
        Some(HeldCore { number, allowed })
    }
}

#[cfg(target_os = "linux")]
impl Drop for HeldCore {
    fn drop(&mut self) {
        // It fails only if all those cores have been taken away, and then the kernel chooses others.
        let _ = sched_setaffinity(None, &self.allowed);
    }
}

#[cfg(not(target_os = "linux"))]
impl HeldCore {
    pub fn take() -> Option<HeldCore> {
        None
    }
}

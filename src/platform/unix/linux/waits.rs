//! What sleeping processes are waiting for, from the system call that each thread is in.

use std::fs;
use std::os::unix::fs::FileTypeExt;

use libc::c_long;

use crate::platform::launch::{Activity, Wait};
use crate::platform::unix::processes::threads;

#[derive(PartialEq)]
enum Thread {
    Running,
    /// For a pipe.
    Reading,
    Writing,
    /// For any of several files, some of which may be timers.
    Polling,
    /// For another thread or process, however long that takes.
    Following,
    /// On a lock with a timeout, as a runtime's housekeeping does.
    Dozing,
    Sleeping,
}

/// Calls that wait for files, with the place of the timeout and the value that means none.
#[rustfmt::skip]
const POLLS: &[(c_long, usize, u32)] = &[
    (libc::SYS_epoll_pwait, 3, u32::MAX), (libc::SYS_ppoll, 2, 0), (libc::SYS_pselect6, 4, 0),
    #[cfg(target_arch = "x86_64")] (libc::SYS_epoll_wait, 3, u32::MAX),
    #[cfg(target_arch = "x86_64")] (libc::SYS_poll, 2, u32::MAX),
    #[cfg(target_arch = "x86_64")] (libc::SYS_select, 4, 0),
];

/// Of all the processes of one program. `None` if the system will not say.
pub fn activity(processes: impl Iterator<Item = u32>) -> Option<Activity> {
    let mut wait = Wait {
        mark: 0,
        is_certain: true,
        is_writing: false,
    };
    let mut is_asleep = false;
    for id in processes {
        for thread in threads(id) {
            let state = state_of(id, thread)?;
            match state {
                Thread::Running => return Some(Activity::Busy),
                Thread::Reading | Thread::Writing | Thread::Polling => {
                    wait.mark += u64::from(thread) + sleeps_of(id, thread)?;
                }
                Thread::Sleeping => is_asleep = true,
                Thread::Following | Thread::Dozing => {}
            }
            wait.is_writing |= state == Thread::Writing;
            wait.is_certain &= !matches!(state, Thread::Polling | Thread::Dozing);
        }
    }
    Some(match is_asleep || wait.mark == 0 {
        true => Activity::Sleeping,
        false => Activity::Waiting(wait),
    })
}

fn state_of(id: u32, thread: u32) -> Option<Thread> {
    let line = match fs::read_to_string(format!("/proc/{id}/task/{thread}/syscall")) {
        Ok(line) => line,
        // It has just ended.
        Err(_) if !fs::exists(format!("/proc/{id}/task/{thread}")).ok()? => String::new(),
        Err(_) => return None,
    };
    let mut words = line.split_whitespace();
    let Some(call) = words.next().and_then(|word| word.parse::<c_long>().ok()) else {
        return Some(Thread::Running);
    };
    let hex = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
    let arguments: Vec<u64> = words.map_while(hex).collect();
    let argument = |place: usize| arguments.get(place).copied().unwrap_or(0);
    let is_on_a_pipe = || {
        fs::metadata(format!("/proc/{id}/fd/{}", argument(0)))
            .is_ok_and(|file| file.file_type().is_fifo())
    };
    let poll = POLLS.iter().find(|(poll, ..)| *poll == call);
    Some(match (call, poll) {
        // Runtimes keep threads that poll for their own ends.
        (_, Some(_)) if thread != id => Thread::Dozing,
        (_, Some(&(_, place, never))) if argument(place) as u32 == never => Thread::Polling,
        (libc::SYS_read | libc::SYS_readv, _) if is_on_a_pipe() => Thread::Reading,
        (libc::SYS_write | libc::SYS_writev, _) if is_on_a_pipe() => Thread::Writing,
        (libc::SYS_futex, _) if argument(3) != 0 => Thread::Dozing,
        // -1 is a process that has ended, and that its parent has not waited for.
        (libc::SYS_futex | libc::SYS_wait4 | libc::SYS_waitid | -1, _) => Thread::Following,
        _ => Thread::Sleeping,
    })
}

/// How often the thread has gone to sleep.
fn sleeps_of(id: u32, thread: u32) -> Option<u64> {
    let status = fs::read(format!("/proc/{id}/task/{thread}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let mut lines = status.lines();
    let count = lines.find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"))?;
    count.trim().parse().ok()
}

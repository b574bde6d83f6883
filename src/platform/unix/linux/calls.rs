//! Which system calls a confined program may make.
//!
//! The filter is assembled here because it needs several kinds of answer and a bar on x32 calls,
//! and `seccompiler` gives one answer a filter and has no such bar.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W,
    SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, c_long, sock_filter,
};

use super::files::{GUARDS_SIGNALS, GUARDS_TRUNCATION};
use crate::platform::Role;

/// The kernel's `AUDIT_ARCH_*` number.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

const REFUSE: u32 = SECCOMP_RET_ERRNO | libc::EPERM as u32;
/// Libraries fall back to an older call when they are told either of these.
const UNKNOWN: u32 = SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
const UNSUPPORTED: u32 = SECCOMP_RET_ERRNO | libc::EOPNOTSUPP as u32;
/// Does nothing and reports success, so that a harmless program is not failed for asking.
const PRETEND: u32 = SECCOMP_RET_ERRNO;

/// `fchmodat2`. It and all later calls, x32's among them, are unknown to the program.
const FIRST_UNKNOWN_CALL: u32 = 452;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind,
    // Reaching into other processes.
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd, libc::SYS_perf_event_open, libc::SYS_bpf,
    libc::SYS_unshare, libc::SYS_setns,
    // Things that would outlive the run.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semctl,
    libc::SYS_msgget, libc::SYS_msgctl, libc::SYS_mq_open, libc::SYS_mq_unlink,
    libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
];

/// Each has a way round a rule here.
const HIDDEN: &[c_long] = &[libc::SYS_io_uring_setup, libc::SYS_openat2];

#[rustfmt::skip]
const PRETENDED: &[c_long] = &[
    // Staying in one process group lets a single kill end everything.
    libc::SYS_setsid, libc::SYS_setpgid,
    libc::SYS_setpriority, libc::SYS_ioprio_set,
    // Landlock does not guard the attributes of files.
    libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const PRETENDED_LEGACY: &[c_long] = &[
    libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown,
    libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const PRETENDED_LEGACY: &[c_long] = &[];

pub fn can_filter() -> bool {
    ARCHITECTURE.is_some() && rustix::thread::secure_computing_mode().is_ok()
}

/// Also covers what this version of Landlock cannot.
pub fn restrict(landlock: i32, role: Role) -> io::Result<()> {
    let mut filter = Filter::new();
    filter.answer(REFUSED, REFUSE);
    filter.answer(HIDDEN, UNKNOWN);
    filter.answer(PRETENDED, PRETEND);
    filter.answer(PRETENDED_LEGACY, PRETEND);
    // It can reserve space beyond the limit on the size of files.
    filter.answer(&[libc::SYS_fallocate], UNSUPPORTED);
    filter.allow_only(libc::SYS_prlimit64, 0, &[0]);
    filter.refuse_if(libc::SYS_ioctl, 1, u32::MAX, libc::TIOCSTI as u32);
    // A datagram socket can send to any address.
    filter.refuse_if(libc::SYS_socketpair, 1, 0xE, libc::SOCK_DGRAM as u32);
    if landlock < GUARDS_TRUNCATION {
        guard_truncation(&mut filter);
    }
    if landlock < GUARDS_SIGNALS {
        guard_signals(&mut filter, role);
    }
    filter.install(0).map(drop)
}

/// From now on each of these calls waits for an answer on the descriptor that is given back.
pub fn listen_to(calls: &[c_long]) -> io::Result<OwnedFd> {
    let mut filter = Filter::new();
    filter.answer(calls, libc::SECCOMP_RET_USER_NOTIF);
    let listener = filter.install(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: with that flag the call gives a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })
}

fn guard_truncation(filter: &mut Filter) {
    let (mask, truncating_read) = (
        (libc::O_ACCMODE | libc::O_TRUNC) as u32,
        libc::O_TRUNC as u32,
    );
    filter.answer(&[libc::SYS_truncate], REFUSE);
    filter.refuse_if(libc::SYS_openat, 2, mask, truncating_read);
    #[cfg(target_arch = "x86_64")]
    filter.refuse_if(libc::SYS_open, 1, mask, truncating_read);
}

fn guard_signals(filter: &mut Filter, role: Role) {
    let own = std::process::id();
    let others = [
        libc::SYS_tkill,
        libc::SYS_rt_sigqueueinfo,
        libc::SYS_rt_tgsigqueueinfo,
        libc::SYS_pidfd_send_signal,
    ];
    filter.answer(&others, REFUSE);
    filter.allow_only(libc::SYS_kill, 0, &[0, own]);
    // `abort` needs this call, and the ids of a host's forks are not known yet.
    if role == Role::Program {
        filter.allow_only(libc::SYS_tgkill, 0, &[own]);
    }
}

/// A classic BPF program. Between rules, its register holds the number of the call.
struct Filter(Vec<sock_filter>);

impl Filter {
    /// Offsets in `seccomp_data`.
    const CALL: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const ARGUMENTS: u32 = 16;

    fn new() -> Filter {
        Filter(vec![
            load(Self::ARCHITECTURE),
            jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
            give(libc::SECCOMP_RET_KILL_PROCESS),
            load(Self::CALL),
            jump(BPF_JGE, FIRST_UNKNOWN_CALL, 0, 1),
            give(UNKNOWN),
        ])
    }

    fn answer(&mut self, calls: &[c_long], answer: u32) {
        for &call in calls {
            self.rule(call, &[give(answer)]);
        }
    }

    fn refuse_if(&mut self, call: c_long, argument: u32, mask: u32, value: u32) {
        let body = [
            load(Self::ARGUMENTS + 8 * argument),
            instruction(BPF_ALU | BPF_AND | BPF_K, mask),
            jump(BPF_JEQ, value, 0, 1),
            give(REFUSE),
            give(SECCOMP_RET_ALLOW),
        ];
        self.rule(call, &body);
    }

    fn allow_only(&mut self, call: c_long, argument: u32, values: &[u32]) {
        let mut body = vec![load(Self::ARGUMENTS + 8 * argument)];
        for &value in values {
            body.extend([jump(BPF_JEQ, value, 0, 1), give(SECCOMP_RET_ALLOW)]);
        }
        body.push(give(REFUSE));
        self.rule(call, &body);
    }

    /// Every path through `body` must give an answer.
    fn rule(&mut self, call: c_long, body: &[sock_filter]) {
        self.0.push(jump(BPF_JEQ, call as u32, 0, body.len() as u8));
        self.0.extend(body);
    }

    fn install(mut self, flags: libc::c_ulong) -> io::Result<c_long> {
        self.0.push(give(SECCOMP_RET_ALLOW));
        let program = libc::sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_mut_ptr(),
        };
        // Without the flag, kernels before 5.16 slow a filtered program down with Spectre defences.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: `program` points at `len` live instructions, which the kernel copies.
        match unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &program,
            )
        } {
            ..0 => Err(io::Error::last_os_error()),
            result => Ok(result),
        }
    }
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(answer: u32) -> sock_filter {
    instruction(BPF_RET | BPF_K, answer)
}

/// Skips `jt` instructions if the test holds, else `jf`.
fn jump(test: u32, value: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        jt,
        jf,
        ..instruction(BPF_JMP | test | BPF_K, value)
    }
}

//! What a process's exit code means.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::platform::Status;

const STACK_OVERFLOW: u32 = 0xC000_00FD;

/// The old C runtime's `abort` exits with this, as testlib does when it fails.
const ABORT: u32 = 3;
const SIGNS_OF_ABORT: [&str; 3] = [
    "Assertion failed",
    "terminate called",
    "requested the Runtime to terminate",
];

#[rustfmt::skip]
const NAMES: [(u32, &str); 15] = [
    (ABORT, "abort: a failed assertion or an uncaught exception"),
    (0x8000_0003, "breakpoint, often a missing return"),
    (0xC000_0005, "access violation: invalid memory access"),
    (0xC000_0017, "out of memory"),
    (0xC000_001D, "illegal instruction, often a missing return"),
    (0xC000_008C, "array bounds exceeded"),
    (0xC000_008E, "floating-point division by zero"),
    (0xC000_0090, "invalid floating-point operation"),
    (0xC000_0094, "integer division by zero"),
    (0xC000_0095, "integer overflow"),
    (0xC000_0096, "privileged instruction"),
    (STACK_OVERFLOW, "stack overflow"),
    (0xC000_0374, "heap corruption"),
    (0xC000_0409, "abort: a failed assertion, an uncaught exception or a buffer overrun"),
    (0xE06D_7363, "uncaught C++ exception"),
];

/// The loader gives these before any of the program has run.
#[rustfmt::skip]
const NEVER_STARTED: [(u32, &str); 4] = [
    (0xC000_007B, "a DLL that it needs is for another processor"),
    (0xC000_0135, "a DLL that it needs is missing; link it with -static, or name its source file"),
    (0xC000_0139, "a DLL that it needs is of another version; link it with -static, or name its source file"),
    (0xC000_0142, "a DLL that it needs failed to start"),
];

/// Why the system ended a program. It is shown as, say, `0xC00000FD (stack overflow)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash(u32);

impl Crash {
    pub fn may_be_stack_overflow(self) -> bool {
        self.0 == STACK_OVERFLOW
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0, meaning(&NAMES, self.0)) {
            (ABORT, Some(name)) => write!(f, "exit code {ABORT} ({name})"),
            (code, Some(name)) => write!(f, "{code:#X} ({name})"),
            (code, None) => write!(f, "exception {code:#X}"),
        }
    }
}

/// `errors` is the end of the program's standard error.
pub(super) fn status_of(code: u32, errors: &[u8]) -> Status {
    let is_crash = match code {
        ABORT => {
            let errors = String::from_utf8_lossy(errors);
            SIGNS_OF_ABORT.iter().any(|sign| errors.contains(sign))
        }
        // The system's own errors. `return -1` has higher bits set.
        _ => code >> 24 == 0xC0 || meaning(&NAMES, code).is_some(),
    };
    match is_crash {
        true => Status::Crashed(Crash(code)),
        false => Status::Exited(code.cast_signed()),
    }
}

pub(super) fn why_never_started(code: u32) -> Option<&'static str> {
    meaning(&NEVER_STARTED, code)
}

fn meaning(table: &[(u32, &'static str)], code: u32) -> Option<&'static str> {
    let row = table.iter().find(|(known, _)| *known == code);
    row.map(|(_, meaning)| *meaning)
}

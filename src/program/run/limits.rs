//! The limits that the user sets, and what they come to for one run of one program.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::{Ending, Job};
use crate::platform::{self, Breach, Budget, Exit, Launch, Role, Status};
use crate::program::build::{Program, Start};
use crate::units::MIB;

/// Sanitizers make a program about this many times as slow and as large.
const SANITIZER_FACTOR: u32 = 3;
/// AddressSanitizer holds freed memory back, to catch its use.
const SANITIZER_MEMORY: u64 = 384 * MIB;

/// How many times its CPU time an unhurried run may take by the clock.
const UNHURRIED_WALL: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            time: Duration::from_secs(2),
            memory: 256 * MIB,
            output: 64 * MIB,
        }
    }
}

impl Limits {
    /// With the time that the program's language gets.
    pub(in crate::program) fn scaled_for(self, program: &Program) -> Limits {
        let time = self.time.min(Duration::from_secs(1 << 32));
        Limits {
            time: time.mul_f64(program.time_factor),
            ..self
        }
    }

    pub(super) fn stack_note(&self) -> Option<String> {
        let ceiling = platform::stack_ceiling();
        (ceiling < self.memory).then(|| {
            format!(
                "the stack is {} MiB, the most that this system allows; deep recursion may crash here and not on a judge",
                ceiling / MIB
            )
        })
    }
}

/// The limits with the language's extras and the job's patience applied.
#[derive(Clone, Copy)]
pub(super) struct Allowance<'a> {
    stated: Limits,
    time: Duration,
    memory: u64,
    is_impatient: bool,
    is_unhurried: bool,
    program: &'a Program,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> Allowance<'a> {
    pub fn new(stated: Limits, program: &'a Program, job: &Job<'a>) -> Allowance<'a> {
        // Far beyond any real limit, and small enough for the sums below.
        let stated = Limits {
            time: stated.scaled_for(program).time,
            memory: stated.memory.min(1 << 46),
            output: stated.output.min(1 << 46),
        };
        let (mut time, mut memory) = (stated.time, stated.memory);
        if program.is_sanitized {
            time *= SANITIZER_FACTOR;
            memory = memory * u64::from(SANITIZER_FACTOR) + SANITIZER_MEMORY;
        }
        Allowance {
            stated,
            time: job.patience.map_or(time, |patience| {
                patience.mul_f64(program.time_factor).min(time)
            }) + program.extra_time,
            memory: memory + program.extra_memory,
            is_impatient: job.patience.is_some(),
            is_unhurried: job.is_unhurried,
            program,
            cancel: job.cancel,
        }
    }

    /// Looser than the limits, so that a borderline timeout can be told from a clear one, and a
    /// stack overflow from a growing heap.
    pub fn budget(&self) -> Budget<'a> {
        let (cpu, wall) = if self.is_impatient {
            (self.time, self.time + Duration::from_millis(100))
        } else {
            (
                self.time * 3 / 2 + Duration::from_millis(20),
                self.time * 2 + Duration::from_millis(500),
            )
        };
        Budget {
            cpu,
            wall: wall.max(cpu * UNHURRIED_WALL * u32::from(self.is_unhurried)),
            memory_bytes: self.memory + 16 * MIB,
            output_bytes: self.stated.output,
            cancel: self.cancel,
        }
    }

    pub fn launch(&self, start: &Start) -> Launch {
        let factor = if self.program.is_sanitized {
            SANITIZER_FACTOR.into()
        } else {
            1
        };
        // The lower bound lets any runtime start; the upper is the most that the JVM takes.
        let stack_bytes = (self.stated.memory * factor)
            .clamp(8 * MIB, 1024 * MIB)
            .min(platform::stack_ceiling());
        // A runtime that checks its own depth must stop short of the real end of the stack.
        let stack_kib = (stack_bytes / 1024 * 15 / 16).to_string();
        let memory_mib = (self.stated.memory / MIB).max(8).to_string();
        let fill = |word: &String| {
            word.replace("{memory-mib}", &memory_mib)
                .replace("{stack-kib}", &stack_kib)
        };
        Launch {
            command: start.command.iter().map(fill).collect(),
            environment: start.environment.clone(),
            confinement: self.program.confinement.clone(),
            stack_bytes,
            file_bytes: self.stated.output + 1,
            cpu_backstop: Some(self.budget().wall + Duration::from_secs(1)),
            memory_backstop: 3 * self.budget().memory_bytes,
            role: Role::Program,
            trace: None,
        }
    }

    pub fn ending(&self, exit: &Exit, breach: Option<Breach>, output_bytes: u64) -> Ending {
        match (breach, exit.status) {
            (Some(Breach::Memory | Breach::Processes), _) => Ending::MemoryLimit,
            _ if exit.memory_kib * 1024 > self.memory => Ending::MemoryLimit,
            (Some(Breach::Output), _) | (_, Status::FileTooLarge) => Ending::OutputLimit,
            _ if output_bytes > self.stated.output => Ending::OutputLimit,
            _ if exit.cpu > self.time => Ending::CpuLimit,
            (Some(_), _) => Ending::WallLimit,
            (None, Status::Exited(code)) => Ending::Exited(code),
            (None, Status::Crashed(crash)) => Ending::Crashed(crash),
        }
    }

    /// The times of copies add up, but each has its runtime to start.
    pub fn is_exceeded_by_copies(&self, count: usize, cpu: Duration) -> bool {
        cpu > self.time + self.program.extra_time * (count as u32 - 1)
    }

    /// Whether a warm run came so near a limit that a plain start might fall on its other side.
    pub fn is_close_call(&self, exit: &Exit, breach: Option<Breach>) -> bool {
        // A fork is not charged for the pages of the program that it never touches.
        let uncounted = 8 * MIB + self.program.extra_memory;
        match breach {
            Some(breach) => breach == Breach::Memory,
            None => {
                exit.memory_kib * 1024 + uncounted > self.memory
                    || (!self.is_impatient
                        && exit.cpu > (self.time - self.program.extra_time) * 9 / 10)
            }
        }
    }
}

//! Deciding when a running program must be stopped.
//!
//! Sampling only stops a program early. The figures of one that ends come from the kernel.

use std::time::{Duration, Instant};

use super::processes::{MOST_PROCESSES, Process, descendants, is_running, sampling_period};
use crate::platform::{Activity, Breach, Budget, Exit, Role};

pub(super) struct Watch {
    launcher: u32,
    role: Role,
    started: Instant,
    sampled: Instant,
    /// The CPU time that earlier cases used. A warm host's is learnt at the first sample.
    earlier_cpu: Option<Duration>,
    cpu: Duration,
    asleep: Duration,
    peak_bytes: u64,
    /// As the last sample found them, and the time since the one before.
    processes: Vec<Process>,
    gap: Duration,
}

impl Watch {
    pub fn new(launcher: u32, role: Role) -> Watch {
        let now = Instant::now();
        Watch {
            launcher,
            role,
            started: now,
            sampled: now,
            earlier_cpu: (role == Role::Program).then_some(Duration::ZERO),
            cpu: Duration::ZERO,
            asleep: Duration::ZERO,
            peak_bytes: 0,
            processes: Vec::new(),
            gap: Duration::ZERO,
        }
    }

    pub fn is_due(&self) -> bool {
        self.sampled.elapsed() >= sampling_period()
    }

    /// Says whether the program is busy.
    pub fn sample(&mut self) -> bool {
        // A long gap means that the harness was suspended or starved, and says nothing of the program.
        self.gap = self.sampled.elapsed().min(4 * sampling_period());
        self.sampled = Instant::now();
        self.processes = descendants(self.launcher);
        // A launcher that is still starting the program, or reaping it, may be the one kept waiting.
        self.processes.iter().any(|process| process.busy) || is_running(self.launcher)
    }

    /// A sample that also asks what the program waits for, with the time since the last.
    pub fn look(&mut self) -> (Activity, Duration) {
        if self.sample() {
            return (Activity::Busy, self.gap);
        }
        #[cfg(target_os = "linux")]
        if super::is_full_linux()
            && let Some(seen) = super::linux::activity(self.processes.iter().map(|it| it.id))
        {
            return (seen, self.gap);
        }
        (Activity::Unknown, self.gap)
    }

    /// By the last sample. The time before it counts against the program if it `was_idle`.
    pub fn breach(&mut self, budget: &Budget, was_idle: bool) -> Option<Breach> {
        if was_idle {
            self.asleep += self.gap;
        }
        let processes = &self.processes;
        let cpu: Duration = processes.iter().map(|process| process.cpu).sum();
        self.cpu = self
            .cpu
            .max(cpu.saturating_sub(*self.earlier_cpu.get_or_insert(cpu)));
        let sizes = processes.iter().map(|process| process.resident_bytes);
        self.peak_bytes = self.peak_bytes.max(sizes.clone().max().unwrap_or(0));

        // Forked processes share pages, so their sum is held to a looser bound.
        if self.peak_bytes.max(sizes.sum::<u64>() / 2) > budget.memory_bytes {
            Some(Breach::Memory)
        } else if processes.len() > MOST_PROCESSES {
            Some(Breach::Processes)
        } else if self.cpu > budget.cpu {
            Some(Breach::Cpu)
        } else if self.is_out_of_wall_time(budget) {
            Some(Breach::Wall)
        } else {
            None
        }
    }

    fn is_out_of_wall_time(&self, budget: &Budget) -> bool {
        // A process stuck in the kernel looks busy for ever.
        let last_resort = budget.wall.saturating_mul(20).max(Duration::from_secs(60));
        self.cpu + self.asleep > budget.wall || self.started.elapsed() > last_resort
    }

    /// Adds what was seen of processes that were killed before their parent could wait for them.
    pub fn complete(&self, exit: Exit) -> Exit {
        Exit {
            status: exit.status,
            cpu: match self.role {
                Role::WarmHost => self.cpu,
                Role::Program => exit.cpu.max(self.cpu),
            },
            memory_kib: exit.memory_kib.max(self.peak_bytes / 1024),
        }
    }
}

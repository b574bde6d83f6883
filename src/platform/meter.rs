//! Deciding from samples when a running program must be stopped.
//!
//! Sampling only stops a program early. The figures of one that ends come from the system.

use std::time::{Duration, Instant};

use super::{Breach, Budget};

/// No honest solution has this many, and listing more would only delay their end.
pub(super) const MOST_PROCESSES: usize = 256;

pub(super) struct Meter {
    period: Duration,
    started: Instant,
    sampled: Instant,
    /// The time between the last two samples.
    pub gap: Duration,
    pub cpu: Duration,
    asleep: Duration,
    /// Of the largest process.
    pub peak_bytes: u64,
    total_bytes: u64,
    processes: usize,
}

impl Meter {
    pub fn new(period: Duration) -> Meter {
        let now = Instant::now();
        Meter {
            period,
            started: now,
            sampled: now,
            gap: Duration::ZERO,
            cpu: Duration::ZERO,
            asleep: Duration::ZERO,
            peak_bytes: 0,
            total_bytes: 0,
            processes: 0,
        }
    }

    pub fn is_due(&self) -> bool {
        self.sampled.elapsed() >= self.period
    }

    /// Takes the program's CPU time so far, and the resident size of each of its processes.
    pub fn record(&mut self, cpu: Duration, sizes: &[u64]) {
        // A long gap means that the harness was suspended or starved, and says nothing of the program.
        self.gap = self.sampled.elapsed().min(4 * self.period);
        self.sampled = Instant::now();
        self.cpu = self.cpu.max(cpu);
        self.peak_bytes = sizes.iter().copied().fold(self.peak_bytes, u64::max);
        (self.total_bytes, self.processes) = (sizes.iter().sum(), sizes.len());
    }

    /// By the last sample. The time before it counts against the program if it `was_idle`.
    pub fn breach(&mut self, budget: &Budget, was_idle: bool) -> Option<Breach> {
        if was_idle {
            self.asleep += self.gap;
        }
        // Processes share pages, so their sum is held to a looser bound.
        if self.peak_bytes.max(self.total_bytes / 2) > budget.memory_bytes {
            Some(Breach::Memory)
        } else if self.processes > MOST_PROCESSES {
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
}

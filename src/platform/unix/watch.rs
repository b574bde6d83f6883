//! Sampling the processes below a launcher.

use std::time::Duration;

use super::processes::{Process, descendants, is_running, sampling_period};
use crate::platform::meter::Meter;
use crate::platform::{Activity, Exit, Role};

pub(super) struct Watch {
    launcher: u32,
    role: Role,
    /// The CPU time that earlier cases used. A warm host's is learnt at the first sample.
    earlier_cpu: Option<Duration>,
    /// As the last sample found them.
    processes: Vec<Process>,
    pub meter: Meter,
}

impl Watch {
    pub fn new(launcher: u32, role: Role) -> Watch {
        Watch {
            launcher,
            role,
            earlier_cpu: (role == Role::Program).then_some(Duration::ZERO),
            processes: Vec::new(),
            meter: Meter::new(sampling_period()),
        }
    }

    /// Says whether the program is busy.
    pub fn sample(&mut self) -> bool {
        self.processes = descendants(self.launcher);
        let cpu: Duration = self.processes.iter().map(|process| process.cpu).sum();
        let sizes = Vec::from_iter(self.processes.iter().map(|it| it.resident_bytes));
        let earlier = *self.earlier_cpu.get_or_insert(cpu);
        self.meter.record(cpu.saturating_sub(earlier), &sizes);
        // A launcher that is still starting the program, or reaping it, may be the one kept waiting.
        self.processes.iter().any(|process| process.busy) || is_running(self.launcher)
    }

    /// A sample that also asks what the program waits for.
    pub fn look(&mut self) -> Activity {
        if self.sample() {
            return Activity::Busy;
        }
        #[cfg(target_os = "linux")]
        if super::is_full_linux()
            && let Some(seen) = super::linux::activity(self.processes.iter().map(|it| it.id))
        {
            return seen;
        }
        Activity::Unknown
    }

    /// Adds what was seen of processes that were killed before their parent could wait for them.
    pub fn complete(&self, exit: Exit) -> Exit {
        Exit {
            status: exit.status,
            cpu: match self.role {
                Role::WarmHost => self.meter.cpu,
                Role::Program => exit.cpu.max(self.meter.cpu),
            },
            memory_kib: exit.memory_kib.max(self.meter.peak_bytes / 1024),
        }
    }
}

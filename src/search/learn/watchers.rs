//! The instrumented twins of the programs in a search.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::Lesson;
use crate::program::{Built, Leash, PendingProbe};

/// Each one costs a build, and a run for every input.
const MOST: usize = 4;
const LONGEST_RUN: Duration = Duration::from_secs(2);

/// One for each program, in the same order each time.
#[derive(Default)]
pub struct Watchers([OnceLock<PendingProbe>; MOST]);

impl Watchers {
    /// Starts the next build if none is going on, so that the search keeps the other cores.
    pub fn prepare(&self, programs: &[&Built]) {
        for (probe, built) in self.0.iter().zip(programs) {
            if !probe
                .get_or_init(|| PendingProbe::start(built))
                .is_settled()
            {
                return;
            }
        }
    }

    /// For a search whose results must not depend on the clock.
    pub fn wait_for_all(&self, programs: &[&Built]) {
        let start = |(probe, built): (_, &&Built)| {
            OnceLock::get_or_init(probe, || PendingProbe::start(built))
        };
        let probes: Vec<_> = self.0.iter().zip(programs).map(start).collect();
        for probe in probes {
            probe.wait();
        }
    }

    /// Adds the traces of the twins that are ready.
    pub fn watch(
        &self,
        programs: &[&Built],
        mut lesson: Lesson,
        cancel: &AtomicBool,
    ) -> Result<Lesson> {
        for ((pending, built), number) in self.0.iter().zip(programs).zip(0..) {
            let ready = pending.get().filter(|pending| pending.is_settled());
            let Some(probe) = ready.and_then(PendingProbe::wait) else {
                continue;
            };
            let leash = Leash {
                // Some tens of milliseconds, either way.
                steps: if built.is_interpreted() {
                    500_000
                } else {
                    20_000_000
                },
                time: LONGEST_RUN,
                cancel: Some(cancel),
            };
            if let Some(trace) = probe.watch(lesson.input.as_bytes(), leash)? {
                lesson = lesson.with_trace(number, &trace);
            }
        }
        Ok(lesson)
    }
}

//! An instrumented twin of a program, which tells what a run did.
//!
//! A twin only guides a search. It is built and limited differently, so it never decides a verdict.

pub(super) mod assembly;
mod mutants;
mod mutate;
mod trace;

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::Built;
use super::build::{BuildOptions, Builder, Outcome, Program, Source, Twin};
use super::run::{Job, Limits, Run, Runner};
pub use mutants::{Mutant, Mutants, Survey};
pub(super) use trace::Map;
use trace::RECORD;
pub use trace::Trace;

/// No [`Leash`] is longer.
const LONGEST_RUN: Duration = Duration::from_secs(600);

/// Runs a twin, for any number of threads at once.
pub struct Probe {
    runner: Runner,
    map: Map,
}

/// How far a watched run may go.
#[derive(Clone, Copy)]
pub struct Leash<'a> {
    /// The run is stopped soon after its cost passes this, at the same point every time.
    pub steps: u64,
    /// A backstop by the clock, for work that steps do not count. A run that meets it has no trace.
    pub time: Duration,
    pub cancel: Option<&'a AtomicBool>,
}

/// All that a twin is built from, so that another thread can do it.
struct Order {
    source: Source,
    options: BuildOptions,
    limits: Limits,
    plain: Program,
}

impl Order {
    fn of(built: &Built) -> Order {
        Order {
            source: built.named.source.clone(),
            options: built.options.clone(),
            limits: built.limits,
            plain: built.program.clone(),
        }
    }

    fn build(&self, twin: Twin) -> Option<Outcome<Probe>> {
        let builder = Builder::new().ok()?;
        let built = builder.twin(&self.source, &self.options, &self.plain, twin)?;
        let limits = Limits {
            time: LONGEST_RUN,
            // Less optimised code has larger frames.
            memory: self.limits.memory.saturating_mul(2),
            ..self.limits
        };
        Some(built.map(|(program, map)| Probe {
            runner: Runner::new(program, limits),
            map,
        }))
    }

    fn probe(&self) -> Option<Probe> {
        self.build(Twin::Traced)?.ready()
    }
}

impl Probe {
    /// `None` unless it is a source in C, C++ or Python 3, and its twin builds.
    pub fn build(built: &Built) -> Option<Probe> {
        Order::of(built).probe()
    }

    /// A run that crashes has a trace too. `None` if it was killed at a limit other than its steps.
    pub fn watch(&self, input: &[u8], leash: Leash) -> Result<Option<Trace>> {
        Ok(self.run(input, leash)?.0)
    }

    /// With the run itself: its output, its ending and its time.
    pub fn run(&self, input: &[u8], leash: Leash) -> Result<(Option<Trace>, Run)> {
        self.run_as(0, input, leash)
    }

    fn run_as(&self, mutant: u32, input: &[u8], leash: Leash) -> Result<(Option<Trace>, Run)> {
        let orders = self.map.orders(leash.steps, mutant);
        let mut run = self.runner.run(&Job {
            input,
            files: &[(RECORD, &orders)],
            collect: &[RECORD],
            patience: Some(leash.time),
            cancel: leash.cancel,
            ..Job::default()
        })?;
        let record = run.collected.pop().flatten().unwrap_or_default();
        Ok((self.map.read(&record, leash.steps), run))
    }

    /// Every edge's id is below this.
    pub fn edge_count(&self) -> usize {
        self.map.edge_count()
    }

    /// The lines of the source that these edges run, counted from 1.
    pub fn lines_of(&self, edges: impl IntoIterator<Item = u32>) -> BTreeSet<u32> {
        self.map.lines_of(edges)
    }
}

/// A probe that is being built on a thread of its own. Nothing waits for that thread, and its
/// compiler ends when Whittle does.
#[derive(Clone)]
pub struct PendingProbe(Arc<OnceLock<Option<Probe>>>);

impl PendingProbe {
    pub fn start(built: &Built) -> PendingProbe {
        let (order, pending) = (Order::of(built), PendingProbe(Arc::default()));
        let slot = Arc::clone(&pending.0);
        std::thread::spawn(move || slot.set(order.probe()).is_ok());
        pending
    }

    /// Whether [`PendingProbe::wait`] would return at once.
    pub fn is_settled(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn wait(&self) -> Option<&Probe> {
        self.0.wait().as_ref()
    }
}

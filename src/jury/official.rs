//! One program on the jury's side.

use std::sync::{Mutex, OnceLock};

use anyhow::{Error, Result};

use super::JuryError;
use crate::built::Built;
use crate::event::Events;
use crate::excerpt;
use crate::problem::Named;
use crate::program::BuildOptions;
use crate::runner::{Ending, Job, Limits, Run};

pub struct Official {
    role: &'static str,
    pub(super) named: Named,
    options: BuildOptions,
    pub(super) limits: Limits,
    events: Events,
    built: OnceLock<Built>,
    building: Mutex<()>,
}

impl Official {
    pub(super) fn new(
        role: &'static str,
        named: Named,
        options: BuildOptions,
        limits: Limits,
        events: Events,
    ) -> Self {
        Self {
            role,
            named,
            options,
            limits,
            events,
            built: OnceLock::new(),
            building: Mutex::new(()),
        }
    }

    pub fn built(&self) -> Result<&Built> {
        let _alone = self.building.lock().expect("no build panics");
        if let Some(built) = self.built.get() {
            return Ok(built);
        }
        match Built::new(&self.named, &self.options, self.limits, &self.events)? {
            Ok(built) => Ok(self.built.get_or_init(|| built)),
            Err(error) => Err(self.fault(&format!("does not compile:\n{error}"))),
        }
    }

    pub(super) fn run(&self, job: &Job) -> Result<Run> {
        self.built()?.run(job)
    }

    /// Runs the job, and runs it again cold if a warm start ended in a way not `expected`.
    pub(super) fn run_expecting(&self, job: &Job, expected: impl Fn(&Run) -> bool) -> Result<Run> {
        let run = self.run(job)?;
        if !run.warm || expected(&run) {
            return Ok(run);
        }
        let cold = self.run(&Job { cold: true, ..*job })?;
        if expected(&cold) {
            self.built()?.distrust_warm_starts();
        }
        Ok(cold)
    }

    /// `what` completes "the checker check.cpp ...".
    pub(super) fn fault(&self, what: &str) -> Error {
        JuryError(format!("the {} {} {what}", self.role, self.named.name)).into()
    }

    pub(super) fn failure(&self, run: &Run) -> Error {
        let mut what = format!("failed: {}", run.ending);
        for detail in [excerpt::tail(&run.stderr_tail, 8)].iter().chain(&run.hint) {
            what.extend(detail.lines().map(|line| format!("\n  | {line}")));
        }
        self.fault(&what)
    }
}

pub(super) fn succeeded(run: &Run) -> bool {
    matches!(run.ending, Ending::Exited(0))
}

/// A checker or validator written in a hurry says no by `assert` or `exit(1)`. An interpreter
/// also exits 1 when the program itself is broken, and then it names another exception.
pub(super) fn said_no_plainly(run: &Run) -> bool {
    let stderr = String::from_utf8_lossy(&run.stderr_tail);
    let asserted = stderr.contains("Assertion");
    let crash_marks = [
        "Traceback (most",
        "Exception in thread",
        "SyntaxError",
        "IndentationError",
        "\n    at ",
    ];
    match run.ending {
        Ending::Exited(1) => asserted || !crash_marks.iter().any(|mark| stderr.contains(mark)),
        Ending::Signalled(_) => asserted,
        _ => false,
    }
}

/// What a checker or validator gave as its reason.
pub(super) fn reason(run: &Run) -> String {
    let streams = [
        run.collected.as_deref().unwrap_or_default(),
        &run.stderr_tail,
        &run.output,
    ];
    let said = streams
        .into_iter()
        .find(|text| !text.trim_ascii().is_empty());
    said.map_or_else(|| run.ending.to_string(), |text| excerpt::tail(text, 3))
}

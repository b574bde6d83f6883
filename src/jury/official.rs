//! One program on the jury's side.

use std::sync::{Mutex, OnceLock};

use anyhow::{Error, Result};

use super::JuryError;
use crate::event::Events;
use crate::files::{self, excerpt};
use crate::problem::Setup;
use crate::program::{
    Build, BuildOptions, Built, Ending, Graders, Job, Limits, Named, Run, Sandbox,
};
use crate::units::MIB;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Generator,
    Validator,
    Reference,
    Checker,
    Interactor,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Generator => "generator",
            Role::Validator => "validator",
            Role::Reference => "reference",
            Role::Checker => "checker",
            Role::Interactor => "interactor",
        }
    }
}

pub struct Official {
    pub(super) role: Role,
    pub(super) named: Named,
    options: BuildOptions,
    pub(super) limits: Limits,
    pub(super) events: Events,
    built: OnceLock<Box<Built>>,
    building: Mutex<()>,
}

/// Gives each role its build and its limits, from those of the solutions.
pub(super) struct Appointer<'a> {
    pub setup: &'a Setup,
    pub options: &'a BuildOptions,
    pub events: &'a Events,
}

impl Appointer<'_> {
    /// The jury's programs are trusted more than solutions, and limited less.
    pub fn appoint(&self, role: Role, named: &Named) -> Official {
        let is_reference = role == Role::Reference;
        let time = match is_reference {
            true => self.setup.limits.time,
            false => self.setup.limits.time.max(Limits::default().time),
        };
        Official {
            role,
            named: named.clone(),
            options: BuildOptions {
                sandbox: match self.options.sandbox {
                    Sandbox::Off => Sandbox::Off,
                    Sandbox::On | Sandbox::Strict => Sandbox::On,
                },
                cold: self.options.cold,
                compile_flags: self.options.compile_flags.clone(),
                detect_io: is_reference || role == Role::Generator,
                io: self.setup.io.clone().filter(|_| is_reference),
                graders: match is_reference {
                    true => self.setup.graders.clone(),
                    false => Graders::default(),
                },
                ..BuildOptions::default()
            },
            limits: Limits {
                // A hang costs this long, since an interactor is never run with less patience.
                time: time * if role == Role::Interactor { 5 } else { 10 },
                memory: (self.setup.limits.memory * 2).max(1024 * MIB),
                output: files::LARGEST_FILE,
            },
            events: self.events.clone(),
            built: OnceLock::new(),
            building: Mutex::new(()),
        }
    }
}

impl Official {
    pub fn built(&self) -> Result<&Built> {
        let _alone = self.building.lock().expect("no build panics");
        if let Some(built) = self.built.get() {
            return Ok(built);
        }
        match self.build_with_or_without_graders()? {
            Build::Ready(built) => Ok(self.built.get_or_init(|| built)),
            Build::Refused(error) => Err(self.fault(&format!("does not compile:\n{error}"))),
        }
    }

    /// A reference may be a whole program, where solutions are functions.
    fn build_with_or_without_graders(&self) -> Result<Build> {
        let error = match self.build(&self.options)? {
            Build::Refused(error) if !self.options.graders.files.is_empty() => error,
            outcome => return Ok(outcome),
        };
        let alone = self.build(&BuildOptions {
            graders: Graders::default(),
            ..self.options.clone()
        })?;
        Ok(alone.ready().map_or(Build::Refused(error), Build::Ready))
    }

    /// The solutions' flags may be another language's. A reference gets them if it can take them,
    /// and the others only if they need them.
    fn build(&self, options: &BuildOptions) -> Result<Build> {
        let flags = &options.compile_flags;
        let bare = BuildOptions {
            compile_flags: Vec::new(),
            ..options.clone()
        };
        let [first, second] = match self.role {
            Role::Reference => [options, &bare],
            Role::Generator | Role::Validator | Role::Checker | Role::Interactor => {
                [&bare, options]
            }
        };
        let build = |options| Build::of(&self.named, options, self.limits, &self.events);
        let error = match build(first)? {
            Build::Refused(error) if !flags.is_empty() => error,
            outcome => return Ok(outcome),
        };
        let is_about_a_flag =
            (flags.iter()).any(|flag| flag.starts_with('-') && error.message.contains(flag));
        Ok(match build(second)? {
            Build::Refused(_) if !is_about_a_flag => Build::Refused(error),
            outcome => outcome,
        })
    }

    pub(super) fn run(&self, job: &Job) -> Result<Run> {
        let run = self.built()?.run(job)?;
        match &run.stray {
            Some(why) => Err(self.fault(&format!("cannot be given its files: {why}"))),
            None => Ok(run),
        }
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
        let role = self.role.name();
        JuryError(format!("the {role} {} {what}", self.named.name)).into()
    }

    /// It left nextpass.in after the last of these runs.
    pub(super) fn asks_for_more_runs(&self, runs: u32) -> Error {
        let more = runs + 1;
        self.fault(&format!(
            "leaves nextpass.in, and so asks for run {more} of {runs}; if that is right, give --runs {more} or more"
        ))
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
        Ending::Crashed(_) => asserted,
        _ => false,
    }
}

/// What a checker or validator gave as its reason.
pub(super) fn reason(run: &Run) -> String {
    let streams = [
        run.collected
            .first()
            .and_then(Option::as_deref)
            .unwrap_or_default(),
        &run.stderr_tail,
        &run.output,
    ];
    let said = streams
        .into_iter()
        .find(|text| !text.trim_ascii().is_empty());
    said.map_or_else(|| run.ending.to_string(), |text| excerpt::tail(text, 3))
}

//! A program that is ready to run, whether a solution or one of the jury's.

use std::fmt;

use anyhow::{Context, Result};

use super::Named;
use super::build::{BuildError, BuildOptions, Builder, Program};
use super::run::{Job, Limits, Run, Runner};
use crate::event::Events;

pub struct Built {
    name: String,
    pub program: Program,
    runner: Runner,
    events: Events,
}

/// The compiler refused the source: a fault of the program, not of the harness.
#[derive(Debug, Clone)]
pub struct CompileError {
    pub message: String,
    pub hint: Option<String>,
}

pub enum Build {
    Ready(Box<Built>),
    Refused(CompileError),
}

impl Build {
    pub fn of(
        named: &Named,
        options: &BuildOptions,
        limits: Limits,
        events: &Events,
    ) -> Result<Self> {
        let name = named.name.clone();
        let program = match Builder::new()?.build(&named.source, options) {
            Ok(program) => program,
            Err(BuildError::Compile { message, hint }) => {
                return Ok(Self::Refused(CompileError { message, hint }));
            }
            Err(error) => return Err(error).with_context(|| format!("cannot build {name}")),
        };
        for note in program.notes() {
            events.note(format!("{name}: {note}"));
        }
        let runner = Runner::new(program.clone(), limits)?;
        Ok(Self::Ready(Box::new(Built {
            name,
            program,
            runner,
            events: events.clone(),
        })))
    }
}

impl Built {
    pub fn run(&self, job: &Job) -> Result<Run> {
        let run = self.runner.run(job);
        self.runner
            .take_notes()
            .into_iter()
            .for_each(|note| self.events.note(note));
        run.with_context(|| format!("cannot run {}", self.name))
    }

    pub fn distrust_warm_starts(&self) {
        self.runner.stop_warm_starts();
        self.events.note(format!(
            "{} behaved differently on a warm and a cold start, so it now starts cold",
            self.name
        ));
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message.trim_end())?;
        self.hint
            .iter()
            .try_for_each(|hint| write!(formatter, "\n  help: {hint}"))
    }
}

//! A program that is ready to run, whether a solution or one of the jury's.

use anyhow::{Context, Result};

use super::Named;
use super::build::{BuildOptions, Builder, Outcome, Program};
use super::run::{Job, Limits, Run, Runner};
use crate::event::Events;

pub struct Built {
    name: String,
    pub program: Program,
    runner: Runner,
    events: Events,
}

pub type Build = Outcome<Box<Built>>;

impl Build {
    pub fn of(
        named: &Named,
        options: &BuildOptions,
        limits: Limits,
        events: &Events,
    ) -> Result<Self> {
        let name = named.name.clone();
        let built = Builder::new()?.build(&named.source, options);
        let program = match built.with_context(|| format!("cannot build {name}"))? {
            Outcome::Ready(program) => program,
            Outcome::Refused(error) => return Ok(Self::Refused(error)),
        };
        for note in program.notes() {
            events.note(format!("{name}: {note}"));
        }
        let runner = Runner::new(program.clone(), limits);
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
        for note in self.runner.take_notes() {
            self.events.note(note);
        }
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

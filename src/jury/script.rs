//! Runs the lines of a test script.

use anyhow::Result;

use super::Jury;
use super::official::{Official, Role, succeeded};
use crate::problem::ScriptLine;
use crate::program::Job;

/// The generators that a script names, each built once.
pub struct Script(Vec<Official>);

impl Script {
    pub fn new(jury: &Jury, lines: &[ScriptLine]) -> Self {
        let appointer = jury.appointer();
        let mut programs: Vec<Official> = Vec::new();
        for line in lines {
            if programs.iter().all(|it| it.named != line.program) {
                programs.push(appointer.appoint(Role::Generator, &line.program));
            }
        }
        Self(programs)
    }

    /// What one of the lines prints.
    pub fn run(&self, line: &ScriptLine) -> Result<Vec<u8>> {
        let program = self.0.iter().find(|it| it.named == line.program);
        let program = program.expect("each was appointed");
        let run = program.run(&Job {
            args: &line.arguments,
            cold: true,
            ..Job::default()
        })?;
        match succeeded(&run) {
            true if run.output.trim_ascii().is_empty() => Err(program.fault("printed nothing")),
            true => Ok(run.output),
            false => Err(program.failure(&run)),
        }
    }
}

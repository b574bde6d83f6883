use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use whittle_checkers::text;

use super::Outcome;
use super::console::Console;
use super::options::{ProblemArgs, read_file};
use crate::report::text::{self as report, GOOD};

/// Judge one output file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whittle check tomek 1.in 1.out
  ./sol < 1.in | whittle check 'n: 1..100' 1.in - 1.ans --checker float:1e-6")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The input file
    input: PathBuf,
    /// What a program printed for it; - is standard input
    output: PathBuf,
    /// The right answer [default: the reference's]
    answer: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.problem.jury(console)?;
        ensure!(
            jury.referee.is_none(),
            "this task is judged as the solution runs, so an output alone shows nothing; \
             to judge one input, use `whittle shrink PROBLEM PROGRAM INPUT --no-shrink`"
        );
        ensure!(
            self.answer.is_some() || jury.can_check(),
            "give an ANSWER file, or a reference with --ref PROGRAM"
        );
        let paths = [&self.input, &self.output].into_iter().chain(&self.answer);
        ensure!(
            paths.filter(|path| *path == "-").count() <= 1,
            "only one file can be standard input"
        );
        let (name, bytes) = read_file(&self.input, console)?;
        let input = jury
            .validator
            .read(&name, &bytes, self.problem.subtask.as_deref())?;
        let read = |path: &Path| {
            read_file(path, console).map(|(_, bytes)| text::clean(&bytes).into_owned())
        };
        let output = read(&self.output)?;
        let answer = match &self.answer {
            Some(path) => Some(read(path)?),
            None => jury.reference.answer(&input)?,
        };
        let complaint = jury
            .checker
            .check(input.as_bytes(), &output, answer.as_deref())?;
        jury.vouch()?;
        console.print(&match &complaint {
            Some(complaint) => {
                report::wrong_output(&jury, &input, answer.as_deref(), &output, complaint)
            }
            None => format!("{GOOD}Accepted{GOOD:#}"),
        })?;
        Ok(Outcome::passed_if(complaint.is_none()))
    }
}

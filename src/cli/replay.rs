//! `replay` and `shrink`: one case, from a seed or from a file.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::{FailureArgs, ProblemArgs, RecipeArgs, parse_seed, read_file};
use crate::event::Concern;
use crate::jury::Jury;
use crate::report::Extent;
use crate::search::{Origin, Session};

#[derive(clap::Args)]
struct CaseArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A source file, an executable, or a command in quotes
    #[arg(value_hint = ValueHint::FilePath)]
    program: String,
    #[command(flatten)]
    failures: FailureArgs,
}

/// Run the case of one seed again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  whittle replay maze sol.cpp --seed 48213007")]
pub struct ReplayArgs {
    /// The seed that `stress` reported
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: u64,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    case: CaseArgs,
}

/// Shrink a failing input that came from anywhere, such as a judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whittle shrink maze sol.cpp 7.in
  whittle shrink 'n: 1..2e5; a[n]: -1e9..1e9' sol.cpp big.in --ref right.cpp")]
pub struct ShrinkArgs {
    #[command(flatten)]
    case: CaseArgs,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl ReplayArgs {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.case.problem.jury(console)?;
        let recipe = self.recipe.recipe(self.seed, &self.case.problem);
        let input = jury.generator.generate(&recipe)?;
        let session = self.case.session(jury)?;
        if let Some(path) = session.saved.contradicting(&recipe, &input) {
            session.jury.events.warn(
                Concern::Generator,
                format!(
                    "this seed gave another input when {} was saved, so the generator or \
                 spec has changed; `whittle shrink` takes that file",
                    path.display()
                ),
            );
        }
        let extent = Extent {
            statement: format!("seed {}.", self.seed),
            first_seed: Some(self.seed),
            exhausted: None,
        };
        self.case
            .try_one(&session, Origin::Seed(recipe), &input, &extent, console)
    }
}

impl ShrinkArgs {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.case.problem.jury(console)?;
        let (name, bytes) = read_file(&self.file, console)?;
        let input = jury
            .validator
            .read(&name, &bytes, self.case.problem.subtask.as_deref())?;
        let session = self.case.session(jury)?;
        let extent = Extent {
            statement: format!("{name}, so there is nothing to shrink."),
            ..Extent::default()
        };
        self.case
            .try_one(&session, Origin::File(name), &input, &extent, console)
    }
}

impl CaseArgs {
    fn session(&self, jury: Jury) -> Result<Session> {
        let programs = std::slice::from_ref(&self.program);
        self.failures.session(jury, programs, &self.problem)
    }

    fn try_one(
        &self,
        session: &Session,
        origin: Origin,
        input: &str,
        extent: &Extent,
        console: &Console,
    ) -> Result<Outcome> {
        let mut search = session.try_one(origin, input)?;
        let reports = session.settle(&mut search);
        self.failures
            .report(session, &reports, search, extent, console)
    }
}

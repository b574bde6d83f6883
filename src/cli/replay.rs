//! `replay` and `shrink`: one case, from a seed or from a file.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::{FailureArgs, ProblemArgs, RecipeArgs, parse_seed, read_file};
use super::session::{Coverage, Session};
use crate::finding::{Finding, Origin, Trial};
use crate::jury::Jury;
use crate::stress::{Search, Tally};

#[derive(clap::Args)]
struct CaseArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A source file, an executable, or a command in quotes
    #[arg(value_hint = ValueHint::FilePath)]
    program: String,
    /// Report a failure as it is
    #[arg(long)]
    no_shrink: bool,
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
        let input = jury.generate(&recipe)?;
        let session = self.case.open(jury, console)?;
        if let Some(path) = session.saved.contradicting(&recipe, &input) {
            console.note(&format!(
                "warning: this seed gave another input when {} was saved, so the generator or \
                 spec has changed; `whittle shrink` takes that file",
                path.display()
            ));
        }
        let statement = format!("seed {}.", self.seed);
        let coverage = Coverage {
            statement,
            first_seed: Some(self.seed),
            exhausted: None,
        };
        try_one(&session, Origin::Seed(recipe), &input, &coverage)
    }
}

impl ShrinkArgs {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.case.problem.jury(console)?;
        let (name, bytes) = read_file(&self.file, console)?;
        let input = jury.read_input(&name, &bytes, self.case.problem.subtask.as_deref())?;
        let session = self.case.open(jury, console)?;
        let statement = format!("{name}, so there is nothing to shrink.");
        try_one(
            &session,
            Origin::File(name),
            &input,
            &Coverage {
                statement,
                ..Coverage::default()
            },
        )
    }
}

impl CaseArgs {
    fn open<'a>(&'a self, jury: Jury, console: &'a Console) -> Result<Session<'a>> {
        let programs = std::slice::from_ref(&self.program);
        let session = Session::open(jury, programs, &self.problem, &self.failures, console)?;
        Ok(session.shrinking(!self.no_shrink))
    }
}

fn try_one(session: &Session, origin: Origin, input: &str, coverage: &Coverage) -> Result<Outcome> {
    let started = Instant::now();
    let mut search = Search {
        tally: Tally::default(),
        findings: Vec::new(),
        error: None,
    };
    if let Some(solution) = session.solutions().first() {
        let trial = Trial::cold(&session.jury, solution, input, None)?;
        search.tally = Tally {
            cases: 1,
            elapsed: started.elapsed(),
            ..Tally::default()
        };
        let has_failed = !trial.judgement.passed();
        search
            .findings
            .push(has_failed.then(|| Finding::new(origin, None, trial)));
    }
    let reports = session.settle(&mut search);
    session.report(&reports, search, coverage)
}

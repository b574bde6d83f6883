//! `replay` and `shrink`: one case, from a seed or from a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::{FailureArgs, ProblemArgs, RecipeArgs, parse_seed, read_file};
use super::search::{examples_for, warn_if_unchecked};
use crate::event::Concern;
use crate::jury::Jury;
use crate::problem::{Example, Examples};
use crate::report::Extent;
use crate::search::stress::Search;
use crate::search::{Origin, Session};
use crate::{files, program};

#[derive(clap::Args)]
struct CaseArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    failures: FailureArgs,
}

/// Run the case of one seed again
#[derive(clap::Args)]
#[command(
    override_usage = "whittle replay [OPTIONS] --seed <N> <PROBLEM> <PROGRAM>",
    after_help = "Example:\n  whittle replay maze sol.cpp --seed 48213007"
)]
pub struct ReplayArgs {
    /// The seed that `stress` reported
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    case: CaseArgs,
    /// A source file, an executable, or a command in quotes
    #[arg(value_hint = ValueHint::FilePath)]
    program: String,
}

/// Shrink a failing input that came from anywhere, such as a judge
#[derive(clap::Args)]
#[command(
    override_usage = "whittle shrink [OPTIONS] [PROBLEM] <PROGRAM> [FILE]",
    after_help = "\
With no PROBLEM, the format is guessed from FILE and the samples beside the program.

Examples:
  whittle shrink sol.cpp 7.in --ref brute.py
  whittle shrink maze sol.cpp 7.in
  whittle shrink \"n: 1..2e5; a[n]: -1e9..1e9\" sol.cpp big.in --ref right.cpp"
)]
pub struct ShrinkArgs {
    #[command(flatten)]
    case: CaseArgs,
    /// A source file, an executable, or a command in quotes
    #[arg(default_value = "", hide_default_value = true, value_hint = ValueHint::FilePath)]
    program: String,
    /// The input; - is standard input, and the default. An .ans beside it is its answer
    file: Option<PathBuf>,
    /// With no PROBLEM, where the samples or the statement are [default: beside the program]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::AnyPath)]
    samples: Option<PathBuf>,
}

impl ReplayArgs {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let seed = self.seed.context(
            "replay needs --seed N. To run a saved input, use `whittle shrink [PROBLEM] PROGRAM FILE`",
        )?;
        let jury = self.case.problem.jury_to_judge(console)?;
        let recipe = self.recipe.recipe(seed, &self.case.problem);
        let input = jury.generator.generate(&recipe)?;
        warn_if_unchecked(&jury);
        let mut session = self.case.session(jury, &self.program)?;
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
            statement: format!("seed {seed}."),
            first_seed: Some(seed),
            exhausted: None,
        };
        let search = session.try_one(Origin::Seed(recipe), &input, None)?;
        self.case.conclude(&mut session, search, &extent, console)
    }
}

impl ShrinkArgs {
    pub fn run(mut self, console: &Console) -> Result<Outcome> {
        let file = self.sort_out_arguments()?;
        let (name, bytes) = read_file(&file, console)?;
        let given = match file.is_file() {
            true => Example::of_file(&file)?,
            false => Example::new(name.clone(), &files::decode(&name, &bytes)?, None),
        };
        let known = given.sample.output.clone().filter(|_| given.is_answer_sure);
        let examples = || {
            let mut examples = examples_for(&self.program, self.samples.as_deref(), u64::MAX)?;
            examples.add(given);
            Ok(examples)
        };
        let jury = self.case.problem.jury_or_guess(examples, console)?;
        let input = jury
            .validator
            .read(&name, &bytes, self.case.problem.subtask.as_deref())?;
        if known.is_none() {
            warn_if_unchecked(&jury);
        } else if !jury.reference.exists() {
            console.note(&format!(
                "with no --ref, the answer is the one that lies beside {name}"
            ));
        }
        let mut session = self.case.session(jury, &self.program)?;
        let extent = Extent {
            statement: format!("{name}, so there is nothing to shrink."),
            ..Extent::default()
        };
        let search = session.try_one(
            Origin::File(name),
            &input,
            known.as_deref().map(str::as_bytes),
        )?;
        self.case.conclude(&mut session, search, &extent, console)
    }

    /// Gives the FILE. Of two words, the second is one if it is a file but no program.
    fn sort_out_arguments(&mut self) -> Result<PathBuf> {
        if let Some(file) = self.file.take() {
            return Ok(file);
        }
        let second = Path::new(&self.program);
        let is_data = second.is_file()
            && !program::is_source(second)
            && (Examples::may_be_at(second) || which::which(Path::new(".").join(second)).is_err());
        if !(is_data || self.program.is_empty() || self.program == "-") {
            return Ok("-".into());
        }
        let file = std::mem::replace(&mut self.program, self.case.problem.take_program()?);
        Ok(if file.is_empty() { "-" } else { &file }.into())
    }
}

impl CaseArgs {
    fn session(&self, jury: Jury, program: &str) -> Result<Session> {
        self.failures
            .session(jury, &[program.to_owned()], &self.problem)
    }

    fn conclude(
        &self,
        session: &mut Session,
        mut search: Search,
        extent: &Extent,
        console: &Console,
    ) -> Result<Outcome> {
        let reports = session.settle(&mut search);
        self.failures
            .report(session, &reports, search, extent, console)
    }
}

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::{
    FailureArgs, ProblemArgs, RecipeArgs, fresh_seed, parse_result_file, parse_seed,
};
use crate::jury::Jury;
use crate::report::Extent;
use crate::report::html::Page;
use crate::search::stress::{self, Schedule, Shard};
use crate::units;

const USUAL_TIME: Duration = Duration::from_secs(10);

/// Run programs on generated inputs until they fail, then shrink the failure
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whittle stress maze sol.cpp
  whittle stress 'n: 1..2e5; a[n]: -1e9..1e9' sol.cpp --ref brute.py
  whittle stress gen.py sol.cpp --ref brute.cpp --time 1m
  whittle stress lights sol.cpp --exhaustive --size 1..3")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A source file, an executable, or a command in quotes
    #[arg(required = true, value_name = "PROGRAM", value_hint = ValueHint::FilePath, help_heading = None)]
    programs: Vec<String>,
    /// The first seed [default: a random one, after the saved failures]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    /// How many seeds to try; alone, it lifts the time budget
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// How long to search [default: 10s]
    #[arg(long, value_parser = units::parse_time)]
    time: Option<Duration>,
    #[command(flatten)]
    recipe: RecipeArgs,
    /// Try every valid input within --size, in place of seeds
    #[arg(long, conflicts_with = "strategy")]
    exhaustive: bool,
    /// Do only the I-th of N equal parts of the run, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Also write a page with each failure and its picture
    #[arg(long, value_name = "FILE.html", value_parser = parse_result_file)]
    report: Option<PathBuf>,
    #[command(flatten)]
    failures: FailureArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.problem.jury(console)?;
        let mut schedule = self.schedule(&jury)?;
        let mut session = self.failures.session(jury, &self.programs, &self.problem)?;
        if !self.exhaustive {
            session.is_repeatable = session.jury.generator.examine(&schedule.recipe)?;
        }
        if !self.exhaustive && self.seed.is_none() && self.shard.is_none() {
            console.note(&format!("starting from seed {}", schedule.recipe.seed));
            schedule.saved = session.saved.inputs(&session.jury, &schedule.recipe)?;
        }
        let mut search = stress::search(&session.jury, &session.solutions(), &schedule);
        let reports = session.settle(&mut search);
        let extent = Extent::of_search(&session.jury, &schedule, &search.tally);
        if let (Some(path), None) = (&self.report, &search.error) {
            search.error = Page::of_search(&session, &reports, &extent)
                .and_then(|page| page.write(path))
                .err();
        }
        self.failures
            .report(&session, &reports, search, &extent, console)
    }

    /// Refuses an impossible request here, before anything is built.
    fn schedule(&self, jury: &Jury) -> Result<Schedule> {
        // Shards must agree on their first seed, or they would not divide one run.
        let seed = self
            .seed
            .or(self.shard.map(|_| 1))
            .unwrap_or_else(fresh_seed);
        let recipe = self.recipe.recipe(seed, &self.problem);
        let exhaustive = if self.exhaustive {
            let problem = jury
                .problem()
                .context("--exhaustive needs a built-in problem or a spec")?;
            Some(problem.enumerate(&recipe)?)
        } else {
            ensure!(
                jury.setup.can_generate(),
                "{} has no spec and no generator",
                jury.setup.name
            );
            jury.generator.forecast(&recipe)?;
            None
        };
        let has_an_end = self.cases.is_some() || self.exhaustive;
        Ok(Schedule {
            recipe,
            exhaustive,
            saved: Vec::new(),
            cases: self.cases,
            time: self.time.or((!has_an_end).then_some(USUAL_TIME)),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            jobs: self.problem.jobs(),
        })
    }
}

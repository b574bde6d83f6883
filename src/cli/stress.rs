use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::{
    FailureArgs, ProblemArgs, RecipeArgs, fresh_seed, parse_result_file, parse_seed,
};
use super::session::{Coverage, Session};
use crate::jury::Jury;
use crate::stress::{self, Plan, Shard, Tally};
use crate::units::{self, counted};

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
    /// Report a failure as it was found
    #[arg(long)]
    no_shrink: bool,
    /// Also write a page with each failure and its picture
    #[arg(long, value_name = "FILE.html", value_parser = parse_result_file)]
    report: Option<PathBuf>,
    #[command(flatten)]
    failures: FailureArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.problem.jury(console)?;
        let mut plan = self.plan(&jury)?;
        let session = Session::open(jury, &self.programs, &self.problem, &self.failures, console)?;
        let mut session = session.shrinking(!self.no_shrink);
        if !self.exhaustive {
            session.is_repeatable = session.jury.examine_generators(&plan.recipe)?;
        }
        if !self.exhaustive && self.seed.is_none() && self.shard.is_none() {
            console.note(&format!("starting from seed {}", plan.recipe.seed));
            plan.saved = session.saved.inputs(&session.jury, &plan.recipe)?;
        }
        let mut search = stress::search(&session.jury, &session.solutions(), &plan);
        let reports = session.settle(&mut search);
        let coverage = coverage(&session.jury, &plan, &search.tally);
        if let (Some(path), None) = (&self.report, &search.error) {
            search.error = session
                .page(&reports, &coverage)
                .and_then(|page| page.write(path))
                .err();
        }
        session.report(&reports, search, &coverage)
    }

    /// Refuses an impossible request here, before anything is built.
    fn plan(&self, jury: &Jury) -> Result<Plan> {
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
            jury.forecast(&recipe)?;
            None
        };
        let has_an_end = self.cases.is_some() || self.exhaustive;
        Ok(Plan {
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

fn coverage(jury: &Jury, plan: &Plan, tally: &Tally) -> Coverage {
    let cases = counted(tally.cases, "case");
    let time = format!("{:.1} s", tally.elapsed.as_secs_f64());
    let Shard { number, count } = plan.shard;
    let shard = if count > 1 {
        format!("shard {number} of {count} of ")
    } else {
        String::new()
    };
    let mut coverage = Coverage::default();
    if let Some(inputs) = &plan.exhaustive {
        let share = plan.shard.share_of(inputs.count());
        let is_whole = tally.cases + tally.rejected == share;
        let part = if is_whole { "" } else { "only part of " };
        let of = if is_whole {
            String::new()
        } else {
            format!(" of {share}")
        };
        coverage.statement = format!("{part}{shard}{}: {cases}{of} in {time}.", inputs.describe());
        coverage.exhausted = Some(is_whole);
    } else {
        let unit = if jury.problem().is_some() {
            ""
        } else {
            " bytes"
        };
        let sizes = tally
            .sizes
            .map(|sizes| format!(", of sizes {sizes}{unit}"))
            .unwrap_or_default();
        let seed = plan.recipe.seed;
        coverage.statement =
            format!("{cases} in {time}{sizes}, from {shard}the seeds {seed} and up.");
        coverage.first_seed = Some(seed);
    }
    if !jury.can_check() {
        coverage.statement += "\nIts answers were not checked; for that, add --ref PROGRAM.";
    }
    if tally.rejected > 0 {
        coverage.statement += &format!(
            "\nThe validator left out {}.",
            counted(tally.rejected, "input")
        );
    }
    if tally.skipped > 0 {
        coverage.statement += &format!(
            "\nSkipped {} that the reference was too slow for.\n\
             Without --ref, the largest inputs are still tried for crashes and timeouts.",
            counted(tally.skipped, "case")
        );
    }
    coverage
}

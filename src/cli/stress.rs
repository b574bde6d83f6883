use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::console::Console;
use super::options::{
    self, FailureArgs, ProblemArgs, RecipeArgs, fresh_seed, parse_result_file, parse_seed,
};
use super::search::{examples_for, warn_if_unchecked};
use super::{Outcome, again};
use crate::event::Concern;
use crate::jury::Jury;
use crate::platform::shell;
use crate::report::Extent;
use crate::report::html::Page;
use crate::search::stress::{self, Schedule, Scope, Shard};
use crate::units;

/// A spec is checked by the samples nearby, but large tests there must not delay the search.
const LARGEST_UNASKED: u64 = 256 << 10;

const USUAL_TIME: Duration = Duration::from_secs(10);

/// Run programs on generated inputs until they fail, then shrink the failure
#[derive(clap::Args)]
#[command(
    override_usage = "whittle stress [OPTIONS] [PROBLEM] <PROGRAM>...",
    after_help = "\
With no PROBLEM, the format is guessed from the samples and the statement beside the program.

Examples:
  whittle stress sol.cpp --ref brute.py
  whittle stress maze sol.cpp
  whittle stress \"n: 1..2e5; a[n]: -1e9..1e9\" sol.cpp --ref brute.py
  whittle stress gen.py sol.cpp --ref brute.cpp --time 1m
  whittle stress lights sol.cpp --exhaustive --size 1..3"
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A source file, an executable, or a command in quotes
    #[arg(value_name = "PROGRAM", value_hint = ValueHint::FilePath, help_heading = None)]
    programs: Vec<String>,
    /// Where the samples or the statement are [default: beside the program]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::AnyPath)]
    samples: Option<PathBuf>,
    /// The first seed [default: a random one, after the saved failures]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    /// How many seeds to try, and then as many derived inputs; alone, it lifts the time budget
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// How long to search [default: 10s]
    #[arg(long, value_parser = units::parse_time)]
    time: Option<Duration>,
    #[command(flatten)]
    recipe: RecipeArgs,
    /// Keep to the seeds: derive no inputs from what the programs do
    #[arg(long)]
    no_learn: bool,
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
        self.search(false, console)
    }

    pub fn run_again(mut self, time: Option<Duration>, console: &Console) -> Result<Outcome> {
        self.time = time.or(self.time);
        self.search(true, console)
    }

    fn search(mut self, is_again: bool, console: &Console) -> Result<Outcome> {
        let with_saved = is_again || (self.seed.is_none() && self.shard.is_none());
        let jury = self.jury(console)?;
        let mut schedule = self.schedule(&jury)?;
        schedule.samples = self.samples(&jury)?;
        warn_if_unchecked(&jury);
        let mut session = self.failures.session(jury, &self.programs, &self.problem)?;
        // Not sooner, or a mistyped command would take the place of a good one.
        if !is_again {
            again::remember();
        }
        if !self.exhaustive && self.seed.is_none() && self.shard.is_none() {
            console.note(&format!("starting from seed {}", schedule.recipe.seed));
        }
        let mut search = if session.jury.setup.guesses_inputs() && !self.exhaustive {
            session.search_draft(&schedule, with_saved)
        } else {
            if !self.exhaustive {
                session.is_repeatable = session.jury.generator.examine(&schedule.recipe)?;
            }
            if !self.exhaustive && with_saved {
                schedule.saved = session.saved.inputs(&session.jury, &schedule.recipe)?;
            }
            stress::search(&session.jury, &session.solutions(), &schedule)
        };
        if search.error.is_none() && !self.no_learn {
            search.error = session.audit(&search).err();
        }
        let extent = Extent::of_search(&session.jury, &schedule, &search.tally);
        let reports = session.settle(&mut search);
        if let (Some(path), None) = (&self.report, &search.error) {
            search.error = Page::of_search(&session, &reports, &extent)
                .and_then(|page| page.write(path))
                .err();
        }
        self.failures
            .report(&session, &reports, search, &extent, console)
    }

    fn jury(&mut self, console: &Console) -> Result<Jury> {
        if self.programs.is_empty() {
            self.programs.push(self.problem.take_program()?);
        }
        let required = || {
            options::program(&self.programs[0])?;
            let examples = examples_for(&self.programs[0], self.samples.as_deref(), u64::MAX)?;
            ensure!(
                !examples.is_empty(),
                "found no samples or statement: put one input in in.txt, or name their folder with --samples DIR.\n  \
                 Or describe the input: whittle stress 'n: 1..100; a[n]: 0..9' {} --ref BRUTE",
                shell::quote(&self.programs[0])
            );
            Ok(examples)
        };
        self.problem.jury_or_guess(required, console)
    }

    /// Those that keep to the problem's format. A spec is checked by the samples nearby.
    fn samples(&self, jury: &Jury) -> Result<Vec<String>> {
        let setup = &jury.setup;
        let beside = |largest| examples_for(&self.programs[0], self.samples.as_deref(), largest);
        let examples = if setup.drafted.is_some() {
            let inputs = setup.examples.iter().map(|it| it.sample.input.clone());
            return Ok(inputs.collect());
        } else if setup.folder.is_some() {
            return Ok(samples_of_the_folder(jury));
        } else if jury.problem().is_none() {
            return Ok(Vec::new());
        } else if self.samples.is_some() {
            beside(u64::MAX)?
        } else if setup.task.interaction().is_some() {
            // A statement's sample is a conversation, and no hidden input.
            return Ok(Vec::new());
        } else {
            // Files that were not asked for are no reason to stop.
            beside(LARGEST_UNASKED).unwrap_or_default()
        };
        let tidied = (examples.list.iter())
            .map(|it| jury.validator.tidy(&it.name, it.sample.input.as_bytes()));
        let (valid, refused): (Vec<_>, Vec<_>) = tidied.partition(Result::is_ok);
        if let (Some(Err(error)), None) = (refused.first(), &self.problem.condition) {
            let text = format!("a sample does not keep to the spec: {error:#}");
            jury.events.warn(Concern::Draft, text);
        }
        valid.into_iter().collect()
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
            ensure!(jury.setup.can_generate(), jury.setup.lack_of_inputs());
            if !jury.setup.guesses_inputs() {
                jury.generator.forecast(&recipe)?;
            }
            None
        };
        let has_an_end = self.cases.is_some() || self.exhaustive;
        Ok(Schedule {
            recipe,
            exhaustive,
            saved: Vec::new(),
            samples: Vec::new(),
            scope: if self.no_learn {
                Scope::Seeds
            } else {
                Scope::Derived
            },
            cases: self.cases,
            time: self.time.or((!has_an_end).then_some(USUAL_TIME)),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            jobs: self.problem.jobs(),
        })
    }
}

/// A faulty sample is for `pack` to report. A built-in's add nothing to its strategies.
fn samples_of_the_folder(jury: &Jury) -> Vec<String> {
    let materials = jury.setup.spec().and_then(|_| jury.setup.materials().ok());
    let samples = materials.iter().flat_map(|materials| &materials.samples);
    let tidied = samples.map(|test| jury.validator.tidy(&test.name, &test.input()?));
    tidied.flatten().collect()
}

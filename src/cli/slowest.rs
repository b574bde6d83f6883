use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueHint;
use whittle_generators::SizeRange;

use super::Outcome;
use super::console::Console;
use super::options::{FailureArgs, ProblemArgs, fresh_seed, parse_seed};
use crate::report::{json, text};
use crate::search::slowest::{self, Request};
use crate::units;
use crate::verdict::Verdict;

/// Find the input on which each program is slowest
#[derive(clap::Args)]
#[command(after_help = "\
Tries large random inputs, the hostile strategies (see `whittle list PROBLEM`), and edits that
make the program do more work. Answers are not checked.

Examples:
  whittle slowest \"n: 1..2e5; a[n]: 1..1e9\" sol.cpp
  whittle slowest input.spec sol.py Main.java --time-limit 1s --time 1m
  whittle slowest input.spec sol.cpp --where \"k = 1\"")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A source file, an executable, or a command in quotes
    #[arg(value_name = "PROGRAM", required = true, value_hint = ValueHint::FilePath, help_heading = None)]
    programs: Vec<String>,
    /// How long to search, for all the programs together
    #[arg(long, value_parser = units::parse_time, default_value = "30s")]
    time: Duration,
    /// Decides the search's choices [default: a random one]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    /// The largest size to try, and what a generator gets for {size} [default: the problem's largest]
    #[arg(long, value_name = "N")]
    size: Option<SizeRange>,
    /// Where inputs are saved
    #[arg(long, value_name = "DIR", default_value = "whittle-failures")]
    save: PathBuf,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.problem.jury_to_judge(console)?;
        slowest::check(&jury)?;
        let failures = FailureArgs {
            no_shrink: true,
            shrink_time: Duration::ZERO,
            save: self.save.clone(),
            json: self.json,
        };
        let session = failures.session(jury, &self.programs, &self.problem)?;
        let request = Request {
            seed: self.seed.unwrap_or_else(fresh_seed),
            size: self.size.map(|size| size.max),
            subtask: self.problem.subtask.clone(),
            time: self.time,
            jobs: self.problem.jobs(),
            folder: self.save,
        };
        let started = Instant::now();
        let (reports, error) = slowest::search(&session, &request);
        if self.json {
            let (seed, elapsed) = (request.seed, started.elapsed());
            console.json(json::of_slowest(
                &session,
                &reports,
                seed,
                elapsed,
                error.as_ref(),
            ))?;
        } else if !reports.is_empty() {
            console.print(&text::slowest(&reports))?;
        }
        let all_passed = reports.iter().all(|it| it.verdict() == Verdict::Accepted);
        error.map_or(Ok(Outcome::passed_if(all_passed)), Err)
    }
}

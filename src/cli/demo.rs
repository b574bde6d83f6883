//! A real stress run, on a solution in Rust: whoever built Whittle has that compiler.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use whittle_generators::Recipe;

use super::Outcome;
use super::console::Console;
use super::options::{FailureArgs, ProblemArgs};
use crate::files;
use crate::problem::FIXTURES;
use crate::report::text;
use crate::search::Fate;
use crate::search::stress::{self, Schedule, Scope, Shard};

const PROBLEM: &str = "maze";
const SOLUTION: &str = "misses_oom.rs";

pub fn run(console: &Console) -> Result<Outcome> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let source = FIXTURES.get_file(format!("{PROBLEM}/solutions/{SOLUTION}"));
    let path = folder.path().join(SOLUTION);
    files::write(
        &path,
        source.context("the demo's solution is missing")?.contents(),
    )?;
    console.print(&format!(
        "{SOLUTION} solves the problem `{PROBLEM}`, but has one bug. Looking for it, as with\n\n  \
         whittle stress {PROBLEM} {SOLUTION}"
    ))?;

    let problem = ProblemArgs {
        problem: PROBLEM.into(),
        ..ProblemArgs::default()
    };
    let failures = FailureArgs {
        shrink_time: Duration::from_secs(30),
        save: folder.path().into(),
        json: false,
        no_shrink: false,
    };
    let programs = [path.display().to_string()];
    let mut session = failures.session(problem.jury(console)?, &programs, &problem)?;
    let schedule = Schedule {
        recipe: Recipe {
            seed: 1,
            size: "12..25".parse().ok(),
            ..Recipe::default()
        },
        exhaustive: None,
        saved: Vec::new(),
        samples: Vec::new(),
        scope: Scope::Seeds,
        cases: Some(1000),
        time: None,
        shard: Shard::WHOLE,
        jobs: problem.jobs(),
    };
    let mut search = stress::search(&session.jury, &session.solutions(), &schedule);
    let mut reports = session.settle(&mut search);
    search.error.map_or(Ok(()), Err)?;
    match &mut reports[0].fate {
        // The temporary folder is about to go, so there is nothing to point to.
        Fate::Failed { finding, replay } => (finding.saved, *replay) = (None, None),
        Fate::DidNotCompile(error) => bail!("rustc could not build the demo:\n{error}"),
        Fate::Passed(_) | Fate::Undecided => bail!("the demo's bug was not found"),
    }
    let report = text::reports(&session.jury, &reports, "").unwrap_or_default();
    console.print(&format!(
        "\n{report}\n\nNow try it on a problem of your own:\n\n  \
         whittle stress 'n: 1..2e5; a[n]: -1e9..1e9' sol.cpp --ref brute.py"
    ))?;
    Ok(Outcome::Passed)
}

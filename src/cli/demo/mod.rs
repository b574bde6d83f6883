//! A real stress run that needs no compiler: the wrong solution is this executable in another role.

mod misses_oom;

use std::time::Duration;

use anyhow::{Context, Result, bail};
use whittle_generators::Recipe;

use super::Outcome;
use super::console::Console;
use super::options::{FailureArgs, ProblemArgs};
use crate::program::{Named, Source};
use crate::report::text;
use crate::search::Fate;
use crate::search::stress::{self, Schedule, Scope, Shard};

const PROBLEM: &str = "maze";
const SOLUTION: &str = "misses_oom.rs";
const ROLE: &str = "--internal-demo-solution";

/// In the process that stands for the wrong solution, this solves one case and never returns.
pub fn become_solution_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|word| word == ROLE) {
        misses_oom::main();
        std::process::exit(0);
    }
}

fn solution() -> Result<Named> {
    let whittle = std::env::current_exe().context("cannot find Whittle's own executable")?;
    let whittle = whittle
        .to_str()
        .with_context(|| format!("the path {} is not UTF-8; rename it", whittle.display()))?;
    Ok(Named {
        name: SOLUTION.into(),
        source: Source::Command(vec![whittle.into(), ROLE.into()]),
    })
}

pub fn run(console: &Console) -> Result<Outcome> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    console.print(&format!(
        "{SOLUTION} solves the problem `{PROBLEM}`, but has one bug. Looking for it, as with\n\n  \
         whittle stress {PROBLEM} {SOLUTION}"
    ))?;

    let problem = ProblemArgs {
        problem: PROBLEM.into(),
        // The bug is the point, also in a build that is not optimised.
        time_limit: Some(Duration::from_secs(20)),
        // A warm host would take a C compiler.
        cold: true,
        ..ProblemArgs::default()
    };
    let failures = FailureArgs {
        shrink_time: Duration::from_secs(30),
        save: folder.path().into(),
        json: false,
        no_shrink: false,
    };
    let mut session = failures.session_of(problem.jury(console)?, &[solution()?], &problem)?;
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
        Fate::Passed(_) | Fate::Undecided | Fate::DidNotCompile(_) => {
            bail!("the demo's bug was not found")
        }
    }
    let report = text::reports(&session.jury, &reports, "").unwrap_or_default();
    console.print(&format!(
        "\n{report}\n\nNow try it in a folder with your solution, a brute force and the samples:\n\n  \
         whittle stress sol.cpp --ref brute.py"
    ))?;
    Ok(Outcome::Passed)
}

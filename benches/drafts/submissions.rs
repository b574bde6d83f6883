//! `whittle stress` with no PROBLEM, on real submissions from ConDefects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use whittle_generators::Problem;

use crate::corpus::{Corpora, Labelled, Submission};
use crate::{Outcome, Tally};

/// Far less than the default search, so that hundreds of searches take minutes.
const STRESS: &str =
    "stress sol.py --ref ref.py --json --seed 1 --cases 400 --time 4s --shrink-time 1s";
/// So that no problem weighs much more than another.
const AUTHORS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Given {
    Samples,
    Statement,
}

enum Search {
    Passed,
    Found {
        input: String,
        is_warned: bool,
    },
    /// A program cannot run here, or the reference fails a sample as the tokens compare.
    Unfit(String),
}

pub fn measure(corpora: &Corpora, problems: &[Labelled]) -> Outcome {
    let [mut with_samples, mut with_statement, mut spared, mut unfit] =
        [(); 4].map(|()| Tally::default());
    for problem in problems {
        let authors = corpora.submissions(&problem.id, "Python", "py");
        let mut accepted: Vec<PathBuf> = Vec::new();
        for Submission { id, wrong, fixed } in authors.into_iter().take(AUTHORS) {
            let search = stress(problem, &wrong, &fixed, Given::Samples)?;
            if let Search::Unfit(cause) = search {
                unfit.add(&id, Some(cause));
                continue;
            }
            unfit.add(&id, None);
            with_samples.add(&id, miss(problem, search));
            let search = stress(problem, &wrong, &fixed, Given::Statement)?;
            with_statement.add(&id, miss(problem, search));
            if let Some(other) = accepted.last() {
                let blamed = match stress(problem, &fixed, other, Given::Samples)? {
                    Search::Found { input, is_warned } if !is_warned => Some(format!("{input:?}")),
                    _ => None,
                };
                spared.add(&id, blamed);
            }
            accepted.push(fixed);
        }
    }
    unfit.print(
        "wrong submissions whose fix passes the samples here",
        "none",
    );
    with_samples.print("of those, found on a valid input, with samples only", "80%");
    with_statement.print(
        "of those, found on a valid input, with the statement",
        "90%",
    );
    spared.print(
        "pairs of accepted submissions with no finding that lacks a warning",
        "98%",
    );
    Ok(())
}

fn miss(problem: &Labelled, search: Search) -> Option<String> {
    match search {
        Search::Passed => Some("not found".into()),
        Search::Unfit(cause) => Some(cause),
        Search::Found { input, .. } => {
            let fault = problem.truth.tidy(&input).err()?;
            Some(format!("invalid: {} in {input:.60?}", fault.message))
        }
    }
}

/// In a folder as `oj download` leaves it.
fn stress(problem: &Labelled, solution: &Path, reference: &Path, given: Given) -> Outcome<Search> {
    let folder = tempfile::tempdir()?;
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("test"))?;
    for (sample, number) in problem.samples.iter().zip(1..) {
        fs::write(at(&format!("test/sample-{number}.in")), &sample.input)?;
        if let Some(output) = &sample.output {
            fs::write(at(&format!("test/sample-{number}.out")), output)?;
        }
    }
    fs::copy(solution, at("sol.py"))?;
    fs::copy(reference, at("ref.py"))?;
    if given == Given::Statement {
        fs::copy(&problem.statement, at("statement.md"))?;
    }
    let output = Command::new(env!("CARGO_BIN_EXE_whittle"))
        .args(STRESS.split(' '))
        .current_dir(&folder)
        .output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let result = &report["results"][0];
    Ok(match (output.status.code(), result["input"].as_str()) {
        (Some(0), _) => Search::Passed,
        (Some(1), Some(input)) => Search::Found {
            input: input.into(),
            is_warned: result["assumes"]
                .as_array()
                .is_some_and(|all| !all.is_empty()),
        },
        _ => Search::Unfit(report["error"]["message"].to_string()),
    })
}

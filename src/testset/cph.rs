//! The samples that VS Code's cph saves for `A.cpp`, as JSON in `.cph/.A.cpp_HASH.prob`.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Test;
use super::files::{Files, split};
use crate::files::stem_of;

pub const FOLDER: &str = ".cph";
pub const ENDING: &str = ".prob";

#[derive(Deserialize)]
struct Problem {
    tests: Vec<Sample>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

pub fn tests(files: &Files) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for path in files.paths().filter(|path| path.ends_with(ENDING)) {
        let problem: Problem = serde_json::from_str(&files.text(path)?)
            .with_context(|| format!("cannot read {path}"))?;
        let source = split(path).1.trim_start_matches('.');
        let owner = stem_of(Path::new(source.rsplit_once('_').map_or(source, |it| it.0)));
        for (Sample { input, output }, number) in problem.tests.into_iter().zip(1..) {
            // A case that was typed in may have no expected output yet.
            let answer = (!output.is_empty()).then(|| output.into_bytes());
            tests.push(Test {
                sample: true,
                owner: Some(owner.clone()),
                ..Test::new(format!("{owner}-{number}"), input.into_bytes(), answer)
            });
        }
    }
    Ok(tests)
}

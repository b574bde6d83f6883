//! The samples that an editor saves in one file for `A.cpp`: cph's `.cph/.A.cpp_HASH.prob`, which
//! is JSON, and competitest's `A.testcases`, which is MessagePack.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Test;
use super::files::{Files, split};
use crate::files::{decode, extension_of, stem_of};

pub const CPH_FOLDER: &str = ".cph";

#[derive(Deserialize)]
#[serde(untagged)]
enum Bundle {
    Problem { tests: Vec<Entry> },
    Numbered(BTreeMap<u64, Entry>),
    Listed(Vec<Entry>),
}

#[derive(Deserialize)]
struct Entry {
    input: String,
    output: Option<String>,
}

pub fn is_bundle(name: &str) -> bool {
    ["prob", "testcases"].contains(&extension_of(name).as_str())
}

/// Each input, with its answer. A case that was typed in may have none yet.
pub fn unbundle(name: &str, bytes: &[u8]) -> Result<Vec<(String, Option<String>)>> {
    let bundle: Result<Bundle> = match extension_of(name).as_str() {
        "prob" => serde_json::from_str(&decode(name, bytes)?).map_err(Into::into),
        _ => rmp_serde::from_slice(bytes).map_err(Into::into),
    };
    let entries = match bundle.with_context(|| format!("cannot read the tests in {name}"))? {
        Bundle::Problem { tests } | Bundle::Listed(tests) => tests,
        Bundle::Numbered(tests) => tests.into_values().collect(),
    };
    let case = |entry: Entry| (entry.input, entry.output.filter(|it| !it.is_empty()));
    Ok(entries.into_iter().map(case).collect())
}

pub fn tests(files: &Files) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for path in files.paths().filter(|path| is_bundle(path)) {
        let source = stem_of(Path::new(split(path).1.trim_start_matches('.')));
        let owner = stem_of(Path::new(&source));
        let cases = unbundle(path, &files.require(path)?.read()?)?;
        for ((input, answer), number) in cases.into_iter().zip(1..) {
            tests.push(Test {
                sample: true,
                owner: Some(owner.clone()),
                ..Test::new(
                    format!("{owner}-{number}"),
                    input.into(),
                    answer.map(Into::into),
                )
            });
        }
    }
    Ok(tests)
}

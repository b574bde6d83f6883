//! Polygon: `problem.xml`, `tests/01` and `tests/01.a`.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use whittle_checkers::compare::Comparer;

use super::files::{Files, split};
use super::{
    Checking, Group, Protocol, Settings, Test, TestSet, file_io, refuse_interactive, seconds,
};
use crate::event::Note;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    #[serde(rename = "@short-name")]
    name: Option<String>,
    judging: Judging,
    assets: Assets,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Judging {
    #[serde(rename = "@input-file")]
    input_file: String,
    #[serde(rename = "@output-file")]
    output_file: String,
    testset: Vec<Listing>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Listing {
    #[serde(rename = "@name")]
    name: String,
    /// In milliseconds.
    time_limit: f64,
    memory_limit: Option<u64>,
    input_path_pattern: String,
    answer_path_pattern: String,
    tests: List<Entry>,
    groups: List<Subtask>,
}

/// The children of an element such as `<tests>`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct List<T: Default> {
    #[serde(rename = "$value")]
    items: Vec<T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    #[serde(rename = "@sample")]
    sample: bool,
    #[serde(rename = "@group")]
    group: String,
    #[serde(rename = "@points")]
    points: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subtask {
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@points")]
    points: Option<f64>,
    #[serde(rename = "@points-policy")]
    policy: String,
    dependencies: List<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Assets {
    checker: Checker,
    interactor: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Checker {
    #[serde(rename = "@name")]
    name: String,
    source: Option<Source>,
}

#[derive(Deserialize)]
struct Source {
    #[serde(rename = "@path")]
    path: String,
}

pub fn read(files: &Files) -> Result<TestSet> {
    let problem: Problem =
        quick_xml::de::from_str(&files.text("problem.xml")?).context("cannot read problem.xml")?;
    refuse_interactive(problem.assets.interactor.is_some())?;
    let listings = &problem.judging.testset;
    let main = listings.iter().find(|listing| listing.name == "tests");
    let listing = main.or(listings.first());
    let listing = listing.context("problem.xml has no <testset>")?;
    let tests = tests(listing, files)?;
    let groups = groups(listing, &tests);
    let mut set = TestSet::new(tests, groups);
    for other in listings.iter().filter(|other| other.name != listing.name) {
        let note = format!("the test set {:?} is left out", other.name);
        set.notes.push(Note::remark(note));
    }
    let checker = problem.assets.checker;
    set.settings = Settings {
        name: problem.name,
        time_limit: seconds(listing.time_limit / 1000.0),
        memory_limit: listing.memory_limit,
        io: file_io(&problem.judging.input_file, &problem.judging.output_file)?,
        checker: comparer(&checker.name).map(Checking::BuiltIn),
    };
    if let (None, Some(source)) = (&set.settings.checker, checker.source) {
        set.use_checker(files, Protocol::Testlib, &source.path)?;
    }
    Ok(set)
}

fn tests(listing: &Listing, files: &Files) -> Result<Vec<Test>> {
    let test = |(entry, number): (&Entry, usize)| {
        let path = numbered(&listing.input_path_pattern, number);
        let input = files
            .require(&path)
            .context("a test is not in the package; download Polygon's full package")?;
        let answer = files.get(&numbered(&listing.answer_path_pattern, number));
        Ok(Test {
            sample: entry.sample,
            ..Test::of_files(split(&path).1, input.clone(), answer.cloned())
        })
    };
    listing.tests.items.iter().zip(1..).map(test).collect()
}

fn groups(listing: &Listing, tests: &[Test]) -> Vec<Group> {
    let entries = &listing.tests.items;
    let members = |name: &str| -> Vec<_> {
        (0..entries.len())
            .filter(|&test| entries[test].group == name)
            .collect()
    };
    let mut groups = Vec::new();
    let mut alone = vec![true; entries.len()];
    for subtask in &listing.groups.items {
        if subtask.policy != "complete-group" {
            continue;
        }
        let own = members(&subtask.name);
        own.iter().for_each(|&test| alone[test] = false);
        let sum = own.iter().map(|&test| entries[test].points).sum();
        let mut group = Group {
            name: subtask.name.clone(),
            points: subtask.points.unwrap_or(sum),
            tests: own,
        };
        for dependency in &subtask.dependencies.items {
            group.require(members(&dependency.group));
        }
        groups.push(group);
    }
    let lone = (0..entries.len()).filter(|&test| alone[test]);
    groups.extend(lone.map(|test| Group::alone(tests, test, entries[test].points)));
    if groups.iter().all(|group| group.points == 0.0) {
        return vec![Group::of_all(tests.len())];
    }
    groups
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> String {
    let (before, rest) = pattern.split_once('%').unwrap_or((pattern, "d"));
    let (width, after) = rest.split_once('d').unwrap_or_default();
    let width = usize::from(width.parse::<u8>().unwrap_or(0));
    format!("{before}{number:0width$}{after}")
}

/// testlib's standard checkers need no compiler.
fn comparer(name: &str) -> Option<Comparer> {
    Some(match name.strip_prefix("std::")?.strip_suffix(".cpp")? {
        "wcmp" | "ncmp" | "hcmp" => Comparer::Tokens,
        "lcmp" => Comparer::Lines,
        "yesno" | "nyesno" => Comparer::NoCase,
        "rcmp4" => Comparer::Float(1e-4),
        "rcmp6" | "dcmp" => Comparer::Float(1e-6),
        "rcmp9" => Comparer::Float(1e-9),
        _ => return None,
    })
}

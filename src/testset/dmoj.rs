//! DMOJ and VNOJ: `init.yml`, which names tests in its own folder or in a zip there.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use whittle_checkers::compare::Comparer;

use super::files::{Files, split};
use super::{Group, Protocol, Test, TestSet, comparer_named, file_io, plain, refuse_interactive};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Init {
    archive: Option<String>,
    checker: Value,
    file_io: FileIo,
    interactive: Value,
    points: Value,
    /// A list of cases, or the patterns that find them.
    test_cases: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileIo {
    input: String,
    output: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    #[serde(rename = "in")]
    input: Option<String>,
    out: Option<String>,
    points: Option<f64>,
    batched: Vec<Case>,
    /// Earlier batches, counted from 1.
    dependencies: Vec<usize>,
}

impl Case {
    fn members(&self) -> &[Case] {
        match self.batched.is_empty() {
            true => std::slice::from_ref(self),
            false => &self.batched,
        }
    }
}

pub fn read(files: &Files) -> Result<TestSet> {
    let init: Init = files.yaml("init.yml")?;
    refuse_interactive(!init.interactive.is_null())?;
    let archive = init.archive.as_ref().map(|name| files.inner_zip(name));
    let archive = archive.transpose()?;
    let archive = archive.as_deref().unwrap_or(files);
    let mut set = if init.test_cases.is_array() {
        let cases = Vec::deserialize(&init.test_cases).context("cannot read init.yml")?;
        listed(&cases, init.points.as_f64(), [files, archive])?
    } else {
        TestSet::sharing_points(plain::tests(archive))
    };
    set.settings.io = file_io(&init.file_io.input, &init.file_io.output)?;
    apply_checker(&init.checker, files, &mut set)?;
    Ok(set)
}

fn listed(cases: &[Case], default_points: Option<f64>, places: [&Files; 2]) -> Result<TestSet> {
    let find = |name: &str| {
        let file = places[0].get(name).map_or(places[1].require(name), Ok);
        file.cloned()
    };
    let mut members: Vec<_> = cases.iter().flat_map(Case::members).collect();
    let input_of = |case: &Case| case.input.clone().unwrap_or_default();
    members.sort_by(|a, b| plain::natural(&input_of(a), &input_of(b)));
    members.dedup_by_key(|case| &case.input);
    let (mut tests, mut index_of) = (Vec::new(), HashMap::new());
    for case in members {
        let input = case.input.as_deref();
        let input =
            input.context("a case has no input file, and Whittle runs no DMOJ generator")?;
        let name = input.strip_suffix(".in").unwrap_or(input);
        let answer = case.out.as_deref().map(find).transpose()?;
        index_of.insert(&case.input, tests.len());
        tests.push(Test::of_files(name, find(input)?, answer));
    }
    let (mut groups, mut batches) = (Vec::new(), Vec::<Vec<usize>>::new());
    for case in cases {
        let own: Vec<_> = case
            .members()
            .iter()
            .map(|it| index_of[&it.input])
            .collect();
        let points = case.points.or(default_points).unwrap_or(1.0);
        let mut group = Group::alone(&tests, own[0], points);
        if !case.batched.is_empty() {
            group.name = format!("batch {}", batches.len() + 1);
            let earlier = |number: &usize| batches.get(number.checked_sub(1)?);
            let required = case.dependencies.iter().filter_map(earlier).flatten();
            group.require(required.copied().chain(own));
            batches.push(group.tests.clone());
        }
        groups.push(group);
    }
    Ok(TestSet::new(tests, groups))
}

fn apply_checker(checker: &Value, files: &Files, set: &mut TestSet) -> Result<()> {
    let name = checker["name"].as_str().or(checker.as_str());
    let arguments = &checker["args"];
    let sources = &arguments["files"];
    let mut sources = sources.as_array().into_iter().flatten().chain([sources]);
    let source = sources.find_map(|path| path.as_str().filter(|it| !split(it).1.ends_with(".h")));
    let comparer = match (
        name.unwrap_or("standard"),
        arguments["type"].as_str(),
        source,
    ) {
        // DMOJ's also minds line breaks; VNOJ's does not.
        ("standard", ..) => Comparer::Tokens,
        ("linecount" | "rstripped", ..) => Comparer::Lines,
        ("identical", ..) => Comparer::Exact,
        ("sorted", ..) => Comparer::UnorderedLines,
        ("unordered", ..) => Comparer::Unordered,
        ("floats" | "floatsabs" | "floatsrel", ..) => {
            let digits = arguments["precision"].as_u64().unwrap_or(6);
            comparer_named(&format!("float:1e-{digits}"))?
        }
        ("bridged", None | Some("default" | "testlib"), Some(source)) => {
            return set.use_checker(files, Protocol::Testlib, source);
        }
        ("bridged", Some("cms"), Some(source)) => {
            return set.use_checker(files, Protocol::Cms, source);
        }
        (name, ..) => {
            set.note_unusable_checker(name);
            return Ok(());
        }
    };
    set.use_comparer(comparer);
    Ok(())
}

//! Kattis, legacy and 2025-09, and DOMjudge: `problem.yaml` and a tree of groups under `data/`.

use std::ops::Range;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use whittle_checkers::compare::Comparer;

use super::files::{Files, split};
use super::{
    FULL_SCORE, Group, Protocol, Settings, Test, TestSet, comparer_named, mebibytes, plain,
    refuse_interactive, seconds,
};
use crate::files::extension_of;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    problem_format_version: String,
    #[serde(rename = "type")]
    kind: Value,
    validation: String,
    validator_flags: Value,
    limits: Limits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    memory: Option<f64>,
}

/// A legacy `testdata.yaml`. What a folder leaves out, it inherits.
#[derive(Default, Clone, Deserialize)]
#[serde(default)]
struct TestData {
    on_reject: Option<String>,
    grader_flags: Option<String>,
    accept_score: Option<Value>,
    output_validator_flags: Value,
}

/// A 2025-09 `test_group.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TestGroup {
    max_score: Value,
    score_aggregation: Option<String>,
    require_pass: Value,
    output_validator_args: Value,
}

pub fn read(files: &Files) -> Result<TestSet> {
    let problem: Problem = files.yaml("problem.yaml")?;
    let kinds = words(&problem.kind);
    let is = |kind: &str| kinds.iter().any(|it| it == kind) || problem.validation.contains(kind);
    refuse_interactive(is("interactive") || is("multi-pass"))?;
    let data = files.under("data/");
    let mut tests = plain::tests(&data);
    tests.retain(|test| test.name.starts_with("sample/") || test.name.starts_with("secret/"));
    let tree = Tree {
        data: &data,
        tests: &tests,
    };
    let groups = match problem.problem_format_version.as_str() {
        _ if !is("scoring") => vec![Group::of_all(tests.len())],
        "" | "legacy" | "legacy-icpc" => tree.legacy_groups("", &TestData::default())?,
        _ => tree.groups()?,
    };
    let mut flags = words(&problem.validator_flags);
    for folder in ["", "secret/"] {
        flags.extend(words(&tree.test_data(folder)?.output_validator_flags));
        flags.extend(words(&tree.test_group(folder)?.output_validator_args));
    }
    let mut set = TestSet::new(tests, groups);
    let time_limit = problem.limits.time_limit.or_else(|| domjudge_time(files));
    set.settings = Settings {
        time_limit: time_limit.and_then(seconds),
        memory_limit: problem.limits.memory.and_then(mebibytes),
        ..Settings::default()
    };
    set.use_comparer(comparer(&flags)?);
    let is_checker = |path: &&str| {
        path.starts_with("output_validator/")
            || (path.starts_with("output_validators/") && is("custom"))
    };
    let is_source = |path: &&str| !matches!(extension_of(path).as_str(), "" | "h" | "hpp" | "md");
    let checker_files: Vec<_> = files.paths().filter(is_checker).collect();
    match Vec::from_iter(checker_files.iter().copied().filter(is_source))[..] {
        _ if checker_files.is_empty() => {}
        [source] => set.use_checker(files, Protocol::Kattis, source)?,
        _ => set.note_unusable_checker(split(checker_files[0]).0),
    }
    Ok(set)
}

/// The folders under `data/`. A folder's name is empty or ends in `/`.
struct Tree<'a> {
    data: &'a Files,
    tests: &'a [Test],
}

impl Tree<'_> {
    fn test_data(&self, folder: &str) -> Result<TestData> {
        self.data.yaml(&format!("{folder}testdata.yaml"))
    }

    fn test_group(&self, folder: &str) -> Result<TestGroup> {
        self.data.yaml(&format!("{folder}test_group.yaml"))
    }

    /// The tests below a folder. They are sorted by path, so they stand together.
    fn span(&self, folder: &str) -> Range<usize> {
        let inside = |test: &Test| test.name.starts_with(folder);
        let start = self.tests.iter().position(inside).unwrap_or(0);
        let end = self.tests.iter().rposition(inside);
        start..end.map_or(0, |last| last + 1)
    }

    /// The folders and the tests that stand right in a folder, each with its tests.
    fn children(&self, folder: &str) -> Vec<(&str, Range<usize>)> {
        let mut children: Vec<(&str, Range<usize>)> = Vec::new();
        for index in self.span(folder) {
            let name = &self.tests[index].name;
            let Some(rest) = name.strip_prefix(folder) else {
                continue;
            };
            let end = rest.find('/').map_or(rest.len(), |slash| slash + 1);
            let child = &name[..folder.len() + end];
            match children.last_mut() {
                Some((last, span)) if *last == child => span.end = index + 1,
                _ => children.push((child, index..index + 1)),
            }
        }
        children
    }

    fn group(name: &str, points: f64, tests: Range<usize>) -> Group {
        let name = name.strip_prefix("secret/").unwrap_or(name);
        Group {
            name: name.trim_end_matches('/').to_owned(),
            points,
            tests: tests.collect(),
        }
    }

    fn legacy_groups(&self, folder: &str, parent: &TestData) -> Result<Vec<Group>> {
        let mut rules = self.test_data(folder)?;
        rules.on_reject = rules.on_reject.or(parent.on_reject.clone());
        rules.grader_flags = rules.grader_flags.or(parent.grader_flags.clone());
        rules.accept_score = rules.accept_score.or(parent.accept_score.clone());
        let flags = rules.grader_flags.as_deref().unwrap_or_default();
        let has = |flag| flags.split_whitespace().any(|it| it == flag);
        let points = rules.accept_score.as_ref().and_then(number).unwrap_or(1.0);
        let mut children = self.children(folder);
        children.retain(|(name, _)| !(*name == "sample/" && has("ignore_sample")));
        let start = children.first().map_or(0, |(_, span)| span.start);
        let (mut groups, mut least) = (Vec::new(), f64::INFINITY);
        for (name, span) in &children {
            let mut own = match name.ends_with('/') {
                true => self.legacy_groups(name, &rules)?,
                false => vec![Self::group(name, points, span.clone())],
            };
            least = least.min(super::total(own.iter()));
            for group in &mut own {
                if has("avg") {
                    group.points /= children.len() as f64;
                }
                if rules.on_reject.as_deref() != Some("continue") {
                    group.require(start..span.start);
                }
            }
            groups.append(&mut own);
        }
        if has("min") && !groups.is_empty() {
            return Ok(vec![Self::group(folder, least, self.span(folder))]);
        }
        Ok(groups)
    }

    fn groups(&self) -> Result<Vec<Group>> {
        let mut folders = self.children("secret/");
        if !folders.iter().all(|(name, _)| name.ends_with('/')) {
            folders = vec![("secret/", self.span("secret/"))];
        }
        let mut groups = Vec::new();
        for (folder, span) in &folders {
            let rules = self.test_group(folder)?;
            let even_share = f64::from(FULL_SCORE) / folders.len() as f64;
            let points = number(&rules.max_score).unwrap_or(even_share);
            let summed = match &rules.score_aggregation {
                Some(aggregation) => aggregation == "sum",
                None => *folder == "secret/",
            };
            let alone = |test| Group::alone(self.tests, test, points / span.len() as f64);
            let mut own = match summed {
                true => span.clone().map(alone).collect(),
                false => vec![Self::group(folder, points, span.clone())],
            };
            for required in words(&rules.require_pass) {
                let required = self.span(&format!("{required}/"));
                own.iter_mut().for_each(|it| it.require(required.clone()));
            }
            groups.append(&mut own);
        }
        Ok(groups)
    }
}

/// Flags come as one string or as a list.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.split_whitespace().map(Into::into).collect(),
        Value::Array(items) => items.iter().flat_map(words).collect(),
        other => vec![other.to_string()],
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

/// The nearest to the default validator with these flags.
fn comparer(flags: &[String]) -> Result<Comparer> {
    let has = |flag: &str| flags.iter().any(|it| it == flag);
    Ok(
        match flags.windows(2).find(|pair| pair[0].starts_with("float_")) {
            Some(pair) => comparer_named(&format!("float:{}", pair[1]))?,
            None if !has("case_sensitive") => Comparer::NoCase,
            None if has("space_change_sensitive") => Comparer::Exact,
            None => Comparer::Tokens,
        },
    )
}

fn domjudge_time(files: &Files) -> Option<f64> {
    let in_ini = || {
        let ini = files.text("domjudge-problem.ini").ok()?;
        let mut pairs = ini.lines().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim() == "timelimit")?;
        Some(value.to_owned())
    };
    let value = in_ini().or_else(|| files.text(".timelimit").ok())?;
    value.trim().trim_matches(['"', '\'']).parse().ok()
}

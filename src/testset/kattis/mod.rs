//! Kattis, legacy and 2025-09, and DOMjudge: `problem.yaml` and a tree of groups under `data/`.

mod current;
mod legacy;
mod validator;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::files::{Files, split};
use super::keys::{Harmless, items, number, words};
use super::settings::{mebibytes, seconds};
use super::{Test, TestSet, Timing, graders_at, plain};
use crate::units::MIB;
pub(super) use validator::entry_point;

const PROBLEM: &str = "problem.yaml";
const INI: &str = "domjudge-problem.ini";
const MEMORY_LIMIT: u64 = 2048 * MIB;
const OUTPUT_LIMIT: u64 = 8 * MIB;
const DOMJUDGE_TIME_LIMIT: Duration = Duration::from_secs(10);

/// The limits here are the jury's own, or margins that only the jury's solutions must keep.
const HARMLESS: Harmless = "name uuid version author credits source source_url license
    rights_owner embargo_until keywords allow_file_writing show_test_data_groups
    time_safety_margin time_limit_to_tle compilation_time compilation_memory validation_time
    validation_memory validation_output";
const HARMLESS_IN_INI: [&str; 8] = [
    "name",
    "short-name",
    "externalid",
    "probid",
    "color",
    "points",
    "allow_submit",
    "allow_judge",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    validation: Option<String>,
    validator_flags: Value,
    limits: Option<Limits>,
    #[serde(alias = "scoring")]
    grading: Option<Grading>,
    languages: Value,
    constants: Option<BTreeMap<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Multipliers,
    memory: Option<f64>,
    output: Option<f64>,
    validation_passes: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Grading {
    objective: String,
}

/// The folders under `data/`, as the scoring of either version needs them.
struct Tree<'a> {
    files: &'a Files,
    problem: &'a Problem,
    set: &'a mut TestSet,
    /// Each test's arguments for the output validator.
    arguments: Vec<Vec<String>>,
}

enum Child {
    Test(usize),
    /// Its name from `data/` on, which ends in `/`.
    Folder(String),
}

impl Problem {
    /// By its `type`, or by the words of its `validation`.
    fn is(&self, kind: &str) -> bool {
        let validation = self.validation.iter().flat_map(|it| it.split_whitespace());
        words(&self.kind)
            .iter()
            .map(String::as_str)
            .chain(validation)
            .any(|it| it == kind)
    }

    fn is_legacy(&self) -> bool {
        let version = self.problem_format_version.as_deref();
        version.is_none_or(|version| version.starts_with("legacy"))
    }

    /// The most times that a solution is run on one test.
    fn runs(&self) -> u32 {
        let stated = self.limits.as_ref().and_then(|it| it.validation_passes);
        match self.is("multi-pass") {
            true => stated.unwrap_or(2).clamp(2, super::MOST_RUNS),
            false => 1,
        }
    }

    /// With each `{{name}}` of a constant filled in.
    fn filled(&self, mut text: String) -> String {
        for (name, constant) in self.constants.iter().flatten() {
            let value = items(constant.get("value").unwrap_or(constant)).concat();
            text = text.replace(&format!("{{{{{name}}}}}"), &value);
            text = text.replace(&format!("{{{{{name}.value}}}}"), &value);
            for (variant, value) in constant.as_object().into_iter().flatten() {
                text = text.replace(&format!("{{{{{name}.{variant}}}}}"), &items(value).concat());
            }
        }
        text
    }
}

pub fn read(files: &Files, set: &mut TestSet) -> Result<()> {
    let problem: Problem = set.doubts.yaml(files, PROBLEM, HARMLESS)?;
    anyhow::ensure!(
        !problem.is("submit-answer"),
        "the problem's `type` is submit-answer, so there is no program to judge"
    );
    warn_of_the_rest(&problem, files, set);
    set.tests = tests(files);
    let has = |name: &str| {
        files
            .paths()
            .any(|path| path.starts_with("data/") && split(path).1 == name)
    };
    // Drafts of 2025-09 kept the legacy files for a long time.
    let is_draft = problem
        .problem_format_version
        .as_ref()
        .is_some_and(|it| it.starts_with("2023"));
    let is_legacy = problem.is_legacy() || (is_draft && !has(current::GROUP));
    let other = if is_legacy {
        current::GROUP
    } else {
        legacy::GROUP
    };
    if has(other) {
        set.doubts.unheeded(
            other,
            "this file, which is of another version of the format",
        );
    }
    let mut tree = Tree {
        files,
        problem: &problem,
        arguments: vec![words(&problem.validator_flags); set.tests.len()],
        set,
    };
    let scheme = if is_legacy {
        legacy::scheme(&mut tree)?
    } else {
        current::scheme(&mut tree)?
    };
    validator::apply(&problem, tree.arguments, files, set)?;
    let included = files.paths().filter(|path| path.starts_with("include/"));
    set.settings.graders = graders_at(files, &Vec::from_iter(included))?;
    set.scheme = scheme;
    set.settings.credit_passes = true;
    set.settings.scores_only_accepted = is_legacy;
    set.answer_with(files, accepted(files).first().copied())?;
    take_limits(&problem, files, set)
}

fn warn_of_the_rest(problem: &Problem, files: &Files, set: &mut TestSet) {
    let version = problem
        .problem_format_version
        .as_deref()
        .unwrap_or("legacy");
    if ![
        "legacy",
        "legacy-icpc",
        "2023-07",
        "2023-07-draft",
        "2025-09",
    ]
    .contains(&version)
    {
        set.doubts
            .unheeded(PROBLEM, &format!("`problem_format_version: {version}`"));
    }
    for kind in words(&problem.kind) {
        if !["pass-fail", "scoring", "interactive", "multi-pass"].contains(&kind.as_str()) {
            set.doubts.unheeded(PROBLEM, &format!("`type: {kind}`"));
        }
    }
    if problem
        .grading
        .as_ref()
        .is_some_and(|it| it.objective == "min")
    {
        set.doubts.warn(format!(
            "{PROBLEM}: the `objective` is min, so a lower score is better"
        ));
    }
    if words(&problem.languages).iter().any(|it| it != "all") {
        set.doubts.unheeded(PROBLEM, "`languages`");
    }
    if files.paths().any(|it| it.starts_with("static_validator/")) {
        set.doubts.unheeded("static_validator/", "this folder");
    }
    if files
        .paths()
        .any(|path| path.starts_with("data/") && path.contains(".files/"))
    {
        set.doubts.unheeded("data/", "the tests' `.files` folders");
    }
}

/// In natural order, samples first.
fn tests(files: &Files) -> Vec<Test> {
    let test = |path: &str| {
        let name = path.strip_prefix("data/")?.strip_suffix(".in")?;
        let is_judged = name.starts_with("sample/") || name.starts_with("secret/");
        let input = files
            .get(path)
            .filter(|_| is_judged && !name.contains(".files/"))?;
        let answer = ["ans", "out"]
            .iter()
            .find_map(|it| files.get(&format!("data/{name}.{it}")));
        Some(Test {
            sample: name.starts_with("sample/"),
            ..Test::of_files(name, input.clone(), answer.cloned())
        })
    };
    let mut tests: Vec<_> = files.paths().filter_map(test).collect();
    tests.sort_by(|a, b| plain::natural(&a.name, &b.name));
    tests
}

fn accepted(files: &Files) -> Vec<&str> {
    files.sources_in("submissions/accepted/", |_| true)
}

fn take_limits(problem: &Problem, files: &Files, set: &mut TestSet) -> Result<()> {
    let unstated = Limits::default();
    let limits = problem.limits.as_ref().unwrap_or(&unstated);
    set.settings.memory_limit = Some(limits.memory.and_then(mebibytes).unwrap_or(MEMORY_LIMIT));
    set.settings.output_limit = Some(limits.output.and_then(mebibytes).unwrap_or(OUTPUT_LIMIT));
    let domjudge = domjudge_time(files, set)?;
    set.settings.time_limit = limits.time_limit.and_then(seconds).or(domjudge);
    if set.settings.time_limit.is_some() || accepted(files).is_empty() {
        return Ok(());
    }
    let solutions = accepted(files).into_iter().map(|path| files.program(path));
    let multiplier = limits
        .time_multiplier
        .or(limits.time_multipliers.ac_to_time_limit);
    set.settings.timing = Some(Timing {
        solutions: solutions.collect::<Result<_>>()?,
        multiplier: multiplier.unwrap_or(if problem.is_legacy() { 5.0 } else { 2.0 }),
        step: limits
            .time_resolution
            .and_then(seconds)
            .unwrap_or(Duration::from_secs(1)),
    });
    Ok(())
}

fn domjudge_time(files: &Files, set: &mut TestSet) -> Result<Option<Duration>> {
    let text = |path| files.has(path).then(|| files.text(path)).transpose();
    let (ini, mut stated) = (text(INI)?, text(".timelimit")?);
    let lines = ini
        .iter()
        .flat_map(|ini| ini.lines())
        .filter(|line| !line.starts_with([';', '#']));
    for (key, value) in lines.filter_map(|line| line.split_once('=')) {
        match key.trim() {
            "timelimit" => stated = Some(value.to_owned()),
            key if HARMLESS_IN_INI.contains(&key) => {}
            key => set.doubts.unheeded(INI, &format!("`{key}`")),
        }
    }
    let stated = stated.and_then(|it| number(&it.trim().trim_matches(['"', '\'']).into()));
    Ok(stated
        .and_then(seconds)
        .or(ini.map(|_| DOMJUDGE_TIME_LIMIT)))
}

impl Tree<'_> {
    /// A file under `data/`.
    fn yaml<T: serde::de::DeserializeOwned + Default>(
        &mut self,
        name: &str,
        harmless: Harmless,
    ) -> Result<T> {
        let path = format!("data/{name}");
        if !self.files.has(&path) {
            return Ok(T::default());
        }
        let text = self.problem.filled(self.files.text(&path)?);
        self.set.doubts.yaml_text(&path, &text, harmless)
    }

    /// The tests at any depth below a folder.
    fn below(&self, folder: &str) -> Vec<usize> {
        let tests = &self.set.tests;
        (0..tests.len())
            .filter(|&test| tests[test].name.starts_with(folder))
            .collect()
    }

    /// What stands right in a folder, in the judge's order: that of plain text.
    fn children(&self, folder: &str) -> Vec<Child> {
        let child = |index: usize| {
            let rest = &self.set.tests[index].name[folder.len()..];
            match rest.split_once('/') {
                Some((name, _)) => (name.to_owned(), Child::Folder(format!("{folder}{name}/"))),
                None => (format!("{rest}.ans"), Child::Test(index)),
            }
        };
        let children: BTreeMap<_, _> = self.below(folder).into_iter().map(child).collect();
        children.into_values().collect()
    }
}

fn group_name(folder: &str) -> &str {
    let name = folder.trim_end_matches('/');
    name.strip_prefix("secret/").unwrap_or(name)
}

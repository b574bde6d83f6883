//! Hydro: `config.yaml`, in one folder with the tests.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;
use whittle_checkers::compare::{Breaks, Rules, Spaces};

use super::files::{File, Files, split};
use super::keys::{Harmless, items};
use super::scheme::{Aggregation, Member, Rounding, Scheme, require_chains};
use super::settings::{file_io, mebibytes, seconds};
use super::{
    Checking, FULL_SCORE, InteractorProtocol, MOST_RUNS, Protocol, Task, Test, TestSet, checker_at,
    interactor_at, plain, polygon,
};
use crate::units::MIB;

pub const SETTINGS: [&str; 2] = ["config.yaml", "config.yml"];

const TIME_LIMIT: Duration = Duration::from_secs(1);
const MEMORY_LIMIT: u64 = 256 * MIB;

/// From `manager` on, they concern only the types of problem that are refused.
const HARMLESS: Harmless = "detail validator judge_extra_files cases.id manager
    num_processes answers subType target";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    #[serde(rename = "type")]
    kind: Option<String>,
    multi_pass: u32,
    time: Value,
    memory: Value,
    filename: Option<String>,
    checker_type: Option<String>,
    checker: Value,
    interactor: Value,
    cases: Vec<Case>,
    subtasks: Vec<Subtask>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subtask {
    id: Option<u64>,
    #[serde(rename = "type")]
    kind: Option<Kind>,
    /// 0 is unset.
    score: f64,
    #[serde(rename = "if")]
    requires: Vec<u64>,
    time: Value,
    memory: Value,
    cases: Vec<Case>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Min,
    Max,
    Sum,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    input: Option<String>,
    output: Option<String>,
    /// 0 is unset.
    score: f64,
    time: Value,
    memory: Value,
    /// The test itself, when it was found by name.
    #[serde(skip)]
    found: Option<Test>,
}

/// Many programs have a `config.yaml`. Hydro's lists tests, or lies right beside them.
pub fn is_among(files: &Files) -> bool {
    let is_hydros = |path: &str| {
        let lists = |text: String| text.contains("subtasks:") || text.contains("cases:");
        let beside = || plain::tests(&files.under(split(path).0));
        files.text(path).is_ok_and(lists) || beside().iter().any(is_found)
    };
    files
        .paths()
        .filter(|path| SETTINGS.contains(&split(path).1))
        .any(is_hydros)
}

fn is_found(test: &Test) -> bool {
    test.answer.is_some() && !test.name.contains('/')
}

pub fn read_export(files: &Files, set: &mut TestSet) -> Result<()> {
    read(&files.under("testdata/"), set)
}

pub fn read(files: &Files, set: &mut TestSet) -> Result<()> {
    let path = SETTINGS[usize::from(!files.has(SETTINGS[0]))];
    let mut config: Config = set.doubts.yaml(files, path, HARMLESS)?;
    let interaction = match config.kind.as_deref().unwrap_or("default") {
        "default" => None,
        "interactive" => {
            let path = file_name(&config.interactor).context("there is no `interactor`")?;
            Some(interactor_at(files, InteractorProtocol::Testlib, path)?)
        }
        "communication" => bail!("Whittle does not follow Hydro's `type` communication"),
        other => bail!("the problem's `type` is {other}, so there is no program to judge here"),
    };
    set.settings.time_limit = Some(time(&config.time)?.unwrap_or(TIME_LIMIT));
    set.settings.memory_limit = Some(memory(&config.memory)?.unwrap_or(MEMORY_LIMIT));
    if config.checker_type.is_none() && !config.checker.is_null() {
        set.doubts_of_checker.warn(format!(
            "{path}: Hydro uses no `checker` without a `checker_type`"
        ));
    }
    if interaction.is_none() {
        set.settings.checker = Some(checking(&config, files, set)?);
    }
    let task = Task::new(interaction, config.multi_pass.min(MOST_RUNS));
    set.settings.task = Some(task).filter(|task| *task != Task::Batch);
    if let Some(name) = config.filename.as_ref().filter(|name| !name.is_empty()) {
        set.settings.io = file_io(&format!("{name}.in"), &format!("{name}.out"))?;
    }
    if !config.cases.is_empty() {
        config.subtasks = vec![Subtask {
            kind: Some(Kind::Sum),
            cases: config.cases,
            ..Subtask::default()
        }];
    } else if config.subtasks.iter().all(|it| it.cases.is_empty()) {
        config.subtasks = found_by_name(files, config.subtasks);
    }
    set.scheme = scheme(config.subtasks, files, set)?;
    Ok(())
}

/// `a2-1.in` is in subtask 2, which passes only as a whole. Other tests add up in subtask 1.
fn found_by_name(files: &Files, stated: Vec<Subtask>) -> Vec<Subtask> {
    let numbers = Regex::new(r"(\d+)[-_]\d+$").expect("the pattern is valid");
    let with_id = |subtask: Subtask| Some((subtask.id?, subtask));
    let mut subtasks: BTreeMap<_, _> = stated.into_iter().filter_map(with_id).collect();
    for test in plain::tests(files).into_iter().filter(is_found) {
        let id = numbers
            .captures(&test.name)
            .and_then(|it| it[1].parse().ok());
        let subtask = subtasks.entry(id.unwrap_or(1)).or_insert_with(|| Subtask {
            id: id.or(Some(1)),
            kind: id.is_none().then_some(Kind::Sum),
            ..Subtask::default()
        });
        subtask.cases.push(Case {
            found: Some(test),
            ..Case::default()
        });
    }
    subtasks.into_values().collect()
}

fn scheme(mut subtasks: Vec<Subtask>, files: &Files, set: &mut TestSet) -> Result<Scheme> {
    if subtasks.iter().all(|subtask| subtask.id.is_some()) {
        subtasks.sort_by_key(|subtask| subtask.id);
    }
    let ids: Vec<_> = subtasks
        .iter()
        .zip(1..)
        .map(|(it, place)| it.id.unwrap_or(place))
        .collect();
    let place_of = |id: &u64| ids.iter().position(|other| other == id);
    let places = |it: &Subtask| it.requires.iter().filter_map(place_of).collect();
    let depends: Vec<Vec<_>> = subtasks.iter().map(places).collect();
    let scores = shared_out(
        FULL_SCORE.into(),
        subtasks.iter().map(|it| it.score).collect(),
    );
    let mut groups = Vec::new();
    for ((subtask, id), score) in subtasks.into_iter().zip(&ids).zip(scores) {
        groups.push(group(subtask, id.to_string(), score, files, set)?);
    }
    require_chains(&mut groups, &depends);
    Ok(Scheme::sum(groups.into_iter().map(Member::Group).collect()))
}

fn group(
    subtask: Subtask,
    name: String,
    score: f64,
    files: &Files,
    set: &mut TestSet,
) -> Result<Scheme> {
    let stated = subtask.cases.iter().map(|case| case.score);
    let or_whole = |own: f64| if own == 0.0 { score } else { own };
    let (aggregation, scores) = match subtask.kind.unwrap_or(Kind::Min) {
        Kind::Sum => (Aggregation::Sum, shared_out(score, stated.collect())),
        Kind::Min => (
            Aggregation::Min,
            stated.map(|it| or_whole(it).min(score)).collect(),
        ),
        Kind::Max => (Aggregation::Max, stated.map(or_whole).collect()),
    };
    let mut members = Vec::new();
    for (case, score) in subtask.cases.into_iter().zip(scores) {
        let mut test = match case.found {
            Some(test) => test,
            None => listed(case.input, case.output, files)?,
        };
        test.terms.time = time(&case.time)?.or(time(&subtask.time)?);
        test.terms.memory = memory(&case.memory)?.or(memory(&subtask.memory)?);
        test.terms.worth = (score > 0.0).then_some(score);
        members.push(Member::test(set.tests.len(), score));
        set.tests.push(test);
    }
    let is_whole =
        |member: &Member| matches!(member, Member::Test { points, .. } if points.fract() == 0.0);
    Ok(Scheme {
        rounding: if members.iter().all(is_whole) {
            Rounding::MembersDown
        } else {
            Rounding::None
        },
        ..Scheme::new(name, aggregation, members)
    })
}

/// A file that a case leaves out is empty.
fn listed(input: Option<String>, output: Option<String>, files: &Files) -> Result<Test> {
    let find = |name: &Option<String>| match name.as_deref() {
        None | Some("" | "/dev/null") => Ok(File::empty()),
        Some(name) => files.require(name).cloned(),
    };
    let name = input
        .as_ref()
        .or(output.as_ref())
        .context("a case has neither `input` nor `output`")?;
    let name = name.strip_suffix(".in").unwrap_or(name);
    Ok(Test::of_files(name, find(&input)?, Some(find(&output)?)))
}

/// Those with no score share what is left of `total` in whole points, the last getting the odd ones.
fn shared_out(total: f64, mut scores: Vec<f64>) -> Vec<f64> {
    let left = (total - scores.iter().sum::<f64>()).max(0.0);
    let count = scores.iter().filter(|&&score| score == 0.0).count() as f64;
    for (place, score) in scores
        .iter_mut()
        .rev()
        .filter(|score| **score == 0.0)
        .enumerate()
    {
        *score = (left / count).floor() + f64::from(place as f64 + 1.0 <= left % count);
    }
    scores
}

fn checking(config: &Config, files: &Files, set: &mut TestSet) -> Result<Checking> {
    let by_line = |breaks, spaces| Ok(Checking::BuiltIn(Rules::of_lines(breaks, spaces).into()));
    let name = file_name(&config.checker);
    let protocol = match config.checker_type.as_deref().unwrap_or("default") {
        "default" => return by_line(Breaks::Inner, Spaces::AllButTrailing),
        "strict" => return by_line(Breaks::AllButLast, Spaces::All),
        "testlib" => Protocol::Testlib,
        "kattis" => Protocol::Kattis,
        "lemon" => Protocol::Lemon,
        other => return Ok(set.unusable_checker(&format!("which is of type {other}"))),
    };
    let name = name.context("`checker_type` needs a `checker`")?;
    Ok(match polygon::standard_checker(name) {
        Some(comparer) => Checking::BuiltIn(comparer),
        None if name.contains('.') || files.has(name) => {
            Checking::Program(checker_at(files, protocol, name)?)
        }
        None => set.unusable_checker(name),
    })
}

fn file_name(program: &Value) -> Option<&str> {
    program["file"].as_str().or(program.as_str())
}

fn time(value: &Value) -> Result<Option<Duration>> {
    let units = [
        ("", 1e-3),
        ("s", 1.0),
        ("ms", 1e-3),
        ("m", 1e-3),
        ("us", 1e-6),
        ("u", 1e-6),
    ];
    Ok(quantity(value, &units)?.and_then(seconds))
}

fn memory(value: &Value) -> Result<Option<u64>> {
    let (kib, gib) = (1.0 / 1024.0, 1024.0);
    let units = [
        ("", 1.0),
        ("k", kib),
        ("kb", kib),
        ("m", 1.0),
        ("mb", 1.0),
        ("g", gib),
        ("gb", gib),
    ];
    Ok(quantity(value, &units)?.and_then(mebibytes))
}

fn quantity(value: &Value, units: &[(&str, f64)]) -> Result<Option<f64>> {
    let text = items(value).concat().to_lowercase();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let scale = units
        .iter()
        .find(|(unit, _)| *unit == &text[digits.len()..]);
    match (digits.parse::<f64>(), scale) {
        _ if text.is_empty() => Ok(None),
        (Ok(number), Some((_, scale))) => Ok(Some(number * scale)),
        _ => bail!("cannot read the limit {value}; write it like 1s or 256m"),
    }
}

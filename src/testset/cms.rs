//! CMS's `italy_yaml`: `task.yaml`, `input/input0.txt` and `output/output0.txt`.

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;
use whittle_checkers::compare::Comparer;

use super::files::Files;
use super::{
    Checking, Group, Protocol, Settings, Test, TestSet, file_io, mebibytes, refuse_interactive,
    seconds,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Task {
    #[serde(alias = "nome_breve")]
    name: Option<String>,
    #[serde(alias = "timeout")]
    time_limit: Option<f64>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<f64>,
    #[serde(deserialize_with = "empty_if_null")]
    infile: Option<String>,
    #[serde(deserialize_with = "empty_if_null")]
    outfile: Option<String>,
    n_input: Option<usize>,
    total_value: Option<f64>,
    score_type: String,
    score_type_parameters: Value,
}

/// A bare `infile:` means standard input, but no key at all means `input.txt`.
fn empty_if_null<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(from)?.unwrap_or_default()))
}

pub fn read(files: &Files) -> Result<TestSet> {
    let task: Task = files.yaml("task.yaml")?;
    refuse_interactive(files.has("check/manager") || files.has("cor/manager"))?;
    let test = |number: usize| {
        let input = files.get(&format!("input/input{number}.txt"))?;
        let answer = files.get(&format!("output/output{number}.txt"));
        let name = number.to_string();
        Some(Test::of_files(name, input.clone(), answer.cloned()))
    };
    let mut set = TestSet::sharing_points((0..).map_while(test).collect());
    let count = set.tests.len();
    anyhow::ensure!(
        task.n_input.is_none_or(|stated| stated <= count),
        "input/input{count}.txt is missing"
    );
    let subtasks = match &task.score_type_parameters {
        Value::Array(subtasks) if task.score_type.starts_with("Group") => subtasks.clone(),
        _ if files.has("gen/GEN") => subtasks_in_gen(&files.text("gen/GEN")?),
        _ => Vec::new(),
    };
    let shared = task.total_value.map(|total| total / count as f64);
    if !subtasks.is_empty() {
        set.groups = groups(&subtasks, count).context("cannot read the subtasks")?;
    } else if let Some(points) = task.score_type_parameters.as_f64().or(shared) {
        set.groups.iter_mut().for_each(|it| it.points = points);
    }
    set.settings = Settings {
        name: task.name,
        time_limit: task.time_limit.and_then(seconds),
        memory_limit: task.memory_limit.and_then(mebibytes),
        io: file_io(
            task.infile.as_deref().unwrap_or("input.txt"),
            task.outfile.as_deref().unwrap_or("output.txt"),
        )?,
        checker: Some(Checking::BuiltIn(Comparer::Lines)),
    };
    let checkers = ["check/checker.cpp", "check/checker", "cor/correttore"];
    if let Some(checker) = checkers.iter().find(|path| files.has(path)) {
        set.use_checker(files, Protocol::Cms, checker)?;
    }
    Ok(set)
}

/// In the form of `score_type_parameters`.
fn subtasks_in_gen(text: &str) -> Vec<Value> {
    let mut subtasks: Vec<(f64, usize)> = Vec::new();
    for line in text.lines() {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            subtasks.push((points.trim().parse().unwrap_or(0.0), 0));
        } else if let Some((_, count)) = subtasks.last_mut()
            && (!arguments.trim().is_empty() || comment.trim().starts_with("COPY:"))
        {
            *count += 1;
        }
    }
    subtasks.iter().map(|it| serde_json::json!(it)).collect()
}

/// A subtask is its points, then a number of tests or a pattern over their three-digit names.
fn groups(subtasks: &[Value], count: usize) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    let mut next = 0;
    for subtask in subtasks {
        let tests = if let Some(pattern) = subtask[1].as_str() {
            let pattern = Regex::new(&format!("^(?:{pattern})"))?;
            (0..count)
                .filter(|test| pattern.is_match(&format!("{test:03}")))
                .collect()
        } else {
            let length = subtask[1].as_u64().context("one names no tests")? as usize;
            ensure!(length <= count - next, "they need more than {count} tests");
            next += length;
            (next - length..next).collect()
        };
        groups.push(Group {
            name: (groups.len() + 1).to_string(),
            points: subtask[0].as_f64().context("one has no points")?,
            tests,
        });
    }
    Ok(groups)
}

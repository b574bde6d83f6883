//! Themis: `Test01/SUM.INP` and `SUM.OUT`, with an optional `Settings.cfg`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use anyhow::{Context, Result};
use flate2::read::ZlibDecoder;
use serde::Deserialize;
use whittle_checkers::compare::Comparer;
use whittle_checkers::text;

use super::files::{Files, several_problems, split};
use super::{MIB, Test, TestSet, file_io, mebibytes, plain, seconds};
use crate::event::Note;

const SETTINGS: &str = "Settings.cfg";

/// Numbers are text here: a Vietnamese Windows writes `0,5`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Exam {
    #[serde(rename = "@Name")]
    name: Option<String>,
    #[serde(rename = "@InputFile")]
    input_file: String,
    #[serde(rename = "@UseStdIn")]
    use_stdin: String,
    #[serde(rename = "@OutputFile")]
    output_file: String,
    #[serde(rename = "@UseStdOut")]
    use_stdout: String,
    #[serde(rename = "@EvaluatorName")]
    evaluator: String,
    #[serde(rename = "@Mark")]
    mark: String,
    #[serde(rename = "@TimeLimit")]
    time_limit: String,
    #[serde(rename = "@MemoryLimit")]
    memory_limit: String,
    #[serde(rename = "TestCase")]
    cases: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    #[serde(rename = "@Name")]
    name: String,
    #[serde(rename = "@Mark")]
    mark: String,
    #[serde(rename = "@TimeLimit")]
    time_limit: String,
    #[serde(rename = "@MemoryLimit")]
    memory_limit: String,
}

/// Tests with no settings file. They are Themis's if each is an `.INP` in a folder of its own.
pub fn read_unmarked(files: &Files) -> Result<TestSet> {
    let mut tests = plain::tests(files);
    let mut problems = BTreeMap::new();
    for test in &tests {
        let (folder, stem) = split(&test.name);
        if folder.is_empty() || !files.has(&format!("{}.inp", test.name)) {
            return Ok(TestSet::sharing_points(tests));
        }
        let parent = split(folder.trim_end_matches('/')).0;
        problems.entry(stem.to_uppercase()).or_insert(parent);
    }
    let stems: Vec<_> = problems.keys().cloned().collect();
    let parents: BTreeSet<_> = problems.values().collect();
    if stems.len() > 1 && parents.len() == stems.len() {
        return Err(several_problems(&Vec::from_iter(problems.into_values())));
    }
    let [stem] = &stems[..] else {
        return Ok(TestSet::sharing_points(tests));
    };
    for test in &mut tests {
        test.name = split(&test.name).0.trim_end_matches('/').to_owned();
    }
    let mut set = TestSet::sharing_points(tests);
    set.settings.name = Some(stem.clone());
    set.settings.io = file_io(&format!("{stem}.INP"), &format!("{stem}.OUT"))?;
    Ok(set)
}

pub fn read(files: &Files) -> Result<TestSet> {
    let exam = exam(files);
    let named = exam.as_ref().map(|exam| named_tests(exam, files));
    let mut set = match named {
        Ok(tests) if !tests.is_empty() => TestSet::sharing_points(tests),
        _ => read_unmarked(files)?,
    };
    match exam {
        Ok(exam) => apply(exam, &mut set)?,
        Err(error) => set.notes.push(Note::remark(format!(
            "{SETTINGS} is left aside, with its limits and marks: {error:#}"
        ))),
    }
    Ok(set)
}

/// The folders that hold the input file which the settings name.
fn named_tests(exam: &Exam, files: &Files) -> Vec<Test> {
    let test = |path: &str| {
        let (folder, name) = path.split_once('/')?;
        let input = files
            .get(path)
            .filter(|_| name.eq_ignore_ascii_case(&exam.input_file))?;
        let answer = files.get(&format!("{folder}/{}", exam.output_file));
        Some(Test::of_files(folder, input.clone(), answer.cloned()))
    };
    let mut tests: Vec<_> = files.paths().filter_map(test).collect();
    tests.sort_by(|a, b| plain::natural(&a.name, &b.name));
    tests
}

fn exam(files: &Files) -> Result<Exam> {
    let bytes = files.require(SETTINGS)?.read()?;
    let mut xml = Vec::new();
    if text::clean(&bytes).starts_with(b"<") {
        xml = bytes.into_owned();
    } else {
        let mut decoder = ZlibDecoder::new(&bytes[..]).take(16 * MIB);
        decoder
            .read_to_end(&mut xml)
            .context("it is not compressed XML")?;
    }
    let xml = String::from_utf8_lossy(&text::clean(&xml)).into_owned();
    Ok(quick_xml::de::from_str(&xml)?)
}

fn apply(exam: Exam, set: &mut TestSet) -> Result<()> {
    let unless = |standard: &str, name| match standard.eq_ignore_ascii_case("true") {
        true => "",
        false => name,
    };
    set.settings.io = file_io(
        unless(&exam.use_stdin, exam.input_file.as_str()),
        unless(&exam.use_stdout, exam.output_file.as_str()),
    )?;
    for group in &mut set.groups {
        let mut cases = exam.cases.iter();
        let case = cases.find(|case| case.name.eq_ignore_ascii_case(&group.name));
        let mark = case.and_then(|case| number(&case.mark));
        group.points = mark.or(number(&exam.mark)).unwrap_or(group.points);
    }
    let mut loosest = |what: &str, common: &str, own: fn(&Case) -> &str| {
        let limits = exam.cases.iter().map(own);
        let mut limits: Vec<_> = limits
            .filter_map(|limit| number(limit).or(number(common)))
            .collect();
        limits.sort_by(f64::total_cmp);
        if limits.first() != limits.last() {
            set.notes.push(Note::remark(format!(
                "the tests have different {what} limits; the largest holds for all"
            )));
        }
        limits.pop().or(number(common))
    };
    let time = loosest("time", &exam.time_limit, |case| &case.time_limit);
    let memory = loosest("memory", &exam.memory_limit, |case| &case.memory_limit);
    set.settings.time_limit = time.and_then(seconds);
    set.settings.memory_limit = memory.and_then(mebibytes);
    set.settings.name = exam.name.or(set.settings.name.take());
    match exam.evaluator.get(..2).unwrap_or_default() {
        "" => {}
        "C1" | "C3" => set.use_comparer(Comparer::NoCase),
        "C2" => set.use_comparer(Comparer::Lines),
        "C4" => set.use_comparer(Comparer::Tokens),
        "C5" => set.use_comparer(Comparer::Exact),
        _ => set.note_unusable_checker(&exam.evaluator),
    }
    Ok(())
}

/// `None` for -1, which inherits the problem's value.
fn number(text: &str) -> Option<f64> {
    let value: f64 = text.trim().replace(',', ".").parse().ok()?;
    (value >= 0.0 && value.is_finite()).then_some(value)
}

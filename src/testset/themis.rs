//! Themis: `Test01/SUM.INP` and `SUM.OUT`, with an optional `Settings.cfg`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::ZlibDecoder;
use serde::Deserialize;
use whittle_checkers::compare::{Breaks, Comparer, Rules, Spaces};
use whittle_checkers::text;

use super::files::{Files, several_problems, split};
use super::scheme::{Member, Scheme};
use super::settings::{Rival, file_io, mebibytes, seconds};
use super::{Checking, FULL_SCORE, Protocol, Test, TestSet, checker_at, plain};
use crate::files::{extension_of, stem_of};
use crate::units::MIB;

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

/// The evaluator that most contests use, C1.
fn usual_evaluator() -> Comparer {
    Comparer::from(Rules {
        any_case: true,
        ..Rules::of_lines(Breaks::Inner, Spaces::None)
    })
}

fn rival() -> Rival {
    Rival {
        comparer: usual_evaluator(),
        warning: "the tests name no evaluator, so tokens are compared. Themis's usual one would \
                  ignore case and mind line breaks, which changes a verdict here. To choose, set \
                  this task's evaluator in Themis, or grade it alone with --checker",
    }
}

/// Tests with no settings file. They are Themis's if each is an `.INP` in a folder of its own.
pub fn read_unmarked(files: &Files, set: &mut TestSet) -> Result<()> {
    set.share_points(plain::tests(files));
    let is_inp = |test: &Test| files.has(&format!("{}.inp", test.name));
    set.settings.rival = set.tests.iter().all(is_inp).then(rival);
    let mut problems = BTreeMap::new();
    for test in &set.tests {
        let (folder, stem) = split(&test.name);
        if folder.is_empty() || !is_inp(test) {
            return Ok(());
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
        return Ok(());
    };
    for test in &mut set.tests {
        test.name = split(&test.name).0.trim_end_matches('/').to_owned();
    }
    set.settings.name = Some(stem.clone());
    set.settings.io = file_io(&format!("{stem}.INP"), &format!("{stem}.OUT"))?;
    Ok(())
}

pub fn read(files: &Files, set: &mut TestSet) -> Result<()> {
    let mut exam = match exam(files, set) {
        Ok(exam) => exam,
        Err(error) => {
            set.doubts.warn(format!(
                "{SETTINGS} is left aside, with its limits and marks: {error:#}"
            ));
            return read_unmarked(files, set);
        }
    };
    for names in [&mut exam.input_file, &mut exam.output_file] {
        if let Some((first, others)) = names.split_once('|') {
            set.doubts
                .unheeded(SETTINGS, &format!("the further files {others}"));
            *names = first.to_owned();
        }
    }
    set.tests = named_tests(&exam, files);
    if set.tests.is_empty() {
        read_unmarked(files, set)?;
    }
    apply(exam, files, set)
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

fn exam(files: &Files, set: &mut TestSet) -> Result<Exam> {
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
    set.doubts.xml(SETTINGS, &xml, "xmlns:xsi xmlns:xsd")
}

fn apply(exam: Exam, files: &Files, set: &mut TestSet) -> Result<()> {
    let unless = |standard: &str, name| match standard.eq_ignore_ascii_case("true") {
        true => "",
        false => name,
    };
    set.settings.io = file_io(
        unless(&exam.use_stdin, exam.input_file.as_str()),
        unless(&exam.use_stdout, exam.output_file.as_str()),
    )?;
    let even_share = f64::from(FULL_SCORE) / set.tests.len() as f64;
    let (mut members, unlisted) = (Vec::new(), Case::default());
    for (index, test) in set.tests.iter_mut().enumerate() {
        let case = exam
            .cases
            .iter()
            .find(|case| case.name.eq_ignore_ascii_case(&test.name));
        let case = case.unwrap_or(&unlisted);
        test.terms.time = number(&case.time_limit).and_then(seconds);
        test.terms.memory = number(&case.memory_limit).and_then(mebibytes);
        let mark = number(&case.mark).or(number(&exam.mark));
        members.push(Member::test(index, mark.unwrap_or(even_share)));
    }
    set.scheme = Scheme::sum(members);
    for case in &exam.cases {
        if !set
            .tests
            .iter()
            .any(|test| test.name.eq_ignore_ascii_case(&case.name))
        {
            set.doubts.warn(format!(
                "{SETTINGS} lists the test {}, which is missing",
                case.name
            ));
        }
    }
    set.settings.time_limit = number(&exam.time_limit).and_then(seconds);
    set.settings.memory_limit = number(&exam.memory_limit).and_then(mebibytes);
    set.settings.name = exam.name.or(set.settings.name.take());
    set.settings.rival = exam.evaluator.is_empty().then(rival);
    set.settings.checker = checking(&exam.evaluator, files, set)?;
    Ok(())
}

fn checking(evaluator: &str, files: &Files, set: &mut TestSet) -> Result<Option<Checking>> {
    let stem = stem_of(Path::new(evaluator)).to_lowercase();
    let comparer = match stem.as_str() {
        "" => return Ok(None),
        "c1lineswordsignorecase" => usual_evaluator(),
        "c2lineswordscase" => Comparer::Lines,
        "c3wordsignorecase" => Comparer::NoCase,
        "c4wordscase" => Comparer::Tokens,
        "c5binary" => Comparer::Exact,
        // Themis runs a Windows program. A source beside the tests serves on any system.
        _ => {
            let is_checker = |it: &str| it == stem || plain::is_checker_name(it);
            let mut programs = files.sources_in("", is_checker);
            if programs.len() != 1 && cfg!(windows) {
                // The settings may name the adapter that runs it, or hold the teacher's own path.
                let is_wanted = |path: &&str| {
                    let stem = stem_of(Path::new(path)).to_lowercase();
                    !path.contains('/') && extension_of(path) == "exe" && is_checker(&stem)
                };
                programs = files.paths().filter(is_wanted).collect();
            }
            return Ok(Some(match programs[..] {
                [source] if !stem.starts_with("c6") => {
                    Checking::Program(checker_at(files, Protocol::Themis, source)?)
                }
                _ => set.unusable_checker(evaluator),
            }));
        }
    };
    Ok(Some(Checking::BuiltIn(comparer)))
}

/// `None` for -1, which inherits the problem's value.
fn number(text: &str) -> Option<f64> {
    let value: f64 = text.trim().replace(',', ".").parse().ok()?;
    (value >= 0.0 && value.is_finite()).then_some(value)
}

//! CMS's `italy_yaml`: `task.yaml`, `input/input0.txt` and `output/output0.txt`.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use serde_json::{Value, json};
use whittle_checkers::compare::Comparer;

use super::files::{Files, split};
use super::keys::{Harmless, items};
use super::scheme::{Aggregation, Member, Rounding, Scheme};
use super::settings::{file_io, mebibytes, seconds};
use super::{
    Checking, FULL_SCORE, Interaction, InteractorProtocol, MOST_COPIES, Protocol, Test, TestSet,
    Wiring, checker_at, graders_at, interactor_at,
};

const TASK: &str = "task.yaml";

/// `score_mode` combines several submissions.
const HARMLESS: Harmless = "title nome version primary_language feedback_level public_testcases
    risultati score_mode token_mode token_max_number token_min_interval token_gen_initial
    token_gen_number token_gen_interval token_gen_max token_initial token_max token_total
    token_gen_time max_submission_number max_user_test_number min_submission_interval
    min_user_test_interval output_optional_testcases";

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
    score_type: Option<String>,
    score_type_parameters: Value,
    score_precision: Option<u8>,
    output_only: bool,
    num_processes: Option<u32>,
    user_io: Option<String>,
}

/// What `gen/GEN` lists.
struct Listing {
    count: usize,
    /// Points, and a number of tests.
    subtasks: Vec<(f64, usize)>,
}

/// A bare `infile:` means standard input, but no key at all means `input.txt`.
fn empty_if_null<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(from)?.unwrap_or_default()))
}

pub fn read(files: &Files, set: &mut TestSet) -> Result<()> {
    let mut task: Task = set.doubts.yaml(files, TASK, HARMLESS)?;
    ensure!(
        !task.output_only,
        "the task is `output_only`, so there is no program to judge"
    );
    settle_scoring(&mut task, files, set)?;
    set.tests = tests(files, task.n_input)?;
    set.scheme = scheme(&task, set).context("cannot read the subtasks")?;
    set.scheme.rounding = task
        .score_precision
        .map_or(Rounding::None, Rounding::Decimals);
    set.settings.name = task.name.take();
    set.settings.time_limit = task.time_limit.and_then(seconds);
    set.settings.memory_limit = task.memory_limit.and_then(mebibytes);
    if let Some(manager) = program(files, &["check/manager", "cor/manager"]) {
        return communicate(&task, manager, files, set);
    }
    set.settings.graders = graders_at(files, &lent(files, "grader"))?;
    set.answer_with(files, program(files, &["sol/solution", "sol/soluzione"]))?;
    set.settings.checker = Some(match program(files, &["check/checker", "cor/correttore"]) {
        Some(path) => Checking::Program(checker_at(files, Protocol::Cms, path)?),
        None => Checking::BuiltIn(Comparer::Lines),
    });
    set.settings.io = file_io(
        task.infile.as_deref().unwrap_or("input.txt"),
        task.outfile.as_deref().unwrap_or("output.txt"),
    )?;
    Ok(())
}

fn communicate(task: &Task, manager: &str, files: &Files, set: &mut TestSet) -> Result<()> {
    set.settings.graders = graders_at(files, &lent(files, "stub"))?;
    let wiring = match (task.user_io.as_deref(), &set.settings.graders) {
        (Some("std_io"), _) | (None, None) => Wiring::Standard,
        (Some("fifo_io"), _) | (None, Some(_)) => Wiring::Fifos,
        (Some(other), _) => bail!("`user_io` is {other}, not std_io or fifo_io"),
    };
    let copies = task.num_processes.unwrap_or(1);
    ensure!(
        (1..=MOST_COPIES).contains(&copies),
        "`num_processes` is not from 1 to {MOST_COPIES}"
    );
    set.settings.task = Some(super::Task::Interactive(Interaction {
        copies,
        wiring: Some(wiring),
        ..interactor_at(files, InteractorProtocol::Cms, manager)?
    }));
    Ok(())
}

/// The sources in `sol/` with this stem and, if there are any, the headers there.
fn lent<'a>(files: &'a Files, stem: &str) -> Vec<&'a str> {
    let mut paths = files.sources_in("sol/", |it| it == stem);
    let is_header = |path: &&str| {
        split(path).0 == "sol/"
            && [".h", ".hpp", "lib.pas"]
                .iter()
                .any(|it| path.ends_with(it))
    };
    if !paths.is_empty() {
        paths.extend(files.paths().filter(is_header));
    }
    paths
}

/// The first of these that is there. A source is preferred: a binary may be for another system.
fn program<'a>(files: &'a Files, paths: &[&'a str]) -> Option<&'a str> {
    paths.iter().find_map(|&path| {
        let (folder, name) = split(path);
        let source = files
            .sources_in(folder, |stem| stem == name)
            .into_iter()
            .next();
        source.or(files.has(path).then_some(path))
    })
}

/// The task's own scoring counts only when all three of its keys are there. Else `gen/GEN` rules.
fn settle_scoring(task: &mut Task, files: &Files, set: &mut TestSet) -> Result<()> {
    let stated = [
        task.score_type.is_some(),
        !task.score_type_parameters.is_null(),
    ];
    let has_listing = files.has("gen/GEN");
    if stated == [true; 2] && (task.n_input.is_some() || !has_listing) {
        return Ok(());
    }
    if stated != [false; 2] {
        set.doubts.warn(format!(
            "{TASK}: CMS heeds `score_type` and `score_type_parameters` only together and with \
             `n_input`, so they are left aside"
        ));
    }
    (task.score_type, task.score_type_parameters) = (None, Value::Null);
    if has_listing {
        let listing = listing(&files.text("gen/GEN")?)?;
        task.n_input = task.n_input.or(Some(listing.count));
        if !listing.subtasks.is_empty() {
            task.score_type = Some("GroupMin".into());
            task.score_type_parameters = json!(listing.subtasks);
        }
    }
    Ok(())
}

fn listing(text: &str) -> Result<Listing> {
    let (mut count, mut subtasks) = (0, Vec::new());
    for line in text.lines() {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let points = points.trim().parse();
            subtasks.push((
                points.with_context(|| format!("gen/GEN has no points in {line:?}"))?,
                0,
            ));
        } else if !arguments.trim().is_empty() || comment.trim().starts_with("COPY:") {
            count += 1;
            subtasks
                .last_mut()
                .into_iter()
                .for_each(|(_, own)| *own += 1);
        }
    }
    Ok(Listing { count, subtasks })
}

fn tests(files: &Files, stated: Option<usize>) -> Result<Vec<Test>> {
    let test = |number: usize| {
        let input = files.get(&format!("input/input{number}.txt"))?;
        let answer = files.get(&format!("output/output{number}.txt"));
        Some(Test::of_files(
            number.to_string(),
            input.clone(),
            answer.cloned(),
        ))
    };
    let tests: Vec<_> = (0..stated.unwrap_or(usize::MAX)).map_while(test).collect();
    let count = tests.len();
    ensure!(
        stated.is_none_or(|it| it == count),
        "input/input{count}.txt is missing"
    );
    Ok(tests)
}

fn scheme(task: &Task, set: &mut TestSet) -> Result<Scheme> {
    let count = set.tests.len();
    let parameters = &task.score_type_parameters;
    let multiplies = match task.score_type.as_deref().unwrap_or("Sum") {
        "Sum" => {
            let total = task.total_value.unwrap_or(FULL_SCORE.into());
            let points = parameters.as_f64().unwrap_or(total / count as f64);
            return Ok(Scheme::sum(Member::tests(0..count, points)));
        }
        "GroupMin" => false,
        "GroupMul" => true,
        other => {
            set.doubts.unheeded(TASK, &format!("`score_type: {other}`"));
            false
        }
    };
    let (mut members, mut next) = (Vec::new(), 0);
    for subtask in parameters.as_array().context("they are not a list")? {
        let field = |place: usize, key: &str| subtask.get(place).unwrap_or(&subtask[key]);
        let points = field(0, "max_score")
            .as_f64()
            .context("one has no points")?;
        let tests = chosen(field(1, "testcases"), &mut next, count)?;
        let name = (members.len() + 1).to_string();
        members.push(Member::Group(match multiplies {
            true => Scheme::new(
                name,
                Aggregation::Product(points),
                Member::tests(tests, 1.0),
            ),
            false => Scheme::worst_of(name, points, Member::tests(tests, points)),
        }));
    }
    Ok(Scheme::sum(members))
}

/// A subtask takes so many tests from `next` on, or those whose three-digit names it matches or lists.
fn chosen(choice: &Value, next: &mut usize, count: usize) -> Result<Vec<usize>> {
    let named = |is_chosen: &dyn Fn(&String) -> bool| {
        let tests: Vec<_> = (0..count)
            .filter(|test| is_chosen(&format!("{test:03}")))
            .collect();
        ensure!(!tests.is_empty(), "{choice} names no test");
        Ok(tests)
    };
    match choice {
        Value::String(pattern) => {
            let pattern = Regex::new(&format!("^(?:{pattern})"))?;
            named(&|name| pattern.is_match(name))
        }
        Value::Array(_) => {
            let names = items(choice);
            named(&|name| names.contains(name))
        }
        _ => {
            let Some(length) = choice.as_u64().map(|length| length as usize) else {
                bail!("one names no tests");
            };
            ensure!(length <= count - *next, "they need more than {count} tests");
            *next += length;
            Ok((*next - length..*next).collect())
        }
    }
}

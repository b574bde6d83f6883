//! Polygon: `problem.xml`, `tests/01` and `tests/01.a`.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use whittle_checkers::compare::Comparer;

use super::files::{Files, split};
use super::keys::Harmless;
use super::scheme::{Member, Scheme, require_chains};
use super::settings::{file_io, seconds};
use super::{
    Checking, Interaction, InteractorProtocol, Protocol, Task, Test, TestSet, Unit, checker_at,
    graders_at, interactor_at,
};

const PROBLEM: &str = "problem.xml";

/// How the tests and the jury's programs were made and tried, and what people are shown.
const HARMLESS: Harmless = "revision url names statements tutorials materials documents tags
    properties stresses executables validators validator programs cpu-name cpu-speed test-count
    output-path-pattern method cmd description from-file feedback-policy verify-input-output-for-statements
    checker.type binary copy checker.testset source.type solution.note extra-tags
    file.type file.for-types file.main stages attachments xmlns:xsi xmlns:xsd";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    #[serde(rename = "@short-name")]
    name: Option<String>,
    judging: Judging,
    files: Extras,
    assets: Assets,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Judging {
    #[serde(rename = "@input-file")]
    input_file: String,
    #[serde(rename = "@output-file")]
    output_file: String,
    #[serde(rename = "@run-count")]
    run_count: u32,
    #[serde(rename = "@treat-points-from-checker-as-percent")]
    points_are_percent: bool,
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
    answer_path_pattern: Option<String>,
    tests: List<Entry>,
    groups: List<Subtask>,
}

/// The children of an element such as `<tests>`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct List<T: Default> {
    #[serde(
        rename = "test",
        alias = "group",
        alias = "dependency",
        alias = "solution",
        alias = "file",
        alias = "asset"
    )]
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
    interactor: Option<Checker>,
    solutions: List<Solution>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    resources: List<Resource>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resource {
    #[serde(rename = "@path")]
    path: String,
    /// The kinds of program whose builds it joins.
    assets: List<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asset {
    #[serde(rename = "@name")]
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    #[serde(rename = "@tag")]
    tag: String,
    source: Option<Source>,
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

pub fn read(files: &Files, set: &mut TestSet) -> Result<()> {
    let Problem {
        name,
        judging,
        assets,
        files: extras,
    } = set.doubts.xml(PROBLEM, &files.text(PROBLEM)?, HARMLESS)?;
    ensure!(
        judging.run_count <= 1,
        "the problem runs a solution several times in Polygon's own way, which Whittle does not follow"
    );
    let listings = &judging.testset;
    let main = listings.iter().find(|listing| listing.name == "tests");
    let listing = main.or(listings.first());
    let listing = listing.context("problem.xml has no <testset>")?;
    for other in listings.iter().filter(|other| other.name != listing.name) {
        set.doubts.warn(format!(
            "{PROBLEM}: the test set {:?} is left out",
            other.name
        ));
    }
    set.tests = tests(listing, files)?;
    set.scheme = scheme(listing, set)?;
    set.settings.name = name;
    set.settings.time_limit = seconds(listing.time_limit / 1000.0);
    set.settings.memory_limit = listing.memory_limit;
    set.settings.io = file_io(&judging.input_file, &judging.output_file)?;
    let is_grader = |it: &&Resource| it.assets.items.iter().any(|it| it.name == "solution");
    let graders = extras.resources.items.iter().filter(is_grader);
    set.settings.graders = graders_at(files, &Vec::from_iter(graders.map(|it| &*it.path)))?;

    let has_points = set.tests.iter().any(|test| test.terms.worth.is_some());
    let unit = match judging.points_are_percent {
        true => Some(Unit::Percent),
        false => has_points.then_some(Unit::Points),
    };
    set.settings.checker = checking(assets.checker, unit, files, set)?;
    if let Some(interactor) = assets.interactor {
        let source = interactor.source.context("the interactor has no source")?;
        set.settings.task = Some(Task::Interactive(Interaction {
            unit,
            compares_log: set.settings.checker.is_some(),
            ..interactor_at(files, InteractorProtocol::Testlib, &source.path)?
        }));
        set.settings.io = None;
    }
    let main = assets.solutions.items.iter().find(|it| it.tag == "main");
    set.answer_with(
        files,
        main.and_then(|it| Some(it.source.as_ref()?.path.as_str())),
    )
}

fn checking(
    Checker { name, source }: Checker,
    unit: Option<Unit>,
    files: &Files,
    set: &mut TestSet,
) -> Result<Option<Checking>> {
    let standard = name
        .strip_prefix("std::")
        .and_then(|it| it.strip_suffix(".cpp"));
    Ok(match (standard.and_then(standard_checker), source) {
        (Some(comparer), _) => Some(Checking::BuiltIn(comparer)),
        (None, Some(source)) => {
            let mut checker = checker_at(files, Protocol::Testlib, &source.path)?;
            checker.unit = unit;
            Some(Checking::Program(checker))
        }
        (None, None) => (!name.is_empty()).then(|| set.unusable_checker(&name)),
    })
}

fn tests(listing: &Listing, files: &Files) -> Result<Vec<Test>> {
    let test = |(entry, number): (&Entry, usize)| {
        let path = numbered(&listing.input_path_pattern, number);
        let input = files
            .require(&path)
            .context("a test is not in the package; download Polygon's full package")?;
        let pattern = listing.answer_path_pattern.as_ref();
        let answer = pattern.and_then(|pattern| files.get(&numbered(pattern, number)));
        let mut test = Test::of_files(split(&path).1, input.clone(), answer.cloned());
        test.sample = entry.sample;
        test.terms.worth = (entry.points > 0.0).then_some(entry.points);
        Ok(test)
    };
    listing.tests.items.iter().zip(1..).map(test).collect()
}

fn scheme(listing: &Listing, set: &mut TestSet) -> Result<Scheme> {
    let (entries, subtasks) = (&listing.tests.items, &listing.groups.items);
    let place_of = |name: &str| subtasks.iter().position(|it| it.name == name);
    let each_test = |tests: Vec<usize>| {
        let members = tests
            .into_iter()
            .map(|test| Member::test(test, entries[test].points));
        Scheme::sum(members.collect())
    };
    let tests_at = |place| {
        Vec::from_iter((0..entries.len()).filter(|&test| place_of(&entries[test].group) == place))
    };
    let (mut groups, mut depends) = (Vec::new(), Vec::new());
    for (place, subtask) in subtasks.iter().enumerate() {
        let own = tests_at(Some(place));
        groups.push(match subtask.policy.as_str() {
            "complete-group" => {
                let sum = own.iter().map(|&test| entries[test].points).sum();
                let points = subtask.points.unwrap_or(sum);
                Scheme::worst_of(subtask.name.clone(), points, Member::tests(own, points))
            }
            "each-test" | "" => each_test(own),
            other => {
                set.doubts
                    .unheeded(PROBLEM, &format!("`points-policy` {other}"));
                each_test(own)
            }
        });
        let named = |it: &Entry| {
            place_of(&it.group)
                .with_context(|| format!("a group depends on {:?}, which is no group", it.group))
        };
        depends.push(
            subtask
                .dependencies
                .items
                .iter()
                .map(named)
                .collect::<Result<_>>()?,
        );
    }
    require_chains(&mut groups, &depends);
    groups.push(each_test(tests_at(None)));
    let scheme = Scheme::sum(groups.into_iter().map(Member::Group).collect());
    Ok(match scheme.max_score() == 0.0 {
        true => Scheme::pass_or_fail(Member::tests(0..entries.len(), 1.0)),
        false => scheme,
    })
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> String {
    let (before, rest) = pattern.split_once('%').unwrap_or((pattern, "d"));
    let (width, after) = rest.split_once('d').unwrap_or_default();
    let width = usize::from(width.parse::<u8>().unwrap_or(0));
    format!("{before}{number:0width$}{after}")
}

/// testlib's standard checkers need no compiler.
pub fn standard_checker(name: &str) -> Option<Comparer> {
    Some(match name {
        "wcmp" | "ncmp" | "hcmp" => Comparer::Tokens,
        "lcmp" => Comparer::Lines,
        "yesno" | "nyesno" => Comparer::NoCase,
        "rcmp4" => Comparer::Float(1e-4),
        "rcmp6" | "dcmp" => Comparer::Float(1e-6),
        "rcmp9" => Comparer::Float(1e-9),
        _ => return None,
    })
}

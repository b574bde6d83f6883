//! DMOJ and VNOJ: `init.yml`, which names tests in its own folder or in a zip there.

mod checker;
mod pattern;
mod task;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::files::{File, Files};
use super::keys::Harmless;
use super::scheme::{Member, OnFailure, Scheme, require_chains};
use super::settings::file_io;
use super::{Checking, Cleaning, Terms, Test, TestSet, plain};
use crate::units::MIB;
use checker::Site;

const INIT: &str = "init.yml";
const OUTPUT_LIMIT: u64 = 24 * MIB;

/// A generator's arguments matter only to a case that needs it, which is refused.
const HARMLESS: Harmless =
    "output_prefix_length unbuffered short_circuit generator_args generator_in";

/// The file itself, a batch or a case. What one leaves out, it takes from the one around it.
#[derive(Default, Clone, Deserialize)]
#[serde(default)]
struct Node {
    archive: Option<String>,
    file_io: Option<FileIo>,
    interactive: Value,
    communication: Value,
    signature_grader: Value,
    /// A list of cases, or the patterns that find them.
    test_cases: Value,
    pretest_test_cases: Vec<Node>,
    batched: Option<Vec<Node>>,
    /// Earlier batches, counted from 1.
    dependencies: Vec<usize>,
    #[serde(rename = "in")]
    input: Option<String>,
    out: Option<String>,
    points: Option<f64>,
    checker: Option<Value>,
    generator: Option<Value>,
    output_limit_length: Option<u64>,
    binary_data: Option<bool>,
}

#[derive(Default, Clone, Deserialize)]
#[serde(default)]
struct FileIo {
    input: String,
    output: String,
}

impl Node {
    fn within(mut self, outer: &Self) -> Self {
        self.input = self.input.or(outer.input.clone());
        self.out = self.out.or(outer.out.clone());
        self.points = self.points.or(outer.points);
        self.checker = self.checker.or(outer.checker.clone());
        self.generator = self.generator.or(outer.generator.clone());
        self.output_limit_length = self.output_limit_length.or(outer.output_limit_length);
        self.binary_data = self.binary_data.or(outer.binary_data);
        self
    }

    fn points(&self) -> f64 {
        self.points.unwrap_or(1.0)
    }

    /// A batch's cases, or the case itself.
    fn cases(&self) -> Vec<Self> {
        match &self.batched {
            Some(cases) => cases.iter().map(|case| case.clone().within(self)).collect(),
            None => vec![self.clone()],
        }
    }
}

pub fn read(files: &Files, set: &mut TestSet) -> Result<()> {
    let init: Node = set.doubts.yaml(files, INIT, HARMLESS)?;
    task::read(&init, files, set)?;
    let archive = init.archive.as_ref().map(|name| files.inner_zip(name));
    let archive = archive.transpose()?;
    let archive = archive.as_deref().unwrap_or(files);
    let listed: Vec<Node> = match init.test_cases.is_array() {
        true => set.doubts.part(INIT, &init.test_cases, HARMLESS)?,
        false => pattern::matched(&set.doubts.part(INIT, &init.test_cases, "")?, archive)?,
    };
    // A pretest is worth nothing, so failing one ends the judging.
    let pretests = init.pretest_test_cases.iter().map(|case| Node {
        points: Some(0.0),
        ..case.clone()
    });
    let entries: Vec<_> = pretests.chain(listed).map(|it| it.within(&init)).collect();

    let site = if init.file_io.is_some() {
        Site::Vnoj
    } else {
        Site::Unknown
    };
    let usual = checker::checking(init.checker.as_ref(), site, files, set)?;
    // DMOJ asks no checker after an interactor.
    let is_checked = set.settings.task.is_none();
    if is_checked {
        set.settings.rival = checker::rival(&usual);
        set.settings.checker = Some(usual);
    }
    set.settings.output_limit = Some(init.output_limit_length.unwrap_or(OUTPUT_LIMIT));
    set.settings.credit_passes = true;
    if let Some(io) = &init.file_io {
        set.settings.io = file_io(&io.input, &io.output)?;
    }

    let cases: Vec<_> = entries.iter().flat_map(Node::cases).collect();
    if entries.iter().chain(&cases).any(|it| it.file_io.is_some()) {
        set.doubts
            .unheeded(INIT, "a batch's or a case's own `file_io`");
    }
    let mut tests = Vec::new();
    for case in &cases {
        let mut test = test(case, [files, archive])?;
        if is_checked && case.checker != init.checker {
            test.terms.checker = Some(checker::checking(case.checker.as_ref(), site, files, set)?);
        }
        tests.push(test);
    }
    let indices = take_distinct(tests, &cases, set);
    set.scheme = scheme(&entries, indices)?;
    Ok(())
}

/// A file that a case leaves out is empty.
fn test(case: &Node, places: [&Files; 2]) -> Result<Test> {
    let is_whole = case.input.is_some() && case.out.is_some();
    ensure!(
        is_whole || case.generator.is_none(),
        "a case needs the `generator`, and Whittle runs no DMOJ generator"
    );
    let find = |name: &Option<String>| match name {
        Some(name) => places[0]
            .get(name)
            .map_or(places[1].require(name), Ok)
            .cloned(),
        None => Ok(File::empty()),
    };
    let name = case.input.as_ref().or(case.out.as_ref());
    let name = name.context("a case has neither `in` nor `out`")?;
    let name = name.strip_suffix(".in").unwrap_or(name);
    Ok(Test {
        terms: Terms {
            output: case.output_limit_length,
            worth: Some(case.points()).filter(|&points| points > 0.0),
            ..Terms::default()
        },
        cleaning: match case.binary_data {
            Some(true) => Cleaning::None,
            _ => Cleaning::EndingLine,
        },
        ..Test::of_files(name, find(&case.input)?, Some(find(&case.out)?))
    })
}

/// Gives the set its tests in natural order, one that several batches repeat only once.
/// Returns each case's place there.
fn take_distinct(tests: Vec<Test>, cases: &[Node], set: &mut TestSet) -> Vec<usize> {
    let mut tests: Vec<_> = tests.into_iter().zip(cases).enumerate().collect();
    tests.sort_by(|(_, (a, _)), (_, (b, _))| plain::natural(&a.name, &b.name));
    let (mut indices, mut last) = (vec![0; cases.len()], None);
    for (place, (test, case)) in tests {
        let checker = test
            .terms
            .checker
            .as_ref()
            .or(set.settings.checker.as_ref());
        let worth = test
            .terms
            .worth
            .filter(|_| !matches!(checker, Some(Checking::BuiltIn(_))));
        let kind = Some((
            &case.input,
            &case.out,
            &case.checker,
            test.terms.output,
            test.cleaning,
            worth,
        ));
        if kind != last {
            set.tests.push(test);
            last = kind;
        }
        indices[place] = set.tests.len() - 1;
    }
    indices
}

/// `indices` are those of the entries' cases, in order.
fn scheme(entries: &[Node], indices: Vec<usize>) -> Result<Scheme> {
    let mut indices = indices.into_iter();
    let (mut groups, mut depends, mut batches) = (Vec::new(), Vec::new(), Vec::new());
    for entry in entries {
        let cases = entry.cases().into_iter().zip(indices.by_ref());
        // A pretest's batch is worth nothing, whatever its cases say.
        let worth = |case: &Node| {
            if entry.points() == 0.0 {
                0.0
            } else {
                case.points()
            }
        };
        let members = cases
            .map(|(case, index)| Member::test(index, worth(&case)))
            .collect();
        let earlier = |number: &usize| {
            let place = number
                .checked_sub(1)
                .and_then(|it| batches.get(it).copied());
            place.with_context(|| {
                format!("`dependencies` names batch {number}, which is no earlier one")
            })
        };
        // DMOJ heeds them only in a batch.
        let numbers = entry
            .dependencies
            .iter()
            .filter(|_| entry.batched.is_some());
        depends.push(numbers.map(earlier).collect::<Result<Vec<usize>>>()?);
        if entry.batched.is_none() {
            groups.push(Scheme::sum(members));
            continue;
        }
        batches.push(groups.len());
        groups.push(Scheme {
            on_failure: OnFailure::ZeroRest,
            ..Scheme::worst_of(format!("batch {}", batches.len()), 0.0, members)
        });
    }
    require_chains(&mut groups, &depends);
    Ok(Scheme {
        on_failure: OnFailure::ZeroRestIfWorthless,
        ..Scheme::sum(groups.into_iter().map(Member::Group).collect())
    })
}

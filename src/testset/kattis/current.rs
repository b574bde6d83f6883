//! Scoring in 2025-09: `secret` holds either tests or one level of groups.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Child, Tree, group_name};
use crate::testset::FULL_SCORE;
use crate::testset::keys::{Harmless, items, number};
use crate::testset::scheme::{Aggregation, Member, Scheme, require_chains};

pub const GROUP: &str = "test_group.yaml";

const HARMLESS: Harmless = "input_validator_args input_visualizer_args output_visualizer_args
    static_validator_args full_feedback hint description";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Rules {
    max_score: Value,
    score_aggregation: Option<Kind>,
    require_pass: Value,
    output_validator_args: Option<Value>,
}

/// A test's own `.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    output_validator_args: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    PassFail,
    Sum,
    Min,
}

pub fn scheme(tree: &mut Tree) -> Result<Scheme> {
    rules(tree, "")?;
    rules(tree, "sample/")?;
    let secret = rules(tree, "secret/")?;
    let mut folders = Vec::new();
    let children = tree.children("secret/");
    for child in &children {
        if let Child::Folder(folder) = child
            && tree.files.has(&format!("data/{folder}{GROUP}"))
        {
            folders.push((folder.as_str(), rules(tree, folder)?));
        }
    }
    for index in 0..tree.arguments.len() {
        let case: Case = tree.yaml(&format!("{}.yaml", tree.set.tests[index].name), HARMLESS)?;
        if let Some(arguments) = &case.output_validator_args {
            tree.arguments[index] = items(arguments);
        }
    }
    let is_nested = |path: &str| {
        path.starts_with("data/") && path.ends_with(GROUP) && path.matches('/').count() > 3
    };
    if let Some(path) = tree.files.paths().find(|path| is_nested(path)) {
        tree.set.doubts.unheeded(path, "a group within a group");
    }
    if !tree.problem.is("scoring") {
        return Ok(Scheme::pass_or_fail(Member::tests(
            0..tree.arguments.len(),
            1.0,
        )));
    }
    ensure!(
        folders.is_empty() || folders.len() == children.len(),
        "data/secret has groups, so each test must be in a folder with a {GROUP}"
    );
    let most = match secret.max_score {
        Value::Null => Some(FULL_SCORE.into()),
        ref stated => number(stated),
    };
    let kind = secret.score_aggregation.unwrap_or(Kind::Sum);
    let mut scheme = of_tests(
        tree,
        "secret/",
        kind,
        most.filter(|_| folders.is_empty() || kind == Kind::PassFail),
    );
    if !folders.is_empty() {
        scheme.members = groups(tree, &folders, most)?;
        scheme.most = None;
    }
    for name in items(&secret.require_pass) {
        scheme.requires.extend(required(tree, &name)?);
    }
    Ok(scheme)
}

/// Reads a folder's file, and gives its arguments to the tests below.
fn rules(tree: &mut Tree, folder: &str) -> Result<Rules> {
    let rules: Rules = tree.yaml(&format!("{folder}{GROUP}"), HARMLESS)?;
    if let Some(arguments) = &rules.output_validator_args {
        for index in tree.below(folder) {
            tree.arguments[index] = items(arguments);
        }
    }
    Ok(rules)
}

fn groups(tree: &mut Tree, folders: &[(&str, Rules)], total: Option<f64>) -> Result<Vec<Member>> {
    let (mut groups, mut depends) = (Vec::new(), Vec::new());
    for (folder, rules) in folders {
        let mut most = number(&rules.max_score);
        if let (None, Some(total)) = (most, total) {
            tree.set.doubts.warn(format!(
                "data/{folder}{GROUP} lacks a `max_score`, so it gets an even share"
            ));
            most = Some(total / folders.len() as f64);
        }
        let mut group = of_tests(
            tree,
            folder,
            rules.score_aggregation.unwrap_or(Kind::PassFail),
            most,
        );
        let names = items(&rules.require_pass);
        for name in &names {
            group.requires.extend(required(tree, name)?);
        }
        let is_named = |&place: &usize| {
            names
                .iter()
                .any(|name| *name == folders[place].0.trim_end_matches('/'))
        };
        depends.push(Vec::from_iter((0..folders.len()).filter(is_named)));
        groups.push(group);
    }
    require_chains(&mut groups, &depends);
    Ok(groups.into_iter().map(Member::Group).collect())
}

/// With no `most`, the validator's scores have no bound.
fn of_tests(tree: &mut Tree, folder: &str, kind: Kind, most: Option<f64>) -> Scheme {
    let tests = tree.below(folder);
    let (aggregation, worth) = match kind {
        Kind::PassFail => (Aggregation::AllOrNothing(most.unwrap_or(0.0)), None),
        Kind::Sum => (Aggregation::Sum, most.map(|most| most / tests.len() as f64)),
        Kind::Min => (Aggregation::Min, most),
    };
    for &index in &tests {
        tree.set.tests[index].terms.worth = worth.filter(|&worth| worth > 0.0);
    }
    Scheme {
        most: (most.is_none() && kind != Kind::PassFail).then_some(f64::INFINITY),
        ..Scheme::new(
            group_name(folder),
            aggregation,
            Member::tests(tests, worth.unwrap_or(0.0)),
        )
    }
}

fn required(tree: &Tree, name: &str) -> Result<Vec<usize>> {
    let tests = tree.below(&format!("{name}/"));
    ensure!(
        name == "sample" || !tests.is_empty(),
        "`require_pass` names {name}, which is no group"
    );
    Ok(tests)
}

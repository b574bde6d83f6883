//! Cases that `init.yml` does not list, found by their files' names.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use regex_lite::{Regex, RegexBuilder};
use serde::Deserialize;

use super::Node;
use crate::testset::Files;

/// A name's last number is its case. One before that, if it starts a word, is its batch.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Patterns {
    input_format: Option<String>,
    output_format: Option<String>,
    /// For each batch or lone case, in order.
    case_points: Vec<f64>,
}

/// Of a batch or a case. Words come before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(u64),
}

#[derive(Default)]
struct Found {
    is_batch: bool,
    cases: BTreeMap<Label, Node>,
}

pub fn matched(patterns: &Patterns, archive: &Files) -> Result<Vec<Node>> {
    let mut found: BTreeMap<Label, Found> = BTreeMap::new();
    for (role, stated) in [
        ("in", &patterns.input_format),
        ("out", &patterns.output_format),
    ] {
        let pattern = regex(stated.as_deref().unwrap_or(NUMBERS))?;
        let has_role = |path: &&str| {
            let path = path.to_lowercase();
            stated.is_some() || path.starts_with(role) || path.contains(&format!(".{role}"))
        };
        for path in archive.paths().filter(has_role) {
            let Some(numbers) = pattern.captures(path) else {
                continue;
            };
            let [batch, case] =
                ["batch", "case"].map(|it| numbers.name(it).map(|it| label(it.as_str())));
            let case = case.with_context(|| format!("the pattern finds no `case` in {path}"))?;
            let entry = found
                .entry(batch.clone().unwrap_or(case.clone()))
                .or_default();
            entry.is_batch |= batch.is_some();
            let case = entry.cases.entry(case).or_default();
            *(if role == "in" {
                &mut case.input
            } else {
                &mut case.out
            }) = Some(path.to_owned());
        }
    }
    let (points, count) = (&patterns.case_points, found.len());
    ensure!(
        points.is_empty() || points.len() >= count,
        "`case_points` has too few numbers for {count} batches and cases"
    );
    let entry = |(place, found): (usize, Found)| {
        let mut cases: Vec<_> = found.cases.into_values().collect();
        // DMOJ would take the answer to be empty, and fail every program.
        if let Some(input) = cases
            .iter()
            .find_map(|case| case.input.as_ref().filter(|_| case.out.is_none()))
        {
            anyhow::bail!("no answer file matches {input}; set `output_format`, or list the cases");
        }
        let mut node = Node::default();
        match found.is_batch {
            true => node.batched = Some(cases),
            false => node = cases.remove(0),
        }
        node.points = points.get(place).copied();
        Ok(node)
    };
    found.into_values().enumerate().map(entry).collect()
}

fn regex(pattern: &str) -> Result<Regex> {
    let built = RegexBuilder::new(&format!("^(?:{pattern})"))
        .case_insensitive(true)
        .build();
    built.with_context(|| format!("cannot use the pattern {pattern}"))
}

fn label(text: &str) -> Label {
    text.parse()
        .map_or_else(|_| Label::Word(text.to_owned()), Label::Number)
}

//! What the chosen tests still miss: lines of the reference, and mutants of it.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::Bench;
use super::pool::Candidate;
use super::trials::{Fate, Trial};
use super::work::{Budget, SECOND, Work, leash};
use crate::package::model::PackedTest;
use crate::program::{Mutant, Probe};

const WATCHING: Work = 2 * SECOND;
const TRYING: Work = 3 * SECOND;

/// What hardening did. JSON has these names, so they never change.
#[derive(Clone, Serialize)]
pub struct Hardening {
    /// How many inputs the tests were chosen from.
    pub candidates: usize,
    /// The tests that the package would not have had without it.
    pub new_tests: usize,
    pub seconds: f64,
    /// `None` if the reference cannot be watched.
    #[serde(flatten)]
    pub remainder: Option<Remainder>,
}

/// What the tests still miss.
#[derive(Clone, Serialize)]
pub struct Remainder {
    /// The name of the reference's file.
    pub source: String,
    pub unreached_lines: Vec<u32>,
    /// The tests that were too costly to watch to their end. They may reach some of those lines.
    pub unwatched_tests: usize,
    /// How many mutants there are of the code that the tests run.
    pub mutants: usize,
    pub survivors: Vec<Mutant>,
    /// The tests that were too costly to try every survivor on.
    pub untried_tests: usize,
}

/// `known` are the candidates that became tests.
pub(super) fn audit(
    bench: &Bench,
    tests: &[PackedTest],
    known: &[Candidate],
) -> Result<Option<Remainder>> {
    let listing = bench.reference.and_then(|it| it.program.listing.as_ref());
    let (Some(probe), Some(listing)) = (&bench.probe, listing) else {
        return Ok(None);
    };
    let mut tests = Vec::from_iter(tests);
    tests.sort_by_key(|test| test.input.size);
    let mut unreached = probe.lines_of(0..probe.edge_count() as u32);
    // A closing brace holds the code that runs when an exception passes.
    let lines = Vec::from_iter(listing.text.lines());
    let has_words = |line: &&str| line.contains(char::is_alphanumeric);
    unreached.retain(|&line| lines.get(line as usize - 1).is_some_and(has_words));
    let mut left = Remainder {
        source: listing.name.clone(),
        unwatched_tests: strike_reached(bench, probe, &tests, known, &mut unreached)?,
        unreached_lines: Vec::from_iter(unreached),
        mutants: 0,
        survivors: Vec::new(),
        untried_tests: 0,
    };
    find_survivors(bench, &tests, known, &mut left)?;
    Ok(Some(left))
}

/// Takes out of `lines` those that the tests reach. Returns how many tests may reach more.
fn strike_reached(
    bench: &Bench,
    probe: &Probe,
    tests: &[&PackedTest],
    known: &[Candidate],
    lines: &mut BTreeSet<u32>,
) -> Result<usize> {
    let (mut budget, mut unwatched) = (Budget::new(WATCHING, 1.0), 0);
    let edges = known.iter().flat_map(|it| it.edges.iter().flatten());
    *lines = &*lines - &probe.lines_of(edges.copied());
    for test in tests {
        let is_known = |it: &Candidate| it.edges.is_some() && it.input.hash == test.input.hash;
        if lines.is_empty() || known.iter().any(is_known) {
            continue;
        }
        let steps = bench.rates.steps_in(budget.left() / 2);
        let trace = match budget.left() > bench.rates.running(test.input.size, 0) {
            true => probe.watch(&test.input.bytes()?, leash(steps))?,
            false => None,
        };
        unwatched += usize::from(trace.as_ref().is_none_or(|it| it.is_over_budget));
        if let Some(trace) = trace {
            budget.spend(bench.rates.running(test.input.size, trace.cost));
            *lines = &*lines - &probe.lines_of(trace.edges.iter().map(|edge| edge.0));
        }
    }
    Ok(if lines.is_empty() { 0 } else { unwatched })
}

fn find_survivors(
    bench: &Bench,
    tests: &[&PackedTest],
    known: &[Candidate],
    left: &mut Remainder,
) -> Result<()> {
    let Some(mutants) = &bench.mutants else {
        return Ok(());
    };
    let mut killed = BTreeSet::from_iter(known.iter().flat_map(|it| it.kills.clone()));
    let (mut met, mut budget) = (killed.clone(), Budget::new(TRYING, 1.0));
    for (done, test) in tests.iter().enumerate() {
        left.untried_tests = tests.len() - done;
        let Some(trial) = Trial::new(bench, &test.input, budget.left() / 2, &mut budget)? else {
            break;
        };
        let mut due = trial.survey.exposed.clone();
        due.retain(|mutant| !killed.contains(mutant));
        let fates = trial.run(&due, &mut budget)?;
        killed.extend(
            due.iter()
                .zip(&fates)
                .filter(|it| *it.1 != Fate::Survives)
                .map(|it| *it.0),
        );
        if fates.len() < due.len() {
            met.extend(&killed);
            break;
        }
        met.extend(trial.survey.met);
        left.untried_tests -= 1;
    }
    left.mutants = met.len();
    let survivors = met.difference(&killed);
    left.survivors = survivors.map(|&at| mutants.list()[at].clone()).collect();
    left.survivors.sort_by_key(|it| it.line);
    Ok(())
}

//! Which subtask each test belongs to, and which subtasks hold the tests of others.

use std::cmp::Reverse;

use anyhow::{Result, bail, ensure};
use whittle_checkers::text::nearest;

use super::design::{Brief, Design};
use super::model::PackedTest;
use crate::event::Concern;
use crate::jury::Jury;
use crate::parallel;
use crate::problem::Setup;
use crate::testset::Test;
use crate::testset::manifest::{Provenance, ScoredSubtask, Scoring};
use crate::units;

/// The subtask that a hand-made test's folder names, in any letter case.
pub fn named_by_folder(jury: &Jury, test: &Test) -> Option<usize> {
    let (folder, _) = test.path().split_once(['/', '\\'])?;
    let names = jury.setup.subtasks.iter().map(|it| it.name.as_str());
    let found = (names.clone().position(|name| name == folder))
        .or_else(|| names.clone().position(|it| it.eq_ignore_ascii_case(folder)));
    if let (None, Some(guess)) = (found, nearest(folder, names)) {
        jury.events.note(format!(
            "the tests' folder {folder} names no subtask, so its tests go by their bounds; \
             did you mean {guess}?"
        ));
    }
    found
}

/// Whether a test may stand in a subtask. `named` is the one that the test names.
fn fits(jury: &Jury, input: &str, named: Option<usize>, subtask: usize) -> Result<bool> {
    let name = &jury.setup.subtasks[subtask].name;
    if named == Some(subtask) || jury.setup.is_closed(name) {
        return Ok(named == Some(subtask));
    }
    let objection = jury.validator.objection("the test", input, Some(name))?;
    Ok(objection.is_none())
}

/// Whether a test is among those that `--subtask` keeps.
pub fn is_kept(jury: &Jury, brief: &Brief, input: &str, named: Option<usize>) -> Result<bool> {
    let Some(kept) = (brief.subtask.as_deref()).and_then(|name| jury.setup.subtask_at(name)) else {
        return Ok(true);
    };
    for subtask in [vec![kept], stated_scoring(&jury.setup).included_by(kept)].concat() {
        if fits(jury, input, named, subtask)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// With only the inclusions that the setter wrote down.
pub fn stated_scoring(setup: &Setup) -> Scoring {
    let subtasks = setup.subtasks.iter().map(|subtask| {
        let rules = setup.subtask_rules.get(&subtask.name);
        ScoredSubtask {
            includes: rules.and_then(|it| it.includes.clone()).unwrap_or_default(),
            ..subtask.into()
        }
    });
    Scoring {
        subtasks: subtasks.collect(),
        nested: false,
    }
}

/// A test stays in the subtask that it names. When the subtasks' bounds nest, any other goes to
/// the tightest that it is valid for, and counts in all the looser ones. Otherwise it stays in
/// the subtask that it was made for, or else goes where it counts most often.
pub fn arrange(jury: &Jury, tests: &[PackedTest], brief: &Brief) -> Result<Design> {
    let setup = &jury.setup;
    if !brief.is_scored(setup) {
        let unscored = |test: &PackedTest| PackedTest {
            subtask: None,
            ..test.clone()
        };
        return Ok(Design {
            tests: tests.iter().map(unscored).collect(),
            scoring: Scoring::default(),
        });
    }
    let subtasks = 0..setup.subtasks.len();
    let (mut tests, secret): (Vec<_>, Vec<_>) = tests.iter().cloned().partition(|it| it.sample);
    let fitting = parallel::map(brief.safe_jobs(), &secret, |test| -> Result<Vec<bool>> {
        let input = test.input.text()?;
        let fits = |subtask| fits(jury, &input, test.subtask, subtask);
        subtasks.clone().map(fits).collect()
    })?;
    warn_if_all_alike(jury, &secret, &fitting);

    let mut scoring = stated_scoring(setup);
    let is_stated = setup.subtask_rules.values().any(|it| it.includes.is_some());
    scoring.nested = !is_stated && do_nest(&secret, &fitting, subtasks.len());
    let included = Vec::from_iter(subtasks.clone().map(|it| scoring.included_by(it)));
    for (test, fits) in secret.into_iter().zip(fitting) {
        let home = match scoring.nested {
            true => tightest(&fits),
            false => made_for(setup, &test).or_else(|| most_counted(&fits, &included)),
        };
        let Some(home) = test.subtask.or(home) else {
            match test.origin {
                Provenance::Seed(_) | Provenance::Derived { .. } => continue,
                _ => bail!(homeless(setup, &test)),
            }
        };
        for holder in subtasks.clone().filter(|&it| !fits[it]) {
            if included[holder].contains(&home) {
                check_inclusion(jury, &test, home, holder)?;
            }
        }
        let subtask = Some(home);
        tests.push(PackedTest { subtask, ..test });
    }
    tests.sort_by_key(|test| test.subtask);
    ensure_none_is_empty(setup, &tests)?;
    // Judges have plainer ways to say that each holds all those before it.
    scoring.nested |= subtasks.len() > 1 && subtasks.into_iter().all(|it| included[it].len() == it);
    Ok(Design { tests, scoring })
}

fn tightest(fits: &[bool]) -> Option<usize> {
    fits.iter().position(|&fits| fits)
}

/// Whether each subtask is looser than the one before, and would have a test of its own.
fn do_nest(tests: &[PackedTest], fitting: &[Vec<bool>], count: usize) -> bool {
    let pairs = || tests.iter().zip(fitting);
    let is_needed = |subtask| {
        pairs().any(|(_, fits)| tightest(fits) == subtask)
            && pairs().any(|(test, fits)| test.subtask.or(tightest(fits)) == subtask)
    };
    fitting.iter().all(|fits| fits.is_sorted()) && (0..count).map(Some).all(is_needed)
}

fn made_for(setup: &Setup, test: &PackedTest) -> Option<usize> {
    setup.subtask_at(test.origin.subtask()?)
}

/// Of equals, the last, which is the loosest.
fn most_counted(fits: &[bool], included: &[Vec<usize>]) -> Option<usize> {
    let holders = |subtask| included.iter().filter(|it| it.contains(&subtask)).count();
    let fitting = (0..fits.len()).rev().filter(|&subtask| fits[subtask]);
    fitting.min_by_key(|&subtask| Reverse(holders(subtask)))
}

fn homeless(setup: &Setup, test: &PackedTest) -> String {
    let origin = &test.origin;
    match setup.subtasks.iter().find(|it| setup.is_closed(&it.name)) {
        Some(closed) => format!(
            "the test from {origin} is in no subtask; move it to a subtask's own `script`, or to \
             a folder named after one, such as {}/",
            closed.name
        ),
        None => format!("the test from {origin} is valid for no subtask; add one that holds it"),
    }
}

/// A program that is right within `holder`'s bounds must not lose its points to `home`'s tests.
fn check_inclusion(jury: &Jury, test: &PackedTest, home: usize, holder: usize) -> Result<()> {
    let [home, holder] = [home, holder].map(|it| &jury.setup.subtasks[it].name);
    let input = test.input.text()?;
    let Some(objection) = jury.validator.objection("it", &input, Some(holder))? else {
        return Ok(());
    };
    let fault =
        format!("subtask {holder} includes {home}, but not every test of {home} is valid for it");
    ensure!(
        (jury.problem()).is_none_or(|it| it.validate(&input, Some(holder)).is_ok()),
        "{fault}. The test from {}: {objection}",
        test.origin
    );
    // Judges also let a subtask depend on one that is no part of it.
    jury.events.warn(Concern::Tests, fault);
    Ok(())
}

fn warn_if_all_alike(jury: &Jury, tests: &[PackedTest], fitting: &[Vec<bool>]) {
    let setup = &jury.setup;
    if tests.iter().all(|test| test.subtask.is_some()) {
        return;
    }
    if setup.subtasks.len() > 1 && fitting.iter().flatten().all(|&fits| fits) {
        let text = "every test is valid for every subtask, so none is harder than another";
        jury.events.warn(Concern::Tests, text);
    }
    for (subtask, index) in setup.subtasks[..setup.subtasks.len() - 1].iter().zip(0..) {
        let name = &subtask.name;
        let is_unguarded = subtask.bounds.is_empty() && setup.validator.is_none();
        if is_unguarded
            && !setup.is_closed(name)
            && tests.iter().any(|it| it.subtask == Some(index))
        {
            let text = format!(
                "subtask {name} has no bounds, so any generated test may count in it; to keep it \
                 to its own tests, give it `generate = false`"
            );
            jury.events.warn(Concern::Tests, text);
        }
    }
}

fn ensure_none_is_empty(setup: &Setup, tests: &[PackedTest]) -> Result<()> {
    for (index, subtask) in setup.subtasks.iter().enumerate() {
        let name = &subtask.name;
        let advice = match setup.is_closed(name) || !setup.can_generate() {
            true => format!("give it a `script`, or put one in the tests' folder {name}/"),
            false => "raise --count, or give --no-subtasks".into(),
        };
        ensure!(
            tests.iter().any(|test| test.subtask == Some(index)),
            "subtask {name} has no test among these {}; {advice}",
            units::counted(tests.len() as u64, "test"),
        );
    }
    Ok(())
}

/// For a judge whose subtasks cannot name others: each gets copies of the tests that it includes.
pub fn spelled_out(design: Design) -> Design {
    let Design { tests, mut scoring } = design;
    if scoring.nested {
        return Design { tests, scoring };
    }
    let mut spelled = Vec::from_iter(tests.iter().filter(|it| it.subtask.is_none()).cloned());
    for holder in 0..scoring.subtasks.len() {
        let held = [scoring.included_by(holder), vec![holder]].concat();
        let is_held = |test: &&PackedTest| test.subtask.is_some_and(|it| held.contains(&it));
        spelled.extend(tests.iter().filter(is_held).map(|test| PackedTest {
            subtask: Some(holder),
            ..test.clone()
        }));
    }
    for subtask in &mut scoring.subtasks {
        subtask.includes.clear();
    }
    Design {
        tests: spelled,
        scoring,
    }
}

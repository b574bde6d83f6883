//! Limits that a judge has and its package does not state.

use std::time::Duration;

use anyhow::Result;

use super::Row;
use crate::event::{Concern, Events};
use crate::judge::{self, Entry};
use crate::jury::Jury;
use crate::problem::Setup;
use crate::program::BuildOptions;
use crate::testset::{TestSet, Timing};
use crate::units;
use crate::verdict::Verdict;

/// What the jury's solutions may take while they are timed.
const PATIENCE: Duration = Duration::from_secs(30);

/// Like [`super::grade`]. A time limit that follows from the jury's solutions starts at the least
/// that it can be, and they are timed only once a program exceeds that.
pub fn grade(
    jury: &mut Jury,
    entries: &[Entry],
    set: &TestSet,
    options: &BuildOptions,
    jobs: usize,
) -> Result<Vec<Row>> {
    under_judges_limits(jury, set, options, jobs, |jury| {
        super::grade(jury, entries, set, jobs)
    })
}

/// What [`grade`] does, for any way of getting the rows.
pub fn under_judges_limits(
    jury: &mut Jury,
    set: &TestSet,
    options: &BuildOptions,
    jobs: usize,
    grade: impl Fn(&Jury) -> Result<Vec<Row>>,
) -> Result<Vec<Row>> {
    let rows = grade(jury)?;
    let got = |verdict| rows.iter().any(|row| row.got(verdict));
    let settings = &set.settings;
    if settings.is_from_judge && settings.memory_limit.is_none() && got(Verdict::MemoryLimit) {
        warn_of_guess(jury, "memory");
    }
    if !settings.is_from_judge || settings.time_limit.is_some() || !got(Verdict::TimeLimit) {
        return Ok(rows);
    }
    let least = jury.setup.limits.time;
    let derived = match &settings.timing {
        Some(timing) => derive(jury, timing, set, options, jobs)?,
        None => None,
    };
    jury.setup.limits.time = derived.unwrap_or(least);
    match derived {
        Some(limit) if limit > least => return grade(jury),
        Some(_) => {}
        None => warn_of_guess(jury, "time"),
    }
    Ok(rows)
}

/// The limit of a package that leaves it to its own solutions' times.
pub fn of_package(
    set: &TestSet,
    options: &BuildOptions,
    jobs: usize,
    events: Events,
) -> Result<Option<Duration>> {
    let Some(timing) = &set.settings.timing else {
        return Ok(None);
    };
    let mut setup = Setup::default();
    setup.adopt(&set.settings);
    derive(
        &mut Jury::new(setup, options, events),
        timing,
        set,
        options,
        jobs,
    )
}

/// `None` if none of the jury's solutions passes a test here.
fn derive(
    jury: &mut Jury,
    timing: &Timing,
    set: &TestSet,
    options: &BuildOptions,
    jobs: usize,
) -> Result<Option<Duration>> {
    jury.setup.limits.time = PATIENCE;
    let entries = judge::enter(jury, &timing.solutions, options, jobs)?;
    let rows = super::grade(jury, &entries, set, jobs)?;
    let cells = rows
        .iter()
        .flat_map(|row| row.cells.iter().map(move |cell| (cell, row)));
    let passes = cells.filter(|(cell, _)| cell.mark.accepted);
    let Some((cell, row)) = passes.max_by_key(|(cell, _)| cell.cpu) else {
        return Ok(None);
    };
    let limit = timing.limit(cell.cpu);
    jury.events.note(format!(
        "the time limit is {}: {} times the {} ms that {} takes here, rounded up; \
         --time-limit sets another",
        units::seconds(limit),
        timing.multiplier,
        cell.cpu.as_millis(),
        row.name
    ));
    Ok(Some(limit))
}

fn warn_of_guess(jury: &Jury, kind: &str) {
    let text = format!(
        "the package states no {kind} limit, and a program exceeded Whittle's; \
         give the judge's with --{kind}-limit"
    );
    jury.events.warn(Concern::Package, text);
}

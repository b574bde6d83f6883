//! Tries solutions on a designed set, and adds a test against each wrong one that it lets through.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use whittle_generators::Recipe;

use super::design::{self, Brief, Design};
use super::model::{Failing, PackedTest};
use crate::event::Progress;
use crate::judge::Solution;
use crate::jury::{Attempt, Jury};
use crate::parallel;
use crate::search::stress::{self, Shard};
use crate::search::{Finding, shrink};
use crate::testset::manifest::Provenance;
use crate::verdict::Verdict;

const SHRINK_TIME: Duration = Duration::from_secs(30);

pub struct Contender<'a> {
    /// Without its folder, since it goes into the manifest.
    pub file_name: String,
    pub solution: &'a Solution,
    pub is_right: bool,
}

/// How a solution fares on a design.
#[derive(Default)]
pub struct Standing {
    /// The first test that it fails in each subtask that was tried, by index.
    pub failures: Vec<(usize, Verdict)>,
    pub earns_points: bool,
}

/// The design that fails the most wrong contenders, and how each contender fares on it.
/// `tests` come most valuable first; `cases` bounds the search.
pub fn strengthen(
    jury: &Jury,
    mut tests: Vec<PackedTest>,
    contenders: &[Contender<'_>],
    brief: &Brief,
    cases: u64,
) -> Result<(Design, Vec<Standing>)> {
    let try_all = |tests: &[PackedTest]| -> Result<(Design, Vec<Standing>)> {
        let design = design::arrange(jury, tests, brief)?;
        jury.events
            .progress(Progress::Packing("trying the solutions"));
        let standings = contenders
            .iter()
            .map(|it| standing(jury, &design, it, brief.safe_jobs()));
        let standings = standings.collect::<Result<_>>()?;
        Ok((design, standings))
    };
    let (design, standings) = try_all(&tests)?;
    let survivors = contenders.iter().zip(&standings);
    let survivors = survivors.filter(|(it, standing)| !it.is_right && standing.failures.is_empty());
    let survivors: Vec<_> = survivors.map(|(contender, _)| contender).collect();
    let killers = search(jury, &survivors, &tests, brief, cases)?;
    if killers.is_empty() {
        return Ok((design, standings));
    }

    let failing = standings
        .iter()
        .flat_map(|standing| &standing.failures)
        .map(|&(test, _)| test);
    let openers = stages(&design).into_iter().map(|stage| stage.start);
    let mut needed: Vec<_> = failing
        .chain(openers)
        .map(|test| design.tests[test].input.hash.clone())
        .collect();
    for killer in killers {
        let is_spare =
            |test: &PackedTest| test.origin.is_generated() && !needed.contains(&test.input.hash);
        if tests.len() >= brief.count {
            let Some(spare) = tests.iter().rposition(is_spare) else {
                jury.events
                    .note("no test can make way for one more; raise --count");
                break;
            };
            tests.remove(spare);
        }
        jury.events.note(format!("added a test: {}", killer.origin));
        needed.push(killer.input.hash.clone());
        tests.push(killer);
    }
    try_all(&tests)
}

/// The runs of tests that stand or fall together.
fn stages(design: &Design) -> Vec<Range<usize>> {
    let mut start = 0;
    let runs = design.tests.chunk_by(|a, b| a.subtask == b.subtask);
    let span = |run: &[PackedTest]| {
        start += run.len();
        start - run.len()..start
    };
    runs.map(span).collect()
}

pub fn standing(
    jury: &Jury,
    design: &Design,
    contender: &Contender<'_>,
    jobs: usize,
) -> Result<Standing> {
    let try_test = |index: u64, cancel: &AtomicBool| {
        let (verdict, fraction) = fare(
            jury,
            contender.solution,
            &design.tests[index as usize],
            cancel,
        )?;
        let failure = (index as usize, verdict);
        Ok(match fraction > 0.0 {
            true => ControlFlow::Continue((verdict != Verdict::Accepted).then_some(failure)),
            false => ControlFlow::Break(failure),
        })
    };
    let mut standing = Standing::default();
    for stage in stages(design) {
        let is_scored = design.tests[stage.start].subtask.is_some();
        // Failing a sample costs no points where there are subtasks.
        if !is_scored && !design.scoring.subtasks.is_empty() && !contender.is_right {
            continue;
        }
        let (tests, mut partly_right) = (stage.start as u64..stage.end as u64, None);
        let take = |failure| partly_right = partly_right.or(failure);
        let rejected = parallel::in_order(jobs, tests, try_test, take)?.map(|(_, it)| it);
        standing.failures.extend(rejected.or(partly_right));
        standing.earns_points |= is_scored && rejected.is_none();
        if design.scoring.nested && rejected.is_some() {
            break;
        }
    }
    Ok(standing)
}

/// How a solution that got `verdict` on one test fails over all of them.
pub fn failing(
    jury: &Jury,
    design: &Design,
    solution: &Solution,
    verdict: Verdict,
    jobs: usize,
) -> Result<Failing> {
    let try_test = |index: u64, cancel: &AtomicBool| {
        let (found, fraction) = fare(jury, solution, &design.tests[index as usize], cancel)?;
        Ok(match found == verdict || found == Verdict::Accepted {
            true => ControlFlow::Continue(fraction),
            false => ControlFlow::Break(()),
        })
    };
    let (tests, mut least) = (0..design.tests.len() as u64, 1f64);
    let other = parallel::in_order(jobs, tests, try_test, |it| least = least.min(it))?;
    Ok(match other {
        Some(_) => Failing::SeveralWays,
        None if least > 0.0 => Failing::OnlyPartly,
        None => Failing::OneWay,
    })
}

/// The verdict, and the fraction that it earns.
fn fare(
    jury: &Jury,
    solution: &Solution,
    test: &PackedTest,
    cancel: &AtomicBool,
) -> Result<(Verdict, f64)> {
    let (input, answer) = (test.input.bytes()?, test.answer.bytes()?);
    let judgement = solution.judge_surely(jury, &input, Some(&answer), Attempt::until(cancel))?;
    Ok((judgement.verdict, judgement.fraction))
}

/// New tests, each of which fails one of the survivors.
fn search(
    jury: &Jury,
    survivors: &[&Contender<'_>],
    tests: &[PackedTest],
    brief: &Brief,
    cases: u64,
) -> Result<Vec<PackedTest>> {
    if survivors.is_empty() || !brief.may_generate(&jury.setup) {
        return Ok(Vec::new());
    }
    let names = jury.setup.subtasks.iter().map(|it| it.name.clone());
    let loosest = names.rev().find(|name| !jury.setup.is_closed(name));
    let schedule = stress::Schedule {
        recipe: Recipe {
            seed: brief.seed,
            size: brief.size,
            subtask: brief.subtask.clone().or(loosest),
            strategy: None,
        },
        exhaustive: None,
        saved: Vec::new(),
        samples: Vec::new(),
        scope: stress::Scope::AnsweredSeeds,
        cases: Some(cases),
        time: None,
        shard: Shard::WHOLE,
        jobs: brief.jobs,
    };
    let solutions: Vec<_> = survivors.iter().map(|survivor| survivor.solution).collect();
    let search = stress::search(jury, &solutions, &schedule);
    search.error.map_or(Ok(()), Err)?;
    let mut killers: Vec<PackedTest> = Vec::new();
    for (survivor, finding) in survivors.iter().zip(search.findings) {
        let Some(finding) = finding else { continue };
        for (input, origin) in candidates(jury, survivor, finding, brief.jobs)? {
            let input = brief.spool.store(input.as_bytes())?;
            let mut known = tests.iter().chain(&killers);
            match known.find(|test| test.input.hash == input.hash) {
                Some(test) if test.sample => continue,
                Some(_) => {}
                None => killers.push(design::answered(jury, &brief.spool, &input, origin)?),
            }
            break;
        }
    }
    Ok(killers)
}

/// The inputs that a finding offers, the better first. A small one is better, as it counts in
/// more subtasks; but one that only just breaks a limit would not on a faster judge.
fn candidates(
    jury: &Jury,
    survivor: &Contender<'_>,
    mut finding: Finding,
    jobs: usize,
) -> Result<Vec<(String, Provenance)>> {
    let recipe = finding.recipe().cloned().unwrap_or_default();
    let mut candidates = vec![(finding.original.clone(), Provenance::Seed(recipe.clone()))];
    let is_clear_cut = matches!(
        finding.trial.verdict(),
        Verdict::WrongAnswer | Verdict::RuntimeError
    );
    if is_clear_cut && jury.problem().is_some() {
        let options = shrink::Options {
            time: Some(SHRINK_TIME),
            subtask: recipe.subtask,
            jobs,
        };
        shrink::shrink(jury, survivor.solution, &mut finding, &options)?;
        // Where the clock stopped the shrinking, another run would get another input.
        let is_complete = finding
            .shrinking
            .is_some_and(|shrinking| shrinking.complete);
        if is_complete && !finding.flaky && finding.trial.input != finding.original {
            let origin = Provenance::Shrunk {
                seed: recipe.seed,
                solution: survivor.file_name.clone(),
            };
            candidates.insert(0, (finding.trial.input, origin));
        }
    }
    Ok(candidates)
}

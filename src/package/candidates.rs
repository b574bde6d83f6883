//! The solutions that a package may ship, and how each fares on its tests.

use anyhow::{Result, bail};

use super::assemble::Request;
use super::convert;
use super::design::{self, Design, USUAL_COUNT, USUAL_SEED};
use super::formats::Format;
use super::gather::source_path;
use super::harden::{Hardening, harden};
use super::kill::{self, Contender, Standing};
use super::model::Failing;
use crate::event::{Concern, Progress};
use crate::files;
use crate::grade::listed;
use crate::grade::margin::{self, Advice, Witness};
use crate::judge::{Entry, Readiness};
use crate::jury::Jury;
use crate::problem::{ListedSolution, Materials};
use crate::program::Named;
use crate::testset::{Group, Task};
use crate::verdict::{Expectation, Verdict};

/// A solution, and what is known of it.
pub struct Candidate<'a> {
    pub named: Named,
    listed: Option<&'a ListedSolution>,
    pub role: Role,
    pub verdict: Option<Verdict>,
    pub partial: Option<bool>,
    pub failing: Failing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Right,
    Wrong,
    /// The reference, for want of a listed right solution. It may be a brute force.
    StandIn,
    Killed,
    /// Its package does not say whether it passes every test in full.
    Unsorted,
}

pub fn is_built_in(jury: &Jury) -> bool {
    jury.setup
        .folder
        .as_ref()
        .is_some_and(|folder| folder.is_embedded)
}

pub fn list<'a>(jury: &Jury, materials: &'a Materials, request: &Request) -> Vec<Candidate<'a>> {
    // A built-in's wrong solutions fail any full set, but which subtask they fail is known
    // only for the very set that `pack` writes by default.
    let brief = &request.brief;
    let is_full = brief.count >= USUAL_COUNT && brief.size.is_none() && brief.subtask.is_none();
    let is_usual = is_full
        && (brief.seed, brief.count) == (USUAL_SEED, USUAL_COUNT)
        && request.kill.is_empty();

    let listed = materials.solutions.iter().map(|solution| {
        let role = match solution.expected {
            Expectation::ACCEPTED => Role::Right,
            Expectation::Credit | Expectation::Unknown => Role::Unsorted,
            _ => Role::Wrong,
        };
        Candidate {
            named: solution.named.clone(),
            listed: Some(solution),
            role,
            verdict: (solution.expected.verdict()).filter(|_| role == Role::Right || is_full),
            partial: solution.partial.filter(|_| is_usual),
            failing: Failing::OneWay,
        }
    });
    let unlisted = |named: &Named, role| Candidate {
        named: named.clone(),
        listed: None,
        role,
        verdict: None,
        partial: None,
        failing: Failing::OneWay,
    };
    let mut candidates: Vec<_> = listed.collect();
    if !materials.solutions.iter().any(|it| it.expected.is_right()) {
        candidates.extend(
            jury.setup
                .reference
                .iter()
                .map(|named| unlisted(named, Role::StandIn)),
        );
    }
    candidates.sort_by_key(|it| it.role == Role::Wrong);
    candidates.extend(
        request
            .kill
            .iter()
            .map(|named| unlisted(named, Role::Killed)),
    );
    candidates
}

/// Designs the tests against the candidates, and records how each fares on them.
pub fn try_out(
    jury: &Jury,
    materials: &Materials,
    request: &Request,
    candidates: &mut [&mut Candidate],
    entries: &[Entry],
) -> Result<(Design, Vec<String>, Option<Hardening>)> {
    let (mut ready, mut surprises) = (Vec::new(), Vec::new());
    for (candidate, Entry { name, readiness }) in candidates.iter_mut().zip(entries) {
        match readiness {
            Readiness::Ready(solution) => ready.push((candidate, solution)),
            Readiness::DidNotCompile(error) => {
                candidate.verdict = None;
                let is_surprise = candidate.role != Role::Unsorted;
                surprises.extend(is_surprise.then(|| format!("{name} does not compile:\n{error}")));
            }
            Readiness::Trouble(error) if candidate.role == Role::Killed => bail!("{error:#}"),
            Readiness::Trouble(error) => jury.events.warn(
                Concern::Package,
                format!("{name} is shipped untried: {error:#}"),
            ),
        }
    }
    let contenders = ready.iter().map(|(candidate, solution)| Contender {
        file_name: source_path(&candidate.named).map_or("a command".into(), files::name_of),
        solution,
        is_right: matches!(candidate.role, Role::Right | Role::StandIn | Role::Unsorted),
    });
    let (contenders, brief) = (Vec::from_iter(contenders), &request.brief);
    let mut hardening = None;
    let (design, standings) = match &jury.setup.tests {
        Some(_) if request.hardens => {
            bail!("a package keeps its own tests; to harden it, `whittle import` it and add a spec")
        }
        Some(set) => convert::try_out(jury, set, &contenders, brief)?,
        None => {
            let mut tests = design::choose(jury, materials, brief)?;
            if request.hardens {
                let hardened = harden(jury, tests, brief)?;
                (tests, hardening) = (hardened.0, Some(hardened.1));
            }
            kill::strengthen(jury, tests, &contenders, brief, request.cases)?
        }
    };
    let subtasks = scored_groups(&design);
    for ((candidate, solution), standing) in ready.into_iter().zip(standings) {
        surprises.extend(candidate.record(jury, &design, &standing, request.cases));
        if let Some(listed) = candidate.listed {
            let is_failed = |test| standing.failures.iter().any(|it| it.0 == test);
            surprises.extend(listed::surprise(listed, &subtasks, is_failed));
        }
        if let (Format::Kattis2025, Some(&(_, verdict))) =
            (request.format, standing.failures.first())
        {
            let jobs = request.brief.safe_jobs();
            candidate.failing = kill::failing(jury, &design, solution, verdict, jobs)?;
        }
    }
    Ok((design, surprises, hardening))
}

/// None for a pass-or-fail design.
fn scored_groups(design: &Design) -> Vec<Group> {
    let subtasks = Vec::from_iter(design.tests.iter().map(|test| test.subtask));
    match design.scoring.subtasks.is_empty() {
        true => Vec::new(),
        false => design.scoring.groups(&subtasks),
    }
}

pub fn time_advice(
    jury: &Jury,
    design: &Design,
    candidates: &[&mut Candidate],
    entries: &[Entry],
) -> Result<Option<Advice>> {
    jury.events
        .progress(Progress::Packing("timing the solutions"));
    let witnesses = candidates
        .iter()
        .zip(entries)
        .filter_map(|(candidate, entry)| {
            Some(Witness {
                listed: candidate.listed?,
                solution: entry.ready()?,
                cells: &[],
            })
        });
    let set = design::test_set(&design.tests, &design.scoring);
    margin::advise(
        jury,
        &set,
        &scored_groups(design),
        &Vec::from_iter(witnesses),
    )
}

impl Candidate<'_> {
    /// Returns the surprise, if the standing is one.
    fn record(
        &mut self,
        jury: &Jury,
        design: &Design,
        standing: &Standing,
        cases: u64,
    ) -> Option<String> {
        let name = &self.named.name;
        let failure = standing.failures.first().map(|&(test, verdict)| {
            let origin = &design.tests[test].origin;
            (
                verdict,
                format!("gets {verdict} on test {} ({origin})", test + 1),
            )
        });
        self.partial = Some(standing.earns_points);
        let (verdict, surprise) = match (self.role, failure) {
            (Role::Right | Role::StandIn | Role::Unsorted, None) => (Some(Verdict::Accepted), None),
            (Role::Right, Some((verdict, how))) => (
                Some(verdict),
                Some(format!("{name} is listed as AC, but {how}")),
            ),
            (Role::StandIn, Some((verdict, how))) if jury.setup.task == Task::Batch => {
                jury.events.warn(
                    Concern::Reference,
                    format!("as a solution, the reference {name} {how}"),
                );
                (Some(verdict), None)
            }
            (_, Some((verdict, _))) => (Some(verdict), None),
            (_, None) if jury.setup.tests.is_some() => (
                None,
                Some(format!("{name} is listed as wrong, but passes every test")),
            ),
            (_, None) => {
                let advice = "if it is really wrong, raise --cases or add a hand-made test";
                (
                    None,
                    Some(format!(
                        "{name} survives: no test fails it, and a search of {cases} seeds added \
                         none; {advice}"
                    )),
                )
            }
        };
        self.verdict = verdict;
        surprise
    }
}

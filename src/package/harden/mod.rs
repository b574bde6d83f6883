//! Choosing a package's generated tests by what they make the reference do.
//!
//! For each subtask, [`explore`] fills a [`Pool`] with thousands of candidates, [`trials`] tries
//! mutants of the reference on the best, and [`Pool::choose`] picks those that together meet the
//! most [`goals`]. [`audit`] then says what the tests still miss. All effort is counted in
//! [`work`], never by the clock, so a seed gives the same tests on a busy machine.

mod audit;
mod explore;
mod goals;
mod pool;
mod proposals;
mod trials;
mod work;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use whittle_generators::Hints;

use super::design::{self, Brief};
use super::model::PackedTest;
use crate::event::{Concern, Progress};
use crate::jury::{Attempt, Jury, Reply};
use crate::parallel;
use crate::problem::Task;
use crate::program::{Built, Mutants, Probe};
use crate::search::learn::hints_of;
use crate::testset::manifest::Provenance;
pub use audit::{Hardening, Remainder};
use explore::Explorer;
use pool::{Candidate, Pool};
use work::Rates;

/// What every stage works with.
struct Bench<'a> {
    jury: &'a Jury,
    brief: &'a Brief,
    reference: Option<&'a Built>,
    probe: Option<Probe>,
    mutants: Option<Mutants>,
    hints: Hints,
    rates: Rates,
}

/// The generated tests of one subtask, or of the whole problem.
struct Group {
    subtask: Option<String>,
    designed: Vec<PackedTest>,
    count: usize,
    /// Its part of each budget, from 0 to 1.
    share: f64,
}

/// The setter's own tests, and then the best that can be found in place of the seeded ones.
pub fn harden(
    jury: &Jury,
    tests: Vec<PackedTest>,
    brief: &Brief,
) -> Result<(Vec<PackedTest>, Hardening)> {
    jury.events
        .progress(Progress::Packing("hardening: building"));
    let started = Instant::now();
    let bench = Bench::new(jury, brief)?;
    let usual = HashSet::<_>::from_iter(tests.iter().map(|it| it.input.hash.clone()));
    let (seeded, mut tests): (Vec<_>, Vec<_>) =
        tests.into_iter().partition(|it| it.origin.is_generated());
    let groups = groups(seeded, brief.count.saturating_sub(tests.len()), brief);

    let mut taken = HashSet::from_iter(tests.iter().map(|it| it.input.hash.clone()));
    let (mut chosen, mut candidates) = (Vec::new(), 0);
    for group in &groups {
        let mut pool = Explorer::new(&bench, group, &taken).explore(&tests)?;
        trials::try_mutants(&bench, &mut pool, group.share)?;
        candidates += pool.candidates.len();
        let best = bench.best_of(pool, group.count)?;
        taken.extend(best.iter().map(|(test, _)| test.input.hash.clone()));
        chosen.push(best);
    }
    // The most valuable come first, since the last make way for tests against listed solutions.
    let ranked = chosen
        .into_iter()
        .flat_map(|best| best.into_iter().enumerate());
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let (generated, known): (Vec<_>, Vec<_>) = ranked.into_iter().map(|(_, it)| it).unzip();
    tests.extend(generated);

    jury.events
        .progress(Progress::Packing("hardening: what is left"));
    let is_new = |test: &&PackedTest| !usual.contains(&test.input.hash);
    let hardening = Hardening {
        candidates,
        new_tests: tests.iter().filter(is_new).count(),
        remainder: audit::audit(&bench, &tests, &known)?,
        seconds: started.elapsed().as_secs_f64(),
    };
    Ok((tests, hardening))
}

/// Each subtask keeps its number of tests. The first, which is the loosest, gets any that are left.
fn groups(seeded: Vec<PackedTest>, room: usize, brief: &Brief) -> Vec<Group> {
    let spare = room.saturating_sub(seeded.len());
    let mut groups: Vec<Group> = Vec::new();
    for test in seeded {
        let subtask = brief.subtask.as_deref().or(test.origin.subtask());
        let known = groups
            .iter()
            .position(|it| it.subtask.as_deref() == subtask);
        let at = known.unwrap_or(groups.len());
        groups.extend(known.is_none().then(|| Group {
            subtask: subtask.map(Into::into),
            designed: Vec::new(),
            count: if at == 0 { spare } else { 0 },
            share: 0.0,
        }));
        groups[at].designed.push(test);
        groups[at].count += 1;
    }
    // A small package takes less time, and a large one no more than the usual.
    let whole = room.max(design::USUAL_COUNT * 4 / 5) as f64;
    for group in &mut groups {
        group.share = group.count as f64 / whole;
    }
    groups
}

impl<'a> Bench<'a> {
    fn new(jury: &'a Jury, brief: &'a Brief) -> Result<Self> {
        let reference = jury.reference.built()?;
        let watched = reference.filter(|_| matches!(jury.setup.task, Task::Batch));
        let (probe, mutants) = std::thread::scope(|scope| {
            let mutants = scope.spawn(|| watched.and_then(Mutants::build));
            let probe = watched.and_then(Probe::build);
            (probe, mutants.join().expect("no build panics"))
        });
        match (&probe, &mutants) {
            (None, _) => jury.events.note(
                "hardening goes by answers, bounds and hostile inputs alone; to go by lines and \
                 mutants too, it needs a batch task with a reference in C, C++ or Python 3",
            ),
            (Some(_), None) => jury
                .events
                .note("the reference's mutants do not compile, so hardening goes without them"),
            (Some(_), Some(_)) => {}
        }
        Ok(Self {
            jury,
            brief,
            reference,
            rates: Rates::of(jury, probe.as_ref().and(reference)),
            hints: hints_of(reference.as_slice()),
            probe,
            mutants,
        })
    }

    /// The best candidates that the reference can answer, each as a test too.
    fn best_of(&self, mut pool: Pool, count: usize) -> Result<Vec<(PackedTest, Candidate)>> {
        self.jury
            .events
            .progress(Progress::Packing("hardening: choosing"));
        loop {
            let chosen = pool.choose(count);
            let answer = |&at: &usize| self.answered(&pool.candidates[at]);
            let tests = parallel::map(self.brief.safe_jobs(), &chosen, answer)?;
            for (&at, test) in chosen.iter().zip(&tests) {
                pool.candidates[at].is_barred = test.is_none();
                pool.candidates[at].test = test.clone();
            }
            if let Some(tests) = tests.into_iter().collect::<Option<Vec<_>>>() {
                let candidates = chosen.iter().map(|&at| pool.candidates[at].clone());
                return Ok(tests.into_iter().zip(candidates).collect());
            }
        }
    }

    /// `None`, with a warning, if the input is beyond the reference's time or memory.
    fn answered(&self, candidate: &Candidate) -> Result<Option<PackedTest>> {
        let (jury, origin) = (self.jury, &candidate.origin);
        if candidate.test.is_some() {
            return Ok(candidate.test.clone());
        }
        let error =
            match design::answered(jury, &self.brief.spool, &candidate.input, origin.clone()) {
                Ok(test) => return Ok(Some(test)),
                Err(error) => error,
            };
        let reply = jury
            .reference
            .ask(&candidate.input.text()?, Attempt::default());
        if !matches!(reply, Ok(Reply::Beyond(_))) {
            return Err(error);
        }
        let what = match origin {
            Provenance::Seed(_) => format!("the input of {origin}"),
            _ => "a derived input".to_owned(),
        };
        let text =
            format!("the reference runs out of time or memory on {what}, so that is no test");
        jury.events.warn(Concern::Reference, text);
        Ok(None)
    }
}

//! Running the reference's mutants on inputs, to learn which inputs fail the ones that few do.

use std::time::Duration;

use anyhow::Result;

use super::Bench;
use super::goals::Goal;
use super::pool::{Candidate, Pool};
use super::work::{Budget, MILLISECOND, SECOND, Work, leash};
use crate::event::Progress;
use crate::files::Blob;
use crate::program::{Ending, Leash, Mutants, Survey};

/// For all the subtasks together.
const TRYING: Work = 8 * SECOND;

/// Only an input on which the reference takes less is tried.
const COSTLIEST: Work = 10 * MILLISECOND;
const MOST_INPUTS: usize = 1200;
/// So many cheap inputs go first, and take out the mutants that anything fails.
const OPENERS: usize = 10;
/// One input may take at most this part of the budget.
const FAIR_PART: u64 = 8;

/// A mutant fails if it takes this many times the reference's steps.
const TOO_SLOW: u64 = 20;
/// Or this much CPU time more than such steps would take.
const HANGING: Duration = Duration::from_millis(500);

/// What is known of one mutant.
#[derive(Clone, Default)]
struct Record {
    /// The inputs that came while it was of interest, and those of them that it was run on.
    chances: u32,
    runs: u32,
    killers: Vec<usize>,
    has_hung: bool,
}

impl Record {
    /// Enough killers are known, or so many inputs fail it that any tests will.
    fn is_settled(&self) -> bool {
        let kills = self.killers.len() as u32;
        self.has_hung || kills >= 8 || (kills >= 3 && 3 * kills >= self.chances)
    }

    /// One that has survived many runs may be no fault at all, and gets fewer turns.
    fn is_due(&self, mutant: usize) -> bool {
        let period = if self.killers.is_empty() {
            1 + self.runs / 40
        } else {
            1
        };
        (self.chances + mutant as u32).is_multiple_of(period)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Survives,
    Fails,
    /// It failed by work that steps do not count, such as on huge numbers, which took a while.
    Hangs,
}

/// The mutants on one input.
pub struct Trial<'a> {
    bench: &'a Bench<'a>,
    mutants: &'a Mutants,
    input: Vec<u8>,
    /// The reference's steps, with its printing.
    cost: u64,
    pub survey: Survey,
}

impl<'a> Trial<'a> {
    /// `None` if the input alone would take over `most`.
    pub fn new(
        bench: &'a Bench<'a>,
        input: &Blob,
        most: Work,
        budget: &mut Budget,
    ) -> Result<Option<Self>> {
        let (rates, steps) = (&bench.rates, bench.rates.steps_in(most));
        let Some(mutants) = bench
            .mutants
            .as_ref()
            .filter(|_| rates.running(input.size, 0) <= most)
        else {
            return Ok(None);
        };
        let bytes = input.bytes()?.into_owned();
        let survey = mutants.survey(&bytes, leash(steps))?;
        let cost =
            (survey.as_ref()).map_or(steps, |it| rates.with_printing(it.cost, &it.run.output));
        budget.spend(rates.running(input.size, cost));
        let survey = survey.filter(|it| it.run.ending == Ending::Exited(0));
        Ok(survey.map(|survey| Self {
            bench,
            mutants,
            input: bytes,
            cost,
            survey,
        }))
    }

    /// About what one mutant's run takes.
    pub fn work(&self) -> Work {
        self.bench.rates.running(self.input.len() as u64, self.cost)
    }

    /// Their fates, for as many as the budget pays for.
    pub fn run(&self, mutants: &[usize], budget: &mut Budget) -> Result<Vec<Fate>> {
        budget.map(self.bench.brief.jobs, mutants, |&mutant| self.fate(mutant))
    }

    fn fate(&self, mutant: usize) -> Result<(Fate, Work)> {
        let (rates, right) = (&self.bench.rates, &self.survey.run.output);
        let steps = TOO_SLOW * self.survey.cost + rates.steps_in(2 * MILLISECOND);
        let most = HANGING + Duration::from_nanos(2 * TOO_SLOW * self.work());
        let mut leash = Leash {
            time: most,
            ..leash(steps)
        };
        let (trace, run) = loop {
            let (trace, run) = self.mutants.run(mutant, &self.input, leash)?;
            // On a busy machine the wall clock runs out first, which says nothing.
            if run.ending != Ending::WallLimit || run.cpu > most || leash.time > 20 * most {
                break (trace, run);
            }
            leash.time *= 3;
        };
        let is_rejected = || {
            let checker = &self.bench.jury.checker;
            // A checker that breaks on a mutant's output has not accepted it.
            !matches!(
                checker.check(&self.input, &run.output, Some(right)),
                Ok(None)
            )
        };
        let fails = run.ending != Ending::Exited(0) || (run.output != *right && is_rejected());
        // Its own steps may depend on addresses, once it reads out of bounds.
        let has_ended = trace.is_some_and(|it| !it.is_over_budget);
        let cost = self.cost.max(if has_ended { 0 } else { steps });
        let fate = match run.ending {
            Ending::CpuLimit | Ending::WallLimit | Ending::MemoryLimit => Fate::Hangs,
            _ if fails => Fate::Fails,
            _ => Fate::Survives,
        };
        Ok((fate, rates.running(self.input.len() as u64, cost)))
    }
}

/// Credits the pool's candidates with the mutants that they fail.
pub fn try_mutants(bench: &Bench, pool: &mut Pool, share: f64) -> Result<()> {
    let Some(mutants) = &bench.mutants else {
        return Ok(());
    };
    bench
        .jury
        .events
        .progress(Progress::Packing("hardening: mutants"));
    let mut records = vec![Record::default(); mutants.list().len()];
    let mut budget = Budget::new(TRYING, share);
    let most = budget.left() / FAIR_PART;
    for (turn, at) in order(bench, pool).into_iter().enumerate() {
        if budget.left() == 0 || records.iter().all(Record::is_settled) {
            break;
        }
        let Some(trial) = Trial::new(bench, &pool.candidates[at].input, most, &mut budget)? else {
            continue;
        };
        let mut due = trial.survey.exposed.clone();
        due.retain(|&it| !records[it].is_settled() && records[it].is_due(it));
        if turn >= OPENERS && trial.work() * due.len() as u64 > most {
            continue;
        }
        let open = records.iter_mut().filter(|it| !it.is_settled());
        open.for_each(|record| record.chances += 1);
        for (&mutant, fate) in due.iter().zip(trial.run(&due, &mut budget)?) {
            records[mutant].runs += 1;
            records[mutant].has_hung |= fate == Fate::Hangs;
            records[mutant]
                .killers
                .extend((fate != Fate::Survives).then_some(at));
        }
    }
    for (mutant, record) in records.iter().enumerate() {
        for &at in &record.killers {
            let one_in = record.chances / record.killers.len() as u32;
            pool.candidates[at].kills.push(mutant);
            pool.credit(at, (one_in > 3).then_some(Goal::Kill { mutant, one_in }));
        }
    }
    Ok(())
}

/// The places of the inputs to try: unlike one another, and the rarest first.
fn order(bench: &Bench, pool: &Pool) -> Vec<usize> {
    let work = |it: &Candidate| {
        let cost = it.cost.filter(|_| it.edges.is_some());
        cost.map_or(Work::MAX, |cost| bench.rates.running(it.input.size, cost))
    };
    let least = pool.candidates.iter().map(work).min().unwrap_or(0);
    let costliest = least.saturating_add(COSTLIEST).min(Work::MAX - 1);
    let mut order = pool.ranked(MOST_INPUTS, |it| work(it) <= costliest);
    let is_cheap = |at: &mut usize| work(&pool.candidates[*at]) <= least.saturating_mul(2);
    let openers = Vec::from_iter(order.extract_if(.., is_cheap).take(OPENERS));
    [openers, order].concat()
}

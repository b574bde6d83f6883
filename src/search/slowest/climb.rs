//! Edits inputs, and keeps those that make the program do more. Counted steps tell that exactly, and
//! at a size where runs are quick. Where nothing counts them, the clock has to do.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::{Derivation, Hints, Method, RESCALINGS, Stream};

use super::shape::{Maker, Shape};
use super::stopwatch::Stopwatch;
use super::survey::Survey;
use crate::judge::Solution;
use crate::jury::Attempt;
use crate::parallel;
use crate::problem::Task;
use crate::program::{Leash, PendingProbe, Probe};
use crate::search::learn::hints_of;

/// Large enough for a quadratic cost to outweigh the reading of the input.
const SMALL_SIZE: u64 = 48;
/// How many inputs a climb keeps, and how many shapes it starts from.
const PARENTS: usize = 4;
const STARTS: usize = 24;
/// How many edits each job tries before the best are chosen.
const BROOD: usize = 4;
/// After so many edits in vain, a climb starts anew from other shapes.
const PATIENCE: usize = 3000;
/// A watched run may take this many steps, or four times the most so far.
const LEAST_LEASH: u64 = 1_000_000;

pub struct Climbs<'a> {
    maker: &'a Maker<'a>,
    solution: &'a Solution,
    hints: Hints,
    /// Built only when a climb first needs it.
    probe: Option<PendingProbe>,
    climbs: Vec<Climb>,
    turn: usize,
    stream: Stream,
}

#[derive(Default)]
struct Climb {
    /// `None` for the full size.
    size: Option<u64>,
    /// With their costs, the highest first.
    parents: Vec<(u64, Arc<str>)>,
    /// The cost of the last input that was passed on to be timed.
    passed_on: u64,
    edits_in_vain: usize,
    restarts: usize,
}

impl<'a> Climbs<'a> {
    pub fn new(maker: &'a Maker<'a>, solution: &'a Solution) -> Self {
        Self {
            maker,
            solution,
            hints: hints_of(&[solution.built()]),
            probe: None,
            climbs: Vec::new(),
            turn: 0,
            stream: Stream::new("climb", maker.request.seed),
        }
    }

    /// Gives one climb about so much time, and has what it reaches timed.
    pub fn step(
        &mut self,
        stopwatch: &mut Stopwatch,
        survey: &mut Survey,
        time: Duration,
    ) -> Result<()> {
        let Some(full) = self
            .maker
            .full
            .filter(|_| self.maker.jury.problem().is_some())
        else {
            return Ok(());
        };
        // A twin cannot talk with an interactor.
        let is_watched = matches!(self.maker.jury.setup.task, Task::Batch);
        let start = || PendingProbe::start(self.solution.built());
        let pending = is_watched.then(|| self.probe.get_or_insert_with(start).clone());
        if pending.as_ref().is_some_and(|it| !it.is_settled()) {
            return Ok(());
        }
        let probe = pending.as_ref().and_then(PendingProbe::wait);
        if self.climbs.is_empty() {
            let small = (probe.is_some() && full > SMALL_SIZE).then_some(Some(SMALL_SIZE));
            let large = (small.is_none() || survey.reduced.is_none()).then_some(survey.reduced);
            let climb = |size| Climb {
                size,
                ..Climb::default()
            };
            self.climbs = small.into_iter().chain(large).map(climb).collect();
        }
        self.turn = (self.turn + 1) % self.climbs.len();
        let mut climb = std::mem::take(&mut self.climbs[self.turn]);
        let end = Instant::now() + time;
        while Instant::now() < end && stopwatch.goes_on() {
            self.breed(&mut climb, stopwatch, survey, probe)?;
        }
        let best = climb
            .parents
            .first()
            .filter(|best| best.0 > climb.passed_on.saturating_add(climb.passed_on / 8));
        if let Some((cost, input)) = best.cloned() {
            climb.passed_on = cost;
            match climb.size {
                None => drop(stopwatch.time(&[Shape::Climbed(input, None)], None)?),
                Some(_) => survey
                    .consider((0..RESCALINGS).map(|way| Shape::Climbed(input.clone(), Some(way)))),
            }
        }
        self.climbs[self.turn] = climb;
        Ok(())
    }

    /// One generation: the survey's leaders at first, and then edits of the costliest inputs.
    fn breed(
        &mut self,
        climb: &mut Climb,
        stopwatch: &Stopwatch,
        survey: &Survey,
        probe: Option<&Probe>,
    ) -> Result<()> {
        let (maker, jobs) = (self.maker, self.maker.request.jobs);
        let mut starts = Vec::new();
        if climb.parents.is_empty() || climb.edits_in_vain > PATIENCE {
            starts.extend(survey.leaders());
            if climb.restarts > 0 {
                self.stream.shuffle(&mut starts);
            }
            starts.truncate(if climb.restarts > 0 { PARENTS } else { STARTS });
            *climb = Climb {
                size: climb.size,
                restarts: climb.restarts + 1,
                ..Climb::default()
            };
        }
        let first_seed = self.stream.word() >> 12;
        let offspring = |index: u64| match (starts.get(index as usize), maker.jury.problem()) {
            (Some(shape), _) => maker.make(shape, climb.size),
            (None, problem) => {
                // The best has half of the children.
                let rank = (index.trailing_ones() as usize).min(climb.parents.len().max(1) - 1);
                let method = climb
                    .parents
                    .get(rank)
                    .map_or(Method::Improvise, |(_, parent)| Method::Edit {
                        parent,
                        compared: &[],
                    });
                maker.admitted(problem.and_then(|problem| {
                    problem.derive(&Derivation {
                        recipe: &maker.recipe(first_seed + index, None, climb.size),
                        method,
                        hints: &self.hints,
                        largest: climb.size.or(maker.full).unwrap_or(SMALL_SIZE),
                    })
                }))
            }
        };
        let best = climb.parents.first().map_or(0, |best| best.0);
        let work = |index, _: &AtomicBool| {
            let input = stopwatch
                .goes_on()
                .then(|| offspring(index))
                .transpose()?
                .flatten();
            let costed = |input: String| {
                Ok::<_, anyhow::Error>((
                    cost(&input, best, stopwatch, probe)?,
                    Arc::<str>::from(input),
                ))
            };
            Ok(ControlFlow::<(), _>::Continue(
                input.map(costed).transpose()?,
            ))
        };
        let (count, mut children) = (starts.len().max(BROOD * jobs), Vec::new());
        parallel::in_order(jobs, 0..count as u64, work, |child| children.extend(child))?;
        climb.edits_in_vain = match children
            .iter()
            .any(|child: &(u64, Arc<str>)| child.0 > best)
        {
            true => 0,
            false => climb.edits_in_vain + count,
        };
        // Among equals the new go first, so that a climb drifts across level ground.
        children.append(&mut climb.parents);
        children.sort_by_key(|child| std::cmp::Reverse(child.0));
        children.dedup_by_key(|child| child.0);
        children.truncate(PARENTS);
        climb.parents = children;
        Ok(())
    }
}

/// In steps, or with no probe in microseconds.
fn cost(input: &str, best: u64, stopwatch: &Stopwatch, probe: Option<&Probe>) -> Result<u64> {
    let time = stopwatch.maker.jury.setup.limits.time;
    let Some(probe) = probe else {
        let trial = stopwatch.run(input.to_owned(), Attempt::default().within(Some(time)))?;
        return Ok(trial.judgement.run.cpu.as_micros() as u64);
    };
    let steps = best.saturating_mul(4).max(LEAST_LEASH);
    let leash = Leash {
        steps,
        time,
        cancel: None,
    };
    // A run that the clock stopped did too much to count.
    Ok(probe
        .watch(input.as_bytes(), leash)?
        .map_or(steps, |trace| trace.cost))
}

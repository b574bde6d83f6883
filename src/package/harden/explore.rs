//! Filling a pool: the usual tests, small inputs that grow from what the reference did on earlier
//! ones, and large and hostile ones.

use std::collections::HashSet;

use anyhow::{Context, Result};
use whittle_generators::Target;

use super::goals::{self, Goal};
use super::pool::{Candidate, Kind, Pool};
use super::proposals::{Proposal, Proposer};
use super::work::{Budget, MILLISECOND, SECOND, Work, leash};
use super::{Bench, Group};
use crate::event::Progress;
use crate::jury::Attempt;
use crate::package::model::PackedTest;
use crate::parallel;
use crate::program::Ending;
use crate::search::learn::{Corpus, LONGEST_PARENT, Lesson, Parent};
use crate::testset::manifest::Provenance;

/// The budgets of the stages, for all the subtasks together.
const GROWING: Work = 5 * SECOND;
const MAKING_HOSTILE: Work = 2 * SECOND;
const MAKING_LARGE: Work = 2 * SECOND;
const WATCHING_LARGE: Work = 6 * SECOND;
const CLIMBING: Work = SECOND;

/// What one watched run may take, beyond what the reference needs for any input.
const SMALL_RUN: Work = 20 * MILLISECOND;
const LARGE_RUN: Work = 400 * MILLISECOND;

/// Proposals are drawn so many at a time, whatever the number of threads.
const BATCH: usize = 32;
/// Growing stops after so many batches in a row with nothing new.
const PATIENCE: usize = 40;
const MOST_LARGE: usize = 150;
const LARGEST_CHARGED: u64 = 1_000_000;
/// A small proposal that comes to nothing has had all its retries, and is charged as this many bytes.
const WASTED_BYTES: u64 = 16 << 10;

pub struct Explorer<'a> {
    bench: &'a Bench<'a>,
    group: &'a Group,
    proposer: Proposer<'a>,
    pool: Pool,
    corpus: Corpus,
    /// The hashes of the candidates, and of the inputs that are tests already.
    seen: HashSet<String>,
    /// The size of the largest usual test.
    largest: u64,
}

/// What the reference did on an input.
struct Sighting {
    lesson: Lesson,
    cost: Option<u64>,
    /// Set if the twin ran to its end.
    edges: Option<Vec<u32>>,
}

/// A candidate on its way into the pool.
struct Entry(Candidate, Vec<Goal>);

impl<'a> Explorer<'a> {
    pub fn new(bench: &'a Bench<'a>, group: &'a Group, taken: &HashSet<String>) -> Self {
        Self {
            bench,
            group,
            proposer: Proposer::new(bench, group),
            pool: Pool::default(),
            corpus: Corpus::default(),
            seen: taken.clone(),
            largest: 0,
        }
    }

    /// `given` are the setter's own tests, which are good ones to edit.
    pub fn explore(mut self, given: &[PackedTest]) -> Result<Pool> {
        let events = &self.bench.jury.events;
        events.progress(Progress::Packing("hardening: large inputs"));
        self.add_usual()?;
        let [likeliest, others] = self.proposer.hostile();
        let large = self.proposer.large(MOST_LARGE, self.largest);
        self.add(
            &likeliest,
            Budget::new(10 * MAKING_HOSTILE, self.group.share),
        )?;
        self.add(&others, self.budget(MAKING_HOSTILE))?;
        self.add(&large, self.budget(MAKING_LARGE))?;
        self.watch_all()?;
        events.progress(Progress::Packing("hardening: small inputs"));
        self.grow(given)?;
        self.climb()?;
        self.pool.credit_the_heaviest();
        Ok(self.pool)
    }

    fn budget(&self, whole: Work) -> Budget {
        Budget::new(whole, self.group.share)
    }

    fn add_usual(&mut self) -> Result<()> {
        let entry = |test: &PackedTest| {
            let mut entry = self.entry(&test.input.text()?, test.origin.clone(), Some(test))?;
            let lesson = Lesson::new("", &test.answer.bytes()?);
            entry.1.extend(goals::of_lesson(&lesson, entry.0.size));
            Ok(entry)
        };
        let entries = parallel::map(self.bench.brief.safe_jobs(), &self.group.designed, entry)?;
        self.largest = entries.iter().map(|it| it.0.size).max().unwrap_or(0);
        for entry in entries {
            self.admit(entry);
        }
        if let Some(problem) = self.bench.jury.problem() {
            let inputs = self.group.designed.iter().map(|it| &it.input);
            let smallest = inputs
                .min_by_key(|it| it.size)
                .map(|it| it.text())
                .transpose()?;
            self.proposer.has_many_tests =
                smallest.is_some_and(|it| problem.split_tests(&it).is_some());
        }
        Ok(())
    }

    fn add(&mut self, proposals: &[Proposal], mut budget: Budget) -> Result<()> {
        // One that comes to little or nothing may have been tried at full size, again and again.
        let least = self
            .bench
            .rates
            .making(2 * self.largest.min(LARGEST_CHARGED));
        let make = |proposal: &Proposal| {
            let (entry, work) = self.make(proposal)?;
            Ok((entry, work.max(least)))
        };
        let entries = budget.map(self.bench.brief.safe_jobs(), proposals, make)?;
        for entry in entries.into_iter().flatten() {
            self.admit(entry);
        }
        Ok(())
    }

    fn make(&self, proposal: &Proposal) -> Result<(Option<Entry>, Work)> {
        let Some((input, origin)) = self.proposer.make(proposal)? else {
            return Ok((None, self.bench.rates.making(WASTED_BYTES)));
        };
        let mut entry = self.entry(&input, origin, None)?;
        if let Proposal::Hostile(recipe, target) = proposal {
            entry.1.extend(recipe.strategy.clone().map(Goal::Strategy));
            if *target == Target::Time {
                entry.0.kind = Kind::Hostile;
            }
        }
        let is_new = !self.seen.contains(&entry.0.input.hash);
        Ok((
            is_new.then_some(entry),
            self.bench.rates.making(input.len() as u64),
        ))
    }

    fn entry(&self, input: &str, origin: Provenance, test: Option<&PackedTest>) -> Result<Entry> {
        let (mut size, mut goals) = (input.len() as u64, Vec::new());
        if let Some(problem) = self.bench.jury.problem() {
            let measure = problem.measure(input);
            (size, goals) = (
                measure.scale.size,
                goals::of_input(problem, input, &measure),
            );
        }
        let candidate = Candidate {
            input: match test {
                Some(test) => test.input.clone(),
                None => self.bench.brief.spool.store(input.as_bytes())?,
            },
            origin,
            kind: Kind::Small,
            size,
            test: test.cloned(),
            is_barred: false,
            cost: None,
            edges: None,
            kills: Vec::new(),
            goals: Default::default(),
        };
        Ok(Entry(candidate, goals))
    }

    /// Its place in the pool, unless it is there already.
    fn admit(&mut self, Entry(mut candidate, mut goals): Entry) -> Option<usize> {
        if !self.seen.insert(candidate.input.hash.clone()) {
            return None;
        }
        if candidate.kind == Kind::Small && candidate.size >= self.largest - self.largest / 4 {
            candidate.kind = Kind::Large;
            let strategy = candidate.origin.recipe().and_then(|it| it.strategy.clone());
            goals.extend(strategy.map(Goal::Strategy));
        }
        self.pool.candidates.push(candidate);
        let at = self.pool.candidates.len() - 1;
        self.pool.credit(at, goals);
        Some(at)
    }

    /// Watches the candidates so far, of each kind in turn, as far as the budget goes.
    fn watch_all(&mut self) -> Result<()> {
        let (candidates, mut turns) = (&self.pool.candidates, [0; 6]);
        let mut places: Vec<usize> = (0..candidates.len()).collect();
        places.sort_by_cached_key(|&at| {
            let Candidate {
                kind, test, input, ..
            } = &candidates[at];
            let turn = &mut turns[2 * *kind as usize + usize::from(test.is_some())];
            *turn += 1;
            (*turn, input.size)
        });
        let steps = self.bench.rates.steps_in(LARGE_RUN);
        let watch = |&at: &usize| self.watch(&candidates[at], steps);
        let jobs = self.bench.brief.safe_jobs();
        let sightings = self.budget(WATCHING_LARGE).map(jobs, &places, watch)?;
        for (at, sighting) in places.into_iter().zip(sightings) {
            if let Some(sighting) = sighting {
                self.record(at, sighting);
            }
        }
        Ok(())
    }

    /// `None` if nothing can be learnt. An input on which the reference crashes is an error.
    fn watch(&self, candidate: &Candidate, steps: u64) -> Result<(Option<Sighting>, Work)> {
        let (bench, input) = (self.bench, candidate.input.text()?);
        let kept = if input.len() <= LONGEST_PARENT {
            &input
        } else {
            ""
        };
        let work = |steps| bench.rates.running(candidate.input.size, steps);
        if let Some(probe) = &bench.probe {
            let (trace, run) = probe.run(input.as_bytes(), leash(steps))?;
            let Some(trace) = trace else {
                return Ok((None, work(steps)));
            };
            let has_ended = !trace.is_over_budget;
            if !has_ended || run.ending == Ending::Exited(0) {
                let mut lesson = Lesson::new(kept, &run.output);
                lesson.marks.retain(|_| has_ended);
                let cost = bench.rates.with_printing(trace.cost, &run.output);
                let sighting = Sighting {
                    lesson: lesson.with_trace(0, &trace),
                    cost: Some(cost),
                    edges: has_ended.then(|| trace.edges.iter().map(|it| it.0).collect()),
                };
                return Ok((Some(sighting), work(cost)));
            }
        }
        let reply = bench.jury.reference.ask(&input, Attempt::default());
        let reply =
            reply.with_context(|| format!("on a test for hardening ({})", candidate.origin))?;
        let sighting = |answer: Vec<u8>| Sighting {
            lesson: Lesson::new(kept, &answer),
            cost: None,
            edges: None,
        };
        Ok(match reply.given() {
            Some(answer) => (answer.map(sighting), work(0)),
            None => (None, Work::MAX),
        })
    }

    /// Whether the input did anything new.
    fn record(&mut self, at: usize, sighting: Sighting) -> bool {
        let candidate = &mut self.pool.candidates[at];
        let is_cut_short = sighting.cost.is_some() && sighting.edges.is_none();
        (candidate.cost, candidate.edges) = (sighting.cost, sighting.edges);
        let goals = goals::of_lesson(&sighting.lesson, candidate.size);
        self.pool.credit(at, goals);
        !is_cut_short && !sighting.lesson.input.is_empty() && self.corpus.learn(sighting.lesson)
    }

    /// Makes, watches and admits. Whether any did anything new.
    fn try_out(&mut self, proposals: &[Proposal], steps: u64, budget: &mut Budget) -> Result<bool> {
        let try_one = |proposal: &Proposal| match self.make(proposal)? {
            (Some(entry), making) => {
                let (sighting, watching) = self.watch(&entry.0, steps)?;
                Ok((
                    sighting.map(|it| (entry, it)),
                    making.saturating_add(watching),
                ))
            }
            (None, making) => Ok((None, making)),
        };
        let mut is_new = false;
        let tried = budget.map(self.bench.brief.jobs, proposals, try_one)?;
        for (entry, sighting) in tried.into_iter().flatten() {
            is_new |= self
                .admit(entry)
                .is_some_and(|at| self.record(at, sighting));
        }
        Ok(is_new)
    }

    fn grow(&mut self, given: &[PackedTest]) -> Result<()> {
        let mut parents = Vec::new();
        for test in given
            .iter()
            .filter(|it| it.input.size <= LONGEST_PARENT as u64)
        {
            let input = test.input.text()?;
            parents.extend(self.proposer.admits(&input)?.then(|| parent(&input)));
        }
        let least = self.pool.candidates.iter().filter_map(|it| it.cost).min();
        let steps = 2 * least.unwrap_or(0) + self.bench.rates.steps_in(SMALL_RUN);
        let (mut budget, mut fruitless) = (self.budget(GROWING), 0);
        while budget.left() > 0 && fruitless < PATIENCE {
            let propose = |_| self.proposer.small(&mut self.corpus, &parents);
            let batch = Vec::from_iter((0..BATCH).map(propose));
            fruitless = if self.try_out(&batch, steps, &mut budget)? {
                0
            } else {
                fruitless + 1
            };
        }
        Ok(())
    }

    /// Where inputs are short and time depends on their content, edits can make one costlier.
    fn climb(&mut self) -> Result<()> {
        let (mut budget, steps) = (self.budget(CLIMBING), self.bench.rates.steps_in(LARGE_RUN));
        for _ in 0..PATIENCE {
            let heaviest = self
                .pool
                .by_cost()
                .first()
                .map(|&at| &self.pool.candidates[at]);
            let is_short = |it: &&Candidate| it.input.size <= LONGEST_PARENT as u64;
            let Some(heaviest) = heaviest.filter(is_short).filter(|_| budget.left() > 0) else {
                break;
            };
            let start = parent(&heaviest.input.text()?);
            let edit = |_| self.proposer.edit(start.clone(), self.largest);
            let batch = Vec::from_iter((0..BATCH / 4).filter_map(edit));
            self.try_out(&batch, steps, &mut budget)?;
        }
        Ok(())
    }
}

fn parent(input: &str) -> Parent {
    Parent {
        input: input.into(),
        compared: [].into(),
    }
}

//! Tries shapes at a reduced size, where a quadratic cost shows plainly and costs little, and the
//! slowest of them at full size.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::{Hostile, Stream, Target};

use super::shape::{Maker, Shape};
use super::stopwatch::Stopwatch;
use crate::judge::Solution;

/// A full input up to this long is as quick to try as a reduced one.
pub const SHORT_INPUT: usize = 48 << 10;
/// How many shapes each job tries in a step.
const BATCH: usize = 6;
/// A time stands out when it is more than this many times the usual one, plus [`NOISE`].
const STANDS_OUT: f64 = 1.5;
const NOISE: Duration = Duration::from_millis(4);

pub struct Survey<'a> {
    maker: &'a Maker<'a>,
    stream: Stream,
    hostile: Vec<Hostile>,
    /// `None` if there is no need for one, or no way.
    pub reduced: Option<u64>,
    /// Those that wait for a run at the reduced size.
    waiting: VecDeque<Shape>,
    /// The problem's ordinary strategies, which go straight to full size.
    ordinary: VecDeque<Shape>,
    /// The slowest first.
    timed: Vec<Timed>,
    /// How often each strategy has been run at full size.
    at_full: HashMap<Option<String>, u32>,
    /// The time spent at the reduced size, and at the full one.
    spent: [Duration; 2],
    has_known_shapes: bool,
}

struct Timed {
    shape: Shape,
    cpu: Duration,
    is_promoted: bool,
}

fn strategy_of(shape: &Shape) -> Option<String> {
    match shape {
        Shape::Seeded(recipe) | Shape::Hostile(recipe, _) => recipe.strategy.clone(),
        Shape::Climbed(..) => None,
    }
}

impl<'a> Survey<'a> {
    pub fn new(maker: &'a Maker<'a>, solution: &Solution) -> Result<Self> {
        let (jury, request) = (maker.jury, maker.request);
        let numbers = solution.built().literals().numbers.into_iter();
        let constants = Vec::from_iter(BTreeSet::from_iter(numbers.flat_map(u64::try_from)));
        let listed = (jury.problem().into_iter())
            .flat_map(|it| it.hostile_strategies(request.subtask.as_deref(), &constants));
        // Chains and dates can be slow too, and are soon tried.
        let mut hostile: Vec<_> = listed.collect();
        hostile.sort_by_key(|it| it.target == Target::Answers);
        let mut survey = Self {
            maker,
            stream: Stream::new("slowest", request.seed),
            reduced: None,
            waiting: VecDeque::new(),
            ordinary: VecDeque::new(),
            timed: Vec::new(),
            at_full: HashMap::new(),
            spent: Default::default(),
            has_known_shapes: true,
            hostile,
        };
        // Each strategy's likeliest construction comes before any strategy's second.
        for seed in 0..survey
            .hostile
            .iter()
            .map(|it| it.variants)
            .max()
            .unwrap_or(0)
        {
            let with_it = survey.hostile.iter().filter(|it| seed < it.variants);
            let shapes: Vec<_> = with_it.map(|it| survey.hostile_shape(it, seed)).collect();
            survey.waiting.extend(shapes);
        }
        survey.restock();
        survey.reduced = survey.reduced_size()?;
        Ok(survey)
    }

    fn hostile_shape(&self, hostile: &Hostile, seed: u64) -> Shape {
        Shape::Hostile(
            self.maker.recipe(seed, Some(&hostile.name), None),
            hostile.summary,
        )
    }

    /// A fresh seed of each ordinary strategy.
    fn restock(&mut self) {
        let (maker, setup) = (self.maker, &self.maker.jury.setup);
        let mut seed = || self.stream.below(100_000_000);
        for (name, _) in setup.generator_strategies() {
            let name = (setup.generators.len() > 1).then_some(name);
            self.ordinary
                .push_back(Shape::Seeded(maker.recipe(seed(), name.as_deref(), None)));
        }
        if let Some(problem) = maker.jury.problem().filter(|_| setup.generators.is_empty()) {
            let recipes = problem.strategies().into_iter();
            let recipes = recipes.flat_map(|it| maker.largest_from(problem, Some(it.name), seed()));
            self.ordinary.extend(recipes.map(Shape::Seeded));
        }
    }

    /// One that gives about an eighth of the bytes.
    fn reduced_size(&self) -> Result<Option<u64>> {
        let (Some(full), Some(shape)) = (self.maker.full, self.waiting.front()) else {
            return Ok(None);
        };
        let bytes =
            |size| Ok::<_, anyhow::Error>(self.maker.make(shape, size)?.map_or(0, |it| it.len()));
        let whole = bytes(None)?;
        if whole <= SHORT_INPUT || full < 24 {
            return Ok(None);
        }
        let is_an_area = bytes(Some(full / 3))? * 6 < whole;
        Ok(Some(full / if is_an_area { 3 } else { 8 }))
    }

    /// Whether some that are known by name have not had their turn yet.
    pub fn has_known_shapes(&self) -> bool {
        self.has_known_shapes
    }

    /// These go before all that are waiting.
    pub fn consider(&mut self, shapes: impl IntoIterator<Item = Shape>) {
        shapes
            .into_iter()
            .for_each(|shape| self.waiting.push_front(shape));
    }

    /// The slowest first.
    pub fn leaders(&self) -> impl Iterator<Item = &Shape> {
        self.timed.iter().map(|it| &it.shape)
    }

    pub fn step(&mut self, stopwatch: &mut Stopwatch) -> Result<()> {
        let batch = BATCH * self.maker.request.jobs;
        // The report needs a run at full size, however short the time is.
        if stopwatch.runs == 0 {
            self.run_at_full(stopwatch)?;
        }
        if self.waiting.is_empty() {
            self.has_known_shapes = false;
            self.vary(batch);
        }
        let (shapes, started) = (
            Vec::from_iter(self.waiting.drain(..batch.min(self.waiting.len()))),
            Instant::now(),
        );
        for (index, cpu) in stopwatch.time(&shapes, self.reduced)? {
            let (shape, is_promoted) = (shapes[index].clone(), self.reduced.is_none());
            self.timed.push(Timed {
                shape,
                cpu,
                is_promoted,
            });
        }
        self.timed.sort_by_key(|it| std::cmp::Reverse(it.cpu));
        self.spent[0] += started.elapsed();
        // Until every known shape has been tried, full runs are mostly for those that stand out.
        let share = if self.has_known_shapes { 6 } else { 1 };
        if self.standing_out().is_some()
            || self.spent[1] * share <= self.spent[0]
            || shapes.is_empty()
        {
            self.run_at_full(stopwatch)?;
        }
        Ok(())
    }

    /// The known shapes again, with the rest of the input varied. The slow ones come more often.
    fn vary(&mut self, count: usize) {
        for _ in 0..count.min(count * self.hostile.len()) {
            let rank = self.stream.index(self.timed.len().clamp(1, 8));
            let leader = match self.timed.get(rank).map(|it| &it.shape) {
                Some(Shape::Hostile(recipe, _)) if self.stream.chance(1, 2) => Some(recipe),
                _ => None,
            };
            let is_its_own =
                |it: &&Hostile| Some(&it.name) == leader.and_then(|it| it.strategy.as_ref());
            let any = self.stream.pick(&self.hostile);
            let hostile = self.hostile.iter().find(is_its_own).unwrap_or(any);
            let variant = leader.map_or(self.stream.word(), |it| it.seed) % hostile.variants;
            let seed = variant + hostile.variants * (1 + self.stream.below(100_000));
            self.waiting.push_back(self.hostile_shape(hostile, seed));
        }
    }

    /// The slowest that has not been run at full size. A strategy counts for less with each try.
    fn next_in_line(&self) -> Option<usize> {
        let promise = |&at: &usize| {
            let timed = &self.timed[at];
            let tries = self
                .at_full
                .get(&strategy_of(&timed.shape))
                .copied()
                .unwrap_or(0);
            timed.cpu * 4 / (4 + tries)
        };
        let untried = (0..self.timed.len()).filter(|&at| !self.timed[at].is_promoted);
        untried.take(200).max_by_key(promise)
    }

    fn standing_out(&self) -> Option<usize> {
        let usual = self.timed.get(self.timed.len() * 2 / 3)?.cpu;
        let may_spend = self.spent[1] <= self.spent[0] * 2 + Duration::from_secs(3);
        (self.next_in_line())
            .filter(|&at| may_spend && self.timed[at].cpu > usual.mul_f64(STANDS_OUT) + NOISE)
    }

    fn run_at_full(&mut self, stopwatch: &mut Stopwatch) -> Result<()> {
        let (mut shapes, started) = (Vec::new(), Instant::now());
        let is_urgent = self.standing_out().is_some();
        // One that stands out runs by itself: it is likely to end the search.
        for _ in 0..if is_urgent {
            1
        } else {
            self.maker.request.jobs
        } {
            let is_its_turn = is_urgent || self.stream.chance(1, 2);
            if let Some(at) = self.next_in_line().filter(|_| is_its_turn) {
                self.timed[at].is_promoted = true;
                shapes.push(self.timed[at].shape.clone());
                *self
                    .at_full
                    .entry(strategy_of(&self.timed[at].shape))
                    .or_default() += 1;
                continue;
            }
            if self.ordinary.is_empty() {
                self.restock();
            }
            shapes.extend(self.ordinary.pop_front());
        }
        for (index, cpu) in stopwatch.time(&shapes, None)? {
            if self.reduced.is_none() {
                let (shape, is_promoted) = (shapes[index].clone(), true);
                self.timed.push(Timed {
                    shape,
                    cpu,
                    is_promoted,
                });
            }
        }
        self.spent[1] += started.elapsed();
        Ok(())
    }
}

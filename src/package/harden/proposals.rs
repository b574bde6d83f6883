//! The inputs to try for one subtask, and the making of them.

use anyhow::Result;
use whittle_generators::{
    Derivation, Hostile, Method, Problem, Recipe, Refusal, SizeRange, Stream, Target,
};

use super::{Bench, Group};
use crate::package::design::SEED_LIMIT;
use crate::search::learn::{Corpus, Parent};
use crate::testset::manifest::Provenance;

/// Among so many seeds in a row, one gives the full size.
const SEED_CYCLE: u64 = 47;
/// What a small proposal may raise a size to. A run costs hardly more at 100 than at 5.
const SMALL_SIZES: [u64; 8] = [8, 12, 20, 40, 64, 130, 300, 1100];
/// How many constructions of one hostile family may be tried.
const MOST_VARIANTS: u64 = 8;

pub enum Proposal {
    Seed(Recipe),
    Hostile(Recipe, Target),
    Edit(Parent, Limit),
    Improvise(Limit),
    /// A format of many tests, filled with this many.
    Fill(u64, Limit),
}

/// A derivation's seed, and the size that it may not raise a dimension past.
pub struct Limit(u64, u64);

pub struct Proposer<'a> {
    bench: &'a Bench<'a>,
    group: &'a Group,
    stream: Stream,
    /// `None` when only the setter's generators know what a valid input is.
    deriver: Option<&'a dyn Problem>,
    /// `None` when the setter's generators take the place of its strategies.
    problem: Option<&'a dyn Problem>,
    pub has_many_tests: bool,
}

impl<'a> Proposer<'a> {
    pub fn new(bench: &'a Bench<'a>, group: &'a Group) -> Self {
        let (jury, setup) = (bench.jury, &bench.jury.setup);
        let problem = jury.problem().filter(|_| setup.generators.is_empty());
        let purpose = format!("harden {}", group.subtask.as_deref().unwrap_or_default());
        Self {
            bench,
            group,
            stream: Stream::new(&purpose, bench.brief.seed),
            deriver: problem.or(jury.problem().filter(|_| setup.validator.is_some())),
            problem,
            has_many_tests: false,
        }
    }

    fn recipe(&self, seed: u64) -> Recipe {
        Recipe {
            seed,
            strategy: None,
            size: self.bench.brief.size,
            subtask: self.group.subtask.clone(),
        }
    }

    fn limit(&mut self, largest: u64) -> Limit {
        Limit(self.stream.word(), largest)
    }

    /// Another seed for the setter's generators, at the size of one of the usual tests.
    fn reseeded(&mut self) -> Proposal {
        let seed = self.stream.below(SEED_LIMIT);
        let usual = self.stream.pick(&self.group.designed).origin.recipe();
        Proposal::Seed(Recipe {
            size: usual.and_then(|it| it.size),
            ..self.recipe(seed)
        })
    }

    pub fn small(&mut self, corpus: &mut Corpus, given: &[Parent]) -> Proposal {
        let largest = *self.stream.pick(&SMALL_SIZES);
        let limit = self.limit(largest);
        let parent = match (self.stream.below(20), self.problem) {
            (turn, None) if turn < 8 || self.deriver.is_none() => return self.reseeded(),
            (0..4, Some(problem)) => {
                let seed = self.stream.below(SEED_LIMIT);
                let recipe = self.recipe(seed);
                if problem
                    .forecast(&recipe)
                    .is_ok_and(|it| it.size <= largest.max(64))
                {
                    return Proposal::Seed(recipe);
                }
                None
            }
            (4..8, _) => None,
            (8, _) if self.has_many_tests => return Proposal::Fill(largest, Limit(limit.0, 6)),
            (9, _) if !given.is_empty() => Some(self.stream.pick(given).clone()),
            _ => corpus.pick(&mut self.stream),
        };
        match parent {
            Some(parent) => Proposal::Edit(parent, limit),
            None => Proposal::Improvise(limit),
        }
    }

    pub fn edit(&mut self, parent: Parent, largest: u64) -> Option<Proposal> {
        self.deriver
            .map(|_| Proposal::Edit(parent, self.limit(largest)))
    }

    /// Strategies at full size, and inputs whose dimensions each have a scale of their own.
    pub fn large(&mut self, count: usize, largest: u64) -> Vec<Proposal> {
        let Some(problem) = self.problem else {
            return (0..count).map(|_| self.reseeded()).collect();
        };
        let mut strategies = problem.strategies();
        self.stream.shuffle(&mut strategies);
        let mut strategies = strategies.iter().cycle();
        let propose = |turn: usize| match turn % 3 {
            0 if self.has_many_tests && turn.is_multiple_of(9) => {
                let size = *self.stream.pick(&[4, 6, 12]);
                Proposal::Fill(largest, self.limit(size))
            }
            1 => {
                let first = self.stream.below(SEED_LIMIT);
                let strategy = strategies.next().map(|it| it.name.to_owned());
                let recipes = (first..first + SEED_CYCLE).map(|seed| Recipe {
                    strategy: strategy.clone(),
                    ..self.recipe(seed)
                });
                let size = |it: &Recipe| problem.forecast(it).map_or(0, |scale| scale.size);
                Proposal::Seed(recipes.max_by_key(size).unwrap_or_default())
            }
            _ => Proposal::Improvise(self.limit(largest)),
        };
        (0..count).map(propose).collect()
    }

    /// Each family's likeliest construction; and then, apart, their others.
    pub fn hostile(&self) -> [Vec<Proposal>; 2] {
        let subtask = self.group.subtask.as_deref();
        let families = self.problem.map(|it| it.hostile_strategies(subtask, &[]));
        let families = families.unwrap_or_default();
        let propose = |family: &Hostile, seed| {
            let mut recipe = family.recipe(seed, subtask);
            if let Some(SizeRange { min, max }) = self.bench.brief.size {
                let max = family.size.map_or(max, |own| own.clamp(min, max));
                recipe.size = Some(SizeRange { min, max });
            }
            Proposal::Hostile(recipe, family.target)
        };
        [0..1, 1..MOST_VARIANTS].map(|seeds| {
            let pairs = seeds.flat_map(|seed| families.iter().map(move |family| (family, seed)));
            let pairs = pairs.filter(|(family, seed)| *seed < family.variants);
            pairs.map(|(family, seed)| propose(family, seed)).collect()
        })
    }

    /// `None` when the proposal comes to no valid input.
    pub fn make(&self, proposal: &Proposal) -> Result<Option<(String, Provenance)>> {
        let (method, name, &Limit(seed, largest)) = match proposal {
            Proposal::Seed(recipe) | Proposal::Hostile(recipe, _) => {
                return match self.bench.jury.generator.generate_unfiltered(recipe) {
                    Err(error) if error.is::<Refusal>() => Ok(None),
                    input => self.if_valid(input?, Provenance::Seed(recipe.clone())),
                };
            }
            Proposal::Edit(Parent { input, compared }, limit) => {
                let parent = input;
                (Method::Edit { parent, compared }, "edited", limit)
            }
            Proposal::Improvise(limit) => (Method::Improvise, "improvised", limit),
            Proposal::Fill(tests, limit) => (Method::Fill { tests: *tests }, "filled", limit),
        };
        let derivation = Derivation {
            recipe: &self.recipe(seed),
            method,
            hints: &self.bench.hints,
            largest,
        };
        let origin = Provenance::Derived {
            method: name.to_owned(),
            subtask: self.group.subtask.clone(),
        };
        match self.deriver.and_then(|it| it.derive(&derivation)) {
            Some(input) => self.if_valid(input, origin),
            None => Ok(None),
        }
    }

    /// Whether the input may be one of the group's tests.
    pub fn admits(&self, input: &str) -> Result<bool> {
        let Bench { jury, brief, .. } = self.bench;
        let fits = |subtask| Ok(jury.validator.objection("it", input, subtask)?.is_none());
        if self.group.subtask.is_some() || !brief.is_scored(&jury.setup) {
            return fits(self.group.subtask.as_deref());
        }
        let names = jury.setup.subtasks.iter().rev().map(|it| it.name.as_str());
        let mut fitting = names
            .filter(|name| !jury.setup.is_closed(name))
            .map(Some)
            .map(fits);
        fitting
            .find(|it| !matches!(it, Ok(false)))
            .unwrap_or(Ok(false))
    }

    fn if_valid(&self, input: String, origin: Provenance) -> Result<Option<(String, Provenance)>> {
        // What a problem makes by itself keeps its own rules.
        let is_sure = self.problem.is_some() && self.bench.jury.setup.validator.is_none();
        let input = crate::package::design::with_newline(input);
        Ok((is_sure || self.admits(&input)?).then_some((input, origin)))
    }
}

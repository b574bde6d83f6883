//! How a derived input is to be made. Choosing that is quick; making it is a worker's job.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use whittle_generators::{
    Derivation, Goal, Hints, Hostile, Method, Problem, Recipe, SizeRange, Sweep,
};

use super::Parent;
use crate::program::Built;
use crate::search::Origin;

/// The most inputs that are gone through one by one.
const LARGEST_SWEEP: u64 = 20_000;
const SMALL_SPACE: u64 = 2000;
/// A source seldom spells these out: they hide in its types, or in names such as `MIN_VALUE`.
const TYPE_LIMITS: [i128; 2] = [1 << 31, 1 << 32];
/// The largest size that is pursued.
const LARGEST_GOAL: u64 = 5000;
/// Enough queries to take a few items through most of their states, and yet cheap.
const LONG_SIDE: u64 = 600;

pub enum Idea {
    /// The input at this place in the sweep.
    Swept(u64),
    Hostile(Recipe),
    Edit {
        seed: u64,
        parent: Parent,
        largest: u64,
    },
    Pursue {
        seed: u64,
        parent: Arc<str>,
        goal: Goal,
    },
    Corner {
        number: u64,
        largest: u64,
    },
    Lopsided {
        number: u64,
        seed: u64,
    },
    Improvise {
        seed: u64,
        largest: u64,
    },
    Fill {
        seed: u64,
        largest: u64,
        tests: u64,
    },
}

/// All that ideas are made from, but for what has been learnt.
pub struct Workshop<'a> {
    problem: &'a dyn Problem,
    recipe: &'a Recipe,
    hints: Hints,
    /// Each literal of the sources, and each number's negative and neighbours.
    pub goals: Vec<Goal>,
    pub hostile: Vec<Hostile>,
    pub sweep: Option<Sweep>,
}

impl<'a> Workshop<'a> {
    pub fn new(problem: &'a dyn Problem, recipe: &'a Recipe, programs: &[&Built]) -> Self {
        let hints = hints_of(programs);
        let constants = hints.numbers.iter().flat_map(|&it| u64::try_from(it));
        let constants = Vec::from_iter(BTreeSet::from_iter(constants));
        let telling = constants
            .iter()
            .map(|&it| i128::from(it))
            .filter(|&it| it > 2);
        let numbers = Vec::from_iter(telling.chain(TYPE_LIMITS));
        let near = |step: i128| {
            let signed = numbers.iter().flat_map(|&number| [number, -number]);
            signed.map(move |number| Goal::Number(number + step))
        };
        let words = hints.words.iter().cloned().map(Goal::Word);
        Self {
            problem,
            recipe,
            goals: words.chain([0, 1, -1].into_iter().flat_map(near)).collect(),
            hostile: problem.hostile_strategies(recipe.subtask.as_deref(), &constants),
            sweep: problem.sweep(recipe, LARGEST_SWEEP),
            hints,
        }
    }

    /// Whether all the valid inputs are so soon gone through that nothing else is worth trying.
    pub fn is_small_space(&self) -> bool {
        (self.sweep.as_ref()).is_some_and(|it| it.is_whole && it.inputs.count() <= SMALL_SPACE)
    }

    /// Within `--size`, if that was given; else at the family's own size, or at most `largest`.
    pub fn hostile_recipe(&self, hostile: &Hostile, seed: u64, largest: Option<u64>) -> Recipe {
        let own = hostile.recipe(seed, self.recipe.subtask.as_deref());
        // Where nothing has a size, `--size` would bound the numbers.
        let is_beyond = |&max: &u64| self.problem.forecast(&own).is_ok_and(|it| it.size > max);
        let cap = || {
            largest
                .filter(is_beyond)
                .map(|max| SizeRange { min: 1, max })
        };
        Recipe {
            size: self.recipe.size.or(own.size).or_else(cap),
            ..own.clone()
        }
    }

    /// An input that keeps the problem's own rules; `None` if the idea comes to nothing.
    pub fn make(&self, idea: &Idea) -> Option<String> {
        let (seed, largest, method) = match *idea {
            Idea::Swept(index) => return Some(self.sweep.as_ref()?.inputs.input(index)),
            Idea::Hostile(ref recipe) => return self.problem.generate(recipe).ok(),
            Idea::Edit {
                seed,
                ref parent,
                largest,
            } => {
                let (parent, compared) = (&*parent.input, &*parent.compared);
                (seed, largest, Method::Edit { parent, compared })
            }
            Idea::Pursue {
                seed,
                ref parent,
                ref goal,
            } => (seed, LARGEST_GOAL, Method::Pursue { parent, goal }),
            Idea::Corner { number, largest } => (number, largest, Method::Corner(number)),
            Idea::Lopsided { number, seed } => (seed, LONG_SIDE, Method::Lopsided(number)),
            Idea::Improvise { seed, largest } => (seed, largest, Method::Improvise),
            Idea::Fill {
                seed,
                largest,
                tests,
            } => (seed, largest, Method::Fill { tests }),
        };
        self.problem.derive(&Derivation {
            recipe: &self.recipe.with_seed(seed),
            method,
            hints: &self.hints,
            largest,
        })
    }
}

impl Idea {
    pub fn origin(&self) -> Origin {
        Origin::Derived(match self {
            Self::Hostile(Recipe {
                strategy: Some(name),
                ..
            }) => format!("a hostile input ({name})"),
            Self::Fill { .. } => "an input filled with tiny tests".into(),
            _ => "a derived input".into(),
        })
    }
}

/// What one source alone mentions is where the programs differ, so it is listed more often.
pub fn hints_of(programs: &[&Built]) -> Hints {
    let mut sources = BTreeMap::<i128, usize>::new();
    let mut words = BTreeSet::new();
    for literals in programs.iter().map(|built| built.literals()) {
        for number in BTreeSet::from_iter(literals.numbers) {
            *sources.entry(number).or_default() += 1;
        }
        words.extend(literals.words);
    }
    let copies = |(number, sources): (i128, usize)| {
        let is_telling = sources == 1 && number > 2;
        std::iter::repeat_n(number, if is_telling { 3 } else { 1 })
    };
    Hints {
        numbers: sources.into_iter().flat_map(copies).collect(),
        words: words.into_iter().collect(),
    }
}

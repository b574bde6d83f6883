//! A kind of input that can be made at any size.

use std::sync::Arc;

use anyhow::Result;
use whittle_generators::{Problem, Recipe, Refusal, SizeRange};

use super::Request;
use crate::jury::{Attempt, Jury};
use crate::search::Origin;

/// Among this many seeds in a row, one gives the largest size.
const SEEDS_PER_CYCLE: u64 = 48;

#[derive(Clone)]
pub enum Shape {
    /// From the problem's generator.
    Seeded(Recipe),
    /// With its strategy's summary.
    Hostile(Recipe, &'static str),
    /// What a climb reached, scaled in one of several ways; or, with none, as it is.
    Climbed(Arc<str>, Option<u64>),
}

pub struct Maker<'a> {
    pub jury: &'a Jury,
    pub request: &'a Request,
    /// The largest size; `None` if the inputs come from a generator that cannot be told one.
    pub full: Option<u64>,
}

impl<'a> Maker<'a> {
    pub fn new(jury: &'a Jury, request: &'a Request) -> Result<Self> {
        let mut maker = Self {
            jury,
            request,
            full: request.size,
        };
        if let Some(problem) = jury.problem() {
            let largest = maker.largest_from(problem, None, 0)?;
            maker.full = Some(problem.forecast(&largest)?.size);
        }
        Ok(maker)
    }

    /// With `None`, at full size.
    pub fn recipe(&self, seed: u64, strategy: Option<&str>, size: Option<u64>) -> Recipe {
        let max = size.or(self.request.size);
        Recipe {
            seed,
            strategy: strategy.map(Into::into),
            size: max.map(|max| SizeRange { min: 1, max }),
            subtask: self.request.subtask.clone(),
        }
    }

    /// The first recipe, from this seed on, of the largest size that the strategy gives.
    pub fn largest_from(
        &self,
        problem: &dyn Problem,
        strategy: Option<&str>,
        seed: u64,
    ) -> Result<Recipe, Refusal> {
        let mut largest = (0, self.recipe(seed, strategy, None));
        for seed in seed..seed + SEEDS_PER_CYCLE {
            let recipe = self.recipe(seed, strategy, None);
            let size = problem.forecast(&recipe)?.size;
            if size > largest.0 {
                largest = (size, recipe);
            }
        }
        Ok(largest.1)
    }

    /// `None` if the shape has no valid input of that size.
    pub fn make(&self, shape: &Shape, size: Option<u64>) -> Result<Option<String>> {
        let (jury, subtask) = (self.jury, self.request.subtask.as_deref());
        let input = match (shape, jury.problem()) {
            (Shape::Seeded(recipe), _) => match jury
                .generator
                .generate_unfiltered(&self.resized(recipe, size)?)
            {
                Err(error) if error.is::<Refusal>() => None,
                input => Some(input?).filter(|input| {
                    let bounded = jury.problem().filter(|_| !jury.setup.generators.is_empty());
                    bounded.is_none_or(|problem| problem.validate(input, subtask).is_ok())
                }),
            },
            (Shape::Climbed(input, None), _) if size.is_none() => Some(input.to_string()),
            (Shape::Climbed(model, way), Some(problem)) => {
                problem.rescale(model, &self.recipe(way.unwrap_or(0), None, size))
            }
            (Shape::Hostile(recipe, _), Some(problem)) => {
                let strategy = recipe.strategy.as_deref();
                problem
                    .generate(&self.recipe(recipe.seed, strategy, size))
                    .ok()
            }
            (Shape::Climbed(..) | Shape::Hostile(..), None) => None,
        };
        self.admitted(input)
    }

    /// If the user's validator takes it too.
    pub fn admitted(&self, input: Option<String>) -> Result<Option<String>> {
        let Some(input) = input else { return Ok(None) };
        let subtask = self.request.subtask.as_deref();
        let reply = (self.jury.validator).ask("the input", &input, subtask, Attempt::default())?;
        Ok(matches!(reply.given(), Some(None)).then_some(input))
    }

    /// A generator gets just the size. A spec's sizes go up to it, or the count of tests would too.
    fn resized(&self, recipe: &Recipe, size: Option<u64>) -> Result<Recipe> {
        let size = match self.jury.generator.size_argument(recipe)? {
            Some(_) => size.or(self.full).map(SizeRange::exactly),
            None if self.jury.setup.generators.is_empty() => self.recipe(0, None, size).size,
            None => None,
        };
        Ok(Recipe {
            size,
            ..recipe.clone()
        })
    }
}

impl Shape {
    pub fn origin(&self, maker: &Maker, size: Option<u64>) -> Origin {
        match self {
            Self::Seeded(recipe) if let Ok(recipe) = maker.resized(recipe, size) => {
                Origin::Seed(recipe)
            }
            // Where there are generators, `--strategy` names one of them.
            Self::Hostile(recipe, _) if maker.jury.setup.generators.is_empty() => {
                Origin::Seed(maker.recipe(recipe.seed, recipe.strategy.as_deref(), size))
            }
            _ => Origin::Derived(self.description(maker)),
        }
    }

    pub fn description(&self, maker: &Maker) -> String {
        match self {
            Self::Seeded(Recipe { seed, strategy, .. }) => match strategy {
                Some(strategy) => format!("seed {seed} of {strategy}"),
                None => format!("seed {seed}"),
            },
            Self::Hostile(Recipe { seed, strategy, .. }, summary) => {
                format!(
                    "seed {seed} of {} ({summary})",
                    strategy.as_deref().unwrap_or_default()
                )
            }
            Self::Climbed(_, None) => "an input that was edited towards more work".into(),
            Self::Climbed(model, Some(_)) => format!(
                "an input that was edited towards more work at {}, and scaled up",
                maker.jury.setup.measure(model).label
            ),
        }
    }
}

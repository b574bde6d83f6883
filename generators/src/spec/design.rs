//! A contest's tests for a spec: every strategy at full size in every subtask,
//! small cases between them, and a search for the bounds that those miss.

use super::aim::{styles, tier_of};
use super::analysis::Analysis;
use super::strategy::Tier;
use super::{generate, measure};
use crate::{MAX_SEED, Recipe, Stream};

/// How many more full-size inputs are tried for bounds that are still not reached.
const SEARCH_TRIES: usize = 40;

/// `groups` are the subtasks, or the whole spec with no name.
pub fn design(groups: &[(Option<&str>, &Analysis)], seed: u64, count: usize) -> Vec<Recipe> {
    let mut stream = Stream::new("spec tests", seed);
    let quota = count.div_ceil(groups.len());
    let mut lists: Vec<_> = (groups.iter().rev())
        .map(|&(subtask, analysis)| {
            let mut designer = Designer {
                analysis,
                subtask,
                stream: &mut stream,
            };
            designer.tests(quota).into_iter()
        })
        .collect();
    let mut recipes = Vec::new();
    for _ in 0..quota {
        recipes.extend(lists.iter_mut().filter_map(Iterator::next));
    }
    recipes.truncate(count);
    recipes
}

struct Designer<'a> {
    analysis: &'a Analysis,
    subtask: Option<&'a str>,
    stream: &'a mut Stream,
}

impl Designer<'_> {
    fn tests(&mut self, count: usize) -> Vec<Recipe> {
        let names: Vec<_> = styles(self.analysis).map(|style| style.name).collect();
        let mut tests: Vec<_> = names
            .iter()
            .map(|name| self.recipe(name, is_full))
            .collect();
        let essential = tests.len().min(5).min(count);
        let bounds = self.missing_bounds(&tests[..essential], &names);
        let mut rest = tests.split_off(essential).into_iter();
        tests.extend(bounds);
        let varied = styles(self.analysis).filter(|style| !style.is_rigid());
        let varied: Vec<_> = varied.map(|style| style.name).collect();
        let tiers: [fn(Tier) -> bool; 4] =
            [is_tiny, is_medium, is_full, |tier| tier == Tier::Large];
        for (turn, name) in varied.iter().rev().cycle().enumerate().take(count) {
            tests.extend(rest.by_ref().take(2));
            tests.push(self.recipe(name, tiers[turn % tiers.len()]));
        }
        tests.truncate(count);
        tests
    }

    fn recipe(&mut self, strategy: &str, is_wanted: fn(Tier) -> bool) -> Recipe {
        let start = self.stream.below(MAX_SEED.min(100_000_000));
        Recipe {
            seed: (start..)
                .find(|&seed| is_wanted(tier_of(seed)))
                .expect("every tier comes round"),
            strategy: Some(strategy.into()),
            size: None,
            subtask: self.subtask.map(Into::into),
        }
    }

    /// Recipes that each reach something that `chosen` and the earlier ones do not.
    fn missing_bounds(&mut self, chosen: &[Recipe], names: &[&str]) -> Vec<Recipe> {
        let mut reached = vec![false; measure::goals(self.analysis, None).len()];
        for recipe in chosen {
            self.reaches_more(recipe, &mut reached);
        }
        let mut found = Vec::new();
        for turn in 0..4 * SEARCH_TRIES {
            if reached.iter().all(|&is_reached| is_reached) {
                break;
            }
            let recipe = match turn % 4 {
                0 => self.recipe(names[turn / 4 % names.len()], is_full),
                _ => self.recipe("extremes", is_tiny),
            };
            if self.reaches_more(&recipe, &mut reached) {
                found.push(recipe);
            }
        }
        found
    }

    fn reaches_more(&self, recipe: &Recipe, reached: &mut [bool]) -> bool {
        let input = generate(self.analysis, recipe).unwrap_or_default();
        let observed = self.analysis.spec.validate(&input).ok();
        let mut is_new = false;
        for (goal, is_reached) in measure::goals(self.analysis, observed.as_ref())
            .iter()
            .zip(reached)
        {
            is_new |= goal.hits > 0 && !std::mem::replace(is_reached, true);
        }
        is_new
    }
}

fn is_full(tier: Tier) -> bool {
    tier == Tier::Full
}

fn is_tiny(tier: Tier) -> bool {
    matches!(tier, Tier::Between(4..=12, _))
}

fn is_medium(tier: Tier) -> bool {
    matches!(tier, Tier::Between(17.., _))
}

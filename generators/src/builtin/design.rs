//! Turns a problem's wishes into a contest's tests, and measures what a set covers.

use std::collections::HashSet;

use super::{Builtin, rotation};
use crate::{Coverage, Recipe, SizeRange, Stream};

/// Seeds stay short enough to type.
const SEED_LIMIT: u64 = 100_000_000;
/// Ample even for a wish that fixes six cells of a solution.
const TRIES_PER_WISH: usize = 20_000;

/// A test that a designed set should hold.
pub(crate) struct Wish<P> {
    strategy: &'static str,
    size: u64,
    condition: Box<dyn Fn(&P) -> bool>,
}

pub(crate) fn wish<P>(strategy: &'static str, size: u64) -> Wish<P> {
    Wish {
        strategy,
        size,
        condition: Box::new(|_| true),
    }
}

impl<P: 'static> Wish<P> {
    /// Seeds are tried until the input meets every condition.
    pub fn such_that(self, condition: impl Fn(&P) -> bool + 'static) -> Self {
        Self {
            strategy: self.strategy,
            size: self.size,
            condition: Box::new(move |input| condition(input) && (self.condition)(input)),
        }
    }
}

pub(super) fn tests<P: Builtin>(seed: u64, count: usize) -> Vec<Recipe> {
    let mut stream = Stream::new(&format!("{}/design", P::NAME), seed);
    let wishes = P::wishes(&mut stream);
    let mut inputs = HashSet::new();
    let mut grant = |wish: Wish<P>, tries: usize| {
        let first_seed = stream.below(SEED_LIMIT);
        let recipes = (first_seed..).take(tries).map(|seed| recipe(&wish, seed));
        recipes.into_iter().find(|recipe| {
            let Ok(input) = rotation::turn::<P>(recipe).map(rotation::Turn::build) else {
                return false;
            };
            (wish.condition)(&input) && inputs.insert(input.to_string())
        })
    };
    // Past the wishes, the rotation fills the set. It may repeat a tiny input, hence the slack.
    let fillers = (0..count.saturating_mul(20) as u64).filter_map(|turn| {
        let taken = rotation::turn::<P>(&Recipe::default().with_seed(seed + turn)).ok()?;
        Some((wish(taken.generator.name, taken.size), 1))
    });
    let wishes = wishes.into_iter().map(|wish| (wish, TRIES_PER_WISH));
    let granted = wishes
        .chain(fillers)
        .filter_map(|(wish, tries)| grant(wish, tries));
    granted.take(count).collect()
}

fn recipe<P: Builtin>(wish: &Wish<P>, seed: u64) -> Recipe {
    let tightest = P::SUBTASKS
        .iter()
        .find(|subtask| wish.size <= subtask.max_size);
    Recipe {
        seed,
        strategy: Some(wish.strategy.into()),
        size: Some(SizeRange::exactly(wish.size)),
        subtask: tightest.map(|subtask| subtask.name.into()),
    }
}

/// A topic, and the labels under it.
pub(crate) type Goal = (&'static str, Vec<String>);

pub(crate) fn goal<L: ToString>(topic: &'static str, labels: impl IntoIterator<Item = L>) -> Goal {
    (
        topic,
        labels.into_iter().map(|label| label.to_string()).collect(),
    )
}

pub(super) fn coverage<P: Builtin>(inputs: impl Iterator<Item = P>) -> Vec<Coverage> {
    let size_label = |size| format!("{} = {size}", P::SIZE_NAME);
    let mut bounds = vec![P::MIN_SIZE, P::MIN_SIZE + 1, P::MAX_SIZE - 1];
    bounds.extend(P::SUBTASKS.iter().map(|subtask| subtask.max_size));
    bounds.sort_unstable();
    bounds.dedup();
    let goals = [goal("Bounds", bounds.into_iter().map(size_label))];

    let reached: Vec<HashSet<String>> = inputs
        .map(|input| {
            input
                .reached()
                .into_iter()
                .chain([size_label(input.size())])
                .collect()
        })
        .collect();
    let mut coverage = Vec::new();
    for (topic, labels) in goals.into_iter().chain(P::goals()) {
        coverage.extend(labels.into_iter().map(|label| {
            Coverage {
                topic,
                hits: reached
                    .iter()
                    .filter(|labels| labels.contains(&label))
                    .count(),
                label,
            }
        }));
    }
    coverage
}

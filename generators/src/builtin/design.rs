//! Turns a problem's wishes into a contest's tests, and measures what a set covers.

use std::collections::{BTreeSet, HashSet};

use super::{Builtin, rotation};
use crate::{Coverage, Recipe, SizeRange, Stream};

/// Seeds stay short enough to type.
const SEED_LIMIT: u64 = 100_000_000;
/// Ample even for a wish that fixes six cells of a solution.
const TRIES_PER_WISH: usize = 20_000;

/// What a strong test set holds, for one built-in problem.
pub(crate) trait Design: Sized {
    /// A contest's tests, most valuable first. The first few reach every subtask.
    fn wishes(stream: &mut Stream) -> Vec<Wish<Self>>;

    /// Each class of input that a set should reach, besides the bounds of the size, with 1 hit
    /// if this input does. Every input gives the same classes, in the same order.
    fn goals(&self) -> Vec<Coverage>;
}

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
        let condition = Box::new(move |input: &P| condition(input) && (self.condition)(input));
        Self { condition, ..self }
    }
}

pub(super) fn tests<P: Builtin>(seed: u64, count: usize) -> Vec<Recipe> {
    let mut stream = Stream::new(&format!("{}/design", P::NAME), seed);
    let wishes = P::wishes(&mut stream);
    let mut inputs = HashSet::new();
    let mut grant = |wish: Wish<P>, tries: usize| {
        let seeds = (stream.below(SEED_LIMIT)..).take(tries);
        seeds.map(|seed| recipe(&wish, seed)).find(|recipe| {
            let input = rotation::turn::<P>(recipe).map(rotation::Turn::build);
            input.is_ok_and(|input| (wish.condition)(&input) && inputs.insert(input.to_string()))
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

/// The goals under one heading, from each one's label and whether it is reached.
pub(crate) fn topic<L: ToString>(
    topic: &'static str,
    goals: impl IntoIterator<Item = (L, bool)>,
) -> Vec<Coverage> {
    let goal = |(label, is_reached): (L, bool)| Coverage {
        topic,
        label: label.to_string(),
        hits: is_reached.into(),
    };
    goals.into_iter().map(goal).collect()
}

pub(super) fn goals<P: Builtin>(input: Option<P>) -> Vec<Coverage> {
    let Some(input) = input else {
        let any = rotation::turn::<P>(&Recipe::default()).expect("nothing is asked for");
        let unreached = |goal| Coverage { hits: 0, ..goal };
        return Vec::from_iter(goals(Some(any.build())).into_iter().map(unreached));
    };
    let mut bounds = BTreeSet::from([P::MIN_SIZE, P::MIN_SIZE + 1, P::MAX_SIZE - 1]);
    bounds.extend(P::SUBTASKS.iter().map(|subtask| subtask.max_size));
    let bound = |size| (format!("{} = {size}", P::SIZE_NAME), size == input.size());
    [
        topic("Bounds", bounds.into_iter().map(bound)),
        input.goals(),
    ]
    .concat()
}

//! From a recipe to a strategy and a size. All of this is frozen: it decides what a seed gives.

use std::ops::{Range, RangeInclusive};

use super::{Builtin, Generator};
use crate::{Recipe, Refusal, Stream};

/// What consecutive seeds take in turn. A strategy that is added later stays out
/// of it, and so changes no seed.
pub(crate) struct Rotation {
    pub strategies: &'static [&'static str],
    pub tiers: &'static [Tier],
}

/// A way to choose among the sizes that a strategy and a recipe allow.
#[derive(Clone, Copy)]
pub(crate) enum Tier {
    /// One of this many smallest.
    Lowest(u64),
    /// One of these, if any is allowed.
    Among(&'static [u64]),
    Uniform,
    /// Each order of magnitude equally often.
    AnyMagnitude,
    NextToLargest,
    Largest,
}

/// The sizes at which a strategy is possible, in ascending order.
#[derive(Clone, Copy)]
pub(crate) enum Sizes {
    From(u64),
    Only(&'static [u64]),
    /// The size at each index, and what such sizes are called.
    Sequence(fn(u64) -> u64, &'static str),
}

impl Sizes {
    fn at(self, index: u64) -> u64 {
        match self {
            Self::From(least) => least + index,
            Self::Only(sizes) => sizes.get(index as usize).copied().unwrap_or(u64::MAX),
            Self::Sequence(size_at, _) => size_at(index),
        }
    }

    fn count_below(self, size: u64) -> u64 {
        let (mut low, mut high) = (0, size);
        while low < high {
            let middle = low.midpoint(high);
            if self.at(middle) < size {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    fn indices_within(self, sizes: &RangeInclusive<u64>) -> Range<u64> {
        self.count_below(*sizes.start())..self.count_below(sizes.end() + 1)
    }

    pub fn contains(self, size: u64) -> bool {
        self.at(self.count_below(size)) == size
    }

    fn describe(self, name: &str) -> String {
        match self {
            Self::From(least) => format!("{name} >= {least}"),
            Self::Only(sizes) => {
                let sizes: Vec<_> = sizes.iter().map(u64::to_string).collect();
                format!("{name} to be one of {}", sizes.join(", "))
            }
            Self::Sequence(_, kind) => format!("{name} to be {kind}"),
        }
    }

    /// At least one of the sizes must lie within `allowed`.
    fn choose(self, allowed: &RangeInclusive<u64>, tier: Tier, stream: &mut Stream) -> u64 {
        let indices = self.indices_within(allowed);
        let count = indices.end - indices.start;
        let offset = match tier {
            Tier::Lowest(few) => stream.below(few.min(count)),
            Tier::Among(special) => {
                let fits = |size: &u64| allowed.contains(size) && self.contains(*size);
                let special: Vec<_> = special.iter().copied().filter(fits).collect();
                if !special.is_empty() {
                    return *stream.pick(&special);
                }
                stream.below(count)
            }
            Tier::Uniform => stream.below(count),
            Tier::AnyMagnitude => {
                let least = 1 << stream.below(u64::from(count.ilog2()) + 1);
                least - 1 + stream.below(least.min(count + 1 - least))
            }
            Tier::NextToLargest => count.saturating_sub(2),
            Tier::Largest => count - 1,
        };
        self.at(indices.start + offset)
    }
}

/// An input that is chosen but not yet built.
pub(super) struct Turn<P: 'static> {
    pub generator: &'static Generator<P>,
    pub size: u64,
    stream: Stream,
}

impl<P> Turn<P> {
    pub fn build(mut self) -> P {
        (self.generator.build)(&mut self.stream, self.size as usize)
    }
}

pub(super) fn turn<P: Builtin>(recipe: &Recipe) -> Result<Turn<P>, Refusal> {
    let allowed = allowed_sizes::<P>(recipe)?;
    let fits = |generator: &&Generator<P>| !generator.sizes.indices_within(&allowed).is_empty();
    let turns: Vec<_> = match &recipe.strategy {
        Some(name) => {
            let generator = generator::<P>(name)?;
            if !fits(&generator) {
                return Err(impossible(generator, &allowed));
            }
            vec![generator]
        }
        None => {
            let names = P::ROTATION.strategies.iter();
            let generators = names.flat_map(|name| generator::<P>(name));
            generators.filter(fits).collect()
        }
    };
    let (round, turn) = (
        recipe.seed / turns.len() as u64,
        recipe.seed % turns.len() as u64,
    );
    let generator = turns[turn as usize];
    // Each round shifts the tiers by one, so every strategy meets every tier.
    let tiers = P::ROTATION.tiers;
    let tier = tiers[((round + turn) % tiers.len() as u64) as usize];
    let mut stream = Stream::new(&format!("{}/{}", P::NAME, generator.name), recipe.seed);
    Ok(Turn {
        generator,
        size: generator.sizes.choose(&allowed, tier, &mut stream),
        stream,
    })
}

pub(super) fn generator<P: Builtin>(name: &str) -> Result<&'static Generator<P>, Refusal> {
    named::<P, _>("strategy", name, P::GENERATORS, |it| it.name)
}

pub(super) fn max_size<P: Builtin>(subtask: Option<&str>) -> Result<u64, Refusal> {
    subtask.map_or(Ok(P::MAX_SIZE), |name| {
        Ok(named::<P, _>("subtask", name, P::SUBTASKS, |it| it.name)?.max_size)
    })
}

/// The sizes within the problem's bounds, the subtask's and `--size`.
pub(super) fn allowed_sizes<P: Builtin>(recipe: &Recipe) -> Result<RangeInclusive<u64>, Refusal> {
    let (min, max) = (P::MIN_SIZE, max_size::<P>(recipe.subtask.as_deref())?);
    let Some(asked) = recipe.size else {
        return Ok(min..=max);
    };
    if asked.max < min || asked.min > max {
        let owner = match &recipe.subtask {
            Some(subtask) => format!("subtask {subtask} of {}", P::NAME),
            None => P::NAME.into(),
        };
        return Err(Refusal(format!(
            "{owner} has no input of size {asked}; choose --size within {min}..{max}, the bounds of {}",
            P::SIZE_NAME
        )));
    }
    Ok(asked.min.max(min)..=asked.max.min(max))
}

fn named<P: Builtin, T>(
    kind: &str,
    name: &str,
    known: &'static [T],
    name_of: fn(&T) -> &str,
) -> Result<&'static T, Refusal> {
    known.iter().find(|it| name_of(it) == name).ok_or_else(|| {
        let (problem, known) = (
            P::NAME,
            Vec::from_iter(known.iter().map(name_of)).join(", "),
        );
        Refusal(format!(
            "{problem} has no {kind} `{name}`; choose one of {known}"
        ))
    })
}

fn impossible<P: Builtin>(generator: &Generator<P>, allowed: &RangeInclusive<u64>) -> Refusal {
    let asked = crate::SizeRange {
        min: *allowed.start(),
        max: *allowed.end(),
    };
    Refusal(format!(
        "strategy {} is impossible at size {asked}: it needs {}",
        generator.name,
        generator.sizes.describe(P::SIZE_NAME)
    ))
}

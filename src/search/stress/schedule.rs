//! Which cases a stress run tries, and in what order.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use whittle_generators::{Enumeration, MAX_SEED, Recipe};

use crate::search::Origin;

pub struct Schedule {
    /// Its seed is the first. In an exhaustive run only its size and subtask count.
    pub recipe: Recipe,
    pub exhaustive: Option<Box<dyn Enumeration>>,
    /// Earlier failures, which go first.
    pub saved: Vec<(PathBuf, String)>,
    /// Valid inputs to derive others from.
    pub samples: Vec<String>,
    pub scope: Scope,
    /// How many seeds to try, over all shards.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
    pub jobs: usize,
}

/// What a search tries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Only the seeds that the reference can answer.
    AnsweredSeeds,
    /// The others too, for crashes and limits.
    Seeds,
    /// And inputs that are derived from what the programs did.
    Derived,
}

/// Every `count`-th case, starting with the `number`-th.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Schedule {
    /// The same seeds, with a share of the budget.
    pub fn part(&self, cases: Option<u64>, time: Option<Duration>) -> Self {
        Self {
            recipe: self.recipe.clone(),
            exhaustive: None,
            saved: Vec::new(),
            samples: self.samples.clone(),
            cases,
            time,
            ..*self
        }
    }

    /// How many cases this shard has; `None` when only time ends it.
    pub fn length(&self) -> Option<u64> {
        let everything = self.exhaustive.as_ref().map(|inputs| inputs.count());
        let whole = self.cases.into_iter().chain(everything).min()?;
        Some(
            self.shard
                .share_of(whole)
                .saturating_add(self.saved.len() as u64),
        )
    }

    /// The case at a position, with its input unless a seed has yet to make it.
    pub(super) fn case(&self, position: u64) -> (Origin, Option<String>) {
        let Some(fresh) = position.checked_sub(self.saved.len() as u64) else {
            let (path, input) = &self.saved[position as usize];
            return (Origin::Saved(path.clone()), Some(input.clone()));
        };
        let index = fresh
            .wrapping_mul(self.shard.count)
            .wrapping_add(self.shard.number - 1);
        match &self.exhaustive {
            Some(inputs) => (Origin::Exhaustive(index + 1), Some(inputs.input(index))),
            None => {
                let seed = self.recipe.seed.wrapping_add(index) & MAX_SEED;
                (Origin::Seed(self.recipe.with_seed(seed)), None)
            }
        }
    }
}

impl Shard {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    pub fn share_of(self, whole: u64) -> u64 {
        whole.saturating_sub(self.number - 1).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("write I/N with I from 1 to N, like 2/8"),
        }
    }
}

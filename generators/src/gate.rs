//! The one gate of shrinking. Passes only propose; the gate validates, skips
//! what it has seen, asks the oracle, and keeps what is simpler and still fails.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The oracle will answer no more: time is up, or the user interrupted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stopped;

/// Tells whether inputs fail in the way being shrunk.
pub trait Oracle {
    /// The position of the first of `inputs` that fails.
    fn first_failing(&mut self, inputs: &[String]) -> Result<Option<usize>, Stopped>;

    /// How many inputs it can try at once. The result never depends on this.
    fn width(&self) -> usize {
        1
    }

    /// Whether fine edits are wasted, as for a timeout: each run is slow and the threshold blurs.
    fn is_coarse(&self) -> bool {
        false
    }
}

impl<F: FnMut(&str) -> bool> Oracle for F {
    fn first_failing(&mut self, inputs: &[String]) -> Result<Option<usize>, Stopped> {
        Ok(inputs.iter().position(|input| self(input)))
    }
}

/// A problem's one definition of "valid" and of "simpler".
pub trait Ranking {
    type Value;
    /// Lower is simpler.
    type Rank: Ord;

    fn rank(&self, value: &Self::Value) -> Self::Rank;

    /// The value as an input, if that input is valid.
    fn print_valid(&self, value: &Self::Value) -> Option<String>;
}

pub struct Gate<'a, R: Ranking> {
    ranking: &'a R,
    oracle: &'a mut dyn Oracle,
    best: R::Value,
    best_rank: R::Rank,
    best_input: String,
    /// Hashes of the inputs that did not fail.
    passed: HashSet<u64>,
    steps: usize,
}

impl<'a, R: Ranking> Gate<'a, R> {
    /// `start` is the parsed form of the failing `input`.
    pub fn new(ranking: &'a R, oracle: &'a mut dyn Oracle, start: R::Value, input: &str) -> Self {
        Self {
            ranking,
            oracle,
            best_rank: ranking.rank(&start),
            best: start,
            best_input: input.to_owned(),
            passed: HashSet::new(),
            steps: 0,
        }
    }

    pub fn best(&self) -> &R::Value {
        &self.best
    }

    /// How many candidates have been kept.
    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn is_coarse(&self) -> bool {
        self.oracle.is_coarse()
    }

    pub fn into_input(self) -> String {
        self.best_input
    }

    /// Whether the candidate was kept.
    pub fn offer(&mut self, candidate: R::Value) -> Result<bool, Stopped> {
        Ok(self.offer_first([candidate])?.is_some())
    }

    /// Keeps the first candidate that is simpler and fails, and returns its position.
    ///
    /// It may draw a few candidates past that one, to try them in parallel. So drawing
    /// must not move a stream that is used again, or the result would depend on `--jobs`.
    pub fn offer_first(
        &mut self,
        candidates: impl IntoIterator<Item = R::Value>,
    ) -> Result<Option<usize>, Stopped> {
        let mut candidates = candidates.into_iter().enumerate();
        loop {
            let mut values = Vec::new();
            let mut inputs = Vec::new();
            while inputs.len() < self.oracle.width()
                && let Some((position, value)) = candidates.next()
            {
                if let Some((rank, input)) = self.admit(&value)
                    && !inputs.contains(&input)
                {
                    values.push((position, value, rank));
                    inputs.push(input);
                }
            }
            if inputs.is_empty() {
                return Ok(None);
            }
            let failing = self.oracle.first_failing(&inputs)?;
            let passed = &inputs[..failing.unwrap_or(inputs.len())];
            self.passed.extend(passed.iter().map(|input| hash(input)));
            if let Some(index) = failing {
                let position;
                (position, self.best, self.best_rank) = values.swap_remove(index);
                self.best_input = inputs.swap_remove(index);
                self.steps += 1;
                return Ok(Some(position));
            }
        }
    }

    fn admit(&self, value: &R::Value) -> Option<(R::Rank, String)> {
        let rank = self.ranking.rank(value);
        if rank >= self.best_rank {
            return None;
        }
        let input = self.ranking.print_valid(value)?;
        (!self.passed.contains(&hash(&input))).then_some((rank, input))
    }
}

fn hash(input: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}

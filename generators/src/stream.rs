//! The one source of randomness. What a seed gives is frozen, so this samples
//! from ChaCha's raw words alone: `rand`'s ranges change between its versions.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

#[derive(Clone)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// Streams with another `purpose`, or a neighbouring seed, are unrelated.
    pub fn new(purpose: &str, seed: u64) -> Self {
        let key = Sha256::new()
            .chain_update(seed.to_le_bytes())
            .chain_update(purpose)
            .finalize();
        Self(ChaCha8Rng::from_seed(key.into()))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..count`, which must not be empty.
    pub fn below(&mut self, count: u64) -> u64 {
        assert!(count > 0, "nothing to choose from");
        let mask = u64::MAX
            .checked_shr((count - 1).leading_zeros())
            .unwrap_or(0);
        loop {
            let value = self.word() & mask;
            if value < count {
                return value;
            }
        }
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// Uniform in `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.index(high - low + 1)
    }

    /// Uniform in `low..=high`, for any two 128-bit bounds in order.
    pub fn integer(&mut self, low: i128, high: i128) -> i128 {
        let span = high.abs_diff(low);
        if span < u128::from(u64::MAX) {
            return low + i128::from(self.below(span as u64 + 1));
        }
        loop {
            let wide = u128::from(self.word()) << 64 | u128::from(self.word());
            let offset = wide >> span.leading_zeros();
            if offset <= span {
                return low.wrapping_add_unsigned(offset);
            }
        }
    }

    /// True `times` out of `out_of`.
    pub fn chance(&mut self, times: u64, out_of: u64) -> bool {
        self.below(out_of) < times
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    /// A position among the weights, as likely as its weight.
    pub fn weighted(&mut self, mut weights: impl Iterator<Item = u64> + Clone) -> usize {
        let (ticket, mut passed) = (self.below(weights.clone().sum()), 0);
        let winner = weights.position(|weight| {
            passed += weight;
            passed > ticket
        });
        winner.expect("the ticket is below the total")
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        self.shuffle(&mut items);
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_reach_both_ends_and_nothing_else() {
        let mut stream = Stream::new("test", 1);
        let seen: std::collections::BTreeSet<_> = (0..200).map(|_| stream.integer(-2, 2)).collect();
        assert!(seen.into_iter().eq(-2..=2));
        let wide: Vec<_> = (0..200)
            .map(|_| stream.integer(-(1 << 100), 1 << 100))
            .collect();
        assert!(wide.iter().all(|value| value.abs() <= 1 << 100));
        assert!(wide.iter().any(|&value| value > 1 << 99));
        assert!(wide.iter().any(|&value| value < -(1 << 99)));
    }
}

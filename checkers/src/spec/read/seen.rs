//! The earlier elements of a variable, as far as its order needs them.

use std::collections::HashSet;

use fixedbitset::FixedBitSet;

/// Values below this get a bit each, which is far faster than hashing.
const TABLE_VALUES: usize = 1 << 24;
/// The table grows only as values come, or many short lists would each clear a large one.
const BITS_PER_VALUE: usize = 4096;

#[derive(Clone, Default)]
pub struct Seen<'a> {
    pub last: Option<i128>,
    pub last_string: Option<&'a str>,
    pub strings: HashSet<&'a str>,
    small: FixedBitSet,
    large: HashSet<i128>,
}

impl Seen<'_> {
    /// Whether the value is new.
    pub fn insert(&mut self, value: i128) -> bool {
        let affordable = TABLE_VALUES.min(BITS_PER_VALUE * (self.large.len() + 1));
        match usize::try_from(value) {
            Ok(small) if small < self.small.len() => !self.small.put(small),
            Ok(small) if small < affordable => {
                self.grow((2 * small + 1).min(TABLE_VALUES));
                !self.small.put(small)
            }
            _ => self.large.insert(value),
        }
    }

    fn grow(&mut self, length: usize) {
        self.small.grow(length);
        let earlier = self.large.iter().flat_map(|&value| usize::try_from(value));
        self.small.extend(earlier.filter(|&value| value < length));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_agrees_with_a_plain_set_while_its_table_grows(
            draws in prop::collection::vec((-3..40i128, 0..28u32), 0..300)
        ) {
            let (mut seen, mut plain) = (Seen::default(), HashSet::new());
            for value in draws.iter().chain(&draws).map(|(digits, shift)| digits << shift) {
                prop_assert_eq!(seen.insert(value), plain.insert(value));
            }
        }
    }
}

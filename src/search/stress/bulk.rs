//! How large an input is, in each of the ways that can make a program slow.

use whittle_generators::{Measure, Scale};

/// Rounded, so that inputs of about one bulk are taken together.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bulk {
    dimensions: Vec<u64>,
    value_bits: u32,
}

impl Bulk {
    pub fn of(measure: &Measure) -> Self {
        Self::new(&measure.dimensions, measure.scale.value_bits)
    }

    /// For an input that is not made yet. Its one size stands for every dimension.
    pub fn forecast(scale: Scale) -> Self {
        Self::new(&[scale.size], scale.value_bits)
    }

    /// Small sizes stay exact, since one more item doubles an exponential search.
    pub fn new(dimensions: &[u64], value_bits: u32) -> Self {
        let rounded = |&size: &u64| if size <= 32 { size } else { 1 << size.ilog2() };
        Self {
            dimensions: dimensions.iter().map(rounded).collect(),
            value_bits: value_bits.next_multiple_of(4),
        }
    }

    pub fn size(&self) -> u64 {
        self.dimensions.iter().copied().max().unwrap_or(0)
    }

    /// Whether it is at least as large in every way.
    pub fn covers(&self, other: &Self) -> bool {
        let mut pairs = self.dimensions.iter().zip(&other.dimensions);
        self.value_bits >= other.value_bits
            && match self.dimensions.len() == other.dimensions.len() {
                true => pairs.all(|(own, other)| own >= other),
                false => self.size() >= other.size(),
            }
    }
}

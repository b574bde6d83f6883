//! Lists every input of a few sizes, for problems that can number them.

use std::ops::RangeInclusive;

use super::Builtin;
use crate::problem::with_commas;
use crate::{Enumeration, Refusal};

/// More inputs than this would take days, at a process for each.
pub(crate) const REACH: u64 = 1_000_000_000;

/// How to number the inputs of one size.
pub(crate) struct Numbering<P> {
    /// The inputs in the plural, such as `mazes`.
    pub noun: &'static str,
    /// The count is `factor * base^exponent`, given in that order, as it soon outgrows any integer.
    pub count: fn(u64) -> (u64, u64, u32),
    pub input: fn(usize, u64) -> P,
}

struct BySize<P> {
    numbering: Numbering<P>,
    /// Each size, with how many inputs have it.
    counts: Vec<(u64, u64)>,
    sizes: RangeInclusive<u64>,
}

pub(crate) fn by_size<P: Builtin>(
    numbering: Numbering<P>,
    sizes: RangeInclusive<u64>,
) -> Result<Box<dyn Enumeration>, Refusal> {
    let mut counts = Vec::new();
    for size in sizes.clone().rev() {
        let (factor, base, exponent) = (numbering.count)(size);
        let count = base
            .checked_pow(exponent)
            .and_then(|power| power.checked_mul(factor));
        let Some(count) = count.filter(|&count| count <= REACH) else {
            let digits = (factor as f64).log10() + f64::from(exponent) * (base as f64).log10();
            let count = count.map_or(format!("about 10^{digits:.0}"), with_commas);
            let (noun, name, max) = (numbering.noun, P::SIZE_NAME, P::EXHAUSTIVE_SIZES.end());
            return Err(Refusal(format!(
                "{count} {noun} have {name} = {size}, too many to try; use --size {}..{max}",
                P::MIN_SIZE
            )));
        };
        counts.insert(0, (size, count));
    }
    Ok(Box::new(BySize {
        numbering,
        counts,
        sizes,
    }))
}

impl<P: Builtin> Enumeration for BySize<P> {
    fn count(&self) -> u64 {
        self.counts.iter().map(|(_, count)| count).sum()
    }

    fn input(&self, mut index: u64) -> String {
        for &(size, count) in &self.counts {
            if index < count {
                return (self.numbering.input)(size as usize, index).to_string();
            }
            index -= count;
        }
        panic!("the index is past the last input")
    }

    fn describe(&self) -> String {
        let (name, min, max) = (P::SIZE_NAME, *self.sizes.start(), *self.sizes.end());
        let bounds = if min == max {
            format!("{name} = {max}")
        } else if min == P::MIN_SIZE {
            format!("{name} <= {max}")
        } else {
            format!("{min} <= {name} <= {max}")
        };
        format!(
            "all {} {} with {bounds}",
            with_commas(self.count()),
            self.numbering.noun
        )
    }
}

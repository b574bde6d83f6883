//! Lists every input of a few sizes.

use std::ops::RangeInclusive;

use super::Builtin;
use crate::problem::with_commas;
use crate::{Enumeration, Refusal};

/// More inputs than this would take days, at a process for each.
pub(crate) const REACH: u64 = 1_000_000_000;

pub(crate) struct Listing<P> {
    pub count: u64,
    /// The input at an index below the count.
    pub input: Box<dyn Fn(u64) -> P + Send + Sync>,
    pub description: String,
}

impl<P: Builtin> Enumeration for Listing<P> {
    fn count(&self) -> u64 {
        self.count
    }

    fn input(&self, index: u64) -> String {
        (self.input)(index).to_string()
    }

    fn describe(&self) -> String {
        self.description.clone()
    }
}

/// For a problem that can number its inputs of each size. `noun` is in the plural. `count` gives
/// `factor * base^exponent` as those three, since it soon outgrows any integer.
pub(crate) fn by_size<P: Builtin>(
    sizes: RangeInclusive<u64>,
    noun: &str,
    count: fn(u64) -> (u64, u64, u32),
    numbered: fn(usize, u64) -> P,
) -> Result<Listing<P>, Refusal> {
    let name = P::SIZE_NAME;
    let mut counts = Vec::new();
    for size in sizes.clone().rev() {
        let (factor, base, exponent) = count(size);
        let count = base
            .checked_pow(exponent)
            .and_then(|power| power.checked_mul(factor));
        let Some(count) = count.filter(|&count| count <= REACH) else {
            let digits = (factor as f64).log10() + f64::from(exponent) * (base as f64).log10();
            let count = count.map_or(format!("about 10^{digits:.0}"), with_commas);
            let (min, max) = (P::MIN_SIZE, *P::EXHAUSTIVE_SIZES.end());
            return Err(Refusal(format!(
                "{count} {noun} have {name} = {size}, too many to try; use --size {min}..{max}"
            )));
        };
        counts.insert(0, (size, count));
    }
    let bounds = match sizes.into_inner() {
        (min, max) if min == max => format!("{name} = {max}"),
        (min, max) if min == P::MIN_SIZE => format!("{name} <= {max}"),
        (min, max) => format!("{min} <= {name} <= {max}"),
    };
    let count = counts.iter().map(|(_, count)| count).sum();
    Ok(Listing {
        count,
        input: Box::new(move |mut index| {
            for &(size, count) in &counts {
                if index < count {
                    return numbered(size as usize, index);
                }
                index -= count;
            }
            panic!("the index is past the last input")
        }),
        description: format!("all {} {noun} with {bounds}", with_commas(count)),
    })
}

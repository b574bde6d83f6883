//! With no spec an input cannot be edited, but another seed may give a shorter one that fails.

use std::collections::HashSet;
use std::iter::successors;

use anyhow::Result;
use whittle_generators::{MAX_SEED, Oracle, Recipe, SizeRange};

use crate::jury::{Jury, JuryError};
use crate::parallel;

const BATCH: u64 = 32;
const BATCHES_A_SIZE: u64 = 3;
const BATCHES_WITHOUT_SIZE: u64 = 32;

/// Offers the oracle ever shorter inputs, smallest `{size}` first.
pub fn search(
    jury: &Jury,
    first: &Recipe,
    mut shortest: usize,
    jobs: usize,
    oracle: &mut dyn Oracle,
) -> Result<()> {
    let (sizes, batches): (Vec<_>, _) = match jury.generator.size_argument(first)? {
        Some(top) => {
            let sizes = successors(Some(1), |size: &u64| size.checked_add(1 + size / 8));
            let sizes = sizes.take_while(|&size| size < top).chain([top]);
            (
                sizes.map(|size| Some(SizeRange::exactly(size))).collect(),
                BATCHES_A_SIZE,
            )
        }
        None => (vec![None], BATCHES_WITHOUT_SIZE),
    };
    let original = shortest;
    let mut offered = HashSet::new();
    for size in sizes {
        for batch in 0..batches {
            let seeds = (1..=BATCH).map(|step| (first.seed + batch * BATCH + step) & MAX_SEED);
            let recipes: Vec<_> = seeds
                .map(|seed| Recipe {
                    seed,
                    size,
                    ..first.clone()
                })
                .collect();
            let inputs = parallel::map(jobs, &recipes, |recipe| {
                match jury.generator.generate(recipe) {
                    // A generator may well refuse a size below the problem's least.
                    Err(error) if error.is::<JuryError>() => Ok(None),
                    input => Ok(Some(input?).filter(|input| input.len() < shortest)),
                }
            })?;
            let mut inputs: Vec<_> = inputs.into_iter().flatten().collect();
            inputs.retain(|input| offered.insert(crate::files::hash(input.as_bytes())));
            inputs.sort_by_key(String::len);
            match oracle.first_failing(&inputs) {
                Ok(Some(index)) => shortest = inputs[index].len(),
                Ok(None) => {}
                Err(_) => return Ok(()),
            }
        }
        if shortest < original {
            break;
        }
    }
    Ok(())
}

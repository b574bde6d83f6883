//! A search over subsets is slow at n = 30, and past that its `1 << n` overflows: it then
//! crashes, or returns nonsense at once. Such a reply must not condemn a solution.

use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::{Recipe, Scale, SizeRange};

use super::{Attempt, Jury, JuryError};

/// The largest n for which C's `1 << n` still counts the subsets of n items.
pub const LARGEST_BIT_MASK: u64 = 30;

/// Far too short for 2^30 steps, and ample for any other way to handle 30 items.
const QUICK: Duration = Duration::from_millis(700);

/// Whether the scale is past a bit mask's reach, and the reference too slow just within it.
pub fn is_out_of_its_depth(jury: &Jury, scale: Scale, subtask: Option<&str>) -> Result<bool> {
    if jury.reference.program.is_none() || scale.size <= LARGEST_BIT_MASK {
        return Ok(false);
    }
    let Some(probe) = easier_input(jury, LARGEST_BIT_MASK, scale, subtask)? else {
        return Ok(false);
    };
    if replies_within(jury, QUICK, &probe)? {
        return Ok(false);
    }
    // A reference that fills a table first is as slow on the smallest input.
    let Some(smallest) = easier_input(jury, 1, scale, subtask)? else {
        return Ok(true);
    };
    let started = Instant::now();
    let is_answered = replies_within(jury, Duration::MAX, &smallest)?;
    let start_up = started.elapsed();
    let is_slow_to_start = is_answered && start_up > QUICK / 4;
    Ok(!(is_slow_to_start && replies_within(jury, QUICK + 2 * start_up, &probe)?))
}

/// Fails if the answer to `input` is no ground for a verdict.
pub fn vouch_for_answer(jury: &Jury, input: &str, subtask: Option<&str>) -> Result<()> {
    let scale = jury.setup.measure(input).scale;
    match is_out_of_its_depth(jury, scale, subtask)? {
        true => Err(untrusted(scale).into()),
        false => Ok(()),
    }
}

/// Fails if the reference is out of its depth on the largest of `inputs`, yet makes
/// short work of them all. One that is slow but sound takes longer as inputs grow.
pub fn refuse_hasty_answers(jury: &Jury, inputs: &[&str], subtask: Option<&str>) -> Result<()> {
    if jury.reference.program.is_none() {
        return Ok(());
    }
    let scales: Vec<_> = inputs
        .iter()
        .map(|it| jury.setup.measure(it).scale)
        .collect();
    let Some(&largest) = scales.iter().max() else {
        return Ok(());
    };
    if !is_out_of_its_depth(jury, largest, subtask)? {
        return Ok(());
    }
    for (input, scale) in inputs.iter().zip(scales) {
        if scale.size == largest.size && !replies_within(jury, QUICK, input)? {
            return Ok(());
        }
    }
    Err(untrusted(largest).into())
}

/// An input of about this size, within a bit mask's reach, with no larger values than `scale`.
fn easier_input(
    jury: &Jury,
    size: u64,
    scale: Scale,
    subtask: Option<&str>,
) -> Result<Option<String>> {
    let first = Recipe {
        size: Some(SizeRange::exactly(size)),
        subtask: subtask.map(String::from),
        ..Recipe::default()
    };
    let is_easier = |recipe: &Recipe| {
        let forecast = jury.generator.forecast(recipe).ok().flatten();
        forecast.is_some_and(|easier| {
            easier.size <= LARGEST_BIT_MASK && easier.value_bits <= scale.value_bits
        })
    };
    let recipe = (0..64).map(|seed| first.with_seed(seed)).find(is_easier);
    recipe
        .map(|recipe| jury.generator.generate(&recipe))
        .transpose()
}

fn replies_within(jury: &Jury, patience: Duration, input: &str) -> Result<bool> {
    let attempt = Attempt::default().within(Some(patience));
    Ok(jury.reference.ask(input, attempt)?.answered().is_some())
}

fn untrusted(scale: Scale) -> JuryError {
    JuryError(format!(
        "the reference is too slow at size {LARGEST_BIT_MASK}, so its answer at size {} is not \
         trusted: `1 << n` overflows there; give a faster --ref, or keep to smaller inputs",
        scale.size
    ))
}

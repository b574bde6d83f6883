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

impl Jury {
    /// Whether the scale is past a bit mask's reach, and the reference too slow just within it.
    pub fn is_out_of_its_depth(&self, scale: Scale, subtask: Option<&str>) -> Result<bool> {
        if self.reference.is_none() || scale.size <= LARGEST_BIT_MASK {
            return Ok(false);
        }
        let Some(probe) = self.easier_input(LARGEST_BIT_MASK, scale, subtask)? else {
            return Ok(false);
        };
        if self.replies_within(QUICK, &probe)? {
            return Ok(false);
        }
        // A reference that fills a table first is as slow on the smallest input.
        let Some(smallest) = self.easier_input(1, scale, subtask)? else {
            return Ok(true);
        };
        let started = Instant::now();
        let is_answered = self.replies_within(Duration::MAX, &smallest)?;
        let start_up = started.elapsed();
        let is_slow_to_start = is_answered && start_up > QUICK / 4;
        Ok(!(is_slow_to_start && self.replies_within(QUICK + 2 * start_up, &probe)?))
    }

    /// Fails if the answer to `input` is no ground for a verdict.
    pub fn vouch_for_answer(&self, input: &str, subtask: Option<&str>) -> Result<()> {
        let scale = self.measure(input).scale;
        match self.is_out_of_its_depth(scale, subtask)? {
            true => Err(untrusted(scale).into()),
            false => Ok(()),
        }
    }

    /// Fails if the reference is out of its depth on the largest of `inputs`, yet makes
    /// short work of them all. One that is slow but sound takes longer as inputs grow.
    pub fn refuse_hasty_answers(&self, inputs: &[&str], subtask: Option<&str>) -> Result<()> {
        if self.reference.is_none() {
            return Ok(());
        }
        let scales: Vec<_> = inputs.iter().map(|it| self.measure(it).scale).collect();
        let Some(&largest) = scales.iter().max() else {
            return Ok(());
        };
        if !self.is_out_of_its_depth(largest, subtask)? {
            return Ok(());
        }
        for (input, scale) in inputs.iter().zip(scales) {
            if scale.size == largest.size && !self.replies_within(QUICK, input)? {
                return Ok(());
            }
        }
        Err(untrusted(largest).into())
    }

    /// An input of about this size, within a bit mask's reach, with no larger values than `scale`.
    fn easier_input(
        &self,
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
            let forecast = self.forecast(recipe).ok().flatten();
            forecast.is_some_and(|easier| {
                easier.size <= LARGEST_BIT_MASK && easier.value_bits <= scale.value_bits
            })
        };
        let recipe = (0..64).map(|seed| first.with_seed(seed)).find(is_easier);
        recipe.map(|recipe| self.generate(&recipe)).transpose()
    }

    fn replies_within(&self, patience: Duration, input: &str) -> Result<bool> {
        let attempt = Attempt {
            patience: Some(patience),
            ..Attempt::default()
        };
        Ok(self.try_answer(input, attempt)?.is_ok())
    }
}

fn untrusted(scale: Scale) -> JuryError {
    JuryError(format!(
        "the reference is too slow at size {LARGEST_BIT_MASK}, so its answer at size {} is not \
         trusted: `1 << n` overflows there; give a faster --ref, or keep to smaller inputs",
        scale.size
    ))
}

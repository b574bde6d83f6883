//! Guesses a generator's format by running it.

use anyhow::{Result, bail};
use whittle_checkers::draft::{self, Sample};
use whittle_generators::Recipe;

use crate::jury::{Jury, JuryError};
use crate::parallel;
use crate::problem::Drafted;
use crate::units::counted;

const BATCH: u64 = 48;
const MOST_BATCHES: u64 = 8;

/// With this much, more outputs would only make the guess slow.
const ENOUGH_BYTES: usize = 4 << 20;

/// A draft from the generator's outputs and the `known` inputs. It is redrawn until a whole batch
/// of fresh outputs keeps to it, so a rule that held by chance does not stand.
pub fn draft_from_generator(jury: &Jury, known: &[&str], jobs: usize) -> Result<Drafted> {
    let sample = |input: &str| Sample {
        input: draft::tidy(input),
        output: None,
    };
    let mut samples: Vec<_> = known.iter().map(|input| sample(input)).collect();
    let mut drafted: Option<Drafted> = None;
    let mut seeds = 0..2;
    for _ in 0..=MOST_BATCHES {
        let recipes: Vec<_> = seeds
            .clone()
            .map(|seed| Recipe::default().with_seed(seed))
            .collect();
        let outputs = parallel::map(jobs, &recipes, |recipe| {
            match jury.generator.generate(recipe) {
                // It may well refuse a size below the problem's least.
                Err(error)
                    if error.is::<JuryError>()
                        && jury.generator.size_argument(recipe)?.is_some() =>
                {
                    Ok(None)
                }
                input => input.map(Some),
            }
        })?;
        let fresh: Vec<_> = outputs
            .iter()
            .flatten()
            .map(|input| sample(input))
            .collect();
        let is_borne_out = |it: &mut Drafted| {
            !fresh.is_empty() && fresh.iter().all(|fresh| it.first.accepts(&fresh.input))
        };
        if let Some(drafted) = drafted.take_if(is_borne_out) {
            return Ok(drafted);
        }
        samples.extend(fresh);
        if seeds.start > 0 {
            let source = format!(
                "{} of the generator",
                counted(samples.len() as u64, "output")
            );
            drafted = Some(Drafted::of_samples(&samples, source)?);
        }
        let longest = samples.iter().map(|it| it.input.len()).max().unwrap_or(0);
        let count = (ENOUGH_BYTES / longest.max(1) / 2) as u64;
        seeds = seeds.end..seeds.end + count.clamp(2, BATCH.max(seeds.end).min(4 * BATCH));
    }
    bail!(
        "the generator's outputs keep breaking each guess at their format; describe it with --spec"
    )
}

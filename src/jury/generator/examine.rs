//! What is wrong with a user's generator, found before a search leans on it.

use std::time::Duration;

use anyhow::Result;
use whittle_generators::{Recipe, SizeRange};

use super::{Generator, mix_seed};
use crate::event::Concern;
use crate::jury::official::{Official, succeeded};
use crate::program::{Job, Run};

impl Generator {
    /// Whether a seed gives the same input again. Warns if not, or if seeds make no difference.
    pub fn examine(&self, recipe: &Recipe) -> Result<bool> {
        const SEEDS_COMPARED: u64 = 12;
        let mut is_repeatable = true;
        let turns = self.programs.len() as u64;
        for turn in 0..turns {
            let first = recipe.with_seed(recipe.seed + turn);
            let Some(generator) = self.generator_for(&first)? else {
                continue;
            };
            let name = &generator.named.name;
            examine_argument(generator, first.seed)?;
            // One size throughout, or a generator that reads only {size} would seem to vary.
            let largest = recipe.size.unwrap_or(SizeRange::exactly(10)).max;
            let size = self
                .size_argument(&first)?
                .map(|_| SizeRange::exactly(largest));
            let make = |step: u64| {
                let seed = first.seed + step * turns;
                self.run_generator(
                    generator,
                    &Recipe {
                        seed,
                        size,
                        ..first.clone()
                    },
                )
            };
            let input = make(0)?;
            let differs = |steps: &mut dyn Iterator<Item = u64>| -> Result<bool> {
                steps
                    .map(|step| Ok(make(step)? != input))
                    .find(|same| !matches!(same, Ok(false)))
                    .unwrap_or(Ok(false))
            };
            if differs(&mut [0, 0].into_iter())? {
                is_repeatable = false;
                generator.events.warn(
                    Concern::Generator,
                    format!(
                        "the generator {name} is not repeatable: one seed gave two inputs. \
                     Seed it from its last argument. Failing inputs are saved all the same"
                    ),
                );
            } else if !differs(&mut (1..SEEDS_COMPARED))? {
                is_repeatable = false;
                generator.events.warn(
                    Concern::Generator,
                    format!(
                        "the generator {name} ignores its seed: {SEEDS_COMPARED} seeds gave \
                     the same input. Seed it from its last argument, not from the clock. If it \
                     is a solution, name a spec or a generator before it"
                    ),
                );
            }
        }
        Ok(is_repeatable)
    }
}

/// A generator that expects a size where it gets its seed makes a vast input, or dies trying.
/// Such a one is known by printing its argument on its first line.
fn examine_argument(generator: &Official, seed: u64) -> Result<()> {
    const QUICK: Duration = Duration::from_secs(1);
    let program = &generator.built()?.program;
    if program.mentions("{seed}") || program.mentions("{size}") {
        return Ok(());
    }
    let run = |argument: &str| {
        let job = Job {
            args: &[argument.to_owned()],
            patience: Some(QUICK),
            ..Job::default()
        };
        generator.run(&job)
    };
    let echoes = |run: &Run, argument: &str| {
        let first_line = run
            .output
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let has_more = run.output.trim_ascii().len() > argument.len();
        has_more
            && first_line
                .split(u8::is_ascii_whitespace)
                .any(|it| it == argument.as_bytes())
    };
    let seed = mix_seed(seed).to_string();
    let advice = advice_on_argument(&generator.named.name, &seed);
    let seeded = run(&seed)?;
    if succeeded(&seeded) {
        if echoes(&seeded, &seed) {
            let text = format!(
                "the generator {} prints its argument: {advice}",
                generator.named.name
            );
            generator.events.warn(Concern::Generator, text);
        }
        return Ok(());
    }
    for size in ["7", "23"] {
        if !echoes(&run(size)?, size) {
            return Ok(());
        }
    }
    Err(generator.fault(&format!(
        "cannot make an input as large as its argument: {advice}"
    )))
}

pub(super) fn advice_on_argument(name: &str, seed: &str) -> String {
    format!(
        "its last argument is its seed, here {seed}; if it expects a size there, write its \
         command as '{name} {{size}}', or '{name} {{size}} {{seed}}'"
    )
}

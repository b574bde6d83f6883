//! Small slips in a program, all in one twin, of which each run makes one.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::mutate::Rewrite;
use super::{Leash, Order, Probe, Trace};
use crate::program::build::{Family, JUNK_FLAG, Outcome, Twin};
use crate::program::{Built, Run};

/// How often a source is compiled, each time without the lines that the compiler refused.
const BUILDS: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mutant {
    pub line: u32,
    pub from: String,
    /// Empty if the code is dropped.
    pub to: String,
}

/// Here a mutant goes by its place in [`Mutants::list`]. The twin numbers them from 1, and counts
/// in block `2 * number` how often one is met, and in the next how often it would change a value.
pub struct Mutants(Probe);

/// A run with no mutant chosen.
pub struct Survey {
    pub run: Run,
    pub cost: u64,
    /// The mutants whose code it ran. One that no run meets may be none at all, such as `int` for
    /// what is an `int` already.
    pub met: Vec<usize>,
    /// Those that would have changed a value. No other can fail on this input.
    pub exposed: Vec<usize>,
}

impl Mutants {
    /// `None` unless it is a source in C, C++ or Python 3, and its mutants build.
    pub fn build(built: &Built) -> Option<Mutants> {
        let (mut order, listing) = (Order::of(built), built.program.listing.as_ref()?);
        if !matches!(listing.family, Family::C | Family::Cpp) {
            return order.build(Twin::Mutants(None))?.ready().map(Mutants);
        }
        // What a mutant reads before it is set must be the same on every run.
        order.options.compile_flags.push(JUNK_FLAG.to_owned());
        let (rewrite, mut barred) = (Rewrite::of(&listing.text), Vec::new());
        for attempt in 0..BUILDS {
            // A declaration that was taken for a statement is refused on other lines than its own.
            let is_kept =
                |it: &Mutant| !barred.contains(&it.line) && (attempt < 2 || !it.to.is_empty());
            match order.build(Twin::Mutants(Some(rewrite.text(is_kept))))? {
                Outcome::Ready(mut probe) => {
                    probe.map.blocks = vec![Vec::new(); 2 * rewrite.mutants.len() + 2];
                    probe.map.mutants = rewrite.mutants;
                    return Some(Mutants(probe));
                }
                Outcome::Refused(error) => {
                    let places = error.message.split(Twin::SOURCE).skip(1);
                    let lines = places.filter_map(|it| it.split(':').nth(1)?.parse::<u32>().ok());

                    barred.extend(lines);
                }
            }
        }
        None
    }

    pub fn list(&self) -> &[Mutant] {
        &self.0.map.mutants
    }

    /// `None` if the run did not end within the leash.
    pub fn survey(&self, input: &[u8], leash: Leash) -> Result<Option<Survey>> {
        let (trace, run) = self.0.run(input, leash)?;
        let Some(Trace { edges, cost, .. }) = trace.filter(|it| !it.is_over_budget) else {
            return Ok(None);
        };
        let counted = |parity| {
            let blocks = edges.iter().map(|&(block, _)| block as usize);
            let blocks = blocks.filter(|block| *block >= 2 && block % 2 == parity);
            blocks.map(|block| block / 2 - 1).collect()
        };
        Ok(Some(Survey {
            run,
            cost,
            met: counted(0),
            exposed: counted(1),
        }))
    }

    pub fn run(&self, mutant: usize, input: &[u8], leash: Leash) -> Result<(Option<Trace>, Run)> {
        self.0.run_as(mutant as u32 + 1, input, leash)
    }
}

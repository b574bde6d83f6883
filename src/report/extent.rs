//! What a pass is a pass of.

use whittle_generators::{Recipe, SizeRange};

use crate::jury::Jury;
use crate::search::stress::{Schedule, Shard, Tally};
use crate::units::counted;

/// What a search covered.
#[derive(Default)]
pub struct Extent {
    /// Completes "Passed ...".
    pub statement: String,
    pub first_seed: Option<u64>,
    /// For an exhaustive run, whether it went through all its inputs.
    pub exhausted: Option<bool>,
}

impl Extent {
    pub fn of_search(jury: &Jury, schedule: &Schedule, tally: &Tally) -> Self {
        let cases = counted(tally.cases, "case");
        let time = format!("{:.1} s", tally.elapsed.as_secs_f64());
        let Shard { number, count } = schedule.shard;
        let shard = if count > 1 {
            format!("shard {number} of {count} of ")
        } else {
            String::new()
        };
        // Every input of a spec such as `x: 1..1e9` has the size 1.
        let larger = Recipe {
            size: Some(SizeRange {
                min: 2,
                max: u64::MAX,
            }),
            ..Recipe::default()
        };
        let has_sizes =
            (jury.problem()).is_none_or(|it| it.forecast(&larger).is_ok_and(|it| it.size > 1));
        let mut extent = Self::default();
        if let Some(inputs) = &schedule.exhaustive {
            let share = schedule.shard.share_of(inputs.count());
            let is_whole = tally.cases + tally.rejected == share;
            let part = if is_whole { "" } else { "only part of " };
            let of = if is_whole {
                String::new()
            } else {
                format!(" of {share}")
            };
            extent.statement =
                format!("{part}{shard}{}: {cases}{of} in {time}.", inputs.describe());
            extent.exhausted = Some(is_whole);
        } else {
            let unit = if jury.problem().is_some() {
                ""
            } else {
                " bytes"
            };
            let sizes = tally
                .sizes
                .filter(|_| has_sizes)
                .map(|sizes| format!(", of sizes {sizes}{unit}"))
                .unwrap_or_default();
            let seed = schedule.recipe.seed;
            extent.statement =
                format!("{cases} in {time}{sizes}, from {shard}the seeds {seed} and up.");
            extent.statement += &beyond_the_seeds(tally);
            extent.first_seed = Some(seed);
        }
        if !jury.can_check() {
            extent.statement += "\nIts answers were not checked; for that, add --ref PROGRAM.";
        }
        if let Some(drafted) = &jury.setup.drafted {
            extent.statement += &format!(
                "\nFormat guessed from {}:  {}",
                drafted.source, drafted.first.spec
            );
            if drafted.stages().len() > 1 {
                extent.statement += "\nWider versions were tried too, but not the real bounds; to reach those, mend \
                    what `whittle infer` prints and give it as PROBLEM.";
            }
        } else if tally.rejected > 0 {
            extent.statement += &format!(
                "\nThe validator left out {}.",
                counted(tally.rejected, "input")
            );
        }
        if tally.skipped > 0 {
            extent.statement += &format!(
                "\nSkipped {} that {} too slow for.",
                counted(tally.skipped, "case"),
                jury.slow_party()
            );
        }
        if let Some(checked) = tally
            .largest_checked
            .filter(|_| jury.can_check() && has_sizes)
        {
            let larger = tally.largest_unchecked.filter(|&size| size > checked);
            let larger = larger.map(|size| {
                format!(
                    "; larger inputs, up to size {size}, ran for crashes, time and memory alone"
                )
            });
            let unit = if jury.problem().is_some() {
                ""
            } else {
                " bytes"
            };
            extent.statement += &format!(
                "\nAnswers were checked up to size {checked}{unit}{}.",
                larger.unwrap_or_default()
            );
        }
        extent
    }
}

fn beyond_the_seeds(tally: &Tally) -> String {
    let mut sentences = Vec::new();
    if tally.repeated > 0 {
        let repeats = counted(tally.repeated, "repeat");
        sentences.push(format!("{repeats} among them had no second run."));
    }
    if tally.derived > 0 {
        let derived = counted(tally.derived, "derived input");
        sentences.push(format!("It also passed {derived}."));
    }
    if let Some(all) = tally.whole {
        let all = counted(all, "valid input");
        sentences.push(format!("That is the whole of the {all}."));
    }
    match sentences.is_empty() {
        true => String::new(),
        false => format!("\n{}", sentences.join(" ")),
    }
}

//! What a pass is a pass of.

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
                .map(|sizes| format!(", of sizes {sizes}{unit}"))
                .unwrap_or_default();
            let seed = schedule.recipe.seed;
            extent.statement =
                format!("{cases} in {time}{sizes}, from {shard}the seeds {seed} and up.");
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
                "\nSkipped {} that {} too slow for.\n\
             Without --ref, the largest inputs are still tried for crashes and timeouts.",
                counted(tally.skipped, "case"),
                jury.slow_party()
            );
        }
        extent
    }
}

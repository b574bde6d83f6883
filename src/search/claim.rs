//! "Passed" is a claim. This is what it must rest on, and what weakens it.

use anyhow::Result;

use super::stress::Tally;
use crate::event::Concern;
use crate::judge::Solution;
use crate::jury::Jury;
use crate::units::counted;

/// Skipping more than one case in this many is worth a warning.
const MUCH_SKIPPED: u64 = 5;

/// Fails if a pass by these solutions would mean nothing, and warns if it means little.
pub fn examine(jury: &Jury, passed: &[(&str, &Solution)], tally: &Tally) -> Result<()> {
    if passed.is_empty() {
        return Ok(());
    }
    jury.vouch()?;
    jury.reference.warn_if_monotonous(&jury.events);
    for (name, solution) in passed {
        if solution.never_took_its_input() {
            jury.events
                .warn(Concern::Input, format!("{name} never read its input"));
        }
    }
    let tried = tally.cases + tally.skipped;
    if tally.skipped * MUCH_SKIPPED > tried {
        let sizes = tally
            .largest_checked
            .map(|size| format!("; the largest that was checked had size {size}"));
        jury.events.warn(
            Concern::Skipped,
            format!(
                "{} of {} were skipped, because {} too slow for them{}",
                indicatif::HumanCount(tally.skipped),
                counted(tried, "case"),
                jury.slow_party(),
                sizes.unwrap_or_default()
            ),
        );
    }
    Ok(())
}

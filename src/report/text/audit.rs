//! What `test` adds for a problem's own solutions.

use super::{BAD, harmless, styled};
use crate::grade::listed::Audit;

/// Each part follows an empty line.
pub fn audit(audit: &Audit) -> String {
    let advice = audit.time_advice.iter().map(|it| harmless(&it.to_string()));
    let surprises = audit.surprises.iter().map(|it| styled(BAD, harmless(it)));
    let parts = surprises.chain(advice);
    parts.map(|part| format!("\n\n{part}")).collect()
}

//! Looking for an input that a solution fails, and what becomes of one: [`stress`] finds it,
//! with inputs that [`learn`] derives; [`shrink`] makes it small, and [`saved`] keeps it.
//! A [`Session`] takes programs through all that.

mod audit;
mod claim;
pub mod feedback;
mod finding;
pub mod learn;
mod observe;
mod replay;
pub mod saved;
mod session;
pub mod shrink;
pub mod slowest;
mod specimens;
pub mod stress;
mod widen;

pub use finding::{Finding, Guesswork, Origin, Shrinking};
pub use observe::draft_from_generator;
pub use replay::Invocation;
pub use session::{Fate, Report, Session};

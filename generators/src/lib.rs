//! What to try: the seeded stream, the strategies and the shrink passes of each
//! problem, behind one [`Problem`] interface. Nothing here starts a process or prints.
//!
//! This crate is internal to the `whittle` command. Its items may change in any release.

mod builtin;
mod derivation;
mod gate;
mod problem;
mod recipe;
pub mod spec;
mod stream;

pub use builtin::{builtin, builtin_names};
pub use derivation::{Derivation, Goal, Hints, Method, Sweep};
pub use gate::{Gate, Oracle, Ranking, Stopped};
pub use problem::{
    Coverage, Enumeration, Hostile, Measure, Problem, RESCALINGS, Scale, Strategy, Subtask, Target,
};
pub use recipe::{MAX_SEED, Recipe, Refusal, SizeRange};
pub use stream::Stream;

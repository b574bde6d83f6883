//! Drafting a spec from what a contestant already has.

mod samples;
pub mod statement;

pub use samples::{Guess, Widening, tidy};

/// A guess at a problem's input format.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Draft {
    /// Text that [`Spec::parse`](crate::spec::Spec::parse) accepts, ending in a newline.
    pub spec: String,
    /// What may be wrong or missing, one sentence each, with no full stop.
    pub doubts: Vec<String>,
}

/// There is no honest draft. The text names the cause, and what would help.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NoDraft(pub String);

/// An example of a problem's input, as [`text::decode`](crate::text::decode) gives it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    /// The right answer, where it is known.
    pub output: Option<String>,
}

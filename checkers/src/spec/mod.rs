//! The spec language: its parser, and the validators that a spec gives.
//!
//! [`parse`], [`read`] and [`standalone`] walk lines and blocks. What each kind of value
//! means to all three is in one file of [`kind`].

mod exact;
mod expr;
mod interval;
mod kind;
mod list;
mod memory;
mod model;
mod parse;
mod read;
mod recognize;
mod standalone;

pub use expr::{Binary, Expr, Summary, Unary};
pub use interval::{Interval, Ranges};
pub use kind::*;
pub use memory::{Memory, Undefined};
pub use model::*;
pub use read::{Extremes, Observed, Piece};
pub use recognize::looks_like_spec;
pub use standalone::standalone_validator;

//! The spec language: its parser, and the validators that a spec gives.

mod components;
mod expr;
mod fixed_cells;
mod memory;
mod model;
mod parse;
mod read;
mod recognize;
mod standalone;

pub use components::Components;
pub use expr::{Binary, Expr, Summary, Unary, is_prime};
pub use fixed_cells::FixedCells;
pub use memory::{Memory, Undefined};
pub use model::*;
pub use read::{Piece, Reach, Survey};
pub use recognize::looks_like_spec;
pub use standalone::standalone_validator;

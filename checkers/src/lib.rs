//! What is true of an input or an output: parsers, validators, reference
//! solvers and comparers. Nothing here draws a random number.
//!
//! This crate is internal to the `whittle` command. Its items may change in any release.

pub mod builtin;
pub mod compare;
pub mod draft;
mod input_error;
pub mod spec;
pub mod text;

pub use input_error::InputError;

//! The spec language, through the problem interface.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
#[path = "../skips/mod.rs"]
mod skips;

mod challenges;
mod conditions;
mod deriving;
mod designing;
mod drafting;
mod enumerating;
mod finding;
mod forms;
mod generating;
mod hostile;
mod refusing;
mod shrinking;
mod splitting;
mod standalone;
mod support;
mod validating;

//! The command line, driven as a user would, with real compilers and processes.
//!
//! These lean on Unix. `tests/wine` has those of the Windows build.

#![cfg(unix)]

mod builtins;
mod cache;
mod checkers;
mod classics;
mod cleanup;
mod commands;
mod compatibility;
mod contests;
mod docs;
mod drafts;
mod file_io;
mod folders;
mod foreign;
mod graders;
mod grading;
mod interactive;
mod jury;
mod languages;
mod layers;
mod learning;
mod limits;
mod multi_run;
mod packages;
mod passes;
mod sandbox;
mod setters;
#[path = "../../generators/tests/skips/mod.rs"]
mod skips;
mod slowest;
mod statements;
mod stress;
mod sums;
mod support;
mod warm;

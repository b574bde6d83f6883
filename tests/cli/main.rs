//! The command line, driven as a user would, with real compilers and processes.

mod commands;
mod grading;
mod packages;
mod stress;
mod support;

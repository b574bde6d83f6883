//! Whittle: a test-data generator and stress-testing harness for programming contests.
//!
//! The product is the command line; no Rust item is offered to other programs.
//! `docs/architecture.md` is the map of these modules, each of which uses only those below it.

mod cli;
mod event;
mod files;
mod grade;
mod judge;
mod jury;
mod package;
mod parallel;
mod platform;
mod problem;
mod program;
mod report;
mod search;
mod testset;
mod units;
mod verdict;

fn main() -> std::process::ExitCode {
    platform::enter(cli::run)
}

//! Whittle: a test-data generator and stress-testing harness for programming contests.
//!
//! The product is the command line; no Rust item is offered to other programs.
//! `docs/architecture.md` is the map of these modules.

mod built;
mod cli;
mod event;
mod excerpt;
mod files;
mod finding;
mod grade;
mod html;
mod judge;
mod jury;
mod package;
mod parallel;
mod platform;
mod problem;
mod program;
mod runner;
mod saved;
mod shrink;
mod stress;
mod testset;
mod units;

fn main() -> std::process::ExitCode {
    platform::become_launcher_if_asked();
    cli::run()
}

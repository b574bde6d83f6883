//! The command line: the only part that prints, or picks an exit code.

mod again;
mod booklet;
mod check;
mod console;
mod demo;
mod generate;
mod help;
mod import;
mod infer;
mod list;
mod new;
mod options;
mod pack;
mod replay;
mod search;
mod slowest;
mod solve;
mod stress;
mod test;
mod validate;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::platform;
use crate::report::Trouble;
use console::Console;

/// Finds the smallest input that breaks a contest solution, and builds contest packages
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
`whittle COMMAND --help` has a command's flags, the common ones first.

Examples:
  whittle demo
  whittle stress sol.cpp --ref brute.py
  whittle stress \"n: 1..2e5; a[n]: -1e9..1e9\" sol.cpp --ref brute.py
  whittle test Tasks Contestants --xlsx marks.xlsx
  whittle pack maze --format kattis --out maze.zip

Exit codes: 0 all passed, 1 something failed, 2 could not start, 3 the jury's side broke,
130 interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find and shrink the bug in a wrong solution that Whittle carries
    #[command(after_help = "Example:\n  whittle demo")]
    Demo,
    Stress(stress::Args),
    Again(again::Args),
    Slowest(slowest::Args),
    Infer(infer::Args),
    Replay(replay::ReplayArgs),
    Shrink(replay::ShrinkArgs),
    Test(test::Args),
    Pack(pack::Args),
    Import(import::Args),
    Verify(verify::Args),
    Booklet(booklet::Args),
    List(list::Args),
    Gen(generate::Args),
    Solve(solve::Args),
    Validate(validate::Args),
    Check(check::Args),
    New(new::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(whittle completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command ended that did its job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failed,
}

impl Outcome {
    fn passed_if(condition: bool) -> Self {
        if condition {
            Self::Passed
        } else {
            Self::Failed
        }
    }
}

pub fn run() -> ExitCode {
    demo::become_solution_if_asked();
    let console = Console::new();
    // Windows shells leave `*.cpp` to the program.
    let arguments: Vec<_> = wild::args_os().collect();
    let matches = help::arranged(Cli::command()).try_get_matches_from(&arguments);
    let result = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        _ if cfg!(windows)
            && let Some(word) = split_by_cmd(&arguments) =>
        {
            Err(anyhow::anyhow!(
                "cmd does not take ' for a quote, and has split the text that starts with {word}. Put it in \"double quotes\""
            ))
        }
        Ok(cli) => cli.command.run(&console),
        Err(error) => {
            if error.use_stderr() {
                console.json_trouble(Trouble::Usage, error.to_string());
            }
            error.exit()
        }
    };
    console.end_progress();
    match result {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::FAILURE,
        Err(error) => {
            let (kind, message) = Trouble::of(&error);
            console.error(&message);
            console.json_trouble(kind, message);
            ExitCode::from(kind as u8)
        }
    }
}

/// The first word of a text in single quotes. It cannot be joined again: `cmd` has dropped each `^`.
fn split_by_cmd(arguments: &[OsString]) -> Option<&str> {
    let words = || arguments.iter().filter_map(|word| word.to_str());
    let opening = words().find(|word| word.starts_with('\'') && !word.contains(' '))?;
    (words().any(|word| word.ends_with('\'')) && !Path::new(opening).exists()).then_some(opening)
}

impl Command {
    fn run(self, console: &Console) -> Result<Outcome> {
        platform::catch_interrupts();
        match self {
            Self::Demo => demo::run(console),
            Self::Stress(args) => args.run(console),
            Self::Again(args) => args.run(console),
            Self::Slowest(args) => args.run(console),
            Self::Infer(args) => args.run(console),
            Self::Replay(args) => args.run(console),
            Self::Shrink(args) => args.run(console),
            Self::Test(args) => args.run(console),
            Self::Pack(args) => args.run(console),
            Self::Booklet(args) => args.run(console),
            Self::Import(args) => args.run(console),
            Self::Verify(args) => args.run(console),
            Self::List(args) => args.run(console),
            Self::Gen(args) => args.run(console),
            Self::Solve(args) => args.run(console),
            Self::Validate(args) => args.run(console),
            Self::Check(args) => args.run(console),
            Self::New(args) => args.run(console),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "whittle", &mut script);
                console.data(&script).map(|()| Outcome::Passed)
            }
        }
    }
}

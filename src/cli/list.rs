use anyhow::Result;
use whittle_generators::builtin_names;

use super::Outcome;
use super::console::Console;
use crate::problem::{Folder, Setup};
use crate::report::text::{BOLD, harmless, indented, table};
use crate::units::{self, MIB};

/// Show the built-in problems, or one problem's format, limits and strategies
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  whittle list\n  whittle list maze")]
pub struct Args {
    /// A built-in, a problem folder, or a spec
    problem: Option<String>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let text = match &self.problem {
            Some(problem) => describe(&Setup::resolve(problem)?),
            None => built_ins()?,
        };
        console.print(&text).map(|()| Outcome::Passed)
    }
}

fn built_ins() -> Result<String> {
    let rows = builtin_names().map(|name| {
        let credit = Setup::resolve(name)?
            .folder
            .as_ref()
            .and_then(Folder::credit);
        Ok(vec![name.to_owned(), credit.unwrap_or_default()])
    });
    let rows: Vec<_> = rows.collect::<Result<_>>()?;
    Ok(format!(
        "{}\n\n`whittle list PROBLEM` shows one. For your own, see `whittle stress --help` and `whittle new`.",
        table(&rows)
    ))
}

fn describe(setup: &Setup) -> String {
    let row = |cells: &[&str]| cells.iter().map(|cell| harmless(cell)).collect::<Vec<_>>();
    let mut strategies: Vec<_> = setup
        .generator_strategies()
        .map(|(name, command)| row(&[&name, command]))
        .collect();
    if let Some(problem) = setup.problem.as_ref().filter(|_| strategies.is_empty()) {
        strategies.extend(
            problem
                .strategies()
                .iter()
                .map(|strategy| row(&[strategy.name, strategy.summary])),
        );
    }
    let hostile = setup
        .problem
        .iter()
        .flat_map(|problem| problem.hostile_strategies(None, &[]));
    let hostile: Vec<_> = hostile.map(|it| row(&[&it.name, it.summary])).collect();
    let subtasks = setup.subtasks.iter().map(|subtask| {
        row(&[
            &subtask.name,
            &units::counted(subtask.points.into(), "point"),
            &subtask.bounds,
        ])
    });
    let sections = [
        (
            "Input",
            setup
                .problem
                .as_ref()
                .map(|problem| harmless(&problem.input_format()))
                .unwrap_or_default(),
        ),
        (
            "Limits",
            format!(
                "{}, {} MiB",
                units::seconds(setup.limits.time),
                setup.limits.memory / MIB
            ),
        ),
        ("Subtasks (--subtask)", table(&subtasks.collect::<Vec<_>>())),
        ("Strategies (--strategy)", table(&strategies)),
        ("Hostile strategies (--strategy)", table(&hostile)),
    ];
    let filled = sections.iter().filter(|(_, body)| !body.is_empty());
    let shown =
        filled.map(|(heading, body)| format!("{BOLD}{heading}{BOLD:#}\n{}", indented(body)));
    shown.collect::<Vec<_>>().join("\n\n")
}

//! The order of `--help`: commands by job, and each command's common flags before the rest.

use std::fmt::Write;

use clap::{Arg, Command};

use crate::report::text;

/// A heading, and the names under it with spaces between.
type Group = (&'static str, &'static str);

const JOBS: [Group; 5] = [
    (
        "Find a bug",
        "demo stress again shrink replay slowest infer",
    ),
    ("Grade", "test"),
    ("Set a problem", "new pack import booklet verify"),
    ("One step at a time", "gen solve validate check"),
    ("Look up", "list completions"),
];

/// The flags that most users of a command want. Those of other commands keep their order.
const COMMON: [(&str, &str); 12] = [
    (
        "stress",
        "ref checker interactor time time-limit memory-limit seed size sanitize",
    ),
    ("replay", "seed ref checker strategy size time-limit"),
    ("shrink", "ref checker samples time-limit"),
    ("slowest", "time-limit time size where"),
    (
        "test",
        "xlsx out-of lang feedback tests checker time-limit memory-limit",
    ),
    ("pack", "format out ref io count harden kill report"),
    ("import", "spec time-limit"),
    ("verify", "ref validator"),
    ("gen", "seed size strategy count out force ref"),
    ("solve", "explain ref"),
    ("validate", "fix validator subtask"),
    ("check", "checker ref"),
];

pub const CLASS: &str = "Marking a class";
pub const JURY: &str = "The jury's side";
pub const RUNNING: &str = "Running programs";

/// The headings of the other flags, in order, each with those that do not declare it themselves.
const HEADINGS: [Group; 5] = [
    (CLASS, ""),
    (
        "Choosing inputs",
        "samples tests seed cases strategy size no-learn exhaustive shard no-subtasks no-harden",
    ),
    (
        "Results",
        "no-shrink shrink-time save csv report json force",
    ),
    (JURY, ""),
    (RUNNING, ""),
];

pub fn arranged(whittle: Command) -> Command {
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{{options}}{{after-help}}",
        commands_by_job(&whittle)
    );
    whittle
        .help_template(template)
        .mut_subcommands(with_common_flags_first)
}

/// Clap has only one heading for commands. The text ends with the heading of the options.
fn commands_by_job(whittle: &Command) -> String {
    let styles = whittle.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let names = whittle.get_subcommands().map(Command::get_name);
    let width = names.map(str::len).max().unwrap_or_default();
    let mut page = String::new();
    for (job, names) in JOBS {
        let _ = writeln!(page, "{header}{job}:{header:#}");
        for name in names.split(' ') {
            let about = whittle.find_subcommand(name).and_then(Command::get_about);
            let margin = width + 4;
            let about = text::wrapped(&about.cloned().unwrap_or_default().to_string(), margin);
            let about = about.replace('\n', &format!("\n{:margin$}", ""));
            let _ = writeln!(page, "  {literal}{name:width$}{literal:#}  {about}");
        }
        page.push('\n');
    }
    format!("{page}{header}Options:{header:#}\n")
}

fn with_common_flags_first(mut command: Command) -> Command {
    let Some((_, common)) = COMMON.iter().find(|(name, _)| *name == command.get_name()) else {
        return command;
    };
    let flags = command.get_arguments().filter(|it| !it.is_positional());
    let mut places: Vec<_> = flags
        .map(|flag| (place_of(flag, common), flag.get_id().clone()))
        .collect();
    places.sort_by_key(|(place, _)| place.rank);
    // Headings are shown in the order of their first flags, and `mut_arg` moves a flag to the end.
    for (order, (place, id)) in places.into_iter().enumerate() {
        command = command.mut_arg(id, |flag| {
            flag.help_heading(place.heading).display_order(order)
        });
    }
    command
}

struct Place {
    heading: Option<&'static str>,
    rank: (usize, usize),
}

fn place_of(flag: &Arg, common: &str) -> Place {
    let position = |names: &str| names.split(' ').position(|it| Some(it) == flag.get_long());
    if let Some(position) = position(common) {
        return Place {
            heading: None,
            rank: (0, position),
        };
    }
    let is_its_own = |&(heading, names): &Group| match flag.get_help_heading() {
        Some(declared) => declared == heading,
        None => position(names).is_some(),
    };
    match HEADINGS.iter().position(is_its_own) {
        Some(index) => Place {
            heading: Some(HEADINGS[index].0),
            rank: (1, index),
        },
        None => Place {
            heading: None,
            rank: (0, usize::MAX),
        },
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_has_one_job() {
        let whittle = Cli::command();
        let mut commands: Vec<_> = whittle.get_subcommands().map(Command::get_name).collect();
        let mut listed: Vec<_> = JOBS.iter().flat_map(|job| job.1.split(' ')).collect();
        commands.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, commands);
    }

    #[test]
    fn the_flags_under_no_heading_are_just_the_common_ones() {
        let whittle = arranged(Cli::command());
        for (name, common) in COMMON {
            let flags = whittle.find_subcommand(name).unwrap().get_arguments();
            let first = flags.filter(|flag| flag.get_help_heading().is_none());
            let first: Vec<_> = first.filter_map(Arg::get_long).collect();
            assert_eq!(first.join(" "), common, "{name}");
        }
        whittle.debug_assert();
    }
}

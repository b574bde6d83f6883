//! Results as text for people.

mod audit;
mod comparison;
mod conversation;
mod failure;
mod grades;
mod hardening;
mod sheet;
mod slowest;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;
use whittle_checkers::text;

pub use audit::audit;
pub use failure::{reports, wrong_output};
pub use grades::grades;
pub use hardening::hardening;
pub use sheet::sheet;
pub use slowest::slowest;

pub const BOLD: Style = Style::new().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const NOTE: Style = AnsiColor::Yellow.on_default().bold();
const FAINT: Style = Style::new().dimmed();

/// `COLUMNS`, else the terminal's; `None` for a file or a pipe.
fn known_width() -> Option<usize> {
    let stated: Option<usize> = std::env::var("COLUMNS").ok().and_then(|it| it.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    Some(stated.or_else(measured)?.max(40))
}

/// The columns that a report may fill.
fn page_width() -> usize {
    known_width().unwrap_or(100)
}

/// Sentences are left whole for whoever searches a log.
fn prose(text: &str, margin: usize) -> String {
    match known_width() {
        Some(_) => wrapped(text, margin),
        None => text.to_owned(),
    }
}

/// Broken at spaces, to fit after a margin of so many columns.
pub fn wrapped(text: &str, margin: usize) -> String {
    let options = textwrap::Options::new(page_width() - margin)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(text, options)
}

/// Text from outside, with no control character left that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let lines = text
        .lines()
        .map(|line| text::visible(line.replace('\t', "    ").as_bytes()));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn indented(text: &str) -> String {
    let lines = text
        .lines()
        .map(|line| format!("  {line}").trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

/// Rows of cells in aligned columns.
pub fn table(rows: &[Vec<String>]) -> String {
    const GAP: usize = 3;
    let column_width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| width(cell))
            .max()
    };
    let widths: Vec<_> = (0..).map_while(column_width).collect();
    let line = |row: &Vec<String>| {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(cell, wanted)| cell.clone() + &" ".repeat(wanted - width(cell) + GAP));
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// In terminal columns, colours aside.
fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text)
        .map(UnicodeWidthStr::width)
        .sum()
}

fn styled(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

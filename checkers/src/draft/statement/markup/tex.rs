//! TeX, as Polygon's `olymp.sty` and Kattis's `problemtools` have it.

use super::{Block, Kind};
use crate::draft::statement::language::{argument, command_name};

/// Commands that are a heading by themselves.
const HEADINGS: [(&str, &str); 9] = [
    ("InputFile", "Input"),
    ("OutputFile", "Output"),
    ("Constraints", "Constraints"),
    ("Interaction", "Interaction"),
    ("Scoring", "Scoring"),
    ("Example", "Examples"),
    ("Examples", "Examples"),
    ("Note", "Note"),
    ("Notes", "Note"),
];
const VERBATIM: [&str; 3] = ["verbatim", "lstlisting", "alltt"];

pub fn blocks(tex: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut prose = String::new();
    let mut rest = tex;
    while let Some(at) = rest.find(['\\', '%', '\n']) {
        prose.push_str(&rest[..at].replace("``", "\"").replace("''", "\""));
        let (sign, after) = rest[at..].split_at(1);
        rest = after;
        let found = match sign {
            "%" => {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
                None
            }
            "\n" if rest.trim_start_matches([' ', '\t']).starts_with('\n') => Some(Vec::new()),
            "\n" => {
                prose.push(' ');
                None
            }
            _ => command(&mut rest, &mut prose),
        };
        if let Some(found) = found {
            blocks.push(Block::new(Kind::Prose, std::mem::take(&mut prose)));
            blocks.extend(found);
        }
    }
    blocks.push(Block::new(Kind::Prose, prose + rest));
    blocks.retain(|block| !block.text.trim().is_empty());
    blocks
}

/// Reads what follows a backslash. Gives blocks if it ends the paragraph; else it joins `prose`.
fn command(rest: &mut &str, prose: &mut String) -> Option<Vec<Block>> {
    let name = command_name(rest);
    let heading = |title: &str| Block::new(Kind::Heading, title);
    if let Some((_, title)) = HEADINGS.iter().find(|(known, _)| *known == name) {
        return Some(vec![heading(title)]);
    }
    match name {
        "section" | "subsection" | "subsubsection" | "paragraph" => {
            *rest = rest.trim_start_matches('*');
            return Some(vec![heading(argument(rest))]);
        }
        "exmp" => {
            let mut side = |title| {
                let text = argument(rest).trim_start_matches('%');
                [heading(title), Block::new(Kind::Verbatim, text)]
            };
            return Some([side("Sample input"), side("Sample output")].concat());
        }
        "begin" | "end" => {
            let environment = argument(rest);
            let mut blocks = Vec::new();
            if name == "begin" && VERBATIM.contains(&environment) {
                let (text, after) = rest.split_at(rest.find("\\end{").unwrap_or(rest.len()));
                blocks.push(Block::new(Kind::Verbatim, text));
                *rest = after;
            }
            if name == "begin" && ["Input", "Output"].contains(&environment) {
                blocks.push(heading(environment));
            }
            return Some(blocks);
        }
        "item" | "par" => return Some(Vec::new()),
        "\\" => prose.push('\n'),
        _ => prose.extend(["\\", name]),
    }
    None
}

//! What `pack --harden` did, and what its tests still miss.

use super::{harmless, prose};
use crate::package::{Hardening, Remainder};
use crate::program::Mutant;
use crate::units::counted;

/// JSON has them all.
const SHOWN_SURVIVORS: usize = 20;
const SHOWN_CHARACTERS: usize = 44;

pub fn hardening(hardening: &Hardening) -> String {
    let mut sentences = vec![format!(
        "Hardened: {}, chosen from {}.",
        counted(hardening.new_tests as u64, "new test"),
        counted(hardening.candidates as u64, "input"),
    )];
    let mut survivors = Vec::new();
    if let Some(left) = &hardening.remainder {
        sentences.push(lines(left));
        sentences.extend((left.mutants > 0).then(|| mutants(left)));
        survivors.extend(left.survivors.iter().take(SHOWN_SURVIVORS).map(change));
        let more = left.survivors.len() - survivors.len();
        survivors.extend((more > 0).then(|| format!("  and {more} more, which --json lists")));
    }
    let sentences = sentences.iter().map(|it| prose(it, 0));
    harmless(&Vec::from_iter(sentences.chain(survivors)).join("\n"))
}

fn lines(left: &Remainder) -> String {
    let source = &left.source;
    let runs = left.unreached_lines.chunk_by(|a, b| a + 1 == *b);
    let runs = runs.map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let (runs, but) = (
        Vec::from_iter(runs).join(", "),
        but_for(left.unwatched_tests),
    );
    match left.unreached_lines.len() {
        0 => format!("The tests reach every line of {source}."),
        1 => format!("No test reaches line {runs} of {source}{but}."),
        _ => format!("No test reaches lines {runs} of {source}{but}."),
    }
}

fn mutants(left: &Remainder) -> String {
    let all = counted(left.mutants as u64, "mutant");
    match left.survivors.len() {
        0 => format!("The tests fail all {all} of it."),
        survivors => format!(
            "The tests fail {} of its {all}. The rest survive{}; some may be right too:",
            left.mutants - survivors,
            but_for(left.untried_tests),
        ),
    }
}

fn but_for(untried: usize) -> String {
    match untried {
        0 => String::new(),
        _ => format!(" (not tried: {})", counted(untried as u64, "costly test")),
    }
}

fn change(mutant: &Mutant) -> String {
    let cut = |code: &str| match code.char_indices().nth(SHOWN_CHARACTERS) {
        Some((at, _)) => format!("{}...", &code[..at]),
        None => code.to_owned(),
    };
    let change = match mutant.to.as_str() {
        "" => format!("without  {}", cut(&mutant.from)),
        to => format!("{}  ->  {}", cut(&mutant.from), cut(to)),
    };
    format!("  line {:<4} {change}", mutant.line)
}

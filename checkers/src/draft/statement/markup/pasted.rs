//! Plain text, with repairs for what a browser does to formulas when they are copied.

use super::{Block, Kind};

pub fn blocks(text: &str) -> Vec<Block> {
    // KaTeX draws `≠` as a stroke, on a line of its own, over `=`.
    let text = rejoin_scripts(
        &text
            .replace("\n\u{e020}", "\u{e020}")
            .replace("\u{e020}\n=", "≠"),
    );
    let mut blocks = vec![Block::new(Kind::Prose, "")];
    for line in text.lines() {
        match blocks.last_mut() {
            Some(block) if !line.trim().is_empty() => block.text.extend([line, "\n"]),
            _ => blocks.push(Block::new(Kind::Prose, "")),
        }
    }
    blocks.retain(|block| !block.text.is_empty());
    blocks
}

/// KaTeX copies a script as a line of its own, between a line that ends in a space and one that
/// starts with one. Under a subscript it adds a line that holds a zero-width space.
fn rejoin_scripts(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    let is_strut = |line: &str| line.trim() == "\u{200b}";
    let mut joined = String::new();
    let mut rest = lines.as_slice();
    while let Some((line, after)) = rest.split_first() {
        let ends_in_base = joined.ends_with(' ');
        let (mark, next, skipped) = match after {
            [strut, next, ..] if ends_in_base && is_strut(strut) => ('_', next, 2),
            [next, ..] if is_power(&joined, line) && next.starts_with(' ') => ('^', next, 1),
            _ => {
                joined.extend(["\n", line]);
                rest = after;
                continue;
            }
        };
        joined.pop();
        let next = next.strip_prefix(' ').unwrap_or(next);
        joined.push_str(&format!("{mark}{{{line}}}{next}"));
        rest = &after[skipped..];
    }
    joined
}

fn is_power(before: &str, line: &str) -> bool {
    let last = before
        .chars()
        .rev()
        .take(80)
        .take_while(|&sign| sign != '\n');
    before.ends_with(' ') && (1..=8).contains(&line.len()) && !line.contains(' ') && { last }
        .any(|sign| "≤<×−".contains(sign) || sign.is_alphabetic())
}

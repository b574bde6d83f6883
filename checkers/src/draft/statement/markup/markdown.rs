//! Markdown, read by way of HTML since statements mix the two.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::{Block, html};

/// Inside a formula, these must not be read as Markdown.
const SPECIAL: &str = "\\_*[]<>|~";
/// They hide at this offset, among the private-use characters.
const SHELTER: u32 = 0xE000;

pub fn blocks(markdown: &str) -> Vec<Block> {
    let sheltered: String = markdown.split_inclusive('\n').map(shelter).collect();
    let events = Parser::new_ext(&sheltered, Options::ENABLE_TABLES).flat_map(|event| {
        let title = match &event {
            Event::SoftBreak => return [None, Some(Event::HardBreak)],
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) => ["input", "output"]
                .into_iter()
                .find(|side| label.starts_with(side)),
            _ => None,
        };
        let title = title.map(|side| Event::Html(format!("<h3>Sample {side}</h3>").into()));
        [title, Some(event)]
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events.flatten());
    let mut blocks = html::blocks(&page);
    for block in &mut blocks {
        // Statements that were converted from HTML keep its escapes even in their code.
        let text = block
            .text
            .replace("&amp;", "&")
            .replace("&lt;", "<")
            .replace("&gt;", ">");
        block.text = text.chars().map(unshelter).collect();
    }
    blocks
}

fn shelter(line: &str) -> String {
    let line = line.replace("\\(", "$").replace("\\)", "$");
    let hide = |character: char| match SPECIAL.contains(character) {
        true => char::from_u32(SHELTER + u32::from(character)).unwrap_or(character),
        false => character,
    };
    let mut sheltered = String::new();
    let mut is_formula = false;
    for part in line.split_inclusive('$') {
        if is_formula && part.ends_with('$') && !part.contains("</") {
            sheltered.extend(part.chars().map(hide));
        } else {
            // `2*n` is a product, not the start of an emphasis.
            let mut rest = part;
            while let Some((before, after)) = rest.split_once('*') {
                let is_product = before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric);
                sheltered.push_str(before);
                sheltered.push(if is_product { hide('*') } else { '*' });
                rest = after;
            }
            sheltered.push_str(rest);
        }
        // A run of dollars is one delimiter.
        is_formula ^= part != "$" || sheltered.len() == 1;
    }
    sheltered
}

fn unshelter(character: char) -> char {
    let hidden = u32::from(character).checked_sub(SHELTER);
    hidden
        .and_then(char::from_u32)
        .filter(|&hidden| SPECIAL.contains(hidden))
        .unwrap_or(character)
}

//! Reading and writing the Markdown of statements.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};
use regex_lite::Regex;

use super::formula;

/// The setter's text, with what would be misread put right.
pub fn tidied(markdown: &str) -> String {
    let markdown = with_plain_headings(&without_comments(markdown));
    with_plain_formulas(&with_plain_pictures(&markdown))
}

/// With each span replaced. They come in order, and do not overlap.
pub fn edited(markdown: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut edited, mut done) = (String::new(), 0);
    for (span, text) in edits {
        edited += &markdown[done..span.start];
        edited += &text;
        done = span.end;
    }
    edited + &markdown[done..]
}

/// In a formula `%` starts a comment, for TeX and for a judge's web page alike.
fn with_plain_formulas(markdown: &str) -> String {
    let formulas = parser(markdown).into_offset_iter();
    let formulas =
        formulas.filter(|it| matches!(it.0, Event::InlineMath(_) | Event::DisplayMath(_)));
    let escaped = |span: Range<usize>| formula::tex::with_signs_escaped(&markdown[span]);
    edited(
        markdown,
        formulas.map(|(_, span)| (span.clone(), escaped(span))),
    )
}

/// Setters write `<img>` to size or centre a picture. Other HTML stays text.
fn with_plain_pictures(markdown: &str) -> String {
    let tag = Regex::new(r#"(?i)</?center>|<img\s[^>]*?src\s*=\s*["']([^"'<>]+)["'][^>]*>"#);
    let tag = tag.expect("the pattern is valid");
    let picture = |found: &regex_lite::Captures<'_>| match found.get(1) {
        Some(path) => format!("![](<{}>)", path.as_str()),
        None => String::new(),
    };
    let html = parser(markdown).into_offset_iter();
    let html = html.filter(|it| matches!(it.0, Event::Html(_) | Event::InlineHtml(_)));
    let plain = |span: Range<usize>| match tag.is_match(&markdown[span.clone()]) {
        true => tag.replace_all(markdown[span].trim_start(), picture).into(),
        false => markdown[span].to_owned(),
    };
    edited(markdown, html.map(|(_, span)| (span.clone(), plain(span))))
}

/// Whether a link leads to the web or to an address, and so works wherever the statement goes.
pub fn is_address(target: &str) -> bool {
    let target = target.to_ascii_lowercase();
    ["http://", "https://", "mailto:"]
        .iter()
        .any(|it| target.starts_with(it))
}

pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES)
}

pub fn formulas(markdown: &str) -> impl Iterator<Item = String> {
    parser(markdown).filter_map(|event| match event {
        Event::InlineMath(source) | Event::DisplayMath(source) => Some(source.into_string()),
        _ => None,
    })
}

pub fn plain_text(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.to_string()),
        _ => None,
    };
    parser(markdown).filter_map(text).collect()
}

/// Keeps the first line's indent, which may make it code.
pub fn trimmed(markdown: &str) -> &str {
    markdown.trim_end().trim_start_matches('\n')
}

/// A setter's `<!-- notes -->` are not for contestants.
fn without_comments(markdown: &str) -> String {
    let code = parser(markdown).into_offset_iter();
    let code = code.filter(|it| matches!(it.0, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    let code = Vec::from_iter(code.map(|(_, span)| span));
    let (mut kept, mut done) = (String::new(), 0);
    for (start, _) in markdown.match_indices("<!--") {
        let is_shown =
            markdown[..start].ends_with('\\') || code.iter().any(|it| it.contains(&start));
        if start >= done
            && !is_shown
            && let Some(length) = markdown[start..].find("-->")
        {
            kept += &markdown[done..start];
            done = start + length + "-->".len();
        }
    }
    kept + &markdown[done..]
}

/// Markdown wants a plain space after `#`, and many keyboards slip in a no-break one.
fn with_plain_headings(markdown: &str) -> String {
    let (mut plain, mut done) = (String::new(), 0);
    for (event, range) in parser(markdown).into_offset_iter() {
        // The start of each line of a paragraph; code is left alone.
        let start = match event {
            Event::Start(Tag::Paragraph) => range.start,
            Event::SoftBreak | Event::HardBreak => range.end,
            _ => continue,
        };
        let after_marks = markdown[start..].trim_start_matches('#');
        let text = after_marks.trim_start_matches(|it: char| it.is_whitespace() && !it.is_ascii());
        if markdown[start..].starts_with('#') && text.len() < after_marks.len() {
            plain += &markdown[done..markdown.len() - after_marks.len()];
            plain.push(' ');
            done = markdown.len() - text.len();
        }
    }
    plain + &markdown[done..]
}

pub fn section(heading: &str, text: &str) -> String {
    match trimmed(text) {
        "" => String::new(),
        text => format!("\n## {heading}\n\n{text}\n"),
    }
}

/// A code block that no line of `text` can close.
pub fn fenced(text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// Markdown that shows `text` as it is.
pub fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for letter in text.chars() {
        if r"\`*_[]<>$#|&".contains(letter) {
            markdown.push('\\');
        }
        markdown.push(if letter == '\n' { ' ' } else { letter });
    }
    markdown
}

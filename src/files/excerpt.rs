//! Short, printable views of texts that may be huge or hold any bytes.

use unicode_width::UnicodeWidthStr;
use whittle_checkers::{InputError, text};

/// A piece of one line.
pub struct Excerpt {
    pub text: String,
    /// The terminal column within `text` of the place that was asked for.
    pub column: usize,
}

/// About `width` bytes of `line` around `offset`, with `...` where it is cut.
pub fn around(line: &[u8], offset: usize, width: usize) -> Excerpt {
    let offset = character_start(line, offset.min(line.len()));
    let centred = offset
        .saturating_sub(width / 2)
        .min(line.len().saturating_sub(width));
    let start = character_start(line, centred);
    let end = character_start(line, (start + width).min(line.len())).max(offset);
    let dots = |is_cut| if is_cut { "..." } else { "" };
    let before = dots(start > 0).to_owned() + &text::visible(&line[start..offset]);
    let after = text::visible(&line[offset..end]) + dots(end < line.len());
    Excerpt {
        column: before.width(),
        text: before + &after,
    }
}

fn character_start(line: &[u8], offset: usize) -> usize {
    let is_continuation = |at: usize| line.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
    (offset.saturating_sub(3)..=offset)
        .rev()
        .find(|&at| !is_continuation(at))
        .unwrap_or(offset)
}

/// Some lines of a text, with how many are left out before them and after.
pub struct Window<'a> {
    pub before: usize,
    /// Each without its line break, and with the marked offset within it.
    pub lines: Vec<(&'a [u8], Option<usize>)>,
    pub after: usize,
}

/// At most `height` lines: the first ones, or those around the marked offset.
pub fn window(text: &[u8], height: usize, mark: Option<usize>) -> Window<'_> {
    let marked = mark.map(|offset| line_at(text, offset));
    let before = (marked.filter(|&line| line >= height)).map_or(0, |line| line - height / 2);
    let (mut lines, mut after, mut start) = (Vec::new(), 0, 0);
    for (number, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
        if number >= before + height {
            after += 1;
        } else if number >= before {
            let place = mark.filter(|_| marked == Some(number)).map(|at| at - start);
            lines.push((line.strip_suffix(b"\n").unwrap_or(line), place));
        }
        start += line.len();
    }
    Window {
        before,
        lines,
        after,
    }
}

/// Counted from 0.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    let before = text.iter().take(offset);
    before.filter(|&&byte| byte == b'\n').count()
}

/// The last `count` lines of what a program wrote to stderr.
pub fn tail(bytes: &[u8], count: usize) -> String {
    let text = bytes.trim_ascii_end();
    let mut lines: Vec<_> = text.rsplit(|&byte| byte == b'\n').take(count).collect();
    lines.reverse();
    let show = |line: &[u8]| {
        around(line.trim_ascii_end(), 0, 200)
            .text
            .replace("\\t", "    ")
    };
    lines.into_iter().map(show).collect::<Vec<_>>().join("\n")
}

/// The start of a text, set off under a heading within an error's message.
pub fn quoted(heading: &str, text: &[u8]) -> String {
    const LINES: usize = 20;
    let mut lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    let mut shown = format!("  {heading}:");
    for line in lines.by_ref().take(LINES) {
        shown += &format!("\n  | {}", around(line, 0, 200).text);
    }
    shown
        + if lines.next().is_some() {
            "\n  | ..."
        } else {
            ""
        }
}

/// An error in the file `name`, with a caret under its place in `source`.
pub fn point_at(name: &str, source: &str, error: &InputError) -> String {
    let mut message = format!("{name}, {error}");
    if let Some(line) = source.lines().nth(error.line.saturating_sub(1)) {
        let place = line.char_indices().nth(error.column.saturating_sub(1));
        let shown = around(
            line.as_bytes(),
            place.map_or(line.len(), |(offset, _)| offset),
            100,
        );
        message += &format!("\n  | {}\n  | {}^", shown.text, " ".repeat(shown.column));
    }
    if let Some(help) = &error.help {
        message += &format!("\n  help: {help}");
    }
    message
}

/// Whether a program's message holds any of these phrases.
pub fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_moves_only_for_a_mark_beyond_the_first_lines() {
        let seen = |mark| {
            let it = window(b"a\nb\ncd\ne\nf", 2, mark);
            (it.before, it.lines, it.after)
        };
        assert_eq!(
            seen(Some(2)),
            (0, vec![(&b"a"[..], None), (&b"b"[..], Some(0))], 3)
        );
        assert_eq!(
            seen(Some(5)),
            (1, vec![(&b"b"[..], None), (&b"cd"[..], Some(1))], 2)
        );
    }

    #[test]
    fn a_long_line_is_cut_around_the_place_between_characters() {
        let line = format!("{}\t#{}", "đ".repeat(500), "ỏ".repeat(500));
        let shown = around(line.as_bytes(), line.find('#').unwrap(), 20);
        assert_eq!(shown.text, r"...đđđđđ\t#ỏỏ...");
        assert_eq!(shown.text.chars().nth(shown.column), Some('#'));
    }
}

//! Samples as lines of tokens.

use crate::text;

/// The text with LF line ends, single spaces, a last newline, and no empty line at either end.
pub fn tidy(input: &str) -> String {
    let clean = text::clean(input.as_bytes());
    let mut tidied = String::with_capacity(clean.len() + 1);
    for line in String::from_utf8_lossy(&clean).trim().lines() {
        for (position, token) in line.split_whitespace().enumerate() {
            if position > 0 {
                tidied.push(' ');
            }
            tidied.push_str(token);
        }
        tidied.push('\n');
    }
    tidied
}

/// The value of a whole number that is spelled in the usual way, and is no longer than 2^64 is.
pub fn integer(token: &str) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token);
    let is_usual = matches!(digits.as_bytes(), [b'1'..=b'9', ..]) || token == "0";
    (is_usual && digits.len() <= 20).then(|| token.parse().ok())?
}

/// The text before its last line, and that line if it could mark the end: `0 0`, `-1` or `END`.
pub fn split_sentinel(input: &str) -> Option<(&str, &str)> {
    let (body, last) = input.trim_end().rsplit_once('\n')?;
    let marks = ["0", "-1", "#", "*", ".", "end", "exit", "stop", "quit"];
    let first = last.split(' ').next()?;
    let is_mark = marks.iter().any(|mark| mark.eq_ignore_ascii_case(first));
    (is_mark && last.split(' ').all(|token| token == first)).then_some((body.trim_end(), last))
}

/// The lines of all samples, empty ones left out. Each sample ends in a line of no tokens.
#[derive(Default)]
pub struct Sheet<'a> {
    pub tokens: Vec<&'a str>,
    /// For each token, its value if it could count something.
    pub counts: Vec<Option<u32>>,
    pub lines: Vec<Line>,
    /// The first and the closing line of each sample.
    pub pages: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
pub struct Line {
    /// The position of its first token.
    pub first: usize,
    pub width: usize,
    pub blanks_before: usize,
}

impl<'a> Sheet<'a> {
    /// The texts are [`tidy`].
    pub fn new(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut sheet = Self::default();
        for text in texts {
            let start = sheet.lines.len();
            let mut blanks = 0;
            for line in text.lines() {
                match line {
                    "" => blanks += 1,
                    _ => sheet.push(line, std::mem::take(&mut blanks)),
                }
            }
            sheet.pages.push((start, sheet.lines.len()));
            sheet.push("", 0);
        }
        let count = |token: &&str| u32::try_from(integer(token)?).ok();
        sheet.counts = sheet.tokens.iter().map(count).collect();
        sheet
    }

    fn push(&mut self, line: &'a str, blanks_before: usize) {
        let first = self.tokens.len();
        self.tokens.extend(line.split_ascii_whitespace());
        self.lines.push(Line {
            first,
            width: self.tokens.len() - first,
            blanks_before,
        });
    }

    pub fn is_end(&self, line: usize) -> bool {
        self.lines[line].width == 0
    }
}

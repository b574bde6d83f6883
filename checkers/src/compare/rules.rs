//! Comparison in order, with each thing that a judge may mind or forgive as a setting.

use std::fmt;

use super::token::{Token, lines, split, tokens};
use super::{Difference, first_difference};

/// The default is that of `tokens`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rules {
    pub breaks: Breaks,
    /// Within a line, so only where `breaks` makes lines.
    pub spaces: Spaces,
    /// In ASCII letters.
    pub any_case: bool,
    /// A number is right within either tolerance. With neither, it is compared as text.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// Whether each right line earns its share of the points.
    pub credit_by_line: bool,
}

/// Which line breaks must match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Breaks {
    #[default]
    None,
    /// Those between lines that hold something; empty lines do not count.
    BetweenFilled,
    /// Only the first line that holds something is compared.
    FirstFilled,
    /// All before the last line that holds something.
    Inner,
    /// All but one at the very end; and CRLF is LF.
    AllButLast,
    All,
}

/// Which blanks in a line must match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Spaces {
    #[default]
    None,
    Inner,
    AllButTrailing,
    All,
}

impl Rules {
    pub fn of_lines(breaks: Breaks, spaces: Spaces) -> Self {
        Self {
            breaks,
            spaces,
            ..Self::default()
        }
    }

    pub(super) fn first_difference<'a>(
        self,
        answer: &'a [u8],
        output: &'a [u8],
    ) -> Option<Difference<'a>> {
        match self.breaks {
            Breaks::None => {
                first_difference(tokens(answer), tokens(output), |a, b| self.same(a, b))
            }
            _ => first_difference(self.lines(answer), self.lines(output), |a, b| {
                self.same_line(a, b)
            }),
        }
    }

    /// What a wrong output still earns. One with lines to spare earns nothing.
    pub(super) fn credit(self, answer: &[u8], output: &[u8]) -> f64 {
        let count = |text| self.lines(text).count();
        if !self.credit_by_line || count(output) > count(answer) {
            return 0.0;
        }
        let pairs = self.lines(answer).zip(self.lines(output));
        let right = pairs.filter(|(a, b)| self.same_line(a.text, b.text));
        right.count() as f64 / count(answer).max(1) as f64
    }

    fn lines(self, text: &[u8]) -> Box<dyn Iterator<Item = Token<'_>> + '_> {
        let is_break = |byte: &u8| *byte == b'\n';
        match self.breaks {
            Breaks::None | Breaks::BetweenFilled => {
                Box::new(lines(text).filter(|line| !line.text.is_empty()))
            }
            Breaks::FirstFilled => {
                Box::new(lines(text).filter(|line| !line.text.is_empty()).take(1))
            }
            Breaks::Inner => Box::new(lines(text)),
            Breaks::AllButLast => {
                let lines = split(text.strip_suffix(b"\n").unwrap_or(text), is_break);
                Box::new(lines.map(|line| Token {
                    text: line.text.strip_suffix(b"\r").unwrap_or(line.text),
                    ..line
                }))
            }
            Breaks::All => Box::new(split(text, is_break)),
        }
    }

    fn same_line(self, expected: &[u8], got: &[u8]) -> bool {
        let trim: fn(&[u8]) -> &[u8] = match self.spaces {
            _ if expected == got => return true,
            Spaces::None => {
                let same = |a: &[u8], b: &[u8]| self.same(a, b);
                return first_difference(tokens(expected), tokens(got), same).is_none();
            }
            Spaces::Inner => <[u8]>::trim_ascii,
            Spaces::AllButTrailing => <[u8]>::trim_ascii_end,
            Spaces::All => |line| line,
        };
        let alike = |a: &u8, b: &u8| a.is_ascii_whitespace() == b.is_ascii_whitespace();
        let [mut expected, mut got] = [expected, got].map(|line| trim(line).chunk_by(alike));
        expected.all(|a| got.next().is_some_and(|b| self.same(a, b))) && got.next().is_none()
    }

    fn same(self, expected: &[u8], got: &[u8]) -> bool {
        expected == got
            || (self.any_case && expected.eq_ignore_ascii_case(got))
            || (self.has_tolerance() && self.is_close(expected, got))
    }

    pub(super) fn has_tolerance(self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    fn is_close(self, expected: &[u8], got: &[u8]) -> bool {
        let finite = |token| {
            let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
            number.is_finite().then_some(number)
        };
        let Some((expected, got)) = finite(expected).zip(finite(got)) else {
            return false;
        };
        let error = (expected - got).abs();
        self.absolute.is_some_and(|most| error <= most)
            || (self.relative).is_some_and(|most| error <= most * expected.abs())
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.breaks {
            Breaks::None => "tokens",
            Breaks::BetweenFilled => "non-empty lines",
            Breaks::FirstFilled => "the first line",
            Breaks::Inner => "lines",
            Breaks::AllButLast | Breaks::All => "every line",
        })?;
        if self.spaces != Spaces::None {
            formatter.write_str(" with spacing")?;
        }
        if self.any_case {
            formatter.write_str(", in any case")?;
        }
        for (kind, tolerance) in [("absolute", self.absolute), ("relative", self.relative)] {
            if let Some(tolerance) = tolerance {
                write!(formatter, ", {kind} error {tolerance:e}")?;
            }
        }
        Ok(())
    }
}

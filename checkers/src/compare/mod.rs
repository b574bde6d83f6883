//! The built-in ways to compare an output with the answer. They work on bytes,
//! since a program may print anything.

mod hint;
mod token;

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

pub use hint::{Hint, hint};
use token::{Token, line_of, lines, tokens};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Comparer {
    /// The same tokens, with any white space between.
    #[default]
    Tokens,
    /// The same tokens on each line. Empty lines at the end do not count.
    Lines,
    Exact,
    /// The same tokens, whatever their ASCII letter case.
    NoCase,
    /// Finite decimals within this absolute or relative error; other tokens as text.
    Float(f64),
    /// The same tokens in any order.
    Unordered,
    /// The same non-empty lines in any order.
    UnorderedLines,
}

const NAMED: [(&str, Comparer); 6] = [
    ("tokens", Comparer::Tokens),
    ("lines", Comparer::Lines),
    ("exact", Comparer::Exact),
    ("nocase", Comparer::NoCase),
    ("unordered", Comparer::Unordered),
    ("unordered-lines", Comparer::UnorderedLines),
];

/// The first place where an output is wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mismatch {
    /// Byte offsets; a text's length stands for its end.
    pub in_answer: usize,
    pub in_output: usize,
    pub message: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ComparerError {
    #[error(
        "the built-in checkers are tokens, lines, exact, nocase, float:1e-6, unordered and unordered-lines"
    )]
    Unknown,
    #[error("write the tolerance as a number from 0 to 1, like float:1e-6")]
    BadTolerance,
}

impl Comparer {
    /// `None` when the output is right.
    pub fn compare(self, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
        if answer == output {
            return None;
        }
        let (expected, got) = match self {
            Self::Tokens => first_difference(tokens(answer), tokens(output), |a, b| a == b),
            Self::NoCase => {
                first_difference(tokens(answer), tokens(output), <[u8]>::eq_ignore_ascii_case)
            }
            Self::Float(tolerance) => first_difference(tokens(answer), tokens(output), |a, b| {
                a == b || is_close(a, b, tolerance)
            }),
            Self::Lines => {
                first_difference(lines(answer), lines(output), |a, b| words(a) == words(b))
            }
            Self::Exact => first_difference(bytes(answer), bytes(output), |a, b| a == b),
            Self::Unordered => first_unmatched(tokens(answer).collect(), tokens(output).collect()),
            Self::UnorderedLines => {
                let filled = |text| lines(text).filter(|line| !line.text.is_empty()).collect();
                first_unmatched(filled(answer), filled(output))
            }
        }?;
        let in_output = got.map_or(output.len(), |token| token.offset);
        let any_order = matches!(self, Self::Unordered | Self::UnorderedLines);
        let line = line_of(output, in_output);
        let message = match (expected, got) {
            (Some(expected), Some(got)) => format!("line {line}: expected {expected}, got {got}"),
            (None, Some(got)) if any_order => format!("line {line}: {got} is one too many"),
            (None, Some(got)) => format!("line {line}: expected nothing more, got {got}"),
            (Some(expected), None) if any_order => format!("{expected} is missing"),
            (Some(expected), None) if output.is_empty() => {
                format!("expected {expected}, but nothing was printed")
            }
            (Some(expected), None) => format!("expected {expected}, but the output ends"),
            (None, None) => return None,
        };
        let in_answer = expected.map_or(answer.len(), |token| token.offset);
        Some(Mismatch {
            in_answer,
            in_output,
            message,
        })
    }
}

/// What the answer holds and what the output holds instead.
type Difference<'a> = (Option<Token<'a>>, Option<Token<'a>>);

fn first_difference<'a>(
    mut answer: impl Iterator<Item = Token<'a>>,
    mut output: impl Iterator<Item = Token<'a>>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Difference<'a>> {
    loop {
        match (answer.next(), output.next()) {
            (None, None) => return None,
            (Some(expected), Some(got)) if same(expected.text, got.text) => {}
            difference => return Some(difference),
        }
    }
}

fn first_unmatched<'a>(answer: Vec<Token<'a>>, output: Vec<Token<'a>>) -> Option<Difference<'a>> {
    let mut unmatched: HashMap<_, usize> = HashMap::new();
    for expected in &answer {
        *unmatched.entry(words(expected.text)).or_default() += 1;
    }
    for got in output {
        match unmatched.get_mut(&words(got.text)) {
            Some(count @ 1..) => *count -= 1,
            _ => return Some((None, Some(got))),
        }
    }
    let missing = answer
        .into_iter()
        .find(|expected| unmatched[&words(expected.text)] > 0)?;
    Some((Some(missing), None))
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    tokens(text).map(|token| token.text).collect()
}

fn bytes(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    text.chunks(1)
        .enumerate()
        .map(|(offset, text)| Token { offset, text })
}

fn is_close(expected: &[u8], got: &[u8], tolerance: f64) -> bool {
    // Keeps an error of exactly the tolerance from failing by its own rounding.
    const ROUNDING: f64 = 1e-15;
    let finite = |token| {
        str::from_utf8(token)
            .ok()?
            .parse()
            .ok()
            .filter(|x: &f64| x.is_finite())
    };
    finite(expected)
        .zip(finite(got))
        .is_some_and(|(expected, got)| {
            (expected - got).abs() <= (tolerance + ROUNDING) * expected.abs().max(1.0)
        })
}

impl FromStr for Comparer {
    type Err = ComparerError;

    fn from_str(name: &str) -> Result<Self, ComparerError> {
        if name == "float" {
            return Ok(Self::Float(1e-6));
        }
        if let Some(tolerance) = name.strip_prefix("float:") {
            let tolerance = tolerance
                .parse()
                .ok()
                .filter(|value| (0.0..=1.0).contains(value));
            return tolerance
                .map(Self::Float)
                .ok_or(ComparerError::BadTolerance);
        }
        let found = NAMED.iter().find(|(known, _)| *known == name);
        found
            .map(|&(_, comparer)| comparer)
            .ok_or(ComparerError::Unknown)
    }
}

impl fmt::Display for Comparer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Float(tolerance) = self {
            return write!(formatter, "float:{tolerance:e}");
        }
        let mut names = NAMED.iter().filter(|(_, comparer)| comparer == self);
        names.try_for_each(|(name, _)| formatter.write_str(name))
    }
}

#[cfg(test)]
mod tests;

//! The built-in ways to compare an output with the answer. They work on bytes,
//! since a program may print anything.

mod hint;
mod rules;
mod token;
mod unordered;

use std::fmt;
use std::str::FromStr;

pub use hint::{Hint, hint};
pub use rules::{Breaks, Rules, Spaces};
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
    /// Like `Float`, with the other tokens in any ASCII letter case.
    FloatNoCase(f64),
    /// The same tokens on the first line that holds any; the rest is not looked at.
    FirstLine,
    /// The same tokens in any order.
    Unordered,
    /// The same non-empty lines in any order.
    UnorderedLines,
    /// Another judge's way, for which Whittle has no name.
    Custom(Rules),
}

const NAMED: [(&str, Comparer); 7] = [
    ("tokens", Comparer::Tokens),
    ("lines", Comparer::Lines),
    ("exact", Comparer::Exact),
    ("nocase", Comparer::NoCase),
    ("first-line", Comparer::FirstLine),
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
        "the built-in checkers are tokens, lines, exact, nocase, float:1e-6, float-nocase:1e-6, first-line, unordered and unordered-lines"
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
            Self::Exact => first_difference(bytes(answer), bytes(output), |a, b| a == b),
            Self::Unordered => unordered::unmatched(answer, output, tokens),
            Self::UnorderedLines => unordered::unmatched(answer, output, |text| {
                lines(text).filter(|line| !line.text.is_empty())
            }),
            _ => self.rules()?.first_difference(answer, output),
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

    /// The share of the points that a wrong output still earns.
    pub fn credit(self, answer: &[u8], output: &[u8]) -> f64 {
        self.rules()
            .map_or(0.0, |rules| rules.credit(answer, output))
    }

    /// `None` for those that take any order.
    pub fn rules(self) -> Option<Rules> {
        // Keeps an error of exactly the tolerance from failing by its own rounding.
        const ROUNDING: f64 = 1e-15;
        Some(match self {
            Self::Tokens => Rules::default(),
            Self::Lines => Rules::of_lines(Breaks::Inner, Spaces::None),
            Self::Exact => Rules::of_lines(Breaks::All, Spaces::All),
            Self::NoCase => Rules {
                any_case: true,
                ..Rules::default()
            },
            Self::Float(tolerance) => Rules {
                absolute: Some(tolerance + ROUNDING),
                relative: Some(tolerance + ROUNDING),
                ..Rules::default()
            },
            Self::FloatNoCase(tolerance) => Rules {
                any_case: true,
                ..Self::Float(tolerance).rules()?
            },
            Self::FirstLine => Rules::of_lines(Breaks::FirstFilled, Spaces::None),
            Self::Custom(rules) => rules,
            Self::Unordered | Self::UnorderedLines => return None,
        })
    }
}

/// The named comparer with these rules, if there is one.
impl From<Rules> for Comparer {
    fn from(rules: Rules) -> Self {
        let mut named = NAMED.into_iter().map(|(_, comparer)| comparer);
        (named.find(|comparer| comparer.rules() == Some(rules))).unwrap_or(Self::Custom(rules))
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

fn bytes(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    text.chunks(1)
        .enumerate()
        .map(|(offset, text)| Token { offset, text })
}

impl FromStr for Comparer {
    type Err = ComparerError;

    fn from_str(name: &str) -> Result<Self, ComparerError> {
        let (kind, tolerance) = name.split_once(':').unwrap_or((name, "1e-6"));
        let tolerant: Option<fn(f64) -> Self> = match kind {
            "float" => Some(Self::Float),
            "float-nocase" => Some(Self::FloatNoCase),
            _ => None,
        };
        if let Some(tolerant) = tolerant {
            let tolerance = tolerance
                .parse()
                .ok()
                .filter(|value| (0.0..=1.0).contains(value));
            return tolerance.map(tolerant).ok_or(ComparerError::BadTolerance);
        }
        let found = NAMED.iter().find(|(known, _)| *known == name);
        found
            .map(|&(_, comparer)| comparer)
            .ok_or(ComparerError::Unknown)
    }
}

impl fmt::Display for Comparer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(tolerance) => return write!(formatter, "float:{tolerance:e}"),
            Self::FloatNoCase(tolerance) => return write!(formatter, "float-nocase:{tolerance:e}"),
            Self::Custom(rules) => return rules.fmt(formatter),
            _ => {}
        }
        let mut names = NAMED.iter().filter(|(_, comparer)| comparer == self);
        names.try_for_each(|(name, _)| formatter.write_str(name))
    }
}

#[cfg(test)]
mod tests;

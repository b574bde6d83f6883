use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The largest integer that every JSON reader keeps exact.
pub const MAX_SEED: u64 = (1 << 53) - 1;

/// With the problem, all that an input's bytes depend on. Saved failures and manifests hold
/// these fields, so later releases must go on reading them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub seed: u64,
    /// `None` lets the seed pick one in rotation.
    pub strategy: Option<String>,
    pub size: Option<SizeRange>,
    pub subtask: Option<String>,
}

impl Recipe {
    /// The words that make `whittle gen` print its input.
    pub fn flags(&self) -> Vec<String> {
        let flags = [
            ("--seed", Some(self.seed.to_string())),
            ("--strategy", self.strategy.clone()),
            ("--size", self.size.map(|size| size.to_string())),
            ("--subtask", self.subtask.clone()),
        ];
        let given = |(flag, value): (&str, Option<String>)| Some([flag.to_owned(), value?]);
        flags.into_iter().filter_map(given).flatten().collect()
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        Self {
            seed,
            ..self.clone()
        }
    }
}

/// A request that a problem cannot meet. The text says why, and what would work.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// The value of `--size`. Both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct SizeRange {
    pub min: u64,
    pub max: u64,
}

impl SizeRange {
    pub fn exactly(size: u64) -> Self {
        Self {
            min: size,
            max: size,
        }
    }
}

impl FromStr for SizeRange {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (min, max) = text.split_once("..").unwrap_or((text, text));
        match (whole_number(min), whole_number(max)) {
            (Some(min), Some(max)) if min <= max => Ok(Self { min, max }),
            (Some(min), Some(max)) => {
                Err(Refusal(format!("the range is empty; write {max}..{min}")))
            }
            _ => Err(Refusal("write a size like 5, 1..5 or 1..2e5".into())),
        }
    }
}

impl TryFrom<String> for SizeRange {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<SizeRange> for String {
    fn from(size: SizeRange) -> Self {
        size.to_string()
    }
}

impl fmt::Display for SizeRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min == self.max {
            write!(formatter, "{}", self.min)
        } else {
            write!(formatter, "{}..{}", self.min, self.max)
        }
    }
}

/// Reads `200000` or `2e5`.
fn whole_number(text: &str) -> Option<u64> {
    let (digits, exponent) = text.trim().split_once('e').unwrap_or((text.trim(), "0"));
    digits
        .parse::<u64>()
        .ok()?
        .checked_mul(10u64.checked_pow(exponent.parse().ok()?)?)
}

//! What a judge says of a solution. It is data: an error means that Whittle could not do its job.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "CE")]
    CompileError,
}

impl Verdict {
    /// Whether it is a failure whatever the right answer is.
    pub fn needs_no_answer(self) -> bool {
        !matches!(self, Self::Accepted | Self::WrongAnswer)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::WrongAnswer => "Wrong answer",
            Self::TimeLimit => "Time limit exceeded",
            Self::MemoryLimit => "Memory limit exceeded",
            Self::RuntimeError => "Runtime error",
            Self::OutputLimit => "Output limit exceeded",
            Self::CompileError => "Compile error",
        }
    }
}

/// The judges' abbreviation, such as `WA`.
impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What a problem says of one of its own solutions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expectation {
    Verdict(Verdict),
    /// The judge accepts it on every test, with whatever score.
    Credit,
    /// It earns points, but not all.
    SomePoints,
    /// RE or MLE, which Kattis does not tell apart.
    Crash,
    Failure,
    Unknown,
}

impl Expectation {
    pub const ACCEPTED: Self = Self::Verdict(Verdict::Accepted);

    pub fn is_right(self) -> bool {
        matches!(self, Self::ACCEPTED | Self::Credit)
    }

    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Verdict(verdict) => Some(verdict),
            Self::Credit => Some(Verdict::Accepted),
            Self::Crash => Some(Verdict::RuntimeError),
            Self::SomePoints | Self::Failure | Self::Unknown => None,
        }
    }
}

/// Completes "listed as ...".
impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Verdict(verdict) => return verdict.fmt(formatter),
            Self::Credit => "accepted",
            Self::SomePoints => "partly accepted",
            Self::Crash => "RE or MLE",
            Self::Failure => "rejected",
            Self::Unknown => "anything",
        })
    }
}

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

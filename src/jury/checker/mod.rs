//! Whether an output is right, and what it earns.

mod outside;
mod protocol;
mod trust;

use anyhow::Result;
use whittle_checkers::compare::{self, Comparer, Hint, Mismatch};

use super::official::{Appointer, Official, reason};
use crate::program::Run;
use crate::testset::{Checking, Protocol};
use outside::Outside;
pub(super) use outside::{says_wrong, weigh};
pub use protocol::{DMOJ_HOST, themis_names};
pub(super) use protocol::{KATTIS_FILES, NEXT_INPUT, Score, score};
pub(super) use trust::{MOST_LENIENT_CASES, junk_like};

pub enum Checker {
    BuiltIn(Comparer),
    Program(Box<Outside>),
}

/// A case, as a checker needs it.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub input: &'a [u8],
    pub key: Key<'a>,
    /// The test's points, for a checker that counts in points.
    pub worth: Option<f64>,
    /// In place of the checker's own.
    pub arguments: Option<&'a [String]>,
    /// In place of the interactor's own.
    pub interactor_arguments: Option<&'a [String]>,
}

/// What an output is checked against.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    None,
    /// What the reference printed, which any sound checker accepts.
    Answer(&'a [u8]),
    /// A test's answer file, which may be only data for the checker.
    File(&'a [u8]),
}

pub struct Ruling {
    /// From 0 to 1.
    pub fraction: f64,
    /// As the checker gave them, if it counts in points.
    pub points: Option<f64>,
    /// There is one whenever the fraction is below 1.
    pub complaint: Option<Complaint>,
}

/// Why an output is wrong.
#[derive(Debug, Clone)]
pub struct Complaint {
    pub message: String,
    /// Only the built-in checkers can point at a place.
    pub mismatch: Option<Mismatch>,
    pub hint: Option<Hint>,
}

impl<'a> Question<'a> {
    /// With the reference's answer, if there is one.
    pub fn new(input: &'a [u8], answer: Option<&'a [u8]>) -> Self {
        Self {
            input,
            key: answer.map_or(Key::None, Key::Answer),
            worth: None,
            arguments: None,
            interactor_arguments: None,
        }
    }
}

impl Complaint {
    pub(super) fn new(message: String) -> Self {
        Self {
            message,
            mismatch: None,
            hint: None,
        }
    }

    /// In the words of the jury's program that made this run.
    pub(super) fn of_program(role: &str, fraction: f64, run: &Run) -> Self {
        let gives = match fraction {
            0.0 => String::new(),
            _ => format!("gives {}% and ", (fraction * 1e4).floor() / 100.0),
        };
        Self::new(format!("the {role} {gives}says: {}", reason(run)))
    }
}

impl<'a> Key<'a> {
    pub fn bytes(self) -> Option<&'a [u8]> {
        match self {
            Self::None => None,
            Self::Answer(bytes) | Self::File(bytes) => Some(bytes),
        }
    }
}

impl Checker {
    pub(super) fn new(appointer: &Appointer, checking: &Checking) -> Self {
        match checking {
            Checking::BuiltIn(comparer) => Self::BuiltIn(*comparer),
            Checking::Program(program) => Self::Program(Box::new(Outside::new(appointer, program))),
        }
    }

    pub(super) fn program(&self) -> Option<&Official> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Program(outside) => Some(outside.caller.program()),
        }
    }

    /// With no key, only a program can find fault.
    pub fn rule(&self, question: Question, output: &[u8]) -> Result<Ruling> {
        let comparer = match self {
            Self::Program(outside) => return outside.rule(question, output),
            Self::BuiltIn(comparer) => *comparer,
        };
        let complaint = question.key.bytes().and_then(|answer| {
            comparer.compare(answer, output).map(|mismatch| Complaint {
                message: mismatch.message.clone(),
                hint: compare::hint(comparer, answer, output, &mismatch),
                mismatch: Some(mismatch),
            })
        });
        Ok(Ruling {
            fraction: match (&complaint, question.key.bytes()) {
                (Some(_), Some(answer)) => comparer.credit(answer, output),
                _ => 1.0,
            },
            points: None,
            complaint,
        })
    }

    /// What is wrong with an output, beside the reference's answer.
    pub fn check(
        &self,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<Option<Complaint>> {
        Ok(self.rule(Question::new(input, answer), output)?.complaint)
    }

    /// The protocol of a program, as it showed on the cases so far and on this one.
    pub fn protocol(&self, input: &[u8], answer: &[u8]) -> Result<Option<Protocol>> {
        match self {
            Self::BuiltIn(_) => Ok(None),
            Self::Program(outside) => {
                let question = Question::new(input, Some(answer));
                outside.protocol(question, answer).map(Some)
            }
        }
    }

    /// An earlier run on the same tests saw it accept an output, and vouched for it.
    pub fn recall_acceptance(&self) {
        if let Self::Program(outside) = self {
            outside.recall_acceptance();
        }
    }

    /// Fails if its rulings so far are no ground for verdicts: it never said no, or never yes.
    pub fn vouch(&self) -> Result<()> {
        match self {
            Self::BuiltIn(_) => Ok(()),
            Self::Program(outside) => outside.vouch(),
        }
    }
}

//! Whether an output is right.

use std::sync::OnceLock;

use anyhow::Result;
use whittle_checkers::compare::{self, Comparer, Hint, Mismatch};

use super::official::{Appointer, Official, Role, reason, said_no_plainly};
use crate::event::Concern;
use crate::program::{Ending, Job, Run};
use crate::testset::{Checking, Protocol};

/// Why an output is wrong.
#[derive(Debug, Clone)]
pub struct Complaint {
    pub message: String,
    /// Only the built-in checkers can point at a place.
    pub mismatch: Option<Mismatch>,
    pub hint: Option<Hint>,
}

pub enum Checker {
    BuiltIn(Comparer),
    Program(Box<Official>, OnceLock<Protocol>),
}

impl Checker {
    pub(super) fn new(appointer: &Appointer) -> Self {
        match &appointer.setup.checker {
            Checking::BuiltIn(comparer) => Self::BuiltIn(*comparer),
            Checking::Program(named, protocol) => Self::Program(
                Box::new(appointer.appoint(Role::Checker, named)),
                protocol.map(OnceLock::from).unwrap_or_default(),
            ),
        }
    }

    pub(super) fn program(&self) -> Option<&Official> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Program(program, _) => Some(program),
        }
    }

    /// With no answer, only an external checker can find fault.
    pub fn check(
        &self,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<Option<Complaint>> {
        match (self, answer) {
            (Self::Program(checker, _), _) => self.ask_checker(checker, input, output, answer),
            (&Self::BuiltIn(comparer), Some(answer)) => {
                Ok(comparer.compare(answer, output).map(|mismatch| Complaint {
                    message: mismatch.message.clone(),
                    hint: compare::hint(comparer, answer, output, &mismatch),
                    mismatch: Some(mismatch),
                }))
            }
            (Self::BuiltIn(_), None) => Ok(None),
        }
    }

    /// The protocol of the external checker. Unless it was named, the checker is
    /// called once in Kattis's way: no testlib checker exits 42 or 43.
    pub fn protocol(&self, input: &[u8], answer: &[u8]) -> Result<Option<Protocol>> {
        let Self::Program(checker, protocol) = self else {
            return Ok(None);
        };
        if let Some(&known) = protocol.get() {
            return Ok(Some(known));
        }
        let run = call(checker, Protocol::Kattis, input, answer, answer)?;
        let found = match accepts(Protocol::Kattis, &run) {
            Some(_) => Protocol::Kattis,
            None => Protocol::Testlib,
        };
        Ok(Some(*protocol.get_or_init(|| found)))
    }

    fn ask_checker(
        &self,
        checker: &Official,
        input: &[u8],
        output: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<Option<Complaint>> {
        let given = answer.unwrap_or_default();
        let protocol = self.protocol(input, given)?.unwrap_or(Protocol::Testlib);
        let rejection = |output| -> Result<Option<String>> {
            let run = call(checker, protocol, input, output, given)?;
            let is_right = accepts(protocol, &run).ok_or_else(|| checker.failure(&run))?;
            Ok((!is_right).then(|| reason(&run)))
        };
        let Some(message) = rejection(output)? else {
            return Ok(None);
        };
        // A checker that would reject anything must not get to blame a solution.
        if let Some(message) = answer.map(rejection).transpose()?.flatten() {
            return Err(checker.fault(&format!("rejects the reference's own answer: {message}")));
        }
        if answer.is_none() {
            checker.events.warn(Concern::Checker, "with no --ref the checker gets an empty answer file; if it reads that file, add --ref PROGRAM");
        }
        Ok(Some(Complaint {
            message: format!("the checker says: {message}"),
            mismatch: None,
            hint: None,
        }))
    }
}

fn call(
    checker: &Official,
    protocol: Protocol,
    input: &[u8],
    output: &[u8],
    answer: &[u8],
) -> Result<Run> {
    let files = [("input", input), ("answer", answer), ("output", output)];
    let (args, job) = match protocol {
        Protocol::Testlib => (
            ["input", "output", "answer"],
            Job {
                files: &files,
                ..Job::default()
            },
        ),
        Protocol::Cms => (
            ["input", "answer", "output"],
            Job {
                files: &files,
                ..Job::default()
            },
        ),
        Protocol::Kattis => (
            ["input", "answer", "./"],
            Job {
                files: &files[..2],
                input: output,
                collect: &["judgemessage.txt"],
                ..Job::default()
            },
        ),
    };
    let job = Job {
        args: &args.map(String::from),
        ..job
    };
    checker.run_expecting(&job, |run| accepts(protocol, run).is_some())
}

/// `None` when the checker itself failed. Partial points (testlib's 7) are not a pass.
fn accepts(protocol: Protocol, run: &Run) -> Option<bool> {
    match (protocol, &run.ending) {
        (Protocol::Kattis, Ending::Exited(42)) | (Protocol::Testlib, Ending::Exited(0)) => {
            Some(true)
        }
        (Protocol::Kattis, Ending::Exited(43)) => Some(false),
        (Protocol::Testlib, Ending::Exited(2 | 4 | 7 | 8)) => Some(false),
        (Protocol::Testlib, _) => said_no_plainly(run).then_some(false),
        (Protocol::Cms, Ending::Exited(0)) => {
            let score = String::from_utf8_lossy(&run.output).trim().parse::<f64>();
            score.ok().map(|score| score >= 1.0)
        }
        (Protocol::Kattis | Protocol::Cms, _) => None,
    }
}

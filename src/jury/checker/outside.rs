//! A checker that is someone's program: from its replies to a ruling that can be relied on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

use anyhow::Result;

use super::protocol::{Caller, Reply, Score};
use super::trust::Trust;
use super::{Complaint, Key, Question, Ruling};
use crate::event::Concern;
use crate::jury::official::{Appointer, Official, reason};
use crate::program::Run;
use crate::testset::{CheckerProgram, Protocol, Unit};

pub struct Outside {
    pub(super) caller: Caller,
    unit: Option<Unit>,
    trust: Mutex<Trust>,
    has_accepted: AtomicBool,
    /// Whether an earlier run on the same tests saw it accept an output, and vouched for it.
    is_proven: AtomicBool,
    /// What it said when it first rejected an answer file.
    said_of_a_file: OnceLock<String>,
}

impl Outside {
    pub(super) fn new(appointer: &Appointer, program: &CheckerProgram) -> Self {
        let caller = Caller::new(appointer, program);
        Self {
            trust: Mutex::new(Trust::new(&caller, program.protocol)),
            caller,
            unit: program.unit,
            has_accepted: AtomicBool::new(false),
            is_proven: AtomicBool::new(false),
            said_of_a_file: OnceLock::new(),
        }
    }

    pub(super) fn protocol(&self, question: Question, output: &[u8]) -> Result<Protocol> {
        self.trust().protocol(&self.caller, question, output)
    }

    pub(super) fn rule(&self, question: Question, output: &[u8]) -> Result<Ruling> {
        let protocol = self.protocol(question, output)?;
        let (score, reply) = self.ask(protocol, question, output)?;
        let own = match score {
            Score::Fraction(1.0) => None,
            _ => self.score_of_key(protocol, question)?,
        };
        let (fraction, points) = weigh(self.caller.program(), self.unit, score, own, question);
        if fraction > 0.0 {
            self.has_accepted.store(true, Relaxed);
        }
        let complaint = (fraction < 1.0).then(|| self.complaint(&reply, fraction, question));
        Ok(Ruling {
            fraction,
            points,
            complaint,
        })
    }

    pub(super) fn recall_acceptance(&self) {
        self.is_proven.store(true, Relaxed);
    }

    pub(super) fn vouch(&self) -> Result<()> {
        if self.is_proven.load(Relaxed) {
            return Ok(());
        }
        match self.said_of_a_file.get() {
            Some(said) if !self.has_accepted.load(Relaxed) => {
                Err(self.caller.program().fault(&format!(
                    "rejects the tests' own answers, and has accepted no output at all: {said}"
                )))
            }
            _ => self.trust().vouch(&self.caller),
        }
    }

    fn ask(&self, protocol: Protocol, question: Question, output: &[u8]) -> Result<(Score, Reply)> {
        let reply = self.caller.call(protocol, question, output)?;
        let Some(score) = reply.score else {
            return Err(self.caller.failure(&reply, question, output));
        };
        if protocol == Protocol::Kattis && matches!(reply.run.collected.last(), Some(Some(_))) {
            return Err(self.caller.program().asks_for_more_runs(1));
        }
        if protocol == Protocol::Testlib && score == Score::Fraction(1.0) && says_wrong(&reply.run)
        {
            return Err(self.caller.program().fault(&format!(
                "prints {:?} but exits 0, which means yes; to say no, it must exit 1",
                reason(&reply.run)
            )));
        }
        Ok((score, reply))
    }

    /// A checker that would reject anything must not get to blame a solution.
    fn score_of_key(&self, protocol: Protocol, question: Question) -> Result<Option<Score>> {
        match question.key {
            Key::None => Ok(None),
            // Kattis's format says outright that the file is only data.
            Key::File(_) if protocol == Protocol::Kattis => Ok(None),
            Key::File(file) => {
                let reply = self.caller.call(protocol, question, file)?;
                if reply.earns() == Some(true) {
                    self.has_accepted.store(true, Relaxed);
                } else {
                    self.said_of_a_file.get_or_init(|| reason(&reply.run));
                }
                Ok(reply.score)
            }
            Key::Answer(answer) => match self.ask(protocol, question, answer)? {
                (score, reply) if reply.earns() == Some(true) => Ok(Some(score)),
                (_, reply) => Err(self.caller.program().fault(&format!(
                    "rejects the reference's own answer: {}",
                    reason(&reply.run)
                ))),
            },
        }
    }

    fn complaint(&self, reply: &Reply, fraction: f64, question: Question) -> Complaint {
        self.trust().saw_rejection();
        if let Key::None = question.key {
            self.caller.program().events.warn(
                Concern::Checker,
                "with no --ref the checker gets an empty answer file; if it reads that file, add --ref PROGRAM",
            );
        }
        Complaint::of_program("checker", fraction, &reply.run)
    }

    fn trust(&self) -> MutexGuard<'_, Trust> {
        self.trust.lock().expect("no worker panics")
    }
}

/// The fraction, and the points if the checker counts in them. `own` is the key's score.
pub fn weigh(
    program: &Official,
    unit: Option<Unit>,
    score: Score,
    own: Option<Score>,
    question: Question,
) -> (f64, Option<f64>) {
    let best = match own {
        Some(Score::Points(best) | Score::Stated(best)) => Some(best),
        Some(Score::Fraction(_)) | None => None,
    };
    let share =
        |value: f64, of: Option<f64>| of.filter(|&of| value < of).map_or(1.0, |of| value / of);
    match (score, unit) {
        (Score::Fraction(value), _) => (value, None),
        (Score::Points(value) | Score::Stated(value), Some(Unit::OutOf(full))) => {
            (share(value, Some(full)), None)
        }
        (Score::Points(value), _) | (Score::Stated(value), Some(Unit::Points)) => {
            (share(value, question.worth.or(best)), Some(value))
        }
        (Score::Stated(value), Some(Unit::Percent)) => (share(value, Some(100.0)), None),
        (Score::Stated(value), None) => {
            let full =
                best.filter(|&best| best > 1.0)
                    .unwrap_or(if value > 1.0 { 100.0 } else { 1.0 });
            if full > 1.0 {
                let (role, name) = (program.role.name(), &program.named.name);
                let against = if best == Some(full) {
                    "those that it gives the right answer"
                } else {
                    "100"
                };
                let text = format!(
                    "the {role} {name} gives points above 1, which are counted out of {against}"
                );
                program.events.warn(Concern::Checker, text);
            }
            (share(value, Some(full)), None)
        }
    }
}

/// People who have not met testlib print the verdict.
pub fn says_wrong(run: &Run) -> bool {
    [&run.output, &run.stderr_tail].into_iter().any(|text| {
        let mut words = text
            .trim_ascii()
            .split(|byte| !byte.is_ascii_alphanumeric());
        let first = words.next().unwrap_or_default().to_ascii_lowercase();
        matches!(&first[..], b"wa" | b"wrong" | b"incorrect")
    })
}

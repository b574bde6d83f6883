//! Only the interactor sees the input, and the solution talks with it.

use anyhow::Result;

use super::Step;
use crate::judge::{Judgement, Rules};
use crate::jury::{Attempt, Finding, Handover, Hearing, Key, Question, Referee};
use crate::program::{Built, Job};
use crate::verdict::Verdict;

pub(super) fn run(
    interactor: &Referee,
    solution: &Built,
    rules: Rules,
    question: Question,
    attempt: Attempt,
    handover: &Handover,
) -> Result<Step> {
    let job = Job {
        limits: Some(rules.limits),
        ..attempt.job(&[])
    };
    let Hearing {
        run,
        transcript,
        finding,
    } = interactor.converse(solution, job, question, handover)?;
    let judgement = Judgement {
        transcript: transcript.map(Into::into),
        ..Judgement::of_ending(run, solution.scaled(rules.limits))
    };
    let judgement = match finding {
        Finding::Again(next) => return Ok((judgement, Some(next))),
        Finding::Ending => judgement,
        Finding::Deadlock { is_writing } => judgement.deadlocked(is_writing, solution),
        Finding::Ruled(ruling) => judgement.checked(ruling),
        Finding::Logged(own, log) => {
            // What a reference answers is for the interactor, and need not look like a log.
            let key = question.key.bytes().map_or(Key::None, Key::File);
            let mut ruling = rules.checker.rule(Question { key, ..question }, &log)?;
            if let Some(complaint) = &mut ruling.complaint
                && complaint.mismatch.take().is_some()
            {
                complaint.message = format!("in the interactor's log, {}", complaint.message);
            }
            let is_its_own = own.fraction < ruling.fraction;
            judgement.checked(if is_its_own { own } else { ruling })
        }
    };
    Ok((judgement, None))
}

impl Judgement {
    fn deadlocked(self, is_writing: bool, solution: &Built) -> Self {
        let (message, hint) = if is_writing {
            (
                "it and the interactor are both stuck, with a full pipe between them",
                "read the interactor's replies as they come".to_owned(),
            )
        } else {
            (
                "it and the interactor are each waiting for the other",
                format!(
                    "flush the output after each line{}. If it does, it reads when it should write or end",
                    solution
                        .program
                        .flushing()
                        .map_or(String::new(), |how| format!(", with {how}"))
                ),
            )
        };
        Self {
            verdict: Verdict::TimeLimit,
            fraction: 0.0,
            message: message.into(),
            hint: Some(hint),
            ..self
        }
    }
}

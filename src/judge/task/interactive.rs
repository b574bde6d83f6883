//! Only the interactor sees the input, and the solution talks with it.

use anyhow::Result;

use super::Step;
use crate::judge::{Judgement, Rules};
use crate::jury::{Attempt, Finding, Handover, Hearing, Key, Question, Referee};
use crate::program::{Built, Speaker, Transcript};
use crate::verdict::Verdict;

pub(super) fn run(
    interactor: &Referee,
    solution: &Built,
    rules: Rules,
    question: Question,
    attempt: Attempt,
    handover: &Handover,
) -> Result<Step> {
    let Hearing {
        run,
        transcript,
        finding,
    } = interactor.converse(solution, Some(rules.limits), attempt, question, handover)?;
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
        let (message, hint) = match is_writing {
            true => (
                "it and the interactor are both stuck, with a full pipe between them",
                "read the interactor's replies as they come".to_owned(),
            ),
            false => (
                "it and the interactor are each waiting for the other",
                flushing_hint(self.transcript.as_deref(), solution),
            ),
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

fn flushing_hint(transcript: Option<&Transcript>, solution: &Built) -> String {
    let how = solution.program.flushing();
    let how = how.map_or(String::new(), |how| format!(", with {how}"));
    let said = transcript.map_or(&[][..], |it| it.words(Speaker::Solution));
    let otherwise = match transcript.and_then(Transcript::last_speaker) {
        Some(Speaker::Solution) if !said.ends_with(b"\n") => "its last line lacks a newline",
        Some(Speaker::Jury) => "it reads when it should write or end",
        None if transcript.is_some() => {
            "the interactor may be waiting for its test, which is in the file that its first argument names, or may not flush"
        }
        Some(Speaker::Solution) | None => {
            "it reads when it should write or end, or the interactor does not flush"
        }
    };
    format!("flush the output after each line{how}. If it does, {otherwise}")
}

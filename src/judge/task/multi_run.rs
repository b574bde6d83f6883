//! The solution starts afresh on each input that the jury hands over, as in Kattis's multi-pass.

use std::time::Duration;

use anyhow::Result;

use super::{Step, batch, interactive};
use crate::judge::{Judgement, Rules};
use crate::jury::{Attempt, Finding, Handover, Question, Referee};
use crate::program::{Built, Speaker, Transcript};

pub(super) fn judge(
    referee: &Referee,
    solution: &Built,
    rules: Rules,
    question: Question,
    attempt: Attempt,
) -> Result<Judgement> {
    let run = match referee.is_interactor() {
        true => interactive::run,
        false => run_in_batch,
    };
    let mut handover = Handover::default();
    let mut whole = Some(Transcript::default());
    let (mut cpu, mut memory_kib, mut warm) = (Duration::ZERO, 0, false);
    loop {
        let number = handover.runs + 1;
        let (mut judgement, next) = run(referee, solution, rules, question, attempt, &handover)?;
        // Each run has the limits to itself.
        cpu = cpu.max(judgement.run.cpu);
        memory_kib = memory_kib.max(judgement.run.memory_kib);
        warm |= judgement.run.warm;
        if let Some(part) = judgement.transcript.take() {
            let whole = whole.get_or_insert_default();
            whole.note(format!("run {number}"));
            whole.append(*part);
        } else {
            whole = None;
        }
        if let Some(next) = next {
            handover = next;
            continue;
        }
        if !judgement.passed() {
            judgement.message = format!("on run {number}, {}", judgement.message);
        }
        (judgement.run.cpu, judgement.run.memory_kib) = (cpu, memory_kib);
        (judgement.run.warm, judgement.transcript) = (warm, whole.map(Box::new));
        return Ok(judgement);
    }
}

fn run_in_batch(
    checker: &Referee,
    solution: &Built,
    rules: Rules,
    question: Question,
    attempt: Attempt,
    handover: &Handover,
) -> Result<Step> {
    let input = handover.input.as_deref().unwrap_or(question.input);
    let mut judgement = batch::run(solution, rules, input, attempt)?;
    if !judgement.run.warm {
        let mut transcript = Transcript::default();
        transcript.say(Speaker::Jury.into(), input);
        transcript.say(Speaker::Solution.into(), &judgement.run.output);
        judgement.transcript = Some(transcript.into());
    }
    if !judgement.passed() {
        return Ok((judgement, None));
    }
    Ok(
        match checker.review(&judgement.run.output, question, handover)? {
            Finding::Again(next) => (judgement, Some(next)),
            Finding::Ruled(ruling) | Finding::Logged(ruling, _) => {
                (judgement.checked(ruling), None)
            }
            Finding::Ending | Finding::Deadlock { .. } => {
                unreachable!("a review is of a finished run")
            }
        },
    )
}

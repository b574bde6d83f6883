//! The usual task: the solution reads the whole input, and its output is checked afterwards.

use anyhow::Result;

use crate::judge::{Judgement, Rules};
use crate::jury::{Attempt, Question};
use crate::program::{Built, Job};

pub(super) fn judge(
    solution: &Built,
    rules: Rules,
    question: Question,
    attempt: Attempt,
) -> Result<Judgement> {
    let judgement = run(solution, rules, question.input, attempt)?;
    if !judgement.passed() {
        return Ok(judgement);
    }
    let ruling = rules.checker.rule(question, &judgement.run.output)?;
    Ok(judgement.checked(ruling))
}

/// With the output not yet looked at.
pub(super) fn run(
    solution: &Built,
    rules: Rules,
    input: &[u8],
    attempt: Attempt,
) -> Result<Judgement> {
    let job = Job {
        limits: Some(rules.limits),
        ..attempt.job(input)
    };
    let run = solution.run(&job)?;
    Ok(Judgement::of_ending(run, solution.scaled(rules.limits)))
}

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
    let job = Job {
        limits: Some(rules.limits),
        ..attempt.job(question.input)
    };
    let judgement = Judgement::of_ending(solution.run(&job)?, solution.scaled(rules.limits));
    if !judgement.passed() {
        return Ok(judgement);
    }
    let ruling = rules.checker.rule(question, &judgement.run.output)?;
    Ok(judgement.checked(ruling))
}

//! The usual task: the solution reads the whole input, and its output is checked afterwards.

use anyhow::Result;

use crate::judge::Judgement;
use crate::jury::{Attempt, Jury};
use crate::program::Built;

pub(super) fn judge(
    jury: &Jury,
    solution: &Built,
    input: &[u8],
    answer: Option<&[u8]>,
    attempt: Attempt,
) -> Result<Judgement> {
    let judgement = Judgement::of_ending(solution.run(&attempt.job(input))?, jury.setup.limits);
    if !judgement.passed() {
        return Ok(judgement);
    }
    let complaint = jury.checker.check(input, &judgement.run.output, answer)?;
    Ok(judgement.checked(complaint))
}

//! Takes a finding to the simplest input that shows it, and makes sure that it does.

mod oracle;
mod seeds;

use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::Recipe;

use crate::judge::{Solution, Trial};
use crate::jury::{Attempt, Jury};
use crate::search::{Finding, Shrinking};
use crate::verdict::Verdict;
use oracle::{LONGEST_FINE_INPUT, RunningOracle, Stage};

pub struct Options {
    /// `None` leaves the input as it is.
    pub time: Option<Duration>,
    pub subtask: Option<String>,
    pub jobs: usize,
}

/// On an error the finding still holds a failing input: the simplest that is certain.
pub fn shrink(
    jury: &Jury,
    solution: &Solution,
    finding: &mut Finding,
    options: &Options,
) -> Result<()> {
    // An answer file holds for its own input alone.
    if finding.trial.verdict() == Verdict::WrongAnswer
        && finding.trial.answer.is_some()
        && !jury.reference.exists()
    {
        return Ok(());
    }
    let outcome = simplify(jury, solution, finding, options);
    if let Some(shrinking) = &mut finding.shrinking {
        shrinking.labels = [&finding.original, &finding.trial.input].map(|input| {
            let tidy = jury.problem().and_then(|problem| problem.tidy(input).ok());
            jury.setup.measure(tidy.as_ref().unwrap_or(input)).label
        });
    }
    outcome
}

fn simplify(
    jury: &Jury,
    solution: &Solution,
    finding: &mut Finding,
    options: &Options,
) -> Result<()> {
    let Some(time) = options.time.filter(|_| jury.setup.can_generate()) else {
        return rerun(jury, solution, finding);
    };
    let deadline = Instant::now() + time;
    let (mut runs, mut stage) = (0, Stage::Rough);
    loop {
        let mut oracle =
            RunningOracle::new(jury, solution, &finding.trial, options, (stage, deadline));
        let proposed = propose(jury, finding, options, &mut oracle);
        runs += oracle.runs;
        let error = proposed.err().or(oracle.error);
        let complete = !oracle.is_out_of_time && error.is_none();
        finding.shrinking = Some(Shrinking {
            labels: Default::default(),
            runs,
            complete,
        });
        if is_by_degree(finding.trial.verdict()) {
            let was_coarse = finding.trial.input.len() > LONGEST_FINE_INPUT;
            error.map_or_else(
                || keep_last_over_limit(jury, solution, finding, &oracle.kept),
                Err,
            )?;
            match next_stage(finding, &oracle.kept, was_coarse) {
                Some(next) if stage == Stage::Rough && complete && jury.problem().is_some() => {
                    stage = next
                }
                _ => return Ok(()),
            }
            continue;
        }
        let start = oracle
            .simplest
            .map(|simplest| std::mem::replace(&mut finding.trial, simplest));
        error.map_or_else(|| rerun(jury, solution, finding), Err)?;
        // A failure that only warm starts show led the passes astray: start again, cold.
        match start {
            Some(start) if finding.flaky && finding.trial.judgement.run.warm => {
                solution.distrust_warm_starts();
                (finding.trial, finding.flaky) = (start, false);
            }
            _ => return Ok(()),
        }
    }
}

/// Going over a limit is a matter of degree: near it, the same input may pass or fail.
fn is_by_degree(verdict: Verdict) -> bool {
    matches!(
        verdict,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
    )
}

/// What follows the rough stage, given the inputs that it kept.
fn next_stage(finding: &Finding, kept: &[String], was_coarse: bool) -> Option<Stage> {
    /// A longer input that is over the memory or the output limit needs its length.
    const LONGEST_HANG: usize = 4 << 10;
    let input = &finding.trial.input;
    // It is over the whole limit, though a little less would not even be over a part of it.
    let is_abrupt = kept.last().is_none_or(|last| last == input);
    match finding.trial.verdict() {
        _ if finding.flaky => None,
        Verdict::TimeLimit if !is_abrupt => Some(Stage::AtLimit),
        Verdict::TimeLimit if was_coarse => Some(Stage::Fine),
        _ => (was_coarse && input.len() <= LONGEST_HANG).then_some(Stage::Fine),
    }
}

fn propose(
    jury: &Jury,
    finding: &Finding,
    options: &Options,
    oracle: &mut RunningOracle,
) -> Result<()> {
    let input = &finding.trial.input;
    if let Some(problem) = jury.problem() {
        // A generator's own spacing may be looser than that of a format guessed from it.
        if let Ok(input) = problem.tidy(input) {
            problem.shrink(&input, options.subtask.as_deref(), oracle);
        }
        return Ok(());
    }
    jury.events.note(
        "with no format known, only other seeds can give a smaller input; describe the format with \
         --spec 'n: 1..100; a[n]: 0..9' to shrink much further",
    );
    let unseeded = Recipe {
        subtask: options.subtask.clone(),
        ..Recipe::default()
    };
    seeds::search(
        jury,
        finding.recipe().unwrap_or(&unseeded),
        input.len(),
        options.jobs,
        oracle,
    )
}

/// Runs the final input again cold, and several times while that is cheap.
fn rerun(jury: &Jury, solution: &Solution, finding: &mut Finding) -> Result<()> {
    const MOST_RERUNS: usize = 10;
    const CHEAP: Duration = Duration::from_millis(100);
    let verdict = finding.trial.verdict();
    let started = Instant::now();
    let cold = cold_trial(jury, solution, &finding.trial, &finding.trial.input)?;
    finding.flaky = cold.verdict() != verdict;
    if finding.flaky {
        return Ok(());
    }
    finding.trial = cold;
    let Trial { input, answer, .. } = &finding.trial;
    for _ in (1..MOST_RERUNS).take_while(|_| started.elapsed() < CHEAP) {
        finding.flaky |= solution
            .judge(jury, input.as_bytes(), answer.as_deref(), Attempt::COLD)?
            .verdict
            != verdict;
    }
    Ok(())
}

/// Bisects the kept inputs, simplest first, for the last that a cold run at the real limit fails.
fn keep_last_over_limit(
    jury: &Jury,
    solution: &Solution,
    finding: &mut Finding,
    kept: &[String],
) -> Result<()> {
    let verdict = finding.trial.verdict();
    let mut unknown = 0..kept.len();
    while !unknown.is_empty() {
        let is_first_try = unknown.len() == kept.len();
        let index = if is_first_try {
            unknown.end - 1
        } else {
            unknown.start + unknown.len() / 2
        };
        let trial = cold_trial(jury, solution, &finding.trial, &kept[index])?;
        if trial.verdict() == verdict {
            finding.trial = trial;
            unknown.start = index + 1;
        } else {
            unknown.end = index;
        }
    }
    if unknown.start == 0 {
        rerun(jury, solution, finding)
    } else {
        Ok(())
    }
}

/// For a crash or a limit the answer is only for show, and not worth a long wait.
fn cold_trial(jury: &Jury, solution: &Solution, failed: &Trial, input: &str) -> Result<Trial> {
    let known = failed.answer.as_deref().filter(|_| failed.input == input);
    let patience = failed
        .verdict()
        .needs_no_answer()
        .then(|| jury.setup.limits.time / 2);
    Trial::cold(jury, solution, input, patience, known)
}

//! The search for a failing input. All the solutions meet the same cases, in order.

mod answerer;
mod ceiling;
mod pace;
mod schedule;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use whittle_generators::{Scale, SizeRange};

use crate::event::Progress;
use crate::judge::{Solution, Trial};
use crate::jury::{Answer, Attempt, Jury, JuryError};
use crate::parallel;
use crate::search::{Finding, Origin};
use crate::verdict::Verdict;
use answerer::Answerer;
use pace::Bounds;
pub use schedule::{Schedule, Shard};

/// What a search covered.
#[derive(Default)]
pub struct Tally {
    /// Inputs that were really run.
    pub cases: u64,
    /// Inputs that the reference or the validator was too slow for.
    pub skipped: u64,
    /// Inputs of an exhaustive run that the validator refused, or guessed ones that broke the reference.
    pub rejected: u64,
    pub sizes: Option<SizeRange>,
    pub elapsed: Duration,
}

#[derive(Default)]
pub struct Search {
    pub tally: Tally,
    /// One for each solution.
    pub findings: Vec<Option<Finding>>,
    /// What cut the search short. Findings made before it still stand.
    pub error: Option<anyhow::Error>,
}

pub fn search(jury: &Jury, solutions: &[&Solution], schedule: &Schedule) -> Search {
    let mut search = Search::of(solutions.len());
    let searched = search.extend(jury, solutions, schedule);
    search.error = searched
        .and_then(|()| search.tally.require_a_case(jury, schedule))
        .err();
    search
}

impl Search {
    pub fn of(solutions: usize) -> Self {
        Self {
            findings: (0..solutions).map(|_| None).collect(),
            ..Self::default()
        }
    }

    /// Whether every solution has failed.
    pub fn is_over(&self) -> bool {
        self.findings.iter().all(Option::is_some)
    }

    /// Goes on with the solutions that have not failed yet.
    pub fn extend(
        &mut self,
        jury: &Jury,
        solutions: &[&Solution],
        schedule: &Schedule,
    ) -> Result<()> {
        let started = Instant::now() - self.tally.elapsed;
        let outcome = self.run(jury, solutions, schedule, started);
        self.tally.elapsed = started.elapsed();
        outcome
    }

    /// Each round ends at the next case that any solution fails; the rest go on from there.
    fn run(
        &mut self,
        jury: &Jury,
        solutions: &[&Solution],
        schedule: &Schedule,
        started: Instant,
    ) -> Result<()> {
        let answerer = Answerer::new(jury, schedule)?;
        let mut deadline = schedule.time.map(|time| Instant::now() + time);
        let mut positions = 0..schedule.length().unwrap_or(u64::MAX);
        while !self.is_over() {
            let standing = solutions.iter().copied().enumerate();
            let standing = standing
                .filter(|&(index, _)| self.findings[index].is_none())
                .collect();
            let round = Round {
                jury,
                schedule,
                answerer: &answerer,
                standing,
                deadline,
            };
            let work = |position, cancel: &AtomicBool| round.try_case(position, cancel);
            let take = |tried| {
                self.tally.count(tried);
                let cases = self.tally.cases;
                jury.events.progress(Progress::Searching {
                    cases,
                    total: schedule.length(),
                });
            };
            let stop = parallel::in_order(schedule.jobs, positions.clone(), work, take)?;
            let Some((position, Some(hit))) = stop else {
                break;
            };
            self.tally.count(Tried::Ran(hit.scale));
            for (index, trial) in hit.failures {
                let after = Some((self.tally.cases, started.elapsed()));
                self.findings[index] = Some(Finding::new(hit.origin.clone(), after, trial));
            }
            // One solution's timeout must not use up the others' budget.
            deadline = deadline.map(|deadline| deadline + hit.took);
            positions.start = position + 1;
        }
        Ok(())
    }
}

impl Tally {
    fn require_a_case(&self, jury: &Jury, schedule: &Schedule) -> Result<()> {
        if self.cases == 0 && self.rejected > 0 && schedule.shard == Shard::WHOLE {
            bail!(JuryError(
                "the validator rejects every input; check it, or raise --size".into()
            ));
        }
        if self.cases == 0 && self.skipped > 0 {
            bail!(JuryError(format!(
                "{} too slow for every input; lower --size",
                jury.slow_party()
            )));
        }
        Ok(())
    }

    fn count(&mut self, tried: Tried) {
        match tried {
            Tried::Skipped => self.skipped += 1,
            Tried::Rejected => self.rejected += 1,
            Tried::Ran(Scale { size, .. }) => {
                self.cases += 1;
                let seen = self.sizes.unwrap_or(SizeRange::exactly(size));
                self.sizes = Some(SizeRange {
                    min: seen.min.min(size),
                    max: seen.max.max(size),
                });
            }
        }
    }
}

enum Tried {
    Ran(Scale),
    Skipped,
    Rejected,
}

struct Round<'a> {
    jury: &'a Jury,
    schedule: &'a Schedule,
    answerer: &'a Answerer<'a>,
    /// The solutions that have not failed yet, with their places among all.
    standing: Vec<(usize, &'a Solution)>,
    deadline: Option<Instant>,
}

/// A case that some solutions failed.
struct Hit {
    origin: Origin,
    scale: Scale,
    failures: Vec<(usize, Trial)>,
    took: Duration,
}

/// Go on to the next case; or stop at a hit or at the deadline.
type Step = ControlFlow<Option<Hit>, Tried>;

const SKIPPED: Step = Step::Continue(Tried::Skipped);

impl Round<'_> {
    fn try_case(&self, position: u64, cancel: &AtomicBool) -> Result<Step> {
        let started = Instant::now();
        if self.deadline.is_some_and(|deadline| started >= deadline) && position > 0 {
            return Ok(Step::Break(None));
        }
        let (origin, input) = self.schedule.case(position);
        let bounds = Bounds {
            attempt: Attempt::until(cancel),
            deadline: self.deadline,
        };
        let input = match &origin {
            Origin::Seed(recipe) => self.answerer.input(recipe, bounds)?,
            _ => input,
        };
        let Some(input) = input else {
            return Ok(SKIPPED);
        };
        self.try_input(&origin, &input, bounds, started)
            .map_err(|error| match error.is::<JuryError>() {
                true => error.context(format!("on {origin}")),
                false => error,
            })
    }

    fn try_input(
        &self,
        origin: &Origin,
        input: &str,
        bounds: Bounds,
        started: Instant,
    ) -> Result<Step> {
        let subtask = self.schedule.recipe.subtask.as_deref();
        if matches!(origin, Origin::Exhaustive(_))
            && self
                .jury
                .validator
                .ask_program("", input, subtask)?
                .is_some()
        {
            return Ok(Step::Continue(Tried::Rejected));
        }
        let measure = self.jury.setup.measure(input);
        let scale = measure.scale;
        let answer = match self.answerer.answer(input, &measure, bounds) {
            Ok(Some(answer)) => answer,
            Ok(None) => return Ok(SKIPPED),
            Err(error) if error.is::<JuryError>() && self.jury.setup.guesses_inputs() => {
                return Ok(Step::Continue(Tried::Rejected));
            }
            Err(error) => return Err(error),
        };
        let mut failures = Vec::new();
        for &(index, solution) in &self.standing {
            let Some(trial) = self.failure_of(solution, input, &answer, bounds.attempt)? else {
                continue;
            };
            if trial.verdict() == Verdict::WrongAnswer
                && self.answerer.is_out_of_its_depth(&measure)?
            {
                return Ok(SKIPPED);
            }
            failures.push((index, trial));
        }
        if failures.is_empty() {
            return Ok(Step::Continue(Tried::Ran(scale)));
        }
        Ok(Step::Break(Some(Hit {
            origin: origin.clone(),
            scale,
            failures,
            took: started.elapsed(),
        })))
    }

    fn failure_of(
        &self,
        solution: &Solution,
        input: &str,
        answer: &Answer,
        attempt: Attempt,
    ) -> Result<Option<Trial>> {
        let judgement =
            solution.judge_surely(self.jury, input.as_bytes(), answer.as_deref(), attempt)?;
        if judgement.passed() {
            return Ok(None);
        }
        if judgement.verdict == Verdict::WrongAnswer && self.jury.reference.time_limit().is_some() {
            // The reference started warm too, and may be the one that was wrong.
            let Some(cold) = self.jury.reference.ask(input, attempt.cold())?.given() else {
                return Ok(None);
            };
            if cold != *answer
                && self
                    .jury
                    .checker
                    .check(input.as_bytes(), &judgement.run.output, cold.as_deref())?
                    .is_none()
            {
                self.jury.reference.distrust_warm_starts()?;
                return Ok(None);
            }
        }
        Ok(Some(Trial {
            input: input.to_owned(),
            answer: answer.clone(),
            judgement,
        }))
    }
}

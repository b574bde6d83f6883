//! One input, put to the solutions that have not failed yet.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::{Measure, Recipe};

use super::hunt::{Hunt, fingerprint, locked};
use super::pace::Bounds;
use super::tally::Tried;
use crate::judge::{Judgement, Rules, Solution, Trial};
use crate::jury::{Answer, Attempt, JuryError, Question};
use crate::search::Origin;
use crate::search::learn::{LONGEST_PARENT, Lesson};
use crate::verdict::Verdict;

/// Lasts until a solution fails.
pub(super) struct Round<'a> {
    pub hunt: &'a Hunt<'a>,
    pub standing: Vec<Standing<'a>>,
    pub deadline: Option<Instant>,
    /// Set to call off the runs that are going on.
    pub is_over: AtomicBool,
}

pub(super) struct Standing<'a> {
    /// Its place among all the solutions.
    pub index: usize,
    pub solution: &'a Solution,
    /// Whether it has gone over a limit on an unchecked input, and need not do so again.
    pub is_over_a_limit: bool,
}

/// A valid input, and what is to be done with it.
pub(super) struct Case {
    pub origin: Origin,
    pub input: String,
    pub measure: Measure,
    pub care: Care,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    /// Only a crash or a limit can fail it.
    Unchecked,
    /// For a hostile input, on which a reference that is quick at that size may yet be slow.
    CheckedIfQuick,
    Checked,
    /// Checked, and then run by the instrumented twins.
    Watched,
}

/// A case that no solution failed.
pub(super) struct Outcome {
    pub tried: Tried,
    /// The fingerprint of an input that is yet to be marked as seen.
    pub unclaimed: Option<u64>,
    pub lesson: Option<Lesson>,
    /// By the jury and the solutions, without the twins.
    pub took: Duration,
}

/// A case that some solutions failed.
pub(super) struct Hit {
    pub origin: Origin,
    pub tried: Tried,
    pub failures: Vec<(usize, Trial)>,
    pub took: Duration,
}

/// Go on to the next case; or stop at a hit, or for want of time or of inputs.
pub(super) type Step<T = Outcome> = ControlFlow<Option<Hit>, T>;

impl From<Tried> for Outcome {
    fn from(tried: Tried) -> Self {
        Self {
            tried,
            unclaimed: None,
            lesson: None,
            took: Duration::ZERO,
        }
    }
}

fn only(tried: Tried) -> Result<Step> {
    Ok(Step::Continue(tried.into()))
}

impl Round<'_> {
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn bounds<'c>(&self, cancel: &'c AtomicBool) -> Bounds<'c> {
        Bounds {
            attempt: Attempt::until(cancel),
            deadline: self.deadline,
        }
    }

    /// The schedule's case at this position.
    pub fn try_position(&self, position: u64, cancel: &AtomicBool) -> Result<Step> {
        let (hunt, bounds) = (self.hunt, self.bounds(cancel));
        let (origin, input) = hunt.schedule.case(position);
        let input = match &origin {
            Origin::Seed(recipe) if hunt.answerer.is_beyond_the_reference(recipe)? => None,
            Origin::Seed(recipe) => hunt.answerer.input(recipe, bounds)?,
            _ => input,
        };
        let Some(input) = input else {
            return only(Tried::Skipped);
        };
        let is_exhaustive = matches!(origin, Origin::Exhaustive(_));
        let subtask = hunt.schedule.recipe.subtask.as_deref();
        if is_exhaustive && (hunt.jury.validator.ask_program("", &input, subtask)?).is_some() {
            return only(Tried::Rejected);
        }
        let mut case = self.case(origin, input, Care::Checked);
        let unclaimed = (!is_exhaustive).then(|| fingerprint(&case.input));
        if unclaimed.is_some_and(|it| hunt.has_seen(it)) && !hunt.is_chancy() {
            let size = case.measure.scale.size;
            return only(Tried::Repeated { size });
        }
        let mut step = self.try_case(&case, cancel)?;
        // A crash or a timeout that was saved may well be beyond the reference.
        if matches!(&step, Step::Continue(it) if it.tried == Tried::Skipped)
            && matches!(case.origin, Origin::Saved(_))
            && hunt.runs_unchecked()
        {
            case.care = Care::Unchecked;
            step = self
                .try_case(&case, cancel)?
                .map_continue(|_| Tried::Skipped.into());
        }
        Ok(step.map_continue(|outcome| Outcome {
            unclaimed,
            ..outcome
        }))
    }

    /// A seed that was skipped, for crashes and limits alone.
    pub fn try_unchecked(&self, recipe: &Recipe, cancel: &AtomicBool) -> Result<Step> {
        let input = self.hunt.answerer.input(recipe, self.bounds(cancel))?;
        let Some(input) = input.filter(|input| !self.hunt.has_seen(fingerprint(input))) else {
            return only(Tried::Nothing);
        };
        let unclaimed = Some(fingerprint(&input));
        let case = self.case(Origin::Seed(recipe.clone()), input, Care::Unchecked);
        let step = self.try_case(&case, cancel)?;
        Ok(step.map_continue(|outcome| Outcome {
            unclaimed,
            ..outcome
        }))
    }

    /// The user's validator has yet to see it. The jury's refusals are not counted: unlike
    /// those of seeds, they say nothing of what the user asked for.
    pub fn try_derived(&self, case: &Case, cancel: &AtomicBool) -> Result<Step> {
        if !(self.hunt.answerer).admits(&case.input, &case.measure, self.bounds(cancel))? {
            return only(Tried::Nothing);
        }
        let step = self.try_case(case, cancel)?;
        Ok(step.map_continue(|outcome| match outcome.tried {
            Tried::Skipped | Tried::Rejected => Outcome {
                tried: Tried::Nothing,
                ..outcome
            },
            _ => outcome,
        }))
    }

    pub fn case(&self, origin: Origin, input: String, care: Care) -> Case {
        Case {
            origin,
            measure: self.hunt.jury.setup.measure(&input),
            input,
            care: match care {
                Care::Unchecked | Care::CheckedIfQuick if !self.hunt.runs_unchecked() => {
                    Care::Checked
                }
                care => care,
            },
        }
    }

    fn try_case(&self, case: &Case, cancel: &AtomicBool) -> Result<Step> {
        self.run(case, cancel)
            .map_err(|error| match error.is::<JuryError>() {
                true => error.context(format!("on {}", case.origin)),
                false => error,
            })
    }

    fn run(&self, case: &Case, cancel: &AtomicBool) -> Result<Step> {
        let (hunt, bounds, started) = (self.hunt, self.bounds(cancel), Instant::now());
        let Case { input, measure, .. } = case;
        let (size, is_derived) = (
            measure.scale.size,
            matches!(case.origin, Origin::Derived(_)),
        );
        let left_out = |tried| {
            Ok(Step::Continue(Outcome {
                took: started.elapsed(),
                ..Outcome::from(tried)
            }))
        };
        let reply = match case.care {
            Care::Unchecked => Ok(None),
            Care::CheckedIfQuick => hunt.answerer.answer_if_quick(input, measure, bounds),
            Care::Checked | Care::Watched => hunt.answerer.answer(input, measure, bounds),
        };
        let answer = match reply {
            Ok(None) if matches!(case.care, Care::Checked | Care::Watched) => {
                return left_out(Tried::Skipped);
            }
            Err(error) if error.is::<JuryError>() && hunt.jury.setup.guesses_inputs() => {
                return left_out(Tried::Rejected);
            }
            reply => reply?,
        };
        let tried = match answer {
            Some(_) => Tried::Ran { size, is_derived },
            None => Tried::RanUnchecked { size, is_derived },
        };
        let (mut failures, mut output) = (Vec::new(), Vec::new());
        for standing in &self.standing {
            let Some(judgement) =
                self.judge(standing, input.as_bytes(), answer.as_ref(), bounds.attempt)?
            else {
                continue;
            };
            if judgement.passed() {
                locked(&hunt.memory.peaks[standing.index]).include(&judgement.run);
                output = judgement.run.output;
                continue;
            }
            if judgement.verdict == Verdict::WrongAnswer
                && hunt.answerer.is_out_of_its_depth(measure)?
            {
                return left_out(Tried::Skipped);
            }
            let trial = Trial {
                input: input.clone(),
                answer: answer.clone().flatten(),
                judgement,
            };
            failures.push((standing.index, trial));
        }
        let took = started.elapsed();
        if !failures.is_empty() {
            return Ok(Step::Break(Some(Hit {
                origin: case.origin.clone(),
                tried,
                failures,
                took,
            })));
        }
        Ok(Step::Continue(Outcome {
            lesson: self.lesson(case, &answer.flatten().unwrap_or(output), cancel)?,
            took,
            ..tried.into()
        }))
    }

    fn lesson(&self, case: &Case, answer: &[u8], cancel: &AtomicBool) -> Result<Option<Lesson>> {
        let hunt = self.hunt;
        if !hunt.jury.can_check() {
            locked(&hunt.memory.specimens).offer(&case.input, case.measure.scale);
        }
        if !hunt.learns() || case.input.len() > LONGEST_PARENT {
            return Ok(None);
        }
        let lesson = Lesson::new(&case.input, answer);
        Ok(Some(match case.care {
            Care::Watched => (hunt.memory.watchers).watch(hunt.watchable(), lesson, cancel)?,
            _ => lesson,
        }))
    }

    /// With no `answer`, the output goes unchecked. `None` when the run says nothing against the
    /// solution, or for it.
    fn judge(
        &self,
        standing: &Standing,
        input: &[u8],
        answer: Option<&Answer>,
        attempt: Attempt,
    ) -> Result<Option<Judgement>> {
        let (jury, solution) = (self.hunt.jury, standing.solution);
        let Some(answer) = answer else {
            let rules = Rules {
                checker: &self.hunt.lenient,
                ..Rules::of(jury)
            };
            let run =
                || solution.judge_under(jury, rules, Question::new(input, None), attempt.cold());
            return (!standing.is_over_a_limit).then(run).transpose();
        };
        let judgement = solution.judge_surely(jury, input, answer.as_deref(), attempt)?;
        if judgement.verdict == Verdict::WrongAnswer && jury.reference.time_limit().is_some() {
            // The reference started warm too, and may be the one that was wrong.
            let Some(cold) = jury.reference.ask(input, attempt.cold())?.given() else {
                return Ok(None);
            };
            if cold != *answer
                && (solution.judge(jury, input, cold.as_deref(), attempt.cold())?).passed()
            {
                jury.reference.distrust_warm_starts()?;
                return Ok(None);
            }
        }
        Ok(Some(judgement))
    }
}

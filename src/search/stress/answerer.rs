//! Gets answers during a stress run, from a reference that may suit small inputs only.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::{Recipe, Scale};

use super::Schedule;
use super::ceiling::Ceiling;
use crate::jury::depth::{self, LARGEST_BIT_MASK};
use crate::jury::{Answer, Attempt, Jury, JuryError};
use crate::search::Origin;

/// How long after the deadline the last case's answer is still waited for.
const OVERTIME: Duration = Duration::from_millis(500);

pub struct Answerer<'a> {
    jury: &'a Jury,
    schedule: &'a Schedule,
    /// Only a reference that is a program can be too slow. An exhaustive run waits for it.
    ceiling: Option<Mutex<Ceiling>>,
}

impl<'a> Answerer<'a> {
    pub fn new(jury: &'a Jury, schedule: &'a Schedule) -> Result<Self> {
        let first_wait = schedule
            .time
            .map_or(jury.setup.limits.time, |time| time / 10);
        let has_ceiling = jury.reference.time_limit().is_some() && schedule.exhaustive.is_none();
        let ceiling = has_ceiling.then(|| Mutex::new(Ceiling::new(first_wait, schedule.jobs)));
        let answerer = Self {
            jury,
            schedule,
            ceiling,
        };
        if has_ceiling {
            answerer.try_an_easy_input()?;
        }
        Ok(answerer)
    }

    /// Whether a seed can be skipped without even making its input.
    pub fn rules_out(&self, recipe: &Recipe) -> Result<bool> {
        if self.ceiling.is_none() {
            return Ok(false);
        }
        let forecast = self.jury.generator.forecast(recipe)?;
        Ok(forecast
            .zip(self.ceiling())
            .is_some_and(|(scale, ceiling)| ceiling.patience(scale).is_none()))
    }

    /// `None` when the input is beyond the reference.
    pub fn answer(
        &self,
        input: &str,
        scale: Scale,
        deadline: Option<Instant>,
        cancel: &AtomicBool,
    ) -> Result<Option<Answer>> {
        let patience = match self.ceiling().map(|ceiling| ceiling.patience(scale)) {
            Some(None) => return Ok(None),
            patience => patience.flatten(),
        };
        // A long wait must not carry the run far past its budget.
        let left = deadline.map_or(Duration::MAX, |end| {
            end.saturating_duration_since(Instant::now()) + OVERTIME
        });
        let patience = patience.map(|patience| patience.min(left));
        let started = Instant::now();
        let attempt = Attempt::until(cancel).within(patience);
        let answer = match self.jury.reference.ask(input, attempt) {
            Err(error) if error.is::<JuryError>() && self.is_out_of_its_depth(scale)? => None,
            reply => reply?.answered(),
        };
        if let Some(mut ceiling) = self.ceiling() {
            ceiling.record(scale, started.elapsed(), answer.is_some());
        }
        Ok(answer)
    }

    /// If it is, larger inputs are skipped from now on.
    pub fn is_out_of_its_depth(&self, scale: Scale) -> Result<bool> {
        let subtask = self.schedule.recipe.subtask.as_deref();
        let is_slow =
            self.ceiling.is_some() && depth::is_out_of_its_depth(self.jury, scale, subtask)?;
        if is_slow && let Some(mut ceiling) = self.ceiling() {
            ceiling.close_above(LARGEST_BIT_MASK);
            self.jury.events.note(format!(
                "the reference is too slow at size {LARGEST_BIT_MASK}, so its quick replies to \
                 larger inputs are not trusted, and those are skipped"
            ));
        }
        Ok(is_slow)
    }

    /// A reference that cannot answer the easiest input ahead, given all its time, is broken.
    /// One that can has shown how long it takes to start.
    fn try_an_easy_input(&self) -> Result<()> {
        let can_forecast = self
            .jury
            .generator
            .forecast(&self.schedule.recipe)?
            .is_some();
        let window = self
            .schedule
            .length()
            .unwrap_or(u64::MAX)
            .min(if can_forecast { 256 } else { 8 });
        let mut easiest: Option<(u64, Recipe)> = None;
        for position in 0..window {
            let (Origin::Seed(recipe), _) = self.schedule.case(position) else {
                continue;
            };
            let scale = match self.jury.generator.forecast(&recipe)? {
                Some(scale) => scale,
                None => {
                    self.jury
                        .setup
                        .measure(&self.jury.generator.generate(&recipe)?)
                        .scale
                }
            };
            let effort = scale.size.saturating_add(scale.value_bits.into());
            if easiest.as_ref().is_none_or(|(least, _)| effort < *least) {
                easiest = Some((effort, recipe));
            }
        }
        let Some((_, recipe)) = easiest else {
            return Ok(());
        };
        let input = self.jury.generator.generate(&recipe)?;
        let started = Instant::now();
        self.jury.reference.answer(&input)?;
        if let Some(mut ceiling) = self.ceiling() {
            ceiling.record(
                self.jury.setup.measure(&input).scale,
                started.elapsed(),
                true,
            );
        }
        Ok(())
    }

    fn ceiling(&self) -> Option<MutexGuard<'_, Ceiling>> {
        self.ceiling
            .as_ref()
            .map(|ceiling| ceiling.lock().expect("no worker panics"))
    }
}

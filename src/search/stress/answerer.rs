//! Gets inputs and answers during a stress run, from a validator and a reference that may suit
//! small inputs only.

use std::time::Instant;

use anyhow::Result;
use whittle_generators::{Measure, Recipe};

use super::Schedule;
use super::bulk::Bulk;
use super::ceiling::Ceiling;
use super::pace::{Bounds, Pace};
use super::timed::TINY;
use crate::jury::{Answer, Attempt, Depth, Jury, JuryError, Reply};
use crate::search::Origin;

/// So few seeds may all give large inputs.
const FEW_SEEDS: u64 = 16;

pub struct Answerer<'a> {
    jury: &'a Jury,
    schedule: &'a Schedule,
    validator: Pace,
    reference: Pace,
    depth: Depth<'a>,
    /// How the reference failed on the easiest of a few large inputs, which still run for crashes.
    pub first_failure: Option<JuryError>,
}

impl<'a> Answerer<'a> {
    pub fn new(jury: &'a Jury, schedule: &'a Schedule) -> Result<Self> {
        let first_wait = schedule
            .time
            .map_or(jury.setup.limits.time, |time| time / 10);
        // Only a program can be too slow, and an exhaustive run waits for it.
        let pace = |is_program: bool| {
            let has_ceiling = is_program && schedule.exhaustive.is_none();
            Pace::new(has_ceiling.then(|| Ceiling::new(first_wait, schedule.jobs)))
        };
        let mut answerer = Self {
            jury,
            schedule,
            validator: pace(jury.setup.validator.is_some()),
            reference: pace(jury.setup.reference.is_some()),
            depth: Depth::new(jury, schedule.recipe.subtask.as_deref()),
            first_failure: None,
        };
        if jury.setup.guesses_inputs() {
            answerer.time_the_shortest_sample()?;
        } else if answerer.has_a_ceiling() {
            answerer.try_an_easy_input()?;
        }
        Ok(answerer)
    }

    /// Whether the input, which is not made yet, is bound to be.
    pub fn is_beyond_the_reference(&self, recipe: &Recipe) -> Result<bool> {
        self.is_beyond(&self.reference, recipe)
    }

    /// `None` when the input is beyond the validator.
    pub fn input(&self, recipe: &Recipe, bounds: Bounds) -> Result<Option<String>> {
        if self.is_beyond(&self.validator, recipe)? {
            return Ok(None);
        }
        let ask = |name: &str, input: &str, subtask: Option<&str>| {
            if !self.validator.is_kept() {
                return (self.jury.validator.ask_program(name, input, subtask)).map(Some);
            }
            self.objection(
                name,
                input,
                subtask,
                &self.jury.setup.measure(input),
                bounds,
            )
        };
        self.jury.generator.generate_asking(recipe, &ask)
    }

    /// Whether the user's validator, if there is one, says in good time that the input is valid.
    pub fn admits(&self, input: &str, measure: &Measure, bounds: Bounds) -> Result<bool> {
        let subtask = self.schedule.recipe.subtask.as_deref();
        Ok(self.objection("the input", input, subtask, measure, bounds)? == Some(None))
    }

    /// `None` when the input is beyond the validator.
    fn objection(
        &self,
        name: &str,
        input: &str,
        subtask: Option<&str>,
        measure: &Measure,
        bounds: Bounds,
    ) -> Result<Option<Option<String>>> {
        self.validator
            .wait_for(Bulk::of(measure), bounds, |attempt| {
                Ok(self
                    .jury
                    .validator
                    .ask(name, input, subtask, attempt)?
                    .given())
            })
    }

    /// A forecast is not worth its cost until the program has been too slow once.
    fn is_beyond(&self, pace: &Pace, recipe: &Recipe) -> Result<bool> {
        if !pace.has_timed_out() {
            return Ok(false);
        }
        let forecast = self.jury.generator.forecast(recipe)?;
        Ok(forecast.is_some_and(|scale| pace.rules_out(&Bulk::forecast(scale))))
    }

    /// `None` when the input is beyond the reference.
    pub fn answer(&self, input: &str, measure: &Measure, bounds: Bounds) -> Result<Option<Answer>> {
        let ask = |attempt: Attempt| self.ask_the_reference(input, measure, attempt);
        match self.depth.rules_out(measure) {
            true => Ok(None),
            false => self.reference.wait_for(Bulk::of(measure), bounds, ask),
        }
    }

    /// Like [`Answerer::answer`], but a timeout says nothing of other inputs of this bulk.
    pub fn answer_if_quick(
        &self,
        input: &str,
        measure: &Measure,
        bounds: Bounds,
    ) -> Result<Option<Answer>> {
        match self.reference.usual_patience(&Bulk::of(measure)) {
            Some(patience) if !self.depth.rules_out(measure) => {
                self.ask_the_reference(input, measure, bounds.attempt.within(Some(patience)))
            }
            _ => Ok(None),
        }
    }

    fn ask_the_reference(
        &self,
        input: &str,
        measure: &Measure,
        attempt: Attempt,
    ) -> Result<Option<Answer>> {
        match self.jury.reference.ask(input, attempt) {
            Err(error) if error.is::<JuryError>() && self.is_out_of_its_depth(measure)? => Ok(None),
            reply => Ok(reply?.given()),
        }
    }

    /// If it is, such inputs are skipped from now on.
    pub fn is_out_of_its_depth(&self, measure: &Measure) -> Result<bool> {
        let is_out = self.reference.is_kept() && self.depth.is_exceeded(measure)?;
        if is_out {
            self.depth.warn_of_skips();
        }
        Ok(is_out)
    }

    fn has_a_ceiling(&self) -> bool {
        self.reference.is_kept() || self.validator.is_kept()
    }

    /// No guessed input is sure to be easy, or even valid.
    fn time_the_shortest_sample(&self) -> Result<()> {
        let setup = &self.jury.setup;
        let inputs = setup.examples.iter().map(|it| &it.sample.input);
        if let Some(input) = inputs.min_by_key(|input| input.len()) {
            let (started, attempt) = (
                Instant::now(),
                Attempt::default().within(Some(setup.limits.time / 2)),
            );
            if self.jury.reference.ask(input, attempt)?.given().is_some() {
                self.reference
                    .record(Bulk::of(&setup.measure(input)), started.elapsed(), true);
            }
        }
        Ok(())
    }

    /// A program that cannot handle the easiest input ahead, given all its time, is broken.
    /// One that can has shown how long it takes to start.
    fn try_an_easy_input(&mut self) -> Result<()> {
        let jury = self.jury;
        let can_forecast = jury.generator.forecast(&self.schedule.recipe)?.is_some();
        let most = if can_forecast { 256 } else { 8 };
        let mut easiest: Option<(u64, Recipe)> = None;
        for position in 0..self.schedule.length().unwrap_or(most).min(most) {
            let (Origin::Seed(recipe), _) = self.schedule.case(position) else {
                continue;
            };
            let scale = match jury.generator.forecast(&recipe)? {
                Some(scale) => scale,
                None => {
                    jury.setup
                        .measure(&jury.generator.generate_unfiltered(&recipe)?)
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
        // A filter would draw again, and perhaps a large input.
        let input = jury.generator.generate_unfiltered(&recipe)?;
        let measure = jury.setup.measure(&input);
        let started = Instant::now();
        let objection =
            jury.validator
                .ask_program("the input", &input, recipe.subtask.as_deref())?;
        self.validator
            .record(Bulk::of(&measure), started.elapsed(), true);
        let input = match objection {
            Some(_) if self.reference.is_kept() => {
                let bounds = Bounds {
                    attempt: Default::default(),
                    deadline: None,
                };
                self.input(&recipe, bounds)?
            }
            Some(_) => None,
            None => Some(input),
        };
        if let Some(input) = input {
            let (started, redrawn) = (Instant::now(), jury.setup.measure(&input));
            let reply = jury.reference.ask(&input, Default::default())?;
            let is_answered = matches!(reply, Reply::Given(_));
            (self.reference).record(Bulk::of(&redrawn), started.elapsed(), is_answered);
            if let Reply::Beyond(error) = reply
                && redrawn.scale <= measure.scale
            {
                let is_few = self.schedule.cases.is_some_and(|it| it <= FEW_SEEDS);
                match is_few && redrawn.scale.size > TINY {
                    true => self.first_failure = Some(error),
                    false => return Err(error.into()),
                }
            }
        }
        Ok(())
    }
}

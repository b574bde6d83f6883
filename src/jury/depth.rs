//! A search over subsets is slow at n = 30, and past that its `1 << n` overflows: it then
//! crashes, or returns nonsense at once. Such a reply must not condemn a solution.
//!
//! Each dimension is tried by itself: a brute force over n items may well take any number of queries.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::{Measure, Recipe, SizeRange};

use super::{Answer, Attempt, Jury, JuryError, Reply};
use crate::event::Concern;
use crate::files::Blob;

/// The largest n for which C's `1 << n` still counts the subsets of n items.
const LARGEST_BIT_MASK: u64 = 30;

/// Far too short for 2^30 steps, and ample for any other way to handle 30 items.
const QUICK: Duration = Duration::from_millis(700);

const SEEDS_FOR_A_PROBE: u64 = 64;
const PROBES_COMPARED: usize = 8;

pub struct Depth<'a> {
    jury: &'a Jury,
    subtask: Option<&'a str>,
    /// The dimensions, by index, in which the reference was too slow at a bit mask's reach.
    masked: Mutex<BTreeSet<usize>>,
}

impl<'a> Depth<'a> {
    pub fn new(jury: &'a Jury, subtask: Option<&'a str>) -> Self {
        Self {
            jury,
            subtask,
            masked: Mutex::default(),
        }
    }

    /// Whether the input is past a bit mask's reach in a dimension that is known to matter.
    pub fn rules_out(&self, measure: &Measure) -> bool {
        let masked = self.masked.lock().expect("no worker panics");
        past_reach(measure).any(|dimension| masked.contains(&dimension))
    }

    /// Whether the input is past that reach in some dimension, and the reference too slow just within it.
    pub fn is_exceeded(&self, measure: &Measure) -> Result<bool> {
        if self.jury.reference.program.is_none() {
            return Ok(false);
        }
        for dimension in past_reach(measure) {
            if self.rules_out(measure) {
                break;
            }
            if self.is_slow_in(dimension, measure)? {
                self.masked
                    .lock()
                    .expect("no worker panics")
                    .insert(dimension);
            }
        }
        Ok(self.rules_out(measure))
    }

    pub fn warn_of_skips(&self) {
        self.jury.events.warn(
            Concern::Reference,
            format!(
                "the reference is too slow at size {LARGEST_BIT_MASK}, so its quick replies to \
             larger inputs are not trusted, and those are skipped"
            ),
        );
    }

    /// The reference's reply, where a crash out of its depth is like a timeout.
    pub fn ask(&self, input: &str, attempt: Attempt) -> Result<Reply<Answer>> {
        match self
            .jury
            .reference
            .ask(input, attempt)
            .map_err(|it| it.downcast())
        {
            Err(Ok(fault)) if self.is_exceeded(&self.jury.setup.measure(input))? => {
                Ok(Reply::Beyond(fault))
            }
            Err(Ok(fault)) => Err(fault.into()),
            Err(Err(error)) => Err(error),
            Ok(reply) => Ok(reply),
        }
    }

    /// Fails if the answer to `input` is no ground for a verdict.
    pub fn vouch_for_answer(&self, input: &str) -> Result<()> {
        let measure = self.jury.setup.measure(input);
        match self.is_exceeded(&measure)? {
            true => Err(untrusted(&measure).into()),
            false => Ok(()),
        }
    }

    /// Fails if the reference is out of its depth on the largest of `inputs`, yet makes
    /// short work of them all. One that is slow but sound takes longer as inputs grow.
    pub fn refuse_hasty_answers(&self, inputs: &[Blob]) -> Result<()> {
        if self.jury.reference.program.is_none() {
            return Ok(());
        }
        let measure = |input: &Blob| Ok(self.jury.setup.measure(&input.text()?));
        let measures: Vec<_> = inputs.iter().map(measure).collect::<Result<_>>()?;
        for dimension in BTreeSet::from_iter(measures.iter().flat_map(past_reach)) {
            let size = |measure: &Measure| measure.dimensions.get(dimension).copied();
            let largest = measures.iter().max_by_key(|it| (size(it), it.scale));
            let largest = largest.expect("some input has this dimension");
            let mut is_hasty = self.is_slow_in(dimension, largest)?;
            for (input, measure) in inputs.iter().zip(&measures) {
                is_hasty = is_hasty
                    && (size(measure) < size(largest)
                        || self.replies_within(QUICK, &input.text()?)?);
            }
            if is_hasty {
                return Err(untrusted(largest).into());
            }
        }
        Ok(())
    }

    fn is_slow_in(&self, dimension: usize, measure: &Measure) -> Result<bool> {
        let Some(probe) = self.easier_input(LARGEST_BIT_MASK, dimension, measure)? else {
            return Ok(false);
        };
        if self.replies_within(QUICK, &probe)? {
            return Ok(false);
        }
        // A reference that fills a table first is as slow on the smallest input.
        let Some(smallest) = self.easier_input(1, dimension, measure)? else {
            return Ok(true);
        };
        let started = Instant::now();
        let is_answered = self.replies_within(Duration::MAX, &smallest)?;
        let start_up = started.elapsed();
        let is_slow_to_start = is_answered && start_up > QUICK / 4;
        Ok(!(is_slow_to_start && self.replies_within(QUICK + 2 * start_up, &probe)?))
    }

    /// An input of about this size in one dimension, within a bit mask's reach, and as small as
    /// can be found in the others. It has no larger values than the measured one.
    fn easier_input(&self, size: u64, dimension: usize, than: &Measure) -> Result<Option<String>> {
        let Some(problem) = self.jury.problem() else {
            return Ok(None);
        };
        let first = Recipe {
            size: Some(SizeRange::exactly(size)),
            subtask: self.subtask.map(String::from),
            ..Recipe::default()
        };
        let is_easier = |recipe: &Recipe| {
            problem.forecast(recipe).is_ok_and(|easier| {
                easier.size <= LARGEST_BIT_MASK && easier.value_bits <= than.scale.value_bits
            })
        };
        let recipes = (0..SEEDS_FOR_A_PROBE)
            .map(|seed| first.with_seed(seed))
            .filter(is_easier);
        let make = |recipe: Recipe| match self.jury.setup.generators.is_empty() {
            true => self.jury.generator.generate(&recipe).map(Some),
            // A generator cannot be asked for a size.
            false => {
                let input = problem.generate(&recipe)?;
                let objection = self.jury.validator.ask_program("", &input, self.subtask)?;
                Ok(objection.is_none().then_some(input))
            }
        };
        let inputs: Vec<_> = recipes
            .take(PROBES_COMPARED)
            .map(make)
            .collect::<Result<_>>()?;
        let extent = |input: &str| problem.measure(input).dimensions.get(dimension).copied();
        let Some(input) = inputs
            .into_iter()
            .flatten()
            .min_by_key(|input| extent(input).map(|it| it.abs_diff(size)))
        else {
            return Ok(None);
        };
        if than.dimensions.len() == 1 {
            return Ok(Some(input));
        }
        let kept = extent(&input);
        let cut = problem.shrink(&input, self.subtask, &mut |it: &str| extent(it) == kept);
        let is_valid = self
            .jury
            .validator
            .ask_program("", &cut, self.subtask)?
            .is_none();
        Ok(Some(if is_valid { cut } else { input }))
    }

    fn replies_within(&self, patience: Duration, input: &str) -> Result<bool> {
        let attempt = Attempt::default().within(Some(patience));
        match self.jury.reference.ask(input, attempt) {
            // A spec may lack a rule that its generator keeps.
            Err(error) if error.is::<JuryError>() && !self.jury.setup.generators.is_empty() => {
                Ok(true)
            }
            reply => Ok(reply?.given().is_some()),
        }
    }
}

fn past_reach(measure: &Measure) -> impl Iterator<Item = usize> {
    let sizes = measure.dimensions.iter().enumerate();
    sizes.filter_map(|(dimension, &size)| (size > LARGEST_BIT_MASK).then_some(dimension))
}

fn untrusted(measure: &Measure) -> JuryError {
    JuryError(format!(
        "the reference is too slow at size {LARGEST_BIT_MASK}, so its answer at size {} is not \
         trusted: `1 << n` overflows there; give a faster --ref, or keep to smaller inputs",
        measure.scale.size
    ))
}

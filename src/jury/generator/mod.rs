//! From a recipe to an input.

mod examine;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use whittle_checkers::text;
use whittle_generators::{MAX_SEED, Problem, Recipe, Scale, SizeRange, Stream};

use super::official::{Appointer, Official, Role, succeeded};
use super::{JuryError, Validator};
use crate::files::excerpt;
use crate::program::Job;
use examine::advice_on_argument;

/// How many inputs a seed may draw before one passes a filter.
const DRAWS: usize = 1000;

/// What `{size}` ranges over when `--size` is not given.
const USUAL_SIZES: SizeRange = SizeRange { min: 1, max: 100 };

/// Puts an input, by name and for a subtask, to the user's validator, and gives its objection.
/// `None` when the input is beyond the validator.
type Ask<'a> = &'a dyn Fn(&str, &str, Option<&str>) -> Result<Option<Option<String>>>;

/// The user's programs if there are any, else the problem's own strategies.
pub struct Generator {
    lack_of_inputs: String,
    /// The subtasks whose rule no bound says, so that no input can be made for them.
    closed: Vec<String>,
    pub(super) problem: Option<Arc<dyn Problem>>,
    is_narrowed: bool,
    pub(super) programs: Vec<Official>,
    pub(super) validator: Arc<Validator>,
}

impl Generator {
    pub(super) fn new(appointer: &Appointer, validator: Arc<Validator>) -> Self {
        let setup = appointer.setup;
        let appoint = |named| appointer.appoint(Role::Generator, named);
        let subtasks = setup.subtasks.iter().map(|it| it.name.clone());
        let narrowing = (setup.narrowing.as_ref()).filter(|_| !setup.generators.is_empty());
        let wide = narrowing.map(|narrowing| narrowing.wide.clone());
        Self {
            lack_of_inputs: setup.lack_of_inputs(),
            closed: subtasks.filter(|name| setup.is_closed(name)).collect(),
            problem: wide.or(setup.problem.clone()),
            is_narrowed: setup.narrowing.is_some(),
            programs: setup.generators.iter().map(appoint).collect(),
            validator,
        }
    }

    /// A valid input. For a given problem it depends on the recipe alone.
    pub fn generate(&self, recipe: &Recipe) -> Result<String> {
        let ask: Ask =
            &|name, input, subtask| self.validator.ask_program(name, input, subtask).map(Some);
        Ok(self
            .generate_asking(recipe, ask)?
            .expect("the validator was waited for"))
    }

    /// The recipe's first draw, which the user's validator has not seen.
    pub fn generate_unfiltered(&self, recipe: &Recipe) -> Result<String> {
        if let Some(name) = recipe
            .subtask
            .as_ref()
            .filter(|it| self.closed.contains(it))
        {
            bail!("subtask {name} has only its own tests, and none can be generated for it");
        }
        match (self.generator_for(recipe)?, &self.problem) {
            (Some(generator), _) => self.run_generator(generator, recipe),
            (None, Some(problem)) => Ok(problem.generate(recipe)?),
            (None, None) => bail!("{}", self.lack_of_inputs),
        }
    }

    /// Like [`Generator::generate`], but `None` once a draw is beyond the validator.
    /// A validator filters what a spec makes, and a subtask or `--where` what a generator makes;
    /// but a generator must keep to the problem's own rules.
    pub fn generate_asking(&self, recipe: &Recipe, ask: Ask) -> Result<Option<String>> {
        let subtask = recipe.subtask.as_deref();
        let mut redraws = Stream::new("redraw", recipe.seed);
        let mut drawn = recipe.clone();
        let mut objection = String::new();
        for _ in 0..DRAWS {
            let input = self.generate_unfiltered(&drawn)?;
            let filtered_out = match self.generator_for(&drawn)? {
                None => ask("the input", &input, subtask)?,
                Some(generator) => match ask("its output", &input, None)? {
                    Some(Some(objection)) => return Err(bad_input(generator, &drawn, &objection)),
                    Some(None) if subtask.is_some() || self.is_narrowed => {
                        Some(self.validator.objection("the input", &input, subtask)?)
                    }
                    reply => reply,
                },
            };
            match filtered_out {
                None => return Ok(None),
                Some(None) => return Ok(Some(input)),
                Some(Some(reason)) => objection = reason,
            }
            drawn.seed = redraws.below(MAX_SEED);
        }
        Err(JuryError(format!(
            "none of {DRAWS} inputs drawn for seed {} is valid; say more of the rule in the spec \
             or the generator. The last: {objection}",
            recipe.seed
        ))
        .into())
    }

    /// About how large the input will be, when that is cheap to tell.
    pub fn forecast(&self, recipe: &Recipe) -> Result<Option<Scale>> {
        let problem = self.problem.as_ref().filter(|_| self.programs.is_empty());
        Ok(problem
            .map(|problem| problem.forecast(recipe))
            .transpose()?)
    }

    /// The size that a generator gets for `{size}`, if the recipe's generator asks for one.
    pub fn size_argument(&self, recipe: &Recipe) -> Result<Option<u64>> {
        let Some(generator) = self.generator_for(recipe)? else {
            return Ok(None);
        };
        let asks = generator.built()?.program.mentions("{size}");
        Ok(asks.then(|| pick_size(recipe.seed, recipe.size.unwrap_or(USUAL_SIZES))))
    }

    /// Generators take turns by seed; `--strategy` keeps those with that name.
    fn generator_for(&self, recipe: &Recipe) -> Result<Option<&Official>> {
        if self.programs.is_empty() {
            return Ok(None);
        }
        let is_named = |generator: &&Official| {
            recipe
                .strategy
                .as_ref()
                .is_none_or(|name| *name == generator.named.strategy_name())
        };
        let chosen: Vec<_> = self.programs.iter().filter(is_named).collect();
        let names = || Vec::from_iter(self.programs.iter().map(|it| it.named.strategy_name()));
        ensure!(
            !chosen.is_empty(),
            "--strategy must name a generator: {}",
            names().join(", ")
        );
        Ok(Some(chosen[(recipe.seed % chosen.len() as u64) as usize]))
    }

    fn run_generator(&self, generator: &Official, recipe: &Recipe) -> Result<String> {
        let size = self.size_argument(recipe)?;
        let name = &generator.named.name;
        ensure!(
            size.is_some() || recipe.size.is_none(),
            "--size cannot reach the generator; write its command as '{name} {{seed}} {{size}}'"
        );
        let seed = [mix_seed(recipe.seed).to_string()];
        let placeholders = [
            ("{seed}", seed[0].clone()),
            ("{size}", size.unwrap_or(0).to_string()),
        ];
        let args: &[String] = if generator.built()?.program.mentions("{seed}") {
            &[]
        } else {
            &seed
        };
        let job = Job {
            args,
            placeholders: &placeholders,
            ..Job::default()
        };
        let run = generator.run_expecting(&job, succeeded)?;
        if !succeeded(&run) {
            let failure = generator.failure(&run);
            let is_seed_unasked = !args.is_empty() && size.is_none();
            let help = is_seed_unasked
                .then(|| format!("\n  help: {}", advice_on_argument(name, &seed[0])));
            bail!(JuryError(format!(
                "on seed {}: {failure}{}",
                recipe.seed,
                help.unwrap_or_default()
            )));
        }
        let invalid = |why: &str| bad_input(generator, recipe, why);
        let place = |text: &str, error| invalid(&excerpt::point_at("its output", text, &error));
        let mut input = text::decode(&run.output).map_err(|error| place("", error))?;
        if let Some(problem) = &self.problem {
            input = problem.tidy(&input).map_err(|error| place(&input, error))?;
        } else if input.trim().is_empty() {
            return Err(invalid(
                "it printed nothing. If it is a solution, leave PROBLEM out, and name the trusted program with --ref",
            ));
        }
        Ok(input)
    }
}

fn bad_input(generator: &Official, recipe: &Recipe, why: &str) -> anyhow::Error {
    generator.fault(&format!("made a bad input on seed {}: {why}", recipe.seed))
}

/// The top 31 bits of SplitMix64's first output. Many generators make nearly the same
/// first draw from neighbouring seeds, and many read the seed into an `int`.
fn mix_seed(seed: u64) -> u64 {
    let mut mixed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    (mixed ^ (mixed >> 31)) >> 33
}

/// Mostly small, sometimes anywhere, and regularly the largest.
fn pick_size(seed: u64, sizes: SizeRange) -> u64 {
    let mut stream = Stream::new("generator size", seed);
    let span = sizes.max - sizes.min;
    let reach = match stream.below(10) {
        0 => return sizes.max,
        1..=3 => span >> stream.below(u64::from(span.max(1).ilog2()) + 1),
        _ => span.min(9),
    };
    sizes.min + stream.below(reach.saturating_add(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_generator_is_given_is_frozen() {
        // SplitMix64's published first output for the seed 0.
        assert_eq!(mix_seed(0), 0xE220_A839_7B1D_CDAF >> 33);
        let sizes: Vec<_> = (0..12).map(|seed| pick_size(seed, USUAL_SIZES)).collect();
        assert_eq!(sizes, [8, 100, 7, 1, 1, 27, 5, 2, 10, 6, 8, 7]);
    }
}

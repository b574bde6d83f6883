//! Presents any built-in as a [`Problem`].

use std::marker::PhantomData;

use whittle_checkers::InputError;
use whittle_checkers::builtin::Layout;

use super::{Builtin, design, passes, rotation};
use crate::derivation::retouched;
use crate::{
    Coverage, Derivation, Enumeration, Measure, Method, Oracle, Problem, Recipe, Refusal, Scale,
    Strategy, Stream, Subtask,
};

pub(super) struct Adapter<P>(pub PhantomData<fn() -> P>);

impl<P: Builtin> Adapter<P> {
    fn read(input: &str) -> Option<P> {
        P::parse(input, Layout::Forgiving).ok()
    }
}

impl<P: Builtin> Problem for Adapter<P> {
    fn input_format(&self) -> String {
        P::FORMAT.into()
    }

    fn strategies(&self) -> Vec<Strategy> {
        let strategies = P::GENERATORS.iter().map(|generator| Strategy {
            name: generator.name,
            summary: generator.summary,
        });
        strategies.collect()
    }

    fn subtasks(&self) -> Vec<Subtask> {
        let subtasks = P::SUBTASKS.iter().map(|subtask| Subtask {
            name: subtask.name.into(),
            points: subtask.points,
            bounds: format!("{} <= {}", P::SIZE_NAME, subtask.max_size),
        });
        subtasks.collect()
    }

    fn generate(&self, recipe: &Recipe) -> Result<String, Refusal> {
        Ok(rotation::turn::<P>(recipe)?.build().to_string())
    }

    fn forecast(&self, recipe: &Recipe) -> Result<Scale, Refusal> {
        Ok(scale(rotation::turn::<P>(recipe)?.size))
    }

    fn validate(&self, text: &str, subtask: Option<&str>) -> Result<(), InputError> {
        let size = P::parse(text, Layout::Strict)?.size();
        let max_size =
            rotation::max_size::<P>(subtask).map_err(|refusal| InputError::new(1, 1, refusal.0))?;
        match subtask {
            Some(subtask) if size > max_size => {
                let name = P::SIZE_NAME;
                let rule = format!("subtask {subtask} needs {name} <= {max_size}, not {size}");
                Err(InputError::new(1, 1, rule))
            }
            _ => Ok(()),
        }
    }

    fn tidy(&self, text: &str) -> Result<String, InputError> {
        Ok(P::parse(text, Layout::Forgiving)?.to_string())
    }

    fn measure(&self, input: &str) -> Measure {
        let input = Self::read(input);
        let size = input.as_ref().map_or(0, P::size);
        Measure {
            scale: scale(size),
            dimensions: vec![size],
            label: input.as_ref().map(P::label).unwrap_or_default(),
        }
    }

    /// Subtasks bound only the size, which shrinking never raises.
    fn shrink(&self, input: &str, _subtask: Option<&str>, oracle: &mut dyn Oracle) -> String {
        match Self::read(input) {
            Some(start) => passes::shrink(start, input, oracle),
            None => input.into(),
        }
    }

    fn split_tests(&self, input: &str) -> Option<Vec<String>> {
        let tests = Self::read(input)?.split()?;
        Some(tests.iter().map(P::to_string).collect())
    }

    fn join_tests(&self, inputs: &[&str]) -> Option<String> {
        let inputs = inputs.iter().map(|input| Self::read(input));
        let joined = P::join(inputs.collect::<Option<_>>()?)?.to_string();
        self.validate(&joined, None).is_ok().then_some(joined)
    }

    fn enumerate(&self, recipe: &Recipe) -> Result<Box<dyn Enumeration>, Refusal> {
        if recipe.strategy.is_some() {
            return Err(Refusal(
                "an exhaustive run tries every input, so it takes no --strategy".into(),
            ));
        }
        let sizes = rotation::allowed_sizes::<P>(recipe)?;
        Ok(Box::new(P::enumerate(match recipe.size {
            Some(_) => sizes,
            None => *sizes.start()..=*sizes.end().min(P::EXHAUSTIVE_SIZES.end()),
        })?))
    }

    /// Its strategies already vary all that there is to vary, so only edits add anything.
    fn derive(&self, derivation: &Derivation) -> Option<String> {
        let Method::Edit { parent, .. } = derivation.method else {
            return None;
        };
        let sizes = rotation::allowed_sizes::<P>(derivation.recipe).ok()?;
        let is_valid = |text: &String| {
            P::parse(text, Layout::Strict).is_ok_and(|input| sizes.contains(&input.size()))
        };
        let mut stream = Stream::new("derive", derivation.recipe.seed);
        (0..16).find_map(|_| retouched(parent, &mut stream).filter(is_valid))
    }

    fn design_tests(&self, seed: u64, count: usize) -> Vec<Recipe> {
        design::tests::<P>(seed, count)
    }

    fn goals(&self, input: Option<&str>) -> Vec<Coverage> {
        design::goals(input.and_then(Self::read))
    }

    fn standalone_validator(&self) -> String {
        P::standalone_validator()
    }

    fn has_reference(&self) -> bool {
        true
    }

    fn solve(&self, input: &str) -> Option<String> {
        Some(Self::read(input)?.answer())
    }

    fn explain(&self, input: &str) -> Option<String> {
        Some(Self::read(input)?.explain())
    }

    fn explain_failure(&self, input: &str, output: &str) -> Option<String> {
        Self::read(input)?.explain_failure(output)
    }

    fn picture(&self, input: &str) -> Option<String> {
        Some(Self::read(input)?.picture())
    }
}

fn scale(size: u64) -> Scale {
    Scale {
        size,
        value_bits: 0,
    }
}

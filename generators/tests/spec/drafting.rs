//! Specs drafted from a generator's outputs, against the spec that made them.

use whittle_checkers::draft::{Guess, Sample};
use whittle_generators::Problem;

use crate::support::{formats, problem, recipe};

/// Inputs of more items than this are left out, to be quick.
const MAX_SIZE: u64 = 100;

#[test]
fn a_draft_from_a_generator_makes_only_valid_inputs() {
    let formats = formats();
    let is_sound = |source: &str| {
        let truth = problem(source);
        let samples = small_inputs(&truth, 100..200).map(|input| Sample {
            input,
            output: None,
        });
        Guess::from_samples(&samples.collect::<Vec<_>>()).is_ok_and(|guess| {
            let draft = problem(&guess.draft().spec);
            let inputs: Vec<_> = small_inputs(&draft, 0..47).collect();
            inputs.len() > 20
                && inputs
                    .iter()
                    .all(|input| truth.validate(input, None).is_ok())
        })
    };
    let unsound = formats.iter().filter(|(_, source)| !is_sound(source));
    let unsound: Vec<_> = unsound.map(|(name, _)| name).collect();
    assert!(unsound.len() * 20 <= formats.len(), "{unsound:?}");
}

fn small_inputs(
    problem: &impl Problem,
    seeds: std::ops::Range<u64>,
) -> impl Iterator<Item = String> {
    let is_small = |recipe: &_| {
        problem
            .forecast(recipe)
            .is_ok_and(|scale| scale.size <= MAX_SIZE)
    };
    let recipes = seeds.map(recipe).filter(is_small);
    recipes.filter_map(|recipe| problem.generate(&recipe).ok())
}

//! The built-in problems, through the interface that the commands use.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
#[path = "../skips/mod.rs"]
mod skips;

mod designed_tests;
mod enumeration;
mod explanations;
mod plain;
mod reading;
mod references;
mod shrinking;
mod standalone_validators;
mod strategies;

use whittle_checkers::builtin::{Input, Layout};
use whittle_generators::{Problem, Recipe, builtin, builtin_names};

const MAZE_SAMPLE: &str = "7
#####################
###O11###...###M13###
###......O22......###
###...######M22######
###BBB###M31###M11###
###...O32...M33O31###
#####################
";

fn problem(name: &str) -> Box<dyn Problem> {
    builtin(name).unwrap()
}

fn problems() -> impl Iterator<Item = (&'static str, Box<dyn Problem>)> {
    builtin_names().map(|name| (name, problem(name)))
}

/// An empty `strategy` or `size` leaves that choice to the seed.
fn recipe(seed: u64, strategy: &str, size: &str) -> Recipe {
    Recipe {
        seed,
        strategy: (!strategy.is_empty()).then(|| strategy.into()),
        size: (!size.is_empty()).then(|| size.parse().unwrap()),
        subtask: None,
    }
}

/// The inputs of seeds 0, 1, 2 and so on.
fn inputs(name: &str, strategy: &str, size: &str) -> impl Iterator<Item = String> + use<> {
    let (problem, recipe) = (problem(name), recipe(0, strategy, size));
    (0..).map(move |seed| problem.generate(&recipe.with_seed(seed)).unwrap())
}

fn parsed<P: Input>(input: &str) -> P {
    P::parse(input, Layout::Strict).unwrap()
}

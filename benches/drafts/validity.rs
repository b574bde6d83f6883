//! How much of what one spec generates another accepts.

use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Recipe};

/// Two turns of the rotation of sizes, so that the full bounds come twice.
pub const SEEDS: u64 = 94;

pub struct Validity {
    /// A seed that gives no input counts as an invalid one.
    pub share: f64,
    pub first_fault: Option<String>,
}

pub fn generate(problem: &SpecProblem, seed: u64) -> Result<String, String> {
    let input = problem.generate(&Recipe::default().with_seed(seed));
    input.map_err(|refusal| format!("not generated: {refusal}"))
}

pub fn validity(maker: &SpecProblem, judge: &SpecProblem) -> Validity {
    let fault = |seed| {
        let input = match generate(maker, seed) {
            Ok(input) => input,
            Err(refusal) => return Some(refusal),
        };
        judge
            .validate(&input, None)
            .err()
            .map(|error| error.message)
    };
    let faults: Vec<_> = (0..SEEDS).filter_map(fault).collect();
    Validity {
        share: 1.0 - faults.len() as f64 / SEEDS as f64,
        first_fault: faults.into_iter().next(),
    }
}

pub fn validity_of_draft(spec: &str, truth: &SpecProblem) -> Validity {
    match SpecProblem::new(spec) {
        Ok(draft) => validity(&draft, truth),
        Err(error) => Validity::none(error),
    }
}

impl Validity {
    pub fn none(cause: impl ToString) -> Self {
        Self {
            share: 0.0,
            first_fault: Some(cause.to_string()),
        }
    }
}

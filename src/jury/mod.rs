//! The jury's side of a problem, with a type for each role: what makes, validates and answers an
//! input and checks an output, whether that is a built-in, a spec or the user's programs.

mod checker;
pub mod depth;
mod generator;
mod official;
mod reference;
mod validator;

use std::sync::Arc;

use whittle_generators::Problem;

use crate::event::Events;
use crate::problem::Setup;
use crate::program::BuildOptions;
use checker::Checker;
pub use checker::Complaint;
use generator::Generator;
use official::{Appointer, Official};
use reference::Reference;
pub use reference::{Answer, Attempt, Reply};
use validator::Validator;

/// The jury's side broke. No solution is to blame.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct JuryError(pub String);

/// Its programs are built when first needed.
pub struct Jury {
    pub setup: Setup,
    pub events: Events,
    pub generator: Generator,
    pub validator: Arc<Validator>,
    pub reference: Reference,
    pub checker: Checker,
}

impl Jury {
    /// `options` are the solutions'.
    pub fn new(setup: Setup, options: &BuildOptions, events: Events) -> Self {
        let appointer = Appointer {
            setup: &setup,
            options,
            events: &events,
        };
        let validator = Arc::new(Validator::new(&appointer));
        Self {
            generator: Generator::new(&appointer, validator.clone()),
            reference: Reference::new(&appointer),
            checker: Checker::new(&appointer),
            validator,
            setup,
            events,
        }
    }

    /// Every program of the jury, to build them ahead and at once.
    pub fn officials(&self) -> impl Iterator<Item = &Official> {
        (self.generator.programs.iter())
            .chain(&self.reference.program)
            .chain(&self.validator.program)
            .chain(self.checker.program())
    }

    pub fn problem(&self) -> Option<&dyn Problem> {
        self.setup.problem.as_deref()
    }

    /// Whether a wrong answer can be told from a right one.
    pub fn can_check(&self) -> bool {
        self.reference.exists() || self.checker.program().is_some()
    }
}

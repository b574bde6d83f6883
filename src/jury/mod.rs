//! The jury's side of a problem, with a type for each role: what makes, validates and answers an
//! input and checks an output, whether that is a built-in, a spec or the user's programs.

mod attempt;
mod checker;
mod depth;
mod generator;
mod official;
mod referee;
mod reference;
mod script;
mod validator;

use std::sync::Arc;

use whittle_generators::Problem;

use crate::event::Events;
use crate::problem::Setup;
use crate::program::BuildOptions;
use crate::testset::Checking;
pub use attempt::{Attempt, Reply};
pub use checker::{Checker, Complaint, DMOJ_HOST, Key, Question, Ruling, themis_names};
pub use depth::Depth;
use generator::Generator;
use official::{Appointer, Official};
pub use referee::{Finding, Handover, Hearing, Referee};
pub use reference::Answer;
use reference::Reference;
pub use script::Script;
use validator::Validator;

/// The jury's side broke. No solution is to blame.
#[derive(Debug, Clone, thiserror::Error)]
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
    /// For every task but a batch one.
    pub referee: Option<Arc<Referee>>,
    options: BuildOptions,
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
        let referee = Referee::new(&appointer).map(Arc::new);
        Self {
            generator: Generator::new(&appointer, validator.clone()),
            reference: Reference::new(&appointer, referee.clone()),
            referee,
            checker: Checker::new(&appointer, &setup.checker),
            validator,
            options: options.clone(),
            setup,
            events,
        }
    }

    /// For tests that have a checker of their own.
    pub fn other_checker(&self, checking: &Checking) -> Checker {
        Checker::new(&self.appointer(), checking)
    }

    fn appointer(&self) -> Appointer<'_> {
        Appointer {
            setup: &self.setup,
            options: &self.options,
            events: &self.events,
        }
    }

    /// Changes the format of the inputs, and keeps the programs as they are.
    pub fn describe(&mut self, problem: Arc<dyn Problem>) {
        let problem = Some(problem);
        self.validator = Arc::new(Validator {
            wants_crlf: self.validator.wants_crlf.clone(),
            problem: problem.clone(),
            program: self.validator.program.clone(),
        });
        self.generator.validator = self.validator.clone();
        self.generator.problem = problem.clone();
        self.reference.problem = problem.clone();
        self.setup.problem = problem;
    }

    /// Every program of the jury, to build them ahead and at once.
    pub fn officials(&self) -> impl Iterator<Item = &Official> {
        let referee = self.referee.as_deref();
        let is_referee = referee.is_some_and(|it| !it.is_interactor());
        (self.generator.programs.iter())
            .chain(&self.reference.program)
            .chain(self.validator.program.as_deref())
            .chain(self.checker.program().filter(|_| !is_referee))
            .chain(referee.map(|it| &it.program))
    }

    pub fn problem(&self) -> Option<&dyn Problem> {
        self.setup.problem.as_deref()
    }

    /// Completes "... too slow", for cases that a search skipped.
    pub fn slow_party(&self) -> &'static str {
        match (&self.reference.program, &self.validator.program) {
            (Some(_), Some(_)) => "the reference or the validator was",
            (None, Some(_)) => "the validator was",
            (_, None) => "the reference was",
        }
    }

    /// Fails if its rulings so far are no ground for verdicts.
    pub fn vouch(&self) -> anyhow::Result<()> {
        self.referee.iter().try_for_each(|it| it.vouch())?;
        self.checker.vouch()
    }

    /// Whether a wrong answer can be told from a right one.
    pub fn can_check(&self) -> bool {
        self.reference.exists() || self.checker.program().is_some() || self.referee.is_some()
    }
}

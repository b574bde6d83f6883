//! The jury's side of a problem: what makes, validates and answers an input and checks
//! an output, whether that is a built-in, a spec or the user's programs.

mod checker;
mod depth;
mod generator;
mod official;
mod reference;
mod validator;

use std::sync::OnceLock;

use anyhow::Result;
use whittle_generators::{Measure, Problem, Scale};

use crate::event::Events;
use crate::problem::{Checker, Protocol, Setup};
use crate::program::{BuildOptions, Sandbox};
use crate::runner::Limits;
use crate::units::{self, MIB};
pub use checker::Complaint;
pub use depth::LARGEST_BIT_MASK;
pub use official::Official;
pub use reference::{Answer, Attempt};

/// The jury's side broke. No solution is to blame.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct JuryError(pub String);

/// Its programs are built when first needed.
pub struct Jury {
    pub setup: Setup,
    pub events: Events,
    generators: Vec<Official>,
    reference: Option<Official>,
    validator: Option<Official>,
    checker: Option<Official>,
    protocol: OnceLock<Protocol>,
}

impl Jury {
    /// `options` are the solutions'; the jury's programs are trusted more and limited less.
    pub fn new(setup: Setup, options: &BuildOptions, events: Events) -> Self {
        let limits = Limits {
            time: setup.limits.time * 10,
            memory: (setup.limits.memory * 2).max(1024 * MIB),
            output: crate::files::LARGEST_FILE,
        };
        let helper_limits = Limits {
            time: limits.time.max(Limits::default().time * 10),
            ..limits
        };
        let plain = BuildOptions {
            sandbox: if options.sandbox == Sandbox::Off {
                Sandbox::Off
            } else {
                Sandbox::On
            },
            cold: options.cold,
            detect_io: false,
            ..BuildOptions::default()
        };
        let detecting = BuildOptions {
            detect_io: true,
            ..plain.clone()
        };
        let solving = BuildOptions {
            io: setup.io.clone(),
            ..detecting.clone()
        };
        let appoint = |role, named, options: &BuildOptions, limits| {
            Official::new(role, named, options.clone(), limits, events.clone())
        };
        let (checker, protocol) = match &setup.checker {
            Checker::BuiltIn(_) => (None, None),
            Checker::Program(named, protocol) => (Some(named.clone()), *protocol),
        };
        let generators = setup.generators.iter().cloned();
        Self {
            generators: generators
                .map(|named| appoint("generator", named, &detecting, helper_limits))
                .collect(),
            reference: setup
                .reference
                .clone()
                .map(|named| appoint("reference", named, &solving, limits)),
            validator: setup
                .validator
                .clone()
                .map(|named| appoint("validator", named, &plain, helper_limits)),
            checker: checker.map(|named| appoint("checker", named, &plain, helper_limits)),
            protocol: protocol.map(OnceLock::from).unwrap_or_default(),
            setup,
            events,
        }
    }

    /// Every program of the jury, to build them ahead and at once.
    pub fn officials(&self) -> impl Iterator<Item = &Official> {
        self.generators
            .iter()
            .chain(&self.reference)
            .chain(&self.validator)
            .chain(&self.checker)
    }

    pub fn problem(&self) -> Option<&dyn Problem> {
        self.setup.problem.as_deref()
    }

    /// Without a spec, an input's size is its length.
    pub fn measure(&self, input: &str) -> Measure {
        let size = input.len() as u64;
        match self.problem() {
            Some(problem) => problem.measure(input),
            None => Measure {
                scale: Scale {
                    size,
                    value_bits: 0,
                },
                label: units::counted(size, "byte"),
            },
        }
    }

    /// The valid input that a user's file holds, or why there is none.
    pub fn read_input(&self, name: &str, bytes: &[u8], subtask: Option<&str>) -> Result<String> {
        let input = self.setup.tidy(name, bytes)?;
        match self.objection(name, &input, subtask)? {
            Some(objection) => Err(anyhow::anyhow!(objection)),
            None => Ok(input),
        }
    }
}

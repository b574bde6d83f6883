//! From the PROBLEM argument and the flags that go with it to one [`Setup`].
//! Nothing is built or run here.

mod argument;
mod config;
mod folder;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use whittle_checkers::compare::{Comparer, ComparerError};
use whittle_generators::{Measure, Problem, Scale, Subtask};

use crate::program::{Io, Limits, Named};
use crate::units;
pub use folder::{CONFIG_NAME, FIXTURES, Folder, Materials};

/// All that is known of a problem.
#[derive(Default)]
pub struct Setup {
    /// Short, for packages and file names.
    pub name: String,
    /// The folder of its saved failures. It changes when old inputs may no longer be valid.
    pub key: String,
    /// A built-in or a spec. Without one, inputs are opaque text.
    pub problem: Option<Arc<dyn Problem>>,
    /// When there are any, they make the inputs in the problem's place.
    pub generators: Vec<Named>,
    pub reference: Option<Named>,
    pub validator: Option<Named>,
    pub checker: Checking,
    pub task: Task,
    pub limits: Limits,
    pub io: Option<Io>,
    pub subtasks: Vec<Subtask>,
    pub folder: Option<Folder>,
}

/// How an input is put to a solution. `judge::task` has a file for each kind.
#[derive(Debug, Clone, Default)]
pub enum Task {
    #[default]
    Batch,
}

/// How outputs are to be checked.
#[derive(Debug, Clone)]
pub enum Checking {
    BuiltIn(Comparer),
    /// With no protocol, the program's first reply shows which it speaks.
    Program(Named, Option<Protocol>),
}

/// How an external checker is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
}

impl Protocol {
    const ALL: [Self; 3] = [Self::Testlib, Self::Kattis, Self::Cms];

    /// As the prefix of `--checker` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
        }
    }
}

impl Default for Checking {
    fn default() -> Self {
        Self::BuiltIn(Comparer::default())
    }
}

impl Checking {
    pub fn parse(argument: &str, base: &Path) -> Result<Self> {
        let unknown = match argument.parse() {
            Ok(comparer) => return Ok(Self::BuiltIn(comparer)),
            Err(error @ ComparerError::BadTolerance) => bail!("checker {argument}: {error}"),
            Err(error @ ComparerError::Unknown) => error,
        };
        let stated = Protocol::ALL.into_iter().find_map(|protocol| {
            let program = argument.strip_prefix(protocol.name())?.strip_prefix(':')?;
            Some((Some(protocol), program))
        });
        let (protocol, program) = stated.unwrap_or((None, argument));
        if is_unknown_word(program, base) {
            bail!("{program} is neither a file nor a command, and {unknown}");
        }
        Ok(Self::Program(Named::parse(program, base)?, protocol))
    }
}

impl Setup {
    pub fn can_generate(&self) -> bool {
        self.problem.is_some() || !self.generators.is_empty()
    }

    /// Each generator's name for `--strategy`, and its command.
    pub fn generator_strategies(&self) -> impl Iterator<Item = (String, &str)> {
        self.generators
            .iter()
            .map(|named| (named.strategy_name(), named.name.as_str()))
    }

    pub fn check_subtask(&self, name: &str) -> Result<()> {
        let names: Vec<_> = self
            .subtasks
            .iter()
            .map(|subtask| subtask.name.as_str())
            .collect();
        match names.as_slice() {
            names if names.contains(&name) => Ok(()),
            [] => bail!("{} has no subtasks; leave out --subtask", self.name),
            names => bail!("no subtask is named {name}; there are {}", names.join(", ")),
        }
    }

    /// Statements, samples, hand-made tests and solutions. Only folders have any.
    pub fn materials(&self) -> Result<Materials> {
        let materials = self.folder.as_ref().map(Folder::materials).transpose();
        Ok(materials
            .with_context(|| format!("in the problem {}", self.name))?
            .unwrap_or_default())
    }

    /// Without a spec, an input's size is its length.
    pub fn measure(&self, input: &str) -> Measure {
        measure(self.problem.as_deref(), input)
    }
}

pub fn measure(problem: Option<&dyn Problem>, input: &str) -> Measure {
    let size = input.len() as u64;
    match problem {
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

/// A single word that names no file and no command is most likely a mistyped name.
fn is_unknown_word(argument: &str, base: &Path) -> bool {
    !argument.contains([' ', '/', '.'])
        && !base.join(argument).exists()
        && which::which(argument).is_err()
}

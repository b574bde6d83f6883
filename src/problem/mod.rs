//! From the PROBLEM argument and the flags that go with it to one [`Setup`].
//! Nothing is built or run here.

mod argument;
mod config;
mod drafted;
mod examples;
mod folder;
mod foreign;
mod lang;
mod narrow;
mod script;
mod statement_file;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use whittle_generators::{Measure, Problem, Scale, Subtask};

use crate::event::Note;
use crate::program::{Graders, Io, Limits, Named, TimeFactors};
pub use crate::testset::Task;
use crate::testset::{Checking, Files, Settings, TestSet};
use crate::units;
pub use argument::parse_spec;
pub use drafted::{Drafted, Stage};
pub use examples::{Example, Examples};
pub use folder::{CONFIG_NAME, FIXTURES, Folder, ListedSolution, Materials};
pub use foreign::with_arguments;
pub use lang::Lang;
pub use script::ScriptLine;
pub use statement_file::StatementFile;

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
    pub graders: Graders,
    pub limits: Limits,
    pub time_factors: TimeFactors,
    pub io: Option<Io>,
    pub subtasks: Vec<Subtask>,
    /// By the subtask's name. One that has none goes by its bounds alone.
    pub subtask_rules: BTreeMap<String, SubtaskRules>,
    pub folder: Option<Folder>,
    /// Set when `problem` has been narrowed by `--where`.
    pub narrowing: Option<narrow::Narrowing>,
    /// The files of the package that it is, or that its tests are.
    pub package: Option<Arc<Files>>,
    /// Set when it is another judge's package, whose tests are the only ones.
    pub tests: Option<Arc<TestSet>>,
    /// What the user should be told of it.
    pub notes: Vec<Note>,
    /// Set when `problem` is a guess.
    pub drafted: Option<Drafted>,
    /// The samples that it was guessed from.
    pub examples: Vec<Example>,
}

/// What a subtask is, beyond its bounds.
#[derive(Debug, Clone, Default)]
pub struct SubtaskRules {
    /// Earlier subtasks. If no subtask says, the bounds show whether they nest.
    pub includes: Option<Vec<String>>,
    /// Whether it takes only the tests that name it.
    pub is_closed: bool,
}

impl Setup {
    /// Takes what stands beside a judge's tests.
    pub fn adopt(&mut self, settings: &Settings) {
        let settings = settings.clone();
        self.name = settings.name.unwrap_or_else(|| self.name.clone());
        let least_time = settings.timing.map(|timing| timing.step);
        self.limits.time = (settings.time_limit.or(least_time)).unwrap_or(self.limits.time);
        self.limits.output = settings.output_limit.unwrap_or(self.limits.output);
        self.reference = self.reference.take().or(settings.reference);
        self.limits.memory = settings.memory_limit.unwrap_or(self.limits.memory);
        self.io = settings.io.or(self.io.take());
        self.checker = settings.checker.unwrap_or_else(|| self.checker.clone());
        self.package = settings.package;
        self.task = settings.task.unwrap_or_else(|| self.task.clone());
        self.graders = settings.graders.unwrap_or_else(|| self.graders.clone());
    }

    pub fn can_generate(&self) -> bool {
        self.problem.is_some() || !self.generators.is_empty()
    }

    /// The error for a problem that cannot generate.
    pub fn lack_of_inputs(&self) -> String {
        match &self.folder {
            Some(folder) => folder.lack_of_inputs(),
            None => format!("{} has no spec and no generator; give --spec", self.name),
        }
    }

    /// Whether an input that the problem makes may yet be no valid one.
    pub fn guesses_inputs(&self) -> bool {
        self.drafted.is_some() && self.generators.is_empty()
    }

    /// The spec in use; a built-in has none.
    pub fn spec(&self) -> Option<String> {
        let is_built_in = self
            .folder
            .as_ref()
            .is_some_and(|it| it.built_in_name().is_some());
        Some(
            self.problem
                .as_ref()
                .filter(|_| !is_built_in)?
                .input_format(),
        )
    }

    /// Each generator's name for `--strategy`, and its command.
    pub fn generator_strategies(&self) -> impl Iterator<Item = (String, &str)> {
        self.generators
            .iter()
            .map(|named| (named.strategy_name(), named.name.as_str()))
    }

    pub fn subtask_at(&self, name: &str) -> Option<usize> {
        self.subtasks.iter().position(|it| it.name == name)
    }

    pub fn is_closed(&self, subtask: &str) -> bool {
        (self.subtask_rules.get(subtask)).is_some_and(|rules| rules.is_closed)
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

    /// Statements, samples, hand-made tests and solutions. Only folders and packages have any.
    pub fn materials(&self) -> Result<Materials> {
        let own = self.folder.as_ref().map(Folder::materials);
        let materials = own.or_else(|| self.package.as_deref().map(foreign::materials));
        Ok(materials
            .transpose()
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
            dimensions: vec![size],
            label: units::counted(size, "byte"),
        },
    }
}

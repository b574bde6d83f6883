//! From the PROBLEM argument and the flags that go with it to one [`Setup`].
//! Nothing is built or run here.

mod argument;
mod config;
mod folder;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use whittle_checkers::compare::{Comparer, ComparerError};
use whittle_generators::{Problem, Subtask};

use crate::program::{Io, Source, is_source};
use crate::runner::Limits;
use crate::{excerpt, files};
pub use folder::{CONFIG_NAME, FIXTURES, Folder, Materials};

/// All that is known of a problem.
#[derive(Default)]
pub struct Setup {
    /// Short, for packages and file names.
    pub name: String,
    /// The folder of its saved failures. It changes when old inputs may no longer be valid.
    pub key: String,
    /// A built-in or a spec. Without one, inputs are opaque text.
    pub problem: Option<Box<dyn Problem>>,
    /// When there are any, they make the inputs in the problem's place.
    pub generators: Vec<Named>,
    pub reference: Option<Named>,
    pub validator: Option<Named>,
    pub checker: Checker,
    pub limits: Limits,
    pub io: Option<Io>,
    pub subtasks: Vec<Subtask>,
    pub folder: Option<Folder>,
}

/// A program, with the name that the user gave it.
#[derive(Debug, Clone)]
pub struct Named {
    pub name: String,
    pub source: Source,
}

impl Named {
    /// `base` is the folder that file names start from.
    pub fn parse(argument: &str, base: &Path) -> Result<Self> {
        Ok(Self {
            name: argument.to_owned(),
            source: Source::parse(argument, base)?,
        })
    }

    /// The stem of a generator's script: `tree` for `python3 gens/tree.py {seed}`.
    pub fn strategy_name(&self) -> String {
        let mut words = self.name.split(' ').map(Path::new);
        let script = words.clone().find(|word| is_source(word));
        files::stem_of(script.or(words.next()).unwrap_or(Path::new("")))
    }
}

#[derive(Debug, Clone)]
pub enum Checker {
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

impl Default for Checker {
    fn default() -> Self {
        Self::BuiltIn(Comparer::default())
    }
}

impl Checker {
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

    /// The valid input that a file holds, however it was saved.
    pub fn tidy(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let text = files::decode(name, bytes)?;
        match &self.problem {
            Some(problem) => problem
                .tidy(&text)
                .map_err(|error| anyhow!(excerpt::point_at(name, &text, &error))),
            None => Ok(text),
        }
    }
}

/// A single word that names no file and no command is most likely a mistyped name.
fn is_unknown_word(argument: &str, base: &Path) -> bool {
    !argument.contains([' ', '/', '.'])
        && !base.join(argument).exists()
        && which::which(argument).is_err()
}

/// The known word that `word` is most likely a slip for.
fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = known
        .into_iter()
        .map(|known| (strsim::jaro_winkler(&word, known), known));
    scored
        .filter(|&(score, _)| score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}

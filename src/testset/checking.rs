//! How outputs are to be checked, and how `--checker` and the manifest spell that.

use std::fmt;
use std::path::Path;

use anyhow::{Result, bail};
use whittle_checkers::compare::{Comparer, ComparerError};

use crate::program::Named;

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

    /// The protocol that an argument such as `testlib:check.cpp` states, and its program.
    pub fn split(argument: &str) -> (Option<Self>, &str) {
        let stated = Self::ALL.into_iter().find_map(|protocol| {
            let program = argument.strip_prefix(protocol.name())?.strip_prefix(':')?;
            Some((Some(protocol), program))
        });
        stated.unwrap_or((None, argument))
    }

    /// The argument that [`Protocol::split`] takes apart.
    pub fn before(self, program: &str) -> String {
        format!("{}:{program}", self.name())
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
        let (protocol, program) = Protocol::split(argument);
        if is_unknown_word(program, base) {
            bail!("{program} is neither a file nor a command, and {unknown}");
        }
        Ok(Self::Program(Named::parse(program, base)?, protocol))
    }
}

impl fmt::Display for Checking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(comparer) => comparer.fmt(formatter),
            Self::Program(named, None) => formatter.write_str(&named.name),
            Self::Program(named, Some(protocol)) => {
                formatter.write_str(&protocol.before(&named.name))
            }
        }
    }
}

/// A single word that names no file and no command is most likely a mistyped name.
pub fn is_unknown_word(argument: &str, base: &Path) -> bool {
    !argument.contains([' ', '/', '.'])
        && !base.join(argument).exists()
        && which::which(argument).is_err()
}

//! How outputs are to be checked, and how `--checker` and the manifest spell that.

use std::fmt;
use std::path::Path;

use anyhow::{Result, bail};
use whittle_checkers::compare::{Comparer, ComparerError};

use crate::program::Named;

#[derive(Debug, Clone, PartialEq)]
pub enum Checking {
    BuiltIn(Comparer),
    Program(CheckerProgram),
}

#[derive(Debug, Clone, PartialEq)]
pub struct CheckerProgram {
    pub named: Named,
    /// With none, its replies show which it speaks.
    pub protocol: Option<Protocol>,
    /// They follow the protocol's own. A DMOJ module takes one: its keywords as a JSON object.
    pub arguments: Vec<String>,
    /// With none, testlib's points are a fraction, unless they are above 1.
    pub unit: Option<Unit>,
}

/// How a judge reads the number in testlib's `quitp`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    /// Out of what the test is worth.
    Points,
    Percent,
    /// Out of so many, on any input. Kattis's `score.txt` is read so too.
    OutOf(f64),
}

/// How an external checker is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    Themis,
    Lemon,
    Dmoj,
}

impl CheckerProgram {
    pub fn new(named: Named, protocol: Option<Protocol>) -> Self {
        Self {
            named,
            protocol,
            arguments: Vec::new(),
            unit: None,
        }
    }
}

impl Protocol {
    /// In the order in which a checker is tried. Kattis's exit codes are like no other's, and a
    /// DMOJ module passes for a lenient checker in most protocols.
    pub const ALL: [Self; 6] = [
        Self::Kattis,
        Self::Testlib,
        Self::Cms,
        Self::Lemon,
        Self::Themis,
        Self::Dmoj,
    ];

    /// As the prefix of `--checker` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
            Self::Themis => "themis",
            Self::Lemon => "lemon",
            Self::Dmoj => "dmoj",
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
        Ok(Self::Program(CheckerProgram::new(
            Named::parse(program, base)?,
            protocol,
        )))
    }
}

impl fmt::Display for Checking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(comparer) => comparer.fmt(formatter),
            Self::Program(CheckerProgram {
                named, protocol, ..
            }) => match protocol {
                None => formatter.write_str(&named.name),
                Some(protocol) => formatter.write_str(&protocol.before(&named.name)),
            },
        }
    }
}

/// A single word that names no file and no command is most likely a mistyped name.
pub fn is_unknown_word(argument: &str, base: &Path) -> bool {
    !argument.contains([' ', '/', '.'])
        && !base.join(argument).exists()
        && which::which(argument).is_err()
}

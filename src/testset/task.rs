//! How an input is put to a solution, and how flags and `whittle.toml` spell that.

use std::fmt;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Checking, Protocol, Unit};
use crate::program::Named;

/// The most copies of a solution that talk at once, and the most runs on one test.
pub(super) const MOST_COPIES: u32 = 64;
pub(super) const MOST_RUNS: u32 = 1000;

/// `judge::task` has a file for each kind.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Task {
    /// The solution reads the whole input, and its output is checked afterwards.
    #[default]
    Batch,
    /// Only the interactor sees the input, and the solution talks with it.
    Interactive(Interaction),
    /// Kattis's multi-pass: the solution starts afresh on each input that the jury hands over.
    MultiRun {
        /// The most that the jury may ask for; at least 2.
        runs: u32,
        /// With none, each run is a batch run, and the checker hands over.
        interaction: Option<Interaction>,
    },
}

/// An interactor, and the way that it is used.
#[derive(Debug, Clone, PartialEq)]
pub struct Interaction {
    pub named: Named,
    /// With none, its replies show which it speaks.
    pub protocol: Option<InteractorProtocol>,
    /// They follow the protocol's own.
    pub arguments: Vec<String>,
    /// With none, testlib's points are a fraction, unless they are above 1.
    pub unit: Option<Unit>,
    /// Whether a built-in comparer holds a testlib interactor's log against the answer.
    /// A checker that is a program always follows.
    pub compares_log: bool,
    /// Whether a testlib interactor is given a file for its log. DMOJ's own kind is not.
    pub keeps_log: bool,
    /// CMS's `num_processes`: how many copies of the solution run at once.
    pub copies: u32,
    /// CMS's `user_io`. With none, the sources of the solution and its stub tell.
    pub wiring: Option<Wiring>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InteractorProtocol {
    Testlib,
    Kattis,
    Cms,
}

/// How a solution reaches a CMS manager.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wiring {
    Standard,
    /// Its first two arguments name the pipes from the manager and to it.
    Fifos,
}

impl Task {
    pub fn new(interaction: Option<Interaction>, runs: u32) -> Self {
        match (interaction, runs) {
            (None, ..=1) => Self::Batch,
            (Some(interaction), ..=1) => Self::Interactive(interaction),
            (interaction, runs) => Self::MultiRun { runs, interaction },
        }
    }

    pub fn interaction(&self) -> Option<&Interaction> {
        match self {
            Self::Batch => None,
            Self::Interactive(interaction) => Some(interaction),
            Self::MultiRun { interaction, .. } => interaction.as_ref(),
        }
    }

    /// Whether a right solution yields the answer file: as its output, or as an interactor's log.
    pub fn is_answered_by_solution(&self) -> bool {
        self.runs() == 1 && self.interaction().is_none_or(|it| it.compares_log)
    }

    /// The most times that a solution is run on one test.
    pub fn runs(&self) -> u32 {
        match self {
            Self::Batch | Self::Interactive(_) => 1,
            Self::MultiRun { runs, .. } => *runs,
        }
    }

    /// With no interactor, it is the checker that hands over from run to run.
    pub fn check_its_checker(&self, checker: &Checking) -> Result<()> {
        let speaks_kattis = matches!(
            checker,
            Checking::Program(it) if matches!(it.protocol, None | Some(Protocol::Kattis))
        );
        ensure!(
            self.runs() == 1 || self.interaction().is_some() || speaks_kattis,
            "several runs need a --checker in Kattis's protocol, or an --interactor, that writes \
             the next run's input to nextpass.in"
        );
        Ok(())
    }

    /// With what flags or the keys of `whittle.toml` say in place of its own.
    pub fn overlaid(&self, stated: &TaskWords, base: &Path) -> Result<Self> {
        let mut interaction = match stated.interactor {
            Some(argument) => Some(Interaction::parse(argument, base)?),
            None => self.interaction().cloned(),
        };
        if let Some(interaction) = &mut interaction {
            interaction.compares_log |= stated.has_checker;
            interaction.copies = stated.copies.unwrap_or(interaction.copies);
        }
        let runs = stated.runs.unwrap_or(self.runs());
        ensure!(
            (1..=MOST_RUNS).contains(&runs),
            "the number of runs is from 1 to {MOST_RUNS}"
        );
        if let Some(copies) = stated.copies {
            ensure!(
                (1..=MOST_COPIES).contains(&copies),
                "the number of copies is from 1 to {MOST_COPIES}"
            );
            let protocol = interaction.as_ref().map(|it| it.protocol);
            ensure!(
                copies == 1 || matches!(protocol, Some(None | Some(InteractorProtocol::Cms))),
                "only a CMS manager talks to several copies of a solution; name one with --interactor cms:PROGRAM"
            );
        }
        Ok(Self::new(interaction, runs))
    }
}

/// What the user says of a task.
pub struct TaskWords<'a> {
    pub interactor: Option<&'a str>,
    pub copies: Option<u32>,
    pub runs: Option<u32>,
    pub has_checker: bool,
}

impl Interaction {
    pub fn new(named: Named, protocol: Option<InteractorProtocol>) -> Self {
        Self {
            named,
            protocol,
            arguments: Vec::new(),
            unit: None,
            compares_log: false,
            keeps_log: true,
            copies: 1,
            wiring: None,
        }
    }

    /// An argument such as `judge.py` or `kattis:judge.cpp`.
    pub fn parse(argument: &str, base: &Path) -> Result<Self> {
        let (stated, program) = Protocol::split(argument);
        let protocol = match stated {
            None => None,
            Some(Protocol::Testlib) => Some(InteractorProtocol::Testlib),
            Some(Protocol::Kattis) => Some(InteractorProtocol::Kattis),
            Some(Protocol::Cms) => Some(InteractorProtocol::Cms),
            Some(other @ (Protocol::Themis | Protocol::Lemon | Protocol::Dmoj)) => bail!(
                "an interactor's protocol is testlib, kattis or cms, not {}",
                other.name()
            ),
        };
        Ok(Self::new(Named::parse(program, base)?, protocol))
    }
}

/// The argument that [`Interaction::parse`] reads.
impl fmt::Display for Interaction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.protocol.map(Protocol::from) {
            None => formatter.write_str(&self.named.name),
            Some(protocol) => formatter.write_str(&protocol.before(&self.named.name)),
        }
    }
}

/// An interactor gives its verdict as the same judge's checkers do.
impl From<InteractorProtocol> for Protocol {
    fn from(protocol: InteractorProtocol) -> Self {
        match protocol {
            InteractorProtocol::Testlib => Self::Testlib,
            InteractorProtocol::Kattis => Self::Kattis,
            InteractorProtocol::Cms => Self::Cms,
        }
    }
}

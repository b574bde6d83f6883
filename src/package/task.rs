//! What a package holds for a task that is not plain batch, and which formats can hold it.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::design::Design;
use super::formats::Format;
use super::programs::{Language, OwnChecker, SourceFile};
use super::{checker, samples};
use crate::files;
use crate::judge::Solution;
use crate::jury::{Attempt, Jury};
use crate::program::{Transcript, is_source};
use crate::testset::{Checking, Protocol, Wiring};

/// On how many tests a right solution is tried without the answer file.
const ANSWER_TRIALS: usize = 5;

pub struct ShippedTask {
    pub interactor: Option<ShippedInteractor>,
    /// The most times that a solution is run on one test.
    pub runs: u32,
    /// Sources in any language, and headers.
    pub graders: Vec<SourceFile>,
    /// The header among them that a solution gets without asking.
    pub signature: Option<String>,
    /// What a right solution and the jury say on each sample, where they take turns.
    pub conversations: Vec<Option<Transcript>>,
}

pub struct ShippedInteractor {
    pub program: OwnChecker,
    pub path: PathBuf,
    /// Of the solution, running at once.
    pub copies: u32,
    pub wiring: Wiring,
    /// Whether the checker reads its log afterwards.
    pub is_followed: bool,
    pub needs_answer: bool,
}

impl ShippedTask {
    /// `right` is a solution that passes the tests.
    pub fn examine(jury: &Jury, design: &Design, right: Option<&Solution>) -> Result<Self> {
        let graders = &jury.setup.graders;
        let sources = graders.files.iter().map(|it| SourceFile::read_alone(it));
        let mut task = Self {
            interactor: None,
            conversations: samples::conversations(jury, &design.tests, right)?,
            runs: jury.setup.task.runs(),
            graders: sources.collect::<Result<_>>()?,
            signature: graders.signature.as_deref().map(files::name_of),
        };
        let Some(interaction) = jury.setup.task.interaction() else {
            return Ok(task);
        };
        let shown = jury.referee.as_ref().and_then(|referee| referee.protocol());
        let protocol = Protocol::from(shown.context(
            "with no solution to try it on, the interactor must have its protocol stated, as in testlib:judge.cpp",
        )?);
        let (mut program, path) = checker::own(
            &interaction.named,
            protocol,
            &interaction.arguments,
            interaction.unit,
        )?;
        program.keeps_log &= interaction.keeps_log;
        let has_stub =
            protocol == Protocol::Cms && task.graders.iter().any(|it| it.text.contains("argv"));
        let has_checker = matches!(jury.setup.checker, Checking::Program(_));
        task.interactor = Some(ShippedInteractor {
            program,
            path,
            copies: interaction.copies,
            wiring: interaction.wiring.unwrap_or(match has_stub {
                true => Wiring::Fifos,
                false => Wiring::Standard,
            }),
            is_followed: protocol == Protocol::Testlib && (has_checker || interaction.compares_log),
            needs_answer: protocol != Protocol::Cms && needs_answer(jury, design, right),
        });
        Ok(task)
    }

    /// The graders that are compiled or run, without the files that they use.
    pub fn grader_sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.graders.iter().filter(|it| is_source(it.name.as_ref()))
    }

    pub fn grader_headers(&self) -> impl Iterator<Item = &SourceFile> {
        self.graders
            .iter()
            .filter(|it| !is_source(it.name.as_ref()))
    }

    /// The one C or C++ source, for a judge that takes no other.
    pub fn native_grader(&self) -> Option<&SourceFile> {
        let only = |is_wanted: fn(&&SourceFile) -> bool| match Vec::from_iter(
            self.grader_sources().filter(is_wanted),
        )[..]
        {
            [source] => Some(source),
            _ => None,
        };
        only(|it| it.language() == Language::Cpp).or(only(|it| it.is_native()))
    }

    /// Whether the checker has any part in a verdict.
    pub fn uses_checker(&self) -> bool {
        self.interactor.as_ref().is_none_or(|it| it.is_followed)
    }

    pub fn ensure_fits(&self, format: Format) -> Result<()> {
        match self.obstacle(format) {
            None => Ok(()),
            Some(why) => {
                let formats = <Format as clap::ValueEnum>::value_variants().iter();
                let fitting = formats.filter(|it| self.obstacle(**it).is_none());
                let advice = match Vec::from_iter(fitting.map(|it| it.name())).join(", ") {
                    none if none.is_empty() => "no format can".into(),
                    fitting => format!("these can: {fitting}"),
                };
                bail!(
                    "the format {} cannot hold this task: {why}; {advice}",
                    format.name()
                )
            }
        }
    }

    fn obstacle(&self, format: Format) -> Option<&'static str> {
        let of_interactor = self.interactor.as_ref().and_then(|it| it.obstacle(format));
        of_interactor
            .or_else(|| self.obstacle_to_runs(format).filter(|_| self.runs > 1))
            .or_else(|| {
                self.obstacle_to_graders(format)
                    .filter(|_| !self.graders.is_empty())
            })
    }

    fn obstacle_to_runs(&self, format: Format) -> Option<&'static str> {
        let protocol = self.interactor.as_ref().map(|it| it.program.protocol);
        match format {
            Format::Kattis2025 if protocol.is_none_or(|it| it == Protocol::Kattis) => None,
            Format::Kattis2025 => {
                Some("only an interactor in Kattis's protocol can hand over from run to run there")
            }
            Format::Domjudge | Format::Hydro if protocol.is_none() => None,
            Format::Domjudge | Format::Hydro => {
                Some("its several runs are written only without an interactor")
            }
            Format::Plain
            | Format::Kattis
            | Format::Polygon
            | Format::Dmoj
            | Format::Themis
            | Format::Cms => Some("it runs a solution only once on a test"),
        }
    }

    fn obstacle_to_graders(&self, format: Format) -> Option<&'static str> {
        let mut endings = Vec::from_iter(self.grader_sources().map(SourceFile::extension));
        endings.sort();
        match format {
            Format::Kattis | Format::Kattis2025 | Format::Polygon => None,
            Format::Cms if endings.is_empty() || endings.windows(2).any(|it| it[0] == it[1]) => {
                Some("it takes a grader of one source file for each language")
            }
            Format::Cms => None,
            Format::Dmoj if self.interactor.is_some() => {
                Some("it takes an interactor or a grader, and not both")
            }
            Format::Dmoj if self.native_grader().is_none() || self.grader_headers().count() > 1 => {
                Some("its grader is one C or C++ source, with at most one header")
            }
            Format::Dmoj => None,
            Format::Plain | Format::Domjudge | Format::Themis | Format::Hydro => {
                Some("it joins no grader to a solution")
            }
        }
    }
}

impl ShippedInteractor {
    fn obstacle(&self, format: Format) -> Option<&'static str> {
        Some(match format {
            Format::Plain | Format::Themis => "it has no interactive tasks",
            _ if self.is_followed && format != Format::Polygon => {
                "it calls no checker after an interactor; have the interactor give the verdict"
            }
            Format::Cms if self.needs_answer => {
                "it gives a manager no answer file, and this interactor needs one"
            }
            Format::Cms => return None,
            _ if self.copies > 1 => "it runs only one copy of a solution",
            _ if self.wiring == Wiring::Fifos => {
                "it gives a solution no FIFOs, only its standard streams"
            }
            _ => return None,
        })
    }
}

/// Whether a right solution stops passing when the answer files are empty.
fn needs_answer(jury: &Jury, design: &Design, right: Option<&Solution>) -> bool {
    let is_filled = |answer: &[u8]| !answer.trim_ascii().is_empty();
    let filled = design
        .tests
        .iter()
        .filter(|it| it.answer.bytes().is_ok_and(|it| is_filled(&it)));
    filled.take(ANSWER_TRIALS).any(|test| {
        let passes = |solution: &Solution| {
            let input = test.input.bytes().ok()?;
            let judgement = solution
                .judge(jury, &input, Some(b""), Attempt::COLD)
                .ok()?;
            Some(judgement.fraction > 0.0)
        };
        right.and_then(passes) != Some(true)
    })
}

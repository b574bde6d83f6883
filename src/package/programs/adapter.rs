//! Checkers, interactors and validators, put behind an adapter that speaks the judge's protocol.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use whittle_checkers::compare::{Breaks, Comparer, Rules, Spaces};

use super::{Language, SourceFile, defines, file_names};
use crate::jury::DMOJ_HOST;
use crate::testset::Protocol;

/// The last line of `adapter.cpp`.
const PROGRAM_MARK: &str = "// The program itself.\n";

/// Who calls the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller<'a> {
    Kattis(Credit),
    Dmoj,
    /// testlib's protocol, or Kattis's once the package is converted.
    Polygon(Credit),
    Cms,
    Hydro(Credit),
    /// With the names of a test's input and output files.
    Themis(&'a str, &'a str),
}

/// How a judge is told of partial credit. The adapters know these by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Credit {
    /// It counts as a wrong answer.
    Lost,
    /// In `score.txt`, out of the points that follow the argument `--worth`; without it, as the next.
    Points,
    /// In `score_multiplier.txt`.
    Multiplier,
    /// As testlib's `points`, out of 100.
    Percent,
    /// As COCI's `partial 1/2`.
    Ratio,
    /// From 0 to 1, on stdout.
    Fraction,
}

pub enum ShippedChecker {
    BuiltIn(Comparer),
    /// With its file.
    Program(OwnChecker, PathBuf),
}

/// A program of the user's that gives verdicts: a checker, or an interactor.
pub struct OwnChecker {
    pub source: SourceFile,
    pub protocol: Protocol,
    /// They follow the protocol's own.
    pub arguments: Vec<String>,
    /// Whether a testlib interactor is given a file for its log.
    pub keeps_log: bool,
    /// What it gives every right answer, if it counts in points.
    pub full_points: Option<f64>,
    /// The names under which it may look for the input and the outputs, if it is Themis's.
    pub themis_names: [BTreeSet<String>; 2],
}

pub enum ShippedValidator {
    /// One of Whittle's, which exits 42 or 43.
    Standalone(SourceFile),
    /// The user's, in either protocol.
    Own {
        source: SourceFile,
        path: PathBuf,
        arguments: Vec<String>,
    },
}

/// The adapters know these by name.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Purpose {
    Checking,
    Validating,
    Interacting,
}

impl Caller<'_> {
    fn protocol_and_credit(self) -> (&'static str, Credit) {
        match self {
            Self::Kattis(credit) => ("kattis", credit),
            Self::Polygon(credit) => ("testlib", credit),
            Self::Dmoj => ("testlib", Credit::Ratio),
            Self::Cms => ("cms", Credit::Fraction),
            Self::Hydro(credit) => ("hydro", credit),
            Self::Themis(..) => ("themis", Credit::Fraction),
        }
    }
}

impl ShippedChecker {
    /// A program that gives Whittle's verdicts and fractions when `caller` runs it.
    pub fn for_caller(&self, caller: Caller<'_>) -> Result<SourceFile> {
        match self {
            Self::BuiltIn(comparer) if caller == Caller::Dmoj => Ok(comparing(*comparer)),
            Self::BuiltIn(comparer) => {
                OwnChecker::new(comparing(*comparer), Protocol::Testlib).adapted(caller)
            }
            Self::Program(own, _) if own.serves(caller) => Ok(own.source.clone()),
            Self::Program(own, _) => own.adapted(caller),
        }
    }

    /// For a task of several runs, where Kattis's feedback folder must reach the checker.
    pub fn handing_over(&self, credit: Credit) -> Result<SourceFile> {
        match self {
            Self::Program(own, _) if own.protocol == Protocol::Kattis => {
                own.interacting(Caller::Kattis(credit))
            }
            _ => bail!(
                "a package can hand over from run to run only by a checker in Kattis's protocol"
            ),
        }
    }

    /// As `--checker` spells it. Some of other judges' comparisons have no name.
    pub fn name(&self) -> Option<String> {
        let named = self
            .comparer()
            .filter(|it| !matches!(it, Comparer::Custom(_)));
        named.map(|comparer| comparer.to_string())
    }

    /// For one with no name: a source that `--checker` can take alone, and its protocol.
    pub fn standalone(&self, runs: u32) -> Result<Option<(SourceFile, Protocol)>> {
        Ok(match self {
            Self::Program(own, _) if runs > 1 => Some(own.standalone_interactor()?),
            Self::Program(own, _) => Some(own.standalone(Purpose::Checking)?),
            Self::BuiltIn(it @ Comparer::Custom(_)) => Some((comparing(*it), Protocol::Testlib)),
            Self::BuiltIn(_) => None,
        })
    }

    pub fn comparer(&self) -> Option<Comparer> {
        match self {
            Self::BuiltIn(comparer) => Some(*comparer),
            Self::Program(..) => None,
        }
    }

    /// False when it surely gives all or nothing.
    pub fn may_give_fractions(&self) -> bool {
        match self {
            Self::BuiltIn(it) => it.rules().is_some_and(|rules| rules.credit_by_line),
            Self::Program(own, _) => own.may_give_fractions(),
        }
    }
}

impl OwnChecker {
    /// A source that is already behind an adapter is taken out of it, since two cannot stack.
    pub fn new(source: SourceFile, protocol: Protocol) -> Self {
        Self::within(&source).unwrap_or(Self {
            source,
            protocol,
            arguments: Vec::new(),
            keeps_log: true,
            full_points: None,
            themis_names: Default::default(),
        })
    }

    /// The program behind the C++ adapter that this source begins with, if it does.
    pub fn within(source: &SourceFile) -> Option<Self> {
        let is_adapted = source.text.starts_with("#define WHITTLE_");
        let (adapter, text) = source
            .text
            .split_once(PROGRAM_MARK)
            .filter(|_| is_adapted)?;
        let settings = adapter
            .lines()
            .map_while(|it| it.strip_prefix("#define WHITTLE_")?.split_once(' '));
        let settings = BTreeMap::from_iter(settings);
        let texts = |name: &str| {
            let list = format!("[{}]", settings.get(name).unwrap_or(&""));
            let list: Vec<Value> = serde_json::from_str(&list).unwrap_or_default();
            Vec::from_iter(list.iter().filter_map(Value::as_str).map(String::from))
        };
        let protocol = settings.get("PROGRAM")?.to_lowercase();
        Some(Self {
            source: SourceFile::new(&source.name, text.into()),
            protocol: Protocol::ALL.into_iter().find(|it| it.name() == protocol)?,
            arguments: texts("ARGUMENTS"),
            keeps_log: settings.get("KEEPS_LOG") != Some(&"false"),
            full_points: settings
                .get("FULL_POINTS")?
                .parse()
                .ok()
                .filter(|&it| it > 0.0),
            themis_names: [BTreeSet::from_iter(texts("TEST_INPUT")), BTreeSet::new()],
        })
    }

    /// A Kattis checker cannot give one without naming a file for it.
    pub fn may_give_fractions(&self) -> bool {
        let names = |file| self.source.text.contains(file);
        self.protocol != Protocol::Kattis || names("score.txt") || names("score_multiplier")
    }

    /// Whether its protocol is all that a caller must know of it.
    pub fn is_plain(&self) -> bool {
        self.arguments.is_empty() && self.keeps_log && self.full_points.is_none()
    }

    fn standalone(&self, purpose: Purpose) -> Result<(SourceFile, Protocol)> {
        if self.is_plain() {
            return Ok((self.source.clone(), self.protocol));
        }
        let adapted = self.behind_adapter(purpose, Caller::Kattis(Credit::Multiplier))?;
        Ok((adapted, Protocol::Kattis))
    }

    /// A source that `--interactor` can take alone, and its protocol.
    pub fn standalone_interactor(&self) -> Result<(SourceFile, Protocol)> {
        self.standalone(Purpose::Interacting)
    }

    /// As an interactor that gives Whittle's verdicts and fractions when `caller` runs it.
    pub fn interacting(&self, caller: Caller<'_>) -> Result<SourceFile> {
        match (self.protocol, caller) {
            (Protocol::Cms, Caller::Cms) if self.source.language() == Language::Python => {
                Ok(self.source.as_script())
            }
            _ if self.serves(caller) => Ok(self.source.clone()),
            _ => self.behind_adapter(Purpose::Interacting, caller),
        }
    }

    /// Whether the caller can take it as it was written.
    fn serves(&self, caller: Caller<'_>) -> bool {
        let language = self.source.language();
        match (self.protocol, caller) {
            _ if !self.arguments.is_empty() => false,
            (Protocol::Kattis, Caller::Kattis(_)) => !self.may_give_fractions(),
            (Protocol::Cms, Caller::Cms) => self.source.is_native(),
            (Protocol::Themis, Caller::Themis(..)) => language != Language::Python,
            (Protocol::Dmoj, Caller::Dmoj) => true,
            _ => false,
        }
    }

    pub fn adapted(&self, caller: Caller<'_>) -> Result<SourceFile> {
        self.behind_adapter(Purpose::Checking, caller)
    }

    fn behind_adapter(&self, purpose: Purpose, caller: Caller<'_>) -> Result<SourceFile> {
        let role = match purpose {
            Purpose::Checking => "checker",
            Purpose::Validating => "validator",
            Purpose::Interacting => "interactor",
        };
        let takes_python = !matches!(caller, Caller::Polygon(_) | Caller::Themis(..));
        let (extension, text) = match self.source.language() {
            Language::Cpp => ("cpp", self.in_cpp(purpose, caller)),
            Language::Python if takes_python => ("py", self.in_python(purpose, caller)),
            Language::Python | Language::Other => bail!(
                "this format cannot call the {role} {}; write it in C++{}",
                self.source.name,
                if takes_python { " or Python" } else { "" }
            ),
        };
        Ok(SourceFile::new(&format!("{role}.{extension}"), text))
    }

    fn in_cpp(&self, purpose: Purpose, caller: Caller<'_>) -> String {
        let (judge, credit) = caller.protocol_and_credit();
        let (input, output) = match caller {
            Caller::Themis(input, output) => (input, output),
            _ => ("", ""),
        };
        let uses_streams = self.protocol != Protocol::Testlib;
        let test_input = self.themis_names[0].iter().min_by_key(|name| name.len());
        let arguments =
            String::from_iter(self.arguments.iter().map(|it| format!("{}, ", json!(it))));
        let settings = [
            ("WHITTLE_PURPOSE", format!("{purpose:?}")),
            ("WHITTLE_ARGUMENTS", arguments + "0"),
            ("WHITTLE_KEEPS_LOG", self.keeps_log.to_string()),
            ("WHITTLE_PROGRAM", self.protocol.name().to_uppercase()),
            ("WHITTLE_JUDGE", judge.to_uppercase()),
            ("WHITTLE_CREDIT", format!("{credit:?}")),
            (
                "WHITTLE_FULL_POINTS",
                format!("{:?}", self.full_points.unwrap_or(0.0)),
            ),
            ("WHITTLE_STREAMS", uses_streams.to_string()),
            (
                "WHITTLE_TEST_INPUT",
                json!(test_input.map_or("", |it| it)).to_string(),
            ),
        ];
        defines(&settings)
            + &file_names(input, output)
            + include_str!("adapter.cpp")
            + &self.source.text
    }

    fn in_python(&self, purpose: Purpose, caller: Caller<'_>) -> String {
        let (judge, credit) = caller.protocol_and_credit();
        let (source, module) = match self.protocol {
            Protocol::Dmoj => (DMOJ_HOST, &*self.source.text),
            _ => (&*self.source.text, ""),
        };
        let settings = json!({
            "purpose": format!("{purpose:?}"),
            "arguments": self.arguments,
            "keeps_log": self.keeps_log,
            "program": self.protocol.name(),
            "judge": judge,
            "credit": format!("{credit:?}"),
            "full_points": self.full_points.unwrap_or(0.0),
            "themis_names": self.themis_names,
            "source": source,
            "module": module,
        });
        // A JSON string is also a Python one.
        let literal = json!(settings.to_string()).to_string();
        include_str!("adapter.py").replacen(r#""{}""#, &literal, 1)
    }
}

impl ShippedValidator {
    /// For a judge that insists on a validator when the problem has none.
    pub fn of_layout() -> Self {
        Self::Standalone(SourceFile::new(
            "layout.cpp",
            include_str!("layout.cpp").into(),
        ))
    }

    pub fn for_caller(&self, caller: Caller<'_>) -> Result<SourceFile> {
        match (self, caller) {
            (Self::Standalone(source), Caller::Kattis(_)) => Ok(source.clone()),
            (Self::Standalone(source), _) => validating(source, &[], caller),
            (
                Self::Own {
                    source, arguments, ..
                },
                _,
            ) => validating(source, arguments, caller),
        }
    }
}

fn validating(source: &SourceFile, arguments: &[String], caller: Caller<'_>) -> Result<SourceFile> {
    let mut program = OwnChecker::new(source.clone(), Protocol::Testlib);
    program.arguments.extend_from_slice(arguments);
    program.behind_adapter(Purpose::Validating, caller)
}

fn comparing(comparer: Comparer) -> SourceFile {
    let rules = comparer.rules().unwrap_or(match comparer {
        Comparer::UnorderedLines => Rules::of_lines(Breaks::BetweenFilled, Spaces::None),
        _ => Rules::default(),
    });
    let tolerance = |it: Option<f64>| format!("{:e}", it.unwrap_or(-1.0));
    let settings = [
        ("BREAKS", format!("Breaks::{:?}", rules.breaks)),
        ("SPACES", format!("Spaces::{:?}", rules.spaces)),
        ("ANY_CASE", rules.any_case.to_string()),
        ("ANY_ORDER", comparer.rules().is_none().to_string()),
        ("ABSOLUTE_ERROR", tolerance(rules.absolute)),
        ("RELATIVE_ERROR", tolerance(rules.relative)),
        ("CREDIT_BY_LINE", rules.credit_by_line.to_string()),
    ];
    SourceFile::new(
        "checker.cpp",
        defines(&settings) + include_str!("compare.cpp"),
    )
}

//! Checkers and validators, put behind an adapter that speaks the judge's protocol.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde_json::json;
use whittle_checkers::compare::Comparer;

use super::{Language, SourceFile, defines, file_names};
use crate::jury::DMOJ_HOST;
use crate::testset::Protocol;

/// Who calls a checker or a validator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller<'a> {
    Kattis(Credit),
    Dmoj,
    /// testlib's protocol, or Kattis's once the package is converted.
    Polygon(Credit),
    Cms,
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
    Program(OwnChecker),
}

pub struct OwnChecker {
    pub source: SourceFile,
    pub protocol: Protocol,
    /// What it gives every right answer, if it counts in points.
    pub full_points: Option<f64>,
    /// The names under which it may look for the input and the outputs, if it is Themis's.
    pub themis_names: [BTreeSet<String>; 2],
}

pub enum ShippedValidator {
    /// One of Whittle's, which exits 42 or 43.
    Standalone(SourceFile),
    /// The user's, in either protocol.
    Own(SourceFile),
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Checking,
    Validating,
}

impl Caller<'_> {
    fn protocol_and_credit(self) -> (Protocol, Credit) {
        match self {
            Self::Kattis(credit) => (Protocol::Kattis, credit),
            Self::Polygon(credit) => (Protocol::Testlib, credit),
            Self::Dmoj => (Protocol::Testlib, Credit::Ratio),
            Self::Cms => (Protocol::Cms, Credit::Fraction),
            Self::Themis(..) => (Protocol::Themis, Credit::Fraction),
        }
    }
}

impl ShippedChecker {
    /// A program that gives Whittle's verdicts and fractions when `caller` runs it.
    pub fn for_caller(&self, caller: Caller<'_>) -> Result<SourceFile> {
        match self {
            Self::BuiltIn(comparer) if caller == Caller::Dmoj => Ok(comparing(*comparer)),
            Self::BuiltIn(comparer) => OwnChecker::of_testlib(comparing(*comparer)).adapted(caller),
            Self::Program(own) if own.serves(caller) => Ok(own.source.clone()),
            Self::Program(own) => own.adapted(caller),
        }
    }

    pub fn comparer(&self) -> Option<Comparer> {
        match self {
            Self::BuiltIn(comparer) => Some(*comparer),
            Self::Program(_) => None,
        }
    }

    /// False when it surely gives all or nothing.
    pub fn may_give_fractions(&self) -> bool {
        match self {
            Self::BuiltIn(_) => false,
            Self::Program(own) => own.may_give_fractions(),
        }
    }
}

impl OwnChecker {
    fn of_testlib(source: SourceFile) -> Self {
        Self {
            source,
            protocol: Protocol::Testlib,
            full_points: None,
            themis_names: Default::default(),
        }
    }

    /// A Kattis checker cannot give one without naming a file for it.
    fn may_give_fractions(&self) -> bool {
        let names = |file| self.source.text.contains(file);
        self.protocol != Protocol::Kattis || names("score.txt") || names("score_multiplier")
    }

    /// Whether the caller can take it as it was written.
    fn serves(&self, caller: Caller<'_>) -> bool {
        let language = self.source.language();
        match (self.protocol, caller) {
            (Protocol::Kattis, Caller::Kattis(_)) => !self.may_give_fractions(),
            (Protocol::Cms, Caller::Cms) => {
                language == Language::Cpp || self.source.extension() == "c"
            }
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
        let settings = [
            (
                "WHITTLE_VALIDATOR",
                (purpose == Purpose::Validating).to_string(),
            ),
            ("WHITTLE_PROGRAM", self.protocol.name().to_uppercase()),
            ("WHITTLE_JUDGE", judge.name().to_uppercase()),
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
            "validator": purpose == Purpose::Validating,
            "program": self.protocol.name(),
            "judge": judge.name(),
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
            (Self::Standalone(source) | Self::Own(source), _) => {
                OwnChecker::of_testlib(source.clone()).behind_adapter(Purpose::Validating, caller)
            }
        }
    }
}

fn comparing(comparer: Comparer) -> SourceFile {
    let name = comparer.to_string();
    let (rule, tolerance) = name.split_once(':').unwrap_or((&name, "0"));
    let settings = [
        ("RULE", json!(rule).to_string()),
        ("TOLERANCE", tolerance.into()),
    ];
    SourceFile::new(
        "checker.cpp",
        defines(&settings) + include_str!("compare.cpp"),
    )
}

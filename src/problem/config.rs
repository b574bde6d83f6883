//! The keys of `whittle.toml`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use whittle_checkers::InputError;
use whittle_checkers::text::nearest;

use crate::program::{Io, TimeFactors};
use crate::units;
use crate::verdict::Verdict;

/// The newest version of the file that this release reads.
const FORMAT: i64 = 1;

/// What word processors, web pages and Windows leave in a line, and what to do about it.
const LEFTOVERS: [(&str, &str); 5] = [
    ("“", "use straight quotes: \""),
    ("”", "use straight quotes: \""),
    ("\u{a0}", "retype the no-break space as a plain one"),
    ("```", "delete the ``` lines, which belong to Markdown"),
    ("\\", "write paths with /, not \\"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    #[serde(rename = "format")]
    _format: i64,
    pub name: Option<String>,
    pub source: Option<String>,
    pub author: Option<String>,
    pub builtin: Option<String>,
    pub spec: Option<String>,
    #[serde(default)]
    pub generators: Vec<String>,
    #[serde(default)]
    pub script: Lines,
    pub reference: Option<String>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub copies: Option<u32>,
    pub runs: Option<u32>,
    #[serde(default, alias = "graders", deserialize_with = "one_or_more")]
    pub grader: Vec<String>,
    pub validator: Option<String>,
    #[serde(default, deserialize_with = "time")]
    pub time_limit: Option<Duration>,
    #[serde(default)]
    pub time_factor: TimeFactors,
    #[serde(default, deserialize_with = "memory")]
    pub memory_limit: Option<u64>,
    #[serde(default, deserialize_with = "io")]
    pub io: Option<Io>,
    pub samples: Option<String>,
    pub tests: Option<String>,
    #[serde(default)]
    pub harden: bool,
    #[serde(default)]
    pub statements: BTreeMap<String, String>,
    #[serde(default)]
    pub subtasks: Vec<SubtaskEntry>,
    #[serde(default)]
    pub solutions: Vec<SolutionEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SubtaskEntry {
    pub name: Spanned<String>,
    pub points: u32,
    #[serde(default)]
    pub bounds: String,
    pub includes: Option<Vec<Spanned<String>>>,
    pub text: Option<Prose>,
    #[serde(default)]
    pub script: Lines,
    pub generate: Option<bool>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "write a list of lines, or one string that holds them"
)]
pub enum Lines {
    List(Vec<String>),
    Block(String),
}

/// Markdown for the statement.
#[derive(Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "write a string, or one for each language: text.en = '...'"
)]
pub enum Prose {
    Shared(String),
    ByLanguage(BTreeMap<String, String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolutionEntry {
    pub file: String,
    pub verdict: Verdict,
    pub passes: Option<Spanned<Vec<Spanned<String>>>>,
    pub partial: Option<bool>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        check_format(text)?;
        let config: Self = toml::from_str(text).map_err(|error| place(text, &error))?;
        config.check_subtasks(text)?;
        config.check_solutions(text)?;
        Ok(config)
    }

    fn check_subtasks(&self, text: &str) -> Result<(), InputError> {
        for (index, subtask) in self.subtasks.iter().enumerate() {
            let name = subtask.name.get_ref();
            let refuse = |why| Err(InputError::at(text, subtask.name.span().start, why));
            // The name becomes a folder in packages.
            if name.is_empty()
                || !name
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
            {
                return refuse("a subtask's name holds only ASCII letters, digits, _ and -");
            }
            if self.subtasks[..index]
                .iter()
                .any(|earlier| earlier.name.get_ref() == name)
            {
                return refuse("an earlier subtask has the same name");
            }
            for included in subtask.includes.iter().flatten() {
                check_name(text, included, &self.subtasks[..index], "earlier subtask")?;
            }
        }
        Ok(())
    }

    fn check_solutions(&self, text: &str) -> Result<(), InputError> {
        for solution in &self.solutions {
            let Some(passes) = &solution.passes else {
                continue;
            };
            let refuse = |why: String| Err(InputError::at(text, passes.span().start, why));
            let passes = passes.get_ref();
            for name in passes {
                check_name(text, name, &self.subtasks, "subtask")?;
            }
            let is_passed = |name: &Spanned<String>| passes.contains(name);
            let failed = self.subtasks.iter().find(|it| !is_passed(&it.name));
            match (solution.verdict, failed) {
                _ if self.subtasks.is_empty() => return refuse("there are no subtasks".into()),
                (Verdict::Accepted, Some(failed)) => {
                    return refuse(format!("with AC, it must pass {} too", failed.name));
                }
                _ => {}
            }
            for subtask in self.subtasks.iter().filter(|it| is_passed(&it.name)) {
                if let Some(part) = subtask.includes.iter().flatten().find(|it| !is_passed(it)) {
                    let name = &subtask.name;
                    return refuse(format!("{name} includes {part}, so it must pass that too"));
                }
            }
        }
        Ok(())
    }
}

impl Default for Lines {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl Lines {
    pub fn each(&self) -> impl Iterator<Item = &str> {
        let blocks = match self {
            Self::List(lines) => lines.as_slice(),
            Self::Block(block) => std::slice::from_ref(block),
        };
        blocks.iter().flat_map(|block| block.lines())
    }
}

impl Prose {
    pub fn in_language(&self, code: &str) -> Option<&str> {
        match self {
            Self::Shared(text) => Some(text),
            Self::ByLanguage(texts) => texts.get(code).map(String::as_str),
        }
    }
}

fn check_name(
    text: &str,
    name: &Spanned<String>,
    among: &[SubtaskEntry],
    noun: &str,
) -> Result<(), InputError> {
    if among.iter().any(|subtask| subtask.name == *name) {
        return Ok(());
    }
    let names = among.iter().map(|it| it.name.get_ref().as_str());
    let help = nearest(name.get_ref(), names).map(|guess| format!("did you mean `{guess}`?"));
    let error = InputError::at(
        text,
        name.span().start,
        format!("no {noun} is named {name}"),
    );
    Err(InputError { help, ..error })
}

/// Comes first: to this release, a newer file's keys would look like slips.
fn check_format(text: &str) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<Spanned<i64>>,
    }
    let versioned: Versioned = toml::from_str(text).map_err(|error| place(text, &error))?;
    let Some(format) = versioned.format else {
        return Err(InputError::new(1, 1, "the format version is missing")
            .with_help(format!("make the first line: format = {FORMAT}")));
    };
    if *format.get_ref() == FORMAT {
        return Ok(());
    }
    let message = format!("this Whittle reads format {FORMAT}, not {format}");
    Err(InputError::at(text, format.span().start, message).with_help("install a newer Whittle"))
}

fn place(text: &str, error: &toml::de::Error) -> InputError {
    let offset = error.span().map_or(0, |span| span.start);
    let message = error.message().trim();
    // Serde writes: unknown field `slip`, expected one of `known`, `known`.
    let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    let ([slip, known @ ..], true) = (quoted.as_slice(), message.starts_with("unknown")) else {
        let error = InputError::at(text, offset, message);
        let line = text.lines().nth(error.line - 1).unwrap_or_default();
        let leftover = LEFTOVERS.iter().find(|(mark, _)| line.contains(mark));
        let help = leftover.map(|(_, help)| help.to_string());
        return InputError { help, ..error };
    };
    let noun = if message.starts_with("unknown field") {
        "key"
    } else {
        "value"
    };
    let help = match nearest(slip, known.iter().copied()) {
        Some(guess) => format!("did you mean `{guess}`?"),
        None if noun == "value" || known.contains(&"format") => {
            format!("write one of {}", known.join(", "))
        }
        None => format!(
            "this table takes {}; the problem's own keys go above the first [table]",
            known.join(", ")
        ),
    };
    InputError::at(text, offset, format!("unknown {noun} `{slip}`")).with_help(help)
}

fn time<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Duration>, D::Error> {
    parsed(value, units::parse_time)
}

fn memory<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u64>, D::Error> {
    parsed(value, units::parse_memory)
}

fn io<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Io>, D::Error> {
    parsed(value, |text| {
        text.parse::<Io>().map_err(|error| error.to_string())
    })
}

fn one_or_more<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
    match toml::Value::deserialize(value)? {
        toml::Value::String(one) => Ok(vec![one]),
        more => more.try_into().map_err(D::Error::custom),
    }
}

/// Reads a string, or a bare number, as the flag of the same name would.
fn parsed<'de, D: Deserializer<'de>, T>(
    value: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(value)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Some).map_err(D::Error::custom)
}

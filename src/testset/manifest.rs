//! `whittle-manifest.json`: each file's hash, each test's origin, and the settings that
//! not every format can hold.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use whittle_generators::{Recipe, Subtask};

use super::{FULL_SCORE, Files, Group, Settings, file_io};

pub const NAME: &str = "whittle-manifest.json";

/// The newest version of the file that this release reads.
pub const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    pub package_format: String,
    pub name: String,
    pub seed: u64,
    /// What makes the seeded tests again. `None` when only the user's own programs can.
    pub problem: Option<Definition>,
    pub time_limit_ms: u64,
    pub memory_limit_bytes: u64,
    /// `-` is a standard stream.
    pub io: Option<(String, String)>,
    /// As `--checker` takes it, with a path inside the package. `None` leaves it to the format.
    pub checker: Option<String>,
    #[serde(flatten)]
    pub scoring: Scoring,
    pub tests: Vec<ListedTest>,
    /// The hash of every other file, by path.
    pub files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Definition {
    Builtin(String),
    /// With its subtasks even when they are not scored, since recipes name them.
    Spec {
        text: String,
        subtasks: Vec<ScoredSubtask>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct ListedTest {
    pub input: String,
    pub input_sha256: String,
    pub answer: String,
    pub answer_sha256: String,
    pub sample: bool,
    pub subtask: Option<String>,
    pub origin: Provenance,
}

/// How a test came to be in a package.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Provenance {
    Seed(Recipe),
    /// Such as `sample 1` or `hand-made test ties`.
    File {
        name: String,
    },
    /// What a line of the problem's script printed.
    Script {
        line: String,
    },
    /// What was left of the input of `seed`, on which `solution` failed.
    Shrunk {
        seed: u64,
        solution: String,
    },
    /// Found by hardening. `method` is `edited`, `improvised` or `filled`.
    Derived {
        method: String,
        subtask: Option<String>,
    },
}

/// With no subtasks, a program passes every test or earns nothing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scoring {
    pub subtasks: Vec<ScoredSubtask>,
    /// Whether each subtask also needs the tests of those before it.
    pub nested: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ScoredSubtask {
    pub name: String,
    pub points: u32,
    pub bounds: String,
    /// The earlier subtasks whose tests count in this one too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub includes: Vec<String>,
}

impl Manifest {
    pub fn read(files: &Files) -> Result<Self> {
        ensure!(
            files.has(NAME),
            "it has no {NAME}, so `whittle pack` did not write it"
        );
        let damaged = || format!("{NAME} is damaged");
        let json: serde_json::Value =
            serde_json::from_str(&files.text(NAME)?).with_context(damaged)?;
        let format = json["format"].as_u64().with_context(damaged)?;
        ensure!(
            format == FORMAT,
            "{NAME} has format {format}, and this Whittle reads {FORMAT}; install a newer Whittle"
        );
        serde_json::from_value(json).with_context(damaged)
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// Every path but the manifest's own, with its hash.
    pub fn hashes(&self) -> impl Iterator<Item = (&str, &str)> {
        let tests = self.tests.iter().flat_map(|test| {
            [
                (&test.input, &test.input_sha256),
                (&test.answer, &test.answer_sha256),
            ]
        });
        tests
            .chain(&self.files)
            .map(|(path, hash)| (path.as_str(), hash.as_str()))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.hashes().map(|(path, _)| path)
    }

    pub fn unlisted<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let listed: BTreeSet<_> = self.paths().chain([NAME]).collect();
        files
            .paths()
            .filter(|path| !listed.contains(path))
            .collect()
    }

    /// A file that someone added or changed.
    pub fn first_foreign_file<'a>(&'a self, files: &'a Files) -> Result<Option<&'a str>> {
        for (path, expected) in self.hashes() {
            if files.hash(path)?.is_some_and(|found| found != expected) {
                return Ok(Some(path));
            }
        }
        Ok(self.unlisted(files).first().copied())
    }

    /// Whether the same tests are there, and the judge's settings are untouched.
    pub fn describes(&self, files: &Files, test_count: usize) -> Result<bool> {
        const SETTINGS: [&str; 6] = [".yaml", ".yml", ".xml", ".cfg", ".ini", ".timelimit"];
        for (path, expected) in &self.files {
            let is_settings = SETTINGS.iter().any(|ending| path.ends_with(ending));
            if is_settings && files.hash(path)?.as_ref() != Some(expected) {
                return Ok(false);
            }
        }
        let is_there = |test: &ListedTest| files.has(&test.input) || test.input.contains(".zip/");
        Ok(test_count == self.tests.len() && self.tests.iter().all(is_there))
    }

    pub fn groups(&self) -> Vec<Group> {
        let subtasks = &self.scoring.subtasks;
        let index = |test: &ListedTest| {
            subtasks
                .iter()
                .position(|it| Some(&it.name) == test.subtask.as_ref())
        };
        self.scoring
            .groups(&Vec::from_iter(self.tests.iter().map(index)))
    }

    /// Where the package's own judge would score otherwise.
    pub(super) fn scoring_caveat(&self) -> Option<String> {
        let difference = match self.package_format.as_str() {
            "themis" => format!(
                "Themis gives points test by test; for its scores, name the folder {} in the package",
                self.name.to_uppercase()
            ),
            "domjudge" if !self.scoring.subtasks.is_empty() => {
                "on DOMjudge a program passes every test or fails".into()
            }
            _ => return None,
        };
        Some(format!(
            "scores are the problem's own, from {NAME}, but {difference}"
        ))
    }

    /// All but the checker, which may be among the package's files.
    pub(super) fn settings(&self) -> Result<Settings> {
        let (input, output) = self.io.clone().unwrap_or_default();
        Ok(Settings {
            name: Some(self.name.clone()),
            time_limit: Some(Duration::from_millis(self.time_limit_ms)),
            memory_limit: Some(self.memory_limit_bytes),
            io: file_io(&input, &output)?,
            ..Settings::default()
        })
    }
}

impl Scoring {
    pub fn max_score(&self) -> u32 {
        match &self.subtasks[..] {
            [] => FULL_SCORE,
            subtasks => subtasks.iter().map(|subtask| subtask.points).sum(),
        }
    }

    /// The subtasks whose tests also count in this one, however indirectly, in order.
    pub fn included_by(&self, subtask: usize) -> Vec<usize> {
        let mut held = vec![subtask];
        for earlier in (0..subtask).rev() {
            let name = &self.subtasks[earlier].name;
            let is_named = |&holder: &usize| self.subtasks[holder].includes.contains(name);
            if self.nested || held.iter().any(is_named) {
                held.push(earlier);
            }
        }
        held[1..].iter().rev().copied().collect()
    }

    /// Whether any test counts in more subtasks than its own.
    pub fn shares_tests(&self) -> bool {
        self.nested || self.subtasks.iter().any(|it| !it.includes.is_empty())
    }

    /// `subtasks` gives each test's subtask.
    pub fn groups(&self, subtasks: &[Option<usize>]) -> Vec<Group> {
        if self.subtasks.is_empty() {
            return vec![Group::of_all(subtasks.len())];
        }
        let group = |(index, subtask): (usize, &ScoredSubtask)| {
            let included = self.included_by(index);
            let counts = |own: usize| own == index || included.contains(&own);
            let tests = (0..subtasks.len()).filter(|&test| subtasks[test].is_some_and(counts));
            Group {
                name: subtask.name.clone(),
                points: subtask.points.into(),
                tests: tests.collect(),
            }
        };
        self.subtasks.iter().enumerate().map(group).collect()
    }
}

impl From<&Subtask> for ScoredSubtask {
    fn from(subtask: &Subtask) -> Self {
        let Subtask {
            name,
            points,
            bounds,
        } = subtask.clone();
        Self {
            name,
            points,
            bounds,
            includes: Vec::new(),
        }
    }
}

impl Provenance {
    /// `None` for a test that no seed gives.
    pub fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Seed(recipe) => Some(recipe),
            Self::File { .. }
            | Self::Script { .. }
            | Self::Shrunk { .. }
            | Self::Derived { .. } => None,
        }
    }

    /// Whether Whittle chose the test freely, so that a better one may take its place.
    pub fn is_generated(&self) -> bool {
        matches!(self, Self::Seed(_) | Self::Derived { .. })
    }

    /// The subtask that a generated test was made for.
    pub fn subtask(&self) -> Option<&str> {
        match self {
            Self::Derived { subtask, .. } => subtask.as_deref(),
            _ => self.recipe()?.subtask.as_deref(),
        }
    }
}

/// For a seed, the flags that make `whittle gen` print the input.
impl std::fmt::Display for Provenance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File { name } => formatter.write_str(name),
            Self::Script { line } => write!(formatter, "script line `{line}`"),
            Self::Shrunk { seed, solution } => {
                write!(formatter, "shrunk from seed {seed} against {solution}")
            }
            Self::Derived { method, .. } => write!(formatter, "hardening, {method}"),
            Self::Seed(recipe) => formatter.write_str(&recipe.flags().join(" ")),
        }
    }
}

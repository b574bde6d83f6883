//! `whittle-manifest.json`: each file's hash, each test's origin, and the settings that
//! not every format can hold.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use whittle_generators::builtin_names;
use whittle_generators::spec::SpecProblem;

use super::assemble::Request;
use super::formats::{Export, Format};
use super::model::{Origin, Package, ScoredSubtask, Scoring};
use crate::files::hash;
use crate::problem::{Folder, Setup};
use crate::testset::{Files, Group, Settings};

pub const NAME: &str = "whittle-manifest.json";

/// The newest version of the file that this release reads.
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    package_format: Format,
    name: String,
    seed: u64,
    /// What makes the seeded tests again. `None` when only the user's own programs can.
    problem: Option<Definition>,
    time_limit_ms: u64,
    memory_limit_bytes: u64,
    io: Option<(String, String)>,
    /// As `--checker` takes it, with a path inside the package. `None` leaves it to the format.
    checker: Option<String>,
    #[serde(flatten)]
    scoring: Scoring,
    pub tests: Vec<ListedTest>,
    /// The hash of every other file, by path.
    files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Definition {
    Builtin(String),
    /// With its subtasks even when they are not scored, since recipes name them.
    Spec {
        text: String,
        subtasks: Vec<ScoredSubtask>,
    },
}

impl Definition {
    fn of(setup: &Setup) -> Option<Self> {
        if !setup.generators.is_empty() || setup.validator.is_some() {
            return None;
        }
        let problem = setup.problem.as_ref()?;
        Some(
            match setup.folder.as_ref().and_then(Folder::built_in_name) {
                Some(name) => Self::Builtin(name.to_owned()),
                // A spec's input format is the spec itself.
                None => Self::Spec {
                    text: problem.input_format(),
                    subtasks: setup.subtasks.iter().map(Into::into).collect(),
                },
            },
        )
    }

    fn setup(&self) -> Result<Setup> {
        match self {
            // Checked first, since any other word would be taken for a program to run.
            Self::Builtin(name) if builtin_names().any(|known| known == name) => {
                Setup::resolve(name)
            }
            Self::Builtin(name) => bail!("no built-in is named {name}; install a newer Whittle"),
            Self::Spec { text, subtasks } => {
                let mut problem = SpecProblem::new(text)?;
                for subtask in subtasks {
                    problem.add_subtask(&subtask.name, subtask.points, &subtask.bounds)?;
                }
                Ok(Setup {
                    problem: Some(std::sync::Arc::new(problem)),
                    ..Setup::default()
                })
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ListedTest {
    pub input: String,
    pub input_sha256: String,
    pub answer: String,
    pub answer_sha256: String,
    pub sample: bool,
    subtask: Option<String>,
    pub origin: Origin,
}

impl Manifest {
    pub fn new(package: &Package, request: &Request, export: &Export<'_>, setup: &Setup) -> Self {
        let listed = package
            .tests
            .iter()
            .zip(&export.test_paths)
            .map(|(test, paths)| ListedTest {
                input: paths.0.clone(),
                input_sha256: hash(test.input.as_bytes()),
                answer: paths.1.clone(),
                answer_sha256: hash(&test.answer),
                sample: test.sample,
                subtask: test
                    .subtask
                    .map(|index| package.subtasks()[index].name.clone()),
                origin: test.origin.clone(),
            });
        let tests: BTreeSet<_> = export.test_paths.iter().flat_map(|(a, b)| [a, b]).collect();
        let others = export
            .files
            .iter()
            .filter(|(path, _)| !tests.contains(path));
        let comparer = package
            .checker
            .comparer()
            .map(|comparer| comparer.to_string());
        Self {
            format: FORMAT,
            package_format: request.format,
            name: package.name.clone(),
            seed: request.brief.seed,
            problem: Definition::of(setup),
            time_limit_ms: package.time_limit.as_millis() as u64,
            memory_limit_bytes: package.memory_limit,
            io: package.io.clone(),
            checker: comparer.or(export.own_checker.clone()),
            scoring: package.scoring.clone(),
            tests: listed.collect(),
            files: others
                .map(|(path, entry)| (path.clone(), hash(&entry.bytes)))
                .collect(),
        }
    }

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

    /// The problem, as far as the manifest holds it.
    pub fn setup(&self) -> Result<Option<Setup>> {
        self.problem
            .as_ref()
            .map(Definition::setup)
            .transpose()
            .context("in the manifest's problem")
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

    pub fn settings(&self) -> Settings {
        Settings {
            name: Some(self.name.clone()),
            time_limit: Some(Duration::from_millis(self.time_limit_ms)),
            memory_limit: Some(self.memory_limit_bytes),
            io: self.io.clone(),
            checker: self.checker.clone(),
        }
    }
}

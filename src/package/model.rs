//! What a package holds, whatever its format.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use whittle_generators::{Recipe, Subtask};

use super::programs::{Checker, SourceFile, Validator};
use super::statement::Statement;
use crate::testset::{FULL_SCORE, Group};
use crate::units::MIB;
use crate::verdict::Verdict;

pub struct Package {
    /// Only `a-z` and `0-9`.
    pub name: String,
    pub source: Option<String>,
    pub author: Option<String>,
    pub time_limit: Duration,
    /// In bytes.
    pub memory_limit: u64,
    /// The files that programs read and write; `-` is a standard stream.
    pub io: Option<(String, String)>,
    /// At least one. The first is the main one.
    pub statements: Vec<Statement>,
    /// Samples first, then subtask by subtask.
    pub tests: Vec<PackedTest>,
    pub scoring: Scoring,
    pub checker: Checker,
    pub validators: Vec<Validator>,
    /// Right ones first.
    pub solutions: Vec<ShippedSolution>,
}

#[derive(Clone)]
pub struct PackedTest {
    pub input: String,
    pub answer: Vec<u8>,
    pub origin: Origin,
    pub sample: bool,
    /// An index into [`Scoring::subtasks`]. A sample has none, since it earns no points.
    pub subtask: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Origin {
    Seed(Recipe),
    /// Such as `sample 1` or `hand-made test ties`.
    File {
        name: String,
    },
    /// What was left of the input of `seed`, on which `solution` failed.
    Shrunk {
        seed: u64,
        solution: String,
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
}

pub struct ShippedSolution {
    pub source: SourceFile,
    /// `None` for a wrong solution that these tests let through.
    pub verdict: Option<Verdict>,
    /// Whether a wrong solution still earns a subtask, if that is known.
    pub partial: Option<bool>,
}

impl Package {
    pub fn samples(&self) -> impl Iterator<Item = &PackedTest> {
        self.tests.iter().filter(|test| test.sample)
    }

    pub fn subtasks(&self) -> &[ScoredSubtask] {
        &self.scoring.subtasks
    }

    pub fn is_scored(&self) -> bool {
        !self.subtasks().is_empty()
    }

    /// The indices of the tests that a subtask adds.
    pub fn span(&self, subtask: usize) -> Range<usize> {
        let start = self.tests.partition_point(|it| it.subtask < Some(subtask));
        start..self.tests.partition_point(|it| it.subtask <= Some(subtask))
    }

    /// The subtasks whose tests also count in this one.
    pub fn required_by(&self, subtask: usize) -> Range<usize> {
        0..if self.scoring.nested { subtask } else { 0 }
    }

    pub fn max_score(&self) -> u32 {
        match self.subtasks() {
            [] => FULL_SCORE,
            subtasks => subtasks.iter().map(|subtask| subtask.points).sum(),
        }
    }

    pub fn title(&self) -> &str {
        &self.statements[0].title
    }

    pub fn credit(&self) -> String {
        let parts = [self.source.as_deref(), self.author.as_deref()];
        Vec::from_iter(parts.into_iter().flatten()).join("; ")
    }

    pub fn seconds(&self) -> f64 {
        self.time_limit.as_millis() as f64 / 1000.0
    }

    pub fn mebibytes(&self) -> u64 {
        self.memory_limit.div_ceil(MIB)
    }

    /// Empty for a standard stream, as judges write it.
    pub fn io_files(&self) -> (&str, &str) {
        fn file(name: &str) -> &str {
            if name == "-" { "" } else { name }
        }
        let names = self.io.as_ref();
        names.map_or(("", ""), |(input, output)| (file(input), file(output)))
    }

    /// Twice the longest answer, in MiB, when that is more than `usual`.
    pub fn output_limit_over(&self, usual: u64) -> Option<u64> {
        let longest = self.tests.iter().map(|test| test.answer.len()).max()?;
        Some((2 * longest as u64).div_ceil(MIB)).filter(|&limit| limit > usual)
    }
}

impl Scoring {
    /// `subtasks` gives each test's subtask.
    pub fn groups(&self, subtasks: &[Option<usize>]) -> Vec<Group> {
        if self.subtasks.is_empty() {
            return vec![Group::of_all(subtasks.len())];
        }
        let group = |(index, subtask): (usize, &ScoredSubtask)| {
            let counts = |own: usize| own == index || (self.nested && own < index);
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
        }
    }
}

impl Origin {
    /// `None` for a test that no seed gives.
    pub fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Seed(recipe) => Some(recipe),
            Self::File { .. } | Self::Shrunk { .. } => None,
        }
    }
}

/// For a seed, the flags that make `whittle gen` print the input.
impl std::fmt::Display for Origin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File { name } => formatter.write_str(name),
            Self::Shrunk { seed, solution } => {
                write!(formatter, "shrunk from seed {seed} against {solution}")
            }
            Self::Seed(recipe) => formatter.write_str(&recipe.flags().join(" ")),
        }
    }
}

//! Real problems, found through `WHITTLE_CORPORA`, each with its model-labelled spec.

use std::fs;
use std::path::{Path, PathBuf};

use whittle_checkers::draft::Sample;
use whittle_generators::spec::SpecProblem;

use crate::Outcome;

pub struct Labelled {
    pub id: String,
    pub statement: PathBuf,
    pub samples: Vec<Sample>,
    pub truth: SpecProblem,
}

/// A wrong submission from ConDefects, and its author's accepted fix.
pub struct Submission {
    /// As in `abc300_a/Python/41000000`.
    pub id: String,
    pub wrong: PathBuf,
    pub fixed: PathBuf,
}

pub struct Corpora(PathBuf);

impl Corpora {
    pub fn from_environment() -> Option<Self> {
        let folder = std::env::var_os("WHITTLE_CORPORA")?;
        std::path::absolute(folder).ok().map(Self)
    }

    /// The problem that this spec is named after. It must be in the corpora.
    pub fn labelled(&self, label: &Path) -> Outcome<Labelled> {
        let id = stem(label);
        let statement = self.statement(&id);
        let text = fs::read_to_string(&statement)
            .map_err(|error| format!("{}: {error}", statement.display()))?;
        Ok(Labelled {
            samples: samples(&text),
            truth: SpecProblem::new(&fs::read_to_string(label)?)?,
            statement,
            id,
        })
    }

    /// `language` is the corpus's name for it, and `extension` that of its sources.
    pub fn submissions(&self, task: &str, language: &str, extension: &str) -> Vec<Submission> {
        let submission = |author: PathBuf| Submission {
            id: format!("{task}/{language}/{}", stem(&author)),
            wrong: author.join("faultyVersion").with_extension(extension),
            fixed: author.join("correctVersion").with_extension(extension),
        };
        let authors = entries(&self.0.join(format!("ConDefects/Code/{task}/{language}")));
        authors.into_iter().map(submission).collect()
    }

    fn statement(&self, id: &str) -> PathBuf {
        self.0.join(match id.strip_prefix("cf-") {
            Some(id) => format!("CodeForcesProblemsDatas/P{id}/statement.md"),
            None => format!("atcoder-problems/data/statement/{id}/en.md"),
        })
    }
}

/// In order; none if there is no such folder.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

/// The corpora keep samples in fenced blocks named `input1`, `output1` and so on.
pub fn samples(statement: &str) -> Vec<Sample> {
    let block = |name: String| {
        let (_, rest) = statement.split_once(&format!("```{name}"))?;
        let (_, rest) = rest.split_once('\n')?;
        Some(rest.split_once("```")?.0.to_owned())
    };
    let sample = |number| {
        Some(Sample {
            input: block(format!("input{number}"))?,
            output: block(format!("output{number}")),
        })
    };
    (1..).map_while(sample).collect()
}

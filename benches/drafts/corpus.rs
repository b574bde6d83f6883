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

pub struct Corpora(pub PathBuf);

impl Corpora {
    /// The problems that have a label in this folder. Each must be in the corpora.
    pub fn labelled(&self, labels: &Path) -> Outcome<Vec<Labelled>> {
        let load = |label: PathBuf| {
            let id = stem(&label);
            let statement = self.statement(&id);
            let text = fs::read_to_string(&statement)
                .map_err(|error| format!("{}: {error}", statement.display()))?;
            Ok(Labelled {
                samples: samples(&text),
                truth: SpecProblem::new(&fs::read_to_string(label)?)?,
                statement,
                id,
            })
        };
        entries(labels).into_iter().map(load).collect()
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

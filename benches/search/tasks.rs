//! The tasks that `tasks.toml` lists, each with its spec and its submissions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Deserialize;
use whittle_generators::Problem;

use crate::Outcome;
use crate::corpus::{Corpora, Submission};

const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");
const LABELS: [&str; 3] = [
    "search/labels",
    "drafts/labels/tuned",
    "drafts/labels/blind",
];
const LANGUAGES: [(&str, &str); 2] = [("Java", "java"), ("Python", "py")];

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Half {
    Tuned,
    Blind,
}

/// Submissions' ids, each with a few words on why it is listed.
pub type Reasons = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Tasks {
    tuned: Vec<String>,
    blind: Vec<String>,
    pypy: Vec<String>,
    unfit: Reasons,
    pub left_out: Reasons,
    pub wrong_fixes: Reasons,
}

pub struct Task {
    pub spec: PathBuf,
    pub submissions: Vec<Programs>,
}

/// A submission's two versions, as the command line names them.
pub struct Programs {
    pub id: String,
    pub wrong: String,
    pub fixed: String,
}

impl Tasks {
    pub fn read() -> Outcome<Self> {
        let text = std::fs::read_to_string(Path::new(BENCHES).join("search/tasks.toml"))?;
        Ok(toml::from_str(&text)?)
    }

    pub fn load(&self, half: Half, corpora: &Corpora) -> Outcome<Vec<Task>> {
        let ids = match half {
            Half::Tuned => &self.tuned,
            Half::Blind => &self.blind,
        };
        ids.iter().map(|id| self.task(id, corpora)).collect()
    }

    fn task(&self, id: &str, corpora: &Corpora) -> Outcome<Task> {
        let spec = LABELS
            .map(|folder| Path::new(BENCHES).join(format!("{folder}/{id}.spec")))
            .into_iter()
            .find(|path| path.exists())
            .ok_or(format!("{id} has no spec"))?;
        let problem = corpora.labelled(&spec)?;
        if problem.samples.is_empty() {
            return Err(format!("{id} has no sample to check its spec with").into());
        }
        for sample in &problem.samples {
            if let Err(fault) = problem.truth.tidy(&sample.input) {
                return Err(format!("{id}'s spec refuses a sample: {}", fault.message).into());
            }
        }
        let submissions = LANGUAGES
            .into_iter()
            .flat_map(|(language, extension)| corpora.submissions(id, language, extension))
            .filter(|submission| !self.unfit.contains_key(&submission.id))
            .map(|submission| self.programs(submission))
            .collect::<Vec<_>>();
        if submissions.is_empty() {
            return Err(format!("ConDefects has no submission to {id}").into());
        }
        Ok(Task { spec, submissions })
    }

    fn programs(&self, Submission { id, wrong, fixed }: Submission) -> Programs {
        let [wrong, fixed] = [wrong, fixed].map(|source| match self.pypy.contains(&id) {
            true => shell_words::join(["pypy3", &source.to_string_lossy()]),
            false => source.display().to_string(),
        });
        Programs { id, wrong, fixed }
    }
}

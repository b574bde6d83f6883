//! Failures kept on disk: a folder for each problem, which reads as a test set.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize, Serializer};
use whittle_generators::Recipe;

use crate::files;
use crate::jury::{Jury, JuryError};
use crate::search::{Finding, Origin};
use crate::verdict::Verdict;

const FORMAT: u32 = 1;

pub const TRANSCRIPT_EXTENSION: &str = "transcript";

pub struct SavedFailures {
    folder: PathBuf,
}

/// `<stem>.json`. Later releases must go on reading this.
#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    solution: String,
    verdict: Verdict,
    #[serde(flatten, serialize_with = "recipe_or_nulls")]
    recipe: Option<Recipe>,
    original_sha256: String,
    replay: String,
}

/// Scripts read these keys, so they are there, as nulls, for an input that no seed gave.
fn recipe_or_nulls<S: Serializer>(recipe: &Option<Recipe>, to: S) -> Result<S::Ok, S::Error> {
    match recipe {
        Some(recipe) => recipe.serialize(to),
        None => to.collect_map(["seed", "strategy", "size", "subtask"].map(|key| (key, ()))),
    }
}

impl SavedFailures {
    pub fn new(root: &Path, jury: &Jury) -> Self {
        Self {
            folder: root.join(&jury.setup.key),
        }
    }

    /// The saved inputs that are valid today and within the recipe's size and subtask.
    pub fn inputs(&self, jury: &Jury, recipe: &Recipe) -> Result<Vec<(PathBuf, String)>> {
        let mut inputs: Vec<(PathBuf, String)> = Vec::new();
        for path in self.with_extension("in") {
            let name = path.display().to_string();
            let input = match files::read(&path)
                .and_then(|bytes| jury.validator.read(&name, &bytes, None))
            {
                Ok(input) => input,
                Err(error) if error.is::<JuryError>() => return Err(error),
                Err(_) if jury.setup.narrowing.is_some() => continue,
                Err(error) => {
                    jury.events
                        .note(format!("passing over a saved failure: {error:#}"));
                    continue;
                }
            };
            let size = jury.setup.measure(&input).scale.size;
            let sizes = recipe.size.filter(|_| jury.problem().is_some());
            if sizes.is_none_or(|sizes| (sizes.min..=sizes.max).contains(&size))
                && (recipe.subtask.is_none()
                    || jury
                        .validator
                        .objection(&name, &input, recipe.subtask.as_deref())?
                        .is_none())
                && inputs.iter().all(|(_, earlier)| *earlier != input)
            {
                inputs.push((path, input));
            }
        }
        Ok(inputs)
    }

    /// Every saved input that can be read, valid or not.
    pub fn all(&self) -> Vec<(PathBuf, String)> {
        let read = |path: PathBuf| Some((path.clone(), files::read_text(&path).ok()?));
        self.with_extension("in").filter_map(read).collect()
    }

    /// Keeps a copy of the newest failure under a name that a debugger's settings can hold.
    pub fn keep_as_last(&self, input: &str) -> Result<()> {
        files::write(&self.last(), input.as_bytes())
    }

    /// Keeps an input on which a program disagreed with itself. That is no failure, so it lies
    /// outside the problem's folder.
    pub fn keep_as_doubtful(&self, input: &str) -> Result<PathBuf> {
        let hash = files::hash(input.as_bytes());
        let path = self
            .folder
            .with_file_name(format!("doubt-{}.in", &hash[..6]));
        files::write(&path, input.as_bytes())?;
        Ok(path)
    }

    pub fn last(&self) -> PathBuf {
        self.folder.with_file_name("last.in")
    }

    /// The saved input of a failure whose recipe gave other bytes than `input` at the time.
    pub fn contradicting(&self, recipe: &Recipe, input: &str) -> Option<PathBuf> {
        let hash = files::hash(input.as_bytes());
        let differs = |path: &PathBuf| {
            let record = files::read(path)
                .ok()
                .and_then(|bytes| serde_json::from_slice(&bytes).ok());
            record.is_some_and(|record: Record| {
                record.recipe.as_ref() == Some(recipe) && record.original_sha256 != hash
            })
        };
        self.with_extension("json")
            .find(differs)
            .map(|path| path.with_extension("in"))
    }

    /// Where the finding's input belongs. The name follows from all that is saved
    /// under it, so no other failure's files are ever replaced.
    pub fn path_for(&self, finding: &Finding) -> PathBuf {
        let Finding {
            origin,
            original,
            trial,
            ..
        } = finding;
        let prefix = match origin {
            Origin::Saved(path) if *original == trial.input => return path.clone(),
            Origin::Seed(recipe) => recipe.seed.to_string(),
            Origin::Derived(_) => "derived".into(),
            Origin::Exhaustive(_) => "exhaustive".into(),
            Origin::Saved(_) | Origin::File(_) => "shrunk".into(),
        };
        let answer = trial.answer.as_deref().unwrap_or_default();
        let hash = files::hash(&[trial.input.as_bytes(), answer, original.as_bytes()].join(&0));
        let path = |digits: usize| self.folder.join(format!("{prefix}-{}.in", &hash[..digits]));
        let is_ours =
            |path: &PathBuf| files::read(path).map_or(true, |held| held == trial.input.as_bytes());
        (6..hash.len())
            .map(path)
            .find(is_ours)
            .unwrap_or_else(|| path(hash.len()))
    }

    fn with_extension(&self, wanted: &str) -> impl Iterator<Item = PathBuf> {
        let paths = files::list(&self.folder).unwrap_or_default().into_iter();
        paths.filter(move |path| {
            path.extension()
                .is_some_and(|extension| extension == wanted)
        })
    }
}

/// Writes the input last: once it is there, the rest is too.
pub fn save(path: &Path, finding: &Finding, solution: &str, replay: &str) -> Result<()> {
    let record = Record {
        format: FORMAT,
        solution: solution.to_owned(),
        verdict: finding.trial.verdict(),
        recipe: finding.recipe().cloned(),
        original_sha256: files::hash(finding.original.as_bytes()),
        replay: replay.to_owned(),
    };
    let record = serde_json::to_string_pretty(&record)? + "\n";
    let spec = finding
        .guesswork
        .as_ref()
        .map(|it| format!("{}\n", it.spec));
    let transcript = finding.trial.judgement.transcript.as_ref();
    let transcript = transcript.map(ToString::to_string);
    let parts = [
        (
            TRANSCRIPT_EXTENSION,
            transcript.as_ref().map(String::as_bytes),
        ),
        ("spec", spec.as_ref().map(String::as_bytes)),
        ("json", Some(record.as_bytes())),
        ("original", Some(finding.original.as_bytes())),
        ("ans", finding.trial.answer.as_deref()),
        ("in", Some(finding.trial.input.as_bytes())),
    ];
    for (extension, bytes) in parts {
        let path = path.with_extension(extension);
        // An input that is met again keeps its files, but the programs may have been mended since.
        let may_differ = ["ans", TRANSCRIPT_EXTENSION].contains(&extension);
        if let Some(bytes) = bytes.filter(|_| may_differ || !path.exists()) {
            files::write(&path, bytes)?;
        }
    }
    Ok(())
}

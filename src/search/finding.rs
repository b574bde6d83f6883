//! A failure, from the moment it is found until it is reported.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use whittle_generators::Recipe;

use crate::judge::Trial;
use crate::jury::Jury;
use crate::problem::Stage;

/// Where an input came from.
#[derive(Debug, Clone)]
pub enum Origin {
    Seed(Recipe),
    /// Its place in an exhaustive run, counted from 1.
    Exhaustive(u64),
    /// No seed gives it. The text says what kind of input it is.
    Derived(String),
    /// An earlier run saved it here.
    Saved(PathBuf),
    /// The user's own file, by name.
    File(String),
}

/// Completes "Wrong answer on ...".
impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(recipe) => write!(formatter, "seed {}", recipe.seed),
            Self::Exhaustive(number) => write!(formatter, "input {number} of the exhaustive run"),
            Self::Saved(_) => formatter.write_str("a failure saved earlier"),
            Self::File(name) | Self::Derived(name) => formatter.write_str(name),
        }
    }
}

pub struct Finding {
    pub origin: Origin,
    /// In a search, how many cases had run, this one included, and how long that took.
    pub after: Option<(u64, Duration)>,
    pub original: String,
    /// The simplest failing input so far.
    pub trial: Trial,
    /// `None` when no shrinking was tried.
    pub shrinking: Option<Shrinking>,
    /// Whether a rerun of the same input failed to fail.
    pub flaky: bool,
    pub saved: Option<PathBuf>,
    /// Of a file of many tests, the one that failed first, and how many there were.
    pub test_number: Option<(usize, usize)>,
    /// The version of a draft that it was found under.
    pub stage: Option<Stage>,
    pub guesswork: Option<Guesswork>,
}

/// What a finding owes to a guessed format.
pub struct Guesswork {
    /// Completes "Format guessed from ...".
    pub source: String,
    /// The one that it was shrunk under.
    pub spec: String,
    pub assumes: Vec<String>,
    /// That spec as a file to edit.
    pub saved: Option<PathBuf>,
}

pub struct Shrinking {
    /// The sizes before and after, in words.
    pub labels: [String; 2],
    pub runs: u64,
    /// False when time ran out first.
    pub complete: bool,
}

impl Finding {
    pub fn new(origin: Origin, after: Option<(u64, Duration)>, trial: Trial) -> Self {
        let original = trial.input.clone();
        Self {
            origin,
            after,
            original,
            trial,
            shrinking: None,
            flaky: false,
            saved: None,
            test_number: None,
            stage: None,
            guesswork: None,
        }
    }

    /// Under a draft, has the jury go by the version that this is to be shrunk in.
    pub(super) fn enter_its_stage(&mut self, jury: &mut Jury) {
        let Some(drafted) = &jury.setup.drafted else {
            return;
        };
        let stage = drafted.for_shrinking(&self.trial.input);
        let narrow = jury.setup.narrowed(stage.clone());
        let stage = narrow
            .filter(|it| it.accepts(&self.trial.input))
            .unwrap_or(stage);
        self.guesswork = Some(Guesswork {
            source: drafted.source.clone(),
            spec: stage.spec,
            assumes: Vec::new(),
            saved: None,
        });
        jury.describe(stage.problem);
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        match &self.origin {
            Origin::Seed(recipe) => Some(recipe),
            _ => None,
        }
    }
}

//! How a build can fail: by the source's fault, which is a verdict, or by Whittle's.

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub enum Outcome<T> {
    Ready(T),
    Refused(CompileError),
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct CompileError {
    pub message: String,
    pub hint: Option<String>,
}

impl<T> Outcome<T> {
    pub(super) fn refused(message: impl Into<String>) -> Outcome<T> {
        let (message, hint) = (message.into(), None);
        Outcome::Refused(CompileError { message, hint })
    }

    pub(in crate::program) fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Outcome::Ready(made) => Outcome::Ready(change(made)),
            Outcome::Refused(error) => Outcome::Refused(error),
        }
    }

    pub fn ready(self) -> Option<T> {
        match self {
            Outcome::Ready(made) => Some(made),
            Outcome::Refused(_) => None,
        }
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message.trim_end())?;
        (self.hint.iter()).try_for_each(|hint| write!(f, "\n  help: {hint}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("interrupted")]
    Interrupted,
    /// The jury's fault, and no solution's.
    #[error("the grader {0} does not compile:\n{1}")]
    Grader(String, String),
    /// What the user named is no program.
    #[error("{0}")]
    Unusable(String),
    #[error(
        "{language} needs `{tool}`, and no working one is on PATH. Install it, or name another under [languages.{key}] in {}",
        super::language::config_path().display()
    )]
    MissingTool {
        language: String,
        key: String,
        tool: String,
    },
    #[error("{}: {message}", path.display())]
    Config { path: PathBuf, message: String },
    #[error("cannot read {}: {reason}", path.display())]
    Read { path: PathBuf, reason: io::Error },
    #[error(
        "cannot build in {}: {reason}. Free some space there, or set WHITTLE_CACHE_DIR to another folder",
        path.display()
    )]
    Cache { path: PathBuf, reason: io::Error },
    #[error(
        "the strict sandbox cannot be enforced: {0}. If you trust the programs, use --sandbox on"
    )]
    NoSandbox(&'static str),
}

impl BuildError {
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> BuildError {
        |reason| BuildError::Read {
            path: path.to_owned(),
            reason,
        }
    }
}

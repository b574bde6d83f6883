use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The program's own fault, and the only variant that is a verdict.
    #[error("{message}{}", hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default())]
    Compile {
        message: String,
        hint: Option<String>,
    },
    #[error("interrupted")]
    Interrupted,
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

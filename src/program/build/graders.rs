//! The jury's files that join a solution's build, when the contestant writes only a function.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Graders {
    /// Sources in any number of languages, and headers. A solution gets those of its own language.
    pub files: Vec<PathBuf>,
    /// DMOJ's way: this header is included for a C or C++ solution, whose own `main` is renamed.
    pub signature: Option<PathBuf>,
}

impl Graders {
    /// `base` is the folder that the names start from.
    pub fn parse(names: &[String], base: &Path) -> Result<Self> {
        let file = |name: &String| {
            let path = base.join(name);
            ensure!(path.is_file(), "there is no grader file `{name}`");
            Ok(path)
        };
        Ok(Self {
            files: names.iter().map(file).collect::<Result<_>>()?,
            signature: None,
        })
    }
}

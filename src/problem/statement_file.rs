//! Where a statement lies, and which files it may read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// A statement in Markdown, TeX or PDF, by its extension.
pub struct StatementFile {
    pub path: PathBuf,
    /// These two have no links in them.
    folder: PathBuf,
    root: PathBuf,
}

impl StatementFile {
    /// `root` is the problem's folder.
    pub fn new(path: PathBuf, root: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let metadata = path.metadata().with_context(unreadable)?;
        ensure!(metadata.is_file(), "{}: it is no file", unreadable());
        Ok(Self {
            folder: path.with_file_name(".").canonicalize()?,
            root: root.join(".").canonicalize()?,
            path,
        })
    }

    /// Whether it lies in the problem's folder itself.
    pub fn is_at_top(&self) -> bool {
        self.folder == self.root
    }

    /// The file that it names so. Neither `..` nor a link may lead out of the problem.
    pub fn beside(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name.replace('\\', "/"));
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        let real = real.context("there is no such file")?;
        ensure!(
            real.starts_with(&self.root) || real.starts_with(&self.folder),
            "it lies outside the problem's folder"
        );
        Ok(path)
    }
}

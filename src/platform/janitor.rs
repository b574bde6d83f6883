//! Removes a folder when its owner is done with it, or dies.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use super::{remove_tree, start_helper};

pub(super) const ROLE: &str = "--internal-janitor";

pub struct Janitor {
    folder: PathBuf,
    helper: Child,
}

impl Janitor {
    pub fn watch(folder: &Path) -> io::Result<Self> {
        let helper = start_helper(ROLE, folder.as_ref(), Stdio::piped())?;
        let folder = folder.to_owned();
        Ok(Self { folder, helper })
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        remove_tree(&self.folder).ok();
        self.helper.kill().and_then(|()| self.helper.wait()).ok();
    }
}

/// The pipe on standard input ends when the owner does.
pub(super) fn serve(folder: &OsStr) -> io::Result<()> {
    io::copy(&mut io::stdin(), &mut io::sink())?;
    remove_tree(folder.as_ref())
}

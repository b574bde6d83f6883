//! Background work that fills the cache and may outlast the harness.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::{lower_priority, remove_tree, start_helper};

pub(super) const ROLE: &str = "--internal-errand";

/// A command that runs once, at a low priority, in a folder that then becomes `destination`.
#[derive(Serialize, Deserialize)]
pub struct Errand {
    pub command: Vec<String>,
    /// Paths and texts to put in the folder first.
    pub files: Vec<(PathBuf, String)>,
    pub destination: PathBuf,
}

impl Errand {
    pub fn start(&self) -> io::Result<()> {
        let description = serde_json::to_string(self)?;
        let mut helper = start_helper(ROLE, description.as_ref(), Stdio::null())?;
        std::thread::spawn(move || helper.wait());
        Ok(())
    }
}

pub(super) fn serve(description: &OsStr) -> io::Result<()> {
    let errand: Errand = serde_json::from_slice(description.as_encoded_bytes())?;
    let folder = errand.destination.with_extension("partial");
    fs::create_dir_all(&folder)?;
    let lock = File::open(&folder)?;
    lock.try_lock()?;
    let outcome = perform(&errand, &folder);
    if outcome.is_err() {
        remove_tree(&folder)?;
    }
    outcome
}

fn perform(errand: &Errand, folder: &std::path::Path) -> io::Result<()> {
    if errand.destination.exists() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    lower_priority()?;
    for (name, text) in &errand.files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    let status = Command::new(&errand.command[0])
        .args(&errand.command[1..])
        .current_dir(folder)
        .env("TMPDIR", folder)
        .status()?;
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    fs::rename(folder, &errand.destination)
}

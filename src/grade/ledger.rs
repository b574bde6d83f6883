//! Results kept from run to run, each under a hash of all that it depends on.
//!
//! A result appears by one rename and carries its own hash, so neither a kill nor a second
//! Whittle can leave half of one. Whatever cannot be read or written is only judged again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::program::cache_folder;
use crate::{files, platform};

/// A task's results go when it has not been graded for this long.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// The results on one task.
pub struct Ledger(PathBuf);

impl Ledger {
    /// `terms` is all that every result on the task depends on.
    pub fn open(terms: &str) -> Option<Self> {
        let whittle = std::env::current_exe().ok()?.metadata().ok()?;
        let key = format!("{:?} {terms}", platform::change_stamp(&whittle));
        let root = cache_folder().ok()?.join("results");
        let folder = root.join(files::hash(key.as_bytes()));
        fs::create_dir_all(&folder).ok()?;
        // One that cannot be marked as used only goes sooner.
        let _ = platform::open_folder(&folder).and_then(|it| it.set_modified(SystemTime::now()));
        trim(&root);
        Some(Self(folder))
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let bytes = files::read(&self.place(key)).ok()?;
        let (hash, body) = bytes.split_at_checked(files::hash(b"").len())?;
        (hash == files::hash(body).as_bytes()).then(|| rmp_serde::from_slice(body).ok())?
    }

    pub fn keep(&self, key: &str, result: &impl Serialize) {
        if let Ok(body) = rmp_serde::to_vec_named(result) {
            let bytes = [files::hash(&body).into_bytes(), body].concat();
            let _ = files::write(&self.place(key), &bytes);
        }
    }

    /// So that a fresh run which is cut short leaves no older result behind.
    pub fn forget(&self, key: &str) {
        let _ = fs::remove_file(self.place(key));
    }

    fn place(&self, key: &str) -> PathBuf {
        self.0.join(files::hash(key.as_bytes()))
    }
}

fn trim(root: &Path) {
    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    for folder in files::list(root).unwrap_or_default() {
        if age(&folder).is_some_and(|age| age > KEPT_FOR) {
            let _ = platform::remove_tree(&folder);
        }
    }
}

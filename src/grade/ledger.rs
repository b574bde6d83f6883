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

    fn place(&self, key: &str) -> PathBuf {
        self.0.join(files::hash(key.as_bytes()))
    }
}

/// Counts the fresh starts of one class on one task. A result holds only in its own edition.
///
/// Unlike a [`Ledger`], it is found without making the tests. So a fresh run can put every task's
/// results out of date before it judges the first, and leaves none behind if it is cut short.
pub struct Edition(Option<PathBuf>);

impl Edition {
    pub fn of(task: &Path, class: &Path) -> Self {
        let task = task.canonicalize().unwrap_or(task.to_owned());
        let name = files::hash(format!("{:?}", (task, class)).as_bytes());
        Self(cache_folder().ok().map(|it| it.join("editions").join(name)))
    }

    pub fn number(&self) -> u64 {
        let text = self.0.as_ref().and_then(|it| fs::read_to_string(it).ok());
        text.and_then(|it| it.parse().ok()).unwrap_or(0)
    }

    pub fn advance(&self) {
        if let Some(path) = &self.0 {
            let _ = path.parent().map(fs::create_dir_all);
            let _ = files::write(path, self.number().wrapping_add(1).to_string().as_bytes());
        }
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

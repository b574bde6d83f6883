//! Finished builds: a folder each, named by a hash of all that went into it.
//!
//! An entry appears by one rename and never changes, so any number of Whittles can share the cache.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::BuildError;
use super::language::user_folder;
use super::source::absolute;
use crate::{files, platform};

const MOST_BYTES: u64 = 1 << 30;
/// An entry used this recently may belong to a Whittle that is still running.
const SAFE_AGE: Duration = Duration::from_secs(24 * 3600);
const TRIM_PERIOD: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(super) struct Key(Sha256);

impl Key {
    pub fn new() -> Key {
        Key(Sha256::new()).with(env!("CARGO_PKG_VERSION"))
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Key {
        self.0.update(part.as_ref().len().to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_all(self, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Key {
        parts.into_iter().fold(self, Key::with)
    }
}

pub(super) struct Cache {
    folder: String,
}

impl Cache {
    pub fn open() -> Result<Cache, BuildError> {
        let prepare = |root: PathBuf| {
            let path = root.join("builds");
            let probe = fs::create_dir_all(&path).and_then(|()| tempfile::tempfile_in(&path));
            probe.map_err(|reason| BuildError::Cache { path: root, reason })?;
            Ok(Cache {
                folder: absolute(&path)?,
            })
        };
        if let Some(chosen) = std::env::var_os("WHITTLE_CACHE_DIR").filter(|path| !path.is_empty())
        {
            return prepare(chosen.into());
        }
        let usual = user_folder("XDG_CACHE_HOME", ".cache")
            .and_then(|folder| prepare(folder.join("whittle")).ok());
        usual.map(Ok).unwrap_or_else(|| {
            let fallback = platform::private_temp_folder("whittle-cache");
            prepare(fallback.map_err(|reason| BuildError::Cache {
                path: std::env::temp_dir(),
                reason,
            })?)
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.as_ref()
    }

    /// Where the entry is or would be.
    pub fn place(&self, key: &Key) -> String {
        let name = &files::hash(&key.0.clone().finalize())[..32];
        format!("{}/{name}", self.folder)
    }

    pub fn find(&self, key: &Key) -> Option<String> {
        let place = self.place(key);
        // An entry that cannot be marked as used is only trimmed sooner.
        let _ = File::open(&place).ok()?.set_modified(SystemTime::now());
        Some(place)
    }

    /// Moves a finished folder, which must lie within the cache's, into its place.
    pub fn store(&self, key: &Key, finished: &Path) -> io::Result<String> {
        let place = self.place(key);
        match fs::rename(finished, &place) {
            Err(error) if !Path::new(&place).is_dir() => return Err(error),
            // Either ours is there now, or another Whittle's equal build got there first.
            _ => self.trim_if_due(),
        }
        Ok(place)
    }

    pub fn error(&self, reason: io::Error) -> BuildError {
        if platform::interrupted() {
            return BuildError::Interrupted;
        }
        BuildError::Cache {
            path: self.folder().to_owned(),
            reason,
        }
    }

    fn trim_if_due(&self) {
        let stamp = self.folder().with_file_name("last-trimmed");
        if age(&stamp).is_none_or(|age| age > TRIM_PERIOD) && fs::write(stamp, "\n").is_ok() {
            self.trim(MOST_BYTES);
        }
    }

    /// Keeps the most recently used entries that fit.
    fn trim(&self, most_bytes: u64) {
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries
            .filter_map(|entry| Some((age(&entry.path())?, entry.path())))
            .collect();
        entries.sort();
        let mut total = 0;
        for (age, path) in entries {
            let files = WalkDir::new(&path).into_iter().flatten();
            total += files
                .filter_map(|file| file.metadata().ok())
                .map(|file| file.len())
                .sum::<u64>();
            // Renamed first, so that nobody finds half an entry. What is left goes next time.
            let doomed = path.with_extension("old");
            if total > most_bytes && age > SAFE_AGE && fs::rename(&path, &doomed).is_ok() {
                let _ = platform::remove_tree(&doomed);
            }
        }
    }
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_drops_the_least_recently_used_but_never_a_fresh_entry() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache {
            folder: absolute(root.path()).unwrap(),
        };
        let keys = [0, 2, 3].map(|days| {
            let key = Key::new().with([days as u8]);
            let place = cache.place(&key);
            fs::create_dir(&place).unwrap();
            fs::write(format!("{place}/main"), vec![0; 100_000]).unwrap();
            File::open(place)
                .unwrap()
                .set_modified(SystemTime::now() - days * SAFE_AGE)
                .unwrap();
            key
        });
        let kept = || {
            keys.each_ref()
                .map(|key| Path::new(&cache.place(key)).exists())
        };
        cache.trim(250_000);
        assert_eq!(kept(), [true, true, false]);
        cache.trim(0);
        assert_eq!(kept(), [true, false, false]);
    }
}

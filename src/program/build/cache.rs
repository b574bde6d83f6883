//! Finished builds: a folder each, named by a hash of all that went into it.
//!
//! An entry appears by one rename and never changes, so any number of Whittles can share the cache.
//! Its seal lists its files; one that a disk or a cleaner has damaged is built again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::BuildError;
use super::language::user_folder;
use super::source::absolute;
use crate::{files, platform};

const SEAL: &str = "whittle-seal";

const MOST_BYTES: u64 = 1 << 30;
/// An entry used this recently may belong to a Whittle that is still running.
const SAFE_AGE: Duration = Duration::from_secs(24 * 3600);
const TRIM_PERIOD: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(super) struct Key(Sha256);

impl Key {
    pub fn new() -> Key {
        Key(Sha256::new()).with_all([env!("CARGO_PKG_VERSION"), SEAL])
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

/// Where Whittle keeps what it can do without.
pub fn cache_folder() -> anyhow::Result<PathBuf> {
    Ok(Cache::open()?.folder().with_file_name(""))
}

/// A folder with these files, by path. The same files get the same folder, so that what is built
/// from them is built once.
pub fn cached_files(files: &[(&str, Vec<u8>)]) -> anyhow::Result<PathBuf> {
    let cache = Cache::open()?;
    let with_file = |key: Key, (path, bytes): &(&str, Vec<u8>)| key.with(path).with(bytes);
    let key = files.iter().fold(Key::new(), with_file);
    if let Some(entry) = cache.find(&key) {
        return Ok(entry.into());
    }
    let aside = files::Scratch::under(cache.folder())?;
    let folder = aside.path().join("files");
    for (path, bytes) in files {
        files::write(&folder.join(path), bytes)?;
        platform::make_executable(&folder.join(path))?;
    }
    Ok(cache.store(&key, &folder)?.into())
}

impl Cache {
    pub fn open() -> Result<Cache, BuildError> {
        let prepare = |root: PathBuf| {
            let path = root.join("builds");
            let probe = fs::create_dir_all(&path).and_then(|()| tempfile::tempfile_in(&path));
            probe.map_err(|reason| BuildError::Cache { path: root, reason })?;
            let folder = platform::plain_path(absolute(&path)?.into());
            absolute(&folder).map(|folder| Cache { folder })
        };
        if let Some(chosen) = std::env::var_os("WHITTLE_CACHE_DIR").filter(|path| !path.is_empty())
        {
            return prepare(chosen.into());
        }
        let usual = user_folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache")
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
        format!("{}{MAIN_SEPARATOR}{name}", self.folder)
    }

    /// The entry, if it is there and is as it was stored.
    pub fn find(&self, key: &Key) -> Option<String> {
        let place = self.find_unsealed(key)?;
        let seal = fs::read_to_string(format!("{place}/{SEAL}"));
        if seal.is_ok_and(|seal| seal == seal_of(place.as_ref())) {
            return Some(place);
        }
        discard(place.as_ref());
        None
    }

    /// For what an errand made, which is too large to check at each use.
    pub fn find_unsealed(&self, key: &Key) -> Option<String> {
        let place = self.place(key);
        // An entry that cannot be marked as used is only trimmed sooner.
        let _ = platform::open_folder(place.as_ref())
            .ok()?
            .set_modified(SystemTime::now());
        Some(place)
    }

    /// Moves a finished folder, which must lie within the cache's, into its place.
    pub fn store(&self, key: &Key, finished: &Path) -> io::Result<String> {
        File::create_new(finished.join(SEAL))?.write_all(seal_of(finished).as_bytes())?;
        let place = self.place(key);
        platform::patiently(|| match fs::rename(finished, &place) {
            Err(error) if !Path::new(&place).is_dir() => Err(error),
            // Either ours is there now, or another Whittle's equal build got there first.
            _ => Ok(()),
        })?;
        self.trim_if_due();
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
            if total > most_bytes && age > SAFE_AGE {
                discard(&path);
            }
        }
    }
}

/// A line for each file: its hash, whether it may be executed, and its path.
fn seal_of(entry: &Path) -> String {
    let found = WalkDir::new(entry)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let own = found.filter(|file| file.file_type().is_file() && file.file_name() != SEAL);
    let line = |file: walkdir::DirEntry| {
        let hash = files::hash(&fs::read(file.path()).ok()?);
        let runs = platform::is_executable(&file.path().metadata().ok()?);
        Some(format!(
            "{hash} {runs} {:?}\n",
            file.path().strip_prefix(entry).ok()?
        ))
    };
    own.filter_map(line).collect()
}

/// Renamed first, so that nobody finds half an entry. What is left goes with the next trimming.
pub(super) fn discard(entry: &Path) {
    let doomed = entry.with_extension(format!("old{}", std::process::id()));
    if fs::rename(entry, &doomed).is_ok() {
        let _ = platform::remove_tree(&doomed);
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
            platform::open_folder(place.as_ref())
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

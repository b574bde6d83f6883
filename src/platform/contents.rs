//! What a program left in its scratch folder.

use std::io::{self, Read};
use std::path::MAIN_SEPARATOR;

use walkdir::WalkDir;

use super::system::Scratch;

impl Scratch {
    /// The regular files at any depth, by their paths within the folder, joined by `/`. Links are
    /// not followed.
    pub fn files(&self) -> impl Iterator<Item = String> {
        let entries = WalkDir::new(self.path()).into_iter().flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|entry| {
                let within = entry.path().strip_prefix(self.path()).ok()?;
                Some(within.to_str()?.replace(MAIN_SEPARATOR, "/"))
            })
    }

    pub fn size_of(&self, name: &str) -> u64 {
        let file = self.path().join(name).symlink_metadata();
        file.map_or(0, |file| file.len())
    }

    pub fn read(&self, name: &str, at_most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(name)?.take(at_most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The bytes held, with a block for each entry so that a flood of empty files counts too.
    pub(super) fn size(&self) -> u64 {
        let entries = WalkDir::new(self.path()).into_iter().flatten();
        // A listing on Windows has the size of a file as it was when last closed.
        entries
            .filter_map(|entry| entry.path().symlink_metadata().ok())
            .map(|file| file.len().max(4096))
            .sum()
    }
}

//! A temporary folder that goes even when Whittle is killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::platform::{self, Janitor};

const PREFIX: &str = ".whittle-";
const LOCK: &str = "lock";
/// Made once the lock is held, so a folder that has it and is not locked is abandoned.
const CONTENT: &str = "new";

pub struct Scratch {
    content: PathBuf,
    _lock: File,
    _janitor: Janitor,
}

impl Scratch {
    pub fn under(parent: &Path) -> Result<Self> {
        let make = || -> std::io::Result<Self> {
            let name = format!("{PREFIX}{:016x}", rand::random::<u64>());
            let root = std::path::absolute(parent)?.join(name);
            // First, so that there is no moment at which a kill would leave the folder.
            let janitor = Janitor::watch(&root)?;
            fs::create_dir(&root)?;
            let lock = File::create(root.join(LOCK))?;
            // Where files cannot be locked, no sweep can take the lock either.
            lock.try_lock().ok();
            fs::create_dir(root.join(CONTENT))?;
            Ok(Self {
                content: root.join(CONTENT),
                _lock: lock,
                _janitor: janitor,
            })
        };
        make().with_context(|| format!("cannot make a temporary folder in {}", parent.display()))
    }

    pub fn new() -> Result<Self> {
        Self::under(&std::env::temp_dir())
    }

    pub fn path(&self) -> &Path {
        &self.content
    }

    /// Removes those that outlived their janitor too, as after a power cut.
    pub fn sweep(parent: &Path) {
        for entry in parent.read_dir().into_iter().flatten().flatten() {
            let root = entry.path();
            let is_free = || match File::open(root.join(LOCK)) {
                Ok(lock) => lock.try_lock().is_ok(),
                // The first release took no lock.
                Err(error) => error.kind() == std::io::ErrorKind::NotFound,
            };
            if super::name_of(&root).starts_with(PREFIX) && root.join(CONTENT).is_dir() && is_free()
            {
                platform::remove_tree(&root).ok();
            }
        }
    }
}

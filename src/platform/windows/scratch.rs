//! The folder that a program runs in.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;

use super::{patiently, plain_path, remove_tree, wide};
use crate::platform::Janitor;

pub struct Scratch {
    path: PathBuf,
    _janitor: Janitor,
}

impl Scratch {
    pub(super) fn new(parent: &Path) -> io::Result<Scratch> {
        let name = format!("whittle-{:08x}", rand::random::<u32>());
        let path = plain_path(std::path::absolute(parent)?).join(name);
        fs::create_dir(&path)?;
        Ok(Scratch {
            _janitor: Janitor::watch(&path)?,
            path,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        fs::read_dir(&self.path)?.try_for_each(|entry| remove_tree(&entry?.path()))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        patiently(|| fs::write(self.path.join(name), bytes))
    }

    /// Windows records a reading up to an hour late, and so cannot deny one.
    pub fn was_read(&self, _name: &str) -> bool {
        true
    }

    pub(in crate::platform) fn open(&self, name: &str) -> io::Result<File> {
        patiently(|| File::open(self.path.join(name)))
    }

    pub fn disk_is_full(&self) -> bool {
        let (path, mut free) = (wide(&self.path), 0);
        // SAFETY: the name ends in a zero, and each result may be left out.
        let is_known =
            unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut free, null_mut(), null_mut()) };
        is_known != 0 && free == 0
    }
}

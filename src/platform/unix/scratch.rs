//! The one folder that a program may write in.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Dir, FileType, Mode, OFlags};

pub struct Scratch {
    path: PathBuf,
    /// Kept open, because the folder is listed for every case.
    listing: Dir,
}

impl Scratch {
    pub fn new(parent: &Path) -> io::Result<Scratch> {
        let folder = tempfile::Builder::new()
            .prefix("whittle-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent.canonicalize()?)?;
        let listing = Dir::new(File::open(folder.path())?)?;
        Ok(Scratch {
            path: folder.keep(),
            listing,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes all but the plain files and FIFOs of these names.
    pub fn clear(&mut self, spared: &[&str]) -> io::Result<()> {
        self.listing.rewind();
        for entry in &mut self.listing {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let is_spared = matches!(entry.file_type(), FileType::RegularFile | FileType::Fifo)
                && spared.iter().any(|spared| name == *spared);
            if name != "." && name != ".." && !is_spared {
                remove_tree(&self.path.join(name))?;
            }
        }
        Ok(())
    }

    /// Puts a file in the folder, such that [`Scratch::was_read`] can tell of it.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        // On ext4, emptying a spared file first would send its new bytes to the disk.
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mode = Mode::from_raw_mode(0o666);
        let mut file = File::from(rustix::fs::open(self.path.join(name), flags, mode)?);
        file.write_all(bytes)?;
        if file.metadata()?.len() > bytes.len() as u64 {
            file.set_len(bytes.len() as u64)?;
        }
        super::mark_unread(&file)
    }

    /// A file that is gone may have been read first.
    pub fn was_read(&self, name: &str) -> bool {
        let answer = self.open(name).and_then(|file| super::was_read(&file));
        answer.unwrap_or(true)
    }

    /// Opens one of [`Scratch::files`].
    pub(in crate::platform) fn open(&self, name: &str) -> io::Result<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = rustix::fs::open(self.path.join(name), flags, Mode::empty())?;
        Ok(file.into())
    }

    pub fn disk_is_full(&self) -> bool {
        rustix::fs::statvfs(&self.path).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail == 0)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Nothing more can be done about a folder that will not go.
        let _ = remove_tree(&self.path);
    }
}

/// Removes a file or a folder, even one that a program made unreadable. A missing one is no error.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(metadata) if !metadata.is_dir() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path).or_else(|_| {
            fs::set_permissions(path, Permissions::from_mode(0o700))?;
            for entry in fs::read_dir(path)? {
                remove_tree(&entry?.path())?;
            }
            fs::remove_dir(path)
        }),
    }
}

//! Files and folders, which on Windows cannot be moved or removed while they are open.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES, GetShortPathNameW,
};

use super::wide;

/// The waits double from a millisecond, and come to two seconds.
const RETRIES: u32 = 11;

/// Tries again for a while if a file is in use. A virus scanner opens each new executable, and a
/// killed process takes a moment to let go.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for retry in 0..RETRIES {
        match attempt() {
            Err(error) if is_in_use(&error) => {
                std::thread::sleep(Duration::from_millis(1 << retry));
            }
            outcome => return outcome,
        }
    }
    attempt().map_err(|error| match is_in_use(&error) {
        true => io::Error::new(
            error.kind(),
            format!("{error}; if another program has it open, close that"),
        ),
        false => error,
    })
}

fn is_in_use(error: &io::Error) -> bool {
    let code = error.raw_os_error().unwrap_or(0).cast_unsigned();
    [
        ERROR_ACCESS_DENIED,
        ERROR_SHARING_VIOLATION,
        ERROR_DIR_NOT_EMPTY,
    ]
    .contains(&code)
}

/// Removes a file or a folder. A missing one is no error.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    patiently(|| match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(found) if found.is_file() => fs::remove_file(path),
        // A link to a file is neither.
        Ok(_) => fs::remove_dir_all(path).or_else(|error| fs::remove_file(path).or(Err(error))),
    })
}

/// So that its times can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.access_mode(FILE_WRITE_ATTRIBUTES);
    options.custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

/// The same existing folder by a name in ASCII with no space, if its disk keeps short names. Most
/// compilers read paths in the system's old code page, which lacks most Vietnamese letters, and some
/// cannot link when their own folder has a space.
pub fn plain_path(path: PathBuf) -> PathBuf {
    if path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .all(u8::is_ascii_graphic)
    {
        return path;
    }
    let mut short = vec![0; 1024];
    // SAFETY: the name ends in a zero, and the buffer has the length given.
    let length = unsafe { GetShortPathNameW(wide(&path).as_ptr(), short.as_mut_ptr(), 1024) };
    match short.get(..length as usize) {
        Some(short @ [_, ..]) => OsString::from_wide(short).into(),
        _ => path,
    }
}

/// Each user has a temporary folder of their own.
pub fn private_temp_folder(name: &str) -> io::Result<PathBuf> {
    let path = std::env::temp_dir().join(name);
    fs::create_dir_all(&path).map(|()| path)
}

pub fn ordinary_temp_file(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// No permission is needed to run a file.
pub fn is_executable(_file: &Metadata) -> bool {
    true
}

/// Differs once the file has been changed or replaced.
pub fn change_stamp(file: &Metadata) -> impl fmt::Debug + use<> {
    (file.len(), file.last_write_time())
}

//! Showing a compiler the user's files under names in ASCII.
//!
//! On Windows most compilers read their arguments in the system's old code page, and so cannot open
//! `bài làm\tổng.cpp`. The files are copied into a tree of the same shape, so that they still
//! find each other.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::files;

/// Within the compiler's working folder.
const FOLDER: &str = "mirror";

/// Whether the compiler must be given a copy of what this word names.
fn is_needed(word: &str) -> bool {
    cfg!(windows) && !word.is_ascii()
}

/// The word as the compiler gets it.
pub(super) fn seen_as(word: &str) -> String {
    match path_in(word).filter(|_| is_needed(word)) {
        Some((flag, path)) => format!("{flag}{}", place(path)),
        None => word.to_owned(),
    }
}

/// Copies whatever the command needs into `folder`. `read` are the files that the compiler reads.
pub(super) fn lay_out(command: &[String], read: &[PathBuf], folder: &Path) -> io::Result<()> {
    if !command.iter().skip(1).any(|word| is_needed(word)) {
        return Ok(());
    }
    // An object from the cache is named in the command alone.
    let named = command[1..].iter().filter(|word| is_needed(word));
    let named = named
        .filter_map(|word| Some(path_in(word)?.1))
        .filter(|path| path.is_file());
    for file in read.iter().map(PathBuf::as_path).chain(named) {
        let copy = folder.join(place(file));
        fs::create_dir_all(copy.parent().unwrap_or(folder))?;
        fs::write(copy, fs::read(file)?)?;
    }
    Ok(())
}

/// A compiler's message, with the copies named as the files that they stand for.
pub(super) fn restore(message: String, read: &[PathBuf]) -> String {
    read.iter().fold(message, |message, file| {
        let (copy, real) = (place(file), file.to_string_lossy());
        let message = message.replace(&copy, real.trim_start_matches(r"\\?\"));
        match files::name_of(file) {
            name if is_needed(&name) => message.replace(&plain_name(&name), &name),
            _ => message,
        }
    })
}

/// The absolute path at the end of a word such as `-I/x`, and what comes before it.
pub(super) fn path_in(word: &str) -> Option<(&str, &Path)> {
    let parts = word.char_indices().map(|(at, _)| word.split_at(at));
    let mut parts = parts.map(|(flag, path)| (flag, Path::new(path)));
    parts.find(|(_, path)| path.is_absolute())
}

fn place(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or(path.to_owned());
    let names = real.components().filter_map(|part| match part {
        Component::Prefix(drive) => Some(digest(&drive.as_os_str().to_string_lossy())),
        Component::Normal(name) => Some(plain_name(&name.to_string_lossy())),
        Component::RootDir | Component::CurDir | Component::ParentDir => None,
    });
    names.fold(FOLDER.to_owned(), |path, name| format!("{path}/{name}"))
}

/// A name that is not ASCII gets one of its own, with the same extension.
pub(super) fn plain_name(name: &str) -> String {
    match name.rsplit_once('.') {
        _ if name.is_ascii() => name.to_owned(),
        Some((_, extension)) if extension.is_ascii() => format!("{}.{extension}", digest(name)),
        _ => digest(name),
    }
}

fn digest(name: &str) -> String {
    format!("_{}", &files::hash(name.as_bytes())[..6])
}

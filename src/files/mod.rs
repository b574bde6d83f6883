//! Reading the user's files within a bound, and writing ours whole or not at all.

mod blob;
pub mod excerpt;
mod scratch;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use sha2::{Digest, Sha256};
use whittle_checkers::text;

use crate::platform;
use crate::units::MIB;
pub use blob::{Blob, Spool};
pub use scratch::Scratch;

/// The largest input, answer or output that Whittle reads.
pub const LARGEST_FILE: u64 = 256 * MIB;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    refuse_if_too_large(&name, file.metadata()?.len())?;
    read_from(&name, file)
}

pub fn read_from(name: &str, source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut bounded = source.take(LARGEST_FILE + 1);
    bounded
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    refuse_if_too_large(name, bytes.len() as u64)?;
    Ok(bytes)
}

pub fn refuse_if_too_large(name: &str, length: u64) -> Result<()> {
    ensure!(
        length <= LARGEST_FILE,
        "{name} is over the limit of {} MiB a file",
        LARGEST_FILE / MIB
    );
    Ok(())
}

/// Reads a text file in whatever form an editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    decode(&path.display().to_string(), &read(path)?)
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    text::decode(bytes).map_err(|error| anyhow!(excerpt::point_at(name, "", &error)))
}

/// What a folder holds, in natural order, without hidden files.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()
    });
    let mut paths = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !is_hidden(path));
    paths.sort_by(|a, b| natord::compare_ignore_case(&name_of(a), &name_of(b)).then(a.cmp(b)));
    Ok(paths)
}

/// A relative path as packages and reports write it, with `/` on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub fn is_hidden(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with('.') || name == "__MACOSX"
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// In lower case; empty if there is none.
pub fn extension_of(path: impl AsRef<Path>) -> String {
    let name = name_of(path.as_ref());
    let parts = name.rsplit_once('.');
    parts.map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `Sum.INP` as people who work on Windows may have typed it.
pub fn spellings(name: &str) -> BTreeSet<String> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let cases = |part: &str| [part.to_owned(), part.to_lowercase(), part.to_uppercase()];
    let with_extensions = |stem| cases(extension).map(|extension| format!("{stem}{extension}"));
    cases(stem).into_iter().flat_map(with_extensions).collect()
}

/// Names that Windows takes for files and Excel for sheets: at most `longest` UTF-16 units, and
/// unlike each other and the `taken` ones, which are in lower case.
pub fn distinct_names<'a>(
    wanted: impl Iterator<Item = &'a str>,
    longest: usize,
    taken: &[&str],
) -> Vec<String> {
    let mut taken = BTreeSet::from_iter(taken.iter().map(|it| it.to_string()));
    let is_barred = |c: char| is_barred_on_windows(c) || "[]".contains(c);
    let distinct = |name: &str| {
        let name = name.replace(is_barred, "_");
        let numbered = |number: usize| {
            let ending = if number > 1 {
                format!(" ({number})")
            } else {
                String::new()
            };
            let mut length = ending.len();
            let start = String::from_iter(name.chars().take_while(|c| {
                length += c.len_utf16();
                length <= longest
            }));
            let start = start.trim_matches(['\'', '.', ' ']);
            let start = if is_a_device(start) {
                &start.replace('.', "_")
            } else {
                start
            };
            format!("{}{ending}", if start.is_empty() { "_" } else { start })
        };
        let found = (1..)
            .map(numbered)
            .find(|it| !is_a_device(it) && taken.insert(it.to_lowercase()));
        found.expect("the numbers never end")
    };
    wanted.map(distinct).collect()
}

/// A name from a zip, changed if this system could not store a file under it.
pub fn storable_name(name: &str) -> String {
    match name {
        _ if !cfg!(windows) => name.to_owned(),
        _ if is_a_device(name) => format!("_{name}"),
        _ => name.replace(is_barred_on_windows, "_"),
    }
}

fn is_barred_on_windows(c: char) -> bool {
    c.is_control() || r#"/\:*?"<>|"#.contains(c)
}

/// Windows takes `Con.html` for the console.
fn is_a_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_lowercase();
    let port = stem.strip_suffix(|last: char| last.is_ascii_digit());
    matches!(port, Some("com" | "lpt")) || ["con", "prn", "aux", "nul"].contains(&&*stem)
}

/// Replaces `path` in one step, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A link, a device or a pipe, such as /dev/stdout, must be written to and not replaced.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, bytes);
        }
        let folder = path
            .parent()
            .filter(|folder| *folder != "")
            .unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = platform::ordinary_temp_file(folder)?;
        file.as_file_mut().write_all(bytes)?;
        let mut aside = Some(file);
        platform::patiently(|| {
            let file = aside.take().expect("a failure gives it back");
            file.persist(path).map(drop).map_err(|failure| {
                aside = Some(failure.file);
                failure.error
            })
        })
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The SHA-256 of the bytes, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

/// Like [`hash`], in little memory.
pub fn hash_from(source: &mut dyn Read) -> io::Result<String> {
    let (mut hash, mut block) = (Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = source.read(&mut block)? {
        hash.update(&block[..length]);
    }
    Ok(hexadecimal(&hash.finalize()))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

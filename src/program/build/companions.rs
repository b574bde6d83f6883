//! The user's other files that a compiler will read, so that the cache notices their changes.
//!
//! Naming a file too many costs nothing but a rebuild, so the search is generous.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use regex_lite::Regex;

use super::language::Family;
use super::source::SourceFile;

pub(super) const MOST_FILES: usize = 2000;
const LARGEST_FILE: u64 = 64 << 20;

/// The paths and contents of the files named by `command`, and of those that the source uses at any depth.
pub(super) fn find(
    source: &SourceFile,
    family: Family,
    command: &[String],
) -> BTreeMap<PathBuf, Vec<u8>> {
    let pattern = Regex::new(match family {
        Family::C | Family::Cpp => r#"(?m)^\s*#\s*(?:include|define\s+\w+)\s*["<]([^">\n]+)"#,
        Family::Rust => r#"\bmod\s+(\w+)\s*;|(?:include\w*!\s*\(|path\s*=)\s*"([^"]+)""#,
        Family::Pascal => r"(?i)\buses\s+([\w\s,]+);|\{\$i(?:nclude)?\s+'?([^}']+)",
        _ => r"\b\B",
    })
    .expect("the patterns are valid");
    let search_path = search_path(source, command);
    let named_by = |text: &str, file: &Path| {
        // A Rust module's own modules lie in a folder of its name.
        let own = [file.with_file_name(""), file.with_extension("")];
        let mut paths = Vec::new();
        for found in pattern.captures_iter(text) {
            let mention = found
                .iter()
                .skip(1)
                .flatten()
                .next()
                .map_or("", |name| name.as_str());
            for name in file_names(mention, family) {
                paths.extend(
                    own.iter()
                        .chain(&search_path)
                        .map(|folder| folder.join(&name)),
                );
            }
        }
        paths
    };

    let mut pending = named_by(&source.text, source.path.as_ref());
    pending.extend(
        command
            .iter()
            .skip(1)
            .filter(|word| Path::new(word).is_absolute())
            .map(PathBuf::from),
    );
    let mut found = BTreeMap::new();
    while let Some(path) = pending.pop().filter(|_| found.len() < MOST_FILES) {
        let is_readable = |path: &PathBuf| {
            path.metadata()
                .is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE)
        };
        let Some(path) = path
            .canonicalize()
            .ok()
            .filter(|path| !found.contains_key(path) && is_readable(path))
        else {
            continue;
        };
        let bytes = fs::read(&path).unwrap_or_default();
        pending.extend(named_by(&String::from_utf8_lossy(&bytes), &path));
        found.insert(path, bytes);
    }
    found
}

fn file_names(mention: &str, family: Family) -> Vec<String> {
    let with_endings =
        |name: &str, endings: [&str; 3]| endings.map(|ending| format!("{name}{ending}"));
    match family {
        Family::Rust => with_endings(mention, ["", ".rs", "/mod.rs"]).to_vec(),
        Family::Pascal => {
            let units = mention.split(',').map(str::trim);
            let spellings = units.flat_map(|unit| [unit.to_owned(), unit.to_lowercase()]);
            spellings
                .flat_map(|unit| with_endings(&unit, ["", ".pas", ".pp"]))
                .collect()
        }
        _ => vec![mention.to_owned()],
    }
}

fn search_path(source: &SourceFile, command: &[String]) -> Vec<PathBuf> {
    let mut folders = vec![
        PathBuf::from(source.folder()),
        PathBuf::from("/usr/local/include"),
    ];
    // Covers `-I/x`, `-isystem /x` and the like.
    let named = command
        .iter()
        .filter_map(|word| Some(super::mirror::path_in(word)?.1));
    folders.extend(named.filter(|path| path.is_dir()).map(Path::to_owned));
    for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
        folders.extend(env::var_os(variable).iter().flat_map(env::split_paths));
    }
    folders.sort();
    folders.dedup();
    folders
}

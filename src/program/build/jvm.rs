//! Java's rules for names, which contest solutions seldom follow.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::companions::MOST_FILES;
use super::source::SourceFile;
use super::tokens::Token;
use crate::files;

/// Entries of a class file's constant pool: the name `main`, and its usual signature.
const MAIN: &[u8] = b"\x01\x00\x04main";
const SIGNATURE: &[u8] = b"\x01\x00\x16([Ljava/lang/String;)V";

/// The public top-level type, after which the file must be named.
pub(super) fn public_class(tokens: &[Token]) -> Option<String> {
    let (mut depth, mut is_public, mut is_name_next) = (0, false, false);
    for token in tokens {
        match token {
            Token::Mark('{') => depth += 1,
            Token::Mark('}') => depth -= 1,
            Token::Word(name) if is_name_next => return Some(name.clone()),
            Token::Word(word) if depth == 0 => {
                is_name_next =
                    is_public && ["class", "interface", "enum", "record"].contains(&word.as_str());
                is_public |= word == "public";
            }
            _ => {}
        }
    }
    None
}

/// The folder that packages start from: above the source's own, if it lies in its package's.
pub(super) fn source_root(source: &SourceFile, tokens: &[Token]) -> PathBuf {
    let statement = tokens
        .iter()
        .take_while(|token| **token != Token::Mark(';'));
    let mut words = statement.filter_map(Token::word);
    let is_packaged = words.next() == Some("package");
    let package: PathBuf = words.filter(|_| is_packaged).collect();
    let folder = Path::new(source.folder());
    let above = folder.ancestors().nth(package.iter().count());
    above
        .filter(|_| folder.ends_with(package))
        .unwrap_or(folder)
        .to_owned()
}

/// The paths and contents of the other files that `javac` may read, at any depth: those that bear
/// a name in the text, and lie beside it or in a package that it names.
pub(super) fn other_sources(source: &SourceFile, root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    let mut pending = vec![(PathBuf::from(source.folder()), source.text.clone())];
    while let Some((folder, text)) = pending.pop().filter(|_| found.len() < MOST_FILES) {
        let dotted: BTreeSet<&str> = text
            .split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c))
            .collect();
        let names: BTreeSet<&str> = dotted.iter().flat_map(|name| name.split('.')).collect();
        let prefixes = dotted
            .iter()
            .flat_map(|name| name.match_indices('.').map(|(at, _)| &name[..at]));
        let packages =
            prefixes.map(|package| root.join(package.trim_matches('.').replace('.', "/")));
        let folders: BTreeSet<PathBuf> = packages.chain([folder]).collect();
        for folder in folders {
            for path in files::list(&folder).unwrap_or_default() {
                let is_named =
                    files::extension_of(&path) == "java" && names.contains(&*files::stem_of(&path));
                if is_named && path != source.path && !found.contains_key(&path) && path.is_file() {
                    let bytes = fs::read(&path).unwrap_or_default();
                    pending.push((folder.clone(), String::from_utf8_lossy(&bytes).into_owned()));
                    found.insert(path, bytes);
                }
            }
        }
    }
    found
}

/// The full name of the compiled class that has a `main`. Of several, the earliest in `preferred`.
pub(super) fn main_class(folder: &Path, preferred: &[&str]) -> Option<String> {
    let files = WalkDir::new(folder).into_iter().flatten();
    let candidates = files.filter_map(|file| {
        let name = file
            .path()
            .strip_prefix(folder)
            .ok()?
            .to_str()?
            .strip_suffix(".class")?
            .replace(std::path::is_separator, ".");
        let bytes = std::fs::read(file.path()).ok()?;
        let holds = |entry: &[u8]| bytes.windows(entry.len()).any(|window| window == entry);
        let rank = preferred
            .iter()
            .position(|wanted| name.rsplit('.').next() == Some(wanted));
        holds(MAIN).then(|| {
            (
                !holds(SIGNATURE),
                rank.unwrap_or(usize::MAX),
                name.contains('$'),
                name,
            )
        })
    });
    candidates.min().map(|(.., name)| name)
}

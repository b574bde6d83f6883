//! Java's rules for names, which contest solutions seldom follow.

use std::path::Path;

use walkdir::WalkDir;

use super::tokens::Token;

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
            .replace('/', ".");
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

//! Telling, without building it, whether a program is still the same.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::language::{Family, Language, Languages};
use super::source::{SourceFile, absolute};
use super::tool::Tool;
use super::{BuildOptions, Sandbox, Source, companions, is_source};
use crate::files;

/// A hash of the program's text, the user's files that it can use, and its language's commands and
/// tools. Where the files lie is left out, as they may have been unpacked.
pub fn fingerprint(source: &Source, options: &BuildOptions) -> Result<String> {
    let words = match source {
        Source::File(path) => &vec![absolute(path)?],
        Source::Command(words) => words,
    };
    let mut parts = Vec::new();
    for (place, word) in words.iter().enumerate() {
        let path = Path::new(word);
        if path.is_absolute() && path.is_file() {
            parts.extend(of_file(path, options)?);
        } else {
            let tool = (place == 0).then(|| Tool::at(&which::which(word).ok()?));
            parts.push(word.clone());
            parts.extend(tool.flatten().map(|tool| tool.identity()));
        }
    }
    Ok(files::hash(format!("{parts:?}").as_bytes()))
}

fn of_file(path: &Path, options: &BuildOptions) -> Result<Vec<String>> {
    static LANGUAGES: OnceLock<Option<Languages>> = OnceLock::new();
    let languages = LANGUAGES.get_or_init(|| Languages::load().ok());
    let languages = languages
        .as_ref()
        .context("the config file is unreadable")?;
    let text = files::hash_from(&mut std::fs::File::open(path)?)?;
    let mut parts = vec![files::name_of(path), text];
    let Some(language) = languages.for_file(path) else {
        return Ok(parts);
    };
    parts.extend(toolchain(language));
    if language.family == Family::Python {
        // Only a build tells which of them a `.py` file is written for.
        parts.extend(
            ["pypy", "python2"]
                .iter()
                .flat_map(|key| toolchain(languages.built_in(key))),
        );
    }
    if options.sandbox != Sandbox::Strict
        && let Some(source) = SourceFile::read(path)?
    {
        let mut command = vec![String::new()];
        let flags = language.flags.0.iter().chain(&options.compile_flags);
        command.extend(flags.map(|flag| super::source_build::anchored(flag)));
        let mut used = companions::find(&source, language.family, &command);
        used.extend(modules(&source, language.family));
        parts.extend(used.values().map(|bytes| files::hash(bytes)));
    }
    Ok(parts)
}

fn toolchain(language: &Language) -> Vec<String> {
    let tools = [&language.compile.0, &language.run.0].map(|words| words.first());
    let found = (tools.into_iter().flatten()).filter_map(|names| Tool::find(names, language).ok());
    let identities = found.map(|tool| tool.identity());
    identities.chain([format!("{language:?}")]).collect()
}

/// The sources beside this one, and in folders there, whose names it or they mention.
fn modules(source: &SourceFile, family: Family) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    if matches!(
        family,
        Family::C | Family::Cpp | Family::Rust | Family::Pascal
    ) {
        return found;
    }
    let mut beside = files::list(source.folder().as_ref()).unwrap_or_default();
    let mut pending = vec![source.text.clone()];
    while let Some(text) = pending
        .pop()
        .filter(|_| found.len() < companions::MOST_FILES)
    {
        let words = BTreeSet::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        for named in beside.extract_if(.., |it| words.contains(&*files::stem_of(it))) {
            let entries = WalkDir::new(named).into_iter().flatten();
            let paths = entries
                .take(companions::MOST_FILES)
                .map(|it| it.into_path());
            for path in paths.filter(|path| is_source(path) && path.is_file()) {
                let bytes = files::read(&path).unwrap_or_default();
                pending.push(String::from_utf8_lossy(&bytes).into_owned());
                found.insert(path, bytes);
            }
        }
    }
    found
}

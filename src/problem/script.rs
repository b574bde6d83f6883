//! A test script: each line is a generator and its arguments, and makes one test.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::program::{Named, is_source};

/// Where a generator that is named without its extension is looked for.
const GENERATOR_FOLDERS: [&str; 4] = ["", "gen", "generators", "files"];

pub struct ScriptLine {
    /// The words of the line, without its comment.
    pub text: String,
    pub program: Named,
    pub arguments: Vec<String>,
    /// The subtask that its test counts in.
    pub subtask: Option<String>,
}

impl ScriptLine {
    /// `None` for a line that is empty or a comment. Files are named from `base`.
    pub fn parse(line: &str, base: &Path, subtask: Option<&str>) -> Result<Option<Self>> {
        let words = crate::platform::shell::split(line).context("a quote is left open")?;
        let words = match &words[..] {
            [] => return Ok(None),
            // Polygon's scripts end each line with the test's number, or `$` for the next one.
            [words @ .., arrow, number]
                if !words.is_empty()
                    && arrow == ">"
                    && (number == "$" || number.parse::<u32>().is_ok()) =>
            {
                words
            }
            words => words,
        };
        for word in words {
            ensure!(
                !["<", ">", "|", "&&", ";"].contains(&word.as_str()),
                "no shell runs a script, so `{word}` has no meaning; what a line prints is its test"
            );
            ensure!(
                !word.contains("{seed}") && !word.contains("{size}"),
                "a script's line runs as written; {{seed}} and {{size}} belong in `generators`"
            );
        }
        let (program, length) = program(words, base)?;
        let arguments = words[length..].iter().map(|word| argument(word, base));
        Ok(Some(Self {
            text: shell_words::join(words),
            program,
            arguments: arguments.collect::<Result<_>>()?,
            subtask: subtask.map(String::from),
        }))
    }
}

/// With how many of the words name it.
fn program(words: &[String], base: &Path) -> Result<(Named, usize)> {
    let first = &words[0];
    if let Some(source) = source_with_stem(first, base)? {
        return Ok((Named::parse(&source, base)?, 1));
    }
    if base.join(first).is_file() {
        return Ok((Named::parse(first, base)?, 1));
    }
    let script = words.iter().position(|word| is_source(word.as_ref()));
    let length = script.unwrap_or(0) + 1;
    let command = shell_words::join(&words[..length]);
    Ok((Named::parse(&command, base)?, length))
}

/// `gen` stands for `gen.cpp`, even beside a build of it, which may be stale.
fn source_with_stem(word: &str, base: &Path) -> Result<Option<String>> {
    for folder in GENERATOR_FOLDERS {
        let named = Path::new(folder).join(word);
        let parent = base.join(".").join(named.parent().unwrap_or(&named));
        if !parent.is_dir() {
            continue;
        }
        let mut sources = files::list(&parent)?;
        sources.retain(|path| is_source(path) && files::stem_of(path) == files::name_of(&named));
        let name = |path| named.with_file_name(files::name_of(path));
        match &sources[..] {
            [] => {}
            [source] => return Ok(Some(name(source).display().to_string())),
            [one, other, ..] => bail!(
                "{word} may be {} or {}; write the extension",
                name(one).display(),
                name(other).display()
            ),
        }
    }
    Ok(None)
}

/// Programs run in a scratch folder, so a file's name is made absolute.
fn argument(word: &str, base: &Path) -> Result<String> {
    let is_file =
        word.contains(['.', '/', std::path::MAIN_SEPARATOR]) && word.parse::<f64>().is_err();
    Ok(match is_file && base.join(word).is_file() {
        true => std::path::absolute(base.join(word))?.display().to_string(),
        false => word.to_owned(),
    })
}

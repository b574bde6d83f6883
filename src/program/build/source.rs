//! What the user names as a program.

use std::path::{Path, PathBuf, is_separator};

use whittle_checkers::text;

use super::{BuildError, is_source};
use crate::files::name_of;
use crate::platform;

/// Judges allow about a thousandth of this.
const LARGEST_SOURCE: u64 = 64 << 20;

/// Each stands for whichever is installed.
pub(super) const PYTHON_ON_WINDOWS: [&str; 3] = ["python", "py", "python3"];

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// A source file or an executable.
    File(PathBuf),
    /// Words, never handed to a shell. If the first is a source file, it is built.
    Command(Vec<String>),
}

impl Source {
    /// An existing file under `base`, else a command. Programs run in a scratch folder, so the
    /// words that name existing files are made absolute.
    pub fn parse(argument: &str, base: &Path) -> Result<Source, BuildError> {
        let path = base.join(argument);
        if path.is_file() {
            return Ok(Source::File(path));
        }
        let unusable = |reason: &str| BuildError::Unusable(format!("`{argument}` {reason}"));
        if !argument.is_empty() && path.is_dir() {
            return Err(unusable(
                "is a folder; name a source file, an executable or a command",
            ));
        }
        let words = platform::shell::split(argument).unwrap_or_default();
        let Some(first) = words.first() else {
            return Err(unusable(
                "is not a file, nor a command with matching quotes",
            ));
        };
        if let Some(operator) = words
            .iter()
            .find(|word| ["<", ">", "|", "&&", ";"].contains(&word.as_str()))
        {
            return Err(unusable(&format!(
                "holds `{operator}`, but commands are not run by a shell. Use {{in}} and {{out}} for files, or sh -c '...'"
            )));
        }
        let is_file = base.join(first).is_file();
        if !is_file && (first.contains(is_separator) || !is_command(first)) {
            let is_one_name = is_source(&path) || words.len() == 1;
            return Err(not_found(if is_one_name { argument } else { first }, base));
        }
        // An interpreter's own complaint about a mistyped script would read as a runtime error.
        let script = words
            .get(1)
            .filter(|word| !is_file && !word.contains(' ') && is_source(word.as_ref()));
        if let Some(script) = script.filter(|script| !base.join(script).exists()) {
            return Err(not_found(script, base));
        }
        let is_path = |word: &str| {
            let path = base.join(word);
            // `gen.py 5 trees` means a number and a word, whatever lies in the folder.
            let may_be_folder = !is_file || word.contains(is_separator);
            word.parse::<f64>().is_err()
                && (path.is_file() || (may_be_folder && !word.is_empty() && path.is_dir()))
        };
        let resolve = |(index, word): (usize, &String)| {
            let is_path = if index == 0 { is_file } else { is_path(word) };
            if is_path {
                absolute(&base.join(word))
            } else {
                Ok(word.clone())
            }
        };
        words
            .iter()
            .enumerate()
            .map(resolve)
            .collect::<Result<_, _>>()
            .map(Source::Command)
    }
}

/// A problem folder that says `python3 gen.py` must work on Windows, which has no such command.
fn is_command(name: &str) -> bool {
    which::which(name).is_ok() || (cfg!(windows) && PYTHON_ON_WINDOWS.contains(&name))
}

fn not_found(name: &str, base: &Path) -> BuildError {
    let path = base.join(name);
    let wanted = name_of(&path).to_lowercase();
    let folder = path
        .parent()
        .filter(|folder| folder.is_dir())
        .unwrap_or(Path::new("."));
    let siblings = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let siblings: Vec<_> = siblings.map(|entry| name_of(&entry.path())).collect();
    let names = || siblings.iter().map(String::as_str);
    let with_ending = names()
        .filter(|it| it.to_lowercase().starts_with(&format!("{wanted}.")))
        .min();
    let nearest = with_ending.or_else(|| whittle_checkers::text::nearest(&wanted, names()));
    let kind = if name.contains('.') || name.contains(is_separator) {
        "file"
    } else {
        "file or command"
    };
    BuildError::Unusable(match nearest {
        Some(other) => {
            format!(
                "there is no {kind} `{name}`; did you mean `{}`?",
                Path::new(name).with_file_name(other).display()
            )
        }
        None => format!("there is no {kind} `{name}`"),
    })
}

pub(super) fn absolute(path: &Path) -> Result<String, BuildError> {
    let absolute = std::path::absolute(path).map_err(BuildError::reading(path))?;
    absolute.into_os_string().into_string().map_err(|_| {
        BuildError::Unusable(format!(
            "the path {} is not UTF-8; rename it",
            path.display()
        ))
    })
}

/// A source file, as read at one moment.
pub(super) struct SourceFile {
    /// Absolute.
    pub path: String,
    pub bytes: Vec<u8>,
    /// Without a BOM, with LF line ends, and with stray bytes replaced.
    pub text: String,
}

impl SourceFile {
    /// `None` if it is larger than any source may be.
    pub fn read(path: &Path) -> Result<Option<SourceFile>, BuildError> {
        if path.metadata().map_err(BuildError::reading(path))?.len() > LARGEST_SOURCE {
            return Ok(None);
        }
        let bytes = std::fs::read(path).map_err(BuildError::reading(path))?;
        let text = String::from_utf8_lossy(&text::clean(&bytes)).into_owned();
        Ok(Some(SourceFile {
            path: absolute(path)?,
            bytes,
            text,
        }))
    }

    pub fn name(&self) -> String {
        name_of(self.path.as_ref())
    }

    pub fn folder(&self) -> &str {
        Path::new(&self.path)
            .parent()
            .and_then(Path::to_str)
            .unwrap_or("/")
    }

    /// UTF-16, a closing Ctrl-Z and lone CRs defeat most compilers. A BOM and CRLF do not.
    pub fn needs_cleaning(&self) -> bool {
        let has = |byte| self.bytes.contains(&byte);
        has(0) || self.bytes.ends_with(b"\x1a") || (has(b'\r') && !has(b'\n'))
    }
}

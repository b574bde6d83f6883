//! Programs that read and write files in place of the standard streams.

mod detect;
mod values;

use std::fmt;
use std::path::{Component, Path};
use std::str::FromStr;

use super::BuildOptions;
use crate::files::excerpt::mentions;
use crate::files::spellings;
pub(super) use detect::detect;

/// Where the user says that programs read and write.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Io {
    pub input: Stream,
    pub output: Stream,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stream {
    Standard,
    /// By its path within the working folder.
    File(String),
}

impl Stream {
    pub fn file(&self) -> Option<&str> {
        match self {
            Stream::Standard => None,
            Stream::File(name) => Some(name),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum IoError {
    #[error("expected IN,OUT, such as SUM.INP,SUM.OUT, with - for a standard stream")]
    Form,
    #[error("`{0}` lies outside the program's working folder; give a plain file name")]
    Outside(String),
    #[error("the input and the output must be different files")]
    Same,
}

impl FromStr for Io {
    type Err = IoError;

    fn from_str(text: &str) -> Result<Io, IoError> {
        let side = |name: &str| match name.trim() {
            "" => Err(IoError::Form),
            "-" => Ok(Stream::Standard),
            name => within_folder(name)
                .map(Stream::File)
                .ok_or_else(|| IoError::Outside(name.to_owned())),
        };
        let [input, output] = text.split(',').collect::<Vec<_>>()[..] else {
            return Err(IoError::Form);
        };
        let (input, output) = (side(input)?, side(output)?);
        if let (Stream::File(input), Stream::File(output)) = (&input, &output)
            && input.eq_ignore_ascii_case(output)
        {
            return Err(IoError::Same);
        }
        Ok(Io { input, output })
    }
}

impl fmt::Display for Io {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{},{}",
            self.input.file().unwrap_or("-"),
            self.output.file().unwrap_or("-")
        )
    }
}

/// The files of one program, by their paths within its working folder.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FileUse {
    /// Each is given the input.
    pub inputs: Vec<String>,
    /// The first that the program writes in, in any letter case, is its output.
    pub outputs: Vec<String>,
    pub naming: Naming,
    /// Why it may not find its input.
    pub caveat: Option<String>,
    /// Whether standard input is empty, and whether standard output is ignored.
    pub shuns_streams: [bool; 2],
    /// Paths that it opens outside its working folder.
    unreachable: Vec<String>,
}

/// Who decides which files a program uses.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Naming {
    /// A protocol, as for a checker.
    #[default]
    Fixed,
    Stated(Io),
    /// The program: its source and its runs show them.
    Found,
}

/// What a file that a program writes is for, going by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Answer,
    Unknown,
    Log,
}

impl Purpose {
    pub fn of(path: &str, reads_a_file: bool) -> Purpose {
        let name = path
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(path)
            .to_lowercase();
        let is_log_word = |word: &str| {
            word.starts_with("err") || ["log", "logs", "trace", "stderr"].contains(&word)
        };
        let is_log = mentions(&name, &["debug", "dbg"])
            || name.split(|c: char| !c.is_alphabetic()).any(is_log_word);
        // A task may well be called `trace`.
        if reads_a_file && (name.ends_with(".out") || name.ends_with(".ans")) {
            Purpose::Answer
        } else if is_log {
            Purpose::Log
        } else if mentions(&name, &["out", "ans", "res"]) {
            Purpose::Answer
        } else {
            Purpose::Unknown
        }
    }
}

impl FileUse {
    /// The user's word stands, as a judge's would. What was `found` adds only spellings and advice.
    pub(super) fn settle(options: &BuildOptions, found: FileUse) -> FileUse {
        let Some(io) = &options.io else {
            let naming = if options.detect_io {
                Naming::Found
            } else {
                Naming::Fixed
            };
            return FileUse { naming, ..found };
        };
        let is_stated = |name: &&String| {
            io.input
                .file()
                .is_some_and(|input| input.eq_ignore_ascii_case(name))
        };
        let mut inputs: Vec<String> = found.inputs.iter().filter(is_stated).cloned().collect();
        let mut caveat = found.caveat;
        if inputs.is_empty() {
            inputs.extend(io.input.file().into_iter().flat_map(spellings));
            let expected = io.input.file().unwrap_or("standard input");
            caveat = found
                .inputs
                .first()
                .map(|name| format!("it opens {name}, but the input is in {expected}"))
                .or(caveat);
        }
        inputs.extend(io.input.file().map(str::to_owned));
        inputs.sort();
        inputs.dedup();
        FileUse {
            inputs,
            outputs: Vec::from_iter(io.output.file().map(str::to_owned)),
            caveat,
            naming: Naming::Stated(io.clone()),
            shuns_streams: [&io.input, &io.output]
                .map(|it| options.needs_files && it.file().is_some()),
            ..FileUse::default()
        }
    }

    pub fn summary(&self) -> Option<String> {
        let side = |names: &[String], stream: &str| {
            if names.is_empty() {
                stream.to_owned()
            } else {
                names.join(" or ")
            }
        };
        (!self.inputs.is_empty() || !self.outputs.is_empty()).then(|| {
            let (input, output) = (
                side(&self.inputs, "standard input"),
                side(&self.outputs, "standard output"),
            );
            format!("it reads {input} and writes {output}")
        })
    }

    pub(super) fn unreachable_note(&self) -> Option<String> {
        let path = self.unreachable.first()?;
        Some(format!(
            "it opens {path}, which is outside its working folder, so no case can be passed that way; use a plain file name"
        ))
    }
}

/// The path without any `./`, unless it leaves the folder that it starts in.
pub fn within_folder(name: &str) -> Option<String> {
    let parts = Path::new(name)
        .components()
        .filter(|part| *part != Component::CurDir);
    let parts: Option<Vec<&str>> = parts
        .map(|part| match part {
            Component::Normal(part) => part.to_str(),
            _ => None,
        })
        .collect();
    Some(parts?.join("/")).filter(|path| !path.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn io_is_two_names_within_the_folder() {
        for text in ["SUM.INP,SUM.OUT", "-,out.txt", "data/a.in,-", "-,-"] {
            assert_eq!(text.parse::<Io>().unwrap().to_string(), text);
        }
        for text in ["a.in", "a,b,c", ",b", "../a,b", "a,/etc/b", "a,A", ".,b"] {
            assert!(text.parse::<Io>().is_err(), "{text}");
        }
    }
}

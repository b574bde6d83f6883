//! Programs that read and write files in place of the standard streams.

mod detect;
mod values;

use std::fmt;
use std::path::{Component, Path};
use std::str::FromStr;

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
    /// Whether it writes a file whose name could not be worked out.
    pub may_write_elsewhere: bool,
    /// Why it may not find its input.
    pub caveat: Option<String>,
    /// Paths that it opens outside its working folder.
    unreachable: Vec<String>,
}

impl FileUse {
    /// The user's word stands, as a judge's would. What was `found` adds only spellings and advice.
    pub(super) fn stated(io: Option<&Io>, found: FileUse) -> FileUse {
        let Some(io) = io else {
            return found;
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
            ..FileUse::default()
        }
    }

    pub(super) fn note(&self) -> Option<String> {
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
            format!(
                "it reads {input} and writes {output}, going by its source (--io overrides this)"
            )
        })
    }

    pub(super) fn unreachable_note(&self) -> Option<String> {
        let path = self.unreachable.first()?;
        Some(format!(
            "it opens {path}, which is outside its working folder, so no case can be passed that way; use a plain file name"
        ))
    }
}

/// `SUM.INP` as people who work on Windows may have typed it.
fn spellings(name: &str) -> Vec<String> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let cases = |part: &str| [part.to_lowercase(), part.to_uppercase()];
    cases(stem)
        .iter()
        .flat_map(|stem| cases(extension).map(|extension| format!("{stem}{extension}")))
        .collect()
}

/// The path without any `./`, unless it leaves the folder that it starts in.
fn within_folder(name: &str) -> Option<String> {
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

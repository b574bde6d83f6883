//! Getting a case's input to the program and its output back, whichever way the program goes.
//!
//! The input is always on standard input, and also in each file that the program may open. The
//! output is the program's file if it wrote in one, else its standard output. Where the files
//! are compulsory, the streams count for nothing.

use std::path::Path;
use std::{fs, io};

use super::{Ending, Intake, Job, Run};
use crate::platform::Launcher;
use crate::program::build::{FileUse, Naming, Program, Purpose, Stream};

/// Placeholders for files, and the names that they stand for unless the job says otherwise.
const INPUT: (&str, &str) = ("{in}", "input.txt");
const OUTPUT: (&str, &str) = ("{out}", "output.txt");

pub(super) struct Files<'a> {
    program: &'a Program,
    job: &'a Job<'a>,
    naming: &'a Naming,
    shuns_streams: [bool; 2],
    inputs: Vec<&'a str>,
    outputs: Vec<&'a str>,
}

impl<'a> Files<'a> {
    pub fn new(program: &'a Program, uses: &'a FileUse, job: &'a Job<'a>) -> Files<'a> {
        let names = |own: &'a [String], (placeholder, name): (&str, &'a str)| {
            let is_ours = program.mentions(placeholder)
                && job
                    .placeholders
                    .iter()
                    .all(|(taken, _)| *taken != placeholder);
            let others = own
                .iter()
                .map(String::as_str)
                .filter(|other| !is_ours || *other != name);
            is_ours.then_some(name).into_iter().chain(others).collect()
        };
        Files {
            program,
            job,
            naming: &uses.naming,
            shuns_streams: uses.shuns_streams,
            inputs: names(&uses.inputs, INPUT),
            outputs: names(&uses.outputs, OUTPUT),
        }
    }

    pub fn arguments(&self) -> Vec<String> {
        let fill = |word: &String| {
            let given = self
                .job
                .placeholders
                .iter()
                .map(|(key, value)| (*key, value.as_str()));
            given
                .chain([INPUT, OUTPUT])
                .fold(word.clone(), |word, (key, value)| word.replace(key, value))
        };
        self.program
            .arguments
            .iter()
            .map(fill)
            .chain(self.job.args.iter().cloned())
            .collect()
    }

    pub fn lay_out(&self, launcher: &mut Launcher) -> io::Result<()> {
        let [is_shunned, _] = self.shuns_streams;
        // A file that goes in and comes back is a twin's record.
        let mut rewritten = self.rewritable();
        rewritten.retain(|name| self.job.collect.contains(name));
        launcher.reset(if is_shunned { b"" } else { self.job.input }, &rewritten)?;
        self.write_files(launcher)
    }

    /// For a warm host in a conversation.
    pub fn lay_out_again(&self, launcher: &mut Launcher) -> io::Result<()> {
        launcher.reset_for_wires(self.job.input, &self.rewritable())?;
        self.write_files(launcher)
    }

    /// With `collects_all`, the files are a program's own, and may be links to each other.
    fn rewritable(&self) -> Vec<&'a str> {
        let files = self.job.files.iter().filter(|_| !self.job.collects_all);
        files.map(|(name, _)| *name).collect()
    }

    fn write_files(&self, launcher: &Launcher) -> io::Result<()> {
        let folder = launcher.scratch.path();
        let inputs = self.inputs.iter().map(|&name| (name, self.job.input));
        let mut files: Vec<_> = inputs.chain(self.job.files.iter().copied()).collect();
        for name in files.iter().map(|(name, _)| name).chain(&self.outputs) {
            if let Some((parent, _)) = name.rsplit_once('/') {
                fs::create_dir_all(folder.join(parent))?;
            }
        }
        files.retain(|(name, _)| !name.ends_with('/'));
        for (index, &(name, bytes)) in files.iter().enumerate() {
            let is_twin =
                |(_, other): &&(&str, &[u8])| !bytes.is_empty() && std::ptr::eq(*other, bytes);
            match files[..index].iter().find(is_twin) {
                Some((twin, _)) => link_or_copy(&folder.join(twin), &folder.join(name))?,
                None => launcher.scratch.write(name, bytes)?,
            }
        }
        Ok(())
    }

    pub fn intake(&self, launcher: &Launcher) -> io::Result<Intake> {
        let is_taken = (!self.shuns_streams[0] && launcher.input_was_read()?)
            || self
                .inputs
                .iter()
                .any(|name| launcher.scratch.was_read(name))
            || self.job.input.trim_ascii().is_empty();
        Ok(if is_taken {
            Intake::Taken
        } else {
            Intake::Untouched
        })
    }

    /// Where the run's output is, and its size.
    pub fn output(&self, launcher: &Launcher, most: u64) -> io::Result<(Stream, u64)> {
        let printed = launcher.output_size()?;
        let may_guess = *self.naming == Naming::Found && printed == 0;
        if (self.outputs.is_empty() && !may_guess) || printed > most {
            return Ok((Stream::Standard, printed));
        }
        // The program's own writes would have failed without a word.
        if launcher.scratch.disk_is_full() {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let present: Vec<String> = launcher.scratch.files().collect();
        let named = self.outputs.iter().flat_map(|output| {
            present
                .iter()
                .filter(|name| name.eq_ignore_ascii_case(output))
        });
        let guessed = may_guess.then(|| self.likely_output(launcher)).flatten();
        let sized = |name: &String| (Stream::File(name.clone()), launcher.scratch.size_of(name));
        let written = named
            .chain(guessed.as_ref().map(|(_, name)| name))
            .map(sized)
            .find(|(_, size)| *size > 0);
        Ok(
            written.unwrap_or(match (self.shuns_streams, self.outputs.first()) {
                ([_, true], Some(&name)) => (Stream::File(name.to_owned()), 0),
                _ => (Stream::Standard, printed),
            }),
        )
    }

    /// For a run that may have used a stream where a file is compulsory.
    pub fn reminder(&self, run: &Run) -> Option<String> {
        let Naming::Stated(io) = self.naming else {
            return None;
        };
        match self.shuns_streams {
            [true, _] if run.intake == Intake::Untouched => {
                Some(format!("it must read its input from {}", io.input.file()?))
            }
            [_, true] if run.output.is_empty() && run.ending == Ending::Exited(0) => {
                Some(format!("it must write its answer to {}", io.output.file()?))
            }
            _ => None,
        }
    }

    /// Of the files that the run made under names that nobody gave, the one most like an answer.
    pub fn likely_output(&self, launcher: &Launcher) -> Option<(Purpose, String)> {
        let is_known = |name: &String| {
            let mut known = self.inputs.iter().chain(&self.outputs);
            known.any(|known| known.eq_ignore_ascii_case(name))
        };
        let made = launcher
            .scratch
            .files()
            .filter(|name| !is_known(name) && launcher.scratch.size_of(name) > 0);
        let mut made: Vec<_> = made
            .map(|name| (Purpose::of(&name, !self.inputs.is_empty()), name))
            .filter(|(purpose, _)| *purpose != Purpose::Log)
            .collect();
        made.sort();
        let is_alone = made.len() == 1;
        made.into_iter()
            .next()
            .filter(|(purpose, _)| is_alone || *purpose == Purpose::Answer)
    }

    pub fn collected(&self, launcher: &Launcher, at_most: u64) -> Vec<Option<Vec<u8>>> {
        let read = |name: &&str| launcher.scratch.read(name, at_most).ok();
        self.job.collect.iter().map(read).collect()
    }

    pub fn left(&self, launcher: &Launcher, at_most: u64) -> Vec<(String, Vec<u8>)> {
        if !self.job.collects_all {
            return Vec::new();
        }
        let read = |name: String| Some((name.clone(), launcher.scratch.read(&name, at_most).ok()?));
        launcher.scratch.files().filter_map(read).collect()
    }
}

/// Where letter case does not matter, another spelling of the name is the same file already.
fn link_or_copy(original: &Path, copy: &Path) -> io::Result<()> {
    match fs::hard_link(original, copy) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            fs::copy(original, copy).map(drop)
        }
        _ => Ok(()),
    }
}

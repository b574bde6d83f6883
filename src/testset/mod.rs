//! Reads tests from a folder or a zip, with the limits and scores that stand beside them.
//!
//! Each judge's layout has a file of its own. [`plain`] pairs inputs with answers by name.

mod checking;
mod cms;
mod dmoj;
mod files;
mod kattis;
pub mod manifest;
mod plain;
mod polygon;
#[cfg(test)]
mod tests;
mod themis;

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use whittle_checkers::compare::Comparer;
use whittle_checkers::text;

use crate::event::{Concern, Note};
use crate::files::Blob;
use crate::program::{Io, Named, Source};
use crate::units::MIB;
pub use checking::{CheckerProgram, Checking, Protocol, Unit, is_unknown_word};
use files::File;
pub use files::Files;
use manifest::Manifest;

/// What the tests are worth together when nothing says otherwise.
pub const FULL_SCORE: u32 = 100;

type Reader = fn(&Files) -> Result<TestSet>;

/// The file that marks each layout, and its reader.
const LAYOUTS: [(&str, Reader); 6] = [
    ("problem.xml", polygon::read),
    ("init.yml", dmoj::read),
    ("task.yaml", cms::read),
    ("problem.yaml", kattis::read),
    ("domjudge-problem.ini", kattis::read),
    ("Settings.cfg", themis::read),
];

#[derive(Default)]
pub struct TestSet {
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
    pub settings: Settings,
    /// What the files say that Whittle cannot follow.
    pub notes: Vec<Note>,
    /// Holds a zipped checker for as long as `settings` names it.
    unpacked: Option<TempDir>,
}

pub struct Test {
    pub name: String,
    pub sample: bool,
    input: File,
    answer: Option<File>,
}

/// Tests that earn their points only together. A test may be in several groups, or in none.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    pub name: String,
    pub points: f64,
    /// Indices into [`TestSet::tests`].
    pub tests: Vec<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub name: Option<String>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub io: Option<Io>,
    pub checker: Option<Checking>,
}

impl TestSet {
    pub fn open(path: &Path) -> Result<Self> {
        Files::open(path)
            .and_then(Self::read)
            .with_context(|| format!("cannot read the tests in {}", path.display()))
    }

    /// Tests that share the full score equally.
    pub fn sharing_points(tests: Vec<Test>) -> Self {
        let points = f64::from(FULL_SCORE) / tests.len() as f64;
        let groups = (0..tests.len())
            .map(|index| Group::alone(&tests, index, points))
            .collect();
        Self::new(tests, groups)
    }

    pub fn new(tests: Vec<Test>, groups: Vec<Group>) -> Self {
        Self {
            tests,
            groups,
            ..Self::default()
        }
    }

    /// The points of a program that earned this fraction on each test.
    pub fn score(&self, fractions: &[f64]) -> f64 {
        let earned = |group: &&Group| group.tests.iter().all(|&test| fractions[test] == 1.0);
        total(self.groups.iter().filter(earned))
    }

    pub fn max_score(&self) -> f64 {
        total(self.groups.iter())
    }

    fn read(files: Files) -> Result<Self> {
        let package = files.narrowed_to_problem(&[manifest::NAME])?;
        let files = package.narrowed_to_problem(&LAYOUTS.map(|(marker, _)| marker))?;
        let mut set = match LAYOUTS.iter().find(|(marker, _)| files.has(marker)) {
            Some((_, read)) => read(&files)?,
            None => themis::read_unmarked(&files)?,
        };
        if !package.has(manifest::NAME) && plain::tests(&package).len() > plain::tests(&files).len()
        {
            set.notes.push(Note::warning(
                Concern::Tests,
                "only the folder with a judge's settings file is read, and other tests lie \
                 beside it; name the folder of the problem that you mean",
            ));
        }
        if package.has(manifest::NAME) {
            set.complete_from_manifest(&package)?;
        }
        ensure!(
            !set.tests.is_empty(),
            "there is no test; name them like 1.in and 1.out, or Test01/SUM.INP and Test01/SUM.OUT"
        );
        for test in &set.tests {
            test.input.check_size()?;
            test.answer.iter().try_for_each(File::check_size)?;
        }
        Ok(set)
    }

    /// No format holds all that `pack` knew, so its manifest has the last word until the
    /// package is edited.
    fn complete_from_manifest(&mut self, files: &Files) -> Result<()> {
        let manifest = match Manifest::read(files) {
            Ok(manifest) => manifest,
            Err(error) => {
                self.notes.push(Note::remark(format!(
                    "the manifest is left aside: {error:#}"
                )));
                return Ok(());
            }
        };
        if !manifest.describes(files, self.tests.len())? {
            let note = "the package has changed since it was packed, so its manifest is left aside";
            self.notes.push(Note::remark(note));
            return Ok(());
        }
        for (test, listed) in self.tests.iter_mut().zip(&manifest.tests) {
            test.sample = listed.sample;
        }
        self.groups = manifest.groups();
        let own = std::mem::replace(&mut self.settings, manifest.settings()?);
        let Some(checker) = &manifest.checker else {
            self.settings.checker = own.checker;
            return Ok(());
        };
        self.notes.clear();
        match Protocol::split(checker) {
            (Some(protocol), path) => self.use_checker(files, protocol, path)?,
            (None, name) => self.use_comparer(comparer_named(name)?),
        }
        Ok(())
    }

    fn use_comparer(&mut self, comparer: Comparer) {
        self.settings.checker = Some(Checking::BuiltIn(comparer));
    }

    /// Has outputs judged by a program among the files.
    fn use_checker(&mut self, files: &Files, protocol: Protocol, path: &str) -> Result<()> {
        let (program, unpacked) = files.on_disk(path)?;
        let named = Named {
            name: program.display().to_string(),
            source: Source::File(program),
        };
        self.settings.checker = Some(Checking::Program(CheckerProgram::new(
            named,
            Some(protocol),
        )));
        self.unpacked = unpacked;
        Ok(())
    }

    fn note_unusable_checker(&mut self, name: &str) {
        self.notes.push(Note::remark(format!(
            "Whittle cannot use the tests' checker, {name}; give one with --checker"
        )));
    }
}

impl Test {
    pub fn new(name: impl Into<String>, input: Vec<u8>, answer: Option<Vec<u8>>) -> Self {
        Self::of_files(name, File::in_memory(input), answer.map(File::in_memory))
    }

    pub fn of_blobs(name: String, input: Blob, answer: Blob) -> Self {
        Self::of_files(name, File::of_blob(input), Some(File::of_blob(answer)))
    }

    fn of_files(name: impl Into<String>, input: File, answer: Option<File>) -> Self {
        Self {
            name: name.into(),
            sample: false,
            input,
            answer,
        }
    }

    /// In clean form, however it was saved.
    pub fn input(&self) -> Result<Cow<'_, [u8]>> {
        self.input.read().map(cleaned)
    }

    pub fn answer(&self) -> Result<Option<Cow<'_, [u8]>>> {
        let answer = self.answer.as_ref().map(File::read).transpose()?;
        Ok(answer.map(cleaned))
    }
}

impl Group {
    /// The one group of a pass-or-fail problem.
    pub fn of_all(test_count: usize) -> Self {
        Self {
            name: "all".into(),
            points: FULL_SCORE.into(),
            tests: (0..test_count).collect(),
        }
    }

    fn alone(tests: &[Test], index: usize, points: f64) -> Self {
        Self {
            name: tests[index].name.clone(),
            points,
            tests: vec![index],
        }
    }

    /// Makes the points depend on these tests too.
    fn require(&mut self, tests: impl IntoIterator<Item = usize>) {
        self.tests.extend(tests);
        self.tests.sort_unstable();
        self.tests.dedup();
    }
}

/// Rounded, so that three thirds of 100 make 100.
fn total<'a>(groups: impl Iterator<Item = &'a Group>) -> f64 {
    let sum = groups.fold(0.0, |sum, group| sum + group.points);
    (sum * 1e6).round() / 1e6
}

fn cleaned(bytes: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    match text::clean(&bytes) {
        clean if clean.len() == bytes.len() && clean == bytes => bytes,
        clean => Cow::Owned(clean.into_owned()),
    }
}

/// A limit in a judge's file, unless it is too odd to be meant as one.
fn seconds(value: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(value)
        .ok()
        .filter(|limit| !limit.is_zero())
}

fn mebibytes(value: f64) -> Option<u64> {
    (value > 0.0).then_some((value * MIB as f64) as u64)
}

/// Judges write a standard stream as an empty name.
fn file_io(input: &str, output: &str) -> Result<Option<Io>> {
    let names = [input, output].map(|name| if name.is_empty() { "-" } else { name });
    let io = (!input.is_empty() || !output.is_empty()).then(|| names.join(",").parse());
    io.transpose().context("in the tests' settings")
}

fn comparer_named(name: &str) -> Result<Comparer> {
    name.parse().with_context(|| format!("checker {name}"))
}

fn refuse_interactive(interactive: bool) -> Result<()> {
    if interactive {
        bail!("the problem is interactive, and Whittle cannot judge those yet");
    }
    Ok(())
}

//! From a [`Package`] to the files of one format.

mod cms;
mod dmoj;
mod hydro;
mod kattis;
mod kattis_2025;
mod kattis_legacy;
mod markup;
mod plain;
mod polygon;
mod statements;
mod themis;

use std::collections::BTreeMap;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;

use super::Package;
use super::programs::SourceFile;
use super::statement::Terms;
use crate::event::{Events, Note};
use crate::files::Blob;
use crate::program::Io;
use crate::verdict::Verdict;
pub use themis::marks as themis_marks;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// 1.in, 1.out, 2.in, ...
    Plain,
    /// Kattis's legacy format, which problemtools reads
    Kattis,
    /// Kattis's 2025-09 format, which BAPCtools reads
    #[value(name = "kattis-2025")]
    Kattis2025,
    /// A pass-or-fail problem to upload to DOMjudge
    Domjudge,
    /// As Polygon exports it; VNOJ and p2d import this
    Polygon,
    /// For DMOJ and VNOJ
    #[value(alias = "vnoj")]
    Dmoj,
    /// NAME/Test01/NAME.INP, ..., with Settings.cfg
    Themis,
    /// CMS's italy_yaml
    Cms,
    /// As Hydro exports and imports a problem
    Hydro,
}

/// A package's files, by path.
pub type Tree = BTreeMap<String, PackedFile>;

pub struct PackedFile {
    pub content: Blob,
    pub executable: bool,
}

pub struct Export<'a> {
    package: &'a Package,
    terms: Terms,
    pub files: Tree,
    /// Where each test's input and answer went. A path may lead through a zip.
    pub test_paths: Vec<(String, String)>,
    /// As `--checker` takes it, if the package holds the user's checker as it was written.
    pub own_checker: Option<String>,
    /// What the format cannot express, and what is left to do by hand.
    pub notes: Vec<Note>,
}

impl Format {
    /// The package's task must fit the format.
    pub fn export(self, package: &Package) -> Result<Export<'_>> {
        let mut export = Export {
            package,
            terms: Terms {
                subtasks: self != Self::Domjudge,
                nesting: self != Self::Themis,
                file_io: !self.is_kattis(),
            },
            files: Tree::new(),
            test_paths: Vec::new(),
            own_checker: None,
            notes: Vec::new(),
        };
        let write = match self {
            Self::Plain => plain::write,
            Self::Kattis => kattis_legacy::write,
            Self::Kattis2025 => kattis_2025::write,
            Self::Domjudge => kattis_legacy::write_for_domjudge,
            Self::Polygon => polygon::write,
            Self::Dmoj => dmoj::write,
            Self::Themis => themis::write,
            Self::Cms => cms::write,
            Self::Hydro => hydro::write,
        };
        write(package, &mut export)?;
        export.warn_of_graders();
        if package.may_give_fractions() {
            export
                .notes
                .extend(self.partial_credit_caveat(package).map(Note::remark));
        }
        Ok(export)
    }

    /// Where the judge would not score a checker's fraction as Whittle does.
    fn partial_credit_caveat(self, package: &Package) -> Option<&'static str> {
        match (self, package.is_scored()) {
            (Self::Domjudge, _)
            | (Self::Kattis | Self::Kattis2025 | Self::Polygon | Self::Hydro, false) => Some(
                "this package is pass or fail, so any partial credit from the checker is a wrong answer",
            ),
            (Self::Dmoj | Self::Cms, false) => Some(
                "on this judge, any partial credit from the checker earns points, though the problem has no subtasks",
            ),
            (Self::Kattis | Self::Kattis2025 | Self::Dmoj, true)
                if package.scoring.shares_tests() =>
            {
                Some(
                    "on this judge, any partial credit from the checker lowers only the first subtask that holds the test",
                )
            }
            (Self::Hydro, true) => Some(
                "Hydro rounds any partial credit down to whole points, and then judges no subtask that includes the test's own",
            ),
            _ => None,
        }
    }

    /// As `--format` spells it.
    pub fn name(self) -> String {
        let value = self.to_possible_value().unwrap_or_default();
        value.get_name().to_owned()
    }

    /// The nearest to `io` that survives the judge's importer.
    pub fn fit_io(self, io: Io, events: &Events) -> Io {
        match self {
            Self::Polygon => polygon::with_both_files(io, events),
            Self::Hydro => hydro::with_its_names(io, events),
            _ => io,
        }
    }

    /// Kattis's formats define a zip as holding the problem's folder, and so does Hydro. DOMjudge,
    /// VNOJ and p2d look for their files at a zip's root.
    pub fn wants_wrapping_folder(self) -> bool {
        match self {
            Self::Kattis | Self::Kattis2025 | Self::Hydro => true,
            Self::Plain
            | Self::Domjudge
            | Self::Polygon
            | Self::Dmoj
            | Self::Themis
            | Self::Cms => false,
        }
    }

    pub fn is_kattis(self) -> bool {
        matches!(self, Self::Kattis | Self::Kattis2025 | Self::Domjudge)
    }
}

impl PackedFile {
    pub fn new(content: Blob) -> Self {
        Self {
            content,
            executable: false,
        }
    }
}

impl<'a> Export<'a> {
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files
            .insert(path.into(), PackedFile::new(Blob::in_memory(bytes.into())));
    }

    fn add_yaml(&mut self, path: impl Into<String>, settings: Value) -> Result<()> {
        self.add(path, markup::yaml(settings)?);
        Ok(())
    }

    fn note(&mut self, text: impl Into<String>) {
        self.notes.push(Note::remark(text));
    }

    /// `paths` gives the places of the input and the answer of the test with an index.
    fn add_tests(&mut self, paths: impl Fn(usize) -> (String, String)) {
        for (index, test) in self.package.tests.iter().enumerate() {
            let (input, answer) = paths(index);
            self.files
                .insert(input.clone(), PackedFile::new(test.input.clone()));
            self.files
                .insert(answer.clone(), PackedFile::new(test.answer.clone()));
            self.test_paths.push((input, answer));
        }
    }

    /// A test's number from 1, padded so that names sort in order.
    fn padded(package: &Package, index: usize) -> String {
        let width = package.tests.len().to_string().len().max(2);
        format!("{:0width$}", index + 1)
    }

    /// For a format that has no place of its own for them.
    fn add_solutions(&mut self, folder: &str) {
        for solution in &self.package.solutions {
            let is_right = solution.verdict == Some(Verdict::Accepted);
            let kind = if is_right { "right" } else { "wrong" };
            let source = self.with_file_io(&self.package.with_signature(&solution.source));
            self.add(format!("{folder}/{kind}/{}", source.name), source.text);
        }
    }

    /// Whittle lets a solution use the standard streams where a judge would insist on files.
    fn with_file_io(&mut self, source: &SourceFile) -> SourceFile {
        let (input, output) = self.package.io_files();
        if input.is_empty() && output.is_empty() {
            return source.clone();
        }
        source.using_files(input, output).unwrap_or_else(|| {
            self.note("solutions that are not in C++ must open the problem's files themselves");
            source.clone()
        })
    }

    /// Lets `whittle test` check outputs where the judge's form of the checker is of no use to it.
    fn add_own_checker(&mut self) -> Result<()> {
        if let Some((source, protocol)) = self.package.checker.standalone(1)? {
            let path = format!("checker/{}", source.name);
            self.own_checker = Some(protocol.before(&path));
            self.add(path, source.text);
        }
        Ok(())
    }

    fn warn_of_graders(&mut self) {
        let task = &self.package.task;
        if let Some(source) = task.grader_sources().find(|it| !it.is_native()) {
            self.note(format!(
                "each judge has its own names for a solution's module or class, and DMOJ takes only \
                 C and C++; try the grader {} there",
                source.name
            ));
        }
    }
}

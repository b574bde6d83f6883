//! Reads tests from a folder or a zip, with the limits and scores that stand beside them.
//!
//! Each judge's layout has a module of its own, which turns that judge's rules into
//! [`Settings`], each test's [`Terms`] and a [`Scheme`]. [`plain`] pairs files by name.

mod bundle;
mod checking;
mod cms;
mod dmoj;
mod files;
mod hydro;
mod kattis;
mod keys;
pub mod manifest;
pub mod papers;
mod plain;
mod polygon;
mod scheme;
mod settings;
mod task;
#[cfg(test)]
mod tests;
mod themis;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use whittle_checkers::compare::Comparer;
use whittle_checkers::text;

use crate::event::{Concern, Note, Severity};
use crate::files::Blob;
use crate::program::{Graders, is_source};
pub use bundle::{is_bundle, unbundle};
pub use checking::{CheckerProgram, Checking, Protocol, Unit, is_unknown_word};
use files::File;
pub use files::{Files, companion_endings};
use keys::Doubts;
use manifest::Manifest;
pub use plain::{Pair, is_named_after, pairs, warning_of_unused};
use scheme::Member;
pub use scheme::{Group, Mark, Scheme};
use settings::file_io;
pub use settings::{Settings, Terms, Timing, WORTH_FLAG};

pub use task::{Interaction, InteractorProtocol, Task, TaskWords, Wiring};
use task::{MOST_COPIES, MOST_RUNS};

/// What the tests are worth together when nothing says otherwise.
pub const FULL_SCORE: u32 = 100;

type Reader = fn(&Files, &mut TestSet) -> Result<()>;

/// The file that marks each layout, and its reader. Hydro's export has a `problem.yaml` too.
const LAYOUTS: [(&str, Reader); 9] = [
    ("problem.xml", polygon::read),
    ("init.yml", dmoj::read),
    ("task.yaml", cms::read),
    ("testdata/config.yaml", hydro::read_export),
    ("problem.yaml", kattis::read),
    ("domjudge-problem.ini", kattis::read),
    ("Settings.cfg", themis::read),
    (hydro::SETTINGS[0], hydro::read),
    (hydro::SETTINGS[1], hydro::read),
];

/// Whether a judge's settings file lies in this very folder.
pub fn has_settings(folder: &Path) -> bool {
    LAYOUTS
        .iter()
        .any(|(marker, _)| folder.join(marker).is_file())
}

#[derive(Default)]
pub struct TestSet {
    pub tests: Vec<Test>,
    pub scheme: Scheme,
    pub settings: Settings,
    doubts: Doubts,
    /// Those that a checker of the user's own puts to rest.
    doubts_of_checker: Doubts,
}

pub struct Test {
    pub name: String,
    pub sample: bool,
    pub terms: Terms,
    /// The stem of the source file beside it that it is named after.
    owner: Option<String>,
    cleaning: Cleaning,
    input: File,
    answer: Option<File>,
}

/// What is done to a test's files before use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Cleaning {
    None,
    /// They become UTF-8 with LF, however they were saved.
    #[default]
    Usual,
    /// Their last line is ended, too.
    EndingLine,
}

impl TestSet {
    pub fn open(path: &Path) -> Result<Self> {
        Files::open(path)
            .and_then(Self::read)
            .with_context(|| format!("cannot read the tests in {}", path.display()))
    }

    /// Whether a judge's settings file or a manifest stands at the top of this folder, or it is a zip.
    pub fn is_package(path: &Path) -> bool {
        let markers = LAYOUTS.iter().map(|(marker, _)| *marker);
        let mut markers = markers.chain([manifest::NAME]);
        let is_marked = |marker: &str| {
            let is_hydros = || Files::open(path).is_ok_and(|files| hydro::is_among(&files));
            path.join(marker).is_file() && (!hydro::SETTINGS.contains(&marker) || is_hydros())
        };
        (path.is_file() && crate::files::extension_of(path) == "zip") || markers.any(is_marked)
    }

    /// Tests that share the full score equally.
    pub fn sharing_points(tests: Vec<Test>) -> Self {
        let mut set = Self::default();
        set.share_points(tests);
        set
    }

    pub fn new(tests: Vec<Test>, groups: Vec<Group>) -> Self {
        Self {
            scheme: Scheme::of_groups(groups, tests.len()),
            tests,
            ..Self::default()
        }
    }

    /// Infinite when the checker's scores have no bound.
    pub fn max_score(&self) -> f64 {
        self.scheme.max_score()
    }

    pub fn groups(&self) -> Vec<Group> {
        self.scheme.groups(&self.tests)
    }

    /// For each test, an earlier one with the very same files and terms. Juries put a test in
    /// several groups by linking to it.
    pub fn originals(&self) -> Vec<Option<usize>> {
        let mut by_files = BTreeMap::<_, Vec<usize>>::new();
        let original = |(index, test): (usize, &Test)| {
            let answer = match &test.answer {
                Some(file) => Some(file.real_path()?),
                None => None,
            };
            let files = (test.input.real_path()?, answer, test.cleaning);
            let earlier = by_files.entry(files).or_default();
            let is_alike = |&other: &usize| self.tests[other].terms == test.terms;
            let found = earlier.iter().copied().find(is_alike);
            earlier.extend(found.is_none().then_some(index));
            found
        };
        self.tests.iter().enumerate().map(original).collect()
    }

    pub fn has_every_answer(&self) -> bool {
        self.tests.iter().all(|test| test.answer.is_some())
    }

    /// What the files say that Whittle cannot follow.
    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.doubts.0.iter().chain(&self.doubts_of_checker.0)
    }

    /// Those of tests that are left out, which matter whoever's settings are used.
    pub fn notes_on_tests(&self) -> impl Iterator<Item = &Note> {
        (self.notes()).filter(|note| note.severity == Severity::Warning(Concern::Tests))
    }

    /// Of the files in the folder that it was opened from, those that may be meant as tests and
    /// are none, beyond those that its notes name.
    pub fn unused(&self, folder: &Path) -> Result<Vec<String>> {
        if self.settings.package.is_some() {
            return Ok(Vec::new());
        }
        let used = self
            .tests
            .iter()
            .flat_map(|test| test.answer.iter().chain([&test.input]));
        let used = HashSet::<_>::from_iter(used.map(|file| file.label.as_str()));
        let all = Files::open(folder)?;
        let noted = plain::left_out(&Vec::from_iter(all.paths()));
        let is_unused = |path: &&str| {
            let is_other = is_source(path.as_ref())
                || is_bundle(files::split(path).1)
                || path.ends_with(".md");
            !used.contains(path) && !noted.contains(path) && !is_other
        };
        Ok(all.paths().filter(is_unused).map(String::from).collect())
    }

    /// Makes way for a checker of the user's own.
    pub fn forget_checkers(&mut self) {
        self.settings.rival = None;
        self.doubts_of_checker = Doubts::default();
        for test in &mut self.tests {
            test.terms.checker = None;
        }
    }

    /// Where a contestant's tool has saved the tests of several programs in one folder, keeps
    /// those of the program with this stem. Tells whether any were left out.
    pub fn keep_tests_of(&mut self, stem: &str) -> bool {
        let is_own = |test: &Test| test.owner.as_deref() == Some(stem);
        let is_anothers = |test: &Test| test.owner.is_some() && !is_own(test);
        let is_mixed = self.tests.iter().any(is_own) && self.tests.iter().any(is_anothers);
        if is_mixed {
            let tests = std::mem::take(&mut self.tests);
            self.share_points(tests.into_iter().filter(is_own).collect());
        }
        is_mixed
    }

    fn share_points(&mut self, tests: Vec<Test>) {
        let points = f64::from(FULL_SCORE) / tests.len() as f64;
        self.scheme = Scheme::sum(Member::tests(0..tests.len(), points));
        self.tests = tests;
    }

    fn read(files: Files) -> Result<Self> {
        let package = files.narrowed_to_problem(&[manifest::NAME])?;
        let mut layouts = LAYOUTS.to_vec();
        layouts
            .retain(|(marker, _)| !hydro::SETTINGS.contains(marker) || hydro::is_among(&package));
        let markers: Vec<_> = layouts.iter().map(|(marker, _)| *marker).collect();
        let files = package.narrowed_to_problem(&markers)?;
        let mut set = Self::default();
        match layouts.iter().find(|(marker, _)| files.has(marker)) {
            Some((_, read)) => {
                set.settings.is_from_judge = true;
                read(&files, &mut set)?;
            }
            None => {
                themis::read_unmarked(&files, &mut set)?;
                plain::survey(&files, &mut set);
                if set.tests.iter().all(|test| test.answer.is_none()) {
                    let saved = bundle::tests(&files)?;
                    if !saved.is_empty() {
                        set.share_points(saved);
                    }
                }
            }
        }
        if package.has(manifest::NAME) {
            set.complete_from_manifest(&package)?;
        } else if plain::tests(&package).len() > plain::tests(&files).len() {
            set.doubts.0.push(Note::warning(
                Concern::Tests,
                "only the folder with a judge's settings file is read, and other tests lie \
                 beside it; name the folder of the problem that you mean",
            ));
        }
        ensure!(
            !set.tests.is_empty(),
            "there is no test; name them like 1.in and 1.out, or Test01/SUM.INP and Test01/SUM.OUT"
        );
        for test in &set.tests {
            test.input.check_size()?;
            test.answer.iter().try_for_each(File::check_size)?;
        }
        // All else stands beside a Themis task's folder.
        let whole = match package.has(manifest::NAME) || files.has("Settings.cfg") {
            true => package,
            false => files,
        };
        // The sources beside a contestant's own tests are no jury's.
        let is_package = set.settings.is_from_judge || whole.has(manifest::NAME);
        set.settings.package = is_package.then(|| Arc::new(whole));
        Ok(set)
    }

    /// No format holds all that `pack` knew, so its manifest has the last word until the
    /// package is edited.
    fn complete_from_manifest(&mut self, files: &Files) -> Result<()> {
        let manifest = match Manifest::read(files) {
            Ok(manifest) => manifest,
            Err(error) => {
                let note = format!("the manifest is left aside: {error:#}");
                self.doubts.0.push(Note::remark(note));
                return Ok(());
            }
        };
        if !manifest.describes(files, self.tests.len())? {
            let note = "the package has changed since it was packed, so its manifest is left aside";
            self.doubts.0.push(Note::remark(note));
            return Ok(());
        }
        for (test, listed) in self.tests.iter_mut().zip(&manifest.tests) {
            test.sample = listed.sample;
            test.terms = Terms::default();
        }
        (self.doubts.0).extend(manifest.scoring_caveat().map(Note::remark));
        self.scheme = Scheme::of_groups(manifest.groups(), self.tests.len());
        let own = std::mem::replace(&mut self.settings, manifest.settings()?);
        (self.settings.task, self.settings.graders) = (own.task, own.graders);
        let Some(checker) = &manifest.checker else {
            self.settings.checker = own.checker;
            // The manifest does the scoring.
            self.settings.forget_worth_argument();
            return Ok(());
        };
        self.forget_checkers();
        self.settings.forget_worth_argument();
        self.settings.checker = Some(match Protocol::split(checker) {
            (Some(protocol), path) => Checking::Program(checker_at(files, protocol, path)?),
            (None, name) => {
                Checking::BuiltIn(name.parse().with_context(|| format!("checker {name}"))?)
            }
        });
        Ok(())
    }

    /// Warns of it, and gives what stands in.
    fn unusable_checker(&mut self, name: &str) -> Checking {
        self.doubts_of_checker.warn(format!(
            "Whittle cannot use the tests' checker, {name}, and compares tokens instead; \
             give one with --checker"
        ));
        Checking::BuiltIn(Comparer::Tokens)
    }

    /// Has the package's own `solution` answer the tests that have no answer file.
    fn answer_with(&mut self, files: &Files, solution: Option<&str>) -> Result<()> {
        let can_answer = self.settings.task.iter().all(Task::is_answered_by_solution);
        let is_needed = can_answer && self.tests.iter().any(|test| test.answer.is_none());
        if let Some(path) = solution.filter(|path| is_needed && files.has(path)) {
            self.settings.reference = Some(files.program(path)?);
        }
        Ok(())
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
            terms: Terms::default(),
            owner: None,
            cleaning: Cleaning::default(),
            input,
            answer,
        }
    }

    /// Of its input, from the folder or the zip that was opened.
    pub fn path(&self) -> &str {
        &self.input.label
    }

    /// Of its input, in bytes.
    pub fn size(&self) -> u64 {
        self.input.size
    }

    /// In clean form, however it was saved.
    pub fn input(&self) -> Result<Cow<'_, [u8]>> {
        Ok(self.cleaning.apply(self.input.read()?))
    }

    pub fn answer(&self) -> Result<Option<Cow<'_, [u8]>>> {
        let answer = self.answer.as_ref().map(File::read).transpose()?;
        Ok(answer.map(|answer| self.cleaning.apply(answer)))
    }
}

impl Cleaning {
    fn apply(self, bytes: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
        if self == Self::None {
            return bytes;
        }
        let mut clean = match text::clean(&bytes) {
            clean if clean.len() == bytes.len() && clean == bytes => bytes,
            clean => Cow::Owned(clean.into_owned()),
        };
        if self == Self::EndingLine && clean.last().is_some_and(|&byte| byte != b'\n') {
            clean.to_mut().push(b'\n');
        }
        clean
    }
}

fn checker_at(files: &Files, protocol: Protocol, path: &str) -> Result<CheckerProgram> {
    Ok(CheckerProgram::new(files.program(path)?, Some(protocol)))
}

fn interactor_at(files: &Files, protocol: InteractorProtocol, path: &str) -> Result<Interaction> {
    Ok(Interaction::new(files.program(path)?, Some(protocol)))
}

/// Of files with one name, as each language's folder may have, the first is taken.
fn graders_at(files: &Files, paths: &[&str]) -> Result<Option<Graders>> {
    let mut graders = Graders::default();
    for path in paths {
        let file = files.on_disk(path)?;
        if graders
            .files
            .iter()
            .all(|it| it.file_name() != file.file_name())
        {
            graders.files.push(file);
        }
    }
    Ok(Some(graders).filter(|graders| !graders.files.is_empty()))
}

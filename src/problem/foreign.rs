//! Another judge's package as a PROBLEM.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use whittle_checkers::draft::statement::{Markup, looks_like_statement};

use super::examples::Found;
use super::{Drafted, Example, Examples, ListedSolution, Materials, Setup, StatementFile};
use crate::event::{Concern, Note};
use crate::files;
use crate::program::{Named, Source};
use crate::testset::papers::{Papers, Wording};
use crate::testset::{Checking, Files, Task, Test, TestSet, Unit};

/// A format is guessed from so many of the smallest tests, each of at most so many bytes.
const MOST_EXAMPLES: usize = 60;
const LARGEST_EXAMPLE: u64 = 64 << 10;
/// So much of the tests is held against the statement, the largest first.
const MOST_CHECKED_BYTES: u64 = 16 << 20;

impl Setup {
    /// With the package's own tests, checker and limits, and its main solution for a reference.
    pub fn of_tests(path: &Path) -> Result<Self> {
        let set = TestSet::open(path)?;
        let mut setup = Self {
            name: files::stem_of(&std::path::absolute(path)?),
            notes: set.notes().cloned().collect(),
            ..Self::default()
        };
        let mut settings = set.settings.clone();
        settings.forget_worth_argument();
        // An input of Whittle's own has no points, so the hardest test's stand in.
        let worth = set.tests.iter().rev().find_map(|test| test.terms.worth);
        settings.count_points_out_of(worth.map(Unit::OutOf));
        setup.adopt(&settings);
        let usual = setup.limits;
        for limits in set.tests.iter().map(|test| test.terms.limits(usual)) {
            setup.limits.time = setup.limits.time.max(limits.time);
            setup.limits.memory = setup.limits.memory.max(limits.memory);
        }
        if let (Some(files), true) = (&setup.package, setup.task.is_answered_by_solution()) {
            let papers = Papers::read(files)?;
            let main = papers.main_solution().map(|path| files.program(path));
            setup.reference = main.transpose()?.or(setup.reference);
        }
        setup.key = format!("package-{}", &files::hash(&set.tests[0].input()?)[..8]);
        setup.tests = Some(Arc::new(set));
        Ok(setup)
    }

    /// Also with its validator, and a format that is guessed from its tests.
    pub(super) fn of_package(path: &Path) -> Result<Self> {
        let mut setup = Self::of_tests(path)?;
        if let Some(files) = setup.package.clone() {
            setup.take_validator(&files)?;
        }
        let is_filled = |test: &Test| {
            test.answer()
                .is_ok_and(|it| it.is_some_and(|it| !it.trim_ascii().is_empty()))
        };
        let has_answers = setup.tests.iter().flat_map(|set| &set.tests).any(is_filled);
        if setup.task != Task::Batch && setup.reference.is_none() && has_answers {
            let text = "the package's tests have answer files, which a new input gets only from --ref; \
                        if its interactor or checker reads them, verdicts without one mean nothing";
            setup.notes.push(Note::warning(Concern::Reference, text));
        }
        match setup.draft_from_tests() {
            Ok((drafted, examples)) => {
                setup.problem = Some(drafted.first.problem.clone());
                (setup.drafted, setup.examples) = (Some(drafted), examples);
            }
            Err(error) => setup.notes.push(Note::warning(
                Concern::Draft,
                format!("{error:#}; describe the input with --spec"),
            )),
        }
        Ok(setup)
    }

    fn take_validator(&mut self, files: &Files) -> Result<()> {
        let papers = Papers::read(files)?;
        let unbuilt = papers.others.iter().filter(|it| it.starts_with("input_"));
        for path in papers.validators.iter().skip(1).chain(unbuilt) {
            let text = format!("the validator {path} is not run, so an input may break its rules");
            self.notes.push(Note::warning(Concern::Package, text));
        }
        let arguments = papers.validator_arguments.first();
        let validator = papers
            .validators
            .first()
            .map(|path| with_arguments(files.program(path)?, arguments.map_or(&[], Vec::as_slice)));
        self.validator = validator.transpose()?;
        Ok(())
    }

    pub fn draft_from_tests(&self) -> Result<(Drafted, Vec<Example>)> {
        let set = self.tests.as_ref().context("there are no tests")?;
        let mut tests = Vec::from_iter(&set.tests);
        tests.retain(|test| test.size() <= LARGEST_EXAMPLE);
        tests.sort_by_key(|test| (!test.sample, test.size()));
        let (mut examples, mut seen) = (Examples::default(), BTreeSet::new());
        for test in tests {
            if examples.list.len() < MOST_EXAMPLES && seen.insert(files::hash(&test.input()?)) {
                examples.list.push(self.example(test)?);
            }
        }
        examples.place = format!("the tests of {}", self.name);
        for statement in self.statements_to_draft_from() {
            examples.statement = Some(statement);
            if let Ok(mut drafted) = Drafted::of_examples(&examples)
                && !drafted.is_from_samples()
                && takes_the_tests(&drafted, set)
            {
                // Whether several answers are right is for the package's checker to say.
                drafted.take_a_checker_as_given();
                return Ok((drafted, examples.list));
            }
        }
        examples.statement = None;
        Ok((Drafted::of_examples(&examples)?, examples.list))
    }

    /// English first. One that cannot be read is no reason to stop.
    fn statements_to_draft_from(&self) -> Vec<Found> {
        let Some(files) = self
            .package
            .as_ref()
            .filter(|_| self.task.interaction().is_none())
        else {
            return Vec::new();
        };
        let mut wordings = Vec::from_iter(Papers::read(files).unwrap_or_default().statements);
        wordings.sort_by_key(|(language, _)| language != "en");
        let read = |(_, wording): (String, Wording)| {
            let (ending, text) = wording
                .text(files)
                .ok()
                .filter(|it| looks_like_statement(&it.1))?;
            let name = format!("the statement and the tests of {}", self.name);
            Found::new(name, text, Markup::of_extension(&ending)?).ok()
        };
        wordings.into_iter().filter_map(read).collect()
    }

    fn example(&self, test: &Test) -> Result<Example> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let answer = test.answer()?.filter(|_| self.task == Task::Batch);
        let name = format!("test {}", test.name);
        Ok(Example {
            // A checker's answer file need not be an output.
            is_answer_sure: matches!(self.checker, Checking::BuiltIn(_)),
            ..Example::new(name, &text(&test.input()?), answer.as_deref().map(text))
        })
    }
}

/// A draft has seen only the small tests, and it is the large ones that break a misread bound.
fn takes_the_tests(drafted: &Drafted, set: &TestSet) -> bool {
    let mut tests = Vec::from_iter(&set.tests);
    tests.sort_by_key(|test| Reverse(test.size()));
    let mut room = MOST_CHECKED_BYTES;
    tests.into_iter().all(|test| {
        let Some(left) = room.checked_sub(test.size()) else {
            return true;
        };
        room = left;
        (test.input()).is_ok_and(|it| drafted.first.accepts(&String::from_utf8_lossy(&it)))
    })
}

/// The command that gives a source these arguments.
pub fn with_arguments(named: Named, arguments: &[String]) -> Result<Named> {
    let (Source::File(path), [_, ..]) = (&named.source, arguments) else {
        return Ok(named);
    };
    let path = std::path::absolute(path)?.display().to_string();
    Ok(Named {
        source: Source::Command([&[path], arguments].concat()),
        ..named
    })
}

pub(super) fn materials(files: &Files) -> Result<Materials> {
    let papers = Papers::read(files)?;
    let mut materials = Materials::default();
    for filed in &papers.solutions {
        materials.solutions.push(ListedSolution {
            named: files.program(&filed.path)?,
            expected: filed.expected,
            passes: None,
            partial: None,
        });
    }
    for (language, wording) in &papers.statements {
        let path = wording.on_disk(files)?;
        let file = StatementFile::new(path.clone(), &path.with_file_name(""))?;
        materials.statements.insert(language.clone(), file);
    }
    materials.title = papers.title;
    (materials.source, materials.author) = (papers.source, papers.author);
    Ok(materials)
}

//! Reads a problem's statements and programs into the form that a package holds them in.

use std::path::Path;

use anyhow::Result;

use super::candidates::{Candidate, is_built_in};
use super::convert;
use super::design::Design;
use super::formats::Format;
use super::model::ShippedSolution;
use super::programs::{Language, ShippedChecker, ShippedValidator, SourceFile};
use super::statement::{Statement, check_language};
use crate::event::Concern;
use crate::jury::Jury;
use crate::problem::{Materials, Setup};
use crate::program::{self, Named, Source};
use crate::testset::Checking;
use crate::verdict::Verdict;

pub fn solutions(jury: &Jury, candidates: &[Candidate]) -> Result<Vec<ShippedSolution>> {
    let mut solutions: Vec<ShippedSolution> = Vec::new();
    for candidate in candidates {
        let Some(path) = source_path(&candidate.named) else {
            continue;
        };
        let mut source = SourceFile::read(path)?;
        // A judge's verifier builds all that it finds, and may have no other compiler.
        let is_spare = is_built_in(jury) && source.language() != Language::Cpp;
        if is_spare
            || solutions
                .iter()
                .any(|other| other.source.text == source.text)
        {
            continue;
        }
        let is_taken = |name: &str| {
            solutions
                .iter()
                .any(|other| other.source.name.eq_ignore_ascii_case(name))
        };
        if is_taken(&source.name) && source.name.ends_with(".java") {
            jury.events.note(format!("a second {} is not shipped, since Java cannot rename it; give its class another name", source.name));
            continue;
        }
        while is_taken(&source.name) {
            source.name.insert_str(0, "other_");
        }
        solutions.push(ShippedSolution {
            source,
            verdict: candidate.verdict,
            partial: candidate.partial,
            failing: candidate.failing,
        });
    }
    solutions.sort_by_key(|solution| solution.verdict != Some(Verdict::Accepted));
    if solutions
        .first()
        .is_none_or(|first| first.verdict != Some(Verdict::Accepted))
    {
        jury.events.warn(
            Concern::Package,
            "the package has no accepted solution, which Kattis and Polygon insist on; \
             give the source of a fast one with --ref, or list it in whittle.toml",
        );
    }
    Ok(solutions)
}

/// The source that a program is, alone or after its interpreter's name.
pub fn source_path(named: &Named) -> Option<&Path> {
    let path = match &named.source {
        Source::File(path) => path.as_path(),
        Source::Command(words) if words.len() == 2 => Path::new(&words[1]),
        Source::Command(_) => return None,
    };
    program::is_source(path).then_some(path)
}

/// The source that a program is, with any arguments that its command gives it.
pub fn source_and_arguments(named: &Named) -> Option<(&Path, &[String])> {
    match &named.source {
        Source::Command(words) if program::is_source(words[0].as_ref()) => {
            Some((words[0].as_ref(), &words[1..]))
        }
        _ => Some((source_path(named)?, &[])),
    }
}

pub fn statements(jury: &Jury, materials: &Materials) -> Result<Vec<Statement>> {
    let name = materials.title.as_ref().unwrap_or(&jury.setup.name);
    let mut statements = Vec::new();
    for (language, file) in &materials.statements {
        check_language(language)?;
        let texts = materials.subtask_texts_in(language);
        match Statement::read(language, name, file, texts, &jury.events) {
            Err(error) if jury.setup.tests.is_some() => {
                convert::lose(jury, format!("the statement for {language}: {error:#}"));
            }
            statement => statements.push(statement?),
        }
    }
    statements.sort_by_key(|statement| statement.language != "en");
    if statements.is_empty() {
        jury.events.note(
            "the problem has no statement, so a stand-in is shipped; `whittle new DIR` makes a \
             folder with one",
        );
        let input_format = jury.problem().map(|problem| problem.input_format());
        statements.push(Statement {
            subtask_texts: materials.subtask_texts_in("en"),
            ..Statement::of_input_format(name, input_format.as_deref())
        });
    }
    Ok(statements)
}

pub fn checker(jury: &Jury, design: &Design, format: Format) -> Result<ShippedChecker> {
    match &jury.setup.checker {
        Checking::BuiltIn(comparer) => Ok(ShippedChecker::BuiltIn(*comparer)),
        Checking::Program(program) => super::checker::examine(jury, program, design, format),
    }
}

pub fn validators(jury: &Jury) -> Result<Vec<ShippedValidator>> {
    let standalone = jury
        .problem()
        .map(|problem| SourceFile::new("validator.cpp", problem.standalone_validator()));
    let mut validators = Vec::from_iter(standalone.map(ShippedValidator::Standalone));
    if let Some(named) = &jury.setup.validator {
        match source_and_arguments(named) {
            Some((path, arguments)) => validators.push(ShippedValidator::Own {
                source: SourceFile::read(path)?,
                path: path.to_owned(),
                arguments: arguments.to_vec(),
            }),
            None => jury.events.note(format!(
                "the validator {} is no source file, so it is not shipped",
                named.name
            )),
        }
    }
    Ok(validators)
}

/// A bare spec or generator has no name, but Themis wants the task called as its files are.
pub fn task_name(setup: &Setup) -> String {
    let input = setup.io.as_ref().and_then(|io| io.input.file());
    match input.filter(|_| setup.folder.is_none() && setup.tests.is_none()) {
        Some(file) => crate::files::stem_of(file.as_ref()),
        None => setup.name.clone(),
    }
}

/// The one kind of name that every judge takes: `Tổng 2 số` becomes `tong2so`.
pub fn short_name(name: &str) -> String {
    let name = deunicode::deunicode(name);
    let letters = name.chars().filter(char::is_ascii_alphanumeric).take(32);
    let name = String::from_iter(letters).to_lowercase();
    if name.is_empty() {
        "problem".into()
    } else {
        name
    }
}

//! Finds out what the package must know of the user's checker or interactor.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::design::Design;
use super::formats::Format;
use super::gather::source_and_arguments;
use super::model::PackedTest;
use super::programs::{Caller, Language, OwnChecker, ShippedChecker, SourceFile};
use crate::files::{self, Scratch};
use crate::jury::{Checker, Jury, Key, Question, Ruling, themis_names};
use crate::program::{Named, Source};
use crate::testset::{CheckerProgram, Checking, Protocol, Task, Unit};

/// The most that a checker or an interactor gives, going by its source.
#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    Verdicts,
    Fractions,
    /// Out of what the test is worth.
    Points,
}

/// Its headers are not read, since they offer every way of scoring.
pub fn gives(named: &Named, protocol: Option<Protocol>) -> Result<Gives> {
    let Some((path, _)) = source_and_arguments(named) else {
        return Ok(Gives::Fractions);
    };
    let source = SourceFile::read_alone(path)?;
    let inner = OwnChecker::within(&source);
    let (protocol, text) = inner.as_ref().map_or((protocol, &source.text), |it| {
        (Some(it.protocol), &it.source.text)
    });
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let (points, fractions): (&[_], &[_]) = match protocol {
        Some(Protocol::Testlib) => (&["quitp(", "points "], &["_pc(", "partial"]),
        Some(Protocol::Kattis) => (&["score.txt", "with_score"], &["score_multiplier"]),
        _ => return Ok(Gives::Fractions),
    };
    let is_adapted = inner.is_some() || text.contains("SETTINGS[\"full_points\"]");
    Ok(match (mentions(points), mentions(fractions)) {
        (true, _) if !is_adapted => Gives::Points,
        (false, false) => Gives::Verdicts,
        _ => Gives::Fractions,
    })
}

/// A checker or an interactor as its settings describe it, and its file.
pub fn own(
    named: &Named,
    protocol: Protocol,
    arguments: &[String],
    unit: Option<Unit>,
) -> Result<(OwnChecker, PathBuf)> {
    let Some((path, [])) = source_and_arguments(named) else {
        bail!(
            "a package needs the source file of its checker or interactor, and {} is none",
            named.name
        );
    };
    let mut own = OwnChecker::new(SourceFile::read(path)?, protocol);
    own.arguments.extend_from_slice(arguments);
    if gives(named, Some(protocol))? == Gives::Points {
        own.full_points = match unit {
            Some(Unit::OutOf(full)) => Some(full),
            Some(Unit::Percent) => Some(100.0),
            Some(Unit::Points) | None => None,
        };
    }
    Ok((own, path.to_owned()))
}

pub fn examine(
    jury: &Jury,
    program: &CheckerProgram,
    design: &Design,
    format: Format,
) -> Result<ShippedChecker> {
    let first = &design.tests[0];
    let protocol = jury
        .checker
        .protocol(&first.input.bytes()?, &first.answer.bytes()?)?;
    let protocol = protocol.context("the checker has no protocol")?;
    let (mut own, path) = own(&program.named, protocol, &program.arguments, program.unit)?;
    if SourceFile::read(&path)?.text != own.source.text {
        // It came out of an adapter, which knew all this.
        return Ok(ShippedChecker::Program(own, path));
    }
    if own.full_points.is_none() && format != Format::Plain && jury.setup.task == Task::Batch {
        own.full_points = full_points(jury, program, protocol, design)?;
    }
    if protocol == Protocol::Themis {
        own.themis_names = themis_names(&jury.setup);
    }
    let is_adapted = !matches!(
        (protocol, format),
        (_, Format::Plain) | (Protocol::Themis, Format::Themis)
    );
    let opens_unreal_files = matches!(protocol, Protocol::Themis | Protocol::Lemon);
    if is_adapted && opens_unreal_files && own.source.language() == Language::Cpp {
        try_adapter(jury, &own, &program.named.name, first)?;
    }
    Ok(ShippedChecker::Program(own, path))
}

/// An adapter sees one output at a time, so points become a fraction only of a fixed number.
fn full_points(
    jury: &Jury,
    program: &CheckerProgram,
    protocol: Protocol,
    design: &Design,
) -> Result<Option<f64>> {
    if !matches!(protocol, Protocol::Testlib | Protocol::Kattis) {
        return Ok(None);
    }
    let counting = jury.other_checker(&Checking::Program(CheckerProgram {
        protocol: Some(protocol),
        unit: Some(Unit::Points),
        ..program.clone()
    }));
    let full = on_the_answer(&counting, &design.tests[0])?.points;
    for test in &design.tests[1..] {
        ensure!(
            on_the_answer(&counting, test)?.points == full,
            "the checker {} gives the right answers different points from test to test, so a \
             package cannot scale them; have it give a fraction from 0 to 1",
            program.named.name
        );
    }
    Ok(full)
}

/// The adapter stands in for the files that are opened in the usual ways, and no others.
fn try_adapter(jury: &Jury, own: &OwnChecker, name: &str, test: &PackedTest) -> Result<()> {
    let folder = Scratch::new()?;
    let source = own.adapted(Caller::Cms)?;
    let path = folder.path().join(source.name);
    files::write(&path, source.text.as_bytes())?;
    let named = Named {
        name: name.to_owned(),
        source: Source::File(path),
    };
    let program = CheckerProgram::new(named, Some(Protocol::Cms));
    let ruling = on_the_answer(&jury.other_checker(&Checking::Program(program)), test);
    ensure!(
        ruling.is_ok_and(|ruling| ruling.fraction == 1.0),
        "the checker {name} does not work behind the adapter for this format; it must open its \
         files with fopen, freopen or a plain fstream, or else speak testlib's protocol"
    );
    Ok(())
}

fn on_the_answer(checker: &Checker, test: &PackedTest) -> Result<Ruling> {
    let (input, answer) = (test.input.bytes()?, test.answer.bytes()?);
    let question = Question {
        key: Key::File(&answer),
        ..Question::new(&input, None)
    };
    checker.rule(question, &answer)
}

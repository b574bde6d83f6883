//! Finds out what the package must know of the user's checker, by running it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::design::Design;
use super::formats::Format;
use super::model::PackedTest;
use super::programs::{Caller, Language, OwnChecker, SourceFile};
use crate::files::{self, Scratch};
use crate::jury::{Checker, Jury, Question, Ruling, themis_names};
use crate::program::{Named, Source};
use crate::testset::{CheckerProgram, Checking, Protocol, Unit};

/// `path` is the source of `program`.
pub fn examine(
    jury: &Jury,
    program: &CheckerProgram,
    path: &Path,
    design: &Design,
    format: Format,
) -> Result<OwnChecker> {
    let first = &design.tests[0];
    let protocol = jury
        .checker
        .protocol(&first.input.bytes()?, &first.answer.bytes()?)?;
    let protocol = protocol.context("the checker has no protocol")?;
    let own = OwnChecker {
        source: SourceFile::read(path)?,
        protocol,
        full_points: match format {
            Format::Plain => None,
            _ => full_points(jury, program, protocol, design)?,
        },
        themis_names: match protocol {
            Protocol::Themis => themis_names(&jury.setup),
            _ => <[BTreeSet<_>; 2]>::default(),
        },
    };
    let is_adapted = !matches!(
        (protocol, format),
        (_, Format::Plain) | (Protocol::Themis, Format::Themis)
    );
    let opens_unreal_files = matches!(protocol, Protocol::Themis | Protocol::Lemon);
    if is_adapted && opens_unreal_files && own.source.language() == Language::Cpp {
        try_adapter(jury, &own, &program.named.name, first)?;
    }
    Ok(own)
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
    checker.rule(Question::new(&input, Some(&answer)), &answer)
}

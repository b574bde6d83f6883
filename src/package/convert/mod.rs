//! Takes the tests and the validators of another judge's package, and says what does not fit.

mod scoring;

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use whittle_checkers::compare::Comparer;

use super::assemble::Request;
use super::checker::{self, Gives};
use super::design::{self, Brief, Design};
use super::kill::{self, Contender, Standing};
use super::model::PackedTest;
use super::programs::{ShippedValidator, SourceFile};
use crate::event::{Concern, Progress};
use crate::jury::{Jury, JuryError};
use crate::parallel;
use crate::problem::{Setup, with_arguments};
use crate::program::Named;
use crate::testset::manifest::Provenance;
use crate::testset::papers::Papers;
use crate::testset::{Checking, Task, Test, TestSet, Unit, WORTH_FLAG};

pub fn lose(jury: &Jury, what: impl std::fmt::Display) {
    (jury.events).warn(Concern::Package, format!("lost: {what}"));
}

/// The set as a design, and how each contender fares on that.
pub fn try_out(
    jury: &Jury,
    set: &TestSet,
    contenders: &[Contender<'_>],
    brief: &Brief,
) -> Result<(Design, Vec<Standing>)> {
    let design = design(jury, set, brief)?;
    jury.events
        .progress(Progress::Packing("trying the solutions"));
    let standings = contenders
        .iter()
        .map(|it| kill::standing(jury, &design, it, brief.safe_jobs()));
    let standings = standings.collect::<Result<_>>()?;
    Ok((design, standings))
}

fn design(jury: &Jury, set: &TestSet, brief: &Brief) -> Result<Design> {
    jury.events.progress(Progress::Packing("reading the tests"));
    let tests = brief.make(&set.tests, |test| {
        stored(jury, brief, test).with_context(|| format!("on test {}", test.name))
    })?;
    let has_fractions = examine_scorer(jury, set)?;
    let mut losses = uneven_terms(jury, set);
    let source = scoring::Source::new(set, &tests, has_fractions);
    let design = match brief.with_subtasks && !set.scheme.is_pass_or_fail() {
        true => source.scored(&mut losses)?,
        false => source.pass_or_fail(),
    };
    if let Some(files) = &jury.setup.package {
        let papers = Papers::read(files)?;
        for lost in [papers.others, papers.details] {
            losses.extend((!lost.is_empty()).then(|| lost.join(", ")));
        }
    }
    losses.iter().for_each(|loss| lose(jury, loss));
    Ok(design)
}

fn stored(jury: &Jury, brief: &Brief, test: &Test) -> Result<PackedTest> {
    let mut input = test.input()?.into_owned();
    let is_exact = jury.setup.checker == Checking::BuiltIn(Comparer::Exact);
    if !is_exact && !input.ends_with(b"\n") && str::from_utf8(&input).is_ok() {
        input.push(b'\n');
    }
    // Only the flags give a conversion any rules.
    if jury.validator.has_rules() {
        jury.validator.read("its input", &input, None)?;
    }
    let answer = match test.answer()? {
        Some(answer) => Some(answer.into_owned()),
        None => jury.reference.answer(&input)?,
    };
    let answer = answer.or((jury.setup.task != Task::Batch).then(Vec::new));
    let answer = answer.context("it has no answer; give a right solution with --ref PROGRAM")?;
    Ok(PackedTest {
        input: brief.spool.store(&input)?,
        answer: brief.spool.store(&design::finished(jury, &answer))?,
        origin: Provenance::File {
            name: format!("test {}", test.name),
        },
        sample: test.sample,
        subtask: None,
    })
}

/// Whether the checker or the interactor looks as if it gave fractions. Fails if it gives points
/// that no adapter could scale, since one sees a test and not its group.
fn examine_scorer(jury: &Jury, set: &TestSet) -> Result<bool> {
    let (named, protocol, unit) = match (jury.setup.task.interaction(), &jury.setup.checker) {
        (Some(it), Checking::BuiltIn(_)) => (&it.named, it.protocol.map(Into::into), it.unit),
        (_, Checking::Program(it)) => (&it.named, it.protocol, it.unit),
        (None, Checking::BuiltIn(it)) => return Ok(it.rules().is_some_and(|it| it.credit_by_line)),
    };
    let gives = checker::gives(named, protocol)?;
    let scored = set.tests.iter().filter_map(|test| test.terms.worth);
    let is_even = HashSet::<_>::from_iter(scored.map(f64::to_bits)).len() <= 1;
    ensure!(
        is_even || gives != Gives::Points || !matches!(unit, Some(Unit::OutOf(_))),
        "{} gives points out of each test's own, and those differ from test to test, so no other \
         format can scale them; have it give a fraction from 0 to 1",
        named.name
    );
    Ok(gives != Gives::Verdicts)
}

/// A package that `pack` writes holds all its tests to the same terms.
fn uneven_terms(jury: &Jury, set: &TestSet) -> Vec<String> {
    let is_ours = |arguments: &[String]| arguments.first().is_some_and(|it| it == WORTH_FLAG);
    let is_checked_apart =
        |test: &&Test| match (&test.terms.checker, &test.terms.interactor_arguments) {
            (Some(Checking::Program(program)), _) => !is_ours(&program.arguments),
            (Some(Checking::BuiltIn(_)), _) => true,
            (None, arguments) => arguments.as_deref().is_some_and(|it| !is_ours(it)),
        };
    let limits = jury.setup.limits;
    let is_limited_apart = |test: &&Test| {
        let Test { terms, .. } = test;
        terms.time.is_some_and(|it| it != limits.time)
            || terms.memory.is_some_and(|it| it != limits.memory)
    };
    let checked = set.tests.iter().rev().find(is_checked_apart).map(|test| {
        format!(
            "some tests, such as {}, have a checker or checker's flags of their own; all get the last test's",
            test.name
        )
    });
    let limited = set.tests.iter().find(is_limited_apart).map(|test| {
        format!(
            "some tests, such as {}, have limits of their own; all get the loosest",
            test.name
        )
    });
    checked.into_iter().chain(limited).collect()
}

/// The package's validators, each with arguments under which it takes every test.
pub fn validators(
    jury: &Jury,
    design: &Design,
    request: &Request,
) -> Result<Vec<ShippedValidator>> {
    let Some(files) = &jury.setup.package else {
        return Ok(Vec::new());
    };
    jury.events
        .progress(Progress::Packing("trying the validators"));
    let papers = Papers::read(files)?;
    let mut shipped = Vec::new();
    for path in &papers.validators {
        let (named, mut objection, mut fitting) = (files.program(path)?, None, None);
        for arguments in papers.validator_arguments.iter().chain([&Vec::new()]) {
            let named = with_arguments(named.clone(), arguments)?;
            match first_objection(jury, named, design, request)? {
                None => fitting = Some(arguments.clone()),
                found => objection = objection.or(found),
            }
            if fitting.is_some() {
                break;
            }
        }
        let Some(arguments) = fitting else {
            let objection = objection.unwrap_or_default();
            let why = objection.lines().next().unwrap_or_default();
            lose(
                jury,
                format!("the validator {path}, which does not take all the tests: {why}"),
            );
            continue;
        };
        if papers.validator_arguments.len() > 1 {
            lose(
                jury,
                "each group's own flags for the validator, which now checks only the loosest bounds",
            );
        }
        let path = files.on_disk(path)?;
        let source = SourceFile::read(&path)?;
        shipped.push(ShippedValidator::Own {
            source,
            path,
            arguments,
        });
    }
    Ok(shipped)
}

fn first_objection(
    jury: &Jury,
    named: Named,
    design: &Design,
    request: &Request,
) -> Result<Option<String>> {
    let setup = Setup {
        validator: Some(named),
        ..Setup::default()
    };
    let validator = Jury::new(setup, &request.options, jury.events.clone()).validator;
    let tried = parallel::map(request.brief.safe_jobs(), &design.tests, |test| {
        let subtask = test.subtask.map(|it| &*design.scoring.subtasks[it].name);
        let input = String::from_utf8_lossy(&test.input.bytes()?).into_owned();
        match validator.ask_program(&test.origin.to_string(), &input, subtask)? {
            Some(objection) => bail!(JuryError(objection)),
            None => Ok(()),
        }
    });
    match tried {
        Ok(_) => Ok(None),
        Err(error) if crate::platform::interrupted() => Err(error),
        Err(error) => Ok(Some(format!("{error:#}"))),
    }
}

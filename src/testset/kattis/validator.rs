//! Kattis's output validator: the package's own, or the default one with its flags.

use std::path::Path;

use anyhow::{Context, Result, bail};
use whittle_checkers::compare::{Breaks, Rules, Spaces};

use super::Problem;
use crate::program::is_source;
use crate::testset::files::split;
use crate::testset::{
    CheckerProgram, Checking, Files, InteractorProtocol, Protocol, Task, TestSet, checker_at,
    interactor_at,
};

/// The files of the problem's own validator.
pub fn own_files<'a>(problem: &Problem, files: &'a Files) -> Vec<&'a str> {
    let is_custom = problem.is("custom") || problem.is("interactive") || !problem.is_legacy();
    let is_validator = |path: &&str| {
        path.starts_with("output_validator/")
            || (is_custom && path.starts_with("output_validators/"))
    };
    files.paths().filter(is_validator).collect()
}

/// `arguments` are each test's. Those of the last, a secret one, become the set's.
pub fn apply(
    problem: &Problem,
    arguments: Vec<Vec<String>>,
    files: &Files,
    set: &mut TestSet,
) -> Result<()> {
    let own = own_files(problem, files);
    let is_needed = problem.is("interactive") || problem.runs() > 1;
    let program = match entry_point(&own) {
        Some(path) => {
            let source = String::from_utf8_lossy(&files.require(path)?.read()?).into_owned();
            if problem.filled(source.clone()) != source {
                set.doubts_of_checker
                    .unheeded(path, "the `constants` in it");
            }
            if problem.is("interactive") {
                return interact(problem, arguments, files, path, set);
            }
            Some(checker_at(files, Protocol::Kattis, path)?)
        }
        None if is_needed => bail!(
            "the problem is interactive or multi-pass, and has no output validator of one source file"
        ),
        None if own.is_empty() && !problem.is("custom") => None,
        None => {
            let name = own.first().map_or("which is missing", |path| split(path).0);
            set.settings.checker = Some(set.unusable_checker(name));
            return Ok(());
        }
    };
    for (index, arguments) in arguments.into_iter().enumerate().rev() {
        let checking = match program.clone() {
            Some(program) => Checking::Program(CheckerProgram {
                arguments,
                ..program
            }),
            None => Checking::BuiltIn(default_rules(&arguments, set)?.into()),
        };
        if *set.settings.checker.get_or_insert_with(|| checking.clone()) != checking {
            set.tests[index].terms.checker = Some(checking);
        }
    }
    set.settings.task = is_needed.then(|| Task::new(None, problem.runs()));
    Ok(())
}

fn interact(
    problem: &Problem,
    arguments: Vec<Vec<String>>,
    files: &Files,
    path: &str,
    set: &mut TestSet,
) -> Result<()> {
    let mut interaction = interactor_at(files, InteractorProtocol::Kattis, path)?;
    interaction.arguments = arguments.last().cloned().unwrap_or_default();
    for (test, own) in set.tests.iter_mut().zip(arguments) {
        test.terms.interactor_arguments = Some(own).filter(|own| *own != interaction.arguments);
    }
    set.settings.task = Some(Task::new(Some(interaction), problem.runs()));
    Ok(())
}

/// The only source, or the main one of several Python modules.
pub fn entry_point<'a>(own: &[&'a str]) -> Option<&'a str> {
    let sources: Vec<_> = own
        .iter()
        .copied()
        .filter(|path| is_source(Path::new(path)))
        .collect();
    let mains = sources
        .iter()
        .copied()
        .filter(|path| ["__main__.py", "main.py"].contains(&split(path).1));
    match (&sources[..], &Vec::from_iter(mains)[..]) {
        ([path], _) | (_, [path]) => Some(path),
        _ => None,
    }
}

fn default_rules(flags: &[String], set: &mut TestSet) -> Result<Rules> {
    let mut rules = Rules {
        any_case: true,
        ..Rules::default()
    };
    let mut flags = flags.iter().flat_map(|flag| flag.split_whitespace());
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|it| it.parse::<f64>().ok());
            let number = number.filter(|number| *number >= 0.0);
            number
                .map(Some)
                .with_context(|| format!("the validator's flag {flag} needs a number after it"))
        };
        match flag {
            "case_sensitive" => rules.any_case = false,
            "space_change_sensitive" => (rules.breaks, rules.spaces) = (Breaks::All, Spaces::All),
            "float_absolute_tolerance" => rules.absolute = tolerance()?,
            "float_relative_tolerance" => rules.relative = tolerance()?,
            "float_tolerance" => {
                rules.absolute = tolerance()?;
                rules.relative = rules.absolute;
            }
            _ => set
                .doubts_of_checker
                .unheeded("the default validator", &format!("the flag `{flag}`")),
        }
    }
    Ok(rules)
}

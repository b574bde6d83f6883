//! Records a package in its manifest, and gets the problem back from that record.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use whittle_generators::builtin_names;

use super::assemble::Request;
use super::formats::Export;
use super::model::Package;
use crate::problem::{Folder, Setup, parse_spec};
use crate::testset::manifest::{Definition, FORMAT, ListedTest, Manifest};

pub fn manifest(
    package: &Package,
    request: &Request,
    export: &Export<'_>,
    setup: &Setup,
) -> Manifest {
    let listed = package.tests.iter().zip(&export.test_paths);
    let listed = listed.map(|(test, (input, answer))| ListedTest {
        input: input.clone(),
        input_sha256: test.input.hash.clone(),
        answer: answer.clone(),
        answer_sha256: test.answer.hash.clone(),
        sample: test.sample,
        subtask: test.subtask.map(|it| package.subtasks()[it].name.clone()),
        origin: test.origin.clone(),
    });
    let tests: BTreeSet<_> = export.test_paths.iter().flat_map(|(a, b)| [a, b]).collect();
    let others = export.files.iter().filter(|it| !tests.contains(it.0));
    let hashes = others.map(|(path, file)| (path.clone(), file.content.hash.clone()));
    let comparer = package
        .checker
        .name()
        .filter(|_| package.task.interactor.is_none());
    let side = |file: Option<&str>| file.unwrap_or("-").to_owned();
    let io = package.io.as_ref();
    Manifest {
        format: FORMAT,
        package_format: request.format.name(),
        name: package.name.clone(),
        seed: request.brief.seed,
        problem: definition(setup),
        time_limit_ms: package.time_limit.as_millis() as u64,
        memory_limit_bytes: package.memory_limit,
        io: io.map(|io| (side(io.input.file()), side(io.output.file()))),
        checker: comparer.or(export.own_checker.clone()),
        scoring: package.scoring.clone(),
        tests: listed.collect(),
        files: hashes.collect(),
    }
}

fn definition(setup: &Setup) -> Option<Definition> {
    if !setup.generators.is_empty() || setup.validator.is_some() {
        return None;
    }
    let problem = setup.problem.as_ref()?;
    Some(
        match setup.folder.as_ref().and_then(Folder::built_in_name) {
            Some(name) => Definition::Builtin(name.to_owned()),
            // A spec's input format is the spec itself.
            None => Definition::Spec {
                text: problem.input_format(),
                subtasks: setup.subtasks.iter().map(Into::into).collect(),
            },
        },
    )
}

pub fn setup(definition: &Definition) -> Result<Setup> {
    match definition {
        // Checked first, since any other word would be taken for a program to run.
        Definition::Builtin(name) if builtin_names().any(|known| known == name) => {
            Setup::resolve(name)
        }
        Definition::Builtin(name) => bail!("no built-in is named {name}; install a newer Whittle"),
        Definition::Spec { text, subtasks } => {
            let mut problem = parse_spec(text)?;
            for subtask in subtasks {
                problem.add_subtask(&subtask.name, subtask.points, &subtask.bounds)?;
            }
            Ok(Setup {
                problem: Some(Arc::new(problem)),
                ..Setup::default()
            })
        }
    }
}

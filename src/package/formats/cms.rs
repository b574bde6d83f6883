//! CMS's `italy_yaml`.

use anyhow::Result;
use serde_json::{Value, json};
use whittle_checkers::compare::Comparer;

use super::{Export, Package, PackedFile};
use crate::event::{Concern, Note};
use crate::files::Blob;
use crate::package::programs::{Caller, Language, SourceFile};
use crate::package::statement::{Original, Statement};
use crate::testset::Wiring;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    export.add_tests(|index| {
        (
            format!("input/input{index}.txt"),
            format!("output/output{index}.txt"),
        )
    });
    let (input_file, output_file) = package.io_files();
    let interactor = package.task.interactor.as_ref();
    let task = json!({
        "name": package.name,
        "title": package.title(),
        "primary_language": package.statements[0].language,
        "time_limit": package.seconds(),
        "memory_limit": package.mebibytes(),
        "infile": input_file,
        "outfile": output_file,
        "num_processes": interactor.map(|it| it.copies),
        "user_io": interactor.map(|it| match it.wiring {
            Wiring::Standard => "std_io",
            Wiring::Fifos => "fifo_io",
        }),
        "n_input": package.tests.len(),
        "public_testcases": "all",
        "token_mode": "disabled",
        "score_mode": "max_subtask",
        "score_type": "GroupMin",
        "score_type_parameters": subtasks(package),
    });
    export.add_yaml("task.yaml", task)?;
    export.add_solutions("sol");
    add_graders(package, export);
    if let Some(interactor) = interactor {
        add_program(
            "manager",
            interactor.program.interacting(Caller::Cms)?,
            export,
        );
    } else if package.checker.comparer() != Some(Comparer::Lines) {
        // CMS's own way of comparing is `lines`.
        export.add_own_checker()?;
        add_program("checker", package.checker.for_caller(Caller::Cms)?, export);
    }
    let is_pdf = |it: &Statement| matches!(it.original, Original::Pdf(_));
    if !package.credit().is_empty() && package.statements.iter().any(is_pdf) {
        let text = "lost: the source and the author, which CMS has no place for beside a ready PDF";
        export.notes.push(Note::warning(Concern::Package, text));
    }
    export.add_pdf("statement/statement.pdf", &package.statements)
}

/// Patterns over the tests' names, since counts cannot put a test in two subtasks.
fn subtasks(package: &Package) -> Value {
    let subtask_of: Vec<_> = package.tests.iter().map(|test| test.subtask).collect();
    let groups = package.scoring.groups(&subtask_of);
    let mut subtasks: Vec<_> = groups
        .into_iter()
        .map(|it| (it.points as u32, it.tests))
        .collect();
    let samples = package.sample_count();
    if package.is_scored() && samples > 0 {
        subtasks.insert(0, (0, (0..samples).collect()));
    }
    let entry = |(points, tests): (u32, Vec<usize>)| {
        if !package.scoring.shares_tests() {
            return json!([points, tests.len()]);
        }
        let names: Vec<_> = tests.iter().map(|test| format!("{test:03}")).collect();
        json!([points, format!("({})$", names.join("|"))])
    };
    subtasks.into_iter().map(entry).collect()
}

fn add_graders(package: &Package, export: &mut Export<'_>) {
    let task = &package.task;
    let stem = if task.interactor.is_some() {
        "stub"
    } else {
        "grader"
    };
    for source in task.grader_sources() {
        let extension = match source.language() {
            Language::Cpp => "cpp".into(),
            Language::Python | Language::Other => source.extension(),
        };
        export.add(format!("sol/{stem}.{extension}"), source.text.as_str());
    }
    for header in task.grader_headers() {
        export.add(format!("sol/{}", header.name), header.text.as_str());
    }
}

/// CMS takes a checker or a manager only ready to run.
fn add_program(role: &str, source: SourceFile, export: &mut Export<'_>) {
    let path = format!("check/{role}");
    let program = if source.language() == Language::Python {
        export.note(format!(
            "{path} is a script, so CMS's workers need python3 in /usr/bin"
        ));
        Ok(source.text.into_bytes())
    } else {
        export.add(format!("{path}.cpp"), source.text.as_str());
        source.compile_statically()
    };
    match program {
        Ok(bytes) => {
            let entry = PackedFile {
                executable: true,
                ..PackedFile::new(Blob::in_memory(bytes))
            };
            export.files.insert(path, entry);
        }
        Err(error) => export.notes.push(Note::warning(
            Concern::Package,
            format!(
                "{path} is not built, and without it CMS compares in its own way. On the CMS \
                 machine, run `g++ -O2 -static -o {path} {path}.cpp` ({error:#})"
            ),
        )),
    }
}

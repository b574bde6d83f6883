//! Themis: a task folder with a folder for each test. Themis takes every folder in there
//! for a test, so all else stands beside it.

use std::io::Write;

use anyhow::Result;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use whittle_checkers::compare::Comparer;

use super::markup::{element, xml};
use super::{Export, Package};
use crate::package::programs::Caller;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    let task = package.name.to_uppercase();
    let (input, output) = package.io_files();
    let (use_stdin, use_stdout) = (input.is_empty(), output.is_empty());
    let input = if use_stdin {
        format!("{task}.INP")
    } else {
        input.into()
    };
    let output = if use_stdout {
        format!("{task}.OUT")
    } else {
        output.into()
    };
    let folder = |index| format!("Test{}", Export::padded(package, index));
    export.add_tests(|index| {
        let folder = format!("{task}/{}", folder(index));
        (format!("{folder}/{input}"), format!("{folder}/{output}"))
    });

    let evaluator = evaluator(package, export, Caller::Themis(&input, &output))?;
    let exam = [
        ("Name", task.as_str()),
        ("InputFile", &input),
        ("UseStdIn", &use_stdin.to_string()),
        ("OutputFile", &output),
        ("UseStdOut", &use_stdout.to_string()),
        ("EvaluatorName", &format!("{evaluator}.dll")),
        ("Mark", "1"),
        ("TimeLimit", &package.seconds().to_string()),
        ("MemoryLimit", &package.mebibytes().to_string()),
    ];
    let cases = marks(package).into_iter().zip(0..).map(|(mark, index)| {
        let own = [("Name", &*folder(index)), ("Mark", &mark.to_string())];
        let inherited = [("TimeLimit", "-1"), ("MemoryLimit", "-1")];
        element("TestCase", &[own, inherited].concat(), [])
    });
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&xml(element("ExamInformation", &exam, cases))?)?;
    export.add(format!("{task}/Settings.cfg"), encoder.finish()?);

    export.add_markdown_statements();
    export.add_solutions("solutions");
    export.add_own_checker()?;
    export.note(format!(
        "copy {task}/ into the contest's tasks; if Themis refuses its Settings.cfg, delete that \
         and set the limits and marks by hand"
    ));
    export.add_pdf("statement/statement.pdf", &package.statements)
}

fn evaluator(
    package: &Package,
    export: &mut Export<'_>,
    caller: Caller<'_>,
) -> Result<&'static str> {
    Ok(match package.checker.comparer() {
        Some(Comparer::Lines) => "C2LinesWordsCase",
        Some(Comparer::NoCase) => "C3WordsIgnoreCase",
        Some(Comparer::Tokens) => "C4WordsCase",
        // C5Binary is not used for `exact`: on Windows, programs print CRLF.
        _ => {
            let source = package.checker.for_caller(caller)?;
            let name = format!("themis-checker.{}", source.extension());
            export.note(format!(
                "compile {name} on Windows, and give the .exe to Themis's C7External"
            ));
            export.add(name, source.text);
            "C7External"
        }
    })
}

/// Each subtask's points, shared among its tests in hundredths.
pub fn marks(package: &Package) -> Vec<f64> {
    let mut shares = vec![(package.max_score(), 0..package.tests.len())];
    if package.is_scored() {
        let subtasks = package.subtasks().iter().enumerate();
        shares = subtasks
            .map(|(index, it)| (it.points, package.span(index)))
            .collect();
    }
    let mut marks = vec![0.0; package.tests.len()];
    for (points, tests) in shares {
        let (hundredths, count) = (points as usize * 100, tests.len());
        for (place, test) in tests.enumerate() {
            marks[test] = ((hundredths + place) / count) as f64 / 100.0;
        }
    }
    marks
}

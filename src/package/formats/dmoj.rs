//! DMOJ and VNOJ: `init.yml` and a zip of tests.

use std::ops::Range;

use anyhow::Result;
use serde_json::{Value, json};
use whittle_checkers::compare::Comparer;

use super::plain::test_names;
use super::{Export, Package, PackedFile};
use crate::files::Blob;
use crate::package::archive;
use crate::package::programs::{Caller, Language, SourceFile};
use crate::units::MIB;

const ARCHIVE: &str = "data.zip";
const USUAL_OUTPUT_MIB: u64 = 24;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    // While there is nothing else in the tree, so that the zip holds the tests alone.
    export.add_tests(test_names);
    let tests = std::mem::take(&mut export.files);
    let tests = Blob::written_by(|file| archive::zip(&tests, "", file))?;
    export.files.insert(ARCHIVE.into(), PackedFile::new(tests));
    for (input, answer) in &mut export.test_paths {
        (*input, *answer) = (format!("{ARCHIVE}/{input}"), format!("{ARCHIVE}/{answer}"));
    }

    let (input, output) = package.io_files();
    let [input, output] = [input, output].map(|name| (!name.is_empty()).then_some(name));
    let init = json!({
        "archive": ARCHIVE,
        "checker": checker(package, export)?,
        "interactive": interactor(package, export)?,
        "signature_grader": grader(package, export),
        "file_io": package.io.as_ref().map(|_| json!({ "input": input, "output": output })),
        "output_limit_length": package.output_limit_over(USUAL_OUTPUT_MIB).map(|it| it * MIB),
        "test_cases": test_cases(package),
    });
    export.add_yaml("init.yml", init)?;
    if package.io.is_some() {
        export.note("only VNOJ has file I/O; on DMOJ, programs use standard input and output");
    }
    let before_last = package
        .subtasks()
        .split_last()
        .map_or(&[][..], |(_, rest)| rest);
    if before_last.iter().any(|it| it.points == 0) {
        export.note("DMOJ judges nothing after a failed subtask that is worth no points");
    }
    export.add_markdown_statements();
    export.add_solutions("solutions");
    export.note(format!(
        "init.yml holds no limits; set {} s and {} MiB on the site",
        package.seconds(),
        package.mebibytes()
    ));
    Ok(())
}

fn interactor(package: &Package, export: &mut Export<'_>) -> Result<Value> {
    let Some(interactor) = &package.task.interactor else {
        return Ok(Value::Null);
    };
    let source = interactor.program.interacting(Caller::Dmoj)?;
    export.add(source.name.as_str(), source.text.as_str());
    Ok(json!({
        "files": source.name,
        "lang": if source.language() == Language::Python { "PY3" } else { "CPP17" },
        "type": "coci",
        "args_format_string": "{input_file} {output_file} {answer_file}",
    }))
}

/// DMOJ insists on a header.
fn grader(package: &Package, export: &mut Export<'_>) -> Value {
    let Some(entry) = package.task.native_grader() else {
        return Value::Null;
    };
    let empty = SourceFile::new("grader.h", "\n".into());
    let header = package.task.grader_headers().next().unwrap_or(&empty);
    for source in [entry, header] {
        export.add(source.name.as_str(), source.text.as_str());
    }
    json!({ "entry": entry.name, "header": header.name })
}

/// The two judges' standard checkers differ over line breaks, so neither is used.
fn checker(package: &Package, export: &mut Export<'_>) -> Result<Value> {
    if !package.task.uses_checker() {
        return Ok(Value::Null);
    }
    if package.checker.comparer() == Some(Comparer::Exact) {
        return Ok("identical".into());
    }
    let source = package.checker.for_caller(Caller::Dmoj)?;
    export.add(source.name.as_str(), source.text.as_str());
    export.add_own_checker()?;
    if source.language() == Language::Python {
        return Ok(source.name.into());
    }
    // COCI's is testlib's protocol with a fraction, in the one form that both judges read.
    let protocol = match package.checker.may_give_fractions() {
        true => "coci",
        false => "testlib",
    };
    let arguments = json!({ "files": [source.name], "lang": "CPP17", "type": protocol });
    Ok(json!({ "name": "bridged", "args": arguments }))
}

fn test_cases(package: &Package) -> Vec<Value> {
    let case = |index: usize, points: Option<u32>| {
        let (input, answer) = test_names(index);
        json!({ "in": input, "out": answer, "points": points })
    };
    let batch = |points: u32, tests: Range<usize>, required: Vec<usize>| {
        let required = Vec::from_iter(required.iter().map(|it| it + 1));
        json!({
            "points": points,
            "dependencies": (!required.is_empty()).then_some(required),
            "batched": Vec::from_iter(tests.map(|index| case(index, None))),
        })
    };
    if !package.is_scored() {
        return vec![batch(
            package.max_score(),
            0..package.tests.len(),
            Vec::new(),
        )];
    }
    let subtasks = package.subtasks().iter().zip(0..);
    let batches =
        subtasks.map(|(it, at)| batch(it.points, package.span(at), package.required_by(at)));
    // Last, since DMOJ skips everything after a failed case that is worth no points.
    let samples = (0..package.sample_count()).map(|index| case(index, Some(0)));
    batches.chain(samples).collect()
}

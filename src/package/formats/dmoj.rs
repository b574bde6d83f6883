//! DMOJ and VNOJ: `init.yml` and a zip of tests.

use anyhow::Result;
use whittle_checkers::compare::Comparer;

use super::{Entry, Export, Package, quoted};
use crate::package::archive;
use crate::package::programs::{Caller, Language};
use crate::units::MIB;

const ARCHIVE: &str = "data.zip";
const USUAL_OUTPUT_MIB: u64 = 24;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    // While there is nothing else in the tree, so that the zip holds the tests alone.
    export.add_tests(|index| (format!("{}.in", index + 1), format!("{}.out", index + 1)));
    let tests = archive::zip(&std::mem::take(&mut export.files))?;
    export.files.insert(ARCHIVE.into(), Entry::new(tests));
    for (input, answer) in &mut export.test_paths {
        (*input, *answer) = (format!("{ARCHIVE}/{input}"), format!("{ARCHIVE}/{answer}"));
    }

    let mut yaml = format!(
        "archive: {ARCHIVE}\nchecker: {}\n",
        checker(package, export)?
    );
    if package.io.is_some() {
        let (input, output) = package.io_files();
        yaml += "file_io:\n";
        for (key, name) in [("input", input), ("output", output)] {
            if !name.is_empty() {
                yaml += &format!("  {key}: {}\n", quoted(name));
            }
        }
        export.note("only VNOJ has file I/O; on DMOJ, programs use standard input and output");
    }
    if let Some(limit) = package.output_limit_over(USUAL_OUTPUT_MIB) {
        yaml += &format!("output_limit_length: {}\n", limit * MIB);
    }
    export.add("init.yml", yaml + &test_cases(package));
    export.add_markdown_statements();
    export.add_solutions("solutions");
    export.note(format!(
        "init.yml holds no limits; set {} s and {} MiB on the site",
        package.seconds(),
        package.mebibytes()
    ));
    Ok(())
}

/// The two judges' standard checkers differ over line breaks, so neither is used.
fn checker(package: &Package, export: &mut Export<'_>) -> Result<String> {
    if package.checker.comparer() == Some(Comparer::Exact) {
        return Ok("identical".into());
    }
    let source = package.checker.for_caller(Caller::Dmoj)?;
    export.add(source.name.as_str(), source.text.as_str());
    if source.language() == Language::Python {
        export.add_own_checker();
        return Ok(source.name);
    }
    let arguments = format!("files: [{}], lang: CPP17, type: testlib", source.name);
    Ok(format!("{{name: bridged, args: {{{arguments}}}}}"))
}

fn test_cases(package: &Package) -> String {
    let files = |index: usize| format!("in: {0}.in, out: {0}.out", index + 1);
    let batch = |tests: std::ops::Range<usize>| -> String {
        let lines = tests.map(|index| format!("  - {{{}}}\n", files(index)));
        format!("  batched:\n{}", String::from_iter(lines))
    };
    let mut yaml = String::from("test_cases:\n");
    if !package.is_scored() {
        return yaml
            + &format!("- points: {}\n", package.max_score())
            + &batch(0..package.tests.len());
    }
    for (index, subtask) in package.subtasks().iter().enumerate() {
        yaml += &format!("- points: {}\n", subtask.points);
        let required: Vec<_> = package.required_by(index).map(|it| it + 1).collect();
        if !required.is_empty() {
            yaml += &format!("  dependencies: {required:?}\n");
        }
        yaml += &batch(package.span(index));
    }
    // Last, since DMOJ skips everything after a failed case that is worth no points.
    for index in 0..package.samples().count() {
        yaml += &format!("- {{{}, points: 0}}\n", files(index));
    }
    yaml
}

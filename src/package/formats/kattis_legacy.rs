//! Kattis's legacy format, and DOMjudge's zip, which is a pass-or-fail one with two more files.

use anyhow::Result;

use super::{Export, Package, kattis, quoted};
use crate::verdict::Verdict;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    write_problem(package, export, package.is_scored())?;
    export.add(".timelimit", format!("{}\n", package.seconds()));
    export.note(format!(
        "this format has no time limit: Kattis derives one from the accepted solutions; \
         .timelimit holds your {} s",
        package.seconds()
    ));
    Ok(())
}

pub fn write_for_domjudge(package: &Package, export: &mut Export<'_>) -> Result<()> {
    write_problem(package, export, false)?;
    let ini = format!(
        "timelimit = {}\nexternalid = {}\n",
        package.seconds(),
        package.name
    );
    export.add("domjudge-problem.ini", ini);
    if package.is_scored() {
        export.note("DOMjudge has no subtasks, so there a program passes every test or fails");
    }
    export.add_pdf("problem.pdf", &package.statements)
}

fn write_problem(package: &Package, export: &mut Export<'_>, scored: bool) -> Result<()> {
    let mut yaml = format!(
        "name: {}\nuuid: {}\n",
        quoted(package.title()),
        kattis::uuid(package)
    );
    for (key, value) in [("source", &package.source), ("author", &package.author)] {
        yaml.extend(
            value
                .iter()
                .map(|value| format!("{key}: {}\n", quoted(value))),
        );
    }
    if scored {
        yaml += "type: scoring\ngrading:\n  show_test_data_groups: true\n";
        add_scoring(package, export);
    }
    yaml += &format!("limits:\n{}", kattis::limits(package));
    match kattis::flags_or_checker(package, export, "output_validators/checker")? {
        Some(flags) => yaml += &format!("validator_flags: {}\n", quoted(&flags)),
        None => yaml += "validation: custom\n",
    }
    export.add("problem.yaml", yaml);

    kattis::add_statements(package, export, "problem_statement");
    kattis::add_tests(package, export, scored);
    kattis::add_submissions(package, export, |solution| match solution.verdict? {
        // With scores, Kattis calls a program accepted once it earns any subtask.
        verdict if scored && verdict != Verdict::Accepted && solution.partial? => {
            Some("partially_accepted")
        }
        verdict => kattis::verdict_folder(verdict),
    });
    kattis::add_validators(package, export)
}

fn add_scoring(package: &Package, export: &mut Export<'_>) {
    let mut add = |folder: &str, on_reject: &str, flags: &str, most: u32, more: &str| {
        let yaml =
            format!("on_reject: {on_reject}\ngrader_flags: {flags}\nrange: 0 {most}\n{more}");
        export.add(format!("data/{folder}testdata.yaml"), yaml);
    };
    let has_samples = package.samples().next().is_some();
    add("", "continue", "ignore_sample", package.max_score(), "");
    if has_samples {
        add("sample/", "continue", "first_error", 0, "accept_score: 0\n");
    }
    // Stopping at the first subtask that fails nests them without a copy of any test.
    let on_reject = if package.scoring.nested {
        "break"
    } else {
        "continue"
    };
    add(
        "secret/",
        on_reject,
        "first_error accept_if_any_accepted",
        package.max_score(),
        "",
    );
    for (index, subtask) in package.subtasks().iter().enumerate() {
        let flags = quoted(&format!("--group {}", subtask.name));
        let more = format!(
            "accept_score: {}\ninput_validator_flags: {flags}\n",
            subtask.points
        );
        let folder = kattis::group_folder(package, index) + "/";
        add(&folder, "break", "min", subtask.points, &more);
    }
}

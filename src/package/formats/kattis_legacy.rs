//! Kattis's legacy format, and DOMjudge's zip, which is a pass-or-fail one with two more files.

use anyhow::Result;
use serde_json::json;

use super::{Export, Package, kattis};
use crate::package::programs::Credit;
use crate::testset::WORTH_FLAG;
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
    export.add_pdf("problem.pdf", &package.statements)
}

fn write_problem(package: &Package, export: &mut Export<'_>, scored: bool) -> Result<()> {
    if scored {
        add_scoring(package, export)?;
    }
    let (credit, custom) = match scored && package.has_partial_credit() {
        true => (Credit::Points, "custom score"),
        false => (Credit::Lost, "custom"),
    };
    let validation = [vec![custom], kattis::kinds(package)].concat().join(" ");
    let flags = kattis::flags_or_checker(package, export, "output_validators/checker", credit)?;
    let problem = json!({
        "name": package.title(),
        "uuid": kattis::uuid(package),
        "source": package.source,
        "author": package.author,
        "type": scored.then_some("scoring"),
        "grading": scored.then(|| json!({ "show_test_data_groups": true })),
        "limits": kattis::limits(package),
        "validation": flags.is_none().then_some(validation),
        "validator_flags": flags,
    });
    export.add_yaml("problem.yaml", problem)?;

    kattis::add_statements(package, export, "problem_statement");
    kattis::add_graders(package, export);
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

fn add_scoring(package: &Package, export: &mut Export<'_>) -> Result<()> {
    let group = |on_reject: &str, flags: &str, most: u32| {
        let worth = format!("{WORTH_FLAG} {most}");
        json!({
            "on_reject": on_reject,
            "grader_flags": flags,
            "range": format!("0 {most}"),
            "output_validator_flags": package.has_partial_credit().then_some(worth),
        })
    };
    let total = package.max_score();
    export.add_yaml(
        "data/testdata.yaml",
        group("continue", "ignore_sample", total),
    )?;
    if package.sample_count() > 0 {
        let mut sample = group("continue", "first_error", 0);
        sample["accept_score"] = json!(0);
        export.add_yaml("data/sample/testdata.yaml", sample)?;
    }
    // Stopping at the first subtask that fails nests them without a copy of any test.
    let on_reject = match package.scoring.nested {
        true => "break",
        false => "continue",
    };
    let secret = group(on_reject, "first_error accept_if_any_accepted", total);
    export.add_yaml("data/secret/testdata.yaml", secret)?;
    for (index, subtask) in package.subtasks().iter().enumerate() {
        let mut settings = group("break", "min", subtask.points);
        settings["accept_score"] = json!(subtask.points);
        settings["input_validator_flags"] = json!(format!("--group {}", subtask.name));
        let folder = kattis::group_folder(package, index);
        export.add_yaml(format!("data/{folder}/testdata.yaml"), settings)?;
    }
    Ok(())
}

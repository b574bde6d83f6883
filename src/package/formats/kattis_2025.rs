//! Kattis's format of 2025-09.

use anyhow::Result;
use serde_json::json;

use super::{Export, Package, kattis, quoted};

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    export.add("problem.yaml", problem_yaml(package));
    // The format allows Markdown too, but BAPCtools reads only TeX.
    kattis::add_statements(package, export, "statement");
    kattis::add_tests(package, export, true);
    let flags = kattis::flags_or_checker(package, export, "output_validator")?;
    add_groups(package, export, &flags.unwrap_or_default());
    kattis::add_submissions(package, export, |solution| {
        Some(kattis::verdict_folder(solution.verdict?).unwrap_or("rejected"))
    });
    kattis::add_validators(package, export)
}

fn problem_yaml(package: &Package) -> String {
    let mut yaml = String::from("problem_format_version: 2025-09\n");
    if package.is_scored() {
        yaml += "type: scoring\n";
    }
    yaml += "name:\n";
    for statement in &package.statements {
        yaml += &format!(
            "  {}: {}\n",
            quoted(&statement.language),
            quoted(&statement.title)
        );
    }
    yaml += &format!("uuid: {}\n", kattis::uuid(package));
    for (key, value) in [("source", &package.source), ("credits", &package.author)] {
        yaml.extend(
            value
                .iter()
                .map(|value| format!("{key}: {}\n", quoted(value))),
        );
    }
    let seconds = package.seconds();
    yaml += &format!("limits:\n  time_limit: {seconds:?}\n");
    // The limit must be a multiple of the resolution, which is otherwise 1 s.
    if seconds.fract() != 0.0 {
        yaml += &format!("  time_resolution: {seconds:?}\n");
    }
    yaml + &kattis::limits(package)
}

fn add_groups(package: &Package, export: &mut Export<'_>, flags: &str) {
    let mut add = |folder: &str, mut yaml: String| {
        if !flags.is_empty() {
            let flags = json!(Vec::from_iter(flags.split(' ')));
            yaml += &format!("output_validator_args: {flags}\n");
        }
        if !yaml.is_empty() {
            export.add(format!("data/{folder}/test_group.yaml"), yaml);
        }
    };
    if package.samples().next().is_some() {
        add("sample", String::new());
    }
    let total = package
        .is_scored()
        .then(|| format!("max_score: {}\n", package.max_score()));
    add("secret", total.unwrap_or_default());
    for (index, subtask) in package.subtasks().iter().enumerate() {
        let (points, arguments) = (subtask.points, json!(["--group", subtask.name]));
        let mut yaml = format!("max_score: {points}\ninput_validator_args: {arguments}\n");
        let required = package.required_by(index);
        let required: Vec<_> = required
            .map(|it| kattis::group_folder(package, it))
            .collect();
        if !required.is_empty() {
            yaml += &format!("require_pass: {}\n", json!(required));
        }
        add(&kattis::group_folder(package, index), yaml);
    }
}

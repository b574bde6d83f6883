//! Kattis's format of 2025-09.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Export, Package, kattis};
use crate::package::model::Failing;
use crate::package::programs::Credit;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    export.add_yaml("problem.yaml", problem(package))?;
    // The format allows Markdown too, but BAPCtools reads only TeX.
    kattis::add_statements(package, export, "statement");
    kattis::add_graders(package, export);
    kattis::add_tests(package, export, true);
    let credit = package.credit_as(Credit::Multiplier);
    let flags = kattis::flags_or_checker(package, export, "output_validator", credit)?;
    add_groups(package, export, &flags.unwrap_or_default())?;
    kattis::add_submissions(package, export, |solution| {
        let folder = kattis::verdict_folder(solution.verdict?);
        match solution.failing {
            Failing::SeveralWays => Some("rejected"),
            // With scores, Kattis calls a partly right output accepted.
            Failing::OnlyPartly if package.is_scored() => None,
            Failing::OneWay | Failing::OnlyPartly => folder.or(Some("rejected")),
        }
    });
    kattis::add_validators(package, export)
}

fn problem(package: &Package) -> Value {
    let titles = package
        .statements
        .iter()
        .map(|it| (&it.language, &*it.title));
    let (mut limits, seconds) = (kattis::limits(package), package.seconds());
    limits["time_limit"] = json!(seconds);
    // The limit must be a multiple of the resolution, which is otherwise 1 s.
    limits["time_resolution"] = json!((seconds.fract() != 0.0).then_some(seconds));
    let mut kinds = Vec::from_iter(package.is_scored().then_some("scoring"));
    kinds.extend(kattis::kinds(package));
    json!({
        "problem_format_version": "2025-09",
        "type": match &kinds[..] {
            [] => Value::Null,
            [kind] => json!(kind),
            kinds => json!(kinds),
        },
        "name": Value::from_iter(titles),
        "uuid": kattis::uuid(package),
        "source": package.source,
        "credits": package.author,
        "limits": limits,
    })
}

fn add_groups(package: &Package, export: &mut Export<'_>, flags: &str) -> Result<()> {
    let flags = (!flags.is_empty()).then(|| Vec::from_iter(flags.split(' ')));
    let mut add = |folder: &str, mut settings: Value| {
        settings["output_validator_args"] = json!(flags);
        export.add_yaml(format!("data/{folder}/test_group.yaml"), settings)
    };
    if flags.is_some() && package.sample_count() > 0 {
        add("sample", json!({}))?;
    }
    if flags.is_some() || package.is_scored() {
        let total = package.is_scored().then(|| package.max_score());
        add("secret", json!({ "max_score": total }))?;
    }
    let folder = |subtask| kattis::group_folder(package, subtask);
    for (index, subtask) in package.subtasks().iter().enumerate() {
        let required = Vec::from_iter(package.required_by(index).into_iter().map(folder));
        let settings = json!({
            "max_score": subtask.points,
            "score_aggregation": package.has_partial_credit().then_some("min"),
            "input_validator_args": ["--group", subtask.name],
            "require_pass": (!required.is_empty()).then_some(required),
        });
        add(&folder(index), settings)?;
    }
    Ok(())
}

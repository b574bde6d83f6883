//! `1.in`, `1.out`, `2.in`, ..., as USACO has them.

use anyhow::Result;
use whittle_checkers::compare::Comparer;

use super::{Export, Package};

pub fn test_names(index: usize) -> (String, String) {
    (format!("{}.in", index + 1), format!("{}.out", index + 1))
}

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    export.add_tests(test_names);
    export.add_markdown_statements();
    export.add_solutions("solutions");
    export.add_own_checker()?;
    let is_usual = package.checker.comparer() == Some(Comparer::Tokens);
    let unsaid = [
        Some("the limits"),
        package.is_scored().then_some("the subtasks"),
        package.io.is_some().then_some("the file names"),
        (!is_usual).then_some("the checker"),
    ];
    export.note(format!(
        "plain tests carry no settings, so set these on the judge, from the manifest: {}",
        Vec::from_iter(unsaid.into_iter().flatten()).join(", ")
    ));
    Ok(())
}

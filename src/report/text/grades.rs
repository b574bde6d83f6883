//! The verdict matrix of `test`.

use super::failure::{compile_error, trial, verdict};
use super::{BAD, BOLD, FAINT, GOOD, harmless, indented, page_width, styled, table, width};
use crate::grade::{Cell, Row, Standing};
use crate::jury::Jury;
use crate::report::words;
use crate::testset::{Test, TestSet};
use crate::units::{self, MIB, counted};
use crate::verdict::{Expectation, Verdict};

/// `expected` holds the verdict that each row should get, and `most` is the full score.
pub fn grades(
    jury: &Jury,
    set: &TestSet,
    rows: &[Row],
    expected: &[Expectation],
    most: f64,
) -> String {
    let limits = jury.setup.limits;
    let tests = counted(set.tests.len() as u64, "test");
    let differs = |test: &Test| {
        let own = test.terms.limits(limits);
        (own.time, own.memory) != (limits.time, limits.memory)
    };
    let exception = if set.tests.iter().any(differs) {
        " that has no limits of its own"
    } else {
        ""
    };
    let mut parts = vec![format!(
        "{tests}; {} and {} MiB for each{exception}.",
        units::seconds(limits.time),
        limits.memory / MIB
    )];
    match rows {
        [row] if !row.cells.is_empty() => parts.push(test_by_test(set, row)),
        _ => parts.extend(matrix(set, rows)),
    }
    parts.push(totals(most, rows));
    let surprises = rows
        .iter()
        .zip(expected)
        .filter(|(row, verdict)| !row.meets(**verdict));
    let details: Vec<_> = surprises
        .filter_map(|(row, verdict)| detail(jury, set, row, *verdict, rows.len() == 1))
        .collect();
    if !details.is_empty() {
        parts.push(details.join("\n"));
    } else if expected.iter().any(|&it| it != Expectation::ACCEPTED) {
        parts.push(styled(GOOD, "Every solution got its listed verdict."));
    }
    parts.join("\n\n")
}

fn test_by_test(set: &TestSet, row: &Row) -> String {
    let mut lines = vec![headings(["test", "verdict", "time", "memory"])];
    lines.extend(set.tests.iter().zip(&row.cells).map(|(test, cell)| {
        let [time, memory] = usage(cell.cpu, cell.memory_kib);
        let verdict = coloured(cell.verdict, words::cell(cell));
        vec![harmless(&test.name), verdict, time, memory]
    }));
    table(&lines)
}

/// A row for each program and a numbered column for each test, in as many blocks as fit.
fn matrix(set: &TestSet, rows: &[Row]) -> Vec<String> {
    const CELL: usize = 4;
    let rows: Vec<_> = rows.iter().filter(|row| !row.cells.is_empty()).collect();
    let Some(name_width) = rows.iter().map(|row| width(&harmless(&row.name))).max() else {
        return Vec::new();
    };
    let per_block = (page_width().saturating_sub(name_width + 3) / CELL).max(10);
    let padded =
        |text: String| text.clone() + &" ".repeat(CELL.saturating_sub(width(&text)).max(1));
    let block = |first: usize| {
        let numbers = (first..set.tests.len())
            .take(per_block)
            .map(|index| padded((index + 1).to_string()));
        let mut lines = vec![headings(["test", numbers.collect::<String>().trim_end()])];
        lines.extend(rows.iter().map(|row| {
            let cells = row.cells[first..].iter().take(per_block);
            vec![
                harmless(&row.name),
                cells
                    .map(|cell: &Cell| padded(code(cell.verdict)))
                    .collect(),
            ]
        }));
        table(&lines)
    };
    (0..set.tests.len()).step_by(per_block).map(block).collect()
}

fn totals(most: f64, rows: &[Row]) -> String {
    let points = |score: f64| units::hundredths(score).to_string();
    let mut lines = vec![headings([
        "program", "verdict", "score", "passed", "time", "memory",
    ])];
    for row in rows {
        let mut line = vec![styled(BOLD, harmless(&row.name))];
        line.push(row.verdict().map_or_else(|| words::status(row), code));
        line.extend(row.earned().map(|score| match most {
            f64::INFINITY => points(score),
            most => format!("{}/{}", points(score), points(most)),
        }));
        if let Some((cpu, memory_kib)) = row.peaks() {
            let passed = row
                .cells
                .iter()
                .filter(|cell| cell.verdict == Verdict::Accepted)
                .count();
            line.push(format!("{passed}/{}", row.cells.len()));
            line.extend(usage(cpu, memory_kib));
        }
        lines.push(line);
    }
    table(&lines)
}

/// Why a row is not as expected: in full for a lone program, in a line or two for many.
fn detail(
    jury: &Jury,
    set: &TestSet,
    row: &Row,
    expected: Expectation,
    in_full: bool,
) -> Option<String> {
    let name = styled(BOLD, harmless(&row.name));
    let listed = if expected == Expectation::ACCEPTED {
        String::new()
    } else {
        format!(" (listed as {expected})")
    };
    if let Some(reason) = &row.absence {
        let status = match row.standing() {
            Standing::Unopened => "Not opened",
            _ => "Not handed in",
        };
        return Some(format!("{name}: {status}: {}.", harmless(reason)));
    }
    let text = match (&row.compile_error, &row.first_failure) {
        (Some(error), _) if in_full => compile_error(error),
        (Some(error), _) => {
            let mut lines = error.message.lines();
            let first = lines.clone().find(|line| {
                ["error", "Error", "Fatal"]
                    .iter()
                    .any(|word| line.contains(word))
            });
            let lines: Vec<_> = first
                .or(lines.next())
                .into_iter()
                .chain(error.hint.as_deref())
                .collect();
            format!(
                "{}.\n{}",
                verdict(Verdict::CompileError),
                indented(&harmless(&lines.join("\n")))
            )
        }
        (_, Some(failure)) => {
            let head = format!(
                "{} on test {}",
                verdict(failure.judgement.verdict),
                harmless(&set.tests[failure.test].name)
            );
            let hint = failure
                .judgement
                .hint
                .as_deref()
                .map(|hint| format!("\n{}", indented(&harmless(hint))));
            if in_full {
                format!("{head}.\n\n{}", trial(jury, &failure.trial()))
            } else {
                format!(
                    "{head}: {}{}",
                    harmless(&failure.judgement.message),
                    hint.unwrap_or_default()
                )
            }
        }
        _ if row.trouble.is_some() => return None,
        _ => "no test fails it; `whittle stress` may find one, and `whittle pack` looks too".into(),
    };
    Some(format!("{name}{listed}: {text}"))
}

fn headings<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(|name| styled(FAINT, name)).into()
}

fn code(verdict: Verdict) -> String {
    coloured(verdict, verdict)
}

fn coloured(verdict: Verdict, text: impl std::fmt::Display) -> String {
    styled(
        if verdict == Verdict::Accepted {
            GOOD
        } else {
            BAD
        },
        text,
    )
}

fn usage(cpu: std::time::Duration, memory_kib: u64) -> [String; 2] {
    [
        format!("{} ms", cpu.as_millis()),
        format!("{:.1} MiB", memory_kib as f64 / 1024.0),
    ]
}

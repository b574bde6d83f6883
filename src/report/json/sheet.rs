//! A contest's mark sheet: a result for each person, and within it one for each task.

use std::time::Duration;

use anyhow::Error;
use serde::Serialize;

use super::{Document, Grades, ProgramResult};
use crate::grade::class::{Fate, Remark};
use crate::grade::sheet::{Column, Line, Sheet, Work};
use crate::problem::Lang;
use crate::report::words::Words;
use crate::verdict::Verdict;

#[derive(Serialize)]
pub(super) struct Task {
    name: String,
    cases: usize,
    max_score: f64,
    error: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Person {
    tasks: Vec<TaskResult>,
    files: Vec<File>,
}

/// Inputs and outputs are left out: a class's would run to gigabytes.
#[derive(Serialize)]
struct TaskResult {
    task: String,
    file: Option<String>,
    verdict: Option<Verdict>,
    message: Option<String>,
    hint: Option<String>,
    #[serde(flatten)]
    grades: Grades,
}

#[derive(Serialize)]
struct File {
    file: String,
    counted: bool,
    message: String,
}

pub fn of_sheet(
    problem: &str,
    sheet: &Sheet,
    elapsed: Duration,
    error: Option<&Error>,
) -> Document {
    let task = |column: &Column| Task {
        name: column.name.clone(),
        cases: column.tests.len(),
        max_score: column.most,
        error: column.trouble.clone(),
    };
    Document {
        cases: sheet.tasks.iter().map(|it| it.tests.len() as u64).sum(),
        max_score: Some(sheet.most()),
        tasks: Some(sheet.tasks.iter().map(task).collect()),
        results: sheet
            .lines
            .iter()
            .map(|line| of_line(sheet, line))
            .collect(),
        ..Document::new(problem, elapsed, error)
    }
}

fn of_line(sheet: &Sheet, line: &Line) -> ProgramResult {
    let file = |Remark { file, fate }: &Remark| File {
        file: file.clone(),
        counted: matches!(fate, Fate::Taken(_) | Fate::Best(_)),
        message: Words::of(Lang::En).fate(fate),
    };
    ProgramResult {
        solution: line.person.clone(),
        verdict: line.verdict(),
        grades: Some(Grades {
            score: line.total(),
            absent: line.works.iter().all(|work| work.row.absence.is_some()),
            remembered: false,
            tests: Vec::new(),
        }),
        person: Some(Person {
            tasks: sheet.tasks.iter().zip(&line.works).map(of_work).collect(),
            files: line.remarks.iter().map(file).collect(),
        }),
        ..ProgramResult::default()
    }
}

fn of_work((column, Work { file, row, .. }): (&Column, &Work)) -> TaskResult {
    let (message, hint) = match (&row.first_failure, &row.compile_error) {
        (Some(it), _) => (Some(&it.judgement.message), it.judgement.hint.clone()),
        (_, Some(error)) => (Some(&error.message), error.hint.clone()),
        _ => (row.trouble.as_ref().or(row.absence.as_ref()), None),
    };
    TaskResult {
        task: column.name.clone(),
        file: file.clone(),
        verdict: row.verdict(),
        message: message.cloned(),
        hint,
        grades: Grades::of(row, column.tests.iter()),
    }
}

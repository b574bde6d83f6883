//! A mark sheet's tables.

use anyhow::Result;

use super::{Value, to_csv, xlsx};
use crate::grade::Standing;
use crate::grade::sheet::{Line, Sheet, Work};
use crate::problem::Lang;
use crate::report::words::{self, Words};

pub fn marks_csv(sheet: &Sheet, lang: Lang) -> Result<Vec<u8>> {
    to_csv(&marks(sheet, Words::of(lang)))
}

/// The marks, a sheet for each task, and one of notes if there are any.
pub fn workbook(sheet: &Sheet, lang: Lang) -> Result<Vec<u8>> {
    let words = Words::of(lang);
    let mut tables = vec![(words.marks, marks(sheet, words))];
    for (place, column) in sheet.tasks.iter().enumerate() {
        tables.push((&column.name, task(sheet, place, words)));
    }
    let notes = notes(sheet, words);
    tables.extend((notes.len() > 1).then_some((words.notes, notes)));
    xlsx::write(&tables)
}

fn marks(sheet: &Sheet, words: &Words) -> Vec<Vec<Value>> {
    let tasks = sheet.tasks.iter().map(|task| &*task.name);
    let headings = [words.person].into_iter().chain(tasks).chain([words.total]);
    let row = |line: &Line| {
        let mut row = vec![Value::text(&line.person)];
        row.extend(line.works.iter().map(|work| mark(work, words)));
        row.push(line.total().into());
        row
    };
    let mut table = vec![headings.map(Value::text).collect()];
    table.extend(sheet.lines.iter().map(row));
    table
}

fn mark(work: &Work, words: &Words) -> Value {
    match work.row.standing() {
        Standing::Mark(mark) => Value::Number(mark),
        other => Value::Text(words.standing(other)),
    }
}

fn task(sheet: &Sheet, place: usize, words: &Words) -> Vec<Vec<Value>> {
    let fixed = [
        words.person,
        words.file,
        words.verdict,
        words.score,
        words.cpu_ms,
        words.memory_kib,
    ];
    let tests = sheet.tasks[place].tests.iter().map(String::as_str);
    let row = |line: &Line| {
        let work = &line.works[place];
        let verdict = work.row.verdict().map(|it| it.to_string());
        let mut row = vec![Value::text(&line.person)];
        row.extend([work.file.clone(), verdict].map(|it| it.map_or(Value::Empty, Value::Text)));
        row.push(mark(work, words));
        row.extend(super::peaks(&work.row));
        row.extend(work.row.cells.iter().map(words::cell).map(Value::Text));
        row
    };
    let mut table = vec![fixed.into_iter().chain(tests).map(Value::text).collect()];
    table.extend(sheet.lines.iter().map(row));
    table
}

fn notes(sheet: &Sheet, words: &Words) -> Vec<Vec<Value>> {
    let mut table = vec![[words.person, words.note].map(Value::text).into()];
    for (person, note) in words.notes_on(sheet) {
        table.push(vec![Value::text(person), Value::Text(note)]);
    }
    table
}

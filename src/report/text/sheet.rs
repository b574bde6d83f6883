//! A contest's mark sheet.

use super::{BAD, BOLD, FAINT, GOOD, NOTE, harmless, styled, table};
use crate::grade::sheet::{Sheet, Work};
use crate::problem::Lang;
use crate::report::words::Words;
use crate::verdict::Verdict;

pub fn sheet(sheet: &Sheet, lang: Lang) -> String {
    let words = Words::of(lang);
    let mut headings = vec![words.person.to_owned()];
    let mut full_marks = vec![words.out_of.to_owned()];
    for task in &sheet.tasks {
        headings.push(harmless(&task.name));
        full_marks.push(words.number(task.most));
    }
    headings.push(words.total.into());
    full_marks.push(words.number(sheet.most()));
    let faint = |row: Vec<String>| row.into_iter().map(|it| styled(FAINT, it)).collect();
    let mut rows = vec![faint(headings), faint(full_marks)];
    for line in &sheet.lines {
        let mut row = vec![one_line(&line.person)];
        row.extend(line.works.iter().map(|work| cell(work, words)));
        row.extend(line.total().map(|total| styled(BOLD, words.number(total))));
        rows.push(row);
    }
    let note =
        |(about, note): (&str, String)| format!("  {}: {}", one_line(about), one_line(&note));
    let notes = Vec::from_iter(words.notes_on(sheet).into_iter().map(note));
    match notes.is_empty() {
        true => table(&rows),
        false => format!(
            "{}\n\n{}\n{}",
            table(&rows),
            styled(BOLD, words.notes),
            notes.join("\n")
        ),
    }
}

fn one_line(text: &str) -> String {
    harmless(text).replace('\n', " ")
}

fn cell(work: &Work, words: &Words) -> String {
    let mark = words.standing(work.row.standing());
    match work.row.verdict() {
        Some(Verdict::Accepted) => styled(GOOD, mark),
        Some(verdict) => format!("{mark} {}", styled(BAD, verdict)),
        None if work.row.trouble.is_some() => styled(NOTE, mark),
        None => styled(FAINT, mark),
    }
}

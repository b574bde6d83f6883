//! A class's pages: the mark sheet for the teacher, and feedback for each person.

use std::path::Path;

use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use crate::files::{self, excerpt};
use crate::grade::sheet::{Column, Line, Sheet, Work};
use crate::judge::Trial;
use crate::problem::Lang;
use crate::program::Room;
use crate::report::words::{self, Words, fill};
use crate::units::MIB;
use crate::verdict::Verdict;

/// In UTF-16 units, each of which may take three of the 255 bytes that a file's name has.
const LONGEST_NAME: usize = 80;

#[derive(Serialize)]
struct Page<'a> {
    lang: &'static str,
    w: &'static Words,
    title: &'a str,
    most: String,
    tasks: Vec<Task<'a>>,
    people: Vec<Person<'a>>,
    notes: Vec<(&'a str, String)>,
}

#[derive(Serialize)]
struct Task<'a> {
    name: &'a str,
    most: String,
    limits: String,
    no_file: String,
    tests: &'a [String],
}

#[derive(Serialize)]
struct Person<'a> {
    name: &'a str,
    total: Option<String>,
    works: Vec<Attempt<'a>>,
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct Attempt<'a> {
    file: Option<&'a str>,
    mark: String,
    verdict: Option<(Verdict, &'static str)>,
    is_absent: bool,
    passed: String,
    runs: Vec<Run>,
    compiler: Option<String>,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct Run {
    verdict: Verdict,
    code: String,
    in_words: &'static str,
    time: String,
    memory: String,
}

#[derive(Serialize)]
struct Failure {
    heading: String,
    place: Option<String>,
    advice: Option<&'static str>,
    /// A heading and its lines, each with whether it is the one at fault.
    texts: Vec<(&'static str, Vec<(String, bool)>)>,
    messages: Vec<(&'static str, String)>,
}

pub fn write_marks(sheet: &Sheet, lang: Lang, path: &Path) -> Result<()> {
    let mut page = Page::new(sheet, lang, &sheet.lines);
    page.notes = page.w.notes_on(sheet);
    page.write(&templates()?, "marks.html", path)
}

/// A page is made from that person's line alone.
pub fn write_feedback(sheet: &Sheet, lang: Lang, folder: &Path) -> Result<()> {
    let templates = templates()?;
    let people = sheet.lines.iter().map(|line| &*line.person);
    for (line, name) in sheet
        .lines
        .iter()
        .zip(files::distinct_names(people, LONGEST_NAME, &[]))
    {
        let mut page = Page::new(sheet, lang, std::slice::from_ref(line));
        let works = sheet.tasks.iter().zip(&line.works);
        for (shown, (column, work)) in page.people[0].works.iter_mut().zip(works) {
            shown.failures = failures(column, work, page.w);
        }
        page.write(
            &templates,
            "feedback.html",
            &folder.join(format!("{name}.html")),
        )?;
    }
    Ok(())
}

fn templates() -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.add_template("report.css", include_str!("report.css"))?;
    templates.add_template("class.css", include_str!("class.css"))?;
    templates.add_template("class.html", include_str!("class.html"))?;
    templates.add_template("marks.html", include_str!("marks.html"))?;
    templates.add_template("feedback.html", include_str!("feedback.html"))?;
    Ok(templates)
}

impl<'a> Page<'a> {
    fn new(sheet: &'a Sheet, lang: Lang, lines: &'a [Line]) -> Self {
        let w = Words::of(lang);
        let task = |column: &'a Column| Task {
            name: &column.name,
            most: w.number(column.most),
            limits: format!(
                "{} s, {} MiB",
                w.number(column.limits.time.as_secs_f64()),
                column.limits.memory / MIB
            ),
            no_file: fill(w.no_file, &column.name),
            tests: &column.tests,
        };
        let person = |line: &'a Line| Person {
            name: &line.person,
            total: line.total().map(|total| w.number(total)),
            works: line.works.iter().map(|work| attempt(work, w)).collect(),
            remarks: w.remarks(&line.remarks),
        };
        Self {
            lang: lang.code(),
            title: &sheet.title,
            most: w.number(sheet.most()),
            tasks: sheet.tasks.iter().map(task).collect(),
            people: lines.iter().map(person).collect(),
            notes: Vec::new(),
            w,
        }
    }

    fn write(&self, templates: &Environment, template: &str, path: &Path) -> Result<()> {
        let html = templates.get_template(template)?.render(Serde(self))?;
        files::write(path, html.as_bytes())
    }
}

fn attempt<'a>(work: &'a Work, w: &Words) -> Attempt<'a> {
    let row = &work.row;
    let runs = row.cells.iter().map(|cell| Run {
        verdict: cell.verdict,
        code: words::cell(cell),
        in_words: w.in_words(cell.verdict),
        time: format!("{} ms", cell.cpu.as_millis()),
        memory: format!("{} MiB", cell.memory_kib.div_ceil(1024)),
    });
    let passed = row
        .cells
        .iter()
        .filter(|it| it.verdict == Verdict::Accepted);
    Attempt {
        file: work.file.as_deref(),
        mark: w.standing(row.standing()),
        verdict: row.verdict().map(|it| (it, w.in_words(it))),
        is_absent: row.absence.is_some(),
        passed: fill(w.passed, format!("{}/{}", passed.count(), row.cells.len())),
        runs: runs.collect(),
        compiler: (row.compile_error.as_ref()).map(|it| work.without_folders(&it.to_string())),
        failures: Vec::new(),
    }
}

fn failures(column: &Column, work: &Work, w: &Words) -> Vec<Failure> {
    let row = &work.row;
    let first = (row.first_failure.iter()).map(|it| {
        failure(
            fill(w.first_failure, &column.tests[it.test]),
            &it.trial(),
            work,
            w,
        )
    });
    let smallest =
        (row.smallest_failure.iter()).map(|it| failure(w.smallest_failure.into(), it, work, w));
    first.chain(smallest).collect()
}

fn failure(heading: String, trial: &Trial, work: &Work, w: &Words) -> Failure {
    let judgement = &trial.judgement;
    let (output, at) = (&judgement.run.output, judgement.mismatch.as_ref());
    let mut texts = vec![(w.input, window(trial.input.as_bytes(), None))];
    let expected = |answer: &Vec<u8>| (w.expected, window(answer, at.map(|it| it.in_answer)));
    if let Some(transcript) = &judgement.transcript {
        let room = Room {
            head: 6,
            tail: 24,
            turn: 6,
        };
        let talk = transcript.abridged(room).to_string();
        texts.push((
            w.transcript,
            talk.lines().map(|it| (it.to_owned(), false)).collect(),
        ));
    } else {
        texts.extend(trial.answer.as_ref().map(expected));
        texts.push((w.got, window(output, at.map(|it| it.in_output))));
    }
    let hint = judgement.hint.as_deref();
    let advice = hint.and_then(|hint| w.advice(hint));
    let said = [Some(&*judgement.message), hint.filter(|_| advice.is_none())];
    let said = Vec::from_iter(said.into_iter().flatten()).join("\n");
    let stderr = work.without_folders(&String::from_utf8_lossy(&judgement.run.stderr_tail));
    let mut messages = vec![
        (w.judge, work.without_folders(&said)),
        (w.stderr, excerpt::tail(stderr.as_bytes(), 12)),
    ];
    messages.retain(|(_, text)| !text.is_empty());
    Failure {
        heading,
        place: at.map(|it| fill(w.differs, excerpt::line_at(output, it.in_output) + 1)),
        advice,
        texts,
        messages,
    }
}

/// The lines around a fault, or else the first ones.
fn window(text: &[u8], fault: Option<usize>) -> Vec<(String, bool)> {
    const LINES: usize = 12;
    const WIDTH: usize = 120;
    let window = excerpt::window(text, LINES, fault);
    let gap = |count: usize| (count > 0).then(|| ("…".to_owned(), false));
    let lines = window.lines.iter().map(|&(line, place)| {
        let shown = excerpt::around(line, place.unwrap_or(0), WIDTH);
        (shown.text, place.is_some())
    });
    let all = gap(window.before).into_iter().chain(lines);
    all.chain(gap(window.after)).collect()
}

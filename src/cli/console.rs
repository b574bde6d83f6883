//! Results go to stdout. Notes, errors and the progress line go to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::event::{Event, Events, Note, Progress, Severity};
use crate::report::Trouble;
use crate::report::json::{self, Document};
use crate::report::text::{BAD, NOTE, harmless};
use crate::units::counted;

#[derive(Clone)]
pub struct Console(Arc<Shared>, Subject);

/// Goes before each note and the progress line, like `SUM: `.
type Subject = String;

struct Shared {
    has_terminal: bool,
    progress: Mutex<Option<ProgressBar>>,
    notes: Mutex<Vec<Note>>,
    has_printed: AtomicBool,
}

impl Console {
    pub fn new() -> Self {
        let shared = Shared {
            has_terminal: io::stderr().is_terminal(),
            progress: Mutex::default(),
            notes: Mutex::default(),
            has_printed: AtomicBool::new(false),
        };
        Self(Arc::new(shared), Subject::new())
    }

    /// For one task among several.
    pub fn about(&self, task: &str) -> Self {
        Self(self.0.clone(), format!("{task}: "))
    }

    pub fn events(&self) -> Events {
        let console = self.clone();
        Events::new(move |event| match event {
            Event::Note(note) => console.tell(note),
            Event::Progress(progress) => console.show_progress(&progress),
        })
    }

    /// Text for people, whose colours go where they are not wanted.
    pub fn print(&self, text: &str) -> Result<()> {
        self.write(
            anstream::stdout(),
            format!("{}\n", text.trim_end()).as_bytes(),
        )
    }

    /// Bytes for programs, exactly as they are.
    pub fn data(&self, bytes: &[u8]) -> Result<()> {
        self.write(io::stdout(), bytes)
    }

    pub fn json(&self, document: Document) -> Result<()> {
        let document = document.with_warnings(&self.0.notes.lock().expect("no printer panics"));
        self.data((serde_json::to_string(&document)? + "\n").as_bytes())
    }

    /// With `--json`, trouble that came before there were results still gets its one object.
    pub fn json_trouble(&self, kind: Trouble, message: String) {
        let wants_json = std::env::args_os().any(|argument| argument == "--json");
        if wants_json && !self.0.has_printed.load(Relaxed) {
            // The error has gone to stderr as well.
            let _ = self.json(json::of_trouble(kind, message));
        }
    }

    pub fn note(&self, text: &str) {
        self.tell(Note::remark(text));
    }

    pub fn error(&self, text: &str) {
        self.remark(&format!("{BAD}error:{BAD:#} {}", harmless(text)));
    }

    /// Each note is shown once.
    fn tell(&self, mut note: Note) {
        note.text.insert_str(0, &self.1);
        let text = harmless(&note.text);
        let line = match note.severity {
            Severity::Remark => format!("{NOTE}note:{NOTE:#} {text}"),
            Severity::Warning(_) => format!("{NOTE}warning:{NOTE:#} {text}"),
            Severity::Error => return self.error(&note.text),
        };
        let mut notes = self.0.notes.lock().expect("no printer panics");
        if !notes.contains(&note) {
            notes.push(note);
            self.remark(&line);
        }
    }

    pub fn end_progress(&self) {
        if let Some(line) = self.0.progress.lock().expect("no printer panics").take() {
            line.finish_and_clear();
        }
    }

    fn write(&self, mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
        self.end_progress();
        self.0.has_printed.store(true, Relaxed);
        match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
            // The reader has all it wants, as with `| head`.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to standard output"),
        }
    }

    fn remark(&self, line: &str) {
        // With stderr gone there is nowhere left to complain.
        let write = || drop(writeln!(anstream::stderr(), "{line}"));
        match &*self.0.progress.lock().expect("no printer panics") {
            Some(progress) => progress.suspend(write),
            None => write(),
        }
    }

    fn show_progress(&self, progress: &Progress) {
        if !self.0.has_terminal {
            return;
        }
        let message = match *progress {
            Progress::Building => "building".into(),
            Progress::Packing(stage) => stage.into(),
            Progress::Searching { cases, total: None } => {
                format!("{} passed", counted(cases, "case"))
            }
            Progress::Searching {
                cases,
                total: Some(total),
            } => {
                format!(
                    "{} passed ({}%)",
                    counted(cases, "case"),
                    cases * 100 / total.max(1)
                )
            }
            Progress::Shrinking { runs, bytes } => {
                format!(
                    "shrinking: {} after {}",
                    counted(bytes as u64, "byte"),
                    counted(runs, "run")
                )
            }
            Progress::Marking { done, total } => format!("{done} of {total} programs judged"),
            Progress::Grading { done, total } => format!("{done} of {total} tests judged"),
        };
        let mut line = self.0.progress.lock().expect("no printer panics");
        line.get_or_insert_with(progress_line)
            .set_message(harmless(&self.1) + &message);
    }
}

fn progress_line() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let line = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    line.enable_steady_tick(Duration::from_millis(120));
    line
}

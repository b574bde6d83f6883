//! What the engines tell the user while they work.

use std::cell::RefCell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub enum Event {
    Note(Note),
    /// What is going on now; it replaces the last.
    Progress(Progress),
}

/// Worth one line, once.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Note {
    pub severity: Severity,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Severity {
    /// Says what was decided for the user.
    Remark,
    /// A verdict or a score may not be what it seems.
    Warning(Concern),
    /// A part of the job failed, and the rest goes on.
    Error,
}

/// What a warning is about. JSON has these names, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Concern {
    /// A program that did not read its input.
    Input,
    /// An answer that may not be where it is looked for.
    Output,
    /// Cases that were not run.
    Skipped,
    /// A format that was guessed, or one that the samples contradict.
    Draft,
    /// A program that disagrees with itself.
    Unstable,
    /// A program failed in a way that the command does not look for.
    Failure,
    Generator,
    Reference,
    Checker,
    Tests,
    Package,
    /// Which file a person is graded on.
    Class,
    /// A time limit that is close to what a solution takes.
    Limit,
    /// Something that a statement loses on its way into a package or onto a page.
    Statement,
    /// Other people's programs that run unconfined.
    Sandbox,
}

impl Note {
    pub fn remark(text: impl Into<String>) -> Self {
        let (severity, text) = (Severity::Remark, text.into());
        Self { severity, text }
    }

    pub fn warning(concern: Concern, text: impl Into<String>) -> Self {
        let (severity, text) = (Severity::Warning(concern), text.into());
        Self { severity, text }
    }
}

pub enum Progress {
    Building,
    /// A stage of packing, in words.
    Packing(&'static str),
    Searching {
        cases: u64,
        total: Option<u64>,
    },
    Shrinking {
        runs: u64,
        bytes: usize,
    },
    /// Of a class's programs.
    Marking {
        done: usize,
        total: usize,
    },
    Grading {
        done: usize,
        total: usize,
    },
}

#[derive(Clone)]
pub struct Events(Arc<dyn Fn(Event) + Send + Sync>);

impl Events {
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    pub fn tell(&self, note: Note) {
        if WITHHELD.with_borrow(Option::is_some) {
            return WITHHELD.with_borrow_mut(|it| it.get_or_insert_default().push(note));
        }
        (self.0)(Event::Note(note));
    }

    pub fn note(&self, text: impl Into<String>) {
        self.tell(Note::remark(text));
    }

    pub fn warn(&self, concern: Concern, text: impl Into<String>) {
        self.tell(Note::warning(concern, text));
    }

    pub fn progress(&self, progress: Progress) {
        if WITHHELD.with_borrow(Option::is_none) {
            (self.0)(Event::Progress(progress));
        }
    }
}

thread_local! {
    static WITHHELD: RefCell<Option<Vec<Note>>> = const { RefCell::new(None) };
}

/// Gives back what `work` tells on this thread, in place of showing it. Its progress is dropped.
pub fn withholding<T>(work: impl FnOnce() -> T) -> (T, Vec<Note>) {
    let outer = WITHHELD.replace(Some(Vec::new()));
    let result = work();
    let mut notes = WITHHELD.replace(outer).unwrap_or_default();
    notes.dedup();
    (result, notes)
}

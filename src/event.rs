//! What the engines tell the user while they work.

use std::sync::Arc;

pub enum Event {
    /// Worth one line, once.
    Note(String),
    /// What is going on now; it replaces the last.
    Progress(Progress),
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

    pub fn note(&self, text: impl Into<String>) {
        (self.0)(Event::Note(text.into()));
    }

    pub fn progress(&self, progress: Progress) {
        (self.0)(Event::Progress(progress));
    }
}

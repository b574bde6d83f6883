//! The built-in problems, and what they share: a first line that gives the size, rows of
//! cells below it, and subtasks that bound the size.

pub mod colour;
pub mod lights;
pub mod maze;
mod reader;
mod svg;
pub mod tomek;

use std::fmt::Display;

pub(crate) use reader::RowShape;
pub use reader::{Layout, Reader};

use crate::InputError;

/// A subtask that holds every input up to a size.
#[derive(Debug, Clone, Copy)]
pub struct SizeSubtask {
    pub name: &'static str,
    pub points: u32,
    pub max_size: u64,
}

impl SizeSubtask {
    pub(crate) const fn new(name: &'static str, points: u32, max_size: u64) -> Self {
        Self {
            name,
            points,
            max_size,
        }
    }
}

/// A built-in problem's typed input. It displays as the text that a judge accepts.
pub trait Input: Clone + Display + 'static {
    /// What the statement calls the number on the first line.
    const SIZE_NAME: &str;
    const MIN_SIZE: u64;
    const MAX_SIZE: u64;
    /// From the tightest to the loosest.
    const SUBTASKS: &[SizeSubtask];
    const FORMAT: &str;
    /// C++ that defines `read_body`, the counterpart of [`Input::read_body`].
    const VALIDATOR_BODY: &str;

    /// Reads what follows the first line.
    fn read_body(reader: &mut Reader, size: usize) -> Result<Self, InputError>;

    fn size(&self) -> u64;

    /// The size in words. Unless a problem says otherwise, it is the side of a square.
    fn label(&self) -> String {
        format!("{0}x{0}", self.size())
    }

    /// The reference's output.
    fn answer(&self) -> String;

    fn explain(&self) -> String;

    /// The part of the explanation that matters to a program which printed `output`.
    fn explain_failure(&self, _output: &str) -> Option<String> {
        Some(self.explain())
    }

    fn picture(&self) -> String;

    fn parse(text: &str, layout: Layout) -> Result<Self, InputError> {
        let mut reader = Reader::new(text, layout);
        let size = reader.number(Self::SIZE_NAME, Self::MIN_SIZE..=Self::MAX_SIZE)?;
        let input = Self::read_body(&mut reader, size as usize)?;
        reader.end()?;
        Ok(input)
    }

    /// One C++17 file that exits 42 on a valid input and 43 on any other.
    fn standalone_validator() -> String {
        let groups: Vec<_> = Self::SUBTASKS
            .iter()
            .map(|subtask| format!("{{\"{}\", {}}}", subtask.name, subtask.max_size))
            .collect();
        include_str!("validator.cpp")
            .replace("@SIZE_NAME@", Self::SIZE_NAME)
            .replace("@MIN_SIZE@", &Self::MIN_SIZE.to_string())
            .replace("@MAX_SIZE@", &Self::MAX_SIZE.to_string())
            .replace("@GROUPS@", &groups.join(", "))
            .replace("@BODY@\n", Self::VALIDATOR_BODY)
    }
}

/// `1 board`, `2 boards`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

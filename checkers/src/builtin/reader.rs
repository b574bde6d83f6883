//! Reads an input line by line. The validator and `tidy` run the same parser
//! over it, so both place an error in the text as the user wrote it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::InputError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Every byte as the statement has it.
    Strict,
    /// Blanks, empty lines and letter case do not matter.
    Forgiving,
}

/// What a line of one-character cells must hold.
pub(crate) struct RowShape {
    pub width: usize,
    pub alphabet: &'static str,
    /// Whether single spaces stand between the cells.
    pub spaced: bool,
}

pub(crate) struct Row<'a> {
    /// In upper case, without blanks.
    pub cells: Cow<'a, [u8]>,
    line: Line<'a>,
}

impl Row<'_> {
    pub fn error_at(&self, cell: usize, message: impl Into<String>) -> InputError {
        let column = self.line.visible().nth(cell).map_or(0, |(at, _)| at);
        self.line.error(column, message)
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    /// `column` counts from 0.
    fn error(&self, column: usize, message: impl Into<String>) -> InputError {
        InputError::new(self.number, column + 1, message)
    }

    fn width(&self) -> usize {
        self.text.chars().count()
    }

    /// The characters that are not blank, with their columns.
    fn visible(&self) -> impl Iterator<Item = (usize, char)> {
        let characters = self.text.chars().enumerate();
        characters.filter(|&(_, character)| !is_blank(character))
    }

    fn check_spacing(&self, spaced: bool) -> Result<(), InputError> {
        let content_width = self.text.trim_end_matches(is_blank).chars().count();
        for (column, character) in self.text.chars().enumerate() {
            let wants_space = spaced && column % 2 == 1;
            let problem = if column >= content_width {
                format!("trailing blank: the line ends in {}", describe(character))
            } else if wants_space && character != ' ' {
                format!("expected one space, found {}", describe(character))
            } else if !wants_space && is_blank(character) {
                format!("{} is not allowed here", describe(character))
            } else {
                continue;
            };
            return Err(self.error(column, problem));
        }
        Ok(())
    }
}

pub struct Reader<'a> {
    rest: &'a str,
    layout: Layout,
    lines_read: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str, layout: Layout) -> Self {
        Self {
            rest: text,
            layout,
            lines_read: 0,
        }
    }

    /// A line that holds one whole number.
    pub(super) fn number(
        &mut self,
        name: &str,
        range: RangeInclusive<u64>,
    ) -> Result<u64, InputError> {
        let line = self.content_line(&|| name.to_owned(), false)?;
        let start = line.visible().next().map_or(0, |(column, _)| column);
        let word = line.text.trim_matches(is_blank);
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        let sign_width = word.len() - digits.len();
        let bounds = format!("from {} to {}", range.start(), range.end());
        if let Some((at, stray)) = digits.char_indices().find(|(_, c)| !c.is_ascii_digit()) {
            let stray = describe(stray);
            let message = format!("expected only {name}, a whole number {bounds}; found {stray}");
            return Err(line.error(start + sign_width + at, message));
        }
        let Some(value) = word.parse().ok().filter(|value| range.contains(value)) else {
            let cut = if word.len() > 20 { "..." } else { "" };
            let message = format!("{name} must be {bounds}, not {word:.20}{cut}");
            return Err(line.error(start, message));
        };
        if self.layout == Layout::Strict && word.starts_with(['0', '+']) {
            let message = format!("{name} must have no sign and no leading zero");
            return Err(line.error(start, message));
        }
        Ok(value)
    }

    /// `name` says which row this is, such as `row 2 of grid A`.
    #[inline(always)]
    pub(crate) fn row(
        &mut self,
        shape: &RowShape,
        name: &dyn Fn() -> String,
    ) -> Result<Row<'a>, InputError> {
        // An exhaustive run reads a quarter of a billion rows, all of them clean.
        let is_known = |byte: &u8| {
            shape
                .alphabet
                .bytes()
                .fold(false, |is, known| is | (known == *byte))
        };
        match self.rest.as_bytes().split_at_checked(shape.width) {
            Some((cells, [b'\n', ..])) if !shape.spaced && cells.iter().all(is_known) => Ok(Row {
                cells: Cow::Borrowed(cells),
                line: self.take_line(shape.width),
            }),
            _ => self.any_row(shape, name),
        }
    }

    fn any_row(
        &mut self,
        shape: &RowShape,
        name: &dyn Fn() -> String,
    ) -> Result<Row<'a>, InputError> {
        let line = self.content_line(name, shape.spaced)?;
        let cells = line.visible().map(|cell| self.cell(line, cell, shape));
        let cells = Cow::Owned(cells.collect::<Result<_, _>>()?);
        let row = Row { cells, line };
        let (found, width) = (row.cells.len(), shape.width);
        if found == width {
            return Ok(row);
        }
        let unit = if shape.spaced { "values" } else { "characters" };
        let message = format!("{} needs {width} {unit}, but has {found}", name());
        Err(if found > width {
            row.error_at(width, message)
        } else {
            line.error(line.width(), message)
        })
    }

    /// `rule` is the error when there is none.
    pub(crate) fn empty_line(&mut self, rule: &str) -> Result<(), InputError> {
        if self.rest.starts_with('\n') {
            self.take_line(0);
            return Ok(());
        }
        if self.layout == Layout::Forgiving {
            return Ok(());
        }
        match self.line()? {
            Some(line) if line.visible().next().is_none() => line.check_spacing(false),
            Some(line) => Err(line.error(0, rule)),
            None => Err(self.error_after_last_line(rule)),
        }
    }

    pub(super) fn end(&mut self) -> Result<(), InputError> {
        let mut empty_line = None;
        while let Some(line) = self.line()? {
            if let Some((column, _)) = line.visible().next() {
                return Err(line
                    .error(column, "the input is complete, but more text follows")
                    .with_help("remove it, or check the number on the first line"));
            }
            empty_line.get_or_insert(line);
        }
        match empty_line {
            Some(line) if self.layout == Layout::Strict => {
                Err(line.error(0, "an extra empty line follows the input"))
            }
            _ => Ok(()),
        }
    }

    fn cell(
        &self,
        line: Line,
        (column, character): (usize, char),
        shape: &RowShape,
    ) -> Result<u8, InputError> {
        let upper = character.to_ascii_uppercase();
        if !shape.alphabet.contains(upper) {
            let known: Vec<_> = shape.alphabet.chars().map(describe).collect();
            let (known, found) = (known.join(", "), describe(character));
            return Err(line.error(column, format!("expected one of {known}; found {found}")));
        }
        if upper != character && self.layout == Layout::Strict {
            let message = format!("`{character}` is lower case; write `{upper}`");
            return Err(line.error(column, message));
        }
        Ok(upper as u8)
    }

    fn content_line(
        &mut self,
        name: &dyn Fn() -> String,
        spaced: bool,
    ) -> Result<Line<'a>, InputError> {
        while let Some(line) = self.line()? {
            let is_empty = line.visible().next().is_none();
            match self.layout {
                Layout::Forgiving if is_empty => {}
                Layout::Forgiving => return Ok(line),
                Layout::Strict if is_empty => {
                    let message = format!("an extra empty line stands where {} should", name());
                    return Err(line.error(0, message));
                }
                Layout::Strict => return line.check_spacing(spaced).map(|()| line),
            }
        }
        Err(self.error_after_last_line(format!("the input ends before {}", name())))
    }

    fn line(&mut self) -> Result<Option<Line<'a>>, InputError> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let newline = self.rest.find('\n');
        let line = self.take_line(newline.unwrap_or(self.rest.len()));
        if newline.is_none() && self.layout == Layout::Strict {
            return Err(line.error(line.width(), "the last line does not end in a newline"));
        }
        Ok(Some(line))
    }

    /// Moves past `length` bytes, and the newline after them.
    #[inline]
    fn take_line(&mut self, length: usize) -> Line<'a> {
        let text = &self.rest[..length];
        self.rest = self.rest.get(length + 1..).unwrap_or_default();
        self.lines_read += 1;
        Line {
            number: self.lines_read,
            text,
        }
    }

    fn error_after_last_line(&self, message: impl Into<String>) -> InputError {
        InputError::new(self.lines_read + 1, 1, message)
    }
}

/// White space, and the zero-width characters that come along when text is copied from a page.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

fn describe(character: char) -> String {
    match character {
        ' ' => "a space".into(),
        '\t' => "a tab".into(),
        '\u{a0}' => "a no-break space (U+00A0)".into(),
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        // The code tells a look-alike, such as Cyrillic О, from the letter that was meant.
        _ if character.is_alphanumeric() => format!("`{character}` (U+{:04X})", character as u32),
        _ => format!("the character U+{:04X}", character as u32),
    }
}

//! `colour`: the letter at position k of a repeated string, and its colour.

use std::fmt;

use crate::InputError;
use crate::builtin::svg::{BLUE, Canvas, GREY, RED, YELLOW};
use crate::builtin::{Input, Reader, SizeSubtask};

const LETTERS: &str = "HOITHITINHOCTRETINHBARIAVUNGTAULANTHUXX";
/// The code that is printed, the Vietnamese word that it stands for, and an ink.
const COLOURS: [(char, &str, &str); 4] = [
    ('X', "xanh", BLUE),
    ('D', "đỏ", RED),
    ('T', "tím", "#7e22ce"),
    ('V', "vàng", "#a16207"),
];

/// How many letters one copy of the string has.
pub const PERIOD: u64 = LETTERS.len() as u64;

/// The k of the statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position(pub u64);

impl Position {
    fn offset(self) -> usize {
        (self.0 % PERIOD) as usize
    }
}

impl Input for Position {
    const SIZE_NAME: &str = "k";
    const MIN_SIZE: u64 = 1;
    const MAX_SIZE: u64 = 1_000_000_000;
    const SUBTASKS: &[SizeSubtask] = &[
        SizeSubtask::new("small", 20, PERIOD - 1),
        SizeSubtask::new("medium", 30, 1_000_000),
        SizeSubtask::new("large", 50, Self::MAX_SIZE),
    ];
    const FORMAT: &str = "k (1..1000000000), a position counted from 0.";
    const VALIDATOR_BODY: &str = "// Nothing follows k.\nstatic void read_body(int) {}\n";

    fn read_body(_: &mut Reader, size: usize) -> Result<Self, InputError> {
        Ok(Self(size as u64))
    }

    fn size(&self) -> u64 {
        self.0
    }

    fn label(&self) -> String {
        format!("k = {}", self.0)
    }

    fn answer(&self) -> String {
        let offset = self.offset();
        format!("{}\n{}\n", &LETTERS[offset..=offset], COLOURS[offset % 4].0)
    }

    fn explain(&self) -> String {
        let (k, offset) = (self.0, self.offset());
        let (letter, (code, word, _)) = (&LETTERS[offset..=offset], COLOURS[offset % 4]);
        format!(
            "{k} = {} * {PERIOD} + {offset}, and letter {offset} of a copy, counting from 0, is {letter}.\n\
             Colours restart with each copy: {offset} mod 4 = {}, so it is {code} ({word}).\n",
            k / PERIOD,
            offset % 4,
        )
    }

    fn picture(&self) -> String {
        const PER_ROW: usize = 13;
        let mut canvas = Canvas::default();
        for offset in 0..LETTERS.len() {
            let place = (offset / PER_ROW + 1, offset % PER_ROW);
            let is_asked = offset == self.offset();
            canvas.cells(place, 1, if is_asked { YELLOW } else { GREY });
            canvas.mark(place, &LETTERS[offset..=offset], COLOURS[offset % 4].2);
        }
        canvas.caption(
            (0, 0),
            &format!("{} mod {PERIOD} = {}", self.0, self.offset()),
        );
        canvas.finish("One copy of the string")
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.0)
    }
}

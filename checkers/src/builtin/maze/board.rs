//! The 3x3 board that the walker writes on.

use std::fmt;

/// The squares of each row, column and diagonal, in order. Squares are numbered in reading order.
pub const LINES: [[u8; 3]; 8] = [
    [0, 1, 2],
    [3, 4, 5],
    [6, 7, 8],
    [0, 3, 6],
    [1, 4, 7],
    [2, 5, 8],
    [0, 4, 8],
    [2, 4, 6],
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Letter {
    M,
    O,
}

impl Letter {
    pub const fn on(self, square: u8) -> Paper {
        let letter = self;
        Paper { letter, square }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paper {
    pub letter: Letter,
    pub square: u8,
}

impl Paper {
    pub const KINDS: usize = 18;

    /// The paper with a number below [`Paper::KINDS`].
    pub fn of_kind(kind: usize) -> Self {
        [Letter::M, Letter::O][kind % 2].on((kind / 2) as u8)
    }

    pub fn kind(self) -> usize {
        2 * usize::from(self.square) + self.letter as usize
    }

    /// The other letter, for the same square.
    pub fn opposite(self) -> Self {
        Self::of_kind(self.kind() ^ 1)
    }

    /// What it adds to a board's number.
    fn worth(self) -> u16 {
        const POWERS_OF_3: [u16; 9] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561];
        (self.letter as u16 + 1) * POWERS_OF_3[usize::from(self.square)]
    }
}

/// The 16 ways to win: the M, O and O of each line, read in either direction.
pub const WINS: [[Paper; 3]; 16] = {
    const fn win(m: u8, middle: u8, end: u8) -> [Paper; 3] {
        [Letter::M.on(m), Letter::O.on(middle), Letter::O.on(end)]
    }
    let mut wins = [win(0, 0, 0); 16];
    let mut line = 0;
    while line < LINES.len() {
        let [first, middle, last] = LINES[line];
        wins[2 * line] = win(first, middle, last);
        wins[2 * line + 1] = win(last, middle, first);
        line += 1;
    }
    wins
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board {
    /// A bit for each kind of paper that has been written.
    kinds: u32,
    /// The same as a number in base 3, to index tables with.
    number: u16,
}

impl Board {
    /// How many boards there are.
    pub(super) const COUNT: usize = 19_683;

    pub(super) fn number(self) -> usize {
        self.number.into()
    }

    pub fn holds(self, paper: Paper) -> bool {
        self.kinds >> paper.kind() & 1 == 1
    }

    pub(super) fn is_taken(self, square: u8) -> bool {
        self.kinds >> (2 * square) & 0b11 != 0
    }

    /// How many squares hold a letter.
    pub fn filled(self) -> u32 {
        self.kinds.count_ones()
    }

    /// The board after a step onto `paper`.
    pub fn after(self, paper: Paper) -> Self {
        if self.is_taken(paper.square) {
            return self;
        }
        Self {
            kinds: self.kinds | 1 << paper.kind(),
            number: self.number + paper.worth(),
        }
    }

    /// The board before it was given `paper`, which it holds.
    pub(super) fn before(self, paper: Paper) -> Self {
        Self {
            kinds: self.kinds & !(1 << paper.kind()),
            number: self.number - paper.worth(),
        }
    }

    /// How many lines read MOO.
    pub fn wins(self) -> usize {
        let is_complete = |win: &&[Paper; 3]| win.iter().all(|&paper| self.holds(paper));
        WINS.iter().filter(is_complete).count()
    }

    pub(super) fn is_part_of(self, other: Self) -> bool {
        self.kinds & !other.kinds == 0
    }

    pub(super) fn symbol(self, square: u8) -> &'static str {
        [".", "M", "O"][(self.kinds >> (2 * square) & 0b11) as usize]
    }
}

/// On one line, with `/` between the rows.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = [0, 1, 2].map(|row| LINES[row].map(|square| self.symbol(square)).concat());
        formatter.write_str(&rows.join("/"))
    }
}

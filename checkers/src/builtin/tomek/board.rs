use std::fmt;

/// A set of squares: bit `4 * row + column`.
pub type Squares = u16;

/// The rows, the columns, then the two diagonals.
pub const LINES: [Squares; 10] = [
    0x000f, 0x00f0, 0x0f00, 0xf000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248,
];

/// Each of the squares as a set of its own, in reading order.
pub fn each_square(squares: Squares) -> impl Iterator<Item = Squares> {
    (0..16)
        .map(|bit| 1 << bit)
        .filter(move |square| squares & square != 0)
}

pub fn line_name(line: Squares) -> String {
    match LINES.iter().position(|&known| known == line) {
        Some(row @ 0..4) => format!("row {}", row + 1),
        Some(index @ 4..8) => format!("column {}", index - 3),
        Some(8) => "the main diagonal".into(),
        _ => "the anti-diagonal".into(),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player {
    X,
    O,
}

impl Player {
    pub const BOTH: [Self; 2] = [Self::X, Self::O];

    pub fn other(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Won(Player),
    Draw,
    Unfinished,
}

impl Outcome {
    pub const ALL: [Self; 4] = [
        Self::Won(Player::X),
        Self::Won(Player::O),
        Self::Draw,
        Self::Unfinished,
    ];

    /// As the output must word it.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Won(Player::X) => "X won",
            Self::Won(Player::O) => "O won",
            Self::Draw => "Draw",
            Self::Unfinished => "Game has not completed",
        }
    }
}

/// Why no game leads to a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("it has more than one T")]
    SecondT,
    #[error("it has {x} X and {o} O, but X moves first and the players alternate")]
    Counts { x: u32, o: u32 },
    #[error("both players have a line, but play stops at the first")]
    TwoWinners,
    #[error("{0:?} has a line, but the other player moved last")]
    MoveAfterWin(Player),
    #[error("{0:?} has lines that no single move completes")]
    SeparateLines(Player),
}

/// The three sets share no square.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub x: Squares,
    pub o: Squares,
    pub t: Squares,
}

impl Board {
    pub fn taken(self) -> Squares {
        self.x | self.o | self.t
    }

    pub fn marks_of(self, player: Player) -> Squares {
        match player {
            Player::X => self.x,
            Player::O => self.o,
        }
    }

    pub fn without(self, squares: Squares) -> Self {
        Self {
            x: self.x & !squares,
            o: self.o & !squares,
            t: self.t & !squares,
        }
    }

    /// The player's marks replace whatever stood on `squares`.
    pub fn with(self, player: Player, squares: Squares) -> Self {
        let mut board = self.without(squares);
        match player {
            Player::X => board.x |= squares,
            Player::O => board.o |= squares,
        }
        board
    }

    pub fn lines_of(self, player: Player) -> impl Iterator<Item = Squares> {
        let held = self.marks_of(player) | self.t;
        LINES.into_iter().filter(move |line| line & !held == 0)
    }

    /// [`Board::lines_of`] without its loop: an exhaustive run asks this of every board.
    #[inline]
    fn has_line(self, player: Player) -> bool {
        let held = self.marks_of(player) | self.t;
        let rows = held & held >> 1 & held >> 2 & held >> 3 & LINES[4];
        let columns = held & held >> 4 & held >> 8 & held >> 12;
        rows | columns != 0 || LINES[8] & !held == 0 || LINES[9] & !held == 0
    }

    #[inline]
    pub fn is_won(self) -> bool {
        self.has_line(Player::X) || self.has_line(Player::O)
    }

    pub fn outcome(self) -> Outcome {
        match Player::BOTH
            .into_iter()
            .find(|&player| self.has_line(player))
        {
            Some(winner) => Outcome::Won(winner),
            None if self.taken() == Squares::MAX => Outcome::Draw,
            None => Outcome::Unfinished,
        }
    }

    /// Taking back a move that lies on all the winner's lines leaves a board with no line,
    /// and any order of play reaches such a board. So these checks are the whole of reachability.
    #[inline]
    pub fn flaw(self) -> Option<Flaw> {
        if self.t & self.t.wrapping_sub(1) != 0 {
            return Some(Flaw::SecondT);
        }
        let (x, o) = (self.x.count_ones(), self.o.count_ones());
        let moved_last = match x.checked_sub(o) {
            Some(0) => Player::O,
            Some(1) => Player::X,
            _ => return Some(Flaw::Counts { x, o }),
        };
        match (self.has_line(moved_last), self.has_line(moved_last.other())) {
            (false, false) => None,
            (true, true) => Some(Flaw::TwoWinners),
            (false, true) => Some(Flaw::MoveAfterWin(moved_last.other())),
            (true, false) => {
                let lines = self.lines_of(moved_last);
                let last_moves =
                    lines.fold(self.marks_of(moved_last), |shared, line| shared & line);
                (last_moves == 0).then_some(Flaw::SeparateLines(moved_last))
            }
        }
    }

    #[inline]
    pub fn is_legal(self) -> bool {
        self.flaw().is_none()
    }

    pub(super) fn symbol(self, row: usize, column: usize) -> u8 {
        let has = |squares: Squares| usize::from(squares >> (4 * row + column) & 1);
        b".XOT"[has(self.x | self.t) + 2 * has(self.o | self.t)]
    }
}

/// On one line, with `/` between the rows.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |row| {
            (0..4)
                .map(|column| char::from(self.symbol(row, column)))
                .collect()
        };
        let rows: [String; 4] = std::array::from_fn(row);
        formatter.write_str(&rows.join("/"))
    }
}

/// A winner, a sole winning line, and where the T stands in that line, if it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WinClass {
    pub winner: Player,
    pub line: Squares,
    pub t: Squares,
}

impl WinClass {
    /// All 100.
    pub fn all() -> Vec<Self> {
        let mut classes = Vec::new();
        for winner in Player::BOTH {
            for line in LINES {
                let places = [0].into_iter().chain(each_square(line));
                classes.extend(places.map(|t| Self { winner, line, t }));
            }
        }
        classes
    }

    pub fn of(board: Board) -> Option<Self> {
        let Outcome::Won(winner) = board.outcome() else {
            return None;
        };
        let mut lines = board.lines_of(winner);
        let line = lines.next()?;
        let t = board.t & line;
        lines.next().is_none().then_some(Self { winner, line, t })
    }
}

//! `maze`: how many winning boards a walk through a maze of papers can write.

mod board;
mod explain;
mod solve;
mod walk;

use std::fmt;
use std::ops::{Index, IndexMut};

pub use board::{Board, LINES, Letter, Paper, WINS};

use crate::InputError;
use crate::builtin::{Input, Reader, RowShape, SizeSubtask};

/// A cell's place in reading order, the border included.
pub type Place = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Wall,
    Empty,
    Start,
    Paper(Paper),
}

impl Cell {
    fn parse(code: &[u8]) -> Option<Self> {
        let papers = (0..Paper::KINDS).map(Paper::of_kind).map(Self::Paper);
        let mut cells = [Self::Wall, Self::Empty, Self::Start]
            .into_iter()
            .chain(papers);
        cells.find(|cell| cell.code().as_bytes() == code)
    }

    fn code(self) -> &'static str {
        const PAPERS: &str = "M11O11M12O12M13O13M21O21M22O22M23O23M31O31M32O32M33O33";
        match self {
            Self::Wall => "###",
            Self::Empty => "...",
            Self::Start => "BBB",
            Self::Paper(paper) => &PAPERS[3 * paper.kind()..][..3],
        }
    }

    /// Whether a step here never writes.
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Empty | Self::Start)
    }
}

/// Its border is always wall.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Maze {
    side: usize,
    cells: Vec<Cell>,
}

impl Maze {
    /// A border around these cells, which come in reading order.
    pub fn around(side: usize, inside: impl IntoIterator<Item = Cell>) -> Self {
        let cells = vec![Cell::Wall; side * side];
        let mut maze = Self { side, cells };
        for (place, cell) in maze.inside().zip(inside) {
            maze[place] = cell;
        }
        maze
    }

    /// Every cell within the border is `inside`.
    pub fn filled(side: usize, inside: Cell) -> Self {
        Self::around(side, std::iter::repeat(inside))
    }

    pub fn with(mut self, places: &[Place], cell: Cell) -> Self {
        places.iter().for_each(|&place| self[place] = cell);
        self
    }

    pub fn side(&self) -> usize {
        self.side
    }

    /// The places within the border, in reading order.
    pub fn inside(&self) -> impl Iterator<Item = Place> + use<> {
        let side = self.side;
        (1..side - 1).flat_map(move |row| row * side + 1..(row + 1) * side - 1)
    }

    pub fn is_inside(&self, place: Place) -> bool {
        let inner = 1..self.side - 1;
        inner.contains(&(place / self.side)) && inner.contains(&(place % self.side))
    }

    /// North, east, south and west of a place within the border.
    pub fn neighbours(&self, place: Place) -> [Place; 4] {
        [place - self.side, place + 1, place + self.side, place - 1]
    }

    pub fn places_of(&self, cell: Cell) -> Vec<Place> {
        self.inside().filter(|&place| self[place] == cell).collect()
    }

    pub fn start(&self) -> Place {
        let start = self.cells.iter().position(|&cell| cell == Cell::Start);
        start.expect("a maze has a start")
    }

    pub fn papers(&self) -> Vec<(Place, Paper)> {
        let paper_at = |place| match self[place] {
            Cell::Paper(paper) => Some((place, paper)),
            _ => None,
        };
        self.inside().filter_map(paper_at).collect()
    }
}

impl Index<Place> for Maze {
    type Output = Cell;

    fn index(&self, place: Place) -> &Cell {
        &self.cells[place]
    }
}

impl IndexMut<Place> for Maze {
    fn index_mut(&mut self, place: Place) -> &mut Cell {
        &mut self.cells[place]
    }
}

impl Input for Maze {
    const SIZE_NAME: &str = "N";
    const MIN_SIZE: u64 = 3;
    const MAX_SIZE: u64 = 25;
    const SUBTASKS: &[SizeSubtask] = &[
        SizeSubtask::new("small", 20, 6),
        SizeSubtask::new("medium", 30, 12),
        SizeSubtask::new("large", 50, 25),
    ];
    const FORMAT: &str = "\
N (3..25), then N rows of N cells. A cell is three characters:
### wall, ... empty, BBB the start, or a paper Mij or Oij with i and j in 1..3.
Every border cell is a wall, and there is exactly one BBB.";
    const VALIDATOR_BODY: &str = include_str!("validator.cpp");

    fn read_body(reader: &mut Reader, side: usize) -> Result<Self, InputError> {
        let shape = RowShape {
            width: 3 * side,
            alphabet: "#.BMO123",
            spaced: false,
        };
        let mut maze = Self::filled(side, Cell::Wall);
        let mut has_start = false;
        for index in 0..side {
            let row = reader.row(&shape, &|| format!("row {} of the maze", index + 1))?;
            for (column, code) in row.cells.chunks(3).enumerate() {
                let place = index * side + column;
                let refuse = |rule: &str| {
                    let code = String::from_utf8_lossy(code);
                    Err(row.error_at(3 * column, format!("found `{code}`, but {rule}")))
                };
                maze[place] = match Cell::parse(code) {
                    None => {
                        return refuse(
                            "a cell is ###, ..., BBB, or M or O and two digits from 1 to 3",
                        );
                    }
                    Some(Cell::Wall) => Cell::Wall,
                    Some(_) if !maze.is_inside(place) => {
                        return refuse("every border cell must be a wall");
                    }
                    Some(Cell::Start) if has_start => {
                        return refuse("the maze has a start already");
                    }
                    Some(cell) => cell,
                };
                has_start |= maze[place] == Cell::Start;
            }
            if index + 1 == side && !has_start {
                return Err(row.error_at(0, "the maze ends without a start, BBB"));
            }
        }
        Ok(maze)
    }

    fn size(&self) -> u64 {
        self.side as u64
    }

    fn answer(&self) -> String {
        format!("{}\n", self.winning_boards().len())
    }

    fn explain(&self) -> String {
        explain::every_board(self)
    }

    fn explain_failure(&self, _output: &str) -> Option<String> {
        Some(explain::first_boards(self))
    }

    fn picture(&self) -> String {
        explain::picture(self)
    }
}

impl fmt::Display for Maze {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity((3 * self.side + 1) * self.side);
        for row in self.cells.chunks(self.side) {
            text.extend(row.iter().map(|cell| cell.code()));
            text.push('\n');
        }
        write!(formatter, "{}\n{text}", self.side)
    }
}

//! Grids of walls, and matrices of heights.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Floor {
    /// Walls; with `true`, the first two symbols change places.
    Walled(Walls, bool),
    /// Rising to the right and downwards: every path that way rises.
    Slope,
    /// Rising along one path through all cells.
    Winding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Walls {
    None,
    /// One corridor through the whole grid, along the rows; with `true`, along the columns.
    Snake(bool),
    Spiral,
    Chessboard,
    /// A wall at every other cell of every other row.
    Pillars,
    /// The last corner is walled off, so that a search finds no way there.
    DeadEnd,
}

impl Floor {
    #[rustfmt::skip]
    pub const WALLS: [Self; 13] = {
        use Walls::*;
        [
            Self::Walled(None, false), Self::Walled(None, true), Self::Walled(Snake(false), false),
            Self::Walled(Snake(false), true), Self::Walled(DeadEnd, false), Self::Walled(DeadEnd, true),
            Self::Walled(Spiral, false), Self::Walled(Spiral, true), Self::Walled(Snake(true), false),
            Self::Walled(Snake(true), true), Self::Walled(Chessboard, false), Self::Walled(Pillars, false),
            Self::Walled(Pillars, true),
        ]
    };

    /// A wall has 1, and the floor 0.
    pub fn rank(self, [y, x]: [usize; 2], [rows, columns]: [usize; 2]) -> usize {
        match self {
            Self::Walled(walls, is_swapped) => {
                usize::from(walls.stand_at([y, x], [rows, columns]) != is_swapped)
            }
            Self::Slope => y + x,
            Self::Winding => y * columns + [x, columns - 1 - x][y % 2],
        }
    }

    /// Row by row.
    pub fn ranks(self, rows: usize, columns: usize) -> Vec<usize> {
        let rank = |at| self.rank([at / columns, at % columns], [rows, columns]);
        (0..rows * columns).map(rank).collect()
    }
}

impl Walls {
    fn stand_at(self, [y, x]: [usize; 2], [rows, columns]: [usize; 2]) -> bool {
        match self {
            Self::None => false,
            Self::Snake(false) => y % 2 == 1 && x != [columns - 1, 0][y / 2 % 2],
            Self::Snake(true) => Self::Snake(false).stand_at([x, y], [columns, rows]),
            Self::Spiral => {
                let ring = y.min(x).min(rows - 1 - y).min(columns - 1 - x);
                // Each ring is cut below its first corner, where the next one opens.
                (ring % 2 == 1) != (x == ring && y == ring + 1)
            }
            Self::Chessboard => (y + x) % 2 == 1,
            Self::Pillars => y % 2 == 1 && x % 2 == 1,
            Self::DeadEnd => (rows - 1 - y) + (columns - 1 - x) == 1,
        }
    }
}

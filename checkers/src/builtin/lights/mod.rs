//! `lights`: the fewest presses that turn grid A into grid B.

mod explain;
mod grid;
mod solve;

use std::fmt;

pub use grid::Grid;
pub use solve::Solver;

use crate::InputError;
use crate::builtin::{Input, Reader, RowShape, SizeSubtask};

/// The only sizes with unsolvable pairs, and with several solutions to choose from.
pub const SINGULAR_SIZES: [u64; 6] = [4, 5, 9, 11, 14, 16];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lights {
    pub from: Grid,
    pub to: Grid,
}

impl Lights {
    pub fn side(&self) -> usize {
        self.from.side()
    }

    /// The lights that must change.
    pub fn changes(&self) -> Grid {
        self.from ^ self.to
    }

    pub fn fewest_presses(&self) -> Option<Grid> {
        Solver::new(self.side()).fewest_presses(&self.changes())
    }
}

impl Input for Lights {
    const SIZE_NAME: &str = "N";
    const MIN_SIZE: u64 = 1;
    const MAX_SIZE: u64 = 16;
    const SUBTASKS: &[SizeSubtask] = &[
        SizeSubtask::new("small", 20, 4),
        SizeSubtask::new("medium", 30, 10),
        SizeSubtask::new("large", 50, 16),
    ];
    const FORMAT: &str = "\
N (1..16), then grid A and grid B.
Each grid is N rows of N values, 0 or 1, with single spaces between.";
    const VALIDATOR_BODY: &str = include_str!("validator.cpp");

    fn read_body(reader: &mut Reader, size: usize) -> Result<Self, InputError> {
        Ok(Self {
            from: read_grid(reader, size, 'A')?,
            to: read_grid(reader, size, 'B')?,
        })
    }

    fn size(&self) -> u64 {
        self.side() as u64
    }

    fn answer(&self) -> String {
        match self.fewest_presses() {
            Some(presses) => format!("{}\n", presses.count()),
            None => "-1\n".into(),
        }
    }

    fn explain(&self) -> String {
        explain::in_words(self)
    }

    fn picture(&self) -> String {
        explain::picture(self)
    }
}

fn read_grid(reader: &mut Reader, side: usize, name: char) -> Result<Grid, InputError> {
    let shape = RowShape {
        width: side,
        alphabet: "01",
        spaced: true,
    };
    let mut grid = Grid::empty(side);
    for (index, bits) in grid.rows[..side].iter_mut().enumerate() {
        let row = reader.row(&shape, &|| format!("row {} of grid {name}", index + 1))?;
        for (column, &cell) in row.cells.iter().enumerate() {
            *bits |= u16::from(cell == b'1') << column;
        }
    }
    Ok(grid)
}

impl fmt::Display for Lights {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.side();
        let mut text = String::with_capacity(4 * side * side);
        for grid in [self.from, self.to] {
            for row in 0..side {
                for column in 0..side {
                    text.push(if grid.is_on(row, column) { '1' } else { '0' });
                    text.push(if column + 1 < side { ' ' } else { '\n' });
                }
            }
        }
        write!(formatter, "{side}\n{text}")
    }
}

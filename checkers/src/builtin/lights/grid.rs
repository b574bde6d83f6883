use std::ops::BitXor;

const MAX_SIDE: usize = 16;

/// A square of cells that are on or off: lights, or presses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grid {
    side: usize,
    /// Bit `column` of `rows[row]`. All bits outside the square are 0.
    pub(super) rows: [u16; MAX_SIDE],
}

impl Grid {
    pub fn empty(side: usize) -> Self {
        Self {
            side,
            rows: [0; MAX_SIDE],
        }
    }

    /// Asks `is_on` for each row and column, in reading order.
    pub fn from_fn(side: usize, mut is_on: impl FnMut(usize, usize) -> bool) -> Self {
        let mut grid = Self::empty(side);
        for row in 0..side {
            for column in 0..side {
                grid.rows[row] |= u16::from(is_on(row, column)) << column;
            }
        }
        grid
    }

    pub fn side(&self) -> usize {
        self.side
    }

    pub fn is_on(&self, row: usize, column: usize) -> bool {
        self.rows[row] >> column & 1 == 1
    }

    pub fn flipped(mut self, cells: &[(usize, usize)]) -> Self {
        for &(row, column) in cells {
            self.rows[row] ^= 1 << column;
        }
        self
    }

    /// How many cells are on.
    pub fn count(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones()).sum::<u32>() as usize
    }

    /// The cells that are on, in reading order.
    pub fn cells(&self) -> Vec<(usize, usize)> {
        let all = (0..self.side).flat_map(|row| (0..self.side).map(move |column| (row, column)));
        all.filter(|&(row, column)| self.is_on(row, column))
            .collect()
    }

    /// The lights that change when these cells are pressed.
    pub fn effect(&self) -> Self {
        let mut lights = Self::empty(self.side);
        for row in 0..self.side {
            let below = self.rows.get(row + 1).copied().unwrap_or(0);
            lights.rows[row] = self.effect_from_above(row) ^ below;
        }
        lights
    }

    /// The lights of `row` that the presses in it and in the row above change.
    pub(super) fn effect_from_above(&self, row: usize) -> u16 {
        let presses = self.rows[row];
        let above = row.checked_sub(1).map_or(0, |above| self.rows[above]);
        let whole_row = u16::MAX >> (MAX_SIDE - self.side);
        (presses ^ presses << 1 ^ presses >> 1 ^ above) & whole_row
    }
}

impl BitXor for Grid {
    type Output = Self;

    fn bitxor(mut self, other: Self) -> Self {
        for (row, other) in self.rows.iter_mut().zip(other.rows) {
            *row ^= other;
        }
        self
    }
}

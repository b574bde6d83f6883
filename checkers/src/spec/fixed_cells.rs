//! The cells of a table that its rules leave no choice in.

use super::{Memory, TableRules, Undefined, Variable};

pub struct FixedCells {
    pub rows: usize,
    pub columns: usize,
    border: Option<i128>,
    diagonal: Option<i128>,
    /// Row and column, counted from 1, and value.
    pins: Vec<[i128; 3]>,
}

impl FixedCells {
    pub fn new(table: &Variable, memory: &Memory) -> Result<Self, Undefined> {
        let pins = table.table.pins.iter().map(|pin| {
            Ok([
                memory.evaluate(&pin.row)?,
                memory.evaluate(&pin.column)?,
                pin.value,
            ])
        });
        Ok(Self {
            rows: memory.extent(&table.axes[0])?.0,
            columns: memory.extent(&table.axes[1])?.0,
            border: table.table.border,
            diagonal: table.table.diagonal,
            pins: pins.collect::<Result<_, _>>()?,
        })
    }

    /// Each value required of a cell, counted from 0, with the rule that requires it.
    pub fn at(&self, row: usize, column: usize) -> impl Iterator<Item = (i128, &'static str)> {
        let is_outer =
            row == 0 || column == 0 || row + 1 == self.rows || column + 1 == self.columns;
        let border = self.border.filter(|_| is_outer);
        let diagonal = self.diagonal.filter(|_| row == column);
        let here = [row as i128 + 1, column as i128 + 1];
        let pins = self.pins.iter().filter(move |pin| pin[..2] == here);
        (border.map(|value| (value, "border")).into_iter())
            .chain(diagonal.map(|value| (value, "diagonal")))
            .chain(pins.map(|pin| (pin[2], "at")))
    }
}

impl TableRules {
    /// The fewest and the most cells of each `count` rule.
    pub fn count_bounds(&self, memory: &Memory) -> Result<Vec<(i128, i128)>, Undefined> {
        let counts = self.counts.iter();
        counts
            .map(|count| Ok((memory.evaluate(&count.low)?, memory.evaluate(&count.high)?)))
            .collect()
    }
}

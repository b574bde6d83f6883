//! Matrices and grids.

use super::scanner::{Read, fault};
use super::{MAX_EMPTY_ROUNDS, Piece, Reader};
use crate::spec::*;

/// What a table's rules need to know while it is read.
struct Progress {
    fixed: FixedCells,
    /// Kept for a symmetric table only.
    cells: Vec<i128>,
    /// How many more cells each of the `count` rules allows, and needs.
    counts: Vec<(i128, i128)>,
}

impl Reader<'_> {
    pub(super) fn table(&mut self, id: VariableId) -> Read<()> {
        let variable = &self.spec.variables[id];
        let fixed = self.defined(FixedCells::new(variable, &self.memory), &variable.name)?;
        let (rows, columns) = (fixed.rows, fixed.columns);
        let counts = self.defined(variable.table.count_bounds(&self.memory), "`count`")?;
        if columns == 0 && rows > self.scanner.text.len() + MAX_EMPTY_ROUNDS {
            return fault(self.scanner.offset, format!("expected {rows} empty lines"));
        }
        let mut progress = Progress {
            fixed,
            cells: Vec::new(),
            counts: counts.iter().map(|&(low, high)| (high, low)).collect(),
        };
        self.open_list(id)?;
        for row in 0..rows {
            self.position = [row, 0];
            self.count(&variable.axes[0], row)?;
            self.record(Piece::Open);
            match &variable.kind {
                Kind::Word(cells) if variable.table.joined && columns > 0 => {
                    self.joined_row(id, cells, &mut progress)?;
                }
                _ => self.spaced_row(id, &mut progress)?,
            }
            self.record(Piece::Close);
            self.end_line()?;
        }
        self.close_list(id);
        for ((rule, (low, _)), (allowed, needed)) in variable
            .table
            .counts
            .iter()
            .zip(counts)
            .zip(progress.counts)
        {
            if needed > 0 || allowed < 0 {
                let (cell, found) = (variable.spelled(rule.value), low - needed);
                let message = format!("the grid has {found} of `{cell}`, but needs {low}");
                return fault(self.scanner.start, message);
            }
        }
        Ok(())
    }

    fn spaced_row(&mut self, id: VariableId, progress: &mut Progress) -> Read<()> {
        for column in 0..progress.fixed.columns {
            self.position[1] = column;
            self.count(&self.spec.variables[id].axes[1], column)?;
            let value = self.value(id)?;
            self.cell(id, value, progress)?;
        }
        Ok(())
    }

    fn joined_row(
        &mut self,
        id: VariableId,
        cells: &[String],
        progress: &mut Progress,
    ) -> Read<()> {
        let row = self.position[0] + 1;
        let token = self.scanner.token(|| format!("row {row} of the grid"))?;
        let (start, width) = (self.scanner.start, cells[0].len());
        let (found, expected) = (
            token.chars().count(),
            progress.fixed.columns.saturating_mul(width),
        );
        if found != expected {
            let message = format!("row {row} of the grid has {found} characters, not {expected}");
            return fault(start, message);
        }
        for column in 0..progress.fixed.columns {
            let at = column * width;
            (self.position[1], self.scanner.start) = (column, start + at);
            let value = self.word(id, cells, &token[at..token.ceil_char_boundary(at + width)])?;
            self.record(Piece::Value(value));
            self.cell(id, value, progress)?;
        }
        self.write(|clean| clean.push_str(token));
        Ok(())
    }

    fn cell(&mut self, id: VariableId, value: i128, progress: &mut Progress) -> Read<()> {
        let variable = &self.spec.variables[id];
        let [row, column] = self.position;
        let mirrored = (variable.table.symmetric && column < row).then(|| {
            (
                progress.cells[column * progress.fixed.columns + row],
                "symmetric",
            )
        });
        let mut required = progress.fixed.at(row, column).chain(mirrored);
        if let Some((required, rule)) = required.find(|&(required, _)| required != value) {
            let (found, required) = (variable.spelled(value), variable.spelled(required));
            let name = self.name(id);
            let message = format!("{name} is `{found}`, but `{rule}` makes it `{required}`");
            return fault(self.scanner.start, message);
        }
        // The diagonal may lie outside the bounds of the other cells.
        if variable.table.diagonal.is_some() && row == column {
            self.memory.set(id, value);
        } else {
            self.accept(id, value)?;
        }
        self.memory.keep(id, variable);
        if variable.table.symmetric {
            progress.cells.push(value);
        }
        for (rule, (allowed, needed)) in variable.table.counts.iter().zip(&mut progress.counts) {
            if rule.value == value {
                if *allowed <= 0 {
                    let message =
                        format!("the grid has one `{}` too many", variable.spelled(value));
                    return fault(self.scanner.start, message);
                }
                (*allowed, *needed) = (*allowed - 1, needed.saturating_sub(1));
            }
        }
        Ok(())
    }
}

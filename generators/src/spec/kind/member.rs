//! Values from a set, as in `{-1, 1..n}`, or from earlier lists, as in `(a, b) in (u, v)`.

use whittle_checkers::spec::*;

use crate::spec::build::{Builder, Mode};
use crate::spec::obstacle::Met;

/// The parts of a set: in order, apart, and none of them empty.
pub struct Members(Vec<Interval>);

impl Members {
    /// Those within `range`, if the variable has a set. `value` gives what an end of a part may be.
    #[inline]
    pub fn of(
        spec: &Spec,
        id: VariableId,
        range: Interval,
        value: impl Fn(&Expr) -> Option<Interval>,
    ) -> Option<Self> {
        let parts =
            spec.variables[id]
                .conditions
                .iter()
                .find_map(|condition| match &condition.test {
                    Expr::Among(own, parts) if **own == Expr::Variable(id) => Some(parts),
                    _ => None,
                })?;
        let within = |[low, high]: &[Expr; 2]| {
            Some(Interval::new(
                value(low)?.low.max(range.low),
                value(high)?.high.min(range.high),
            ))
        };
        let mut parts = parts.iter().map(within).collect::<Option<Vec<_>>>()?;
        parts.retain(|part| !part.is_empty());
        parts.sort_unstable_by_key(|part| part.low);
        parts.dedup_by(|later, earlier| {
            let overlaps = later.low <= earlier.high;
            earlier.high = earlier
                .high
                .max(if overlaps { later.high } else { earlier.high });
            overlaps
        });
        (!parts.is_empty()).then_some(Self(parts))
    }

    pub fn now(spec: &Spec, id: VariableId, range: Interval, memory: &Memory) -> Option<Self> {
        Self::of(spec, id, range, |end| {
            memory.evaluate(end).ok().map(Interval::point)
        })
    }

    pub fn count(&self) -> i128 {
        self.0
            .iter()
            .map(|part| part.count())
            .fold(0, i128::saturating_add)
    }

    /// What [`Members::nth`] takes.
    pub fn ranks(&self) -> Interval {
        Interval::new(0, self.count() - 1)
    }

    pub fn nth(&self, mut rank: i128) -> i128 {
        for part in &self.0 {
            if rank < part.count() {
                return part.low + rank;
            }
            rank -= part.count();
        }
        self.0[0].low
    }

    /// Of two that are as near, the greater.
    pub fn nearest(&self, wish: i128) -> i128 {
        let ends = self.0.iter().rev().map(|part| part.clamp(wish));
        ends.min_by_key(|end| end.abs_diff(wish)).unwrap_or(wish)
    }

    /// For two single values: the totals of ranks that give these totals of `length` values.
    fn total_of_ranks(&self, total: Interval, length: usize) -> Option<Interval> {
        let step = self
            .nth(1)
            .checked_sub(self.nth(0))
            .filter(|_| self.count() == 2)?;
        let base = self.nth(0).checked_mul(length as i128)?;
        let [low, high] = [total.low, total.high].map(|it| it.saturating_sub(base));
        Some(Interval::new(
            low.saturating_add(step - 1).div_euclid(step),
            high.div_euclid(step),
        ))
    }
}

/// A value that copies an element of a list.
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    pub list: VariableId,
    pub copy: VariableId,
}

/// The rows that would make the condition hold, or help to.
pub fn rows_of(test: &Expr) -> Vec<Vec<Cell>> {
    match test {
        Expr::Binary(Binary::And | Binary::Or, left, right) => {
            [rows_of(left), rows_of(right)].concat()
        }
        Expr::Row(cells) => {
            let cell = |&(list, ref value): &(_, Expr)| match *value {
                Expr::Variable(copy) if copy > list => Some(Cell { list, copy }),
                _ => None,
            };
            Vec::from_iter(cells.iter().map(cell).collect::<Option<_>>())
        }
        _ => Vec::new(),
    }
}

impl<'a> Builder<'a> {
    /// Its value in some row of earlier lists, if it copies one. The rest of the row is wished for.
    #[inline]
    pub fn copied(&mut self, id: VariableId) -> Option<i128> {
        let rows = &self.analysis.traits[id].rows;
        rows.first()
            .filter(|_| self.spec.variables[id].order.is_free())?;
        let row = self.stream.pick(rows);
        let last = self.memory.items(row[0].list).len().checked_sub(1)?;
        let anywhere = self.stream.between(0, last);
        // Now and then the other ways to meet the condition get their turn.
        let position = match self.stream.below(16) {
            0 => 0,
            1 => last,
            2 | 3 if self.boldness == 0 && self.has_other_ways(row) => return None,
            _ => anywhere,
        };
        for cell in row {
            self.states[cell.copy].wish = self.memory.items(cell.list).get(position).copied();
        }
        self.states[id].wish.take()
    }

    /// For a list that is sorted or distinct, and takes its values from an earlier one.
    pub fn ordered_copies(&mut self, id: VariableId, length: usize) -> Met<'a, Option<Vec<i128>>> {
        let order = self.spec.variables[id].order;
        let row = self.analysis.traits[id]
            .rows
            .first()
            .filter(|_| !order.is_free());
        let Some(&[cell]) = row.map(Vec::as_slice) else {
            return Ok(None);
        };
        let mut values = self.memory.items(cell.list).to_vec();
        values.sort_unstable();
        values.dedup();
        let ranks = Interval::new(0, values.len() as i128 - 1);
        let ranks = self.drawn_to_total(id, length, ranks, order, None)?;
        Ok(Some(
            ranks
                .into_iter()
                .map(|rank| values[rank as usize])
                .collect(),
        ))
    }

    fn has_other_ways(&self, row: &[Cell]) -> bool {
        let is_other = |part: &Expr| matches!(part, Expr::Binary(Binary::Or, left, right) if rows_of(left).is_empty() || rows_of(right).is_empty());
        let mut conditions = row
            .iter()
            .flat_map(|cell| &self.spec.variables[cell.copy].conditions);
        conditions.any(|condition| condition.test.any(is_other))
    }

    /// Like [`Builder::sample`]. Each part of a set is as likely as another, however small.
    pub fn sample_member(&mut self, id: VariableId, range: Interval) -> i128 {
        let part = match Members::now(self.spec, id, range, &self.memory) {
            Some(Members(parts))
                if !matches!(self.theme, Mode::Top | Mode::Bottom) || self.boldness > 0 =>
            {
                *self.stream.pick(&parts)
            }
            _ => range,
        };
        self.sample(id, part)
    }

    /// A list is drawn as ranks in the set, which keeps its order and its patterns.
    pub fn member_list(
        &mut self,
        id: VariableId,
        length: usize,
        members: &Members,
    ) -> Met<'a, Vec<i128>> {
        let variable = &self.spec.variables[id];

        let total = self
            .total_bounds(id)
            .and_then(|total| members.total_of_ranks(total, length));
        let ranks = self.drawn_to_total(id, length, members.ranks(), variable.order, total)?;
        let mut values: Vec<_> = ranks.into_iter().map(|rank| members.nth(rank)).collect();
        if members.count() > members.0.len() as i128
            && variable.order.is_free()
            && !self.aim.is_rigid()
        {
            let (eighths, part) = (*self.stream.pick(&[1, 2, 4]), *self.stream.pick(&members.0));
            for value in &mut values {
                if self.stream.chance(eighths, 8) {
                    *value = self.sample(id, part);
                }
            }
        }
        Ok(values)
    }
}

//! Matrices and grids.

use whittle_checkers::spec::*;

use super::text::Symbol;
use crate::spec::aim::by_digits;
use crate::spec::build::{Arrangement, Builder, defined};
use crate::spec::interval::Interval;
use crate::spec::lookahead::Lookahead;
use crate::spec::obstacle::{Cause, Met};
use crate::spec::writer::{Listed, Source, Writer, next_token};

impl<'a> Builder<'a> {
    pub fn table(&mut self, id: VariableId) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let fixed = defined(FixedCells::new(variable, &self.memory), variable.place)?;
        self.make_room(fixed.rows, 1, variable.place)?;
        self.open_list(id, fixed.rows.saturating_mul(fixed.columns))?;
        match &variable.kind {
            Kind::Word(cells) if variable.table.joined => self.grid(id, cells, &fixed)?,
            _ => self.matrix(id, &fixed)?,
        }
        self.close_list(id)
    }

    fn matrix(&mut self, id: VariableId, fixed: &FixedCells) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let FixedCells { rows, columns, .. } = *fixed;
        let is_lone_diagonal = rows == 1 && variable.table.diagonal.is_some();
        let mut wishes = self.wishes(id, if is_lone_diagonal { 0 } else { rows * columns })?;
        let mut mirror = Vec::new();
        for row in 0..rows {
            let start = self.text.len();
            self.go_on()?;
            defined(self.memory.count(&variable.axes[0], row), variable.place)?;
            for column in 0..columns {
                defined(self.memory.count(&variable.axes[1], column), variable.place)?;
                let value = match variable.table.diagonal {
                    Some(value) if row == column => {
                        self.memory.set(id, value);
                        variable.spell(value, self.token());
                        value
                    }
                    _ => {
                        let value = match variable.table.symmetric && column < row {
                            true => self.mirrored(id, mirror[column * columns + row])?,
                            false => self.element(
                                id,
                                wishes.get_mut(row * columns + column..).unwrap_or_default(),
                            )?,
                        };
                        self.write(id, value).map(|()| value)?
                    }
                };
                self.memory.keep(id, variable);
                mirror.extend(variable.table.symmetric.then_some(value));
            }
            variable.separate(&mut self.text, start);
            self.text.push('\n');
        }
        self.remember_list(id, &wishes);
        Ok(())
    }

    fn mirrored(&mut self, id: VariableId, value: i128) -> Met<'a, i128> {
        match self.bounds(id)?.contains(value) {
            true => self.check(id, value).map(|()| value),
            false => Err(Cause::Cells.at(self.spec.variables[id].place)),
        }
    }

    fn grid(&mut self, id: VariableId, words: &[String], fixed: &FixedCells) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let FixedCells { rows, columns, .. } = *fixed;
        let counts = defined(variable.table.count_bounds(&self.memory), variable.place)?;
        let mut quotas = vec![Interval::new(0, i128::MAX); words.len()];
        for (rule, (low, high)) in variable.table.counts.iter().zip(counts) {
            quotas[rule.value as usize] = Interval::new(low, high);
        }
        for (value, quota) in (0..).zip(&mut quotas) {
            let allowed = self.allowed_count(id, value);
            *quota = Interval::new(quota.low.max(allowed.low), quota.high.min(allowed.high));
        }
        let area = (rows * columns) as i128;
        let mut common: Vec<_> = (0..words.len() as Symbol).collect();
        common.retain(|&symbol| quotas[usize::from(symbol)].high >= area);
        let planned = self.planned_cells(id, [rows, columns], &common);
        let mut cells = planned.unwrap_or_else(|| self.picture(rows, columns, &common));
        self.place_cells(&mut cells, fixed, quotas, common.is_empty())
            .ok_or(Cause::Cells.at(variable.place))?;
        for row in 0..rows {
            self.go_on()?;
            for column in 0..columns {
                let is_mirrored = variable.table.symmetric && column < row;
                let mirror = is_mirrored.then_some(column * columns + row);
                let cell = cells[mirror.unwrap_or(row * columns + column)];
                if variable.is_inspected
                    || !variable.conditions.is_empty()
                    || !variable.tallies.is_empty()
                {
                    self.check(id, cell.into())?;
                    self.tally(id)?;
                    self.memory.keep(id, variable);
                }
                self.text.push_str(&words[usize::from(cell)]);
            }
            self.text.push('\n');
        }
        Ok(())
    }

    /// Noise, or walls drawn on a floor.
    fn picture(&mut self, rows: usize, columns: usize, symbols: &[Symbol]) -> Vec<Symbol> {
        let area = rows * columns;
        if symbols.len() < 2 || area == 0 {
            return vec![symbols.first().copied().unwrap_or(0); area];
        }
        let arrangement = self.arrangement();
        let stream = &mut self.stream;
        let floor = stream.index(2);
        let wall = if stream.chance(2, 3) {
            1 - floor
        } else {
            stream.index(symbols.len())
        };
        let (floor, wall) = (symbols[floor], symbols[wall]);
        if self.aim.is_rigid() {
            let is_least = self.aim.size <= 1;
            return vec![if is_least { symbols[0] } else { floor }; area];
        }
        if arrangement.repeats_items()
            || matches!(arrangement, Arrangement::Zigzag | Arrangement::Mountain)
        {
            let mut cells = self.walls(rows, columns, [floor, wall]);
            for _ in 0..*self.stream.pick(&[0, 0, 1, 2, area / 20]) {
                cells[self.stream.index(area)] = *self.stream.pick(symbols);
            }
            return cells;
        }
        if stream.chance(1, 2) {
            let clutter = *stream.pick(&[1, 2, 3, 4, 5]);
            let mut cell = || {
                if stream.chance(clutter, 8) {
                    *stream.pick(symbols)
                } else {
                    floor
                }
            };
            return (0..area).map(|_| cell()).collect();
        }
        let mut picks = self.symbols(area, symbols.len());
        arrangement.apply(&mut picks, &mut self.stream);
        picks
            .into_iter()
            .map(|pick| symbols[usize::from(pick)])
            .collect()
    }

    fn walls(&mut self, rows: usize, columns: usize, tones: [Symbol; 2]) -> Vec<Symbol> {
        let stream = &mut self.stream;
        let (pattern, is_turned) = (stream.below(8), stream.chance(1, 2));
        let (height, width) = if is_turned {
            (columns, rows)
        } else {
            (rows, columns)
        };
        let mut span = |length: usize| {
            let start = stream.index(length);
            start..=stream.between(start, length - 1)
        };
        let blocks = [(span(height), span(width)), (span(height), span(width))];
        let is_wall = |y: usize, x: usize| match pattern {
            // A corridor that winds through the whole grid.
            0 | 1 => y % 2 == 1 && x != [width - 1, 0][y / 2 % 2],
            2 => (y + x) % 2 == 1,
            3 => y % 2 == 1,
            4 => y.min(x).min(height - 1 - y).min(width - 1 - x) % 2 == 1,
            5 => y + x == blocks[0].0.start() + blocks[0].1.start(),
            _ => blocks
                .iter()
                .any(|(ys, xs)| ys.contains(&y) && xs.contains(&x)),
        };
        let cell = |at: usize| match is_turned {
            true => is_wall(at % columns, at / columns),
            false => is_wall(at / columns, at % columns),
        };
        (0..rows * columns)
            .map(|at| tones[usize::from(cell(at))])
            .collect()
    }

    /// Sets the fixed cells, then scatters the counted ones. `quotas` has an entry for each symbol.
    fn place_cells(
        &mut self,
        cells: &mut [Symbol],
        fixed: &FixedCells,
        mut quotas: Vec<Interval>,
        must_fill: bool,
    ) -> Option<()> {
        let area = cells.len() as i128;
        let is_counted = quotas
            .iter()
            .any(|quota| quota.low > 0 || quota.high < area);
        let is_scarce: Vec<_> = quotas.iter().map(|quota| quota.high < area).collect();
        let mut free = Vec::new();
        for (at, cell) in cells.iter_mut().enumerate() {
            let mut required = fixed.at(at / fixed.columns, at % fixed.columns);
            let Some((value, _)) = required.next() else {
                free.extend(is_counted.then_some(at as u32));
                continue;
            };
            required.all(|(other, _)| other == value).then_some(())?;
            *cell = value as Symbol;
            let quota = &mut quotas[value as usize];
            *quota = quota.binary(Binary::Subtract, Interval::point(1));
        }
        quotas
            .iter_mut()
            .for_each(|quota| quota.low = quota.low.max(0));
        let least = quotas
            .iter()
            .map(|quota| quota.low)
            .fold(0, i128::saturating_add);
        let mut spare = Some(free.len() as i128 - least).filter(|&spare| spare >= 0)?;
        quotas.iter().all(|quota| !quota.is_empty()).then_some(())?;
        let mut amounts: Vec<_> = quotas.iter().map(|quota| quota.low).collect();
        for is_filling in [false, true].into_iter().take(1 + usize::from(must_fill)) {
            for symbol in (0..quotas.len()).filter(|&symbol| is_scarce[symbol]) {
                let most = spare.min(quotas[symbol].high - amounts[symbol]);
                let more = if is_filling {
                    most
                } else {
                    by_digits(&mut self.stream, 0, most)
                };
                (amounts[symbol], spare) = (amounts[symbol] + more, spare - more);
            }
        }
        (!must_fill || spare == 0).then_some(())?;
        self.scatter(cells, free, &amounts);
        Some(())
    }

    /// Now and then into the first and last free cells, which lie furthest apart.
    fn scatter(&mut self, cells: &mut [Symbol], mut free: Vec<u32>, amounts: &[i128]) {
        let mut corners = match self.stream.chance(1, 4) || self.plans_floor() {
            true => vec![0, free.len().saturating_sub(1)],
            false => Vec::new(),
        };
        for (symbol, &amount) in amounts.iter().enumerate() {
            for _ in 0..amount {
                let pick = corners
                    .pop()
                    .unwrap_or_else(|| self.stream.index(free.len()));
                cells[free.swap_remove(pick) as usize] = symbol as Symbol;
            }
        }
    }
}

impl<'a> Lookahead<'a> {
    pub fn cells(&self, id: VariableId) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let rules = &variable.table;
        let margin = if rules.border.is_some() { 2 } else { 0 };
        let inner = |axis: &Extent| self.range(&axis.least).high.saturating_sub(margin).max(0);
        let mut free = inner(&variable.axes[0]).saturating_mul(inner(&variable.axes[1]));
        for count in &rules.counts {
            let (low, high) = (self.range(&count.low).low, self.range(&count.high).high);
            if Some(count.value) != rules.border {
                free = free.saturating_sub(low.max(0));
            }
            if low > high || free < 0 {
                return Err(Cause::Cells.at(variable.place));
            }
        }
        Ok(())
    }
}

impl<'a, S: Source<'a>> Writer<'a, '_, S> {
    pub fn table(&mut self, id: VariableId) -> Option<()> {
        let variable = &self.spec.variables[id];
        let rules = &variable.table;
        let fixed = FixedCells::new(variable, &self.memory).ok()?;
        let mut counts = rules.count_bounds(&self.memory).ok()?;
        let mut cells = Vec::new();
        self.elements(id, &variable.axes[0], |writer, row| {
            let start = writer.text.len();
            writer.list(&variable.axes[1], Listed::Cells, |writer, column| {
                let mirrored =
                    (rules.symmetric && column < row).then(|| cells[column * fixed.columns + row]);
                let required = fixed.at(row, column).next().map(|(value, _)| value);
                let value = match required.or(mirrored) {
                    Some(value) => {
                        writer.source.value(Some(id), Interval::point(value));
                        writer.memory.set(id, value);
                        value
                    }
                    None => writer.value(id)?,
                };
                for (rule, (_, allowed)) in rules.counts.iter().zip(&mut counts) {
                    *allowed -= i128::from(rule.value == value);
                    (*allowed >= 0).then_some(())?;
                }
                cells.extend(rules.symmetric.then_some(value));
                writer.memory.keep(id, variable);
                let text = &mut writer.text;
                variable.spell(value, if rules.joined { text } else { next_token(text) });
                Some(())
            })?;
            variable.separate(&mut writer.text, start);
            writer.text.push('\n');
            Some(())
        })
    }
}

//! An input as a model for others of any size. Its lists, strings and tables are scaled; its graphs are not.

use whittle_checkers::spec::{Form, Text, VariableId};

use super::roles::{is_among_items, is_in_rows, is_kind};
use super::values::spread;
use crate::RESCALINGS;
use crate::spec::build::Builder;
use crate::spec::case::Case;
use crate::spec::interval::Interval;

/// How a short list becomes a long one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// Each item becomes a run.
    Stretch,
    /// Each step between neighbours becomes a slope, so a rise stays a rise.
    Slope,
    Tile,
    /// Each copy lies above the one before.
    Stack,
    /// Only the longest run grows: `aaab` gets more of `a` alone.
    Pump,
}

pub const WAYS: [Way; RESCALINGS as usize] =
    [Way::Stretch, Way::Slope, Way::Tile, Way::Stack, Way::Pump];

pub struct Model {
    /// For each variable: its arrays, strings or rows of a table, or each of its single values.
    runs: Vec<Vec<Vec<i128>>>,
    /// The alternatives that its rows took.
    kinds: Vec<i128>,
    /// Its largest dimension.
    size: i128,
    way: Way,
}

impl Model {
    pub fn new(case: &Case, size: u64, way: Way) -> Self {
        let mut runs = vec![Vec::<Vec<_>>::new(); case.analysis.traits.len()];
        let (mut kinds, mut last) = (Vec::new(), None);
        for slot in &case.parts().slots {
            match slot.variable {
                None => kinds.push(slot.value),
                Some(id) => match runs[id].last_mut() {
                    Some(run) if last == Some((id, slot.at - 1)) => run.push(slot.value),
                    _ => runs[id].push(vec![slot.value]),
                },
            }
            last = slot.variable.map(|id| (id, slot.at));
        }
        Self {
            runs,
            kinds,
            size: size.max(1).into(),
            way,
        }
    }

    /// The highest value of a single number, or with `is_text` the greatest length.
    fn largest(&self, id: VariableId, is_text: bool) -> Option<i128> {
        let of = |run: &Vec<i128>| if is_text { run.len() as i128 } else { run[0] };
        self.runs[id].iter().map(of).max()
    }

    /// A count that has the same part of `size` as this one has of the model's. A tiny one stays.
    fn scaled(&self, count: i128, size: i128) -> i128 {
        match count {
            ..=2 => count,
            _ => count.saturating_mul(size) / self.size,
        }
    }

    /// The longest array or string; with a `turn`, each in turn.
    fn run(&self, id: VariableId, turn: Option<usize>) -> Option<&[i128]> {
        let runs = &self.runs[id];
        let run = match turn {
            Some(turn) => runs.get(turn.checked_rem(runs.len())?),
            None => runs.iter().max_by_key(|run| run.len()),
        };
        run.map(Vec::as_slice)
    }

    fn column(&self, id: VariableId) -> Vec<i128> {
        self.runs[id].concat()
    }

    pub fn kind(&self, [round, rounds]: [usize; 2]) -> Option<usize> {
        let place = self.place(self.kinds.len(), round, rounds);
        self.kinds.get(place).map(|&kind| kind as usize)
    }

    fn table(&self, id: VariableId, rows: usize, columns: usize) -> Option<Vec<i128>> {
        let runs = &self.runs[id];
        let row = |at| runs.get(self.place(runs.len(), at, rows));
        let cells = |row: &Vec<i128>| {
            Vec::from_iter((0..columns).map(|at| row[self.place(row.len(), at, columns)]))
        };
        Some(
            (0..rows)
                .map(|at| row(at).map(cells))
                .collect::<Option<Vec<_>>>()?
                .concat(),
        )
    }

    /// Which of the model's `items` stands at this place among `length`.
    fn place(&self, items: usize, at: usize, length: usize) -> usize {
        match self.way {
            Way::Tile | Way::Stack => at % items.max(1),
            Way::Stretch | Way::Slope | Way::Pump => at * items / length.max(1),
        }
    }

    /// With no value that the model does not have.
    fn symbols(&self, items: &[i128], length: usize) -> Vec<i128> {
        if self.way != Way::Pump || length < items.len() {
            return (0..length)
                .map(|at| items[self.place(items.len(), at, length)])
                .collect();
        }
        let mut runs: Vec<_> = items
            .chunk_by(|a, b| a == b)
            .map(|run| (run[0], run.len()))
            .collect();
        if let Some(longest) = runs.iter_mut().max_by_key(|run| run.1) {
            longest.1 += length - items.len();
        }
        (runs.into_iter())
            .flat_map(|(value, count)| std::iter::repeat_n(value, count))
            .collect()
    }

    /// `are_positions` if the values point among items, whose count has grown as the list has.
    fn numbers(
        &self,
        items: &[i128],
        length: usize,
        range: Interval,
        are_positions: bool,
    ) -> Vec<i128> {
        let mut levels = items.to_vec();
        levels.sort_unstable();
        levels.dedup();
        let rank = |value: &i128| match are_positions {
            true => value.saturating_sub(range.low),
            false => levels.partition_point(|level| level < value) as i128,
        };
        let (count, copies) = (items.len(), length.div_ceil(items.len()) as i128);
        let top = items.iter().map(rank).max().unwrap_or(0);
        let height = |at: usize| match self.way {
            Way::Stack => rank(&items[at % count])
                .saturating_add(top.saturating_add(1).saturating_mul((at / count) as i128)),
            Way::Slope => {
                let (place, part) = (at * count / length, (at * count % length) as i128);
                let [here, next] = [place, (place + 1).min(count - 1)].map(|it| rank(&items[it]));
                let rise = next
                    .saturating_sub(here)
                    .saturating_mul(copies)
                    .saturating_mul(part);
                here.saturating_mul(copies)
                    .saturating_add(rise / length as i128)
            }
            _ => rank(&items[self.place(count, at, length)]).saturating_mul(copies),
        };
        if !are_positions && !matches!(self.way, Way::Slope | Way::Stack) {
            return self.symbols(items, length);
        }
        let heights: Vec<_> = (0..length).map(height).collect();
        if are_positions {
            return heights
                .iter()
                .map(|it| range.low.saturating_add(*it))
                .collect();
        }
        spread(
            &Vec::from_iter(heights.iter().map(|&it| it as usize)),
            range,
            false,
        )
    }
}

/// The wishes that follow from a model, if the builder has one.
impl Builder<'_> {
    pub(super) fn modelled_size(&self, id: VariableId) -> Option<i128> {
        let model = self.model?;
        let own = model.largest(id, self.spec.variables[id].text().is_some())?;
        Some(model.scaled(own, self.aim.size))
    }

    pub(super) fn modelled_lone(&self, id: VariableId) -> Option<i128> {
        match is_among_items(self.analysis, id) {
            true => self.modelled_size(id),
            false => self.model?.largest(id, false),
        }
    }

    pub(super) fn modelled_list(
        &self,
        id: VariableId,
        length: usize,
        range: Interval,
        row: usize,
    ) -> Option<Vec<i128>> {
        let (model, variable) = (self.model?, &self.spec.variables[id]);
        let items = match &variable.axes[..] {
            [] => model.column(id),
            [_] => model
                .run(id, is_in_rows(self.analysis, id).then_some(row))?
                .to_vec(),
            [_, columns, ..] => {
                let columns = self.memory.extent(columns).ok()?.0.max(1);
                return model.table(id, length / columns, columns);
            }
        };
        let is_symbolic =
            variable.number().is_none() || is_kind(self.analysis, id) || range.count() <= 3;
        (!items.is_empty() && length > 0).then(|| match is_symbolic {
            true => model.symbols(&items, length),
            false => model.numbers(&items, length, range, is_among_items(self.analysis, id)),
        })
    }

    pub(super) fn modelled_string(
        &self,
        id: VariableId,
        text: &Text,
        length: usize,
        turn: usize,
    ) -> Option<Vec<u8>> {
        let model = self.model.filter(|_| text.form == Form::Plain)?;
        let symbols = model
            .symbols(model.run(id, Some(turn))?, length)
            .into_iter();
        symbols
            .map(|symbol| text.alphabet.get(symbol as usize).copied())
            .collect()
    }

    /// A cell that is none of `symbols` is a counted one, which the builder places.
    pub(super) fn modelled_cells(
        &self,
        id: VariableId,
        [rows, columns]: [usize; 2],
        symbols: &[u16],
    ) -> Option<Vec<u16>> {
        let cells = self
            .model?
            .table(id, rows, columns)?
            .into_iter()
            .map(|cell| cell as u16);
        Some(
            cells
                .map(|cell| {
                    if symbols.contains(&cell) {
                        cell
                    } else {
                        symbols[0]
                    }
                })
                .collect(),
        )
    }
}

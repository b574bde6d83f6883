//! Rules about the cells of a grid, a matrix or a string.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Finding, Rule, Weight, all_differ};
use crate::draft::samples::formula::Id;
use crate::draft::samples::layout::readings::Readings;

/// How a variable's tokens make tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    /// Each round of a `repeat` is an array.
    Matrix,
    /// Each round of a `repeat` is a string, cut into cells of this many characters.
    Grid(usize),
    /// Each string is a table of one row.
    Letters,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TableRule {
    /// Every cell is one of these.
    Cells(Vec<String>),
    AtLeastOne(String),
    AtMostOne(String),
    Border(String),
    First(String),
    Last(String),
    Symmetric,
    /// The diagonal holds this, and no other cell is below the number.
    Diagonal(String, i128),
    Distinct,
}

struct Table<'a> {
    seen: &'a Readings<'a>,
    id: Id,
    cells: Cells,
    rows: Range<usize>,
}

impl<'a> Table<'a> {
    fn all(id: Id, cells: Cells, seen: &'a Readings) -> Vec<Self> {
        let table = |rows| Self {
            seen,
            id,
            cells,
            rows,
        };
        match cells {
            Cells::Letters => (0..seen.tokens(id).len())
                .map(|at| table(at..at + 1))
                .collect(),
            _ => seen.runs(seen.shape.block_of(id)).map(table).collect(),
        }
    }

    fn width(&self) -> usize {
        let letters = || self.seen.tokens(self.id)[self.rows.start].len();
        match self.cells {
            Cells::Matrix => self.seen.in_round(self.id, self.rows.start).len(),
            Cells::Grid(size) => letters() / size,
            Cells::Letters => letters(),
        }
    }

    fn cell(&self, row: usize, column: usize) -> &'a str {
        let (tokens, row) = (self.seen.tokens(self.id), self.rows.start + row);
        let size = match self.cells {
            Cells::Matrix => {
                let row = &tokens[self.seen.in_round(self.id, row)];
                return row.get(column).copied().unwrap_or_default();
            }
            Cells::Grid(size) => size,
            Cells::Letters => 1,
        };
        let cell = tokens[row].get(column * size..(column + 1) * size);
        cell.unwrap_or_default()
    }

    fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        let width = self.width();
        (0..self.rows.len()).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    fn cells(&self) -> impl Iterator<Item = &'a str> {
        self.positions().map(|(row, column)| self.cell(row, column))
    }

    fn last(&self) -> &'a str {
        self.cell(self.rows.len() - 1, self.width().saturating_sub(1))
    }

    fn obeys(&self, rule: &TableRule) -> bool {
        let (height, width) = (self.rows.len(), self.width());
        let is_inner =
            |row, column| row > 0 && column > 0 && row + 1 < height && column + 1 < width;
        match rule {
            TableRule::Cells(known) => self.cells().all(|cell| known.iter().any(|k| k == cell)),
            TableRule::AtLeastOne(cell) => self.cells().any(|other| other == cell),
            TableRule::AtMostOne(cell) => self.cells().filter(|c| c == cell).nth(1).is_none(),
            TableRule::Border(cell) => (self.positions())
                .all(|(row, column)| is_inner(row, column) || self.cell(row, column) == cell),
            TableRule::First(cell) => self.cell(0, 0) == cell,
            TableRule::Last(cell) => self.last() == cell,
            TableRule::Symmetric => {
                height == width
                    && (self.positions()).all(|(r, c)| self.cell(r, c) == self.cell(c, r))
            }
            TableRule::Diagonal(cell, least) => {
                let is_enough = |token: &str| token.parse().map_or(true, |n: i128| n >= *least);
                height == width
                    && self.positions().all(|(row, column)| match row == column {
                        true => self.cell(row, column) == cell,
                        false => is_enough(self.cell(row, column)),
                    })
            }
            TableRule::Distinct => all_differ(self.cells()),
        }
    }
}

impl TableRule {
    pub fn holds(&self, id: Id, cells: Cells, seen: &Readings) -> bool {
        let tables = Table::all(id, cells, seen);
        tables.iter().all(|table| table.obeys(self))
    }
}

/// Rules are weighed on this many cells of each table.
const GLANCE: usize = 20_000;

pub fn find(id: Id, cells: Cells, seen: &Readings) -> Vec<Finding> {
    let tables = Table::all(id, cells, seen);
    let mut offers = match cells {
        Cells::Matrix => matrix_offers(id, &tables, seen),
        Cells::Grid(_) | Cells::Letters => letter_offers(cells, &tables),
    };
    let square = seen.shape.stated_count(seen.shape.block_of(id));
    if cells != Cells::Letters && square.is_some() {
        let side: f32 = tables
            .iter()
            .map(|table| table.rows.len() as f32 - 1.0)
            .sum();
        let pairs = |table: &Table| table.rows.len().pow(2).saturating_sub(2) as f32 / 2.0;
        let pairs: f32 = tables.iter().map(pairs).sum();
        offers.push((TableRule::Symmetric, pairs * 0.5 - 3.0));
        let off_diagonal = tables.iter().flat_map(|table| {
            let positions = table.positions().filter(|(row, column)| row != column);
            positions.map_while(|(row, column)| table.cell(row, column).parse().ok())
        });
        let least = match cells {
            Cells::Matrix => off_diagonal.min(),
            _ => None,
        };
        let diagonal = TableRule::Diagonal(tables[0].cell(0, 0).into(), least.unwrap_or(0));
        offers.push((diagonal, side * 0.8 - 2.5));
    }
    offers.retain(|(rule, _)| tables.iter().all(|table| table.obeys(rule)));
    let finding = |(rule, weight)| Finding {
        subject: id,
        rule: Rule::Table(cells, rule),
        weight,
    };
    offers.into_iter().map(finding).collect()
}

fn matrix_offers(id: Id, tables: &[Table], seen: &Readings) -> Vec<(TableRule, Weight)> {
    let (low, high) = seen.span(id).unwrap_or_default();
    let clashes = |table: &Table| {
        let area = (table.rows.len() * table.width()) as f32;
        area * (area - 1.0) / 2.0 / ((high - low + 1) as f32).max(area)
    };
    let clashes: f32 = tables.iter().map(clashes).sum();
    vec![(TableRule::Distinct, clashes * 0.7 - 3.0)]
}

/// Each cell that occurs, with how often. Of single letters, only the first are looked at.
fn cell_counts<'a>(cells: Cells, tables: &[Table<'a>]) -> BTreeMap<&'a str, usize> {
    let looked_at = match cells {
        Cells::Grid(2..) => usize::MAX,
        _ => GLANCE,
    };
    let mut counts = BTreeMap::new();
    let tables = tables.iter().take(looked_at);
    for cell in tables.flat_map(|table| table.cells().take(looked_at)) {
        *counts.entry(cell).or_default() += 1;
    }
    counts
}

fn letter_offers(cells: Cells, tables: &[Table]) -> Vec<(TableRule, Weight)> {
    const FEW_KINDS: usize = 6;
    const MAX_KINDS: usize = 40;
    let counts = cell_counts(cells, tables);
    let mut offers = Vec::new();
    if matches!(cells, Cells::Grid(2..)) && counts.len() <= MAX_KINDS {
        let known = counts.keys().map(|&cell| cell.into()).collect();
        offers.push((TableRule::Cells(known), Weight::INFINITY));
    }
    let (samples, total) = (tables.len() as f32, counts.values().sum::<usize>() as f32);
    let (is_grid, is_few) = (cells != Cells::Letters, counts.len() <= FEW_KINDS);
    let rim = |table: &Table| (table.rows.len() + table.width()) as f32;
    let rim: f32 = tables.iter().map(rim).sum();
    for (&cell, &count) in counts.iter().filter(|_| counts.len() > 1) {
        let is_letter = cell.bytes().all(|c| c.is_ascii_alphanumeric());
        // Among many letters, that one of them is in every string is no rule.
        if is_letter && !is_few && (!is_grid || cell.starts_with(char::is_lowercase)) {
            continue;
        }
        // A cell far rarer than the others is a start, a goal or a separator.
        let surprise = (total / count as f32).log2();
        let rarity = (surprise - (counts.len() as f32).log2()).clamp(-1.0, 2.0);
        let prior = match (is_grid, is_letter) {
            (true, _) => -0.5,
            (false, false) => -3.0,
            (false, true) => -7.0,
        };
        let once = prior + samples.min(30.0) * 0.5 + rarity * 2.0;
        let (present, single) = match count.cmp(&tables.len()) {
            Ordering::Equal => (once, once),
            _ => ((samples * 0.1).min(3.0) - 5.0, once - 4.0),
        };
        let corner = surprise.min(1.0) * samples * 0.65 - if is_grid && is_few { 3.3 } else { 6.5 };
        offers.extend([
            (TableRule::AtLeastOne(cell.into()), present),
            (TableRule::AtMostOne(cell.into()), single),
            (TableRule::First(cell.into()), corner),
            (TableRule::Last(cell.into()), corner),
        ]);
        offers.extend(is_grid.then(|| (TableRule::Border(cell.into()), rim * 0.3 - 3.0)));
    }
    offers
}

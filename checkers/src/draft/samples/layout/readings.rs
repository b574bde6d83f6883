//! The values that the samples give to each variable of a layout.

use std::collections::HashMap;
use std::ops::Range;

use super::shape::{Role, Shape};
use super::sheet::{Sheet, integer};
use super::{Count, ROOT, Visitor, Walk};
use crate::draft::samples::formula::{Atom, Formula, Id};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// With this many decimal places.
    Number(u32),
    /// Its value is its length.
    Text,
}

pub const INTEGER: Kind = Kind::Number(0);

#[derive(Default, Clone)]
pub struct Column<'a> {
    pub tokens: Vec<&'a str>,
    /// For a block, the number of each round.
    pub values: Vec<i128>,
    /// For an array, where each round's values start.
    starts: Vec<usize>,
    /// For a block, the round of the block around it that each of its rounds is in.
    outer: Vec<usize>,
}

pub struct Readings<'a> {
    pub shape: &'a Shape,
    pub columns: Vec<Column<'a>>,
    pub kinds: Vec<Kind>,
    /// The places, as a block and a position in it, where every sample has an empty line.
    pub blanks: Vec<(Id, usize)>,
}

/// Where one value stands.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub block: Id,
    /// Among all rounds of the block, in all samples.
    pub round: usize,
    /// In its array, from 0.
    pub index: usize,
}

struct Gather<'a> {
    sheet: &'a Sheet<'a>,
    shape: &'a Shape,
    columns: Vec<Column<'a>>,
    /// The lines at each place, and the empty lines before each line that are still unexplained.
    gaps: HashMap<(Id, usize), Vec<usize>>,
    blanks: HashMap<usize, usize>,
}

impl Visitor for Gather<'_> {
    fn round(&mut self, block: Id, number: usize) {
        let outer = self.columns[self.shape.block_of(block)].values.len();
        self.columns[block].outer.push(outer.saturating_sub(1));
        self.columns[block].values.push(number as i128);
    }

    fn field(&mut self, id: Id, tokens: Range<usize>) {
        let column = &mut self.columns[id];
        if self.shape.role(id) != Role::Single {
            column.starts.push(column.tokens.len());
        }
        column.tokens.extend(&self.sheet.tokens[tokens]);
    }

    fn gap(&mut self, block: Id, item: usize, line: usize) {
        if !self.blanks.is_empty() {
            self.gaps.entry((block, item)).or_default().push(line);
        }
    }

    fn empty_line(&mut self, line: usize) {
        if let Some(blanks) = self.blanks.get_mut(&line) {
            *blanks = blanks.saturating_sub(1);
        }
    }
}

impl Gather<'_> {
    /// The start of a round has the first claim to an empty line. The end of a sample may lack one.
    fn blank_places(&mut self) -> Vec<(Id, usize)> {
        let mut places: Vec<_> = self.gaps.keys().copied().collect();
        places.sort_unstable_by_key(|&(block, item)| (item > 0, block, item));
        places.retain(|place| {
            let lines = self.gaps[place].iter();
            let inner: Vec<_> = lines.filter(|&&line| !self.sheet.is_end(line)).collect();
            let has_blank = |line: &&usize| self.blanks.get(line).is_some_and(|&left| left > 0);
            let is_blank = !inner.is_empty() && inner.iter().all(has_blank);
            for line in inner.into_iter().filter(|_| is_blank) {
                self.blanks
                    .entry(*line)
                    .and_modify(|left| *left = left.saturating_sub(1));
            }
            is_blank
        });
        places
    }
}

impl<'a> Readings<'a> {
    /// `None` if a sample does not fit the layout, or the `kinds` where they are given.
    pub fn new(sheet: &'a Sheet<'a>, shape: &'a Shape, kinds: Option<&[Kind]>) -> Option<Self> {
        let blanks = sheet.lines.iter().map(|line| line.blanks_before);
        let gather = Gather {
            sheet,
            shape,
            columns: vec![Column::default(); shape.variables.len()],
            gaps: HashMap::new(),
            blanks: blanks.enumerate().filter(|&(_, count)| count > 0).collect(),
        };
        let mut walk = Walk::new(sheet, gather);
        walk.all(&shape.layout)?;
        let mut readings = Self {
            shape,
            blanks: walk.visitor.blank_places(),
            columns: walk.visitor.columns,
            kinds: vec![INTEGER; shape.variables.len()],
        };
        for id in shape.fields() {
            let kind = kinds.map_or_else(|| readings.likely_kind(id), |kinds| kinds[id]);
            let values = readings.columns[id].tokens.iter();
            let values: Option<_> = values.map(|token| value(token, kind)).collect();
            (readings.kinds[id], readings.columns[id].values) = (kind, values?);
        }
        Some(readings)
    }

    fn likely_kind(&self, id: Id) -> Kind {
        let tokens = &self.columns[id].tokens;
        let places = |token: &&str| token.split_once('.').map_or(0, |(_, after)| after.len());
        let number = Kind::Number(tokens.iter().map(places).max().unwrap_or(0) as u32);
        let is_number = tokens.iter().all(|token| value(token, number).is_some());
        match is_number && !(number == INTEGER && self.is_digit_string(id)) {
            true => number,
            false => Kind::Text,
        }
    }

    /// Whether numbers such as `1101` are better read as strings.
    fn is_digit_string(&self, id: Id) -> bool {
        let tokens = &self.columns[id].tokens;
        if self.shape.is_count(id) || tokens.iter().any(|token| token.starts_with('-')) {
            return false;
        }
        let is_binary = |token: &&str| token.bytes().all(|digit| digit <= b'1');
        let is_no_round_number = |token: &&str| token.len() >= 4 && token[1..].contains('1');
        let longest = tokens.iter().map(|token| token.len()).max().unwrap_or(0);
        let states_length = |&size: &Id| {
            let mut lengths = self.places(id).zip(tokens);
            self.is_single_integer(size)
                && lengths.all(|(at, token)| self.single(size, at) == token.len() as i128)
        };
        let is_stated = self.shape.variables[id].earlier.iter().any(states_length);
        let is_alone = self.shape.variables[id].line.len() == 1;
        (tokens.iter().all(is_binary) && tokens.iter().any(is_no_round_number))
            || (is_stated && is_alone && self.shape.role(id) == Role::Single && longest >= 3)
    }

    pub fn is_single_integer(&self, id: Id) -> bool {
        self.shape.role(id) == Role::Single && self.kinds[id] == INTEGER
    }

    pub fn values(&self, id: Id) -> &[i128] {
        &self.columns[id].values
    }

    pub fn tokens(&self, id: Id) -> &[&'a str] {
        &self.columns[id].tokens
    }

    /// The values of `id` in one round of its block.
    pub fn in_round(&self, id: Id, round: usize) -> Range<usize> {
        let Column { starts, tokens, .. } = &self.columns[id];
        match starts.get(round) {
            Some(&start) => start..starts.get(round + 1).copied().unwrap_or(tokens.len()),
            None => round..round + 1,
        }
    }

    pub fn rounds(&self, block: Id) -> usize {
        self.columns[block].outer.len()
    }

    /// Where each of the variable's values stands.
    pub fn places(&self, id: Id) -> impl Iterator<Item = Place> + Clone {
        let block = self.shape.block_of(id);
        (0..self.rounds(block)).flat_map(move |round| {
            let place = move |index| Place {
                block,
                round,
                index,
            };
            (0..self.in_round(id, round).len()).map(place)
        })
    }

    /// The rounds of each run of a block that has any.
    pub fn runs(&self, block: Id) -> impl Iterator<Item = Range<usize>> + Clone {
        let mut start = 0;
        let runs = self.columns[block].outer.chunk_by(|a, b| a == b);
        runs.map(move |run| {
            start += run.len();
            start - run.len()..start
        })
    }

    /// The values of each array, or of each column of a `repeat`. Empty ones are left out.
    pub fn lists(&self, id: Id) -> Vec<(Place, Range<usize>)> {
        let block = self.shape.block_of(id);
        let at = |round| self.start_of(block, round);
        match self.shape.role(id) {
            Role::Array(_) => (0..self.rounds(block))
                .map(|round| (at(round), self.in_round(id, round)))
                .filter(|(_, list)| !list.is_empty())
                .collect(),
            _ if block == ROOT => self
                .places(id)
                .map(|at| (at, at.round..at.round + 1))
                .collect(),
            _ => self.runs(block).map(|run| (at(run.start), run)).collect(),
        }
    }

    pub fn start_of(&self, block: Id, round: usize) -> Place {
        Place {
            block,
            round,
            index: 0,
        }
    }

    /// The round of `block` that `at` lies in.
    pub fn round_of(&self, block: Id, at: Place) -> usize {
        let (mut inner, mut round) = (at.block, at.round);
        while inner != block && inner != ROOT {
            round = self.columns[inner].outer[round];
            inner = self.shape.block_of(inner);
        }
        round
    }

    /// The value of a single variable, or the round of a block, as seen from `at`.
    pub fn single(&self, id: Id, at: Place) -> i128 {
        let block = match self.shape.role(id) {
            Role::Once | Role::Repeat(_) => id,
            Role::Single | Role::Array(_) => self.shape.block_of(id),
        };
        self.values(id)[self.round_of(block, at)]
    }

    pub fn earlier_lines(&self, branch: Id, at: Place) -> i128 {
        let queries = self.shape.block_of(branch);
        let round = self.round_of(queries, at);
        let first = round + 1 - self.values(queries)[round] as usize;
        let before = |round| {
            self.columns[branch]
                .outer
                .partition_point(|&other| other < round)
        };
        (before(round) - before(first)) as i128
    }

    pub fn evaluate(&self, formula: Formula, at: Place) -> Option<i128> {
        let array = |id: Id| {
            let round = self.round_of(self.shape.block_of(id), at);
            &self.values(id)[self.in_round(id, round)]
        };
        formula.evaluate(|atom| match atom {
            Atom::Value(id) => Some(self.single(id, at)),
            Atom::Position => Some(at.index as i128 + 1),
            Atom::Element(id) => array(id).get(at.index).copied(),
            Atom::Lines(branch) => Some(self.earlier_lines(branch, at)),
            Atom::Total(id) => Some(array(id).iter().sum()),
        })
    }

    /// The least and the greatest value; for a block, of its rounds' numbers.
    pub fn span(&self, id: Id) -> Option<(i128, i128)> {
        span(self.values(id).iter().copied())
    }

    /// The fewest and the most items of an array or `repeat` whose count nothing states.
    pub fn open_span(&self, id: Id) -> Option<(i128, i128)> {
        let length = |list: Range<usize>| list.len() as i128;
        match self.shape.role(id) {
            Role::Array(Count::Open) => span(self.lists(id).into_iter().map(|list| length(list.1))),
            Role::Repeat(Count::Open) => span(self.runs(id).map(length)),
            _ => None,
        }
    }
}

pub fn span(values: impl Iterator<Item = i128>) -> Option<(i128, i128)> {
    let spans = values.map(|value| (value, value));
    spans.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// A decimal is held times 10^places.
fn value(token: &str, kind: Kind) -> Option<i128> {
    let places = match kind {
        Kind::Text => return Some(token.len() as i128),
        INTEGER => return integer(token),
        Kind::Number(places) => places as usize,
    };
    let (whole, fraction) = token.split_once('.').unwrap_or((token, "0"));
    let is_fraction = !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let is_whole = (whole == "-0" || integer(whole).is_some()) && whole.len() + places <= 24;
    let is_decimal = is_whole && is_fraction && fraction.len() <= places && places <= 18;
    is_decimal.then(|| format!("{whole}{fraction:0<places$}").parse().ok())?
}

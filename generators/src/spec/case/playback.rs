//! Plays an input's pieces back to the writer, and notes where its values and lists lie.

use std::ops::Range;

use whittle_checkers::spec::*;

use crate::spec::analysis::Analysis;
use crate::spec::interval::Interval;
use crate::spec::writer::{Listed, Source};

/// Positions are indices among the pieces.
#[derive(Default)]
pub struct Parts<'a> {
    pub slots: Vec<Slot>,
    pub lists: Vec<List<'a>>,
}

pub struct Slot {
    pub at: usize,
    /// `None` for the choice of an alternative.
    pub variable: Option<VariableId>,
    pub value: i128,
    pub range: Interval,
    /// The position of the `n` that it is an index into.
    pub among: Option<usize>,
}

pub struct List<'a> {
    pub listed: Listed<'a>,
    /// Where each item starts, and where the last one ends.
    pub bounds: Vec<usize>,
    /// The positions of the values that its length rests on.
    pub sizes: Vec<usize>,
    /// Whether the input states its length.
    pub is_counted: bool,
    /// For edges, the position of the count of vertices.
    pub vertices: Option<usize>,
}

impl List<'_> {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn span(&self, items: Range<usize>) -> Range<usize> {
        self.bounds[items.start]..self.bounds[items.end]
    }

    pub fn whole(&self) -> Range<usize> {
        self.span(0..self.len())
    }
}

impl Slot {
    pub fn simplest(&self) -> i128 {
        self.range.clamp(0)
    }
}

/// Gives the values of a list of pieces, and the simplest ones where those run out.
pub struct Playback<'a, 'b> {
    analysis: &'a Analysis,
    pieces: &'b [Piece],
    at: usize,
    /// How many of the open groups the pieces do not have.
    missing: usize,
    /// Filled in, if it is given.
    pub parts: Option<Parts<'a>>,
    /// For each open group, its place among the parts's lists.
    open_lists: Vec<Option<usize>>,
    /// Where each variable was last.
    positions: Vec<usize>,
}

impl<'a, 'b> Playback<'a, 'b> {
    pub fn new(analysis: &'a Analysis, pieces: &'b [Piece], parts: Option<Parts<'a>>) -> Self {
        Self {
            analysis,
            pieces,
            at: 0,
            missing: 0,
            parts,
            open_lists: Vec::new(),
            positions: vec![0; analysis.spec.variables.len()],
        }
    }

    /// How many items the open group has left, and where it closes.
    fn rest_of_group(&self) -> (usize, usize) {
        let (mut items, mut depth) = (0, 0);
        for (at, piece) in self.pieces.iter().enumerate().skip(self.at) {
            match piece {
                Piece::Close if depth == 0 => return (items, at),
                Piece::Close => depth -= 1,
                _ => {
                    items += usize::from(depth == 0);
                    depth += usize::from(*piece == Piece::Open);
                }
            }
        }
        (items, self.pieces.len())
    }

    fn position(&self, id: VariableId) -> Option<usize> {
        let variable = &self.analysis.spec.variables[id];
        (variable.axes.is_empty() && variable.number().is_some()).then_some(self.positions[id])
    }

    fn positions(&self, expr: &Expr) -> Vec<usize> {
        expr.variables()
            .into_iter()
            .filter_map(|id| self.position(id))
            .collect()
    }

    fn list(&self, extent: &Extent, listed: Listed<'a>) -> List<'a> {
        let is_counted = extent.most.is_none();
        let sizes = is_counted.then(|| self.positions(&extent.least));
        List {
            listed,
            bounds: Vec::new(),
            sizes: sizes.unwrap_or_default(),
            is_counted,
            vertices: listed
                .graph()
                .and_then(|graph| self.positions(&graph.vertices).pop()),
        }
    }

    fn mark_bound(&mut self) {
        if let (Some(parts), Some(&Some(list))) = (&mut self.parts, self.open_lists.last()) {
            parts.lists[list].bounds.push(self.at);
        }
    }
}

impl<'a> Source<'a> for Playback<'a, '_> {
    const REPAIRS: bool = true;

    fn value(&mut self, variable: Option<VariableId>, range: Interval) -> i128 {
        let (Some(&Piece::Value(value)), 0) = (self.pieces.get(self.at), self.missing) else {
            return 0;
        };
        let at = self.at;
        self.at += 1;
        if let Some(id) = variable {
            self.positions[id] = at;
        }
        let among = variable.and_then(|id| self.position(self.analysis.traits[id].among?));
        if let Some(parts) = &mut self.parts {
            parts.slots.push(Slot {
                at,
                variable,
                value,
                range,
                among,
            });
        }
        value
    }

    fn length(&mut self, _range: Interval) -> i128 {
        match self.missing {
            0 => self.rest_of_group().0 as i128,
            _ => 0,
        }
    }

    fn open(&mut self, list: Option<(&'a Extent, Listed<'a>)>) {
        match self.pieces.get(self.at) {
            Some(Piece::Open) if self.missing == 0 => self.at += 1,
            _ => self.missing += 1,
        }
        if let Some(mut parts) = self.parts.take() {
            self.open_lists.push(list.map(|_| parts.lists.len()));
            parts
                .lists
                .extend(list.map(|(extent, listed)| self.list(extent, listed)));
            self.parts = Some(parts);
        }
    }

    fn item(&mut self) {
        self.mark_bound();
    }

    fn close(&mut self) {
        self.mark_bound();
        self.open_lists.pop();
        match self.missing {
            0 => self.at = self.rest_of_group().1 + 1,
            _ => self.missing -= 1,
        }
    }
}

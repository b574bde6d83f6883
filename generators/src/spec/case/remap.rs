//! Rebuilds every list over a dimension from its own items, to grow it or to reorder it.

use std::collections::HashMap;
use std::ops::Range;

use whittle_checkers::spec::*;

use super::{Candidate, Case, Dimension, List};
use crate::Stream;

struct Remap<'a, 'b> {
    case: &'b Case<'a>,
    dimension: Dimension,
    sources: &'b [usize],
    /// By the position of their first item.
    lists: HashMap<usize, &'b List<'a>>,
    stream: &'b mut Stream,
    pieces: Vec<Piece>,
    most_pieces: usize,
}

impl<'a> Case<'a> {
    /// Item `i` becomes a copy of the old item `sources[i]`. A copy of an edge would break its
    /// graph, so it gets new ends.
    pub fn remapped(
        &self,
        dimension: Dimension,
        sources: &[usize],
        most_pieces: usize,
        stream: &mut Stream,
    ) -> Candidate<'a> {
        let lists = self.lists_over(dimension).map(|it| (it.bounds[0], it));
        let mut remap = Remap {
            case: self,
            dimension,
            sources,
            lists: lists.collect(),
            stream,
            pieces: Vec::new(),
            most_pieces,
        };
        remap.copy(0..self.pieces.len())?;
        self.repaired_if_changed(&remap.pieces)
    }
}

impl Remap<'_, '_> {
    fn copy(&mut self, span: Range<usize>) -> Option<()> {
        let mut at = span.start;
        while at < span.end {
            let piece = self.case.pieces[at];
            self.pieces
                .push(match self.dimension.is_stated && at == self.dimension.at {
                    true => Piece::Value(self.sources.len() as i128),
                    false => piece,
                });
            at += 1;
            if piece == Piece::Open
                && let Some(&list) = self.lists.get(&at)
            {
                self.list(list)?;
                at = list.whole().end;
            }
        }
        (self.pieces.len() <= self.most_pieces).then_some(())
    }

    fn list(&mut self, list: &List) -> Option<()> {
        let (length, count) = (list.len(), self.dimension.count.max(1));
        let wanted = match length.abs_diff(count) {
            _ if length == 0 => return Some(()),
            0 | 1 => (length + self.sources.len()).saturating_sub(count),
            _ => length * self.sources.len() / count,
        };
        let sources = self.sources.iter().cycle().take(wanted);
        let mut items = sources.map(|source| (source * length / count).min(length - 1));
        match list.listed.graph() {
            None => items.try_for_each(|item| self.copy(list.span(item..item + 1))),
            Some(graph) if list.sizes.contains(&self.dimension.at) => {
                self.copy(list.span(0..length.min(wanted)))?;
                // A path, a star, or anything.
                let shape = self.stream.below(3);
                (length..wanted).zip(items).try_for_each(|(edge, model)| {
                    let ends = self.ends(list, graph, edge as i128, shape)?;
                    self.edge(list.span(model..model + 1), graph, ends)
                })
            }
            Some(_) => self.copy(list.whole()),
        }
    }

    /// Counted from 0. A tree's new edge leads to its new vertex.
    fn ends(&mut self, list: &List, graph: &Graph, edge: i128, shape: u64) -> Option<[i128; 2]> {
        if graph.rules.tree {
            let any = self.stream.integer(0, edge);
            return Some([[edge, 0, any][shape as usize], edge + 1]);
        }
        let last = (self.case.value(list.vertices?) - 1).max(0);
        let mut ends = [0; 2].map(|low| self.stream.integer(low, last));
        if graph.rules.acyclic || !graph.rules.directed {
            ends.sort_unstable();
        }
        Some(ends)
    }

    fn edge(&mut self, model: Range<usize>, graph: &Graph, ends: [i128; 2]) -> Option<()> {
        let start = self.pieces.len();
        self.pieces.extend(&self.case.pieces[model.clone()]);
        let slots = &self.case.parts().slots;
        let first = slots.partition_point(|slot| slot.at < model.start);
        for slot in slots[first..].iter().take_while(|it| it.at < model.end) {
            if let Some(end) = graph.ends.iter().position(|&id| slot.variable == Some(id)) {
                self.pieces[start + slot.at - model.start] =
                    Piece::Value(ends[end] + self.case.base(slot));
            }
        }
        (self.pieces.len() <= self.most_pieces).then_some(())
    }
}

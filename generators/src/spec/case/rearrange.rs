//! Edits that join and reorder items.

use whittle_checkers::spec::Piece;

use super::{Candidate, Case, Dimension, List};

impl<'a> Case<'a> {
    /// Appends each list of round `second` to its like in the round before.
    pub fn merged(&self, rounds: &List, second: usize) -> Candidate<'a> {
        let mut pieces = self.pieces.clone();
        let mut insertions = Vec::new();
        for (kept, joined) in self
            .outermost(rounds, second - 1)
            .into_iter()
            .zip(self.outermost(rounds, second))
        {
            if let (Some(&size), Some(&more)) = (kept.sizes.first(), joined.sizes.first())
                && size > rounds.bounds[0]
            {
                pieces[size] = Piece::Value(self.value(size).saturating_add(self.value(more)));
            }
            insertions.push((kept.whole().end, joined.whole()));
        }
        if let [size] = rounds.sizes[..] {
            pieces[size] = Piece::Value(self.value(size) - 1);
        }
        pieces.drain(rounds.span(second..second + 1));
        for (at, items) in insertions.into_iter().rev() {
            pieces.splice(at..at, self.pieces[items].iter().copied());
        }
        self.repaired(&pieces)
    }

    /// Exchanges two items, with all that points at them.
    pub fn swapped(&self, dimension: Dimension, (first, second): (usize, usize)) -> Candidate<'a> {
        let mut pieces = self.pieces.clone();
        for slot in self
            .references(dimension)
            .filter(|slot| !self.is_size(slot))
        {
            let [first, second] = [first, second].map(|item| item as i128 + self.base(slot));
            if slot.value == first || slot.value == second {
                pieces[slot.at] = Piece::Value(first + second - slot.value);
            }
        }
        // Inner lists come later, and must be reordered before the rows that hold them move.
        let lists: Vec<_> = self.lists_over(dimension).collect();
        for list in lists.into_iter().rev() {
            if list.len() == dimension.count && list.vertices != Some(dimension.at) {
                let parts = [second..second + 1, first + 1..second, first..first + 1];
                let exchanged = parts.map(|items| &pieces[list.span(items)]).concat();
                pieces[list.span(first..second + 1)].copy_from_slice(&exchanged);
            }
        }
        self.repaired(&pieces)
    }

    /// The lists of a round that lie in no other list of it.
    fn outermost(&self, rounds: &List, round: usize) -> Vec<&List<'a>> {
        let span = rounds.span(round..round + 1);
        let mut lists: Vec<&List> = Vec::new();
        for list in &self.parts().lists {
            let after = lists.last().map_or(span.start, |last| last.whole().end);
            if after < list.bounds[0] && list.bounds[0] < span.end {
                lists.push(list);
            }
        }
        lists
    }
}

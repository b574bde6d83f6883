//! Edits of a dimension: its items are deleted, repeated or reordered in every list over it.

use super::Editor;
use crate::spec::aim::by_digits;
use crate::spec::build::{Arrangement, disturb};
use crate::spec::case::{Candidate, Dimension, Gap};

/// For each item of the largest size: room for its row, and for a few lists beside it.
const PIECES_PER_ITEM: usize = 12;

impl<'a> Editor<'a> {
    pub(super) fn edit_rows(&mut self) -> Candidate<'a> {
        let dimension = self.dimension()?;
        let count = dimension.count;
        match self.stream.below(10) {
            0 | 1 if count > 0 => {
                let first = self.position(count);
                let most = *self.stream.pick(&[1, 1, count - first]);
                self.cut(dimension, first, most)
            }
            2 | 3 if count > 1 => {
                let mut sources = Vec::from_iter(0..count);
                match self.stream.below(3) {
                    0 => disturb(&mut sources, &mut self.stream),
                    1 => sources[self.stream.index(count)] = self.stream.index(count),
                    _ => (self.stream.pick(&Arrangement::ORDERLY))
                        .apply(&mut sources, &mut self.stream),
                }
                self.remapped(dimension, &sources)
            }
            _ => {
                let wish = self.size_for(dimension)?;
                self.resized(dimension, wish)
            }
        }
    }

    /// The first is as likely as all the others, which may be the lengths of many short rows.
    pub(super) fn dimension(&mut self) -> Option<Dimension> {
        let mut dimensions = self.case.dimensions();
        dimensions.retain(|&dimension| self.can_resize(dimension));
        dimensions.truncate(*self.stream.pick(&[3, usize::MAX]));
        self.pick(&dimensions).copied()
    }

    /// A count of vertices may be far beyond all that the input lists.
    pub(super) fn can_resize(&self, dimension: Dimension) -> bool {
        dimension.count <= self.case.pieces.len().max(self.largest)
            && self.case.has_items(dimension)
    }

    fn size_for(&mut self, dimension: Dimension) -> Option<i128> {
        let count = dimension.count as i128;
        let most = self.most_items(dimension) as i128;
        Some(match self.stream.below(12) {
            0..4 => count + 1,
            4 => count + self.stream.integer(2, 4),
            5 | 6 => count * self.stream.integer(2, 3),
            7 | 8 => {
                // A run of that many, or that many in all.
                let hint = self.hint().filter(|&hint| hint <= most + 1)?;
                self.off_by_one(hint) + *self.stream.pick(&[0, count])
            }
            9 => most,
            10 => {
                let power = 1 << by_digits(&mut self.stream, 1, most.max(1)).ilog2();
                self.off_by_one(power)
            }
            _ => by_digits(&mut self.stream, count.min(most), most),
        })
    }

    fn most_items(&self, dimension: Dimension) -> usize {
        let slots = &self.case.parts().slots;
        let stated = slots.binary_search_by_key(&dimension.at, |slot| slot.at);
        let bound = match stated {
            Ok(slot) if dimension.is_stated => slots[slot].range.high,
            _ => self.case.analysis.largest(),
        };
        bound.clamp(0, self.largest.max(dimension.count) as i128) as usize
    }

    pub(super) fn resized(&mut self, dimension: Dimension, wish: i128) -> Candidate<'a> {
        let count = dimension.count;
        let wanted = wish.clamp(0, self.most_items(dimension) as i128) as usize;
        if wanted < count {
            let first = self.position(wanted + 1);
            let gap = Gap::new(first..first + count - wanted);
            let mend = *self.stream.pick(self.case.mends(dimension));
            return self.case.without(dimension, &gap, mend);
        }
        if count == 0 {
            return self.remapped(dimension, &vec![0; wanted]);
        }
        let sources: Vec<_> = match self.stream.below(6) {
            // Each item becomes a run.
            0 => (0..wanted).map(|at| at * count / wanted).collect(),
            1 => {
                let extra = (count..wanted).map(|_| self.stream.index(count));
                (0..count).chain(extra).collect()
            }
            kind => {
                let one = self.position(count);
                let model = match kind {
                    2 => self.stretch(count),
                    _ => one..one + 1,
                };
                let copies = model.clone().cycle().take(wanted - count);
                (0..model.end)
                    .chain(copies)
                    .chain(model.end..count)
                    .collect()
            }
        };
        self.remapped(dimension, &sources)
    }

    fn cut(&mut self, dimension: Dimension, first: usize, most: usize) -> Candidate<'a> {
        let gap = Gap::new(first..first + self.stream.between(1, most));
        let mend = *self.stream.pick(self.case.mends(dimension));
        self.case.without(dimension, &gap, mend)
    }

    fn remapped(&mut self, dimension: Dimension, sources: &[usize]) -> Candidate<'a> {
        let most_pieces = self.largest.saturating_mul(PIECES_PER_ITEM);
        let most_pieces = most_pieces.saturating_add(self.case.pieces.len());
        (self.case).remapped(dimension, sources, most_pieces, &mut self.stream)
    }
}

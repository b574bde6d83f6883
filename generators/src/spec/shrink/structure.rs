//! Passes that delete, merge and reorder items.

use std::iter::successors;

use super::{Pass, Shrinker};
use crate::spec::case::{Gap, List, Mend};
use crate::spec::writer::Listed;

/// Up to this many items, every chunk is tried.
pub const SHORT_LIST: usize = 256;
/// In a longer list, every chunk is tried while there are no more than this.
const MAX_CHUNKS: usize = 16;
/// Finer chunks are sampled: the input's size times the samples stays about this.
const SAMPLED_PIECES: usize = 1 << 17;
pub const MAX_DIMENSIONS: usize = 200;
/// Where the threshold blurs, a list is cut to within this part of what it needs.
const COARSEST_PART: usize = 32;
/// Up to this many items, every pair of them is tried.
pub const PAIRED_LIST: usize = 10;

impl Shrinker<'_, '_> {
    /// A tree that must stay huge should not be trimmed while its queries are still huge too.
    pub(super) fn halve_long_lists(&mut self) -> Pass {
        for index in 0..MAX_DIMENSIONS {
            let Some(mut count) = self.best().dimensions().get(index).map(|it| it.count) else {
                break;
            };
            while count > SHORT_LIST {
                let left = self.delete_chunks_of(index, count.div_ceil(2))?;
                count = if left < count { left } else { 0 };
            }
        }
        Ok(())
    }

    /// Halves, then quarters, down to single items.
    pub(super) fn delete_chunks(&mut self) -> Pass {
        for index in 0..MAX_DIMENSIONS {
            let Some(dimension) = self.best().dimensions().get(index).copied() else {
                break;
            };
            let mut chunk = dimension.count.div_ceil(2);
            while chunk > 0 {
                let count = self.delete_chunks_of(index, chunk)?;
                let is_too_fine = self.gate.is_coarse() && chunk <= count / COARSEST_PART;
                chunk = if chunk == 1 || is_too_fine {
                    0
                } else {
                    chunk.min(count).div_ceil(2)
                };
            }
        }
        Ok(())
    }

    /// From the last chunk to the first. Returns how many items are left.
    pub(super) fn delete_chunks_of(&mut self, index: usize, chunk: usize) -> Pass<usize> {
        let mut end = usize::MAX;
        loop {
            let case = self.best();
            let Some(&dimension) = case.dimensions().get(index) else {
                return Ok(0);
            };
            let count = dimension.count;
            // A count of vertices may be far above the size of the input, and costs as much to cut.
            let samples = (SAMPLED_PIECES / case.pieces.len().max(count).max(1)).max(2);
            let stride = match count / chunk {
                // Each run is slow: below quarters, only the end is cut, which bisects the length.
                4.. if self.gate.is_coarse() && chunk < count.div_ceil(4) => count,
                _ if count <= SHORT_LIST => chunk,
                ..=MAX_CHUNKS => chunk,
                _ => (count / samples).max(chunk),
            };
            let ends = (1..=end.min(count)).rev().step_by(stride);
            let chunks = ends
                .map(|end| end.saturating_sub(chunk)..end)
                .filter(|items| items.len() < count || count == 1);
            let mends = case.mends(dimension);
            let edits: Vec<_> = chunks
                .flat_map(|items| mends.iter().map(move |&mend| (items.clone(), mend)))
                .collect();
            match self.first(&edits, |(items, mend)| {
                case.without(dimension, &Gap::new(items.clone()), *mend)
            })? {
                Some((items, _)) => end = items.start,
                None => return Ok(count),
            }
        }
    }

    /// Items that only go together, as a pair of brackets or the ends of a palindrome.
    pub(super) fn delete_pairs(&mut self) -> Pass {
        let case = self.best();
        let mut edits = Vec::new();
        for dimension in case.dimensions().into_iter().take(8) {
            let count = dimension.count;
            let cuts = successors(Some(count / 4), |cut| Some(cut / 2)).take_while(|&cut| cut > 0);
            let ends = cuts.map(|cut| [0..cut, count - cut..count]);
            let neighbours = 1..if count <= SHORT_LIST { count } else { 0 };
            let singles = neighbours
                .map(|second| (second - 1, second))
                .chain(pairs(count));
            let gaps =
                ends.chain(singles.map(|(first, second)| [first..first + 1, second..second + 1]));
            edits.extend(gaps.map(|gap| (dimension, Gap::of_stretches(gap))));
        }
        self.first(&edits, |(dimension, gap)| {
            case.without(*dimension, gap, Mend::Follow)
        })
        .map(drop)
    }

    /// Joins neighbouring rounds, as when only the total of the lists' lengths matters.
    pub(super) fn merge_rounds(&mut self) -> Pass {
        let case = self.best();
        let has_sizes = |list: &&List| matches!(list.listed, Listed::Rounds(repeat) if case.analysis.inner_sizes[repeat.body] > 0);
        let repeats = case.parts().lists.iter().filter(has_sizes);
        let neighbours = repeats.flat_map(|list| (1..list.len()).map(move |second| (list, second)));
        let edits: Vec<_> = neighbours.take(32).collect();
        self.first(&edits, |&(list, second)| case.merged(list, second))
            .map(drop)
    }

    /// Exchanges two items, with all that points at them: sorts rows and relabels vertices.
    pub(super) fn swap_items(&mut self) -> Pass {
        let case = self.best();
        let dimensions = case.dimensions().into_iter().take(8);
        let edits = dimensions
            .flat_map(|dimension| pairs(dimension.count).map(move |pair| (dimension, pair)));
        let edits: Vec<_> = edits.collect();
        self.first(&edits, |&(dimension, pair)| case.swapped(dimension, pair))
            .map(drop)
    }
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    let count = if count <= PAIRED_LIST { count } else { 0 };
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
}

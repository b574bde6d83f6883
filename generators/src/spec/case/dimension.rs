//! The ordered sets of items in a case, the lists over them and the references into them.

use std::ops::Range;

use super::{Case, List, Mend, Slot};
use crate::spec::writer::Listed;

/// The items that a stated size counts, or those of a list with none.
#[derive(Clone, Copy)]
pub struct Dimension {
    /// The position of the size, or of the list's first item.
    pub at: usize,
    pub is_stated: bool,
    pub count: usize,
}

/// The items to delete.
#[derive(Clone)]
pub struct Gap {
    /// In order, each with how many deleted items come before it.
    stretches: Vec<(Range<usize>, usize)>,
}

impl Gap {
    pub fn new(items: Range<usize>) -> Self {
        Self::of_stretches([items])
    }

    /// They are in order, and do not overlap.
    pub fn of_stretches(stretches: impl IntoIterator<Item = Range<usize>>) -> Self {
        let counted = stretches.into_iter().scan(0, |total, items| {
            let before = *total;
            *total += items.len();
            Some((items, before))
        });
        Self {
            stretches: counted.collect(),
        }
    }

    /// In any order.
    pub fn of_items(items: &[usize]) -> Self {
        let mut items = items.to_vec();
        items.sort_unstable();
        let runs = items.chunk_by(|item, next| item + 1 == *next);
        Self::of_stretches(runs.map(|run| run[0]..run[0] + run.len()))
    }

    pub fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        self.stretches.iter().map(|(items, _)| items.clone())
    }

    /// The last stretch that starts no later than this item.
    fn last_from(&self, item: usize) -> Option<&(Range<usize>, usize)> {
        let later = self
            .stretches
            .partition_point(|(items, _)| items.start <= item);
        self.stretches[..later].last()
    }

    pub fn contains(&self, item: usize) -> bool {
        self.last_from(item)
            .is_some_and(|(items, _)| item < items.end)
    }

    /// How many deleted items come before this one.
    pub fn before(&self, item: usize) -> usize {
        (self.last_from(item)).map_or(0, |(items, before)| {
            before + item.min(items.end) - items.start
        })
    }

    pub fn len(&self) -> usize {
        self.before(usize::MAX)
    }
}

impl<'a> Case<'a> {
    /// In the order of the input, so tests come before what is in them.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let parts = self.parts();
        let sizes = parts
            .lists
            .iter()
            .flat_map(|list| list.sizes.iter().chain(&list.vertices));
        let mut stated: Vec<_> = sizes
            .copied()
            .chain(parts.slots.iter().filter_map(|slot| slot.among))
            .collect();
        stated.dedup();
        let stated = stated.into_iter().map(|at| Dimension {
            at,
            is_stated: true,
            count: self.value(at).clamp(0, i64::MAX.into()) as usize,
        });
        let uncounted = parts
            .lists
            .iter()
            .filter(|list| !list.is_counted)
            .map(|list| Dimension {
                at: list.bounds[0],
                is_stated: false,
                count: list.len(),
            });
        let mut dimensions: Vec<_> = stated.chain(uncounted).collect();
        dimensions.sort_by_key(|dimension| (dimension.at, dimension.is_stated));
        dimensions.dedup_by_key(|dimension| (dimension.at, dimension.is_stated));
        // A large bound on other values, with no list over it, does better lowered as a value.
        let is_size = |at: usize| {
            let position = parts.slots.binary_search_by_key(&at, |slot| slot.at);
            position.is_ok_and(|position| self.is_size(&parts.slots[position]))
        };
        dimensions.retain(|&dimension| {
            dimension.count <= 64 || is_size(dimension.at) || self.has_items(dimension)
        });
        dimensions
    }

    pub fn has_items(&self, dimension: Dimension) -> bool {
        self.lists_over(dimension).next().is_some()
    }

    pub fn lists_over(&self, dimension: Dimension) -> impl Iterator<Item = &List<'a>> {
        self.parts()
            .lists
            .iter()
            .filter(move |list| match dimension.is_stated {
                true => list.sizes.contains(&dimension.at) || list.vertices == Some(dimension.at),
                false => !list.is_counted && list.bounds[0] == dimension.at,
            })
    }

    pub fn references(&self, dimension: Dimension) -> impl Iterator<Item = &Slot> {
        let slots = self.parts().slots.iter();
        slots.filter(move |slot| dimension.is_stated && slot.among == Some(dimension.at))
    }

    /// The value by which a reference means the first item.
    pub fn base(&self, slot: &Slot) -> i128 {
        let reference = self.variable(slot).and_then(|it| it.reference());
        let lowest = slot
            .variable
            .map_or(1, |id| self.analysis.traits[id].range.low);
        reference.map_or(lowest.clamp(0, 1), |reference| reference.first)
    }

    /// The mends that can differ for this dimension.
    pub fn mends(&self, dimension: Dimension) -> &'static [Mend] {
        let is_plain =
            |list: &List| list.len() == dimension.count && !matches!(list.listed, Listed::Cells);
        match self.references(dimension).next() {
            Some(_) => &[Mend::Follow, Mend::Compress, Mend::Leave],
            None if self.lists_over(dimension).all(is_plain) => &[Mend::Follow],
            None => &[Mend::Follow, Mend::Compress],
        }
    }
}

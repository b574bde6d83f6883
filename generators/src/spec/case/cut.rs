//! Deletes items of a dimension from every list over it, and mends what pointed at them.

use std::collections::BTreeMap;
use std::ops::Range;

use whittle_checkers::spec::*;

use super::{Candidate, Case, Dimension, Gap, List, Slot};
use crate::spec::writer::Listed;

/// There is more than one way to mend, and no telling which keeps the failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mend {
    /// References follow their items; a deleted vertex merges into a neighbour.
    Follow,
    /// Arrays of positions keep only their order; a count such as `k` falls; a vertex loses its edges.
    Compress,
    /// Numbers in `1..n` are no positions at all, and stay.
    Leave,
}

impl<'a> Case<'a> {
    pub fn without(&self, dimension: Dimension, gap: &Gap, mend: Mend) -> Candidate<'a> {
        self.repaired_if_changed(&Cut::new(self, dimension, gap, mend).pieces())
    }
}

/// Keeps the position of every piece until [`Cut::pieces`], so that values can still be changed.
pub struct Cut<'a, 'b> {
    pub case: &'b Case<'a>,
    pub dimension: Dimension,
    pub gap: &'b Gap,
    pub mend: Mend,
    pub edited: Vec<Piece>,
    pub is_deleted: Vec<bool>,
    /// In a tree or a graph, the vertex that each one becomes, by their old numbers.
    pub heirs: Vec<usize>,
}

impl<'a, 'b> Cut<'a, 'b> {
    pub fn new(case: &'b Case<'a>, dimension: Dimension, gap: &'b Gap, mend: Mend) -> Self {
        let mut cut = Self {
            case,
            dimension,
            gap,
            mend,
            edited: case.pieces.clone(),
            is_deleted: vec![false; case.pieces.len()],
            heirs: Vec::new(),
        };
        if dimension.is_stated {
            cut.lower(dimension.at, gap.len());
        }
        for list in case.lists_over(dimension) {
            match list.listed {
                listed if let Some(graph) = listed.graph() => cut.graph(list, graph),
                Listed::Items(id)
                    if let Some(first) = root_label(&case.analysis.spec.variables[id]) =>
                {
                    cut.parents(list, first);
                }
                _ => cut.items(list),
            }
        }
        cut.renumber();
        cut
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let marked = self.edited.iter().zip(&self.is_deleted);
        marked
            .filter(|(_, is_deleted)| !**is_deleted)
            .map(|(piece, _)| *piece)
            .collect()
    }

    pub fn lower(&mut self, at: usize, amount: usize) {
        self.edited[at] = Piece::Value(self.case.value(at).saturating_sub(amount as i128));
    }

    pub fn delete(&mut self, list: &List, items: Range<usize>) {
        let end = items.end.min(list.len());
        self.is_deleted[list.span(items.start.min(end)..end)].fill(true);
    }

    /// A list of any other length than these just loses its tail, in the repair.
    pub fn items(&mut self, list: &List) {
        let (length, count) = (list.len(), self.dimension.count);
        let is_varied = self.mend == Mend::Compress;
        for Range { start, end } in self.gap.stretches() {
            if length == count {
                // A square may lose one row and the opposite column.
                let is_opposite = is_varied && matches!(list.listed, Listed::Cells);
                let opposite = || count - end..count - start;
                self.delete(list, if is_opposite { opposite() } else { start..end });
            } else if length.abs_diff(count) == 1 {
                // The items lie between, or around, those counted: take the ones to either side.
                let shifted = if length > count {
                    start + 1
                } else {
                    start.saturating_sub(1)
                };
                let first = if is_varied { shifted } else { start };
                let first = first.min(length.saturating_sub(end - start));
                self.delete(list, first..first + end - start);
            } else if count > 0 && length.is_multiple_of(count) && !is_varied {
                self.delete(list, start * (length / count)..end * (length / count));
            } else if count > 0 && length.is_multiple_of(count) {
                for offset in (0..length).step_by(count) {
                    self.delete(list, offset + start..offset + end);
                }
            }
        }
    }

    fn renumber(&mut self) {
        let Case { analysis, .. } = self.case;
        let mut arrays: BTreeMap<VariableId, Vec<&Slot>> = BTreeMap::new();
        for slot in self.case.references(self.dimension) {
            let Some(id) = slot.variable.filter(|_| !self.is_deleted[slot.at]) else {
                continue;
            };
            let variable = &analysis.spec.variables[id];
            let size = analysis.traits[id]
                .among
                .map(|size| &analysis.spec.variables[size]);
            let is_lone = size.is_some_and(|size| size.block == variable.block);
            match self.mend {
                // Another dimension changes only with its own lists.
                _ if self.case.is_size(slot) => {}
                _ if variable.role().is_some_and(|role| role != Role::Index) => {
                    self.follow(slot, None)
                }
                Mend::Leave => {}
                _ if !variable.axes.is_empty() => arrays.entry(id).or_default().push(slot),
                Mend::Compress if is_lone => self.lower(slot.at, self.gap.len()),
                _ => self.follow(slot, None),
            }
        }
        for (id, slots) in arrays {
            match self.mend {
                Mend::Compress => self.rank(&slots),
                _ => self.splice(id, &slots),
            }
        }
    }

    /// A reference into the gap moves to the item after it; the end of a range, to the one before.
    fn follow(&mut self, slot: &Slot, target: Option<usize>) {
        let base = self.case.base(slot);
        let Some(item) = target.or(usize::try_from(slot.value.saturating_sub(base)).ok()) else {
            return;
        };
        let item = self.heir(item);
        let traits = &self.case.analysis.traits;
        let is_end = slot
            .variable
            .is_some_and(|id| id > 0 && traits[id - 1].partner == Some(id));
        let goes_back = self.gap.contains(item) && (is_end || self.mend == Mend::Compress);
        let renumbered = (item - self.gap.before(item)) as i128 - i128::from(goes_back);
        self.edited[slot.at] = Piece::Value(renumbered + base);
    }

    /// In a permutation or a functional graph, what pointed into the gap points on past it.
    fn splice(&mut self, id: VariableId, slots: &[&Slot]) {
        let count = self.dimension.count;
        let is_own = |list: &&List| {
            matches!(list.listed, Listed::Items(own) if own == id) && list.len() == count
        };
        let list = self
            .case
            .lists_over(self.dimension)
            .find(is_own)
            .filter(|_| self.heirs.is_empty());
        let mut steps_left = count.saturating_mul(2);
        for slot in slots {
            let item_at = |at: usize| {
                usize::try_from(self.case.value(at).saturating_sub(self.case.base(slot))).ok()
            };
            let mut target = item_at(slot.at);
            while let (Some(list), Some(item), 1..) = (list, target, steps_left)
                && self.gap.contains(item)
            {
                (target, steps_left) = (item_at(list.bounds[item]), steps_left - 1);
            }
            self.follow(slot, target);
        }
    }

    fn rank(&mut self, slots: &[&Slot]) {
        let mut values: Vec<_> = slots.iter().map(|slot| slot.value).collect();
        values.sort_unstable();
        values.dedup();
        for slot in slots {
            let rank = values.partition_point(|&value| value < slot.value) as i128;
            self.edited[slot.at] = Piece::Value(rank + self.case.base(slot));
        }
    }
}

/// For a list of parents, the label of the root.
fn root_label(variable: &Variable) -> Option<i128> {
    let reference = variable.reference()?;
    matches!(reference.role, Role::Parent { .. }).then_some(reference.first)
}

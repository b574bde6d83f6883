//! Deletes items of a dimension from every list over it, and mends what pointed at them.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ops::Range;

use whittle_checkers::spec::*;

use super::case::{Candidate, Case};
use super::dimension::{Dimension, Gap};
use super::tape::{List, Slot};
use crate::spec::writer::Listed;

/// With more vertices than this that no edge touches, a graph is too sparse for a table of them.
const MAX_IDLE_VERTICES: usize = 2_000_000;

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
    case: &'b Case<'a>,
    dimension: Dimension,
    gap: &'b Gap,
    mend: Mend,
    pub edited: Vec<Piece>,
    pub is_deleted: Vec<bool>,
    /// In a tree or a graph, the vertex that each one becomes, by their old numbers.
    heirs: Vec<usize>,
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

    fn lower(&mut self, at: usize, amount: usize) {
        self.edited[at] = Piece::Value(self.case.value(at).saturating_sub(amount as i128));
    }

    fn delete(&mut self, list: &List, items: Range<usize>) {
        let end = items.end.min(list.len());
        self.is_deleted[list.span(items.start.min(end)..end)].fill(true);
    }

    /// A list of any other length than these just loses its tail, in the repair.
    fn items(&mut self, list: &List) {
        let (length, count) = (list.len(), self.dimension.count);
        let is_varied = self.mend == Mend::Compress;
        for Range { start, end } in self.gap.0.clone() {
            if length == count {
                // A square may lose one row and the opposite column.
                let is_opposite = is_varied && matches!(list.listed, Listed::Cells);
                self.delete(
                    list,
                    if is_opposite {
                        count - end..count - start
                    } else {
                        start..end
                    },
                );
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

    fn edges(&self, list: &List, graph: &Graph) -> Vec<[usize; 2]> {
        let slots = &self.case.layout().slots;
        let first = slots.partition_point(|slot| slot.at < list.bounds[0]);
        let within = slots[first..]
            .iter()
            .take_while(|slot| slot.at < list.whole().end);
        let starts = within.filter(|slot| slot.variable == Some(graph.ends[0]));
        let end = |at: usize| (self.case.value(at) - graph.first) as usize;
        starts
            .map(|slot| [end(slot.at), end(slot.at + 1)])
            .collect()
    }

    /// Drops edges, but never one that a connected graph needs.
    fn graph(&mut self, list: &List, graph: &Graph) {
        let edges = self.edges(list, graph);
        let vertices = edges
            .as_flattened()
            .iter()
            .max()
            .map_or(0, |&last| last + 1);
        let loses_vertices = list.vertices == Some(self.dimension.at);
        if vertices > MAX_IDLE_VERTICES + 2 * edges.len() {
            if !loses_vertices {
                self.items(list);
            }
            return;
        }
        if loses_vertices {
            self.heirs = self.nearest_survivors(vertices, &edges);
        }
        let merged: Vec<_> = edges
            .iter()
            .map(|edge| edge.map(|end| self.heir(end)))
            .collect();
        let is_doomed = |&edge: &usize| match merged[edge] {
            _ if !loses_vertices => self.gap.contains(edge),
            [from, _] if self.gap.contains(from) => true,
            [from, to] => {
                merged[edge] != edges[edge] && (from == to || self.mend == Mend::Compress)
            }
        };
        let (mut doomed, spared): (Vec<_>, Vec<_>) = (0..edges.len()).partition(is_doomed);
        let mut components = Components::new(vertices);
        let mut seen = HashSet::new();
        for edge in spared {
            let [from, to] = merged[edge];
            let key = if graph.rules.directed {
                [from, to]
            } else {
                [from.min(to), from.max(to)]
            };
            components.join(from, to);
            doomed.extend(
                (graph.rules.simple && !graph.rules.tree && !seen.insert(key)).then_some(edge),
            );
        }
        doomed.retain(|&edge| {
            !(graph.rules.connected && components.join(merged[edge][0], merged[edge][1]))
        });
        for &edge in &doomed {
            self.delete(list, edge..edge + 1);
        }
        if let [size] = list.sizes[..]
            && Some(size) != list.vertices
        {
            self.lower(size, doomed.len());
        }
    }

    fn heir(&self, vertex: usize) -> usize {
        self.heirs.get(vertex).copied().unwrap_or(vertex)
    }

    /// For each vertex, itself or the nearest one outside the gap, if it can reach one.
    fn nearest_survivors(&self, vertices: usize, edges: &[[usize; 2]]) -> Vec<usize> {
        let both_ways = edges
            .iter()
            .flat_map(|&[from, to]| [[from, to], [to, from]]);
        let mut inwards: Vec<_> = both_ways.filter(|&[_, to]| self.gap.contains(to)).collect();
        inwards.sort_unstable();
        let mut heirs: Vec<_> = (0..vertices).collect();
        let mut queue: VecDeque<_> = inwards
            .iter()
            .copied()
            .filter(|&[from, _]| !self.gap.contains(from))
            .collect();
        while let Some([from, to]) = queue.pop_front() {
            if heirs[to] == to {
                heirs[to] = heirs[from];
                let first = inwards.partition_point(|edge| edge[0] < to);
                queue.extend(inwards[first..].iter().take_while(|edge| edge[0] == to));
            }
        }
        heirs
    }

    /// Children of a deleted vertex go to its nearest surviving ancestor.
    fn parents(&mut self, list: &List, first: i128) {
        const UNKNOWN: usize = usize::MAX;
        let (case, gap) = (self.case, self.gap);
        let parent = |vertex: usize| (case.value(list.bounds[vertex - 1]) - first) as usize;
        let vertices = 0..=list.len();
        let root = vertices
            .clone()
            .find(|&vertex| !gap.contains(vertex))
            .unwrap_or(0);
        self.heirs = vertices
            .map(|vertex| {
                if gap.contains(vertex) {
                    UNKNOWN
                } else {
                    vertex
                }
            })
            .collect();
        self.heirs[0] = root;
        for vertex in 1..=list.len() {
            let (mut path, mut top) = (Vec::new(), vertex);
            while self.heirs[top] == UNKNOWN {
                path.push(top);
                top = parent(top);
            }
            for below in path {
                self.heirs[below] = self.heirs[top];
            }
            if gap.contains(vertex) || vertex == root {
                self.delete(list, vertex - 1..vertex);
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
    let reference = variable.number()?.reference.as_ref()?;
    matches!(reference.role, Role::Parent { .. }).then_some(reference.first)
}

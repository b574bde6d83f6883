//! When the items that matter are many and lie scattered, every large stretch holds some.
//! These passes delete by what items are, not by where they stand, and then sieve what is left.

use std::collections::HashMap;
use std::ops::Range;

use whittle_checkers::spec::{Piece, Role, Variable};

use super::structure::{MAX_DIMENSIONS, SHORT_LIST};
use super::{Pass, Shrinker};
use crate::spec::case::{Candidate, Case, Cut, Dimension, Gap, Mend, Slot};

/// An item is known by its first few values.
const KEY: usize = 4;
/// After so many single items in a row have proved needed, a sieve takes ever longer strides.
const NEEDED_IN_A_ROW: usize = 12;
/// A slice is one of these parts of its list. The best has about half of a needed item.
const SLICES: [usize; 4] = [256, 1024, 256, 64];
const SLICE_TRIES: usize = 20;
/// A shorter list is left to the passes that try everything.
const LEAST_CONCENTRATED: usize = 16;

/// An order of items, in which those that matter may lie together.
#[derive(Clone, Copy)]
enum Sorting {
    /// By the value of this column, and then by all of them.
    Column(usize),
    /// First occurrences, then second ones, and so on.
    Occurrence,
    /// The rare ones first.
    Frequency,
    /// By how often 2 divides the last value.
    Evenness,
}

/// What all the values of a variable become, so that fewer items may do the same.
#[derive(Clone, Copy)]
enum Essence {
    Highest,
    Lowest,
    Largest,
    Rising,
    Falling,
    Sorted,
    Alternating,
}

impl Shrinker<'_, '_> {
    pub(super) fn thin_long_lists(&mut self) -> Pass {
        for index in 0..MAX_DIMENSIONS {
            let is_long = |shrinker: &Self| {
                shrinker
                    .count(index)
                    .is_some_and(|count| count > SHORT_LIST)
            };
            if self.count(index).is_none() {
                break;
            }
            while is_long(self)
                && (self.delete_quarters(index)?
                    || self.delete_sorted(index)?
                    || self.tile(index)?
                    || self.concentrate(index, 2)?)
            {}
            while is_long(self) && self.sieve(index)? {}
        }
        Ok(())
    }

    pub(super) fn concentrate_lists(&mut self) -> Pass {
        (0..4).try_for_each(|index| self.concentrate(index, usize::MAX).map(drop))
    }

    fn count(&self, index: usize) -> Option<usize> {
        Some(self.best().dimensions().get(index)?.count)
    }

    /// One sweep over the list as it stands. Whether any went.
    fn delete_quarters(&mut self, index: usize) -> Pass<bool> {
        let count = self.count(index).unwrap_or(0);
        Ok(self.delete_chunks_of(index, count.div_ceil(4))? < count)
    }

    /// Goes on with each sorting for as long as it helps. Whether any did.
    fn delete_sorted(&mut self, index: usize) -> Pass<bool> {
        use Sorting::*;
        let steps = self.gate.steps();
        for sorting in [
            Column(0),
            Column(1),
            Column(2),
            Occurrence,
            Frequency,
            Evenness,
        ] {
            let mut has_helped = false;
            while let case = self.best()
                && let Some(&dimension) = case.dimensions().get(index)
                && dimension.count > SHORT_LIST
                && let Some(items) = sorting.of(&case, dimension)
            {
                // In eighths of the list. Halves are worth a try only once a quarter has gone.
                let halves = [4..8, 0..4].into_iter().filter(|_| has_helped);
                let parts = halves.chain([6..8, 0..2, 4..6, 2..4]);
                let edits: Vec<_> = parts
                    .flat_map(|part| {
                        case.mends(dimension)
                            .iter()
                            .map(move |&mend| (part.clone(), mend))
                    })
                    .collect();
                let kept = self.first(&edits, |(part, mend)| {
                    let [start, end] = [part.start, part.end].map(|it| items.len() * it / 8);
                    case.without(dimension, &Gap::of_items(&items[start..end]), *mend)
                })?;
                if kept.is_none() {
                    break;
                }
                has_helped = true;
            }
        }
        Ok(self.gate.steps() > steps)
    }

    /// Half the list, made of one short slice over and over. Where items of some hidden kind only
    /// have to be many, a slice that happens to hold one is richer than the whole.
    fn tile(&mut self, index: usize) -> Pass<bool> {
        let case = self.best();
        let Some(&dimension) = case.dimensions().get(index) else {
            return Ok(false);
        };
        let count = dimension.count;
        let lists: Vec<_> = case
            .lists_over(dimension)
            .filter(|list| list.len() == count)
            .collect();
        let may_repeat = |slot: &Slot| {
            let is_listed = lists.iter().any(|list| list.span(0..1).contains(&slot.at));
            let is_free = |it: &Variable| {
                !it.order.distinct && it.role().is_none_or(|role| role == Role::Index)
            };
            !is_listed || case.variable(slot).is_none_or(is_free)
        };
        if lists.is_empty() || lists.len() > KEY || !case.parts().slots.iter().all(may_repeat) {
            return Ok(false);
        }
        let slice = |(turn, part): (usize, usize)| {
            let (length, start) = ((count / part).max(1), count * (turn * 37 % 101) / 101);
            start..count.min(start + length)
        };
        let slices: Vec<_> = SLICES
            .into_iter()
            .cycle()
            .take(SLICE_TRIES)
            .enumerate()
            .map(slice)
            .collect();
        let gap = Gap::new(count / 2..count);
        let kept = self.first(&slices, |slice| {
            let mut cut = Cut::new(&case, dimension, &gap, Mend::Leave);
            for list in &lists {
                for (item, source) in (0..count / 2).zip(slice.clone().cycle()) {
                    let [to, from] = [item, source].map(|it| list.span(it..it + 1));
                    if to.len() == from.len() {
                        cut.edited[to].copy_from_slice(&case.pieces[from]);
                    }
                }
            }
            case.repaired(&cut.pieces())
        })?;
        Ok(kept.is_some())
    }

    /// One sweep from the last item to the first. Chunks grow when one goes and shrink when one
    /// stays, so they settle at the length that frees the most items in a run. Whether any went.
    fn sieve(&mut self, index: usize) -> Pass<bool> {
        let (mut end, mut last_kept) = (usize::MAX, None::<(usize, Mend)>);
        while let case = self.best()
            && let Some(&dimension) = case.dimensions().get(index)
        {
            let (mut chunk, mends) = match last_kept {
                Some((chunk, mend)) => (chunk + chunk.div_ceil(3), vec![mend]),
                None => (dimension.count / 8, case.mends(dimension).to_vec()),
            };
            end = end.min(dimension.count);
            let (mut edits, mut singles) = (Vec::new(), 0usize);
            while end > 0 {
                chunk = chunk.max(1);
                edits.extend(
                    mends
                        .iter()
                        .map(|&mend| (end.saturating_sub(chunk)..end, mend)),
                );
                singles += usize::from(chunk == 1);
                end = end.saturating_sub(chunk << (singles / NEEDED_IN_A_ROW).min(30));
                chunk = if last_kept.is_some() {
                    chunk * 5 / 6
                } else {
                    chunk * 3 / 5
                };
            }
            let without = |(items, mend): &(Range<usize>, Mend)| {
                case.without(dimension, &Gap::new(items.clone()), *mend)
            };
            match self.first(&edits, without)? {
                Some((items, mend)) => (end, last_kept) = (items.start, Some((items.len(), *mend))),
                None => break,
            }
        }
        Ok(last_kept.is_some())
    }

    /// Deletes one item in `part`, at least one, and makes the rest count for more: a total that
    /// takes two hundred values as they are takes a hundred at their bound.
    fn concentrate(&mut self, index: usize, part: usize) -> Pass<bool> {
        use Essence::*;
        let case = self.best();
        let is_long = |it: &Dimension| it.count >= LEAST_CONCENTRATED && case.has_items(*it);
        let Some(dimension) = case.dimensions().get(index).copied().filter(is_long) else {
            return Ok(false);
        };
        let spans: Vec<_> = case
            .lists_over(dimension)
            .map(|list| list.whole())
            .take(KEY)
            .collect();
        let mut groups = case.groups();
        groups.retain(|group| {
            group
                .iter()
                .all(|slot| spans.iter().any(|span| span.contains(&slot.at)))
        });
        groups.dedup_by_key(|group| (group[0].at, group.len()));
        let essences = [
            Highest,
            Lowest,
            Largest,
            Falling,
            Rising,
            Sorted,
            Alternating,
        ];
        let edits: Vec<_> = (groups.iter().take(KEY))
            .flat_map(|group| essences.map(|it| (group, it)))
            .collect();
        let gap = Gap::new(dimension.count - (dimension.count / part).max(1)..dimension.count);
        let kept = self.first(&edits, |(group, essence)| {
            essence.apply(Cut::new(&case, dimension, &gap, Mend::Follow), group)
        })?;
        Ok(kept.is_some())
    }
}

impl Sorting {
    /// `None` if it would tell nothing new.
    fn of(self, case: &Case, dimension: Dimension) -> Option<Vec<usize>> {
        let lists: Vec<_> = case
            .lists_over(dimension)
            .filter(|list| list.len() == dimension.count)
            .take(KEY)
            .collect();
        // A count of vertices may be far above the size of the input.
        let mut items =
            Vec::from_iter((dimension.count <= case.pieces.len()).then_some(0..dimension.count)?);
        let values = |item: usize| {
            let pieces = lists
                .iter()
                .flat_map(move |list| &case.pieces[list.span(item..item + 1)]);
            pieces.filter_map(|piece| match *piece {
                Piece::Value(value) => Some(value),
                Piece::Open | Piece::Close => None,
            })
        };
        let key = |item: usize| {
            let mut values = values(item);
            [(); KEY].map(|()| values.next().unwrap_or(0))
        };
        let width = values(0).take(KEY).count();
        let mut counts = HashMap::new();
        let mut tally = |item: usize| {
            *counts
                .entry(key(item))
                .and_modify(|count| *count += 1)
                .or_insert(1usize)
        };
        match self {
            Self::Column(column) if column < width => {
                items.sort_by_cached_key(|&item| (key(item)[column], key(item)))
            }
            Self::Occurrence => items.sort_by_cached_key(|&item| tally(item)),
            Self::Frequency => {
                let most = items.iter().map(|&item| tally(item)).max();
                most.filter(|&most| most > 1)?;
                items.sort_by_cached_key(|&item| (counts[&key(item)], key(item)));
            }
            Self::Evenness if width > 0 => {
                items.sort_by_cached_key(|&item| key(item)[width - 1].trailing_zeros())
            }
            Self::Column(_) | Self::Evenness => return None,
        }
        (!items.is_sorted()).then_some(items)
    }
}

impl Essence {
    fn apply<'a>(self, mut cut: Cut<'a, '_>, group: &[&Slot]) -> Candidate<'a> {
        let slots: Vec<_> = group
            .iter()
            .filter(|slot| !cut.is_deleted[slot.at])
            .collect();
        let mut sorted: Vec<_> = group.iter().map(|slot| slot.value).collect();
        sorted.sort_unstable();
        for (place, slot) in slots.iter().enumerate() {
            cut.edited[slot.at] = Piece::Value(match self {
                Self::Highest => slot.range.high,
                Self::Lowest => slot.range.low,
                Self::Largest => sorted[sorted.len() - 1],
                Self::Rising => slot.simplest().saturating_add(place as i128),
                Self::Falling => slot
                    .simplest()
                    .saturating_add((slots.len() - 1 - place) as i128),
                Self::Sorted => sorted[place * sorted.len() / slots.len()],
                Self::Alternating => [slot.range.low, slot.range.high][place % 2],
            });
        }
        cut.case.repaired(&cut.pieces())
    }
}

//! Edits that try to make two numbers meet that a program compared. Nothing says how they came
//! from the input, so each edit is a guess at that.

use super::Editor;
use super::values::letter_at;
use crate::spec::case::{Candidate, Case, Slot};

impl<'a> Editor<'a> {
    /// `offset` is how far past each other they are to go.
    pub(super) fn meet(&mut self, pair: [i64; 2], offset: i128) -> Candidate<'a> {
        let case = self.case.clone();
        let [mut from, mut to] = pair.map(i128::from);
        if self.stream.chance(1, 2) {
            (from, to) = (to, from);
        }
        let gap = to + offset - from;
        if self.stream.chance(2, 3)
            && let Some(changes) = (self.replace(&case, from, to + offset))
                .or_else(|| self.replace(&case, to, from + offset))
        {
            return case.with(changes);
        }
        if self.stream.chance(1, 3)
            && let Some(dimension) = self.dimension()
        {
            return self.resized(dimension, dimension.count as i128 + gap);
        }
        let column = self.column(&case)?;
        let slot = column[self.position(column.len())];
        let gap = *self.stream.pick(&[gap, gap, -gap]);
        match self.stream.below(4) {
            0 => case.with([(slot.at, slot.value.checked_mul(to)?.checked_div(from)?)]),
            1 => case.with(spread(&column, gap)),
            _ => case.with([(slot.at, slot.value.saturating_add(gap))]),
        }
    }

    /// The secant method, which needs no guess at where the numbers come from.
    pub(super) fn approach(&mut self, from: &str, distances: [u64; 2]) -> Candidate<'a> {
        let (earlier, case) = (
            Case::read(self.case.analysis, from.into())?,
            self.case.clone(),
        );
        let [far, near] = distances.map(i128::from);
        // The two may already have passed each other.
        let near = *self.stream.pick(&[near, near, -near]);
        let further = |before: i128, now: i128| {
            let step = now.checked_sub(before)?.checked_mul(near)?;
            now.checked_add(step.checked_div(far - near)?)
        };
        if earlier.pieces.len() != case.pieces.len() {
            let mut pairs = earlier.dimensions().into_iter().zip(case.dimensions());
            let (before, now) = pairs.find(|(before, now)| before.count != now.count)?;
            self.can_resize(now).then_some(())?;
            return self.resized(now, further(before.count as i128, now.count as i128)?);
        }
        let slots = case
            .parts()
            .slots
            .iter()
            .filter(|slot| case.is_plain_number(slot));
        let moved = slots.map(|slot| Some((slot.at, further(earlier.value(slot.at), slot.value)?)));
        case.with(moved.collect::<Option<Vec<_>>>()?)
    }

    /// For a number or a character that was compared as it was read, or counted from 0.
    fn replace(&mut self, case: &Case, from: i128, to: i128) -> Option<Vec<(usize, i128)>> {
        let change = |slot: &Slot| match letter_at(case, slot, from) {
            Some(letter) if letter == slot.value => Some((slot.at, letter_at(case, slot, to)?)),
            _ if !case.is_plain_number(slot) => None,
            _ if slot.value == from => Some((slot.at, to)),
            _ => (slot.among.is_some() && slot.value == from + 1).then_some((slot.at, to + 1)),
        };
        let changes: Vec<_> = case.parts().slots.iter().filter_map(change).collect();
        let one = *self.pick(&changes)?;
        Some(if self.stream.chance(1, 4) {
            changes
        } else {
            vec![one]
        })
    }
}

/// For a sum: each value takes as much of the gap as its range allows.
fn spread(slots: &[&Slot], mut gap: i128) -> Vec<(usize, i128)> {
    let take = |slot: &&Slot| {
        let value = slot.range.clamp(slot.value.saturating_add(gap));
        gap = gap.saturating_sub(value.saturating_sub(slot.value));
        (slot.at, value)
    };
    slots.iter().map(take).collect()
}

//! A fault in the arithmetic of a few numbers shows at scattered values, between which
//! bisection loses its way: `cbrt` fails at 64 and at 10^18, and hardly anywhere else.

use std::iter::successors;

use super::{Pass, Shrinker};
use crate::spec::case::{Case, Slot};
use crate::spec::interval::outwards;

/// More values than this hold one another in place, and a few alone cannot jump.
const MAX_SLOTS: usize = 5;
/// The most runs that a sweep may take.
const SWEEP: usize = 256;

impl Case<'_> {
    /// The numbers outside arrays, in an input that has little else.
    fn few_numbers(&self) -> Vec<&Slot> {
        let slots = &self.parts().slots;
        let is_single = |slot: &Slot| self.variable(slot).is_some_and(|it| it.axes.is_empty());
        let numbers = slots.iter().filter(|_| slots.len() <= MAX_SLOTS);
        numbers
            .filter(|slot| self.is_plain_number(slot) && is_single(slot))
            .collect()
    }
}

impl Shrinker<'_, '_> {
    /// Tries every combination of small values: `19 180 181` is no step from `3 4 5`.
    pub(super) fn sweep_small_values(&mut self) -> Pass {
        let case = self.best();
        let numbers = case.few_numbers();
        let fits = |side: &usize| side.pow(numbers.len() as u32) <= SWEEP;
        let side = (1..=SWEEP).take_while(fits).last().unwrap_or(1);
        let mut edits = vec![Vec::new()];
        for slot in numbers {
            let values = || outwards(slot.range, slot.simplest()).take(side);
            let extended = |edit: &Vec<_>, value| [edit, &[(slot.at, value)][..]].concat();
            edits = (edits.iter())
                .flat_map(|edit| values().map(move |value| extended(edit, value)))
                .collect();
        }
        self.first(&edits, |edit| case.with(edit.iter().copied()))
            .map(drop)
    }

    /// Tries each number at the large values where such faults begin, lowest first.
    pub(super) fn try_thresholds(&mut self) -> Pass {
        let case = self.best();
        let mut edits = Vec::new();
        for slot in case.few_numbers() {
            edits.extend(thresholds(slot).into_iter().map(|value| (slot.at, value)));
        }
        self.first(&edits, |&edit| case.with([edit])).map(drop)
    }
}

/// The thresholds between the slot's simplest value and its own, the simplest first.
fn thresholds(slot: &Slot) -> Vec<i128> {
    let powers = |base| successors(Some(base), move |power: &i128| power.checked_mul(base));
    let round = powers(2).chain(powers(10));
    // Where a rounded square root first goes wrong.
    let squares = powers(2).map_while(|power| (power + 1).checked_pow(2));
    let near = round.chain(squares).flat_map(|it| [it - 1, it, it + 1]);
    let [floor, ceiling] = [slot.simplest(), slot.value].map(i128::saturating_abs);
    let mut sizes: Vec<_> = near.filter(|&it| floor < it && it < ceiling).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let sign = slot.value.signum();
    sizes.iter().map(|size| size * sign).collect()
}

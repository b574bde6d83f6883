//! A fault in the arithmetic of a few numbers shows at scattered values, between which
//! bisection loses its way: `cbrt` fails at 64 and at 10^18, and hardly anywhere else.

use std::iter::successors;

use super::values::Effort;
use super::{Pass, Shrinker};
use crate::spec::case::{Case, Slot};
use crate::spec::interval::outwards;

/// More values than this hold one another in place, and a few alone cannot jump.
const MAX_SLOTS: usize = 5;
/// The most runs that a sweep may take.
const SWEEP: usize = 256;
/// A single number no further than this from its simplest value tries all that are simpler.
const WHOLE_SCAN: usize = 10_000;
/// One further away tries so many just below it, and twice as many of the simplest.
const PARTIAL_SCAN: usize = 512;
/// Where failures are dense, chance can look like a threshold. So many below it tell the two apart.
const GLANCE: usize = 40;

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

    /// Failures that lie far apart, such as one in each 97, give bisection nothing to hold.
    pub(super) fn scan_single_number(&mut self) -> Pass {
        let case = self.best();
        let numbers = case.few_numbers();
        let [slot] = numbers[..] else {
            return Ok(());
        };
        let (value, simplest) = (slot.value, slot.simplest());
        let set = |&value: &i128| case.with([(slot.at, value)]);
        let distance = value.abs_diff(simplest);
        let is_near = distance <= WHOLE_SCAN as u128;
        let is_threshold = self.bisected_at == Some(self.gate.steps());
        if is_threshold || !is_near {
            let reach = if is_threshold { GLANCE } else { PARTIAL_SCAN };
            let reach = distance.min(reach as u128) as i128;
            let below = (1..=reach).map(|step| value - step * value.signum());
            if let Some(&next) = self.first(&Vec::from_iter(below), set)? {
                // The same step may well lead on.
                let (step, steps) = (value - next, (next - simplest) / (value - next));
                return self.descend(steps, Effort::Thorough, |left| {
                    set(&(next - (steps - left) * step))
                });
            }
        }
        if is_threshold {
            return Ok(());
        }
        let simpler = outwards(slot.range, simplest).take_while(|&it| it != value);
        let values = simpler.take(if is_near {
            usize::MAX
        } else {
            2 * PARTIAL_SCAN
        });
        self.first(&Vec::from_iter(values), set).map(drop)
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

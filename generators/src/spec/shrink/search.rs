//! When no small edit helps: looks for a smaller failing input further afield.
//! The searches depend on the best case alone, so shrinking a result again changes nothing.

use std::collections::HashSet;

use whittle_checkers::spec::Piece;

use crate::spec::case::{Candidate, Case, Cut, Dimension, Gap, Mend, Slot};

use super::{Pass, Shrinker};
use crate::Stream;
use crate::spec::aim::{Aim, by_digits, in_rotation};
use crate::spec::build::build_within;
use crate::spec::interval::Interval;

use crate::spec::measure;
use crate::spec::strategy::{ROTATION, Tier};

/// The most runs that each search may take.
const NEAR_RUNS: usize = 200;
const FRESH_RUNS: usize = 300;
/// How many candidates are made for each run; most are no smaller, or come twice.
const DRAWS_PER_RUN: usize = 10;
/// Large candidates use a search up sooner.
const MAX_BYTES: usize = 4_000_000;
const MAX_NEAR_SLOTS: usize = 120;

impl<'a> Shrinker<'a, '_> {
    /// `draw` gives a candidate for each seed, until it gives up.
    fn offer_smaller(
        &mut self,
        runs: usize,
        draw: impl FnMut(u64) -> Option<Candidate<'a>>,
    ) -> Pass {
        let size = self.best().size();
        let mut seen = HashSet::new();
        let mut bytes = 0;
        let drawn = (0..(runs * DRAWS_PER_RUN) as u64).map_while(draw).flatten();
        let affordable = drawn.take_while(|case| {
            bytes += case.text.len();
            bytes < MAX_BYTES
        });
        let smaller =
            affordable.filter(|case| case.size() < size && seen.insert(case.text.clone()));
        self.gate.offer_first(smaller.take(runs)).map(drop)
    }

    /// Deletes an item and makes up for it: what `5 5 5` overflows, `9 9` may too.
    pub(super) fn search_near(&mut self) -> Pass {
        let case = self.best();
        if case.parts().slots.len() > MAX_NEAR_SLOTS {
            return Ok(());
        }
        let mut dimensions = case.dimensions();
        dimensions.retain(|&dimension| {
            let can_fall = || {
                let cut = case.without(dimension, &Gap::new(0..1), Mend::Follow);
                cut.is_none_or(|cut| cut.size() < case.size())
            };
            dimension.count > 0 && case.has_items(dimension) && can_fall()
        });
        let runs = if dimensions.is_empty() { 0 } else { NEAR_RUNS };
        self.offer_smaller(runs, |seed| {
            let stream = &mut Stream::new("spec neighbours", seed);
            Some(neighbour(&case, *stream.pick(&dimensions), stream))
        })
    }

    /// Generates inputs of every smaller size.
    pub(super) fn search_fresh(&mut self) -> Pass {
        let case = self.best();
        let analysis = case.analysis;
        let (Ok(observed), 1..) = (analysis.spec.validate(&case.text), analysis.largest()) else {
            return Ok(());
        };
        let largest = i128::from(measure::measure(analysis, &observed).scale.size);
        self.offer_smaller(FRESH_RUNS, |seed| {
            let mut stream = Stream::new("spec shrinking", seed);
            let size = match stream.below(4) {
                0 => by_digits(&mut stream, 1, largest),
                1 => stream.integer(1, largest.min(8) + 1),
                _ => (largest.min(12) - stream.integer(0, 1)).max(1),
            };
            let allowed = Interval::new(0, size + i128::from(stream.chance(1, 3)));
            let style = in_rotation(analysis, &ROTATION, seed);
            let tier = Tier::Between(size, size);
            let aim = Aim::draw(analysis, style, tier, allowed, &mut stream);
            let text = build_within(analysis, aim, stream, 30 * case.pieces.len() + 100).ok()?;
            Some(text.and_then(|text| Case::read(analysis, text)))
        })
    }
}

fn neighbour<'a>(case: &Case<'a>, dimension: Dimension, stream: &mut Stream) -> Candidate<'a> {
    let item = stream.index(dimension.count);
    let gap = Gap::new(item..item + 1);
    let mut cut = Cut::new(case, dimension, &gap, *stream.pick(case.mends(dimension)));
    let slots = case.parts().slots.iter().filter(|slot| !case.is_size(slot));
    let (gone, kept): (Vec<_>, Vec<_>) = slots.partition(|slot| cut.is_deleted[slot.at]);
    let kind = stream.below(10);
    if !kept.is_empty() && kind < 8 {
        for _ in 0..*stream.pick(&[1, 1, 1, 2, 2, 3]) {
            compensate(&mut cut.edited, &gone, &kept, stream);
        }
    }
    let smaller = case.repaired(&cut.pieces())?;
    if kind < 7 {
        return Some(smaller);
    }
    // Sizes that must fall together, or items that must change places.
    let dimensions = smaller.dimensions();
    let other = *dimensions.get(stream.index(dimensions.len().max(1)))?;
    let item = stream.index(other.count.max(1));
    match kind {
        7 | 8 if item < other.count => {
            let mend = *stream.pick(smaller.mends(other));
            smaller.without(other, &Gap::new(item..item + 1), mend)
        }
        _ if item > 0 => smaller.swapped(other, (stream.index(item), item)),
        _ => None,
    }
}

/// Changes one kept value, or all of one variable.
fn compensate(pieces: &mut [Piece], gone: &[&Slot], kept: &[&Slot], stream: &mut Stream) {
    let slot = *stream.pick(kept);
    let alike: Vec<_> = gone
        .iter()
        .filter(|other| other.variable == slot.variable)
        .copied()
        .collect();
    let lost = [&alike[..], gone]
        .into_iter()
        .find(|slots| !slots.is_empty())
        .unwrap_or(kept);
    let (lost, other) = (stream.pick(lost).value, stream.pick(kept).value);
    let (kind, step) = (stream.below(12), *stream.pick(&[1, 1, 2, 3]));
    let is_for_all = stream.chance(1, 4);
    let is_target =
        |other: &&&Slot| other.at == slot.at || (is_for_all && other.variable == slot.variable);
    for target in kept.iter().filter(is_target) {
        let Piece::Value(value) = &mut pieces[target.at] else {
            continue;
        };
        *value = match kind {
            0 | 1 => value.saturating_add(lost),
            2 => value.saturating_sub(lost),
            3 => lost,
            4 => other,
            5 | 6 => target.range.high,
            7 => target.range.low,
            8 => value.saturating_mul(step + 1),
            9 => value.saturating_sub(step),
            _ => value.saturating_add(step),
        };
    }
}

//! Passes that move values towards 0, alone and together.

use std::collections::BTreeMap;
use std::iter::successors;

use whittle_checkers::spec::Role;

use super::structure::PAIRED_LIST;
use super::{Pass, Shrinker};
use crate::spec::case::{Candidate, Case, Slot};

/// With more values than this to simplify, only the first few are taken one by one.
const FEW_SLOTS: usize = 300;
const MAX_GROUPS: usize = 24;
const MAX_LEVELS: usize = 12;
const MAX_PAIRS: usize = 60;
/// So many failures in one bisection are no chance.
const LONG_BISECTION: usize = 4;

/// How many amounts [`Shrinker::descend`] tries before it gives up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Quick,
    Thorough,
}

impl Case<'_> {
    /// The slots that can change without changing a length or an edge.
    fn contents(&self) -> Vec<&Slot> {
        let is_content = |slot: &&Slot| {
            let is_loose = self
                .variable(slot)
                .is_some_and(|variable| variable.role() != Some(Role::Edge));
            is_loose && !self.is_size(slot)
        };
        self.parts().slots.iter().filter(is_content).collect()
    }

    /// The numbers that are not positions, all together; all symbols; then each variable's contents.
    pub(super) fn groups(&self) -> Vec<Vec<&Slot>> {
        let (mut values, mut symbols) = (Vec::new(), Vec::new());
        let mut by_variable: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for slot in self.contents() {
            by_variable.entry(slot.variable).or_default().push(slot);
            if !self.is_plain_number(slot) {
                symbols.push(slot);
            } else if slot.variable.is_some_and(|id| self.analysis.is_value(id)) {
                values.push(slot);
            }
        }
        let groups = [values, symbols]
            .into_iter()
            .chain(by_variable.into_values());
        groups
            .filter(|group| group.len() > 1)
            .take(MAX_GROUPS)
            .collect()
    }
}

fn reset<'a>(case: &Case<'a>, slots: &[&Slot]) -> Candidate<'a> {
    case.with(slots.iter().map(|slot| (slot.at, slot.simplest().min(0))))
}

/// The different values of a group, rising.
fn levels(group: &[&Slot]) -> Vec<i128> {
    let mut values: Vec<_> = group.iter().map(|slot| slot.value).collect();
    values.sort_unstable();
    values.dedup();
    values
}

impl<'a> Shrinker<'a, '_> {
    /// Sets whole stretches to their simplest values.
    pub(super) fn reset_blocks(&mut self) -> Pass {
        self.reset_groups()?;
        let count = self.best().contents().len();
        for parts in [2, 4, 8, 16].into_iter().filter(|parts| parts * 4 <= count) {
            for part in 0..parts {
                let case = self.best();
                let contents = case.contents();
                let [start, end] = [part, part + 1].map(|part| contents.len() * part / parts);
                self.offer(reset(&case, &contents[start..end]))?;
            }
        }
        Ok(())
    }

    fn reset_groups(&mut self) -> Pass {
        self.for_each_group(|shrinker, case, group| shrinker.offer(reset(case, group)).map(drop))
    }

    /// The few edits of values that are worth a slow run each.
    pub(super) fn simplify_groups(&mut self) -> Pass {
        self.reset_groups()?;
        self.replace_by_ranks()
    }

    fn for_each_group(
        &mut self,
        mut pass: impl FnMut(&mut Self, &Case<'a>, &[&Slot]) -> Pass,
    ) -> Pass {
        for index in 0..MAX_GROUPS {
            let case = self.best();
            match case.groups().get(index) {
                Some(group) => pass(self, &case, group)?,
                None => break,
            }
        }
        Ok(())
    }

    /// Keeps only the order of values, or that and their signs: `70 -9 500` becomes `1 -1 2`.
    pub(super) fn replace_by_ranks(&mut self) -> Pass {
        self.for_each_group(|shrinker, case, group| {
            let values = levels(group);
            let rank = |value: i128| values.partition_point(|&other| other < value) as i128;
            let lowest = group.iter().map(|slot| slot.simplest()).min().unwrap_or(0);
            let ranked = |value: i128, keeps_signs: bool| match keeps_signs {
                false => lowest.saturating_add(rank(value)),
                true if value > 0 => lowest.max(1).saturating_add(rank(value) - rank(1)),
                true => rank(value) - rank(0),
            };
            let edit = |&keeps_signs: &bool| {
                case.with(
                    group
                        .iter()
                        .map(|slot| (slot.at, ranked(slot.value, keeps_signs))),
                )
            };
            shrinker.first(&[false, true], edit).map(drop)
        })
    }

    /// A hundred values that only need to be there would take thousands of exchanges.
    pub(super) fn sort_groups(&mut self) -> Pass {
        self.for_each_group(|shrinker, case, group| {
            if group.len() <= PAIRED_LIST {
                return Ok(());
            }
            let mut values: Vec<_> = group.iter().map(|slot| slot.value).collect();
            values.sort_unstable_by_key(|&value| (value.unsigned_abs(), value < 0));
            let sorted = case.with(group.iter().map(|slot| slot.at).zip(values));
            shrinker.offer(sorted).map(drop)
        })
    }

    /// Scales a group down, which keeps ratios, and so the choices of a greedy program.
    pub(super) fn scale_groups(&mut self) -> Pass {
        self.for_each_group(|shrinker, case, group| {
            let largest = group
                .iter()
                .map(|slot| slot.value.saturating_abs())
                .max()
                .unwrap_or(0);
            if largest < 8 || !case.is_plain_number(group[0]) {
                return Ok(());
            }
            let divisors = successors(Some(largest / 4), |divisor| {
                Some(divisor / 4).filter(|&next| next > 2)
            });
            let divisors: Vec<_> = divisors
                .step_by(1 + largest.ilog2() as usize / 12)
                .chain([3, 2])
                .collect();
            let edit = |&divisor: &i128| {
                let rounded = |value: i128| value / divisor + value % divisor / (divisor / 2 + 1);
                case.with(group.iter().map(|slot| (slot.at, rounded(slot.value))))
            };
            shrinker.first(&divisors, edit).map(drop)
        })
    }

    /// Lowers a value together with all those beyond it, which keeps their differences,
    /// or with all those that equal it.
    pub(super) fn lower_together(&mut self) -> Pass {
        let steps = (0..MAX_LEVELS).flat_map(|level| [(level, true), (level, false)]);
        for index in 0..self.best().groups().len() {
            for (level, takes_beyond) in steps.clone() {
                let case = self.best();
                let group = case.groups().into_iter().nth(index).unwrap_or_default();
                let mut values = levels(&group);
                values.sort_by_key(|value| value.unsigned_abs());
                match values.get(level) {
                    Some(&value) if case.is_plain_number(group[0]) => {
                        self.lower_level(&case, &group, value, takes_beyond)?
                    }
                    Some(&value) => self.replace_symbol(&case, &group, value, takes_beyond)?,
                    None => break,
                }
            }
        }
        Ok(())
    }

    fn lower_level(
        &mut self,
        case: &Case<'a>,
        group: &[&Slot],
        value: i128,
        takes_beyond: bool,
    ) -> Pass {
        let is_moved = |slot: &&&Slot| {
            slot.value == value || (takes_beyond && slot.value.cmp(&value) == value.cmp(&0))
        };
        let moved: Vec<_> = group.iter().filter(is_moved).collect();
        let floors = moved
            .iter()
            .filter(|slot| slot.value == value)
            .filter_map(|slot| slot.variable);
        let offsets =
            floors.map(|id| value.saturating_sub(case.analysis.traits[id].range.clamp(0)));
        let distance = offsets
            .map(i128::saturating_abs)
            .min()
            .filter(|_| moved.len() > 1);
        let distance = distance.unwrap_or(0);
        self.descend(distance, Effort::Quick, |left| {
            let step = (distance - left) * value.signum();
            case.with(moved.iter().map(|slot| (slot.at, slot.value - step)))
        })
    }

    /// Puts an early letter for a later one throughout. An exchange turns `bab` into `aba`.
    fn replace_symbol(
        &mut self,
        case: &Case<'a>,
        group: &[&Slot],
        symbol: i128,
        is_exchange: bool,
    ) -> Pass {
        let earlier: Vec<_> = (0..symbol.min(4)).collect();
        let edit = |&other: &i128| {
            let changed = group
                .iter()
                .filter(|slot| slot.value == symbol || (is_exchange && slot.value == other));
            case.with(changed.map(|slot| (slot.at, symbol + other - slot.value)))
        };
        self.first(&earlier, edit).map(drop)
    }

    pub(super) fn lower_each(&mut self) -> Pass {
        let is_open = |slot: &&Slot| slot.value != slot.simplest() || slot.variable.is_none();
        let open = self.best().parts().slots.iter().filter(is_open).count();
        let is_brief = open > FEW_SLOTS || self.gate.is_coarse();
        let mut after = None;
        for _ in 0..if is_brief { 4 } else { 2 * FEW_SLOTS } {
            let case = self.best();
            let mut slots = case.parts().slots.iter().filter(is_open);
            let Some(slot) = slots.find(|slot| Some(slot.at) > after) else {
                break;
            };
            after = Some(slot.at);
            let is_single = case
                .variable(slot)
                .is_some_and(|variable| variable.axes.is_empty());
            if !is_brief || (is_single && case.is_plain_number(slot)) {
                self.lower_slot(&case, slot)?;
            }
        }
        Ok(())
    }

    fn lower_slot(&mut self, case: &Case<'a>, slot: &Slot) -> Pass {
        let (simplest, value) = (slot.simplest(), slot.value);
        let set = |&value: &i128| {
            slot.range
                .contains(value)
                .then(|| case.with([(slot.at, value)]))?
        };
        // A later alternative may be a shorter one.
        if slot.variable.is_none() {
            let alternatives: Vec<_> = (0..=slot.range.high).collect();
            return self.first(&alternatives, set).map(drop);
        }
        let tries = if case.parts().slots.len() <= 3 { 12 } else { 2 };
        let simple = (0..=tries)
            .flat_map(|step| [simplest.saturating_add(step), simplest.saturating_sub(step)]);
        let probes: Vec<_> = simple.chain([value.saturating_neg()]).collect();
        if !self.gate.is_coarse() && self.first(&probes, set)?.is_some() {
            return Ok(());
        }
        let (offset, steps) = (value - simplest, self.gate.steps());
        self.descend(offset.saturating_abs(), Effort::Thorough, |left| {
            set(&(simplest + offset.signum() * left))
        })?;
        if self.gate.steps() == steps && !self.gate.is_coarse() && case.is_plain_number(slot) {
            self.first(&quotients(value), set)?;
        }
        Ok(())
    }

    /// For two values: exchanges them, moves an amount from the first to the second, or lowers both.
    pub(super) fn move_pairs(&mut self) -> Pass {
        for (index, direction) in
            (0..MAX_PAIRS).flat_map(|index| [0, 1, -1].map(|direction| (index, direction)))
        {
            let case = self.best();
            let Some((left, right)) = pairs(&case).nth(index) else {
                break;
            };
            if direction == 0 {
                self.offer(case.with([(left.at, right.value), (right.at, left.value)]))?;
            } else if let Some(id) = right.variable.filter(|_| case.is_plain_number(right)) {
                let offset = left.value - left.simplest();
                let way = direction * offset.signum();
                // The slot's own bounds may move with the first value; the variable's do not.
                let range = case.analysis.traits[id].range;
                let room = if way > 0 { range.high } else { range.low }.saturating_sub(right.value);
                let distance = offset.saturating_abs().min(room.saturating_abs());
                self.descend(distance, Effort::Quick, |rest| {
                    let step = distance - rest;
                    case.with([
                        (left.at, left.value - step * offset.signum()),
                        (right.at, right.value + step * way),
                    ])
                })?;
            }
        }
        Ok(())
    }

    /// Seeks the least amount below `distance` whose edit still fails.
    pub(super) fn descend(
        &mut self,
        distance: i128,
        effort: Effort,
        edit: impl Fn(i128) -> Candidate<'a>,
    ) -> Pass {
        let (is_coarse, steps) = (self.gate.is_coarse(), self.gate.steps());
        let mut probes = vec![0, distance / 2, distance - 1];
        if effort == Effort::Thorough && distance > 0 {
            // Dropping the top digit or bit keeps a remainder; dividing keeps other factors.
            probes.push(distance % 10i128.pow(distance.ilog10()));
            probes.push(distance - (1 << distance.ilog2()));
            probes.extend([10, 3].map(|divisor| distance / divisor));
            probes.extend([4, 16].map(|part| distance - distance / part));
            probes.extend((2..=4).map(|step| distance - step));
        }
        probes.retain(|&probe| {
            (0..distance).contains(&probe) && (!is_coarse || probe == distance / 2)
        });
        probes.sort_unstable();
        probes.dedup();
        let Some(&(mut failing)) = self.first(&probes, |&probe| edit(probe))? else {
            return Ok(());
        };
        let mut passing = probes
            .into_iter()
            .rfind(|&probe| probe < failing)
            .unwrap_or(0);
        while failing - passing > if is_coarse { failing / 16 + 1 } else { 1 } {
            // By digits first: most failures need only small values.
            let middle = match failing / 8 > passing + 1 {
                true => (failing.isqrt() * (passing + 1).isqrt()).max(passing + 1),
                false => passing.midpoint(failing),
            };
            match self.offer(edit(middle))? {
                true => failing = middle,
                false => passing = middle,
            }
        }
        self.bisected_at = Some(self.gate.steps()).filter(|&now| now >= steps + LONG_BISECTION);
        Ok(())
    }
}

/// The value without its large prime factors, and without each small one:
/// a failure that rests on divisibility survives the loss of some.
fn quotients(value: i128) -> Vec<i128> {
    let (mut rest, mut quotients) = (value, Vec::new());
    for factor in 2..200 {
        quotients.extend((rest % factor == 0).then(|| value / factor));
        while rest != 0 && rest % factor == 0 {
            rest /= factor;
        }
    }
    quotients.extend(value.checked_div(rest.saturating_abs()));
    quotients.sort_unstable_by_key(|quotient| quotient.unsigned_abs());
    quotients.dedup();
    quotients
}

/// Pairs whose first value can still fall, the nearest neighbours first.
fn pairs<'b>(case: &'b Case) -> impl Iterator<Item = (&'b Slot, &'b Slot)> {
    let slots = case.parts().slots.iter();
    let slots: Vec<_> = slots
        .filter(|slot| slot.variable.is_some() && !case.is_size(slot))
        .collect();
    let count = if slots.len() <= FEW_SLOTS {
        slots.len()
    } else {
        0
    };
    let positions = (1..count)
        .flat_map(move |distance| (distance..count).map(move |right| (right - distance, right)));
    positions
        .map(move |(left, right)| (slots[left], slots[right]))
        .filter(|(left, right)| {
            let are_numbers = case.is_plain_number(left) && case.is_plain_number(right);
            let is_value = |slot: &Slot| slot.variable.is_some_and(|id| case.analysis.is_value(id));
            let is_alike = left.variable == right.variable
                || (are_numbers && is_value(left) == is_value(right));
            is_alike && left.value != left.simplest()
        })
}

//! Edits of all the values of one variable, or of a stretch of them.

use std::iter::successors;
use std::ops::Range;

use whittle_checkers::spec::*;

use super::Editor;
use crate::spec::aim::{by_digits, reach};
use crate::spec::build::{Arrangement, Sampler, disturb};
use crate::spec::case::{Candidate, Case, Slot};
use crate::spec::strategy::MIXED;

impl<'a> Editor<'a> {
    pub(super) fn edit_a_column(&mut self) -> Candidate<'a> {
        let case = self.case.clone();
        if self.stream.chance(1, 10) {
            return self.move_all_numbers(&case);
        }
        let column = self.column(&case)?;
        let slots = &column[self.stretch(column.len())];
        let mut values = self.new_values(&case, slots)?;
        // The repair would flatten whatever is out of order.
        match case.variable(slots[0]).and_then(|it| it.order.direction) {
            Some(Direction::Rising) => values.sort_unstable(),
            Some(Direction::Falling) => values.sort_unstable_by(|a, b| b.cmp(a)),
            None => {}
        }
        case.with(slots.iter().map(|slot| slot.at).zip(values))
    }

    /// Not empty, and most often the whole.
    pub(super) fn stretch(&mut self, length: usize) -> Range<usize> {
        let [one, other] = [self.stream.index(length), self.stream.index(length)];
        match self.stream.below(6) {
            0..3 => 0..length,
            3 => *self.stream.pick(&[0, one])..*self.stream.pick(&[one + 1, length]),
            _ => one.min(other)..one.max(other) + 1,
        }
    }

    /// There may be fewer than the slots.
    fn new_values(&mut self, case: &Case, slots: &[&Slot]) -> Option<Vec<i128>> {
        let mut values: Vec<_> = slots.iter().map(|slot| slot.value).collect();
        let model = *self.stream.pick(slots);
        let wish = model.range.clamp(self.wish(model));
        let each =
            |change: &dyn Fn(i128) -> i128| slots.iter().map(|it| change(it.value)).collect();
        match self.stream.below(15) {
            0 => return Some(slots.iter().map(|slot| slot.range.high).collect()),
            1 => return Some(slots.iter().map(|slot| slot.range.low).collect()),
            2 => values.fill(wish),
            3 => values = each(&|it| if it == model.value { wish } else { it }),
            4 => values = each(&|it| it.saturating_add(wish.saturating_sub(model.value))),
            5 => {
                let factor = self.factor(slots.iter().copied());
                values = each(&|it| it.saturating_mul(factor));
            }
            6 | 7 => values = self.redrawn(slots),
            8 | 9 => (self.stream.pick(&Arrangement::ORDERLY)).apply(&mut values, &mut self.stream),
            10 => disturb(&mut values, &mut self.stream),
            11 => {
                let palette = [wish, model.value, self.wish(model)];
                let colours = &palette[..self.stream.between(2, 3)];
                values.fill_with(|| *self.stream.pick(colours));
            }
            12 => {
                let other = self.column(case)?;
                values = other.iter().map(|slot| slot.value).collect();
                if self.stream.chance(1, 3) {
                    values.reverse();
                }
            }
            _ => values = self.sequence(model, wish, slots.len()),
        }
        Some(values)
    }

    fn redrawn(&mut self, slots: &[&Slot]) -> Vec<i128> {
        let stream = &mut self.stream;
        let (mode, magnitude) = (*stream.pick(MIXED.modes), *stream.pick(MIXED.magnitudes));
        let reach = reach(magnitude, slots.len() as i128, false, stream);
        let mut sampler = Sampler::new(mode, reach, stream);
        let draw = |slot: &&Slot| sampler.draw(stream, slot.range, &[]);
        slots.iter().map(draw).collect()
    }

    /// Each term follows from the last one, or from the sum of all so far.
    fn sequence(&mut self, model: &Slot, wish: i128, length: usize) -> Vec<i128> {
        let first = *self
            .stream
            .pick(&[wish, model.value, 1, 1, model.range.low]);
        let spacing = model.range.count() / length as i128;
        let step = *self.stream.pick(&[1, 1, -1, 2, wish, spacing]);
        let (rule, slack) = (self.stream.below(8), self.off_by_one(0));
        let terms = successors(Some([0i128, first, first]), |&[before, last, sum]| {
            let next = match rule {
                0..4 => last.saturating_add(step),
                4 | 5 => last.saturating_mul(2).saturating_add(slack),
                6 => last.saturating_add(before.max(1)),
                _ => sum.saturating_add(slack),
            };
            Some([last, next, sum.saturating_add(next)])
        });
        let mut values: Vec<_> = terms.map(|[_, term, _]| term).take(length).collect();
        if self.stream.chance(1, 4) {
            values.reverse();
        }
        values
    }

    /// Keeps what the numbers are to each other, and takes them to where they overflow or lose
    /// precision.
    fn move_all_numbers(&mut self, case: &Case<'a>) -> Candidate<'a> {
        let is_value = |slot: &&Slot| slot.variable.is_some_and(|id| case.analysis.is_value(id));
        let slots = case.parts().slots.iter().filter(is_value);
        let room = |slot: &Slot| top(case, slot).saturating_sub(slot.value);
        let (factor, shift) = match self.stream.chance(2, 3) {
            true => (self.factor(slots.clone()), 0),
            false => (1, slots.clone().map(room).min()?),
        };
        let moved = |value: i128| value.saturating_mul(factor).saturating_add(shift);
        case.with(slots.map(|slot| (slot.at, moved(slot.value))))
    }

    /// One that these values can all be multiplied by.
    fn factor<'s>(&mut self, slots: impl Iterator<Item = &'s Slot>) -> i128 {
        let room = |slot: &Slot| top(&self.case, slot) / slot.value.saturating_abs().max(1);
        let most = slots.map(room).min().unwrap_or(1).max(2);
        let any = by_digits(&mut self.stream, 2, most);
        let hint = self.hint().filter(|&hint| hint <= most).unwrap_or(any);
        *self.stream.pick(&[most, most, any, hint, 2, -1])
    }
}

/// How high the variable can go, once those that bound it have moved too.
fn top(case: &Case, slot: &Slot) -> i128 {
    let traits = slot.variable.map(|id| &case.analysis.traits[id]);
    traits.map_or(slot.range, |traits| traits.range).high
}

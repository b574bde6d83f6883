//! Edits of single values, and the values worth trying.

use whittle_checkers::spec::*;

use super::Editor;
use crate::spec::aim::by_digits;
use crate::spec::build::Sampler;
use crate::spec::case::{Candidate, Case, Slot};
use crate::spec::strategy::LONE_MODES;

impl<'a> Editor<'a> {
    pub(super) fn edit_values(&mut self) -> Candidate<'a> {
        let case = self.case.clone();
        let column = self.column(&case)?;
        let position = self.position(column.len());
        let slot = column[position];
        let wish = slot.range.clamp(self.wish(slot));
        let step = wish.saturating_sub(slot.value);
        let slots = &case.parts().slots;
        let numbers = slots.iter().filter(|it| case.is_plain_number(it));
        match self.stream.below(12) {
            // Equal values stay equal.
            0 if case.is_plain_number(slot) => {
                let equals = numbers.filter(|it| it.value == slot.value);
                case.with(equals.map(|it| (it.at, wish)))
            }
            // The sum, or the difference, of two values stays.
            1 | 2 => {
                let numbers: Vec<_> = numbers.collect();
                let other = match column.len() > 1 && self.stream.chance(2, 3) {
                    true => *self.stream.pick(&column),
                    false => *self.pick(&numbers)?,
                };
                let moved = match self.stream.chance(1, 2) {
                    true => other.value.saturating_add(step),
                    false => other.value.saturating_sub(step),
                };
                case.with([(other.at, moved), (slot.at, wish)])
            }
            3 => case.with([(slot.at, wish), (column.get(position + 1)?.at, wish)]),
            // A target or a limit is often met exactly by the answer to the rest.
            4 => case.with([(slot.at, self.aggregate(&case)?)]),
            _ => case.with([(slot.at, wish)]),
        }
    }

    /// As a size, a single value or a whole column.
    pub(super) fn plant(&mut self, number: i128) -> Candidate<'a> {
        let case = self.case.clone();
        if number <= self.largest as i128
            && self.stream.chance(1, 2)
            && let Some(dimension) = self.dimension()
        {
            return self.resized(dimension, number);
        }
        let column = self.column(&case)?;
        let slot = column[self.position(column.len())];
        let value = number.checked_mul(self.unit(slot))?;
        (case.is_plain_number(slot) && slot.range.contains(value)).then_some(())?;
        match self.stream.chance(1, 4) {
            true => case.with(column.iter().map(|slot| (slot.at, value))),
            false => case.with([(slot.at, value)]),
        }
    }

    /// It may lie outside the slot's range.
    pub(super) fn wish(&mut self, slot: &Slot) -> i128 {
        let Interval { low, high } = slot.range;
        let is_number = self.case.is_plain_number(slot) || self.case.is_size(slot);
        let wish = match is_number && slot.range.count() > 4 {
            true => self.number_for(slot),
            false => self.symbol_for(slot),
        };
        wish.filter(|&wish| slot.range.contains(wish))
            .unwrap_or_else(|| match self.stream.below(4) {
                0 => *self.stream.pick(&[low, high]),
                1 => self.stream.integer(low, high),
                _ => self.nudged(slot.value),
            })
    }

    fn symbol_for(&mut self, slot: &Slot) -> Option<i128> {
        let case = self.case.clone();
        match self.stream.below(4) {
            0 => {
                let word = self.pick(&self.hints.words)?;
                let letter = *self.pick(word.as_bytes())?;
                letter_at(&case, slot, letter.into())
            }
            1 | 2 => Some(self.stream.pick(&case.parts().slots).value),
            _ => Some(self.stream.integer(slot.range.low, slot.range.high)),
        }
    }

    fn number_for(&mut self, slot: &Slot) -> Option<i128> {
        let Interval { low, high } = slot.range;
        let value = slot.value;
        let exact = match self.stream.below(20) {
            0 | 1 => *self.stream.pick(&[low, high, high, low.midpoint(high), 0]),
            2..6 => return Some(self.nudged(value)),
            6..9 => self.hint()?.checked_mul(self.unit(slot))?,
            9 | 10 => self.made_of_a_hint(value)?,
            11..14 => self.other_number()?,
            14 | 15 => {
                let [first, second] = [self.other_number()?, self.other_number()?];
                self.combined(first, second)?
            }
            16 => {
                let factor = *self.stream.pick(&[2, 2, 3, 10, -1, value]);
                return self.combined(value, factor);
            }
            17 => return self.with_a_digit_changed(value),
            _ => {
                let mode = *self.stream.pick(&LONE_MODES);
                let reach = by_digits(&mut self.stream, 1, slot.range.magnitude());
                let reach = *self.stream.pick(&[reach, i128::MAX]);
                let mut sampler = Sampler::new(mode, reach, &mut self.stream);
                return Some(sampler.draw(&mut self.stream, slot.range, &[]));
            }
        };
        Some(self.off_by_one(exact))
    }

    /// What stands for 1 in a decimal.
    fn unit(&self, slot: &Slot) -> i128 {
        let number = self.case.variable(slot).and_then(Variable::number);
        number.map_or(1, |number| 10i128.pow(number.places))
    }

    fn nudged(&mut self, value: i128) -> i128 {
        let most = match self.stream.below(4) {
            0 | 1 => 1,
            2 => 8,
            _ => value.saturating_abs().max(16),
        };
        let step = by_digits(&mut self.stream, 1, most);
        value.saturating_add(*self.stream.pick(&[step, -step]))
    }

    /// A constant is as often a modulus, a base or a bound on a sum or a product.
    fn made_of_a_hint(&mut self, value: i128) -> Option<i128> {
        let hint = self.hint()?;
        match self.stream.below(7) {
            0 => hint.checked_mul(by_digits(&mut self.stream, 2, 1000)),
            1 => value.checked_sub(value.checked_rem_euclid(hint)?),
            2 => hint.checked_pow(self.stream.between(2, 6) as u32),
            3 => hint.checked_isqrt(),
            4 => hint.checked_neg(),
            _ => {
                let other = self.other_number()?;
                self.combined(hint, other)
            }
        }
    }

    fn combined(&mut self, first: i128, second: i128) -> Option<i128> {
        match self.stream.below(9) {
            0 | 1 => first.checked_add(second),
            2 | 3 => first.checked_sub(second),
            4 | 5 => first.checked_mul(second),
            6 | 7 => first.checked_div(second),
            _ => Some(first ^ second),
        }
    }

    fn with_a_digit_changed(&mut self, value: i128) -> Option<i128> {
        let base: i128 = *self.stream.pick(&[2, 10]);
        let digits = value.checked_abs()?.max(1).ilog(base) as usize;
        let place = base.checked_pow(self.stream.between(0, digits + 1) as u32)?;
        let change = self.stream.integer(0, base - 1) - (value / place).rem_euclid(base);
        value.checked_add(change.checked_mul(place)?)
    }

    pub(super) fn other_number(&mut self) -> Option<i128> {
        let case = self.case.clone();
        match self.stream.chance(1, 6) {
            true => Some(self.pick(&case.parts().lists)?.len() as i128),
            false => {
                let column = self.column(&case)?;
                Some(self.stream.pick(&column).value)
            }
        }
    }

    fn aggregate(&mut self, case: &Case) -> Option<i128> {
        let column = self.column(case)?;
        let stretch = self.stretch(column.len());
        let mut values = column[stretch].iter().map(|slot| slot.value);
        let exact = match self.stream.below(8) {
            0 => values.max()?,
            1 => values.min()?,
            2 => values.try_fold(1, i128::checked_mul)?,
            3 => values.fold(0, |all, value| all ^ value),
            4 => values.clone().max()?.checked_sub(values.min()?)?,
            _ => values.try_fold(0, i128::checked_add)?,
        };
        Some(self.off_by_one(exact))
    }
}

/// The value that stands for this character, in a string or a grid.
pub(super) fn letter_at(case: &Case, slot: &Slot, code: i128) -> Option<i128> {
    let letter = u8::try_from(code).ok()?;
    let position = match &case.variable(slot)?.kind {
        Kind::Text(text) => text.alphabet.iter().position(|&it| it == letter),
        Kind::Word(words) => words.iter().position(|it| it.as_bytes() == [letter]),
        Kind::Number(_) | Kind::Counter => None,
    };
    Some(position? as i128)
}

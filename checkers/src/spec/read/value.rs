//! One number, word or string, and the rules that it must meet.

use super::scanner::{Layout, Read, fault, loose_number, quote, strict_number};
use super::{Piece, Reach, Reader};
use crate::spec::*;

impl<'a> Reader<'a> {
    /// Such as `a[3]`.
    pub(super) fn name(&self, id: VariableId) -> String {
        let variable = &self.spec.variables[id];
        let indices = variable
            .axes
            .iter()
            .zip(self.position)
            .map(|(axis, position)| {
                let counter = axis.counter.as_ref();
                let index = counter.map_or(position as i128 + 1, |counter| {
                    self.memory.get(counter.variable)
                });
                format!("[{index}]")
            });
        variable.name.clone() + &indices.collect::<String>()
    }

    #[inline]
    fn token(&mut self, id: VariableId) -> Read<&'a str> {
        let mut scanner = self.scanner;
        let token = scanner.token(|| self.name(id))?;
        self.scanner = scanner;
        Ok(token)
    }

    fn broken<T>(&self, id: VariableId, rule: impl AsRef<str>) -> Read<T> {
        fault(
            self.scanner.start,
            format!("{} {}", self.name(id), rule.as_ref()),
        )
    }

    pub(super) fn element(&mut self, id: VariableId) -> Read<()> {
        let variable = &self.spec.variables[id];
        if let Kind::Text(text) = &variable.kind {
            return self.text(id, text);
        }
        let value = self.value(id)?;
        self.accept(id, value)
    }

    /// Reads a number or a word, with no regard to its bounds.
    pub(super) fn value(&mut self, id: VariableId) -> Read<i128> {
        let variable = &self.spec.variables[id];
        let token = self.token(id)?;
        let value = match &variable.kind {
            Kind::Word(words) => self.word(id, words, token)?,
            Kind::Number(Number { places, .. }) => match strict_number(token, *places) {
                Some(value) => value,
                None => self.misspelled(id, token, *places)?,
            },
            Kind::Counter | Kind::Text(_) => unreachable!("not a token of its own"),
        };
        self.write(|clean| variable.spell(value, clean));
        self.record(Piece::Value(value));
        Ok(value)
    }

    pub(super) fn word(&self, id: VariableId, words: &[String], token: &str) -> Read<i128> {
        match words.iter().position(|word| word == token) {
            Some(position) => Ok(position as i128),
            None => {
                let choices = words.join(" ");
                self.broken(id, format!("is {}, not one of {choices}", quote(token)))
            }
        }
    }

    #[cold]
    fn misspelled(&self, id: VariableId, token: &str, places: u32) -> Read<i128> {
        let found = quote(token);
        let digits = token.strip_prefix('-').unwrap_or(token);
        let rule = match loose_number(token, places) {
            Some(value) if self.scanner.layout != Layout::Strict => return Ok(value),
            Some(value) => format!(
                "which must be written {}",
                self.spec.variables[id].spelled(value)
            ),
            None if digits.len() > 18 && digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                "which is far outside its bounds".into()
            }
            None if places == 0 => "not an integer".into(),
            None => format!("not a number with {places} decimal places"),
        };
        self.broken(id, format!("is {found}, {rule}"))
    }

    /// Checks a number or a word against all its rules.
    pub(super) fn accept(&mut self, id: VariableId, value: i128) -> Read<()> {
        let variable = &self.spec.variables[id];
        self.memory.set(id, value);
        self.check_bounds(id, value)?;
        let order = variable.order;
        if order.is_free() {
            return Ok(());
        }
        let seen = &mut self.seen[id];
        let rule = match seen.last.replace(value) {
            Some(last) if order.direction.is_some() && !order.allows(last, value) => {
                format!("follows {}", variable.spelled(last))
            }
            _ if order.direction.is_none() && !seen.insert(value) => "comes twice".into(),
            _ => return Ok(()),
        };
        let (name, value, order) = (&variable.name, variable.spelled(value), order.name());
        self.broken(id, format!("= {value} {rule}, but {name} must be {order}"))
    }

    /// Checks the bounds, conditions and sums of a value or of a string's length.
    fn check_bounds(&mut self, id: VariableId, value: i128) -> Read<()> {
        let variable = &self.spec.variables[id];
        let (low, high) = self.defined(self.memory.bounds(variable), &variable.name)?;
        let mut conditions = variable.conditions.iter();
        if let Some(condition) = conditions.find(|condition| !self.memory.holds(condition)) {
            let subject = match variable.kind {
                Kind::Text(_) => format!("of length {value}"),
                _ => format!("= {}", variable.spelled(value)),
            };
            return self.broken(id, format!("{subject} breaks `{}`", condition.wording));
        }
        if value < low || value > high {
            return self.out_of_bounds(id, value, low, high);
        }
        let reach = self.survey.variables[id].get_or_insert(Reach {
            min: value,
            max: value,
            meets_low: false,
            meets_high: false,
        });
        (reach.min, reach.max) = (reach.min.min(value), reach.max.max(value));
        reach.meets_low |= value == low;
        reach.meets_high |= value == high;
        variable
            .tallies
            .iter()
            .try_for_each(|(sum, amount)| self.tally(id, *sum, amount))
    }

    #[cold]
    fn out_of_bounds(&self, id: VariableId, value: i128, low: i128, high: i128) -> Read<()> {
        let variable = &self.spec.variables[id];
        let bounds = format!("{}..{}", variable.spelled(low), variable.spelled(high));
        let rule = match variable.number() {
            None if low == high => format!("has length {value}, not {low}"),
            None => format!("has length {value}, outside {bounds}"),
            Some(number) => {
                let is_plain = number.low.constant().is_some() && number.high.constant().is_some();
                let origin = match is_plain {
                    true => String::new(),
                    false => format!(" ({})", number.wording),
                };
                format!("= {} is outside {bounds}{origin}", variable.spelled(value))
            }
        };
        self.broken(id, rule)
    }

    fn tally(&mut self, id: VariableId, sum: SumId, amount: &Expr) -> Read<()> {
        let Sum { limit, wording, .. } = &self.spec.sums[sum];
        let total = self.memory.evaluate(amount);
        let total = total.and_then(|amount| Binary::Add.apply(self.totals[sum], amount));
        let total = self.defined(total, "a sum")?;
        let limit = self.defined(self.memory.evaluate(limit), "a sum")?;
        if total > limit {
            return self.broken(
                id,
                format!("brings the total to {total}, which breaks `{wording}`"),
            );
        }
        self.totals[sum] = total;
        self.survey.sums[sum] |= total == limit;
        Ok(())
    }

    /// An empty string is no token at all.
    fn text(&mut self, id: VariableId, text: &Text) -> Read<()> {
        let variable = &self.spec.variables[id];
        let (least, most) = self.defined(self.memory.extent(&text.length), &variable.name)?;
        let is_empty = most == 0 || (least == 0 && self.scanner.is_at_line_end());
        let token = if is_empty { "" } else { self.token(id)? };
        let characters = token.as_bytes();
        self.record(Piece::Open);
        for (at, character) in characters.iter().enumerate() {
            let Some(position) = text.alphabet.iter().position(|known| known == character) else {
                let found = quote(&token[at..token.ceil_char_boundary(at + 1)]);
                self.scanner.start += at;
                return self.broken(id, format!("holds {found}, which is not in its alphabet"));
            };
            self.record(Piece::Value(position as i128));
        }
        self.record(Piece::Close);
        self.memory.set_text(id, variable, characters);
        self.check_bounds(id, characters.len() as i128)?;
        self.check_length(&text.length, characters.len(), most)?;
        if let Some((at, rule)) = text.flaw(characters) {
            self.scanner.start += at;
            return self.broken(id, rule);
        }
        if variable.order.distinct && !self.seen[id].strings.insert(token) {
            let (name, token) = (&variable.name, quote(token));
            return self.broken(
                id,
                format!("= {token} comes twice, but {name} must be distinct"),
            );
        }
        if !is_empty {
            self.write(|clean| clean.push_str(token));
        }
        Ok(())
    }
}

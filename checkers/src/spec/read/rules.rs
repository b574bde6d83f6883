//! The rules that a value of any kind must meet: bounds, conditions, sums and order.

use super::{Read, Reader};
use crate::spec::*;

impl<'a> Reader<'a> {
    /// Such as `a[3]`.
    pub fn name(&self, id: VariableId) -> String {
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
    pub fn token(&mut self, id: VariableId) -> Read<&'a str> {
        let mut scanner = self.scanner;
        let variable = &self.spec.variables[id];
        let token = match variable.is_glued {
            true => scanner.part(|| self.name(id), |rest| self.length_in(variable, rest))?,
            false => scanner.token(|| self.name(id))?,
        };
        self.scanner = scanner;
        Ok(token)
    }

    pub fn broken<T>(&self, id: VariableId, rule: impl AsRef<str>) -> Read<T> {
        self.fault(format!("{} {}", self.name(id), rule.as_ref()))
    }

    /// What an input does to a condition that does not hold.
    pub fn breach(&self, condition: &Condition) -> String {
        match self.memory.evaluate(&condition.test) {
            Err(Undefined::Overflow) => {
                format!("makes `{}` too large to work out", condition.wording)
            }
            _ => format!("breaks `{}`", condition.wording),
        }
    }

    pub fn breaks(&self, id: VariableId, condition: &Condition) -> Read<()> {
        let (variable, value) = (&self.spec.variables[id], self.memory.get(id));
        let subject = match variable.text() {
            Some(_) => format!("of length {value}"),
            None => format!("= {}", variable.spelled(value)),
        };
        self.broken(id, format!("{subject} {}", self.breach(condition)))
    }

    /// Checks a number or a word against all its rules.
    pub fn accept(&mut self, id: VariableId, value: i128) -> Read<()> {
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
    pub fn check_bounds(&mut self, id: VariableId, value: i128) -> Read<()> {
        let variable = &self.spec.variables[id];
        let (low, high) = self.defined(self.memory.bounds(variable), &variable.name)?;
        if let Some(condition) = self.memory.broken(&variable.conditions) {
            return self.breaks(id, condition);
        }
        if value < low || value > high {
            return self.out_of_bounds(id, value, low, high);
        }
        let seen = self.observed.variables[id].get_or_insert(Extremes {
            min: value,
            max: value,
            meets_low: false,
            meets_high: false,
        });
        (seen.min, seen.max) = (seen.min.min(value), seen.max.max(value));
        seen.meets_low |= value == low;
        seen.meets_high |= value == high;
        variable
            .tallies
            .iter()
            .try_for_each(|(sum, amount)| self.tally(id, *sum, amount))
    }

    #[cold]
    fn out_of_bounds(&self, id: VariableId, value: i128, low: i128, high: i128) -> Read<()> {
        let variable = &self.spec.variables[id];
        let bounds = || format!("{}..{}", variable.spelled(low), variable.spelled(high));
        let rule = match variable.number() {
            None if variable.text().is_none() => format!(
                "is `{}`, not one of the first {}",
                variable.spelled(value),
                high + 1
            ),
            None if low == high => format!("has length {value}, not {low}"),
            None => format!("has length {value}, outside {}", bounds()),
            Some(number) => {
                let is_plain = number.low.constant().is_some() && number.high.constant().is_some();
                let origin = match is_plain {
                    true => String::new(),
                    false => format!(" ({})", number.wording),
                };
                format!(
                    "= {} is outside {}{origin}",
                    variable.spelled(value),
                    bounds()
                )
            }
        };
        self.broken(id, rule)
    }

    pub fn tally(&mut self, id: VariableId, sum: SumId, amount: &Expr) -> Read<()> {
        let to_limit = self.memory.add(self.spec, sum, amount);
        let to_limit = self.defined(to_limit, "a sum")?;
        if self.spec.sums[sum].is_signed {
            return Ok(());
        }
        if to_limit.is_gt() {
            let (total, wording) = (self.memory.totals[sum], &self.spec.sums[sum].wording);
            let rule = format!("brings the total to {total}, which breaks `{wording}`");
            return self.broken(id, rule);
        }
        self.observed.sums[sum] |= to_limit.is_eq();
        Ok(())
    }
}

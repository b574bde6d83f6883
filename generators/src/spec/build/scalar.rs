//! From a wish to the nearest value that the rules allow.

use std::collections::HashSet;

use whittle_checkers::spec::*;

use super::{Builder, defined};

use crate::spec::interval::{Interval, nearest, outwards};
use crate::spec::kind::Members;
use crate::spec::lookahead::Needs;
use crate::spec::obstacle::{Cause, Met, Obstacle};

/// How many neighbours are tried. Gaps between 64-bit primes are shorter.
const MAX_SCAN: usize = 3200;
/// How many earlier numbers later ones can resemble.
const MEMORY: usize = 24;

/// What an ordered variable has been so far.
#[derive(Default)]
pub struct History {
    last: Option<i128>,
    used: HashSet<i128>,
    pub strings: HashSet<Vec<u8>>,
    /// What it took to find the last new string.
    pub boldness: u32,
    /// The strings of a sorted list, drawn ahead. A wish is a position among them.
    pub sorted: Vec<Vec<u8>>,
}

impl<'a> Builder<'a> {
    /// Adds an element that meets its own rules to the text.
    pub fn write(&mut self, id: VariableId, value: i128) -> Met<'a, ()> {
        self.memory.set(id, value);
        self.spec.variables[id].spell(value, self.token());
        self.tally(id)
    }

    pub fn tally(&mut self, id: VariableId) -> Met<'a, ()> {
        self.add_up(&self.spec.variables[id].tallies)
    }

    /// Even a sum that could fall again is kept within its limit all the way.
    pub fn add_up(&mut self, tallies: &[(SumId, Expr)]) -> Met<'a, ()> {
        for (sum, amount) in tallies {
            let rule = &self.spec.sums[*sum];
            if defined(self.memory.add(self.spec, *sum, amount), rule.place)?.is_gt() {
                return Err(Obstacle::sum(rule));
            }
        }
        Ok(())
    }

    /// How much of a sum the current round may still add.
    pub fn allowance(&self, sum: SumId) -> i128 {
        let limit = self
            .memory
            .evaluate(&self.spec.sums[sum].limit)
            .unwrap_or(i128::MAX);
        limit
            .saturating_sub(self.memory.totals[sum])
            .saturating_sub(self.share.held[sum])
    }

    /// The first few numbers, which are often limits such as `k`, are never forgotten.
    pub fn remember(&mut self, value: i128) {
        match self.numbers.len() {
            MEMORY.. => self.numbers[4 + self.text.len() % (MEMORY - 4)] = value,
            _ => self.numbers.push(value),
        }
    }

    /// What the rest of the block needs if the variable has this value, when it can be met.
    pub fn needs(&mut self, id: VariableId, value: i128) -> Met<'a, Needs> {
        self.memory.set(id, value);
        let needs = self.lookahead.after(id, value)?;
        let taken =
            std::array::from_fn(|sum| self.memory.totals[sum].saturating_add(self.share.held[sum]));
        self.lookahead.afford(&needs, &taken)?;
        Ok(needs)
    }

    /// The conditions that a value can be tested against: for a string, those on its length.
    fn conditions(&self, id: VariableId) -> impl Iterator<Item = &'a Condition> + use<'a> {
        let variable = &self.spec.variables[id];
        let is_text = variable.text().is_some();
        let conditions = variable.conditions.iter();
        conditions.filter(move |condition| !is_text || !condition.test.inspected().contains(&id))
    }

    pub fn check(&mut self, id: VariableId, value: i128) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        self.memory.set(id, value);
        if let Some(broken) = self
            .conditions(id)
            .find(|condition| !self.memory.holds(condition))
        {
            return Err(Obstacle::condition(broken));
        }
        if variable.order.distinct && self.states[id].history.used.contains(&value) {
            return Err(Cause::FewValues(&variable.name).at(variable.place));
        }
        match variable.axes.is_empty() && self.analysis.traits[id].steers {
            true => self.needs(id, value).map(drop),
            false => Ok(()),
        }
    }

    /// The value nearest `wish` that meets the variable's rules and leaves room for the rest.
    pub fn settle(&mut self, id: VariableId, range: Interval, wish: i128) -> Met<'a, i128> {
        let variable = &self.spec.variables[id];
        // A string's order says nothing of its length.
        let last = self.states[id]
            .history
            .last
            .filter(|_| variable.text().is_none());
        let range = range.after(last, variable.order);
        if range.is_empty() {
            return Err(Cause::FewValues(&variable.name).at(variable.place));
        }
        let members = Members::now(self.spec, id, range, &self.memory);
        let mut value = members.map_or(range.clamp(wish), |members| members.nearest(wish));
        if let Err(obstacle) = self.check(id, value) {
            value = self.search(id, range, value).ok_or(obstacle)?;
        }
        let history = &mut self.states[id].history;
        history.last = Some(value);
        if variable.order.is_scattered() && variable.text().is_none() {
            history.used.insert(value);
        }
        Ok(value)
    }

    /// Bisects towards the rules that hold over stretches, then scans for the rest.
    fn search(&mut self, id: VariableId, range: Interval, wish: i128) -> Option<i128> {
        let mut value = wish;
        let mut scan = if self.states[id].history.used.is_empty() {
            8
        } else {
            MAX_SCAN
        };
        for condition in self.conditions(id) {
            if !condition.test.is_smooth() {
                scan = MAX_SCAN;
                value = self
                    .congruent(id, &condition.test, range, value)
                    .or_else(|| self.masked(id, condition, range, value))
                    .unwrap_or(value);
                continue;
            }
            let holds = |value| {
                self.memory.set(id, value);
                self.memory.holds(condition)
            };
            value = nearest(range, value, holds).unwrap_or(value);
        }
        if self.spec.variables[id].axes.is_empty() && self.check(id, value).is_err() {
            self.patience -= 10;
            value = nearest(range, value, |value| self.needs(id, value).is_ok())?;
        }
        let mut misses = 0;
        let mut neighbours = outwards(range, value).take(scan).inspect(|_| misses += 1);
        let found = neighbours.find(|&value| self.check(id, value).is_ok());
        self.patience -= if found.is_some() {
            misses / 64
        } else {
            misses / 2 + 20
        };
        found
    }

    /// For `x & y == 0`, `x xor y == k` and the like: `wish` with the bits that the other side decides.
    fn masked(
        &mut self,
        id: VariableId,
        condition: &Condition,
        range: Interval,
        wish: i128,
    ) -> Option<i128> {
        let Expr::Binary(Binary::Equal, left, goal) = &condition.test else {
            return None;
        };
        let Expr::Binary(Binary::BitAnd | Binary::BitOr | Binary::Xor, first, second) = &**left
        else {
            return None;
        };
        let other = if **first == Expr::Variable(id) {
            second
        } else {
            first
        };
        self.memory.set(id, wish);
        let (other, goal) = (
            self.memory.evaluate(other).ok()?,
            self.memory.evaluate(goal).ok()?,
        );
        let candidates = [
            (wish & !other) | goal,
            wish & other,
            wish | other,
            (other ^ goal) | (wish & other),
            other ^ goal,
        ];
        candidates.into_iter().find(|&value| {
            self.memory.set(id, value);
            range.contains(value) && self.memory.holds(condition)
        })
    }

    /// For `x % m == r`, the value next to `wish` with that remainder. For `n % x == 0`, a divisor.
    fn congruent(
        &mut self,
        id: VariableId,
        test: &Expr,
        range: Interval,
        wish: i128,
    ) -> Option<i128> {
        let Expr::Binary(Binary::Equal, left, remainder) = test else {
            return None;
        };
        let Expr::Binary(Binary::Remainder, dividend, modulus) = &**left else {
            return None;
        };
        self.memory.set(id, wish);
        let [number, step, goal] =
            [dividend, modulus, remainder].map(|expr| self.memory.evaluate(expr).ok());
        if **modulus == Expr::Variable(id) {
            let divisor = Binary::Gcd.apply(number?, wish).ok()?;
            let choices = [number?.checked_div(divisor)?, divisor];
            return Some(*self.stream.pick(&choices)).filter(|&value| range.contains(value));
        }
        let excess = number?.checked_sub(goal?)?.checked_rem_euclid(step?)?;
        let below = wish.checked_sub(excess)?;
        [below, below.checked_add(step?)?]
            .into_iter()
            .find(|&value| range.contains(value))
    }
}

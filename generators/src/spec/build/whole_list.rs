//! Steers a list towards the rules on all of it: its total, its extremes, how often a value
//! comes, and single elements. A long list drawn blindly would all but never meet them.
//!
//! Of the spec's own rules on an array, only the total and `xor` are steered to: seeds' bytes rest on how
//! the older ones are tried again.

use whittle_checkers::spec::*;

use super::{Builder, defined};
use crate::Stream;
use crate::spec::aim::TINY;
use crate::spec::interval::nearest;
use crate::spec::obstacle::Met;

const ANYTHING: Interval = Interval::new(i128::MIN, i128::MAX);

impl<'a> Builder<'a> {
    /// The rules on the whole list that need no later variable.
    fn rules_on(&self, id: VariableId) -> impl Iterator<Item = &'a Condition> + use<'a> {
        let (spec, variable) = (self.spec, &self.spec.variables[id]);
        let block = &spec.blocks[variable.block];
        let around = block.parent.filter(|_| spec.is_column(id));
        let after = spec.blocks[around.unwrap_or(variable.block)].conditions();
        let of_string = variable
            .conditions
            .iter()
            .filter(|_| variable.text().is_some());
        let rules = after.chain(&block.finals).chain(of_string);
        rules.filter(move |rule| variable.is_inspected && rule.test.variables().last() == Some(&id))
    }

    fn steered_rules(&self, id: VariableId) -> Vec<&'a Condition> {
        if !self.spec.variables[id].is_inspected {
            return Vec::new();
        }
        let xor = Expr::Summary(Summary::Xor, id);
        let is_steered = |rule: &&Condition| {
            rule.is_of_subtask || self.spec.is_column(id) || rule.test.any(|part| *part == xor)
        };
        self.rules_on(id).filter(is_steered).collect()
    }

    /// The value of an expression that needs only what comes before the list.
    fn known(&self, id: VariableId, expr: &Expr) -> Option<i128> {
        let variables = &self.spec.variables;
        let is_earlier = |&other: &VariableId| {
            other < id
                && !(self.spec.is_column(id) && variables[other].block == variables[id].block)
        };
        expr.variables()
            .iter()
            .all(is_earlier)
            .then(|| self.memory.evaluate(expr).ok())?
    }

    /// What the rules allow a fact about the list to be, such as its sum.
    fn bounds_on(
        &self,
        id: VariableId,
        rules: impl IntoIterator<Item = &'a Condition>,
        is_fact: impl Fn(&Expr) -> bool,
    ) -> Interval {
        let mut bounds = ANYTHING;
        for (lesser, greater, gap) in rules.into_iter().filter_map(|rule| rule.test.sides()) {
            if is_fact(lesser)
                && let Some(limit) = self.known(id, greater)
            {
                bounds.high = bounds.high.min(limit.saturating_sub(gap));
            } else if is_fact(greater)
                && let Some(limit) = self.known(id, lesser)
            {
                bounds.low = bounds.low.max(limit.saturating_add(gap));
            }
        }
        bounds
    }

    /// The most that this amount may be, by the sums that it goes into.
    fn allowance_for(&self, tallies: &[(SumId, Expr)], amount: &Expr) -> i128 {
        let sums = tallies.iter().filter(|(_, other)| other == amount);
        sums.map(|(sum, _)| self.allowance(*sum))
            .min()
            .unwrap_or(i128::MAX)
    }

    /// What `where sum(a) <= k` and the sums allow the list's total to be, if they say.
    pub fn total_bounds(&self, id: VariableId) -> Option<Interval> {
        let (variable, own) = (&self.spec.variables[id], Expr::Summary(Summary::Sum, id));
        let mut total = match variable.is_inspected {
            true => self.bounds_on(id, self.rules_on(id), |part| *part == own),
            false => ANYTHING,
        };
        total.high = total
            .high
            .min(self.allowance_for(&variable.tallies, &Expr::Variable(id)))
            .min(self.allowance_for(&variable.final_tallies, &own));
        (total != ANYTHING).then_some(total)
    }

    /// The part of `range` that `sum max(a) <= k` leaves.
    pub fn within_sums(&self, id: VariableId, range: Interval) -> Interval {
        let tallies = &self.spec.variables[id].final_tallies;
        let most = self.allowance_for(tallies, &Expr::Summary(Summary::Max, id));
        Interval::new(range.low, range.clamp(most))
    }

    /// How often the list may hold this value.
    pub fn allowed_count(&mut self, id: VariableId, value: i128) -> Interval {
        let variable = &self.spec.variables[id];
        let is_count = |part: &Expr| matches!(part, Expr::Count(list, counted) if *list == id && self.known(id, counted) == Some(value));
        let mut allowed = self.bounds_on(id, self.steered_rules(id), is_count);
        let own = Expr::Count(id, Box::new(Expr::Constant(value)));
        allowed.high = allowed
            .high
            .min(self.allowance_for(&variable.final_tallies, &own));
        if variable.table.joined {
            self.memory.set(id, value);
            let is_in_use = self.bounds(id).is_ok_and(|range| range.contains(value));
            if !is_in_use || self.memory.broken(&variable.conditions).is_some() {
                allowed.high = 0;
            }
        }
        allowed
    }

    /// For rules on how often each element's own value comes, such as `distinct except 0`.
    pub fn rare_values(
        &mut self,
        id: VariableId,
        length: usize,
        range: Interval,
    ) -> Met<'a, Option<Vec<i128>>> {
        let variable = &self.spec.variables[id];
        let of_rounds = &self.spec.blocks[variable.block].rechecks;
        let mut rules = variable
            .conditions
            .iter()
            .chain(&variable.rechecks)
            .chain(of_rounds);
        let is_own_count = |part: &Expr| matches!(part, Expr::Count(list, value) if *list == id && value.variables().contains(&id));
        let copies = |part: &Expr| match part {
            Expr::IsNew(list) if *list == id => Some(1),
            Expr::Binary(operator, left, right) if is_own_count(left) => {
                Some(right.constant()? - i128::from(*operator == Binary::Less))
            }
            _ => None,
        };
        let found = rules.find_map(|rule| Some((rule, rule.test.find(copies)?)));
        let Some((rule, copies)) = found.filter(|_| variable.order.is_free()) else {
            return Ok(None);
        };
        if length as i128 <= TINY && self.stream.chance(1, 2) {
            return Ok(None);
        }
        let exception = rule.test.find(|part| match part {
            Expr::Binary(Binary::Equal, left, right) if matches!(**left, Expr::Variable(it) | Expr::Element(it, _) if it == id) => self.known(id, right),
            _ => None,
        });
        let exception = exception.filter(|&value| range.contains(value));
        let most = copies.clamp(1, length as i128) as usize;
        let copies = *self.stream.pick(&[most, most, 1]);
        let different = range.count().min(length.div_ceil(copies) as i128) as usize;
        let distinct = Order {
            distinct: true,
            direction: None,
        };
        let mut values = self.drawn(id, different, range, distinct)?.repeat(copies);
        if let Some(exception) = exception {
            let eighths = *self.stream.pick(&[0, 1, 1, 4, 7]);
            let excepted = values.iter_mut().filter(|_| self.stream.chance(eighths, 8));
            excepted.for_each(|value| *value = exception);
        }
        let is_padded = values.len() < length;
        values.resize(length, exception.unwrap_or(range.low));
        if is_padded || copies > 1 {
            self.stream.shuffle(&mut values);
        }
        Ok(Some(values))
    }

    /// `values` are within `range` and in the variable's order, and stay so.
    pub fn fit_whole(
        &mut self,
        id: VariableId,
        mut values: Vec<i128>,
        range: Interval,
    ) -> Met<'a, Vec<i128>> {
        let variable = &self.spec.variables[id];
        let rules = self.steered_rules(id);
        if rules.is_empty() && variable.final_tallies.is_empty() {
            return Ok(values);
        }
        let is_extreme = |part: &Expr| matches!(*part, Expr::Summary(Summary::Min | Summary::Max, list) if list == id);
        let is_on_extremes = |rule: &&Condition| {
            let rest = rule
                .test
                .replaced(&|part| is_extreme(part).then_some(Expr::Constant(0)));
            self.known(id, &rest).is_some()
        };
        let on_extremes: Vec<_> = rules.iter().copied().filter(is_on_extremes).collect();
        self.fit_extremes(id, &mut values, range, &on_extremes)?;
        if variable.order.is_free() {
            let drawn = extremes(&values);
            let near = range.nearest_part(Interval::new(
                drawn.low.saturating_sub(1),
                drawn.high.saturating_add(1),
            ));
            self.fit_counts(id, &mut values, |stream| {
                stream.integer(near.low, near.high)
            });
            self.fit_xor(id, &mut values, range, &rules);
        }
        defined(self.memory.open(id, &variable.axes), variable.place)?;
        if variable.order.direction.is_none() {
            self.fit_elements(id, &mut values, range, &rules);
        }
        Ok(values)
    }

    fn fit_extremes(
        &mut self,
        id: VariableId,
        values: &mut Vec<i128>,
        range: Interval,
        rules: &[&Condition],
    ) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let hold = |builder: &mut Self, rules: &[&Condition], ends: Interval| {
            let memory = &mut builder.memory;
            let is_open = memory.open(id, &[]).is_ok();
            for end in [ends.low, ends.high] {
                memory.set(id, end);
                memory.keep(id, variable);
            }
            is_open && rules.iter().all(|rule| memory.holds(rule))
        };
        for mut ends in [extremes(values), range] {
            if hold(self, rules, extremes(values)) {
                break;
            }
            for rule in rules.chunks(1) {
                let Interval { low, high } = ends;
                let highs = Interval::new(low, range.high);
                match nearest(highs, high, |high| {
                    hold(self, rule, Interval::new(low, high))
                }) {
                    Some(high) => ends.high = high,
                    None => {
                        let fits = |low| hold(self, rule, Interval::new(low, high));
                        ends.low =
                            nearest(Interval::new(range.low, high), low, fits).unwrap_or(low);
                    }
                }
            }
            let has_room = !variable.order.distinct || ends.count() >= values.len() as i128;
            if has_room && hold(self, rules, ends) {
                *values = self.drawn(id, values.len(), ends, variable.order)?;
                if !hold(self, rules, extremes(values)) {
                    stretch(values, ends, variable.order);
                }
            }
        }
        Ok(())
    }

    /// Changes as few items as makes each `count` of a known value right.
    pub fn fit_counts<T: Copy + Into<i128> + TryFrom<i128>>(
        &mut self,
        id: VariableId,
        items: &mut [T],
        other: impl Fn(&mut Stream) -> T,
    ) {
        let variable = &self.spec.variables[id];
        let rules = self.steered_rules(id).into_iter().map(|rule| &rule.test);
        let amounts = variable.final_tallies.iter().map(|(_, amount)| amount);
        let counted = |part: &Expr| match part {
            Expr::Count(list, value) if *list == id => self.known(id, value),
            _ => None,
        };
        let values: Vec<_> = rules
            .chain(amounts)
            .filter_map(|expr| expr.find(counted))
            .collect();
        let is_possible = |builder: &Self, value| {
            variable.text().is_some() || builder.bounds(id).is_ok_and(|range| range.contains(value))
        };
        for &value in &values {
            let Some(item) = T::try_from(value).ok().filter(|_| is_possible(self, value)) else {
                continue;
            };
            let count = items.iter().filter(|&&item| item.into() == value).count() as i128;
            let lacking = self.allowed_count(id, value).clamp(count) - count;
            let mut positions: Vec<_> = (0..items.len())
                .filter(|&at| (items[at].into() == value) == (lacking < 0))
                .collect();
            self.stream.shuffle(&mut positions);
            // Other counted values are given up last.
            positions.sort_by_key(|&at| values.contains(&items[at].into()));
            for &at in positions
                .iter()
                .take(lacking.unsigned_abs().try_into().unwrap_or(usize::MAX))
            {
                let mut others = (0..64).map(|_| other(&mut self.stream));
                items[at] = match lacking < 0 {
                    true => others
                        .find(|&it| !values.contains(&it.into()))
                        .unwrap_or(item),
                    false => item,
                };
            }
        }
    }

    /// For `xor(a) == k`: changes one value that can take the difference.
    fn fit_xor(
        &mut self,
        id: VariableId,
        values: &mut [i128],
        range: Interval,
        rules: &[&Condition],
    ) {
        let goal = rules.iter().find_map(|rule| match &rule.test {
            Expr::Binary(Binary::Equal, own, goal) if **own == Expr::Summary(Summary::Xor, id) => {
                self.known(id, goal)
            }
            _ => None,
        });
        let Some(goal) = goal else { return };
        let difference = values.iter().fold(goal, |bits, value| bits ^ value);
        if let Some(value) = values
            .iter_mut()
            .rfind(|value| range.contains(**value ^ difference))
        {
            *value ^= difference;
        }
    }

    /// For rules such as `a[1] == 0` and `a[n] >= k`.
    fn fit_elements(
        &mut self,
        id: VariableId,
        values: &mut [i128],
        range: Interval,
        rules: &[&'a Condition],
    ) {
        let variable = &self.spec.variables[id];
        let counter = variable.axes.first().and_then(|axis| axis.counter.as_ref());
        let first = counter
            .and_then(|it| self.known(id, &it.first))
            .unwrap_or(1);
        let position = |part: &Expr| match part {
            Expr::Element(list, index) if *list == id => {
                usize::try_from(self.known(id, index)?.checked_sub(first)?).ok()
            }
            _ => None,
        };
        for at in rules.iter().filter_map(|rule| rule.test.find(position)) {
            let Some(&old) = values.get(at) else { continue };
            let bounds =
                self.bounds_on(id, rules.iter().copied(), |part| position(part) == Some(at));
            let new = range.clamp(bounds.clamp(old));
            match values.iter().position(|&value| value == new) {
                Some(other) if variable.order.distinct => values.swap(at, other),
                _ => values[at] = new,
            }
        }
    }
}

fn extremes(values: &[i128]) -> Interval {
    let [low, high] = [values.iter().min(), values.iter().max()].map(|end| *end.unwrap_or(&0));
    Interval::new(low, high)
}

/// Moves the least value and the greatest out to `ends`.
fn stretch(values: &mut [i128], ends: Interval, order: Order) {
    let mut positions: Vec<_> = (0..values.len()).collect();
    if order.direction == Some(Direction::Falling) {
        positions.reverse();
    }
    let least = positions.iter().min_by_key(|&&at| values[at]);
    let greatest = positions.iter().max_by_key(|&&at| values[at]);
    if let (Some(&least), Some(&greatest)) = (least, greatest) {
        (values[least], values[greatest]) = (ends.low, ends.high);
    }
}

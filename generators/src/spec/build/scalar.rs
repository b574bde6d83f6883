//! Single numbers and words: the wish, and the nearest value that the rules allow.

use std::collections::HashSet;

use whittle_checkers::spec::*;

use super::{Builder, Figure, Mode, Sampler, defined};
use crate::spec::aim::reach;
use crate::spec::interval::{Interval, nearest, outwards};
use crate::spec::obstacle::{Cause, Met, Obstacle};
use crate::spec::outlook::Needs;
use crate::spec::strategy::{LONE_MODES, MIXED};

/// How many neighbours are tried. Gaps between 64-bit primes are shorter.
const MAX_SCAN: usize = 3200;
/// How many earlier numbers later ones can resemble.
const MEMORY: usize = 24;

/// What an ordered variable has been so far.
#[derive(Default)]
pub struct Trail {
    last: Option<i128>,
    used: HashSet<i128>,
    pub strings: HashSet<Vec<u8>>,
    /// What it took to find the last new string.
    pub boldness: u32,
}

impl<'a> Builder<'a> {
    pub(super) fn scalar(&mut self, id: VariableId) -> Met<'a, ()> {
        let (variable, traits) = (&self.spec.variables[id], &self.analysis.traits[id]);
        let mut range = self.bounds(id)?;
        let wish = match self.states[id].wish.take() {
            // The ends of an edge were chosen with the whole graph, and cannot move.
            Some(end) if variable.role() == Some(Role::Edge) => {
                self.states[id].wish = Some(end);
                if !range.contains(end) {
                    return Err(Cause::Edges.at(variable.place));
                }
                range = Interval::point(end);
                end
            }
            Some(wish) => range.clamp(wish),
            None if traits.is_dimension => self.dimension(id, range),
            None => self.wish(id, range),
        };
        let value = match traits.steers || !variable.order.is_free() {
            true => self.settle(id, range, wish)?,
            false => wish,
        };
        self.outlook.values[id] = Interval::point(value);
        if variable.number().is_some() && variable.role().is_none() {
            self.remember(value);
        }
        self.write(id, value)
    }

    /// Adds an element that meets its own rules to the text.
    pub(super) fn write(&mut self, id: VariableId, value: i128) -> Met<'a, ()> {
        self.memory.set(id, value);
        self.spec.variables[id].spell(value, self.token());
        self.tally(id)
    }

    pub(super) fn tally(&mut self, id: VariableId) -> Met<'a, ()> {
        for (sum, amount) in &self.spec.variables[id].tallies {
            let rule = &self.spec.sums[*sum];
            let amount = defined(self.memory.evaluate(amount), rule.place)?;
            self.totals[*sum] = defined(Binary::Add.apply(self.totals[*sum], amount), rule.place)?;
            if self.totals[*sum] > defined(self.memory.evaluate(&rule.limit), rule.place)? {
                return Err(Obstacle::sum(rule));
            }
        }
        Ok(())
    }

    /// How much of a sum the current round may still add.
    pub(super) fn allowance(&self, sum: SumId) -> i128 {
        let limit = self
            .memory
            .evaluate(&self.spec.sums[sum].limit)
            .unwrap_or(i128::MAX);
        limit
            .saturating_sub(self.totals[sum])
            .saturating_sub(self.share.held[sum])
    }

    /// The first few numbers, which are often limits such as `k`, are never forgotten.
    pub(super) fn remember(&mut self, value: i128) {
        match self.numbers.len() {
            MEMORY.. => self.numbers[4 + self.text.len() % (MEMORY - 4)] = value,
            _ => self.numbers.push(value),
        }
    }

    fn wish(&mut self, id: VariableId, range: Interval) -> i128 {
        // With no dimension to bound, `--size` bounds the numbers.
        let is_sized = self.analysis.largest() == 0 && self.aim.allowed.high < i128::MAX;
        let range = match is_sized && self.spec.variables[id].number().is_some() {
            true => range.nearest_part(self.aim.allowed.mirrored()),
            false => range,
        };
        // Rules that a figure keeps breaking are met point by point.
        if self.is_on_figure(id) && self.analysis.traits[id].is_abscissa && self.boldness < 8 {
            return self.point(id, range);
        }
        let value = self.sample(id, range);
        match self.analysis.traits[id].partner {
            Some(partner) if !self.analysis.traits[partner].is_dimension => {
                let (start, end) = self.pair(id, range, value);
                self.states[partner].wish = Some(end);
                start
            }
            _ => value,
        }
    }

    pub(super) fn is_on_figure(&self, id: VariableId) -> bool {
        self.aim.style.draws_figures && self.analysis.is_coordinate(id)
    }

    /// Gives the `x` of a point of the test's figure, and wishes for its `y`.
    fn point(&mut self, id: VariableId, range: Interval) -> i128 {
        let figure = self.figure.get_or_insert_with(|| {
            Figure::new(self.share.size, range, self.aim.reach, &mut self.stream)
        });
        let [x, y] = figure.point(&mut self.stream).map(|it| range.clamp(it));
        self.states[id + 1].wish = Some(y);
        x
    }

    /// `l` and `r` are drawn together: `l` first and `r` after it would favour short, late ranges.
    fn pair(&mut self, id: VariableId, range: Interval, value: i128) -> (i128, i128) {
        let stream = &mut self.stream;
        let pairing = *self.states[id]
            .pairing
            .get_or_insert_with(|| stream.below(12));
        let is_position = !self.analysis.is_value(id);
        let window = if is_position {
            range
        } else {
            range.around_zero(self.aim.reach)
        };
        // The end may have one more value than the start, as in `l < r`.
        let beyond = window.high.saturating_add(1);
        let nudge = stream.integer(0, window.count() / 16);
        let kind = match pairing {
            _ if self.boldness > 0 => u64::MAX,
            _ if self.theme == Mode::Bottom => return (range.low, range.low),
            _ if self.theme == Mode::Top && is_position => return (range.low, beyond),
            0..2 => pairing,
            2..7 => stream.below(12),
            _ => u64::MAX,
        };
        match kind {
            0 => (window.low + nudge, beyond - stream.integer(0, nudge + 1)),
            1 => (value, value.saturating_add(stream.integer(0, 2))),
            2 => (window.low, value),
            3 => (value, beyond),
            _ => {
                let gap = i128::from(stream.chance(1, 2) && is_position);
                let other =
                    self.sample(id, Interval::new(range.low, range.high.saturating_add(gap)));
                (value.min(other), value.max(other))
            }
        }
    }

    pub(super) fn sample(&mut self, id: VariableId, range: Interval) -> i128 {
        if self.boldness > 1 {
            let window =
                range.around_zero(self.aim.reach.saturating_mul(1 << self.boldness.min(100)));
            let window = if self.analysis.is_value(id) {
                window
            } else {
                range
            };
            return self.stream.integer(window.low, window.high);
        }
        if self.states[id].sampler.is_none() {
            self.states[id].sampler = Some(self.sampler(id, range));
        }
        let sampler = self.states[id].sampler.as_mut().expect("it was just made");
        sampler.draw(&mut self.stream, range, &self.numbers)
    }

    /// Most variables follow the test's theme; the others get a mode and a scale of their own.
    fn sampler(&mut self, id: VariableId, range: Interval) -> Sampler {
        let variable = &self.spec.variables[id];
        let stream = &mut self.stream;
        if self.aim.is_rigid() {
            let is_query =
                self.is_in_rows && variable.axes.is_empty() && !self.analysis.is_value(id);
            let mode = if is_query && self.theme == Mode::Top {
                Mode::Uniform
            } else {
                self.theme
            };
            return Sampler::new(mode, i128::MAX, stream);
        }
        let is_single = variable.axes.is_empty();
        let is_lone = is_single && !self.is_in_rows;
        let is_value = self.analysis.is_value(id);
        if is_value && self.theme.is_joint() {
            let reach = match self.theme {
                Mode::Residues(modulus) => self.aim.reach.max(2 * modulus),
                _ => self.aim.reach,
            };
            return Sampler::new(self.theme, reach, stream);
        }
        let is_stray = stream.chance(self.aim.style.strays + 2 * u64::from(is_lone), 12);
        let mode = match is_stray {
            _ if is_single && !is_value && stream.chance(3, 4) => *stream.pick(&[
                Mode::Uniform,
                Mode::Uniform,
                Mode::Uniform,
                Mode::Uniform,
                Mode::Blend,
            ]),
            true if is_lone => *stream.pick(&LONE_MODES),
            true => *stream.pick(MIXED.modes),
            false => self.theme,
        };
        let size = self.share.size.max(1);
        let reach = match stream.below(8) {
            _ if !is_value && (is_single || self.aim.reach > 4 || stream.chance(1, 2)) => i128::MAX,
            _ if range.count() <= 12 && stream.chance(1, 2) => i128::MAX,
            0..=2 if is_stray && self.spec.variables.len() > 1 => {
                let magnitude = *stream.pick(MIXED.magnitudes);
                reach(magnitude, size, self.analysis.is_lone(), stream).min(self.aim.reach)
            }
            // A budget or a target is on the scale of a sum of items.
            3..=6 if is_lone => self.aim.reach.saturating_mul(stream.integer(1, size)),
            _ => self.aim.reach,
        };
        let mut sampler = Sampler::new(mode, reach, stream);
        sampler.echo = match (is_value, is_single) {
            (true, true) => *stream.pick(&[0, 2, 2, 5]),
            (true, false) => *stream.pick(&[0, 0, 0, 0, 1, 3]),
            (false, _) => 0,
        };
        if let Some(Number {
            places: places @ 1..,
            ..
        }) = variable.number()
        {
            let unit = 10i128.pow(*places);
            // A last digit of 5 is a tie when the program rounds.
            sampler.unit = *stream.pick(&[1, 1, 5, 5, unit, unit, unit / 2, unit / 10]);
        }
        sampler
    }

    /// What the rest of the block needs if the variable has this value, when it can be met.
    pub(super) fn needs(&mut self, id: VariableId, value: i128) -> Met<'a, Needs> {
        self.memory.set(id, value);
        let needs = self.outlook.after(id, value)?;
        let taken =
            std::array::from_fn(|sum| self.totals[sum].saturating_add(self.share.held[sum]));
        self.outlook.afford(&needs, &taken)?;
        Ok(needs)
    }

    /// The conditions that a value can be tested against: for a string, those on its length.
    fn conditions(&self, id: VariableId) -> impl Iterator<Item = &'a Condition> + use<'a> {
        let variable = &self.spec.variables[id];
        let is_text = matches!(variable.kind, Kind::Text(_));
        let conditions = variable.conditions.iter();
        conditions.filter(move |condition| !is_text || !condition.test.inspected().contains(&id))
    }

    pub(super) fn check(&mut self, id: VariableId, value: i128) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        self.memory.set(id, value);
        if let Some(broken) = self
            .conditions(id)
            .find(|condition| !self.memory.holds(condition))
        {
            return Err(Obstacle::condition(broken));
        }
        if variable.order.distinct && self.states[id].trail.used.contains(&value) {
            return Err(Cause::FewValues(&variable.name).at(variable.place));
        }
        match variable.axes.is_empty() && self.analysis.traits[id].steers {
            true => self.needs(id, value).map(drop),
            false => Ok(()),
        }
    }

    /// The value nearest `wish` that meets the variable's rules and leaves room for the rest.
    pub(super) fn settle(&mut self, id: VariableId, range: Interval, wish: i128) -> Met<'a, i128> {
        let variable = &self.spec.variables[id];
        let range = range.after(self.states[id].trail.last, variable.order);
        if range.is_empty() {
            return Err(Cause::FewValues(&variable.name).at(variable.place));
        }
        let mut value = range.clamp(wish);
        if let Err(obstacle) = self.check(id, value) {
            value = self.search(id, range, value).ok_or(obstacle)?;
        }
        let trail = &mut self.states[id].trail;
        trail.last = Some(value);
        if variable.order
            == (Order {
                distinct: true,
                direction: None,
            })
            && !matches!(variable.kind, Kind::Text(_))
        {
            trail.used.insert(value);
        }
        Ok(value)
    }

    /// Bisects towards the rules that hold over stretches, then scans for the rest.
    fn search(&mut self, id: VariableId, range: Interval, wish: i128) -> Option<i128> {
        let mut value = wish;
        let mut scan = if self.states[id].trail.used.is_empty() {
            8
        } else {
            MAX_SCAN
        };
        for condition in self.conditions(id) {
            if !condition.test.is_smooth() {
                scan = MAX_SCAN;
                value = self
                    .congruent(id, &condition.test, range, value)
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

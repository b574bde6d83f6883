//! Arrays, and the columns of a `repeat`, which are drawn like arrays.

use whittle_checkers::spec::*;

use super::arrange::disturb;
use super::scalar::History;
use super::{Arrangement, Builder, Mode, Sampler, defined};
use crate::spec::interval::Interval;
use crate::spec::kind::Members;
use crate::spec::obstacle::{Cause, Met, Obstacle};

/// Longer lists are not kept for later ones to resemble.
const MAX_REMEMBERED: usize = 1000;

impl<'a> Builder<'a> {
    /// `element` writes the item at a position, which the axis's counter already names.
    pub fn each(
        &mut self,
        id: VariableId,
        length: usize,
        mut element: impl FnMut(&mut Self, usize) -> Met<'a, ()>,
    ) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        for position in 0..length {
            defined(
                self.memory.count(&variable.axes[0], position),
                variable.place,
            )?;
            self.go_on()?;
            element(self, position)?;
            self.memory.keep(id, variable);
        }
        self.close_list(id)
    }

    pub fn close_list(&mut self, id: VariableId) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        self.memory.close(id);
        match self.memory.recheck(id, variable) {
            Some((broken, _)) => Err(Obstacle::condition(broken)),
            None => self.add_up(&variable.final_tallies),
        }
    }

    /// An array of numbers or words.
    pub fn array(&mut self, id: VariableId, length: usize) -> Met<'a, ()> {
        let mut wishes = self.wishes(id, length)?;
        self.each(id, length, |builder, position| {
            let value = builder.element(id, wishes.get_mut(position..).unwrap_or_default());
            // The values drawn in vain cost as much as written ones would have.
            let unused = (length - position).min(400_000) as i64;
            let value = value.inspect_err(|_| builder.patience -= unused / 4)?;
            builder.write(id, value)
        })?;
        self.remember_list(id, &wishes);
        Ok(())
    }

    pub fn open_list(&mut self, id: VariableId, length: usize) -> Met<'a, ()> {
        let (variable, traits) = (&self.spec.variables[id], &self.analysis.traits[id]);
        self.make_room(length, traits.width, variable.place)?;
        self.lookahead.ranges.lengths[id] = Interval::point(length as i128);
        self.lookahead.ranges.values[id] = traits.range;
        self.states[id].history = History::default();
        if !self.is_in_rows {
            self.states[id].sampler = None;
        }
        defined(self.memory.open(id, &variable.axes), variable.place)
    }

    /// The next element. `wishes` starts with its own; it is empty when bounds vary.
    pub fn element(&mut self, id: VariableId, wishes: &mut [i128]) -> Met<'a, i128> {
        let variable = &self.spec.variables[id];
        let is_plain = variable.conditions.is_empty();
        if let Some(&wish) = wishes.first().filter(|_| is_plain) {
            return Ok(wish);
        }
        let range = self.bounds(id)?;
        if let Some(copy) = self.copied(id) {
            return self.settle(id, range, copy);
        }
        // In a permutation no value is spare, so trade with a later element.
        if variable.order.is_scattered() {
            for _ in 0..8 {
                if wishes.len() > 1 && self.check(id, wishes[0]).is_err() {
                    wishes.swap(0, self.stream.index(wishes.len()));
                }
            }
        }
        match wishes.first() {
            // A parent was chosen with the whole tree, and cannot move.
            Some(&wish) if variable.role().is_some_and(|role| role != Role::Index) => {
                match range.contains(wish) {
                    true => self.settle(id, Interval::point(wish), wish),
                    false => Err(Cause::Edges.at(variable.place)),
                }
            }
            Some(&wish) => self.settle(id, range, wish),
            None => {
                let wish = self.sample_member(id, range);
                self.settle(id, range, wish)
            }
        }
    }

    /// A list that meets the variable's bounds and order; empty if its bounds vary.
    pub fn wishes(&mut self, id: VariableId, length: usize) -> Met<'a, Vec<i128>> {
        let variable = &self.spec.variables[id];
        if let Some(reference) = variable.reference()
            && let Role::Parent { shuffled } = reference.role
        {
            return match self.planned_parents(id, length + 1, reference.first) {
                Some(parents) => Ok(parents),
                None => self.fitting_parents(id, length + 1, shuffled, reference.first),
            };
        }
        if length == 0 || self.analysis.traits[id].varies {
            return Ok(Vec::new());
        }
        if let Some(copies) = self.ordered_copies(id, length)? {
            return Ok(copies);
        }
        let range = self.within_sums(id, self.bounds(id)?);
        if let Some(chain) = self.chain(id).filter(|chain| chain.last == id) {
            return self.chained(&chain, length);
        }
        let values = match self.rare_values(id, length, range)? {
            Some(values) => values,
            None if let Some(members) = Members::now(self.spec, id, range, &self.memory) => {
                self.member_list(id, length, &members)?
            }
            None if let Some(values) = self.planned_to_total(id, length, range) => values,
            None => self.drawn(id, length, range, variable.order)?,
        };
        self.fit_whole(id, values, range)
    }

    /// The list of a hostile plan, unless its order leaves no way to meet a bound on its sum.
    fn planned_to_total(
        &mut self,
        id: VariableId,
        length: usize,
        range: Interval,
    ) -> Option<Vec<i128>> {
        let mut values = self.planned_list(id, length, range)?;
        let sum = values.iter().copied().fold(0, i128::saturating_add);
        if let Some(total) = self.total_bounds(id).filter(|total| !total.contains(sum)) {
            self.spec.variables[id].order.is_free().then_some(())?;
            fit_total(&mut values, range, total, 0);
        }
        Some(values)
    }

    /// A list in the style of the aim, within `range` and in this order.
    pub fn drawn(
        &mut self,
        id: VariableId,
        length: usize,
        range: Interval,
        order: Order,
    ) -> Met<'a, Vec<i128>> {
        self.drawn_to_total(id, length, range, order, self.total_bounds(id))
    }

    pub fn drawn_to_total(
        &mut self,
        id: VariableId,
        length: usize,
        mut range: Interval,
        order: Order,
        total: Option<Interval>,
    ) -> Met<'a, Vec<i128>> {
        let variable = &self.spec.variables[id];
        if range.count() < if order.distinct { length as i128 } else { 1 } {
            return Err(Cause::FewValues(&variable.name).at(variable.place));
        }
        // Distinct values are drawn as sorted ones from a shorter range, and then spread out.
        let spread = if order.distinct {
            length as i128 - 1
        } else {
            0
        };
        range.high -= spread;
        let mut values = self.draw_list(id, length, range, order);
        if let Some(total) = total {
            let offsets = spread * (spread + 1) / 2;
            let total = total.binary(Binary::Subtract, Interval::point(offsets));
            fit_total(&mut values, range, total, self.stream.index(length));
        }
        self.order_list(&mut values, order);
        Ok(values)
    }

    fn draw_list(
        &mut self,
        id: VariableId,
        length: usize,
        mut range: Interval,
        order: Order,
    ) -> Vec<i128> {
        let variable = &self.spec.variables[id];
        if self.analysis.traits[id].is_dimension {
            let share = (self.share.end - self.text.len() as i128) / 8 / length as i128;
            range = self.allowed(range);
            range.high = range.clamp(self.share.size.min(share));
        }
        let is_symbolic = matches!(variable.kind, Kind::Word(_)) || range.count() <= 3;
        let mut values: Vec<i128> = if is_symbolic && range.count() > 1 && order.is_free() {
            let symbols = self.symbols(length, range.count() as usize).into_iter();
            symbols
                .map(|symbol| range.low + i128::from(symbol))
                .collect()
        } else if self.last_list.len() == length && !self.aim.is_rigid() && self.stream.chance(1, 6)
        {
            self.relative(id, range)
        } else {
            self.samples(id, length, range, order)
        };
        let is_tight = range.count() < length as i128;
        if order.distinct && is_tight && self.theme != Mode::Top {
            values.fill_with(|| self.stream.integer(range.low, range.high));
        }
        let arrangement = self.arrangement();
        if !order.distinct {
            arrangement.apply(&mut values, &mut self.stream);
        }
        values
    }

    fn samples(
        &mut self,
        id: VariableId,
        length: usize,
        range: Interval,
        order: Order,
    ) -> Vec<i128> {
        let must_stop = self.analysis.must_stop;
        // After an interrupt, any values do.
        let draw = |_| {
            if must_stop() {
                range.low
            } else {
                self.sample(id, range)
            }
        };
        let mut values: Vec<_> = (0..length).map(draw).collect();
        let mode = self.states[id].sampler.as_ref().map(Sampler::mode);
        if mode == Some(Mode::Consecutive) && !order.distinct {
            let first =
                *self
                    .stream
                    .pick(&[range.clamp(0), range.clamp(0), range.clamp(1), values[0]]);
            // All of them, or all but one: a permutation with a gap or a double.
            let spared = self.stream.index(2 * length);
            for (step, value) in values
                .iter_mut()
                .enumerate()
                .filter(|&(step, _)| step != spared)
            {
                *value = range.clamp(first.saturating_add(step as i128));
            }
            self.stream.shuffle(&mut values);
        }
        values
    }

    pub fn arrangement(&mut self) -> Arrangement {
        *self.stream.pick(self.aim.style.arrangements)
    }

    /// The list before, as it was or a little changed.
    fn relative(&mut self, id: VariableId, range: Interval) -> Vec<i128> {
        let mut values = self.last_list.clone();
        match self.stream.below(5) {
            0 => self.stream.shuffle(&mut values),
            1 => disturb(&mut values, &mut self.stream),
            2 => {
                let position = self.stream.index(values.len());
                values[position] = self.sample(id, range);
            }
            3 => values
                .iter_mut()
                .for_each(|value| *value = value.saturating_add(self.stream.integer(-1, 1))),
            _ => {}
        }
        values.into_iter().map(|value| range.clamp(value)).collect()
    }

    fn order_list(&mut self, values: &mut [i128], order: Order) {
        if order.is_free() {
            return;
        }
        values.sort_unstable();
        if order.distinct {
            values
                .iter_mut()
                .zip(0..)
                .for_each(|(value, offset)| *value += offset);
        }
        match (order.direction, self.arrangement()) {
            (Some(Direction::Rising), _) => {}
            (Some(Direction::Falling), _) => values.reverse(),
            (None, Arrangement::Periodic) => values.rotate_left(1),
            (None, plain) if plain == Arrangement::AsDrawn || plain.repeats_items() => {
                self.stream.shuffle(values);
            }
            (None, arrangement) => arrangement.apply(values, &mut self.stream),
        }
    }

    /// Keeps elements and sums of stretches: what a target or a query is often made of.
    pub fn remember_list(&mut self, id: VariableId, values: &[i128]) {
        if values.is_empty() || self.spec.variables[id].number().is_none() {
            return;
        }
        let head = &values[..values.len().min(MAX_REMEMBERED)];
        self.last_list.clear();
        self.last_list.extend(head);
        if self.is_in_rows {
            return;
        }
        let from = self.stream.index(head.len());
        let stretch = &head[from..=self.stream.between(from, head.len() - 1)];
        let total = |values: &[i128]| values.iter().copied().fold(0, i128::saturating_add);
        let extremes = [values.iter().min(), values.iter().max()];
        for value in head.iter().take(6).chain(extremes.into_iter().flatten()) {
            self.remember(*value);
        }
        self.remember(total(values));
        self.remember(total(stretch));
    }
}

/// Moves the values within `range`, from `start` on, until their sum lies in `total`.
fn fit_total(values: &mut [i128], range: Interval, total: Interval, start: usize) {
    let sum = |values: &[i128]| values.iter().copied().fold(0, i128::saturating_add);
    let anchor = range.clamp(0);
    let base = anchor.saturating_mul(values.len() as i128);
    let goal = total.clamp(sum(values));
    let [have, want] = [sum(values), goal].map(|sum| sum.saturating_sub(base));
    if want >= 0 && have > want {
        let ratio = (have / want.max(1)).saturating_add(1);
        values
            .iter_mut()
            .for_each(|value| *value = anchor + (*value - anchor) / ratio);
    }
    let mut missing = goal.saturating_sub(sum(values));
    let length = values.len();
    // An even part for each; then, as far as is needed, all that each can take.
    for step in 0..2 * length {
        let value = &mut values[(start + step) % length];
        let part = missing / length.saturating_sub(step).max(1) as i128;
        let moved = range.clamp(value.saturating_add(part));
        missing -= moved - *value;
        *value = moved;
    }
}

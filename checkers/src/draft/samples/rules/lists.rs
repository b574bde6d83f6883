//! Finds the rules of an array or a column: order, distinct values and totals.

use super::discover::Discovery;
use super::{Relation, Rule, Weight};
use crate::draft::samples::formula::{Formula, Id};
use crate::draft::samples::layout::readings::{INTEGER, Readings, span};
use crate::draft::samples::layout::shape::Role;

/// How surprising it is, in bits, that a variable's lists keep each rule by chance.
#[derive(Default)]
struct Surprise {
    distinct: Weight,
    sorted: Weight,
    unequal_neighbours: Weight,
    lists: Weight,
}

impl Surprise {
    fn of(id: Id, seen: &Readings) -> Self {
        let mut all = Self::default();
        for (_, list) in seen.lists(id) {
            let list = &seen.values(id)[list];
            let (low, high) = span(list.iter().copied()).unwrap_or_default();
            let (length, room) = (list.len() as f32, (high - low + 2) as f32);
            let steps = list.windows(2).filter(|pair| pair[0] != pair[1]).count() as f32;
            // 1 2 3 4 is what people write for any list.
            let is_counting = list.windows(2).all(|pair| pair[1] == pair[0] + 1);
            let trust = if is_counting { 0.3 } else { 1.0 };
            all.distinct += length * (length - 1.0) / 2.0 / room * trust;
            all.sorted += steps * (steps + 1.0).log2() * 0.5 * trust;
            all.unequal_neighbours += (length - 1.0) / room;
            all.lists += 1.0;
        }
        all
    }
}

impl Discovery<'_> {
    pub fn list(&mut self, id: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let surprise = Surprise::of(id, seen);
        let (line, is_array) = (&shape.variables[id].line, shape.role(id) != Role::Single);
        let prior = match shape.matrix(id) {
            Some(_) => -3.5,
            None if is_array || line.len() == 1 => 0.0,
            None if line.start == id => -1.0,
            None => -2.0,
        };
        let is_rising = self.offer(id, Rule::Rising, prior + surprise.sorted - 4.5);
        self.offer(id, Rule::Falling, prior + surprise.sorted - 7.0);
        // A list that is sorted on purpose is usually increasing.
        let lift = f32::from(is_rising) * (surprise.sorted * 0.3).min(2.5);
        let weight = prior + lift + surprise.distinct * 0.8 - 2.0;
        let is_distinct = self.offer(id, Rule::Distinct, weight);
        if !is_distinct {
            self.offer(id, Rule::NotAllEqual, -6.5);
        }
        if seen.kinds[id] != INTEGER {
            return;
        }
        let has_next = !is_array && line.contains(&(id + 1)) && seen.is_single_integer(id + 1);
        let starts_range = Rule::Compare(Relation::AtLeast, Formula::of(id));
        if is_rising && has_next && starts_range.holds(id + 1, seen) {
            self.offer(id, Rule::AfterPrevious(id + 1), surprise.sorted - 3.5);
        }
        if let Some(count) = shape
            .stated_count(id)
            .filter(|_| shape.matrix(id).is_none())
        {
            if !is_distinct && !is_rising {
                self.offer(
                    id,
                    Rule::NeighboursDiffer,
                    surprise.unequal_neighbours * 0.7 - 6.0,
                );
                self.distinct_except(id);
            }
            if count.plus == -1 && count.base().is_some() {
                let parents = seen.values(id).len() as f32;
                self.offer(id, Rule::FormsTree, parents * 0.3 - 1.0);
            }
            self.fixed_start(id, surprise.lists);
        }
        self.closing_value(id, surprise.lists);
        self.totals(id, surprise.lists);
    }

    /// A list whose length nothing states may end in a 0 or a -1.
    fn closing_value(&mut self, id: Id, lists: Weight) {
        let values = self.seen.values(id);
        let last = values[values.len() - 1];
        let least = values.iter().copied().filter(|&value| value != last).min();
        if let Some(least) = least.filter(|&least| least > last && (-1..=0).contains(&last))
            && self.seen.open_span(id).is_some()
        {
            self.offer(id, Rule::EndsWith(last, least.min(last + 1)), lists * 2.0);
        }
    }

    fn fixed_start(&mut self, id: Id, lists: Weight) {
        let values = self.seen.values(id);
        if lists > 1.0 && values[0].abs() <= 1 {
            let times = values.iter().filter(|&&value| value == values[0]).count();
            let surprise = (values.len() as f32 / times as f32).log2().min(1.0) * lists;
            self.offer(id, Rule::StartsWith(values[0]), surprise * 0.5 - 6.5);
        }
    }

    /// A 0 or -1 may stand for "none" among values that are otherwise distinct.
    fn distinct_except(&mut self, id: Id) {
        let Some((free @ -1..=0, high)) = self.seen.span(id) else {
            return;
        };
        let clashes = self.seen.lists(id).into_iter().map(|(_, list)| {
            let others = self.seen.values(id)[list]
                .iter()
                .filter(|&&value| value != free);
            let (count, high) = others.fold((0.0, 1), |(count, top), &n| (count + 1.0, n.max(top)));
            count * (count - 1.0) / 2.0 / (high + 1) as Weight
        });
        if high > 2 {
            self.offer(
                id,
                Rule::DistinctExcept(free),
                clashes.sum::<Weight>() * 0.8 - 4.0,
            );
        }
    }

    fn totals(&mut self, id: Id, lists: f32) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let is_array = shape.role(id) != Role::Single;
        let earlier = shape.variables[id].earlier.iter().copied();
        let is_outside = |other: Id| is_array || shape.block_of(other) != shape.block_of(id);
        for other in earlier.filter(|&other| seen.is_single_integer(other) && is_outside(other)) {
            let total = Formula::of(other);
            let is_fixed =
                is_array && self.offer(id, Rule::Total(Relation::Equal, total), lists * 2.5 - 3.5);
            let is_positive = seen.span(id).is_some_and(|(low, _)| low >= 0);
            if !is_fixed && is_positive && !self.sizes[other] {
                let weight = (lists * 0.5).min(8.0) - 5.0;
                self.offer(id, Rule::Total(Relation::AtMost, total), weight);
            }
        }
        let first: i128 = seen.values(id)[seen.lists(id)[0].1.clone()].iter().sum();
        if is_array && lists > 1.0 && [0, 100].contains(&first) {
            let total = Formula::constant(first as usize);
            self.offer(id, Rule::Total(Relation::Equal, total), lists * 2.0 - 4.0);
        }
    }
}

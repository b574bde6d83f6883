//! The values of dimensions.

use whittle_checkers::spec::*;

use super::{Builder, Share, defined};
use crate::spec::aim::{Aim, TINY, by_digits};
use crate::spec::analysis::{Analysis, Counted};
use crate::spec::interval::{Interval, nearest};
use crate::spec::obstacle::Met;
use crate::spec::strategy::{Density, Split, Tier};

/// In bytes, unless one test alone needs more. A spec that forgets its `sum` stays usable.
const ROOM_FOR_ROUNDS: i128 = 12_000_000;

impl Share {
    pub fn whole(aim: &Aim, analysis: &Analysis) -> Self {
        let most = ROOM_FOR_ROUNDS + 2 * analysis.heaviest;
        Self {
            size: aim.size,
            end: match aim.tier {
                Tier::Full => most,
                _ => aim
                    .size
                    .saturating_mul(400)
                    .saturating_add(100_000)
                    .min(most),
            },
            held: [0; MAX_SUMS],
            has_siblings: false,
        }
    }
}

impl<'a> Builder<'a> {
    /// The part of `range` that `--size` allows, or its nearest end.
    pub fn allowed(&self, range: Interval) -> Interval {
        range.nearest_part(self.aim.allowed)
    }

    /// The length of an array or a `repeat`.
    pub fn length(&mut self, extent: &Extent, place: Place) -> Met<'a, usize> {
        let (least, most) = defined(self.memory.extent(extent), place)?;
        if least > most {
            return Err(super::Cause::EmptyRange("the length").at(place));
        }
        if least == most {
            return Ok(least);
        }
        let range = self.allowed(Interval::new(least as i128, most as i128));
        if let Some(tests) = self.filled(extent) {
            return Ok(range.clamp(tests) as usize);
        }
        let room = (self.share.end - self.text.len() as i128) / 8;
        Ok(range.clamp(self.item_count(range).min(room)) as usize)
    }

    pub fn dimension(&mut self, id: VariableId, range: Interval) -> i128 {
        let range = self.planned_range(id, self.allowed(range));
        if let Some(size) = self.leaned_size(id, range) {
            return size;
        }
        if self.aim.tier == Tier::Smallest && self.boldness == 0 {
            return range.low;
        }
        let size = self.share.size;
        let wish = match &self.analysis.traits[id].counts {
            Counted::Tests(_) => return self.test_count(id, range),
            Counted::Edges(vertices) => {
                let vertices = self.memory.evaluate(vertices).unwrap_or(size);
                self.edge_count(vertices, range)
            }
            Counted::Vertices
                if self.aim.density == Density::Dense
                    && size > TINY
                    && !self.must_be_sparse(id) =>
            {
                size.saturating_mul(2).isqrt()
            }
            // More queries cost a brute force little, and find more.
            Counted::Queries if size < 8 && size > 1 && self.stream.chance(2, 3) => {
                self.stream.integer(size, 8)
            }
            // A part of something, such as a pattern or a subset, is often much the smaller.
            _ if self.is_part(id) && !self.aim.is_rigid() && self.stream.chance(1, 2) => {
                by_digits(&mut self.stream, range.low.max(0), range.clamp(size).max(0))
            }
            _ => self.item_count(range),
        };
        let wish = range.clamp(wish.min(self.most_corners(id)));
        if size <= TINY {
            return wish;
        }
        // Balanced, `h` leaves `w` as much of `h*w <= 1e6` as it takes itself.
        // But `n` then fills no more of its sum than a later `q` can of a smaller one.
        let is_balanced = match self.aim.is_rigid() {
            true => self.aim.split != Split::Even,
            false => self.stream.chance(2, 3),
        };
        self.ration(id, Interval::new(range.low, wish), |value| {
            if is_balanced { value } else { 0 }
        })
    }

    /// Whether a subtask gives the graph a shape, such as a path, that few vertices cannot make dense.
    fn must_be_sparse(&self, vertices: VariableId) -> bool {
        let rules = |id: VariableId| {
            self.spec.variables[id]
                .conditions
                .iter()
                .filter(|it| it.is_of_subtask)
        };
        let is_shaped = |repeat: &Repeat| match (repeat.graph(), &repeat.extent.least) {
            (Some(graph), &Expr::Variable(edges)) => {
                graph.ends.iter().any(|&end| rules(end).next().is_some())
                    && rules(edges).any(|rule| rule.test.variables().contains(&vertices))
            }
            _ => false,
        };
        self.spare_edges.is_some() || self.spec.repeats().any(is_shaped)
    }

    fn is_part(&self, id: VariableId) -> bool {
        match &self.spec.variables[id].kind {
            Kind::Text(text) => {
                text.length.upper().constant().is_none() || !self.strings.is_empty()
            }
            _ => self.analysis.traits[id].among.is_some(),
        }
    }

    /// The highest value that leaves room for later dimensions to reach `floor(value)`.
    pub(super) fn ration(
        &mut self,
        id: VariableId,
        range: Interval,
        floor: impl Fn(i128) -> i128,
    ) -> i128 {
        let (block, room) = match self.analysis.traits[id].counts {
            Counted::Tests(body) => (body, self.room_for_rounds()),
            _ => (
                self.spec.variables[id].block,
                self.share.end - self.text.len() as i128,
            ),
        };
        let highest = nearest(range, range.high, |value| {
            self.lookahead.raise(floor(value), |other| {
                self.spec.variables[other].block == block
            });
            self.needs(id, value).is_ok_and(|needs| needs.bytes <= room)
        });
        self.lookahead.raise(0, |_| false);
        highest.unwrap_or(range.low)
    }

    pub fn room_for_rounds(&self) -> i128 {
        let room = self.share.end - self.text.len() as i128;
        room.min(ROOM_FOR_ROUNDS.max(2 * self.analysis.heaviest))
    }

    fn item_count(&mut self, range: Interval) -> i128 {
        // A filled input's tests stay tiny, however often they are drawn.
        let growth = self.boldness.min(if self.leanings.filling.is_some() {
            0
        } else {
            64
        });
        let size = self.share.size.saturating_add(growth.into());
        let top = range.clamp(size);
        if self.aim.is_rigid() && self.boldness == 0 {
            return top;
        }
        if range.low > size {
            return range.clamp(range.low.saturating_add(self.stream.integer(0, size / 2)));
        }
        let is_full = self.aim.tier == Tier::Full && !self.share.has_siblings;
        let is_alone = self
            .analysis
            .traits
            .iter()
            .filter(|traits| traits.is_dimension)
            .count()
            < 2;
        let lowest = range.clamp(1);
        match self.stream.below(20) {
            _ if is_full && is_alone => top - i128::from(top > lowest && self.stream.chance(1, 6)),
            0 if is_full => self.stream.integer(lowest, range.clamp(3).min(top)),
            1 if is_full => range.clamp(top - 1),
            _ if is_full => top,
            0 => range.low.max(0).min(top),
            1 | 2 if size > TINY => by_digits(&mut self.stream, lowest.min(top).max(0), top.max(0)),
            1..=6 => self.stream.integer(lowest.min(top), top),
            7..14 if self.share.has_siblings => self.stream.integer(lowest.min(top), top),
            _ => top,
        }
    }

    fn edge_count(&mut self, vertices: i128, range: Interval) -> i128 {
        let size = self.share.size;
        let most = if size <= TINY {
            size + size / 2 + 1
        } else {
            size
        };
        let pairs = vertices.saturating_mul(vertices.saturating_sub(1)) / 2;
        let wish = match self.aim.density {
            Density::Sparse => vertices.saturating_add(*self.stream.pick(&[-2, -1, -1, 0, 0, 1])),
            Density::Middling => self
                .stream
                .integer(0, vertices.saturating_mul(3).clamp(0, most)),
            Density::Dense => pairs - *self.stream.pick(&[0, 0, 1, 2]),
            Density::Utmost => most,
        };
        let fitting = self
            .spare_edges
            .map_or(i128::MAX, |spare| vertices.saturating_add(spare - 1));
        range.clamp(wish.min(most.max(vertices.min(size))).min(fitting))
    }

    fn test_count(&mut self, id: VariableId, range: Interval) -> i128 {
        let size = self.share.size;
        let wish = match self.aim.split {
            _ if self.aim.is_rigid() => size,
            Split::Many if size <= TINY => size.max(5),
            _ if size <= TINY => *self.stream.pick(&[1, 1, 2, 2, 2, 3, 3, 4, size.min(6)]),
            Split::Packed | Split::Many => size,
            Split::Few => self.stream.integer(2, 5),
            Split::Even => size.isqrt(),
            Split::OneHuge => by_digits(&mut self.stream, 2, size / 4),
        };
        let range = Interval::new(range.low.max(range.clamp(1)), range.clamp(wish));
        let floor = if self.aim.split == Split::Packed {
            self.planned_test_size(id)
        } else {
            self.aim.allowed.low
        };
        match size <= TINY {
            true => range.high,
            false => self.ration(id, range, |_| floor),
        }
    }
}

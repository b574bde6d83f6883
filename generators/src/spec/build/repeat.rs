//! The rounds of a `repeat`: rows of a list, edges of a graph, or whole tests.

use std::collections::HashSet;

use whittle_checkers::spec::*;

use super::scalar::History;
use super::{Builder, Share, defined};
use crate::spec::aim::TINY;
use crate::spec::interval::Interval;
use crate::spec::lookahead::Needs;
use crate::spec::obstacle::{Cause, Met, Obstacle};
use crate::spec::strategy::Split;

/// How often one round is tried again before the whole input is.
const TRIES: usize = 40;
/// How often a test of a filled input is drawn again for being like an earlier one.
const TRIES_TO_DIFFER: u32 = 10;

/// A variable, and its wish for each round.
pub type Column = (VariableId, Vec<i128>);

/// How the rounds divide the sums and the room between them.
struct Division {
    outer: Share,
    /// The least that one round needs.
    least: Needs,
    /// Whether the rounds choose sizes of their own.
    has_sizes: bool,
    end: i128,
    /// Of each round; empty when all are alike.
    weights: Vec<u32>,
    weight_left: i128,
}

impl<'a> Builder<'a> {
    pub fn repeat(&mut self, repeat: &'a Repeat) -> Met<'a, ()> {
        let count = self.length(&repeat.extent, repeat.place)?;
        let statements = &self.spec.blocks[repeat.body].statements;
        let are_tests = self.analysis.inner_sizes[repeat.body] > 0 && statements.len() > 1;
        let (share, is_in_rows, boldness) = (self.share, self.is_in_rows, self.boldness);
        let (numbers, strings) = (self.numbers.len(), self.strings.len());
        self.forget(repeat.body);
        let mut division = self.division(repeat, count)?;
        self.is_in_rows = !are_tests;
        self.plan_rows(repeat, count);
        let columns = self.columns(repeat, count)?;
        let body = &self.spec.blocks[repeat.body];
        defined(self.memory.open_columns(self.spec, repeat), repeat.place)?;
        let (mut rounds, mut corners) = (HashSet::new(), Vec::new());
        for round in 0..count {
            defined(self.memory.count(&repeat.extent, round), repeat.place)?;
            if let Some(counter) = &repeat.extent.counter {
                self.lookahead.ranges.values[counter.variable] =
                    Interval::point(self.memory.get(counter.variable));
            }
            if are_tests {
                self.numbers.truncate(numbers);
                self.strings.truncate(strings);
                self.begin_test(repeat.body);
            }
            for (id, wishes) in &columns {
                self.states[*id].wish = Some(wishes[round]);
            }
            // As a long list of distinct rounds fills up, it needs the boldness that it has built up.
            let carried = if repeat.distinct && round > 20 {
                self.boldness.saturating_sub(1)
            } else {
                0
            };
            self.boldness = boldness.max(carried);
            self.begin_row(repeat, [round, count]);
            self.round(repeat, &mut division, [round, count], &mut rounds)?;
            self.memory.keep_round(body);
            if let Structure::Polygon(polygon) = &repeat.structure {
                corners.push(polygon.point.map(|id| self.memory.get(id)));
            }
        }
        // Another rule may have moved a corner.
        if matches!(&repeat.structure, Structure::Polygon(it) if it.flaw(&corners).is_some()) {
            return Err(Cause::Polygon.at(repeat.place));
        }
        (self.share, self.is_in_rows, self.boldness) = (share, is_in_rows, boldness);
        for &id in &body.listed {
            self.lookahead.ranges.values[id] = self.analysis.traits[id].range;
            self.lookahead.ranges.lengths[id] = Interval::point(count as i128);
        }
        let broken = self.memory.close_columns(self.spec, repeat);
        broken.map_or(Ok(()), |(rule, _)| Err(Obstacle::condition(rule)))
    }

    fn round(
        &mut self,
        repeat: &'a Repeat,
        division: &mut Division,
        [round, count]: [usize; 2],
        rounds: &mut HashSet<String>,
    ) -> Met<'a, ()> {
        let weight = division
            .weights
            .get(round)
            .map_or(1, |&weight| weight.into());
        let weight_left = division.weight_left;
        division.weight_left -= weight;
        // The last few of a nearly complete set of distinct rounds take many tries.
        let mut tries = if repeat.distinct {
            TRIES + 10 * round
        } else {
            TRIES
        };
        self.patience += if repeat.distinct && round > 100 {
            30
        } else {
            0
        };
        let mut portion = [weight, weight_left];
        let is_filled = self.filled(&repeat.extent).is_some();
        loop {
            let must_differ = repeat.distinct || (is_filled && self.boldness < TRIES_TO_DIFFER);
            self.share = self.share_of(division, (count - round) as i128, portion);
            let outcome = self.attempt(|builder| {
                let start = builder.text.len();
                builder.block(repeat.body)?;
                builder.make_room(0, 0, repeat.place)?;
                if let Some(line) = &repeat.extent.until
                    && builder.text[start..].lines().next() == Some(line)
                {
                    return Err(Cause::LastLine.at(repeat.place));
                }
                match !must_differ || rounds.insert(builder.text[start..].to_owned()) {
                    true => Ok(()),
                    false => Err(Cause::Rounds.at(repeat.place)),
                }
            });
            tries -= 1;
            if tries == 0 || !self.may_retry(&outcome) {
                return outcome;
            }
            self.boldness += 1;
            if !matches!(outcome, Err(obstacle) if matches!(obstacle.cause, Cause::Rounds)) {
                portion[0] = (2 * portion[0]).min(weight_left);
            }
        }
    }

    fn division(&mut self, repeat: &'a Repeat, count: usize) -> Met<'a, Division> {
        if let Some(counter) = &repeat.extent.counter {
            let first = defined(self.memory.evaluate(&counter.first), repeat.place)?;
            self.lookahead.ranges.values[counter.variable] =
                Interval::new(first, first.saturating_add(count as i128));
        }
        let least = match count {
            0 => Needs::default(),
            _ => self.lookahead.block(repeat.body)?,
        };
        self.make_room(count, least.bytes, repeat.place)?;
        let has_sizes = self.analysis.inner_sizes[repeat.body] > 0 || least.sums != [0; MAX_SUMS];
        let is_uneven = has_sizes && count > 1 && self.aim.allowed.low <= 1;
        let mut weights = Vec::new();
        if is_uneven && self.aim.split == Split::OneHuge {
            weights = vec![1; count];
            let anywhere = self.stream.index(count);
            let huge = *self.stream.pick(&[0, count - 1, anywhere]);
            weights[if self.plans_huge_test() { 0 } else { huge }] = u32::MAX;
        } else if is_uneven && self.aim.split == Split::Few {
            weights = (0..count).map(|_| 1 << self.stream.below(5)).collect();
        }
        Ok(Division {
            outer: Share {
                has_siblings: self.share.has_siblings || count > 1,
                ..self.share
            },
            least,
            has_sizes,
            end: self.text.len() as i128 + self.room_for_rounds(),
            weight_left: match weights.is_empty() {
                true => count as i128,
                false => weights.iter().map(|&weight| i128::from(weight)).sum(),
            },
            weights,
        })
    }

    /// The round's least needs, and its portion of what the rounds that are left can spare.
    fn share_of(
        &mut self,
        division: &Division,
        left: i128,
        [weight, weight_left]: [i128; 2],
    ) -> Share {
        self.share = division.outer;
        let mut share = division.outer;
        let portion = |available: i128, least: i128| {
            let spare = available.saturating_sub(least.saturating_mul(left)).max(0);
            least.saturating_add(spare.saturating_mul(weight) / weight_left)
        };
        for sum in 0..self.spec.sums.len() {
            let available = self.allowance(sum);
            let kept = available.saturating_sub(portion(available, division.least.sums[sum]));
            share.held[sum] = share.held[sum].saturating_add(kept.max(0));
        }
        if share.size > TINY && division.has_sizes {
            let written = self.text.len() as i128;
            share.end = written + portion(division.end - written, division.least.bytes);
            let is_minor = match self.aim.split {
                Split::Many => true,
                Split::OneHuge => weight == 1 && !division.weights.is_empty(),
                _ => false,
            };
            if is_minor && share.has_siblings {
                share.size = self.stream.integer(2, 8);
            }
            // A large test aims at its whole portion, as it would on its own.
            share.has_siblings &= is_minor || self.aim.split == Split::Even || self.is_in_rows;
        }
        share
    }

    /// Draws ahead the edges, and each column that is ordered or has the same bounds throughout.
    fn columns(&mut self, repeat: &'a Repeat, count: usize) -> Met<'a, Vec<Column>> {
        if let Some(columns) = self.crowded_columns(repeat, count)? {
            return Ok(columns);
        }
        let mut columns = self.chained_columns(repeat.body, count)?;
        match &repeat.structure {
            Structure::Plain => {}
            Structure::Graph(graph) => columns.extend(self.edges(repeat, graph, count)?),
            Structure::Polygon(polygon) => {
                columns.extend(self.corners(polygon, count, repeat.place)?)
            }
        }
        for id in self.spec.columns(repeat.body) {
            let (variable, traits) = (&self.spec.variables[id], &self.analysis.traits[id]);
            self.states[id].history = History::default();
            let is_plain = (self.is_in_rows && !traits.is_dimension && traits.partner.is_none())
                || variable.is_inspected;
            let is_drawn = columns.iter().any(|(drawn, _)| *drawn == id)
                || variable.text().is_some()
                || (self.is_on_figure(id) && !variable.is_inspected);
            if let Some(text) = variable
                .text()
                .filter(|_| variable.order.direction.is_some())
            {
                self.draw_sorted_strings(id, text, count)?;
                columns.push((id, (0..count as i128).collect()));
            } else if count > 0
                && !is_drawn
                && !traits.varies
                && (is_plain || !variable.order.is_free())
            {
                let wishes = self.wishes(id, count)?;
                self.remember_list(id, &wishes);
                columns.push((id, wishes));
            }
        }
        Ok(columns)
    }

    /// When distinct rounds take up much of all there can be, draws them from a list of all.
    fn crowded_columns(&mut self, repeat: &Repeat, count: usize) -> Met<'a, Option<Vec<Column>>> {
        if !repeat.distinct
            || count < 2
            || self.lookahead.different_rounds(repeat.body) > 8 * count as i128
        {
            return Ok(None);
        }
        let ids: Vec<_> = self.spec.columns(repeat.body).collect();
        let is_listable = |&id: &VariableId| {
            let variable = &self.spec.variables[id];
            variable.order.is_free() && variable.text().is_none() && !variable.is_inspected
        };
        if ids.is_empty()
            || repeat.extent.counter.is_some()
            || repeat.extent.until.is_some()
            || !ids.iter().all(is_listable)
        {
            return Ok(None);
        }
        let mut values = Vec::new();
        self.list_rounds(&ids, 0, &mut values);
        let mut rounds: Vec<_> = values.chunks(ids.len()).collect();
        if rounds.len() < count {
            self.patience -= values.len().min(100_000) as i64;
            return Err(Cause::Rounds.at(repeat.place));
        }
        self.stream.shuffle(&mut rounds);
        let column = |at: usize| rounds[..count].iter().map(|round| round[at]).collect();
        Ok(Some(ids.iter().copied().zip((0..).map(column)).collect()))
    }

    /// Appends every valid round whose first `known` values are those in memory.
    fn list_rounds(&mut self, ids: &[VariableId], known: usize, values: &mut Vec<i128>) {
        let Some(&id) = ids.get(known) else {
            return values.extend(ids.iter().map(|&id| self.memory.get(id)));
        };
        let Ok(range) = self.bounds(id) else { return };
        for value in range.low..=range.high {
            self.memory.set(id, value);
            if self
                .memory
                .broken(&self.spec.variables[id].conditions)
                .is_none()
            {
                self.list_rounds(ids, known + 1, values);
            }
        }
    }
}

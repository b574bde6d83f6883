//! Numbers, and words, which are drawn as their positions in a list.

use whittle_checkers::spec::*;

use super::Members;
use crate::spec::aim::reach;
use crate::spec::build::{Builder, Figure, Leaning, Mode, Sampler};
use crate::spec::interval::{Interval, outwards};
use crate::spec::obstacle::{Cause, Met};
use crate::spec::strategy::{LONE_MODES, MIXED};
use crate::spec::writer::{Source, Writer};

/// How many neighbours of a value that breaks a condition are tried.
const MAX_REPAIRS: usize = 200;

impl<'a> Builder<'a> {
    pub fn scalar(&mut self, id: VariableId) -> Met<'a, ()> {
        let (variable, traits) = (&self.spec.variables[id], &self.analysis.traits[id]);
        let mut range = self.bounds(id)?;
        let (copied, drawn) = (self.copied(id), self.states[id].wish.take());
        let wish = match copied.or(self.planned_value(id, range, drawn)).or(drawn) {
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
        self.lookahead.ranges.values[id] = Interval::point(value);
        if variable.number().is_some() && variable.role().is_none() {
            self.remember(value);
        }
        self.write(id, value)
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
        let value = self.sample_member(id, range);
        match self.analysis.traits[id].partner {
            Some(partner) if !self.analysis.traits[partner].is_dimension => {
                let (start, end) = self.pair(id, range, value);
                self.states[partner].wish = Some(end);
                start
            }
            _ => value,
        }
    }

    pub fn is_on_figure(&self, id: VariableId) -> bool {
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

    pub fn sample(&mut self, id: VariableId, range: Interval) -> i128 {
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
        if let Leaning::Values { mode, reach } = self.leaning(id) {
            return Sampler::new(mode, reach, &mut self.stream);
        }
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
        if let Some(number) = variable.number().filter(|number| number.places > 0) {
            let unit = 10i128.pow(number.places);
            // A last digit of 5 is a tie when the program rounds.
            sampler.unit = *stream.pick(&[1, 1, 5, 5, unit, unit, unit / 2, unit / 10]);
        }
        sampler
    }
}

impl<'a, S: Source<'a>> Writer<'a, '_, S> {
    pub fn value(&mut self, id: VariableId) -> Option<i128> {
        let variable = &self.spec.variables[id];
        let (low, high) = self.memory.bounds(variable).ok()?;
        (low <= high).then_some(())?;
        let range = self.source.limit(id, Interval::new(low, high));
        let range = range.after(self.histories[id].last, variable.order);
        (!range.is_empty()).then_some(())?;
        let wish = match Members::now(self.spec, id, range, &self.memory) {
            None => range.clamp(self.source.value(Some(id), range)),
            Some(members) if S::REPAIRS => members.nearest(self.source.value(Some(id), range)),
            Some(members) => members.nth(self.source.value(Some(id), members.ranks())),
        };
        let Self {
            memory, histories, ..
        } = self;
        let history = &mut histories[id];
        let is_scattered = variable.order.is_scattered();
        let mut fits = |&value: &i128| {
            memory.set(id, value);
            !(is_scattered && history.used.contains(&value))
                && memory.broken(&variable.conditions).is_none()
        };
        let mut value = wish;
        if !fits(&wish) {
            S::REPAIRS.then_some(())?;
            // Towards 0 first.
            let sign = if wish > 0 { -1 } else { 1 };
            let inwards = wish.checked_add(sign).filter(|&next| range.contains(next));
            let starts = [Some(wish), history.moved].into_iter().flatten();
            let neighbours = starts.flat_map(|start| outwards(range, start).take(MAX_REPAIRS));
            value = inwards.into_iter().chain(neighbours).find(&mut fits)?;
            history.moved = Some(value);
        }
        history.last = Some(value);
        if is_scattered {
            history.used.insert(value);
        }
        Some(value)
    }
}

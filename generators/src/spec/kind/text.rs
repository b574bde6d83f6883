//! Strings, and other lists over a few symbols.

use std::borrow::Cow;

use whittle_checkers::spec::*;

use crate::spec::build::{Builder, Mode, disturb};
use crate::spec::interval::Interval;
use crate::spec::obstacle::{Cause, Met, Obstacle};
use crate::spec::strategy::MIXED;
use crate::spec::writer::{Listed, Source, Writer, next_token};

/// A position in an alphabet.
pub type Symbol = u16;

/// How often a string that breaks a rule is drawn again.
const TRIES: usize = 40;

/// With only the letters that `first k` leaves it; `None` if that is none.
fn with_letters<'t>(text: &'t Text, variable: &Variable, memory: &Memory) -> Option<Cow<'t, Text>> {
    let letters = memory
        .letters(variable, text.alphabet.len())
        .ok()
        .filter(|&it| it > 0)?;
    let mut text = Cow::Borrowed(text);
    if letters < text.alphabet.len() {
        text.to_mut().alphabet.truncate(letters);
    }
    Some(text)
}

impl<'a> Builder<'a> {
    /// An array of them.
    pub fn strings(&mut self, id: VariableId, text: &Text, length: usize) -> Met<'a, ()> {
        if self.spec.variables[id].order.direction.is_some() {
            self.draw_sorted_strings(id, text, length)?;
        }
        self.each(id, length, |builder, position| {
            builder.states[id].wish = Some(position as i128);
            builder.string(id, text, length - position)
        })
    }

    /// `left` counts this string and those after it in its array.
    pub fn string(&mut self, id: VariableId, text: &Text, left: usize) -> Met<'a, ()> {
        let (variable, state) = (&self.spec.variables[id], &self.states[id]);
        let characters = match state
            .wish
            .and_then(|at| state.history.sorted.get(at as usize))
        {
            Some(characters) => {
                self.memory.set_text(id, variable, characters);
                if let Some(broken) = self.memory.broken(&variable.conditions) {
                    return Err(Obstacle::condition(broken));
                }
                characters.clone()
            }
            None => self.draw_string(id, text, left)?,
        };
        self.write_string(id, characters)
    }

    /// Writes them unsorted, so that they share the room and the sums, and takes that back.
    pub fn draw_sorted_strings(
        &mut self,
        id: VariableId,
        text: &Text,
        count: usize,
    ) -> Met<'a, ()> {
        let (length, totals) = (self.text.len(), self.memory.totals);
        let mut strings = Vec::new();
        for left in (1..=count).rev() {
            strings.push(self.draw_string(id, text, left)?);
            self.write_string(id, strings[count - left].clone())?;
        }
        self.text.truncate(length);
        self.memory.totals = totals;
        strings.sort_unstable();
        if self.spec.variables[id].order.direction == Some(Direction::Falling) {
            strings.reverse();
        }
        self.states[id].history.sorted = strings;
        Ok(())
    }

    fn draw_string(&mut self, id: VariableId, text: &Text, left: usize) -> Met<'a, Vec<u8>> {
        let variable = &self.spec.variables[id];
        let text = &*with_letters(text, variable, &self.memory)
            .ok_or(Cause::EmptyRange(&variable.name).at(variable.place))?;
        let boldness = self.boldness;
        let mut tries = TRIES + 10 * self.states[id].history.strings.len();
        if self.states[id].history.strings.len() > 20 {
            self.boldness = boldness.max(self.states[id].history.boldness.saturating_sub(1));
        }
        let characters = loop {
            let length = self.string_length(id, left)?;
            self.make_room(length, 1, variable.place)?;
            let planned = self.planned_string(id, text, length);
            let mut characters = planned.unwrap_or_else(|| self.characters(text, length));
            if text.has_spaces() && !self.aim.is_rigid() {
                // A space is seldom among the favoured letters.
                let gap = *self.stream.pick(&[2, 3, 4, 8, 64]);
                characters
                    .iter_mut()
                    .filter(|_| self.stream.chance(1, gap))
                    .for_each(|it| *it = b' ');
            }
            if matches!(text.form, Form::Plain | Form::Words) {
                self.fit_counts(id, &mut characters, |stream| *stream.pick(&text.alphabet));
            }
            text.mend_spaces(&mut characters);
            let outcome = self.admit_string(id, &characters);
            tries -= 1;
            if tries == 0 || !self.may_retry(&outcome) {
                break outcome.map(|()| characters)?;
            }
            self.patience -= length as i64 / 8 + 1;
            self.boldness += 1;
        };
        self.states[id].history.boldness = std::mem::replace(&mut self.boldness, boldness);
        Ok(characters)
    }

    fn write_string(&mut self, id: VariableId, characters: Vec<u8>) -> Met<'a, ()> {
        if self.spec.variables[id].axes.is_empty() {
            self.lookahead.ranges.values[id] = Interval::point(characters.len() as i128);
        }
        if !characters.is_empty() {
            self.token()
                .push_str(str::from_utf8(&characters).expect("alphabets are ASCII"));
            // The first string is often the text that later ones are sought in.
            self.strings
                .truncate(if self.strings.len() < 4 { 4 } else { 1 });
            self.strings.push(characters);
        }
        self.tally(id)
    }

    fn string_length(&mut self, id: VariableId, left: usize) -> Met<'a, usize> {
        let variable = &self.spec.variables[id];
        let mut range = self.bounds(id)?;
        let wish = if variable.axes.is_empty() && variable.order.direction.is_none() {
            self.dimension(id, range)
        } else {
            range.low = range.low.max(1);
            let room = self
                .share
                .end
                .min(self.text.len() as i128 + self.room_for_rounds());
            let allowances = variable.tallies.iter().map(|(sum, _)| self.allowance(*sum));
            let available = allowances.fold(room - self.text.len() as i128, i128::min);
            // Sorted strings are drawn once and for all, so each is kept enough letters to differ in.
            let least = match (variable.order.direction, variable.text()) {
                (Some(_), Some(text)) if variable.order.distinct => {
                    let count = left + self.states[id].history.strings.len();
                    range.clamp((1 + (2 * count).ilog(text.alphabet.len().max(2))).into())
                }
                _ => range.low,
            };
            let spare = (available - least * left as i128).max(0);
            let longest = least + spare.min(2 * spare / left as i128);
            let allowed = self.planned_range(id, self.allowed(range));
            let size = self.share.size.saturating_add(self.boldness.into());
            let top = allowed.clamp(size).min(longest).max(range.low);
            match self.aim.is_rigid() && self.boldness == 0 {
                true => top,
                false => self.stream.integer(allowed.low.min(top), top),
            }
        };
        Ok(self.settle(id, range, wish)? as usize)
    }

    fn admit_string(&mut self, id: VariableId, characters: &[u8]) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        self.memory.set_text(id, variable, characters);
        if let Some(broken) = self.memory.broken(&variable.conditions) {
            return Err(Obstacle::condition(broken));
        }
        match !variable.order.distinct
            || self.states[id].history.strings.insert(characters.to_vec())
        {
            true => Ok(()),
            false => Err(Cause::FewValues(&variable.name).at(variable.place)),
        }
    }

    fn characters(&mut self, text: &Text, length: usize) -> Vec<u8> {
        let alphabet = &text.alphabet;
        match text.form {
            Form::Brackets => return self.brackets(alphabet, length),
            Form::Unique => {
                let mut characters = alphabet.clone();
                self.stream.shuffle(&mut characters);
                characters.truncate(length);
                return characters;
            }
            Form::Plain if self.is_time_for_brackets(alphabet) => {
                let mut characters = self.brackets(&alphabet[..alphabet.len() & !1], length & !1);
                characters.resize(length, *self.stream.pick(alphabet));
                if length > 0 && self.stream.chance(1, 4) {
                    characters[self.stream.index(length)] = *self.stream.pick(alphabet);
                } else if self.stream.chance(1, 3) {
                    disturb(&mut characters, &mut self.stream);
                }
                return characters;
            }
            Form::Plain | Form::Words | Form::Digits => {}
        }
        let mut symbols = self.symbols(length, alphabet.len());
        if self.boldness < 3 {
            self.arrangement().apply(&mut symbols, &mut self.stream);
        }
        let mut characters: Vec<u8> = symbols
            .into_iter()
            .map(|at| alphabet[usize::from(at)])
            .collect();
        if !self.strings.is_empty()
            && self.boldness < 3
            && !self.aim.is_rigid()
            && self.stream.chance(2, 5)
        {
            self.borrow_characters(&mut characters, alphabet);
        }
        if text.form == Form::Digits && characters.first() == Some(&b'0') {
            characters[0] = b'1';
        }
        characters
    }

    /// Copies in a prefix, a suffix or a stretch of an earlier string, perhaps a little changed.
    fn borrow_characters(&mut self, characters: &mut [u8], alphabet: &[u8]) {
        let stream = &mut self.stream;
        let source = stream.pick(&self.strings);
        let length = source.len().min(characters.len());
        let mut start = |slack: usize| {
            let anywhere = stream.between(0, slack);
            *stream.pick(&[0, slack, anywhere])
        };
        let (from, to) = (
            start(source.len() - length),
            start(characters.len() - length),
        );
        let copy = &mut characters[to..to + length];
        let spared = if stream.chance(1, 3) {
            stream.between(0, length)
        } else {
            length
        };
        for (at, (character, original)) in copy.iter_mut().zip(&source[from..]).enumerate() {
            if at != spared && alphabet.contains(original) {
                *character = *original;
            }
        }
        match stream.below(8) {
            0 => copy.reverse(),
            1 => stream.shuffle(copy),
            2 => disturb(copy, stream),
            _ => {}
        }
    }

    /// Chance seldom balances a string of brackets, or the 0s and 1s of a binary one.
    fn is_time_for_brackets(&mut self, alphabet: &[u8]) -> bool {
        let times = match alphabet {
            _ if self.aim.is_rigid() => 0,
            [b'(' | b'[' | b'{' | b'<', _, ..] => 4,
            [_, _] => 1,
            _ => 0,
        };
        times > 0 && self.stream.chance(times, 10)
    }

    fn brackets(&mut self, alphabet: &[u8], length: usize) -> Vec<u8> {
        // From flat, `()()()`, to nested, `((()))`.
        let eagerness = *self.stream.pick(&[0, 2, 4, 4, 4, 4, 5, 6, 8]);
        let mut awaited = Vec::new();
        let next = |position: usize| {
            let has_room = awaited.len() < length - position;
            if has_room && (awaited.is_empty() || self.stream.chance(eagerness, 8)) {
                let pair = 2 * self.stream.index(alphabet.len() / 2);
                awaited.push(alphabet[pair + 1]);
                return alphabet[pair];
            }
            awaited.pop().expect("the length is even")
        };
        (0..length).map(next).collect()
    }

    /// Symbols below `count`, mostly from a few that all the lists of a test share.
    pub fn symbols(&mut self, length: usize, count: usize) -> Vec<Symbol> {
        let last = count - 1;
        let is_stray = self.stream.chance(self.aim.style.strays, 12) || self.boldness > 0;
        let mode = if is_stray {
            *self.stream.pick(MIXED.modes)
        } else {
            self.theme
        };
        let used = match mode {
            _ if self.boldness > 1 => count.min(1 << (self.boldness - 1).min(16)),
            Mode::Top | Mode::High => return self.mostly(last, length, count, mode == Mode::High),
            Mode::Bottom | Mode::Low => return self.mostly(0, length, count, mode == Mode::Low),
            Mode::Equal | Mode::Sparse => {
                return self.mostly(self.favourite(0, count), length, count, true);
            }
            Mode::Few | Mode::Extremes | Mode::NearEqual => 2,
            _ if self.aim.reach > 12 && (length > 12 || !self.palette.is_multiple_of(3)) => count,
            _ => 2 + (self.palette >> 8) as usize % 3,
        };
        let used = used.min(count);
        let mut bag: Vec<_> = match mode {
            _ if used == count => (0..count).collect(),
            Mode::Extremes => vec![0, last],
            _ => (0..used).map(|rank| self.favourite(rank, count)).collect(),
        };
        if self.stream.chance(1, 4) {
            let heavy = *self.stream.pick(&bag);
            bag.resize(used * *self.stream.pick(&[2, 2, 4]), heavy);
        }
        (0..length)
            .map(|_| *self.stream.pick(&bag) as Symbol)
            .collect()
    }

    /// The alphabet's first symbols, its last ones, or some from the middle.
    fn favourite(&self, rank: usize, count: usize) -> usize {
        let (start, step) = ((self.palette >> 16) as u16, (self.palette >> 32) as u8);
        match (self.palette >> 48) % 6 {
            0..3 => rank,
            3 => count - 1 - rank,
            4 => (usize::from(start) + rank) % count,
            _ => (usize::from(start) + rank * (usize::from(step) | 1)) % count,
        }
    }

    /// One symbol throughout, or nearly.
    fn mostly(
        &mut self,
        symbol: usize,
        length: usize,
        count: usize,
        may_stray: bool,
    ) -> Vec<Symbol> {
        let mut symbols = vec![symbol as Symbol; length];
        let strays = *self.stream.pick(&[0, 1, 1, 2, length / 8]);
        for _ in 0..if may_stray { strays.min(length) } else { 0 } {
            let anywhere = self.stream.index(length);
            let position = *self
                .stream
                .pick(&[0, length - 1, anywhere, anywhere, anywhere]);
            symbols[position] = self.stream.index(count) as Symbol;
        }
        symbols
    }
}

impl<'a, S: Source<'a>> Writer<'a, '_, S> {
    pub fn string(&mut self, id: VariableId, text: &'a Text) -> Option<()> {
        let letters = with_letters(text, &self.spec.variables[id], &self.memory)?
            .alphabet
            .len();
        let mut characters = Vec::new();
        self.list(&text.length, Listed::Items(id), |writer, position| {
            let first = i128::from(position == 0 && text.form == Form::Digits);
            let range = Interval::new(first, letters as i128 - 1);
            let symbol = range.clamp(writer.source.value(Some(id), range));
            characters.push(text.alphabet[symbol as usize]);
            Some(())
        })?;
        if S::REPAIRS {
            text.mend_spaces(&mut characters);
        }
        self.memory
            .set_text(id, &self.spec.variables[id], &characters);
        if !characters.is_empty() {
            next_token(&mut self.text).push_str(str::from_utf8(&characters).ok()?);
        }
        Some(())
    }
}

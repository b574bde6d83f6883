//! One field as a spec has it: its names, its kind and its modifiers.

use std::collections::BTreeSet;

use super::edges::is_no_loop;
use super::sheet::{Form, Guess, Sheets};
use crate::draft::statement::facts::Property;
use crate::draft::statement::language::{FieldId, Function, Operator, Term};
use crate::draft::statement::layout::{Noun, Span};

const CLASSES: [(char, char); 3] = [('a', 'z'), ('A', 'Z'), ('0', '9')];

impl Sheets<'_> {
    /// `n`, or `i in 0..n-1` when the positions matter.
    pub fn extent(&self, span: &Span, counter: Option<&str>) -> String {
        match counter {
            Some(letter) => format!(
                "{letter} in {}..{}",
                self.spell(&span.first),
                self.spell(&span.last())
            ),
            None => self.spell(&span.count),
        }
    }

    pub fn target(&self, id: FieldId) -> String {
        let name = &self.names[id];
        let Some(row) = self.layout.fields[id]
            .row
            .as_ref()
            .filter(|_| self.is_array(id) && self.shorthand(id).is_none())
        else {
            return name.clone();
        };
        let is_inspected = (0..self.all.len())
            .flat_map(|other| self.terms(other))
            .flat_map(Term::parts)
            .any(|part| matches!(part, Term::Element(own, _) if *own == id));
        let is_counted = self.mentions(id, &Term::Position(id))
            || (is_inspected && row.first != Term::Integer(1));
        format!(
            "{name}[{}]",
            self.extent(row, is_counted.then(|| self.counter(id, true)))
        )
    }

    /// All that follows the colon.
    pub fn description(&mut self, id: FieldId) -> String {
        if let Some(shorthand) = self.shorthand(id) {
            return shorthand;
        }
        let mut conditions = self.all[id].conditions.clone();
        let mut words = vec![match self.all[id].form {
            Form::Number => self.number(id, &mut conditions),
            Form::Text => self.text(id),
            Form::Digits => format!("digits {}", self.range(id)),
        }];
        let sheet = &self.all[id];
        let is_column = self.sites[id].rounds.is_some() || self.is_array(id);
        let nonzero = Term::Field(id).with(Operator::Unequal, Term::Integer(0));
        let order = sheet
            .order()
            .map(|relation| match (relation, sheet.is_distinct()) {
                (Operator::Less, _) | (Operator::AtMost, true) => "increasing",
                (Operator::AtMost, false) => "sorted",
                (Operator::Greater, _) | (_, true) => "decreasing",
                (_, false) => "nonincreasing",
            });
        let distinct = sheet
            .is_distinct()
            .then_some(if is_column { "distinct" } else { "unique" });
        let modifiers = [
            order.or(distinct),
            sheet.is(Property::Unique).then_some("unique"),
            sheet.is(Property::Even).then_some("even"),
            sheet.is(Property::Odd).then_some("odd"),
            sheet.is(Property::Prime).then_some("prime"),
            conditions.contains(&nonzero).then_some("nonzero"),
        ];
        words.extend(modifiers.into_iter().flatten().map(String::from));
        words.extend(self.first_letters(id));
        conditions.retain(|condition| *condition != nonzero);
        if let Some(all) = conditions
            .into_iter()
            .reduce(|one, other| one.with(Operator::And, other))
        {
            words.push(format!("where {}", self.spell(&all)));
        }
        words.join(" ")
    }

    pub fn bounds(&self, id: FieldId) -> Option<(&Term, &Term)> {
        self.all[id].lows.first().zip(self.all[id].highs.first())
    }

    fn range(&self, id: FieldId) -> String {
        match self.bounds(id) {
            Some((low, high)) if low == high => self.spell(low),
            Some((low, high)) => format!("{}..{}", self.spell(low), self.spell(high)),
            None => "1".into(),
        }
    }

    /// `n`, after `0` if counting starts there, when the field's values are positions in a list.
    fn positions(&self, low: &Term, high: &Term) -> Option<String> {
        let first = low.integer().filter(|first| (0..=1).contains(first))?;
        let count = high.clone().plus(1 - first);
        let is_count = |span: &Span| span.count == count || span.count.clone().plus(1) == count;
        let is_listed = matches!(count, Term::Field(_)) && self.layout.spans().iter().any(is_count);
        is_listed.then(|| {
            format!(
                "{} {}",
                if first == 0 { "0" } else { "" },
                self.spell(&count)
            )
        })
    }

    /// A kind that gives the array its length too.
    fn shorthand(&self, id: FieldId) -> Option<String> {
        self.parents(id).or_else(|| self.permutation(id))
    }

    fn permutation(&self, id: FieldId) -> Option<String> {
        let (row, sheet) = (self.layout.fields[id].row.as_ref()?, &self.all[id]);
        let (low, high) = self.bounds(id)?;
        let is_plain = sheet.conditions.is_empty()
            && sheet
                .properties
                .iter()
                .all(|property| matches!(property, Property::Distinct | Property::Permutation));
        let is_whole = high.clone().plus(1i128.saturating_sub(low.integer()?)) == row.count
            && row.first == Term::Integer(1);
        let positions = self.positions(low, high).filter(|_| {
            sheet.is_distinct() && is_plain && is_whole && sheet.form == Form::Number
        })?;
        Some(format!("permutation{positions}"))
    }

    fn parents(&self, id: FieldId) -> Option<String> {
        let (row, sheet) = (self.layout.fields[id].row.as_ref()?, &self.all[id]);
        let (low, high) = self.bounds(id)?;
        let (Some(Term::Position(_)), offset) = high.split_offset() else {
            return None;
        };
        let first = low.integer().filter(|first| (0..=1).contains(first))?;
        let is_plain = sheet.conditions.is_empty()
            && sheet.properties.is_empty()
            && row.count.split_offset().1 == -1;
        (row.first.clone().plus(offset) == *low && is_plain).then(|| {
            format!(
                "parents{} {}",
                if first == 0 { "0" } else { "" },
                self.spell(&row.count.clone().plus(1))
            )
        })
    }

    fn number(&mut self, id: FieldId, conditions: &mut Vec<Term>) -> String {
        let sheet = &self.all[id];
        if !sheet.numbers.is_empty() {
            return self.spell(&Term::List(
                sheet.numbers.iter().copied().map(Term::Integer).collect(),
            ));
        }
        let is_real = sheet.places > 0
            || sheet.is(Property::Real)
            || self.layout.fields[id].noun == Noun::Real;
        if is_real {
            let places = sheet.places.max(1);
            self.guesses
                .extend((!sheet.has_exact_places).then_some((id, Guess::Places)));
            return format!("{} decimals {places}", self.range(id));
        }
        // An ordered list needs the same bounds for all its values.
        let varies = |bound: &Term| {
            bound.parts().iter().any(|part| match part {
                Term::Field(other) => {
                    !self.is_array(id) && self.sites[*other].path == self.sites[id].path
                }
                part => matches!(part, Term::Element(..) | Term::Position(_) | Term::Round(_)),
            })
        };
        if let Some((low, high)) = self
            .bounds(id)
            .filter(|_| sheet.is_distinct() || sheet.order().is_some())
        {
            let own = || Term::Field(id);
            conditions.extend(varies(low).then(|| own().with(Operator::AtLeast, low.clone())));
            conditions.extend(varies(high).then(|| own().with(Operator::AtMost, high.clone())));
            let fixed = |bound: &Term, widest| {
                self.spell(&if varies(bound) {
                    Term::Integer(widest)
                } else {
                    bound.clone()
                })
            };
            if varies(low) || varies(high) {
                return format!(
                    "{}..{}",
                    fixed(low, sheet.interval.0),
                    fixed(high, sheet.interval.1)
                );
            }
        }
        let is_listed = self.sites[id].rounds.is_some()
            && self.bounds(id).is_some_and(|(_, high)| {
                high.fields()
                    .all(|count| self.sites[count].path != self.sites[id].path)
            });
        let counts = self
            .layout
            .spans()
            .iter()
            .any(|span| span.count.fields().any(|count| count == id));
        let positions = self
            .bounds(id)
            .and_then(|(low, high)| self.positions(low, high));
        match positions.filter(|_| (is_listed || sheet.is_distinct()) && !counts) {
            Some(positions) => format!("index{positions}"),
            None => self.range(id),
        }
    }

    /// `l r: range n` or `u v: 1..n distinct`, for this field and the next.
    pub fn pair(&self, id: FieldId) -> Option<String> {
        let ((low, high), (next_low, next_high)) = (self.bounds(id)?, self.bounds(id + 1)?);
        let is_plain = |id: FieldId| {
            let sheet = &self.all[id];
            sheet.form == Form::Number
                && sheet.properties.is_empty()
                && sheet.numbers.is_empty()
                && sheet.places == 0
                && !self.is_array(id)
        };
        (is_plain(id) && is_plain(id + 1) && self.all[id].conditions.is_empty()).then_some(())?;
        let positions = self.positions(low, next_high);
        let range = format!("{}..{}", self.spell(low), self.spell(next_high));
        let gap = match (&self.all[id + 1].conditions[..], next_low.split_offset()) {
            ([only], _) if is_no_loop(only, id) && (low, high) == (next_low, next_high) => {
                return Some(format!(
                    "{} distinct",
                    positions.map_or(range, |positions| format!("index{positions}"))
                ));
            }
            ([], (Some(Term::Field(first)), gap @ 0..=1))
                if *first == id && high.clone().plus(gap) == *next_high =>
            {
                gap
            }
            _ => return None,
        };
        Some(
            match (positions.filter(|_| self.sites[id].rounds.is_some()), gap) {
                (Some(positions), 0) => format!("range{positions}"),
                (Some(positions), _) => format!("range{positions} increasing"),
                (None, 0) => format!("{range} sorted"),
                (None, _) => format!("{range} increasing"),
            },
        )
    }

    fn text(&mut self, id: FieldId) -> String {
        let (sheet, seen) = (&self.all[id], &self.seen[id]);
        let has_words = sheet.lists_words(seen);
        let is_listed = seen.words.iter().all(|word| sheet.words.contains(word));
        if has_words && self.bounds(id).is_none()
            || (has_words && is_listed && sheet.letters.is_empty())
        {
            let unlisted = seen.words.iter().filter(|word| !sheet.words.contains(word));
            let words: Vec<_> = sheet
                .words
                .iter()
                .chain(unlisted)
                .map(|word| format!("\"{word}\""))
                .collect();
            self.guesses
                .extend((!is_listed).then_some((id, Guess::Alphabet)));
            return words.join(" ");
        }
        if sheet.is(Property::Balanced) {
            return format!("brackets {}", self.range(id));
        }
        let alphabet = self.alphabet(id);
        match self.range(id).as_str() {
            "1" => format!("char {alphabet}"),
            length => format!("string {alphabet} {length}"),
        }
    }

    pub fn first_letters(&self, id: FieldId) -> Option<String> {
        let count = self.all[id].first_letters.as_ref()?;
        Some(format!("first {}", self.spell(count)))
    }

    /// The statement's characters, and any others that the samples have.
    pub fn alphabet(&mut self, id: FieldId) -> String {
        let mut letters = self.all[id].letters.clone();
        let seen = &self.seen[id].characters;
        if letters.is_empty() || !seen.is_subset(&letters) {
            self.guesses.push((id, Guess::Alphabet));
            letters.extend(seen);
            // Many letters of a class suggest the whole of it.
            for (first, last) in CLASSES {
                if letters.range(first..=last).count() > 5 || letters.is_empty() {
                    letters.extend(first..=last);
                }
            }
        }
        letters.retain(|letter| !self.all[id].excluded.contains(letter));
        spell_alphabet(letters)
    }

    /// `count(s, "a") >= 1`, for each thing that is counted in the field.
    pub fn count_conditions(&self, id: FieldId) -> Vec<Term> {
        let condition = |(value, relation, limit): &(Term, Operator, Term)| {
            Term::Call(
                Function::Count,
                vec![Term::Field(id), self.symbol(id, value)],
            )
            .with(*relation, limit.clone())
        };
        self.all[id].counts.iter().map(condition).collect()
    }

    /// A value as the field has it: in a string, `1` is a character.
    pub fn symbol(&self, id: FieldId, value: &Term) -> Term {
        match value {
            Term::Integer(digit) if self.all[id].form == Form::Text => {
                Term::Literal(digit.to_string())
            }
            _ => value.clone(),
        }
    }
}

fn spell_alphabet(mut letters: BTreeSet<char>) -> String {
    let mut parts = Vec::new();
    for (first, last) in CLASSES {
        let own: Vec<_> = letters.range(first..=last).copied().collect();
        if let [from, _, _, _, .., to] = own[..]
            && (from..=to).count() == own.len()
        {
            parts.push(format!("{from}-{to}"));
            letters.retain(|letter| !own.contains(letter));
        }
    }
    if !letters.is_empty() {
        parts.push(format!("\"{}\"", String::from_iter(letters)));
    }
    parts.join(" ")
}

//! Finds the rules of strings: length, alphabet and form.

use std::collections::BTreeSet;

use super::compare::stated_length;
use super::discover::Discovery;
use super::pattern::{self, Part};
use super::table::{self, Cells};
use super::{Finding, Rule, Weight, letters, sentence_length};
use crate::draft::samples::formula::{Formula, Id, Term};
use crate::draft::samples::layout::readings::{Kind, span};
use crate::draft::samples::layout::shape::Role;
use crate::draft::samples::write::spell;

impl Discovery<'_> {
    pub fn text(&mut self, id: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let tokens = seen.tokens(id);
        if let Some(length) = stated_length(id, seen) {
            if let Rule::Compare(_, formula) = length.rule {
                let numbers = formula.ids().filter(|&size| seen.is_single_integer(size));
                numbers.for_each(|size| self.sizes[size] = true);
            }
            self.findings.push(length);
        }
        let letters = letters(tokens);
        let alphabet: Vec<_> = letters.iter().map(|&(letter, _)| letter).collect();
        let is_single = shape.role(id) == Role::Single;
        if is_single && self.length(id).is_none() && self.pattern(id) {
            self.offer(
                id,
                Rule::Alphabet(spell::whole_classes(&alphabet)),
                Weight::INFINITY,
            );
            return;
        }
        self.offer(
            id,
            Rule::Alphabet(alphabet.clone()),
            alphabet_weight(&letters),
        );
        if seen.open_span(id).is_some() {
            let lines = seen
                .lists(id)
                .into_iter()
                .map(|(_, words)| sentence_length(&seen.values(id)[words]));
            let (least, most) = span(lines).unwrap_or_default();
            self.offer(id, Rule::Sentence(least, most), Weight::INFINITY);
            return;
        }
        self.first_letters(id, &alphabet);
        if self.is_list(id) {
            self.distinct_strings(id, &alphabet);
        }
        let (shortest, longest) = seen.span(id).unwrap_or_default();
        if longest == 1 {
            return;
        }
        self.words(id, &alphabet);
        let cells = self.cells(id, shortest == longest);
        match cells {
            Cells::Grid(size) => self.grids[id] = Some(size),
            Cells::Letters | Cells::Matrix => self.string_forms(id, &alphabet),
        }
        if is_single {
            self.findings.extend(table::find(id, cells, seen));
        }
        let pairs = seen.values(id).iter().map(|&n| (n * (n - 1)) as f32 / 2.0);
        let clashes = pairs.sum::<f32>() / (alphabet.len() as f32).max(10.0);
        self.offer(id, Rule::NoLetterTwice, clashes - 4.5);
    }

    /// Offers the parts as they were seen, and wider ones.
    fn pattern(&mut self, id: Id) -> bool {
        let tokens = self.seen.tokens(id);
        pattern::find(tokens).is_some_and(|(parts, weight)| {
            let wider = parts.iter().map(Part::wider).collect();
            let narrow = (tokens.len() as Weight * 0.1 - 2.5).min(weight);
            self.offer(id, Rule::Pattern(parts), narrow);
            self.offer(id, Rule::Pattern(wider), weight)
        })
    }

    /// A few words that keep coming back are all that there is.
    fn words(&mut self, id: Id, alphabet: &[u8]) {
        let tokens = self.seen.tokens(id);
        let words: BTreeSet<_> = tokens.iter().take(5000).copied().collect();
        let repeats = tokens.len() as f32 / words.len() as f32;
        let is_wordy =
            alphabet.len() > 2 && !alphabet.iter().any(|&c| c.is_ascii_digit() || c == b'"');
        let is_repeated = words.len() <= 8 && repeats >= 1.5 && tokens.len() > 3;
        if is_wordy && is_repeated && self.length(id).is_none() {
            let words = words.iter().map(|&word| word.into()).collect();
            self.offer(id, Rule::OneOf(words), repeats * 1.5 - 4.0);
        }
    }

    fn distinct_strings(&mut self, id: Id, alphabet: &[u8]) {
        let lengths = self.seen.values(id);
        let mean = lengths.iter().sum::<i128>() as f32 / lengths.len() as f32;
        let room = (alphabet.len() as f32).powf(mean);
        let lists = self.seen.lists(id);
        let counts = lists.iter().map(|(_, list)| list.len() as f32);
        let clashes: f32 = counts.map(|n| n * (n - 1.0) / 2.0 / room.max(n)).sum();
        let is_picture = alphabet.iter().any(u8::is_ascii_punctuation);
        let prior = if is_picture { -6.0 } else { -1.0 };
        self.offer(id, Rule::Distinct, prior + clashes);
        let steps: f32 = lists.iter().map(|(_, list)| list.len() as f32 - 1.0).sum();
        self.offer(id, Rule::Rising, prior + steps * 0.6 - 6.0);
    }

    fn first_letters(&mut self, id: Id, alphabet: &[u8]) {
        let (seen, first) = (self.seen, alphabet[0]);
        if !b"aA".contains(&first) || alphabet.len() < 3 {
            return;
        }
        let earlier = seen.shape.variables[id].earlier.iter().copied();
        for count in earlier.filter(|&other| seen.is_single_integer(other)) {
            let tokens = seen.places(id).zip(seen.tokens(id)).take(5000);
            let reached = tokens.filter_map(|(at, token)| {
                let used = i128::from(token.bytes().max()?) - i128::from(first) + 1;
                (used == seen.single(count, at) && used > 1).then_some(used)
            });
            let reached = reached.collect::<BTreeSet<_>>().len() as Weight;
            let weight = reached * 1.5 - if self.sizes[count] { 6.0 } else { 3.0 };
            if reached > 0.0 && self.offer(id, Rule::FirstLetters(first, count), weight) {
                return;
            }
        }
    }

    fn cells(&self, id: Id, is_fixed_length: bool) -> Cells {
        let shape = self.seen.shape;
        let is_row = shape.role(id) == Role::Single && shape.is_whole_row(id);
        let block = shape.block_of(id);
        match self.length(id) {
            _ if !is_row || Some(block) == self.tests => Cells::Letters,
            Some(length) if length.mentions(block) => Cells::Letters,
            Some(Formula {
                term: Term::Times(size @ 2.., _),
                plus: 0,
            }) => Cells::Grid(size as usize),
            Some(_) => Cells::Grid(1),
            None if is_fixed_length => Cells::Grid(1),
            None => Cells::Letters,
        }
    }

    fn string_forms(&mut self, id: Id, alphabet: &[u8]) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let strings = seen.tokens(id).len() as f32;
        let mut pairs: Vec<&[u8]> = vec![b"()", b"[]", b"{}", b"<>"];
        pairs.retain(|pair| alphabet.contains(&pair[0]));
        self.offer(id, Rule::Brackets(pairs.concat()), strings * 1.5 - 2.0);
        if alphabet.iter().all(u8::is_ascii_digit) && alphabet.len() > 2 {
            self.offer(id, Rule::NoLeadingZero, strings * 0.2 + 1.0);
        }
        let is_twin = |&&other: &&Id| {
            let is_single = shape.role(other) == Role::Single && shape.role(id) == Role::Single;
            is_single
                && seen.kinds[other] == Kind::Text
                && shape.block_of(other) == shape.block_of(id)
        };
        if let Some(&other) = shape.variables[id].earlier.iter().rfind(is_twin) {
            let lengths = seen.values(id).iter().zip(seen.values(other));
            let chances = lengths
                .filter(|(a, b)| a == b)
                .map(|(&length, _)| (alphabet.len() as f32).powf(-(length as f32)).max(0.1));
            self.offer(
                id,
                Rule::DiffersFrom(other),
                chances.sum::<f32>() * 2.0 - 4.2,
            );
        }
    }

    /// A word from a list, or a token in parts, has no length that a spec could refer to.
    pub fn forget_lengths_of_words(&mut self) {
        let is_word = |finding: &&Finding| {
            matches!(finding.rule, Rule::OneOf(_) | Rule::Pattern(_))
                && self.seen.kinds[finding.subject] == Kind::Text
        };
        let words: Vec<_> = self
            .findings
            .iter()
            .filter(is_word)
            .map(|word| word.subject)
            .collect();
        self.findings.retain(|finding| match finding.rule {
            Rule::Compare(_, amount) | Rule::Budget(amount, _) => {
                !amount.ids().any(|id| words.contains(&id))
            }
            Rule::DiffersFrom(other) => !words.contains(&other),
            _ => true,
        });
    }
}

/// The odds that no other letter of the same classes may occur.
fn alphabet_weight(letters: &[(u8, usize)]) -> Weight {
    let total: usize = letters.iter().map(|&(_, count)| count).sum();
    let rare = letters.iter().filter(|&&(_, count)| count <= 2).count() as f32;
    let is_run = letters.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1);
    let is_lowercase = letters
        .iter()
        .all(|(letter, _)| letter.is_ascii_lowercase());
    let repeats = (total as f32 / letters.len() as f32).log2();
    let prior = if is_lowercase { -2.0 } else { 0.0 };
    match letters.len() {
        // The digits 1 to 9, or the first letters, may be all that there is.
        7.. if is_run => (repeats * 1.5 - 3.0).max(-2.0),
        7.. => repeats * 1.5 - 6.0 - rare,
        _ => (prior + repeats * 2.0 - 1.5 - rare * 0.7).max(-3.0),
    }
}

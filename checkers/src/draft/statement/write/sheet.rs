//! Gathers the facts about each field, and sets aside those that a spec cannot say of it.

use std::collections::BTreeSet;

use crate::draft::statement::facts::{Fact, Property, Rule, Sum};
use crate::draft::statement::language::{FieldId, Function, Operator, Term, inequalities};
use crate::draft::statement::layout::{Layout, Noun, Seen, Site};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Number,
    Text,
    /// A number too long for arithmetic.
    Digits,
}

#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub form: Form,
    /// Bounds on its value, or on its length if it is no [`Form::Number`].
    pub lows: Vec<Term>,
    pub highs: Vec<Term>,
    /// The least and the most that the bounds allow.
    pub interval: (i128, i128),
    pub conditions: Vec<Term>,
    /// Conditions on the whole of a list or a string, which stand after it.
    pub afterwards: Vec<Term>,
    pub numbers: BTreeSet<i128>,
    pub words: Vec<String>,
    pub letters: BTreeSet<char>,
    pub excluded: Vec<char>,
    pub first_letters: Option<Term>,
    pub properties: Vec<Property>,
    pub diagonal: Option<Term>,
    /// What is counted, and how its count compares with a limit.
    pub counts: Vec<(Term, Operator, Term)>,
    pub places: usize,
    pub has_exact_places: bool,
    /// On the first of the columns in which no two rounds agree: all of them.
    pub key: Vec<FieldId>,
}

pub struct Sheets<'a> {
    pub layout: &'a Layout,
    pub seen: &'a [Seen],
    pub sites: Vec<Site>,
    pub all: Vec<Sheet>,
    pub names: Vec<String>,
    pub sums: Vec<Sum>,
    /// Sentences with a fact that is not in the spec.
    pub unsaid: Vec<usize>,
    pub guesses: Vec<(FieldId, Guess)>,
}

/// What the statement does not say of a field, or not so that it was understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    Low,
    High,
    Bounds,
    Length,
    Alphabet,
    Places,
    Tree,
    /// Rounds differ, but not in the columns that the statement names.
    Key,
}

impl Sheet {
    pub fn is(&self, property: Property) -> bool {
        self.properties.contains(&property)
    }

    /// The relation of each value to the next.
    pub fn order(&self) -> Option<Operator> {
        self.properties.iter().find_map(|property| match property {
            Property::Ordered(relation) => Some(*relation),
            _ => None,
        })
    }

    /// Whether its values are the words that were quoted, as most of those in the samples are.
    pub fn lists_words(&self, seen: &Seen) -> bool {
        let quoted = seen
            .words
            .iter()
            .filter(|word| self.words.contains(word))
            .count();
        self.words.iter().any(|word| word.len() > 1) && 2 * quoted >= seen.words.len()
    }

    pub fn is_distinct(&self) -> bool {
        self.is(Property::Distinct) || self.is(Property::Permutation)
    }
}

pub fn has_sum(term: &Term) -> bool {
    term.parts()
        .iter()
        .any(|part| matches!(part, Term::Call(Function::Sum, _)))
}

/// The `k` of `10^k`, if that is too large to work out.
fn huge_power(term: &Term) -> Option<Term> {
    match term {
        Term::Binary(Operator::Power, base, power) if base.integer() == Some(10) => {
            power.integer().map(Term::Integer)
        }
        Term::Integer(value) if *value > 10i128.pow(36) => {
            Some(Term::Integer(value.ilog10().into()))
        }
        _ => None,
    }
}

impl<'a> Sheets<'a> {
    pub fn gather(layout: &'a Layout, seen: &'a [Seen], facts: &[&Fact]) -> Self {
        let mut sheets = Self {
            layout,
            seen,
            sites: layout.sites(),
            all: vec![Sheet::default(); layout.fields.len()],
            names: Vec::new(),
            sums: Vec::new(),
            unsaid: Vec::new(),
            guesses: Vec::new(),
        };
        for (id, seen) in seen.iter().enumerate() {
            let own = facts
                .iter()
                .map(|fact| &fact.rule)
                .filter(|rule| rule.field() == Some(id));
            sheets.all[id].form = sheets.form(id, &own.collect::<Vec<_>>());
            sheets.all[id].places = seen.places;
        }
        for fact in facts {
            if sheets.add(&fact.rule).is_none() && !fact.is_hint {
                sheets.unsaid.push(fact.sentence);
            }
        }
        sheets.names = sheets.choose_names();
        sheets
    }

    fn form(&self, id: FieldId, rules: &[&Rule]) -> Form {
        let (field, seen) = (&self.layout.fields[id], &self.seen[id]);
        let comparisons = rules.iter().flat_map(|rule| match rule {
            Rule::Holds(_, condition) => inequalities(condition),
            _ => Vec::new(),
        });
        let highs: Vec<_> = comparisons
            .filter(|(own, ..)| **own == Term::Field(id))
            .map(|(_, high, _)| high)
            .collect();
        let is_word =
            |item: &Term| matches!(item, Term::Literal(text) if text.parse::<i64>().is_err());
        let is_called_text = rules.iter().any(|rule| match rule {
            Rule::Is(_, property) => matches!(property, Property::Text | Property::Balanced),
            Rule::Letters(..) | Rule::Without(..) => highs.is_empty(),
            Rule::Among(_, items) => items.iter().any(is_word),
            _ => false,
        });
        let is_noun_text = matches!(field.noun, Noun::Text | Noun::Character) && highs.is_empty();
        if highs.iter().any(|high| huge_power(high).is_some()) && !field.is_joined {
            Form::Digits
        } else if field.is_joined || seen.has_text || is_called_text || is_noun_text {
            Form::Text
        } else {
            Form::Number
        }
    }

    /// What the field's bounds are bounds on.
    pub fn measure(&self, id: FieldId) -> Term {
        match self.all[id].form {
            Form::Number => Term::Field(id),
            Form::Text | Form::Digits => Term::Field(id).of(Function::Size),
        }
    }

    pub fn is_array(&self, id: FieldId) -> bool {
        self.layout.fields[id].row.is_some() && !self.layout.fields[id].is_joined
    }

    /// Whether it uses a string as if it were a number.
    fn misuses_text(&self, term: &Term) -> bool {
        let is_text = |id: &FieldId| self.all[*id].form != Form::Number;
        let is_length = |part: &&Term| matches!(part, Term::Call(Function::Size, inner) if matches!(&inner[..], [Term::Field(id)] if is_text(id)));
        term.fields().filter(is_text).count() > term.parts().into_iter().filter(is_length).count()
    }

    fn add(&mut self, rule: &Rule) -> Option<()> {
        let Some(id) = rule.field() else {
            return Some(());
        };
        let is_list = self.is_array(id)
            || (self.sites[id].rounds.is_some() && !self.sites[id].is_alternative);
        let is_number = self.all[id].form == Form::Number;
        let sheet = &mut self.all[id];
        match rule {
            Rule::Holds(_, condition) if has_sum(condition) => {
                sheet.afterwards.push(condition.clone())
            }
            Rule::Holds(_, condition) => return self.holds(id, condition),
            Rule::Character(_, position, relation, character) => {
                let element = Term::Element(id, position.clone().into());
                let condition = element.with(*relation, Term::Literal((*character).into()));
                (!is_number).then(|| sheet.afterwards.push(condition))?;
            }
            Rule::FirstLetters(_, count) => {
                (!is_number).then(|| sheet.first_letters = Some(count.clone()))?
            }
            Rule::Without(_, character) => (!is_number).then(|| sheet.excluded.push(*character))?,
            Rule::Among(_, items) if is_number => {
                let number = |item: &Term| match item {
                    Term::Literal(text) => text.parse().ok(),
                    item => item.integer(),
                };
                sheet
                    .numbers
                    .extend(items.iter().map(number).collect::<Option<Vec<_>>>()?);
            }
            Rule::Among(_, items) => sheet.add_symbols(items)?,
            Rule::Letters(_, letters) => {
                (!is_number || letters.is_empty())
                    .then(|| sheet.letters.extend(letters.chars()))?;
            }
            Rule::Is(_, property) => {
                let applies = match property {
                    Property::Text | Property::Real => true,
                    Property::Distinct => is_list || !is_number,
                    Property::Ordered(relation) => {
                        is_list && *relation != Operator::Equal && *relation != Operator::Unequal
                    }
                    Property::Permutation => is_list && is_number,
                    Property::Even | Property::Odd | Property::Prime => is_number,
                    Property::Balanced | Property::Unique => !is_number,
                    Property::Symmetric => is_list,
                };
                applies.then(|| sheet.properties.push(*property))?;
            }
            Rule::Diagonal(_, value) => sheet.diagonal = Some(value.clone()),
            Rule::Occurs(_, value, relation, count) => {
                sheet.counts.push((value.clone(), *relation, count.clone()))
            }
            Rule::Places(_, places, is_exact) => {
                (sheet.places, sheet.has_exact_places) = (*places, *is_exact)
            }
            Rule::DistinctRounds(ids) => is_list.then(|| sheet.key = ids.clone())?,
            Rule::Sum(sum) => {
                // "the sum of all the strings" can only be of their lengths.
                let amount = if sum.amount == Term::Field(id) {
                    self.measure(id)
                } else {
                    sum.amount.clone()
                };
                ((is_list || self.sites[id].is_alternative) && !self.misuses_text(&amount)).then(
                    || {
                        self.sums.push(Sum {
                            amount,
                            ..sum.clone()
                        })
                    },
                )?;
            }
            Rule::Graph(_) => {}
        }
        Some(())
    }

    fn holds(&mut self, id: FieldId, condition: &Term) -> Option<()> {
        if self.misuses_text(condition) {
            return self.holds_of_text(id, condition);
        }
        let own = self.measure(id);
        let size = own.clone().of(Function::Size);
        let is_joined = self.layout.fields[id].is_joined;
        let sheet = &mut self.all[id];
        let is_free = |term: &Term| {
            !term
                .parts()
                .iter()
                .any(|part| matches!(part, Term::Field(own) | Term::Element(own, _) if *own == id))
        };
        let mut is_bound = false;
        for (left, right, gap) in inequalities(condition) {
            let gap = if sheet.places > 0 { 0 } else { gap };
            if *left == own && is_free(right) {
                sheet.highs.push(right.clone().plus(-gap));
            } else if *right == own && is_free(left) {
                sheet.lows.push(left.clone().plus(gap));
            } else if *left == size && is_free(right) && inequalities(condition).len() == 1 {
                sheet.highs.push(right.clone().plus(-gap));
                sheet
                    .lows
                    .push(Term::Integer(0).with(Operator::Subtract, right.clone().plus(-gap)));
            } else {
                continue;
            }
            is_bound = true;
        }
        let is_strict = matches!(
            condition,
            Term::Binary(Operator::Less | Operator::Greater, ..)
        );
        if (!is_bound || (is_strict && sheet.places > 0)) && !is_joined {
            sheet.conditions.push(condition.clone());
        }
        Some(())
    }

    /// `s != t`, `0 <= s_i <= 9`, and `1 <= x < 10^100`.
    fn holds_of_text(&mut self, id: FieldId, condition: &Term) -> Option<()> {
        let own = Term::Field(id);
        if let Term::Binary(Operator::Unequal, left, right) = condition
            && let (&Term::Field(left), &Term::Field(right)) = (&**left, &**right)
            && [left, right]
                .iter()
                .all(|&id| self.all[id].form == Form::Text && self.layout.fields[id].row.is_none())
        {
            self.all[id].conditions.push(condition.clone());
            return Some(());
        }
        let sheet = &mut self.all[id];
        match (sheet.form, &inequalities(condition)[..]) {
            (Form::Digits, &[(left, high, gap)]) if *left == own => {
                sheet.highs.push(huge_power(high)?);
                (gap == 1).then_some(())
            }
            (Form::Digits, &[(Term::Integer(low), right, gap)]) if *right == own => {
                sheet.lows.push(Term::Integer(1));
                (low.saturating_add(gap) == 1).then_some(())
            }
            (Form::Text, &[(left, right, gap)]) if self.layout.fields[id].is_joined => {
                let digits = match (left.integer(), right.integer()) {
                    (Some(low @ 0..=9), None) if *right == own => low + gap..=9,
                    (None, Some(high @ 0..=9)) if *left == own => 0..=high - gap,
                    _ => return None,
                };
                if sheet.letters.is_empty() {
                    sheet.letters.extend('0'..='9');
                }
                sheet.letters.retain(|letter| {
                    letter
                        .to_digit(10)
                        .is_some_and(|digit| digits.contains(&digit.into()))
                });
                Some(())
            }
            _ => None,
        }
    }
}

impl Sheet {
    fn add_symbols(&mut self, items: &[Term]) -> Option<()> {
        let text = |term: &Term| match term {
            Term::Literal(text) => Some(text.clone()),
            Term::Integer(value) => Some(value.to_string()),
            _ => None,
        };
        for (at, item) in items.iter().enumerate() {
            let (from, to) = match item {
                Term::Dots => (items[..at].last()?, items.get(at + 1)?),
                Term::Binary(Operator::Subtract, from, to) => (&**from, &**to),
                Term::Literal(span)
                    if let &[from, b'-', to] = span.as_bytes()
                        && from < to
                        && from.is_ascii_alphanumeric()
                        && to.is_ascii_alphanumeric() =>
                {
                    self.letters.extend(char::from(from)..=char::from(to));
                    continue;
                }
                _ => {
                    let word = text(item).filter(|word| {
                        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic())
                    })?;
                    self.letters.extend(word.parse::<char>());
                    if !self.words.contains(&word) {
                        self.words.push(word);
                    }
                    continue;
                }
            };
            let end = |term| {
                text(term)?
                    .parse::<char>()
                    .ok()
                    .filter(char::is_ascii_alphanumeric)
            };
            self.letters.extend(end(from)?..=end(to)?);
        }
        Some(())
    }
}

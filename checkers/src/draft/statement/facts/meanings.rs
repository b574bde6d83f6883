//! Turns a phrase into rules about the subject. Each gives `None` when it does not apply.

use super::phrases::{LOWERCASE, Meaning, PHRASES, UPPERCASE};
use super::sentence::Reader;
use super::{Property, Rule, Shape};
use crate::draft::statement::language::{Atom, FieldId, Function, Match, Operator, Term};
use crate::draft::statement::sections::Part;

impl Reader<'_> {
    pub fn phrase(&mut self, meaning: Meaning, at: usize, found: &Match) -> Option<()> {
        let atoms = &self.sentence.atoms;
        let captured = found
            .captures
            .iter()
            .flat_map(|&at| atoms[at].terms())
            .cloned();
        let terms = Term::flattened(&captured.collect::<Vec<_>>());
        let counts_characters = atoms[at..found.end]
            .iter()
            .any(|atom| atom.is("character letter digit"));
        match meaning {
            Meaning::Nothing => self.covers_a_list(found)?,
            Meaning::OverCases => {}
            Meaning::Length => self.is_length = true,
            Meaning::Sum => {
                let subject = std::mem::take(&mut self.subject);
                let is_open = self.is_sum
                    && !self
                        .found
                        .iter()
                        .any(|(_, rule)| matches!(rule, Rule::Sum(_)));
                self.summed = if is_open { subject } else { Vec::new() };
                self.is_sum = true;
            }
            Meaning::Is(property) => self.property(at, property)?,
            Meaning::Letters(letters) => self.letters(at, letters)?,
            Meaning::Compared(relation) => {
                self.is_length |= counts_characters;
                self.compare_each(at, relation, &terms)?;
            }
            Meaning::AtLeast(least) => {
                self.compare(at, Operator::AtLeast, &Term::Integer(least))?
            }
            Meaning::Nonzero => self.compare(at, Operator::Unequal, &Term::Integer(0))?,
            Meaning::Between => {
                self.is_length |= counts_characters;
                self.between(
                    at,
                    terms.first()?,
                    terms.last().filter(|_| terms.len() > 1)?,
                )?;
            }
            Meaning::Equal => self.equal(at, &terms, atoms.get(found.end))?,
            Meaning::Long => self.long(at, &terms[0])?,
            Meaning::Permutation => self.permutation(at, &terms)?,
            Meaning::Occurs(relation) => {
                self.occurs(at, relation, &terms, atoms[found.end - 1].is("once"))?
            }
            Meaning::Without | Meaning::Starts(_) | Meaning::Ends(_) => {
                self.character(at, meaning, &terms)?
            }
            Meaning::Places => self.places(at, &terms[0])?,
            Meaning::FirstLetters => self.first_letters(at, &terms[0])?,
            Meaning::Coprime => {
                let gcd = Term::Call(
                    Function::Gcd,
                    Some(self.subject.clone()).filter(|pair| pair.len() == 2)?,
                );
                self.relations
                    .pair(&gcd, Operator::Equal, &Term::Integer(1))
                    .then_some(())?;
            }
            Meaning::EachOnce => {
                self.symbols(found.captures[0], &terms)?;
                self.property(at, Property::Unique)?;
            }
            Meaning::Found(relation) => {
                self.found_in(relation, &terms[0], &atoms[found.end - 1])?
            }
            // "u is connected to v"
            Meaning::Graph([Shape::Connected])
                if atoms[at].is("is and") && self.is_joining(at, found) =>
            {
                return None;
            }
            // "a simple path", "a simple game"
            Meaning::Graph(_)
                if atoms[at].is("simple")
                    && (!self.sentence.has("graph")
                        || atoms.get(at + 1).is_some_and(|next| next.is("path cycle"))) =>
            {
                return None;
            }
            Meaning::Graph(shapes) => self
                .relations
                .rules
                .extend(shapes.iter().copied().map(Rule::Graph)),
            Meaning::Divisible => self.remainder(at, &terms[0], 0)?,
            Meaning::SameLength => self.same_length(at)?,
            Meaning::Either | Meaning::Implies | Meaning::ImpliedBy => {
                self.alternatives(meaning, found)?
            }
        }
        // "n lowercase letters" gives an alphabet too.
        if let Some(&count) = found
            .captures
            .last()
            .filter(|_| counts_characters && meaning != Meaning::FirstLetters)
            && let Some((meaning @ Meaning::Letters(_), letters)) = PHRASES.at(atoms, count + 1)
        {
            self.phrase(meaning, at, &letters)?;
        }
        Some(())
    }

    /// A rule on one character of a string.
    fn character(&mut self, at: usize, meaning: Meaning, terms: &[Term]) -> Option<()> {
        let character = match terms.last()? {
            Term::Literal(text) => text.parse().ok()?,
            term => term.integer()?.to_string().parse().ok()?,
        };
        let named = self.fields(terms);
        let ids = if named.is_empty() {
            self.texts(at)?
        } else {
            named
        };
        (terms.iter().filter(|term| term.is_constant()).count() == 1).then_some(())?;
        self.add(ids, |id| match meaning {
            Meaning::Starts(relation) => Rule::Character(id, Term::Integer(1), relation, character),
            Meaning::Ends(relation) => {
                Rule::Character(id, Term::Field(id).of(Function::Size), relation, character)
            }
            _ => Rule::Without(id, character),
        });
        Some(())
    }

    fn places(&mut self, at: usize, count: &Term) -> Option<()> {
        let places = count.integer().filter(|places| (1..=18).contains(places))?;
        let (seen, is_exact) = (self.names().seen, self.sentence.has("exactly"));
        let ids = self.targets(at, |id| seen[id].places > 0 || seen[id].lengths.is_none())?;
        self.add(ids, |id| Rule::Places(id, places as usize, is_exact));
        Some(())
    }

    fn remainder(&mut self, at: usize, divisor: &Term, rest: i128) -> Option<()> {
        let terms = self.measured(at).filter(|terms| !terms.is_empty())?;
        let mut sides = terms
            .into_iter()
            .map(|term| term.with(Operator::Remainder, divisor.clone()));
        sides
            .all(|side| {
                self.relations
                    .pair(&side, Operator::Equal, &Term::Integer(rest))
            })
            .then_some(())
    }

    fn same_length(&mut self, at: usize) -> Option<()> {
        let ids = self.texts(at).filter(|ids| ids.len() > 1)?;
        let length = |id: FieldId| Term::Field(id).of(Function::Size);
        ids[1..]
            .iter()
            .all(|&id| {
                self.relations
                    .pair(&length(id), Operator::Equal, &length(ids[0]))
            })
            .then_some(())
    }

    fn alternatives(&mut self, meaning: Meaning, found: &Match) -> Option<()> {
        let atoms = &self.sentence.atoms;
        let (Atom::Chain(one), Atom::Chain(other)) =
            (&atoms[found.captures[0]], &atoms[found.captures[1]])
        else {
            return None;
        };
        let (one, other) = if meaning == Meaning::ImpliedBy {
            (other, one)
        } else {
            (one, other)
        };
        // "if i != j" only says which values are compared.
        (!self.fields(&one.groups.concat()).is_empty()).then_some(())?;
        self.relations
            .either(one, other, meaning != Meaning::Either)
            .then_some(())
    }

    fn first_letters(&mut self, at: usize, count: &Term) -> Option<()> {
        let letters = if self.sentence.has("uppercase") {
            UPPERCASE
        } else {
            LOWERCASE
        };
        for id in self.texts(at)? {
            let count = self.names().seen_from(id, count)?;
            self.relations.rules.extend([
                Rule::Letters(id, letters.into()),
                Rule::FirstLetters(id, count),
            ]);
        }
        Some(())
    }

    fn is_joining(&self, at: usize, found: &Match) -> bool {
        let atoms = &self.sentence.atoms;
        let is_of_graph = atoms[..at]
            .iter()
            .rev()
            .take(3)
            .any(|atom| atom.is("graph"));
        atoms
            .get(found.end)
            .is_some_and(|next| next.is("by with to via"))
            || (self.sentence.part == Part::Story && !is_of_graph)
    }

    fn letters(&mut self, at: usize, letters: &str) -> Option<()> {
        let names = self.names();
        let ids = match (self.texts(at), self.sentence.part) {
            (Some(ids), _) => ids,
            (None, Part::Story) if letters.len() > 25 => (0..names.seen.len())
                .filter(|&id| names.is_text(id))
                .collect(),
            // "n integers, zeros and ones"
            (None, Part::Input) if letters == "01" => {
                let ids = self.targets(at, |id| names.layout.fields[id].row.is_some())?;
                self.add(ids, |id| {
                    Rule::Among(id, vec![Term::Integer(0), Term::Integer(1)])
                });
                return Some(());
            }
            (None, _) => return None,
        };
        self.add(ids, |id| Rule::Letters(id, letters.into()));
        Some(())
    }

    /// `1 <= i <= n` says nothing when a list has those positions, and much when none has.
    fn covers_a_list(&self, found: &Match) -> Option<()> {
        let names = self.names();
        for &at in &found.captures {
            let atom = &self.sentence.atoms[at];
            let Atom::Chain(_) = atom else { continue };
            for term in atom.terms() {
                let ids = self.fields(std::slice::from_ref(term));
                let counts = |id: &FieldId| {
                    names
                        .spans
                        .iter()
                        .any(|span| span.count.fields().any(|own| own == *id))
                };
                let is_halved = matches!(term, Term::Binary(Operator::Divide, ..));
                let has_text = (0..names.seen.len()).any(|id| names.is_text(id));
                (!is_halved && (has_text || ids.iter().all(counts))).then_some(())?;
                (!term
                    .as_name()
                    .is_some_and(|name| name.is_counter() && name.base != "k" && !ids.is_empty()))
                .then_some(())?;
            }
        }
        Some(())
    }

    fn property(&mut self, at: usize, property: Property) -> Option<()> {
        let names = self.names();
        let subject = self.fields(&self.subject);
        let ids = match property {
            Property::Text if self.sentence.part == Part::Constraints => subject,
            Property::Text => self.targets(at, |id| names.is_text(id)).unwrap_or_default(),
            Property::Balanced | Property::Unique => self.texts(at)?,
            Property::Distinct => return self.distinct(at),
            Property::Ordered(_) | Property::Symmetric | Property::Permutation => self
                .targets(at, |id| names.is_list(id))
                .filter(|ids| ids.len() == 1 || !subject.is_empty())?,
            Property::Even | Property::Odd
                if self.is_length
                    || self.is_sum
                    || self
                        .subject
                        .iter()
                        .any(|term| matches!(term, Term::Binary(..) | Term::Call(..))) =>
            {
                return self.remainder(at, &Term::Integer(2), (property == Property::Odd).into());
            }
            Property::Even | Property::Odd | Property::Prime | Property::Real => {
                Some(subject).filter(|ids| !ids.is_empty())?
            }
        };
        self.add(ids, |id| Rule::Is(id, property));
        Some(())
    }

    fn distinct(&mut self, at: usize) -> Option<()> {
        let names = self.names();
        let subject = self.fields(&self.subject);
        let is_tuple = self
            .subject
            .iter()
            .any(|term| matches!(term, Term::List(_)));
        let is_each = self
            .subject
            .iter()
            .all(|term| matches!(term, Term::Field(_) | Term::Name(_)));
        let are_single = |ids: &[FieldId]| {
            ids.len() > 1 && ids.iter().all(|&id| names.layout.fields[id].row.is_none())
        };
        let is_about_all = self.sentence.atoms[..at].iter().any(|atom| atom.is("all"));
        if is_each && are_single(&subject) && !(is_about_all && names.is_list(subject[0])) {
            for (position, &one) in subject.iter().enumerate() {
                for &other in &subject[..position] {
                    self.relations
                        .pair(&Term::Field(other), Operator::Unequal, &Term::Field(one))
                        .then_some(())?;
                }
            }
            return Some(());
        }
        let ids = self.targets(at, |id| {
            names.is_list(id)
                && (names.layout.fields[id].is_subscripted
                    || !subject.is_empty()
                    || names.sites[id].rounds.is_some())
        })?;
        match are_single(&ids) && (is_tuple || subject.is_empty()) {
            true => self.relations.rules.push(Rule::DistinctRounds(ids)),
            false => self.add(ids, |id| Rule::Is(id, Property::Distinct)),
        }
        Some(())
    }

    fn permutation(&mut self, at: usize, terms: &[Term]) -> Option<()> {
        let names = self.names();
        let is_list = |id: FieldId| {
            names.is_list(id) && names.layout.fields[id].is_subscripted && !names.is_text(id)
        };
        if let [Term::Literal(word)] = terms {
            let (ids, length) = (self.texts(at)?, Term::Integer(word.len() as i128));
            self.add(ids.clone(), |id| Rule::Letters(id, word.clone()));
            self.add(ids, |id| Rule::Is(id, Property::Unique));
            return self.long(at, &length);
        }
        let ids = self.targets(at, is_list)?;
        let is_end = |term: &&Term| {
            !self
                .fields(std::slice::from_ref(term))
                .iter()
                .any(|id| ids.contains(id))
        };
        let ends: Vec<_> = terms.iter().filter(is_end).collect();
        if let [low @ Term::Integer(_), .., high] = ends[..] {
            for &id in &ids {
                self.relations
                    .among(&Term::Field(id), &[low.clone(), Term::Dots, high.clone()]);
            }
        }
        self.add(ids, |id| Rule::Is(id, Property::Permutation));
        Some(())
    }

    fn occurs(
        &mut self,
        at: usize,
        relation: Operator,
        terms: &[Term],
        is_once: bool,
    ) -> Option<()> {
        let (count, values) = match is_once {
            true => (&Term::Integer(1), terms),
            false => terms.split_first()?,
        };
        let values = values
            .iter()
            .filter(|value| matches!(value, Term::Literal(_) | Term::Integer(_)));
        let names = self.names();
        let ids = self
            .texts(at)
            .or_else(|| self.targets(at, |id| names.layout.fields[id].row.is_some()))?;
        for value in values {
            for &id in &ids {
                self.relations.rules.push(Rule::Occurs(
                    id,
                    value.clone(),
                    relation,
                    names.seen_from(id, count)?,
                ));
            }
        }
        (!self.relations.rules.is_empty()).then_some(())
    }
}

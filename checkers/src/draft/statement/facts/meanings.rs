//! Turns a phrase into rules about the subject. Each gives `None` when it does not apply.

use super::phrases::{Meaning, PHRASES};
use super::sentence::Reader;
use super::{Property, Rule};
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
        let terms: Vec<_> = captured
            .flat_map(|term| match term {
                Term::List(items) => items,
                term => vec![term],
            })
            .collect();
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
            Meaning::Letters("01")
                if self.texts(at).is_none() && self.sentence.part == Part::Input =>
            {
                let ids = self.targets(at, |id| self.names().layout.fields[id].row.is_some())?;
                self.add(ids, |id| {
                    Rule::Among(id, vec![Term::Integer(0), Term::Integer(1)])
                });
            }
            Meaning::Letters(letters) => {
                self.add(self.texts(at)?, |id| Rule::Letters(id, letters.into()))
            }
            Meaning::Compared(relation) => {
                self.is_length |= counts_characters;
                self.compare(at, relation, &terms[0])?;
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
                let character = match terms.last()? {
                    Term::Literal(text) => text.parse().ok()?,
                    term => term.integer()?.to_string().parse().ok()?,
                };
                let named = self.fields(&terms);
                let ids = if named.is_empty() {
                    self.texts(at)?
                } else {
                    named
                };
                (terms.iter().filter(|term| term.is_constant()).count() == 1).then_some(())?;
                self.add(ids, |id| match meaning {
                    Meaning::Starts(relation) => {
                        Rule::Character(id, Term::Integer(1), relation, character)
                    }
                    Meaning::Ends(relation) => {
                        Rule::Character(id, Term::Field(id).of(Function::Size), relation, character)
                    }
                    _ => Rule::Without(id, character),
                });
            }
            Meaning::Places => {
                let places = terms[0]
                    .integer()
                    .filter(|places| (1..=18).contains(places))?;
                let (seen, is_exact) = (
                    self.names().seen,
                    atoms.iter().any(|atom| atom.is("exactly")),
                );
                let ids =
                    self.targets(at, |id| seen[id].places > 0 || seen[id].lengths.is_none())?;
                self.add(ids, |id| Rule::Places(id, places as usize, is_exact));
            }
            Meaning::Graph(shapes) => self
                .relations
                .rules
                .extend(shapes.iter().copied().map(Rule::Graph)),
            Meaning::Divisible => {
                for term in self.measured(at).filter(|terms| !terms.is_empty())? {
                    let rest = term.with(Operator::Remainder, terms[0].clone());
                    self.relations
                        .pair(&rest, Operator::Equal, &Term::Integer(0))
                        .then_some(())?;
                }
            }
            Meaning::SameLength => {
                let ids = self.texts(at).filter(|ids| ids.len() > 1)?;
                let length = |id: FieldId| Term::Field(id).of(Function::Size);
                ids[1..]
                    .iter()
                    .all(|&id| {
                        self.relations
                            .pair(&length(id), Operator::Equal, &length(ids[0]))
                    })
                    .then_some(())?;
            }
            Meaning::Either | Meaning::Implies | Meaning::ImpliedBy => {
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
                    .then_some(())?;
            }
        }
        // "n lowercase letters" gives an alphabet too.
        if let Some(&count) = found.captures.last().filter(|_| counts_characters)
            && let Some((meaning @ Meaning::Letters(_), letters)) = PHRASES.at(atoms, count + 1)
        {
            self.phrase(meaning, at, &letters)?;
        }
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

    /// The subject, as its length or its sum if that was asked for.
    fn measured(&mut self, at: usize) -> Option<Vec<Term>> {
        let names = self.names();
        let is_named = !self.fields(&self.subject).is_empty();
        let mut terms = match is_named {
            true => self.subject.clone(),
            false if self.is_length => self.texts(at)?.into_iter().map(Term::Field).collect(),
            false if self.is_sum || self.is_about_other => return None,
            // "all the numbers are at most 9" is about those with no bounds of their own.
            false
                if self.sentence.part != Part::Story
                    && self.sentence.atoms[..at].iter().any(|atom| atom.is("all")) =>
            {
                let is_told = |id: usize| {
                    self.sentence.part == Part::Constraints
                        || names.layout.fields[id].origin.0 <= self.number
                };
                let ids = (0..names.seen.len()).filter(|&id| {
                    !names.is_text(id) && !names.bounded.contains(&id) && is_told(id)
                });
                ids.map(Term::Field).collect()
            }
            false => self
                .targets(at, |id| !names.is_text(id))?
                .into_iter()
                .map(Term::Field)
                .collect(),
        };
        for term in &mut terms {
            let is_text = self
                .fields(std::slice::from_ref(term))
                .iter()
                .any(|&id| names.is_text(id) && names.seen[id].has_text);
            if (self.is_length || is_text) && matches!(term, Term::Name(_) | Term::Field(_)) {
                *term = term.clone().of(Function::Size);
            }
            if self.is_sum && !matches!(term, Term::Call(Function::Sum, _)) {
                *term = term.clone().of(Function::Sum);
            }
        }
        Some(terms)
    }

    fn compare(&mut self, at: usize, relation: Operator, value: &Term) -> Option<()> {
        // "at least one edge" counts something else.
        let next = self.sentence.atoms.get(at + 2);
        let is_count = self.sentence.atoms[at].is("atleast atmost")
            && !self.is_length
            && next.is_some_and(|next| {
                matches!(next, Atom::Word(_)) && !next.is("and in for over across by")
            });
        let terms = self.measured(at).filter(|_| !is_count)?;
        let is_absolute = self.sentence.atoms[at..]
            .iter()
            .take(5)
            .any(|atom| atom.is("absolute"));
        let mut sides = terms.into_iter().map(|term| {
            if is_absolute {
                term.of(Function::Size)
            } else {
                term
            }
        });
        sides
            .all(|side| self.relations.pair(&side, relation, value))
            .then_some(())
    }

    fn between(&mut self, at: usize, low: &Term, high: &Term) -> Option<()> {
        if matches!(low, Term::Literal(_)) {
            return self.symbols(at + 1, &[low.clone(), Term::Dots, high.clone()]);
        }
        // "an edge between u and v", "a road from u to v"
        let is_own = self.fields(std::slice::from_ref(high)).iter().any(|id| {
            self.targets(at, |_| true)
                .is_some_and(|ids| ids.contains(id))
        });
        (low.is_constant() && !is_own).then_some(())?;
        if let Some((_, Rule::Letters(id, _))) = self
            .found
            .last()
            .filter(|_| !self.is_length && high.integer() < Some(10))
        {
            let digits =
                [low, high].map(|end| Term::Literal(end.integer().unwrap_or(9).to_string()));
            let rule = Rule::Among(*id, vec![digits[0].clone(), Term::Dots, digits[1].clone()]);
            self.found.pop();
            self.relations.rules.push(rule);
            return Some(());
        }
        self.compare(at, Operator::AtLeast, low)?;
        self.compare(at, Operator::AtMost, high)
    }

    pub fn equal(&mut self, at: usize, values: &[Term], next: Option<&Atom>) -> Option<()> {
        if let [value] = values
            && !matches!(value, Term::Literal(_))
        {
            let is_whole = next.is_none_or(|next| matches!(next, Atom::Mark(_)));
            (is_whole
                && (self.is_length || self.is_sum || self.sentence.part == Part::Constraints))
                .then_some(())?;
            return self.compare(at, Operator::Equal, value);
        }
        let is_quoted = values
            .iter()
            .any(|value| !matches!(value, Term::Integer(_)));
        let ids = if is_quoted {
            self.texts(at)
        } else {
            self.targets(at, |_| true)
        }?;
        ids.into_iter()
            .all(|id| self.relations.among(&Term::Field(id), values))
            .then_some(())
    }

    fn long(&mut self, at: usize, length: &Term) -> Option<()> {
        let names = self.names();
        let subject = self.fields(&self.subject);
        let is_counted =
            |id: &FieldId| !names.is_text(*id) && names.layout.fields[*id].row.is_none();
        self.fields(std::slice::from_ref(length))
            .iter()
            .all(is_counted)
            .then_some(())?;
        // The layout has an array's length already.
        if !subject.is_empty()
            && subject
                .iter()
                .all(|&id| names.layout.fields[id].row.is_some())
            && self.sentence.atoms[at].is("length of has")
        {
            return Some(());
        }
        for id in self.texts(at)? {
            self.relations
                .pair(&Term::Field(id).of(Function::Size), Operator::Equal, length)
                .then_some(())?;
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
                let remainder = Term::Integer((property == Property::Odd).into());
                for term in self.measured(at)? {
                    let parity = term.with(Operator::Remainder, Term::Integer(2));
                    self.relations
                        .pair(&parity, Operator::Equal, &remainder)
                        .then_some(())?;
                }
                return Some(());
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
        if let [low @ Term::Integer(_), .., high] = terms {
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

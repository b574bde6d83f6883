//! Comparisons in words: "at most 100", "between 1 and n", "of length 5".

use super::Rule;
use super::sentence::Reader;
use crate::draft::statement::language::{Atom, FieldId, Function, Operator, Term};
use crate::draft::statement::sections::Part;

impl Reader<'_> {
    /// The subject, as its length or its sum if that was asked for.
    pub fn measured(&mut self, at: usize) -> Option<Vec<Term>> {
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

    pub fn compare(&mut self, at: usize, relation: Operator, value: &Term) -> Option<()> {
        // "at least one edge" counts something else.
        let next = self.sentence.atoms.get(at + 2);
        let is_count = self.sentence.atoms[at].is("atleast atmost")
            && !self.is_length
            && next.is_some_and(|next| {
                matches!(next, Atom::Word(_)) && !next.is("and in for over across by each")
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

    /// "n and m are at most 5 and 7 respectively"
    pub fn compare_each(&mut self, at: usize, relation: Operator, values: &[Term]) -> Option<()> {
        if let [value] = values {
            return self.compare(
                at,
                relation,
                Some(value).filter(|value| !matches!(value, Term::Literal(_)))?,
            );
        }
        let sides = self
            .measured(at)
            .filter(|sides| sides.len() == values.len())?;
        sides
            .iter()
            .zip(values)
            .all(|(side, value)| self.relations.pair(side, relation, value))
            .then_some(())
    }

    /// "there is exactly one i such that a_i = 0"
    pub fn found_in(&mut self, relation: Operator, count: &Term, equation: &Atom) -> Option<()> {
        let names = self.names();
        let (Atom::Chain(chain), &[one, other]) = (equation, &equation.terms()[..]) else {
            return None;
        };
        let list = |term: &Term| {
            self.fields(std::slice::from_ref(term))
                .pop()
                .filter(|&id| term.as_name().is_some() && names.layout.fields[id].row.is_some())
        };
        let (id, value) = list(one)
            .map(|id| (id, other))
            .or(list(other).map(|id| (id, one)))?;
        let rule = Rule::Occurs(
            id,
            names.seen_from(id, value)?,
            relation,
            names.seen_from(id, count)?,
        );
        (chain.relations == [Operator::Equal]).then(|| self.relations.rules.push(rule))
    }

    pub fn between(&mut self, at: usize, low: &Term, high: &Term) -> Option<()> {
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
        let is_quoted = values.iter().any(|value| {
            matches!(value, Term::Literal(_) | Term::Name(_))
                && self.fields(std::slice::from_ref(value)).is_empty()
        });
        let ids = if is_quoted {
            self.texts(at)
        } else {
            self.targets(at, |_| true)
        }?;
        ids.into_iter()
            .all(|id| self.relations.among(&Term::Field(id), values))
            .then_some(())
    }

    pub fn long(&mut self, at: usize, length: &Term) -> Option<()> {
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
}

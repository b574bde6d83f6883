//! From the names in a formula to the fields that they mean.

use std::sync::LazyLock;

use crate::draft::statement::language::{
    Atom, FieldId, Function, Name, Operator, Pattern, Sentence, Term,
};
use crate::draft::statement::layout::{Layout, Noun, Seen, Site, Span, as_product};
use crate::draft::statement::sections::Part;

const MAX_ALIASES: usize = 20;

pub struct Names<'a> {
    pub layout: &'a Layout,
    pub seen: &'a [Seen],
    pub sites: Vec<Site>,
    pub spans: Vec<Span>,
    /// The fields that a formula bounds.
    pub bounded: Vec<FieldId>,
    /// Names that stand for a formula, as `m` does after `|s| = m`.
    aliases: Vec<(Name, Term)>,
}

impl<'a> Names<'a> {
    pub fn new(layout: &'a Layout, seen: &'a [Seen], sentences: &[Sentence]) -> Self {
        let mut names = Self {
            bounded: Vec::new(),
            aliases: Vec::new(),
            layout,
            seen,
            sites: layout.sites(),
            spans: layout.spans(),
        };
        for (number, sentence) in sentences.iter().enumerate() {
            for at in 0..sentence.atoms.len() {
                if names.aliases.len() < MAX_ALIASES {
                    names
                        .aliases
                        .extend(names.definition(sentence, (number, at)));
                }
                if let Atom::Chain(chain) = &sentence.atoms[at]
                    && chain.groups[chain.relations.len()]
                        .iter()
                        .all(Term::is_constant)
                        | (chain.relations.len() > 1)
                    && sentence.part != Part::Story
                {
                    let inner =
                        names.mentioned(&chain.groups[..chain.relations.len()].concat(), None);
                    names.bounded.extend(inner);
                }
            }
        }
        names
    }

    fn definition(
        &self,
        sentence: &Sentence,
        (number, at): (usize, usize),
    ) -> Option<(Name, Term)> {
        static LENGTH: LazyLock<Pattern> =
            LazyLock::new(|| Pattern::new("string [ $value ] [ is | has ] [ of ] length $value"));
        let (one, other) = match &sentence.atoms[at] {
            Atom::Chain(chain)
                if chain.relations == [Operator::Equal] && sentence.part != Part::Story =>
            {
                (chain.groups[0][0].clone(), chain.groups[1][0].clone())
            }
            _ => {
                let found = LENGTH.at(&sentence.atoms, at)?;
                let value = |which: usize| sentence.atoms[found.captures[which]].single().cloned();
                let unnamed = || {
                    self.layout
                        .fields
                        .iter()
                        .position(|field| field.origin.0 == number)
                        .map(Term::Field)
                };
                let string = if found.captures.len() > 1 {
                    value(0)
                } else {
                    unnamed()
                };
                (string?.of(Function::Size), value(found.captures.len() - 1)?)
            }
        };
        let is_known = |name: &Name| !self.layout.namesakes(name).is_empty();
        [(&one, &other), (&other, &one)]
            .into_iter()
            .find_map(|(name, meaning)| {
                let name = name.as_name().filter(|name| {
                    !is_known(name) && name.subscripts.is_empty() && !name.is_counter()
                })?;
                let is_formula = !meaning.is_constant()
                    && meaning.names().all(is_known)
                    && as_product(name).is_none();
                is_formula.then(|| (name.clone(), meaning.clone()))
            })
    }

    /// What a name that is no field's stands for.
    fn expansion(&self, name: &Name) -> Option<Term> {
        let alias = self.aliases.iter().find(|(alias, _)| alias == name);
        alias
            .map(|(_, meaning)| meaning.clone())
            .or_else(|| as_product(name))
    }

    pub fn is_text(&self, id: FieldId) -> bool {
        let field = &self.layout.fields[id];
        field.is_joined
            || self.seen[id].has_text
            || matches!(field.noun, Noun::Text | Noun::Character)
    }

    /// Whether it is an array or a column.
    pub fn is_list(&self, id: FieldId) -> bool {
        self.layout.fields[id].row.is_some() || self.sites[id].rounds.is_some()
    }

    /// The fields that a name means in the sentence numbered `at`. Prose reuses names, and means
    /// the latest; a list of constraints, with no `at`, means them all.
    pub fn meant(&self, name: &Name, at: Option<usize>) -> Vec<FieldId> {
        let mut ids = self.layout.namesakes(name);
        let origin = |id: FieldId| self.layout.fields[id].origin.0;
        let earlier = ids.iter().copied().filter(|&id| Some(origin(id)) <= at);
        if at.is_some() && name.is_counter() && name.base != "k" && earlier.clone().next().is_none()
        {
            return Vec::new();
        }
        if let Some(latest) = earlier.max_by_key(|&id| origin(id)) {
            let is_general = self.sites[latest].is_alternative && Some(origin(latest)) != at;
            let tag = |id: FieldId| &self.layout.fields[id].tag;
            ids.retain(|&id| match is_general {
                true => self.sites[id].is_alternative,
                false => {
                    origin(id) == origin(latest)
                        || (tag(id) != tag(latest) && Some(origin(latest)) != at)
                }
            });
        }
        ids
    }

    /// The fields that the terms mention, each once.
    pub fn mentioned(&self, terms: &[Term], at: Option<usize>) -> Vec<FieldId> {
        let mut ids = Vec::new();
        for term in terms {
            let named =
                term.names()
                    .flat_map(|name| match (self.meant(name, at), self.expansion(name)) {
                        (ids, Some(product)) if ids.is_empty() => self.mentioned(&[product], at),
                        (ids, _) => ids,
                    });
            for id in term.fields().chain(named) {
                if !ids.contains(&id) {
                    ids.push(id);
                }
            }
        }
        ids
    }

    /// Each reading of `term`, with the last field that it names.
    pub fn readings(&self, term: &Term, at: Option<usize>) -> Vec<(FieldId, Term)> {
        let owners = self.mentioned(std::slice::from_ref(term), at).into_iter();
        let read = |owner| {
            let mut binder = Binder {
                names: self,
                owner,
                letter: None,
                only_at: None,
            };
            let bound = binder.term(term)?;
            bound.fields().any(|id| id == owner).then_some(())?;
            Some((
                owner,
                match binder.only_at {
                    Some(elsewhere) => elsewhere.with(Operator::Or, bound),
                    None => bound,
                },
            ))
        };
        owners.filter_map(read).collect()
    }

    /// A term as the field `owner` sees it.
    pub fn seen_from(&self, owner: FieldId, term: &Term) -> Option<Term> {
        Binder {
            names: self,
            owner,
            letter: None,
            only_at: None,
        }
        .term(term)
    }
}

struct Binder<'a> {
    names: &'a Names<'a>,
    owner: FieldId,
    /// The letter that counts through the lists. Two letters would mean every pair.
    letter: Option<String>,
    /// For a rule on one value of the owner: that the position is another.
    only_at: Option<Term>,
}

impl Binder<'_> {
    fn term(&mut self, term: &Term) -> Option<Term> {
        match term {
            Term::Name(name) => self.name(name),
            Term::Field(id) => self.is_visible(*id).then(|| term.clone()),
            Term::Dots | Term::List(_) => None,
            Term::Call(Function::Sum, items) => match self.term(&items[0])? {
                list @ Term::Field(id) if id == self.owner => Some(list.of(Function::Sum)),
                _ => None,
            },
            // `max(a)` and `gcd(a_1, ..., a_n)` would be read as being of each value.
            Term::Call(function, items) if items.len() == 1 && *function != Function::Size => None,
            _ => term.try_map(|part| self.term(part)),
        }
    }

    fn is_visible(&self, id: FieldId) -> bool {
        let sites = &self.names.sites;
        id <= self.owner && sites[self.owner].path.starts_with(&sites[id].path)
    }

    fn name(&mut self, name: &Name) -> Option<Term> {
        let namesakes = self.names.layout.namesakes(name);
        let Some(id) = namesakes.iter().copied().rfind(|&id| self.is_visible(id)) else {
            let sites = &self.names.sites;
            // A query's own `i` does not hide the `i` that counts through an earlier list.
            let is_elsewhere = |&id: &FieldId| {
                name.base != "k"
                    && self.names.layout.fields[self.owner].is_subscripted
                    && sites[id].path != sites[self.owner].path
            };
            return match name.is_counter() && namesakes.iter().all(is_elsewhere) {
                true => self.counter(),
                false => self.term(
                    &self
                        .names
                        .expansion(name)
                        .filter(|_| namesakes.is_empty())?,
                ),
            };
        };
        let field = &self.names.layout.fields[id];
        let is_tag = |subscript: &&Term| field.tag.contains(subscript);
        let running: Vec<_> = name
            .subscripts
            .iter()
            .filter(|subscript| !is_tag(subscript))
            .collect();
        let is_array = field.row.is_some() && !field.is_joined;
        let Some(index) = running.last() else {
            return (id == self.owner || !is_array).then_some(Term::Field(id));
        };
        let is_letter = |term: &Term| term.as_name().is_some_and(|name| self.is_counter(name));
        let (letter, offset) = index.split_offset();
        if !running[..running.len() - 1]
            .iter()
            .all(|term| is_letter(term))
        {
            return None;
        }
        if !letter.is_some_and(is_letter) {
            return self.one_value(id, index, is_array);
        }
        let letter = &letter?.as_name()?.base;
        if running.len() == 1 && self.letter.get_or_insert(letter.clone()) != letter {
            return None;
        }
        match is_array {
            _ if offset == 0 && (id == self.owner || !is_array) => Some(Term::Field(id)),
            true if id != self.owner || offset < 0 => {
                Some(Term::Element(id, self.counter()?.plus(offset).into()))
            }
            _ => None,
        }
    }

    fn is_counter(&self, name: &Name) -> bool {
        name.subscripts.is_empty()
            && (name.base == "i" || self.names.layout.namesakes(name).is_empty())
    }

    /// `a_1` or `a_n`.
    fn one_value(&mut self, id: FieldId, index: &Term, is_array: bool) -> Option<Term> {
        let index = self.term(index)?;
        if id != self.owner || self.only_at.is_some() {
            return is_array.then(|| Term::Element(id, index.into()));
        }
        self.only_at = Some(self.counter()?.with(Operator::Unequal, index));
        (!self.names.is_text(id)).then_some(Term::Field(id))
    }

    fn counter(&self) -> Option<Term> {
        match self.names.layout.fields[self.owner].row {
            Some(_) => Some(Term::Position(self.owner)),
            None => self.names.sites[self.owner]
                .rounds
                .as_ref()
                .map(|_| Term::Round(self.owner)),
        }
    }
}

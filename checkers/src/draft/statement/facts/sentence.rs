//! Reads one sentence from left to right. Each phrase is about the *subject*: the fields that
//! were mentioned or introduced last.

use super::bind::Names;
use super::phrases::{Meaning, PHRASES};
use super::relations::{Relations, generalise};
use super::review::Review;
use super::{Property, Rule};
use crate::draft::statement::language::{Atom, FieldId, Function, Operator, Sentence, Term};
use crate::draft::statement::sections::Part;

/// The rules in a sentence, and whether they are all that it says.
pub fn read(names: &Names, number: usize, sentence: &Sentence) -> (Vec<Rule>, bool) {
    let atoms = &sentence.atoms;
    let is_over_cases = |at| matches!(PHRASES.at(atoms, at), Some((Meaning::OverCases, _)));
    let has_sum = |atom: &Atom| atom.is("sum total") || matches!(atom, Atom::Chain(_));
    let mut reader = Reader {
        relations: Relations {
            names,
            at: (sentence.part == Part::Input).then_some(number),
            is_over_cases: atoms.iter().any(has_sum) && (0..atoms.len()).any(is_over_cases),
            rules: Vec::new(),
        },
        sentence,
        number,
        used: sentence.used.clone(),
        subject: Vec::new(),
        is_length: false,
        is_sum: false,
        summed: Vec::new(),
        is_about_other: false,
        found: Vec::new(),
        failed: Vec::new(),
    };
    let mut at = 0;
    while at < atoms.len() {
        at = reader.step(at);
    }
    let review = Review {
        names,
        sentence,
        introduces: names
            .layout
            .fields
            .iter()
            .any(|field| field.origin.0 == number),
        has_subject: !reader.subject.is_empty(),
        used: reader.used,
        failed: reader.failed,
    };
    review.verdict(reader.found)
}

pub struct Reader<'a> {
    pub relations: Relations<'a>,
    pub sentence: &'a Sentence,
    pub number: usize,
    used: Vec<bool>,
    pub subject: Vec<Term>,
    /// Whether the next comparison is of the subject's length, and of its sum.
    pub is_length: bool,
    pub is_sum: bool,
    /// In "the sum of n and the sum of q", the first subject while the second is awaited.
    pub summed: Vec<Term>,
    pub is_about_other: bool,
    /// Each rule, and the atom that it starts at.
    pub found: Vec<(usize, Rule)>,
    /// Where a formula could not be read.
    failed: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn names(&self) -> &'a Names<'a> {
        self.relations.names
    }

    pub fn fields(&self, terms: &[Term]) -> Vec<FieldId> {
        self.names().mentioned(terms, self.relations.at)
    }

    fn step(&mut self, at: usize) -> usize {
        let fields = self.names().layout.fields.iter().enumerate();
        let introduced = fields.filter(|(_, field)| field.origin == (self.number, at));
        let introduced: Vec<_> = introduced.map(|(id, _)| Term::Field(id)).collect();
        if !introduced.is_empty() {
            (self.subject, self.is_length, self.is_sum) = (introduced, false, false);
        }
        if self.used[at] {
            return at + 1;
        }
        let atoms = &self.sentence.atoms;
        let phrase = PHRASES
            .all_at(atoms, at)
            .into_iter()
            .find(|(meaning, found)| {
                let is_read = self.phrase(*meaning, at, found).is_some();
                self.relations.rules.retain(|_| is_read);
                is_read
            });
        let (end, is_read) = match phrase {
            Some((_, found)) => (found.end, true),
            None => (at + 1, self.atom(at)),
        };
        self.used[at..end].fill(is_read);
        let rules = std::mem::take(&mut self.relations.rules);
        self.found.extend(rules.into_iter().map(|rule| (at, rule)));
        end
    }

    fn atom(&mut self, at: usize) -> bool {
        match &self.sentence.atoms[at] {
            Atom::Chain(chain) => {
                let mut chain = chain.clone();
                // "the sum of n <= 100"
                if std::mem::take(&mut self.is_sum)
                    && at > 0
                    && self.sentence.atoms[at - 1].is("sum of")
                {
                    chain.groups[0] = chain.groups[0]
                        .iter()
                        .map(|term| term.clone().of(Function::Sum))
                        .collect();
                }
                let inner = chain.groups[1..chain.relations.len()].concat();
                let is_counter = |term: &Term| term.as_name().is_some_and(|name| name.is_counter());
                let only_counts = !inner.is_empty()
                    && inner.iter().all(is_counter)
                    && self.fields(&inner).is_empty();
                // "c_i = 0 means that the cell is white"
                let is_defined = chain.relations == [Operator::Equal]
                    && self.sentence.part == Part::Input
                    && self.sentence.atoms.get(at + 1).is_some_and(|next| {
                        matches!(next, Atom::Word(_)) && !next.is("and hold for is")
                    });
                let is_read = only_counts || (!is_defined && self.relations.chain(&chain));
                self.failed.extend((!is_read).then_some(at));
                is_read
            }
            Atom::Terms(terms) => {
                let terms = match &terms[..] {
                    [Term::List(items)]
                        if items.contains(&Term::Dots) || items.iter().all(Term::is_constant) =>
                    {
                        items
                    }
                    _ => terms,
                };
                let is_mention = !self.fields(terms).is_empty();
                // In "n `A`s", `n` only counts.
                let is_count = matches!(self.sentence.atoms.get(at + 1), Some(Atom::Terms(_)));
                if is_mention && !is_count {
                    self.subject = [std::mem::take(&mut self.summed), generalise(terms)].concat();
                }
                is_mention || self.symbols(at, terms).is_some()
            }
            Atom::Mark(mark) => !"?≤≥<>=≠∈∑^_%".contains(*mark),
            word => {
                // "the number of cities is at most 9" is about no field that is known.
                self.is_about_other |= word.is("count") && self.subject.is_empty();
                false
            }
        }
    }

    /// The subject's fields that `fit`; failing that, those mentioned next or introduced last.
    pub fn targets(&self, at: usize, fits: impl Fn(FieldId) -> bool) -> Option<Vec<FieldId>> {
        let fitting = |ids: Vec<FieldId>| {
            Some(ids.into_iter().filter(|&id| fits(id)).collect::<Vec<_>>())
                .filter(|ids| !ids.is_empty())
        };
        let next = self.sentence.atoms[at..]
            .iter()
            .take(5)
            .find_map(|atom| match atom {
                Atom::Terms(terms) => fitting(self.fields(terms)),
                _ => None,
            });
        let named = fitting(self.fields(&self.subject)).or(next);
        let fields = &self.names().layout.fields;
        let origin = |id: FieldId| fields[id].origin.0;
        named.or_else(|| match self.sentence.part {
            Part::Story => None,
            Part::Constraints | Part::Subtasks => fitting((0..fields.len()).collect())
                .filter(|ids| origin(ids[0]) == origin(ids[ids.len() - 1])),
            Part::Input => {
                let mut ids = fitting(
                    (0..fields.len())
                        .filter(|&id| origin(id) <= self.number)
                        .collect(),
                )?;
                let latest = origin(*ids.last()?);
                let is_about_all = latest < self.number
                    && self
                        .sentence
                        .atoms
                        .iter()
                        .any(|atom| atom.is("string word"));
                ids.retain(|&id| is_about_all || origin(id) == latest);
                Some(ids)
            }
        })
    }

    /// The strings that a phrase is about. One that is all digits in the samples must be named.
    pub fn texts(&self, at: usize) -> Option<Vec<FieldId>> {
        let names = self.names();
        let is_called_text = |id| {
            self.found
                .iter()
                .any(|(_, rule)| *rule == Rule::Is(id, Property::Text))
        };
        let named = Some(self.fields(&self.subject))
            .filter(|ids| !ids.is_empty() && self.sentence.part == Part::Constraints);
        named.or_else(|| self.targets(at, |id| names.is_text(id) || is_called_text(id)))
    }

    pub fn add(&mut self, ids: Vec<FieldId>, rule: impl Fn(FieldId) -> Rule) {
        self.relations.rules.extend(ids.into_iter().map(rule));
    }

    /// Characters or words that are listed, as in: consists of `a` and `b`.
    pub fn symbols(&mut self, at: usize, terms: &[Term]) -> Option<()> {
        let is_quoted = terms
            .iter()
            .flat_map(Term::parts)
            .any(|term| matches!(term, Term::Literal(_)));
        let before = self.sentence.atoms[..at]
            .iter()
            .rev()
            .find(|atom| !matches!(atom, Atom::Mark(_)));
        let is_listed =
            before.is_some_and(|atom| atom.is("contain character letter digit either only of"));
        // "n integers (0 or 1)"
        let is_opened = at > 0
            && (self.sentence.atoms[at - 1].is_mark("(")
                || self.sentence.atoms[at - 1].is("integer number"));
        let is_aside = is_opened && terms == [Term::Integer(0), Term::Integer(1)];
        if is_aside && !matches!(self.sentence.atoms[at], Atom::Terms(ref own) if own.len() == 1) {
            return self.equal(at, terms, None);
        }
        if !(is_quoted || is_listed && terms.len() > 1) {
            return None;
        }
        let ids = self.texts(at)?;
        let terms = &Term::flattened(terms);
        if before.is_some_and(|atom| atom.is("contain character")) {
            self.add(ids.clone(), |id| Rule::Letters(id, String::new()));
        }
        // In "the digits 0 and 1", the list says it all.
        if before.is_some_and(|atom| atom.is("letter digit from between"))
            && (terms.len() > 1 || matches!(terms[0], Term::Binary(..)))
        {
            self.found
                .pop_if(|(_, rule)| matches!(rule, Rule::Letters(..)));
        }
        ids.into_iter()
            .all(|id| self.relations.among(&Term::Field(id), terms))
            .then_some(())
    }
}

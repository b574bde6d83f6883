//! What prose says that one line holds: "two integers n and k", "n integers a_1, ..., a_n".

use std::sync::LazyLock;

use super::picture::run;
use super::{Field, Item, Layout, Noun, Span};
use crate::draft::statement::language::{
    Atom, Match, Name, Operator, Pattern, Sentence, Table, Term,
};

/// What a noun promises.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Thing {
    Value(Noun),
    List,
}

static NOUNS: LazyLock<Table<Thing>> = LazyLock::new(|| {
    Table::new(&[
        (Thing::Value(Noun::Integer), "integer"),
        (
            Thing::Value(Noun::Unknown),
            "number/value/element/coordinate/parameter/indice/index",
        ),
        (
            Thing::Value(Noun::Real),
            "real/floating/decimal [ point ] number/value | real",
        ),
        (
            Thing::Value(Noun::Text),
            "[ character ] string/word | bracket/parenthese sequence | sequence of bracket/parenthese",
        ),
        (Thing::Value(Noun::Character), "character/letter/digit"),
        (Thing::List, "[ integer ] array/sequence/permutation/list"),
    ])
});
static ADJECTIVES: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "{ positive/nonnegative/nonzero/nonempty/distinct/even/odd/prime/binary/lowercase/uppercase \
         | english/more/other/only/decimal/sorted/regular/balanced/correct | pair/triple of }",
    )
});

/// Values that one phrase announces.
#[derive(Debug, Clone)]
struct Slot {
    thing: Option<Thing>,
    count: Option<Term>,
    names: Vec<Term>,
    origin: (usize, usize),
}

#[derive(Debug, Default)]
pub struct Contents {
    slots: Vec<Slot>,
    lengths: Vec<Name>,
    /// Whether the words have turned from listing the values to explaining them.
    is_explaining: bool,
}

/// What the words around an atom allow.
pub struct Context<'a> {
    pub sentence: usize,
    pub is_bracketed: bool,
    /// Whether a name is not yet that of any field in scope.
    pub is_new: &'a dyn Fn(&Name) -> bool,
    pub is_bounded: &'a dyn Fn(&Name) -> bool,
}

impl Slot {
    fn is_list(&self) -> bool {
        self.thing == Some(Thing::List)
            || self.names.contains(&Term::Dots)
            || self
                .count
                .as_ref()
                .is_some_and(|count| count.integer().is_none_or(|count| count > 12))
    }

    fn lacks_names(&self) -> bool {
        let count = self
            .count
            .as_ref()
            .and_then(Term::integer)
            .filter(|_| !self.is_list());
        (self.names.len() as i128) < count.unwrap_or(1)
    }
}

impl Contents {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn starts_in(&self, sentence: usize) -> bool {
        self.slots
            .first()
            .is_some_and(|slot| slot.origin.0 == sentence)
    }

    pub fn counts(&self) -> impl Iterator<Item = &Term> {
        self.slots.iter().filter_map(|slot| slot.count.as_ref())
    }

    fn is_new(&self, name: &Name, context: &Context) -> bool {
        let mut own = self
            .slots
            .iter()
            .flat_map(|slot| &slot.names)
            .filter_map(Term::as_name);
        let is_own = own.any(|own| {
            let is_list = own.subscripts.is_empty() != name.subscripts.is_empty()
                || name.tag().is_empty()
                || own.tag().is_empty();
            own.base == name.base && (own.tag() == name.tag() || is_list)
        });
        (context.is_new)(name) && !is_own && !self.lengths.contains(name)
    }

    pub fn has_one_value(&self) -> bool {
        matches!(&self.slots[..], [only] if only.names.len() < 2 && only.count.as_ref().is_none_or(|count| count.integer() == Some(1)))
    }

    pub fn is_unnamed(&self) -> bool {
        self.slots.iter().all(|slot| slot.names.is_empty())
    }

    pub fn end_sentence(&mut self) {
        self.is_explaining = !self.is_empty();
    }

    /// Reads from the atom at `at`, and gives the position after what it read.
    pub fn read(&mut self, sentence: &mut Sentence, at: usize, context: &Context) -> usize {
        if !context.is_bracketed
            && let Some(end) = self.quantity(sentence, at, context)
        {
            return end;
        }
        match &sentence.atoms[at] {
            // "a string of length n" does not name the string.
            Atom::Terms(terms)
                if at > 0 && sentence.atoms[at - 1].is("length") && !self.is_empty() =>
            {
                self.lengths
                    .extend(terms.iter().filter_map(Term::as_name).cloned());
            }
            atom @ (Atom::Terms(_) | Atom::Chain(_)) => self.names(atom, at, context),
            atom if context.is_bracketed || atom.is_mark(",(") => {}
            atom => self.is_explaining |= !self.is_empty() && !atom.is("and then"),
        }
        at + 1
    }

    /// Reads a count, a noun and the names right after it.
    fn quantity(&mut self, sentence: &mut Sentence, at: usize, context: &Context) -> Option<usize> {
        let atoms = &sentence.atoms;
        let count = atoms[at]
            .single()
            .filter(|count| !matches!(count, Term::Literal(_) | Term::List(_) | Term::Dots));
        let start = at + usize::from(count.is_some());
        let after_adjectives = ADJECTIVES.at(atoms, start).map_or(start, |found| found.end);
        let (thing, noun) = NOUNS
            .at(atoms, after_adjectives)
            .or_else(|| NOUNS.at(atoms, start))
            .or_else(|| {
                // "contains n bits"
                let is_known = count.is_some_and(|count| {
                    !count.is_constant() && !count.names().any(context.is_new)
                });
                let is_counted = is_known
                    && self.is_empty()
                    && at > 0
                    && atoms[at - 1].is("contain")
                    && matches!(atoms.get(after_adjectives), Some(Atom::Word(_)));
                is_counted.then(|| {
                    (
                        Thing::Value(Noun::Unknown),
                        Match {
                            end: after_adjectives + 1,
                            captures: Vec::new(),
                        },
                    )
                })
            })?;
        let is_count = |at: usize| {
            NOUNS
                .at(
                    atoms,
                    ADJECTIVES
                        .at(atoms, at + 1)
                        .map_or(at + 1, |found| found.end),
                )
                .is_some()
        };
        let names = match atoms.get(noun.end) {
            Some(atom @ Atom::Terms(_)) if !is_count(noun.end) => listed_names(atom),
            _ => Vec::new(),
        };
        let end = noun.end + usize::from(!names.is_empty());
        let mut slot = Slot {
            thing: Some(thing),
            count: count.cloned(),
            names,
            origin: (context.sentence, at),
        };
        if atoms[start..after_adjectives]
            .iter()
            .any(|atom| atom.is("pair"))
        {
            slot.count = Some(
                slot.count
                    .unwrap_or(Term::Integer(1))
                    .with(Operator::Multiply, Term::Integer(2)),
            );
        }
        let follows = |words| at > 0 && atoms[at - 1].is(words);
        let has_new_name = slot
            .names
            .iter()
            .filter_map(Term::as_name)
            .any(|name| self.is_new(name, context));
        let is_resumed = follows("and then by follow that")
            && (has_new_name || (slot.count.is_some() && slot.is_list()));
        match self.slots.last_mut() {
            // "an array a of n integers"
            Some(last)
                if last.thing == Some(Thing::List)
                    && last.count.is_none()
                    && !last.names.contains(&Term::Dots) =>
            {
                last.count = slot.count;
                last.thing = Some(thing).filter(|_| last.count.is_some()).or(last.thing);
                if thing == Thing::Value(Noun::Character) && last.count.is_none() {
                    last.thing = Some(Thing::Value(Noun::Text));
                }
                if !slot.names.is_empty() {
                    last.names = slot.names;
                }
            }
            // "the elements of the array a", "the coordinates: two integers x and y"
            Some(last)
                if last.thing == Some(Thing::Value(Noun::Unknown))
                    && last.count.is_none()
                    && last.names.is_empty() =>
            {
                *last = Slot {
                    origin: last.origin,
                    ..slot
                };
                self.is_explaining = false;
            }
            // "two integers: the number x and the string s"
            Some(last)
                if last.lacks_names()
                    && slot.count.is_none()
                    && has_new_name
                    && !self.is_explaining =>
            {
                last.names.extend(slot.names)
            }
            Some(_) if self.is_explaining && !is_resumed => return None,
            _ => {
                self.slots.push(slot);
                self.is_explaining = false;
            }
        }
        sentence.used[at] |= count.is_some();
        Some(end)
    }

    /// Gives new names to the values that lack them, or takes them as values of their own.
    fn names(&mut self, atom: &Atom, at: usize, context: &Context) {
        let listed = listed_names(atom);
        let is_run = listed.contains(&Term::Dots);
        let mentioned = atom.terms().into_iter().flat_map(Term::names);
        for name in mentioned {
            if !self.is_new(name, context) {
                continue;
            }
            let names = if is_run {
                listed.clone()
            } else {
                vec![Term::Name(name.clone())]
            };
            let is_open = !self.is_explaining
                || self.slots.last().is_some_and(|last| {
                    last.count.is_none()
                        && !last.is_list()
                        && last.origin.0 == context.sentence
                        && (context.is_bounded)(name)
                });
            let may_add =
                is_open && !context.is_bracketed && (self.is_empty() || !listed.is_empty());
            match self.slots.iter_mut().find(|slot| slot.lacks_names()) {
                Some(slot) if is_run && !slot.names.is_empty() => {}
                Some(slot) => slot.names.extend(names),
                None if may_add => {
                    self.slots.push(Slot {
                        thing: None,
                        count: None,
                        names,
                        origin: (context.sentence, at),
                    });
                }
                None => {}
            }
            if is_run {
                break;
            }
        }
    }

    /// `rounds` is the count of lines, when the phrase is about many.
    pub fn items(&self, layout: &mut Layout, rounds: Option<&Term>) -> Option<Vec<Item>> {
        let mut items = Vec::new();
        for slot in &self.slots {
            let names: Vec<_> = slot.names.iter().filter_map(Term::as_name).collect();
            let unnamed = Field {
                origin: slot.origin,
                ..Field::default()
            };
            let field = |name: Option<&Name>| Field {
                noun: match slot.thing {
                    Some(Thing::Value(noun)) => noun,
                    Some(Thing::List) | None => Noun::Unknown,
                },
                ..name.map_or(unnamed.clone(), |name| Field::named(name, slot.origin))
            };
            let count = slot.count.as_ref().and_then(Term::integer).unwrap_or(1);
            let is_characters = slot.thing == Some(Thing::Value(Noun::Character));
            let is_generic = match names[..] {
                [] => count > 4 || is_characters,
                [name] => !name.subscripts.is_empty() && name.tag().is_empty(),
                _ => false,
            };
            let is_list = slot.is_list() || (count > 1 && is_generic);
            if !is_list {
                for at in 0..names.len().max(count as usize) {
                    items.push(layout.add(field(names.get(at).copied())));
                }
                continue;
            }
            let run = names
                .first()
                .zip(names.last())
                .and_then(|(first, last)| run(first, last));
            let (name, span) = run.unzip();
            let mut field = field(name.as_ref().or(names.first().copied()));
            field.is_subscripted = true;
            // "The next n lines contain a_1, ..., a_n."
            let is_column = slot.count.is_none()
                && name.is_some_and(|name| name.subscripts.is_empty())
                && span.as_ref().map(|span| &span.count) == rounds;
            let is_one_each =
                field.noun == Noun::Text && slot.count.as_ref() == rounds && rounds.is_some();
            if !is_column && !is_one_each {
                field.row = Some(list_span(layout, slot.count.as_ref(), span)?);
                field.is_joined = is_characters;
            }
            items.push(layout.add(field));
        }
        Some(items)
    }
}

/// The count that is given, from the first subscript; failing both, `n` or the last value.
fn list_span(layout: &mut Layout, count: Option<&Term>, run: Option<Span>) -> Option<Span> {
    let run = run.and_then(|run| layout.bind_span(&run));
    let count = count.filter(|count| count.integer() != Some(1));
    match (count.and_then(|count| layout.claim_count(count)), run) {
        (Some(count), Some(run)) => Some(Span { count, ..run }),
        (Some(count), None) => Some(Span::of(count)),
        (None, Some(run)) => Some(run),
        (None, None) => {
            let last = layout.fields.iter().rposition(|field| field.row.is_none());
            layout
                .bind_count(&Term::name("n"))
                .or(last.map(Term::Field))
                .map(Span::of)
        }
    }
}

/// The names and dots of a list that has nothing else.
fn listed_names(atom: &Atom) -> Vec<Term> {
    let Atom::Terms(terms) = atom else {
        return Vec::new();
    };
    let flat = Term::flattened(terms).into_iter();
    flat.take_while(|term| matches!(term, Term::Name(_) | Term::Dots))
        .collect()
}

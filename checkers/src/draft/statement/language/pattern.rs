//! Patterns over a sentence's atoms, in which the phrase tables are written.
//!
//! `a/b` is either word, `( a | b c )` either phrase, `[ a ]` optional, and `{ a }` repeated.
//! These take one atom each, and capture it:
//!
//! | Class | Takes |
//! |---|---|
//! | `$value` | One term that may be a number |
//! | `$terms` | Any list of terms |
//! | `$counter` | `i`, `j` or both, or a chain that only ranges them |
//! | `$chain` | A chain of relations |
//! | `$word` | Any word |

use super::atoms::Atom;
use super::term::Term;

const MAX_REPEATS: usize = 6;

#[derive(Debug)]
enum Piece {
    /// Words, marks or integers, any of which will do.
    Text(Vec<&'static str>),
    Class(fn(&Atom) -> bool),
    /// Alternatives, and the least and most times that they are taken.
    Group(Vec<Vec<Piece>>, usize, usize),
}

#[derive(Debug)]
pub struct Pattern(Vec<Piece>);

#[derive(Debug, Clone, Default)]
pub struct Match {
    pub end: usize,
    /// Positions of the atoms that classes took.
    pub captures: Vec<usize>,
}

impl Pattern {
    pub fn new(source: &'static str) -> Self {
        Self(vec![Piece::Group(
            alternatives(&mut source.split_whitespace()),
            1,
            1,
        )])
    }

    /// The longest match that starts at `start`.
    pub fn at(&self, atoms: &[Atom], start: usize) -> Option<Match> {
        if !may_start(&self.0[0], atoms.get(start)) {
            return None;
        }
        let from = Match {
            end: start,
            captures: Vec::new(),
        };
        let found = advance(&self.0, atoms, vec![from]).into_iter();
        found
            .filter(|found| found.end > start)
            .rev()
            .max_by_key(|found| found.end)
    }

    pub fn is_in(&self, atoms: &[Atom]) -> bool {
        (0..atoms.len()).any(|start| self.at(atoms, start).is_some())
    }
}

/// Patterns with their meanings.
pub struct Table<T>(Vec<(Pattern, T)>);

impl<T: Copy> Table<T> {
    pub fn new(rows: &[(T, &'static str)]) -> Self {
        let rows = rows.iter();
        Self(
            rows.map(|&(meaning, source)| (Pattern::new(source), meaning))
                .collect(),
        )
    }

    /// The longest match that starts at `start`; of equals, the first in the table.
    pub fn at(&self, atoms: &[Atom], start: usize) -> Option<(T, Match)> {
        self.all_at(atoms, start).into_iter().next()
    }

    /// Each row that matches, in that order.
    pub fn all_at(&self, atoms: &[Atom], start: usize) -> Vec<(T, Match)> {
        let rows = self.0.iter();
        let mut all: Vec<_> = rows
            .filter_map(|(pattern, meaning)| Some((*meaning, pattern.at(atoms, start)?)))
            .collect();
        all.sort_by_key(|(_, found)| std::cmp::Reverse(found.end));
        all
    }
}

fn alternatives(words: &mut impl Iterator<Item = &'static str>) -> Vec<Vec<Piece>> {
    let mut all = Vec::new();
    let mut pieces = Vec::new();
    while let Some(word) = words.next() {
        let piece = match word {
            ")" | "]" | "}" => break,
            "|" => {
                all.push(std::mem::take(&mut pieces));
                continue;
            }
            "(" => Piece::Group(alternatives(words), 1, 1),
            "[" => Piece::Group(alternatives(words), 0, 1),
            "{" => Piece::Group(alternatives(words), 0, MAX_REPEATS),
            "$value" => Piece::Class(is_value),
            "$terms" => Piece::Class(|atom| matches!(atom, Atom::Terms(_))),
            "$counter" => Piece::Class(is_counter),
            "$chain" => Piece::Class(|atom| matches!(atom, Atom::Chain(_))),
            "$word" => Piece::Class(|atom| matches!(atom, Atom::Word(_))),
            "'('" => Piece::Text(vec!["("]),
            "')'" => Piece::Text(vec![")"]),
            _ => Piece::Text(word.split('/').collect()),
        };
        pieces.push(piece);
    }
    all.push(pieces);
    all
}

fn is_value(atom: &Atom) -> bool {
    let is_number = |term: &Term| !matches!(term, Term::Literal(_) | Term::List(_) | Term::Dots);
    atom.single().is_some_and(is_number)
}

fn is_counter(atom: &Atom) -> bool {
    let is_letter = |term: &Term| {
        let mut names = term.names().peekable();
        names.peek().is_some() && names.all(|name| name.is_counter() && name.base != "k")
    };
    let terms = atom.terms();
    let is_plain = |term: &&Term| term.names().all(|name| name.subscripts.is_empty());
    match atom {
        Atom::Terms(terms) => terms.iter().all(is_letter),
        Atom::Chain(chain)
            if chain.groups.len() > 2
                && chain.groups[1..chain.relations.len()]
                    .concat()
                    .iter()
                    .all(is_letter) =>
        {
            true
        }
        _ => terms.iter().any(|term| is_letter(term)) && terms.iter().all(is_plain),
    }
}

/// Every way in which `pieces` continue the matches so far.
fn advance(pieces: &[Piece], atoms: &[Atom], mut matches: Vec<Match>) -> Vec<Match> {
    for piece in pieces {
        if matches.is_empty() {
            break;
        }
        let Piece::Group(alternatives, least, most) = piece else {
            matches.retain_mut(|found| take(piece, atoms, found));
            continue;
        };
        let mut ends = if *least == 0 {
            matches.clone()
        } else {
            Vec::new()
        };
        for _ in 0..*most {
            let open = alternatives.iter().filter(|pieces| {
                matches
                    .iter()
                    .any(|found| may_open(pieces, atoms.get(found.end)))
            });
            matches = open
                .flat_map(|pieces| advance(pieces, atoms, matches.clone()))
                .collect();
            matches.sort_by_key(|found| found.end);
            matches.dedup_by_key(|found| found.end);
            ends.extend(matches.iter().cloned());
        }
        matches = ends;
    }
    matches
}

/// Whether the atom could be the first that the pieces take. This spares most of the search.
fn may_open(pieces: &[Piece], atom: Option<&Atom>) -> bool {
    let optional = pieces
        .iter()
        .take_while(|piece| matches!(piece, Piece::Group(_, 0, _)))
        .count();
    pieces
        .iter()
        .take(optional + 1)
        .any(|piece| may_start(piece, atom))
}

fn may_start(piece: &Piece, atom: Option<&Atom>) -> bool {
    match (piece, atom) {
        (Piece::Group(alternatives, ..), _) => {
            alternatives.iter().any(|pieces| may_open(pieces, atom))
        }
        (_, None) => false,
        (Piece::Class(fits), Some(atom)) => fits(atom),
        (Piece::Text(texts), Some(Atom::Word(word))) => texts.contains(&word.as_str()),
        (Piece::Text(texts), Some(Atom::Mark(mark))) => {
            texts.iter().any(|text| text.chars().eq([*mark]))
        }
        (Piece::Text(texts), Some(atom)) => {
            let value = atom.single().and_then(Term::integer);
            value.is_some() && texts.iter().any(|text| text.parse().ok() == value)
        }
    }
}

fn take(piece: &Piece, atoms: &[Atom], found: &mut Match) -> bool {
    let fits = may_start(piece, atoms.get(found.end));
    if fits && matches!(piece, Piece::Class(_)) {
        found.captures.push(found.end);
    }
    found.end += 1;
    fits
}

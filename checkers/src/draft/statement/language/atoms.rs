//! Groups a sentence's tokens into words, lists of terms and chains of relations.

use super::formula::Parser;
use super::term::{Operator, Term};
use super::tokens::{Class, Token};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Atom {
    /// In lower case and singular.
    Word(String),
    /// `n`, or `a, b and c`, or `a_1, ..., a_n`.
    Terms(Vec<Term>),
    Chain(Chain),
    Mark(char),
}

/// Like `1 <= u, v <= n`: there is one group more than there are relations.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chain {
    pub groups: Vec<Vec<Term>>,
    pub relations: Vec<Operator>,
}

impl Atom {
    pub fn is(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if words.split_whitespace().any(|known| known == word))
    }

    pub fn is_mark(&self, marks: &str) -> bool {
        matches!(self, Self::Mark(mark) if marks.contains(*mark))
    }

    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Terms(terms) => terms.iter().collect(),
            Self::Chain(chain) => chain.groups.iter().flatten().collect(),
            Self::Word(_) | Self::Mark(_) => Vec::new(),
        }
    }

    pub fn single(&self) -> Option<&Term> {
        match self {
            Self::Terms(terms) if terms.len() == 1 => terms.first(),
            _ => None,
        }
    }

    fn relation(&self) -> Option<Operator> {
        match self {
            Self::Mark(sign) => Operator::relation(*sign),
            _ => None,
        }
    }
}

/// Signs that, standing alone, can only be a character of the input.
const CHARACTERS: &str = "#?*@+";

pub fn group(tokens: &[Token]) -> Vec<Atom> {
    lists(chains(&with_plain_dots(single_terms(tokens))))
}

fn single_terms(tokens: &[Token]) -> Vec<Atom> {
    let mut atoms = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let next = tokens.get(at + 1);
        let is_hyphen = token.is("-'")
            && token.is_touching
            && next.is_some_and(|next| next.is_touching)
            && !token.is_in_formula()
            && !tokens[at.saturating_sub(1)].is("≤<=≠≥>(,[");
        let is_dash = token.is("-") && at > 0 && tokens[at - 1].is(")");
        let mut parser = Parser::new(tokens, at);
        if !(is_hyphen || is_dash)
            && let Some(term) = parser.term()
        {
            atoms.push(Atom::Terms(vec![term]));
            at = parser.at;
            continue;
        }
        match &token.class {
            _ if is_hyphen => {}
            Class::Word(word) if word == "s" => {}
            Class::Word(word) if is_ordinal_ending(word, &atoms) => {
                let is_numbered = atoms
                    .pop()
                    .is_some_and(|atom| atom.terms()[0].is_constant());
                atoms.push(Atom::Word(if is_numbered { "next" } else { "ith" }.into()));
            }
            Class::Word(word) => atoms.push(Atom::Word(singular(&word.to_lowercase()))),
            Class::Sign('-') => atoms.push(Atom::Mark('—')),
            Class::Sign('{' | '}') => {}
            &Class::Sign(sign)
                if CHARACTERS.contains(sign) || (sign == '.' && stands_alone(token, next)) =>
            {
                atoms.push(Atom::Terms(vec![Term::Literal(sign.into())]));
            }
            Class::Sign(sign) => atoms.push(Atom::Mark(*sign)),
            Class::Name(_) | Class::Number(_) | Class::Literal(_) => atoms.push(Atom::Mark('?')),
        }
        at += 1;
    }
    atoms
}

/// Reads "`a` to `z`" as "`a` ... `z`", and `x < y ... < z` as `x < y < ... < z`.
fn with_plain_dots(mut atoms: Vec<Atom>) -> Vec<Atom> {
    let dots = Atom::Terms(vec![Term::Dots]);
    let is_quoted = |atom: &Atom| matches!(atom.single(), Some(Term::Literal(_)));
    for at in (1..atoms.len().saturating_sub(1)).rev() {
        let (before, after) = (atoms[at - 1].clone(), atoms[at + 1].clone());
        if atoms[at].is("to through đến") && is_quoted(&before) && is_quoted(&after) {
            atoms[at] = dots.clone();
        } else if atoms[at] == dots && before.single().is_some() && after.relation().is_some() {
            atoms.insert(at, after);
        } else if atoms[at] == dots && after.single().is_some() && before.relation().is_some() {
            atoms.insert(at + 1, before);
        }
    }
    atoms
}

fn stands_alone(token: &Token, next: Option<&Token>) -> bool {
    token.is_spaced && token.stretch == 0 && next.is_some()
}

fn is_ordinal_ending(word: &str, before: &[Atom]) -> bool {
    ["th", "st", "nd", "rd"].contains(&word) && before.last().and_then(Atom::single).is_some()
}

fn singular(word: &str) -> String {
    let is_plural = word.len() > 3 && !["ss", "us", "is"].iter().any(|end| word.ends_with(end));
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if word.len() > 4 => format!("{stem}y"),
        (_, Some(stem)) if is_plural => stem.into(),
        _ => word.into(),
    }
}

/// Reads `a < b < c`, with no commas.
fn piece(atoms: &[Atom]) -> Option<(Chain, usize)> {
    let mut chain = Chain {
        groups: vec![vec![atoms.first()?.single()?.clone()]],
        relations: Vec::new(),
    };
    let mut length = 1;
    while let [sign, term, ..] = &atoms[length..]
        && let (Some(relation), Some(term)) = (sign.relation(), term.single())
    {
        chain.relations.push(relation);
        chain.groups.push(vec![term.clone()]);
        length += 2;
    }
    Some((chain, length))
}

/// Whether a comma between the two lists names, as in `1 <= n, m <= 9`, or parts two chains.
fn is_one_chain(left: &Chain, right: &Chain) -> bool {
    let (names, next) = (&left.groups[left.groups.len() - 1], &right.groups[0][0]);
    let is_simple = |term: &Term| !term.is_constant() && !matches!(term, Term::Binary(..));
    let lists_names = names.iter().all(|name| !name.is_constant() && name != next);
    let is_open = match left.relations[..] {
        [] => return lists_names && is_simple(next) && names.iter().all(is_simple),
        [Operator::Equal] if right.relations.is_empty() => {
            return next.is_constant() && names.iter().all(Term::is_constant)
                || *next == Term::Dots
                || names.last() == Some(&Term::Dots);
        }
        [Operator::Equal | Operator::Unequal | Operator::In] => false,
        [_] => !is_simple(&left.groups[0][0]) || right.relations.is_empty(),
        _ => false,
    };
    let goes_on = |relation: &Operator| !matches!(relation, Operator::Equal | Operator::Unequal);
    is_open && lists_names && !next.is_constant() && right.relations.first().is_none_or(goes_on)
}

fn chains(atoms: &[Atom]) -> Vec<Atom> {
    let mut grouped = Vec::new();
    let mut at = 0;
    while at < atoms.len() {
        let Some((mut chain, mut length)) = piece(&atoms[at..]) else {
            grouped.push(atoms[at].clone());
            at += 1;
            continue;
        };
        while let [comma, rest @ ..] = &atoms[at + length..]
            && comma.is_mark(",")
            && let Some((mut next, more)) = piece(rest)
            && is_one_chain(&chain, &next)
        {
            let last = chain.groups.len() - 1;
            chain.groups[last].extend(next.groups.remove(0));
            chain.groups.extend(next.groups);
            chain.relations.extend(next.relations);
            length += 1 + more;
        }
        grouped.push(match chain.relations.is_empty() {
            true => Atom::Terms(chain.groups.remove(0)),
            false => Atom::Chain(chain),
        });
        at += length;
    }
    grouped
}

/// Joins terms that have a comma, `and`, `or` or dots between them.
fn lists(atoms: Vec<Atom>) -> Vec<Atom> {
    let mut grouped: Vec<Atom> = Vec::new();
    let mut atoms = atoms.into_iter().peekable();
    while let Some(atom) = atoms.next() {
        let is_joint = |atom: &&Atom| atom.is_mark(",") || atom.is("and or và hoặc");
        let joints = grouped.iter().rev().take(2).take_while(is_joint).count();
        let end = grouped.len() - joints;
        // In `k, and k integers`, the second is a count.
        let is_count = atoms
            .peek()
            .is_some_and(|next| next.is("integer number line space"));
        if let (Atom::Terms(more), Some(Atom::Terms(list))) = (&atom, grouped[..end].last_mut())
            && (joints > 0 || more[0] == Term::Dots || list.last() == Some(&Term::Dots))
            && !is_count
        {
            list.extend(more.iter().cloned());
            grouped.truncate(end);
        } else {
            grouped.push(atom);
        }
    }
    grouped
}

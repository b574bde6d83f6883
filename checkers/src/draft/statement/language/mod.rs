//! From passages to sentences of words and formulas, and the patterns that read them.

mod atoms;
mod formula;
mod glossary;
mod notation;
mod pattern;
mod term;
mod tokens;

pub use self::atoms::{Atom, Chain};
pub use self::notation::{argument, command_name};
pub use self::pattern::{Match, Pattern, Table};
pub use self::term::{FieldId, Function, Name, Operator, Term, inequalities};
use self::tokens::{Class, Token};
use super::sections::{Part, Passage};

/// A longer sentence is not looked into.
const MAX_TOKENS: usize = 600;

#[derive(Debug, Clone)]
pub struct Sentence {
    /// As a person reads it.
    pub text: String,
    pub part: Part,
    pub atoms: Vec<Atom>,
    /// For each atom, whether the layout has accounted for it.
    pub used: Vec<bool>,
    /// Set when it is a line in a picture of the format.
    pub row: Option<Row>,
    pub block: usize,
}

/// A line like `N A_1 ... A_N`.
#[derive(Debug, Clone)]
pub struct Row {
    pub cells: Vec<Term>,
    /// Whether names touch, as the characters of a string do.
    pub is_joined: bool,
}

pub fn sentences(passages: &[Passage]) -> Vec<Sentence> {
    let mut plain: Vec<_> = passages
        .iter()
        .map(|passage| notation::plain(&passage.text))
        .collect();
    if plain.iter().any(|text| text.contains("_{11}")) {
        plain = plain
            .iter()
            .map(|text| notation::with_parted_subscripts(text))
            .collect();
    }
    let mut told = plain
        .iter()
        .zip(passages)
        .filter(|(_, passage)| matches!(passage.part, Part::Input | Part::Constraints));
    let is_flat = !told.any(|(text, _)| text.contains(['^', notation::FORMULA]));
    let mut sentences = Vec::new();
    for (passage, text) in passages.iter().zip(&plain) {
        let text = if passage.is_verbatim {
            text.trim()
        } else {
            without_bullet(text)
        };
        let tokens = tokens::split(text, is_flat);
        let mut add = |text: &str, atoms: Vec<Atom>, row| {
            sentences.push(Sentence {
                text: notation::readable(text),
                part: passage.part,
                used: vec![false; atoms.len()],
                atoms,
                row,
                block: passage.block,
            });
        };
        if passage.part != Part::Constraints
            && let Some(row) = Row::read(text, passage.is_verbatim)
        {
            add(text, Vec::new(), Some(row));
            continue;
        }
        let mut start = 0;
        for end in (1..=tokens.len()).filter(|&end| ends_sentence(&tokens, end)) {
            let own = &tokens[start..end];
            let atoms = match own.len() <= MAX_TOKENS {
                true => glossary::simplify(&atoms::group(own)),
                false => vec![Atom::Word("image".into())],
            };
            let text_end = tokens.get(end).map_or(text.len(), |next| next.start);
            add(&text[own[0].start..text_end], atoms, None);
            start = end;
        }
    }
    sentences
}

impl Sentence {
    /// Whether it has any of these words.
    pub fn has(&self, words: &str) -> bool {
        self.atoms.iter().any(|atom| atom.is(words))
    }

    /// The names in its chains of relations.
    pub fn compared_names(&self) -> impl Iterator<Item = &Name> {
        let chains = self
            .atoms
            .iter()
            .filter(|atom| matches!(atom, Atom::Chain(_)));
        chains.flat_map(Atom::terms).flat_map(Term::names)
    }
}

fn without_bullet(text: &str) -> &str {
    let mut bullets = ["- ", "* ", "+ ", "•"].into_iter();
    let text = text.trim();
    bullets
        .find_map(|bullet| text.strip_prefix(bullet))
        .unwrap_or(text)
}

fn ends_sentence(tokens: &[Token], end: usize) -> bool {
    let Some(next) = tokens.get(end) else {
        return true;
    };
    let is_title = |token: &Token| matches!(&token.class, Class::Word(word) if ["Mr", "Mrs", "Ms", "Dr"].contains(&&**word));
    let is_abbreviated = (end >= 2 && is_title(&tokens[end - 2]))
        || (end >= 3 && tokens[end - 3].is(".") && !tokens[end - 2].is_spaced);
    let goes_on = matches!(&next.class, Class::Word(word) if word.starts_with(char::is_lowercase));
    tokens[end - 1].is(".") && next.is_spaced && !next.is(")") && !is_abbreviated && !goes_on
}

impl Row {
    /// Reads a line that has only names, fixed tokens and dots. In a verbatim one, words are
    /// names when they have a subscript, and fixed tokens otherwise.
    pub fn read(text: &str, is_verbatim: bool) -> Option<Self> {
        let tokens = tokens::split(text, false);
        if (1..=3).contains(&tokens.len()) && tokens.iter().all(|token| token.is(":.…")) {
            let cells = vec![Term::Dots];
            return Some(Self {
                cells,
                is_joined: false,
            });
        }
        let mut row = Self {
            cells: Vec::new(),
            is_joined: false,
        };
        let (mut at, mut words) = (0, 0);
        while let Some(token) = tokens.get(at).filter(|_| at < MAX_TOKENS) {
            let mut parser = formula::Parser::new(&tokens, at);
            let cell = match &token.class {
                Class::Sign(':') if row.cells.iter().all(|cell| *cell == Term::Dots) => Term::Dots,
                Class::Sign(',') if is_verbatim => {
                    at += 1;
                    continue;
                }
                Class::Word(word) if is_verbatim => {
                    words += 1;
                    Term::Literal(word.clone())
                }
                Class::Sign(sign) if is_verbatim && "+-?!*".contains(*sign) => {
                    Term::Literal((*sign).into())
                }
                _ => parser.operand()?,
            };
            at = parser.at.max(at + 1);
            row.is_joined |= !token.is_spaced && !row.cells.is_empty() && cell != Term::Dots;
            row.cells.push(cell);
        }
        (at == tokens.len() && at > 0 && words < 4).then_some(row)
    }
}

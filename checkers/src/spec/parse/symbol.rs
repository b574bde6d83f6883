//! Comparing tokens of different fields. A word is held as its place in its own list, and a
//! string's character as its byte, so one token may have several codes.

use std::collections::HashMap;

use super::expression::Term;
use super::{Parsed, Parser};
use crate::InputError;
use crate::spec::{Binary, Expr, Kind, Place, VariableId};

/// The code of a token that the other field cannot have.
const ABSENT: i128 = -1;

/// Recoding copies its value, so nesting would multiply an expression at each level.
const LARGEST_RECODED: usize = 100;

/// For each token, one code and another.
type Codes = Vec<(i128, i128)>;

impl Parser {
    /// `left operator right`, by their tokens where both have some.
    pub fn compared(
        &self,
        left: Term,
        operator: Binary,
        right: Term,
        place: Place,
    ) -> Parsed<Term> {
        let Some(fields) = self.unlike_fields(&left, &right) else {
            return left.with(operator, right, place);
        };
        let is_order = matches!(operator, Binary::Less | Binary::AtMost);
        if is_order && !self.are_in_byte_order(fields) {
            return Err(self.no_common_order(fields, place));
        }
        if !is_order && fields.iter().all(|&id| self.words_of(id).is_some()) {
            return (self.coded_as(fields[1], left, place)?).with(operator, right, place);
        }
        let as_byte = |term: Term| match term.field.and_then(|id| self.words_of(id)) {
            Some(words) => recoded(&term.expr, &bytes_of(words).collect(), place),
            None => require_small(&term.expr, place).map(|()| term),
        };
        as_byte(left)?.with(operator, as_byte(right)?, place)
    }

    /// The `min` or `max` of two tokens is a token.
    pub fn extreme(&self, left: Term, operator: Binary, right: Term, place: Place) -> Parsed<Term> {
        if let Some(fields) = self.unlike_fields(&left, &right) {
            return Err(self.no_common_order(fields, place));
        }
        let fields = left.field.into_iter().chain(right.field);
        Ok(Term {
            field: fields.max_by_key(|&id| self.words_of(id).map(<[_]>::len)),
            ..left.with(operator, right, place)?
        })
    }

    /// If `value` is a token, the code that the field `model` has for it.
    pub fn coded_as(&self, model: VariableId, value: Term, place: Place) -> Parsed<Term> {
        match value.field.and_then(|id| self.recoding(id, model)) {
            Some(codes) => recoded(&value.expr, &codes, place),
            None => Ok(value),
        }
    }

    /// The fields of two tokens, if they give one token different codes.
    pub fn unlike_fields(&self, left: &Term, right: &Term) -> Option<[VariableId; 2]> {
        let (first, second) = (left.field?, right.field?);
        self.recoding(first, second).map(|_| [first, second])
    }

    fn no_common_order(&self, fields: [VariableId; 2], place: Place) -> InputError {
        let [first, second] = fields.map(|id| &self.spec.variables[id].name);
        let message = format!("the tokens of `{first}` and `{second}` have no common order");
        (place.error(message))
            .with_help("give them the same tokens, or compare them with `==` or `!=`")
    }

    pub fn words_of(&self, id: VariableId) -> Option<&[String]> {
        match &self.spec.variables[id].kind {
            Kind::Word(words) => Some(words),
            _ => None,
        }
    }

    /// For each token that both can have, the field's code and the model's. `None` where the
    /// field's own codes will do.
    fn recoding(&self, field: VariableId, model: VariableId) -> Option<Codes> {
        match [field, model].map(|id| &self.spec.variables[id].kind) {
            [Kind::Word(words), Kind::Text(_)] => Some(bytes_of(words).collect()),
            [Kind::Text(_), Kind::Word(words)] => {
                Some(bytes_of(words).map(|(place, byte)| (byte, place)).collect())
            }
            [Kind::Word(words), Kind::Word(known)] if !have_one_order(words, known) => {
                let places = HashMap::<_, _>::from_iter(known.iter().zip(0..));
                let codes = |(word, own)| Some((own, *places.get(word)?));
                Some(words.iter().zip(0..).filter_map(codes).collect())
            }
            _ => None,
        }
    }

    /// Two lists have an order of their own, which the bytes must keep.
    fn are_in_byte_order(&self, fields: [VariableId; 2]) -> bool {
        let lists = Vec::from_iter(fields.into_iter().filter_map(|id| self.words_of(id)));
        let is_fit = |words: &&[String]| {
            bytes_of(words).count() == words.len() && (lists.len() == 1 || words.is_sorted())
        };
        lists.iter().all(is_fit)
    }
}

fn recoded(token: &Expr, codes: &Codes, place: Place) -> Parsed<Term> {
    require_small(token, place)?;
    let part = |run: &[(i128, i128)]| {
        let ((low, code), (high, _)) = (run[0], run[run.len() - 1]);
        let ends = vec![[low, high].map(Expr::Constant)];
        let is_in_run = Expr::Among(Box::new(token.clone()), ends);
        is_in_run.with(Binary::Multiply, token.clone().plus(code - low - ABSENT))
    };
    let runs = codes.chunk_by(|before, next| *next == (before.0 + 1, before.1 + 1));
    let code = total(&Vec::from_iter(runs.map(part))).plus(ABSENT);
    Ok(Term::whole(code))
}

fn require_small(token: &Expr, place: Place) -> Parsed<()> {
    let mut parts = 0;
    token.walk(&mut |_| parts += 1);
    match parts <= LARGEST_RECODED {
        true => Ok(()),
        false => Err(place.error("this comparison of tokens is nested too deep")),
    }
}

fn have_one_order(first: &[String], second: &[String]) -> bool {
    first.starts_with(second) || second.starts_with(first)
}

/// The place and the byte of each word that is one character.
fn bytes_of(words: &[String]) -> impl Iterator<Item = (i128, i128)> {
    let coded = |(word, place): (&String, i128)| match *word.as_bytes() {
        [byte] => Some((place, byte.into())),
        _ => None,
    };
    words.iter().zip(0..).filter_map(coded)
}

/// By halves, so that a long list of words makes no deep expression.
fn total(parts: &[Expr]) -> Expr {
    match parts {
        [] => Expr::Constant(0),
        [only] => only.clone(),
        _ => {
            let (left, right) = parts.split_at(parts.len() / 2);
            total(left).with(Binary::Add, total(right))
        }
    }
}

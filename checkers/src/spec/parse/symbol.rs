//! Comparing tokens of different fields. A word is held as its place in its own list, and a
//! string's character as its byte, so one token may have several codes.

use std::collections::HashMap;

use super::expression::Term;
use super::{Parsed, Parser};
use crate::spec::{Binary, Expr, Kind, Place, VariableId};

/// The code of a token that the other field cannot have.
const ABSENT: i128 = -1;

impl Parser {
    /// `left operator right`, by their tokens where both have some.
    pub fn compared(
        &self,
        left: Term,
        operator: Binary,
        right: Term,
        place: Place,
    ) -> Parsed<Term> {
        let (Some(first), Some(second)) = (self.field_of(&left), self.field_of(&right)) else {
            return left.with(operator, right, place);
        };
        let is_text = |id: VariableId| self.spec.variables[id].text().is_some();
        let is_order = matches!(operator, Binary::Less | Binary::AtMost);
        if is_order && !self.can_be_ordered(first, second) {
            let [first, second] = [first, second].map(|id| &self.spec.variables[id].name);
            return Err(place
                .error(format!(
                    "the tokens of `{first}` and `{second}` have no common order"
                ))
                .with_help("give them the same tokens, or compare them with `==` or `!=`"));
        }
        match is_text(first) {
            true => left.with(operator, self.coded_as(first, right), place),
            false => self.coded_as(second, left).with(operator, right, place),
        }
    }

    /// If `value` is a token, the code that the field `model` has for it.
    pub fn coded_as(&self, model: VariableId, value: Term) -> Term {
        let Some(codes) = self
            .field_of(&value)
            .and_then(|id| self.recoding(id, model))
        else {
            return value;
        };
        let part = |run: &[(i128, i128)]| {
            let ((low, code), (high, _)) = (run[0], run[run.len() - 1]);
            let ends = vec![[low, high].map(Expr::Constant)];
            let is_in_run = Expr::Among(Box::new(value.expr.clone()), ends);
            is_in_run.with(
                Binary::Multiply,
                value.expr.clone().plus(code - low - ABSENT),
            )
        };
        let runs = codes.chunk_by(|before, next| *next == (before.0 + 1, before.1 + 1));
        Term::whole(total(&Vec::from_iter(runs.map(part))).plus(ABSENT))
    }

    /// The word or the string whose token this is.
    pub fn field_of(&self, term: &Term) -> Option<VariableId> {
        let (Expr::Variable(id) | Expr::Previous(id) | Expr::Element(id, _)) = term.expr else {
            return None;
        };
        match self.spec.variables[id].kind {
            Kind::Word(_) => Some(id),
            // A string's own value is its length.
            Kind::Text(_) if matches!(term.expr, Expr::Element(..)) => Some(id),
            _ => None,
        }
    }

    /// For each token that both can have, the field's code and the model's. `None` where the
    /// field's own codes will do.
    fn recoding(&self, field: VariableId, model: VariableId) -> Option<Vec<(i128, i128)>> {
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

    fn can_be_ordered(&self, first: VariableId, second: VariableId) -> bool {
        match [first, second].map(|id| &self.spec.variables[id].kind) {
            [Kind::Word(first), Kind::Word(second)] => have_one_order(first, second),
            [Kind::Word(words), _] | [_, Kind::Word(words)] => {
                bytes_of(words).count() == words.len()
            }
            _ => true,
        }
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

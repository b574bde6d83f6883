//! Subscripts in a subtask's bounds: `a_i <= 9`, `p_i = i-1`, `a[i] <= a[i+1]`, `a_1 = 0`.

use std::collections::HashSet;

use super::tokens::{self, Class, Token};
use super::{Parsed, Parser};
use crate::spec::*;

/// The sign that stands for the `i` of a subscript, in a bound that needs it.
pub const POSITION: &str = "#position";

impl Spec {
    /// The name as the spec spells it.
    fn name_like(&self, text: &str) -> Option<&str> {
        let mut names = self.variables.iter().map(|variable| &*variable.name);
        let exact = names.clone().find(|&name| name == text);
        exact.or_else(|| names.find(|name| name.eq_ignore_ascii_case(text)))
    }

    /// Rewrites `N` to the spec's own `n`, and `a_i` and `a_{i+1}` to `a[i]` and `a[i+1]`.
    pub(super) fn with_brackets(&self, tokens: Vec<Token>) -> Parsed<Vec<Token>> {
        let mut plain = Vec::new();
        let mut tokens = tokens.into_iter().peekable();
        while let Some(mut token) = tokens.next() {
            let text = token.text.clone();
            let (stem, subscript) = match text.split_once('_') {
                Some((stem, subscript)) if self.name_like(&text).is_none() => {
                    (stem, Some(subscript))
                }
                _ => (&*text, None),
            };
            let Some(name) = self.name_like(stem).filter(|_| token.is_name()) else {
                plain.push(token);
                continue;
            };
            token.text = name.into();
            plain.push(token.clone());
            let inner = match subscript {
                None => continue,
                Some("") if tokens.next_if(|next| next.is("{")).is_some() => {
                    tokens.by_ref().take_while(|next| !next.is("}")).collect()
                }
                Some(subscript) => written(&subscript.replace('_', "]["), &token)?,
            };
            plain.extend(written("[", &token)?);
            plain.extend(self.with_brackets(inner)?);
            plain.extend(written("]", &token)?);
        }
        Ok(plain)
    }

    /// Drops the subscripts of a bound if they only say "each", or else marks its position.
    pub(super) fn with_positions(&self, mut clause: Vec<Token>) -> Parsed<Vec<Token>> {
        let declared = |token: &Token| self.variables.iter().find(|it| token.is(&it.name));
        let is_value =
            |token: &Token| declared(token).is_some_and(|it| !matches!(it.kind, Kind::Counter));
        let is_letter = |token: &Token| {
            token.is("i")
                || token.is("j")
                || (token.is_name() && token.text.len() == 1 && !is_value(token))
        };
        // Each name with the letters of its subscripts, and the clause without them.
        let mut uses: Vec<(&str, String)> = Vec::new();
        let mut stripped = Vec::new();
        let mut rest = clause.as_slice();
        while let [token, after @ ..] = rest {
            let mut letters = String::new();
            rest = after;
            while let [open, inner @ ..] = rest
                && open.is("[")
                && let Some(length) = inner.iter().position(|it| it.is("]"))
                && length > 0
                && inner[..length].iter().all(|it| {
                    is_letter(it) || it.is(",") || (length == 1 && it.is_name() && !is_value(it))
                })
            {
                letters += &tokens::wording(&inner[..length]);
                rest = &inner[length + 1..];
            }
            uses.extend((!letters.is_empty()).then_some((&*token.text, letters)));
            stripped.push(token.clone());
        }
        let mut depth = 0;
        let mut is_position = |token: &Token| {
            depth += i32::from(token.is("[")) - i32::from(token.is("]"));
            is_letter(token)
                && (depth > 0 || ((token.is("i") || token.is("j")) && declared(token).is_none()))
        };
        let is_array = |name: &str| {
            self.variables
                .iter()
                .any(|it| it.name == name && !it.axes.is_empty())
        };
        let is_each = uses.windows(2).all(|pair| pair[0].1 == pair[1].1)
            && uses
                .iter()
                .filter(|it| is_array(it.0))
                .map(|it| it.0)
                .collect::<HashSet<_>>()
                .len()
                < 2;
        if is_each && stripped.iter().filter(|token| is_position(token)).count() == 0 {
            return Ok(stripped);
        }
        if let ([name, sign, _], [(left, i), (right, j)]) = (&stripped[..], &uses[..])
            && left == right
            && i != j
            && i.len() == 1
        {
            if sign.is("!=") {
                return written(&format!("{left} distinct"), name);
            } else if sign.is("==") {
                return written(&format!("min({left}) == max({left})"), name);
            }
        }
        let mut letter = None;
        for token in clause.iter_mut().filter(|token| is_position(token)) {
            if *letter.get_or_insert(token.text.clone()) != token.text {
                return Err(token
                    .place
                    .error("a bound can speak of one position only")
                    .with_help(
                        "write `a_i <= a_{i+1}`, `a sorted`, `a distinct` or `min(a) == max(a)`",
                    ));
            }
            token.class = Class::Sign(POSITION);
        }
        Ok(clause)
    }
}

/// The tokens of `text`, all at the place of `at`.
fn written(text: &str, at: &Token) -> Parsed<Vec<Token>> {
    let mut tokens = tokens::split(text).map_err(|error| at.place.error(error.message))?;
    tokens.pop();
    tokens.iter_mut().for_each(|token| token.place = at.place);
    Ok(tokens)
}

impl Parser {
    /// The position in the subject's array or column. A list with no counter gets one, from 1.
    pub(super) fn position(&mut self, place: Place) -> Parsed<Expr> {
        let error = || place.error("this position belongs to no array or column");
        let id = self.subject.ok_or_else(error)?;
        let block = self.spec.variables[id].block;
        let body = match self.spec.variables[id].axes.len() {
            0 => Some(self.spec.body_around(block).ok_or_else(error)?),
            1 => None,
            _ => {
                return Err(
                    place.error("a bound on a matrix holds for each cell, with no position")
                );
            }
        };
        if self.extent_of(id, body).counter.is_none() {
            let (scope, own) = (self.scope, self.block);
            self.block = body
                .and_then(|body| self.spec.blocks[body].parent)
                .unwrap_or(own);
            let variable = self.declare("", place, Kind::Counter);
            (self.scope, self.block) = (scope, own);
            let (variable, first) = (variable?, Expr::Constant(1));
            self.extent_of(id, body).counter = Some(Counter { variable, first });
            if let Some(body) = body {
                self.spec.blocks[body].counter = Some(variable);
            }
        }
        let counter = self.extent_of(id, body).counter.as_ref();
        counter
            .map(|it| Expr::Variable(it.variable))
            .ok_or_else(error)
    }

    /// Of the `repeat` with this body; or, with none, of the array.
    fn extent_of(&mut self, array: VariableId, body: Option<BlockId>) -> &mut Extent {
        let Spec {
            blocks, variables, ..
        } = &mut self.spec;
        let mut statements = blocks.iter_mut().flat_map(|block| &mut block.statements);
        let rounds = statements.find_map(|statement| match statement {
            Statement::Repeat(repeat) if Some(repeat.body) == body => Some(&mut repeat.extent),
            _ => None,
        });
        rounds.unwrap_or_else(|| &mut variables[array].axes[0])
    }
}

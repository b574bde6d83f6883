//! A subtask's bounds, as setters write them: `n, m <= 100; a_i: 0..1 and sum n <= 500`.

use super::expression::relation;
use super::function::FUNCTIONS;

use super::tokens::{self, Class, Token};
use super::{Parsed, Parser};
use crate::InputError;
use crate::spec::*;

impl Spec {
    /// This spec with a subtask's bounds added. Errors are placed in `bounds`.
    pub fn restricted(&self, bounds: &str) -> Result<Spec, InputError> {
        let mut tokens = tokens::split(bounds)?;
        let end = tokens.pop().expect("the end is a token");
        let mut spec = self.clone();
        let clauses = clauses(self.with_brackets(tokens)?)
            .into_iter()
            .map(|clause| self.with_positions(clause));
        for mut clause in share_bounds(clauses.collect::<Parsed<_>>()?) {
            clause.push(end.clone());
            let mut parser = Parser::new(spec, self.as_comparison(clause));
            parser.clause()?;
            spec = parser.spec;
        }
        spec.finished()
    }

    /// Rewrites `n: 1..100` as `1 <= n <= 100`, and `n: 5` as `n == 5`.
    fn as_comparison(&self, clause: Vec<Token>) -> Vec<Token> {
        let [name, colon, bounds @ ..] = clause.as_slice() else {
            return clause;
        };
        let is_text = |variable: &Variable| name.is(&variable.name) && variable.text().is_some();
        if !(colon.is(":") || colon.is("in"))
            || is_modifier(&bounds[0])
            || self.variables.iter().any(is_text)
        {
            return clause;
        }
        let sign = |text: &'static str| Token {
            class: Class::Sign(text),
            text: text.into(),
            ..colon.clone()
        };
        if bounds[0].is("{") {
            return [
                &[
                    name.clone(),
                    Token {
                        spaced: true,
                        ..sign("in")
                    },
                ],
                bounds,
            ]
            .concat();
        }
        let mut comparison = match bounds.iter().position(|token| token.is("..")) {
            Some(dots) => {
                let middle = [sign("<="), name.clone(), sign("<=")];
                [&bounds[..dots], &middle, &bounds[dots + 1..]].concat()
            }
            None => [&[name.clone(), sign("==")], bounds].concat(),
        };
        for position in 1..comparison.len() {
            let pair = &comparison[position - 1..=position];
            comparison[position].spaced |= pair.iter().any(|token| relation(token).is_some());
        }
        comparison
    }
}

impl Parser {
    fn clause(&mut self) -> Parsed<()> {
        let place = self.cursor.place();
        // `sum(w) <= 9` of a column bounds a total, as `sum w <= 9` does; a total has no other bounds.
        let first_relation = self.cursor.rest().iter().find_map(relation);
        let is_upper = matches!(first_relation, Some((Binary::Less | Binary::AtMost, false)));
        let is_test = self.cursor.rest().windows(2).any(|pair| {
            (pair[0].is("prime") && pair[1].is("(")) || (pair[0].is("in") && pair[1].nesting() > 0)
        });
        let is_call = self.cursor.ahead(1).is("(") && {
            let argument = self.cursor.ahead(2);
            let mut variables = self.spec.variables.iter();
            !is_upper
                || variables
                    .any(|variable| argument.is(&variable.name) && !variable.axes.is_empty())
        };
        if !is_call && self.cursor.eat("sum") {
            self.scope =
                (0..self.spec.variables.len()).rfind(|&id| self.spec.variables[id].block == ROOT);
            self.sum(place)?;
            self.push_pending();
        } else if let Some(block) = self.around_counted_lines() {
            // The lines are counted once their `repeat` has ended.
            let variables = 0..self.spec.variables.len();
            self.scope = variables
                .clone()
                .rfind(|&id| self.spec.is_within(block, self.spec.variables[id].block));
            (self.block, self.subject) = (block, Some(variables.end.saturating_sub(1)));
            self.condition(None)?;
            self.push_pending();
        } else if first_relation.is_some() || is_test {
            self.for_each_meaning(
                |token| token.class == Class::End,
                |parser, id| parser.in_block_of(id, |parser| parser.condition(Some(id))),
            )?;
        } else {
            self.for_each_meaning(
                |token| token.class == Class::End,
                |parser, id| parser.in_block_of(id, |parser| parser.modified(id)),
            )?;
        }
        match self.cursor.peek().class {
            Class::End => Ok(()),
            _ => Err(self.cursor.expected("`,`", "put `,` between two bounds")),
        }
    }

    /// For a bound with `lines("2")`, the block around the `repeat` that has such lines.
    fn around_counted_lines(&self) -> Option<BlockId> {
        let body = self
            .cursor
            .rest()
            .windows(3)
            .find_map(|call| match &call[2].class {
                Class::Quoted(keyword) if call[0].is("lines") => {
                    self.spec.bodies_with(keyword).next()
                }
                _ => None,
            })?;
        self.spec.blocks[body].parent
    }

    fn in_block_of(
        &mut self,
        id: VariableId,
        parse: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.block = self.spec.variables[id].block;
        self.subject = Some(id);
        let outcome = parse(self);
        self.push_pending();
        self.block = ROOT;
        outcome
    }

    /// `a distinct`, `a even` and the like; or `s: "ab"`, for fewer letters.
    fn modified(&mut self, id: VariableId) -> Parsed<()> {
        let name = self.cursor.take();
        if self.find(&name) != Some(id) {
            return Err(self.unknown(&name));
        }
        let has_colon = self.cursor.eat(":") || self.cursor.eat("in");
        let (word, variable) = (self.cursor.peek().clone(), &mut self.spec.variables[id]);
        let is_excepted = self.cursor.ahead(1).is("except");
        let is_whole = variable.number().is_some_and(|number| number.places == 0);
        match Order::named(&word.text) {
            Some(order) if is_excepted && order.is_scattered() => {
                self.cursor.position += 2;
                let exception = self.exception(&self.spec.variables[id].kind.clone())?;
                return self.distinct_except(id, exception);
            }
            Some(order) if order.direction.is_none() || !matches!(variable.kind, Kind::Word(_)) => {
                self.ordered(id, order)
                    .map_err(|error| name.place.error(error.message))?;
            }
            None if is_modifier(&word) && is_whole => variable
                .conditions
                .push(property(id, &word.text, word.place)),
            None if has_colon && variable.text().is_some() => return self.narrow_alphabet(id),
            _ => {
                let help =
                    "write bounds like `n <= 100`, `a: 0..1`, `sum n <= 500` or `a distinct`";
                return Err(self.cursor.expected("a bound", help));
            }
        }
        self.cursor.take();
        Ok(())
    }

    fn ordered(&mut self, id: VariableId, given: Order) -> Parsed<()> {
        let Variable {
            order, place, name, ..
        } = &self.spec.variables[id];
        if let (Some(own), Some(other)) = (order.direction, given.direction)
            && own != other
        {
            let message = format!(
                "`{name}` is {}, so it cannot be {}",
                order.name(),
                given.name()
            );
            return Err(place.error(message));
        }
        self.order(
            id,
            Order {
                distinct: given.distinct || order.distinct,
                direction: order.direction.or(given.direction),
            },
        )
    }
}

fn is_modifier(token: &Token) -> bool {
    Order::named(&token.text).is_some()
        || ["even", "odd", "nonzero", "prime"]
            .iter()
            .any(|word| token.is(word))
}

/// Splits at `,` and `;`, and at each `and` that no `or` takes in.
fn clauses(tokens: Vec<Token>) -> Vec<Vec<Token>> {
    let mut clauses = Vec::new();
    for part in split(&tokens, &[",", ";"]) {
        let parts = match split(part, &["or"]).len() {
            1 => split(part, &["and"]),
            _ => vec![part],
        };
        clauses.extend(
            parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .map(<[_]>::to_vec),
        );
    }
    clauses
}

/// At these signs, outside brackets.
fn split<'a>(tokens: &'a [Token], signs: &[&str]) -> Vec<&'a [Token]> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += token.nesting();
        depth == 0 && signs.iter().any(|sign| token.is(sign))
    });
    parts.collect()
}

/// Spells out `1 <= n, m <= 100` and `n m: 1..100` as a clause for each name.
fn share_bounds(clauses: Vec<Vec<Token>>) -> Vec<Vec<Token>> {
    let is_variable = |token: &Token| {
        token.is_name()
            && !FUNCTIONS.contains(&&*token.text)
            && !is_modifier(token)
            && !["in", "not", "or", "xor"].contains(&&*token.text)
    };
    let count = clauses.len();
    let mut spelled = Vec::new();
    let mut lower: Vec<Token> = Vec::new();
    let mut names: Vec<Token> = Vec::new();
    for (position, clause) in clauses.iter().enumerate() {
        let leading = clause.iter().take_while(|token| is_variable(token)).count();
        let (last, before) = clause.split_last().expect("clauses are not empty");
        let is_continued = position + 1 < count && is_variable(&clauses[position + 1][0]);
        let is_lower_bound = before
            .last()
            .is_some_and(|sign| sign.is("<=") || sign.is("<"))
            && !before.iter().any(Token::is_name)
 // In `2 <= n, m == 5`, the second bound shares nothing with the first.
 && clauses.get(position + 1).is_some_and(|next| matches!(next.iter().find_map(relation), None | Some((Binary::Less | Binary::AtMost, false))));
        if is_continued && is_variable(last) && (before.is_empty() || is_lower_bound) {
            lower.extend_from_slice(before);
            names.push(last.clone());
        } else if leading == 0 || leading == clause.len() || clause[0].is("not") {
            spelled.extend(names.drain(..).map(|name| [&lower[..], &[name]].concat()));
            spelled.push(clause.clone());
            lower.clear();
        } else {
            names.extend_from_slice(&clause[..leading]);
            let upper = &clause[leading..];
            spelled.extend(
                names
                    .drain(..)
                    .map(|name| [&lower[..], &[name], upper].concat()),
            );
            lower.clear();
        }
    }
    spelled
}

//! A subtask's bounds, as setters write them: `n, m <= 100; a_i: 0..1 and sum n <= 500`.

use super::expression::{FUNCTIONS, relation};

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
        for mut clause in share_bounds(clauses(self.plain_names(tokens))) {
            clause.push(end.clone());
            let mut parser = Parser::new(spec, as_comparison(clause));
            parser.clause()?;
            spec = parser.spec;
        }
        Ok(spec)
    }

    /// Rewrites `N`, `a_i` and `a[i]` to the spec's own `n` and `a`.
    fn plain_names(&self, tokens: Vec<Token>) -> Vec<Token> {
        let names = || self.variables.iter().map(|variable| &variable.name);
        let mut plain: Vec<Token> = Vec::new();
        let mut is_subscript = false;
        for (position, mut token) in tokens.iter().cloned().enumerate() {
            let opens = token.is("[") && tokens.get(position + 1).is_some_and(Token::is_name);
            if opens || is_subscript {
                is_subscript = !token.is("]");
                continue;
            }
            if token.is_name() && !names().any(|name| *name == token.text) {
                let stem = token.text.split('_').next().unwrap_or_default();
                let meant = names().find(|name| name.eq_ignore_ascii_case(stem));
                token.text = meant.unwrap_or(&token.text).clone();
            }
            plain.push(token);
        }
        plain
    }
}

impl Parser {
    fn clause(&mut self) -> Parsed<()> {
        let place = self.cursor.place();
        let is_call = self.cursor.ahead(1).is("(") && {
            let argument = self.cursor.ahead(2);
            let mut variables = self.spec.variables.iter();
            variables.any(|variable| argument.is(&variable.name) && !variable.axes.is_empty())
        };
        if !is_call && self.cursor.eat("sum") {
            self.scope =
                (0..self.spec.variables.len()).rfind(|&id| self.spec.variables[id].block == ROOT);
            self.sum(place)?;
            self.push_pending();
        } else if self
            .cursor
            .rest()
            .iter()
            .any(|token| relation(token).is_some())
        {
            self.for_each_meaning(Token::ends_statement, |parser, id| {
                parser.in_block_of(id, |parser| parser.condition(None))
            })?;
        } else {
            self.for_each_meaning(Token::ends_statement, |parser, id| {
                parser.in_block_of(id, |parser| parser.ordered(id))
            })?;
        }
        match self.cursor.peek().class {
            Class::End => Ok(()),
            _ => Err(self.cursor.expected("`,`", "put `,` between two bounds")),
        }
    }

    fn in_block_of(
        &mut self,
        id: VariableId,
        parse: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.block = self.spec.variables[id].block;
        self.is_repeated = self.spec.repeats().any(|repeat| repeat.body == self.block);
        let outcome = parse(self);
        self.push_pending();
        self.block = ROOT;
        outcome
    }

    /// `a distinct`, `a sorted` and the like.
    fn ordered(&mut self, id: VariableId) -> Parsed<()> {
        let name = self.cursor.take();
        if self.find(&name) != Some(id) {
            return Err(self.unknown(&name));
        }
        self.cursor.eat(":");
        let help = "write bounds like `n <= 100`, `a: 0..1`, `sum n <= 500` or `a distinct`";
        let variable = &self.spec.variables[id];
        let given = Order::named(&self.cursor.peek().text)
            .filter(|order| order.direction.is_none() || variable.number().is_some())
            .ok_or_else(|| self.cursor.expected("a bound", help))?;
        self.cursor.take();
        let order = Order {
            distinct: given.distinct || variable.order.distinct,
            direction: variable.order.direction.or(given.direction),
        };
        self.order(id, order)
            .map_err(|error| name.place.error(error.message))
    }
}

/// Splits at `,`, `;` and `and`, outside brackets.
fn clauses(tokens: Vec<Token>) -> Vec<Vec<Token>> {
    let mut depth = 0;
    let parts = tokens.split(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 && (token.is(",") || token.is(";") || token.is("and"))
    });
    parts
        .filter(|part| !part.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

/// Spells out `1 <= n, m <= 100` and `n m: 1..100` as a clause for each name.
fn share_bounds(clauses: Vec<Vec<Token>>) -> Vec<Vec<Token>> {
    let is_variable = |token: &Token| {
        token.is_name() && !FUNCTIONS.contains(&&*token.text) && Order::named(&token.text).is_none()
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
            && !before.iter().any(Token::is_name);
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

/// Rewrites `n: 1..100` as `1 <= n <= 100`, and `n: 5` as `n == 5`.
fn as_comparison(clause: Vec<Token>) -> Vec<Token> {
    let [name, colon, bounds @ ..] = clause.as_slice() else {
        return clause;
    };
    if !(colon.is(":") || colon.is("in")) || Order::named(&bounds[0].text).is_some() {
        return clause;
    }
    let sign = |text: &'static str| Token {
        class: Class::Sign(text),
        text: text.into(),
        ..colon.clone()
    };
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

//! Sets of numbers, and `in`: `{-1, 1..n}`, `x in {2, 3}`, `x in a` and `(a, b) in (u, v)`.

use super::expression::Term;
use super::{Parsed, Parser};
use crate::spec::*;

impl Parser {
    /// Whether the next `{` opens a set, not the exponent of `10^{9}` or the like.
    pub fn is_at_set(&self) -> bool {
        let mut depth = 0;
        let mut inside = self.cursor.rest().iter().map_while(|token| {
            depth += token.nesting();
            (depth > 0).then_some(depth == 1 && (token.is(",") || token.is("..")))
        });
        self.cursor.peek().is("{") && inside.any(|parts| parts)
    }

    /// The lowest and highest value of each part.
    pub fn set(&mut self) -> Parsed<Vec<[Term; 2]>> {
        self.cursor.take();
        let (mut parts, tested) = (Vec::new(), self.last_symbolic);
        let end = |parser: &mut Self| {
            parser.last_symbolic = tested;
            parser.bitwise()
        };
        while parts.is_empty() || self.cursor.eat(",") {
            let low = end(self)?;
            let high = if self.cursor.eat("..") {
                end(self)?
            } else {
                low.clone()
            };
            parts.push([low, high]);
        }
        self.cursor
            .expect("}", "write a set like `{-1, 1}` or `{0, 10..n}`")?;
        Ok(parts)
    }

    pub fn is_at_in(&self) -> bool {
        let distance = usize::from(self.cursor.peek().is("not"));
        self.cursor.ahead(distance).is("in")
    }

    /// The rest of `(a, b) in (u, v)`, from its first comma.
    pub fn tuple(&mut self, first: Term) -> Parsed<Term> {
        let help = "several values stand in brackets only before `in`: `(a, b) in (u, v)`";
        let mut values = vec![first];
        while self.cursor.eat(",") {
            values.push(self.bitwise()?);
        }
        self.cursor.expect(")", help)?;
        match self.is_at_in() {
            true => self.membership(values),
            false => Err(self.cursor.expected("`in`", help)),
        }
    }

    /// From `in` or `not in` on.
    pub fn membership(&mut self, mut values: Vec<Term>) -> Parsed<Term> {
        let is_negated = self.cursor.eat("not");
        self.cursor.take();
        let test = if values.len() == 1 && self.cursor.peek().is("{") {
            self.among(values.remove(0))?
        } else {
            self.row(values)?
        };
        Ok(Term::whole(if is_negated { test.negated() } else { test }))
    }

    fn among(&mut self, value: Term) -> Parsed<Expr> {
        let place = self.cursor.place();
        let parts = self.set()?;
        let ends = || parts.as_flattened().iter();
        if ends().all(|end| self.unlike_fields(&value, end).is_none()) {
            let places = ends().map(|end| end.places).fold(value.places, u32::max);
            let scaled = |part: [Term; 2]| part.map(|end| end.scaled_to(places));
            let parts = parts.into_iter().map(scaled).collect();
            return Ok(Expr::Among(Box::new(value.scaled_to(places)), parts));
        }
        let compared = |left, operator, right| self.compared(left, operator, right, place);
        let mut tests = Vec::new();
        for [low, high] in parts {
            tests.push(match (&low.expr, low.field) == (&high.expr, high.field) {
                true => compared(value.clone(), Binary::Equal, low)?.expr,
                false => (compared(low, Binary::AtMost, value.clone())?.expr).with(
                    Binary::And,
                    compared(value.clone(), Binary::AtMost, high)?.expr,
                ),
            });
        }
        let any = (tests.into_iter()).reduce(|any, test| any.with(Binary::Or, test));
        Ok(any.expect("a set has a part"))
    }

    fn row(&mut self, values: Vec<Term>) -> Parsed<Expr> {
        let help = "write `x in {1, 2}`, `x in a` for an array or a column, or `(a, b) in (u, v)`";
        let is_tuple = values.len() > 1;
        let mut cells = Vec::new();
        for value in values {
            if is_tuple {
                self.cursor
                    .expect(if cells.is_empty() { "(" } else { "," }, help)?;
            }
            let place = self.cursor.place();
            let (id, places) = self.variable(true).map_err(|error| error.with_help(help))?;
            let variable = &self.spec.variables[id];
            let is_list =
                self.spec.is_column(id) || (!variable.axes.is_empty() && variable.text().is_none());
            if !is_list || value.places > places {
                let message = format!("`{}` is not a list of such values", variable.name);
                return Err(place.error(message).with_help(help));
            }
            cells.push((id, self.coded_as(id, value, place)?.scaled_to(places)));
        }
        if is_tuple {
            self.cursor.expect(")", help)?;
        }
        Ok(Expr::Row(cells))
    }
}

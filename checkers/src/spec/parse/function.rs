//! The functions of expressions.

use super::expression::{Term, absolute, relation};
use super::{Parsed, Parser};
use crate::spec::*;
use crate::text::nearest;

#[rustfmt::skip]
pub const FUNCTIONS: [&str; 11] = [
    "min", "max", "abs", "gcd", "len", "sum", "count", "prime", "previous", "xor", "lines",
];

impl Parser {
    pub fn call(&mut self) -> Parsed<Term> {
        let function = self.cursor.take();
        self.cursor.take();
        let place = function.place;
        let lone = self
            .find_list(self.cursor.peek())
            .filter(|_| self.cursor.ahead(1).is(")"));
        let is_list = lone.is_some_and(|id| {
            !self.spec.variables[id].axes.is_empty() || self.spec.is_in_rounds(id)
        });
        let term = match function.text.as_str() {
            "len" if let Some(length) = self.measured(")") => length,
            "len" if is_list => Term::whole(self.summary(Summary::Length)?.expr),
            "sum" if is_list => self.summary(Summary::Sum)?,
            "min" if is_list => self.summary(Summary::Min)?,
            "max" if is_list => self.summary(Summary::Max)?,
            "gcd" if is_list => self.summary(Summary::Gcd)?,
            "xor" if is_list => self.summary(Summary::Xor)?,
            "xor" => self.arguments(Binary::Xor)?,
            "lines" => Term::whole(self.lines(place)?),
            "previous" => self.previous(place)?,
            "min" => self.arguments(Binary::Min)?,
            "max" => self.arguments(Binary::Max)?,
            "gcd" => self.arguments(Binary::Gcd)?,
            "abs" => absolute(self.bitwise()?),
            "prime" => {
                let number = self.bitwise()?.scaled_to_whole(place)?;
                Term::whole(Expr::Unary(Unary::Prime, Box::new(number)))
            }
            "count" => self.count(place)?,
            "len" | "sum" => {
                let help = "write `len(s)` for a string, and `sum(a)` for an array";
                return Err(self.cursor.expected("an array declared earlier", help));
            }
            name => {
                let help = match nearest(name, FUNCTIONS) {
                    Some(function) => format!("did you mean `{function}`?"),
                    None => format!("to multiply, write `{name}*(...)`"),
                };
                let message = format!("there is no function `{name}`");
                return Err(place.error(message).with_help(help));
            }
        };
        self.cursor.expect(")", "close the bracket")?;
        Ok(term)
    }

    fn arguments(&mut self, operator: Binary) -> Parsed<Term> {
        let before = self.cursor.behind(3).cloned();
        let place = self.cursor.place();
        let mut term = self.bitwise()?;
        if !self.cursor.peek().is(",") && self.has_many_values(&term.expr) {
            // `max(x + y) <= 9` says the same of each value as of all. Little else does.
            let opens = before.is_none_or(|token| token.is("where") || token.is("and"));
            let holds_of_each = matches!(
                (operator, relation(self.cursor.ahead(1))),
                (Binary::Max, Some((Binary::Less | Binary::AtMost, false)))
                    | (Binary::Min, Some((Binary::Less | Binary::AtMost, true)))
            );
            if !(opens && holds_of_each) {
                return Err(place
                    .error("only a name can be taken over a whole list, not an expression")
                    .with_help("write `max(a)`, or a rule for each value, as in `x + y <= 9`"));
            }
        }
        while self.cursor.eat(",") {
            let next = self.bitwise()?;
            term = match operator {
                Binary::Min | Binary::Max => self.extreme(term, operator, next, place)?,
                _ => term.with(operator, next, place)?,
            };
        }
        Ok(term)
    }

    fn previous(&mut self, place: Place) -> Parsed<Term> {
        let help = "use it on an array, or after every name that it needs in a `repeat`: `l r: 1..9 sorted where l > previous(r)`";
        let (id, places) = self
            .variable(false)
            .map_err(|error| error.with_help(help))?;
        let variable = &self.spec.variables[id];
        if !self.spec.is_column(id) && (variable.axes.len() != 1 || variable.text().is_some()) {
            let message = format!("`{}` is not a list of numbers or words", variable.name);
            return Err(place.error(message).with_help(help));
        }
        let expr = Expr::Previous(id);
        let field = self.words_of(id).map(|_| id);
        Ok(Term {
            expr,
            places,
            field,
        })
    }

    fn summary(&mut self, summary: Summary) -> Parsed<Term> {
        let (id, places) = self.variable(true)?;
        let expr = Expr::Summary(summary, id);
        let is_a_member = matches!(summary, Summary::Min | Summary::Max);
        let field = (is_a_member && self.words_of(id).is_some()).then_some(id);
        Ok(Term {
            expr,
            places,
            field,
        })
    }

    fn count(&mut self, place: Place) -> Parsed<Term> {
        let help = "write `count(a, 0)` for an array, or `count(s, \"1\")` for a string";
        let (id, places) = self.variable(true)?;
        let variable = &self.spec.variables[id];
        if variable.axes.is_empty() != variable.text().is_some() && !self.spec.is_column(id) {
            return Err(place.error("this cannot be counted in").with_help(help));
        }
        self.cursor.expect(",", help)?;
        let value = self.bitwise()?;
        if value.places > places {
            return Err(place.error("this has more decimal places than the array"));
        }
        let value = Box::new(self.coded_as(id, value, place)?.scaled_to(places));
        Ok(Term::whole(Expr::Count(id, value)))
    }

    /// `lines("2")`: how many lines of the `repeat` before it, or around it, have begun with that token.
    fn lines(&mut self, place: Place) -> Parsed<Expr> {
        let help =
            "in or after a `repeat`, write `lines(\"2\")` for its earlier lines that begin with 2";
        let keyword = self.cursor.eat_quoted();
        let open = self.spec.body_around(self.block);
        let has_ended_here = |&body: &BlockId| {
            self.spec.blocks[body].parent.is_some_and(|around| {
                self.spec.is_within(self.block, around) && self.spec.body_around(around) == open
            })
        };
        let ended = keyword
            .as_ref()
            .and_then(|it| self.spec.bodies_with(it).find(has_ended_here));
        let body = ended.or(open);
        let (Some(keyword), Some(body)) = (keyword, body) else {
            return Err(place.error("these lines cannot be counted").with_help(help));
        };
        let kinds = &mut self.spec.line_kinds;
        let known = kinds
            .iter()
            .position(|kind| kind.keyword == keyword && kind.body == body);
        let kind = known.unwrap_or(kinds.len());
        if kind == MAX_LINE_KINDS {
            return Err(place.error(format!(
                "a spec may count at most {MAX_LINE_KINDS} kinds of line"
            )));
        }
        kinds.extend(known.is_none().then_some(LineKind {
            keyword,
            body,
            place,
        }));
        Ok(Expr::Lines(kind))
    }
}

//! Bounds and conditions.

use super::subscript::POSITION;
use super::tokens::{Class, MAX_PLACES, Token};
use super::{Parsed, Parser};
use crate::spec::{Binary, Expr, Kind, Place, Summary, Unary, VariableId};
use crate::text::nearest;

/// Bounds both the depth of recursion and the cost of evaluating.
const MAX_OPERANDS: usize = 100;
pub const FUNCTIONS: [&str; 9] = [
    "min", "max", "abs", "gcd", "len", "sum", "count", "prime", "previous",
];

/// An expression whose value is held times 10^places.
#[derive(Clone)]
pub struct Term {
    pub expr: Expr,
    pub places: u32,
}

impl Term {
    fn whole(expr: Expr) -> Self {
        Self { expr, places: 0 }
    }

    pub fn scaled_to(self, places: u32) -> Expr {
        let factor = Expr::Constant(10i128.pow(places - self.places));
        self.expr.with(Binary::Multiply, factor)
    }

    fn scaled_to_whole(self, place: Place) -> Parsed<Expr> {
        match self.places {
            0 => Ok(self.expr),
            _ => Err(place.error("this must be a whole number")),
        }
    }

    fn with(self, operator: Binary, right: Term, place: Place) -> Parsed<Term> {
        use Binary::*;
        let common = self.places.max(right.places);
        let (left, right, places) = match operator {
            Multiply => (self.expr, right.expr, self.places + right.places),
            Divide if right.places == 0 => (self.expr, right.expr, self.places),
            Add | Subtract | Min | Max => (self.scaled_to(common), right.scaled_to(common), common),
            Divide | Remainder | Power | Gcd if common > 0 => {
                return Err(place
                    .error("this needs whole numbers")
                    .with_help("multiply the decimals out"));
            }
            _ => (self.scaled_to(common), right.scaled_to(common), 0),
        };
        if places > MAX_PLACES {
            return Err(place.error("this has more than 18 decimal places"));
        }
        if let (Some(left), Some(right)) = (left.constant(), right.constant())
            && let Err(cause) = operator.apply(left, right)
        {
            let help = "bounds are integers of fewer than 39 digits, and divisors are not 0";
            return Err(place.error(format!("this {cause}")).with_help(help));
        }
        let expr = left.with(operator, right);
        Ok(Term { expr, places })
    }
}

impl Parser {
    /// Arithmetic, with no comparison outside brackets.
    pub fn term(&mut self) -> Parsed<Term> {
        self.operands = 0;
        self.addition()
    }

    pub fn integer(&mut self) -> Parsed<Expr> {
        let place = self.cursor.place();
        let expr = self.term()?.scaled_to_whole(place)?;
        self.known(expr, place)
    }

    pub fn test(&mut self) -> Parsed<Expr> {
        self.operands = 0;
        Ok(self.disjunction()?.expr)
    }

    /// Refuses an array that stands for one value, unless it is `allowed`; notes what is inspected.
    pub fn without_arrays(
        &mut self,
        expr: Expr,
        allowed: Option<VariableId>,
        place: Place,
    ) -> Parsed<Expr> {
        let mut bare = Vec::new();
        expr.walk(&mut |part| match *part {
            Expr::Variable(id) => bare.push((id, false)),
            Expr::Previous(id) => bare.push((id, true)),
            _ => {}
        });
        bare.sort_unstable();
        for (id, looks_back) in bare {
            let variable = &mut self.spec.variables[id];
            variable.is_inspected |= looks_back;
            if !variable.axes.is_empty() && Some(id) != allowed {
                let name = &variable.name;
                return Err(place
                    .error(format!("`{name}` is an array, not one value"))
                    .with_help(format!(
                        "write `sum({name})`, `max({name})`, or `{name}[i]` inside `b[i in 1..n]: ...`"
                    )));
            }
        }
        for id in expr.inspected() {
            self.spec.variables[id].is_inspected = true;
        }
        Ok(expr)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Binary)],
        operand: fn(&mut Self) -> Parsed<Term>,
    ) -> Parsed<Term> {
        let mut left = operand(self)?;
        loop {
            let place = self.cursor.place();
            match operators.iter().find(|(sign, _)| self.cursor.eat(sign)) {
                Some(&(_, operator)) => left = left.with(operator, operand(self)?, place)?,
                None => return Ok(left),
            }
        }
    }

    fn disjunction(&mut self) -> Parsed<Term> {
        self.chain(&[("or", Binary::Or)], |parser| {
            parser.chain(&[("and", Binary::And)], Self::comparison)
        })
    }

    /// `a < b <= c` means both.
    fn comparison(&mut self) -> Parsed<Term> {
        if let Some(comparison) = self.string_comparison() {
            return Ok(Term::whole(comparison));
        }
        let mut left = self.addition()?;
        let mut all: Option<Term> = None;
        loop {
            let place = self.cursor.place();
            let Some((operator, is_mirrored)) = relation(self.cursor.peek()) else {
                return Ok(all.unwrap_or(left));
            };
            self.cursor.take();
            if all.is_some() {
                // The middle of `a < b < c` is copied, so nesting would double it at each level.
                left.expr.walk(&mut |_| self.operands += 1);
            }
            let right = self.addition()?;
            let link = match is_mirrored {
                true => right.clone().with(operator, left, place)?,
                false => left.with(operator, right.clone(), place)?,
            };
            all = Some(match all {
                Some(all) => all.with(Binary::And, link, place)?,
                None => link,
            });
            left = right;
        }
    }

    /// `s == t` or `s != t`.
    fn string_comparison(&mut self) -> Option<Expr> {
        let string_at = |distance| {
            let id = self.find(self.cursor.ahead(distance))?;
            let variable = &self.spec.variables[id];
            (variable.text().is_some() && variable.axes.is_empty()).then_some(id)
        };
        let same = Expr::Same(string_at(0)?, string_at(2)?);
        let (operator @ (Binary::Equal | Binary::Unequal), _) = relation(self.cursor.ahead(1))?
        else {
            return None;
        };
        self.cursor.position += 3;
        self.operands += 1;
        (self.operands <= MAX_OPERANDS).then(|| same.with(operator, Expr::Constant(1)))
    }

    fn addition(&mut self) -> Parsed<Term> {
        use Binary::*;
        self.chain(&[("+", Add), ("-", Subtract)], |parser| {
            let operators = [("*", Multiply), ("/", Divide), ("%", Remainder)];
            parser.chain(&operators, Self::signed)
        })
    }

    fn signed(&mut self) -> Parsed<Term> {
        let place = self.cursor.place();
        self.operands += 1;
        if self.operands > MAX_OPERANDS {
            return Err(place
                .error("this expression is too long or nested too deep")
                .with_help(format!("use at most {MAX_OPERANDS} values and brackets")));
        }
        let zero = Term::whole(Expr::Constant(0));
        if self.cursor.eat("-") {
            return zero.with(Binary::Subtract, self.signed()?, place);
        }
        if self.cursor.eat("not") {
            return zero.with(Binary::Equal, self.comparison()?, place);
        }
        let base = self.operand()?;
        let place = self.cursor.place();
        if self.cursor.eat("^") {
            return base.with(Binary::Power, self.signed()?, place);
        }
        Ok(base)
    }

    fn operand(&mut self) -> Parsed<Term> {
        let place = self.cursor.place();
        match self.cursor.peek().class.clone() {
            Class::Number(value, places) => {
                self.cursor.take();
                let expr = Expr::Constant(value);
                let next = self.cursor.peek();
                match next.is_name() && !next.spaced {
                    true => Term { expr, places }.with(Binary::Multiply, self.signed()?, place),
                    false => Ok(Term { expr, places }),
                }
            }
            Class::Quoted(text) => {
                self.cursor.take();
                Ok(Term::whole(Expr::Constant(self.symbol(&text, place)?)))
            }
            Class::Sign(open @ ("(" | "{")) => {
                self.cursor.take();
                let inner = self.disjunction()?;
                let close = if open == "(" { ")" } else { "}" };
                self.cursor.expect(close, "close the bracket")?;
                Ok(inner)
            }
            Class::Sign("|") => {
                self.cursor.take();
                let inner = match self.measured("|") {
                    Some(length) => length,
                    None => absolute(self.addition()?),
                };
                self.cursor.expect("|", "close the bars, as in `|x|`")?;
                Ok(inner)
            }
            Class::Sign(POSITION) => {
                self.cursor.take();
                self.position(place).map(Term::whole)
            }
            Class::Name if self.cursor.ahead(1).is("(") => self.call(),
            Class::Name => self.mention(),
            _ => Err(self.cursor.expected(
                "a number or a name",
                "write a range like `1..2e5` or `0..n-1`",
            )),
        }
    }

    /// The value of a quoted token, for the word or string mentioned last.
    fn symbol(&self, text: &str, place: Place) -> Parsed<i128> {
        let value = match self.last_symbolic.map(|id| &self.spec.variables[id].kind) {
            Some(Kind::Word(words)) => words.iter().position(|word| word == text),
            Some(Kind::Text(string)) => match *text.as_bytes() {
                [character] if string.alphabet.contains(&character) => Some(character.into()),
                _ => None,
            },
            _ => None,
        };
        value.map(|value| value as i128).ok_or_else(|| {
            place
                .error(format!("\"{text}\" is not a value that this can have"))
                .with_help("compare a word or one character, as in `s[1] != \"0\"`")
        })
    }

    /// The length of the lone string that comes next, before `close`.
    fn measured(&mut self, close: &str) -> Option<Term> {
        let id = self.find(self.cursor.peek())?;
        let is_text = self.spec.variables[id].text().is_some();
        (is_text && self.cursor.ahead(1).is(close)).then(|| {
            self.cursor.take();
            Term::whole(Expr::Variable(id))
        })
    }

    /// As a list, it may be a column whose block has ended.
    fn variable(&mut self, is_list: bool) -> Parsed<(VariableId, u32)> {
        let token = self.cursor.take();
        let found = if is_list {
            self.find_list(&token)
        } else {
            self.find(&token)
        };
        let id = found.ok_or_else(|| self.unknown(&token))?;
        let variable = &self.spec.variables[id];
        if matches!(variable.kind, Kind::Word(_) | Kind::Text(_)) {
            self.last_symbolic = Some(id);
        }
        Ok((id, variable.number().map_or(0, |number| number.places)))
    }

    fn mention(&mut self) -> Parsed<Term> {
        let place = self.cursor.place();
        let (id, places) = self.variable(self.cursor.ahead(1).is("["))?;
        let variable = &self.spec.variables[id];
        let name = variable.name.clone();
        let is_text = variable.text().is_some();
        let depth = variable.axes.len() + usize::from(is_text || self.spec.is_column(id));
        let expr = match self.cursor.eat("[") {
            true if depth == 1 => {
                let index = self.addition()?.scaled_to_whole(place)?;
                self.cursor.expect("]", "close the index")?;
                Expr::Element(id, Box::new(index))
            }
            true => return Err(place.error(format!("`{name}` is not an array or a string"))),
            false if is_text => {
                return Err(place
                    .error(format!("`{name}` is a string, not a number"))
                    .with_help(match self.subject {
                        None => format!("for its length, write `len({name})`"),
                        Some(_) => {
                            format!("write `len({name}) <= 9`, or `{name}: \"ab\"` for its letters")
                        }
                    }));
            }
            false => Expr::Variable(id),
        };
        Ok(Term { expr, places })
    }

    fn call(&mut self) -> Parsed<Term> {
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
            "previous" => self.previous(place)?,
            "min" => self.arguments(Binary::Min)?,
            "max" => self.arguments(Binary::Max)?,
            "gcd" => self.arguments(Binary::Gcd)?,
            "abs" => absolute(self.addition()?),
            "prime" => {
                let number = self.addition()?.scaled_to_whole(place)?;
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
        let mut term = self.addition()?;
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
            term = term.with(operator, self.addition()?, place)?;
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
        Ok(Term { expr, places })
    }

    fn summary(&mut self, summary: Summary) -> Parsed<Term> {
        let (id, places) = self.variable(true)?;
        let expr = Expr::Summary(summary, id);
        Ok(Term { expr, places })
    }

    fn count(&mut self, place: Place) -> Parsed<Term> {
        let help = "write `count(a, 0)` for an array, or `count(s, \"1\")` for a string";
        let (id, places) = self.variable(true)?;
        let variable = &self.spec.variables[id];
        if variable.axes.is_empty() != variable.text().is_some() && !self.spec.is_column(id) {
            return Err(place.error("this cannot be counted in").with_help(help));
        }
        self.cursor.expect(",", help)?;
        let value = self.addition()?;
        if value.places > places {
            return Err(place.error("this has more decimal places than the array"));
        }
        let value = Box::new(value.scaled_to(places));
        Ok(Term::whole(Expr::Count(id, value)))
    }
}

fn absolute(term: Term) -> Term {
    Term {
        expr: Expr::Unary(Unary::Abs, Box::new(term.expr)),
        ..term
    }
}

/// The comparison that a token stands for, and whether its sides swap.
pub fn relation(token: &Token) -> Option<(Binary, bool)> {
    Some(match token.class {
        Class::Sign("<") => (Binary::Less, false),
        Class::Sign("<=") => (Binary::AtMost, false),
        Class::Sign(">") => (Binary::Less, true),
        Class::Sign(">=") => (Binary::AtMost, true),
        Class::Sign("==") => (Binary::Equal, false),
        Class::Sign("!=") => (Binary::Unequal, false),
        _ => return None,
    })
}

//! Bounds and conditions.

use super::subscript::POSITION;
use super::tokens::{Class, MAX_PLACES, Token};
use super::{Parsed, Parser};
use crate::spec::{Binary, Expr, Kind, Place, Unary, VariableId};

/// Bounds both the depth of recursion and the cost of evaluating.
const MAX_OPERANDS: usize = 100;

/// An expression whose value is held times 10^places.
#[derive(Clone)]
pub struct Term {
    pub expr: Expr,
    pub places: u32,
    /// The word or the string whose token this is. Arithmetic makes it a plain number.
    pub field: Option<VariableId>,
}

impl Term {
    pub fn new(expr: Expr, places: u32) -> Self {
        let field = None;
        Self {
            expr,
            places,
            field,
        }
    }

    pub fn whole(expr: Expr) -> Self {
        Self::new(expr, 0)
    }

    pub fn scaled_to(self, places: u32) -> Expr {
        let factor = Expr::Constant(10i128.pow(places - self.places));
        self.expr.with(Binary::Multiply, factor)
    }

    pub fn scaled_to_whole(self, place: Place) -> Parsed<Expr> {
        match self.places {
            0 => Ok(self.expr),
            _ => Err(place.error("this must be a whole number")),
        }
    }

    pub fn with(self, operator: Binary, right: Term, place: Place) -> Parsed<Term> {
        use Binary::*;
        let common = self.places.max(right.places);
        let (left, right, places) = match operator {
            Multiply => (self.expr, right.expr, self.places + right.places),
            Divide if right.places == 0 => (self.expr, right.expr, self.places),
            Add | Subtract | Min | Max => (self.scaled_to(common), right.scaled_to(common), common),
            Divide | Remainder | Power | Gcd | BitAnd | BitOr | Xor if common > 0 => {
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
        Ok(Term::new(expr, places))
    }
}

impl Parser {
    /// Arithmetic, with no comparison outside brackets.
    pub fn term(&mut self) -> Parsed<Term> {
        self.operands = 0;
        self.bitwise()
    }

    pub fn integer(&mut self) -> Parsed<Expr> {
        let place = self.cursor.place();
        let expr = self.term()?.scaled_to_whole(place)?;
        self.known(expr, place)
    }

    pub fn test(&mut self) -> Parsed<Expr> {
        self.operands = 0;
        let place = self.cursor.place();
        match self.disjunction()?.expr {
            Expr::Binary(Binary::BitOr, ..) => Err(place
                .error("`|` joins bits, which makes no condition")
                .with_help("for \"d divides n\", write `n % d == 0`")),
            test => Ok(test),
        }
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
        self.look_past_a_quoted_token();
        let mut left = self.bitwise()?;
        self.last_symbolic = left.field.or(self.last_symbolic);
        if self.is_at_in() {
            return self.membership(vec![left]);
        }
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
            let right = self.bitwise()?;
            let link = match is_mirrored {
                true => self.compared(right.clone(), operator, left, place)?,
                false => self.compared(left, operator, right.clone(), place)?,
            };
            all = Some(match all {
                Some(all) => all.with(Binary::And, link, place)?,
                None => link,
            });
            self.last_symbolic = right.field.or(self.last_symbolic);
            left = right;
        }
    }

    /// In `"a" <= c`, the token is one of the field that follows.
    fn look_past_a_quoted_token(&mut self) {
        if matches!(self.cursor.peek().class, Class::Quoted(_))
            && relation(self.cursor.ahead(1)).is_some()
            && let Some(id) = self.find_list(self.cursor.ahead(2))
            && matches!(self.spec.variables[id].kind, Kind::Word(_) | Kind::Text(_))
        {
            self.last_symbolic = Some(id);
        }
    }

    /// `s == t`, `s < t` and the like.
    fn string_comparison(&mut self) -> Option<Expr> {
        let string_at = |distance| {
            let id = self.find(self.cursor.ahead(distance))?;
            let variable = &self.spec.variables[id];
            (variable.text().is_some() && variable.axes.is_empty()).then_some(id)
        };
        let (mut left, mut right) = (string_at(0)?, string_at(2)?);
        let (operator, is_mirrored) = relation(self.cursor.ahead(1))?;
        if is_mirrored {
            (left, right) = (right, left);
        }
        self.cursor.position += 3;
        self.operands += 1;
        (self.operands <= MAX_OPERANDS).then(|| match operator {
            Binary::Less => Expr::Precedes(left, right),
            Binary::AtMost => Expr::Precedes(right, left).negated(),
            _ => Expr::Same(left, right).with(operator, Expr::Constant(1)),
        })
    }

    /// In Python's order: `|` binds least, then `xor`, `&` and the shifts.
    pub fn bitwise(&mut self) -> Parsed<Term> {
        self.chain(&[("|", Binary::BitOr)], |parser| {
            parser.chain(&[("xor", Binary::Xor)], |parser| {
                parser.chain(&[("&", Binary::BitAnd)], Self::shifts)
            })
        })
    }

    fn shifts(&mut self) -> Parsed<Term> {
        let mut left = self.addition()?;
        loop {
            let place = self.cursor.place();
            let shifts = [("<<", Binary::Multiply), (">>", Binary::Divide)];
            let Some((_, operator)) = shifts.into_iter().find(|(sign, _)| self.cursor.eat(sign))
            else {
                return Ok(left);
            };
            let factor =
                Term::whole(Expr::Constant(2)).with(Binary::Power, self.addition()?, place)?;
            left = Term::whole(left.scaled_to_whole(place)?).with(operator, factor, place)?;
        }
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
                    true => Term::new(expr, places).with(Binary::Multiply, self.signed()?, place),
                    false => Ok(Term::new(expr, places)),
                }
            }
            Class::Quoted(text) => {
                self.cursor.take();
                Ok(Term {
                    field: self.last_symbolic,
                    ..Term::whole(Expr::Constant(self.symbol(&text, place)?))
                })
            }
            Class::Sign(open @ ("(" | "{")) => {
                self.cursor.take();
                let inner = self.disjunction()?;
                if open == "(" && self.cursor.peek().is(",") {
                    return self.tuple(inner);
                }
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
    pub fn measured(&mut self, close: &str) -> Option<Term> {
        let id = self.find(self.cursor.peek())?;
        let is_text = self.spec.variables[id].text().is_some();
        (is_text && self.cursor.ahead(1).is(close)).then(|| {
            self.cursor.take();
            Term::whole(Expr::Variable(id))
        })
    }

    /// As a list, it may be a column whose block has ended.
    pub fn variable(&mut self, is_list: bool) -> Parsed<(VariableId, u32)> {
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
                let index = self.bitwise()?.scaled_to_whole(place)?;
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
        let field = (is_text || self.words_of(id).is_some()).then_some(id);
        Ok(Term {
            expr,
            places,
            field,
        })
    }
}

pub fn absolute(term: Term) -> Term {
    Term::new(Expr::Unary(Unary::Abs, Box::new(term.expr)), term.places)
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

//! Reads one term from a run of tokens.

use super::term::{Function, Name, Operator, Term};
use super::tokens::{Class, Token};

/// Bounds both the depth of recursion and the size of a term.
const MAX_OPERANDS: usize = 40;

pub struct Parser<'a> {
    tokens: &'a [Token],
    pub at: usize,
    operands: usize,
    /// Whether `n m` is a product, as it is beside a relation, or two terms.
    is_loose: bool,
    is_between_bars: bool,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token], at: usize) -> Self {
        let is_relation = |token: &Token| token.is("≤<≥>=");
        Self {
            tokens,
            at,
            operands: 0,
            is_loose: at > 0 && is_relation(&tokens[at - 1]),
            is_between_bars: false,
        }
    }

    fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    fn eat(&mut self, signs: &str) -> bool {
        let is_next = self.peek().is_some_and(|token| token.is(signs));
        self.at += usize::from(is_next);
        is_next
    }

    /// Reads nothing if `read` fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = read(self);
        if found.is_none() {
            self.at = start;
        }
        found
    }

    pub fn term(&mut self) -> Option<Term> {
        let mut left = self.product()?;
        while let Some((operator, right)) = self.attempt(|parser| {
            let operator = match parser.eat("+") {
                true => Operator::Add,
                false => parser.eat("-").then_some(Operator::Subtract)?,
            };
            Some((operator, parser.product()?))
        }) {
            left = left.with(operator, right);
        }
        Some(left)
    }

    fn product(&mut self) -> Option<Term> {
        let mut left = self.signed()?;
        while let Some((operator, right)) = self.attempt(|parser| {
            let operator = parser.product_sign(&left)?;
            Some((operator, parser.signed()?))
        }) {
            left = left.with(operator, right);
        }
        Some(left)
    }

    fn product_sign(&mut self, left: &Term) -> Option<Operator> {
        let next = self.peek()?;
        let is_close = !next.is_spaced
            || (self.is_loose
                && next.is_in_formula()
                && next.stretch == self.tokens[self.at - 1].stretch);
        let is_listed = matches!(left, Term::Dots | Term::Literal(_))
            || (!self.is_loose
                && left
                    .as_name()
                    .is_some_and(|name| !name.subscripts.is_empty()));
        let operator = match &next.class {
            Class::Sign('*') => Operator::Multiply,
            Class::Sign('.') if is_close && left.integer().is_some() => {
                let power = self
                    .tokens
                    .get(self.at + 1)
                    .filter(|power| !power.is_spaced)?;
                (power.class == Class::Number("10".into())).then_some(Operator::Multiply)?
            }
            Class::Sign('/') => Operator::Divide,
            Class::Sign('%') if !left.is_constant() => Operator::Remainder,
            Class::Name(word) if word == "mod" => Operator::Remainder,
            Class::Name(_) | Class::Sign('(') if is_close && !is_listed => {
                return Some(Operator::Multiply);
            }
            _ => return None,
        };
        self.at += 1;
        Some(operator)
    }

    fn signed(&mut self) -> Option<Term> {
        self.count()?;
        if self.eat("-") {
            return Some(Term::Integer(0).with(Operator::Subtract, self.signed()?));
        }
        let base = self.operand()?;
        let power = self.attempt(|parser| parser.eat("^").then(|| parser.signed())?);
        Some(match power {
            Some(power) => base.with(Operator::Power, power),
            None => base,
        })
    }

    fn count(&mut self) -> Option<()> {
        self.operands += 1;
        (self.operands <= MAX_OPERANDS).then_some(())
    }

    pub fn operand(&mut self) -> Option<Term> {
        self.count()?;
        let token = self.peek()?;
        self.at += 1;
        match &token.class {
            Class::Number(digits) => number(digits),
            Class::Literal(text) => Some(Term::Literal(text.clone())),
            Class::Name(name) => self.named(name),
            Class::Sign('…') => Some(Term::Dots),
            Class::Sign('(' | '{') => Some(match <[Term; 1]>::try_from(self.list(")}")?) {
                Ok([only]) => only,
                Err(items) => Term::List(items),
            }),
            Class::Sign('[') => match self.list("]")?.as_slice() {
                [low, high] => Some(Term::List(vec![low.clone(), Term::Dots, high.clone()])),
                items => Some(Term::List(items.into())),
            },
            Class::Sign('⌊') => self.list("⌋")?.pop(),
            Class::Sign('⌈') => match self.list("⌉")?.pop()? {
                Term::Binary(Operator::Divide, left, right) => {
                    let left = left.with(Operator::Add, right.clone().plus(-1));
                    Some(left.with(Operator::Divide, *right))
                }
                _ => None,
            },
            Class::Sign('|') if !self.is_between_bars => {
                self.is_between_bars = true;
                let inner = self.term();
                self.is_between_bars = false;
                inner
                    .filter(|_| self.eat("|"))
                    .map(|inner| inner.of(Function::Size))
            }
            Class::Sign('∑') => {
                while self.eat("_^") {
                    self.skip_group();
                }
                Some(self.product()?.of(Function::Sum))
            }
            Class::Sign(_) | Class::Word(_) => None,
        }
    }

    fn skip_group(&mut self) {
        let mut depth = 0;
        while let Some(token) = self.peek() {
            self.at += 1;
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
            if depth <= 0 {
                break;
            }
        }
    }

    /// Terms with commas between them, up to a closing bracket.
    fn list(&mut self, close: &str) -> Option<Vec<Term>> {
        let mut items = vec![self.term()?];
        while !self.eat(close) {
            let is_by_dots = items.last() == Some(&Term::Dots) || self.peek()?.is("…");
            (self.eat(",;") || is_by_dots).then_some(())?;
            items.push(self.term()?);
        }
        Some(items)
    }

    fn named(&mut self, base: &str) -> Option<Term> {
        let function = match base {
            "min" => Some(Function::Min),
            "max" => Some(Function::Max),
            "gcd" | "GCD" => Some(Function::Gcd),
            "abs" | "len" | "length" => Some(Function::Size),
            _ => None,
        };
        if let Some(function) = function
            && self.eat("({")
        {
            return Some(Term::Call(function, self.list(")}")?));
        }
        let mut name = Name {
            base: base.into(),
            subscripts: Vec::new(),
        };
        let is_glued = |token: &Token, signs| token.is(signs) && !token.is_spaced;
        if self
            .peek()
            .is_some_and(|next| is_glued(next, "'") && next.is_in_formula())
        {
            self.at += 1;
            name.base.push('_');
        }
        while let Some(more) = self.attempt(|parser| match parser.peek()? {
            next if next.is("_") => parser.subscripts(),
            next if is_glued(next, "[") => parser.eat("[").then(|| parser.list("]"))?,
            _ => None,
        }) {
            name.subscripts.extend(more);
        }
        Some(Term::Name(name))
    }

    fn subscripts(&mut self) -> Option<Vec<Term>> {
        self.at += 1;
        let token = self.peek()?;
        let mut script = self.operand()?;
        // In pasted text, `an-1` has lost its braces.
        if !token.is_in_formula()
            && !token.is("{")
            && let [sign, one, ..] = &self.tokens[self.at..]
            && sign.is("+-")
            && !sign.is_spaced
            && one.class == Class::Number("1".into())
        {
            self.at += 2;
            script = script.plus(if sign.is("+") { 1 } else { -1 });
        }
        Some(match script {
            Term::List(items) => items,
            Term::Name(name) if name.base == "ij" || name.base == "ji" => {
                vec![Term::name(&name.base[..1]), Term::name(&name.base[1..])]
            }
            // `a_{i1}` is `a_{i,1}`.
            Term::Name(Name { base, subscripts }) if base == "i" && subscripts.len() == 1 => {
                [vec![Term::name("i")], subscripts].concat()
            }
            script => vec![script],
        })
    }
}

fn number(digits: &str) -> Option<Term> {
    let integer = |digits: &str| digits.parse().ok().map(Term::Integer);
    match digits.split_once('e') {
        Some((head, power)) => {
            let power = Term::Integer(10).with(Operator::Power, integer(power)?);
            Some(integer(head)?.with(Operator::Multiply, power))
        }
        None if digits.contains('.') => Some(Term::Decimal(digits.into())),
        None => integer(digits),
    }
}

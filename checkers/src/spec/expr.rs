//! Integer expressions, and their operators in checked 128-bit arithmetic.
//! A condition is true when it is not 0.

use num_integer::Integer;
use primal_check::miller_rabin as is_prime;

use super::{Undefined, VariableId};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    Constant(i128),
    /// A single value, or the current element of an array.
    Variable(VariableId),
    Element(VariableId, Box<Expr>),
    Summary(Summary, VariableId),
    /// How many elements equal a value.
    Count(VariableId, Box<Expr>),
    /// The element before the current one, along an array or down a column.
    Previous(VariableId),
    /// Whether no earlier element equals the current one.
    IsNew(VariableId),
    /// Whether two strings are equal.
    Same(VariableId, VariableId),
    /// Whether the first string comes before the second in a dictionary.
    Precedes(VariableId, VariableId),
    /// Whether a value lies in one of these ranges.
    Among(Box<Expr>, Vec<[Expr; 2]>),
    /// Whether at some one position each of these lists has its value.
    Row(Vec<(VariableId, Expr)>),
    /// How many lines of this kind there have been: a position in [`super::Spec::line_kinds`].
    Lines(usize),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Summary {
    Length,
    Sum,
    Min,
    Max,
    Gcd,
    Xor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Abs,
    Prime,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    BitAnd,
    BitOr,
    Xor,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

impl Expr {
    /// Folds constants, unless the result is undefined.
    pub fn with(self, operator: Binary, right: Expr) -> Expr {
        match (&self, operator, &right) {
            (&Expr::Constant(left), _, &Expr::Constant(right))
                if let Ok(value) = operator.apply(left, right) =>
            {
                Expr::Constant(value)
            }
            (_, Binary::Add | Binary::Subtract, Expr::Constant(0))
            | (_, Binary::Multiply, Expr::Constant(1)) => self,
            _ => Expr::Binary(operator, Box::new(self), Box::new(right)),
        }
    }

    pub fn plus(self, amount: i128) -> Expr {
        self.with(Binary::Add, Expr::Constant(amount))
    }

    pub fn negated(self) -> Expr {
        self.with(Binary::Equal, Expr::Constant(0))
    }

    pub fn constant(&self) -> Option<i128> {
        match *self {
            Expr::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The expression without the constants that it adds or subtracts, and their total.
    pub fn with_offset(&self) -> (&Expr, i128) {
        match self {
            Expr::Binary(operator @ (Binary::Add | Binary::Subtract), left, right)
                if let Some(amount) = right.constant()
                    && let (base, offset) = left.with_offset()
                    && let Ok(offset) = operator.apply(offset, amount) =>
            {
                (base, offset)
            }
            _ => (self, 0),
        }
    }

    /// Calls `visit` on this expression and on each part of it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        match self {
            Expr::Element(_, inner) | Expr::Count(_, inner) | Expr::Unary(_, inner) => {
                inner.walk(visit);
            }
            Expr::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Expr::Among(value, parts) => {
                value.walk(visit);
                parts.as_flattened().iter().for_each(|end| end.walk(visit));
            }
            Expr::Row(cells) => cells.iter().for_each(|(_, value)| value.walk(visit)),
            Expr::IsNew(id) => visit(&Expr::Variable(*id)),
            Expr::Constant(_)
            | Expr::Variable(_)
            | Expr::Summary(..)
            | Expr::Previous(_)
            | Expr::Same(..)
            | Expr::Precedes(..)
            | Expr::Lines(_) => {}
        }
    }

    /// Replaces each part for which `replacement` gives one, and looks no further into it.
    pub fn replaced(&self, replacement: &impl Fn(&Expr) -> Option<Expr>) -> Expr {
        let inner = |part: &Expr| Box::new(part.replaced(replacement));
        replacement(self).unwrap_or_else(|| match self {
            Expr::Element(id, index) => Expr::Element(*id, inner(index)),
            Expr::Count(id, value) => Expr::Count(*id, inner(value)),
            Expr::Unary(operator, operand) => Expr::Unary(*operator, inner(operand)),
            Expr::Binary(operator, left, right) => {
                Expr::Binary(*operator, inner(left), inner(right))
            }
            Expr::Constant(_)
            | Expr::Variable(_)
            | Expr::Summary(..)
            | Expr::Previous(_)
            | Expr::IsNew(_)
            | Expr::Same(..)
            | Expr::Precedes(..)
            | Expr::Lines(_) => self.clone(),
            Expr::Among(value, parts) => {
                let parts = parts
                    .iter()
                    .map(|part| part.each_ref().map(|end| *inner(end)));
                Expr::Among(inner(value), parts.collect())
            }
            Expr::Row(cells) => Expr::Row(cells.iter().map(|(id, it)| (*id, *inner(it))).collect()),
        })
    }

    /// The first answer that `test` gives for a part.
    pub fn find<T>(&self, mut test: impl FnMut(&Expr) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.walk(&mut |part| found = found.take().or_else(|| test(part)));
        found
    }

    /// For `<` and `<=`: the lesser side, the greater, and the least difference between them.
    pub fn sides(&self) -> Option<(&Expr, &Expr, i128)> {
        match self {
            Expr::Binary(Binary::Less, left, right) => Some((left, right, 1)),
            Expr::Binary(Binary::AtMost, left, right) => Some((left, right, 0)),
            _ => None,
        }
    }

    /// The variable whose previous element it uses.
    pub fn looks_back(&self) -> Option<VariableId> {
        self.find(|part| match *part {
            Expr::Previous(id) => Some(id),
            _ => None,
        })
    }

    pub fn any(&self, mut test: impl FnMut(&Expr) -> bool) -> bool {
        self.find(|part| test(part).then_some(())).is_some()
    }

    /// Whether it changes gradually with its variables, unlike a remainder or a primality test.
    pub fn is_smooth(&self) -> bool {
        !self.any(|part| {
            matches!(
                part,
                Expr::Binary(Binary::Remainder | Binary::Gcd | Binary::Unequal, ..)
                    | Expr::Unary(Unary::Prime, _)
                    | Expr::Binary(Binary::BitAnd | Binary::BitOr | Binary::Xor, ..)
                    | Expr::Summary(Summary::Xor, _)
                    | Expr::Same(..)
                    | Expr::Precedes(..)
                    | Expr::Among(..)
                    | Expr::Row(_)
                    | Expr::IsNew(_)
            )
        })
    }

    /// The variables whose elements it looks at.
    pub fn inspected(&self) -> Vec<VariableId> {
        let mut ids = Vec::new();
        self.walk(&mut |part| match *part {
            Expr::Element(id, _) | Expr::Summary(_, id) | Expr::Count(id, _) | Expr::IsNew(id) => {
                ids.push(id)
            }
            Expr::Same(left, right) | Expr::Precedes(left, right) => ids.extend([left, right]),
            Expr::Row(ref cells) => ids.extend(cells.iter().map(|(id, _)| id)),
            _ => {}
        });
        ids
    }

    /// Every variable that it mentions, but for its previous element, in the order of declaration.
    pub fn variables(&self) -> Vec<VariableId> {
        let mut ids = self.inspected();
        self.walk(&mut |part| {
            if let Expr::Variable(id) = *part {
                ids.push(id);
            }
        });
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

impl Unary {
    pub fn apply(self, value: i128) -> Result<i128, Undefined> {
        match self {
            Unary::Abs => value.checked_abs().ok_or(Undefined::Overflow),
            Unary::Prime if value > u64::MAX.into() => Err(Undefined::Overflow),
            Unary::Prime => Ok(u64::try_from(value).is_ok_and(is_prime).into()),
        }
    }
}

impl Binary {
    /// Division rounds down, and a remainder has the sign of the divisor.
    pub fn apply(self, left: i128, right: i128) -> Result<i128, Undefined> {
        let result = match self {
            Binary::Divide | Binary::Remainder if right == 0 => {
                return Err(Undefined::DivisionByZero);
            }
            Binary::Power if right < 0 => return Err(Undefined::NegativePower),
            Binary::Add => left.checked_add(right),
            Binary::Subtract => left.checked_sub(right),
            Binary::Multiply => left.checked_mul(right),
            Binary::Divide => left
                .checked_div(right)
                .map(|_| Integer::div_floor(&left, &right)),
            Binary::Remainder => left.checked_rem(right).map(|_| left.mod_floor(&right)),
            // Past 128, only the parity of an exponent still matters.
            Binary::Power => left.checked_pow(right.min(128 + right % 2) as u32),
            Binary::Min => Some(left.min(right)),
            Binary::Max => Some(left.max(right)),
            Binary::Gcd => (left.min(right) > i128::MIN).then(|| left.gcd(&right)),
            Binary::BitAnd => Some(left & right),
            Binary::BitOr => Some(left | right),
            Binary::Xor => Some(left ^ right),
            Binary::Less => Some((left < right).into()),
            Binary::AtMost => Some((left <= right).into()),
            Binary::Equal => Some((left == right).into()),
            Binary::Unequal => Some((left != right).into()),
            Binary::And => Some((left != 0 && right != 0).into()),
            Binary::Or => Some((left != 0 || right != 0).into()),
        };
        result.ok_or(Undefined::Overflow)
    }
}

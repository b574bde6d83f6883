//! Formulas, as the statement has them and as the spec will.

/// Fields are numbered in the order in which the input has them.
pub type FieldId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub base: String,
    pub subscripts: Vec<Term>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Term {
    Integer(i128),
    Decimal(String),
    Literal(String),
    Name(Name),
    Dots,
    /// A tuple or a set.
    List(Vec<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
    Call(Function, Vec<Term>),
    /// A name, once it is known what it names. For an array, each of its values.
    Field(FieldId),
    Element(FieldId, Box<Term>),
    /// The position in the field's own array.
    Position(FieldId),
    /// The round of the `repeat` around the field.
    Round(FieldId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    Gcd,
    /// Of a number its absolute value, and of a string its length.
    Size,
    Sum,
    Count,
}

impl Operator {
    pub fn relation(sign: char) -> Option<Self> {
        Some(match sign {
            '<' => Self::Less,
            '≤' => Self::AtMost,
            '=' => Self::Equal,
            '≠' => Self::Unequal,
            '≥' => Self::AtLeast,
            '>' => Self::Greater,
            '∈' => Self::In,
            _ => return None,
        })
    }

    /// The relation with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            other => other,
        }
    }

    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            _ => None,
        }
    }
}

impl Term {
    pub fn name(base: &str) -> Self {
        let (base, subscripts) = (base.into(), Vec::new());
        Self::Name(Name { base, subscripts })
    }

    /// Joins two terms, and works out what is constant.
    pub fn with(self, operator: Operator, right: Term) -> Term {
        use Operator::*;
        match (self, operator, right) {
            (Self::Integer(left), _, Self::Integer(right))
                if let Some(value) = operator.apply(left, right) =>
            {
                Self::Integer(value)
            }
            (left, Add, Self::Integer(right)) => left.plus(right),
            (left, Subtract, Self::Integer(right)) => left.plus(right.saturating_neg()),
            (Self::Decimal(digits), Multiply, Self::Integer(scale))
                if let Some(value) = scaled(&digits, scale) =>
            {
                Self::Integer(value)
            }
            (Self::Integer(0), Subtract, Self::Decimal(digits)) => {
                Self::Decimal(format!("-{digits}"))
            }
            (left, _, right) => Self::Binary(operator, left.into(), right.into()),
        }
    }

    pub fn plus(self, amount: i128) -> Term {
        let (rest, offset) = self.split_offset();
        let offset = offset.saturating_add(amount);
        let join = |operator, rest: &Term| {
            let size = Self::Integer(offset.saturating_abs());
            Self::Binary(operator, rest.clone().into(), size.into())
        };
        match rest {
            None => Self::Integer(offset),
            Some(rest) if offset == 0 => rest.clone(),
            Some(rest) if offset > 0 => join(Operator::Add, rest),
            Some(rest) => join(Operator::Subtract, rest),
        }
    }

    /// `n-1` as `n` and -1.
    pub fn split_offset(&self) -> (Option<&Term>, i128) {
        match self {
            Self::Integer(value) => (None, *value),
            Self::Binary(operator, rest, offset) => match (operator, offset.integer()) {
                (Operator::Add, Some(offset)) => (Some(rest), offset),
                (Operator::Subtract, Some(offset)) => (Some(rest), offset.saturating_neg()),
                _ => (Some(self), 0),
            },
            _ => (Some(self), 0),
        }
    }

    /// The terms, with each list opened.
    pub fn flattened(terms: &[Term]) -> Vec<Term> {
        let open = |term: &Term| match term {
            Term::List(items) => items.clone(),
            term => vec![term.clone()],
        };
        terms.iter().flat_map(open).collect()
    }

    pub fn of(self, function: Function) -> Term {
        Self::Call(function, vec![self])
    }

    pub fn integer(&self) -> Option<i128> {
        match self {
            Self::Integer(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    /// This term and all those inside it, subscripts aside.
    pub fn parts(&self) -> Vec<&Term> {
        let inner = match self {
            Self::List(items) | Self::Call(_, items) => items.iter().collect(),
            Self::Binary(_, left, right) => vec![&**left, &**right],
            Self::Element(_, index) => vec![&**index],
            _ => Vec::new(),
        };
        let inner = inner.into_iter().flat_map(Self::parts);
        std::iter::once(self).chain(inner).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.parts().into_iter().filter_map(Self::as_name)
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.parts().into_iter().filter_map(|part| match part {
            Self::Field(id) | Self::Element(id, _) | Self::Position(id) => Some(*id),
            _ => None,
        })
    }

    pub fn is_constant(&self) -> bool {
        let varies = |part: &&Term| matches!(part, Self::Name(_) | Self::Round(_) | Self::Dots);
        self.fields().next().is_none() && !self.parts().iter().any(varies)
    }

    /// Rebuilds the term with `change` applied to each term directly inside it.
    pub fn try_map(&self, mut change: impl FnMut(&Term) -> Option<Term>) -> Option<Term> {
        let mut all = |items: &[Term]| items.iter().map(&mut change).collect::<Option<_>>();
        Some(match self {
            Self::List(items) => Self::List(all(items)?),
            Self::Call(function, items) => Self::Call(*function, all(items)?),
            Self::Binary(operator, left, right) => change(left)?.with(*operator, change(right)?),
            other => other.clone(),
        })
    }
}

/// `2.5` times `10000`, if that is whole.
fn scaled(decimal: &str, scale: i128) -> Option<i128> {
    let (whole, fraction) = decimal.split_once('.')?;
    let unit = 10i128
        .checked_pow(fraction.len() as u32)
        .filter(|unit| scale % unit == 0)?;
    format!("{whole}{fraction}")
        .parse::<i128>()
        .ok()?
        .checked_mul(scale / unit)
}

impl Name {
    /// The subscripts that do not count, but tell `x_1` from `x_2` and `p_l` from `p_r`.
    pub fn tag(&self) -> Vec<Term> {
        let is_fixed = |subscript: &&Term| match subscript {
            Term::Name(name) => name.subscripts.is_empty() && !name.is_counter(),
            subscript => subscript.integer().is_some(),
        };
        self.subscripts.iter().filter(is_fixed).cloned().collect()
    }

    /// Whether it is a letter that statements count with.
    pub fn is_counter(&self) -> bool {
        self.subscripts.is_empty() && ["i", "j", "k", "i_", "j_"].contains(&self.base.as_str())
    }
}

/// A comparison as pairs of which the first is at most the second, less the gap.
pub fn inequalities(condition: &Term) -> Vec<(&Term, &Term, i128)> {
    let Term::Binary(relation, left, right) = condition else {
        return Vec::new();
    };
    match relation {
        Operator::Less => vec![(left, right, 1)],
        Operator::AtMost => vec![(left, right, 0)],
        Operator::Equal => vec![(left, right, 0), (right, left, 0)],
        Operator::AtLeast => vec![(right, left, 0)],
        Operator::Greater => vec![(right, left, 1)],
        _ => Vec::new(),
    }
}

//! The few expressions that a draft uses for counts and bounds.

/// Variables are numbered from 0, which counts the samples.
pub type Id = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Atom {
    /// A single number, the length of a single string, or the round of a `repeat`.
    Value(Id),
    /// The position in the array that is being read, from 1.
    Position,
    /// The element of another array at that position.
    Element(Id),
    /// The sum of an array.
    Total(Id),
    /// How many earlier rounds of the `repeat` took this branch of its choice.
    Lines(Id),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Zero,
    Times(i32, Atom),
    Half(Atom),
    Sum(Atom, Atom),
    /// A multiple of the first, less the second.
    Difference(i32, Atom, Atom),
    Product(Atom, Atom),
    PowerOfTwo(Atom),
    /// `n*(n-1)/2`.
    Pairs(Atom),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Formula {
    pub term: Term,
    pub plus: i64,
}

impl Term {
    pub fn plus(self, plus: i64) -> Formula {
        Formula { term: self, plus }
    }
}

impl Atom {
    pub fn plus(self, plus: i64) -> Formula {
        Term::Times(1, self).plus(plus)
    }

    pub fn id(self) -> Option<Id> {
        match self {
            Self::Value(id) | Self::Element(id) | Self::Total(id) | Self::Lines(id) => Some(id),
            Self::Position => None,
        }
    }
}

impl Formula {
    pub fn constant(value: usize) -> Self {
        Term::Zero.plus(value as i64)
    }

    pub fn of(id: Id) -> Self {
        Atom::Value(id).plus(0)
    }

    pub fn shifted(self, by: i64) -> Self {
        self.term.plus(self.plus + by)
    }

    /// The variable, when the formula is one plus a constant.
    pub fn base(self) -> Option<Id> {
        match self.term {
            Term::Times(1, Atom::Value(id)) => Some(id),
            _ => None,
        }
    }

    pub fn atoms(self) -> impl Iterator<Item = Atom> {
        let atoms = match self.term {
            Term::Zero => [None, None],
            Term::Times(_, a) | Term::Half(a) | Term::PowerOfTwo(a) | Term::Pairs(a) => {
                [Some(a), None]
            }
            Term::Sum(a, b) | Term::Difference(_, a, b) | Term::Product(a, b) => [Some(a), Some(b)],
        };
        atoms.into_iter().flatten()
    }

    pub fn ids(self) -> impl Iterator<Item = Id> {
        self.atoms().filter_map(Atom::id)
    }

    pub fn mentions(self, id: Id) -> bool {
        self.ids().any(|other| other == id)
    }

    pub fn evaluate(self, value: impl Fn(Atom) -> Option<i128>) -> Option<i128> {
        let term = match self.term {
            Term::Zero => 0,
            Term::Times(1, a) => value(a)?,
            Term::Times(times, a) => value(a)? * i128::from(times),
            Term::Half(a) => value(a)?.div_euclid(2),
            Term::Sum(a, b) => value(a)? + value(b)?,
            Term::Difference(times, a, b) => value(a)? * i128::from(times) - value(b)?,
            Term::Product(a, b) => value(a)?.checked_mul(value(b)?)?,
            Term::PowerOfTwo(a) => 1 << value(a).filter(|power| (0..=64).contains(power))?,
            Term::Pairs(a) => value(a)?.checked_mul(value(a)? - 1)? / 2,
        };
        term.checked_add(self.plus.into())
    }

    /// The least and the greatest value, given those of the atoms. Products are of sizes.
    pub fn span(self, span: impl Fn(Atom) -> (i128, i128)) -> (i128, i128) {
        let end = |is_high: bool| {
            self.evaluate(|atom| {
                let is_taken_away = matches!(self.term, Term::Difference(_, _, b) if b == atom);
                let (low, high) = span(atom);
                Some(if is_high != is_taken_away { high } else { low })
            })
        };
        let unbounded = i128::MAX / 4;
        (end(false).unwrap_or(0), end(true).unwrap_or(unbounded))
    }

    pub fn spell(self, name: impl Fn(Atom) -> String) -> String {
        let times = |times: i32, atom| match times {
            1 => name(atom),
            _ => format!("{times}*{}", name(atom)),
        };
        let term = match self.term {
            Term::Zero => return self.plus.to_string(),
            Term::Times(factor, a) => times(factor, a),
            Term::Half(a) => format!("{}/2", name(a)),
            Term::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Term::Difference(factor, a, b) => format!("{}-{}", times(factor, a), name(b)),
            Term::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Term::PowerOfTwo(a) => format!("2^{}", name(a)),
            Term::Pairs(a) => format!("{0}*({0}-1)/2", name(a)),
        };
        match self.plus {
            0 => term,
            plus => format!("{term}{plus:+}"),
        }
    }
}

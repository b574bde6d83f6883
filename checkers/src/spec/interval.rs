//! Arithmetic on ranges: what an expression can come to before its variables have values.

use super::*;

/// No list that an input holds is longer.
const MAX_ITEMS: i128 = 1 << 32;

/// Both ends are included. An end at the limit of 128 bits stands for anything beyond it too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

const ANYTHING: Interval = Interval::new(i128::MIN, i128::MAX);

impl Interval {
    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn truth(is_certain: bool, is_possible: bool) -> Self {
        Self::new(is_certain.into(), is_possible.into())
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_false(self) -> bool {
        self == Self::point(0)
    }

    /// The nearest value inside.
    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn count(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1).max(0)
    }

    /// The greatest absolute value.
    pub fn magnitude(self) -> i128 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    /// The part within `reach` of the value nearest 0.
    pub fn around_zero(self, reach: i128) -> Self {
        let anchor = self.clamp(0);
        Self::new(
            self.clamp(anchor.saturating_sub(reach)),
            self.clamp(anchor.saturating_add(reach)),
        )
    }

    /// Sizes as bounds on numbers: those that start small also allow negative ones.
    pub fn mirrored(self) -> Self {
        Self::new(if self.low <= 1 { -self.high } else { self.low }, self.high)
    }

    /// The part inside `other`, or else the end nearest to it.
    pub fn nearest_part(self, other: Self) -> Self {
        Self::new(self.clamp(other.low), self.clamp(other.high))
    }

    /// The part that may follow `last` in a sorted list.
    pub fn after(mut self, last: Option<i128>, order: Order) -> Self {
        let gap = i128::from(order.distinct);
        match (order.direction, last) {
            (Some(Direction::Rising), Some(last)) => {
                self.low = self.low.max(last.saturating_add(gap))
            }
            (Some(Direction::Falling), Some(last)) => {
                self.high = self.high.min(last.saturating_sub(gap))
            }
            _ => {}
        }
        self
    }

    fn single(self) -> Option<i128> {
        (self.low == self.high && self.is_bounded()).then_some(self.low)
    }

    pub fn is_bounded(self) -> bool {
        self.has_floor() && self.has_ceiling()
    }

    fn has_floor(self) -> bool {
        self.low > -i128::MAX
    }

    fn has_ceiling(self) -> bool {
        self.high < i128::MAX
    }

    /// Opens the ends that do not hold.
    fn closed_if(self, has_floor: bool, has_ceiling: bool) -> Self {
        Self::new(
            if has_floor { self.low } else { i128::MIN },
            if has_ceiling { self.high } else { i128::MAX },
        )
    }

    pub fn unary(self, operator: Unary) -> Self {
        match (operator, self.single()) {
            (_, Some(value)) => operator.apply(value).map_or(ANYTHING, Self::point),
            (Unary::Abs, None) => Self::new(self.clamp(0).saturating_abs(), self.magnitude()),
            (Unary::Prime, None) => Self::truth(false, self.high >= 2),
        }
    }

    pub fn binary(self, operator: Binary, right: Self) -> Self {
        if let (Some(left), Some(right)) = (self.single(), right.single())
            && let Ok(value) = operator.apply(left, right)
        {
            return Self::point(value);
        }
        let is_apart = self.high < right.low || right.high < self.low;
        let is_true = |side: Self| !side.contains(0);
        match operator {
            Binary::Add => self.corners(right, i128::saturating_add).closed_if(
                self.has_floor() && right.has_floor(),
                self.has_ceiling() && right.has_ceiling(),
            ),
            Binary::Subtract => self.corners(right, i128::saturating_sub).closed_if(
                self.has_floor() && right.has_ceiling(),
                self.has_ceiling() && right.has_floor(),
            ),
            Binary::Multiply => self.corners(right, i128::saturating_mul),
            Binary::Min => self.corners(right, i128::min),
            Binary::Max => self.corners(right, i128::max),
            Binary::Divide if right.low > 0 && right.has_ceiling() => self
                .corners(right, i128::div_euclid)
                .closed_if(self.has_floor(), self.has_ceiling()),
            Binary::Divide => Self::new(-self.magnitude(), self.magnitude()),
            Binary::Remainder => Self::new(right.low.min(0), right.high.max(1) - 1)
                .closed_if(true, right.has_ceiling()),
            Binary::Power if self.low >= 1 && right.low >= 0 => self
                .corners(right, |base, power| {
                    base.saturating_pow(power.min(128) as u32)
                }),
            Binary::Power => ANYTHING,
            Binary::BitAnd if self.low >= 0 && right.low >= 0 => {
                Self::new(0, self.high.min(right.high))
            }
            Binary::BitAnd | Binary::BitOr | Binary::Xor => {
                Self::new(self.low.min(right.low), self.high.max(right.high)).of_same_bits()
            }
            Binary::Gcd => Self::new(0, self.magnitude().max(right.magnitude())),
            Binary::Less | Binary::AtMost
                if !is_apart && !self.is_bounded() && !right.is_bounded() =>
            {
                Self::truth(false, true)
            }
            Binary::Less => Self::truth(self.high < right.low, self.low < right.high),
            Binary::AtMost => Self::truth(self.high <= right.low, self.low <= right.high),
            Binary::Equal => Self::truth(false, !is_apart),
            Binary::Unequal => Self::truth(is_apart, true),
            Binary::And => Self::truth(
                is_true(self) && is_true(right),
                !self.is_false() && !right.is_false(),
            ),
            Binary::Or => Self::truth(
                is_true(self) || is_true(right),
                !self.is_false() || !right.is_false(),
            ),
        }
    }

    /// For an operation that is monotone in each argument.
    fn corners(self, right: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b] = [self.low, self.high].map(|left| apply(left, right.low));
        let [c, d] = [self.low, self.high].map(|left| apply(left, right.high));
        Self::new(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)))
    }

    /// All the values that need no more bits than these do.
    fn of_same_bits(self) -> Self {
        let mask = i128::MAX >> (self.magnitude().leading_zeros() - 1);
        Self::new(if self.low < 0 { !mask } else { 0 }, mask)
    }
}

/// What is known of each variable before it has a value.
#[derive(Clone)]
pub struct Ranges {
    /// Each variable's value, or the range of those it may get. For a string, its length.
    pub values: Vec<Interval>,
    /// Each array's or column's length.
    pub lengths: Vec<Interval>,
}

impl Ranges {
    pub fn new(spec: &Spec, each: Interval) -> Self {
        Self {
            values: vec![each; spec.variables.len()],
            lengths: vec![each; spec.variables.len()],
        }
    }

    /// From the bounds alone.
    pub fn declared(spec: &Spec) -> Self {
        let mut ranges = Self::new(spec, Interval::new(0, MAX_ITEMS));
        for id in 0..spec.variables.len() {
            let counts =
                |extent: &&Extent| extent.counter.as_ref().is_some_and(|it| it.variable == id);
            match spec.extents().find(counts) {
                Some(extent) => ranges.count(spec, extent, ranges.of(spec, extent.upper()).high),
                None => ranges.values[id] = ranges.of_bounds(spec, id),
            }
        }
        ranges
    }

    /// Sets the range of the extent's counter, if it has one, for at most `items`.
    pub fn count(&mut self, spec: &Spec, extent: &Extent, items: i128) {
        if let Some(counter) = &extent.counter {
            let first = self.of(spec, &counter.first);
            let last = first.high.saturating_add(items.max(1) - 1);
            self.values[counter.variable] = Interval::new(first.low, last);
        }
    }

    pub fn of(&self, spec: &Spec, expr: &Expr) -> Interval {
        let is_text = |id: VariableId| spec.variables[id].text().is_some();
        match *expr {
            Expr::Constant(value) => Interval::point(value),
            Expr::Element(id, _) if is_text(id) => Interval::new(0, 255),
            Expr::Variable(id)
            | Expr::Element(id, _)
            | Expr::Previous(id)
            | Expr::Summary(Summary::Min | Summary::Max, id) => self.values[id],
            Expr::Summary(Summary::Length, id) => self.lengths[id],
            Expr::Summary(Summary::Sum, id) => {
                self.values[id].binary(Binary::Multiply, self.lengths[id])
            }
            Expr::Summary(Summary::Gcd, id) => Interval::new(0, self.values[id].magnitude()),
            Expr::Count(id, _) if is_text(id) => Interval::new(0, self.values[id].high),
            Expr::Count(id, _) => Interval::new(0, self.lengths[id].high),
            Expr::Summary(Summary::Xor, id) => self.values[id].of_same_bits(),
            Expr::Same(..) | Expr::Precedes(..) | Expr::IsNew(_) => Interval::truth(false, true),
            Expr::Row(ref cells) => Interval::truth(false, self.lengths[cells[0].0].high > 0),
            Expr::Among(ref value, ref parts) => {
                let value = self.of(spec, value);
                let meets = |[low, high]: &[Expr; 2]| {
                    self.of(spec, low).low <= value.high && value.low <= self.of(spec, high).high
                };
                Interval::truth(false, parts.iter().any(meets))
            }
            Expr::Lines(kind) => {
                let repeat = spec
                    .repeats()
                    .find(|it| it.body == spec.line_kinds[kind].body);
                Interval::new(
                    0,
                    repeat.map_or(MAX_ITEMS, |it| self.of(spec, it.extent.upper()).high.max(0)),
                )
            }
            Expr::Unary(operator, ref inner) => self.of(spec, inner).unary(operator),
            Expr::Binary(operator, ref left, ref right) => {
                self.of(spec, left).binary(operator, self.of(spec, right))
            }
        }
    }
}

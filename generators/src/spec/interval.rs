//! Arithmetic on ranges: what an expression can come to before its variables have values.

use whittle_checkers::spec::{Binary, Direction, Order, Unary};

use crate::SizeRange;

/// Both ends are included. Ends saturate.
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

    /// What `--size` allows.
    pub fn of_size(size: Option<SizeRange>) -> Self {
        size.map_or(Self::new(0, i128::MAX), |size| {
            Self::new(size.min.into(), size.max.into())
        })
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
        (self.low == self.high).then_some(self.low)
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
            Binary::Add => self.corners(right, i128::saturating_add),
            Binary::Subtract => self.corners(right, i128::saturating_sub),
            Binary::Multiply => self.corners(right, i128::saturating_mul),
            Binary::Min => self.corners(right, i128::min),
            Binary::Max => self.corners(right, i128::max),
            Binary::Divide if right.low > 0 => self.corners(right, i128::div_euclid),
            Binary::Divide => Self::new(-self.magnitude(), self.magnitude()),
            Binary::Remainder => Self::new(right.low.min(0), right.high.max(1) - 1),
            Binary::Power if self.low >= 1 && right.low >= 0 => self
                .corners(right, |base, power| {
                    base.saturating_pow(power.min(128) as u32)
                }),
            Binary::Power => ANYTHING,
            Binary::Gcd => Self::new(0, self.magnitude().max(right.magnitude())),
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
}

/// A value of `range` near `wish` that `fits`, for tests that hold over a stretch of values.
pub fn nearest(range: Interval, wish: i128, mut fits: impl FnMut(i128) -> bool) -> Option<i128> {
    if fits(wish) {
        return Some(wish);
    }
    let mut found = None;
    let mut step = 1i128;
    // Probing up from the low end as well finds a narrow stretch of small values.
    while found.is_none() && step / 2 < range.count() && step < i128::MAX {
        let probes = [
            wish.saturating_sub(step),
            wish.saturating_add(step),
            range.low.saturating_add(step - 1),
        ];
        found = probes
            .map(|probe| range.clamp(probe))
            .into_iter()
            .find(|&probe| fits(probe));
        step = step.saturating_mul(2);
    }
    let (mut good, mut bad) = (found?, wish);
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        match fits(middle) {
            true => good = middle,
            false => bad = middle,
        }
    }
    Some(good)
}

/// `wish`, then its neighbours in `range`, outwards.
pub fn outwards(range: Interval, wish: i128) -> impl Iterator<Item = i128> {
    let farthest = wish.abs_diff(range.low).max(wish.abs_diff(range.high));
    let neighbours = (1..=farthest).flat_map(move |step| {
        [
            wish.checked_add_unsigned(step),
            wish.checked_sub_unsigned(step),
        ]
    });
    std::iter::once(wish)
        .chain(neighbours.flatten())
        .filter(move |&value| range.contains(value))
}

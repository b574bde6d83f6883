//! Lists of numbers: arrays, and the columns of rows.

use std::collections::HashSet;

use whittle_checkers::spec::{Direction, Order};

use super::keys::{Room, Table};
use super::numbers::{Lone, primes_from};
use super::quicksort::Quicksort;
use crate::Stream;
use crate::spec::interval::Interval;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Values {
    /// With `true`, upside down.
    Outline(Outline, bool),
    All(Lone),
    /// The largest primes, each once.
    Primes,
    /// The two bounds, by turns.
    Alternating,
    /// Close together, but for one at the far bound: against buckets and interpolation.
    Outlier,
    Keys(Table),
    Summands(Table),
    XorSteps(Table),
    /// Each is a key plus its position, counted from this; or, with `true`, minus it.
    Displaced(Table, usize, bool),
    /// Points on the line `y = c + slope * x`, which also makes pairs with one hash.
    Line(i128),
    /// Points on a parabola, and so all on their hull.
    Parabola,
    /// Points that all have one `x`.
    Upright,
    Chain(Chain),
    ThueMorse,
    Dates,
}

/// An order of items, whatever their values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    Rising,
    /// Rising, with steps as large as the bounds allow.
    Steep,
    /// Rising, but the least comes last. As links, each item points at the next.
    Shifted,
    /// Rising, after a first item that is there twice. As links, each points at the one before.
    Delayed,
    Mountain,
    /// From both ends inwards.
    Zigzag,
    /// The same rise twice.
    Twice,
    /// As many rises as each is long.
    Saw,
    /// One value, then another.
    Step,
    /// One value, and another at the very end.
    Spike,
    Killer(Quicksort),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chain {
    pub start: [i128; 2],
    /// The next term is these times the last two, the later first, plus the third.
    pub rule: [i128; 3],
    pub is_falling: bool,
}

/// The list that is asked for.
#[derive(Clone, Copy)]
pub struct Blank {
    pub length: usize,
    pub range: Interval,
    pub order: Order,
    /// How many like lists come before it in its rows: 1 for the `y` of `x y`.
    pub turn: usize,
}

impl Values {
    #[rustfmt::skip]
    pub const PLAIN: [Self; 6] = [
        Self::Outline(Outline::Rising, false), Self::Outline(Outline::Rising, true), Self::All(Lone::High),
        Self::All(Lone::Low), Self::All(Lone::Zero), Self::Alternating,
    ];

    /// A list within the bounds and in the order; `None` if the construction has no room.
    pub fn list(self, blank: Blank, stream: &mut Stream) -> Option<Vec<i128>> {
        let Blank { length, range, .. } = blank;
        let room = blank.room();
        let each = |value: &mut dyn FnMut(usize) -> i128| (0..length).map(value).collect();
        let values = match self {
            Self::Outline(outline, is_mirrored) => outline.values(blank, is_mirrored),
            Self::All(lone) => vec![lone.value(range, blank.turn, stream); length],
            Self::Primes => {
                let primes = primes_from(range.high).take_while(|&it| it >= range.low);
                primes.take(length.min(MAX_PRIMES)).collect()
            }
            Self::Alternating => each(&mut |at| [range.low, range.high][at % 2]),
            Self::Outlier => {
                let mut values = Outline::Rising.values(blank, true);
                *values.last_mut()? = range.high;
                values
            }
            Self::Keys(table) => table.keys(room?)?,
            Self::Summands(table) => table.summands(room?, range.contains(0), stream)?,
            Self::Displaced(table, first, is_minus) => table.displaced(room?, first, is_minus)?,
            Self::XorSteps(table) => table.xor_steps(room?)?,
            Self::Line(slope) => line(blank, slope),
            Self::Parabola => parabola(blank),
            Self::Upright if blank.turn.is_multiple_of(2) => vec![range.clamp(1); length],
            Self::Upright => Outline::Steep.values(blank, false),
            Self::Chain(chain) => chain.values(blank)?,
            Self::ThueMorse => {
                let low = range.clamp(1).min(range.high - 1);
                each(&mut |at| low + (at.count_ones() as usize + blank.turn) as i128 % 2)
            }
            Self::Dates => each(&mut |_| Lone::Date.value(range, 0, stream)),
        };
        blank.filled(&values)
    }
}

/// More take too long to find, and defeat no more caches.
const MAX_PRIMES: usize = 20_000;

impl Blank {
    /// For keys, which are positive.
    pub fn room(self) -> Option<Room> {
        let room = Room {
            length: self.length,
            low: self.range.low.max(1),
            high: self.range.high.min(i64::MAX.into()),
            is_distinct: self.order.distinct,
        };
        (room.low < room.high).then_some(room)
    }

    /// Values are repeated up to the length. Where they must differ, a repeat gives way to the
    /// least unused value.
    pub fn filled(self, values: &[i128]) -> Option<Vec<i128>> {
        let Self { range, order, .. } = self;
        let cycled = values.iter().cycle().take(self.length);
        let mut values: Vec<_> = cycled.map(|&value| range.clamp(value)).collect();
        if order.distinct {
            let (wanted, mut used) = (HashSet::<_>::from_iter(values.clone()), HashSet::new());
            let mut unused = (range.low..=range.high).filter(|it| !wanted.contains(it));
            for value in values.iter_mut().filter(|value| !used.insert(**value)) {
                *value = unused.next()?;
            }
        }
        match order.direction {
            Some(Direction::Rising) => values.sort_unstable(),
            Some(Direction::Falling) => values.sort_unstable_by(|a, b| b.cmp(a)),
            None => {}
        }
        (values.len() == self.length).then_some(values)
    }
}

impl Outline {
    #[rustfmt::skip]
    pub const SHAPED: [Self; 9] = [
        Self::Mountain, Self::Shifted, Self::Delayed, Self::Zigzag, Self::Step, Self::Spike, Self::Twice,
        Self::Saw, Self::Steep,
    ];

    fn ranks(self, length: usize) -> Vec<usize> {
        let rank = |at: usize| match self {
            Self::Rising | Self::Steep | Self::Killer(_) => at,
            Self::Shifted => (at + 1) % length,
            Self::Delayed => at.saturating_sub(1),
            Self::Mountain => (2 * at).min(2 * (length - at) - 1),
            Self::Zigzag if at.is_multiple_of(2) => at / 2,
            Self::Zigzag => length - 1 - at / 2,
            Self::Twice => at % length.div_ceil(2),
            Self::Saw => at % length.isqrt(),
            Self::Step => 2 * at / length,
            Self::Spike => usize::from(at + 1 == length),
        };
        match self {
            Self::Killer(sort) => sort.killer(length),
            _ => (0..length).map(rank).collect(),
        }
    }

    fn values(self, blank: Blank, is_mirrored: bool) -> Vec<i128> {
        let mut ranks = self.ranks(blank.length);
        let top = ranks.iter().copied().max().unwrap_or(0);
        if is_mirrored {
            ranks.iter_mut().for_each(|rank| *rank = top - *rank);
        }
        spread(&ranks, blank.range, self == Self::Steep)
    }
}

/// Values in the order of `ranks`, from 1 if there is room. In a narrow range, neighbours tie.
pub fn spread(ranks: &[usize], range: Interval, is_steep: bool) -> Vec<i128> {
    let count = ranks.iter().max().map_or(1, |&top| top as i128 + 1);
    let value = |rank: i128| match range.count() / count {
        0 => range.low + rank * range.count() / count,
        step if is_steep => range.low + rank * step,
        _ => range.clamp(1).min(range.high - (count - 1)) + rank,
    };
    ranks.iter().map(|&rank| value(rank as i128)).collect()
}

fn line(blank: Blank, slope: i128) -> Vec<i128> {
    let start = blank.range.clamp(0).max(blank.range.clamp(1).min(1));
    let room = blank.range.high.saturating_sub(start) / slope.abs().max(1);
    let points = room.saturating_add(1).min(blank.length as i128);
    let coordinate = |at: i128| match blank.turn % 2 {
        0 => start + at,
        _ if slope < 0 => start + (points - 1 - at) * -slope,
        _ => start + at * slope,
    };
    (0..points).map(coordinate).collect()
}

fn parabola(blank: Blank) -> Vec<i128> {
    let range = blank.range;
    let arm = (range.count() - 1).isqrt().min(blank.length as i128 / 2);
    let coordinate = |at: i128| match blank.turn % 2 {
        0 => range.low + arm + at,
        _ => range.low + at * at,
    };
    (-arm..=arm).map(coordinate).collect()
}

impl Chain {
    /// Powers of 2, also after a second 1; all bits; Fibonacci's numbers; powers of 3 and of 10.
    pub fn all() -> Vec<Self> {
        let rules = [
            ([1, 2], [2, 0, 0]),
            ([1, 1], [1, 1, 0]),
            ([1, 1], [2, 0, 0]),
            ([1, 3], [2, 0, 1]),
            ([1, 2], [1, 1, 1]),
            ([1, 3], [3, 0, 0]),
            ([1, 10], [10, 0, 0]),
        ];
        let chains = |is_falling| {
            rules.map(|(start, rule)| Self {
                start,
                rule,
                is_falling,
            })
        };
        [chains(false), chains(true)].concat()
    }

    /// A list longer than the chain goes on with its last term.
    fn values(self, blank: Blank) -> Option<Vec<i128>> {
        let [of_last, of_earlier, offset] = self.rule;
        let pairs = std::iter::successors(Some(self.start), |&[earlier, last]| {
            let next = last
                .checked_mul(of_last)?
                .checked_add(earlier * of_earlier)?;
            Some([last, next.checked_add(offset)?])
        });
        let terms = pairs
            .map(|[term, _]| term)
            .skip_while(|&it| it < blank.range.low);
        let fitting = terms.take_while(|&it| it <= blank.range.high);
        let mut values: Vec<_> = fitting.take(blank.length).collect();
        values.resize(blank.length, *values.last()?);
        if self.is_falling {
            values.reverse();
        }
        Some(values)
    }
}

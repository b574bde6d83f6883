//! Single numbers that make arithmetic slow, and dates at the calendar's edges.

use std::cell::Cell;

use primal_check::miller_rabin as is_prime;

use crate::Stream;
use crate::spec::interval::Interval;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lone {
    Low,
    High,
    /// As a window that slides over the most items.
    Half,
    /// The low bound and the high one by turns, as a path's two ends; or, with `true`, high first.
    Apart(bool),
    /// The high bound, and then each one less.
    Close,
    /// 0, which is a multiple of everything.
    Zero,
    Prime,
    SquareOfPrime,
    /// Two primes of a size.
    Semiprime,
    MostDivisors,
    PowerOfTwo,
    AllBits,
    /// Neighbours in that sequence, which take Euclid the most steps.
    Fibonacci,
    Date,
}

const MONTHS: Interval = Interval::new(1, 12);
const YEARS: [i128; 16] = [
    1900, 2000, 2100, 2400, 1600, 1700, 2200, 2024, 2023, 1999, 2001, 1996, 1970, 2038, 400, 100,
];

thread_local! {
    /// The last bound and its answer: each of many tests asks the same, and a search takes milliseconds.
    static MOST_DIVISORS: Cell<[i128; 2]> = const { Cell::new([0; 2]) };
}

impl Lone {
    #[rustfmt::skip]
    pub const PLAIN: [Self; 6] =
        [Self::Half, Self::Low, Self::High, Self::Apart(false), Self::Apart(true), Self::Zero];

    #[rustfmt::skip]
    pub const HARD: [Self; 7] = [
        Self::Prime, Self::MostDivisors, Self::SquareOfPrime, Self::Semiprime, Self::PowerOfTwo,
        Self::AllBits, Self::Fibonacci,
    ];

    /// For a plan that says nothing: a path from end to end, half of the items, the largest value.
    pub fn usual(is_among_items: bool, has_graph: bool) -> Self {
        match (is_among_items, has_graph) {
            (true, true) => Self::Apart(false),
            (true, false) => Self::Half,
            (false, _) => Self::High,
        }
    }

    /// `turn` counts the like numbers before this one.
    pub fn value(self, range: Interval, turn: usize, stream: &mut Stream) -> i128 {
        let high = range.high.clamp(2, u64::MAX.into());
        range.clamp(match self {
            Self::Low => range.low,
            Self::High => range.high,
            Self::Half => range.low.midpoint(range.high),
            Self::Apart(is_high_first) if turn.is_multiple_of(2) == is_high_first => range.high,
            Self::Apart(_) => range.low,
            Self::Close => range.high.saturating_sub(turn as i128),
            Self::Zero => 0,
            Self::Prime => primes_from(high).next().unwrap_or(2),
            Self::SquareOfPrime => primes_from(high.isqrt()).take(1).map(|it| it * it).sum(),
            Self::Semiprime => primes_from(high.isqrt()).take(2).product(),
            Self::MostDivisors => MOST_DIVISORS.with(|last| {
                if last.get()[0] != high {
                    last.set([high, most_divisors(high, 2, u32::MAX).1]);
                }
                last.get()[1]
            }),
            Self::PowerOfTwo => 1 << high.ilog2(),
            Self::AllBits => (1 << (high + 1).ilog2()) - 1,
            Self::Fibonacci => {
                let mut pair = [1, 1];
                while pair[0] + pair[1] <= high {
                    pair = [pair[0] + pair[1], pair[0]];
                }
                pair[turn % 2]
            }
            Self::Date => date_part(range, stream),
        })
    }
}

/// Downwards.
pub fn primes_from(high: i128) -> impl Iterator<Item = i128> {
    let high = high.clamp(0, u64::MAX.into()) as u64;
    (2..=high).rev().filter(|&it| is_prime(it)).map(i128::from)
}

/// Of the numbers up to `most` with no prime below `prime`: the most divisors, and who has them.
/// The best has exponents that never rise, so none is above `exponents`.
fn most_divisors(most: i128, prime: u64, exponents: u32) -> (i128, i128) {
    let next = (prime + 1..).find(|&it| is_prime(it)).unwrap_or(prime);
    let mut best = (1, 1);
    for exponent in 1..=exponents.min(most.ilog(prime.into())) {
        let power = i128::from(prime).pow(exponent);
        let (divisors, rest) = most_divisors(most / power, next, exponent);
        best = best.max((divisors * i128::from(exponent + 1), rest * power));
    }
    best
}

pub fn is_month(range: Interval) -> bool {
    range == MONTHS
}

pub fn is_year(range: Interval) -> bool {
    (1500..=2000).contains(&range.low) && (2000..=9999).contains(&range.high)
}

/// The range tells which part of a date or a time it is.
fn date_part(range: Interval, stream: &mut Stream) -> i128 {
    let (low, high) = (range.low, range.high);
    match high {
        _ if is_month(range) => *stream.pick(&[2, 2, 2, 12, 12, 1, 3, 4, 7, 8]),
        28..=31 => *stream.pick(&[28, 28, 29, 29, 30, high, high, low]),
        23 | 24 => *stream.pick(&[low, 11, 12, 12, 13, high]),
        365 | 366 => *stream.pick(&[low, 59, 60, 61, 365, high]),
        400.. if low <= 2400 && stream.chance(1, 4) => {
            let century = 100 * stream.integer((low / 100).max(0), high / 100);
            century.saturating_add(*stream.pick(&[0, 0, 0, -1, 1]))
        }
        400.. if low <= 2400 && stream.chance(5, 6) => *stream.pick(&YEARS),
        _ => *stream.pick(&[low, high]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hard_numbers_are_the_known_ones() {
        let hard = |lone: Lone| {
            lone.value(
                Interval::new(1, 1_000_000_000),
                0,
                &mut Stream::new("test", 0),
            )
        };
        assert_eq!(hard(Lone::Prime), 999_999_937);
        assert_eq!(hard(Lone::SquareOfPrime), 31_607 * 31_607);
        assert_eq!(hard(Lone::Fibonacci), 701_408_733);
        assert_eq!(most_divisors(10i128.pow(9), 2, u32::MAX).0, 1344);
        assert_eq!(most_divisors(10i128.pow(18), 2, u32::MAX).0, 103_680);
    }
}

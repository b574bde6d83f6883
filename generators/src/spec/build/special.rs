//! Numbers that arithmetic treats specially. A draw may stray outside its window.

use std::iter::successors;

use primal_check::miller_rabin as is_prime;

use super::Arrangement;
use crate::Stream;
use crate::spec::aim::by_digits;
use crate::spec::interval::Interval;
use crate::spec::strategy::MIXED;

/// Where programs put their sentinels, moduli and overflows.
#[rustfmt::skip]
pub const LANDMARKS: [i128; 14] = [
    1 << 31, 1 << 31, 1 << 32, 1 << 30, 1 << 53, 1 << 63, 1 << 15, 46_341, 3_037_000_500,
    1_000_000_007, 1_000_000_007, 998_244_353, 1_000_000_000, 0x3f3f_3f3f,
];
/// Composites that pass Fermat's test, or Miller-Rabin's with one of the usual sets of bases.
#[rustfmt::skip]
pub const PSEUDOPRIMES: [i128; 16] = [
    341, 561, 1105, 1729, 2047, 29_341, 252_601, 1_373_653, 9_080_191, 25_326_001, 3_215_031_751,
    4_759_123_141, 2_152_302_898_747, 3_474_749_660_383, 341_550_071_728_321,
    3_825_123_056_546_413_051,
];
pub const SMALL_PRIMES: [i128; 9] = [2, 2, 2, 3, 3, 5, 7, 11, 13];

pub fn residue(stream: &mut Stream, window: Interval, modulus: i128) -> Option<i128> {
    let periods = by_digits(stream, 0, window.magnitude() / (modulus - 1));
    let half = modulus / 2;
    // By Fermat, powers repeat after one step fewer than the modulus.
    let offset = *stream.pick(&[0, 0, 1, -1, -periods, -periods, half, half + 1]);
    periods.checked_mul(modulus)?.checked_add(offset)
}

pub fn digits(stream: &mut Stream, window: Interval) -> Option<i128> {
    let base = *stream.pick(&[10, 10, 10, 2]);
    let longest = window.magnitude().max(base).ilog(base) as usize + 1;
    let shortest = *stream.pick(&[1, longest - 1]);
    let length = stream.between(shortest, longest);
    let mut digits: Vec<_> = (0..length).map(|_| stream.integer(0, base - 1)).collect();
    digits[0] = digits[0].max(1);
    let (filler, from) = (
        *stream.pick(&[0, base - 1, base - 1, digits[0]]),
        stream.index(length),
    );
    match stream.below(4) {
        0 | 1 => digits[from..].fill(filler),
        2 => Arrangement::Palindrome.apply(&mut digits, stream),
        _ => stream.pick(MIXED.arrangements).apply(&mut digits, stream),
    }
    digits.into_iter().try_fold(0i128, |value, digit| {
        value.checked_mul(base)?.checked_add(digit)
    })
}

pub fn power(stream: &mut Stream, window: Interval, knob: u64) -> Option<i128> {
    let most = window.magnitude().max(2);
    let exponent = |base: i128, stream: &mut Stream| {
        let highest = most.ilog(base) as usize;
        let lowest = *stream.pick(&[0, highest * 3 / 4, highest.saturating_sub(1)]);
        base.pow(stream.between(lowest, highest) as u32)
    };
    let family = if knob < 30 { knob } else { stream.word() };
    let value = match family % 12 {
        0..3 => exponent(2, stream),
        3 => exponent(10, stream),
        4 => exponent(stream.integer(3, 7), stream),
        5 | 6 => stream.integer(0, most.isqrt()).pow(2),
        7 => by_digits(stream, 0, 2 << (most.ilog2() / 3)).checked_pow(3)?,
        8 => {
            let side = stream.integer(0, most.isqrt());
            side.checked_mul(side + 1)? / stream.integer(1, 2)
        }
        9 => {
            let pairs = successors(Some((1, 2)), |&(a, b): &(i128, i128)| {
                Some((b, a.checked_add(b)?))
            });
            late_term(pairs.map(|(fibonacci, _)| fibonacci), most, stream)
        }
        10 => {
            let is_prime_only = stream.chance(1, 3);
            let factors = (2..).filter(|&it| !is_prime_only || is_prime(it));
            let products = factors.scan(1i128, |product, factor| {
                *product = product.checked_mul(factor.into())?;
                Some(*product)
            });
            late_term(products, most, stream)
        }
        _ => *stream.pick(&LANDMARKS),
    };
    value.checked_add(*stream.pick(&[0, 0, 0, -1, -1, 1]))
}

/// Of a rising sequence that starts within `most`, more often one of the last terms that do.
fn late_term(terms: impl Iterator<Item = i128>, most: i128, stream: &mut Stream) -> i128 {
    let terms: Vec<_> = terms.take_while(|&term| term <= most).collect();
    let first = *stream.pick(&[0, terms.len() * 3 / 4]);
    *stream.pick(&terms[first..])
}

/// Completes the right triangle that the last values began, or begins one.
pub fn side(stream: &mut Stream, window: Interval, earlier: &[i128]) -> Option<i128> {
    let mut squares = earlier.iter().rev().map_while(|it| it.checked_pow(2));
    let (last, before) = (squares.next(), squares.next());
    if let (Some(last), Some(before)) = (last, before) {
        let mut thirds = [last.checked_add(before)?, (last - before).abs()].into_iter();
        if let Some(third) = thirds.find(|&it| it > 0 && it.isqrt().pow(2) == it) {
            return Some(third.isqrt());
        }
    }
    // With a leg of square s, the other leg and the hypotenuse differ by 1 if s is odd, else by 2.
    let is_hypotenuse = i128::from(stream.chance(1, 2));
    Some(
        match last.filter(|&it| it >= 9 && it / 4 < window.magnitude()) {
            Some(odd) if odd % 2 == 1 => odd / 2 + is_hypotenuse,
            Some(even) => even / 4 - 1 + 2 * is_hypotenuse,
            None => by_digits(stream, 3, window.magnitude().isqrt().max(4)),
        },
    )
}

//! Numbers, drawn in the ways that expose bugs.

use primal_check::miller_rabin as is_prime;

use super::special::{LANDMARKS, PSEUDOPRIMES, SMALL_PRIMES, digits, power, residue, side};
use crate::Stream;
use crate::spec::aim::by_digits;
use crate::spec::interval::Interval;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Uniform,
    /// From two to four values.
    Few,
    /// One value, now and then with an outlier.
    Equal,
    /// Both bounds, their neighbours, and those of 0.
    Extremes,
    High,
    Low,
    Top,
    Bottom,
    NearEqual,
    /// Every number of digits alike.
    Spread,
    Negative,
    /// Powers, squares, cubes, Fibonacci numbers, factorials and the limits of types, give or take 1.
    Powers,
    /// Primes, their squares and their products, and composites that pass for primes.
    Primes,
    /// Next to 0, or to a half, modulo this; or with an exponent's period.
    Residues(i128),
    /// With a common divisor, or with small factors only.
    Multiples,
    /// Patterns of decimal or binary digits: runs of 9s, round numbers, palindromes.
    Digits,
    /// Any three in a row are often the sides of a right triangle.
    Sides,
    Progression,
    /// In a list, a shuffled stretch of consecutive values.
    Consecutive,
    /// Mostly the value nearest 0.
    Sparse,
    /// Made from earlier values.
    Related,
    /// Another mode for each value.
    Blend,
}

impl Mode {
    /// Whether it shows only when every value of a test follows it.
    pub fn is_joint(self) -> bool {
        matches!(self, Self::Sides | Self::Residues(_))
    }
}

pub struct Sampler {
    mode: Mode,
    reach: i128,
    /// Values are multiples of this where they can be, so that decimals come out round.
    pub unit: i128,
    /// How many values in 8 are made from earlier ones.
    pub echo: u64,
    /// The values that the mode keeps coming back to.
    pool: Vec<i128>,
    /// A number that tunes the mode.
    knob: u64,
    previous: Option<i128>,
}

impl Sampler {
    pub fn new(mode: Mode, reach: i128, stream: &mut Stream) -> Self {
        Self {
            mode,
            reach,
            unit: 1,
            echo: 0,
            pool: Vec::new(),
            knob: stream.below(60),
            previous: None,
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// `earlier` holds values from before in the input.
    pub fn draw(&mut self, stream: &mut Stream, range: Interval, earlier: &[i128]) -> i128 {
        let whole = match self.unit {
            1 => range,
            unit => Interval::new(
                -range.low.saturating_neg().div_euclid(unit),
                range.high.div_euclid(unit),
            ),
        };
        if whole.is_empty() {
            return stream.integer(range.low, range.high);
        }
        let window = whole.around_zero(self.reach);
        let is_echo = self.mode == Mode::Related || (self.echo > 0 && stream.chance(self.echo, 8));
        let echo = is_echo.then(|| self.related(stream, earlier));
        let loose = whole.around_zero(self.reach.saturating_mul(16));
        let value = echo
            .flatten()
            .filter(|&value| loose.contains(value))
            .or_else(|| {
                let mut tries =
                    (0..3).filter_map(|_| self.in_mode(self.mode, stream, window, earlier));
                tries.find(|&value| window.contains(value))
            });
        let value = value.unwrap_or_else(|| uniform(stream, window));
        self.previous = Some(value);
        value * self.unit
    }

    /// May stray outside the window.
    fn in_mode(
        &mut self,
        mode: Mode,
        stream: &mut Stream,
        window: Interval,
        earlier: &[i128],
    ) -> Option<i128> {
        let Interval { low, high } = window;
        let knob = self.knob;
        match mode {
            Mode::Uniform | Mode::Related | Mode::Consecutive => Some(uniform(stream, window)),
            Mode::Few => Some(self.pooled(2 + knob as usize % 3, stream, window, earlier)),
            Mode::Equal if knob < 20 && stream.chance(1, 6) => Some(uniform(stream, window)),
            Mode::Equal => Some(self.pooled(1, stream, window, earlier)),
            Mode::Extremes => match stream.below(if knob < 30 { 12 } else { 8 }) {
                0..3 => Some(high),
                3..6 => Some(low),
                6 => high.checked_sub(1),
                7 => low.checked_add(1),
                _ => Some(window.clamp(stream.integer(-1, 2))),
            },
            Mode::High => high.checked_sub(self.slack(stream, window)),
            Mode::Low => low.checked_add(self.slack(stream, window)),
            Mode::Top => Some(high),
            Mode::Bottom => Some(low),
            Mode::NearEqual => {
                let spread = [1, 1, 2, 3, 5, 10][knob as usize % 6];
                let centre = self.pooled(1, stream, window, earlier);
                centre.checked_add(stream.integer(-spread, spread))
            }
            Mode::Spread => {
                let size = by_digits(stream, 0, window.magnitude());
                Some(signed(size, stream, window))
            }
            Mode::Negative if low < 0 => {
                Some(stream.integer(low, window.clamp(-i128::from(knob < 40))))
            }
            Mode::Negative => Some(uniform(stream, window)),
            Mode::Powers => Some(signed(power(stream, window, knob)?, stream, window)),
            Mode::Primes => Some(signed(self.prime_like(stream, window)?, stream, window)),
            Mode::Residues(modulus) if window.magnitude() > modulus / 2 => {
                Some(signed(residue(stream, window, modulus)?, stream, window))
            }
            Mode::Residues(_) => self.in_mode(Mode::Powers, stream, window, earlier),
            Mode::Multiples => Some(signed(self.multiple(stream, window), stream, window)),
            Mode::Digits => Some(signed(digits(stream, window)?, stream, window)),
            Mode::Sides => side(stream, window, earlier),
            Mode::Progression => self.progress(stream, window),
            Mode::Sparse if stream.chance(1, 2 + knob % 4) => Some(uniform(stream, window)),
            Mode::Sparse => Some(window.clamp(0)),
            Mode::Blend => {
                use Mode::*;
                let mode = *stream.pick(&[Uniform, Uniform, Extremes, Spread, Few, Powers, Sparse]);
                self.in_mode(mode, stream, window, earlier)
            }
        }
    }

    /// How far from a bound: not at all, a step or two, or up to a tenth of the way.
    fn slack(&self, stream: &mut Stream, window: Interval) -> i128 {
        let most = [0, 2, window.count() / 1000, window.count() / 10][self.knob as usize % 4];
        stream.integer(0, most)
    }

    fn pooled(
        &mut self,
        size: usize,
        stream: &mut Stream,
        window: Interval,
        earlier: &[i128],
    ) -> i128 {
        while self.pool.len() < size {
            let value = match stream.below(6) {
                0 | 1 if !earlier.is_empty() => *stream.pick(earlier),
                2 => *stream.pick(&[window.low, window.high, window.high, window.clamp(0)]),
                _ => uniform(stream, window),
            };
            self.pool.push(match window.contains(value) {
                true => value,
                false => uniform(stream, window),
            });
        }
        *stream.pick(&self.pool)
    }

    fn related(&self, stream: &mut Stream, earlier: &[i128]) -> Option<i128> {
        let mut recall = || match self.previous {
            Some(previous) if earlier.is_empty() || stream.chance(1, 3) => Some(previous),
            _ if earlier.is_empty() => None,
            _ => Some(*stream.pick(earlier) / self.unit),
        };
        let (first, second) = (recall()?, recall()?);
        match stream.below(21) {
            0..6 => Some(first),
            6..10 => first.checked_add(*stream.pick(&[-1, 1, -1, 1, -2, 2, -3, 4])),
            10 | 11 => first.checked_add(second),
            12 | 13 => first.checked_sub(self.previous.unwrap_or(second)),
            14 => first.checked_neg(),
            15 => Some(first / 2 + stream.integer(0, 1)),
            16 => first.checked_mul(stream.integer(2, 4)),
            17 => first.checked_mul(second),
            18 => first.checked_div(second),
            19 => stream.pick(&LANDMARKS).checked_sub(first),
            _ => Some(first ^ second),
        }
    }

    /// Large primes are slow to find, so a few are found and kept.
    fn prime_like(&mut self, stream: &mut Stream, window: Interval) -> Option<i128> {
        let most = window.magnitude().min(u64::MAX.into());
        if self.pool.len() == 12 {
            return Some(*stream.pick(&self.pool));
        }
        let prime_below = |limit: i128, stream: &mut Stream| {
            let start = if stream.chance(1, 3) {
                limit
            } else {
                stream.integer(0, limit)
            };
            (2..=start.max(2))
                .rev()
                .find(|&number| is_prime(number as u64))
        };
        let pseudoprimes = &PSEUDOPRIMES[..PSEUDOPRIMES.partition_point(|&it| it <= most)];
        let value = match stream.below(6) {
            5 if !pseudoprimes.is_empty() => *stream.pick(pseudoprimes),
            0 => prime_below(most.isqrt(), stream)?.pow(2),
            1 => prime_below(most.isqrt(), stream)? * prime_below(most.isqrt(), stream)?,
            _ => prime_below(most, stream)?,
        };
        self.pool.push(value);
        Some(value)
    }

    fn multiple(&mut self, stream: &mut Stream, window: Interval) -> i128 {
        let most = window.magnitude().max(2);
        // Any two of these share a factor, though all of them may not.
        if self.knob < 8 {
            return *stream.pick(&[6, 10, 15, 14, 21, 35, 30, 4, 9]);
        }
        if self.knob < 28 {
            let goal = if self.knob < 18 {
                most
            } else {
                by_digits(stream, 1, most)
            };
            let products = std::iter::successors(Some(1i128), |product| {
                product.checked_mul(*stream.pick(&SMALL_PRIMES))
            });
            return products
                .take_while(|&product| product <= goal)
                .last()
                .unwrap_or(1);
        }
        if self.pool.is_empty() {
            self.pool.push(by_digits(stream, 2, (most / 3).max(2)));
        }
        self.pool[0] * stream.integer(0, most / self.pool[0])
    }

    fn progress(&mut self, stream: &mut Stream, window: Interval) -> Option<i128> {
        let previous = self.previous?;
        if self.pool.is_empty() {
            let step = by_digits(stream, 1, (window.count() / 8).max(1));
            self.pool.push(if self.knob < 20 { 1 } else { step });
        }
        match self.knob % 5 {
            0 | 1 => previous.checked_add(self.pool[0]),
            2 => previous.checked_sub(self.pool[0]),
            3 => previous.checked_add(stream.integer(-1, 1)),
            _ => previous
                .checked_mul(2)
                .filter(|&double| window.contains(double))
                .or(Some(1)),
        }
    }
}

fn uniform(stream: &mut Stream, window: Interval) -> i128 {
    stream.integer(window.low, window.high)
}

fn signed(size: i128, stream: &mut Stream, window: Interval) -> i128 {
    let is_negative = window.low < 0 && (window.high <= 0 || stream.chance(1, 2));
    if is_negative { -size } else { size }
}

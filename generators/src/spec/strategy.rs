//! The named strategies, and the rotation in which seeds meet them.
//! Every table here decides what a seed gives, so it is frozen.

use super::analysis::Analysis;
use super::build::{Arrangement, Mode, Shape};

/// A strategy's leanings. Each case picks one entry from each list.
pub struct Style {
    pub name: &'static str,
    pub summary: &'static str,
    pub modes: &'static [Mode],
    pub arrangements: &'static [Arrangement],
    pub magnitudes: &'static [Magnitude],
    pub shapes: &'static [Shape],
    pub densities: &'static [Density],
    pub splits: &'static [Split],
    /// How many variables in 12 go their own way.
    pub strays: u64,
    /// Whether pairs of values are the points of one figure.
    pub draws_figures: bool,
    pub applies: fn(&Analysis) -> bool,
}

/// How far from 0 values go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Magnitude {
    Tiny,
    Modest,
    Wide,
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Density {
    /// About as many edges as vertices.
    Sparse,
    Middling,
    Dense,
    /// As many of both as the size allows.
    Utmost,
}

/// How a large input is divided into tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// As many as fit with each at full size.
    Packed,
    Few,
    Even,
    Many,
    OneHuge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    Smallest,
    /// Sizes between these.
    Between(i128, i128),
    /// Any size from a few hundred up.
    Large,
    Full,
}

use Magnitude::{Modest, Tiny, Wide};
const FULL: Magnitude = Magnitude::Full;
/// The primes that statements ask for answers modulo.
const MODULI: [i128; 2] = [1_000_000_007, 998_244_353];

#[rustfmt::skip]
pub const MIXED: Style = {
    use {Arrangement::*, Mode::*, Shape::*};
    Style {
        name: "mixed",
        summary: "each variable in a style of its own",
        modes: &[
            Uniform, Uniform, Uniform, Uniform, Few, Few, Equal, Extremes, Extremes, High, Low, NearEqual,
            Spread, Negative, Powers, Primes, Multiples, Digits, Progression, Consecutive, Consecutive, Sparse,
            Related, Blend, Blend,
        ],
        arrangements: &[
            AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn, AsDrawn,
            Rising, Falling, NearlySorted, Palindrome, Periodic, Runs, Zigzag, Mountain,
        ],
        magnitudes: &[Tiny, Tiny, Tiny, Tiny, Modest, Wide, FULL, FULL, FULL],
        shapes: &[Random, Random, Random, Deep, Deep, Path, Star, Caterpillar, Binary, Broom, Spider, Hubs],
        densities: &[Density::Sparse, Density::Middling, Density::Middling, Density::Dense, Density::Utmost],
        splits: &[Split::Packed, Split::Packed, Split::Few, Split::Few, Split::Even, Split::Many, Split::OneHuge],
        strays: 12,
        draws_figures: false,
        applies: |_| true,
    }
};

/// For a value on its own: the modes that need no list to show in.
#[rustfmt::skip]
pub const LONE_MODES: [Mode; 16] = {
    use Mode::*;
    [
        Uniform, Uniform, Uniform, Spread, Spread, Extremes, High, Low, Powers, Powers, Powers, Primes, Multiples,
        Digits, Residues(MODULI[0]), Residues(MODULI[1]),
    ]
};

pub const RANDOM: Style = Style {
    name: "random",
    summary: "uniform values, at every scale",
    modes: &[Mode::Uniform],
    arrangements: &[Arrangement::AsDrawn],
    magnitudes: &[Tiny, Tiny, Modest, Modest, Wide, FULL, FULL],
    shapes: &[Shape::Random, Shape::Deep],
    strays: 1,
    ..MIXED
};

const SMALL: Style = Style {
    name: "small",
    summary: "values near 0, so that they collide",
    magnitudes: &[Tiny],
    ..RANDOM
};

const TIES: Style = Style {
    name: "ties",
    summary: "few different values, or all equal",
    modes: &[Mode::Few, Mode::Few, Mode::Few, Mode::Equal, Mode::Sparse],
    strays: 3,
    ..MIXED
};

const EXTREMES: Style = Style {
    name: "extremes",
    summary: "values at and next to their bounds, for overflow",
    modes: &[
        Mode::Extremes,
        Mode::Extremes,
        Mode::High,
        Mode::High,
        Mode::Low,
    ],
    magnitudes: &[FULL],
    strays: 3,
    ..MIXED
};

const NEAR_EQUAL: Style = Style {
    name: "near-equal",
    summary: "values that differ by little, or follow from earlier ones",
    modes: &[
        Mode::NearEqual,
        Mode::NearEqual,
        Mode::Related,
        Mode::Related,
        Mode::Consecutive,
    ],
    strays: 2,
    ..MIXED
};

const NEGATIVE: Style = Style {
    name: "negative",
    summary: "no value above 0",
    modes: &[Mode::Negative],
    strays: 2,
    applies: |analysis| analysis.traits.iter().any(|traits| traits.range.low < 0),
    ..MIXED
};

const ARITHMETIC: Style = Style {
    name: "arithmetic",
    summary: "powers, squares, primes, multiples, residues and patterns of digits",
    modes: &[
        Mode::Powers,
        Mode::Powers,
        Mode::Primes,
        Mode::Multiples,
        Mode::Digits,
        Mode::Progression,
        Mode::Sides,
        Mode::Residues(MODULI[0]),
        Mode::Residues(MODULI[1]),
    ],
    magnitudes: &[Tiny, Modest, Modest, Wide, FULL, FULL, FULL],
    strays: 2,
    ..MIXED
};

const SORTED: Style = Style {
    name: "sorted",
    summary: "rising, falling and nearly sorted lists",
    arrangements: &[
        Arrangement::Rising,
        Arrangement::Falling,
        Arrangement::NearlySorted,
    ],
    applies: Analysis::has_lists,
    ..RANDOM
};

#[rustfmt::skip]
const PATTERNS: Style = Style {
    name: "patterns",
    summary: "palindromes, periods, runs and zigzags; stripes and corridors in grids",
    modes: &[Mode::Uniform, Mode::Few],
    arrangements: &[
        Arrangement::Palindrome, Arrangement::Periodic, Arrangement::Periodic, Arrangement::Runs,
        Arrangement::Zigzag, Arrangement::Mountain, Arrangement::SelfSimilar,
    ],
    strays: 2,
    applies: Analysis::has_lists,
    ..MIXED
};

const PATH: Style = Style {
    name: "path",
    summary: "trees and graphs as deep as can be",
    shapes: &[Shape::Path],
    densities: &[Density::Sparse],
    splits: &[Split::Packed],
    applies: Analysis::has_graph,
    ..MIXED
};

const STAR: Style = Style {
    name: "star",
    summary: "one vertex next to all the others",
    shapes: &[Shape::Star],
    ..PATH
};

const CATERPILLAR: Style = Style {
    name: "caterpillar",
    summary: "a long path with many leaves",
    shapes: &[Shape::Caterpillar, Shape::Broom],
    ..PATH
};

const DENSE: Style = Style {
    name: "dense",
    summary: "graphs with as many edges as their vertices allow",
    densities: &[Density::Dense],
    applies: |analysis| {
        let mut graphs = analysis.spec.repeats().filter_map(|repeat| repeat.graph());
        graphs.any(|graph| !graph.rules.tree)
    },
    ..MIXED
};

pub const POINTS: Style = Style {
    name: "points",
    summary: "points on or only just off a line, on a lattice or a circle, or all on their hull",
    draws_figures: true,
    applies: Analysis::has_points,
    ..MIXED
};

const MANY_TESTS: Style = Style {
    name: "many-tests",
    summary: "as many small tests as the size allows",
    splits: &[Split::Many],
    applies: Analysis::has_tests,
    ..MIXED
};

pub const MIN: Style = Style {
    name: "min",
    summary: "every size and value at its lower bound",
    modes: &[Mode::Bottom],
    magnitudes: &[FULL],
    strays: 0,
    ..RANDOM
};

pub const MAX: Style = Style {
    name: "max",
    summary: "every size and value at its upper bound",
    modes: &[Mode::Top],
    shapes: &[Shape::Path, Shape::Deep],
    densities: &[Density::Utmost],
    splits: &[Split::Packed],
    ..MIN
};

const MAX_TOTAL: Style = Style {
    name: "max-total",
    summary: "the most tests, with every sum at its limit",
    splits: &[Split::Even],
    applies: |analysis| analysis.has_tests() && !analysis.spec.sums.is_empty(),
    ..MAX
};

/// For whatever a hostile plan leaves open. It is in no list of styles.
pub const HOSTILE: Style = Style {
    name: "hostile",
    modes: &[Mode::Uniform],
    shapes: &[Shape::Random],
    ..MAX
};

impl Style {
    /// Whether every size and value is to be at a bound.
    pub fn is_rigid(&self) -> bool {
        self.strays == 0
    }
}

/// In order of their worth as large tests. A later release may add to this list.
#[rustfmt::skip]
pub const STYLES: [&Style; 19] = [
    &MAX, &RANDOM, &MIN, &PATH, &MANY_TESTS, &MAX_TOTAL, &EXTREMES, &STAR, &SORTED, &TIES, &DENSE,
    &NEGATIVE, &POINTS, &PATTERNS, &CATERPILLAR, &SMALL, &ARITHMETIC, &NEAR_EQUAL, &MIXED,
];

/// By seed. A style that does not apply gives way to `points` on odd turns, else to `mixed`.
#[rustfmt::skip]
pub const ROTATION: [&Style; 24] = [
    &SMALL, &RANDOM, &EXTREMES, &TIES, &MIXED, &ARITHMETIC, &SMALL, &PATH, &NEGATIVE, &PATTERNS, &RANDOM,
    &NEAR_EQUAL, &SMALL, &SORTED, &STAR, &EXTREMES, &MIXED, &DENSE, &RANDOM, &ARITHMETIC, &SMALL,
    &MANY_TESTS, &NEAR_EQUAL, &CATERPILLAR,
];

/// By turn, for the seeds of the full tier.
#[rustfmt::skip]
pub const FULL_ROTATION: [&Style; 16] = [
    &MAX, &RANDOM, &PATH, &SORTED, &EXTREMES, &MANY_TESTS, &TIES, &STAR, &MAX, &PATTERNS, &DENSE,
    &NEGATIVE, &RANDOM, &CATERPILLAR, &SMALL, &MIXED,
];

const fn size(size: i128) -> Tier {
    Tier::Between(size, size)
}

/// By seed. Its length is prime, so every style meets every tier.
#[rustfmt::skip]
pub const TIERS: [Tier; 47] = [
    size(3), size(4), size(5), size(2), size(6), size(4), size(3), size(7), size(5), size(1),
    Tier::Between(9, 12), size(4), size(6), size(3), size(8), size(5), Tier::Between(30, 120), size(2),
    size(4), size(6), size(5), size(7), Tier::Between(13, 20), size(3), size(5), size(4), size(8),
    size(6), Tier::Large, size(2), size(5), size(7), size(4), Tier::Between(9, 12), size(3), size(6),
    size(5), Tier::Between(17, 40), size(4), size(8), size(6), Tier::Between(100, 400), size(3), size(5),
    size(7), size(4), Tier::Full,
];

//! What to try for `lights`.

mod design;
mod shrink;
mod strategies;

use std::ops::RangeInclusive;

use whittle_checkers::builtin::lights::{Grid, Lights, SINGULAR_SIZES};

use crate::Refusal;
use crate::builtin::enumerate::{Listing, by_size};
use crate::builtin::rotation::{Rotation, Tier};
use crate::builtin::{Builtin, Generator};

impl Builtin for Lights {
    const NAME: &str = "lights";
    const GENERATORS: &[Generator<Self>] = strategies::ALL;
    const ROTATION: Rotation = Rotation {
        strategies: &[
            "solvable",
            "press-shapes",
            "near-miss",
            "sparse",
            "unsolvable",
            "most-presses",
            "first-row",
            "light-shapes",
            "many-solutions",
            "press-shapes",
            "near-miss",
            "first-row",
            "random",
        ],
        tiers: &[
            Tier::Lowest(2),
            Tier::Among(&SINGULAR_SIZES),
            Tier::Lowest(5),
            Tier::Largest,
            Tier::Among(&[4, 5]),
            Tier::Uniform,
            Tier::Among(&[4, 5, 9]),
            Tier::NextToLargest,
            Tier::Among(&[4, 5]),
            Tier::Among(&SINGULAR_SIZES),
            Tier::Uniform,
        ],
    };
    const EXHAUSTIVE_SIZES: RangeInclusive<u64> = 1..=3;

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Listing<Self>, Refusal> {
        let count = |side| (1, 4, (side * side) as u32);
        by_size(sizes, "pairs of grids", count, |side, index| Lights {
            from: numbered_grid(side, index >> (side * side)),
            to: numbered_grid(side, index),
        })
    }
}

/// The grid that the low bits of `number` spell.
fn numbered_grid(side: usize, number: u64) -> Grid {
    Grid::from_fn(side, |row, column| number >> (row * side + column) & 1 == 1)
}

//! What to try for `lights`.

mod design;
mod shrink;
mod strategies;

use std::ops::RangeInclusive;

use whittle_checkers::builtin::lights::{Grid, Lights, SINGULAR_SIZES};

use crate::builtin::design::{Goal, Wish};
use crate::builtin::enumerate::{self, Numbering};
use crate::builtin::passes::Shrinker;
use crate::builtin::rotation::{Rotation, Tier};
use crate::builtin::{Builtin, Generator};
use crate::{Enumeration, Refusal, Stopped, Stream};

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

    /// Lit cells in all, then in A.
    type Clutter = (usize, usize);

    fn clutter(&self) -> Self::Clutter {
        (self.from.count() + self.to.count(), self.from.count())
    }

    fn shrink(gate: &mut Shrinker<Self>) -> Result<(), Stopped> {
        shrink::round(gate)
    }

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Box<dyn Enumeration>, Refusal> {
        let numbering = Numbering {
            noun: "pairs of grids",
            count: |side| (1, 4, (side * side) as u32),
            input: |side, index| Lights {
                from: numbered_grid(side, index >> (side * side)),
                to: numbered_grid(side, index),
            },
        };
        enumerate::by_size(numbering, sizes)
    }

    fn wishes(_: &mut Stream) -> Vec<Wish<Self>> {
        design::wishes()
    }

    fn goals() -> Vec<Goal> {
        design::goals()
    }

    fn reached(&self) -> Vec<String> {
        design::reached(self)
    }
}

/// The grid that the low bits of `number` spell.
fn numbered_grid(side: usize, number: u64) -> Grid {
    Grid::from_fn(side, |row, column| number >> (row * side + column) & 1 == 1)
}

fn is_singular(side: usize) -> bool {
    SINGULAR_SIZES.contains(&(side as u64))
}

//! What to try for `tomek`.

mod boards;
mod design;
mod enumerate;
mod shrink;
mod strategies;

use std::ops::RangeInclusive;

use whittle_checkers::builtin::tomek::Boards;

use crate::Refusal;
use crate::builtin::enumerate::Listing;
use crate::builtin::rotation::{Rotation, Tier};
use crate::builtin::{Builtin, Generator};

impl Builtin for Boards {
    const NAME: &str = "tomek";
    const GENERATORS: &[Generator<Self>] = strategies::ALL;
    const ROTATION: Rotation = Rotation {
        strategies: &[
            "mixed",
            "win-classes",
            "draws",
            "sequels",
            "near-miss",
            "late",
            "double-wins",
            "plain-draws",
            "played",
            "openings",
            "lopsided",
        ],
        // A file of 1000 boards costs little more to run than one board, so large ones come often.
        tiers: &[
            Tier::Lowest(3),
            Tier::Largest,
            Tier::Lowest(10),
            Tier::AnyMagnitude,
            Tier::Lowest(10),
            Tier::Uniform,
            Tier::Among(&[1, 2, 10, 100, 999]),
        ],
    };
    const EXHAUSTIVE_SIZES: RangeInclusive<u64> = 1..=1000;

    fn split(&self) -> Option<Vec<Self>> {
        Some(self.0.iter().map(|&board| Self(vec![board])).collect())
    }

    fn join(inputs: Vec<Self>) -> Option<Self> {
        Some(Self(inputs.into_iter().flat_map(|input| input.0).collect()))
    }

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Listing<Self>, Refusal> {
        Ok(enumerate::every_board(*sizes.end()))
    }
}

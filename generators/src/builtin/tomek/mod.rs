//! What to try for `tomek`.

mod boards;
mod design;
mod enumerate;
mod shrink;
mod strategies;

use std::ops::RangeInclusive;

use whittle_checkers::builtin::tomek::Boards;

use crate::builtin::design::{Goal, Wish};
use crate::builtin::passes::Shrinker;
use crate::builtin::rotation::{Rotation, Tier};
use crate::builtin::{Builtin, Generator};
use crate::{Enumeration, Refusal, Stopped, Stream};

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

    /// Marks in all, the T included; then Ts.
    type Clutter = (u32, u32);

    fn clutter(&self) -> Self::Clutter {
        let marks = self.0.iter().map(|board| board.taken().count_ones());
        let ts = self.0.iter().map(|board| board.t.count_ones());
        (marks.sum(), ts.sum())
    }

    fn is_legal(&self) -> bool {
        self.0.iter().all(|board| board.is_legal())
    }

    fn split(&self) -> Option<Vec<Self>> {
        Some(self.0.iter().map(|&board| Self(vec![board])).collect())
    }

    fn join(inputs: Vec<Self>) -> Option<Self> {
        Some(Self(inputs.into_iter().flat_map(|input| input.0).collect()))
    }

    fn shrink(gate: &mut Shrinker<Self>) -> Result<(), Stopped> {
        shrink::round(gate)
    }

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Box<dyn Enumeration>, Refusal> {
        Ok(Box::new(enumerate::EveryBoard::new(*sizes.end())))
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

//! What to try for `colour`. Its size is its whole input, so a strategy is just a set of sizes.

use std::ops::RangeInclusive;

use whittle_checkers::builtin::Input;
use whittle_checkers::builtin::colour::{PERIOD, Position};

use crate::builtin::design::{Design, Wish, topic, wish};
use crate::builtin::enumerate::Listing;
use crate::builtin::passes::{Shrink, Shrinker, bisect};
use crate::builtin::rotation::{Rotation, Sizes, Tier};
use crate::builtin::{Builtin, Generator, strategy};
use crate::problem::with_commas;
use crate::{Coverage, Refusal, Stopped, Stream};

const MAX: u64 = Position::MAX_SIZE;
/// After this many letters, colours that wrongly run on across copies repeat too.
const LONG_PERIOD: u64 = 4 * PERIOD;
const LAST_COPY: u64 = MAX - MAX % PERIOD;

const BOUNDS: &[u64] = &[
    1,
    2,
    38,
    39,
    40,
    999_999,
    1_000_000,
    LAST_COPY - 1,
    LAST_COPY,
    MAX - 1,
    MAX,
];

/// Each power of two from 4, with its neighbours.
fn near_power(index: u64) -> u64 {
    (4 << (index / 3).min(60)) + index % 3 - 1
}

/// The last letter of each copy, and the first two of the next.
fn near_seam(index: u64) -> u64 {
    (index / 3 + 1) * PERIOD + index % 3 - 1
}

const fn among(name: &'static str, summary: &'static str, sizes: Sizes) -> Generator<Position> {
    strategy(name, summary, |_, k| Position(k as u64)).at(sizes)
}

impl Builtin for Position {
    const NAME: &str = "colour";
    const GENERATORS: &[Generator<Self>] = &[
        among(
            "random",
            "any k, of every order of magnitude",
            Sizes::From(1),
        ),
        among(
            "seams",
            "the last letter of a copy, or one of the first two",
            Sizes::Sequence(near_seam, "within 1 of a multiple of 39, from 38 on"),
        ),
        among(
            "bounds",
            "the bounds of k and of the subtasks, and the first and last seam",
            Sizes::Only(BOUNDS),
        ),
        among(
            "powers",
            "next to a power of two, where narrow integers and floats give out",
            Sizes::Sequence(near_power, "within 1 of a power of two, from 3 on"),
        ),
    ];
    const ROTATION: Rotation = Rotation {
        strategies: &["random", "seams", "random", "bounds", "random", "powers"],
        tiers: &[
            Tier::Lowest(PERIOD),
            Tier::Uniform,
            Tier::AnyMagnitude,
            Tier::Lowest(LONG_PERIOD + PERIOD),
            Tier::Largest,
            Tier::Lowest(2 * PERIOD),
            Tier::Lowest(12),
        ],
    };
    const EXHAUSTIVE_SIZES: RangeInclusive<u64> = 1..=100_000;

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Listing<Self>, Refusal> {
        const REACH: u64 = 100_000_000;
        let (first, last) = sizes.into_inner();
        let count = last - first + 1;
        if count > REACH {
            return Err(Refusal(format!(
                "{} values of k are too many to try; give --size a range of at most {}",
                with_commas(count),
                with_commas(REACH)
            )));
        }
        Ok(Listing {
            count,
            input: Box::new(move |index| Self(first + index)),
            description: format!(
                "every k from {} to {}",
                with_commas(first),
                with_commas(last)
            ),
        })
    }
}

impl Shrink for Position {
    type Clutter = ();

    fn clutter(&self) {}

    fn round(gate: &mut Shrinker<Self>) -> Result<(), Stopped> {
        if !gate.is_coarse() {
            try_landmarks(gate)?;
        }
        // Whole periods go first, so that a fault at one letter stays in view.
        for step in [LONG_PERIOD, 1] {
            let k = gate.best().0;
            bisect(gate, (k / step) as usize, |steps| {
                Self(steps as u64 * step + k % step)
            })?;
        }
        let k = gate.best().0;
        let reach = if k <= 2 * LONG_PERIOD { k } else { PERIOD };
        if !gate.is_coarse() {
            gate.offer_first((k - reach..k).map(Self))?;
        }
        Ok(())
    }
}

impl Design for Position {
    fn wishes(stream: &mut Stream) -> Vec<Wish<Self>> {
        let landmarks = [
            ("bounds", MAX),
            ("bounds", 38),
            ("bounds", 1_000_000),
            ("bounds", 39),
            ("bounds", 1),
            ("powers", (1 << 24) + 1),
            ("bounds", MAX - 1),
            ("bounds", 2),
            ("seams", 40),
            ("seams", LAST_COPY - 1),
            ("seams", LAST_COPY),
            ("powers", 1 << 16),
            ("seams", 2 * PERIOD),
            ("seams", LONG_PERIOD),
            ("seams", LONG_PERIOD - 1),
            ("powers", 1 << 15),
        ];
        // Then each letter that is still missing, in turn within each subtask.
        let is_missing = |&offset: &u64| landmarks.iter().all(|(_, k)| k % PERIOD != offset);
        let offsets = stream.shuffled((0..PERIOD).filter(is_missing));
        let copies = [MAX / PERIOD, 1_000_000 / PERIOD, MAX / PERIOD, 8, 1];
        let letters = offsets.into_iter().zip(copies.into_iter().cycle());
        let letters =
            letters.map(|(offset, copies)| ("random", stream.below(copies) * PERIOD + offset));
        let tests = landmarks.into_iter().chain(letters);
        tests.map(|(strategy, k)| wish(strategy, k)).collect()
    }

    fn goals(&self) -> Vec<Coverage> {
        let letter = |at| (format!("k mod {PERIOD} = {at}"), self.0 % PERIOD == at);
        topic("Letters", (0..PERIOD).map(letter))
    }
}

/// The same letter in the first copies, all of the first two, and where number types end.
fn try_landmarks(gate: &mut Shrinker<Position>) -> Result<(), Stopped> {
    let k = gate.best().0;
    let same_letter = (0..5).map(|copy| copy * PERIOD + k % PERIOD);
    let powers = (7..30).flat_map(|bits| [1 << bits, (1 << bits) + 1]);
    let landmarks = same_letter.chain(1..=2 * PERIOD).chain(powers);
    gate.offer_first(landmarks.map(Position)).map(drop)
}

//! What to try for `maze`.

mod design;
mod floors;
mod papers;
mod rebuild;
mod shrink;
mod strategies;

use std::ops::RangeInclusive;

use whittle_checkers::builtin::maze::{Cell, Maze, Paper};

use crate::builtin::design::{Goal, Wish};
use crate::builtin::enumerate::{self, Numbering};
use crate::builtin::passes::Shrinker;
use crate::builtin::rotation::{Rotation, Tier};
use crate::builtin::{Builtin, Generator};
use crate::{Enumeration, Refusal, Stopped, Stream};

/// What a cell other than the start can be: a wall, empty, or a paper.
const CELL_KINDS: u64 = 2 + Paper::KINDS as u64;

impl Builtin for Maze {
    const NAME: &str = "maze";
    const GENERATORS: &[Generator<Self>] = strategies::ALL;
    const ROTATION: Rotation = Rotation {
        strategies: &[
            "room",
            "corridor",
            "planted",
            "dense",
            "near-miss",
            "perfect",
            "zigzag",
            "all-papers",
            "random",
            "late-win",
            "dead-ends",
            "walled-in",
            "perfect",
            "carpet",
            "planted",
            "bare",
        ],
        tiers: &[
            Tier::Lowest(2),
            Tier::Lowest(5),
            Tier::Largest,
            Tier::Lowest(3),
            Tier::AnyMagnitude,
            Tier::Lowest(4),
            Tier::Uniform,
        ],
    };
    const EXHAUSTIVE_SIZES: RangeInclusive<u64> = 3..=4;

    /// Papers, then empty cells.
    type Clutter = (usize, usize);

    fn clutter(&self) -> Self::Clutter {
        (self.papers().len(), self.places_of(Cell::Empty).len())
    }

    fn shrink(gate: &mut Shrinker<Self>) -> Result<(), Stopped> {
        shrink::round(gate)
    }

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Box<dyn Enumeration>, Refusal> {
        let numbering = Numbering {
            noun: "mazes",
            count: |side| {
                let cells = (side - 2).pow(2);
                (cells, CELL_KINDS, cells as u32 - 1)
            },
            input: numbered_maze,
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

/// The lowest digit of `number` places the start, and the others fill the rest.
fn numbered_maze(side: usize, mut number: u64) -> Maze {
    let mut next_digit = |base: u64| {
        let digit = number % base;
        number /= base;
        digit as usize
    };
    let mut maze = Maze::filled(side, Cell::Start);
    let mut places: Vec<_> = maze.inside().collect();
    places.remove(next_digit(places.len() as u64));
    for place in places {
        maze[place] = match next_digit(CELL_KINDS) {
            0 => Cell::Wall,
            1 => Cell::Empty,
            digit => Cell::Paper(Paper::of_kind(digit - 2)),
        };
    }
    maze
}

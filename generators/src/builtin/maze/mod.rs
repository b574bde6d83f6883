//! What to try for `maze`.

mod design;
mod floors;
mod papers;
mod rebuild;
mod shrink;
mod strategies;

use std::ops::RangeInclusive;

use whittle_checkers::builtin::maze::{Cell, Maze, Paper};

use crate::Refusal;
use crate::builtin::enumerate::{Listing, by_size};
use crate::builtin::rotation::{Rotation, Tier};
use crate::builtin::{Builtin, Generator};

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

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Listing<Self>, Refusal> {
        let count = |side: u64| {
            let cells = (side - 2).pow(2);
            (cells, CELL_KINDS, cells as u32 - 1)
        };
        by_size(sizes, "mazes", count, numbered_maze)
    }
}

/// The lowest digit of `number` places the start, and the others fill the rest.
fn numbered_maze(side: usize, mut number: u64) -> Maze {
    let mut next_digit = |base: u64| {
        let digit = number % base;
        number /= base;
        digit as usize
    };
    let room = (side - 2).pow(2);
    let start = next_digit(room as u64);
    let mut cells = Vec::from_iter((1..room).map(|_| match next_digit(CELL_KINDS) {
        0 => Cell::Wall,
        1 => Cell::Empty,
        digit => Cell::Paper(Paper::of_kind(digit - 2)),
    }));
    cells.insert(start, Cell::Start);
    Maze::around(side, cells)
}

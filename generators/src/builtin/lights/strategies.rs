use whittle_checkers::builtin::lights::{Grid, Lights, SINGULAR_SIZES, Solver};

use crate::Stream;
use crate::builtin::rotation::Sizes;
use crate::builtin::{Generator, strategy};

pub(super) const ALL: &[Generator<Lights>] = &[
    strategy("random", "two unrelated grids", |stream, side| Lights {
        from: noise(stream, side, 4),
        to: noise(stream, side, 4),
    }),
    strategy("solvable", "B is A after random presses", |stream, side| {
        let eighths = *stream.pick(&[2, 4, 4, 4, 7]);
        pair(noise(stream, side, eighths).effect(), stream)
    }),
    strategy("unsolvable", "a random pair with the answer -1", unsolvable)
        .at(Sizes::Only(&SINGULAR_SIZES)),
    strategy(
        "sparse",
        "one to four presses, often on an edge or in a corner",
        |stream, side| {
            let count = stream.between(1, 4);
            let cells: Vec<_> = (0..count).map(|_| edgy_cell(stream, side)).collect();
            pair(Grid::empty(side).flipped(&cells).effect(), stream)
        },
    ),
    strategy(
        "first-row",
        "any first row of presses and few others, so that just one solution is best",
        |stream, side| {
            let presses = Grid::from_fn(side, |row, _| {
                stream.chance(1, if row == 0 { 2 } else { 12 })
            });
            pair(presses.effect(), stream)
        },
    ),
    strategy(
        "press-shapes",
        "the presses form a shape: nothing, everything, a row, an edge, a corner",
        |stream, side| pair(shape(stream, side).effect(), stream),
    ),
    strategy(
        "light-shapes",
        "the lights that must change form such a shape",
        |stream, side| pair(shape(stream, side), stream),
    ),
    strategy(
        "near-miss",
        "unsolvable by one cell, mostly in the last row or on another edge",
        near_miss,
    )
    .at(Sizes::Only(&SINGULAR_SIZES)),
    strategy(
        "many-solutions",
        "the best solution ties with another, or only just beats it",
        many_solutions,
    )
    .at(Sizes::Only(&SINGULAR_SIZES)),
    strategy(
        "most-presses",
        "a very large answer: every cell, where the solution is unique",
        |stream, side| pair(stubborn_presses(stream, side).effect(), stream),
    ),
];

/// Two grids that differ in `changes`. Now and then one of them is all off or all on.
fn pair(changes: Grid, stream: &mut Stream) -> Lights {
    let eighths = *stream.pick(&[0, 0, 8, 4, 4, 4, 4, 4]);
    let base = noise(stream, changes.side(), eighths);
    let (from, to) = if stream.chance(1, 2) {
        (base, base ^ changes)
    } else {
        (base ^ changes, base)
    };
    Lights { from, to }
}

/// About `eighths` of every eight cells are on.
fn noise(stream: &mut Stream, side: usize, eighths: u64) -> Grid {
    Grid::from_fn(side, |_, _| stream.chance(eighths, 8))
}

fn edgy_cell(stream: &mut Stream, side: usize) -> (usize, usize) {
    let mut coordinate = || match stream.below(4) {
        0 => 0,
        1 => side - 1,
        _ => stream.index(side),
    };
    (coordinate(), coordinate())
}

fn shape(stream: &mut Stream, side: usize) -> Grid {
    let last = side - 1;
    let (some_row, some_column) = edgy_cell(stream, side);
    let corner = (*stream.pick(&[0, last]), *stream.pick(&[0, last]));
    let kind = stream.below(16);
    Grid::from_fn(side, |row, column| match kind {
        0 | 1 => false,
        2 | 3 => true,
        // Solutions try every first row, so its extremes matter most.
        4 | 5 => row == 0,
        6 => row == 0 || stream.chance(1, 8),
        7 => row > 0 && stream.chance(1, 4),
        8 => row == last,
        9 => row == some_row,
        10 => column == some_column,
        11 => (row, column) == corner,
        12 => (row, column) != (some_row, some_column),
        13 => row == 0 || column == 0 || row == last || column == last,
        14 => row == column.abs_diff(corner.1),
        _ => (row + column + some_row) % 2 == 0,
    })
}

fn unsolvable(stream: &mut Stream, side: usize) -> Lights {
    let solver = Solver::new(side);
    loop {
        let changes = noise(stream, side, 4);
        if !solver.can_make(&changes) {
            return pair(changes, stream);
        }
    }
}

/// Chasing the lights down leaves just the spoiled cell wrong, if it is in the last row.
/// That catches a final check which skips one column.
fn near_miss(stream: &mut Stream, side: usize) -> Lights {
    let solver = Solver::new(side);
    let eighths = *stream.pick(&[0, 1, 4, 4]);
    let solvable = noise(stream, side, eighths).effect();
    loop {
        let (row, column) = edgy_cell(stream, side);
        let row = if stream.chance(1, 2) { side - 1 } else { row };
        let changes = solvable.flipped(&[(row, column)]);
        if !solver.can_make(&changes) {
            return pair(changes, stream);
        }
    }
}

/// Pressing half of a quiet pattern does the same as pressing its other half.
fn many_solutions(stream: &mut Stream, side: usize) -> Lights {
    let patterns: Vec<_> = Solver::new(side).quiet_patterns().skip(1).collect();
    let mut cells = stream.pick(&patterns).cells();
    stream.shuffle(&mut cells);
    cells.truncate(cells.len() / 2 - usize::from(stream.chance(2, 3)));
    pair(Grid::empty(side).flipped(&cells).effect(), stream)
}

/// Climbs towards presses that no quiet pattern can make fewer.
fn stubborn_presses(stream: &mut Stream, side: usize) -> Grid {
    let patterns: Vec<_> = Solver::new(side).quiet_patterns().collect();
    // A cell in no quiet pattern is pressed in every solution or in none: so press it.
    let is_forced = |row, column| patterns.iter().all(|quiet| !quiet.is_on(row, column));
    let mut presses = Grid::from_fn(side, |row, column| {
        is_forced(row, column) || stream.chance(1, 2)
    });
    if patterns.len() == 1 {
        return presses;
    }
    let mut counts: Vec<_> = patterns
        .iter()
        .map(|&quiet| (quiet ^ presses).count())
        .collect();
    // Lower is better. The counts have a fixed sum, so evening them out raises the least.
    let unevenness = |counts: &[usize]| -> usize {
        let shortfalls = counts
            .iter()
            .map(|count| (side * side / 2 + side).saturating_sub(*count));
        shortfalls.map(|shortfall| shortfall.pow(4)).sum()
    };
    let mut best = unevenness(&counts);
    for _ in 0..2 * side * side {
        let (row, column) = (stream.index(side), stream.index(side));
        let is_pressed = presses.is_on(row, column);
        let after_flip =
            |(quiet, &count): (&Grid, &usize)| match quiet.is_on(row, column) == is_pressed {
                true => count + 1,
                false => count - 1,
            };
        let flipped: Vec<_> = patterns.iter().zip(&counts).map(after_flip).collect();
        let score = unevenness(&flipped);
        if score <= best {
            (presses, counts, best) = (presses.flipped(&[(row, column)]), flipped, score);
        }
    }
    presses
}

use whittle_checkers::builtin::lights::{Grid, Lights, SINGULAR_SIZES};

use super::numbered_grid;
use crate::Stopped;
use crate::builtin::passes::{Shrink, Shrinker, fresh, thin_out};

/// Weighted towards solvable pairs, whose answers tell the most.
const PROBES: &[&str] = &[
    "solvable",
    "most-presses",
    "near-miss",
    "first-row",
    "press-shapes",
    "many-solutions",
    "sparse",
    "unsolvable",
];

impl Shrink for Lights {
    /// Lit cells in all, then in A.
    type Clutter = (usize, usize);

    fn clutter(&self) -> Self::Clutter {
        (self.from.count() + self.to.count(), self.from.count())
    }

    fn round(gate: &mut Shrinker<Self>) -> Result<(), Stopped> {
        try_smaller_sizes(gate, false)?;
        if gate.is_coarse() {
            return clear_one_grid(gate);
        }
        try_smaller_sizes(gate, true)?;
        clear_one_grid(gate)?;
        gate.offer_first(plainest_pairs(gate.best()))?;
        // At a singular size nearly any light that goes makes the pair unsolvable; a press can go safely.
        thin_out(gate, press_cells, |lights, cells| {
            let undone = Grid::empty(lights.side()).flipped(cells).effect();
            with_changes(lights, lights.changes() ^ undone)
        })?;
        put_out_lights(gate)
    }
}

/// Faults do not grow steadily with N, so every smaller size gets its turn, the least first.
fn try_smaller_sizes(gate: &mut Shrinker<Lights>, is_thorough: bool) -> Result<(), Stopped> {
    let best = *gate.best();
    let candidates = (1..best.side()).flat_map(|side| {
        let is_promising = SINGULAR_SIZES.contains(&(side as u64)) || side + 1 == best.side();
        let probes = match side {
            _ if !is_thorough => 3,
            4 if best.side() == 5 => 100,
            4 | 5 => 24,
            _ if is_promising => 12,
            _ => 3,
        };
        let mut pairs = if is_promising {
            crops(&best, side)
        } else {
            Vec::new()
        };
        if is_thorough {
            pairs.extend(tiny_pairs(side));
        }
        pairs.into_iter().chain(fresh(PROBES, side).take(probes))
    });
    gate.offer_first(candidates).map(drop)
}

/// The same grids, and the same presses, cut down from two opposite corners.
fn crops(lights: &Lights, side: usize) -> Vec<Lights> {
    let presses = lights.fewest_presses();
    let mut crops = Vec::new();
    for skip in [0, lights.side() - side] {
        let crop =
            |grid: Grid| Grid::from_fn(side, |row, column| grid.is_on(row + skip, column + skip));
        let (from, to) = (crop(lights.from), crop(lights.to));
        crops.extend(presses.map(|presses| Lights {
            from,
            to: from ^ crop(presses).effect(),
        }));
        crops.push(Lights { from, to });
    }
    crops
}

/// Every input at N = 1, every difference at N = 2, and every first row of presses at N = 3 and 4.
fn tiny_pairs(side: usize) -> Vec<Lights> {
    let pair = |from, to| Lights { from, to };
    let grid = |number| numbered_grid(side, number);
    match side {
        1 => (0..4)
            .map(|both| pair(grid(both >> 1), grid(both)))
            .collect(),
        2 => (0..16).map(|to| pair(grid(0), grid(to))).collect(),
        3 | 4 => (0..1 << side)
            .map(|first_row| pair(grid(0), grid(first_row).effect()))
            .collect(),
        _ => Vec::new(),
    }
}

/// Only the difference between the grids should matter.
fn clear_one_grid(gate: &mut Shrinker<Lights>) -> Result<(), Stopped> {
    let (dark, changes) = (Grid::empty(gate.best().side()), gate.best().changes());
    let pairs = [(dark, dark), (dark, changes), (changes, dark)];
    gate.offer_first(pairs.map(|(from, to)| Lights { from, to }))
        .map(drop)
}

/// Pairs that thinning seldom finds: one light or one press in a corner, and the
/// same first row of presses with everything else chased into the last row.
fn plainest_pairs(lights: &Lights) -> Vec<Lights> {
    let (side, last) = (lights.side(), lights.side() - 1);
    let corners = [(0, 0), (0, last), (last, 0), (last, last)];
    let corners = corners.map(|corner| Grid::empty(side).flipped(&[corner]));
    let mut changes = corners.to_vec();
    changes.extend(corners.map(|press| press.effect()));
    let first_row = press_cells(lights).into_iter().filter(|&(row, _)| row == 0);
    let first_row = Grid::empty(side).flipped(&first_row.collect::<Vec<_>>());
    changes.extend([
        first_row.effect(),
        chased_down(first_row.effect()),
        chased_down(lights.changes()),
    ]);
    changes.sort_by_key(Grid::count);
    changes
        .into_iter()
        .map(|changes| with_changes(lights, changes))
        .collect()
}

/// Presses under every light but those of the last row. The pair stays solvable, or unsolvable.
fn chased_down(mut changes: Grid) -> Grid {
    let side = changes.side();
    for lit_row in 0..side - 1 {
        let under = Grid::from_fn(side, |row, column| {
            row == lit_row + 1 && changes.is_on(lit_row, column)
        });
        changes = changes ^ under.effect();
    }
    changes
}

fn press_cells(lights: &Lights) -> Vec<(usize, usize)> {
    let presses = lights.fewest_presses();
    presses.map(|presses| presses.cells()).unwrap_or_default()
}

/// Keeps the darker grid, and makes the other differ from it in `changes`.
fn with_changes(lights: &Lights, changes: Grid) -> Lights {
    let Lights { mut from, mut to } = *lights;
    if from.count() <= to.count() {
        to = from ^ changes;
    } else {
        from = to ^ changes;
    }
    Lights { from, to }
}

/// In both grids at once, then in A alone, then in B alone.
fn put_out_lights(gate: &mut Shrinker<Lights>) -> Result<(), Stopped> {
    for (in_from, in_to) in [(true, true), (true, false), (false, true)] {
        let lit = |lights: &Lights| {
            let mut cells = if in_from { lights.from } else { lights.to }.cells();
            cells.retain(|&(row, column)| !in_to || lights.to.is_on(row, column));
            cells
        };
        thin_out(gate, lit, |lights, cells| Lights {
            from: lights.from.flipped(if in_from { cells } else { &[] }),
            to: lights.to.flipped(if in_to { cells } else { &[] }),
        })?;
    }
    Ok(())
}

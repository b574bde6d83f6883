//! The first row's presses force all the others, and what then stays wrong in the
//! last row is linear in them. So N equations over GF(2) settle the whole grid.

use super::Grid;

/// Presses, and the lights of the last row that they leave wrong.
#[derive(Clone, Copy)]
struct Chase {
    presses: Grid,
    leftover: u16,
}

impl Chase {
    /// Presses `first_row`, then under every light that still has to change.
    fn new(changes: &Grid, first_row: u16) -> Self {
        let last = changes.side() - 1;
        let mut presses = Grid::empty(changes.side());
        presses.rows[0] = first_row;
        for row in 0..last {
            presses.rows[row + 1] = changes.rows[row] ^ presses.effect_from_above(row);
        }
        let leftover = changes.rows[last] ^ presses.effect_from_above(last);
        Self { presses, leftover }
    }
}

/// The press equations of one size, after elimination.
pub struct Solver {
    side: usize,
    /// No pivot's leftover holds the highest bit of an earlier one's.
    pivots: Vec<Chase>,
    quiet_basis: Vec<Grid>,
}

impl Solver {
    pub fn new(side: usize) -> Self {
        let mut solver = Self {
            side,
            pivots: Vec::with_capacity(side),
            quiet_basis: Vec::new(),
        };
        for column in 0..side {
            let chase = solver.reduce(Chase::new(&Grid::empty(side), 1 << column));
            if chase.leftover == 0 {
                solver.quiet_basis.push(chase.presses);
            } else {
                solver.pivots.push(chase);
            }
        }
        solver
    }

    /// Every set of presses that changes no light, the empty one first.
    pub fn quiet_patterns(&self) -> impl Iterator<Item = Grid> {
        // In Gray code order each pattern is one basis vector away from the last.
        let mut pattern = Grid::empty(self.side);
        (0..1usize << self.quiet_basis.len()).map(move |step| {
            if step > 0 {
                pattern = pattern ^ self.quiet_basis[step.trailing_zeros() as usize];
            }
            pattern
        })
    }

    pub fn can_make(&self, changes: &Grid) -> bool {
        self.any_presses(changes).is_some()
    }

    pub fn fewest_presses(&self, changes: &Grid) -> Option<Grid> {
        let presses = self.any_presses(changes)?;
        let solutions = self.quiet_patterns().map(|quiet| quiet ^ presses);
        solutions.min_by_key(Grid::count)
    }

    /// The proof that `changes` cannot be made: cells of which every press flips an even
    /// number, and `changes` an odd number. The press matrix is symmetric, so it is a quiet pattern.
    pub(super) fn obstacle(&self, changes: &Grid) -> Option<Grid> {
        let shared =
            |quiet: &Grid| (quiet.count() + changes.count() - (*quiet ^ *changes).count()) / 2;
        self.quiet_patterns()
            .filter(|quiet| shared(quiet) % 2 == 1)
            .min_by_key(Grid::count)
    }

    fn any_presses(&self, changes: &Grid) -> Option<Grid> {
        let chase = self.reduce(Chase::new(changes, 0));
        (chase.leftover == 0).then_some(chase.presses)
    }

    fn reduce(&self, mut chase: Chase) -> Chase {
        for pivot in &self.pivots {
            if chase.leftover ^ pivot.leftover < chase.leftover {
                chase.leftover ^= pivot.leftover;
                chase.presses = chase.presses ^ pivot.presses;
            }
        }
        chase
    }
}

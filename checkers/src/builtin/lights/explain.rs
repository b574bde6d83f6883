//! Shows the presses, or why there are none.

use super::{Grid, Lights, Solver};
use crate::builtin::counted;
use crate::builtin::svg::{BLUE, Canvas, GREY, RED, YELLOW};

enum Reason {
    Presses(Grid),
    /// See [`Solver::obstacle`].
    Obstacle(Grid),
}

fn reason(lights: &Lights) -> Reason {
    let (solver, changes) = (Solver::new(lights.side()), lights.changes());
    match solver.fewest_presses(&changes) {
        Some(presses) => Reason::Presses(presses),
        None => Reason::Obstacle(
            solver
                .obstacle(&changes)
                .expect("an unsolvable system has a witness"),
        ),
    }
}

pub(super) fn in_words(lights: &Lights) -> String {
    match reason(lights) {
        Reason::Presses(presses) if presses.count() == 0 => {
            "A already equals B: no press is needed.\n".into()
        }
        Reason::Presses(presses) => {
            let remark = match Solver::new(lights.side()).quiet_patterns().count() {
                1 => "the only solution".into(),
                solutions => format!("the fewest of {solutions} solutions"),
            };
            let count = counted(presses.count(), "cell", "cells");
            format!("Press the {count} marked * ({remark}):\n{}", draw(&presses))
        }
        Reason::Obstacle(cells) => format!(
            "No solution: every press flips an even number of the cells marked *,\n\
             but A and B differ in an odd number of them.\n{}",
            draw(&cells)
        ),
    }
}

fn draw(grid: &Grid) -> String {
    let line = |row| {
        let cells =
            (0..grid.side()).map(|column| if grid.is_on(row, column) { " *" } else { " ." });
        format!(" {}\n", cells.collect::<String>())
    };
    (0..grid.side()).map(line).collect()
}

pub(super) fn picture(lights: &Lights) -> String {
    let side = lights.side();
    let mut canvas = Canvas::default();
    for (name, grid, left) in [("A", lights.from, 0), ("B", lights.to, side + 1)] {
        canvas.caption((0, left), name);
        for row in 0..side {
            for column in 0..side {
                let fill = if grid.is_on(row, column) {
                    YELLOW
                } else {
                    GREY
                };
                canvas.cells((row + 1, left + column), 1, fill);
            }
        }
    }
    let (dots, colour, caption) = match reason(lights) {
        Reason::Presses(presses) => (presses, BLUE, counted(presses.count(), "press", "presses")),
        Reason::Obstacle(cells) => (
            cells,
            RED,
            "No solution: no press changes the dots' parity".into(),
        ),
    };
    for (row, column) in dots.cells() {
        canvas.dot((row + 1, column), colour);
    }
    canvas.caption((side + 1, 0), &caption);
    canvas.finish("Grids A and B")
}

//! The designed tests of `lights`, and what a strong set covers.

use whittle_checkers::builtin::lights::{Grid, Lights, SINGULAR_SIZES, Solver};

use crate::builtin::design::{Design, Wish, topic, wish};
use crate::{Coverage, Stream};

impl Design for Lights {
    fn wishes(_: &mut Stream) -> Vec<Wish<Self>> {
        let mut wishes = vec![
            choosy(16),
            spoiled_at(4, 3, 3),
            choosy(9),
            spoiled_at(16, 15, 15),
            wish("most-presses", 15),
            pressing(16, |_, _| false),
            one_cell(false, true),
            choosy(4),
            pressing(16, |row, _| row == 0),
            choosy(5),
            spoiled_at(5, 4, 0),
            choosy(11),
            choosy(14),
            wish("unsolvable", 9),
            spoiled_at(11, 10, 10),
            spoiled_at(14, 13, 0),
            spoiled_at(16, 15, 0),
            wish("most-presses", 16),
            one_cell(true, true),
            wish("random", 2),
            pressing(3, |_, _| true),
            wish("many-solutions", 16),
            pressing(16, |_, _| true),
            wish("first-row", 16),
            one_cell(true, false),
            wish("light-shapes", 16).such_that(|lights: &Lights| lights.changes().count() == 256),
            wish("sparse", 16).such_that(|lights: &Lights| {
                lights.fewest_presses() == Some(Grid::empty(16).flipped(&[(15, 15)]))
            }),
            wish("unsolvable", 16),
            wish("most-presses", 5).such_that(|lights: &Lights| answer(lights) == Some(15)),
            wish("most-presses", 4).such_that(|lights: &Lights| answer(lights) == Some(7)),
            wish("unsolvable", 4),
            spoiled_at(9, 8, 8),
            spoiled_at(4, 3, 0),
            spoiled_at(5, 4, 4),
            pressing(9, |row, _| row == 0),
            wish("sparse", 4).such_that(|lights: &Lights| answer(lights) == Some(1)),
        ];
        wishes.extend([6, 7, 8, 10, 12, 13].map(|side| wish("random", side)));
        wishes.extend((0..4).map(choosing));
        wishes.extend([choosy(16), wish("many-solutions", 9)]);
        wishes
    }

    fn goals(&self) -> Vec<Coverage> {
        let (side, answer) = (self.side(), answer(self));
        let answers = [
            ("-1", answer.is_none()),
            ("0", answer == Some(0)),
            ("1", answer == Some(1)),
            ("128 or more", answer >= Some(128)),
            ("every cell pressed", answer == Some(side * side)),
        ];
        let singular = SINGULAR_SIZES.into_iter().flat_map(|size| {
            [
                ("solvable", answer.is_some()),
                ("unsolvable", answer.is_none()),
            ]
            .map(|(kind, holds)| {
                (
                    format!("{kind} at N = {size}"),
                    holds && size == side as u64,
                )
            })
        });
        [topic("Answers", answers), topic("Singular sizes", singular)].concat()
    }
}

fn answer(lights: &Lights) -> Option<usize> {
    Some(lights.fewest_presses()?.count())
}

/// The best solution stands alone, far from both ends of a search over first rows.
fn choosy(side: u64) -> Wish<Lights> {
    wish("solvable", side).such_that(move |lights: &Lights| {
        let solutions = Solver::new(lights.side()).quiet_patterns().count();
        let is_busy = |grid: Grid| grid.count() > 0 && grid.count() < lights.side().pow(2);
        let late = solutions / 2..solutions - 1;
        is_busy(lights.from)
            && is_busy(lights.to)
            && answer(lights) >= Some(lights.side().pow(2) / 4)
            && sole_best_place(lights).is_some_and(|place| late.contains(&place))
    })
}

/// At N = 5 a program tells the four solutions apart by two cells, at an end of its first
/// row or of its unknowns. Over four turns, each such pair takes every value in the sole best.
fn choosing(turn: usize) -> Wish<Lights> {
    const FREE_PAIRS: [(usize, usize); 3] = [(0, 0), (0, 3), (4, 3)];
    wish("solvable", 5).such_that(move |lights: &Lights| {
        let is_chosen = |best: Grid| {
            let mut pairs = FREE_PAIRS.into_iter().zip(turn..);
            pairs.all(|((row, column), choice)| {
                [0, 1].map(|step| best.is_on(row, column + step))
                    == [0, 1].map(|bit| choice >> bit & 1 == 1)
            })
        };
        lights.fewest_presses().is_some_and(is_chosen) && sole_best_place(lights).is_some()
    })
}

/// Where the best solution comes when first rows are counted upwards, unless there is a tie.
fn sole_best_place(lights: &Lights) -> Option<usize> {
    let best = lights.fewest_presses()?;
    let solver = Solver::new(lights.side());
    let others: Vec<_> = solver
        .quiet_patterns()
        .skip(1)
        .map(|quiet| quiet ^ best)
        .collect();
    let is_alone = others.iter().all(|other| other.count() > best.count());
    is_alone.then(|| others.iter().filter(|&other| other < &best).count())
}

/// Unsolvable, but solvable if one cell were otherwise.
fn spoiled_at(side: u64, row: usize, column: usize) -> Wish<Lights> {
    wish("near-miss", side).such_that(move |lights: &Lights| {
        Solver::new(lights.side()).can_make(&lights.changes().flipped(&[(row, column)]))
    })
}

fn one_cell(from: bool, to: bool) -> Wish<Lights> {
    wish("random", 1).such_that(move |lights: &Lights| {
        (lights.from.is_on(0, 0), lights.to.is_on(0, 0)) == (from, to)
    })
}

fn pressing(side: u64, is_pressed: fn(usize, usize) -> bool) -> Wish<Lights> {
    let changes = Grid::from_fn(side as usize, is_pressed).effect();
    wish("press-shapes", side).such_that(move |lights: &Lights| lights.changes() == changes)
}

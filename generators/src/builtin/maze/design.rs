//! The designed tests of `maze`, and what a strong set covers.

use whittle_checkers::builtin::maze::{Board, Cell, Maze, WINS};

use super::floors::corners;
use super::papers::board_after;
use super::rebuild::essentials;
use crate::builtin::design::{Design, Wish, topic, wish};
use crate::{Coverage, Stream};

const LARGEST_ANSWER: usize = 6996;

impl Design for Maze {
    fn wishes(_: &mut Stream) -> Vec<Wish<Self>> {
        let has_corner_papers = |maze: &Maze| {
            let mut corners = corners(maze.side()).into_iter();
            corners.all(|corner| matches!(maze[corner], Cell::Paper(_)))
        };
        let starts_in_corner =
            |corner: usize| move |maze: &Maze| maze.start() == corners(maze.side())[corner];
        vec![
            wish("all-papers", 25).such_that(has_corner_papers),
            with_answer("dense", 6, 100),
            with_answer("perfect", 12, 20),
            wish("zigzag", 25),
            wish("walled-in", 3),
            wish("planted", 4),
            with_answer("dead-ends", 25, LARGEST_ANSWER),
            wish("carpet", 25).such_that(|maze: &Maze| answer(maze) >= 1000),
            with_answer("dense", 25, 3000),
            wish("walled-in", 25),
            ending_in(6, 1),
            with_answer("corridor", 6, 2),
            guarded(6),
            with_answer("room", 24, 20),
            with_answer("random", 25, 500),
            wish("all-papers", 12),
            wish("room", 25).such_that(starts_in_corner(0)),
            with_answer("perfect", 25, 100),
            with_answer("corridor", 25, 5),
            ending_in(25, 2),
            ending_in(7, 0),
            wish("near-miss", 4),
            wish("bare", 25).such_that(|maze: &Maze| maze.papers().is_empty()),
            wish("bare", 7).such_that(|maze: &Maze| {
                board_after(&essentials(maze)).to_string() == "OOO/OOO/OOO"
            }),
            wish("zigzag", 5),
            wish("zigzag", 6),
            with_answer("dense", 5, 15),
            with_answer("room", 5, 4),
            with_answer("perfect", 6, 4),
            with_answer("random", 6, 10),
            wish("walled-in", 6),
            wish("planted", 25).such_that(starts_in_corner(3)),
            wish("planted", 25).such_that(|maze: &Maze| maze.places_of(Cell::Wall).len() > 100),
            wish("near-miss", 25).such_that(|maze: &Maze| answer(maze) == 0),
            wish("zigzag", 12),
            with_answer("dead-ends", 12, 256),
            with_answer("dense", 9, 1000),
            with_answer("corridor", 11, 5),
            with_answer("random", 10, 50),
            with_answer("carpet", 8, 50),
            with_answer("perfect", 8, 10),
            wish("all-papers", 25),
            wish("zigzag", 24),
            with_answer("perfect", 25, 100),
            with_answer("perfect", 24, 100),
            with_answer("perfect", 17, 100),
            with_answer("random", 20, 200),
            with_answer("dead-ends", 21, 1000),
            with_answer("room", 25, 50).such_that(has_corner_papers),
        ]
    }

    fn goals(&self) -> Vec<Coverage> {
        let boards = self.winning_boards();
        let is_late = |board: &Board| board.filled() == 9;
        let answers = [
            ("0", boards.is_empty()),
            ("1", boards.len() == 1),
            ("256 or more", boards.len() >= 256),
            ("6996, the largest", boards.len() == LARGEST_ANSWER),
            ("a win on the ninth letter", boards.iter().any(is_late)),
            ("two lines at once", boards.iter().any(|it| it.wins() > 1)),
        ];
        let lines = WINS.map(|win| {
            let wins_by_it =
                |board: &Board| win.iter().all(|&paper| board.holds(paper)) && board.wins() == 1;
            (board_after(&win), boards.iter().any(wins_by_it))
        });
        [topic("Answers", answers), topic("Winning lines", lines)].concat()
    }
}

fn answer(maze: &Maze) -> usize {
    maze.winning_boards().len()
}

/// A larger answer is likelier to be changed by a fault.
fn with_answer(strategy: &'static str, side: u64, at_least: usize) -> Wish<Maze> {
    wish(strategy, side).such_that(move |maze| answer(maze) >= at_least)
}

/// The ninth letter makes this many lines.
fn ending_in(side: u64, lines: usize) -> Wish<Maze> {
    wish("late-win", side).such_that(move |maze: &Maze| {
        maze.winning_boards()
            .first()
            .map_or(0, |board| board.wins())
            == lines
    })
}

/// The papers of a win are all there, but one lies behind its opposite.
fn guarded(side: u64) -> Wish<Maze> {
    wish("near-miss", side).such_that(|maze: &Maze| {
        let papers = maze.papers();
        let is_there = |wanted| papers.iter().any(|&(_, paper)| paper == wanted);
        papers.len() > 3
            && answer(maze) == 0
            && WINS.iter().any(|win| win.iter().copied().all(is_there))
    })
}

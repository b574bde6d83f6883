//! Smaller mazes that keep what may matter in a larger one: its papers, and the
//! order in which a walk meets them. Deleting rows alone cannot pull corridors together.

use std::sync::OnceLock;

use whittle_checkers::builtin::maze::{Cell, Maze, Paper, Place};

use super::floors::{self, corners, dig, explore, lay, lay_apart, snake};
use super::papers;
use crate::Stream;

/// The papers, nearest to the start first; those out of reach come last.
pub(super) fn essentials(maze: &Maze) -> Vec<Paper> {
    let order = explore(maze, |_| true);
    let mut papers = maze.papers();
    papers.sort_by_cached_key(|&(place, _)| {
        order
            .iter()
            .position(|&(seen, _)| seen == place)
            .unwrap_or(usize::MAX)
    });
    papers.into_iter().map(|(_, paper)| paper).collect()
}

/// A room in which the papers can be taken in any order, from its corners inwards.
pub(super) fn in_room(papers: &[Paper], side: usize) -> Option<Maze> {
    let mut maze = Maze::filled(side, Cell::Empty);
    maze[side / 2 * side + side / 2 - usize::from(side == 4)] = Cell::Start;
    let mut places = farthest_from_centre(&maze);
    places.splice(0..0, corners(side));
    lay_apart(&mut maze, papers, places).then_some(maze)
}

fn farthest_from_centre(maze: &Maze) -> Vec<Place> {
    let side = maze.side();
    let off_centre = |line: usize| (2 * line).abs_diff(side - 1);
    let mut places: Vec<_> = maze.inside().collect();
    places.sort_by_key(|place| off_centre(place / side).max(off_centre(place % side)));
    places.reverse();
    places
}

/// A snake with the start at one end and the papers, in order, at the other.
pub(super) fn in_corridor(papers: &[Paper], side: usize) -> Option<Maze> {
    let path = snake(side);
    let first = path.len().saturating_sub(papers.len());
    (first > 0).then(|| lay(dig(side, &path, 0), papers, &path[first..]))
}

/// Endless random arrangements of the papers, with walls or floor between them.
pub(super) fn shuffled(papers: &[Paper], side: usize) -> impl Iterator<Item = Maze> + use<> {
    let mut cells: Vec<_> = papers.iter().copied().map(Cell::Paper).collect();
    cells.push(Cell::Start);
    let (essential, room) = (cells.len(), (side - 2).pow(2));
    let mut stream = Stream::new("maze/shuffled", side as u64);
    std::iter::from_fn(move || {
        let mut cells = (essential <= room).then(|| cells.clone())?;
        let walls_in_four = stream.below(4);
        cells.resize_with(room, || {
            if stream.chance(walls_in_four, 4) {
                Cell::Wall
            } else {
                Cell::Empty
            }
        });
        Some(Maze::around(side, stream.shuffled(cells)))
    })
}

/// A maze with about as many winning boards as a size from 5 to 8 allows, found by hill climbing.
/// Beyond that, a room holds all there can be.
pub(super) fn richest(side: usize) -> Option<Maze> {
    static PEAKS: [OnceLock<Option<Maze>>; 9] = [const { OnceLock::new() }; 9];
    let search = || {
        let mut stream = Stream::new("maze/richest", side as u64);
        let (climbs, steps) = match side {
            5 => (8, 1000),
            6 => (1, 1000),
            _ => (1, 300),
        };
        let peaks = (0..climbs).map(|_| climb(&mut stream, side, steps));
        peaks
            .max_by_key(|&(boards, _)| boards)
            .map(|(_, maze)| maze)
    };
    PEAKS.get(side)?.get_or_init(search).clone()
}

fn climb(stream: &mut Stream, side: usize, steps: usize) -> (usize, Maze) {
    let room = floors::room(stream, side);
    let places = floors::empty_places(stream, &room);
    let mut best = lay(room, &papers::different(stream, Paper::KINDS), &places);
    let mut most = best.winning_boards().len();
    let places: Vec<_> = best.inside().collect();
    for _ in 0..steps {
        let (one, other) = (*stream.pick(&places), *stream.pick(&places));
        let mut maze = best.clone();
        if maze[one] != Cell::Start && stream.chance(1, 2) {
            maze[one] = Cell::Paper(papers::any(stream));
        } else {
            (maze[one], maze[other]) = (best[other], best[one]);
        }
        let boards = maze.winning_boards().len();
        if boards >= most {
            (most, best) = (boards, maze);
        }
    }
    (most, best)
}

//! Floor plans, and ways to put papers on them.

use whittle_checkers::builtin::maze::{Cell, Maze, Paper, Place};

use crate::Stream;

/// An open room with a start.
pub(super) fn room(stream: &mut Stream, side: usize) -> Maze {
    let maze = Maze::filled(side, Cell::Empty);
    let places = match stream.chance(1, 3) {
        true => corners(side).to_vec(),
        false => maze.places_of(Cell::Empty),
    };
    maze.with(&[*stream.pick(&places)], Cell::Start)
}

/// The bottom right one comes first, as the likeliest to lie outside a short array.
pub(super) fn corners(side: usize) -> [Place; 4] {
    let last = side - 2;
    [(last, last), (1, last), (last, 1), (1, 1)].map(|(row, column)| row * side + column)
}

/// A maze with a start and just one way between any two cells.
pub(super) fn tree(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = Maze::filled(side, Cell::Wall);
    let start = *stream.pick(&maze.places_of(Cell::Wall));
    maze[start] = Cell::Start;
    // Growing from the newest cell makes long passages; from any cell, many short ones.
    let newest_in_eight = *stream.pick(&[0, 6, 8, 8]);
    let mut growing = vec![start];
    while !growing.is_empty() {
        let index = match stream.chance(newest_in_eight, 8) {
            true => growing.len() - 1,
            false => stream.index(growing.len()),
        };
        let options = stream.shuffled(maze.neighbours(growing[index]));
        match options.into_iter().find(|&place| can_dig(&maze, place)) {
            Some(place) => {
                maze[place] = Cell::Empty;
                growing.push(place);
            }
            None => drop(growing.remove(index)),
        }
    }
    maze
}

/// Whether opening this wall lengthens a passage without making a loop.
fn can_dig(maze: &Maze, place: Place) -> bool {
    maze.is_inside(place) && maze[place] == Cell::Wall && exits(maze, place) == 1
}

pub(super) fn exits(maze: &Maze, place: Place) -> usize {
    let neighbours = maze.neighbours(place).into_iter();
    neighbours.filter(|&next| maze[next] != Cell::Wall).count()
}

/// The cells of a corridor that winds to and fro from the top left, in order.
pub(super) fn snake(side: usize) -> Vec<Place> {
    let last = side - 2;
    let mut path = Vec::new();
    for row in 1..=last {
        let at = |column| row * side + column;
        match row % 4 {
            1 => path.extend((1..=last).map(at)),
            2 => path.push(at(last)),
            3 => path.extend((1..=last).rev().map(at)),
            _ => path.push(at(1)),
        }
    }
    path
}

fn spiral(side: usize) -> Vec<Place> {
    let (mut place, mut direction) = (side + 1, 1);
    let mut maze = Maze::filled(side, Cell::Wall);
    let mut path = Vec::new();
    loop {
        maze[place] = Cell::Empty;
        path.push(place);
        let options =
            [direction, (direction + 1) % 4].map(|way| (maze.neighbours(place)[way], way));
        match options.into_iter().find(|&(next, _)| can_dig(&maze, next)) {
            Some(step) => (place, direction) = step,
            None => return path,
        }
    }
}

/// A snake or a spiral, turned, mirrored and reversed at random.
pub(super) fn corridor(stream: &mut Stream, side: usize) -> Vec<Place> {
    let mut path = if stream.chance(1, 2) {
        snake(side)
    } else {
        spiral(side)
    };
    let [flip_rows, flip_columns, transpose, reverse] = [(); 4].map(|()| stream.chance(1, 2));
    for place in &mut path {
        let flip = |line: usize, flips| if flips { side - 1 - line } else { line };
        let (row, column) = (
            flip(*place / side, flip_rows),
            flip(*place % side, flip_columns),
        );
        *place = if transpose {
            column * side + row
        } else {
            row * side + column
        };
    }
    if reverse {
        path.reverse();
    }
    path
}

/// A maze of just `path`, with the start at one position along it.
pub(super) fn dig(side: usize, path: &[Place], start: usize) -> Maze {
    let dug = Maze::filled(side, Cell::Wall).with(path, Cell::Empty);
    dug.with(&[path[start]], Cell::Start)
}

/// A corridor with the start anywhere along it.
pub(super) fn passage(stream: &mut Stream, side: usize) -> Maze {
    let path = corridor(stream, side);
    dig(side, &path, stream.index(path.len()))
}

pub(super) fn any_floor(stream: &mut Stream, side: usize) -> Maze {
    match stream.below(3) {
        0 if side > 4 => tree(stream, side),
        1 if side > 4 => passage(stream, side),
        _ => room(stream, side),
    }
}

/// The places that a walk from the start comes to, nearest first, each with the place before it.
/// It goes on only through cells that `can_cross`.
pub(super) fn explore(maze: &Maze, can_cross: fn(Cell) -> bool) -> Vec<(Place, Place)> {
    let mut is_seen = vec![false; maze.side().pow(2)];
    let mut found = vec![(maze.start(), maze.start())];
    is_seen[maze.start()] = true;
    let mut done = 0;
    while let Some(&(place, _)) = found.get(done) {
        done += 1;
        for next in maze.neighbours(place) {
            if can_cross(maze[place]) && maze[next] != Cell::Wall && !is_seen[next] {
                is_seen[next] = true;
                found.push((next, place));
            }
        }
    }
    found
}

/// The empty cells in random order. Half the time the corners and the rim come first.
pub(super) fn empty_places(stream: &mut Stream, maze: &Maze) -> Vec<Place> {
    let mut places = stream.shuffled(maze.places_of(Cell::Empty));
    if stream.chance(1, 2) {
        let inner_neighbours = |place| {
            maze.neighbours(place)
                .into_iter()
                .filter(|&next| maze.is_inside(next))
        };
        places.sort_by_key(|&place| inner_neighbours(place).count());
    }
    places
}

/// Puts papers on places in order, until either runs out.
pub(super) fn lay(mut maze: Maze, papers: &[Paper], places: &[Place]) -> Maze {
    for (&paper, &place) in papers.iter().zip(places) {
        maze[place] = Cell::Paper(paper);
    }
    maze
}

/// Like [`lay`], but passes over a place if a paper there would block the way to another.
/// So the walker can take the papers in any order. Says whether all of them were laid.
pub(super) fn lay_apart(maze: &mut Maze, papers: &[Paper], places: Vec<Place>) -> bool {
    let mut laid = 0;
    for place in places {
        let Some(&paper) = papers.get(laid) else {
            break;
        };
        if maze[place] != Cell::Empty {
            continue;
        }
        maze[place] = Cell::Paper(paper);
        let found = explore(maze, Cell::is_floor).into_iter();
        if found.filter(|&(place, _)| !maze[place].is_floor()).count() > laid {
            laid += 1;
        } else {
            maze[place] = Cell::Empty;
        }
    }
    laid == papers.len()
}

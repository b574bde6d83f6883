use whittle_checkers::builtin::maze::{Cell, Letter, Maze, Paper, Place};

use super::floors::{self, any_floor, dig, empty_places, exits, explore, lay, lay_apart};
use super::papers;
use crate::Stream;
use crate::builtin::rotation::Sizes;
use crate::builtin::{Generator, strategy};

pub(super) const ALL: &[Generator<Maze>] = &[
    strategy(
        "random",
        "walls at random and at any density, with up to 40 papers",
        random,
    )
    .at(Sizes::From(3)),
    strategy(
        "room",
        "an open room with a few papers, often in its corners",
        room,
    )
    .at(Sizes::From(4)),
    strategy(
        "perfect",
        "winding passages with papers in the way; sometimes a few loops",
        perfect,
    )
    .at(Sizes::From(5)),
    strategy(
        "dead-ends",
        "different papers at the far ends of passages: long walks to many boards",
        dead_ends,
    )
    .at(Sizes::From(6)),
    strategy(
        "corridor",
        "papers along one snake or spiral, on either side of the start",
        corridor,
    )
    .at(Sizes::From(5)),
    strategy(
        "zigzag",
        "a board that takes a trip along the whole corridor for each letter",
        zigzag,
    )
    .at(Sizes::From(5)),
    strategy(
        "late-win",
        "a forced order that fills the board; the last letter makes no line, one, or more",
        late_win,
    )
    .at(Sizes::From(6)),
    strategy("dense", "a paper on every cell", dense).at(Sizes::From(4)),
    strategy(
        "carpet",
        "one paper repeated over the whole floor, among the other kinds",
        carpet,
    )
    .at(Sizes::From(7)),
    strategy(
        "planted",
        "just the three papers of one win, far from the start",
        planted,
    )
    .at(Sizes::From(4)),
    strategy(
        "near-miss",
        "a win spoiled by a letter, a square, a wall or a paper in the way",
        near_miss,
    )
    .at(Sizes::From(4)),
    strategy(
        "bare",
        "no paper at all, just one or two, or only one of the letters",
        bare,
    )
    .at(Sizes::From(4)),
    strategy(
        "walled-in",
        "the start is shut in, with winning papers outside",
        walled_in,
    )
    .at(Sizes::From(3)),
    strategy(
        "all-papers",
        "an open room with all 18 papers: the largest answer, 6996",
        all_papers,
    )
    .at(Sizes::From(9)),
];

fn random(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::room(stream, side);
    let walls_in_ten = stream.below(5);
    for place in maze.places_of(Cell::Empty) {
        if stream.chance(walls_in_ten, 10) {
            maze[place] = Cell::Wall;
        }
    }
    let places = empty_places(stream, &maze);
    let count = stream.between(places.len().min(4), places.len().min(40));
    lay(&mut maze, &papers::rivals(stream, count), places);
    maze
}

fn room(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::room(stream, side);
    let places = empty_places(stream, &maze);
    let count = stream.between(3, places.len().min(13));
    lay(&mut maze, &papers::different(stream, count), places);
    maze
}

fn perfect(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::tree(stream, side);
    if stream.chance(1, 3) {
        let mut walls = maze.places_of(Cell::Wall);
        stream.shuffle(&mut walls);
        for &wall in walls.iter().take(stream.between(1, side)) {
            maze[wall] = Cell::Empty;
        }
    }
    let places = empty_places(stream, &maze);
    let most = places.len().min(30);
    let count = stream.between(most / 3, most).max(4).min(most);
    lay(&mut maze, &papers::rivals(stream, count), places);
    maze
}

fn dead_ends(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::tree(stream, side);
    let mut places = farthest_first(&maze);
    places.retain(|&place| exits(&maze, place) == 1);
    let count = places.len().min(Paper::KINDS);
    lay(&mut maze, &papers::different(stream, count), places);
    maze
}

/// The empty cells that the start can reach.
fn farthest_first(maze: &Maze) -> Vec<Place> {
    let found = explore(maze, Cell::is_floor).into_iter().skip(1);
    found.map(|(place, _)| place).rev().collect()
}

fn corridor(stream: &mut Stream, side: usize) -> Maze {
    let path = floors::corridor(stream, side);
    let mut maze = dig(side, &path, stream.index(path.len()));
    let places = empty_places(stream, &maze);
    let count = stream.between(4, places.len().min(20));
    lay(&mut maze, &papers::rivals(stream, count), places);
    maze
}

/// Both ends of the corridor hold the squares of one game in order, with opposite letters.
/// The right letter changes ends each time, and lies behind the wrong one for the square before.
fn zigzag(stream: &mut Stream, side: usize) -> Maze {
    let path = floors::corridor(stream, side);
    let count = ((path.len() - 1) / 2).min(9);
    let game = papers::game(stream, count, |lines| lines > 0);
    let mut maze = dig(side, &path, count);
    for (turn, &paper) in game.iter().enumerate() {
        let far = if turn % 2 == 0 {
            paper
        } else {
            paper.opposite()
        };
        maze[path[path.len() - count + turn]] = Cell::Paper(far);
        maze[path[count - 1 - turn]] = Cell::Paper(far.opposite());
    }
    maze
}

fn late_win(stream: &mut Stream, side: usize) -> Maze {
    let path = loop {
        let path = floors::corridor(stream, side);
        if path.len() > 9 {
            break path;
        }
    };
    let endings: [fn(usize) -> bool; 4] = [
        |lines| lines == 0,
        |lines| lines == 1,
        |lines| lines == 1,
        |lines| lines > 1,
    ];
    let ending = *stream.pick(&endings);
    let game = papers::game(stream, 9, ending);
    let mut positions: Vec<_> = (1..path.len() - 1).collect();
    stream.shuffle(&mut positions);
    positions.truncate(8);
    positions.push(path.len() - 1);
    positions.sort_unstable();
    let mut maze = dig(side, &path, 0);
    lay(
        &mut maze,
        &game,
        positions.into_iter().map(|position| path[position]),
    );
    maze
}

fn dense(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::room(stream, side);
    let places = empty_places(stream, &maze);
    let kinds = if stream.chance(1, 2) {
        Paper::KINDS
    } else {
        stream.between(4, 12)
    };
    let mut papers = papers::different(stream, kinds.min(places.len()));
    for _ in papers.len()..places.len() {
        papers.push(*stream.pick(&papers[..kinds]));
    }
    stream.shuffle(&mut papers);
    lay(&mut maze, &papers, places);
    maze
}

/// Hundreds of papers, yet the walker is as free as in a room, and each other kind matters.
fn carpet(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::room(stream, side);
    let count = stream.between(8, Paper::KINDS);
    let papers = papers::different(stream, count);
    let places = empty_places(stream, &maze);
    lay_apart(&mut maze, &papers[1..], places);
    for place in maze.places_of(Cell::Empty) {
        maze[place] = Cell::Paper(papers[0]);
    }
    maze
}

fn planted(stream: &mut Stream, side: usize) -> Maze {
    let win = papers::win(stream);
    with_three(stream, side, win)
}

fn with_three(stream: &mut Stream, side: usize, papers: [Paper; 3]) -> Maze {
    let mut maze = any_floor(stream, side);
    let places = match stream.chance(1, 3) {
        true => farthest_first(&maze),
        false => empty_places(stream, &maze),
    };
    lay(&mut maze, &papers, places);
    maze
}

fn near_miss(stream: &mut Stream, side: usize) -> Maze {
    let ways = if side > 4 { 4 } else { 2 };
    match stream.below(ways) {
        0 | 1 => {
            let papers = papers::false_win(stream);
            with_three(stream, side, papers)
        }
        2 => {
            let mut maze = planted(stream, side);
            let (place, _) = *stream.pick(&maze.papers());
            surround(&mut maze, place, Cell::Wall);
            maze
        }
        _ => {
            let mut maze = planted(stream, side);
            let (place, paper) = *stream.pick(&maze.papers());
            surround(&mut maze, place, Cell::Paper(paper.opposite()));
            maze
        }
    }
}

/// Leaves the corners round `place` open, for a walker who wrongly moves diagonally.
fn surround(maze: &mut Maze, place: Place, fence: Cell) {
    for neighbour in maze.neighbours(place) {
        if !matches!(maze[neighbour], Cell::Wall | Cell::Start) {
            maze[neighbour] = fence;
        }
    }
}

fn bare(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = any_floor(stream, side);
    let papers = match stream.below(3) {
        0 => Vec::new(),
        1 => papers::win(stream)[stream.between(1, 2)..].to_vec(),
        _ => {
            let letter = *stream.pick(&[Letter::M, Letter::O]);
            (0..9).map(|square| Paper { letter, square }).collect()
        }
    };
    let places = empty_places(stream, &maze);
    lay(&mut maze, &papers, places);
    maze
}

fn walled_in(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::room(stream, side);
    let start = maze.start();
    surround(&mut maze, start, Cell::Wall);
    let places = empty_places(stream, &maze);
    let count = stream.between(3, 8).min(places.len());
    lay(&mut maze, &papers::different(stream, count), places);
    maze
}

fn all_papers(stream: &mut Stream, side: usize) -> Maze {
    loop {
        let mut maze = floors::room(stream, side);
        let places = empty_places(stream, &maze);
        if lay_apart(&mut maze, &papers::different(stream, Paper::KINDS), places) {
            return maze;
        }
    }
}

use whittle_checkers::builtin::maze::{Cell, Letter, Maze, Paper, Place};

use super::floors::{self, any_floor, dig, empty_places, exits, explore, lay, lay_apart};
use super::papers::{self, different, rivals};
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
    let room = floors::room(stream, side);
    let walls_in_ten = stream.below(5);
    let mut walls = room.places_of(Cell::Empty);
    walls.retain(|_| stream.chance(walls_in_ten, 10));
    furnish(room.with(&walls, Cell::Wall), [4, 40], rivals, stream)
}

/// Lays a number of papers between the two `counts`, as far as there is room.
fn furnish(
    maze: Maze,
    counts: [usize; 2],
    papers: fn(&mut Stream, usize) -> Vec<Paper>,
    stream: &mut Stream,
) -> Maze {
    let places = empty_places(stream, &maze);
    let [least, most] = counts.map(|count| places.len().min(count));
    let count = stream.between(least, most);
    lay(maze, &papers(stream, count), &places)
}

fn room(stream: &mut Stream, side: usize) -> Maze {
    furnish(floors::room(stream, side), [3, 13], different, stream)
}

fn perfect(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::tree(stream, side);
    if stream.chance(1, 3) {
        let mut walls = stream.shuffled(maze.places_of(Cell::Wall));
        walls.truncate(stream.between(1, side));
        maze = maze.with(&walls, Cell::Empty);
    }
    let places = empty_places(stream, &maze);
    let most = places.len().min(30);
    let count = stream.between(most / 3, most).max(4).min(most);
    lay(maze, &rivals(stream, count), &places)
}

fn dead_ends(stream: &mut Stream, side: usize) -> Maze {
    let maze = floors::tree(stream, side);
    let mut places = farthest_first(&maze);
    places.retain(|&place| exits(&maze, place) == 1);
    let count = places.len().min(Paper::KINDS);
    lay(maze, &different(stream, count), &places)
}

/// The empty cells that the start can reach.
fn farthest_first(maze: &Maze) -> Vec<Place> {
    let found = explore(maze, Cell::is_floor).into_iter().skip(1);
    found.map(|(place, _)| place).rev().collect()
}

fn corridor(stream: &mut Stream, side: usize) -> Maze {
    furnish(floors::passage(stream, side), [4, 20], rivals, stream)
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
    let mut positions = stream.shuffled(1..path.len() - 1);
    positions.truncate(8);
    positions.push(path.len() - 1);
    positions.sort_unstable();
    let places: Vec<_> = positions.into_iter().map(|at| path[at]).collect();
    lay(dig(side, &path, 0), &game, &places)
}

fn dense(stream: &mut Stream, side: usize) -> Maze {
    let maze = floors::room(stream, side);
    let places = empty_places(stream, &maze);
    let kinds = if stream.chance(1, 2) {
        Paper::KINDS
    } else {
        stream.between(4, 12)
    };
    let mut papers = different(stream, kinds.min(places.len()));
    for _ in papers.len()..places.len() {
        papers.push(*stream.pick(&papers[..kinds]));
    }
    lay(maze, &stream.shuffled(papers), &places)
}

/// Hundreds of papers, yet the walker is as free as in a room, and each other kind matters.
fn carpet(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::room(stream, side);
    let count = stream.between(8, Paper::KINDS);
    let papers = different(stream, count);
    let places = empty_places(stream, &maze);
    lay_apart(&mut maze, &papers[1..], places);
    let rest = maze.places_of(Cell::Empty);
    maze.with(&rest, Cell::Paper(papers[0]))
}

fn planted(stream: &mut Stream, side: usize) -> Maze {
    let win = papers::win(stream);
    with_three(stream, side, win)
}

fn with_three(stream: &mut Stream, side: usize, papers: [Paper; 3]) -> Maze {
    let maze = any_floor(stream, side);
    let places = match stream.chance(1, 3) {
        true => farthest_first(&maze),
        false => empty_places(stream, &maze),
    };
    lay(maze, &papers, &places)
}

fn near_miss(stream: &mut Stream, side: usize) -> Maze {
    let ways = if side > 4 { 4 } else { 2 };
    match stream.below(ways) {
        0 | 1 => {
            let papers = papers::false_win(stream);
            with_three(stream, side, papers)
        }
        way => {
            let mut maze = planted(stream, side);
            let (place, paper) = *stream.pick(&maze.papers());
            let fences = [Cell::Wall, Cell::Paper(paper.opposite())];
            surround(&mut maze, place, fences[way as usize - 2]);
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
    let maze = any_floor(stream, side);
    let papers = match stream.below(3) {
        0 => Vec::new(),
        1 => papers::win(stream)[stream.between(1, 2)..].to_vec(),
        _ => {
            let letter = *stream.pick(&[Letter::M, Letter::O]);
            (0..9).map(|square| Paper { letter, square }).collect()
        }
    };
    let places = empty_places(stream, &maze);
    lay(maze, &papers, &places)
}

fn walled_in(stream: &mut Stream, side: usize) -> Maze {
    let mut maze = floors::room(stream, side);
    let start = maze.start();
    surround(&mut maze, start, Cell::Wall);
    let places = empty_places(stream, &maze);
    let count = stream.between(3, 8).min(places.len());
    lay(maze, &different(stream, count), &places)
}

fn all_papers(stream: &mut Stream, side: usize) -> Maze {
    loop {
        let mut maze = floors::room(stream, side);
        let places = empty_places(stream, &maze);
        if lay_apart(&mut maze, &different(stream, Paper::KINDS), places) {
            return maze;
        }
    }
}

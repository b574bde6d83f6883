use whittle_checkers::builtin::maze::{Cell, Maze, Paper, Place, WINS};

use super::floors::explore;
use super::rebuild::{essentials, in_corridor, in_room, richest, shuffled};
use crate::Stopped;
use crate::builtin::passes::{Shrink, Shrinker, bisect, descend, fresh, thin_out};

const PROBES: &[&str] = &[
    "dense",
    "zigzag",
    "room",
    "corridor",
    "near-miss",
    "perfect",
    "planted",
    "late-win",
    "carpet",
    "walled-in",
    "bare",
];

/// Up to this size a run is quick, and most faults already show.
const SMALL: usize = 7;

impl Shrink for Maze {
    /// Papers, then empty cells.
    type Clutter = (usize, usize);

    fn clutter(&self) -> Self::Clutter {
        (self.papers().len(), self.places_of(Cell::Empty).len())
    }

    fn round(gate: &mut Shrinker<Self>) -> Result<(), Stopped> {
        if gate.is_coarse() {
            bisect_size(gate, in_room)?;
            bisect_size(gate, in_corridor)?;
            descend(gate, |maze| trimmed(maze, 1))?;
            return replace(gate, paper_places, Cell::Empty);
        }
        try_small_mazes(gate)?;
        // A fault of sheer work trades papers against floor, and size comes first.
        if gate.best().winning_boards().len() >= 1000 {
            let every_kind: Vec<_> = (0..Paper::KINDS).map(Paper::of_kind).collect();
            bisect_size(gate, |_, side| in_room(&every_kind, side))?;
        }
        // A crowd of papers is slow to thin, and may be the very thing that fails: try smaller crowds first.
        if gate.best().papers().len() > 2 * Paper::KINDS {
            for strategy in ["carpet", "dense"] {
                bisect_size(gate, |_, side| fresh(&[strategy], side).next())?;
            }
            descend(gate, |maze| trimmed(maze, 2))?;
        }
        replace(gate, paper_places, Cell::Empty)?;
        rebuild_at_each_size(gate)?;
        descend(gate, |maze| trimmed(maze, 3))?;
        let steps = gate.steps();
        search_just_below(gate)?;
        // A new find is cut down first; a later round polishes what is left.
        if gate.steps() == steps {
            if gate.best().papers().len() <= Paper::KINDS {
                replace(gate, paper_places, Cell::Wall)?;
            }
            wall_up_floor(gate)?;
        }
        Ok(())
    }
}

/// The only 3x3 maze, each win at 4x4, and a few mazes of each small size.
fn try_small_mazes(gate: &mut Shrinker<Maze>) -> Result<(), Stopped> {
    let side = gate.best().side();
    let wins = WINS.iter().enumerate().map(|(index, win)| {
        let mut cells = win.map(Cell::Paper).to_vec();
        cells.insert(index % 4, Cell::Start);
        Maze::around(4, cells)
    });
    let tiny = [Maze::filled(3, Cell::Start)].into_iter().chain(wins);
    let small = (5..side.min(SMALL + 1)).flat_map(|side| fresh(PROBES, side).take(8));
    gate.offer_first(tiny.chain(small)).map(drop)
}

fn replace(
    gate: &mut Shrinker<Maze>,
    places: fn(&Maze) -> Vec<Place>,
    by: Cell,
) -> Result<(), Stopped> {
    thin_out(gate, places, |maze, places| maze.clone().with(places, by))
}

fn paper_places(maze: &Maze) -> Vec<Place> {
    maze.papers().into_iter().map(|(place, _)| place).collect()
}

fn bisect_size(
    gate: &mut Shrinker<Maze>,
    rebuild: impl Fn(&[Paper], usize) -> Option<Maze>,
) -> Result<(), Stopped> {
    let best = gate.best().clone();
    let papers = essentials(&best);
    // The gate passes over the best maze itself, so it stands in where the papers do not fit.
    bisect(gate, best.side(), |side| {
        rebuild(&papers, side.max(4)).unwrap_or_else(|| best.clone())
    })
}

fn rebuild_at_each_size(gate: &mut Shrinker<Maze>) -> Result<(), Stopped> {
    let papers = essentials(gate.best());
    let candidates = (4..gate.best().side()).flat_map(|side| {
        let plain = [in_room(&papers, side), in_corridor(&papers, side)];
        let shuffles = match side {
            4 => 48,
            5 => 16,
            _ => usize::from(plain[0].is_none()),
        };
        plain
            .into_iter()
            .flatten()
            .chain(shuffled(&papers, side).take(shuffles))
    });
    gate.offer_first(candidates).map(drop)
}

/// The maze without one row and one column. Only the `few` of each with the fewest papers are tried.
fn trimmed(maze: &Maze, few: usize) -> Vec<Maze> {
    let side = maze.side();
    let choices = |line_of: fn(Place, usize) -> usize| {
        let mut lines: Vec<_> = (1..side - 1)
            .filter(|&line| line != line_of(maze.start(), side))
            .collect();
        let taken = Vec::from_iter(paper_places(maze).iter().map(|&at| line_of(at, side)));
        lines.sort_by_key(|line| taken.iter().filter(|&it| it == line).count());
        lines.truncate(few);
        lines
    };
    let (rows, columns) = (
        choices(|place, side| place / side),
        choices(|place, side| place % side),
    );
    let pairs = rows
        .iter()
        .flat_map(|&row| columns.iter().map(move |&column| (row, column)));
    let without = |(row, column)| {
        let kept = maze
            .inside()
            .filter(|place| place / side != row && place % side != column);
        Maze::around(side - 1, kept.map(|place| maze[place]))
    };
    pairs.map(without).collect()
}

/// A fault that shows at one size mostly shows at the next, so the sizes just below get the effort.
fn search_just_below(gate: &mut Shrinker<Maze>) -> Result<(), Stopped> {
    let side = gate.best().side();
    // A fault that still needs many boards, with every spare paper gone, depends on their number.
    if gate.best().winning_boards().len() >= 10 {
        gate.offer_first((5..side).map_while(richest))?;
    }
    let long_walks = (SMALL + 1..side).flat_map(|side| fresh(&["zigzag"], side).take(1));
    let papers = essentials(gate.best());
    let shuffles = shuffled(&papers, side - 1).take(if side <= SMALL { 20 } else { 4 });
    let probes = fresh(PROBES, side - 1).take(if side <= SMALL { 60 } else { 20 });
    gate.offer_first(long_walks.chain(shuffles).chain(probes))
        .map(drop)
}

/// Leaves only the floor that the fault needs. A long corridor is not worth a run for each cell.
fn wall_up_floor(gate: &mut Shrinker<Maze>) -> Result<(), Stopped> {
    let maze = gate.best().clone();
    let floor = maze.places_of(Cell::Empty);
    let mut spare = floor.clone();
    let routes = routes_to_papers(&maze);
    spare.retain(|place| !routes.contains(place));
    gate.offer_first([floor, spare].map(|places| maze.clone().with(&places, Cell::Wall)))?;
    if gate.best().places_of(Cell::Empty).len() > 24 {
        return Ok(());
    }
    replace(gate, |maze| maze.places_of(Cell::Empty), Cell::Wall)
}

/// The places on a shortest way from the start to each paper, round other papers where there is one.
fn routes_to_papers(maze: &Maze) -> Vec<Place> {
    let mut unrouted = paper_places(maze);
    let mut routes = Vec::new();
    for can_cross in [Cell::is_floor, |_| true] {
        let found = explore(maze, can_cross);
        let mut wanted = unrouted.clone();
        for &(place, before) in found.iter().rev() {
            if wanted.contains(&place) {
                wanted.push(before);
            }
        }
        unrouted.retain(|&paper| found.iter().all(|&(place, _)| place != paper));
        routes.extend(wanted);
    }
    routes
}

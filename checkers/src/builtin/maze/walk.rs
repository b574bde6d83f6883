//! Shortest walks to winning boards, by a plain search of places and boards.
//! The reference counts boards far faster, but forgets how it reached them.

use std::collections::VecDeque;

use super::{Board, Cell, Maze, Place};

/// How the search first came to a place with a board.
#[derive(Clone, Copy)]
enum Arrival {
    Unseen,
    Start,
    /// A position in [`Maze::neighbours`], and whether the step wrote a letter.
    Step(u8, bool),
}

pub(super) struct Walks<'a> {
    maze: &'a Maze,
    /// By board, then by place. A board that was never reached has no table.
    arrivals: Vec<Vec<Arrival>>,
    /// For each board, where its shortest walk ends.
    ends: Vec<Place>,
}

impl<'a> Walks<'a> {
    /// Searches only the boards that `is_wanted`, which must hold for the parts of each, too.
    pub fn search(maze: &'a Maze, is_wanted: impl Fn(Board) -> bool) -> Self {
        let mut walks = Self {
            maze,
            arrivals: vec![Vec::new(); Board::COUNT],
            ends: vec![0; Board::COUNT],
        };
        let mut queue = VecDeque::from([(maze.start(), Board::default())]);
        walks.arrive(maze.start(), Board::default(), Arrival::Start);
        while let Some((place, board)) = queue.pop_front() {
            for (direction, next_place) in (0..).zip(maze.neighbours(place)) {
                let next = match maze[next_place] {
                    Cell::Wall => continue,
                    Cell::Paper(paper) => board.after(paper),
                    Cell::Empty | Cell::Start => board,
                };
                let wrote = next != board;
                if (!wrote || is_wanted(next))
                    && walks.arrive(next_place, next, Arrival::Step(direction, wrote))
                    && (!wrote || next.wins() == 0)
                {
                    queue.push_back((next_place, next));
                }
            }
        }
        walks
    }

    /// Whether this is the first arrival.
    fn arrive(&mut self, place: Place, board: Board, arrival: Arrival) -> bool {
        let arrivals = &mut self.arrivals[board.number()];
        if arrivals.is_empty() {
            arrivals.resize(self.maze.cells.len(), Arrival::Unseen);
            self.ends[board.number()] = place;
        }
        let is_first = matches!(arrivals[place], Arrival::Unseen);
        if is_first {
            arrivals[place] = arrival;
        }
        is_first
    }

    /// The places along a shortest walk to a board that was reached, the start included.
    pub fn to(&self, mut board: Board) -> Vec<Place> {
        let mut place = self.ends[board.number()];
        let mut walk = vec![place];
        while let Arrival::Step(direction, wrote) = self.arrivals[board.number()][place] {
            if let (true, Cell::Paper(paper)) = (wrote, self.maze[place]) {
                board = board.before(paper);
            }
            place = self.maze.neighbours(place)[usize::from(direction + 2) % 4];
            walk.push(place);
        }
        walk.reverse();
        walk
    }
}

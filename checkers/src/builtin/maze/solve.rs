//! The reference. Floor never changes the board, so the maze is first reduced to a graph
//! of its papers. Each board then floods that graph once, on bit sets.

use std::array::from_fn;

use disjoint::DisjointSet;

use super::{Board, Maze, Paper, Place};

impl Maze {
    /// Those with the fewest letters come first.
    pub fn winning_boards(&self) -> Vec<Board> {
        let papers = self.papers();
        if papers.len() <= 64 {
            Graph::<1>::new(self, &papers).winning_boards()
        } else {
            // 23 * 23 cells fit in nine words.
            Graph::<9>::new(self, &papers).winning_boards()
        }
    }
}

/// A set of papers, by their positions in [`Maze::papers`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);

    fn insert(&mut self, paper: usize) {
        self.0[paper / 64] |= 1 << (paper % 64);
    }

    fn add(&mut self, other: &Self) {
        self.0 = from_fn(|word| self.0[word] | other.0[word]);
    }

    fn within(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }

    fn without(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

struct Graph<const WORDS: usize> {
    /// For each paper, the papers that a walk from it can step on next.
    next: Vec<Set<WORDS>>,
    next_from_start: Set<WORDS>,
    of_kind: [Set<WORDS>; Paper::KINDS],
}

impl<const WORDS: usize> Graph<WORDS> {
    fn new(maze: &Maze, papers: &[(Place, Paper)]) -> Self {
        // For each place, the papers that a step onto it leads to first.
        let mut leads_to = vec![Set::EMPTY; maze.cells.len()];
        let mut of_kind = [Set::EMPTY; Paper::KINDS];
        for (index, &(place, paper)) in papers.iter().enumerate() {
            leads_to[place].insert(index);
            of_kind[paper.kind()].insert(index);
        }
        spread_over_floor(maze, &mut leads_to);
        let next = papers.iter().map(|&(place, _)| {
            let mut next = Set::EMPTY;
            for neighbour in maze.neighbours(place) {
                next.add(&leads_to[neighbour]);
            }
            next
        });
        Self {
            next: next.collect(),
            next_from_start: leads_to[maze.start()],
            of_kind,
        }
    }

    /// A board comes only from boards with one letter fewer, and the queue holds all of those
    /// before it. So by its turn, every paper on which it can be completed is known.
    fn winning_boards(&self) -> Vec<Board> {
        let mut queue = vec![(Board::default(), Set::EMPTY)];
        let mut turn_of = vec![0u16; Board::COUNT];
        let mut winning = Vec::new();
        let mut turn = 0;
        while let Some(&(board, entries)) = queue.get(turn) {
            turn += 1;
            if board.wins() > 0 {
                winning.push(board);
                continue;
            }
            let touched = self.touched(board, entries);
            for (kind, papers) in self.of_kind.iter().enumerate() {
                let (paper, entries) = (Paper::of_kind(kind), touched.within(papers));
                if board.is_taken(paper.square) || entries == Set::EMPTY {
                    continue;
                }
                let next = board.after(paper);
                let next_turn = &mut turn_of[next.number()];
                if *next_turn == 0 {
                    *next_turn = queue.len() as u16;
                    queue.push((next, Set::EMPTY));
                }
                queue[usize::from(*next_turn)].1.add(&entries);
            }
        }
        winning
    }

    /// The papers that a walk from `entries` can step on before the board changes.
    fn touched(&self, board: Board, entries: Set<WORDS>) -> Set<WORDS> {
        if board == Board::default() {
            return self.next_from_start;
        }
        let mut harmless = Set::EMPTY;
        for (kind, papers) in self.of_kind.iter().enumerate() {
            if board.is_taken(Paper::of_kind(kind).square) {
                harmless.add(papers);
            }
        }
        let (mut touched, mut wave) = (Set::EMPTY, entries);
        while wave != Set::EMPTY {
            harmless = harmless.without(&wave);
            wave.for_each(|paper| touched.add(&self.next[paper]));
            wave = touched.within(&harmless);
        }
        touched
    }
}

/// Gives every floor cell the papers that border its stretch of floor.
fn spread_over_floor<const WORDS: usize>(maze: &Maze, leads_to: &mut [Set<WORDS>]) {
    let floor = || maze.inside().filter(|&place| maze[place].is_floor());
    let steps = || floor().flat_map(|place| maze.neighbours(place).map(|next| (place, next)));
    let mut stretches = DisjointSet::with_len(maze.cells.len());
    for (place, next) in steps().filter(|&(_, next)| maze[next].is_floor()) {
        stretches.join(place, next);
    }
    for (place, next) in steps().filter(|&(_, next)| !maze[next].is_floor()) {
        let bordering = leads_to[next];
        leads_to[stretches.root_of(place)].add(&bordering);
    }
    floor().for_each(|place| leads_to[place] = leads_to[stretches.root_of(place)]);
}

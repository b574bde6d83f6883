use whittle_checkers::builtin::tomek::{Board, Boards, Player, Squares, each_square};

use crate::Stopped;
use crate::builtin::passes::{Shrink, Shrinker, bisect, descend, fresh, thin_out};

const PROBES: &[&str] = &[
    "mixed",
    "late",
    "sequels",
    "win-classes",
    "near-miss",
    "mixed",
];

/// Up to this many boards, it is cheap to try every board and every pair.
const FEW: usize = 8;

impl Shrink for Boards {
    /// Marks in all, the T included; then Ts.
    type Clutter = (u32, u32);

    fn clutter(&self) -> Self::Clutter {
        let marks = self.0.iter().map(|board| board.taken().count_ones());
        let ts = self.0.iter().map(|board| board.t.count_ones());
        (marks.sum(), ts.sum())
    }

    fn is_legal(&self) -> bool {
        self.0.iter().all(|board| board.is_legal())
    }

    fn round(gate: &mut Shrinker<Self>) -> Result<(), Stopped> {
        cut_ends(gate)?;
        if gate.is_coarse() {
            return Ok(());
        }
        // A fault that needs a long file keeps its length. Blank boards then make most deletions
        // give the same input, which the gate runs only once.
        if gate.best().0.len() > FEW {
            thin_out(gate, marked_boards, |boards, indices| {
                with(boards, indices, Board::default())
            })?;
        }
        thin_out(gate, |boards| (0..boards.0.len()).collect(), without_boards)?;
        if gate.best().0.len() <= FEW {
            try_shorter_files(gate)?;
        }
        for index in marked_boards(gate.best()) {
            descend(gate, |boards| with_fewer_marks(boards, index))?;
        }
        descend(gate, without_a_square)
    }
}

/// Finds the shortest start of the file that fails, then the shortest end of that.
fn cut_ends(gate: &mut Shrinker<Boards>) -> Result<(), Stopped> {
    let boards = gate.best().0.clone();
    bisect(gate, boards.len(), |length| {
        Boards(boards[..length].to_vec())
    })?;
    let boards = gate.best().0.clone();
    let tail = |length: usize| Boards(boards[boards.len().saturating_sub(length)..].to_vec());
    if gate.offer_first([1, 2].map(tail))?.is_none() {
        bisect(gate, boards.len(), tail)?;
    }
    Ok(())
}

fn marked_boards(boards: &Boards) -> Vec<usize> {
    let indices = 0..boards.0.len();
    indices
        .filter(|&index| boards.0[index].taken() != 0)
        .collect()
}

fn with(boards: &Boards, indices: &[usize], board: Board) -> Boards {
    let mut boards = boards.clone();
    indices.iter().for_each(|&index| boards.0[index] = board);
    boards
}

/// `indices` are consecutive.
fn without_boards(boards: &Boards, indices: &[usize]) -> Boards {
    let mut boards = boards.clone();
    boards.0.drain(indices[0]..indices[0] + indices.len());
    boards
}

/// State that took several sparse boards to build up may need only one that is full.
fn try_shorter_files(gate: &mut Shrinker<Boards>) -> Result<(), Stopped> {
    let boards = gate.best().0.clone();
    let singles = boards.iter().map(|&board| Boards(vec![board]));
    let pairs = boards.iter().flat_map(|&first| {
        boards
            .iter()
            .map(move |&second| Boards(vec![first, second]))
    });
    let probes = |count: usize| match count {
        1 | 2 => 60,
        _ if count + 1 == boards.len() => 30,
        _ => 6,
    };
    let files = (1..boards.len()).flat_map(|count| fresh(PROBES, count).take(probes(count)));
    gate.offer_first(singles.chain(pairs).chain(files))
        .map(drop)
}

/// The boldest edits first. Illegal ones cost nothing: the gate drops them.
fn with_fewer_marks(boards: &Boards, index: usize) -> Vec<Boards> {
    let board = boards.0[index];
    let mut edits = vec![Board::default()];
    for winner in Player::BOTH {
        edits.extend(
            board
                .lines_of(winner)
                .flat_map(|line| bare_line(board, line, winner)),
        );
    }
    edits.extend(each_square(board.taken()).map(|square| board.without(square)));
    // Marks must stay balanced, so they mostly go in pairs.
    for x in each_square(board.x) {
        edits.extend(each_square(board.o).map(|o| board.without(x | o)));
    }
    for player in Player::BOTH {
        let t_replaced = board.with(player, board.t);
        edits.push(t_replaced);
        edits.extend(each_square(board.marks_of(player)).map(|mark| t_replaced.without(mark)));
    }
    let edit = |board| with(boards, &[index], board);
    edits.into_iter().map(edit).collect()
}

/// Only the winning line, and as few of the loser's marks as that needs.
fn bare_line(board: Board, line: Squares, winner: Player) -> Option<Board> {
    let mut bare = board.without(!line);
    let mut losing_marks = each_square(board.marks_of(winner.other()));
    while !bare.is_legal() {
        bare = bare.with(winner.other(), losing_marks.next()?);
    }
    Some(bare)
}

/// Clears the same squares of every board, for a fault that needs boards to match.
fn without_a_square(boards: &Boards) -> Vec<Boards> {
    let shared = boards
        .0
        .iter()
        .fold(Squares::MAX, |shared, board| shared & board.taken());
    let pairs =
        each_square(shared).flat_map(|one| each_square(shared).map(move |other| one | other));
    let clear = |squares| {
        Boards(
            boards
                .0
                .iter()
                .map(|board| board.without(squares))
                .collect(),
        )
    };
    [Squares::MAX].into_iter().chain(pairs).map(clear).collect()
}

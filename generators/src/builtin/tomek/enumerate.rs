//! Every legal board, in order of the number of moves.

use std::iter::successors;
use std::sync::LazyLock;

use whittle_checkers::builtin::tomek::{Board, Boards, Outcome, Squares};

use crate::builtin::enumerate::Listing;
use crate::problem::with_commas;

/// Every so many boards one is kept, from which the walk through them can resume.
const BOOKMARK_GAP: u64 = 1000;

/// The draws without a T: the rarest kind of board, one in 11,000.
pub(super) static PLAIN_DRAWS: LazyLock<Vec<Board>> = LazyLock::new(|| {
    let halves = successors(Some(0x00ff), |&x| next_subset(x, Squares::MAX));
    let full = halves.map(|x| Board { x, o: !x, t: 0 });
    full.filter(|board| board.outcome() == Outcome::Draw)
        .collect()
});

pub(super) fn every_board(per_file: u64) -> Listing<Boards> {
    let (mut bookmarks, mut boards) = (Vec::new(), 0u64);
    for board in legal_boards_from(Board::default()) {
        if boards % BOOKMARK_GAP == 0 {
            bookmarks.push(board);
        }
        boards += 1;
    }
    Listing {
        count: boards.div_ceil(per_file),
        input: Box::new(move |index| {
            let first = index * per_file;
            let boards = legal_boards_from(bookmarks[(first / BOOKMARK_GAP) as usize]);
            let boards = boards.skip((first % BOOKMARK_GAP) as usize);
            Boards(boards.take(per_file as usize).collect())
        }),
        description: format!(
            "all {} legal boards, {per_file} to a file",
            with_commas(boards)
        ),
    }
}

fn legal_boards_from(first: Board) -> impl Iterator<Item = Board> {
    // The odometer keeps the marks balanced, so only a line can make a board illegal.
    let is_legal = |board: &Board| !board.is_won() || board.is_legal();
    successors(Some(first), |&board| next_board(board)).filter(is_legal)
}

/// Counts like an odometer: the Os turn fastest, then the Xs, the T, and the number of moves.
#[inline]
fn next_board(board: Board) -> Option<Board> {
    match next_subset(board.o, !(board.x | board.t)) {
        Some(o) => Some(Board { o, ..board }),
        None => carry(board),
    }
}

fn carry(Board { x, o, t }: Board) -> Option<Board> {
    let mut moves = (x | o).count_ones();
    let (x, t) = next_subset(x, !t).map_or_else(
        || {
            let t = if t == 0 { 1 } else { t << 1 };
            moves += u32::from(t == 0);
            (lowest(moves.div_ceil(2), !t), t)
        },
        |x| (x, t),
    );
    let o = lowest(moves / 2, !(x | t));
    (moves + t.count_ones() <= 16).then_some(Board { x, o, t })
}

/// The next larger subset of `within` that has as many squares.
#[inline]
fn next_subset(subset: Squares, within: Squares) -> Option<Squares> {
    let first = subset & subset.wrapping_neg();
    // Filling the gaps lets the carry run across them.
    let carried = (subset | !within).checked_add(first)? & within;
    let lost = (subset & !carried).count_ones().checked_sub(1)?;
    Some(carried | lowest(lost, within))
}

/// The first `count` squares of `within`.
fn lowest(count: u32, within: Squares) -> Squares {
    let rest = (0..count).fold(within, |rest, _| rest & rest.wrapping_sub(1));
    within & !rest
}

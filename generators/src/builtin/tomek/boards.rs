//! Legal boards of each kind. Each plants what defines it, scatters the other marks,
//! and starts again if that spoils it.

use std::iter::repeat_n;

use whittle_checkers::builtin::tomek::{
    Board, LINES, Outcome, Player, Squares, WinClass, each_square,
};

use crate::Stream;

pub(super) fn any_square(stream: &mut Stream, squares: Squares) -> Squares {
    let index = stream.index(squares.count_ones() as usize);
    each_square(squares)
        .nth(index)
        .expect("the index is below the count")
}

/// A T on one of `squares`, but for one time in `odds`.
fn maybe_t(stream: &mut Stream, odds: u64, squares: Squares) -> Squares {
    if stream.chance(odds - 1, odds) {
        any_square(stream, squares)
    } else {
        0
    }
}

/// Adds marks outside `kept_empty` until `gaps` squares are left, if the result is legal.
fn scatter(stream: &mut Stream, mut board: Board, gaps: u32, kept_empty: Squares) -> Option<Board> {
    let moves = 16 - gaps - board.t.count_ones();
    let more_x = moves.div_ceil(2).checked_sub(board.x.count_ones())? as usize;
    let more_o = (moves / 2).checked_sub(board.o.count_ones())? as usize;
    let mut free = Vec::with_capacity(16);
    free.extend(each_square(!(board.taken() | kept_empty)));
    if free.len() < more_x + more_o {
        return None;
    }
    for player in repeat_n(Player::X, more_x).chain(repeat_n(Player::O, more_o)) {
        board = board.with(player, free.swap_remove(stream.index(free.len())));
    }
    board.is_legal().then_some(board)
}

fn retry(mut attempt: impl FnMut() -> Option<Board>) -> Board {
    loop {
        if let Some(board) = attempt() {
            return board;
        }
    }
}

fn only_t(t: Squares) -> Board {
    Board { x: 0, o: 0, t }
}

/// How many squares stay empty in a won game. The end of the game gets extra weight,
/// as fewer crowded boards survive.
fn any_gaps(stream: &mut Stream) -> u32 {
    if stream.chance(1, 3) {
        stream.below(2) as u32
    } else {
        stream.below(11) as u32
    }
}

pub(super) fn win(stream: &mut Stream, class: WinClass) -> Board {
    retry(|| {
        let gaps = any_gaps(stream);
        try_win(stream, class, gaps)
    })
}

fn try_win(stream: &mut Stream, class: WinClass, gaps: u32) -> Option<Board> {
    let t = match class.t {
        0 => maybe_t(stream, 2, !class.line),
        t => t,
    };
    let planted = only_t(t).with(class.winner, class.line & !t);
    scatter(stream, planted, gaps, 0).filter(|&board| WinClass::of(board) == Some(class))
}

pub(super) fn any_class(stream: &mut Stream) -> WinClass {
    let (winner, line) = (*stream.pick(&Player::BOTH), *stream.pick(&LINES));
    let t = maybe_t(stream, 5, line);
    WinClass { winner, line, t }
}

pub(super) fn any_win(stream: &mut Stream) -> Board {
    let class = any_class(stream);
    win(stream, class)
}

/// Won on the last square, or on the last but one.
pub(super) fn late_win(stream: &mut Stream) -> Board {
    let class = any_class(stream);
    retry(|| {
        let gaps = stream.below(2) as u32;
        try_win(stream, class, gaps)
    })
}

/// One move completes two lines.
pub(super) fn double_win(stream: &mut Stream) -> Board {
    let winner = *stream.pick(&Player::BOTH);
    retry(|| {
        let last_move = any_square(stream, Squares::MAX);
        let lines = stream.shuffled(LINES.into_iter().filter(|line| line & last_move != 0));
        let held = lines[0] | lines[1];
        let t = maybe_t(stream, 3, !last_move);
        let gaps = stream.below(5) as u32;
        scatter(stream, only_t(t).with(winner, held & !t), gaps, 0)
    })
}

/// Nobody has a line, and `gaps` squares are empty: at most 15.
pub(super) fn undecided(stream: &mut Stream, gaps: u32) -> Board {
    let t = maybe_t(stream, 3, Squares::MAX);
    retry(|| scatter(stream, only_t(t), gaps, 0).filter(|it| !it.is_won()))
}

pub(super) fn draw(stream: &mut Stream) -> Board {
    undecided(stream, 0)
}

pub(super) fn almost_full(stream: &mut Stream) -> Board {
    let gaps = *stream.pick(&[1, 1, 1, 2, 3]);
    undecided(stream, gaps)
}

pub(super) fn opening(stream: &mut Stream) -> Board {
    match stream.below(8) {
        0 => Board::default(),
        taken => undecided(stream, 16 - taken.min(6) as u32),
    }
}

/// A line that lacks one square, which is empty or the opponent's.
pub(super) fn near_win(stream: &mut Stream) -> Board {
    let class = any_class(stream);
    let lacking = any_square(stream, class.line & !class.t);
    let mut planted = only_t(class.t).with(class.winner, class.line & !class.t & !lacking);
    if stream.chance(1, 2) {
        planted = planted.with(class.winner.other(), lacking);
    }
    retry(|| {
        let gaps = stream.below(13) as u32;
        scatter(stream, planted, gaps, lacking).filter(|it| !it.is_won())
    })
}

/// Four squares that a slip of an index would take for a line: evenly spaced in
/// reading order, or a diagonal that wraps round the edge.
pub(super) fn false_line(stream: &mut Stream) -> Board {
    let holder = *stream.pick(&Player::BOTH);
    retry(|| {
        let (first, stride) = (stream.index(16), *stream.pick(&[1, 3, 5]));
        let wraps_sideways = stride > 1 && stream.chance(1, 2);
        let square = |step: usize| match wraps_sideways {
            true => 4 * step + (first + step * stride) % 4,
            false => (first + step * stride) % 16,
        };
        let held = (0..4).fold(0, |held: Squares, step| held | 1 << square(step));
        let t = maybe_t(stream, 3, held);
        let gaps = stream.below(10) as u32;
        scatter(stream, only_t(t).with(holder, held & !t), gaps, 0).filter(|it| !it.is_won())
    })
}

/// Random moves, until a win or a random stop.
pub(super) fn played(stream: &mut Stream) -> Board {
    let mut board = only_t(maybe_t(stream, 3, Squares::MAX));
    let turns = Player::BOTH.into_iter().cycle();
    for player in turns.take(stream.between(0, 24)) {
        if board.outcome() != Outcome::Unfinished {
            break;
        }
        board = board.with(player, any_square(stream, !board.taken()));
    }
    board
}

/// `board` again, or after one small change.
pub(super) fn sequel(stream: &mut Stream, board: Board) -> Board {
    retry(|| {
        let (square, other) = (
            any_square(stream, Squares::MAX),
            any_square(stream, Squares::MAX),
        );
        let player = *stream.pick(&Player::BOTH);
        let next = match stream.below(12) {
            0 => board,
            1 => Board {
                x: board.o,
                o: board.x,
                t: board.t,
            },
            2 => board.without(board.t),
            3 => board.with(player, board.t).without(square),
            4 => Board {
                t: square,
                ..board.without(square)
            },
            5 | 6 => board.without(square),
            7 | 8 => board.with(player, square),
            _ => swapped(board, square, other),
        };
        next.is_legal().then_some(next)
    })
}

fn swapped(board: Board, one: Squares, other: Squares) -> Board {
    let swap = |squares: Squares| match (squares & one == 0) == (squares & other == 0) {
        true => squares,
        false => squares ^ one ^ other,
    };
    Board {
        x: swap(board.x),
        o: swap(board.o),
        t: swap(board.t),
    }
}

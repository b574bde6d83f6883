use whittle_checkers::builtin::tomek::{Board, Boards, Outcome, WinClass};

use super::boards::{
    almost_full, any_class, any_win, double_win, draw, false_line, late_win, near_win, opening,
    played, sequel, win,
};
use super::enumerate::PLAIN_DRAWS;
use crate::Stream;
use crate::builtin::{Generator, strategy};

type Kind = fn(&mut Stream) -> Board;

/// About half are wins, a quarter draws and a quarter unfinished.
const BALANCED: &[Kind] = &[
    any_win,
    any_win,
    any_win,
    any_win,
    late_win,
    double_win,
    draw,
    draw,
    draw,
    almost_full,
    near_win,
    opening,
];

pub(super) const ALL: &[Generator<Boards>] = &[
    strategy(
        "mixed",
        "the four outcomes equally often, from every kind of board",
        |stream, count| blend(stream, count, BALANCED),
    ),
    strategy(
        "played",
        "random legal play, stopped at a random move",
        |stream, count| blend(stream, count, &[played]),
    ),
    strategy(
        "win-classes",
        "each winner, line and place of the T in turn: all 100 in 100 boards",
        win_classes,
    ),
    strategy(
        "double-wins",
        "the last move completes two lines",
        |stream, count| blend(stream, count, &[double_win]),
    ),
    strategy(
        "draws",
        "full boards with no winner, with and without a T",
        |stream, count| blend(stream, count, &[draw]),
    ),
    strategy(
        "plain-draws",
        "distinct draws without a T; six files of 1000 can hold them all",
        plain_draws,
    ),
    strategy(
        "late",
        "wins on the last squares, draws, and boards with a square or two left",
        |stream, count| {
            blend(
                stream,
                count,
                &[late_win, late_win, almost_full, almost_full, draw],
            )
        },
    ),
    strategy(
        "near-miss",
        "a line that lacks one square, or four marks that only look like a line",
        |stream, count| blend(stream, count, &[near_win, near_win, false_line]),
    ),
    strategy(
        "openings",
        "empty boards, a lone T, and the first few moves",
        |stream, count| blend(stream, count, &[opening]),
    ),
    strategy(
        "sequels",
        "each board repeats the one before or barely differs, to punish leftover state",
        sequels,
    ),
    strategy(
        "lopsided",
        "one outcome all through the file, but for the last board",
        lopsided,
    ),
];

fn blend(stream: &mut Stream, count: usize, kinds: &[Kind]) -> Boards {
    Boards((0..count).map(|_| stream.pick(kinds)(stream)).collect())
}

fn win_classes(stream: &mut Stream, count: usize) -> Boards {
    let mut classes = WinClass::all();
    let mut boards = Vec::with_capacity(count);
    while boards.len() < count {
        stream.shuffle(&mut classes);
        let round = classes.iter().take(count - boards.len());
        boards.extend(round.map(|&class| win(stream, class)));
    }
    Boards(boards)
}

/// One of the pages of `count` boards that the list of such draws divides into.
fn plain_draws(stream: &mut Stream, count: usize) -> Boards {
    let page = stream.index(PLAIN_DRAWS.len().div_ceil(count));
    let draws = PLAIN_DRAWS.iter().cycle().skip(page * count);
    Boards(stream.shuffled(draws.take(count).copied()))
}

fn sequels(stream: &mut Stream, count: usize) -> Boards {
    let mut boards: Vec<Board> = Vec::with_capacity(count);
    for _ in 0..count {
        let board = match boards.last() {
            Some(&last) if stream.chance(3, 4) => sequel(stream, last),
            _ => stream.pick(BALANCED)(stream),
        };
        boards.push(board);
    }
    Boards(boards)
}

/// Gives the longest output, the shortest, and state that builds up over a long run.
fn lopsided(stream: &mut Stream, count: usize) -> Boards {
    let usual = *stream.pick(&Outcome::ALL);
    let mut boards: Vec<_> = (1..count).map(|_| with_outcome(stream, usual)).collect();
    let others: Vec<_> = Outcome::ALL
        .into_iter()
        .filter(|&outcome| outcome != usual)
        .collect();
    let last = *stream.pick(&others);
    boards.push(with_outcome(stream, last));
    Boards(boards)
}

fn with_outcome(stream: &mut Stream, outcome: Outcome) -> Board {
    match outcome {
        Outcome::Won(winner) => {
            let class = any_class(stream);
            win(stream, WinClass { winner, ..class })
        }
        Outcome::Draw => draw(stream),
        Outcome::Unfinished => stream.pick(&[almost_full, opening])(stream),
    }
}

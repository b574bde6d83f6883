//! Says why a board has its outcome, in words or as a picture.

use super::{Board, Outcome, Player, line_name, write_case};
use crate::builtin::counted;
use crate::builtin::svg::{BLUE, Canvas, INK, PAPER, RED, YELLOW};

pub(super) fn board(number: usize, board: Board) -> String {
    let reason = match board.outcome() {
        Outcome::Won(winner) => {
            let describe = |line| match line & board.t {
                0 => line_name(line),
                _ => format!("{} (with the T)", line_name(line)),
            };
            let lines: Vec<_> = board.lines_of(winner).map(describe).collect();
            format!("{winner:?} won on {}", lines.join(" and "))
        }
        Outcome::Draw => "a draw, as it is full and nobody has a line".into(),
        Outcome::Unfinished => {
            let empty = board.taken().count_zeros() as usize;
            let empty = counted(empty, "square is", "squares are");
            format!("not completed, as nobody has a line and {empty} empty")
        }
    };
    format!("Board {number}, {board}: {reason}.\n")
}

/// Explains the first board whose tokens `output` gets wrong.
pub(super) fn first_mistake(boards: &[Board], output: &str) -> Option<String> {
    let mut tokens = output.split_ascii_whitespace();
    let mut is_wrong = |&(number, &board): &(usize, &Board)| {
        let mut expected = String::new();
        write_case(&mut expected, number, board);
        let mut expected = expected.split_ascii_whitespace();
        !expected.all(|token| tokens.next() == Some(token))
    };
    let (number, &wrong) = (1..).zip(boards).find(|case| is_wrong(case))?;
    let mut text = board(number, wrong);
    let mut lines = output.lines().filter(|line| !line.trim().is_empty());
    if lines.nth(number - 1).and_then(meaning) == Some(wrong.outcome()) {
        text += "The result is right, but not its wording or letter case. Print exactly: ";
        write_case(&mut text, number, wrong);
    }
    Some(text)
}

/// The outcome that a line reports, however it is worded.
fn meaning(line: &str) -> Option<Outcome> {
    let line = line.to_ascii_lowercase();
    let words: Vec<_> = line.split(|c: char| !c.is_ascii_alphabetic()).collect();
    let says = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    let meanings = [
        says(&["x"]),
        says(&["o"]),
        says(&["draw", "tie"]),
        says(&["not", "incomplete", "unfinished"]),
    ];
    let mut said = Outcome::ALL
        .into_iter()
        .zip(meanings)
        .filter(|&(_, is_said)| is_said);
    let (outcome, _) = said.next()?;
    said.next().is_none().then_some(outcome)
}

pub(super) fn picture(boards: &[Board]) -> String {
    const SHOWN: usize = 10;
    const PER_ROW: usize = 5;
    let mut canvas = Canvas::default();
    for (index, &board) in boards.iter().enumerate().take(SHOWN) {
        draw(&mut canvas, index / PER_ROW * 5, index % PER_ROW * 5, board);
    }
    if boards.len() > SHOWN {
        let rest = format!("and {} more", boards.len() - SHOWN);
        canvas.caption((SHOWN / PER_ROW * 5, 0), &rest);
    }
    canvas.finish("The boards, with their winning lines")
}

fn draw(canvas: &mut Canvas, top: usize, left: usize, board: Board) {
    let caption = match board.outcome() {
        Outcome::Unfinished => "Not completed",
        outcome => outcome.phrase(),
    };
    canvas.caption((top, left), caption);
    let lines = Player::BOTH
        .into_iter()
        .flat_map(|player| board.lines_of(player));
    let winning = lines.fold(0, |squares, line| squares | line);
    for square in 0..16 {
        let (row, column) = (square / 4, square % 4);
        let place = (top + 1 + row, left + column);
        canvas.cells(
            place,
            1,
            if winning >> square & 1 == 1 {
                YELLOW
            } else {
                PAPER
            },
        );
        match board.symbol(row, column) {
            b'X' => canvas.mark(place, "X", BLUE),
            b'O' => canvas.mark(place, "O", RED),
            b'T' => canvas.mark(place, "T", INK),
            _ => {}
        }
    }
}

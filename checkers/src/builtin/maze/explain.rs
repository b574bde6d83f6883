//! Shows winning boards with the walks that write them.

use super::walk::Walks;
use super::{Board, Cell, Letter, Maze, Place};
use crate::builtin::counted;
use crate::builtin::svg::{BLUE, Canvas, INK, PAPER, RED, YELLOW};

const NO_WIN: &str = "No walk writes a winning board.\n";

pub(super) fn every_board(maze: &Maze) -> String {
    let boards = maze.winning_boards();
    if boards.is_empty() {
        return NO_WIN.into();
    }
    let walks = Walks::search(maze, |_| true);
    let count = counted(boards.len(), "winning board", "winning boards");
    let mut text = format!("{count}, rows joined by /, each with a shortest walk:\n");
    for board in boards {
        text += &format!(
            "  {board}   walk: {}\n",
            directions(maze, &walks.to(board)).join(" ")
        );
    }
    text
}

pub(super) fn first_boards(maze: &Maze) -> String {
    const BOARDS_SHOWN: usize = 6;
    const MOVES_SHOWN: usize = 24;
    let boards = maze.winning_boards();
    let describe = |&board: &Board| {
        let walk = walk_to(maze, board);
        let mut moves = directions(maze, &walk);
        if moves.len() > MOVES_SHOWN {
            moves.truncate(MOVES_SHOWN);
            moves.push(format!("... ({} steps)", walk.len() - 1));
        }
        format!("{board}   walk: {}\n", moves.join(" "))
    };
    let mut lines: Vec<_> = boards.iter().take(BOARDS_SHOWN).map(describe).collect();
    if boards.len() > BOARDS_SHOWN {
        let rest = boards.len() - BOARDS_SHOWN;
        lines.push(format!(
            "and {rest} more; `whittle solve --explain` lists them all\n"
        ));
    }
    match lines.as_slice() {
        [] => NO_WIN.into(),
        [only] => format!("Winning board that the reference reaches: {only}"),
        _ => format!(
            "Winning boards that the reference reaches:\n  {}",
            lines.join("  ")
        ),
    }
}

fn walk_to(maze: &Maze, target: Board) -> Vec<Place> {
    Walks::search(maze, |board| board.is_part_of(target)).to(target)
}

/// Such as `E`, `E`, `S`, `W*5`: a run of three or more steps is counted.
fn directions(maze: &Maze, walk: &[Place]) -> Vec<String> {
    let direction = |step: &[Place]| {
        let mut named = maze
            .neighbours(step[0])
            .into_iter()
            .zip(["N", "E", "S", "W"]);
        named.find_map(|(place, name)| (place == step[1]).then_some(name))
    };
    let steps: Vec<_> = walk.windows(2).filter_map(direction).collect();
    let runs = steps.chunk_by(|step, next| step == next);
    runs.map(|run| match run.len() {
        ..3 => run.join(" "),
        length => format!("{}*{length}", run[0]),
    })
    .collect()
}

/// The maze with the walk to its fullest winning board, and that board beside it.
pub(super) fn picture(maze: &Maze) -> String {
    let side = maze.side;
    let position = |place: Place| (place / side + 1, place % side);
    let mut canvas = Canvas::default();
    let mut first = 0;
    for run in maze
        .cells
        .chunks(side)
        .flat_map(|row| row.chunk_by(|cell, next| cell == next))
    {
        let fill = match run[0] {
            Cell::Wall => INK,
            Cell::Start => YELLOW,
            Cell::Empty | Cell::Paper(_) => PAPER,
        };
        canvas.cells(position(first), run.len(), fill);
        first += run.len();
    }
    let boards = maze.winning_boards();
    canvas.caption(
        (0, 0),
        &counted(boards.len(), "winning board", "winning boards"),
    );
    if let Some(&board) = boards.last() {
        let walk = walk_to(maze, board);
        let positions: Vec<_> = walk.iter().map(|&place| position(place)).collect();
        canvas.path(&positions, "#16a34a");
        canvas.caption((4, side + 1), &format!("{} steps", walk.len() - 1));
        draw_board(&mut canvas, side + 1, board);
    }
    canvas.mark(position(maze.start()), "B", INK);
    for (place, paper) in maze.papers() {
        let colour = if paper.letter == Letter::M { BLUE } else { RED };
        canvas.mark(position(place), maze[place].code(), colour);
    }
    canvas.finish("The maze, with a walk to a winning board")
}

fn draw_board(canvas: &mut Canvas, left: usize, board: Board) {
    for square in 0..9 {
        let place = (1 + usize::from(square / 3), left + usize::from(square % 3));
        canvas.cells(place, 1, PAPER);
        match board.symbol(square) {
            "M" => canvas.mark(place, "M", BLUE),
            "O" => canvas.mark(place, "O", RED),
            _ => {}
        }
    }
}

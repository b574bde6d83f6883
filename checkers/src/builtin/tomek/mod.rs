//! `tomek`: the state of each of T games of 4x4 noughts and crosses with a wild square.

mod board;
mod explain;

use std::fmt::{self, Write};

pub use board::{Board, LINES, Outcome, Player, Squares, WinClass, each_square, line_name};

use crate::InputError;
use crate::builtin::{Input, Reader, RowShape, SizeSubtask, counted};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Boards(pub Vec<Board>);

impl Input for Boards {
    const SIZE_NAME: &str = "T";
    const MIN_SIZE: u64 = 1;
    const MAX_SIZE: u64 = 1000;
    const SUBTASKS: &[SizeSubtask] = &[
        SizeSubtask::new("small", 10, 10),
        SizeSubtask::new("large", 20, 1000),
    ];
    const FORMAT: &str = "\
T (1..1000), then T boards: four rows of four characters from X, O, T and `.`.
An empty line follows every board, the last one too.
Each board must be reachable by legal play.";
    const VALIDATOR_BODY: &str = include_str!("validator.cpp");

    fn read_body(reader: &mut Reader, size: usize) -> Result<Self, InputError> {
        let boards = (1..=size).map(|number| read_board(reader, number));
        boards.collect::<Result<_, _>>().map(Self)
    }

    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn label(&self) -> String {
        counted(self.0.len(), "board", "boards")
    }

    fn answer(&self) -> String {
        let mut output = String::with_capacity(34 * self.0.len());
        for (number, board) in (1..).zip(&self.0) {
            write_case(&mut output, number, *board);
        }
        output
    }

    fn explain(&self) -> String {
        let boards = (1..).zip(&self.0);
        boards
            .map(|(number, &board)| explain::board(number, board))
            .collect()
    }

    fn explain_failure(&self, output: &str) -> Option<String> {
        explain::first_mistake(&self.0, output)
    }

    fn picture(&self) -> String {
        explain::picture(&self.0)
    }
}

fn write_case(output: &mut String, number: usize, board: Board) {
    let phrase = board.outcome().phrase();
    writeln!(output, "Case #{number}: {phrase}").expect("a string takes any text");
}

fn read_board(reader: &mut Reader, number: usize) -> Result<Board, InputError> {
    const SHAPE: RowShape = RowShape {
        width: 4,
        alphabet: "XOT.",
        spaced: false,
    };
    let mut board = Board::default();
    let mut first_row = None;
    for index in 0..4 {
        let row = reader.row(&SHAPE, &|| format!("row {} of board {number}", index + 1))?;
        for (column, &cell) in row.cells.iter().enumerate() {
            if cell == b'T' && board.t != 0 {
                return Err(row.error_at(column, format!("board {number} has a second T")));
            }
            let square = |symbol| Squares::from(cell == symbol) << (4 * index + column);
            board.x |= square(b'X');
            board.o |= square(b'O');
            board.t |= square(b'T');
        }
        first_row.get_or_insert(row);
    }
    if let (Some(flaw), Some(row)) = (board.flaw(), first_row) {
        return Err(row.error_at(0, format!("no game reaches board {number}: {flaw}")));
    }
    reader.empty_line("an empty line must follow every board, the last one too")?;
    Ok(board)
}

impl fmt::Display for Boards {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BOARD_BYTES: usize = 21;
        let mut bytes = vec![b'\n'; BOARD_BYTES * self.0.len()];
        for (board, bytes) in self.0.iter().zip(bytes.chunks_exact_mut(BOARD_BYTES)) {
            for row in 0..4 {
                for column in 0..4 {
                    bytes[5 * row + column] = board.symbol(row, column);
                }
            }
        }
        let text = str::from_utf8(&bytes).map_err(|_| fmt::Error)?;
        write!(formatter, "{}\n{text}", self.0.len())
    }
}

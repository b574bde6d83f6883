//! Brute forces written straight from the statements. They share no code with the references.

use std::collections::{BTreeSet, HashSet};

pub fn maze_boards(input: &str) -> BTreeSet<[[u8; 3]; 3]> {
    let rows: Vec<_> = input.lines().skip(1).map(str::as_bytes).collect();
    let start_row = rows.iter().position(|row| row.contains(&b'B')).unwrap();
    let start_column = rows[start_row]
        .iter()
        .position(|&byte| byte == b'B')
        .unwrap()
        / 3;
    let mut stack = vec![(start_row, start_column, [[b'.'; 3]; 3])];
    let (mut seen, mut winning) = (HashSet::new(), BTreeSet::new());
    while let Some((row, column, mut board)) = stack.pop() {
        match rows[row][3 * column..3 * column + 3] {
            [b'#', ..] => continue,
            [letter @ (b'M' | b'O'), i, j] => {
                let square = &mut board[usize::from(i - b'1')][usize::from(j - b'1')];
                if *square == b'.' {
                    *square = letter;
                }
            }
            _ => {}
        }
        if !seen.insert((row, column, board)) {
            continue;
        }
        if lines(&board).any(|line| line == *b"MOO" || line == *b"OOM") {
            winning.insert(board);
            continue;
        }
        stack.extend([(row - 1, column, board), (row + 1, column, board)]);
        stack.extend([(row, column - 1, board), (row, column + 1, board)]);
    }
    winning
}

/// The rows, columns and diagonals.
fn lines<const N: usize>(board: &[[u8; N]; N]) -> impl Iterator<Item = [u8; N]> {
    use std::array::from_fn;
    let columns = (0..N).map(|column| from_fn(|row| board[row][column]));
    let diagonals = [from_fn(|i| board[i][i]), from_fn(|i| board[i][N - 1 - i])];
    board.iter().copied().chain(columns).chain(diagonals)
}

pub type TomekBoard = [[u8; 4]; 4];

fn has_won(board: &TomekBoard, player: u8) -> bool {
    lines(board).any(|line| line.iter().all(|&mark| mark == player || mark == b'T'))
}

pub fn tomek(input: &str) -> String {
    let rows: Vec<_> = input.split_whitespace().skip(1).collect();
    let mut output = String::new();
    for (index, rows) in rows.chunks(4).enumerate() {
        let board: TomekBoard = std::array::from_fn(|row| rows[row].as_bytes().try_into().unwrap());
        let result = if has_won(&board, b'X') {
            "X won"
        } else if has_won(&board, b'O') {
            "O won"
        } else if rows.concat().contains('.') {
            "Game has not completed"
        } else {
            "Draw"
        };
        output += &format!("Case #{}: {result}\n", index + 1);
    }
    output
}

/// Takes back moves in every order, looking for a game that never went on after a win.
pub fn tomek_is_reachable(board: TomekBoard) -> bool {
    let count = |mark| {
        board
            .as_flattened()
            .iter()
            .filter(|&&square| square == mark)
            .count()
    };
    let last = match (count(b'X'), count(b'O')) {
        (0, 0) => return count(b'T') <= 1,
        (x, o) if x == o && count(b'T') <= 1 => b'O',
        (x, o) if x == o + 1 && count(b'T') <= 1 => b'X',
        _ => return false,
    };
    (0..16).filter(|i| board[i / 4][i % 4] == last).any(|i| {
        let mut before = board;
        before[i / 4][i % 4] = b'.';
        !has_won(&before, b'X') && !has_won(&before, b'O') && tomek_is_reachable(before)
    })
}

/// Tries every set of presses up to N = 3, and every first row beyond that.
pub fn lights(input: &str) -> String {
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    let n = numbers[0];
    let (from, to) = numbers[1..].split_at(n * n);
    let free = if n <= 3 { n * n } else { n };
    let attempt = |choice: usize| {
        let (mut grid, mut presses) = (from.to_vec(), 0);
        for cell in 0..n * n {
            let is_pressed = if cell < free {
                choice >> cell & 1 == 1
            } else {
                grid[cell - n] != to[cell - n]
            };
            if !is_pressed {
                continue;
            }
            presses += 1;
            let (row, column) = (cell / n, cell % n);
            let (above, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
            for (i, j) in [
                (row, column),
                (above, column),
                (row + 1, column),
                (row, left),
                (row, column + 1),
            ] {
                if i < n && j < n {
                    grid[i * n + j] ^= 1;
                }
            }
        }
        (grid == to).then_some(presses)
    };
    format!(
        "{}\n",
        (0..1 << free).filter_map(attempt).min().unwrap_or(-1)
    )
}

pub fn colour(input: &str) -> String {
    let letters = "HOITHITINHOCTRETINHBARIAVUNGTAULANTHUXX".chars();
    let mut endless = letters.zip("XDTV".chars().cycle()).cycle();
    let (letter, colour) = endless.nth(input.trim().parse().unwrap()).unwrap();
    format!("{letter}\n{colour}\n")
}

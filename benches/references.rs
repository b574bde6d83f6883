//! The maze and lights references against the textbook searches, measured in one run.
//! Both sides start from the input's text.

use std::hint::black_box;
use std::time::{Duration, Instant};

use whittle_generators::{Recipe, SizeRange, builtin};

fn main() {
    compare(
        "maze",
        "all-papers",
        25,
        "every cell and board",
        textbook_maze,
    );
    compare("lights", "solvable", 16, "every first row", textbook_lights);
}

fn compare(name: &str, strategy: &str, size: u64, method: &str, textbook: fn(&str) -> usize) {
    let problem = builtin(name).expect("a built-in");
    let recipe = Recipe {
        seed: 1,
        strategy: Some(strategy.into()),
        size: Some(SizeRange::exactly(size)),
        subtask: None,
    };
    let input = problem.generate(&recipe).expect("a possible recipe");
    assert_eq!(
        problem.solve(&input),
        Some(format!("{}\n", textbook(&input)))
    );
    let reference = best_time(|| problem.solve(black_box(&input)));
    let textbook = best_time(|| textbook(black_box(&input)));
    println!(
        "{name}, {strategy}, N = {size}: reference {reference:.1?}, trying {method} {textbook:.1?}: {:.0} times as fast",
        textbook.div_duration_f64(reference)
    );
}

/// The quickest run within a second, as the one that other work disturbed least.
fn best_time<T>(work: impl Fn() -> T) -> Duration {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_secs(1) {
        let run = Instant::now();
        black_box(work());
        best = best.min(run.elapsed());
    }
    best
}

/// A depth-first search with a flag for each cell and board. A board is a number in base 3.
fn textbook_maze(input: &str) -> usize {
    const POWERS: [usize; 10] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19_683];
    let is_win = |board: usize| {
        let lines = whittle_checkers::builtin::maze::LINES.iter();
        let mut spelled =
            lines.map(|line| line.map(|square| board / POWERS[usize::from(square)] % 3));
        spelled.any(|letters| letters == [1, 2, 2] || letters == [2, 2, 1])
    };
    let wins: Vec<_> = (0..POWERS[9]).map(is_win).collect();
    let side = input.lines().count() - 1;
    let cells: Vec<_> = input
        .lines()
        .skip(1)
        .flat_map(|row| row.as_bytes().chunks(3))
        .collect();
    let mut seen = vec![false; POWERS[9] * cells.len()];
    let mut reached = vec![false; POWERS[9]];
    let mut stack = Vec::from_iter(
        cells
            .iter()
            .position(|cell| cell[0] == b'B')
            .map(|start| (start, 0)),
    );
    while let Some((place, board)) = stack.pop() {
        for next in [place - side, place + 1, place + side, place - 1] {
            let board = match *cells[next] {
                [b'#', ..] => continue,
                [letter @ (b'M' | b'O'), row, column] => {
                    let power = POWERS[usize::from(3 * (row - b'1') + (column - b'1'))];
                    let digit = if letter == b'M' { 1 } else { 2 };
                    board
                        + if (board / power).is_multiple_of(3) {
                            digit * power
                        } else {
                            0
                        }
                }
                _ => board,
            };
            if wins[board] {
                reached[board] = true;
            } else if !std::mem::replace(&mut seen[board * cells.len() + next], true) {
                stack.push((next, board));
            }
        }
    }
    reached.into_iter().filter(|&is_reached| is_reached).count()
}

/// Copies the grid for each first row and chases the lights down, cell by cell.
fn textbook_lights(input: &str) -> usize {
    let side = input.lines().count() / 2;
    // A margin all round saves checking the edges.
    let mut differs = [[false; 18]; 18];
    for (index, value) in input.split_whitespace().skip(1).enumerate() {
        differs[index / side % side + 1][index % side + 1] ^= value == "1";
    }
    let presses_after = |first_row: u32| {
        let (mut grid, mut presses) = (differs, 0);
        for row in 1..=side {
            for column in 1..=side {
                let is_pressed = if row == 1 {
                    first_row >> (column - 1) & 1 == 1
                } else {
                    grid[row - 1][column]
                };
                if is_pressed {
                    presses += 1;
                    grid[row - 1][column] ^= true;
                    grid[row + 1][column] ^= true;
                    grid[row][column - 1..=column + 1]
                        .iter_mut()
                        .for_each(|light| *light ^= true);
                }
            }
        }
        (!grid[side][1..=side].contains(&true)).then_some(presses)
    };
    (0..1 << side)
        .filter_map(presses_after)
        .min()
        .expect("a solvable pair")
}

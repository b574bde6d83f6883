use std::collections::BTreeSet;

use whittle_checkers::builtin::lights::{Grid, Lights};
use whittle_checkers::builtin::maze::{Board, Cell, Maze};

use crate::{MAZE_SAMPLE, inputs, parsed, problem, problems};

/// The board that a walk such as `E S*3` writes. It must not go on after a win.
fn follow(maze: &Maze, walk: &str) -> Board {
    let (mut place, mut board) = (maze.start(), Board::default());
    for run in walk.split(' ') {
        let (direction, steps) = run.split_once('*').unwrap_or((run, "1"));
        for _ in 0..steps.parse().unwrap() {
            assert_eq!(board.wins(), 0);
            place = maze.neighbours(place)["NESW".find(direction).unwrap()];
            match maze[place] {
                Cell::Wall => panic!("the walk enters a wall"),
                Cell::Paper(paper) => board = board.after(paper),
                Cell::Empty | Cell::Start => {}
            }
        }
    }
    board
}

#[test]
fn each_explained_walk_writes_its_board() {
    for input in inputs("maze", "", "3..8")
        .take(150)
        .chain([MAZE_SAMPLE.into()])
    {
        let (maze, explanation) = (
            parsed::<Maze>(&input),
            problem("maze").explain(&input).unwrap(),
        );
        let mut boards = BTreeSet::new();
        for (board, walk) in explanation
            .lines()
            .filter_map(|line| line.split_once("   walk: "))
        {
            assert_eq!(follow(&maze, walk).to_string(), board.trim());
            boards.insert(board);
        }
        assert_eq!(boards.len(), maze.winning_boards().len());
    }
}

#[test]
fn a_maze_failure_gets_a_few_lines_however_many_boards_there_are() {
    let maze = problem("maze");
    let tiny = "4\n############\n###BBBO13###\n###O22M31###\n############\n";
    assert_eq!(
        maze.explain_failure(tiny, "0\n").unwrap(),
        "Winning board that the reference reaches: ..O/.O./M..   walk: E S W\n"
    );
    let room = inputs("maze", "all-papers", "25").next().unwrap();
    let explanation = maze.explain_failure(&room, "0\n").unwrap();
    assert!(explanation.lines().count() <= 8 && explanation.contains("6990 more"));
}

#[test]
fn the_marked_cells_solve_a_pair_or_prove_it_unsolvable() {
    for input in inputs("lights", "", "").take(500) {
        let (lights, explanation) = (
            parsed::<Lights>(&input),
            problem("lights").explain(&input).unwrap(),
        );
        let rows: Vec<_> = explanation
            .lines()
            .filter_map(|line| line.strip_prefix("  "))
            .collect();
        let is_marked = |row: usize, column: usize| {
            rows.get(row)
                .is_some_and(|row| &row[2 * column..=2 * column] == "*")
        };
        let marked = Grid::from_fn(lights.side(), is_marked);
        match problem("lights")
            .solve(&input)
            .unwrap()
            .trim()
            .parse::<usize>()
        {
            Ok(presses) => assert_eq!(
                (marked.count(), marked.effect()),
                (presses, lights.changes())
            ),
            Err(_) => {
                let changed = marked
                    .cells()
                    .into_iter()
                    .filter(|&(row, column)| lights.changes().is_on(row, column));
                assert_eq!((marked.effect().count(), changed.count() % 2), (0, 1));
            }
        }
    }
}

#[test]
fn a_tomek_failure_speaks_of_the_first_wrong_board() {
    let input = "2\n....\n....\n....\n....\n\nX..O\nX.T.\n.O..\nOX..\n\n";
    let explain = |output: &str| problem("tomek").explain_failure(input, output);
    let open = "Case #1: Game has not completed\n";
    let second = "Board 2, X..O/X.T./.O../OX..: O won on the anti-diagonal (with the T).\n";
    assert_eq!(explain(&format!("{open}Case #2: X won\n")).unwrap(), second);
    assert_eq!(explain(open).unwrap(), second);
    assert_eq!(explain(&format!("{open}Case #2: O won\nextra\n")), None);

    let wrong_case = explain(&format!("{open}Case #2: O Won\n")).unwrap();
    assert!(
        wrong_case.ends_with("Print exactly: Case #2: O won\n"),
        "{wrong_case}"
    );
    let wrong_words = explain("Case #1: The game has not been completed\n").unwrap();
    assert!(wrong_words.starts_with("Board 1") && wrong_words.contains("wording"));
}

#[test]
fn every_input_has_an_explanation_and_a_picture_with_balanced_tags() {
    for (name, problem) in problems() {
        for input in inputs(name, "", "1..12").take(60) {
            assert!(problem.explain(&input).unwrap().ends_with('\n'));
            let svg = problem.picture(&input).unwrap();
            assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>"));
            let count = |pattern| svg.matches(pattern).count();
            assert_eq!(count("<"), 2 * count("</") + count("/>"), "{svg}");
        }
    }
}

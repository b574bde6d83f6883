//! Each fault is a predicate that says on which inputs a program with that fault fails.

use whittle_checkers::builtin::Input;
use whittle_checkers::builtin::colour::Position;
use whittle_checkers::builtin::lights::{Lights, Solver};
use whittle_checkers::builtin::maze::{Cell, Maze, WINS};
use whittle_checkers::builtin::tomek::{
    Board, Boards, LINES, Outcome, Player, WinClass, each_square,
};
use whittle_generators::{Oracle, Stopped};

use crate::{inputs, parsed, problem};

/// Shrinks the first few failing inputs of the largest size, and of any, to `least` within 300 runs.
fn shrunk<P: Input>(name: &str, least: u64, fails: impl Fn(&P) -> bool) -> Vec<P> {
    let problem = problem(name);
    let starts = [
        format!("{}..{}", P::MAX_SIZE - P::MAX_SIZE / 1000, P::MAX_SIZE),
        String::new(),
    ]
    .map(|size| {
        let failing = inputs(name, "", &size)
            .take(1000)
            .filter(|input| fails(&parsed(input)));
        failing
            .take(if least < 100 { 3 } else { 1 })
            .collect::<Vec<_>>()
    });
    assert!(!starts[1].is_empty(), "no seed shows the fault");
    let shrink = |start: &String| {
        let mut runs = 0;
        let end = problem.shrink(start, None, &mut |input: &str| {
            runs += 1;
            fails(&parsed(input))
        });
        assert_eq!(
            problem.measure(&end).scale.size,
            least,
            "from\n{start}to\n{end}"
        );
        assert!(runs <= 300, "{runs} runs from\n{start}to\n{end}");
        assert_eq!(
            problem.shrink(&end, None, &mut |input: &str| fails(&parsed(input))),
            end
        );
        assert!(fails(&parsed(&end)));
        parsed(&end)
    };
    starts.iter().flatten().map(shrink).collect()
}

fn assert_maze_shrinks(least: u64, fails: impl Fn(&Maze) -> bool) {
    for maze in shrunk("maze", least, &fails) {
        for (place, _) in maze.papers() {
            let mut fewer = maze.clone();
            fewer[place] = Cell::Empty;
            assert!(!fails(&fewer), "a paper could go from\n{maze}");
        }
    }
}

fn answer_changes(maze: &Maze, edit: impl Fn(&mut Maze)) -> bool {
    let mut misread = maze.clone();
    edit(&mut misread);
    misread.winning_boards().len() != maze.winning_boards().len()
}

#[test]
fn a_missed_maze_line_shrinks_to_4x4() {
    for win in [WINS[1], WINS[8], WINS[15]] {
        assert_maze_shrinks(4, |maze| {
            let boards = maze.winning_boards();
            boards
                .iter()
                .any(|board| win.iter().all(|&paper| board.holds(paper)))
        });
    }
}

#[test]
fn maze_faults_that_need_more_papers_shrink_to_the_least_maze_that_holds_them() {
    assert_maze_shrinks(3, |maze| maze.winning_boards().is_empty());
    assert_maze_shrinks(5, |maze| {
        maze.winning_boards().iter().any(|board| board.wins() > 1)
    });
    assert_maze_shrinks(6, |maze| {
        maze.winning_boards()
            .iter()
            .any(|board| board.filled() == 9)
    });
    assert_maze_shrinks(6, |maze| maze.winning_boards().len() >= 256);
}

#[test]
fn a_maze_fault_in_far_columns_shrinks_to_the_first_size_that_has_them() {
    for lost in [16, 23] {
        assert_maze_shrinks(lost as u64 + 2, |maze| {
            answer_changes(maze, |maze| {
                for (place, _) in maze.papers() {
                    if place % maze.side() >= lost {
                        maze[place] = Cell::Empty;
                    }
                }
            })
        });
    }
}

fn assert_lights_shrink(least: u64, fails: impl Fn(&Lights) -> bool) {
    for lights in shrunk("lights", least, &fails) {
        for cell in lights.from.cells() {
            assert!(!fails(&Lights {
                from: lights.from.flipped(&[cell]),
                ..lights
            }));
        }
        for cell in lights.to.cells() {
            assert!(!fails(&Lights {
                to: lights.to.flipped(&[cell]),
                ..lights
            }));
        }
    }
}

/// Whether the best solution is missed by a search that stops after `limit` of them.
fn misses_best(lights: &Lights, limit: usize) -> bool {
    lights.fewest_presses().is_some_and(|best| {
        let mut solutions: Vec<_> = Solver::new(lights.side())
            .quiet_patterns()
            .map(|quiet| quiet ^ best)
            .collect();
        solutions.sort();
        solutions
            .iter()
            .take(limit)
            .all(|presses| presses.count() > best.count())
    })
}

#[test]
fn lights_faults_shrink_across_the_sizes_that_hide_them() {
    assert_lights_shrink(4, |lights| lights.fewest_presses().is_none());
    assert_lights_shrink(11, |lights| {
        lights.side() > 9 && lights.fewest_presses().is_none()
    });
    assert_lights_shrink(4, |lights| misses_best(lights, 1));
    assert_lights_shrink(4, |lights| misses_best(lights, 15));
    assert_lights_shrink(9, |lights| misses_best(lights, 16));
    assert_lights_shrink(16, |lights| lights.side() == 16 && misses_best(lights, 128));
    assert_lights_shrink(1, |lights| lights.changes().count() == 0);
}

fn assert_tomek_shrinks(least: u64, fails: impl Fn(&[Board]) -> bool) {
    for Boards(boards) in shrunk("tomek", least, |boards: &Boards| fails(&boards.0)) {
        for (index, board) in boards.iter().enumerate() {
            let squares = || each_square(board.taken());
            for gone in squares().flat_map(|one| squares().map(move |other| one | other)) {
                let mut fewer = boards.clone();
                fewer[index] = board.without(gone);
                assert!(
                    !(fewer[index].is_legal() && fails(&fewer)),
                    "marks could go from {board}"
                );
            }
        }
    }
}

#[test]
fn a_tomek_fault_on_one_board_shrinks_to_one_board() {
    let faults: [fn(Board) -> bool; 3] = [
        |board| WinClass::of(board).is_some_and(|class| class.line == LINES[9]),
        |board| board.outcome() == Outcome::Draw && board.t == 0,
        |board| board.lines_of(Player::O).count() == 2,
    ];
    for fails in faults {
        assert_tomek_shrinks(1, |boards| boards.iter().copied().any(fails));
    }
}

#[test]
fn state_carried_between_boards_shrinks_to_two() {
    assert_tomek_shrinks(2, |boards| {
        let mut later = boards.iter().skip_while(|board| board.taken() == u16::MAX);
        later.any(|board| board.outcome() == Outcome::Draw)
    });
    // A counter that is never reset, and overflows only after two full boards or many sparse ones.
    assert_tomek_shrinks(2, |boards| {
        boards.iter().map(|board| board.x.count_ones()).sum::<u32>() > 12
    });
}

#[test]
fn a_fault_that_needs_many_boards_keeps_just_that_many() {
    assert_tomek_shrinks(256, |boards| boards.len() >= 256);
    assert_tomek_shrinks(1000, |boards| {
        boards.get(999).is_some_and(|board| board.is_won())
    });
}

#[test]
fn colour_shrinks_to_the_least_failing_k() {
    shrunk("colour", 29, |k: &Position| k.0 % 39 == 29);
    shrunk("colour", 39, |k: &Position| k.0 % 4 != k.0 % 39 % 4);
    shrunk("colour", 156, |k: &Position| k.0.is_multiple_of(156));
    shrunk("colour", 1_000_001, |k: &Position| k.0 > 1_000_000);
    shrunk("colour", (1 << 24) + 1, |k: &Position| {
        k.0 as f32 as u64 != k.0
    });
}

/// Fails an input that [`is_past_threshold`].
#[derive(Default)]
struct Threshold {
    width: usize,
    is_coarse: bool,
    budget: Option<usize>,
    runs: usize,
}

impl Oracle for Threshold {
    fn first_failing(&mut self, inputs: &[String]) -> Result<Option<usize>, Stopped> {
        if self.budget.is_some_and(|budget| self.runs >= budget) {
            return Err(Stopped);
        }
        self.runs += inputs.len();
        Ok(inputs.iter().position(|input| is_past_threshold(input)))
    }

    fn width(&self) -> usize {
        self.width.max(1)
    }

    fn is_coarse(&self) -> bool {
        self.is_coarse
    }
}

fn is_past_threshold(input: &str) -> bool {
    let (size, body) = input.split_once('\n').unwrap();
    size.parse::<u64>().unwrap() >= 11 && (body.is_empty() || body.matches(['1', 'O']).count() >= 5)
}

#[test]
fn the_oracle_changes_the_effort_but_never_spoils_the_result() {
    for (name, problem) in crate::problems() {
        let start = inputs(name, "", "16..1e9")
            .find(|input| is_past_threshold(input))
            .unwrap();
        let shrink = |mut oracle: Threshold| {
            let end = problem.shrink(&start, None, &mut oracle);
            assert!(is_past_threshold(&end) && problem.validate(&end, None).is_ok());
            (end, oracle.runs)
        };
        let (end, fine_runs) = shrink(Threshold::default());
        assert_eq!(
            shrink(Threshold {
                width: 8,
                ..Threshold::default()
            })
            .0,
            end,
            "{name}"
        );
        assert_eq!(
            shrink(Threshold {
                budget: Some(5),
                ..Threshold::default()
            })
            .1,
            5
        );
        let (coarse_end, coarse_runs) = shrink(Threshold {
            is_coarse: true,
            ..Threshold::default()
        });
        assert!(
            coarse_runs <= fine_runs.min(80),
            "{name}: {coarse_runs} runs"
        );
        assert!(
            problem.measure(&coarse_end).scale.size <= 12,
            "{name}: {coarse_end}"
        );
    }
}

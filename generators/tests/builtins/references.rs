use std::collections::BTreeMap;

use whittle_checkers::builtin::lights::{SINGULAR_SIZES, Solver};
use whittle_checkers::builtin::maze::Maze;
use whittle_checkers::builtin::tomek::{Board, Outcome, Player};
use whittle_generators::Stream;

use crate::{MAZE_SAMPLE, inputs, parsed, plain, problem};

fn assert_agrees(name: &str, size: &str, count: usize, brute_force: fn(&str) -> String) {
    let problem = problem(name);
    for input in inputs(name, "", size).take(count) {
        assert_eq!(
            problem.solve(&input).unwrap(),
            brute_force(&input),
            "{input}"
        );
    }
}

fn plain_maze(input: &str) -> String {
    format!("{}\n", plain::maze_boards(input).len())
}

#[test]
fn maze_agrees_with_a_plain_search() {
    assert_agrees("maze", "3..6", 3000, plain_maze);
    // These include a dense maze, whose papers outgrow one word.
    assert_agrees("maze", "11", 7, plain_maze);
}

#[test]
#[ignore = "slow: the plain search takes seconds on a large maze"]
fn maze_agrees_with_a_plain_search_at_every_size() {
    // Every strategy meets every tier of sizes within this many seeds.
    assert_agrees("maze", "", 16 * 7, plain_maze);
}

#[test]
fn tomek_agrees_with_a_plain_check() {
    assert_agrees("tomek", "1..100", 3000, plain::tomek);
}

#[test]
fn lights_agrees_with_trying_every_first_row() {
    assert_agrees("lights", "1..6", 3000, plain::lights);
    assert_agrees("lights", "7..11", 100, plain::lights);
}

#[test]
#[ignore = "slow: there are 65,536 first rows at N = 16"]
fn lights_agrees_with_trying_every_first_row_at_every_size() {
    assert_agrees("lights", "", 13 * 11, plain::lights);
}

#[test]
fn colour_agrees_with_walking_the_string() {
    assert_agrees("colour", "1..5000", 3000, plain::colour);
    assert_eq!(problem("colour").solve("1000000000\n").unwrap(), "U\nD\n");
}

#[test]
fn the_maze_sample_has_its_eight_boards() {
    let boards = parsed::<Maze>(MAZE_SAMPLE).winning_boards();
    let mut boards: Vec<_> = boards.iter().map(ToString::to_string).collect();
    let mut expected = [
        "O.M/.O./MOM",
        "O../.O./.OM",
        "O.M/.O./.OM",
        "O../.O./MOM",
        "O../.../OOM",
        "..M/.O./OOM",
        ".../.O./OOM",
        ".../.../OOM",
    ];
    boards.sort();
    expected.sort();
    assert_eq!(boards, expected);
}

#[test]
fn lights_has_several_solutions_at_just_the_singular_sizes() {
    let nullity = |side: u64| Solver::new(side as usize).quiet_patterns().count().ilog2();
    let singular: Vec<_> = (1..=16).filter(|&side| nullity(side) > 0).collect();
    assert_eq!(singular, SINGULAR_SIZES);
    assert_eq!(SINGULAR_SIZES.map(nullity), [4, 2, 8, 6, 4, 8]);
}

#[test]
fn a_tomek_board_is_valid_just_when_some_game_reaches_it() {
    let (tomek, mut stream) = (problem("tomek"), Stream::new("test", 1));
    let mut valid = 0;
    for input in inputs("tomek", "", "1").take(20_000) {
        let mut squares: Vec<_> = input[2..].bytes().filter(|&byte| byte != b'\n').collect();
        for _ in 0..stream.between(1, 3) {
            squares[stream.index(16)] = *stream.pick(b"XXXOOO..T");
        }
        let board: plain::TomekBoard = squares.as_chunks().0.try_into().unwrap();
        let text = format!("1\n{}\n\n", String::from_utf8(board.join(&b'\n')).unwrap());
        let is_valid = tomek.validate(&text, None).is_ok();
        assert_eq!(is_valid, plain::tomek_is_reachable(board), "{text}");
        valid += usize::from(is_valid);
    }
    assert!((2000..18_000).contains(&valid), "{valid}");
}

#[test]
#[ignore = "slow: goes through all 273 million ways to fill a board"]
fn tomek_accepts_as_many_boards_as_legal_play_reaches() {
    let mut counts = BTreeMap::new();
    for t in (0..16).map(|bit| 1u16 << bit).chain([0]) {
        let counts: &mut [u64; 4] = counts.entry(t != 0).or_default();
        for x in (0..=u16::MAX).filter(|x| x & t == 0) {
            let free = !(x | t);
            let subsets = std::iter::successors(Some(free), |&o| Some(o.checked_sub(1)? & free));
            for board in subsets
                .map(|o| Board { x, o, t })
                .filter(|board| board.is_legal())
            {
                counts[match board.outcome() {
                    Outcome::Won(Player::X) => 0,
                    Outcome::Won(Player::O) => 1,
                    Outcome::Draw => 2,
                    Outcome::Unfinished => 3,
                }] += 1;
            }
        }
    }
    assert_eq!(counts[&false], [401_096, 252_940, 5_356, 9_062_619]);
    assert_eq!(counts[&true], [3_499_528, 2_299_152, 29_160, 45_539_944]);
}

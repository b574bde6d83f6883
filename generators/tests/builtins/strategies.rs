use std::collections::BTreeSet;

use sha2::{Digest, Sha256};
use whittle_checkers::builtin::tomek::{Boards, Outcome, WinClass};
use whittle_generators::{MAX_SEED, Recipe};

use crate::common::assert_golden;
use crate::{inputs, parsed, problem, problems, recipe};

sweep! { every_strategy_gives_valid_inputs: 300, 10_000; }

fn every_strategy_gives_valid_inputs(seeds: u64) {
    for (name, problem) in problems() {
        for strategy in problem.strategies() {
            for seed in 0..seeds {
                // Boards do not depend on the length of their file, so most files can be short.
                let size = if name == "tomek" && seed > 500 {
                    "1..20"
                } else {
                    ""
                };
                let recipe = recipe(seed, strategy.name, size);
                let input = problem.generate(&recipe).unwrap();
                assert_eq!(problem.validate(&input, None), Ok(()), "{name} {recipe:?}");
            }
        }
    }
}

/// A change here breaks the promise that a seed gives the same bytes in every release.
#[test]
fn seeds_give_the_bytes_that_were_released() {
    let mut hashes = String::new();
    for (name, problem) in problems() {
        let mut pin = |label: &str, recipe: Recipe| {
            let mut hash = Sha256::new();
            for seed in (0..200).chain([MAX_SEED]) {
                hash.update(problem.generate(&recipe.with_seed(seed)).unwrap());
            }
            let hash = u64::from_be_bytes(hash.finalize()[..8].try_into().unwrap());
            hashes += &format!("{hash:016x} {name}{label}\n");
        };
        pin("", Recipe::default());
        pin(" --size 3..5", recipe(0, "", "3..5"));
        for subtask in problem.subtasks() {
            let label = format!(" --subtask {}", subtask.name);
            pin(
                &label,
                Recipe {
                    subtask: Some(subtask.name),
                    ..Recipe::default()
                },
            );
        }
        for strategy in problem.strategies() {
            pin(
                &format!(" --strategy {}", strategy.name),
                recipe(0, strategy.name, ""),
            );
        }
    }
    assert_golden("builtins/golden.txt", &hashes, |text| {
        text.lines().map(String::from).collect()
    });
}

#[test]
fn inputs_keep_to_the_size_and_subtask_and_match_their_forecast() {
    for (name, problem) in problems() {
        for subtask in problem.subtasks() {
            for seed in 0..300 {
                let least = 1 + seed % 4;
                let recipe = Recipe {
                    subtask: Some(subtask.name.clone()),
                    ..recipe(seed, "", &format!("{least}..{}", 4 + seed % 40))
                };
                let input = problem.generate(&recipe).unwrap();
                let scale = problem.measure(&input).scale;
                assert!(
                    (least..=4 + seed % 40).contains(&scale.size),
                    "{name} {recipe:?}"
                );
                assert_eq!(problem.forecast(&recipe), Ok(scale));
                assert_eq!(problem.validate(&input, Some(&subtask.name)), Ok(()));
            }
        }
    }
}

#[test]
fn every_single_size_has_inputs() {
    for (name, sizes) in [
        ("maze", 3..=25),
        ("lights", 1..=16),
        ("tomek", 1..=30),
        ("colour", 1..=200),
    ] {
        for size in sizes {
            for input in inputs(name, "", &size.to_string()).take(40) {
                assert_eq!(problem(name).measure(&input).scale.size, size);
            }
        }
    }
}

#[test]
fn a_short_run_of_seeds_is_mostly_small_and_meets_the_largest_size() {
    let bounds = [
        ("maze", 12, 25),
        ("tomek", 100, 1000),
        ("lights", 9, 16),
        ("colour", 1 << 20, 1_000_000_000),
    ];
    for (name, small, largest) in bounds {
        for first in [0, 48_213_007, MAX_SEED - 50] {
            let size = |seed| problem(name).forecast(&recipe(seed, "", "")).unwrap().size;
            let sizes: Vec<_> = (first..first + 50).map(size).collect();
            assert!(sizes.contains(&largest), "{name}");
            assert!(
                sizes.iter().filter(|&&size| size <= small).count() > 25,
                "{name} {sizes:?}"
            );
        }
    }
}

#[test]
fn an_impossible_request_is_refused_with_what_would_work() {
    let refusal = |name, recipe: Recipe| problem(name).generate(&recipe).unwrap_err().0;
    let within = |subtask: &str, size| Recipe {
        subtask: Some(subtask.into()),
        ..recipe(0, "", size)
    };
    let cases = [
        (
            refusal("lights", recipe(0, "unsolvable", "6..8")),
            "one of 4, 5, 9, 11, 14, 16",
        ),
        (refusal("maze", recipe(0, "all-papers", "5")), "N >= 9"),
        (refusal("maze", recipe(0, "", "26..99")), "within 3..25"),
        (refusal("maze", recipe(0, "", "0..2")), "within 3..25"),
        (
            refusal("maze", recipe(0, "rooms", "")),
            "random, room, perfect",
        ),
        (
            refusal("colour", recipe(0, "seams", "50..60")),
            "multiple of 39",
        ),
        (refusal("tomek", within("tiny", "")), "small, large"),
        (refusal("tomek", within("small", "11")), "within 1..10"),
    ];
    for (refusal, advice) in cases {
        assert!(refusal.contains(advice), "{refusal}");
    }
}

#[test]
fn strategies_give_the_answers_that_they_promise() {
    type Promise = (&'static str, &'static str, fn(&str) -> bool);
    let promises: [Promise; 11] = [
        ("maze", "all-papers", |answer| answer == "6996\n"),
        ("maze", "planted", |answer| answer == "1\n"),
        ("maze", "walled-in", |answer| answer == "0\n"),
        ("maze", "zigzag", |answer| answer != "0\n"),
        ("lights", "unsolvable", |answer| answer == "-1\n"),
        ("lights", "near-miss", |answer| answer == "-1\n"),
        ("lights", "solvable", |answer| answer != "-1\n"),
        ("lights", "many-solutions", |answer| answer != "-1\n"),
        ("tomek", "draws", |answer| {
            answer.lines().all(|line| line.ends_with("Draw"))
        }),
        ("tomek", "plain-draws", |answer| {
            answer.lines().all(|line| line.ends_with("Draw"))
        }),
        ("tomek", "near-miss", |answer| !answer.contains("won")),
    ];
    for (name, strategy, holds) in promises {
        for input in inputs(name, strategy, "").take(200) {
            assert!(
                holds(&problem(name).solve(&input).unwrap()),
                "{name} {strategy}\n{input}"
            );
        }
    }
}

#[test]
fn a_hundred_boards_hold_the_hundred_win_classes() {
    for input in inputs("tomek", "win-classes", "100").take(20) {
        let boards = parsed::<Boards>(&input).0;
        let classes: BTreeSet<_> = boards
            .iter()
            .map(|&board| format!("{:?}", WinClass::of(board).unwrap()))
            .collect();
        assert_eq!(classes.len(), 100);
    }
}

#[test]
fn mixed_boards_are_balanced_over_the_outcomes() {
    let boards = parsed::<Boards>(&inputs("tomek", "mixed", "1000").next().unwrap()).0;
    for outcome in Outcome::ALL {
        let count = boards
            .iter()
            .filter(|board| board.outcome() == outcome)
            .count();
        assert!((190..310).contains(&count), "{outcome:?}: {count}");
    }
}

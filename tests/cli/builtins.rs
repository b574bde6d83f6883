//! The solutions in `fixtures/`, against the built-in generators, shrinkers and designed tests.

use serde_json::Value;

use crate::support::{Desk, fixture, require};

/// Each wrong solution, with the least size at which its fault exists.
const MAZE: &[(&str, u64)] = &[
    ("forwards_only", 4),
    ("misses_anti_diagonal", 4),
    ("accepts_omo", 4),
    ("walks_on_after_win", 5),
    ("overwrites_squares", 5),
    ("counts_each_place", 4),
    ("start_is_a_wall", 5),
    ("used_paper_blocks", 5),
    ("full_board_is_a_draw", 6),
    ("answer_in_a_byte", 6),
    // The least size that is known to hold a walk of 1000 steps.
    ("step_cap", 17),
    ("short_rows", 25),
    ("packed_columns", 19),
    ("hundred_papers", 13),
];

const TOMEK: &[(&str, u64)] = &[
    ("misses_anti_diagonal", 1),
    ("ignores_t", 1),
    ("t_helps_only_x", 1),
    ("draw_before_win", 1),
    ("capital_won", 1),
    ("full_flag_carried", 2),
    ("t_is_empty", 1),
    ("t_cannot_start_diagonal", 1),
    ("exactly_one_line", 1),
    ("last_square_unchecked", 1),
    ("stale_t", 2),
    ("balanced_looks_empty", 1),
    ("case_number_in_a_byte", 256),
    ("room_for_999", 1000),
];

const LIGHTS: &[(&str, u64)] = &[
    ("never_impossible", 4),
    ("first_solution", 4),
    ("ignores_target", 1),
    ("skips_empty_first_row", 1),
    ("skips_full_first_row", 1),
    ("zero_is_impossible", 1),
    ("last_row_not_counted", 1),
    ("last_corner_unchecked", 1),
    ("infinity_too_small", 1),
    ("count_in_a_byte", 12),
    ("fifteen_bit_rows", 16),
    ("sixteen_solutions", 9),
    ("forgets_size_fourteen", 14),
    ("asserts_below_sixteen", 16),
];

const COLOUR: &[(&str, u64)] = &[
    ("counts_from_one", 1),
    ("colours_run_on", 39),
    ("seam_off_by_one", 39),
    ("mistyped_letter", 30),
    ("single_precision", (1 << 24) + 1),
];

struct Solution {
    path: String,
    verdict: String,
}

/// As `whittle.toml` lists them.
fn solutions(problem: &str) -> Vec<Solution> {
    let text = std::fs::read_to_string(fixture(&format!("{problem}/whittle.toml"))).unwrap();
    let manifest: toml::Table = text.parse().unwrap();
    let solution = |entry: &toml::Value| Solution {
        path: format!("@/{problem}/{}", entry["file"].as_str().unwrap()),
        verdict: entry["verdict"].as_str().unwrap().into(),
    };
    manifest["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(solution)
        .collect()
}

/// Runs a command on the solutions, and checks that each gets its listed verdict.
fn judged(command: &str, solutions: &[Solution]) -> Vec<Value> {
    let paths: Vec<_> = solutions.iter().map(|solution| &*solution.path).collect();
    let ran = Desk::new().run(&format!("{command} {} --json", paths.join(" ")));
    let results = ran.json()["results"].as_array().unwrap().clone();
    assert_eq!(results.len(), solutions.len(), "{ran}");
    for (solution, result) in solutions.iter().zip(&results) {
        assert_eq!(result["verdict"], *solution.verdict, "{}", solution.path);
    }
    results
}

fn assert_caught_and_shrunk(problem: &str, least_sizes: &[(&str, u64)]) {
    require!("g++");
    let mut wrong = solutions(problem);
    wrong.retain(|solution| solution.verdict != "AC");
    assert_eq!(wrong.len(), least_sizes.len());
    // The time is ample, so that a busy machine does not cut shrinking short.
    let command = format!("stress {problem} --seed 1 --cases 300 --shrink-time 5m");
    let results = judged(&command, &wrong);
    for ((solution, result), (name, least)) in wrong.iter().zip(results).zip(least_sizes) {
        assert!(solution.path.contains(name), "{name}");
        let input = result["input"].as_str().unwrap();
        assert_eq!(
            input.lines().next().unwrap(),
            least.to_string(),
            "{name}:\n{input}"
        );
        assert_eq!(result["flaky"], false, "{name}");
    }
}

#[test]
#[ignore = "slow"]
fn stress_catches_each_wrong_maze_solution_at_its_least_size() {
    assert_caught_and_shrunk("maze", MAZE);
}

#[test]
#[ignore = "slow"]
fn stress_catches_each_wrong_tomek_solution_at_its_least_size() {
    assert_caught_and_shrunk("tomek", TOMEK);
}

#[test]
#[ignore = "slow"]
fn stress_catches_each_wrong_lights_solution_at_its_least_size() {
    assert_caught_and_shrunk("lights", LIGHTS);
}

#[test]
fn stress_catches_each_wrong_colour_solution_at_its_least_size() {
    assert_caught_and_shrunk("colour", COLOUR);
}

#[test]
#[ignore = "slow"]
fn stress_never_accuses_a_right_solution() {
    require!("g++", "python3", "javac");
    for problem in whittle_generators::builtin_names() {
        let mut right = solutions(problem);
        right.retain(|solution| solution.verdict == "AC");
        judged(&format!("stress {problem} --seed 1 --cases 150"), &right);
    }
}

#[test]
#[ignore = "slow"]
fn the_designed_tests_fail_every_wrong_solution_and_pass_every_right_one() {
    require!("g++", "python3", "javac");
    for problem in whittle_generators::builtin_names() {
        let solutions = solutions(problem);
        for (solution, result) in solutions
            .iter()
            .zip(judged(&format!("test {problem}"), &solutions))
        {
            // A judge package promises that a wrong solution fails in just one way.
            for test in result["tests"].as_array().unwrap() {
                let verdict = &test["verdict"];
                assert!(
                    verdict == "AC" || *verdict == *solution.verdict,
                    "{}: {test}",
                    solution.path
                );
            }
        }
    }
}

#[test]
fn samples_are_valid_and_hold_the_references_answers() {
    for problem in whittle_generators::builtin_names() {
        for entry in std::fs::read_dir(fixture(&format!("{problem}/samples"))).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().unwrap() == "in" {
                let run = |command| {
                    Desk::new().run_with_input(
                        &format!("{command} {problem}"),
                        std::fs::read(&path).unwrap(),
                    )
                };
                run("validate").exits(0);
                assert_eq!(
                    run("solve").stdout,
                    std::fs::read_to_string(path.with_extension("ans")).unwrap()
                );
            }
        }
    }
}

//! Classic wrong solutions, each with its statement's full bounds and a brute force.

use crate::support::{Desk, require};

/// The solution in `fixtures/classics/<case>` is caught, and shrunk to the fewest tokens
/// that any failing input has.
fn assert_caught(case: &str, fewest_tokens: usize) {
    require!("g++", "python3");
    let folder = format!("@/classics/{case}");
    let command = format!(
        "stress {folder}/input.spec {folder}/wrong.cpp --ref {folder}/brute.py --seed 1 --cases 1500 --json"
    );
    let result = Desk::new().run(&command).exits(1).result();
    assert_eq!(result["verdict"], "WA");
    let input = result["input"].as_str().unwrap();
    assert_eq!(input.split_whitespace().count(), fewest_tokens, "{input}");
}

macro_rules! classics {
    ($($(#[$slow:meta])? $test:ident: $case:literal, $fewest_tokens:literal;)+) => {
        $(#[test]
        $(#[$slow])?
        fn $test() {
            assert_caught($case, $fewest_tokens);
        })+
    };
}

classics! {
    #[ignore = "slow"] an_overflow_needs_three_values: "overflow", 4;
    a_maximum_that_starts_from_zero_needs_one_value: "all-negative", 2;
    stale_state_needs_a_test_of_two_and_then_a_test_of_one: "stale-state", 6;
    a_range_off_by_one_needs_two_values_and_a_query: "range-end", 6;
    #[ignore = "slow"] a_greedy_knapsack_needs_three_items: "greedy-knapsack", 8;
    #[ignore = "slow"] greedy_change_needs_two_coins: "greedy-coins", 4;
    #[ignore = "slow"] a_diameter_through_the_root_needs_six_vertices: "wrong-root", 11;
    #[ignore = "slow"] a_tie_needs_two_values: "ties", 3;
    a_step_off_the_edge_needs_two_rows: "grid-edge", 4;
    #[ignore = "slow"] settling_a_vertex_early_needs_three_edges: "early-visit", 11;
    #[ignore = "slow"] a_rounded_square_root_is_found_among_eighteen_digits: "square-root", 1;
    #[ignore = "slow"] a_pattern_that_overlaps_itself_is_found: "pattern-restart", 2;
    #[ignore = "slow"] cycle_lengths_with_a_common_factor_need_six_positions: "cycle-product", 7;
    #[ignore = "slow"] an_unvisited_component_needs_three_edges: "one-component", 8;
    #[ignore = "slow"] a_rounded_ratio_needs_two_jobs: "wrong-order", 5;
}

#[test]
fn every_spec_in_the_manual_works() {
    let pages = [
        include_str!("../../docs/spec-language.md"),
        include_str!("../../docs/cookbook.md"),
    ];
    let blocks: Vec<_> = pages
        .iter()
        .flat_map(|page| page.split("```spec\n").skip(1))
        .collect();
    assert!(blocks.len() > 30);
    let desk = Desk::new();
    for block in blocks {
        desk.write("input.spec", block.split("```").next().unwrap());
        let input = desk.run("gen input.spec --seed 1").exits(0).stdout;
        desk.run_with_input("validate input.spec", input).exits(0);
    }
}

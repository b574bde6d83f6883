use std::collections::BTreeSet;

use whittle_generators::Problem;

use crate::support::*;

#[test]
fn designed_tests_reach_every_bound_strategy_and_subtask() {
    let mut problem = problem(
        "t: 1..100
         repeat t {
           n q: 1..2000; a[n]: -1e9..1e9; tree n { u v: edge }
           repeat q { one of { \"1\", i: index n, x: 2..99 prime; \"2\", l r: range n } }
         }
         sum n <= 5000; sum q <= 3000",
    );
    problem.add_subtask("small", 30, "n, q <= 10").unwrap();
    problem.add_subtask("all", 70, "").unwrap();
    let recipes = problem.design_tests(1, 50);
    assert_eq!(recipes.len(), 50);
    let inputs: Vec<_> = recipes
        .iter()
        .map(|recipe| problem.generate(recipe).unwrap())
        .collect();
    for (recipe, input) in recipes.iter().zip(&inputs) {
        problem.validate(input, recipe.subtask.as_deref()).unwrap();
    }
    let subtasks: BTreeSet<_> = recipes[..2]
        .iter()
        .map(|recipe| recipe.subtask.clone())
        .collect();
    let strategies: BTreeSet<_> = recipes
        .iter()
        .map(|recipe| recipe.strategy.clone())
        .collect();
    assert_eq!(
        (subtasks.len(), strategies.len()),
        (2, problem.strategies().len())
    );
    let coverage = problem.coverage(&inputs.iter().map(String::as_str).collect::<Vec<_>>());
    let missed: Vec<_> = coverage.iter().filter(|goal| goal.hits == 0).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn every_seed_fills_sums_that_no_whole_number_of_full_tests_would() {
    let problem = problem(
        "t: 1..100; repeat t { n q: 1..200; a[n]: 0..9; b[q]: 0..9 }; sum n <= 517; sum q <= 301",
    );
    for seed in 0..20 {
        let recipes = problem.design_tests(seed, 12);
        let generate = |recipe| problem.generate(recipe).unwrap();
        let inputs: Vec<_> = recipes.iter().map(generate).collect();
        let mut goals = problem.coverage(&inputs.iter().map(String::as_str).collect::<Vec<_>>());
        goals.retain(|goal| goal.label.starts_with("sum") && goal.hits > 0);
        assert_eq!(goals.len(), 2, "seed {seed}");
    }
}

#[test]
fn coverage_counts_the_inputs_that_reach_each_bound() {
    let coverage = problem("n: 1..3, k: 1..n; a[n]: 0..9").coverage(&["1 1\n0\n", "2 1\n0 5\n"]);
    let counted: Vec<_> = coverage
        .iter()
        .map(|goal| format!("{}: {}", goal.label, goal.hits))
        .collect();
    assert_eq!(
        counted,
        [
            "n = 1: 1",
            "n = 3: 0",
            "k = 1: 2",
            "k at its upper bound: 1",
            "a = 0: 2",
            "a = 9: 0"
        ]
    );
}

#[test]
fn subtask_bounds_are_read_as_setters_write_them() {
    let source = "t: 1..9; repeat t { n m: 1..1000; a[n]: -99..99; s: string a-z 1..50 }";
    let input = "2\n3 5\n1 1 0\nabc\n2 4\n0 1\nab\n";
    let met = [
        "",
        "n <= 3",
        "N ≤ 3",
        "n: 1..3, a: 0..1",
        "1 <= n, m <= 5",
        "n m: 2..5; t = 2",
        "sum n <= 5 and |s| <= 3",
        "0 <= a_i <= 1",
        "|a[i]| <= 1",
        "n*m <= 15",
        "n < m",
        "sum of len(s) <= 5",
    ];
    let broken = [
        "n <= 2",
        "n, m <= 4",
        "3 <= n, m <= 5",
        "t: 1",
        "a: 1..9",
        "sum n <= 4",
        "len(s) < 3",
        "n == m",
        "a distinct",
        "a sorted",
        "sum n*m <= 22",
        "sum(a) <= 1",
    ];
    for (bounds, is_met) in met
        .map(|bounds| (bounds, true))
        .into_iter()
        .chain(broken.map(|bounds| (bounds, false)))
    {
        let mut problem = problem(source);
        problem
            .add_subtask("part", 1, bounds)
            .unwrap_or_else(|error| panic!("{bounds}: {error}"));
        assert_eq!(
            problem.validate(input, Some("part")).is_ok(),
            is_met,
            "{bounds}"
        );
        for seed in 0..47 {
            let recipe = whittle_generators::Recipe {
                subtask: Some("part".into()),
                ..recipe(seed)
            };
            let generated = problem
                .generate(&recipe)
                .unwrap_or_else(|refusal| panic!("{bounds}: {refusal}"));
            assert_eq!(
                problem.validate(&generated, Some("part")),
                Ok(()),
                "{bounds}"
            );
        }
    }
}

#[test]
fn a_wrong_subtask_is_refused_at_its_place() {
    let error = |bounds| {
        problem("n: 5..9; a[n]: 0..9")
            .add_subtask("part", 1, bounds)
            .unwrap_err()
    };
    assert_eq!(error("n <= 7, z <= 3").column, 9);
    assert!(error("n <= 4").message.contains("no input meets"));
    assert!(error("n is small").help.unwrap().contains("n <= 100"));
}

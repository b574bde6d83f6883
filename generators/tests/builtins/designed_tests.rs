use std::collections::{BTreeSet, HashSet};

use whittle_checkers::builtin::lights::{Grid, Lights, Solver};
use whittle_checkers::builtin::tomek::{Boards, Outcome};
use whittle_generators::{MAX_SEED, Problem};

use crate::{parsed, problem, problems};

/// The default of 50 tests, less two samples.
const COUNT: usize = 48;

fn designed(problem: &dyn Problem, seed: u64, count: usize) -> Vec<String> {
    let recipes = problem.design_tests(seed, count);
    let generate = |recipe| problem.generate(recipe).unwrap();
    recipes.iter().map(generate).collect()
}

#[test]
fn any_seed_covers_every_bound_class_and_strategy() {
    for (name, problem) in problems() {
        for seed in [0, 1, 2, 77, MAX_SEED] {
            let tests = designed(&*problem, seed, COUNT);
            let tests: Vec<_> = tests.iter().map(String::as_str).collect();
            let mut missed = problem.coverage(&tests);
            missed.retain(|goal| goal.hits == 0);
            assert_eq!(missed, [], "{name}, seed {seed}");

            let recipes = problem.design_tests(seed, COUNT);
            let used: BTreeSet<_> = recipes
                .iter()
                .flat_map(|recipe| recipe.strategy.as_deref())
                .collect();
            assert_eq!(
                used,
                problem
                    .strategies()
                    .iter()
                    .map(|strategy| strategy.name)
                    .collect()
            );
        }
    }
}

#[test]
fn coverage_counts_only_what_is_reached() {
    let coverage = problem("lights").coverage(&["1\n0\n1\n", "1\n1\n0\n"]);
    let reached: Vec<_> = coverage
        .iter()
        .filter(|goal| goal.hits > 0)
        .map(|goal| (&*goal.label, goal.hits))
        .collect();
    assert_eq!(reached, [("N = 1", 2), ("1", 2), ("every cell pressed", 2)]);
    let classes = problem("tomek").coverage(&[]);
    assert_eq!(
        classes
            .iter()
            .filter(|goal| goal.topic == "Win classes")
            .count(),
        100
    );
}

#[test]
fn a_set_of_any_count_is_full_distinct_and_valid_for_every_subtask() {
    for (name, problem) in problems() {
        for count in [3, 10, 300] {
            let recipes = problem.design_tests(1, count);
            assert_eq!(recipes, problem.design_tests(1, count));
            let (mut inputs, mut subtasks) = (HashSet::new(), HashSet::new());
            for recipe in &recipes {
                let input = problem.generate(recipe).unwrap();
                assert_eq!(problem.validate(&input, recipe.subtask.as_deref()), Ok(()));
                assert!(recipe.seed <= MAX_SEED);
                inputs.insert(input);
                subtasks.insert(recipe.subtask.clone());
            }
            assert_eq!((recipes.len(), inputs.len()), (count, count), "{name}");
            assert_eq!(subtasks.len(), problem.subtasks().len(), "{name}");
        }
        assert_eq!(problem.design_tests(1, 0), []);
    }
}

#[test]
fn the_tomek_set_holds_every_draw_without_a_t() {
    for seed in 1..4 {
        let tests = designed(&*problem("tomek"), seed, COUNT);
        let boards = tests.iter().flat_map(|test| parsed::<Boards>(test).0);
        let draws: HashSet<_> = boards
            .filter(|board| board.t == 0 && board.outcome() == Outcome::Draw)
            .collect();
        assert_eq!(draws.len(), 5356);
    }
}

#[test]
fn the_lights_set_fails_a_search_that_skips_any_one_choice_of_its_free_cells() {
    for seed in 1..20 {
        let tests = designed(&*problem("lights"), seed, COUNT);
        let pairs: Vec<_> = tests.iter().map(|test| parsed::<Lights>(test)).collect();
        let mut bests: Vec<_> = pairs.iter().filter_map(Lights::fewest_presses).collect();
        bests.retain(|best| best.side() == 5);
        let quiet: Vec<_> = Solver::new(5).quiet_patterns().skip(1).collect();
        bests.retain(|&best| quiet.iter().all(|&it| (it ^ best).count() > best.count()));
        for (row, column) in [(0, 0), (0, 3), (4, 3)] {
            let choice = |best: &Grid| (best.is_on(row, column), best.is_on(row, column + 1));
            let choices: HashSet<_> = bests.iter().map(choice).collect();
            assert_eq!(choices.len(), 4, "seed {seed}, row {row}, column {column}");
        }
    }
}

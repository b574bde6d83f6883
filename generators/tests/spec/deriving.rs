//! Inputs that no seed gives.

use std::collections::HashSet;

use whittle_generators::{
    Derivation, Goal, Hints, Method, Problem, Recipe, builtin, builtin_names,
};

use crate::support::*;

fn derived(problem: &dyn Problem, recipe: &Recipe, method: Method, largest: u64) -> Option<String> {
    let hints = Hints {
        numbers: vec![0, 7, 100, 1 << 31, 1_000_000_007, i128::MAX, -5],
        words: vec!["abc".into(), "#".into(), String::new()],
    };
    problem.derive(&Derivation {
        recipe,
        method,
        hints: &hints,
        largest,
    })
}

fn edit(parent: &str) -> Method<'_> {
    Method::Edit {
        parent,
        compared: &[[1, 5], [97, 98], [i64::MIN, i64::MAX], [0, 0]],
    }
}

#[test]
fn every_derived_input_is_valid_and_repeatable() {
    let goals = [
        Goal::Meet([2, 9]),
        Goal::Number(30),
        Goal::Word("ab".into()),
        Goal::Number(i128::MIN),
    ];
    let sources = formats().into_iter().map(|(_, source)| source);
    for source in sources.chain(ODDITIES.map(String::from)) {
        let problem = problem(&source);
        let mut parent = problem.generate(&recipe(0)).unwrap();
        let mut made = 0;
        for seed in 0..60 {
            let method = match seed % 10 {
                0 | 5 => Method::Improvise,
                6 if seed % 20 == 6 => Method::Lopsided(seed / 20),
                2 | 3 | 8 => Method::Pursue {
                    parent: &parent,
                    goal: &goals[seed as usize / 3 % goals.len()],
                },
                7 => Method::Corner(seed / 10),
                9 => Method::Fill { tests: 30 },
                _ => edit(&parent),
            };
            let Some(input) = derived(&problem, &recipe(seed), method, 40) else {
                continue;
            };
            assert_eq!(problem.validate(&input, None), Ok(()), "{source}\n{input}");
            if seed < 10 {
                let again = derived(&problem, &recipe(seed), method, 40);
                assert_eq!(again.as_ref(), Some(&input), "{source}");
            }
            made += 1;
            if input.len() < 400 {
                parent = input;
            }
        }
        assert!(made >= 5, "only {made} for {source}");
    }
}

#[test]
fn edits_of_a_built_in_are_valid() {
    for problem in builtin_names().map(|name| builtin(name).unwrap()) {
        let parents = (0..20).map(|seed| (seed, problem.generate(&recipe(seed)).unwrap()));
        let edits =
            parents.filter_map(|(seed, it)| derived(&*problem, &recipe(seed), edit(&it), 9));
        let checked = edits.map(|input| problem.validate(&input, None).unwrap());
        assert!(checked.count() > 5);
    }
}

#[test]
fn the_size_and_the_subtask_are_kept_to() {
    let mut list = problem("n: 1..1000; a[n]: 1..1e9");
    list.add_subtask("odd", 50, "a odd").unwrap();
    let lone = problem("a b: -1e9..1e9");
    for seed in 0..300 {
        let recipe = Recipe {
            subtask: Some("odd".into()),
            ..sized(seed, 3, 5)
        };
        for method in [Method::Improvise, edit("4\n1 3 5 7\n")] {
            if let Some(input) = derived(&list, &recipe, method, 500) {
                let rows = rows(&input);
                assert!((3..=5).contains(&rows[0][0]), "{input}");
                assert!(rows[1].iter().all(|value| value % 2 == 1), "{input}");
            }
        }
        if let Some(input) = derived(&lone, &sized(seed, 0, 9), edit("1 2\n"), 500) {
            assert!(numbers(&input).iter().all(|it| it.abs() <= 9), "{input}");
        }
    }
}

#[test]
fn each_dimension_and_column_has_a_scale_of_its_own() {
    let problem = problem("n: 1..5e5, q: 1..2e5; repeat q { x y: 1..100, at: 1..n }");
    let inputs =
        (0..400).filter_map(|seed| derived(&problem, &recipe(seed), Method::Improvise, 200));
    let inputs: Vec<_> = inputs.map(|input| rows(&input)).collect();
    let count = |holds: fn(&[Vec<i64>]) -> bool| inputs.iter().filter(|it| holds(it)).count();
    assert!(count(|rows| rows[0][0] <= 8 && rows[0][1] >= 30) > 30);
    assert!(count(|rows| rows[0][0] >= 30 && rows[0][1] <= 8) > 30);
    assert!(count(|rows| rows.len() > 9 && rows[1..].iter().all(|it| it[..2] == [100, 1])) > 0);
}

#[test]
fn each_dimension_in_turn_is_long_beside_small_others() {
    let sizes = |source: &str, number| {
        let method = Method::Lopsided(number);
        derived(&problem(source), &recipe(number), method, 200).map(|it| rows(&it).remove(0))
    };
    for number in 0..12 {
        let two_lists = sizes("n q: 1..2e5; a[n]: 0..9; repeat q { at: 1..n }", number).unwrap();
        let long = 1 - number as usize % 2;
        assert_eq!(two_lists[long], 200);
        assert!((4..=30).contains(&two_lists[1 - long]), "{two_lists:?}");

        let one_list = sizes("n q: 1..2e5; repeat q { at: 1..n }", number).unwrap();
        assert!(one_list[0] <= 30 && one_list[1] == 200, "{one_list:?}");
        assert_eq!(sizes("n: 1..2e5; a[n]: 0..9", number), None);
    }
}

#[test]
fn the_first_corners_are_all_there_are() {
    let problem = problem("n m: 1..2e5, p: 1..m");
    let corners = (0..9).filter_map(|it| derived(&problem, &recipe(it), Method::Corner(it), 9));
    let corners: Vec<_> = corners.collect();
    assert_eq!(corners[0], "1 1 1\n");
    assert_eq!(corners.iter().collect::<HashSet<_>>().len(), 6);
}

#[test]
fn a_literal_of_the_source_becomes_a_whole_string() {
    let problem = problem("n: 1..9; s: string a-z n");
    let mut edits = (0..40).filter_map(|seed| derived(&problem, &recipe(seed), edit("1\nz\n"), 9));
    assert!(edits.any(|input| input == "3\nabc\n"));
}

#[test]
fn a_step_that_brought_two_numbers_nearer_is_carried_on() {
    let problem = problem("a b: 1..1e9");
    // 7a + 3b is 100, then 134; it is compared with 1018.
    let goal = Goal::Approach {
        from: "10 10\n".into(),
        distances: [918, 884],
    };
    let method = Method::Pursue {
        parent: "14 12\n",
        goal: &goal,
    };
    let mut inputs = (0..5).filter_map(|seed| derived(&problem, &recipe(seed), method, 9));
    assert!(inputs.any(|input| input == "118 64\n"));
}

#[test]
fn a_tree_grows_into_a_tree() {
    let problem = problem("n: 1..99; a[n]: 1..9; tree n { u v: edge, w: 1..9 }");
    let parent = "3\n1 2 3\n1 2 4\n2 3 5\n";
    let edits = (0..200).filter_map(|seed| derived(&problem, &recipe(seed), edit(parent), 99));
    assert!(edits.filter(|input| numbers(input)[0] > 20).count() > 3);
}

#[test]
fn a_filled_input_holds_many_different_tiny_tests() {
    for source in [
        "t: 1..500; repeat t { n: 1..1000; a[n]: 1..1000 }; sum n <= 1000",
        "t: 1..1e4; repeat t { a b: 1..1e9 }",
    ] {
        let problem = problem(source);
        for seed in 0..10 {
            let input = derived(&problem, &recipe(seed), Method::Fill { tests: 200 }, 5).unwrap();
            let tests = problem.split_tests(&input).unwrap();
            assert!(
                tests
                    .iter()
                    .all(|test| problem.measure(test).scale.size <= 5)
            );
            assert!(tests.iter().collect::<HashSet<_>>().len() > 180, "{input}");
        }
    }
}

#[test]
fn a_sweep_is_the_whole_of_a_small_space_and_the_start_of_a_large_one() {
    let sweep = |source| {
        let sweep = problem(source).sweep(&recipe(0), 2000)?;
        Some((sweep.inputs.count(), sweep.is_whole))
    };
    assert_eq!(sweep("n: 1..1000"), Some((1000, true)));
    assert_eq!(sweep("n: 1..3; a[n]: 0..1"), Some((14, true)));
    assert_eq!(sweep("n: 1..1e18"), Some((1100, false)));
    assert_eq!(sweep("a: 1..1e9, b: 1..a"), Some((1275, false)));
    assert_eq!(sweep("n: 1..1e5; a[n]: 1..1e9"), None);
}

#[test]
fn narrowing_adds_bounds_and_drops_the_subtasks_that_cannot_meet_them() {
    let mut wide = problem("n: 1..1000; a[n]: 1..9");
    wide.add_subtask("small", 30, "n <= 5").unwrap();
    wide.add_subtask("ones", 70, "a == 1").unwrap();
    let narrow = wide.narrowed("n == 7").unwrap().unwrap();
    assert!((0..20).all(|seed| numbers(&narrow.generate(&recipe(seed)).unwrap())[0] == 7));
    let names: Vec<_> = narrow.subtasks().into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["ones"]);
    assert!(wide.narrowed("n > 1000").unwrap().is_err());
}

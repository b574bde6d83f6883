use whittle_generators::{Problem, builtin};

use crate::support::*;

#[test]
fn tests_come_apart_valid_and_join_up_again() {
    let sources = [
        "t: 1..1e4; repeat t { n: 1..2e5; a[n]: 1..1e9; tree n { u v: edge } }; sum n <= 2e5",
        "p: 2..99 prime, t: 1..99; repeat t { a b: 0..p }",
        "repeat 1..99 until \"0\" { n: 1..9; s: string a-z n }",
    ];
    let specs = sources.map(|source| Box::new(problem(source)) as Box<dyn Problem>);
    for problem in specs.into_iter().chain(builtin("tomek")) {
        let mut most = 0;
        for input in (0..47).map(|seed| problem.generate(&sized(seed, 1, 40)).unwrap()) {
            let tests = problem.split_tests(&input).unwrap();
            for test in &tests {
                assert_eq!(problem.validate(test, None), Ok(()));
                assert_eq!(
                    problem.split_tests(test).unwrap(),
                    std::slice::from_ref(test)
                );
            }
            most = most.max(tests.len());
            let tests: Vec<_> = tests.iter().map(String::as_str).collect();
            assert_eq!(problem.join_tests(&tests), Some(input));
        }
        assert!(most > 5);
    }
}

#[test]
fn only_independent_tests_are_split_and_only_valid_inputs_joined() {
    let tests = problem("t: 1..3; repeat t { n: 1..9 }; sum n <= 12");
    assert_eq!(
        tests.split_tests("2\n5\n7\n").unwrap(),
        ["1\n5\n", "1\n7\n"]
    );
    assert_eq!(tests.join_tests(&["1\n7\n"; 2]), None);
    assert_eq!(tests.join_tests(&["1\n1\n"; 4]), None);
    let others = [
        ("n: 1..9; a[n]: 1..9", "2\n5 7\n"),
        ("t: 2..9; repeat t { n: 1..9 }", "2\n5\n7\n"),
        ("t: 1..9; repeat t { n: 1..9 sorted }", "2\n5\n7\n"),
        ("n: 1..9; a[n]: 1..9; repeat n { i: index n }", "1\n5\n1\n"),
    ];
    for (source, input) in others {
        assert_eq!(problem(source).split_tests(input), None, "{source}");
    }
}

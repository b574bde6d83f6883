use std::collections::BTreeSet;

use whittle_generators::Problem;

use crate::support::*;

#[test]
fn counts_agree_with_combinatorics_and_each_input_is_valid_and_new() {
    let cases = [
        ("n: 0..9; a[n]: -1..1", 4, 1 + 3 + 9 + 27 + 81),
        ("n: 1..2e5; p[n]: index n distinct", 5, 1 + 2 + 6 + 24 + 120),
        ("n: 1..9; a[n]: 1..4 sorted", 3, 4 + 10 + 20),
        // Labelled trees, times the orders and directions of their edges.
        (
            "n: 2..99; tree n { u v: edge }",
            4,
            2 + 3 * 2 * 4 + 16 * 6 * 8,
        ),
        ("n: 1..99; p: parents n shuffled", 4, 1 + 1 + 3 + 16),
        ("s: brackets 1..99", 8, 1 + 2 + 5 + 14),
        ("s: string a-c 1..99", 3, 3 + 9 + 27),
        ("n: 1..9; l r: range n", 3, 1 + 3 + 6),
        (
            "n: 3..9; grid n, n of \"#.B\" { border \"#\"; count \"B\": 1 }",
            4,
            1 + 4 * 8,
        ),
        ("n: 1..9; d[n][n]: 1..2 symmetric diagonal 0", 3, 1 + 2 + 8),
        (
            "q: 1..9; repeat q { one of { \"+\", x: 1..2; \"-\" } }",
            2,
            3 + 9,
        ),
        (
            "t: 1..9; repeat t { n: 1..9; a[n]: 0..1 }; sum n <= 3",
            9,
            2 + 2 * 4 + 4 * 8,
        ),
        ("n: 1..1e18", 500, 500),
        ("n: 1..9; a[n]: {-1, 5..6, 1e9}", 2, 4 + 16),
        ("h: 0..23 width 2 ~ \":\" ~ m: 0..59 width 2", 99, 24 * 60),
        ("s: string \"ab \" 1..9", 3, 2 + 4 + 12),
        ("k: 1..3; s: string a-z 2 first k", 9, 1 + 4 + 9),
        ("repeat 2 { l r: 1..4 sorted where l > previous(r) }", 9, 15),
        ("w[2]: string a-b 1..2 increasing", 2, 15),
        ("a[3]: 0..2 distinct except 0", 9, 1 + 6 + 6),
        ("x y: 0..7 where x & y == 0", 9, 27),
        (
            "k: 0..2; if k > 0 { a[k]: 0..1 } else { x: 1..5 }",
            9,
            5 + 2 + 4,
        ),
        ("repeat 0..9 until \"0 0\" { a b: 0..1 }", 2, 1 + 3 + 9),
        ("a[0..9]: 0..2, \"0\"", 2, 1 + 2 + 4),
        ("graph 3, 2 reachable { u v: edge }", 9, 3 * 2),
        (
            "tree 3 { u v: edge }; a b: 1..3 where (a, b) in (u, v)",
            9,
            24 * 2,
        ),
        (
            "repeat 2 { one of { \"+\"; \"?\", k: 0..lines(\"+\") } }",
            9,
            3 + 2,
        ),
        // Triangles on a 3x3 lattice, and the corners that each can start from.
        ("polygon 3 clockwise { x y: 0..2 }", 9, 76 * 3),
    ];
    for (source, size, count) in cases {
        let problem = problem(source);
        let all = problem.enumerate(&sized(0, 0, size)).unwrap();
        let inputs: Vec<_> = (0..all.count()).map(|index| all.input(index)).collect();
        assert_eq!(
            [inputs.len(), inputs.iter().collect::<BTreeSet<_>>().len()],
            [count; 2],
            "{source}"
        );
        assert!(
            inputs
                .iter()
                .all(|input| problem.validate(input, None).is_ok())
        );
        assert!(inputs.iter().map(|input| tokens(input)).is_sorted());
    }
}

#[test]
fn whatever_is_generated_within_a_size_is_enumerated() {
    let problem = problem("n: 1..99, k: 1..n; a[n]: 0..2; repeat k { l r: range n }");
    let all = problem.enumerate(&sized(0, 1, 3)).unwrap();
    let inputs: BTreeSet<_> = (0..all.count()).map(|index| all.input(index)).collect();
    assert!((0..500).all(|seed| inputs.contains(&problem.generate(&sized(seed, 1, 3)).unwrap())));
}

#[test]
fn trees_of_five_and_permutations_of_seven_are_in_reach() {
    let count = |source, size| {
        problem(source)
            .enumerate(&sized(0, size, size))
            .unwrap()
            .count()
    };
    assert_eq!(count("n: 2..99; tree n { u v: edge }", 5), 125 * 24 * 16);
    assert_eq!(count("n: 1..99; p[n]: index n distinct", 7), 5040);
}

#[test]
fn a_count_out_of_reach_is_refused_and_stated() {
    let refusal = |source, size| {
        problem(source)
            .enumerate(&sized(0, 1, size))
            .err()
            .unwrap()
            .0
    };
    assert!(refusal("n: 1..9; a[n]: 1..1000", 3).contains("are 1,001,001,000 inputs"));
    assert!(refusal("n: 1..2e5; a[n]: 1..1e9", 200_000).contains("at least 10^38"));
}

use whittle_checkers::spec::looks_like_spec;
use whittle_generators::Problem;

use crate::support::*;

#[test]
fn a_broken_rule_is_named_with_its_variable_line_and_column() {
    let array = "n: 1..5, k: 1..n; a[n]: -9..9";
    let graph = "n: 1..5, m: 0..9; graph n, m simple connected { u v: edge }";
    let grid = "n: 3..4; grid n, n of \"#.S\" { border \"#\"; count \"S\": 1 }";
    #[rustfmt::skip]
    let cases = [
        (array, "2 3\n1 2\n", "line 1, column 3: k = 3 is outside 1..2 (1..n)"),
        (array, "2 1\n1 10\n", "line 2, column 3: a[2] = 10 is outside -9..9"),
        (array, "2 1\n1\n", "line 2, column 2: expected a[2], found the end of the line"),
        (array, "1 1\n1 2\n", "line 2, column 2: expected the end of the line, found `2`"),
        (array, "1 1 \n1\n", "line 1, column 4: expected the end of the line, found an extra space"),
        (array, "1  1\n1\n", "line 1, column 3: expected k, found an extra space"),
        (array, "1\t1\n1\n", "line 1, column 2: expected k, found a tab"),
        (array, "1 1\n1", "line 2, column 2: the last line does not end with a line break"),
        (array, "1 1\n1\n\n", "line 3, column 1: expected the end of the input, found an empty line"),
        (array, "1 1\n07\n", "line 2, column 1: a[1] is `07`, which must be written 7"),
        (array, "1 1\n-0\n", "line 2, column 1: a[1] is `-0`, which must be written 0"),
        (array, "1 1\nx\n", "line 2, column 1: a[1] is `x`, not an integer"),
        ("p: 0.00..1.00", "0.5\n", "line 1, column 1: p is `0.5`, which must be written 0.50"),
        ("a[3]: 1..9 distinct", "1 2 1\n", "line 1, column 5: a[3] = 1 comes twice, but a must be distinct"),
        ("a[2]: 1..9 sorted", "2 1\n", "line 1, column 3: a[2] = 1 follows 2, but a must be sorted"),
        ("n: 1..9 even", "3\n", "line 1, column 1: n = 3 breaks `even`"),
        ("repeat 2 { n: 1..9 }; sum n <= 9", "5\n5\n", "line 2, column 1: n brings the total to 10, which breaks `sum n <= 9`"),
        ("s: string a-z 1..3", "aBc\n", "line 1, column 2: s holds `B`, which is not in its alphabet"),
        ("s: brackets 4", "())(\n", "line 1, column 3: s is not balanced"),
        ("one of { \"a\"; \"b\", x: 1..2 }", "c\n", "line 1, column 1: expected `a` or `b`, found `c`"),
        ("repeat 2 distinct { x y: 1..2 }", "1 2\n1 2\n", "line 2, column 1: `1 2` comes twice, but these are distinct"),
        ("tree 3 { u v: edge }", "1 2\n2 1\n", "line 2, column 1: the edge 2 1 closes a cycle in a tree"),
        (graph, "2 2\n1 2\n2 1\n", "line 3, column 1: the edge 2 1 comes twice, but the graph is simple"),
        (graph, "3 1\n1 2\n", "line 2, column 3: the graph is not connected: it has 2 parts"),
        ("graph 3, 3 directed acyclic { u v: edge }", "1 2\n2 1\n2 3\n", "line 1, column 1: the edge 1 2 lies on a cycle in an acyclic graph"),
        (grid, "3\n###\n#S.\n###\n", "line 3, column 3: grid[2][3] is `.`, but `border` makes it `#`"),
        (grid, "3\n###\n#.#\n###\n", "line 4, column 3: the grid has 0 of `S`, but needs 1"),
    ];
    for (source, input, message) in cases {
        assert_eq!(
            problem(source)
                .validate(input, None)
                .unwrap_err()
                .to_string(),
            message
        );
    }
}

#[test]
fn tidying_forgives_layout_but_no_rule() {
    let problem = problem("n: 0..5; a[n]: -9..9; s: string a-z 1..3");
    for loose in [
        "2\n5 -7\nab",
        "\n 2 \n\n+5\t-007\n\nab\n\n\n",
        "2 5\n-7 ab\n",
        "2\n5\n-7\nab\n",
    ] {
        assert_eq!(problem.tidy(loose).unwrap(), "2\n5 -7\nab\n");
    }
    assert_eq!(problem.tidy("0\nab").unwrap(), "0\n\nab\n");
    let error = problem.tidy("2\n\n5\n  10 ab").unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 4, column 3: a[2] = 10 is outside -9..9"
    );
}

#[test]
fn an_input_that_claims_to_be_huge_is_refused_at_once() {
    let problem = problem("n: 1..1e18, m: 0..9; graph n, m connected { u v: edge }");
    assert!(
        problem
            .validate("1000000000000000000 1\n1 999999999999\n", None)
            .is_err()
    );
}

#[test]
fn a_spec_is_told_from_a_command() {
    let specs = [
        "n: 1..9",
        "a[3]: 1..9",
        "n m: 1..9",
        "n, m: 1..9",
        "repeat 3 { x: 1..9 }",
        "grid 3, 3 of \".#\"",
        "parents 5",
        "repeat 3 { blank }",
        "# c\nn: 1..9",
        "\"P\", n: 1..9",
    ];
    let commands = [
        "python3 gen.py 5",
        "./gen {seed}",
        "gen --range 1:9",
        "C:\\gen.exe",
        "tree {seed}",
        "python3 -c 'print(a[0])'",
        "maze",
        "\"my gen\" 5",
    ];
    for text in specs.into_iter().chain(commands) {
        assert_eq!(looks_like_spec(text), specs.contains(&text), "{text}");
    }
    assert!(formats().iter().all(|(_, source)| looks_like_spec(source)));
}

//! Conditions that are easy to check on a part of the data, or not at all.

use std::sync::atomic::{AtomicUsize, Ordering};

use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Recipe};

use crate::standalone::assert_verdicts;
use crate::support::*;

const ARRAY: &str = "n: 1..1e4; a[n]: 0..1e9";
const ARRAYS: &str = "n k: 1..1e4; a[n]: 0..1e9; b[n]: 0..1e9";
const TREE: &str = "n: 2..1e4; tree n { u v: edge, w: 1..1e9 }";
const GRAPH: &str =
    "n: 2..1e4, m: n-1..min(2e4, n*(n-1)/2); graph n, m simple connected { u v: edge }";
const PARENTS: &str = "n: 2..1e4; p: parents n";
const QUERIES: &str = "q: 1..1e4; repeat q { one of { \"1\", x: 1..9; \"2\" } }";
const WORD: &str = "n: 1..1e4; s: string a-c n";

#[test]
fn a_condition_sees_its_whole_list() {
    #[rustfmt::skip]
    assert_verdicts("whole-lists", &[
        ("n: 1..9; a[i in 1..n]: 0..n where a == 0 or count(a, a[i]) == 1", "", &["1;1", "3;0 2 0"], &["2;1 1"]),
        ("a[3]: 0..9 where count(a, a) == 0", "", &["1 2 3"], &["1 2 1"]),
        ("a[3]: 1..9 where 2*a <= sum(a)", "", &["2 1 1"], &["3 1 1", "1 1 3"]),
        ("a[1..9]: 1..9 where a <= len(a)", "", &["2 1"], &["1 3"]),
        ("a[i in 1..3]: 1..9 where a[i] < a[i+1]", "", &["1 2 9"], &["1 1 2", "1 3 2"]),
        ("a[i in 1..3]: 0..9 where a == 0 or a[i+1] == 0", "", &["1 0 1"], &["0 1 1"]),
        ("p[i in 1..3]: index 3 where p[p] == i", "", &["3 2 1"], &["2 3 3", "2 2 3"]),
        ("a[2][2]: 1..9 where count(a, a) == 2", "", &["1 2;2 1"], &["1 1;1 2"]),
        ("a[2]: 1..9; where gcd(a) == 1", "", &["4 9"], &["4 6"]),
        ("repeat 2 { w: 1..9 where min(w) == max(w) }", "", &["4;4"], &["4;5"]),
        ("repeat 3 { w: 1..9 where count(w, w) == 1 }", "", &["4;5;6"], &["4;5;4"]),
        ("repeat i in 1..3 { w: 1..9 where w < w[i+1] }", "", &["4;5;6"], &["4;6;5"]),
        ("repeat 2 { w: 1..9 }; k: 1..sum(w) where k != w[2]", "", &["4;5;9"], &["4;5;10", "4;5;5"]),
        ("repeat 2 { x: -9..9 }; sum x <= 5", "", &["9;-4"], &["9;-3"]),
        ("repeat 2 { a[2]: 1..9 }; sum max(a) <= 10", "", &["5 5;1 5"], &["1 5;1 6"]),
        ("repeat 2 { a[1..9]: 1..9 }; sum len(a) <= 5", "", &["1 1 1 1;1"], &["1 1 1;1 1 1"]),
    ]);
}

#[test]
fn tokens_of_different_fields_compare_as_they_are_written() {
    const LETTER_AND_STRING: &str = "c: char a-d; s: string a-c 1..6";
    let with = |condition| format!("{LETTER_AND_STRING}; where {condition}");
    #[rustfmt::skip]
    assert_verdicts("tokens", &[
        (&with("count(s, c) == 2"), "", &["b;abb"], &["a;abb", "d;abb"]),
        (&with("s[1] == c"), "", &["b;ba"], &["a;ba"]),
        (&with("c > s[1]"), "", &["d;ca", "b;ac"], &["b;ba", "a;c"]),
        ("c: char a-c, d: char b-d; where c == d", "", &["b b", "c c"], &["a b", "c d"]),
        ("c: char a-c, d: char a-z; where c < d", "", &["a b", "c z"], &["b b", "c a"]),
        ("x: \"up\" \"down\" \"left\", y: \"left\" \"up\"; where x != y", "", &["up left", "down up"], &["up up", "left left"]),
        ("c: char a-c, d: char b-d; where c in {\"a\", d}", "", &["a d", "c c"], &["b c"]),
        ("c: char a-c, d: char b-d; where c in {d, \"b\"}", "", &["b d", "c c"], &["a d"]),
        ("a[2]: char a-c; d: char b-d; where d != \"d\" and \"b\" in a", "", &["a b;b"], &["a a;b"]),
        ("a[2]: char a-c; b[i in 1..2]: char b-d where b not in {a[i-1], \"d\"}", "", &["a a;d b"], &["b a;d b", "a a;b d"]),
        ("c: char c-e, d e: char a-z; where c in {d..e}", "", &["d a z", "c c c"], &["c d z", "e a d"]),
        ("c: char a-c, d: char b-d; where c < d", "", &["a b", "c d"], &["b b", "c b"]),
        ("c: char a-c, d: char b-d; where c - \"a\" == d - \"b\"", "", &["a b", "c d"], &["a c", "b b"]),
        ("c: char a-c, d: char b-d; where d != \"d\" and \"b\" == c", "", &["b b"], &["a b"]),
        ("c e: char a-c, d: char b-d; where max(c, e) == d", "", &["a b b"], &["a b c", "a a b"]),
        ("a[2]: char a-c; c: char b-d; where max(a) == c", "", &["a b;b"], &["a b;c"]),
        (&with("s[1] - 96 == c"), "", &["b;a", "d;c"], &["a;a"]),
        ("a[2]: char b-d; s: string a-c 1..2; where a[count(s, \"a\")] == \"b\"", "", &["b c;a"], &["c b;a"]),
        ("a[2]: char a-c; c: char b-d; where c in a", "", &["a b;b"], &["a b;c", "a c;d"]),
        ("a[2]: char a-c; s: string a-c 1..2; where count(a, s[1]) == 1", "", &["a b;b"], &["a b;c"]),
    ]);
    let counted = problem(&with("count(s, c) == 2"));
    for seed in 0..20 {
        let input = counted.generate(&recipe(seed)).unwrap();
        assert_eq!(input.matches(&input[..1]).count(), 3, "{input}");
    }
    let refusal = |spec: &str| SpecProblem::new(spec).err().unwrap().message;
    for rule in [
        "c < d",
        "max(c, d) == c",
        "d == max(\"b\", c)",
        "c in {d..\"a\"}",
    ] {
        let spec = format!("c: \"b\" \"a\", d: char a-d; where {rule}");
        assert!(refusal(&spec).contains("no common order"), "{rule}");
    }
    let nested = (0..20).fold("1".to_owned(), |index, _| format!("(s[1] == a[{index}])"));
    let spec = format!("a[2]: char a-c; s: string a-c 1..2; where {nested}");
    assert!(refusal(&spec).contains("nested too deep"));
}

#[test]
fn arithmetic_is_exact_past_128_bits() {
    const E18: &str = "1000000000000000000";
    let cube = &*format!("{E18} {E18} {E18}");
    let near = &*format!("{E18} {E18} 999999999999999999");
    let (larger, smaller) = (&*format!("{cube};{near}"), &*format!("{near};{cube}"));
    let huge = &*format!("1{}", "0".repeat(38));
    #[rustfmt::skip]
    assert_verdicts("overflow", &[
        ("x y z: 1..1e18; p q r: 1..1e18; where x*y*z > p*q*r", "", &[larger], &[smaller]),
        ("x y z: 1..1e18; k: 1..x*y*z", "", &[&format!("{cube};7")], &["1 2 3;7"]),
        ("x y z: 1..1e18; where x*y*z % 1000000007 == 117649", "", &[cube], &[near]),
        ("x y z: 1..1e18; where -x*y*z / (x*y) == -z and (0 - x*y*z - 1) / (x*y) == -z - 1", "", &[cube, near], &[]),
        ("x y z: 1..1e18; where gcd(x*y*z, y^3) == y^3", "", &[cube], &[near]),
        ("a b: 1..1e9 where a^b - 1 >= 1e18", "", &["2 1000000000", "10 19"], &["1 1000000000", "10 18"]),
        ("a b: 1..1e9 where (-a)^b < 0", "", &["3 999999999"], &["3 1000000000"]),
        ("a b: 1..1e9 where a^b < b^a", "", &["101 100"], &["100 101", "100000 100001"]),
        ("a[3]: -1e38..1e38; where sum(a) > 0", "", &[&format!("{huge} {huge} -{huge}")], &[&format!("-{huge} -{huge} {huge}")]),
    ]);
    let error = problem("a b: 1..1e9 where a^b < b^a").validate("100001 100000\n", None);
    assert!(error.unwrap_err().message.contains("too large to work out"));
    let boxes = problem("x y z: 1..1e18; p q r: 1..1e18; where x*y*z > p*q*r");
    let is_vast = |input: String| {
        numbers(&input)[..3]
            .iter()
            .map(|&it| it as f64)
            .product::<f64>()
            > 1e40
    };
    assert!(inputs(&boxes, 0..100, 1).any(is_vast));
}

#[test]
fn no_bound_of_a_subtask_goes_unchecked() {
    #[rustfmt::skip]
    assert_verdicts("subtasks", &[
        (TREE, "min(w) == max(w)", &["3;1 2 5;2 3 5"], &["3;1 2 5;2 3 7"]),
        (TREE, "w_i = w_j", &["3;1 2 5;2 3 5"], &["3;1 2 5;2 3 7"]),
        (TREE, "max(w) == 7", &["3;1 2 5;2 3 7"], &["3;1 2 5;2 3 5", "2;1 2 8"]),
        (TREE, "sum(w) >= 12", &["3;1 2 5;2 3 7"], &["3;1 2 5;2 3 6"]),
        (TREE, "u_i = i, v_i = i+1", &["3;1 2 5;2 3 5"], &["3;2 3 5;1 2 5"]),
        (TREE, "w_i < w_{i+1}", &["3;1 2 5;2 3 7"], &["3;1 2 5;2 3 5"]),
        (ARRAY, "a[i] <= a[i+1]", &["2;1 1"], &["2;2 1"]),
        (ARRAY, "a_i != a_j", &["2;2 1"], &["2;1 1"]),
        (ARRAY, "a_1 = 0, a_n = 9", &["3;0 4 9"], &["2;1 9", "2;0 8"]),
        (ARRAY, "a_i <= i", &["2;1 2"], &["2;2 1"]),
        (ARRAY, "gcd(a) = 1", &["2;2 3"], &["2;2 4"]),
        (ARRAY, "n == 1 or n == 2 and a[1] == 5", &["1;4", "2;5 4"], &["2;4 4"]),
        (ARRAY, "2 <= n, a == 5", &["2;5 5"], &["1;5", "2;5 4"]),
        (ARRAY, "a even", &["2;2 0"], &["2;2 1"]),
        (ARRAYS, "a_i <= b_i", &["2 1;1 5;1 6"], &["2 1;1 5;6 1"]),
        (ARRAYS, "a[k] == 0", &["2 2;1 0;1 1"], &["2 2;0 1;1 1"]),
        (QUERIES, "lines(\"1\") == 0", &["2;2;2"], &["2;2;1 5"]),
        (QUERIES, "lines(\"2\") >= 1", &["2;1 5;2"], &["1;1 5"]),
        ("a[1][2]: 0..9", "a_ij <= 1", &["0 1"], &["0 2"]),
        (PARENTS, "p_i = i-1", &["3;1 2"], &["3;1 1"]),
        (WORD, "s: \"ab\"", &["2;ab"], &["2;ac"]),
    ]);
}

#[test]
fn a_bound_that_cannot_be_checked_is_refused() {
    let cases = [
        (ARRAY, "a[0] == 5", "no such element"),
        (ARRAY, "a[n+1] == 5", "no such element"),
        (ARRAY, "a[10001] == 5", "no such element"),
        (ARRAY, "a_i <= a_j", "one position only"),
        (
            "n: 1..9; a[n]: 0..9 sorted",
            "a decreasing",
            "cannot be decreasing",
        ),
        (TREE, "min(u+v) == max(u+v)", "not an expression"),
        (
            "repeat 3 { s: string a-z 1..9 }",
            "min(len(s)) == max(len(s))",
            "not an expression",
        ),
        (QUERIES, "min(x) == max(x)", "cannot be checked"),
        (TREE, "sum max(w) <= 9", "not whole"),
    ];
    for (source, bounds, message) in cases {
        let error = problem(source)
            .add_subtask("part", 1, bounds)
            .expect_err(bounds);
        assert!(error.message.contains(message), "{bounds}: {error}");
    }
}

#[test]
fn a_subtask_gets_large_and_varied_inputs_of_its_structure() {
    let shuffled = "n: 2..1e4; p: parents n shuffled";
    let grid = "n: 1..1000; grid n, 9 of \".#x\"";
    let degrees = "count(u, u) + count(v, u) <= 2, count(u, v) + count(v, v) <= 2";
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 10] = [
        (GRAPH, &["m == n-1, v == u+1", "v == u+1", "u == 1", "abs(u - v) <= 3", "u % 2 != v % 2", "u <= n/2, v > n/2",
            "m == n, u_i = i, v_i = i % n + 1"]),
        (TREE, &["v == n", "u == v/2", "u == 1 or v == 1", "u_i = i, v_i = i+1", degrees, "min(w) == max(w)",
            "max(w) == 7", "w_i < w_{i+1}", "count(w, 1) == 3", "sum(w) == 2*n"]),
        ("n: 2..1e4; tree n directed { u v: edge0 }", &["v == u+1", "u == (v-1)/2"]),
        (PARENTS, &["p_i = i-1", "p == 1", "p_i = i/2", "count(p, p) <= 2"]),
        (QUERIES, &["lines(\"1\") == 0", "lines(\"2\") <= 3"]),
        (shuffled, &["p_i = i-1", "p <= 2"]),
        (ARRAY, &["max(a) <= 10", "min(a) == max(a)", "max(a) - min(a) <= 1", "a_i < a_{i+1}", "a_i = i",
            "count(a, 0) == 1", "count(a, a) <= 2", "a_1 = 5, a_n = 7"]),
        (ARRAYS, &["a_i = b_i", "min(a) >= k"]),
        (WORD, &["count(s, \"b\") == 0", "count(s, \"c\") == 1", "s: a-b"]),
        (grid, &["count(grid, \"#\") <= 1", "grid != \"x\""]),
    ];
    for (source, bounds) in cases
        .iter()
        .flat_map(|(source, all)| all.iter().map(move |it| (source, it)))
    {
        let mut problem = problem(source);
        problem
            .add_subtask("part", 1, bounds)
            .unwrap_or_else(|error| panic!("{bounds}: {error}"));
        let size_of = |seed, size| {
            let subtask = Some("part".into());
            let input = problem.generate(&Recipe {
                subtask,
                ..sized(seed, 1, size)
            });
            let input = input.unwrap_or_else(|refusal| panic!("{bounds}, seed {seed}: {refusal}"));
            assert_eq!(
                problem.validate(&input, Some("part")),
                Ok(()),
                "{bounds}, seed {seed}"
            );
            problem.measure(&input).scale.size
        };
        // Each 47th seed aims at the whole size.
        let large = (0..12)
            .filter(|turn| size_of(46 + 47 * turn, 600) >= 300)
            .count();
        let small = (0..47).filter(|&seed| size_of(seed, 8) >= 4).count();
        assert!(
            large >= 9 && small >= 20,
            "{bounds}: {large} large, {small} small"
        );
    }
}

#[test]
fn an_interrupt_ends_a_long_generation_at_once() {
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let must_stop = || ASKED.fetch_add(1, Ordering::Relaxed) >= 1000;
    let source = "n: 1e5..1e5; repeat n { s: string a-z 1..9 }";
    let refusal = problem(source)
        .stopping_when(must_stop)
        .generate(&recipe(1))
        .unwrap_err();
    assert!(refusal.0.contains("interrupted"), "{refusal}");
    assert!(ASKED.load(Ordering::Relaxed) < 1010);
}

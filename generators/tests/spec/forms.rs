//! Sets, joined fields, dependent lines, polygons and the other forms beyond ranges and lists.

use std::collections::BTreeSet;

use whittle_generators::{Problem, Stream};

use crate::standalone::assert_verdicts;
use crate::support::*;

#[test]
fn each_form_accepts_what_it_says_and_no_more() {
    let time = "h: 0..23 width 2 ~ \":\" ~ m: 0..59 width 2";
    let versions = "repeat 3 { one of { \"1\", k: 0..lines(\"2\"); \"2\" } }";
    #[rustfmt::skip]
    assert_verdicts("forms", &[
        ("n: 1..9; a[2]: {-1, 1..n}", "", &["3;-1 3"], &["3;0 1", "3;4 1"]),
        ("a[2]: 0..9", "a: {0, 5}", &["0 5"], &["0 4"]),
        ("x: 0..9 where x not in {2, 4..6}", "", &["3"], &["2", "5"]),
        (time, "", &["07:05", "23:59"], &["7:05", "07:5", "07: 05", "07 :05", "07:60", "007:05", "07-05", "07:055"]),
        ("a b: string 0-9 A-Z 1..2 joined \"/\"", "", &["0/1Z"], &["0/", "/1", "ZZZ/1", "1/2/3"]),
        ("a[1..3]: -9..9 joined \", \"", "", &["1", "1, -2, 3"], &["1,2", "1 2", "1, ", "1, 2, 3, 4"]),
        ("s: string a-z \" \" 1..5", "", &["a  b", "abc"], &[" a", "a ", "a b cd"]),
        ("s: string a-z \" \" 1..5 words", "", &["a b c"], &["a  b"]),
        ("k: 1..26, s: string a-z 2 first k, c: char A-Z first k", "", &["2 ba B"], &["2 ca A", "2 aa C"]),
        ("repeat 2 { l r: 1..9 sorted where l > previous(r) }", "", &["1 3;4 4"], &["1 3;3 4"]),
        ("repeat 2 { s: string a-z 1..2 increasing }", "", &["a;aa", "ab;b"], &["b;ab", "a;a"]),
        ("a[3]: 0..9 distinct except 0", "", &["0 1 0"], &["1 0 1"]),
        ("a[3]: 0..9", "a distinct except 0", &["0 1 0"], &["1 0 1"]),
        ("a b: 0..9 where a xor b | 8 == 14 and a & 1 << 2 == 4 and a >> 1 == 2", "", &["5 3"], &["5 2", "6 0", "3 5"]),
        ("a[3]: 0..9; where xor(a) == 0", "", &["1 2 3"], &["1 2 4"]),
        ("k: 1..3; if k == 1 { \"a\" } else if k == 2 { \"b\" }; \"end\"", "", &["1;a;end", "2;b;end", "3;end"], &["1;b;end", "3;a;end"]),
        ("repeat 1..2 until \"0 0\" { a b: 0..9 }", "", &["0 1;0 0"], &["0 0", "0 0;0 0", "1 1", "1 1;1 1;1 1;0 0"]),
        ("a[0..3]: 0..9, \"0\"", "", &["0", "1 2 0"], &["1 2", "1 0 2 0"]),
        ("graph 3, 2 reachable { u v: edge }", "", &["2 3;1 2"], &["1 2;3 2"]),
        ("r: 1..3; tree 3 reachable from r { u v: edge }", "", &["3;2 1;3 2"], &["1;2 1;3 2"]),
        ("tree 3 { u v: edge }; a b: 1..3 where (a, b) in (u, v)", "", &["1 2;3 2;3 2"], &["1 2;3 2;2 3", "1 2;2 3;1 3"]),
        (versions, "", &["2;2;1 2", "1 0;2;1 1"], &["1 1;2;2", "2;1 0;1 2"]),
        ("n: 1..9; permutation n", "", &["3;2 3 1"], &["3;2 2 1", "3;2 1"]),
        ("polygon 4 convex clockwise { x y: 0..9 }", "", &["0 0;0 2;2 2;2 0"], &["0 0;2 0;2 2;0 2", "0 0;0 4;1 1;4 0", "0 0;0 2;1 1;2 0"]),
        ("polygon 5 convex { x y: 0..9 }", "", &["1 0;5 0;6 4;3 6;0 4"], &["1 0;6 4;0 4;5 0;3 6"]),
    ]);
}

/// Tries every two sides at every point that they could share.
fn is_simple(corners: &[[i64; 2]]) -> bool {
    let side = |at: usize| [corners[at], corners[(at + 1) % corners.len()]];
    let cross = |[a, b]: [[i64; 2]; 2], c: [i64; 2]| {
        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).signum()
    };
    let holds = |it @ [a, b]: [[i64; 2]; 2], c| cross(it, c) == 0 && a.min(b) < c && c < a.max(b);
    let straddles = |it, [c, d]: [[i64; 2]; 2]| cross(it, c) * cross(it, d) < 0;
    let sides = || (0..corners.len()).map(side);
    corners.iter().collect::<BTreeSet<_>>().len() == corners.len()
        && !sides().any(|it| {
            corners.iter().any(|&corner| holds(it, corner))
                || sides().any(|other| straddles(it, other) && straddles(other, it))
        })
}

sweep! { the_sweep_agrees_with_trying_every_two_sides: 2000, 200_000; }

fn the_sweep_agrees_with_trying_every_two_sides(seeds: u64) {
    let source = "n: 3..12; polygon n { x y: 0..4 }";
    let (problem, mut stream) = (problem(source), Stream::new("polygons", 1));
    let mut texts = [Vec::new(), Vec::new()];
    for seed in 0..seeds {
        let input = problem.generate(&sized(seed, 3, 12)).unwrap();
        let mut corners: Vec<_> = rows(&input)[1..]
            .iter()
            .map(|row| [row[0], row[1]])
            .collect();
        assert!(is_simple(&corners), "{input}");
        let moved = stream.index(corners.len());
        corners[moved] = [(); 2].map(|()| stream.below(5) as i64);
        let lines: String = corners.iter().map(|[x, y]| format!("\n{x} {y}")).collect();
        let text = format!("{}{lines}", corners.len());
        assert_eq!(
            problem.validate(&format!("{text}\n"), None).is_ok(),
            is_simple(&corners),
            "{text}"
        );
        texts[usize::from(is_simple(&corners))].push(text);
    }
    assert!(texts.iter().all(|texts| texts.len() as u64 > seeds / 6));
    let [invalid, valid] = texts
        .each_ref()
        .map(|texts| texts[..200].iter().map(String::as_str).collect::<Vec<_>>());
    assert_verdicts(
        &format!("polygons-{seeds}"),
        &[(source, "", &valid, &invalid)],
    );
}

#[test]
fn every_format_gets_large_inputs() {
    for (name, source) in formats() {
        let problem = problem(&source);
        let size_of = |recipe| {
            problem
                .measure(&problem.generate(&recipe).unwrap())
                .scale
                .size
        };
        let mut most = sized(46, 1, 100);
        most.strategy = Some("max".into());
        let most = size_of(most);
        let large = (0..12).filter(|turn| 2 * size_of(sized(46 + 47 * turn, 1, 100)) >= most);
        assert!(
            large.count() >= 9 && (most >= 50 || problem.forecast(&recipe(46)).unwrap().size < 50),
            "{name}"
        );
    }
}

#[test]
fn tight_bounds_are_filled_as_far_as_they_allow() {
    let cases = [
        ("n: 3..1e5; polygon n convex { x y: 0..1000 }", 300),
        ("n: 3..2000; polygon n strict { x y: 0..2000 }", 2000),
        (
            "n: 1..2000; repeat n { w: string a-z 1..20 increasing }; sum len(w) <= 1e4",
            2000,
        ),
    ];
    for (source, least) in cases {
        let input = problem(source).generate(&recipe(46)).unwrap();
        assert_eq!(problem(source).validate(&input, None), Ok(()));
        assert!(input.lines().count() > least, "{source}: {input:.9}");
    }
}

#[test]
fn each_form_shrinks_to_its_least_failing_input() {
    type Fails = fn(&str) -> bool;
    let has_lines = |count| move |input: &str| input.lines().count() > count;
    let cases: [(&str, Fails, &str); 4] = [
        ("signs", |it| it.contains(" -1\n"), "2\n1 1\n1 -1\n"),
        ("times", |it| it.contains(":3"), "1\n00:30 1/1\n"),
        ("sentences", |it| it.contains(' '), "1\na a\n"),
        ("first-letters", |it| it.contains('c'), "1 3\nc\n"),
    ];
    let by_lines = [
        ("disjoint-segments", 3, "3\n1 1\n2 2\n3 3\n"),
        ("dictionary", 3, "3\na\nb\nc\n"),
        ("until-zeros", 1, "0 1\n\n0 0\n"),
        ("edge-queries", 3, "2 2\n1 2\n1 2\n1 2\n"),
        ("reachable", 2, "2 2 1\n1 1 1\n1 2 1\n"),
        ("polygon", 3, "3\n0 0\n0 1\n1 0\n"),
    ];
    let shrinks = |name: &str, fails: &dyn Fn(&str) -> bool, least: &str| {
        let problem = problem(&formats().into_iter().find(|it| it.0 == name).unwrap().1);
        let starts = inputs(&problem, 0..999, 40).filter(|input| fails(input));
        let ends: Vec<_> = starts
            .take(4)
            .map(|start| problem.shrink(&start, None, &mut |it: &str| fails(it)))
            .collect();
        assert_eq!(ends, [least; 4], "{name}");
    };
    cases
        .iter()
        .for_each(|(name, fails, least)| shrinks(name, fails, least));
    by_lines
        .iter()
        .for_each(|(name, count, least)| shrinks(name, &has_lines(*count), least));
}

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use whittle_generators::Problem;
use whittle_generators::spec::SpecProblem;

use crate::support::*;

#[test]
fn a_wrong_spec_is_refused_at_its_place_with_a_fix() {
    #[rustfmt::skip]
    let cases = [
        ("", (1, 1), "describes no input", "n: 1..100"),
        ("grid 2, 2 of \".#\" { at 0, 0: \".\" }", (1, 21), "count from 1", "`at 1, 1"),
        ("grid 2, 2 of \".#\" border \"#\"", (1, 19), "in braces", "{ border"),
        ("tree 3 index0 { u v: edge }", (1, 8), "not a kind of graph", "edge0"),
        ("x: decimal 0..1 2", (1, 4), "not declared", "0.00..1.00"),
        ("n 1..9", (1, 3), "expected `:`", "n: 1..100"),
        ("n, m: 1..9", (1, 2), "expected `:`", "n m: 1..100"),
        ("n: 1-100", (1, 4), "a subtraction", "1..100"),
        ("n: 1..9 a[n]: 1..9", (1, 9), "needs a separator", "`;`"),
        ("n: 1..9\na[N]: 1..9", (2, 3), "`N` is not declared", "did you mean `n`"),
        ("n: 1..9; a[n]: 1..i", (1, 19), "`i` is not declared", "a[i in 1..n]"),
        ("n: 1..9; a[n]: 1..9 distnct", (1, 21), "not a modifier", "`distinct`"),
        ("n: 1..9; repaet n { x: 1..9 }", (1, 10), "not a keyword", "`repeat`"),
        ("repeat 2 { x: 1..9", (1, 10), "never closed", "add `}`"),
        ("repeat 2 { x: 1..9 }; y: 1..x", (1, 29), "not declared", "inside its block"),
        ("tree 3 { u v: 1..3 }", (1, 1), "names no edge", "u v: edge"),
        ("a[2]: 1..9; k: 1..a", (1, 16), "is an array", "sum(a)"),
        ("n k: 1..9; p[k]: permutation n", (1, 12), "gives n values", "index n distinct"),
        ("a: 1..99 ~ b: 1..9", (1, 1), "where `a` ends", "width 2"),
        ("n: 1..9 joined \",\"", (1, 9), "for one array", "`~`"),
        ("s: string \"a \" 1..9, n: 1..9", (1, 1), "may hold spaces", "`;`"),
        ("repeat 3 { x: 1..9 where x > previous(y), y: 1..9 }", (1, 39), "not declared", "after every name"),
        ("repeat 3 { x: 1..9, y: previous(x)..9 }", (1, 24), "a bound cannot", "where x > previous(x)"),
        ("n d: 1..9 where d | n", (1, 17), "joins bits", "n % d == 0"),
        ("polygon 2 { x y: 1..9 }", (1, 1), "no polygon", "3 corners"),
        ("n: 1..9; n: 1..9", (1, 10), "declared twice", "another name"),
        ("n: 1..10^50", (1, 9), "overflows", "39 digits"),
        ("n: 1..9\nk: 9..1", (2, 1), "no value fits", "lower bound first"),
        ("n: 1..9\nk: n+1..n", (2, 1), "no value fits", "lower bound first"),
        ("n: 1..9\nwhere n > 20", (2, 7), "`where n > 20`", "loosen"),
        ("s: brackets 3", (1, 1), "meets `brackets`", "loosen"),
        ("a[2]: 1..9; sum a >= 99", (1, 13), "meets `sum a >= 99`", "loosen"),
        ("a[5]: 1..4 distinct", (1, 1), "too few values", "widen"),
        ("repeat 5 { n: 3..9 }\nsum n <= 10", (2, 1), "`sum n <= 10`", "loosen"),
        ("graph 3, 4 simple { u v: edge }", (1, 1), "no graph", "n*(n-1)/2"),
        ("grid 2, 2 of \".S\" { count \"S\": 5 }", (1, 1), "no grid", "loosen"),
        ("n: 1..1e12; a[n]: 1..9", (1, 1), "more than 256 MB", "lower the bound"),
        ("n: 1..1e5; a[n][n]: 1..9", (1, 1), "more than 256 MB", "lower the bound"),
        ("h w: 1..1e5; a[h][w]: 1..9", (1, 14), "more than 256 MB", "where n*m"),
        ("repeat 1e18 { blank }", (1, 1), "more than 256 MB", "lower the bound"),
    ];
    for (source, place, message, help) in cases {
        let error = SpecProblem::new(source).err().expect(source);
        assert_eq!((error.line, error.column), place, "{source}: {error}");
        assert!(error.message.contains(message), "{source}: {error}");
        assert!(
            error
                .help
                .as_ref()
                .is_some_and(|given| given.contains(help)),
            "{source}: {error:?}"
        );
    }
}

#[test]
fn nesting_too_deep_is_refused() {
    let blocks = "repeat 1 {".repeat(5000) + "x: 1..9" + &"}".repeat(5000);
    for deep in [
        blocks,
        format!("n: 1..{}9", "(".repeat(9000)),
        format!("n: {}1..9", "-".repeat(9000)),
        format!("n: 1..9; where {}n{}", "(0<".repeat(16), "<99)".repeat(16)),
        format!("n: 1..9{}", "+1".repeat(9000)),
    ] {
        assert!(
            SpecProblem::new(&deep)
                .err()
                .unwrap()
                .message
                .contains("deep")
        );
    }
}

#[test]
fn a_filter_that_gives_up_names_itself() {
    let problem = problem("a[9]: 1..1e9\nwhere sum(a) % 1e9 == 123456789");
    let refusal = problem.generate(&recipe(1)).unwrap_err().0;
    assert!(
        refusal.starts_with("line 2 of the spec: gave up on `where sum(a) % 1e9 == 123456789`"),
        "{refusal}"
    );
}

#[test]
fn a_size_that_would_make_gigabytes_is_refused() {
    let problem = problem("t: 1..1e5; repeat t { n: 1..1e5; a[n]: 1..9 }");
    assert!(
        problem
            .generate(&sized(1, 100_000, 100_000))
            .unwrap_err()
            .0
            .contains("256 MB")
    );
}

/// Whatever the text is: no panic, and if it is a spec, what it generates is valid.
fn exercise(source: &str, seed: u64) {
    let Ok(mut problem) = SpecProblem::new(source) else {
        return;
    };
    let _ = problem.add_subtask("part", 1, source);
    if let Ok(input) = problem.generate(&sized(seed, 0, 4)) {
        assert_eq!(problem.validate(&input, None), Ok(()), "{source}");
        if input.len() < 1000 {
            problem
                .validate(&problem.shrink(&input, None, &mut |_: &str| true), None)
                .unwrap();
        }
    }
}

/// A working spec with a few of its words replaced by words of other specs.
fn mangled_spec() -> impl Strategy<Value = String> {
    let words = |source: &str| {
        source
            .split_inclusive([' ', '\n', '[', ']', ':', '{'])
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let bodies = formats()
        .into_iter()
        .map(|(_, source)| source.split_once('\n').unwrap().1.to_owned());
    let specs: Vec<_> = bodies
        .chain(ODDITIES.map(String::from))
        .map(|source| words(&source))
        .collect();
    let extremes = [
        "0 ",
        "-1 ",
        "0..0 ",
        "-2^126..2^126 ",
        "-9..-1 ",
        "n/0 ",
        "",
    ]
    .map(String::from);
    let edit = (
        any::<prop::sample::Index>(),
        prop::sample::select([specs.concat(), extremes.to_vec()].concat()),
    );
    (
        prop::sample::select(specs),
        prop::collection::vec(edit, 1..3),
    )
        .prop_map(|(mut words, edits)| {
            for (position, word) in edits {
                *position.get_mut(&mut words) = word;
            }
            words.concat()
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_text_never_panics(text in "\\PC{0,40}|[a-c0-9:.,;\\[\\](){}\"|<=^e \n-]{0,40}") {
        exercise(&text, 0);
        let problem = problem("a b: 1..9; c[a]: string a-c 1..3; grid 1, b of \"ab\" \"cc\"");
        let _ = (problem.tidy(&format!("1 1\n{text}")), problem.tidy(&format!("1 2\na\n{text}")));
        let _ = self::problem("a b: 1..9; c[a]: 1..9").add_subtask("part", 1, &text);
    }

    #[test]
    fn a_mangled_spec_is_refused_or_works(source in mangled_spec(), seed in 0..46u64) {
        exercise(&source, seed);
    }
}

#[test]
fn a_long_array_that_no_value_fits_is_given_up_on() {
    let problem = problem("n: 1e5..2e5; a[n]: 24..28 prime");
    let refusal = problem.generate(&sized(1, 1, 6)).unwrap_err();
    assert!(refusal.0.contains("prime"), "{refusal}");
}

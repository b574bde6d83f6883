use std::fs;
use std::path::Path;

use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Recipe, SizeRange};

pub fn problem(source: &str) -> SpecProblem {
    SpecProblem::new(source).unwrap_or_else(|error| panic!("{error} in\n{source}"))
}

/// The name and the text of each spec in `formats/`.
pub fn formats() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("formats");
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let named = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
    paths
        .iter()
        .map(|path| (named(path), fs::read_to_string(path).unwrap()))
        .collect()
}

pub fn recipe(seed: u64) -> Recipe {
    Recipe::default().with_seed(seed)
}

pub fn sized(seed: u64, min: u64, max: u64) -> Recipe {
    Recipe {
        size: Some(SizeRange { min, max }),
        ..recipe(seed)
    }
}

/// The inputs of these seeds that are at most `size` large.
pub fn inputs(
    problem: &SpecProblem,
    seeds: std::ops::Range<u64>,
    size: u64,
) -> impl Iterator<Item = String> {
    let recipes = seeds.map(recipe);
    recipes
        .filter(move |recipe| problem.forecast(recipe).unwrap().size <= size)
        .map(|recipe| problem.generate(&recipe).unwrap())
}

pub fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect()
}

pub fn rows(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(numbers).collect()
}

/// Specs for the corners of the language, which no usual format has.
pub const ODDITIES: [&str; 50] = [
    "n: 0..5; a[n]: -3..3; blank; \"END\"",
    "n: 1..100; a[n]: 1..10 distinct",
    "n: 1..10; k: 2..n; a[k]: 0..9 decreasing",
    "n: 1..50; a[n]: 1..1000 increasing even",
    "n: 1..50; a[n]: -9..9 nonincreasing",
    "n m: 1..30 where n + m == 31; a[n+m]: 0..1",
    "k: 1..1000, n: 1..1e9 where n % k == 0",
    "n: 1..1e6, d: 1..n where n % d == 0",
    "a b: 1..1e9 where gcd(a, b) == 1 and a != b",
    "n: 1..9; repeat n { x y: 0..1, z w: 5..5 }",
    "a b c d: -10^38..10^38 where a != c",
    "a b c: 1..5 distinct; x y z: -5..5 decreasing",
    "n: 1..40; a[n]: 0..100; where sum(a) % 2 == 0; k: min(a)..max(a)",
    "n: 2..40; a[i in 1..n]: 1..3 where a[i] != a[i-1]",
    "n: 1..30; tree n directed { u v: edge0 }",
    "n: 1..30; tree n directed { u v: edge increasing }",
    "n: 1..30, m: 0..60; graph n, m acyclic { u v: edge }",
    "n: 1..1e9, m: 0..30; graph n, m loopless { w: 1..9, u v: edge }",
    "n: 1..20, m: 0..99; graph n, m simple connected directed { u v: edge }",
    "n: 1..20; \"-1\", p: parents0 n shuffled",
    "s: string \"ab\" 0..9; t: brackets \"()[]\" 0..12; u: string a-f 1..9 unique",
    "w[1..9]: string a-c 1..3 distinct; c[2]: char A-Z",
    "s: string \"01\" 1..30 where count(s, \"1\") > 0 and s[1] == \"0\"",
    "x: -1.5..1.5, y: x..100 decimals 3, z: 0..2^100",
    "q: 1..9; repeat q { one of { x: 1..5; x: 4..9, y: 1..x; { \"go\"; k: 0..2, a[k]: 0..1 } } }",
    "h w: 1..9; grid h, w of \"ab\" { count \"a\": 2..20; count \"b\": 0..30 }",
    "n: 1..5; a[n][n]: 1..n*n distinct; b[i in 1..n][j in 1..n]: 0..i+j",
    "t: 1..9; repeat t { n: 0..9, m: 1..4; repeat m { k: 0..n, a[k]: 1..9 }; sum k <= 12 }; sum n + m <= 40; sum a <= 500",
    "n: 1..99; a[i in 1..n]: 0..n where a == 0 or count(a, a[i]) == 1",
    "n: 1..99; a[i in 1..n]: 1..1e9 where a[i] + 2 <= a[i+1]",
    "n: 1..9; a[n][n]: 1..99 where count(a, a) <= 2",
    "x y z: 1..1e18; p q r: 1..1e18; where x*y*z >= p*q*r",
    "a: 1..1e18, b: 1..200, k: 0..min(1e30, a^b / 7 % 10^25)",
    "n: 1..99; repeat n { x: -9..9 }; sum x <= 5",
    "t: 1..9; repeat t { n: 1..9; a[n]: 1..99 }; sum max(a) <= 150",
    "n: 1..99; repeat n { w: 1..1e9 where max(w) - min(w) <= 5 }; k: 1..sum(w)",
    "n: 2..99; tree n { u v: edge where v == u + 1 }",
    "n: 1..99; repeat i in 0..n-1 { x y: 1..1e6 decreasing where x < y[i-1] }",
    "n: {1, 3, 10..20}; a[n]: {0, 5..9, 1e9} sorted; b[3]: {2, 3, 5, 7} distinct; x: {-0.5, 2}",
    "n: 1..9; a[n]: {-1, 1}; sum a == 0; b[n]: 0..7; where xor(b) == 0; c[2]: 0..7 where c in b",
    "y: 1900..2099 width 4 ~ m: 1..12 width 2 ~ c: \"am\" \"pm\" \"a\" ~ x: -1.5..1.5 ~ s: string a-c 1..3",
    "n: 0..4; a[n][3]: 0..9 joined \"\"; w[2]: string a-c 1..2 joined \", \"; \"(\" ~ b[n]: -9..9 width 2 ~ \")\"",
    "k: 1..3; c[2]: char x-z first k; grid 2, k of a-c { first k }; u: string a-c 1..3 unique first k",
    "s: string \"ab \" 1..9 ~ \"=\" ~ t: string \"c \" 0..9",
    "s t: string a-b 1..3 decreasing; w[1..6]: string a-b 1..3 nonincreasing, \"ab\"",
    "n: 1..9; repeat n { t: 1..3; if t == 1 { x: 1..9 } else if t == 2 { k: 1..3; a[k]: 0..1 } }",
    "repeat 0..5 until \"END\" { repeat 1..3 distinct until \"0\" { x: 0..9 } }; blank",
    "n: 1..20, r: index0 n; tree n reachable from r { u v: edge0 }; m: 0..40; graph n, m reachable acyclic simple { u v: edge increasing }",
    "n: 1..30; polygon n strict clockwise { x: 0..9, y: 0.0..9.0, w: 1..9 }",
    "n: 1..40; repeat n { c: char a-e distinct except \"a\", t: 1..999 where t >= previous(t) + 3 }",
];

/// Every format and oddity, by name.
pub fn specs() -> Vec<(String, SpecProblem)> {
    let oddities = ODDITIES.map(|source| (source.to_owned(), source.to_owned()));
    let sources = formats().into_iter().chain(oddities);
    sources
        .map(|(name, source)| (name, problem(&source)))
        .collect()
}

pub fn tokens(text: &str) -> usize {
    text.split_whitespace().count()
}

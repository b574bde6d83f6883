use std::collections::BTreeSet;

use sha2::{Digest, Sha256};
use whittle_checkers::spec::Spec;
use whittle_generators::{Problem, Recipe};

use crate::support::*;

fn with_strategy(recipe: Recipe, strategy: &str) -> Recipe {
    let strategy = Some(strategy.to_owned());
    Recipe { strategy, ..recipe }
}

fn assert_valid(name: &str, problem: &dyn Problem, recipe: &Recipe) -> String {
    let input = problem
        .generate(recipe)
        .unwrap_or_else(|refusal| panic!("{name}, {recipe:?}: {refusal}"));
    if let Err(error) = problem.validate(&input, None) {
        panic!("{name}, {recipe:?}: {error}\n{input:.300}");
    }
    input
}

#[test]
fn there_are_specs_for_more_than_thirty_usual_formats() {
    assert!(formats().len() > 30);
}

sweep! { what_is_generated_validates: 150, 600; }

fn what_is_generated_validates(seeds: u64) {
    for (name, problem) in specs() {
        for seed in 0..seeds {
            assert_valid(&name, &problem, &sized(seed, 0, 150));
        }
        for (strategy, seed) in problem
            .strategies()
            .iter()
            .flat_map(|strategy| (40..50).map(|seed| (strategy.name, seed)))
        {
            assert_valid(
                &name,
                &problem,
                &with_strategy(sized(seed, 0, 150), strategy),
            );
        }
    }
}

fn assert_golden(file: &str, recipes: impl Fn(&dyn Problem) -> Vec<(String, Vec<Recipe>)>) {
    let mut lines = String::new();
    for (name, problem) in specs() {
        lines += &format!("{name} ->");
        for (label, recipes) in recipes(&problem) {
            let mut hash = Sha256::new();
            recipes
                .iter()
                .for_each(|recipe| hash.update(assert_valid(&name, &problem, recipe)));
            let short: String = hash.finalize()[..4]
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect();
            lines += &format!(" {label}={short}");
        }
        lines.push('\n');
    }
    crate::common::assert_golden(&format!("spec/{file}"), &lines, |text| {
        let specs = text.lines().map(|line| line.rsplit_once(" -> ").unwrap());
        let entries = specs.flat_map(|(name, hashes)| {
            hashes.split(' ').map(move |hash| format!("{name}: {hash}"))
        });
        entries.collect()
    });
}

#[test]
fn seeds_give_the_bytes_that_they_always_gave() {
    assert_golden("golden-small.txt", |problem| {
        let named = problem.strategies().into_iter().map(|strategy| {
            let recipes = (8..18).map(|seed| with_strategy(sized(seed, 1, 60), strategy.name));
            (strategy.name.to_owned(), recipes.collect())
        });
        let rotation = [
            ("seeds".to_owned(), (0..28).map(recipe).collect()),
            (
                "sized".to_owned(),
                (0..100).map(|seed| sized(seed, 2, 40)).collect(),
            ),
        ];
        rotation.into_iter().chain(named).collect()
    });
}

#[test]
#[ignore = "slow: every construction in every format"]
fn hostile_strategies_give_the_bytes_that_they_always_gave() {
    assert_golden("golden-hostile.txt", |problem| {
        let size = sized(0, 1, 40).size;
        let named = problem
            .hostile_strategies(None, &[1009])
            .into_iter()
            .map(|hostile| {
                let recipes = (0..hostile.variants + 2).map(|seed| Recipe {
                    size,
                    ..hostile.recipe(seed, None)
                });
                (hostile.name.clone(), recipes.collect())
            });
        let first = [("first".to_owned(), vec![sized(0, 1, 40)])];
        first.into_iter().chain(named).collect()
    });
}

#[test]
#[ignore = "slow: every format at its full bounds, in every style"]
fn large_inputs_are_valid_and_are_those_that_their_seeds_always_gave() {
    assert_golden("golden-large.txt", |_| {
        vec![("seeds".to_owned(), (0..16 * 47).map(recipe).collect())]
    });
}

#[test]
fn comments_spacing_and_names_do_not_change_the_bytes() {
    let plain = problem("t: 1..1e4\nrepeat t {\n  n: 1..2e5\n  a[n]: 1..1e9\n}\nsum n <= 2e5\n");
    let dense =
        problem("# tests\nT:1..10^4;repeat T{N:1..200_000;x[N]:1..10^9} # rows\n\n sum N<=2*10^5");
    for seed in 0..28 {
        assert_eq!(plain.generate(&recipe(seed)), dense.generate(&recipe(seed)));
    }
}

#[test]
fn an_input_taken_apart_and_tidied_comes_back_the_same() {
    let sources = formats()
        .into_iter()
        .map(|(_, source)| source)
        .chain(ODDITIES.map(String::from));
    for source in sources {
        let (spec, problem) = (Spec::parse(&source).unwrap(), problem(&source));
        for input in inputs(&problem, 0..28, 20) {
            // Inside a string, a space is a letter.
            let has_spaces = spec
                .variables
                .iter()
                .any(|it| it.text().is_some_and(|it| it.has_spaces()));
            let loose = input.replace(' ', if has_spaces { " " } else { " \t" });
            let loose = loose.replace('\n', "  \n") + "\n";
            let printed = problem
                .tidy(&loose)
                .unwrap_or_else(|error| panic!("{source}: {error}\n{input}"));
            assert_eq!(printed, input, "{source}");
            assert_eq!(spec.pieces(&printed), spec.pieces(&input));
        }
    }
}

fn reachable(vertices: i64, edges: &[Vec<i64>]) -> BTreeSet<i64> {
    let mut reached = BTreeSet::from([1]);
    for _ in 0..vertices {
        for edge in edges {
            if reached.contains(&edge[0]) || reached.contains(&edge[1]) {
                reached.extend(&edge[..2]);
            }
        }
    }
    reached
}

#[test]
fn trees_are_trees_and_come_in_every_shape() {
    let mut highest_degrees = BTreeSet::new();
    for input in inputs(&problem("n: 2..2e5; tree n { u v: edge }"), 0..1000, 40) {
        let rows = rows(&input);
        let (n, edges) = (rows[0][0], &rows[1..]);
        assert_eq!(edges.len() as i64, n - 1);
        assert!(reachable(n, edges).into_iter().eq(1..=n));
        let degree = |vertex| edges.iter().filter(|edge| edge.contains(&vertex)).count();
        highest_degrees.extend((n == 8).then(|| (1..=n).map(degree).max().unwrap()));
    }
    assert!(highest_degrees.into_iter().eq(2..=7));
}

#[test]
fn simple_connected_graphs_are_simple_and_connected() {
    let mut has_complete = false;
    let problem = problem("n: 1..1e5, m: 0..2e5; graph n, m simple connected { u v: edge }");
    for input in inputs(&problem, 0..1000, 40) {
        let rows = rows(&input);
        let (n, edges) = (rows[0][0], &rows[1..]);
        let pairs: BTreeSet<_> = edges
            .iter()
            .map(|edge| (edge[0].min(edge[1]), edge[0].max(edge[1])))
            .collect();
        assert_eq!([pairs.len(), edges.len()], [rows[0][1] as usize; 2]);
        assert!(pairs.iter().all(|(low, high)| low < high));
        assert!(reachable(n, edges).into_iter().eq(1..=n));
        has_complete |= n == 5 && edges.len() == 10;
    }
    assert!(has_complete);
}

#[test]
fn acyclic_graphs_can_be_peeled_from_their_sources() {
    for input in inputs(
        &problem("n: 2..99, m: 0..99; graph n, m directed acyclic { u v: edge }"),
        0..500,
        40,
    ) {
        let mut edges = rows(&input).split_off(1);
        while !edges.is_empty() {
            let heads: BTreeSet<_> = edges.iter().map(|edge| edge[1]).collect();
            let before = edges.len();
            edges.retain(|edge| heads.contains(&edge[0]));
            assert!(edges.len() < before, "{input}");
        }
    }
}

#[test]
fn permutations_are_permutations_and_all_short_ones_come() {
    let mut of_four = BTreeSet::new();
    for input in inputs(&problem("n: 1..2e5; p[n]: index n distinct"), 0..2000, 400) {
        let mut rows = rows(&input);
        of_four.extend((rows[0] == [4]).then(|| rows[1].clone()));
        rows[1].sort();
        assert!(rows[1].iter().copied().eq(1..=rows[0][0]));
    }
    assert_eq!(of_four.len(), 24);
}

#[test]
fn most_seeds_are_tiny_and_any_fifty_reach_the_full_bounds() {
    let problem = problem("n: 1..2e5; a[n]: -1e9..1e9");
    let sizes: Vec<_> = (1000..1050)
        .map(|seed| problem.forecast(&recipe(seed)).unwrap().size)
        .collect();
    assert!(sizes.iter().filter(|&&size| size <= 8).count() >= 40);
    assert!(sizes.contains(&200_000));
}

#[test]
fn a_lone_number_is_often_small_and_often_huge() {
    let problem = problem("n: 1..1e18");
    let bits: Vec<_> = (0..200)
        .map(|seed| problem.forecast(&recipe(seed)).unwrap().value_bits)
        .collect();
    assert!(bits.iter().filter(|&&bits| bits <= 15).count() >= 100);
    assert!(bits.iter().filter(|&&bits| bits >= 55).count() >= 20);
}

#[test]
fn the_forecast_is_never_far_below_the_input() {
    for (name, problem) in specs() {
        for recipe in (0..47).map(|seed| sized(seed, 1, 300)) {
            let actual = problem.measure(&problem.generate(&recipe).unwrap()).scale;
            assert!(
                2 * problem.forecast(&recipe).unwrap().size >= actual.size,
                "{name}, {recipe:?}"
            );
        }
    }
}

#[test]
fn size_bounds_each_dimension_as_far_as_the_spec_allows() {
    let problem = problem("n: 1..100, m: 7..9, q: 1..3; a[n]: 0..1e9; b[m]: 0..1; c[q]: 0..1");
    for seed in 0..100 {
        assert_eq!(
            rows(&problem.generate(&sized(seed, 5, 5)).unwrap())[0],
            [5, 7, 3]
        );
        assert!((20..=30).contains(&numbers(&problem.generate(&sized(seed, 20, 30)).unwrap())[0]));
    }
}

#[test]
fn max_reaches_a_sum_and_a_spec_that_forgets_its_sum_stays_small() {
    let max = with_strategy(recipe(1), "max");
    let summed = problem("t: 1..1e4; repeat t { n: 1..1e4; a[n]: 1..9 }; sum n <= 3e4");
    assert_eq!(tokens(&summed.generate(&max).unwrap()), 1 + 3 + 30_000);
    let forgetful = problem("t: 1..1e4; repeat t { s: string a-z 1..1e6 }");
    assert!((1 << 20..1 << 24).contains(&forgetful.generate(&max).unwrap().len()));
}

#[test]
fn a_filter_that_only_short_arrays_pass_still_gives_an_input_for_every_seed() {
    let problem = problem(
        "t: 1..9; repeat t { n: 1..2e4; a[n]: 0..9; where count(a, 7) == 1 and count(a, 8) == 2 }",
    );
    for seed in 0..100 {
        assert_valid("a hard filter", &problem, &recipe(seed));
    }
}

//! The hostile strategies keep a spec's rules, and still hurt what they aim at.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

use whittle_generators::{Problem, RESCALINGS, Recipe, SizeRange};

use crate::support::*;

fn sized_to(recipe: Recipe, max: u64) -> Recipe {
    let size = Some(SizeRange { min: 1, max });
    Recipe { size, ..recipe }
}

/// Every variant of the strategy, at the size that it is made for.
fn variants(source: &str, strategy: &str) -> impl Iterator<Item = String> + use<> {
    let problem = problem(source);
    let mut all = problem.hostile_strategies(None, &[1009]).into_iter();
    let hostile = all.find(|it| it.name == strategy);
    let hostile = hostile.unwrap_or_else(|| panic!("no {strategy} for {source}"));
    (0..hostile.variants).map(move |seed| {
        let input = problem.generate(&hostile.recipe(seed, None)).unwrap();
        problem.validate(&input, None).unwrap();
        input
    })
}

sweep! { hostile_inputs_are_valid: 1, 6; }

fn hostile_inputs_are_valid(rounds: u64) {
    for (name, problem) in specs() {
        for hostile in problem.hostile_strategies(None, &[1009]) {
            for seed in 0..rounds * hostile.variants + 3 {
                let size = [37, 1, 12, 2, 64, 3, 5][(seed + seed / 7) as usize % 7];
                let recipe = sized_to(hostile.recipe(seed, None), size);
                let input = problem.generate(&recipe);
                // Some specs have no input that small.
                if input.is_err() && problem.generate(&sized(seed, 1, size)).is_err() {
                    continue;
                }
                let input = input.unwrap_or_else(|refusal| panic!("{name}, {recipe:?}: {refusal}"));
                if let Err(error) = problem.validate(&input, None) {
                    panic!("{name}, {recipe:?}: {error}\n{input:.300}");
                }
            }
        }
    }
}

#[test]
fn only_strategies_with_a_place_in_the_spec_are_listed() {
    let names = |source| -> Vec<_> {
        let all = problem(source).hostile_strategies(None, &[7, 1_000_003]);
        all.into_iter().map(|it| it.name).collect()
    };
    assert_eq!(names("s: string a-z 1..9"), ["periodic"]);
    let of_array = names("n: 1..1e5; a[n]: 1..1e9");
    assert!(of_array.contains(&"table-1000003".into()) && !of_array.contains(&"table-7".into()));
    assert!(!of_array.contains(&"spfa".into()));
}

#[test]
fn keys_collide_at_the_size_that_the_table_ends_at() {
    for (source, buckets, least) in [
        ("n: 1..2e4; a[n]: 1..1e18", 10_273, 9000),
        ("n: 1..2e4; a[n]: 1..1e6", 1109, 900),
        ("n: 1..2e4; a[n]: 1..1e18 distinct", 20_753, 19_000),
        (
            "t: 1..9; repeat t { n: 1..2e4; repeat n { x: 0..1e9 } }; sum n <= 2e4",
            10_273,
            9000,
        ),
    ] {
        let input = variants(source, "unordered-map").next().unwrap();
        let keys: HashSet<_> = numbers(&input).into_iter().collect();
        let colliding = keys.iter().filter(|&key| key % buckets == 0).count();
        assert!(colliding >= least, "{source}: {colliding}");
        assert!(
            (buckets / 2..buckets).contains(&(keys.len() as i64)),
            "{source}"
        );
    }
}

/// The edges from each vertex, both ways.
fn adjacency(input: &str) -> Vec<Vec<(usize, i64)>> {
    let rows = rows(input);
    let mut edges = vec![Vec::new(); rows[0][0] as usize + 1];
    for row in &rows[1..] {
        edges[row[0] as usize].push((row[1] as usize, row[2]));
        edges[row[1] as usize].push((row[0] as usize, row[2]));
    }
    edges
}

const GRAPHS: [&str; 3] = [
    "n: 2..2000, m: 1..4000; repeat m { u v: 1..n, w: 1..1e6 }",
    "n: 2..2000, m: 1..4000; graph n, m simple connected { u v: edge, w: 1..1e9 }",
    "n: 2..2000, m: 1..4000; repeat m { u v: index n, w: 1..1e6 }",
];

#[test]
fn a_queue_corrects_distances_a_quadratic_number_of_times() {
    for source in GRAPHS {
        let edges = adjacency(&variants(source, "spfa").next().unwrap());
        let (mut distance, mut is_queued) = (vec![i64::MAX; edges.len()], vec![false; edges.len()]);
        let (mut queue, mut steps) = (VecDeque::from([1]), 0);
        distance[1] = 0;
        while let Some(from) = queue.pop_front() {
            is_queued[from] = false;
            for &(to, weight) in &edges[from] {
                steps += 1;
                if distance[from] + weight < distance[to] {
                    distance[to] = distance[from] + weight;
                    queue.extend((!std::mem::replace(&mut is_queued[to], true)).then_some(to));
                }
            }
        }
        assert!(steps > 2_000_000, "{source}: {steps}");
    }
}

#[test]
fn stale_entries_of_a_heap_cost_a_quadratic_number_of_steps() {
    for source in GRAPHS {
        let edges = adjacency(&variants(source, "dijkstra").next().unwrap());
        let mut distance = vec![i64::MAX; edges.len()];
        let (mut heap, mut steps) = (BinaryHeap::from([Reverse((0, 1))]), 0);
        distance[1] = 0;
        while let Some(Reverse((_, from))) = heap.pop() {
            for &(to, weight) in &edges[from] {
                steps += 1;
                if distance[from] + weight < distance[to] {
                    distance[to] = distance[from] + weight;
                    heap.push(Reverse((distance[to], to)));
                }
            }
        }
        assert!(steps > 1_000_000, "{source}: {steps}");
    }
}

#[test]
fn some_order_of_unions_is_deep_whichever_root_wins() {
    let sources = [
        "n q: 1..1000; repeat q { one of { \"1\", u v: index n; \"2\", u v: index n } }",
        "n q: 1..1000; repeat q { t: 1..2, u v: index n distinct }",
    ];
    for (source, winner) in sources.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let steps = |input: String| {
            let (mut parents, mut steps) = (HashMap::new(), 0);
            for row in &rows(&input)[1..] {
                let roots = [row[1], row[2]].map(|item| {
                    let path = std::iter::successors(Some(item), |it| parents.get(it).copied());
                    path.inspect(|_| steps += 1).last().unwrap()
                });
                if row[0] == 1 && roots[0] != roots[1] {
                    parents.insert(roots[1 - winner], roots[winner]);
                }
            }
            steps
        };
        assert!(
            variants(source, "unions").map(steps).max() > Some(250_000),
            "{source}"
        );
    }
}

#[test]
fn a_pattern_fails_to_match_only_at_its_end_whichever_string_it_is() {
    let (text, pattern) = ("a".repeat(100), "a".repeat(49) + "b");
    let inputs: Vec<_> =
        variants("s: string a-z 1..100; t: string a-z 1..100", "periodic").collect();
    assert!(inputs.contains(&format!("{text}\n{pattern}\n")));
    assert!(inputs.contains(&format!("{pattern}\n{text}\n")));
}

#[test]
fn different_strings_get_equal_hashes() {
    let hash = |text: &str, base: u64| {
        (text.bytes()).fold(0u64, |hash, it| {
            hash.wrapping_mul(base).wrapping_add(it.into())
        })
    };
    let input = variants("s t: string a-z 1..1e5", "thue-morse")
        .next()
        .unwrap();
    let (s, t) = input.trim().split_once(' ').unwrap();
    assert!(s != t && hash(s, 131) == hash(t, 131));

    let words = "n: 1..200; repeat n distinct { s: string a-z 1..60 }";
    let input = variants(words, "java-hashmap").next().unwrap();
    let hashes: Vec<_> = input
        .lines()
        .skip(1)
        .map(|it| hash(it, 31) as u32)
        .collect();
    assert_eq!(hashes, [hashes[0]; 200]);
}

#[test]
fn chains_and_dates_reach_their_edges() {
    let doubling = variants("n: 1..40; a[n]: 1..1e15", "chains")
        .next()
        .unwrap();
    assert!(
        numbers(&doubling)[1..]
            .iter()
            .copied()
            .eq((0..40).map(|bit| 1 << bit))
    );
    let dates: Vec<_> = variants("y: 1600..2999, m: 1..12, d: 1..31", "calendar").collect();
    let is_leap_day = |date: &Vec<i64>| date[0] % 100 == 0 && date[1] == 2 && date[2] >= 28;
    assert!(rows(&dates.concat()).iter().any(is_leap_day));
}

#[test]
fn a_rescaled_input_is_valid() {
    let mut made = 0;
    for (name, problem) in specs() {
        for (way, model) in (0..RESCALINGS).zip(inputs(&problem, 0..28, 12)) {
            for input in [3, 50]
                .into_iter()
                .flat_map(|size| problem.rescale(&model, &sized(way, 1, size)))
            {
                assert_eq!(
                    problem.validate(&input, None),
                    Ok(()),
                    "{name}\n{model}\n{input}"
                );
                made += 1;
            }
        }
    }
    assert!(made > 800, "{made}");
}

#[test]
fn a_rescaled_input_keeps_its_shape() {
    let all = |source, model, size| -> Vec<_> {
        let problem = problem(source);
        (0..RESCALINGS)
            .flat_map(|way| problem.rescale(model, &sized(way, 1, size)))
            .collect()
    };
    let arrays = all("n: 1..99, k: 1..n; a[n]: 1..99", "4 3\n10 20 90 20\n", 8);
    for wanted in [
        "10 10 20 20 90 90 20 20",
        "10 20 90 20 10 20 90 20",
        "1 2 3 4 5 4 3 3",
        "1 2 3 2 4 5 6 5",
    ] {
        assert!(
            arrays.contains(&format!("8 6\n{wanted}\n")),
            "{wanted} in {arrays:?}"
        );
    }
    assert!(all("s: string a-z 1..99", "xaab\n", 8).contains(&"xaaaaaab\n".into()));
}

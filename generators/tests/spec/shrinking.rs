use std::hash::{DefaultHasher, Hash, Hasher};

use whittle_checkers::spec::{Piece, Spec};
use whittle_generators::{Oracle, Problem, Stopped};

use crate::support::*;

/// The order of simplicity, worked out afresh from the manual.
fn simplicity(spec: &Spec, input: &str) -> (usize, usize, Vec<(u128, bool)>) {
    let pieces = spec
        .pieces(input)
        .unwrap_or_else(|error| panic!("{error} in\n{input}"));
    let key = |piece| match piece {
        Piece::Value(value) => Some((value.unsigned_abs(), value < 0)),
        _ => None,
    };
    let keys: Vec<_> = pieces.into_iter().filter_map(key).collect();
    (keys.len(), tokens(input), keys)
}

/// Fails on an arbitrary third of the inputs that are not very short.
fn is_unlucky(input: &str) -> bool {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    input.len() > 14 && hasher.finish().is_multiple_of(3)
}

sweep! { each_step_is_valid_and_simpler_and_a_result_shrinks_no_further: 1, 2; }

fn each_step_is_valid_and_simpler_and_a_result_shrinks_no_further(count: usize) {
    for source in formats()
        .into_iter()
        .map(|(_, source)| source)
        .chain(ODDITIES.map(String::from))
    {
        let (spec, problem) = (Spec::parse(&source).unwrap(), problem(&source));
        let starts = (0..2000).map(|seed| problem.generate(&sized(seed, 0, 9)).unwrap());
        for start in starts.filter(|input| is_unlucky(input)).take(count) {
            let mut best = start.clone();
            let shrunk = problem.shrink(&start, None, &mut |input: &str| {
                assert!(
                    simplicity(&spec, input) < simplicity(&spec, &best),
                    "{source}\n{input}"
                );
                is_unlucky(input) && {
                    best = input.to_owned();
                    true
                }
            });
            assert_eq!(shrunk, best);
            assert_eq!(
                problem.shrink(&shrunk, None, &mut is_unlucky),
                shrunk,
                "{source}"
            );
        }
    }
}

sweep! { a_program_that_always_fails_gets_the_least_input: 2, 3; }

fn a_program_that_always_fails_gets_the_least_input(count: usize) {
    for (name, problem) in specs() {
        let starts = inputs(&problem, 0..46, 30).step_by(16).take(count);
        let sizes: Vec<_> = starts
            .map(|start| tokens(&problem.shrink(&start, None, &mut |_: &str| true)))
            .collect();
        assert!(
            sizes.iter().all(|&size| size == sizes[0]),
            "{name}: {sizes:?}"
        );
    }
}

/// Shrinks the first failing input of exactly this size; gives the result and the runs.
fn shrink_from(source: &str, size: u64, fails: impl Fn(&[Vec<i64>]) -> bool) -> (String, usize) {
    let problem = problem(source);
    let mut starts = (0..200).map(|seed| problem.generate(&sized(seed, size, size)).unwrap());
    let start = starts.find(|input| fails(&rows(input))).unwrap();
    let mut runs = 0;
    let shrunk = problem.shrink(&start, None, &mut |input: &str| {
        runs += 1;
        fails(&rows(input))
    });
    (shrunk, runs)
}

#[test]
fn two_hundred_thousand_items_shrink_to_the_two_that_matter() {
    let fails = |rows: &[Vec<i64>]| rows[1].contains(&777_777) && rows[1].contains(&-777_777);
    let mut values: Vec<_> = (0..200_000)
        .map(|value: i64| (value * 7).to_string())
        .collect();
    values[180_001] = "-777777".into();
    let start = format!("200000\n{}\n", values.join(" "));
    let mut long_runs = 0;
    let shrunk = problem("n: 1..2e5; a[n]: -1e9..1e9").shrink(&start, None, &mut |input: &str| {
        long_runs += usize::from(input.len() > 10_000);
        fails(&rows(input))
    });
    assert_eq!(shrunk, "2\n777777 -777777\n");
    assert!(long_runs < 40, "{long_runs}");
}

#[test]
fn a_hundred_items_that_matter_are_picked_out_of_thousands() {
    let values: Vec<_> = (0..2000).rev().map(|at| (at / 20).to_string()).collect();
    let start = format!("2000\n{}\n", values.join(" "));
    let shrunk = problem("n: 1..2e5; a[n]: 0..1e9").shrink(&start, None, &mut |input: &str| {
        let values = &numbers(input)[1..];
        (0..100).all(|value| values.contains(&value))
    });
    assert_eq!(rows(&shrunk), [vec![100], (0..100).collect()]);
}

#[test]
fn every_long_list_is_halved_before_any_is_trimmed() {
    let problem = problem("n q: 1..2e5; a[n]: 0..9; repeat q { x: 0..9 }");
    let start = problem.generate(&sized(1, 2000, 2000)).unwrap();
    let mut runs_with_many_queries = 0;
    problem.shrink(&start, None, &mut |input: &str| {
        let sizes = numbers(input.lines().next().unwrap());
        runs_with_many_queries += usize::from(sizes[1] > 256);
        sizes[0] > 1100
    });
    assert!(runs_with_many_queries < 12, "{runs_with_many_queries}");
}

#[test]
fn a_query_keeps_pointing_at_its_items() {
    let source = "n q: 1..2e5; a[n]: 1..1e9; repeat q { l r: 1..n sorted }";
    let fails = |rows: &[Vec<i64>]| {
        let at = |position: i64| rows[1][position as usize - 1];
        rows[2..]
            .iter()
            .any(|query| query[0] > 1 && query[1] == query[0] + 2 && at(query[0]) > at(query[1]))
    };
    assert_eq!(shrink_from(source, 500, fails).0, "4 1\n1 2 1 1\n2 4\n");
}

#[test]
fn a_tree_contracts_around_what_matters() {
    let fails = |rows: &[Vec<i64>]| {
        let mut degrees = vec![0; rows.len() + 1];
        rows[1..]
            .iter()
            .flatten()
            .for_each(|&end| degrees[end as usize] += 1);
        degrees.iter().filter(|&&degree| degree >= 3).count() >= 2
    };
    let (shrunk, runs) = shrink_from("n: 2..2e5; tree n { u v: edge }", 5000, fails);
    assert_eq!(rows(&shrunk)[0], [6]);
    assert!(runs < 1000, "{runs}");
}

#[test]
fn a_connected_graph_keeps_only_the_edges_that_it_needs() {
    let source = "n: 2..1e5, m: 1..2e5; graph n, m simple connected { u v: edge }";
    let (shrunk, _) = shrink_from(source, 2000, |rows| {
        rows[0][1] >= rows[0][0] && rows[0][0] > 12
    });
    assert_eq!(rows(&shrunk)[0], [13, 13]);
}

#[test]
fn a_permutation_keeps_its_cycle() {
    let fails = |rows: &[Vec<i64>]| {
        let steps = std::iter::successors(Some(1), |&at| {
            Some(rows[1][at as usize - 1]).filter(|&next| next != 1)
        });
        steps.count() >= 15
    };
    assert_eq!(
        rows(&shrink_from("n: 1..2e5; p[n]: index n distinct", 3000, fails).0)[0],
        [15]
    );
}

#[test]
fn state_left_over_from_one_test_keeps_two() {
    let source = "t: 1..1e4; repeat t { n: 1..2e5; a[n]: 1..1e9 }; sum n <= 2e5";
    let fails = |rows: &[Vec<i64>]| {
        rows[1..]
            .windows(3)
            .step_by(2)
            .any(|tests| tests[2][0] < tests[0][0])
    };
    let problem = problem(source);
    let start = inputs(&problem, 16..999, 200)
        .find(|input| fails(&rows(input)))
        .unwrap();
    assert_eq!(
        problem.shrink(&start, None, &mut |input: &str| fails(&rows(input))),
        "2\n2\n1 1\n1\n1\n"
    );
}

#[test]
fn a_square_grid_keeps_its_border_and_its_counted_cell() {
    let problem =
        problem("n: 3..25; grid n, n of \"#\" \".\" \"B\" \"M\" { border \"#\"; count \"B\": 1 }");
    let mut fails = |input: &str| input.contains("B.M");
    let start = (0..)
        .map(|seed| problem.generate(&sized(seed, 25, 25)).unwrap())
        .find(|input| fails(input));
    let shrunk = problem.shrink(&start.unwrap(), None, &mut fails);
    assert_eq!(
        (&shrunk[..2], shrunk.matches(['.', 'M']).count()),
        ("5\n", 2)
    );
}

#[test]
fn shrinking_stays_within_the_subtask() {
    let mut problem = problem("n: 1..100; a[n]: 0..100");
    problem.add_subtask("long", 10, "n >= 3, a >= 5").unwrap();
    assert_eq!(
        problem.shrink("4\n9 8 7 6\n", Some("long"), &mut |_: &str| true),
        "3\n5 5 5\n"
    );
}

/// Fails on more than 1000 tokens, and stops answering after `runs_left`.
struct Slow {
    runs_left: usize,
    width: usize,
    is_coarse: bool,
}

impl Oracle for Slow {
    fn first_failing(&mut self, inputs: &[String]) -> Result<Option<usize>, Stopped> {
        self.runs_left = self.runs_left.checked_sub(1).ok_or(Stopped)?;
        Ok(inputs.iter().position(|input| tokens(input) > 1000))
    }

    fn width(&self) -> usize {
        self.width
    }

    fn is_coarse(&self) -> bool {
        self.is_coarse
    }
}

#[test]
fn a_timeout_is_shrunk_in_few_runs_and_a_stop_keeps_the_best_so_far() {
    let problem = problem("n: 1..2e5; a[n]: 0..9");
    let start = problem.generate(&sized(1, 20_000, 20_000)).unwrap();
    let shrink = |runs_left, width, is_coarse| {
        let mut oracle = Slow {
            runs_left,
            width,
            is_coarse,
        };
        (
            problem.shrink(&start, None, &mut oracle),
            runs_left - oracle.runs_left,
        )
    };
    let (coarse, runs) = shrink(999, 1, true);
    assert!(tokens(&coarse) < 1050 && runs < 25, "{runs}");
    assert_eq!(tokens(&shrink(1, 1, false).0), 10_001);
    let exact = shrink(9999, 1, false).0;
    assert_eq!(exact, format!("1000\n{}\n", ["0"; 1000].join(" ")));
    assert_eq!(shrink(9999, 8, false).0, exact);
}

/// The length that a list of `length` values shrinks to, and the work in runs of the first size.
fn shrink_long(
    length: i64,
    value: impl Fn(i64) -> i64,
    fails: impl Fn(&[i64]) -> bool,
) -> (i64, i64) {
    let values: Vec<_> = (0..length).map(|at| value(at).to_string()).collect();
    let start = format!("{length}\n{}\n", values.join(" "));
    assert!(fails(&numbers(&start)[1..]));
    let mut work = 0;
    let shrunk = problem("n: 1..2e5; a[n]: 0..1e9").shrink(&start, None, &mut |input: &str| {
        let numbers = numbers(input);
        work += numbers[0] * i64::from(numbers[0] > 256);
        fails(&numbers[1..])
    });
    (numbers(&shrunk)[0], work / length)
}

fn scrambled(at: i64) -> i64 {
    (at + 1).pow(2) * 7919 % 999_999_937
}

#[test]
fn scattered_items_that_their_values_mark_are_found_in_few_large_runs() {
    let marked = |at| {
        if at % 490 == 7 {
            500_000_000
        } else {
            scrambled(at)
        }
    };
    let has_many = |values: &[i64]| values.iter().filter(|&&it| it == 500_000_000).count() > 40;
    let (length, work) = shrink_long(20_000, marked, has_many);
    assert!(length == 41 && work < 25, "{length} after {work}");
}

#[test]
fn scattered_items_of_a_hidden_kind_are_multiplied_from_a_slice() {
    let is_marked = |value: i64| value % 499 == 7;
    let least = (0..20_000).filter(|&at| is_marked(scrambled(at))).count();
    let has_all = |values: &[i64]| values.iter().filter(|&&it| is_marked(it)).count() >= least;
    let (length, work) = shrink_long(20_000, scrambled, has_all);
    assert!(length == least as i64 && work < 40, "{length} after {work}");
}

#[test]
fn scattered_items_with_nothing_in_common_are_sieved_out() {
    let needed: Vec<_> = (0..30).map(|at| scrambled(at * 661)).collect();
    let (length, work) = shrink_long(20_000, scrambled, |values| {
        needed.iter().all(|it| values.contains(it))
    });
    // Under five runs of the first size for each needed item.
    assert!(length == 30 && work < 5 * 30, "{length} after {work}");
}

#[test]
fn fewer_items_do_once_their_values_are_raised_or_ordered() {
    let is_heavy = |values: &[i64]| values.iter().sum::<i64>() > 30_000_000_000;
    assert_eq!(shrink_long(3000, scrambled, is_heavy).0, 31);
    let has_inversions = |values: &[i64]| {
        let before = |at: usize| values[..at].iter().filter(|&&it| it > values[at]).count();
        (0..values.len()).map(before).sum::<usize>() >= 40 * 39 / 2
    };
    assert_eq!(shrink_long(1000, scrambled, has_inversions).0, 40);
}

#[test]
fn a_single_number_ends_at_the_least_of_failures_that_lie_far_apart() {
    for (source, start, least) in [
        ("n: 1000..9999", 9996, 2139),
        ("n: 1..1e18", 970_000_000_005i64, 1_000_075),
    ] {
        let mut fails = |input: &str| numbers(input)[0] % 97 == 5 && numbers(input)[0] > least - 90;
        let shrunk = problem(source).shrink(&format!("{start}\n"), None, &mut fails);
        assert_eq!(numbers(&shrunk), [least]);
    }
}

#[test]
fn a_threshold_is_not_scanned_for() {
    let mut runs = 0;
    let shrunk = problem("n: 1..1e9").shrink("987654321\n", None, &mut |input: &str| {
        runs += 1;
        numbers(input)[0] >= 9000
    });
    assert!(shrunk == "9000\n" && runs < 400, "{shrunk} in {runs}");
}

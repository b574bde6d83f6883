//! The challenges of jlink/shrinking-challenge, each as a spec and a predicate.
//! Run with `--nocapture` to see the mean runs.

use std::collections::BTreeSet;

use whittle_generators::Problem;

use crate::support::*;

const LIST: &str = "n: 0..100; a[n]: -1e9..1e9";
const LISTS: &str = "t: 0..100; repeat t { n: 0..100; a[n]: -1e9..1e9 }";
const PAIR: &str = "a b: 1..1e9";

sweep! {
    reverse: 10, 100;
    length_list: 10, 100;
    distinct: 10, 100;
    deletion: 10, 100;
    coupling: 10, 100;
    nested_lists: 10, 100;
    large_union: 10, 100;
    bound5: 10, 100;
    difference: 10, 100;
}

/// From each seed, searches on for a failing input and shrinks it.
fn challenge(
    seeds: u64,
    name: &str,
    source: &str,
    fails: impl Fn(&[Vec<i64>]) -> bool,
    is_minimum: impl Fn(&[Vec<i64>]) -> bool,
) {
    let problem = problem(source);
    let (mut reached, mut runs, mut runs_to_result) = (0, 0, 0);
    for start in (0..seeds).map(|seed| seed * 100_003) {
        let input = inputs(&problem, start..start + 100_000, 100)
            .find(|input| fails(&rows(input)))
            .unwrap();
        let (before, mut last_failure) = (runs, runs);
        let shrunk = problem.shrink(&input, None, &mut |input: &str| {
            runs += 1;
            fails(&rows(input)) && {
                last_failure = runs;
                true
            }
        });
        runs_to_result += last_failure - before;
        reached += u64::from(is_minimum(&rows(&shrunk)));
    }
    println!(
        "{name}: {reached} of {seeds}; mean runs {} to the result, {} in all",
        runs_to_result / seeds,
        runs / seeds
    );
    assert_eq!(reached, seeds, "{name}");
}

fn set(values: &[i64]) -> BTreeSet<i64> {
    values.iter().copied().collect()
}

/// The lists of [`LISTS`], without their lengths.
fn lists(rows: &[Vec<i64>]) -> Vec<Vec<i64>> {
    rows.iter().skip(2).step_by(2).cloned().collect()
}

fn reverse(seeds: u64) {
    challenge(
        seeds,
        "reverse",
        LIST,
        |rows| !rows[1].iter().eq(rows[1].iter().rev()),
        |rows| rows[1] == [0, 1],
    );
}

fn length_list(seeds: u64) {
    let fails = |rows: &[Vec<i64>]| rows[1].iter().any(|&value| value >= 900);
    challenge(
        seeds,
        "lengthlist",
        "n: 1..100; a[n]: 0..1000",
        fails,
        |rows| rows[1] == [900],
    );
}

fn distinct(seeds: u64) {
    challenge(
        seeds,
        "distinct",
        LIST,
        |rows| set(&rows[1]).len() >= 3,
        |rows| rows[1] == [0, 1, -1],
    );
}

fn deletion(seeds: u64) {
    let fails = |rows: &[Vec<i64>]| {
        rows[1]
            .iter()
            .filter(|&&value| value == rows[1][rows[2][0] as usize])
            .count()
            > 1
    };
    let source = "n: 1..100; a[n]: -1e9..1e9; i: index0 n";
    challenge(seeds, "deletion", source, fails, |rows| {
        rows[1] == [0, 0] && rows[2] == [0]
    });
}

fn coupling(seeds: u64) {
    let fails = |rows: &[Vec<i64>]| {
        (0..)
            .zip(&rows[1])
            .any(|(i, &j)| i != j && rows[1][j as usize] == i)
    };
    challenge(
        seeds,
        "coupling",
        "n: 1..100; a[n]: index0 n",
        fails,
        |rows| rows[1] == [1, 0],
    );
}

fn nested_lists(seeds: u64) {
    challenge(
        seeds,
        "nestedlists",
        LISTS,
        |rows| lists(rows).concat().len() > 10,
        |rows| lists(rows) == [[0; 11]],
    );
}

fn large_union(seeds: u64) {
    let fails = |rows: &[Vec<i64>]| set(&lists(rows).concat()).len() >= 5;
    challenge(seeds, "large union", LISTS, fails, |rows| {
        lists(rows) == [[0, 1, -1, 2, -2]]
    });
}

fn bound5(seeds: u64) {
    let sum = |values: &[i64]| values.iter().sum::<i64>() as i16;
    let values = |rows: &[Vec<i64>]| {
        rows.iter()
            .flat_map(|row| row[1..].to_vec())
            .collect::<Vec<_>>()
    };
    challenge(
        seeds,
        "bound5",
        "repeat 5 { n: 0..10, a[n]: -32768..32767 }",
        |rows| rows.iter().all(|row| sum(&row[1..]) < 256) && sum(&values(rows)) >= 1280,
        |rows| values(rows).len() == 2 && set(&values(rows)) == set(&[-32768, -1]),
    );
}

fn difference(seeds: u64) {
    let cases = [
        ("by 0", 0..=0, [10, 10]),
        ("by 1 to 4", 1..=4, [10, 6]),
        ("by 1", 1..=1, [10, 9]),
    ];
    for (name, differences, minimum) in cases {
        let fails = |rows: &[Vec<i64>]| {
            rows[0][0] >= 10 && differences.contains(&rows[0][0].abs_diff(rows[0][1]))
        };
        challenge(seeds, &format!("difference {name}"), PAIR, fails, |rows| {
            rows[0] == minimum
        });
    }
}

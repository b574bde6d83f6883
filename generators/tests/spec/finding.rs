//! Faults that show only at special values: generating must meet them within the
//! cases of a default run, and shrinking must bring them to their least.

use whittle_generators::Problem;

use crate::support::*;

/// About what a default run gets through with Python programs, and with C++ ones.
const FEW_CASES: u64 = 3000;
const MANY_CASES: u64 = 12_000;

fn found(source: &str, fails: &dyn Fn(&[i128]) -> bool) -> Vec<String> {
    found_within(FEW_CASES, source, fails)
}

/// The first failing input, from each of several starting seeds.
fn found_within(cases: u64, source: &str, fails: &dyn Fn(&[i128]) -> bool) -> Vec<String> {
    let problem = problem(source);
    let first_from = |start: u64| {
        let mut inputs = inputs(&problem, start..start + cases, 20);
        let found = inputs.find(|input| fails(&wide(input)));
        found.unwrap_or_else(|| panic!("{source}: nothing from seed {start}"))
    };
    (0..8).map(|turn| first_from(turn * 1_000_003)).collect()
}

fn assert_least(source: &str, least: &str, fails: &dyn Fn(&[i128]) -> bool) {
    for start in found(source, fails) {
        let shrunk = problem(source).shrink(&start, None, &mut |input: &str| fails(&wide(input)));
        assert_eq!(shrunk, least, "from {start}");
    }
}

fn wide(input: &str) -> Vec<i128> {
    numbers(input).into_iter().map(i128::from).collect()
}

/// The two products whose difference is the cross product of three points.
fn products(points: &[i128]) -> (i128, i128) {
    let side = |point: usize, axis: usize| points[2 * point + axis] - points[axis];
    (side(1, 0) * side(2, 1), side(1, 1) * side(2, 0))
}

#[test]
fn points_that_only_a_double_takes_for_collinear() {
    found("repeat 3 { x y: -1e9..1e9 }", &|points| {
        let (left, right) = products(points);
        left != right && left as f64 == right as f64
    });
}

#[test]
fn segments_apart_on_one_vertical_line() {
    found("repeat 2 { a b c d: -1e9..1e9 }", &|it| {
        let is_vertical = it.iter().step_by(2).all(|&x| x == it[0]);
        let is_below =
            |low: usize, high: usize| it[low].max(it[low + 2]) < it[high].min(it[high + 2]);
        is_vertical && it[1] != it[3] && it[5] != it[7] && (is_below(1, 5) || is_below(5, 1))
    });
}

#[test]
fn many_distinct_points_on_one_slanted_line() {
    found("n: 2..2e5; repeat n distinct { x y: 1..1e9 }", &|it| {
        let is_straight = |points: &[i128]| {
            let (left, right) = products(points);
            left == right && left != 0
        };
        it[0] >= 6 && it[1] > 1000 && it[1..].windows(6).step_by(2).all(is_straight)
    });
}

#[test]
fn a_large_input_has_thousands_of_points_in_convex_position() {
    let problem = problem("n: 2..1e4; repeat n { x y: -1e9..1e9 }");
    let is_convex = |seed| {
        let mut recipe = sized(seed, 10_000, 10_000);
        recipe.strategy = Some("points".into());
        let mut points = rows(&problem.generate(&recipe).unwrap()).split_off(1);
        points.sort();
        points.dedup();
        let turns = points.windows(3).map(|three| {
            let flat: Vec<_> = three.concat().into_iter().map(i128::from).collect();
            let (left, right) = products(&flat);
            (left - right).signum()
        });
        turns.sum::<i128>().abs() > 2000
    };
    assert!((0..60).any(is_convex));
}

#[test]
fn a_right_triangle_whose_hypotenuse_is_not_last() {
    assert_least("a b c: 1..1e4", "3 5 4\n", &|it| {
        it[0].pow(2) == it[1].pow(2) + it[2].pow(2) || it[1].pow(2) == it[0].pow(2) + it[2].pow(2)
    });
}

#[test]
fn a_composite_that_passes_fermats_test_to_two_bases() {
    found("n: 4..1e9", &|it| {
        let n = it[0];
        let passes = |base| {
            let bits = (0..30).rev().map(|bit| (n - 1) >> bit & 1 == 1);
            bits.fold(1, |power, bit| {
                power * power * if bit { base } else { 1 } % n
            }) == 1
        };
        passes(2) && passes(3) && (2..=n.isqrt()).any(|divisor| n % divisor == 0)
    });
}

#[test]
fn a_ratio_that_is_one_only_modulo_the_prime() {
    for modulus in [1_000_000_007, 998_244_353] {
        found("r: 2..1e18, n: 1..1e18", &|it| it[0] % modulus == 1);
    }
}

#[test]
fn a_factorial_and_a_fibonacci_number_beyond_an_int() {
    let factorials: Vec<i128> = (13..20).map(|n| (1..=n).product()).collect();
    found_within(MANY_CASES, "n: 1..1e18", &|it| factorials.contains(&it[0]));
    let is_square = |n: i128| n.isqrt().pow(2) == n;
    found_within(MANY_CASES, "n: 1..1e18", &|it| {
        it[0] > 1 << 31 && [4, -4].iter().any(|d| is_square(5 * it[0].pow(2) + d))
    });
}

#[test]
fn a_tie_that_a_double_rounds_down() {
    let problem = problem("x: 0.000..1000.000");
    for start in (0..8).map(|turn| turn * 1_000_003) {
        let is_rounded_down = |input: String| {
            let thousandths = numbers(&input.replace('.', ""))[0];
            let hundredths = input.trim().parse::<f64>().unwrap() * 100.0 + 0.5;
            (hundredths as i64) < (thousandths + 5) / 10
        };
        assert!(inputs(&problem, start..start + MANY_CASES, 1).any(is_rounded_down));
    }
}

#[test]
fn scattered_faults_of_one_number_shrink_to_the_first() {
    assert_least("n: 1..1e18", "64\n", &|it| {
        let root = (it[0] as f64).cbrt().round() as i128;
        root >= 4 && root.pow(3) == it[0]
    });
    assert_least("n: 1..1e18", "4503599761588224\n", &|it| {
        (it[0] as f64).sqrt() as i128 != it[0].isqrt()
    });
    assert_least(
        "t: 1..9; repeat t { n: 1..1e18 }",
        "1\n9007199254740993\n",
        &|it| it[1..].iter().any(|&n| n as f64 as i128 != n),
    );
}

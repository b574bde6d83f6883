//! Each judge's way of adding up, beyond what `.ci/scores` puts to the judges themselves.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn package(paths: &str, settings: &[(&str, &str)]) -> TestSet {
    let settings = settings.iter().map(|(path, text)| (*path, text.as_bytes()));
    open(paths, &Vec::from_iter(settings)).unwrap()
}

#[test]
fn kattis_2025_sums_takes_the_least_and_follows_chains() {
    let paths = "data/sample/1.in data/secret/a/1.in data/secret/b/1.in data/secret/c/1.in data/secret/c/x/2.in";
    let with = |secret, last| {
        package(
            paths,
            &[
                (
                    "problem.yaml",
                    "problem_format_version: 2025-09\ntype: scoring",
                ),
                ("data/secret/test_group.yaml", secret),
                (
                    "data/secret/a/test_group.yaml",
                    "max_score: 10\nrequire_pass: sample",
                ),
                (
                    "data/secret/b/test_group.yaml",
                    "max_score: 30\nrequire_pass: [secret/a]",
                ),
                ("data/secret/c/test_group.yaml", last),
            ],
        )
    };
    let chained = with(
        "",
        "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/b",
    );
    assert_eq!(scores(&chained), [0.0, 0.0, 10.0, 70.0, 70.0]);
    assert_eq!(chained.tests[4].terms.worth, Some(30.0));
    let least = with("", "max_score: 60\nscore_aggregation: min");
    assert_eq!(score(&least, &[1.0, 1.0, 1.0, 0.5, 0.25]), 55.0);
    let whole = with("score_aggregation: pass-fail", "max_score: 60");
    assert_eq!((scores(&whole), whole.max_score()), (vec![0.0; 5], 100.0));
    let unbounded = with("max_score: unbounded", "score_aggregation: sum");
    assert_eq!(unbounded.max_score(), f64::INFINITY);
}

#[test]
fn a_legacy_group_breaks_in_the_order_of_plain_text() {
    let set = package(
        "data/secret/9.in data/secret/10.in",
        &[("problem.yaml", "type: scoring")],
    );
    assert_eq!(scores(&set), [1.0, 0.0]);
}

#[test]
fn a_kattis_test_takes_the_nearest_arguments() {
    let set = package(
        "data/sample/1.in data/secret/1.in data/secret/2.in",
        &[
            (
                "problem.yaml",
                "problem_format_version: 2025-09\nconstants: {eps: 0.5}",
            ),
            (
                "data/secret/test_group.yaml",
                "output_validator_args: [float_absolute_tolerance, '{{eps}}']",
            ),
            (
                "data/secret/1.yaml",
                "output_validator_args: [case_sensitive]",
            ),
        ],
    );
    let checker = |test: &Test| {
        test.terms
            .checker
            .as_ref()
            .or(set.settings.checker.as_ref())
            .unwrap()
            .to_string()
    };
    let expected = [
        "nocase",
        "tokens",
        "tokens, in any case, absolute error 5e-1",
    ];
    assert_eq!(Vec::from_iter(set.tests.iter().map(checker)), expected);
}

#[test]
fn cms_takes_the_least_or_the_product_of_fractions() {
    let paths = "input/input0.txt input/input1.txt input/input2.txt";
    let scored = |kind, parameters| {
        let task = format!("n_input: 3\nscore_type: {kind}\nscore_type_parameters: {parameters}");
        score(&package(paths, &[("task.yaml", &task)]), &[0.5, 0.25, 1.0])
    };
    assert_eq!(scored("Sum", "20"), 35.0);
    assert_eq!(scored("GroupMin", "[[40, 2], [60, 1]]"), 70.0);
    assert_eq!(scored("GroupMul", "[[40, 2], [60, 1]]"), 65.0);
    assert_eq!(
        scored("GroupMin", "[{max_score: 100, testcases: ['000', '002']}]"),
        50.0
    );
    let listed = package(
        paths,
        &[("task.yaml", "name: t"), ("gen/GEN", "1\n# no test\n2\n")],
    );
    assert_eq!(scores(&listed), [50.0, 50.0]);
}

#[test]
fn hydro_shares_out_whole_points_and_follows_chains() {
    let by_name = package(
        "1.in 1.out 2.in 2.out 3.in 3.out",
        &[("config.yaml", "time: 2s")],
    );
    assert_eq!(scores(&by_name), [67.0, 67.0, 66.0]);
    assert_eq!(score(&by_name, &[0.5, 0.0, 0.0]), 16.0);
    let paths = "testdata/1-1.in testdata/1-1.out testdata/1-2.in testdata/1-2.out testdata/2-1.in testdata/2-1.out";
    let exported = package(
        paths,
        &[
            ("problem.yaml", "title: t"),
            ("testdata/config.yaml", "subtasks: [{id: 2, score: 70}]"),
        ],
    );
    assert_eq!(scores(&exported), [70.0, 70.0, 30.0]);
    let config = "subtasks:
- {id: 7, score: 10, type: sum, time: 500ms, cases: [{input: 1.in, score: 3}, {input: 2.in, time: 3s}]}
- {id: 8, score: 30, if: [7], cases: [{input: 3.in}]}
- {id: 9, type: max, if: [8], cases: [{input: 4.in}, {input: 5.in}]}";
    let listed = package("1.in 2.in 3.in 4.in 5.in", &[("config.yaml", config)]);
    assert_eq!(scores(&listed), [7.0, 3.0, 10.0, 100.0, 100.0]);
    let times = listed.tests.iter().map(|test| test.terms.time).take(3);
    assert_eq!(Vec::from_iter(times), [seconds(0.5), seconds(3.0), None]);
}

#[test]
fn dmoj_finds_cases_by_stated_patterns_and_runs_a_repeated_one_once() {
    let patterns = r"test_cases: {input_format: 'q(?P<batch>\w)(?P<case>\d)', output_format: 'r(?P<batch>\w)(?P<case>\d)', case_points: [3, 7]}";
    let set = package("qa1 ra1 qa2 ra2 qb1 rb1", &[("init.yml", patterns)]);
    assert_eq!(pairs(&set), "qa1\n>ra1\n qa2\n>ra2\n qb1\n>rb1\n");
    assert_eq!(scores(&set), [7.0, 7.0, 3.0]);
    let repeated = "test_cases:
- {points: 40, batched: [&first {in: 1.in, out: 1.out}]}
- {points: 60, batched: [*first, {in: 2.in, out: 2.out}]}";
    assert_eq!(
        scores(&package("1.in 1.out 2.in 2.out", &[("init.yml", repeated)])),
        [0.0, 40.0]
    );
}

#[test]
fn settings_that_make_no_sense_are_refused_by_name() {
    for (path, text, cause) in [
        (
            "init.yml",
            "test_cases: [{batched: [{in: 1.in}], dependencies: [1]}]",
            "no earlier one",
        ),
        (
            "init.yml",
            "test_cases: {input_format: '(?=x)'}",
            "cannot use the pattern",
        ),
        (
            "init.yml",
            "test_cases: {output_format: 'z(?P<case>.)'}",
            "no answer file matches",
        ),
        ("config.yaml", "time: soon", "cannot read the limit"),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "needs a number",
        ),
        ("problem.yaml", "limits: {memory: lots}", "problem.yaml"),
    ] {
        let refusal = refusal(open(
            "1.in 1.out data/secret/1.in",
            &[(path, text.as_bytes())],
        ));
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    /// Groups of one test each, which may depend on each other in any way, cycles too.
    #[test]
    fn a_polygon_group_scores_when_all_that_it_leads_to_passes(depends: [[bool; 4]; 4], passed: [bool; 4]) {
        let group = |own: usize| {
            let others = (0..4).filter(|&other| depends[own][other]);
            let others = String::from_iter(others.map(|other| format!("<dependency group='{other}'/>")));
            let policy = ["complete-group", "each-test"][own % 2];
            format!("<group name='{own}' points-policy='{policy}'><dependencies>{others}</dependencies></group>")
        };
        let tests = String::from_iter((0..4).map(|own| format!("<test group='{own}' points='{}'/>", 1 << own)));
        let xml = format!(
            "<problem><judging><testset><input-path-pattern>%d</input-path-pattern>\
             <tests>{tests}</tests><groups>{}</groups></testset></judging></problem>",
            String::from_iter((0..4).map(group))
        );
        let mut earns = passed;
        for own in (0..16).map(|step| step % 4) {
            earns[own] &= (0..4).all(|other| !depends[own][other] || earns[other]);
        }
        let expected: u8 = (0..4).map(|own| u8::from(earns[own]) << own).sum();
        let set = package("1 2 3 4", &[("problem.xml", &xml)]);
        prop_assert_eq!(score(&set, &passed.map(f64::from)), f64::from(expected));
    }
}

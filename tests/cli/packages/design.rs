//! Which tests a package holds.

use std::collections::HashSet;

use super::*;
use crate::support::require;

/// Wrong only on inputs that no designed set is likely to hold.
const SUBTLE: &str = "a % 100 == 37 ? 0 : a + b";

#[test]
fn a_built_in_gets_at_most_fifty_distinct_tests_each_valid_for_its_subtask() {
    let desk = Desk::new();
    for problem in ["colour", "lights", "maze", "tomek"] {
        let ran = desk
            .run(&format!("pack {problem} --format plain --out {problem}"))
            .exits(0);
        assert!(!ran.stderr.contains("warning"), "{ran}");
        let tests = tests_in(&desk, problem);
        let distinct: HashSet<_> = tests.iter().map(|test| &test["input_sha256"]).collect();
        assert!(tests.len() <= 50 && distinct.len() == tests.len());
        assert_eq!(tests[0]["sample"], true);
        for test in tests.iter().filter(|test| test["sample"] == false) {
            let (input, subtask) = (&test["input"], &test["subtask"]);
            desk.run(&format!(
                "validate {problem} {problem}/{input} --subtask {subtask}"
            ))
            .exits(0);
        }
    }
}

#[test]
fn test_without_tests_uses_the_designed_set() {
    require!("g++");
    let desk = desk_with_sum(&nested_subtasks());
    desk.write("wrong.cpp", printing("a > 10 ? 0 : a + b"));
    desk.run("pack sum --format plain --out plain").exits(0);
    let verdicts = |flags: &str| {
        let result = desk
            .run(&format!("test sum wrong.cpp --json {flags}"))
            .exits(1)
            .result();
        assert_eq!(result["score"], 30.0);
        Vec::from_iter(
            result["tests"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["verdict"].clone()),
        )
    };
    assert_eq!(verdicts(""), verdicts("--tests plain"));
    desk.run("test sum wrong.cpp --subtask small").exits(0);
}

#[test]
fn kill_adds_a_test_within_the_count_whatever_the_jobs() {
    require!("g++");
    let desk = desk_with_sum(&nested_subtasks());
    desk.write("subtle.cpp", printing(SUBTLE));
    desk.run("pack sum --format kattis --out weak --count 6")
        .exits(0);
    desk.run("test weak subtle.cpp").exits(0);
    for (out, jobs) in [("strong", 1), ("again", 8)] {
        let flags = format!("--out {out} --jobs {jobs} --count 6 --kill subtle.cpp");
        desk.run(&format!("pack sum --format kattis {flags}"))
            .exits(0)
            .says("added a test");
    }
    assert_eq!(manifest(&desk, "strong"), manifest(&desk, "again"));
    assert_eq!(tests_in(&desk, "strong").len(), 6);
    assert_eq!(
        desk.run("test strong subtle.cpp --json").exits(1).result()["score"],
        30.0
    );
    assert!(
        desk.path("strong/submissions/partially_accepted/subtle.cpp")
            .exists()
    );
    desk.run("verify strong sum").exits(0);
}

#[test]
fn a_folders_wrong_solutions_are_killed_too_and_a_survivor_is_named() {
    require!("g++");
    let listed = |file| format!("[[solutions]]\nfile = '{file}'\nverdict = 'WA'\n");
    let desk = desk_with_sum(&(listed("subtle.cpp") + &listed("innocent.cpp")));
    desk.write("sum/subtle.cpp", printing(SUBTLE))
        .write("sum/innocent.cpp", printing("b + a"));
    let ran = desk
        .run("pack sum --format kattis --out k --count 4")
        .exits(1);
    assert!(
        !ran.prints("innocent.cpp survives")
            .stdout
            .contains("subtle.cpp")
    );
    desk.run("test k sum/subtle.cpp").exits(1);
    assert!(desk.path("k/submissions/wrong_answer/subtle.cpp").exists());
    assert!(desk.path("k/other_solutions/innocent.cpp").exists());
}

#[test]
fn a_right_solution_that_fails_is_named() {
    require!("g++");
    let desk = desk_with_sum("[[solutions]]\nfile = 'hasty.cpp'\nverdict = 'AC'\n");
    desk.write("sum/hasty.cpp", printing("a - b"));
    let ran = desk
        .run("pack sum --format kattis --out k --count 3")
        .exits(1);
    ran.prints("hasty.cpp is listed as AC, but gets WA on test 1")
        .says("no accepted solution");
}

#[test]
fn a_written_answer_is_checked_and_never_replaced() {
    require!("g++");
    let desk = desk_with_sum("");
    desk.write("sum/samples/1.ans", " 579\r\n");
    desk.run("pack sum --format plain --out plain --count 3")
        .exits(0);
    assert_eq!(desk.read("plain/1.out"), " 579\n");
    desk.write("sum/samples/1.ans", "580\n");
    desk.run("pack sum --format plain --out other")
        .exits(3)
        .says("the answer of sample 1");
    assert!(!desk.path("other").exists());
}

#[test]
fn an_inline_spec_or_a_generator_packs_and_what_is_missing_is_said() {
    require!("g++", "python3");
    let desk = desk_with_sum("");
    let flags = "--format kattis --out k --count 5";
    desk.run(&format!("pack 'a: 1..9, b: 1..9' {flags}"))
        .exits(2)
        .says("--ref");
    desk.run(&format!(
        "pack 'a: 1..9, b: 1..9' --ref sum/right.cpp {flags}"
    ))
    .exits(0)
    .says("no statement");
    assert!(desk.path("k/submissions/accepted/right.cpp").exists());
    desk.run("verify k")
        .exits(0)
        .prints("inputs of 5 were made again");

    desk.write(
        "gen.py",
        "import sys\nprint(int(sys.argv[1]) % 1000, sys.argv[2])",
    );
    let problem = "'gen.py {seed} {size}' --ref sum/right.cpp";
    desk.run(&format!("pack {problem} --size 1..777 {flags}"))
        .exits(0)
        .says("checks only the layout");
    assert!(desk.read("k/data/secret/01.in").ends_with(" 777\n"));
    desk.run("verify k").exits(0).says("give the PROBLEM");
    desk.run(&format!("verify k {problem}"))
        .exits(0)
        .prints("inputs and answers of 5");
}

#[test]
fn a_count_too_small_is_refused_and_a_weak_set_is_warned_of() {
    require!("g++");
    let desk = desk_with_sum(&nested_subtasks());
    desk.run("pack sum --format plain --out p --count 2")
        .exits(2)
        .says("raise --count");
    desk.write("zero.cpp", printing("0L"));
    let ran = desk.run("pack 'a: 1..9, b: 1..9' --ref zero.cpp --format plain --out p --count 3");
    ran.exits(0).says("all answers are equal");
}

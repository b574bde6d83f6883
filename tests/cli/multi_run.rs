//! Tasks on which a solution runs several times.

use crate::support::{Desk, require};

const CHECKER: &str = "@/templates/multi-run/checker.py";

const BINARY: &str = r#"mode, value = input(), input()
if mode == "encode":
    print(f"{int(value):b}".translate(str.maketrans("01", "ab")))
else:
    print(int(value.translate(str.maketrans("ab", "01")), 2))
"#;

/// Tries to remember the number, in its folder and in a module.
const SMUGGLER: &str = r#"import math, os
mode, value = input(), input()
if mode == "encode":
    math.kept = value
    print(value, file=open("kept", "w"), flush=True)
    print("a")
else:
    found = [name for name in ("kept", "feedback/secret") if os.path.exists(name)]
    print(open(found[0]).read() if found else getattr(math, "kept", 0))
"#;

/// Asks for a number doubled, in each of three runs.
const INTERACTOR: &str = r#"import sys
x, run = map(int, (open(sys.argv[1]).read() + " 1").split()[:2])
print(x, flush=True)
if sys.stdin.readline().strip() != str(2 * x):
    sys.exit(43)
if run < 3:
    print(2 * x, run + 1, file=open(sys.argv[3] + "nextpass.in", "w"))
sys.exit(42)
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("binary.py", BINARY)
        .write("tests/1.in", "encode\n5\n");
    desk
}

#[test]
fn nothing_passes_between_runs_but_what_the_checker_hands_over() {
    require!("python3");
    let desk = desk();
    desk.write("smuggler.py", SMUGGLER);
    let jury = format!("--runs 2 --checker {CHECKER} --seed 1 --cases 9 --json");
    let ran = desk.run(&format!(
        "stress '\"encode\"; x: 0..99' smuggler.py binary.py {jury}"
    ));
    assert_eq!(ran.json()["results"][1]["verdict"], "AC", "{ran}");
    let result = ran.result();
    assert_eq!(result["input"], "encode\n1\n");
    assert_eq!(
        result["message"],
        "on run 2, the checker says: the number was 1"
    );
    assert!(
        result["transcript"]
            .as_str()
            .unwrap()
            .contains("(run 2)\njury: decode\njury: a\n")
    );
    assert!(result["replay"].as_str().unwrap().contains("--runs 2"));
}

#[test]
fn an_interactor_may_ask_for_more_runs() {
    require!("python3");
    let desk = Desk::new();
    desk.write("judge.py", INTERACTOR)
        .write("tests/1.in", "3\n")
        .write("right.py", "print(2 * int(input()))\n")
        .write("small.py", "print([0, 2, 4, 6, 8, 10, 12][int(input())])\n");
    desk.run("test tests right.py --interactor judge.py --runs 3")
        .exits(0);
    desk.run("test tests small.py --interactor judge.py --runs 3")
        .exits(1)
        .prints("Runtime error")
        .prints("on run 3");
    desk.run("test tests right.py --interactor judge.py --runs 2")
        .exits(3)
        .says("asks for run 3 of 2");
}

#[test]
fn a_task_that_is_not_run_in_full_gives_no_silent_pass() {
    require!("python3");
    let desk = desk();
    desk.write("once.py", "exit(42 if input() == 'bab' else 43)\n")
        .write("both.py", "open('feedback/nextpass.in', 'w')\nexit(43)\n");
    let test = |flags: &str| desk.run(&format!("test tests binary.py {flags}"));
    test(&format!("--checker {CHECKER}"))
        .exits(3)
        .says("--runs 2");
    test("--runs 2").exits(2).says("nextpass.in");
    test("--runs 0").exits(2).says("from 1 to 1000");
    test("--runs 2 --checker once.py")
        .exits(0)
        .says("never asked for a second run");
    test("--runs 2 --checker both.py")
        .exits(3)
        .says("says no, and yet leaves nextpass.in");
}

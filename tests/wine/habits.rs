//! Shells, paths and files as they are on Windows.

use crate::bottle::{Bottle, column};

#[test]
fn a_replay_command_can_be_pasted_into_cmd() {
    let bottle = Bottle::new();
    bottle
        .write("my work/wrong.py", "print(input().count('a'))")
        .write("right.py", "print(len(input()))");
    for spec in [r#"s: string "ab" 1..2^2"#, "s: string \"ab$\" 1..4\n"] {
        let mut command =
            bottle.command(r"stress --ref right.py --seed 1 --cases 50 --time-limit 20s --json");
        command.args([spec, r"my work\wrong.py"]);
        let found = crate::support::Ran::of(command, "").exits(1).result();
        let again = bottle.paste(&format!("{} --json", found["replay"].as_str().unwrap()));
        assert_eq!(again.exits(1).result()["input"], found["input"]);
    }
    let split = bottle.paste("whittle gen 'n: 1..10^9' --seed 1");
    split.exits(2).says("double quotes");
}

#[test]
fn wildcards_are_expanded_and_drive_letters_taken() {
    let bottle = Bottle::new();
    bottle
        .write("tests/1.in", "1\n")
        .write("tests/1.ans", "1\n")
        .write("a.py", "print(1)")
        .write("b.py", "x = 1\nprint(x // 0)");
    let tests = format!("Z:{}", bottle.path("tests").display()).replace('/', "\\");
    let ran = bottle.windows(&format!("test '{tests}' *.py --time-limit 20s --json"));
    assert_eq!(column(&ran, "verdict"), ["AC", "RE"]);
    ran.prints("it crashed at b.py:2");
}

#[test]
fn a_validator_may_want_crlf() {
    let bottle = Bottle::new();
    bottle
        .copy_fixture("windows")
        .write("good.in", "5\n")
        .write("bad.in", "500\n");
    let validate = |file| format!("validate 'n: 1..999' {file} --validator crlf_validator.c");
    for run in [Bottle::windows, Bottle::linux] {
        run(&bottle, &validate("good.in")).exits(0);
        let refused = run(&bottle, &validate("bad.in")).exits(1);
        assert!(refused.to_string().contains("n is too large"), "{refused}");
    }
}

#[test]
fn a_sheet_that_is_open_elsewhere_is_named_and_the_marks_still_shown() {
    let bottle = Bottle::new();
    let holder =
        "import sys, subprocess\nheld = open('marks.csv')\nsys.exit(subprocess.call(sys.argv[1:]))";
    bottle
        .write("tests/1.in", "1\n")
        .write("tests/1.ans", "1\n")
        .write("a.py", "print(1)")
        .write("marks.csv", "old")
        .write("hold.py", holder);
    let whittle = bottle.command("test tests a.py --time-limit 20s --csv marks.csv");
    let mut command = bottle.wine(r"C:\Program Files\Python311\python.exe");
    command.arg("hold.py").args(whittle.get_args());
    let ran = crate::support::Ran::of(command, "").exits(2);
    ran.says("cannot write marks.csv")
        .says("close that")
        .prints("a.py");
    assert_eq!(std::fs::read(bottle.path("marks.csv")).unwrap(), b"old");
}

//! `stress`, `replay` and `shrink` on built-in problems: budgets, reports and saved failures.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Desk, Ran, require};

const COLOUR: &str = r#"
k = int(input()) % 39
print("HOITHITINHOCTRETINHBARIAVUNGTAULANTHUXX"[k])
print("XDTV"[k % 4])
"#;

/// A desk with `sol.py`: a right solution to `colour`, but for one replacement.
fn desk_with(from: &str, to: &str) -> Desk {
    let desk = Desk::new();
    assert!(COLOUR.contains(from));
    desk.write("sol.py", COLOUR.replace(from, to));
    desk
}

/// Wrong from k = 39 on.
fn desk_with_wrong_solution() -> Desk {
    desk_with(
        "k = int(input()) % 39",
        "k = int(input())\nk = k if k < 39 else (k + 1) % 39",
    )
}

fn paste(desk: &Desk, command: &Value) -> Ran {
    let arguments = command.as_str().unwrap().strip_prefix("whittle ").unwrap();
    desk.run(&format!("{arguments} --json"))
}

#[test]
fn the_report_shows_the_case_the_difference_and_how_to_replay() {
    require!("python3");
    let ran = desk_with_wrong_solution()
        .run("stress colour sol.py --seed 1")
        .exits(1);
    let body: Vec<_> = ran.stdout.lines().skip(2).take(6).collect();
    let expected = [
        "  input   expected   got",
        "  39      H          O",
        "          ^          ^",
        "          X          D",
        "",
        "  Why     line 1: expected \"H\", got \"O\"",
    ];
    assert_eq!(body, expected, "{ran}");
    ran.prints("Wrong answer on seed ")
        .prints("Saved   whittle-failures/colour/")
        .prints("Replay  whittle replay colour sol.py --seed ");
}

#[test]
fn jobs_change_nothing_and_the_replay_command_reproduces() {
    require!("g++");
    let desk = Desk::new();
    for problem in ["maze", "tomek", "lights", "colour"] {
        let folder = crate::support::fixture(&format!("{problem}/solutions"));
        let mut files: Vec<_> = std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        files.retain(|path| path.extension().unwrap() == "cpp" && !path.ends_with("right.cpp"));
        desk.write(
            "bài làm.cpp",
            std::fs::read(files.iter().min().unwrap()).unwrap(),
        );
        let stress = |jobs| {
            desk.run(&format!(
                "stress {problem} 'bài làm.cpp' --seed 77 --cases 2000 -j {jobs} --json"
            ))
        };
        let [alone, crowded] = [1, 8].map(|jobs| stress(jobs).exits(1).result());
        let replayed = paste(&desk, &alone["replay"]).exits(1).result();
        for field in ["verdict", "seed", "input", "expected", "saved"] {
            assert!(!alone[field].is_null(), "{problem} {field}");
            assert_eq!(
                (&alone[field], &alone[field]),
                (&crowded[field], &replayed[field]),
                "{problem} {field}"
            );
        }
    }
}

#[test]
fn without_shrinking_the_input_is_what_gen_prints() {
    require!("python3");
    let desk = desk_with_wrong_solution();
    let result = desk
        .run("stress colour sol.py --seed 3 --size 500..900 --no-shrink --json")
        .exits(1)
        .result();
    let printed = desk
        .run(&format!(
            "gen colour --size 500..900 --seed {}",
            result["seed"]
        ))
        .stdout;
    assert_eq!(result["input"], printed);
    assert_eq!(
        paste(&desk, &result["replay"]).exits(1).result()["input"],
        printed
    );
}

#[test]
fn each_of_several_programs_gets_its_own_result_in_order() {
    require!("python3", "g++");
    let desk = desk_with_wrong_solution();
    desk.write("right.py", COLOUR)
        .write("broken.cpp", "int main() { oops }");
    let report = desk
        .run("stress colour sol.py broken.cpp right.py --seed 1 --cases 60 --json")
        .exits(1)
        .json();
    let verdicts: Vec<_> = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| &result["verdict"])
        .collect();
    assert_eq!(verdicts, ["WA", "CE", "AC"]);
    assert_eq!(
        (&report["cases"], &report["skipped"]),
        (&json!(60), &json!(0))
    );
}

#[test]
fn a_crash_names_its_signal_and_shows_stderr() {
    require!("python3");
    let desk = desk_with(
        "print(\"XDTV\"",
        "import os, sys\nif k == 7: print('about to\\x1b[2J fall', file=sys.stderr); os.abort()\nprint(\"XDTV\"",
    );
    desk.run("stress colour sol.py --seed 1")
        .exits(1)
        .prints("Runtime error")
        .prints("SIGABRT")
        .prints(r"about to\u{1b}[2J fall");
}

#[test]
fn debug_output_gets_a_hint_and_is_cut_in_json() {
    require!("python3");
    let desk = desk_with("k = ", "print('đ' * 100000)\nk = ");
    desk.run("stress colour sol.py --seed 1")
        .exits(1)
        .prints("buried in extra output");
    let result = desk.run("stress colour sol.py --seed 1 --json").result();
    assert_eq!(
        (
            result["actual"].as_str().unwrap().len(),
            &result["truncated"]
        ),
        (65536, &json!(true))
    );
}

#[test]
#[ignore = "slow"]
fn a_hang_is_shrunk_to_its_least_input() {
    require!("python3");
    let desk = desk_with(
        "k = int(input()) % 39",
        "k = int(input())\nwhile k >= 50: pass\nk %= 39",
    );
    let result = desk
        .run("stress colour sol.py --seed 1 --time-limit 0.5 --shrink-time 5m --json")
        .exits(1)
        .result();
    assert_eq!(
        (&result["verdict"], &result["input"]),
        (&json!("TLE"), &json!("50\n"))
    );
}

#[test]
fn a_failure_that_comes_and_goes_is_flaky() {
    require!("g++");
    let desk = Desk::new();
    desk.write(
        "coin.cpp",
        "#include <random>\nint main() { return std::random_device()() % 4 == 0; }",
    );
    let is_flaky = |_| {
        desk.run("stress 'n: 1..9' coin.cpp --cold --no-shrink --cases 500 --json")
            .exits(1)
            .result()["flaky"]
            == true
    };
    assert!((0..12).any(is_flaky));
}

#[test]
fn shrinking_stops_at_its_time_and_says_so() {
    require!("python3");
    let desk = desk_with_wrong_solution();
    let result = desk
        .run("replay colour sol.py --seed 1 --size 999999999 --shrink-time 1ms --json")
        .exits(1)
        .result();
    assert_eq!(result["shrink_complete"], false);
}

#[test]
fn shrink_takes_a_file_from_anywhere() {
    require!("python3");
    let desk = desk_with_wrong_solution();
    desk.write("judge.txt", "\u{feff}123456 \r\n\r\n");
    let result = desk
        .run("shrink colour sol.py judge.txt --json")
        .exits(1)
        .result();
    assert_eq!(
        (&result["input"], &result["seed"]),
        (&json!("39\n"), &Value::Null)
    );
    assert_eq!(
        paste(&desk, &result["replay"]).exits(1).result()["input"],
        "39\n"
    );
    desk.run_with_input("shrink colour sol.py", "5\n")
        .exits(0)
        .prints("nothing to shrink");
    desk.run_with_input("shrink colour sol.py", "0\n")
        .exits(2)
        .says("line 1");
}

#[test]
fn a_saved_failure_is_tried_first_and_serves_as_a_test() {
    require!("python3");
    let desk = desk_with_wrong_solution();
    let saved = desk
        .run("stress colour sol.py --seed 1 --json")
        .exits(1)
        .result()["saved"]
        .take();
    let saved = saved.as_str().unwrap();
    assert_eq!(desk.read(&saved.replace(".in", ".ans")), "H\nX\n");
    desk.write("whittle-failures/colour/0-spoilt.in", "no number");
    let again = desk
        .run("stress colour sol.py --json")
        .exits(1)
        .says("passing over a saved failure")
        .json();
    assert_eq!(
        (&again["cases"], &again["results"][0]["saved"]),
        (&json!(1), &json!(saved))
    );
    std::fs::remove_file(desk.path("whittle-failures/colour/0-spoilt.in")).unwrap();
    desk.run("test colour sol.py --tests whittle-failures/colour")
        .exits(1)
        .prints("Wrong answer");
    desk.write("sol.py", COLOUR)
        .run("test colour sol.py --tests whittle-failures/colour")
        .exits(0);
}

#[test]
fn a_failure_that_cannot_be_saved_is_still_reported() {
    require!("python3");
    let desk = desk_with_wrong_solution();
    desk.write("taken", "a file")
        .run("stress colour sol.py --seed 1 --save taken")
        .exits(1)
        .prints("Wrong answer")
        .says("not saved");
}

#[test]
fn an_interrupt_saves_what_was_found() {
    require!("python3");
    for signal in [Signal::INT, Signal::TERM] {
        // Large inputs fail at once. A small one, which only shrinking tries, leaves a mark and waits.
        let desk = Desk::new();
        let mark = desk.path("shrinking");
        desk.write(
            "sol.py",
            format!("import time\nif int(input()) < 1000:\n open({mark:?}, 'w'); time.sleep(50)\n"),
        );
        let arguments = "stress colour sol.py --seed 1 --size 5000..9000 --time-limit 60s --sandbox off --io -,- --json";
        let child = desk
            .whittle(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_for(&mark);
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), &report["error"]["kind"]),
            (Some(130), &json!("interrupted"))
        );
        let result = &report["results"][0];
        assert_eq!(
            desk.read(result["saved"].as_str().unwrap()),
            result["input"]
        );
    }
}

fn wait_for(path: &Path) {
    let appears = |_| {
        std::thread::sleep(Duration::from_millis(20));
        path.exists()
    };
    assert!((0..3000).any(appears), "{} never appeared", path.display());
}

#[test]
fn an_exhaustive_run_says_what_it_covered_and_shards_split_it() {
    require!("python3");
    let desk = Desk::new();
    desk.write("right.py", COLOUR).write(
        "sol.py",
        COLOUR.replace("k = int(input())", "k = int(input())\nk = (k + (k == 77))"),
    );
    let whole = desk
        .run("stress colour right.py --exhaustive --size 1..100")
        .exits(0);
    assert!(
        whole
            .stdout
            .starts_with("Passed every k from 1 to 100: 100 cases"),
        "{whole}"
    );
    desk.run("stress colour right.py --exhaustive --size 1..100 --cases 10")
        .exits(0)
        .prints("only part of");
    let shard = |program, number| {
        desk.run(&format!(
            "stress colour {program} --exhaustive --size 1..100 --shard {number}/3 --json"
        ))
    };
    assert_eq!(
        [1, 2, 3].map(|number| shard("right.py", number).json()["cases"].take()),
        [34, 33, 33]
    );
    assert_eq!(
        [1, 2, 3].map(|number| shard("sol.py", number).code.unwrap()),
        [0, 1, 0]
    );
    desk.run("stress lights right.py --exhaustive --size 1..6")
        .exits(2)
        .says("about 10^22 pairs of grids");
}

#[test]
fn shards_of_a_seeded_run_meet_different_seeds() {
    require!("python3");
    let desk = Desk::new();
    desk.write("silent.py", "");
    let first_seed = |number| {
        desk.run(&format!(
            "stress colour silent.py --seed 10 --shard {number}/4 --no-shrink --json"
        ))
        .result()["seed"]
            .take()
    };
    assert_eq!([1, 2, 3, 4].map(first_seed), [10, 11, 12, 13]);
    desk.run("stress colour silent.py --shard 0/4")
        .exits(2)
        .says("from 1 to N");
}

//! A pass rests on programs that read their input and a reference that answered.

use crate::support::{Desk, Ran, require};

const STRESS: &str = "stress 'n: 1..999' sol.py --ref ref.py --seed 1 --cases 40 --json";

fn stress(solution: &str, reference: &str) -> Ran {
    Desk::new()
        .write("sol.py", solution)
        .write("ref.py", reference)
        .run(STRESS)
}

/// Asserts that JSON has the warning that the text gave.
#[track_caller]
fn assert_warns(ran: &Ran, kind: &str, text: &str) {
    let report = ran.json();
    let mut warnings = report["warnings"].as_array().unwrap().iter();
    let is_it = |it: &serde_json::Value| {
        it["kind"] == kind && it["message"].as_str().unwrap().contains(text)
    };
    assert!(warnings.any(is_it) && ran.stderr.contains(text), "{ran}");
}

#[test]
fn a_reference_that_only_defines_a_function_is_the_jurys_fault() {
    require!("python3");
    for solution in ["def best(n): return n", "print(input())"] {
        stress(solution, "def best(n): return n")
            .exits(3)
            .says("neither reads its input nor prints");
    }
}

#[test]
fn one_answer_throughout_passes_with_a_warning() {
    require!("python3");
    for (program, text) in [
        ("input()\nprint('NO')", "answered \"NO\" on every case"),
        ("input()", "printed nothing on every case"),
        ("print('NO')", "never read its input"),
    ] {
        assert_warns(&stress(program, program).exits(0), "reference", text);
    }
    let varied = stress("print(input())", "print(input())").exits(0);
    assert_eq!(varied.json()["warnings"], serde_json::json!([]));
}

#[test]
fn a_library_that_the_loader_looks_for_is_no_input_file() {
    require!("python3");
    let desk = Desk::new();
    desk.write("sol.py", "print(7)").write("ref.py", "print(7)");
    let mut command = desk.whittle(STRESS);
    command.env("LD_LIBRARY_PATH", desk.path("vendor"));
    Ran::of(command, "").exits(0);
}

#[test]
fn a_task_with_no_input_passes() {
    require!("python3");
    let desk = Desk::new();
    desk.write("t/1.in", "")
        .write("t/1.out", "Hello\n")
        .write("sol.py", "print('Hello')");
    desk.run("test t sol.py").exits(0);
    std::fs::remove_file(desk.path("t/1.out")).unwrap();
    desk.run("test t sol.py --ref sol.py").exits(0);
}

#[test]
fn the_bit_mask_guard_keeps_to_the_dimension_that_is_slow() {
    require!("python3");
    let desk = Desk::new();
    let read = "n, q = map(int, input().split())\n";
    desk.write(
        "brute.py",
        format!("{read}for _ in range(1 << n): pass\nprint(n + q)"),
    )
    .write("sol.py", format!("{read}print(n + min(q, 100))"))
    .write("big.in", format!("2 119\nx\nx\n{}", "y\n".repeat(119)));
    let spec = "'n: 1..30, q: 1..1000; repeat n { \"x\" }; repeat q { \"y\" }'";
    let ran = desk.run(&format!(
        "shrink {spec} sol.py big.in --ref brute.py --no-shrink --json"
    ));
    assert_eq!(ran.exits(1).result()["expected"], "121\n");
}

#[test]
fn inputs_beyond_a_slow_validator_are_skipped_and_that_is_said() {
    require!("python3");
    let desk = Desk::new();
    desk.write("sol.py", "print(input())")
        .write("slow.py", "n = int(input())\nwhile n > 3: pass");
    let ran = desk.run("stress 'n: 1..1e4; a[n]: 0..9' sol.py --validator slow.py --seed 1 --cases 40 --time-limit 0.2 --json");
    assert_warns(&ran.exits(0), "skipped", "the validator was too slow");
}

#[test]
fn a_timeout_that_the_reference_shares_says_so() {
    require!("python3");
    let desk = Desk::new();
    desk.write(
        "slow.py",
        "import time\ninput()\nwhile time.process_time() < 0.5: pass\nprint(1)",
    )
    .write("quick.py", "input()\nprint(1)");
    let hint = |reference| {
        let command = format!(
            "replay 'n: 1..9' slow.py --ref {reference} --seed 1 --time-limit 0.2 --no-shrink"
        );
        desk.run(&command)
            .exits(1)
            .stdout
            .contains("the reference is as slow")
    };
    assert_eq!([hint("slow.py"), hint("quick.py")], [true, false]);
}

#[test]
fn a_generator_that_takes_its_seed_for_a_size_is_told_so() {
    require!("python3");
    let desk = Desk::new();
    desk.write("sol.py", "print(input())")
        .write("dies.py", "import sys\nassert int(sys.argv[1]) < 1000")
        .write(
            "prints.py",
            "import sys\nprint(sys.argv[1])\nprint(1, 2, 3)",
        );
    desk.write(
        "vast.py",
        "import sys\nn = int(sys.argv[1])\nprint(n)\nprint(sum(i % 3 for i in range(n * n)))",
    )
    .run("stress vast.py sol.py --seed 1")
    .exits(3)
    .says("as large as its argument")
    .says("'vast.py {size}'");
    desk.run("stress dies.py sol.py --seed 1")
        .exits(3)
        .says("its last argument is its seed")
        .says("'dies.py {size}'");
    desk.run("stress prints.py sol.py --cases 1")
        .exits(0)
        .says("'prints.py {size}'");
}

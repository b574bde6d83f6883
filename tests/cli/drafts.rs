//! With nothing to write: formats guessed from samples, a statement or a generator.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Desk, Ran, require};

const READ: &str = "n = int(input())\na = list(map(int, input().split()))\n";
const SAMPLES: [(&str, &str); 3] = [
    ("5\n3 -9 4 4 1\n", "4\n"),
    ("1\n7\n", "7\n"),
    ("8\n-2 9 0 -5 6 6 -1 2\n", "9\n"),
];
const STRESS: &str = "stress sol.py --ref brute.py --seed 1 --cases 150";

const STATEMENT: &str = "# Largest

Print the largest of $N$ integers.

## Constraints

- $1 \\leq N \\leq 2 \\times 10^5$
- $-10^9 \\leq A_i \\leq 10^9$
- All input values are integers.

## Input

The input is given from Standard Input in the following format:

> $N$
> $A_1$ $A_2$ $\\ldots$ $A_N$

## Output

Print the answer.

## Sample Input 1

```
3
1 5 2
```

## Sample Output 1

```
5
```
";

/// `sol.py` looks for the largest value, but starts from 0.
fn bare_desk() -> Desk {
    let desk = Desk::new();
    desk.write("sol.py", format!("{READ}print(max(a + [0]))"))
        .write("brute.py", format!("{READ}print(max(a))"));
    desk
}

/// As `oj download` leaves it.
fn desk() -> Desk {
    let desk = bare_desk();
    write_samples(&desk, "test/sample-#.in", "test/sample-#.out");
    desk
}

fn write_samples(desk: &Desk, input: &str, answer: &str) {
    for (sample, number) in SAMPLES.iter().zip(["1", "2", "3"]) {
        desk.write(&input.replace('#', number), sample.0)
            .write(&answer.replace('#', number), sample.1);
    }
}

fn paste(desk: &Desk, command: &Value) -> Ran {
    desk.run(&format!(
        "{} --json",
        &command.as_str().unwrap()["whittle ".len()..]
    ))
}

#[test]
fn samples_alone_lead_to_a_shrunk_case_that_says_what_it_assumes() {
    require!("python3");
    let desk = desk();
    let report = desk.run(&format!("{STRESS} --json")).exits(1).json();
    let result = &report["results"][0];
    assert_eq!(
        (&result["input"], &report["drafted"]),
        (&json!("1\n-1\n"), &json!(true))
    );
    assert!(
        result["assumes"][0]
            .as_str()
            .unwrap()
            .starts_with("no sample"),
        "{report}"
    );
    assert_eq!(desk.read("whittle-failures/last.in"), "1\n-1\n");
    desk.run(STRESS)
        .exits(1)
        .prints("Format guessed from 3 samples in test/")
        .prints("Check   no sample");

    let draft = result["saved"].as_str().unwrap().replace(".in", ".spec");
    assert_eq!(desk.read(&draft).trim(), report["spec"].as_str().unwrap());
    std::fs::remove_dir_all(desk.path("test")).unwrap();
    assert_eq!(
        paste(&desk, &result["replay"]).exits(1).result()["input"],
        "1\n-1\n"
    );
}

#[test]
fn an_input_just_like_the_samples_still_comes_with_a_warning() {
    require!("python3");
    let desk = Desk::new();
    for sample in ["1", "2", "3", "4", "6", "7", "8", "9", "11", "12"] {
        desk.write(&format!("{sample}.in"), sample);
    }
    desk.write("sol.py", "n = int(input())\nprint(n + (n == 5))")
        .write("brute.py", "print(input())");
    let ran = desk
        .run(&format!("{STRESS} --json"))
        .exits(1)
        .says("promises nothing more");
    assert_eq!(ran.result()["assumes"], json!([]));
}

#[test]
fn samples_are_found_where_each_tool_leaves_them() {
    require!("python3");
    let finds = |desk: &Desk, count: &str| {
        // Another problem's tests lie in the same folder.
        desk.write("other.py", "")
            .write("other_1.in", "word\n")
            .write("other2.in", "word\n");
        desk.run("stress sol.py --ref sol.py --seed 1 --cases 1")
            .says(count);
    };
    let layouts = [
        ("sol_#.in", "sol_#.ans"),
        ("sol#.in", "sol#.out"),
        ("sol_input#.txt", "sol_output#.txt"),
        ("in#.txt", "ans#.txt"),
        ("sol.in#", "sol.ans#"),
        ("samples/#.in", "samples/#.ans"),
    ];
    for (input, answer) in layouts {
        let desk = bare_desk();
        write_samples(&desk, input, answer);
        desk.write(&answer.replace('#', "2"), "8\n");
        finds(
            &desk,
            &format!(
                "on {}: the reference does not give",
                input.replace('#', "2")
            ),
        );
    }
    let tests = json!({"tests": [{"input": "1\n7\n", "output": "8\n", "id": 1}]});
    let cph = bare_desk();
    cph.write(".cph/.sol.py_0123abcd.prob", tests.to_string());
    finds(&cph, "on test 1 of .cph/");
    let competitest = bare_desk();
    competitest.write(
        "sol.testcases",
        b"\x81\x00\x82\xa5input\xa41\n7\n\xa6output\xa28\n",
    );
    finds(&competitest, "on test 1 of sol.testcases");
}

#[test]
fn a_plain_in_txt_will_do_and_a_stale_out_txt_blames_no_one() {
    require!("python3");
    let desk = bare_desk();
    desk.write("in.txt", "\u{feff}5 \r\n3 -9 4 4 1\r\n\r\n")
        .write("out.txt", "0\n");
    desk.run("stress brute.py --ref brute.py --cases 20")
        .exits(0)
        .says("warning: on in.txt")
        .prints("1 sample in in.txt");
}

#[test]
fn with_no_samples_it_says_what_to_give() {
    require!("python3");
    let ran = bare_desk()
        .run(STRESS)
        .exits(2)
        .says("in.txt")
        .says("--samples");
    assert_eq!(ran.stderr.lines().count(), 2);
    Desk::new().run("stress maze").exits(2).says("PROGRAM");
}

#[test]
fn the_samples_judge_the_reference_and_the_solution_first() {
    require!("python3");
    let desk = desk();
    desk.write("least.py", format!("{READ}print(min(a))"));
    desk.run("stress sol.py --ref least.py")
        .exits(3)
        .says("test/sample-1.in");
    let result = desk.run("stress least.py --json").exits(1).result();
    assert_eq!(
        (&result["input"], &result["assumes"]),
        (&json!(SAMPLES[0].0), &json!([]))
    );
}

#[test]
fn an_input_that_breaks_the_reference_is_out_of_bounds_and_no_fault() {
    require!("python3");
    let desk = desk();
    desk.write(
        "brute.py",
        format!("{READ}assert max(a) > 0\nprint(max(a))"),
    );
    desk.run(STRESS).exits(0);
}

#[test]
fn real_answers_in_the_samples_bring_a_tolerance() {
    require!("python3");
    let desk = Desk::new();
    desk.write("1.in", "7\n")
        .write("1.out", "2.3333333\n")
        .write("2.in", "30\n")
        .write("2.out", "10.0000000\n");
    desk.write("sol.py", "print(int(input()) / 3)")
        .write("brute.py", "print('%.9f' % (int(input()) / 3))");
    desk.run("stress sol.py --ref brute.py --cases 20")
        .exits(0)
        .says("float:");
}

#[test]
fn a_statement_beside_the_program_gives_the_real_bounds() {
    require!("python3");
    let desk = bare_desk();
    desk.write("statement.md", STATEMENT)
        .write("sol.py", format!("{READ}print(min(max(a), 10**8))"));
    let spec = desk.run("infer statement.md").exits(0).stdout;
    desk.write("input.spec", spec);
    desk.run_with_input("validate input.spec", "1\n-1000000000\n")
        .exits(0);
    desk.run_with_input("validate input.spec", "1\n-1000000001\n")
        .exits(1);
    let result = desk.run(&format!("{STRESS} --json")).exits(1).result();
    assert_eq!(result["input"], "1\n100000001\n");
    assert!(
        result["assumes"].to_string().contains("any sample"),
        "{result}"
    );
}

#[test]
fn a_folder_of_samples_is_a_problem_for_every_command() {
    let desk = desk();
    let input = desk
        .run("gen test --seed 1")
        .exits(0)
        .says("format guessed")
        .stdout;
    desk.write("input.spec", desk.run("infer test").exits(0).stdout);
    desk.run_with_input("validate input.spec", input).exits(0);
    desk.write("junk/1.in", "\u{1}\u{2}")
        .run("infer junk")
        .exits(2)
        .says("cannot guess");
}

#[test]
fn samples_check_a_spec_that_the_user_wrote() {
    require!("python3");
    let stress = |spec| {
        desk()
            .run(&format!(
                "stress '{spec}' brute.py --ref brute.py --cases 5"
            ))
            .exits(0)
    };
    stress("n: 1..9; a[n]: 0..9")
        .says("warning: a sample does not keep to the spec: test/sample-1.in");
    assert!(!stress("n: 1..9; a[n]: -9..9").stderr.contains("sample"));
}

#[test]
fn a_large_test_nearby_is_not_read_to_check_a_spec() {
    require!("python3");
    let desk = bare_desk();
    desk.write("big1.in", "no input\n".repeat(50_000));
    let ran = desk.run("stress 'n: 1..9; a[n]: 0..9' brute.py --ref brute.py --cases 5");
    assert!(!ran.exits(0).stderr.contains("sample"));
}

#[test]
fn a_generators_failure_is_shrunk_by_a_guessed_format() {
    require!("python3");
    let desk = bare_desk();
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(40, 60)\n\
                     print(n)\nprint(*[random.randint(-999, 20) for _ in range(n)])";
    desk.write("gen.py", generator);
    let report = desk
        .run("stress gen.py sol.py --ref brute.py --seed 1 --cases 99 --json")
        .exits(1)
        .json();
    let result = &report["results"][0];
    assert_eq!(
        (&result["input"], &report["drafted"]),
        (&json!("1\n-1\n"), &json!(true))
    );
    assert_eq!(
        paste(&desk, &result["replay"]).exits(1).result()["input"],
        "1\n-1\n"
    );
    desk.run("infer gen.py").exits(0).prints("40..60");
}

#[test]
fn a_judges_file_is_shrunk_with_no_spec() {
    require!("python3");
    let desk = desk();
    let values: Vec<_> = (0..500)
        .map(|index| (-1 - index * 37 % 101).to_string())
        .collect();
    desk.write("judge.txt", format!("500\n{}\n", values.join(" ")));
    let result = desk
        .run("shrink sol.py judge.txt --ref brute.py --json")
        .exits(1)
        .result();
    assert_eq!(result["input"], "1\n-1\n");
    assert_eq!(
        paste(&desk, &result["replay"]).exits(1).result()["input"],
        "1\n-1\n"
    );
}

#[test]
fn of_many_tests_in_a_file_the_failing_one_is_named_with_no_reference() {
    require!("python3");
    let desk = Desk::new();
    let largest = |case: usize| if case == 31 { 5 } else { 90 };
    let tests = (1..=40).map(|case| format!("3\n1 {} 2\n", largest(case)));
    let answers = (1..=40).map(|case| format!("{}\n", largest(case)));
    desk.write("jt/big.in", format!("40\n{}", String::from_iter(tests)))
        .write("jt/big.ans", String::from_iter(answers));
    let solution = "best = 0\nfor _ in range(int(input())):\n input()\n best = max(best, *map(int, input().split()))\n print(best)";
    desk.write("stale.py", solution)
        .write("floor.py", solution.replace("max(best,", "max(6,"));
    let spec = "'t: 1..50; repeat t { n: 1..9; a[n]: 1..99 }'";
    for command in [
        format!("test {spec} stale.py --tests jt"),
        "shrink stale.py jt/big.in".into(),
    ] {
        desk.run(&command)
            .exits(1)
            .prints("Case 31 of 40")
            .prints("1 5 2")
            .prints("left over");
    }
    let result = desk
        .run(&format!("shrink {spec} floor.py jt/big.in --json"))
        .exits(1)
        .result();
    assert_eq!(
        (&result["case"], &result["input"], &result["expected"]),
        (&json!(31), &json!("1\n3\n1 5 2\n"), &json!("5\n"))
    );
}

#[test]
fn queries_that_build_on_each_other_are_not_taken_for_tests() {
    require!("python3");
    let desk = Desk::new();
    let solution =
        "total = 0\nfor _ in range(int(input())):\n total += int(input())\n print(total % 10)";
    desk.write("sol.py", solution)
        .write("1.in", "5\n2\n3\n1\n7\n4\n")
        .write("1.ans", "2\n5\n6\n13\n17\n");
    let result = desk
        .run("shrink 'q: 1..9; repeat q { x: 1..9 }' sol.py 1.in --json")
        .exits(1)
        .result();
    assert_eq!(
        (&result["case"], &result["input"]),
        (&Value::Null, &json!(desk.read("1.in")))
    );
}

#[test]
fn again_repeats_the_last_search_with_saved_failures_first() {
    require!("python3");
    let desk = desk();
    desk.run("again").exits(2).says("has been run");
    desk.run(STRESS).exits(1);
    let report = desk.run("again --json").exits(1).json();
    assert_eq!(
        (&report["cases"], &report["results"][0]["input"]),
        (&json!(1), &json!("1\n-1\n"))
    );

    let mut watcher = desk.whittle("again --watch");
    let mut watcher = watcher
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut round = || {
        Vec::from_iter(
            lines
                .by_ref()
                .take_while(|line| !line.starts_with("Waiting")),
        )
        .join("\n")
    };
    let before = round();
    desk.write("sol.py", desk.read("brute.py"));
    let after = round();
    kill_process(Pid::from_child(&watcher), Signal::INT).unwrap();
    assert_eq!(watcher.wait().unwrap().code(), Some(130));
    assert!(
        before.contains("Wrong answer") && after.contains("Passed"),
        "{before}\n{after}"
    );
}

#[test]
fn the_report_fits_the_terminal_and_shows_the_place_that_differs() {
    let desk = Desk::new();
    let numbers = Vec::from_iter((0..40).map(|index| (100_000_000 + index).to_string())).join(" ");
    desk.write("1.in", format!("40\n{numbers}\n"))
        .write("1.ans", &numbers)
        .write("1.out", numbers.replace("100000030", "777"));
    let widest = |columns: usize| {
        let mut command = desk.whittle("check 'n: 1..99; a[n]: 1..1e9' 1.in 1.out 1.ans");
        command.env("COLUMNS", columns.to_string());
        let ran = Ran::of(command, "")
            .exits(1)
            .prints("100000029 777")
            .prints("100000039");
        ran.stdout.lines().map(str::len).max().unwrap()
    };
    assert!((50..=60).contains(&widest(60)) && (180..=200).contains(&widest(200)));
}

#[test]
fn slips_in_a_command_are_named_and_leave_again_alone() {
    require!("python3");
    let desk = Desk::new();
    desk.write("a.py", "print(input())").write("mute.py", "");
    let passed = desk
        .run("stress 'x: 1..1e9' a.py --brute a.py --cases 2")
        .exits(0);
    assert!(!passed.stdout.contains("size"), "{passed}");
    for (slip, code, advice) in [
        ("stress 'x: 1..9' a.py --ref typo.py", 2, "typo.py"),
        ("stress 'n 1..10; a[n]: 1..5' a.py", 2, "a colon"),
        ("stress '1<=n<=100; a[n]: 1..9' a.py", 2, "a colon"),
        ("replay a.py last.in --ref a.py", 2, "whittle shrink"),
    ] {
        desk.run(slip).exits(code).says(advice);
    }
    desk.run("again --time 1m").exits(0).says("x: 1..1e9");
    desk.run("stress mute.py a.py").exits(3).says("--ref");
}

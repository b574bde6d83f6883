//! Interactors in each protocol, and the verdicts that they lead to.

use serde_json::Value;

use crate::sums::Sums;
use crate::support::{Desk, Ran, require};

const SPEC: &str = "'n: 1..1e6, x: 1..n'";
const PROTOCOLS: [&str; 3] = ["testlib", "kattis", "cms"];

/// Each fault of `player.c`, with its verdict in each protocol. Only the Kattis interactor reads
/// on after the answer.
const TABLE: [(&str, [&str; 3]); 12] = [
    ("right", ["AC"; 3]),
    ("wrong", ["WA"; 3]),
    ("too-many", ["WA"; 3]),
    ("no-flush", ["TLE"; 3]),
    ("early-exit", ["WA"; 3]),
    ("crash", ["RE"; 3]),
    ("endless", ["WA"; 3]),
    ("sleep", ["TLE"; 3]),
    ("ignores-end", ["TLE"; 3]),
    ("talks-on", ["AC", "WA", "AC"]),
    ("endless-at-end", ["OLE", "WA", "OLE"]),
    ("fails-at-end", ["RE"; 3]),
];

/// It crashes on junk, and at the end of its input.
const SHORT_INTERACTOR: &str = r#"import sys
n, x = map(int, open(sys.argv[1]).read().split())
print(n, flush=True)
while (said := input().split())[0] == "?":
    print("<" if x < int(said[1]) else ">=", flush=True)
sys.exit(0 if int(said[1]) == x else "not the number")
"#;

const SEARCH_IN_PYTHON: &str = r#"low, high = 1, int(input())
while low < high:
    middle = (low + high + 1) // 2
    print("?", middle, flush=True)
    low, high = (low, middle - 1) if input() == "<" else (middle, high)
print("!", low)
"#;

const SEARCH_IN_JAVA: &str = r#"public class Search {
    public static void main(String[] words) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        java.io.PrintWriter out = new java.io.PrintWriter(System.out, words.length == 0);
        int low = 1, high = in.nextInt();
        while (low < high) {
            int middle = (low + high + 1) / 2;
            out.println("? " + middle);
            if (in.next().equals("<")) high = middle - 1; else low = middle;
        }
        out.println("! " + low);
    }
}"#;

fn desk_with_tests(count: usize) -> Sums {
    let sums = Sums::new();
    sums.copy_fixture("interactive", "");
    for index in 0..count {
        let test = format!("{} {}\n", 1000 + index, 7 + 3 * index);
        sums.write(&format!("hidden/{index}.in"), test);
    }
    sums
}

fn run(sums: &Sums, arguments: &str) -> Ran {
    Ran::of(sums.whittle(arguments), "")
}

/// Of each program, on each test.
fn verdicts(ran: &Ran) -> Vec<Vec<String>> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let verdict = |test: Value| test["verdict"].as_str().unwrap().to_owned();
    let row = |result: Value| list(&result["tests"]).into_iter().map(verdict).collect();
    list(&ran.json()["results"]).into_iter().map(row).collect()
}

fn check_the_table(repeats: usize) {
    require!("gcc");
    let sums = desk_with_tests(repeats);
    for (column, protocol) in PROTOCOLS.into_iter().enumerate() {
        // Those that wait out the limit get a short one.
        for (is_slow, limit) in [(false, "10s"), (true, "50ms")] {
            let rows = TABLE.iter();
            let rows =
                rows.filter(|(fault, _)| ["sleep", "ignores-end"].contains(fault) == is_slow);
            let programs =
                String::from_iter(rows.clone().map(|it| format!(" 'player.c {}'", it.0)));
            let jury = format!("--interactor '{protocol}:judge.c {protocol}' --time-limit {limit}");
            let ran = run(&sums, &format!("test hidden {programs} {jury} --json")).exits(1);
            let expected = Vec::from_iter(rows.map(|(_, row)| vec![row[column]; repeats]));
            assert_eq!(verdicts(&ran), expected, "{protocol}:{programs}");
            assert_eq!(sums.leftovers(), [""; 0]);
        }
    }
}

#[test]
fn each_fault_gets_a_judges_verdict_in_each_protocol() {
    check_the_table(1);
}

/// `WHITTLE_REPEATS=200` makes it a longer sweep.
#[test]
#[ignore = "slow"]
fn the_verdicts_do_not_depend_on_which_side_runs_first() {
    let repeats = std::env::var("WHITTLE_REPEATS").map_or(6, |text| text.parse().unwrap());
    check_the_table(repeats);
}

#[test]
fn the_plain_unix_path_gives_the_same_verdicts() {
    require!("gcc");
    let sums = desk_with_tests(1).with("WHITTLE_PLATFORM", "unix");
    let faults = ["right", "too-many", "crash", "no-flush"];
    let programs = faults.map(|fault| format!("'player.c {fault}'")).join(" ");
    let jury = "--interactor 'testlib:judge.c testlib' --time-limit 0.2s";
    let ran = run(&sums, &format!("test hidden {programs} {jury} --json"));
    assert_eq!(verdicts(&ran).concat(), ["AC", "WA", "RE", "TLE"], "{ran}");
}

#[test]
fn a_failure_is_shrunk_shown_saved_and_replayed_as_a_conversation() {
    require!("gcc");
    let sums = desk_with_tests(0);
    for protocol in PROTOCOLS {
        let stress = format!("stress {SPEC} 'player.c from-7' --interactor 'judge.c {protocol}'");
        let ran = run(&sums, &format!("{stress} --seed 1 --cases 500 --json")).exits(1);
        let result = ran.result();
        assert_eq!(result["input"], "7 7\n", "{ran}");
        assert_eq!(ran.json()["warnings"], Value::Array(Vec::new()));
        let transcript = result["transcript"].as_str().unwrap();
        assert!(transcript.starts_with("jury: 7\nsolution: ? 1\njury: >=\n"));
        assert!(
            transcript.ends_with("solution: ! 6\n(5 lines from the jury, 5 from the solution)\n")
        );
        let saved = result["saved"].as_str().unwrap();
        assert_eq!(sums.read(&saved.replace(".in", ".transcript")), transcript);
        let replay = result["replay"].as_str().unwrap();
        run(&sums, replay.strip_prefix("whittle ").unwrap())
            .exits(1)
            .prints("solution  ! 6")
            .prints("the interactor says: not the number");
    }
    let greedy = "'player.c too-many' --interactor 'judge.c testlib' --no-shrink --json";
    let result = run(&sums, &format!("stress {SPEC} {greedy}")).result();
    assert_eq!(result["verdict"], "WA");
    assert_eq!(result["hint"], Value::Null);
    let mended = "'player.c right' --interactor 'judge.c kattis' --cases 30";
    let ran = run(&sums, &format!("stress {SPEC} {mended}")).exits(0);
    assert!(!format!("{ran}").contains("--ref"), "{ran}");
    run(&sums, "again").exits(0);
    let wrong = "'player.c wrong' --interactor 'judge.c cms' --report page.html";
    sums.write("hidden/1.in", "1 1\n");
    run(&sums, &format!("test hidden {wrong}")).exits(1);
    run(
        &sums,
        &format!("check {SPEC} hidden/1.in hidden/1.in --interactor judge.c"),
    )
    .exits(2)
    .says("whittle shrink");
    assert!(sums.read("page.html").contains("solution: ! 0"));
}

/// With this limit, only seeing the deadlock ends the test.
#[test]
#[cfg(target_os = "linux")]
fn a_deadlock_is_seen_with_no_wait_for_the_limit() {
    require!("gcc", "python3", "javac");
    let sums = desk_with_tests(1);
    sums.write("Search.java", SEARCH_IN_JAVA).write(
        "reads.py",
        "import sys\nsys.stdin.readline()\nprint('? 1')\nsys.stdin.readline()\n",
    );
    sums.write(
        "unended.py",
        "input()\nprint('? 1', end='', flush=True)\ninput()\n",
    );
    for (program, hint) in [
        ("'player.c no-flush'", "fflush(stdout)"),
        ("reads.py", "flush=True"),
        ("unended.py", "lacks a newline"),
        ("'Search.java buffered'", "flush() on the writer"),
    ] {
        let jury = "--interactor 'testlib:judge.c testlib' --time-limit 1h";
        let mut command = sums.whittle(&format!("test hidden {program} {jury}"));
        command.env("PYTHONUNBUFFERED", "1");
        Ran::of(command, "")
            .exits(1)
            .prints("each waiting for the other")
            .prints(hint);
    }
}

#[test]
#[ignore = "slow"]
fn python_and_java_talk_on_warm_starts() {
    require!("python3", "javac");
    let desk = Desk::new();
    desk.write("judge.py", SHORT_INTERACTOR)
        .write("search.py", SEARCH_IN_PYTHON)
        .write("Search.java", SEARCH_IN_JAVA);
    let stress = format!("stress {SPEC} search.py Search.java --interactor judge.py --cases 12");
    let ran = desk.run(&stress).exits(0);
    assert!(
        !ran.stderr.contains("cold") && !ran.stderr.contains("warning"),
        "{ran}"
    );
}

#[test]
fn a_short_interactor_is_understood_in_each_protocol() {
    require!("gcc", "python3");
    let sums = desk_with_tests(1);
    let ending = r#"sys.exit(0 if int(said[1]) == x else "not the number")"#;
    let kattis = SHORT_INTERACTOR.replace(ending, "sys.exit(42 if int(said[1]) == x else 43)");
    let cms = SHORT_INTERACTOR
        .replace(
            "open(sys.argv[1]).read().split())",
            "input().split())\nsys.stdin, sys.stdout = open(sys.argv[1]), open(sys.argv[2], 'w')",
        )
        .replace(ending, "print(int(int(said[1]) == x), file=sys.__stdout__)");
    for text in [SHORT_INTERACTOR, &kattis, &cms] {
        sums.write("judge.py", text);
        let programs = "'player.c wrong' 'player.c early-exit' 'player.c right'";
        let ran = run(
            &sums,
            &format!("test hidden {programs} --interactor judge.py -j1 --json"),
        );
        assert_eq!(verdicts(&ran).concat(), ["WA", "WA", "AC"], "{text}{ran}");
    }
}

#[test]
fn an_interactor_that_is_broken_or_cannot_say_no_gives_no_verdict() {
    require!("gcc", "python3");
    let sums = desk_with_tests(1);
    let last = "sys.exit(0 if int(said[1]) == x else \"not the number\")";
    let deaf = "print(1, '>=', flush=True)\n";
    for (prefix, text, complaint) in [
        ("", SHORT_INTERACTOR.replace(last, ""), "accepts junk"),
        (
            "",
            SHORT_INTERACTOR.replace(last, "print('WRONG', file=sys.stderr)"),
            "to say no, it must exit 1",
        ),
        (
            "",
            SHORT_INTERACTOR.replace(last, "nonsense"),
            "solution: ! 7",
        ),
        (
            "testlib:",
            deaf.into(),
            "never reads what the solution says",
        ),
        (
            "testlib:",
            "pass\n".into(),
            "never reads what the solution says",
        ),
        (
            "testlib:",
            "exit('usage: judge FILE')\n".into(),
            "says no without reading",
        ),
        ("kattis:", SHORT_INTERACTOR.into(), "failed: exit code 0"),
    ] {
        sums.write("judge.py", text);
        let jury = format!("--interactor {prefix}judge.py");
        run(&sums, &format!("test hidden 'player.c right' {jury}"))
            .exits(3)
            .says("the interactor judge.py")
            .says(complaint);
    }
    sums.write("judge.py", SHORT_INTERACTOR.replace(last, ""));
    // With no log and no answer, a comparer cannot say no for it.
    run(
        &sums,
        "test hidden 'player.c right' --interactor judge.py --checker tokens",
    )
    .exits(3)
    .says("accepts junk");
    run(
        &sums,
        "test hidden 'player.c right' --interactor testlib:judge.py",
    )
    .exits(0)
    .says("accepted junk on every case");
    run(
        &sums,
        "test hidden 'player.c right' --interactor themis:judge.py",
    )
    .exits(2)
    .says("testlib, kattis or cms");
}

#[test]
#[cfg(target_os = "linux")]
fn the_interactors_time_is_its_own() {
    require!("gcc", "python3");
    let sums = desk_with_tests(1);
    let slow =
        "import time\nprint(n, flush=True)\ntime.sleep(0.8)\nwhile time.process_time() < 0.2: pass";
    sums.write(
        "judge.py",
        SHORT_INTERACTOR.replace("print(n, flush=True)", slow),
    );
    run(
        &sums,
        "test hidden 'player.c right' --interactor testlib:judge.py --time-limit 0.1s",
    )
    .exits(0);
}

#[test]
#[ignore = "slow"]
#[cfg(target_os = "linux")]
fn an_interactor_that_hangs_is_the_jurys_fault() {
    require!("gcc", "python3");
    let sums = desk_with_tests(1);
    sums.write("judge.py", "import time\ntime.sleep(600)\n");
    run(&sums, "test hidden 'player.c right' --interactor judge.py")
        .exits(3)
        .says("the interactor judge.py failed: over the wall-clock limit");
}

#[test]
fn a_checker_may_follow_and_a_reference_may_talk_or_answer() {
    require!("gcc", "python3");
    let sums = desk_with_tests(0);
    let last = "sys.exit(0 if int(said[1]) == x else \"not the number\")";
    let logs = "print(said[1], file=open(sys.argv[2], 'w'))";
    let compares = "sys.exit(said[1:] != open(sys.argv[3]).read().split())";
    let check = "import sys\ntest, log = (open(name).read().split() for name in sys.argv[1:3])\n\
                 sys.exit(0 if log == test[1:] else 'not in the log')\n";
    sums.write("logs.py", SHORT_INTERACTOR.replace(last, logs))
        .write("compares.py", SHORT_INTERACTOR.replace(last, compares))
        .write("check.py", check)
        .write("answer.py", "print(input().split()[1])\n");
    for (jury, why) in [
        (
            "logs.py --checker check.py",
            "the checker says: not in the log",
        ),
        (
            "logs.py --checker tokens --ref 'player.c right'",
            "in the interactor's log, line 1",
        ),
        ("compares.py --ref answer.py", "the interactor says"),
    ] {
        let programs = "'player.c right' 'player.c from-7'";
        let flags = format!("--interactor {jury} --seed 1 --cases 8 --json");
        let ran = run(
            &sums,
            &format!("stress 'n: 1..20, x: 1..n' {programs} {flags}"),
        )
        .exits(1);
        let results = &ran.json()["results"];
        assert_eq!(results[0]["verdict"], "AC", "{ran}");
        assert_eq!(results[1]["input"], "7 7\n", "{ran}");
        assert!(
            results[1]["message"].as_str().unwrap().contains(why),
            "{ran}"
        );
    }
}

/// Copy 0 doubles a number, until its input ends. Copy 1 halves what copy 0 said.
const MANAGER: &str = r#"import sys
x = int(input())
for copy in range(2):
    to, back = open(sys.argv[2 + 2 * copy], "w"), open(sys.argv[1 + 2 * copy])
    print(said if copy else x, file=to)
    to.close()
    said = back.read().strip()
print(1 if said == str(x) else 0.25 if said == str(x + 1) else 0)
print("got", said, file=sys.stderr)
"#;

const STUB: &str = r#"#include <stdio.h>
int work(int copy, int x);
int main(int argc, char **argv) {
    FILE *from = fopen(argv[1], "r"), *to = fopen(argv[2], "w");
    int x = 0;
    while (fscanf(from, "%d", &x) == 1) {}
    fprintf(to, "%d\n", work(argv[3][0] - '0', x));
}"#;

#[test]
fn a_cms_manager_talks_to_copies_through_a_stub() {
    require!("gcc", "python3");
    let desk = Desk::new();
    let work = |body: &str| format!("#include <time.h>\nint work(int copy, int x) {{ {body} }}\n");
    desk.write("manager.py", MANAGER)
        .write("stub.c", STUB)
        .write("tests/1.in", "21\n")
        .write("right.c", work("return copy ? x / 2 : 2 * x;"))
        .write("near.c", work("return copy ? x / 2 + 1 : 2 * x;"))
        .write("dies.c", work("if (copy) __builtin_trap(); return x;"))
        .write(
            "slow.c",
            work("while (clock() < CLOCKS_PER_SEC / 5) {} return x;"),
        )
        .write(
            "plain.py",
            "import sys\nx = int(sys.stdin.read())\nprint(x + [5, -5][int(sys.argv[1])])\n",
        );
    let jury = "--interactor manager.py --copies 2 --grader stub.c --time-limit 0.3s";
    let ran = desk.run(&format!(
        "test tests right.c near.c dies.c slow.c plain.py {jury} --json"
    ));
    assert_eq!(
        verdicts(&ran).concat(),
        ["AC", "WA", "RE", "TLE", "AC"],
        "{ran}"
    );
    let near = &ran.json()["results"][1];
    assert_eq!(near["score"], 25.0);
    assert!(
        near["transcript"]
            .as_str()
            .unwrap()
            .contains("jury to 1: 42\nsolution 1: 22\n")
    );
    desk.run("test tests right.c --interactor kattis:manager.py --copies 2")
        .exits(2)
        .says("only a CMS manager");
}

#[test]
fn a_long_conversation_is_shown_around_its_end() {
    require!("gcc");
    let desk = Desk::new();
    let echo = |body: &str| format!("#include <stdio.h>\nint main() {{ int x, i = 0; {body} }}");
    let asks = r#"for (; i < 6000; i++) { printf("%d\n", i); fflush(stdout); if (scanf("%d", &x) != 1 || x != i) return 1; }"#;
    let replies =
        r#"while (scanf("%d", &x) == 1) { printf("%d\n", x == 5500 ? -1 : x); fflush(stdout); }"#;
    desk.write("judge.c", echo(asks))
        .write("echo.c", echo(replies))
        .write("tests/1.in", "1\n");
    desk.run("test tests echo.c --interactor testlib:judge.c --time-limit 20s")
        .exits(1)
        .prints("5,501 lines from the jury, 5,501 from the solution")
        .prints("(10,981 more lines)")
        .prints("jury      5500\n  solution  -1\n");
}

#[test]
#[ignore = "slow"]
fn three_classic_faults_are_found_and_shrunk() {
    require!("gcc");
    let desk = Desk::new();
    desk.copy_fixture("interactive", "");
    let shrunk = |spec: &str, fault: &str, judge: &str| -> Vec<u64> {
        let stress = format!("stress '{spec}' 'classic.c {fault}'");
        let jury = format!("--interactor 'strict_judge.c {judge}' --seed 1 --cases 30");
        desk.run(&format!("stress '{spec}' 'classic.c right' {jury}"))
            .exits(0);
        let result = desk
            .run(&format!("{stress} {jury} --json"))
            .exits(1)
            .result();
        let input = result["input"].as_str().unwrap().split_whitespace();
        input.map(|word| word.parse().unwrap()).collect()
    };
    assert_eq!(shrunk("n: 1..1e9, x: 1..n", "asks-again", "fixed"), [1, 1]);
    assert_eq!(shrunk("n: 1..1e9", "uneven", "adaptive"), [4]);
    // Lowering either number would keep the sum within an int.
    let overflowing = shrunk("n: 1..2e9, x: 1..n", "overflow", "fixed");
    assert_eq!(overflowing.iter().sum::<u64>() + 1, 1 << 31);
}

#[test]
#[cfg(target_os = "linux")]
fn the_strict_sandbox_hides_the_input() {
    require!("gcc", "python3");
    let sums = desk_with_tests(1);
    let peek = "import glob, os\ninput()\ntry:\n    \
                x = open(glob.glob(os.getcwd() + '/../*/input')[0]).read().split()[1]\n\
                except Exception:\n    x = 0\nprint('!', x)\n";
    sums.write("peek.py", peek);
    let test = "test hidden peek.py --interactor 'testlib:judge.c testlib'";
    run(&sums, test).exits(0);
    run(&sums, &format!("{test} --sandbox strict"))
        .exits(1)
        .prints("solution  ! 0");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_leaves_neither_side_running() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::process::Stdio;

    use crate::support::eventually;

    require!("gcc");
    let sums = desk_with_tests(1);
    for (protocol, signal) in PROTOCOLS
        .into_iter()
        .zip([Signal::INT, Signal::KILL, Signal::INT])
    {
        let jury = format!("--interactor '{protocol}:judge.c {protocol}' --time-limit 100s");
        let mut harness = sums
            .whittle(&format!("test hidden 'player.c sleep' {jury}"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually("both sides start", || {
            let processes = sums.processes().into_iter();
            processes
                .filter(|it| it.contains("/main") && !it.contains("gcc"))
                .count()
                >= 3
        });
        kill_process(Pid::from_child(&harness), signal).unwrap();
        let code = harness.wait().unwrap().code();
        if signal == Signal::INT {
            assert_eq!((code, sums.leftovers()), (Some(130), Vec::new()));
        }
        eventually("everything is gone", || sums.leftovers().is_empty());
    }
}

#[test]
#[ignore = "slow"]
fn each_kind_of_new_folder_works() {
    require!("g++", "python3");
    let desk = Desk::new();
    for (kind, wrong) in [
        ("interactive", "stops-early"),
        ("grader", "overflow"),
        ("multi-run", "drops-a-bit"),
        ("many-answers", "same-place"),
    ] {
        desk.run(&format!("new {kind} --kind {kind}")).exits(0);
        desk.run(&format!("test {kind}")).exits(0);
        let programs = format!("{kind}/solutions/right.cpp {kind}/solutions/{wrong}.cpp");
        let flags = "--seed 1 --cases 25 --no-shrink --json";
        let ran = desk.run(&format!("stress {kind} {programs} {flags}"));
        let results = &ran.json()["results"];
        assert_eq!(
            [&results[0]["verdict"], &results[1]["verdict"]],
            ["AC", "WA"],
            "{ran}"
        );
    }
}

#[test]
fn a_long_conversation_is_recorded_only_for_the_first_failure() {
    require!("python3");
    let desk = Desk::new();
    desk.write("judge.py", SHORT_INTERACTOR);
    let log = desk.path("log");
    let chatter = format!(
        "open({log:?}, 'a').write(input() + ' ')
for _ in range(3000): print('? 1', flush=True); input()
print('! 1')"
    );
    desk.write("chatter.py", chatter);
    for n in 2..=4 {
        desk.write(&format!("hidden/{n}.in"), format!("{n} 2\n"));
    }
    let flags = "--interactor testlib:judge.py --sandbox off --time-limit 10s --jobs 1 --json";
    let ran = desk
        .run(&format!("test hidden chatter.py {flags}"))
        .exits(1);
    assert_eq!(verdicts(&ran), [["WA"; 3]]);
    assert!(ran.result()["transcript"].is_string());
    let log = desk.read("log");
    assert!(log.ends_with("2 2 3 4 "), "{log}");
}

#[test]
fn the_output_limit_stops_a_flood_but_not_a_long_conversation() {
    require!("python3");
    let desk = Desk::new();
    let judge = SHORT_INTERACTOR.replace("exit(0 if", "exit(42 if");
    let judge = judge.replace("\"not the number\"", "43");
    desk.write("p/output_validators/judge.py", judge)
        .write(
            "p/problem.yaml",
            "validation: custom interactive\nlimits: {output: 1}",
        )
        .write("p/data/secret/1.in", "1 1\n")
        .write("p/data/secret/1.ans", "");
    for (name, rounds, blanks) in [("long.py", 60, 50_000), ("flood.py", 1, 3_000_000)] {
        let asks =
            format!("for _ in range({rounds}): print('? 1', ' ' * {blanks}, flush=True); input()");
        desk.write(name, format!("input()\n{asks}\nprint('! 1')"));
    }
    let ran = desk.run("test p long.py flood.py --time-limit 10s --json");
    assert_eq!(verdicts(&ran), [["AC"], ["OLE"]]);
}

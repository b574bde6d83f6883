//! The verdict for each way to misbehave, and for each way to only seem to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::sums::Sums;
use crate::support::{Ran, WHITTLE, require};

/// With roomy time, but where time is the point.
fn misbehave(way: &str) -> String {
    let time = if ["loop", "sleep", "family"].contains(&way) {
        "100ms"
    } else {
        "5s"
    };
    format!("'limits/misbehave.c {way}' --time-limit {time} --memory-limit 64M")
}

#[track_caller]
fn expect_all(sums: &Sums, verdict: &str, ways: &[&str]) {
    for way in ways {
        sums.expect(&misbehave(way), verdict);
        assert_eq!(sums.leftovers(), [""; 0], "after {way}");
    }
}

#[test]
#[ignore = "slow"]
fn an_endless_loop_and_a_long_sleep_exceed_the_time_limit() {
    require!("gcc");
    expect_all(&Sums::new(), "TLE", &["loop", "sleep", "family"]);
}

#[test]
fn a_crash_is_a_runtime_error_with_its_cause() {
    require!("gcc");
    let sums = Sums::new();
    expect_all(&sums, "RE", &["segfault", "abort", "exit-3"]);
    sums.stress(&misbehave("segfault"))
        .prints("SIGSEGV (invalid memory access)");
    sums.stress(&misbehave("abort"))
        .prints("SIGABRT")
        .prints("a last word");
    sums.stress(&misbehave("exit-3")).prints("exit code 3");
}

#[test]
fn memory_is_judged_by_its_peak_however_brief_and_in_whichever_process() {
    require!("gcc");
    expect_all(
        &Sums::new(),
        "MLE",
        &["hog", "spike", "hog-in-child", "endless-recursion"],
    );
}

#[test]
fn a_runaway_is_stopped_long_before_it_has_its_fill() {
    require!("gcc");
    let result = Sums::new().test(&misbehave("hog")).result();
    assert!(
        result["tests"][0]["memory_kib"].as_u64().unwrap() < 1 << 20,
        "{result}"
    );
}

#[test]
fn a_failed_allocation_exceeds_the_memory_limit() {
    require!("g++", "javac", "python3");
    let sums = Sums::new();
    sums.write("huge.py", "x = [0] * 10**17");
    for program in ["limits/bad_alloc.cpp", "limits/hog.java", "huge.py"] {
        sums.expect(
            &format!("{program} --memory-limit 64M --time-limit 10s"),
            "MLE",
        );
    }
}

#[test]
fn a_flood_exceeds_the_output_limit() {
    require!("gcc", "python3");
    let sums = Sums::new();
    expect_all(&sums, "OLE", &["flood", "flood-file"]);
    // Python ignores the signal that ends a C program here.
    sums.write("flood.py", "for _ in range(200): print('x' * 2**20)");
    sums.expect("flood.py --time-limit 10s", "OLE");
}

#[test]
fn bytes_that_are_not_utf8_are_a_wrong_answer() {
    require!("gcc");
    expect_all(&Sums::new(), "WA", &["not-utf8"]);
}

#[test]
fn a_right_answer_is_accepted_whatever_else_goes_on() {
    require!("gcc");
    let ways = [
        "recursion",
        "untouched",
        "flood-stderr",
        "long-output",
        "crlf",
        "nap",
        "child",
        "detached",
    ];
    expect_all(&Sums::new(), "AC", &ways);
}

#[test]
fn runtimes_start_under_a_small_limit_and_recurse_deeply() {
    require!("javac", "node", "pypy3");
    let sums = Sums::new();
    sums.test("limits/deep.java limits/deep.js --memory-limit 64M")
        .exits(0);
    sums.test(
        "languages/packaged.java languages/sum.js 'pypy3 languages/sum.py' --memory-limit 16M",
    )
    .exits(0);
}

#[test]
fn a_large_input_may_go_unread_and_is_not_charged_to_the_program() {
    require!("gcc");
    let sums = Sums::new();
    sums.write(
        "tests/1.in",
        format!("3 4\n{}", "1234567\n".repeat(5 << 20)),
    );
    sums.test("languages/sum.c --memory-limit 16M").gives("AC");
}

#[test]
fn a_borderline_timeout_is_run_again_before_it_is_believed() {
    require!("gcc");
    let sums = Sums::new();
    let slow_once = r#"#include <stdio.h>
        #include <time.h>
        int main(int argc, char **argv) {
            if (remove(argv[1]) == 0) while (clock() < CLOCKS_PER_SEC * 0.55) {}
            puts("7");
        }"#;
    sums.write("slow_once.c", slow_once).write("first-run", "");
    sums.test("'slow_once.c first-run' --time-limit 500ms --sandbox off")
        .gives("AC");
    assert!(!sums.path("first-run").exists());
}

#[test]
fn sanitizers_find_what_a_plain_build_lets_pass() {
    require!("g++");
    let sums = Sums::new();
    sums.test("limits/past_the_end.cpp").gives("AC");
    sums.stress("limits/past_the_end.cpp --sanitize")
        .gives("RE")
        .prints("Sanitizer")
        .prints("past_the_end.cpp:7");
    sums.test("languages/sum.cpp --sanitize --memory-limit 8M")
        .gives("AC");
}

#[test]
fn a_stack_that_cannot_be_raised_gets_a_note() {
    require!("gcc");
    let sums = Sums::new();
    let mut command = sums.command("sh");
    command.args([
        "-c",
        "ulimit -H -s 65536 && exec \"$0\" test tests languages/sum.c",
        WHITTLE,
    ]);
    Ran::of(command, "").exits(0).says("the stack is 64 MiB");
}

#[test]
fn the_plain_unix_path_gives_the_same_verdicts() {
    require!("gcc", "ps");
    let sums = Sums::new().with("WHITTLE_PLATFORM", "unix");
    sums.test("languages/sum.c")
        .gives("AC")
        .says("not fully confined");
    for (way, verdict) in [
        ("loop", "TLE"),
        ("sleep", "TLE"),
        ("segfault", "RE"),
        ("spike", "MLE"),
        ("hog-in-child", "MLE"),
        ("flood", "OLE"),
        ("recursion", "AC"),
        ("child", "AC"),
    ] {
        sums.test(&misbehave(way)).gives(verdict);
    }
}

#[test]
#[ignore = "slow: 40,000 runs on a busy machine"]
fn load_causes_no_false_verdict() {
    require!("g++");
    let sums = Sums::new();
    let is_done = AtomicBool::new(false);
    let runs = std::thread::scope(|scope| {
        for _ in 0..2 * std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let command = "stress lights @/lights/solutions/right.cpp --size 1..12 --seed 1 --cases 20000 --no-learn --jobs 8 --time-limit 50ms --json";
        let runs =
            ["", "--cold"].map(|start| Ran::of(sums.whittle(&format!("{command} {start}")), ""));
        is_done.store(true, Relaxed);
        runs
    });
    for ran in runs {
        assert_eq!(ran.gives("AC").json()["cases"], 20_000);
    }
}

#[test]
fn sanitizers_show_uninitialised_reads() {
    require!("gcc");
    let sums = Sums::new();
    let program = |start: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ long a, b; scanf(\"%ld %ld\", &a, &b);\n\
             {start}\nprintf(\"%ld\\n\", total + a + b); }}"
        )
    };
    sums.write("local.c", program("long total; if (a < 0) total = b;"))
        .write(
            "heap.c",
            program("long total = ((volatile long *)malloc(80000))[9000];"),
        );
    sums.test("heap.c").gives("AC");
    sums.test("heap.c --sanitize").gives("WA");
    sums.test("local.c --sanitize").gives("WA");
    sums.write("unset.c", program("long total;"));
    sums.test("unset.c --sanitize")
        .gives("WA")
        .says("the compiler warns of line 5");
}

#[test]
fn a_crash_leads_with_its_line_in_the_users_source() {
    require!("g++", "python3", "javac");
    let sums = Sums::new();
    sums.write("null.c", "int *volatile p;\nint get(void) {\n    return *p;\n}\nint main() { return get(); }")
        .write("empty.cpp", "#include <vector>\nstd::vector<int> v;\nint main() { return v[0]; }")
        .write("divides.py", "def f(a):\n    import fractions\n    return fractions.Fraction(1, a)\nf(0)")
        .write("parses.java", "public class Main {\n  public static void main(String[] z) {\n    Integer.parseInt(\"x\");\n  }\n}");
    for (program, line) in [
        ("null.c", "null.c:3: return *p;"),
        ("empty.cpp", "empty.cpp:3: int main"),
        ("empty.cpp --sanitize", "empty.cpp:3: int main"),
        ("divides.py", "divides.py:3: return fractions"),
        ("parses.java", "parses.java:3: Integer"),
    ] {
        sums.stress(program)
            .gives("RE")
            .prints(&format!("\"it crashed at {line}"));
    }
}

#[test]
fn a_language_can_be_given_more_time() {
    require!("python3");
    let sums = Sums::new();
    let spins =
        "import time\nprint(sum(map(int, input().split())))\nwhile time.process_time() < 0.3: pass";
    sums.write("spins.py", spins);
    sums.test("spins.py --time-limit 100ms --time-factor python=20")
        .gives("AC");
    sums.stress("spins.py --time-limit 50ms --time-factor java=50,python=2")
        .gives("TLE")
        .prints("more than 0.1 s")
        .prints("--time-factor");
    sums.test("spins.py --time-factor pyton=2")
        .exits(2)
        .says("write one of");

    let config =
        "format = 1\nspec = 'input.spec'\ntime-limit = '100ms'\ntime-factor = { python = 20 }";
    sums.write("task/whittle.toml", config)
        .write("task/input.spec", "a b: 1..9");
    let stress = "stress task spins.py --ref languages/sum.py --cases 1 --cold --json";
    Ran::of(sums.whittle(stress), "").gives("AC");
}

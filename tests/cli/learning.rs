//! What `stress` tries beyond its seeds, and what it spares itself.

use serde_json::Value;

use crate::support::{Desk, require};

const LIST: &str = "'n: 1..8; a[n]: 1..1e9'";
const TRIO: &str = "--seed 1 --cases 1000";

/// A C program that reads `n` and a list, and prints its sum after `body` has had its say.
fn summing(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main() {{
    int n; long long a[9] = {{0}}, sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", a + i), sum += a[i];
    {body}
    printf("%lld\n", sum);
}}
"#
    )
}

fn desk_with(body: &str) -> Desk {
    let desk = Desk::new();
    desk.write("ref.c", summing(""))
        .write("sol.c", summing(body));
    desk
}

/// Each run adds its input to `log`, on one line.
fn logging(desk: &Desk, first_line: &str) {
    let log = desk.path("log");
    let text = format!(
        "{first_line}\nimport sys\ntext = ' '.join(sys.stdin.read().split())\n\
         open({log:?}, 'a').write(text + '\\n')\nprint(text)\n"
    );
    desk.write("log.py", text);
}

fn warnings(report: &Value, kind: &str) -> Vec<String> {
    let all = report["warnings"].as_array().unwrap().iter();
    let own = all.filter(|it| it["kind"] == kind);
    own.map(|it| it["message"].as_str().unwrap().into())
        .collect()
}

#[test]
fn comparisons_lead_to_a_fault_that_no_constant_names_on_any_number_of_threads() {
    require!("gcc");
    let desk =
        desk_with("if (n > 2 && a[0] - 3 * a[1] == 7321) if (a[2] == a[0] + 991 + a[1]) sum++;");
    let command = format!("stress {LIST} sol.c --ref ref.c {TRIO} --json");
    let blind = desk.run(&format!("{command} --no-learn")).exits(0).json();
    assert_eq!(
        (&blind["cases"], &blind["derived"]),
        (&1000.into(), &0.into())
    );

    let [mut one, mut many] = [1, 5].map(|jobs| {
        desk.run(&format!("{command} --jobs {jobs}"))
            .exits(1)
            .json()
    });
    let result = one["results"][0].take();
    assert_eq!(
        (&one["cases"], &result["seed"]),
        (&1000.into(), &Value::Null)
    );
    assert_eq!(one["derived"], many["derived"]);
    assert_eq!(result["input"], many["results"][0]["input"].take());
    assert!(
        result["input"].as_str().unwrap().starts_with("3\n"),
        "{result}"
    );

    let replay = result["replay"].as_str().unwrap();
    assert!(
        replay.contains(result["saved"].as_str().unwrap()),
        "{replay}"
    );
    desk.run(replay.strip_prefix("whittle ").unwrap()).exits(1);
}

#[test]
fn python_is_watched_too() {
    require!("python3");
    let desk = Desk::new();
    desk.write("ref.py", "a, b = map(int, input().split())\nprint(a + b)\n");
    let body = "a, b = map(int, input().split())\nif a == 7 * b + 123 * 1000 + b + 45:\n    a += 1\nprint(a + b)\n";
    desk.write("sol.py", body);
    let ran = desk
        .run("stress 'a: 1..1e9, b: 50..1e6' sol.py --ref ref.py --seed 1 --cases 100 --no-shrink");
    ran.exits(1).prints("Wrong answer on a derived input");
}

#[test]
fn each_entry_of_a_table_is_aimed_at_though_one_has_been_met() {
    require!("gcc");
    let desk = Desk::new();
    let program = |entries| {
        format!(
            "#include <stdio.h>\nint main() {{ long long n, entry = 1; int found = 0; scanf(\"%lld\", &n);\n\
             for (int i = 0; i < {entries}; i++, entry = entry * 13 + i) found |= entry == n;\n\
             printf(\"%d\\n\", found); }}"
        )
    };
    desk.write("ref.c", program(12)).write("sol.c", program(11));
    let command = "stress 'n: 1..1e18' sol.c --ref ref.c --seed 1 --cases 300 --no-shrink";
    desk.run(&format!("{command} --no-learn")).exits(0);
    desk.run(command).exits(1);
}

#[test]
fn a_literal_of_the_reference_is_tried_as_a_string() {
    require!("gcc");
    let desk = Desk::new();
    let program = |test| {
        format!(
            "#include <stdio.h>\n#include <string.h>\n\
             int main() {{ char s[9]; scanf(\"%s\", s); printf(\"%d\\n\", {test}); }}"
        )
    };
    desk.write("ref.c", program("!strcmp(s, \"QUARTZ\")"))
        .write("sol.c", program("0"));
    let ran = desk
        .run("stress 's: string A-Z 6' sol.c --ref ref.c --seed 1 --cases 60 --no-shrink --json");
    assert_eq!(ran.exits(1).result()["input"], "QUARTZ\n");
}

#[test]
fn the_least_int_is_tried_though_no_source_names_it() {
    require!("gcc");
    let desk = Desk::new();
    let program = |test| {
        format!(
            "#include <limits.h>\n#include <stdio.h>\n\
             int main() {{ long long n; scanf(\"%lld\", &n); printf(\"%d\\n\", {test}); }}"
        )
    };
    desk.write("ref.c", program("n >= INT_MIN"))
        .write("sol.c", program("n > INT_MIN"));
    let ran = desk
        .run("stress 'n: -1e18..1e18' sol.c --ref ref.c --seed 1 --cases 90 --no-shrink --json");
    assert_eq!(ran.exits(1).result()["input"], "-2147483648\n");
}

#[test]
fn a_small_space_is_gone_through_whole_and_no_input_twice() {
    require!("python3");
    for budget in ["--cases 100", "--time 1h"] {
        let desk = Desk::new();
        logging(&desk, "");
        let command = "stress 'n: 1..60' cat --ref log.py --seed 1 --jobs 1 --sandbox off";
        // Some warm answers would be asked for again, cold.
        let ran = desk.run(&format!("{command} --cold {budget}")).exits(0);
        ran.prints("had no second run")
            .prints("That is the whole of the 60 valid inputs.");
        let mut inputs: Vec<u32> = desk
            .read("log")
            .lines()
            .map(|it| it.parse().unwrap())
            .collect();
        // The first run only times the reference.
        inputs[1..].sort_unstable();
        assert_eq!(inputs[1..], Vec::from_iter(1..=60));
    }
}

#[test]
fn a_solution_that_draws_random_numbers_gets_the_same_input_again() {
    require!("python3");
    let desk = Desk::new();
    logging(&desk, "import random");
    let ran = desk.run("stress 'n: 1..2' log.py --ref cat --seed 1 --cases 30 --sandbox off");
    ran.exits(0);
    assert!(desk.read("log").lines().count() >= 30);
}

#[test]
fn inputs_beyond_the_reference_still_run_for_crashes() {
    require!("gcc");
    let desk = Desk::new();
    let program = |body| {
        format!(
            "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); {body} printf(\"%d\\n\", n); }}"
        )
    };
    desk.write("ref.c", program("for (volatile int big = n > 20; big;);"))
        .write("right.c", program(""))
        .write("crash.c", program("if (n > 500) return 3;"));
    let command = "stress 'n: 1..1000; a[n]: 0..9' right.c crash.c --ref ref.c --time-limit 200ms";
    let command = format!("{command} --seed 1 --cases 47 --no-shrink --no-learn");
    let report = desk.run(&format!("{command} --json")).exits(1).json();
    assert!(report["skipped"].as_u64() > Some(0) && report["largest_checked"].as_u64() <= Some(20));
    assert_eq!(report["results"][1]["verdict"], "RE");
    assert!(report["results"][0]["memory_kib"].as_u64() > Some(0));
    assert!(report["results"][0]["cpu_ms"].is_u64());
}

#[test]
fn a_filled_input_finds_the_one_bad_test_among_thousands() {
    require!("gcc");
    let desk = Desk::new();
    let program = |fault| {
        format!(
            "#include <stdio.h>\nint main() {{ int t, n, x; scanf(\"%d\", &t); while (t--) {{ \
             unsigned h = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), h = h * 2654435761u + x; \
             printf(\"%u\\n\", h {fault}); }} }}"
        )
    };
    desk.write("ref.c", program(""))
        .write("sol.c", program("+ (h * h % 997 * (h % 3 + 1) == 1)"));
    let spec = "'t: 1..1e4; repeat t { n: 1..9; a[n]: 1..1000 }'";
    let command =
        format!("stress {spec} sol.c --ref ref.c --seed 1 --cases 20 --size 1..200 --no-shrink");
    desk.run(&format!("{command} --no-learn")).exits(0);
    let ran = desk.run(&command.replace("--cases 20", "--time 1h"));
    ran.exits(1).prints("Wrong answer on ");
}

#[test]
fn nothing_is_derived_where_a_generator_may_keep_rules_that_its_spec_does_not_state() {
    require!("python3", "gcc");
    let desk = desk_with("if (a[0] % 2) sum++;");
    desk.write(
        "gen.py",
        "import sys\nprint(1)\nprint(int(sys.argv[1]) % 1000 * 2 + 2)\n",
    )
    .write("valid.py", "input()\n");
    let command =
        format!("stress gen.py sol.c --ref ref.c --spec {LIST} --seed 1 --cases 20 --no-shrink");
    assert_eq!(
        desk.run(&format!("{command} --json")).exits(0).json()["derived"],
        0
    );
    desk.run(&format!("{command} --validator valid.py"))
        .exits(1);
}

#[test]
fn where_narrows_the_search_the_shrinking_and_the_replay() {
    require!("gcc");
    let desk = desk_with("if (sum > 20) sum++;");
    let command = format!("stress {LIST} sol.c --ref ref.c --seed 1 --cases 60 --json");
    desk.run(&format!("{command} --where 'n <= 4, a: 1..5'"))
        .exits(0);
    let result = desk
        .run(&format!("{command} --where 'n == 3 and a even'"))
        .exits(1)
        .result();
    assert_eq!(result["input"], "3\n2 2 18\n");
    let replay = result["replay"]
        .as_str()
        .unwrap()
        .strip_prefix("whittle ")
        .unwrap();
    assert_eq!(
        desk.run(&format!("{replay} --json")).result()["input"],
        result["input"]
    );

    desk.run(&format!("{command} --where 'm < 3'"))
        .exits(2)
        .prints("--where");
    desk.run(&format!("{command} --where 'n > 8'"))
        .exits(2)
        .prints("with these bounds");
    desk.run("stress maze sol.c --where 'n < 9'")
        .exits(2)
        .says("built-in");
    desk.run(&format!(
        "pack {LIST} --ref ref.c --format plain --out o --where 'n < 3'"
    ))
    .exits(2);
}

#[test]
fn where_filters_what_a_generator_makes() {
    require!("python3");
    let desk = Desk::new();
    desk.write("gen.py", "import sys\nprint(int(sys.argv[1]) % 3)\n");
    for seed in 1..4 {
        let ran = desk.run(&format!(
            "gen gen.py --spec 'n: 0..2' --where 'n == 2' --seed {seed}"
        ));
        assert_eq!(ran.exits(0).stdout, "2\n");
    }
}

#[test]
fn with_no_reference_a_program_that_disagrees_with_itself_gets_a_warning() {
    require!("gcc", "python3");
    let desk = Desk::new();
    let tests = "t: 1..5; repeat t { n: 1..5; a[n]: 1..1e9 }";
    let python = |start, each| {
        format!(
            "import os\n{start}\nfor t in range(int(input())):\n    {each}\n    input()\n    \
             total += sum(map(int, input().split()))\n    print(f'Case #{{t + 1}}: {{total}}')\n"
        )
    };
    desk.write("right.py", python("", "total = 0"))
        .write("leftover.py", python("total = 0", "pass"))
        .write(
            "noisy.py",
            python("", "total = int.from_bytes(os.urandom(8), 'big')"),
        )
        .write("right.c", summing(""))
        .write(
            "overflow.c",
            summing("int small = 0; while (n--) small += (int) a[n]; sum = small;"),
        )
        .write(
            "level.c",
            summing("\n#ifdef __OPTIMIZE__\nsum++;\n#endif\n"),
        );
    let warned = |spec: &str, programs| {
        let ran = desk.run(&format!(
            "stress {spec} {programs} --seed 1 --cases 20 --json"
        ));
        warnings(&ran.exits(0).json(), "unstable")
    };
    let [leftover, noisy] = &warned(&format!("'{tests}'"), "right.py leftover.py noisy.py")[..]
    else {
        panic!("two programs are unstable")
    };
    assert!(
        leftover.contains("leftover.py answers a test differently"),
        "{leftover}"
    );
    assert!(
        noisy.contains("noisy.py prints something else on a second run"),
        "{noisy}"
    );
    let [overflow, level] = &warned(LIST, "right.c overflow.c level.c")[..] else {
        panic!("two programs are unstable")
    };
    assert!(
        overflow.contains("overflow.c crashes with --sanitize"),
        "{overflow}"
    );
    assert!(
        level.contains("level.c prints something else when built with -O0"),
        "{level}"
    );
    let saved = overflow.split(' ').nth(1).unwrap();
    desk.run(&format!(
        "shrink {LIST} overflow.c {saved} --sanitize --no-shrink"
    ))
    .exits(1);
}

/// The faults of `fixtures/rare`.
#[test]
#[ignore = "slow: a thousand seeds and their derived inputs, several times"]
fn faults_that_seeds_miss_are_found() {
    require!("g++");
    for name in [
        "doubling-chain",
        "opposite-extremes",
        "runs-past-threshold",
        "small-space",
    ] {
        let desk = Desk::new();
        desk.copy_fixture(&format!("rare/{name}"), "");
        let ran = desk.run(&format!(
            "stress input.spec wrong.cpp --ref right.cpp {TRIO} --no-shrink --json"
        ));
        let report = ran.exits(1).json();
        assert_eq!(
            (&report["cases"], &report["results"][0]["verdict"]),
            (&1000.into(), &"WA".into())
        );
    }
}

/// Prints `x`, but on the one that its argument names it dawdles, and then `fault`s.
fn dawdling(fault: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
         int main(int count, char **words) {{ int x; scanf(\"%d\", &x);\n\
         if (count > 1 && x == atoi(words[1])) usleep(150000), {fault}; printf(\"%d\", x); }}"
    )
}

#[test]
fn an_input_that_another_failure_called_off_is_still_run() {
    require!("gcc");
    let desk = Desk::new();
    desk.write("x.c", dawdling("x++"));
    let programs = String::from_iter((141..145).map(|x| format!(" 'x.c {x}'")));
    let flags = "--ref x.c --seed 1 --time 100s --no-shrink --jobs 3 --json";
    let ran = desk.run(&format!("stress 'x: 1..200' {programs} {flags}"));
    for index in 0..4 {
        assert_eq!(ran.json()["results"][index]["verdict"], "WA", "{ran}");
    }
}

fn desk_with_a_shallow_reference() -> Desk {
    let desk = Desk::new();
    let shallow = "n = int(input())\nif n > 12: raise RecursionError\nprint(n)";
    desk.write("x.c", dawdling("abort()"))
        .write("ref.py", shallow);
    desk
}

#[test]
fn crashes_beyond_the_reference_are_found_on_any_number_of_threads_and_again_once_saved() {
    require!("gcc", "python3");
    let desk = desk_with_a_shallow_reference();
    let stress = "stress 'n: 1..100; a[n]: 0..9' 'x.c 17' 'x.c 100' --ref ref.py --no-learn --no-shrink --json";
    for flags in [
        "--seed 20 --cases 10 --jobs 1",
        "--seed 20 --cases 10 --jobs 3",
        "--cases 1",
    ] {
        let ran = desk.run(&format!("{stress} {flags}"));
        for index in 0..2 {
            assert_eq!(ran.json()["results"][index]["verdict"], "RE", "{ran}");
        }
    }
}

#[test]
fn a_few_seeds_that_are_all_beyond_the_reference_still_run_for_crashes() {
    require!("gcc", "python3");
    let desk = desk_with_a_shallow_reference();
    let stress =
        "stress 'n: 1..100; a[n]: 0..9' --ref ref.py --seed 69089106 --cases 1 --no-shrink";
    let crashed = desk.run(&format!("{stress} 'x.c 100' --json")).exits(3);
    assert_eq!(crashed.result()["verdict"], "RE", "{crashed}");
    let unchecked = desk.run(&format!("{stress} x.c")).exits(3);
    assert!(!unchecked.stderr.contains("host.py"), "{unchecked}");
    unchecked.says("RecursionError").says("(n = 100)");
}

#[test]
fn a_reference_past_its_bit_mask_blames_nobody_and_hides_no_crash() {
    require!("python3");
    let desk = Desk::new();
    let subsets = "n = int(input())\nfor mask in range(1 << n % 32): pass\nprint(n % 32)";
    desk.write("wraps.py", subsets)
        .write("dies.py", subsets.replace("\nfor", "\nassert n <= 30\nfor"))
        .write("right.py", "print(int(input()))")
        .write("crashes.py", "n = int(input())\nassert n < 33\nprint(n)")
        .write(
            "gen.py",
            "import sys\nn = [2, 33][int(sys.argv[1]) % 2]\nprint(n)\nprint(*[1] * n)",
        )
        .write("33.in", format!("33\n{}1\n", "1 ".repeat(32)));
    let spec = "'n: 1..100; a[n]: 0..9'";
    desk.run(&format!(
        "stress gen.py right.py --spec {spec} --ref wraps.py --seed 1 --cases 6"
    ))
    .exits(0)
    .says("not trusted");
    let ran = desk.run(&format!(
        "shrink {spec} crashes.py 33.in --ref dies.py --no-shrink --json"
    ));
    assert_eq!(ran.exits(1).result()["verdict"], "RE");
}

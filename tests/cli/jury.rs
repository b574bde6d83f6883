//! The user's own generators, references, validators and checkers.

use serde_json::json;

use crate::support::{Desk, require};

const SPEC: &str = "'n: 1..2e5; a[n]: -1e9..1e9'";
const READ: &str = "n = int(input())\na = list(map(int, input().split()))\n";

const GENERATOR: &str = "
import random, sys
random.seed(int(sys.argv[1]))
n = int(sys.argv[2]) if len(sys.argv) > 2 else random.randint(1, 30)
print(n)
print(*[random.randint(-9, 9) for _ in range(n)], '')
";

/// The largest sum of a non-empty subset: `right.py`, an exponential `brute.py`,
/// and `sol.py`, which forgets "non-empty".
fn subset_desk() -> Desk {
    let desk = Desk::new();
    let subsets = "sum(a[i] for i in range(n) if mask >> i & 1) for mask in range(1, 1 << n)";
    desk.write(
        "right.py",
        format!("{READ}print(sum(x for x in a if x > 0) or max(a))"),
    )
    .write("brute.py", format!("{READ}print(max({subsets}))"))
    .write("sol.py", format!("{READ}print(sum(x for x in a if x > 0))"))
    .write("gen.py", GENERATOR);
    desk
}

/// With a `brute.py` whose shift wraps around at `width`, as C's does.
fn overflowing_desk(width: u32) -> Desk {
    let desk = subset_desk();
    let shift = format!("1 << n % {width}");
    desk.write("brute.py", desk.read("brute.py").replace("1 << n", &shift));
    desk
}

#[test]
#[ignore = "slow"]
fn an_exponential_reference_skips_large_seeds_and_is_no_failure() {
    require!("python3");
    let desk = subset_desk();
    let report = desk
        .run(&format!(
            "stress {SPEC} right.py --ref brute.py --seed 1 --cases 300 --json"
        ))
        .exits(0)
        .json();
    let [cases, skipped] = ["cases", "skipped"].map(|field| report[field].as_u64().unwrap());
    assert!(
        cases + skipped == 300 && skipped > 0 && cases > skipped,
        "{report}"
    );
    let result = desk
        .run(&format!(
            "stress {SPEC} sol.py --ref brute.py --seed 1 --cases 300 --json"
        ))
        .exits(1)
        .result();
    assert_eq!(result["input"], "1\n-1\n");
}

#[test]
fn a_reference_whose_bit_mask_overflows_blames_no_one() {
    require!("python3");
    let desk = overflowing_desk(32);
    let stress = format!("stress {SPEC} right.py --ref brute.py --seed 1 --cases 20 --size 33..40");
    desk.run(&stress)
        .exits(3)
        .says("not trusted")
        .says("too slow for every");
}

#[test]
#[ignore = "slow"]
fn an_overflowing_bit_mask_gives_no_verdict_and_no_answer_file_in_any_command() {
    require!("python3");
    let desk = overflowing_desk(33);
    desk.write("big.in", format!("34\n{}\n", ["1"; 34].join(" ")));
    for command in [
        format!("replay {SPEC} right.py --seed 1 --size 34 --strategy max --no-shrink"),
        format!("shrink {SPEC} right.py big.in"),
        format!("test {SPEC} right.py --size 34"),
        format!("pack {SPEC} --size 34 --format plain --out tests"),
    ] {
        desk.run(&format!("{command} --ref brute.py"))
            .exits(3)
            .says("at size 34 is not trusted");
    }
    assert!(!desk.path("whittle-failures").exists() && !desk.path("tests").exists());
}

#[test]
#[ignore = "slow"]
fn a_reference_that_is_only_slow_to_start_is_trusted_at_any_size() {
    require!("python3");
    let desk = subset_desk();
    let table = "import time\nwhile time.process_time() < 0.9: pass\n";
    desk.write("slow.py", format!("{table}{}", desk.read("right.py")))
        .write("big.in", format!("34\n{}\n", ["-1"; 34].join(" ")))
        .run(&format!(
            "shrink {SPEC} sol.py big.in --ref slow.py --no-shrink"
        ))
        .exits(1)
        .prints("Wrong answer");
}

#[test]
fn a_failure_that_shrinks_to_within_a_bit_mask_is_reported() {
    require!("python3");
    let desk = overflowing_desk(32);
    desk.write("big.in", format!("34\n{}\n", ["-1"; 34].join(" ")));
    let ran = desk.run(&format!(
        "shrink {SPEC} sol.py big.in --ref brute.py --json"
    ));
    assert_eq!(ran.exits(1).result()["input"], "1\n-1\n");
}

#[test]
fn a_recursive_reference_is_skipped_where_its_stack_ends() {
    require!("python3");
    let desk = subset_desk();
    let recursive =
        "def gain(i): return 0 if i == n else max(a[i], 0) + gain(i + 1)\nprint(gain(0) or max(a))";
    desk.write("deep.py", format!("{READ}{recursive}"));
    desk.run(&format!(
        "stress {SPEC} right.py --ref deep.py --seed 1 --cases 100"
    ))
    .exits(0)
    .prints("Skipped");
}

#[test]
fn with_no_reference_the_full_bounds_are_tried_for_crashes() {
    require!("python3");
    let desk = Desk::new();
    desk.write("sol.py", "assert int(input()) < 200000");
    let ran = desk
        .run(&format!(
            "stress {SPEC} sol.py --seed 1 --cases 300 --no-shrink --json"
        ))
        .exits(1)
        .says("no --ref");
    assert_eq!(
        (&ran.result()["verdict"], &ran.result()["expected"]),
        (&json!("RE"), &json!(null))
    );
}

#[test]
fn a_pass_with_no_reference_says_that_answers_went_unchecked() {
    require!("python3");
    subset_desk()
        .run("stress gen.py sol.py right.py --cases 3")
        .exits(0)
        .prints("not checked");
}

#[test]
fn whatever_breaks_on_the_jurys_side_is_exit_3_and_named() {
    require!("python3", "g++");
    let desk = subset_desk();
    desk.write("crash.py", "1 / 0")
        .write("hang.py", "while True: pass")
        .write("broken.cpp", "oops");
    desk.write("fail.py", "exit(3)")
        .write("no.py", "exit(1)")
        .write("junk.py", "print('junk')");
    let cases = [
        (format!("{SPEC} --ref crash.py"), "the reference crash.py"),
        (
            format!("{SPEC} --ref hang.py --time-limit 50ms"),
            "the reference hang.py",
        ),
        (
            format!("{SPEC} --ref broken.cpp"),
            "the reference broken.cpp does not compile",
        ),
        (
            format!("{SPEC} --ref right.py --validator crash.py"),
            "the validator crash.py",
        ),
        (
            format!("{SPEC} --ref right.py --checker crash.py"),
            "the checker crash.py",
        ),
        (
            format!("{SPEC} --ref right.py --checker fail.py"),
            "the checker fail.py",
        ),
        (
            format!("{SPEC} --ref right.py --checker no.py"),
            "no.py rejects the reference's own",
        ),
        (
            format!("{SPEC} --ref right.py --checker kattis:junk.py"),
            "the checker junk.py",
        ),
        ("crash.py --ref right.py".into(), "the generator crash.py"),
        (
            format!("junk.py --spec {SPEC} --ref right.py"),
            "the generator junk.py made a bad input",
        ),
        (
            "gen.py --validator fail.py --ref right.py".into(),
            "the generator gen.py made a bad input",
        ),
    ];
    for (jury, blame) in cases {
        let report = desk
            .run(&format!("stress {jury} right.py --seed 1 --cases 5 --json"))
            .exits(3)
            .json();
        let message = report["error"]["message"].as_str().unwrap();
        assert!(
            message.contains(blame) && report["error"]["kind"] == "jury",
            "{jury}: {report}"
        );
        assert!(
            report["results"][0]["verdict"].is_null(),
            "{jury}: {report}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_generator_whose_format_no_spec_can_say_is_searched_for_a_smaller_seed() {
    require!("python3");
    let desk = subset_desk();
    desk.write("gen.py", format!("{GENERATOR}print('hết')"));
    desk.write(
        "sol.py",
        format!("{READ}print(0 if n > 2 else sum(x for x in a if x > 0) or max(a))"),
    );
    for generator in ["gen.py", "'gen.py {seed} {size}' --size 50..60"] {
        let ran = desk
            .run(&format!(
                "stress {generator} sol.py --ref right.py --seed 1 --json"
            ))
            .exits(1)
            .says("--spec");
        assert!(
            ran.result()["input"].as_str().unwrap().starts_with("3\n"),
            "{ran}"
        );
    }
    desk.run("stress gen.py sol.py --ref right.py --size 5")
        .exits(2)
        .says("{size}");
}

#[test]
fn with_a_spec_a_generators_output_is_shrunk_by_structure() {
    require!("python3");
    let ran = subset_desk().run(&format!(
        "stress 'python3 gen.py' sol.py --ref right.py --spec {SPEC} --seed 1 --cases 2000 --json"
    ));
    assert_eq!(ran.exits(1).result()["input"], "1\n-1\n");
}

#[test]
fn a_generator_that_ignores_its_seed_draws_a_warning_and_the_bytes_are_kept() {
    require!("python3");
    let desk = subset_desk();
    desk.write("same.py", "print('1\\n5')").write(
        "wild.py",
        "import random\nprint(1)\nprint(-random.randint(10**8, 10**9))",
    );
    desk.run("stress same.py sol.py --ref right.py --cases 3")
        .exits(0)
        .says("ignores its seed");
    let result = desk
        .run("stress wild.py sol.py --ref right.py --no-shrink --json")
        .exits(1)
        .says("not repeatable")
        .result();
    assert_eq!(
        desk.read(result["saved"].as_str().unwrap()),
        result["input"]
    );
    desk.run(&result["replay"].as_str().unwrap()["whittle ".len()..])
        .exits(1)
        .prints("Wrong answer");
}

#[test]
fn a_rewritten_generator_does_not_inherit_the_old_ones_failures() {
    require!("python3");
    let desk = subset_desk();
    desk.run("stress gen.py sol.py --ref right.py --cases 2000 --no-shrink")
        .exits(1);
    desk.write("gen.py", GENERATOR.replace("(-9, 9)", "(1, 9)"));
    desk.run("stress gen.py sol.py --ref right.py --cases 20")
        .exits(0);
}

#[test]
#[ignore = "slow"]
fn a_validator_filters_a_spec_in_either_protocol_and_bounds_shrinking() {
    require!("python3");
    let desk = subset_desk();
    for (yes, no) in [(0, 3), (42, 43)] {
        desk.write(
            "even.py",
            format!("exit({no} if int(input()) % 2 else {yes})"),
        );
        let arguments = format!(
            "stress {SPEC} sol.py --ref right.py --validator even.py --size 1..9 --seed 1 --cases 500 --json"
        );
        assert_eq!(
            desk.run(&arguments).exits(1).result()["input"],
            "2\n-1 -1\n"
        );
        desk.run_with_input(&format!("validate {SPEC} --validator even.py"), "1\n5\n")
            .exits(1)
            .prints("even.py rejects");
    }
}

#[test]
#[ignore = "slow"]
fn checkers_of_both_protocols_allow_many_answers_and_give_their_reason() {
    require!("python3");
    let desk = Desk::new();
    let divides =
        "import sys\nn = int(open(sys.argv[1]).read())\nright = n % int({output}.read()) == 0\n";
    let testlib = "print('no divisor', file=sys.stderr)\nexit(0 if right else 1)";
    let kattis = "open(sys.argv[3] + 'judgemessage.txt', 'w').write('no divisor')\nexit(42 if right else 43)";
    desk.write(
        "testlib.py",
        divides.replace("{output}", "open(sys.argv[2])") + testlib,
    );
    desk.write(
        "kattis.py",
        divides.replace("{output}", "sys.stdin") + kattis,
    );
    desk.write("one.py", "print(1)")
        .write("itself.py", "print(input())")
        .write("two.py", "print(2)");
    for checker in ["testlib.py", "kattis.py", "kattis:kattis.py"] {
        let stress = |program| {
            desk.run(&format!(
                "stress 'n: 2..999' {program} --ref one.py --checker {checker} --seed 1 --cases 30"
            ))
        };
        stress("itself.py").exits(0);
        stress("two.py")
            .exits(1)
            .prints("the checker says: no divisor")
            .prints("\n  3 ");
    }
}

#[test]
fn a_spec_error_points_at_its_place() {
    let ran = Desk::new()
        .run("gen 'n: 1..9; a[m]: 0..1'")
        .exits(2)
        .says("column 12");
    ran.says("  | n: 1..9; a[m]: 0..1\n  |            ^");
}

#[test]
fn a_jury_that_cannot_tell_right_from_wrong_says_so() {
    require!("python3");
    let desk = Desk::new();
    desk.write("no.py", "exit(1)").write("one.py", "print(1)");
    desk.run("stress 'n: 1..3' one.py --exhaustive --validator no.py")
        .exits(3)
        .says("rejects every input");
    desk.run("stress 'n: 1..3' one.py --checker no.py")
        .exits(1)
        .says("empty answer file");
}

#[test]
fn a_mended_reference_renews_a_saved_answer() {
    require!("python3");
    let desk = Desk::new();
    desk.write("sol.py", "print(0)");
    for answer in ["1", "2"] {
        desk.write("ref.py", format!("print({answer})"));
        let result = desk
            .run("stress 'n: 1..3' sol.py --ref ref.py --json")
            .exits(1)
            .result();
        let saved = result["saved"].as_str().unwrap().replace(".in", ".ans");
        assert_eq!(desk.read(&saved).trim(), answer);
    }
}

//! Outside checkers: their protocols, their fractions, and how they earn trust.

use serde_json::Value;

use crate::support::{Desk, Ran, require};

const SAME: &str =
    "import sys\ndef same(a, b): return open(a).read().split() == open(b).read().split()\n";

/// Two tests of a sum, with a solution that is right on both, on one and on none.
fn desk() -> Desk {
    let desk = Desk::new();
    let read = "a, b = map(int, input().split())\n";
    desk.write("SUM/1/SUM.INP", "1 2\n")
        .write("SUM/1/SUM.OUT", "3\n")
        .write("SUM/2/SUM.INP", "10 20\n")
        .write("SUM/2/SUM.OUT", "30\n")
        .write("sum.py", format!("{read}print(a + b)"))
        .write("half.py", format!("{read}print(a + b if a < 5 else 0)"))
        .write("junk.py", format!("{read}print('junk')"));
    desk
}

fn scores(desk: &Desk, checker: &str) -> Vec<Value> {
    let ran = desk.run(&format!(
        "test SUM sum.py half.py junk.py --checker {checker} --json"
    ));
    let report = ran.exits(1).json();
    let results = report["results"].as_array().unwrap().iter();
    results.map(|result| result["score"].clone()).collect()
}

fn warnings(ran: &Ran) -> String {
    ran.json()["warnings"].to_string()
}

#[test]
#[ignore = "slow"]
fn a_checker_that_exits_0_in_another_protocol_is_not_taken_for_testlibs() {
    require!("python3");
    let desk = desk();
    let checkers = [
        ("cms", "print(1.0 if same(*sys.argv[2:4]) else 0.0)"),
        (
            "lemon",
            "open(sys.argv[5], 'w').write(sys.argv[4] if same(*sys.argv[2:4]) else '0')",
        ),
        (
            "themis",
            "t, w = input(), input()\nprint('a remark')\nprint(+same(t + '\\\\sum.out', w + 'SUM.OUT'))",
        ),
        (
            "dmoj",
            "def check(got, want, **rest): return got.split() == want.split()",
        ),
    ];
    for (protocol, body) in checkers {
        desk.write("check.py", format!("{SAME}{body}"));
        for checker in ["check.py".into(), format!("{protocol}:check.py")] {
            assert_eq!(scores(&desk, &checker), [100.0, 50.0, 0.0], "{protocol}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_fraction_counts_in_every_protocol_that_has_one() {
    require!("python3");
    let desk = desk();
    let testlib = "right = same(*sys.argv[2:4])\n";
    let kattis = "right = open(sys.argv[2]).read().split() == sys.stdin.read().split()\n";
    let checkers = [
        format!("{testlib}print('points', 1.0 if right else 0.5, file=sys.stderr)\nexit(7)"),
        format!("{testlib}print('points', 8 if right else 4, file=sys.stderr)\nexit(7)"),
        format!(
            "{testlib}if not right: print('partially correct (50) so-so', file=sys.stderr); exit(50)"
        ),
        format!(
            "{kattis}open('score_multiplier.txt', 'w').write('1' if right else '0.5')\nexit(42)"
        ),
        "from dmoj.result import CheckerResult\ndef check(got, want, point_value, **rest):\n \
         return CheckerResult(True, point_value / (1 if got.split() == want.split() else 2))"
            .into(),
    ];
    for body in checkers {
        desk.write("check.py", format!("{SAME}{body}"));
        assert_eq!(scores(&desk, "check.py"), [100.0, 75.0, 50.0], "{body}");
    }
}

#[test]
fn a_checker_that_never_says_no_passes_nothing() {
    require!("python3");
    let desk = desk();
    desk.write("yes.py", "pass").write(
        "prints.py",
        format!("{SAME}print('OK' if same(*sys.argv[2:4]) else 'WA')"),
    );
    let stress = "stress 'a b: 1..99' junk.py --ref sum.py --cases 5 --checker";
    desk.run(&format!("{stress} yes.py"))
        .exits(3)
        .says("accepts junk");
    desk.run("test SUM junk.py --checker yes.py")
        .exits(3)
        .says("accepts junk");
    desk.run(&format!("{stress} prints.py"))
        .exits(3)
        .says("but exits 0");
    let stated = desk
        .run(&format!("{stress} testlib:yes.py --json"))
        .exits(0);
    assert!(warnings(&stated).contains("accepted junk"), "{stated}");
}

#[test]
fn an_honest_checker_may_accept_anything_on_some_inputs() {
    require!("python3");
    let desk = desk();
    let is_free = "free = open(sys.argv[1]).read().startswith('1 ')\n";
    for verdict in [
        "exit(0 if free or same(*sys.argv[2:4]) else 1)",
        "print(+(free or same(*sys.argv[2:4])))",
    ] {
        desk.write("check.py", format!("{SAME}{is_free}{verdict}"));
        assert_eq!(scores(&desk, "check.py -j 1"), [100.0, 50.0, 50.0]);
    }
}

#[test]
fn a_crash_shows_the_seed_the_input_and_the_output() {
    require!("python3");
    let desk = Desk::new();
    desk.write(
        "check.py",
        "import sys\nassert open(sys.argv[2]).read().split()[1] == 'fine'",
    )
    .write(
        "sol.py",
        "print('only' if int(input()) == 7 else 'all fine')",
    )
    .run("stress 'n: 7..8' sol.py --checker check.py --seed 1 --cases 30")
    .exits(3)
    .says("on seed ")
    .says("IndexError")
    .says("on the input:\n  | 7\n  and the output:\n  | only");
}

#[test]
fn a_brittle_checker_draws_a_warning() {
    require!("python3");
    let desk = desk();
    desk.write(
        "check.py",
        "import sys\nexit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
    );
    let ran = desk
        .run("test SUM sum.py --checker check.py --json")
        .exits(0);
    assert!(warnings(&ran).contains("lacks the last newline"), "{ran}");
    desk.write("check.py", format!("{SAME}exit(not same(*sys.argv[2:4]))"));
    let ran = desk
        .run("test SUM sum.py --checker check.py --json")
        .exits(0);
    assert!(!warnings(&ran).contains("checker"), "{ran}");
}

#[test]
fn an_answer_file_may_be_only_data_but_a_checker_must_accept_something() {
    require!("python3");
    let desk = desk();
    desk.write("SUM/1/SUM.OUT", "any of 3 4\n")
        .write("SUM/2/SUM.OUT", "any of 30\n")
        .write("check.py", "import sys\nexit(open(sys.argv[2]).read().strip() not in open(sys.argv[3]).read().split())")
        .write("no.py", "exit(1)");
    assert_eq!(scores(&desk, "check.py"), [100.0, 50.0, 0.0]);
    desk.run("test SUM sum.py --checker no.py")
        .exits(3)
        .says("accepted no output at all");
}

#[test]
fn a_checker_that_prints_points_does_not_pass_a_part_of_them() {
    require!("python3");
    let desk = Desk::new();
    let points = "import sys\nright, got = (open(name).read().strip() for name in sys.argv[2:4])\n\
                  print(100 if got == right else 40 if got == '8' else 0)";
    desk.write("check.py", points)
        .write("tests/1.in", "3 4\n")
        .write("tests/1.ans", "7\n")
        .write("right.py", "print(7)")
        .write("near.py", "print(8)");
    let ran = desk.run("test tests right.py near.py --checker check.py --json");
    let results = &ran.exits(1).says("points above 1").json()["results"];
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100.0, 40.0]);
}

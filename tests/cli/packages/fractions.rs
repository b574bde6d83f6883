//! A checker of any protocol keeps its fraction in every format that has partial credit.

use super::*;
use crate::support::{Ran, require};

const QUARTERS: &str = "import sys\ndef quarters(got, expected):\n \
    return {expected.strip(): 4, str(int(expected) + 1): 1}.get(got.strip(), 0)\n\
    def of(got, expected): return quarters(open(got).read(), open(expected).read())\n";

const IN_PYTHON: [(&str, &str); 6] = [
    (
        "testlib",
        "print('partially correct (%d)' % (25 * of(*sys.argv[2:4])), file=sys.stderr)\nexit(50)",
    ),
    (
        "kattis",
        "earned = quarters(sys.stdin.read(), open(sys.argv[2]).read())\nif not earned: exit(43)\n\
                open(sys.argv[3] + 'score_multiplier.txt', 'w').write(str(earned / 4))\nexit(42)",
    ),
    ("cms", "print(of(sys.argv[3], sys.argv[2]) / 4)"),
    (
        "lemon",
        "open(sys.argv[5], 'w').write(str(int(sys.argv[4]) * of(*sys.argv[2:4]) // 4))",
    ),
    (
        "themis",
        "test, work = input(), input()\nprint('a remark')\nprint(of(work + 'SUM.OUT', test + 'sum.out') / 4)",
    ),
    (
        "dmoj",
        "from dmoj.result import CheckerResult\ndef check(got, expected, point_value, **rest):\n \
              earned = quarters(got.decode(), expected.decode())\n \
              return CheckerResult(earned > 0, point_value * earned / 4)",
    ),
];

const IN_CPP: [&str; 5] = ["testlib", "kattis", "cms", "lemon", "themis"];
const SCORED: [&str; 8] = [
    "plain",
    "kattis",
    "kattis-2025",
    "polygon",
    "dmoj",
    "themis",
    "cms",
    "hydro",
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy_fixture("behaviour/partial-credit", "sum");
    desk.write("zero.cpp", printing("0L"));
    for (protocol, source) in IN_PYTHON {
        desk.write(&format!("sum/{protocol}.py"), format!("{QUARTERS}{source}"));
    }
    desk
}

fn pack(desk: &Desk, checker: &str, format: &str) -> Ran {
    desk.run(&format!(
        "pack sum --count 6 --checker sum/{checker} --format {format} --out p --force"
    ))
}

/// With the manifest, and then as the judge would, by the adapted checker.
fn assert_keeps_a_quarter(desk: &Desk, checker: &str, format: &str) {
    pack(desk, checker, format).exits(0);
    let assert_scores = |flags: &str| {
        let ran = desk.run(&format!(
            "test p sum/right.cpp sum/close.cpp zero.cpp --json {flags}"
        ));
        let results = &ran.json()["results"];
        let scores = [0, 1, 2].map(|row| &results[row]["score"]);
        assert_eq!(scores, [100.0, 25.0, 0.0], "{checker} as {format}: {ran}");
    };
    assert_scores("");
    std::fs::remove_file(desk.path("p").join(MANIFEST)).unwrap();
    match format {
        "plain" => {}
        "themis" => assert_scores("--checker themis:p/themis-checker.cpp"),
        _ => assert_scores(""),
    }
    std::fs::remove_dir_all(desk.path("p")).unwrap();
}

#[test]
#[ignore = "slow"]
fn each_protocol_and_each_format_keep_a_fraction() {
    require!("g++", "python3");
    let desk = desk();
    for (checker, format) in [
        ("testlib.cpp", "kattis"),
        ("lemon.cpp", "polygon"),
        ("cms.cpp", "themis"),
        ("themis.cpp", "dmoj"),
        ("dmoj.py", "kattis-2025"),
    ] {
        assert_keeps_a_quarter(&desk, checker, format);
    }
}

#[test]
#[ignore = "slow"]
fn every_protocol_keeps_its_fraction_in_every_format() {
    require!("g++", "python3");
    let desk = desk();
    for format in SCORED {
        for protocol in IN_CPP {
            assert_keeps_a_quarter(&desk, &format!("{protocol}.cpp"), format);
        }
        for checker in IN_PYTHON.map(|(protocol, _)| format!("{protocol}.py")) {
            match format {
                "polygon" | "themis" => drop(
                    pack(&desk, &checker, format)
                        .exits(2)
                        .says("write it in C++"),
                ),
                _ => assert_keeps_a_quarter(&desk, &checker, format),
            }
        }
    }
}

#[test]
fn where_there_is_no_partial_credit_it_is_a_wrong_answer_and_that_is_said() {
    require!("g++");
    let desk = desk();
    pack(&desk, "cms.cpp", "domjudge")
        .exits(0)
        .says("partial credit from the checker is a wrong answer");
    let result = desk.run("test p sum/close.cpp --json").exits(1).result();
    assert_eq!(result["tests"][0]["fraction"], 0.0);
}

#[test]
fn a_checker_that_cannot_be_adapted_is_refused_with_the_reason() {
    require!("g++");
    let desk = desk();
    let varying = desk
        .read("sum/testlib.cpp")
        .replace("2 *", "int(number(fopen(files[3], \"r\"))) *");
    desk.write("sum/varying.cpp", varying);
    pack(&desk, "varying.cpp", "cms")
        .exits(2)
        .says("different points from test to test");
    let unusual = desk
        .read("sum/lemon.cpp")
        .replace("if (freopen(", "if ((freopen)(");
    desk.write("sum/unusual.cpp", unusual);
    pack(&desk, "unusual.cpp", "polygon")
        .exits(2)
        .says("does not work behind the adapter");
}

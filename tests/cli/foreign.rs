//! `test` on packages that Whittle did not write: the verdicts and scores are their judge's.

use serde_json::{Value, json};

use crate::support::{Desk, require};

const ECHO: &str = "import sys\nsys.stdout.write(sys.stdin.read())";

/// A package in `p`, and `echo.py`. A test `NAME: INPUT > ANSWER` becomes two files.
fn desk(settings: &[(&str, &str)], endings: [&str; 2], tests: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("echo.py", ECHO);
    for (path, text) in settings {
        desk.write(&format!("p/{path}"), text);
    }
    for test in tests {
        let (name, data) = test.split_once(": ").unwrap();
        for (ending, text) in endings.iter().zip(data.split(" > ")) {
            desk.write(&format!("p/{name}{ending}"), format!("{text}\n"));
        }
    }
    desk
}

fn kattis(problem: &str, others: &[(&str, &str)], tests: &[&str]) -> Desk {
    let settings = [&[("problem.yaml", problem)], others].concat();
    desk(&settings, [".in", ".ans"], tests)
}

fn listed(file: &str, text: &str, tests: &[&str]) -> Desk {
    desk(&[(file, text)], [".in", ".out"], tests)
}

/// Such as `WA 30/100` for each program, then any warnings.
fn judged(desk: &Desk, arguments: &str) -> String {
    let report = desk.run(&format!("test p {arguments} --json")).json();
    assert_eq!(report["error"], Value::Null);
    let number = |value: &Value| value.as_f64().unwrap_or(f64::INFINITY);
    let row = |row: &Value| {
        let verdict = row["verdict"].as_str().unwrap();
        format!(
            "{verdict} {}/{}",
            number(&row["score"]),
            number(&report["max_score"])
        )
    };
    let rows = report["results"].as_array().unwrap().iter().map(row);
    let warnings = report["warnings"].as_array().unwrap().iter();
    Vec::from_iter(rows.chain(warnings.map(|it| it["message"].to_string()))).join(", ")
}

#[test]
fn themis_compares_as_its_evaluator_does() {
    require!("python3");
    let themis = |attributes: &str, tests: &[&str]| {
        let settings = format!("<ExamInformation OutputFile='SUM.OUT' Mark='1' {attributes}/>");
        desk(
            &[("Settings.cfg", &settings)],
            ["/SUM.INP", "/SUM.OUT"],
            tests,
        )
    };
    let usual = "InputFile='SUM.INP' EvaluatorName='C1LinesWordsIgnoreCase.dll'";
    assert_eq!(
        judged(
            &themis(usual, &["T1: 1 2 > 1\n2", "T2: Yes > YES"]),
            "echo.py"
        ),
        "WA 1/2"
    );
    let two_inputs = themis("InputFile='SUM.INP|B.INP'", &["T1: 1 > 1"]);
    two_inputs.write("p/T1/B.INP", "2");
    let said = judged(&two_inputs, "echo.py");
    assert!(
        said.starts_with("AC 1/1") && said.contains("B.INP"),
        "{said}"
    );

    let bare = |test| desk(&[], ["/SUM.INP", "/SUM.OUT"], &[test]);
    assert_eq!(judged(&bare("T1: 1 > 2"), "echo.py"), "WA 0/100");
    let said = judged(&bare("T1: Yes > YES"), "echo.py");
    assert!(
        said.starts_with("WA 0/100") && said.contains("ignore case"),
        "{said}"
    );
    assert_eq!(
        judged(&bare("T1: Yes > YES"), "echo.py --checker tokens"),
        "WA 0/100"
    );
}

#[test]
fn kattis_flags_reach_each_groups_validator() {
    require!("python3");
    let flagged = |flags: &str, test: &str| {
        let group = format!("output_validator_flags: {flags}");
        let tests = ["data/secret/1: 1 > 1", &format!("data/secret/0/1: {test}")];
        kattis("", &[("data/secret/0/testdata.yaml", &group)], &tests)
    };
    for (flags, test, expected) in [
        (
            "float_tolerance 1e-3",
            "No 0.3333 > NO 0.33333",
            "AC 100/100",
        ),
        ("float_absolute_tolerance 0.01", "1009 > 1000.0", "WA 0/100"),
        ("space_change_sensitive", "a b > A B", "AC 100/100"),
        ("space_change_sensitive", "a  b > a b", "WA 0/100"),
    ] {
        assert_eq!(
            judged(&flagged(flags, test), "echo.py"),
            expected,
            "{flags}"
        );
    }
    assert_eq!(
        judged(
            &flagged("float_tolerance 1", "1.5 > 1"),
            "echo.py --checker tokens"
        ),
        "WA 0/100"
    );

    let validator =
        "import sys\nslack = sum(map(int, sys.argv[4:]))\ngot = sys.stdin.read().strip()
sys.exit(42 if got.isdigit() and abs(int(got) - int(open(sys.argv[2]).read())) <= slack else 43)";
    let others = [
        ("output_validators/v/v.py", validator),
        ("data/sample/testdata.yaml", "output_validator_flags: 5"),
    ];
    let tests = [
        "data/sample/1: 17 > 10",
        "data/secret/1: 12 > 10",
        "data/secret/2: 17 > 10",
    ];
    let result = kattis("validation: custom\nvalidator_flags: 2", &others, &tests)
        .run("test p echo.py --json")
        .result();
    let verdicts = result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["verdict"]);
    assert_eq!(Vec::from_iter(verdicts), ["AC", "AC", "WA"]);
}

#[test]
fn kattis_folders_are_groups_as_each_version_says() {
    require!("python3");
    let tests = [
        "data/sample/1: 1 > 1",
        "data/secret/x/1: 1 > 1",
        "data/secret/y/1: 1 > 1",
        "data/secret/y/2: 1 > 1",
        "data/secret/y/3: 2 > 3",
    ];
    let draft = [
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample",
        ),
        (
            "data/secret/testdata.yaml",
            "grader_flags: accept_if_any_accepted",
        ),
        (
            "data/secret/x/testdata.yaml",
            "accept_score: 10\ngrader_flags: min",
        ),
        (
            "data/secret/y/testdata.yaml",
            "accept_score: 90\ngrader_flags: min",
        ),
    ];
    let draft = kattis(
        "problem_format_version: 2023-07-draft\ntype: scoring",
        &draft,
        &tests,
    );
    assert_eq!(judged(&draft, "echo.py"), "WA 10/100");
    let current = kattis(
        "problem_format_version: 2025-09\ntype: scoring",
        &[],
        &tests,
    );
    assert_eq!(judged(&current, "echo.py"), "WA 75/100");
    current.write("p/data/secret/test_group.yaml", "require_pass: sample");
    current.write("p/data/sample/1.ans", "2");
    assert_eq!(judged(&current, "echo.py"), "WA 0/100");
}

#[test]
fn a_kattis_validator_scores_and_its_answer_file_is_only_data() {
    require!("python3");
    let validator = "import sys\nname, score = open(sys.argv[2]).read().split()
if sys.stdin.read().split() != ['ok']: sys.exit(43)
open(sys.argv[3] + name, 'w').write(score)\nsys.exit(42)";
    let legacy = kattis(
        "type: scoring\nvalidation: custom score",
        &[("output_validators/v/v.py", validator)],
        &["data/secret/1: ok > score.txt 37"],
    );
    legacy.write("bad.py", "print(input() * 2)");
    assert_eq!(judged(&legacy, "echo.py bad.py"), "AC 37/inf, WA 0/inf");

    let tests = [
        "data/secret/1: ok > score.txt 10",
        "data/secret/2: ok > score_multiplier.txt 0.5",
    ];
    let current = kattis(
        "problem_format_version: 2025-09\ntype: scoring",
        &[("output_validator/v.py", validator)],
        &tests,
    );
    let result = current.run("test p echo.py --json").exits(1).result();
    let found = [
        &result["score"],
        &result["tests"][0]["fraction"],
        &result["tests"][1]["fraction"],
    ];
    assert_eq!(found, [&json!(35.0), &json!(0.2), &json!(0.5)]);
}

#[test]
fn limits_are_the_judges_defaults_or_a_tests_own() {
    require!("python3");
    let hungry = "n = int(input())\nx = b'x' * (n << 20)\nprint(n)";
    let roomy = kattis("", &[], &["data/secret/1: 270 > 270"]);
    assert_eq!(
        judged(roomy.write("hungry.py", hungry), "hungry.py"),
        "AC 100/100"
    );
    assert_eq!(
        judged(
            roomy.write("loud.py", "print(input() * (3 << 20))"),
            "loud.py"
        ),
        "OLE 0/100"
    );

    let config = "time: 3s\nmemory: 64m\nsubtasks:
- {score: 30, memory: 200m, cases: [{input: 1.in, output: 1.out}]}
- {score: 70, cases: [{input: 2.in, output: 2.out}]}";
    let hydro = listed("config.yaml", config, &["1: 90 > 90", "2: 90 > 90"]);
    hydro
        .write("hungry.py", hungry)
        .run("test p hungry.py")
        .prints("3 s and 64 MiB")
        .prints("30/100");
    assert_eq!(judged(&hydro, "hungry.py --memory-limit 64M"), "MLE 0/100");

    let unstated = listed(
        "init.yml",
        "test_cases: [{in: 1.in, out: 1.out}]",
        &["1: 270 > 270"],
    );
    let said = judged(unstated.write("hungry.py", hungry), "hungry.py");
    assert!(
        said.starts_with("MLE") && said.contains("states no memory limit"),
        "{said}"
    );
}

#[test]
fn kattis_times_its_own_solutions_for_the_limit() {
    require!("python3");
    let slow = "import time\nwhile time.process_time() < 0.3: pass\nprint(input())";
    let problem = "problem_format_version: 2025-09\nlimits: {time_resolution: 0.1}";
    let desk = kattis(
        problem,
        &[("submissions/accepted/slow.py", slow)],
        &["data/secret/1: 1 > 1"],
    );
    desk.write("slow.py", slow)
        .run("test p slow.py")
        .exits(0)
        .says("2 times the");
    assert_eq!(judged(&desk, "slow.py --time-limit 100ms"), "TLE 0/100");
}

#[test]
fn polygon_answers_come_from_the_main_solution() {
    require!("python3");
    let xml = "<problem><judging><testset name='tests'><input-path-pattern>tests/%02d</input-path-pattern>
        <tests><test points='10'/><test points='30'/></tests></testset></judging>
        <assets><checker><source path='check.py'/></checker>
        <solutions><solution tag='main'><source path='main.py'/></solution></solutions></assets></problem>";
    let checker = "import sys\ngot, right = (open(path).read().split() for path in sys.argv[2:4])
if got != right * 2: sys.exit(got != right)\nprint('points 5', file=sys.stderr)\nsys.exit(7)";
    let desk = desk(
        &[
            ("problem.xml", xml),
            ("main.py", ECHO),
            ("check.py", checker),
        ],
        ["", ""],
        &["tests/01: 1", "tests/02: 2"],
    );
    desk.write("silent.py", "input()")
        .write("twice.py", "n = input()\nprint(n, n)");
    assert_eq!(
        judged(&desk, "echo.py silent.py twice.py"),
        "AC 40/40, WA 0/40, WA 10/40"
    );
}

#[test]
fn dmoj_cases_have_their_own_checkers_and_may_end_the_judging() {
    require!("python3");
    let tests = ["1: 1 > 1.0000001", "2: 1 2 > 1\n2", "3: 1\n2 > 1\n3"];
    let cases = |list: &str| {
        judged(
            &listed("init.yml", &format!("test_cases: [{list}]"), &tests),
            "echo.py",
        )
    };
    let close = "{in: 1.in, out: 1.out, points: 100, checker: floats}";
    assert_eq!(cases(close), "AC 100/100");
    assert_eq!(
        cases(&format!("{{in: 1.in, out: 1.out, points: 0}}, {close}")),
        "WA 0/100"
    );
    assert_eq!(
        cases("{in: 3.in, out: 3.out, points: 8, checker: linecount}"),
        "WA 4/8"
    );
    let said = cases("{in: 2.in, out: 2.out}");
    assert!(
        said.starts_with("WA 0/1") && said.contains("VNOJ"),
        "{said}"
    );
}

#[test]
fn cms_counts_only_its_stated_tests_and_finds_an_italian_checker() {
    require!("python3");
    let checker = "import sys\nprint(0.5 if open(sys.argv[3]).read() == '2\\n' else int(open(sys.argv[3]).read().strip() == '7'))";
    let desk = desk(
        &[
            ("task.yaml", "n_input: 1"),
            ("cor/correttore.py", checker),
            ("output/output0.txt", "7\n"),
        ],
        [".txt", ""],
        &["input/input0: 2", "input/input1: 1"],
    );
    assert_eq!(judged(&desk, "echo.py"), "WA 50/100");
}

#[test]
fn a_program_gets_only_the_samples_that_its_editor_saved_for_it() {
    require!("python3");
    let desk = Desk::new();
    for (path, text) in [
        ("A.py", ECHO),
        ("A_input1.txt", "1"),
        ("A_output1.txt", "1"),
        ("B.py", ""),
        ("B_input1.txt", "1"),
        ("B_output1.txt", "2"),
    ] {
        desk.write(&format!("p/{path}"), text);
    }
    desk.run("test p p/A.py").exits(0).says("named after A");
}

#[test]
fn a_test_that_groups_share_by_a_link_runs_once_on_the_same_terms() {
    require!("python3");
    let flags = "output_validator_flags: case_sensitive";
    let settings = [("data/secret/g3/testdata.yaml", flags)];
    let tests = ["data/secret/g1/a: yes > YES", "data/secret/g2/z: no > no"];
    let desk = kattis("", &settings, &tests);
    for (group, file) in [
        ("g2", "a.in"),
        ("g2", "a.ans"),
        ("g3", "a.in"),
        ("g3", "a.ans"),
    ] {
        let link = desk.path(&format!("p/data/secret/{group}/{file}"));
        std::os::unix::fs::symlink(format!("../g1/{file}"), link).unwrap();
    }
    let log = desk.path("log");
    let logged_echo = format!("open({log:?}, 'a').write('.')\n{ECHO}");
    desk.write("class/An/p.py", logged_echo);
    for programs in ["class/An/p.py", "class"] {
        desk.write("log", "");
        let command = format!("test p {programs} --sandbox off --io -,- --json");
        let result = desk.run(&command).result();
        let tests = result["tests"].as_array().unwrap().iter();
        let verdicts = Vec::from_iter(tests.map(|it| it["verdict"].clone()));
        assert_eq!(verdicts, ["AC", "AC", "AC", "WA"], "{programs}");
        assert_eq!(desk.read("log"), "...", "{programs}");
    }
}

#[test]
fn a_partly_accepted_solution_may_score_nothing_but_not_be_rejected() {
    require!("python3");
    let validator = "import sys
said = input()
open(sys.argv[3] + '/score.txt', 'w').write('10' if said == 'best' else '0')
sys.exit(42 if said in ('best', 'poor') else 43)";
    let others = [
        ("output_validators/score.py", validator),
        ("data/secret/testdata.yaml", "range: 0 10"),
    ];
    let problem = "type: scoring\nvalidation: custom score";
    let desk = kattis(problem, &others, &["data/secret/1: 1 > best"]);
    for (word, code) in [("poor", 0), ("wrong", 1), ("best", 1)] {
        let solution = "p/submissions/partially_accepted/say.py";
        desk.write(solution, format!("input()\nprint('{word}')"));
        desk.run("test p --time-limit 10s").exits(code);
    }
}

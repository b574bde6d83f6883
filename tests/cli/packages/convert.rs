//! Another judge's package as a PROBLEM: `test`, `stress`, `pack` and `import`.

use super::*;
use crate::support::require;

/// A program that prints `result`, an expression in the input's `n`.
fn in_c(result: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int n; if (scanf(\"%d\", &n) != 1) return 1; {result}; }}\n"
    )
}

/// The Kattis package `half`, whose groups overlap and whose answers have a tolerance.
fn desk() -> Desk {
    let desk = Desk::new();
    let write = |path: &str, text: &str| desk.write(&format!("half/{path}"), text);
    let problem = "name: Half\nauthor: An\nlicense: cc0\ntype: scoring\nvalidator_flags: float_absolute_tolerance 0.01\n";
    write("problem.yaml", problem);
    write(".timelimit", "5");
    write("attachments/tool.txt", "a tool");
    write("problem_statement/problem.en.md", "Halve the *number*.\n");
    write(
        "data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample",
    );
    write(
        "data/secret/testdata.yaml",
        "grader_flags: accept_if_any_accepted",
    );
    let groups: [(_, _, &[u32]); 4] = [
        ("sample", 0, &[2]),
        ("secret/even", 20, &[2, 4]),
        ("secret/small", 30, &[4, 5]),
        ("secret/whole", 50, &[2, 4, 5, 90, 1]),
    ];
    for (group, points, numbers) in groups {
        let rules =
            format!("grader_flags: min\naccept_score: {points}\ninput_validator_flags: most=90");
        write(&format!("data/{group}/testdata.yaml"), &rules);
        for n in numbers {
            write(&format!("data/{group}/{n}.in"), &format!("{n}\n"));
            write(
                &format!("data/{group}/{n}.ans"),
                &format!("{}\n", f64::from(*n) / 2.0),
            );
        }
    }
    let validator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) {\n\
                     int n, most = 0;\nwhile (--count) sscanf(words[count], \"most=%d\", &most);\n\
                     _Exit(scanf(\"%d\", &n) == 1 && n <= most && n != 13 ? 42 : 43);\n}\n";
    write("input_validators/check.cpp", validator);
    write(
        "submissions/accepted/near.c",
        &in_c(r#"printf("%f", n / 2. + .004)"#),
    );
    write(
        "submissions/partially_accepted/floor.c",
        &in_c(r#"printf("%d", n / 2)"#),
    );
    write("submissions/run_time_error/quit.c", &in_c("return 3"));
    desk
}

/// Those of the package's own solutions, which must fare as they are listed, in the order of their names.
fn scores(desk: &Desk, package: &str) -> Vec<f64> {
    let report = desk.run(&format!("test {package} --json")).exits(0).json();
    let mut rows = report["results"].as_array().unwrap().clone();
    rows.sort_by_key(|row| {
        row["solution"]
            .as_str()
            .unwrap()
            .rsplit('/')
            .next()
            .map(String::from)
    });
    Vec::from_iter(rows.iter().map(|row| row["score"].as_f64().unwrap()))
}

const SCORES: [f64; 3] = [20.0, 100.0, 0.0];

#[test]
fn a_packages_own_solutions_must_get_their_listed_verdicts() {
    require!("gcc");
    let desk = desk();
    assert_eq!(scores(&desk, "half"), SCORES);
    let groups = "half/data/secret/testdata.yaml";
    let lenient = desk.read(groups);
    desk.write(groups, "grader_flags: sum");
    desk.run("test half").says("floor.c is given 20 points");
    desk.write(groups, lenient);
    desk.write(
        "half/submissions/partially_accepted/none.c",
        in_c("puts(\"0\")"),
    );
    desk.run("test half")
        .exits(1)
        .prints("none.c (listed as partly accepted)");
}

#[test]
fn stress_finds_what_the_tests_miss_and_heeds_the_validator() {
    require!("gcc", "g++");
    let desk = desk();
    desk.write(
        "sol.c",
        in_c(r#"printf("%f", n % 7 == 6 && n > 6 && n < 90 ? 0 : n / 2.)"#),
    );
    desk.run("test half sol.c").exits(0);
    let run = |flags: &str| {
        desk.run(&format!(
            "stress half sol.c --seed 1 --cases 400 --json {flags}"
        ))
    };
    // 13 would fail too, but is not valid.
    assert_eq!(run("--spec 'n: 1..99'").exits(1).result()["input"], "20\n");
    let guessed = run("").exits(1);
    assert_eq!(guessed.json()["drafted"], true);
    // Only the package knows the answer.
    let replay = guessed.result()["replay"].as_str().unwrap().to_owned();
    assert!(
        replay.contains(" half sol.c") && replay.contains("--spec"),
        "{replay}"
    );
    desk.run(replay.strip_prefix("whittle ").unwrap())
        .exits(1)
        .prints("Wrong answer");
}

#[test]
fn a_statement_gives_the_bounds_unless_a_test_breaks_them() {
    let desk = Desk::new();
    let statement = "\\section*{Input}\nThe first line holds $n$ ($1 \\le n \\le 2\\,000$). The second \
                     line holds $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 777$).\n";
    desk.write("p/problem.yaml", "name: P")
        .write("p/problem_statement/problem.en.tex", statement);
    let add = |name: &str, input: &str| {
        desk.write(&format!("p/data/secret/{name}.in"), input)
            .write(&format!("p/data/secret/{name}.ans"), "1\n");
    };
    add("1", "3\n1 5 2\n");
    add("2", "2\n9 4\n");
    (desk.run("gen p --seed 1").exits(0))
        .says("from the statement and the tests of p")
        .says("777");
    add("3", &format!("40000\n{}\n", ["7"; 40000].join(" ")));
    let ran = desk.run("gen p --seed 1").exits(0);
    assert!(!ran.stderr.contains("777"), "{ran}");

    desk.write("p/input_validators/a.py", "exit(42)")
        .write("p/input_validators/b.py", "exit(42)");
    desk.run("gen p --seed 1")
        .says("the validator input_validators/b.py is not run");
}

fn assert_goes_there_and_back(desk: &Desk, format: &str) {
    desk.run(&format!("pack half --format {format} --out {format}"))
        .exits(0)
        .says("lost: attachments/");
    desk.run(&format!("verify {format}")).exits(0);
    assert_eq!(scores(desk, format), SCORES, "{format}");
    if format != "plain" {
        std::fs::remove_file(desk.path(format).join(MANIFEST)).unwrap();
    }
    desk.run(&format!("pack {format} --format kattis --out back --force"))
        .exits(0);
    std::fs::remove_file(desk.path("back").join(MANIFEST)).unwrap();
    assert_eq!(scores(desk, "back"), SCORES, "back from {format}");
}

#[test]
fn a_conversion_keeps_groups_scores_checker_and_statement() {
    require!("gcc", "g++");
    let desk = desk();
    assert_goes_there_and_back(&desk, "hydro");
    assert!(
        desk.read("hydro/problem_en.md")
            .contains("Halve the *number*.")
    );
    let back = desk.read("back/problem_statement/problem.en.tex");
    assert!(
        back.contains("{Half}") && !back.contains("Sample") && !back.contains("limit"),
        "{back}"
    );
    let config: Value = serde_saphyr::from_str(&desk.read("hydro/testdata/config.yaml")).unwrap();
    let whole = &config["subtasks"][3];
    assert_eq!(whole["if"], serde_json::json!([2, 3]));
    assert_eq!(whole["cases"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "slow"]
fn a_package_goes_to_each_format_with_subtasks_and_back() {
    require!("gcc", "g++");
    let desk = desk();
    for format in ["plain", "kattis-2025", "polygon", "dmoj", "cms"] {
        assert_goes_there_and_back(&desk, format);
    }
    // The validator keeps its flag, and ends as Polygon expects though it calls `_Exit(42)`.
    let mut compiler = desk.command("g++");
    compiler.args(["-o", "validator", "polygon/files/validator1.cpp"]);
    crate::support::Ran::of(compiler, "").exits(0);
    for (input, code) in [("90\n", 0), ("91\n", 3)] {
        crate::support::Ran::of(desk.command(desk.path("validator")), input).exits(code);
    }
}

#[test]
fn what_subtasks_cannot_say_is_announced() {
    let desk = Desk::new();
    let config = "subtasks:\n- {score: 100, type: max, cases: [{input: 1.in, output: 1.out}, \
                  {input: 2.in, output: 2.out, time: 3s}]}";
    desk.write("best/config.yaml", config);
    for name in ["1.in", "1.out", "2.in", "2.out"] {
        desk.write(&format!("best/{name}"), &name[..1]);
    }
    desk.run("pack best --format dmoj --out p")
        .exits(0)
        .says("a program that fails only test 1 got 100 points, and would get 0")
        .says("set 3 s");
    desk.run("pack best --format dmoj --out p --count 1")
        .exits(2)
        .says("whittle import");
}

#[test]
fn an_imported_folder_scores_as_its_package_did() {
    require!("gcc", "g++");
    let desk = desk();
    desk.write("half/problem_statement/problem.svg", "<svg/>");
    desk.run("import half mine")
        .exits(0)
        .says("lost: `license: cc0`")
        .prints("subtasks even 20 + small 30 + whole 50");
    let config = desk.read("mine/whittle.toml");
    for line in [
        "author = \"An\"",
        "includes = [\"even\", \"small\"]",
        "verdict = \"RE\"",
    ] {
        assert!(config.contains(line), "no {line} in {config}");
    }
    assert_eq!(scores(&desk, "mine"), SCORES);
    desk.run_with_input("validate mine -", "91\n").exits(1);
    assert!(desk.path("mine/statement/problem.svg").is_file());
    let stress = "stress mine mine/solutions/floor.c --seed 1 --cases 20";
    desk.run(stress)
        .exits(2)
        .says("mine has no spec and no generator; check its input.spec and uncomment `spec`");
    desk.run(&format!("{stress} --spec 'n: 1..9'")).exits(1);
    desk.run("import half mine").exits(2).says("not empty");
}

#[test]
fn a_polygon_zip_brings_its_tags_and_its_statement() {
    require!("gcc");
    let desk = Desk::new();
    let solution = |tag: &str| {
        format!(r#"<solution tag="{tag}"><source path="solutions/{tag}.c"/></solution>"#)
    };
    let xml = format!(
        r#"<problem short-name="echo"><names><name language="russian" value="Эхо"/></names>
        <statements><statement language="russian" path="statements/russian/problem.tex"/></statements>
        <judging><testset name="tests"><time-limit>5000</time-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><tests><test cmd="gen 1"/><test/></tests>
        </testset></judging><assets><solutions>{}</solutions></assets></problem>"#,
        ["rejected", "main", "do-not-run"].map(solution).concat()
    );
    let parts =
        r#"{"name": "Эхо", "legend": "Repeat $n$.", "input": "One number.", "notes": null}"#;
    desk.write("echo/problem.xml", xml)
        .write("echo/statements/russian/problem-properties.json", parts)
        .write("echo/tests/01", "1\r\n")
        .write("echo/tests/02", "2")
        .write("echo/solutions/main.c", in_c(r#"printf("%d", n)"#))
        .write("echo/solutions/rejected.c", in_c("puts(\"1\")"))
        .write("echo/solutions/do-not-run.c", "no program");
    assert_eq!(scores(&desk, "echo"), [0.0, 100.0, 0.0]);
    desk.run("pack echo --format kattis --out echo.zip")
        .exits(0)
        .says("lost: the generators");
    assert_eq!(scores(&desk, "echo.zip"), [0.0, 100.0, 0.0]);
    desk.run("import echo mine").exits(0);
    assert_eq!(desk.read("mine/tests/2.ans"), "2\n");
    let statement = desk.read("mine/statement/statement.ru.tex");
    assert!(
        statement.contains("Repeat $n$.\n\n\\section*{Input}\nOne number."),
        "{statement}"
    );
}

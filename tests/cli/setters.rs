//! A setter's tools: script lines, subtasks as olympiads have them, and a time limit from evidence.

use serde_json::{Value, json};

use crate::support::{Desk, require};

const PAIR: &str = "spec = 'a b: 1..1000'\nreference = 'right.c'\n";

/// A program that prints `result`, an expression in the input's `a` and `b`.
fn printing(result: &str) -> String {
    let read = r#"long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1;"#;
    format!("#include <stdio.h>\nint main(void) {{ {read} printf(\"%ld\\n\", {result}); }}\n")
}

/// The desk is the problem's folder. Its generator prints its arguments, however many.
fn problem(keys: &str) -> Desk {
    let desk = Desk::new();
    let echo = "#include <stdio.h>\nint main(int n, char **v) {\n\
                for (int i = 1; i < n; i++) printf(\"%s%c\", v[i], i + 1 < n ? ' ' : '\\n'); }\n";
    desk.write("whittle.toml", format!("format = 1\nname = 'sum'\n{keys}"))
        .write("right.c", printing("a + b"))
        .write("small.c", printing("a > 10 ? 0 : a + b"))
        .write("gen.c", echo);
    desk
}

fn subtask(name: &str, points: u32, keys: &str) -> String {
    format!("[[subtasks]]\nname = '{name}'\npoints = {points}\n{keys}\n")
}

fn solution(file: &str, verdict: &str, keys: &str) -> String {
    format!("[[solutions]]\nfile = '{file}'\nverdict = '{verdict}'\n{keys}\n")
}

/// Each test of the plain package `o` whose origin is of this kind: its input and its subtask.
fn packed(desk: &Desk, kind: &str) -> Vec<(String, Value)> {
    let manifest: Value = serde_json::from_str(&desk.read("o/whittle-manifest.json")).unwrap();
    let tests = manifest["tests"].as_array().unwrap().iter();
    let input = |test: &Value| desk.read(&format!("o/{}", test["input"].as_str().unwrap()));
    let tests = tests.filter(|test| test["origin"]["kind"] == kind);
    (tests.map(|test| (input(test), test["subtask"].clone()))).collect()
}

fn placed(input: &str, subtask: &str) -> (String, Value) {
    (format!("{input}\n"), json!(subtask))
}

#[test]
fn script_lines_run_once_each_as_written_beside_the_specs_tests() {
    require!("gcc");
    let script = "script = '''\ngen 5 10 > $\n\n# far\ngen.c 777 '3'  # quoted\n'''\n";
    let subtasks = subtask("small", 30, "bounds = 'a <= 10'")
        + &subtask("full", 70, "script = ['./gen 6 11']");
    let desk = problem(&format!("{PAIR}{script}{subtasks}"));
    desk.run("pack . --format plain --out o --count 9").exits(0);
    let expected = [("5 10", "small"), ("777 3", "full"), ("6 11", "full")];
    assert_eq!(
        packed(&desk, "script"),
        expected.map(|it| placed(it.0, it.1))
    );
    // A seed may repeat another, so `--count` is only the most.
    assert!((4..=6).contains(&packed(&desk, "seed").len()));
    desk.run("verify o").exits(0);
}

#[test]
fn a_bad_script_line_is_named() {
    require!("gcc");
    for (line, code, message) in [
        (
            "gen 11 1",
            3,
            "its output is not valid for its subtask, small",
        ),
        ("gen 1 2 3", 3, "on script line `gen 1 2 3`"),
        ("gen", 3, "the generator gen.c printed nothing"),
        ("missing 1 2", 2, "script line `missing 1 2`"),
        ("gen 1 2 | sort", 2, "no shell runs a script"),
        ("gen {seed}", 2, "belong in `generators`"),
        ("gen \"1", 2, "a quote is left open"),
    ] {
        let keys = format!("bounds = 'a <= 10'\nscript = ['{line}']");
        let desk = problem(&format!("{PAIR}{}", subtask("small", 30, &keys)));
        let ran = desk.run("pack . --format plain --out o");
        ran.exits(code).says(message);
    }
}

#[test]
fn generators_that_look_like_a_script_are_told_of_the_key() {
    require!("gcc");
    let desk = problem("reference = 'right.c'\ngenerators = ['gen.c 5', 'gen.c 6']\n");
    let ran = desk.run("pack . --format plain --out o --count 2");
    ran.exits(0).says("call the key `script`");
}

#[test]
fn a_hand_made_test_counts_in_the_subtask_that_its_folder_names() {
    require!("gcc");
    let subtasks = subtask("left", 30, "bounds = 'a <= 10'")
        + &subtask("right", 30, "bounds = 'b <= 10'")
        + &subtask("full", 40, "");
    let desk = problem(&format!("{PAIR}tests = 'tests'\n{subtasks}"));
    desk.write("tests/left/1.in", "3 7\n");
    let pack = || desk.run("pack . --format plain --out o --count 9");
    desk.write("tests/left/2.txt", "5 5\n")
        .write("tests/left/03", "6 6\n");
    pack()
        .exits(0)
        .says("tests/left/2.txt: left out")
        .says("03: left out");
    assert_eq!(packed(&desk, "file"), [placed("3 7", "left")]);

    desk.write("tests/Right/1.in", "3 7\n")
        .write("tests/left.in", "4 7\n");
    let ran = pack().exits(0);
    assert!(!ran.stderr.contains("are the same"), "{ran}");
    let expected = [("3 7", "left"), ("3 7", "right"), ("4 7", "full")];
    assert_eq!(packed(&desk, "file"), expected.map(|it| placed(it.0, it.1)));

    desk.write("tests/left/2.in", "11 7\n");
    pack()
        .exits(2)
        .says("hand-made test left/2 is not valid for its subtask, left");
}

#[test]
fn a_folder_of_tests_alone_scores_its_included_subtasks_in_every_format() {
    require!("gcc", "g++");
    let subtasks = subtask("big", 10, "text = 'Here $a$ is **big**.'")
        + &subtask("low", 20, "text.vi = 'Nhỏ.'")
        + &subtask("both", 30, "includes = ['big']")
        + &subtask("more", 40, "includes = ['low']");
    let desk = problem(&format!("tests = 'tests'\nchecker = 'lines'\n{subtasks}"));
    for (folder, a) in [("big", 50), ("low", 1), ("both", 2), ("more", 3)] {
        desk.write(&format!("tests/{folder}/1.in"), format!("{a} 1\n"))
            .write(&format!("tests/{folder}/1.ans"), format!("{}\n", a + 1));
    }
    let score = |problem: &str| {
        let ran = desk.run(&format!("test {problem} small.c --json"));
        ran.exits(1).result()["score"].clone()
    };
    assert_eq!(score("."), 60.0);
    for format in ["kattis", "kattis-2025", "cms", "dmoj", "polygon"] {
        let ran = desk.run(&format!("pack . --format {format} --out {format}"));
        let has_copies = ran.exits(0).stderr.contains("the 4 tests become 6");
        assert_eq!(has_copies, format == "kattis");
        desk.run(&format!("verify {format}")).exits(0);
        assert_eq!(score(format), 60.0, "{format}");
        std::fs::remove_file(desk.path(format).join("whittle-manifest.json")).unwrap();
        // The judge's own files say the same. Some name a checker, which is slow to build.
        assert_eq!(
            score(&format!("{format} --checker lines")),
            60.0,
            "{format}"
        );
    }
    let statement = desk.read("dmoj/statement/statement.en.md");
    assert!(statement.contains("**big** (10 points): Here $a$ is **big**."));
    assert!(statement.contains("**both** (30 points; with the tests of big)"));
    assert!(!statement.contains("Nhỏ"));
    let ran = desk.run("test . small.c --subtask both --json").exits(1);
    assert_eq!(ran.json()["cases"], 2);

    desk.write("tests/1.in", "9 9\n")
        .write("tests/1.ans", "18\n");
    desk.run("test . small.c").exits(2).says("is in no subtask");
}

#[test]
fn more_tests_than_usual_need_no_count() {
    require!("gcc");
    let desk = problem("tests = 'tests'\nreference = 'right.c'\n");
    for a in 1..=55 {
        desk.write(&format!("tests/{a}.in"), format!("{a} 1\n"));
    }
    let ran = desk.run("pack . --format plain --out o");
    ran.exits(0).prints("55 tests");
    desk.run("test . right.c").exits(0).prints("55/55");
}

#[test]
fn a_subtask_that_no_bound_describes_keeps_to_its_own_tests() {
    require!("gcc");
    let folder = |keys: &str| {
        let odd = subtask("odd", 30, &format!("script = ['gen 3 5']\n{keys}"));
        problem(&format!("{PAIR}{odd}{}", subtask("full", 70, "")))
    };
    let pack = "pack . --format plain --out o --count 7";
    folder("").run(pack).exits(0).says("`generate = false`");
    let desk = folder("generate = false");
    desk.run(pack).exits(0);
    let seeded = packed(&desk, "seed");
    assert!(seeded.len() == 6 && seeded.iter().all(|it| it.1 == "full"));
    let ran = desk.run("stress . right.c --subtask odd");
    ran.exits(2).says("only its own tests");
}

#[test]
fn a_subtask_cannot_include_tests_beyond_its_bounds() {
    require!("gcc");
    let subtasks = subtask("left", 30, "bounds = 'a <= 10'")
        + &subtask("right", 70, "bounds = 'b <= 10'\nincludes = ['left']");
    let ran = problem(&format!("{PAIR}{subtasks}")).run("test . right.c");
    ran.exits(2).says("subtask right includes left, but");
}

#[test]
fn slips_in_subtasks_and_solutions_are_pointed_at() {
    let both = subtask("small", 30, "") + &subtask("full", 70, "includes = ['small']");
    let listed = |verdict, passes| both.clone() + &solution("small.c", verdict, passes);
    for (tables, message) in [
        (
            subtask("a", 1, "includes = ['a']"),
            "no earlier subtask is named a",
        ),
        (subtask("a", 1, "text = 5"), "one for each language"),
        (subtask("a", 1, "script = 5"), "a list of lines"),
        (listed("WA", "passes = ['smal']"), "did you mean `small`?"),
        (listed("WA", "passes = ['full']"), "full includes small"),
        (listed("AC", "passes = ['small']"), "must pass full too"),
    ] {
        let ran = problem(&format!("{PAIR}{tables}")).run("test .");
        ran.exits(2).says(message).says("whittle.toml, line");
    }
}

fn listing(passes: &str) -> Desk {
    let tables = subtask("small", 40, "bounds = 'a <= 10'")
        + &subtask("full", 60, "")
        + &solution("right.c", "AC", "")
        + &solution("small.c", "WA", &format!("passes = [{passes}]"));
    problem(&format!("{PAIR}{tables}"))
}

#[test]
fn a_solution_must_pass_exactly_its_listed_subtasks() {
    require!("gcc");
    for command in ["test .", "pack . --format plain --out o --count 8"] {
        listing("'small'").run(command).exits(0);
        let ran = listing("").run(command).exits(1);
        ran.prints("small.c is listed to pass no subtask, but it passes small");
        let ran = listing("'small', 'full'").run(command).exits(1);
        ran.prints("but it fails full on test");
    }
    let report = listing("").run("test . --json").exits(1).json();
    assert_eq!(report["surprises"].as_array().unwrap().len(), 1);
}

#[test]
fn a_format_that_scores_otherwise_shows_both_scores() {
    require!("gcc");
    let desk = listing("'small'");
    desk.write("small.c", printing("a == 1 ? 0 : a + b"));
    let config = desk.read("whittle.toml").replace("['small']", "[]");
    desk.write("whittle.toml", config);
    let ran = desk.run("pack . --format themis --out o --count 12");
    let there = desk.run("test o/SUM small.c --json").result()["score"].clone();
    let there = there.as_f64().unwrap();
    assert!(there > 0.0);
    desk.run("test o small.c")
        .says("for its scores, name the folder SUM");
    ran.exits(0)
        .says("warning: Themis has no all-or-nothing subtasks")
        .says("right.c scores 100 here, and 100 there")
        .says(&format!("small.c scores 0 here, and {there} there"));
    let ran = listing("'small'").run("pack . --format domjudge --out d --count 8");
    ran.exits(0).says("small.c scores 40 here, and 0 there");
}

/// Spins until it has had this much CPU time, so that the machine's speed does not matter.
fn spinning(millis: u32) -> String {
    let wait = format!("({{ while (clock() < {millis} * (CLOCKS_PER_SEC / 1000)); a + b; }})");
    format!("#include <time.h>\n{}", printing(&wait))
}

#[test]
fn a_time_limit_is_suggested_and_a_thin_margin_is_warned_of() {
    require!("gcc");
    let solutions = solution("right.c", "AC", "") + &solution("slow.c", "TLE", "");
    let desk = problem(&format!(
        "script = ['gen 1 2']\nreference = 'right.c'\ntime-limit = '0.5s'\n{solutions}"
    ));
    desk.write("slow.c", spinning(620));
    let report = desk.run("test . --json").exits(0).json();
    let advice = &report["time_limit"];
    assert_eq!(
        (&advice["suggested_ms"], &advice["thin"]),
        (&json!(400), &json!(true))
    );
    assert_eq!(advice["slowest_right"]["solution"], "right.c");
    assert_eq!(advice["fastest_too_slow"]["stopped"], false);
    assert_eq!(report["warnings"][0]["kind"], "limit");
    desk.run("pack . --format plain --out o")
        .exits(0)
        .prints("Suggested time limit: 0.4 s (it is 0.5 s)")
        .says("so a faster judge may pass it; try time-limit = \"0.4s\"");
    let ran = desk.run("test . --time-limit 0.2s").exits(0);
    assert!(!ran.stderr.contains("thin"), "{ran}");
}

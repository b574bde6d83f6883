//! `test`: a teacher's folder of tests and a class's folder of programs.

use serde_json::{Value, json};

use crate::support::{Desk, require};

const PASCAL: &str = "var a, b: int64;
begin
  assign(input, 'SUM.INP'); reset(input); assign(output, 'SUM.OUT'); rewrite(output);
  readln(a, b); writeln(a + b); close(output);
end.";

const NARROW_CPP: &str = r#"#include <cstdio>
int main() {
    freopen("sum.inp", "r", stdin); freopen("sum.out", "w", stdout);
    long long a, b; scanf("%lld %lld", &a, &b); printf("%d", (int)(a + b));
}"#;

const PYTHON: &str = "print(sum(map(int, input().split(' '))))";

/// Themis tests saved on Windows.
fn desk_with_tests() -> Desk {
    let desk = Desk::new();
    for (number, a, b) in [
        (1, 1, 2),
        (2, 5, 5),
        (9, 0, 0),
        (10, 2_000_000_000_i64, 2_000_000_000),
    ] {
        desk.write(
            &format!("SUM/Test{number}/SUM.INP"),
            format!("\u{feff}{a} {b}\r\n"),
        );
        desk.write(
            &format!("SUM/Test{number}/SUM.OUT"),
            format!("{}\r\n", a + b),
        );
    }
    desk
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].clone())
        .collect()
}

#[test]
fn a_class_is_graded_by_person_whatever_each_handed_in() {
    require!("g++", "fpc", "python3");
    let desk = desk_with_tests();
    desk.write("class/Nguyễn An/SUM.PAS", PASCAL)
        .write("class/Nguyễn An/MAX.PAS", "not this task");
    desk.write("class/Bình/sum.cpp", NARROW_CPP)
        .write("class/Chi/bai1.py", PYTHON);
    desk.write("class/Dũng/SUM.cpp", "int main() { oops }")
        .write("class/Em/notes.docx", "");
    let ran = desk
        .run("test SUM/ class/ --json")
        .exits(1)
        .says("Chi is graded on bai1.py");
    let results = &ran.json()["results"];
    assert_eq!(
        column(results, "solution"),
        json!(["Bình", "Chi", "Dũng", "Em", "Nguyễn An"])
    );
    assert_eq!(
        column(results, "verdict"),
        json!(["WA", "AC", "CE", null, "AC"])
    );
    assert_eq!(
        column(results, "score"),
        json!([75.0, 100.0, 0.0, null, 100.0])
    );
    assert_eq!(
        column(&results[0]["tests"], "name"),
        json!(["Test1", "Test2", "Test9", "Test10"])
    );
    desk.run("test SUM/ class/")
        .exits(1)
        .prints("AC  AC  AC  WA")
        .prints("75/100")
        .prints("oops");
}

/// Each row's name, with `-` after that of a person who is absent.
fn roll(desk: &Desk, arguments: &str) -> String {
    let report = desk.run(&format!("test {arguments} --json")).json();
    let name = |row: &Value| {
        let mark = if row["absent"] == true { "-" } else { "" };
        format!("{}{mark}", row["solution"].as_str().unwrap())
    };
    Vec::from_iter(report["results"].as_array().unwrap().iter().map(name)).join(" ")
}

#[test]
fn nobody_is_graded_on_a_file_for_another_task() {
    require!("python3");
    for (handed_in, expected) in [
        ("a/SUM.py a/max.py b/max.py c/mine.py", "a b- c"),
        ("a/SUM.py b/MAX.py c/MAIN.py", "a b- c"),
        ("a/SUM.py a/main.py b/main.py", "a b"),
        (
            "a/sum.py b/bai1.py b/bai2.py c/SUM_v2.py c/MAX.py",
            "a b- c",
        ),
        ("a/count.py b/count.py b/max.py", "a- b-"),
        ("a/bai1.py b/x.py", "a b"),
        ("a/one.py a/two.py b/two.py", "a/one.py a/two.py b/two.py"),
    ] {
        let desk = Desk::new();
        for task in ["SUM", "COUNT"] {
            desk.write(&format!("{task}/1.in"), "1 2")
                .write(&format!("{task}/1.out"), "3");
        }
        for file in handed_in.split(' ') {
            desk.write(&format!("class/{file}"), PYTHON);
        }
        assert_eq!(roll(&desk, "SUM class"), expected, "{handed_in}");
    }
}

#[test]
fn absence_is_no_score_of_0_in_any_report() {
    require!("python3");
    let desk = desk_with_tests();
    desk.write("class/an/SUM.py", PYTHON)
        .write("class/binh/max.py", "open('MAX.INP')");
    let ran = desk
        .run("test SUM class --csv m.csv --report m.html")
        .exits(0);
    let ran = ran.prints("not handed in").prints("only max.py");
    assert!(!ran.stdout.contains(" 0/100"), "{ran}");
    assert!(desk.read("m.csv").contains("binh,not handed in,,,,,,,\n"));
    assert!(desk.read("m.html").contains(">not handed in<"));
}

#[cfg(unix)]
#[test]
fn a_link_reaches_neither_a_classmate_nor_the_answers() {
    require!("python3");
    let desk = desk_with_tests();
    desk.write("class/an/SUM.py", PYTHON);
    for person in ["file", "inner", "answer"] {
        desk.write(&format!("class/{person}/notes"), "");
    }
    let reader = "import os\nprint(open(os.path.dirname(__file__) + '/key').read())";
    desk.write("class/reader/SUM.py", reader)
        .write("class/module/SUM.py", "import theirs");
    for (link, target) in [
        ("file/SUM.py", "class/an/SUM.py"),
        ("inner/work", "class/an"),
        ("answer/SUM.py", "SUM/Test1/SUM.OUT"),
        ("folder", "class/an"),
        ("loose.py", "class/an/SUM.py"),
        ("reader/key", "SUM/Test1/SUM.OUT"),
        ("module/theirs.py", "class/an/SUM.py"),
    ] {
        std::os::unix::fs::symlink(desk.path(target), desk.path("class").join(link)).unwrap();
    }
    let expected = "an answer- file- folder- inner- loose.py- module reader";
    assert_eq!(roll(&desk, "SUM class"), expected);
    let results = &desk.run("test SUM class --json").json()["results"];
    assert_eq!(
        [0, 6, 7].map(|row| &results[row]["score"]),
        [100.0, 0.0, 0.0]
    );
}

#[test]
fn a_folder_of_programs_cannot_read_the_answers() {
    require!("python3");
    let desk = desk_with_tests();
    let answer = desk.path("SUM/Test1/SUM.OUT");
    desk.write(
        "class/copier/SUM.py",
        format!("import pathlib\nprint(pathlib.Path({answer:?}).read_text())"),
    );
    let first_verdict = |flags| {
        desk.run(&format!("test SUM class --io -,- --json {flags}"))
            .result()["tests"][0]["verdict"]
            .take()
    };
    assert_eq!(["", "--sandbox on"].map(first_verdict), ["RE", "AC"]);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    require!("python3");
    let desk = desk_with_tests();
    for person in ["=1+1", "007", "Lê, \"Bé\""] {
        desk.write(&format!("class/{person}/SUM.py"), PYTHON);
    }
    desk.run("test SUM class --csv marks.csv").exits(0);
    let marks = desk.read("marks.csv");
    assert!(
        marks.starts_with("\u{feff}solution,verdict,score,cpu_ms,memory_kib,Test1,"),
        "{marks}"
    );
    for start in [
        "\n'=1+1,AC,100,",
        "\n'007,AC,100,",
        "\n\"Lê, \"\"Bé\"\"\",AC,100,",
    ] {
        assert!(marks.contains(start), "{marks}");
    }
    desk.run("test SUM class --csv").exits(0).prints("'007,AC");
}

#[test]
fn a_full_disk_is_a_clear_error() {
    require!("python3");
    if !std::path::Path::new("/dev/full").exists() {
        return crate::support::skip("there is no /dev/full");
    }
    let desk = desk_with_tests();
    desk.write("sum.py", PYTHON)
        .run("test SUM sum.py --csv /dev/full")
        .exits(2)
        .prints("100/100")
        .says("No space left");
}

#[test]
fn a_test_without_an_answer_needs_a_reference() {
    require!("python3");
    let desk = Desk::new();
    desk.write("tests/1.in", "1 2\n")
        .write("sum.py", PYTHON)
        .write("zero.py", "print(0)");
    desk.run("test tests sum.py")
        .exits(2)
        .says("no answer file");
    desk.run("test 'a b: 1..9' zero.py --tests tests")
        .exits(0)
        .says("warning: a test with no answer");
    desk.run("test tests zero.py --ref sum.py")
        .exits(1)
        .prints("expected \"3\", got \"0\"");
}

#[test]
fn a_package_keeps_its_checker_and_limits_on_other_tests() {
    require!("python3");
    let desk = Desk::new();
    desk.write("p/problem.yaml", "validator_flags: float_tolerance 1e-2")
        .write("p/.timelimit", "7")
        .write("p/data/secret/1.in", "1")
        .write("p/data/secret/1.ans", "1.0")
        .write("more/1.in", "2")
        .write("more/1.ans", "2.0")
        .write("more/2.ans", "3.0")
        .write("near.py", "print(int(input()) + 0.001)");
    desk.run("test p near.py --tests more")
        .exits(0)
        .prints("1 test; 7 s")
        .says("2.ans: left out");
}

#[test]
fn a_checker_that_accepts_anything_passes_no_output() {
    require!("python3");
    let desk = Desk::new();
    desk.write("1.in", "1\n")
        .write("1.out", "2\n")
        .write("empty.py", "");
    desk.run("check 'n: 1..9' 1.in 1.out 1.in --checker empty.py")
        .exits(3)
        .says("accepts junk");
}

#[test]
fn a_result_file_replaces_no_solution_and_no_link() {
    require!("python3");
    let desk = desk_with_tests();
    desk.write("a.py", PYTHON).write("b.py", PYTHON);
    for command in [
        "test SUM --csv",
        "test SUM --report",
        "stress colour --report",
    ] {
        desk.run(&format!("{command} a.py b.py"))
            .exits(2)
            .says("source file");
    }
    assert_eq!(desk.read("a.py"), PYTHON);
    std::os::unix::fs::symlink("marks.csv", desk.path("link.csv")).unwrap();
    desk.run("test SUM a.py --csv link.csv").exits(0);
    assert!(desk.read("marks.csv").contains("a.py,AC"));
}

#[test]
fn a_result_file_that_cannot_be_written_is_an_error_in_the_json() {
    require!("python3");
    let desk = desk_with_tests();
    desk.write("a.py", PYTHON);
    for command in [
        "test SUM a.py --csv",
        "stress 'a b: 1..9' a.py --cases 2 --report",
    ] {
        let ran = desk.run(&format!("{command} a.py/out --json")).exits(2);
        assert_eq!(ran.json()["error"]["kind"], "usage");
        assert_eq!(ran.result()["verdict"], "AC");
    }
}

#[test]
fn a_long_wrong_output_is_shown_in_place_alone_and_cut_in_a_class() {
    require!("python3");
    let desk = Desk::new();
    let late = "n = int(input())\nprint('1\\n' * n + '2')";
    desk.write("t/1.in", "99999")
        .write("t/1.out", "1\n".repeat(100_000));
    desk.write("a.py", late).write("b.py", late);
    let place = r#"line 100000: expected "1", got "2""#;
    desk.run("test t a.py")
        .prints(place)
        .prints("(99,993 more lines)");
    let result = desk
        .run("test t a.py b.py --json --report r.html")
        .exits(1)
        .result();
    assert_eq!(
        (&result["message"], &result["truncated"]),
        (&json!(place), &json!(true))
    );
}

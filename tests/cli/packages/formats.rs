use std::fs;

use serde_json::{Value, json};

use super::*;
use crate::support::{Ran, require};

const PROGRAMS: [(&str, &str); 4] = [
    ("right.cpp", "a + b"),
    ("fails_large.cpp", "a > 10 ? 0 : a + b"),
    ("fails_small.cpp", "a > 10 ? a + b : 0"),
    ("fails_sample.cpp", "a == 123 && b == 456 ? 0 : a + b"),
];

/// Each program's score, and its verdict on each test.
fn results(desk: &Desk, tests: &str) -> (Value, Vec<Vec<Value>>) {
    for (name, result) in PROGRAMS {
        desk.write(name, printing(result));
    }
    let programs = PROGRAMS.map(|(name, _)| name).join(" ");
    let report = desk
        .run(&format!("test {tests} {programs} --json"))
        .exits(1)
        .json();
    let results = report["results"].as_array().unwrap();
    let verdicts = |result: &Value| {
        let tests = result["tests"].as_array().unwrap();
        tests.iter().map(|test| test["verdict"].clone()).collect()
    };
    let scores = results.iter().map(|result| result["score"].as_f64());
    (
        json!(Vec::from_iter(scores)),
        results.iter().map(verdicts).collect(),
    )
}

/// From a zip, then from a folder with no manifest, where the format's own files must do.
fn assert_reads_back(desk: &Desk, flags: &str, scores: [f64; 4], scoreless: &[&str]) {
    let mut first = None;
    for format in FORMATS {
        for out in [format!("{format}.zip"), format.into()] {
            desk.run(&format!(
                "pack sum --format {format} --out {out} --count 8 {flags}"
            ))
            .exits(0);
        }
        let zipped = results(desk, &format!("sum --tests {format}.zip"));
        assert_eq!(zipped.0, json!(scores), "{format}");
        assert_eq!(zipped.1, *first.get_or_insert(zipped.1.clone()), "{format}");

        fs::remove_file(desk.path(format).join(MANIFEST)).unwrap();
        let bare = results(desk, format);
        assert_eq!(bare.1, zipped.1, "{format}");
        assert_eq!(
            bare.0 == zipped.0,
            !scoreless.contains(&format),
            "{format}: {}",
            bare.0
        );
    }
}

#[test]
#[ignore = "slow"]
fn nested_subtasks_read_back_from_every_format() {
    require!("g++");
    let desk = desk_with_sum(&nested_subtasks());
    assert_reads_back(
        &desk,
        "",
        [100.0, 30.0, 0.0, 100.0],
        &["plain", "domjudge", "themis"],
    );
}

#[test]
#[ignore = "slow"]
fn subtasks_that_do_not_nest_read_back_from_every_format() {
    require!("g++");
    let desk = desk_with_sum(&(subtask("low", 40, "a <= 10") + &subtask("high", 60, "a >= 11")));
    assert_reads_back(
        &desk,
        "",
        [100.0, 40.0, 60.0, 100.0],
        &["plain", "domjudge"],
    );
}

#[test]
#[ignore = "slow"]
fn a_pass_or_fail_package_reads_back_from_every_format() {
    require!("g++");
    let desk = desk_with_sum(&nested_subtasks());
    assert_reads_back(
        &desk,
        "--no-subtasks",
        [100.0, 0.0, 0.0, 0.0],
        &["plain", "themis"],
    );
}

#[test]
fn limits_and_file_names_are_carried_or_their_loss_is_noted() {
    require!("g++");
    let desk = desk_with_sum("");
    for (format, file, line, note) in [
        (
            "plain",
            "statement/statement.en.md",
            "Input file: SUM.INP",
            "the file names",
        ),
        ("kattis", ".timelimit", "1.5", "no file I/O"),
        (
            "kattis-2025",
            "problem.yaml",
            "time_limit: 1.5\n  time_resolution: 1.5",
            "no file I/O",
        ),
        (
            "domjudge",
            "domjudge-problem.ini",
            "timelimit = 1.5",
            "no file I/O",
        ),
        (
            "polygon",
            "problem.xml",
            r#"input-file="SUM.INP" output-file="SUM.OUT""#,
            "programs write SUM.OUT",
        ),
        (
            "dmoj",
            "init.yml",
            "file_io:\n  input: SUM.INP\n",
            "set 1.5 s and 128 MiB",
        ),
        ("themis", "SUM/Test01/SUM.INP", "123 456", "test by test"),
        (
            "cms",
            "task.yaml",
            "infile: SUM.INP\nmemory_limit: 128\nn_input: 3\nname: sum\noutfile: \"\"",
            "",
        ),
    ] {
        let command = format!("pack sum --format {format} --out {format} --count 3 --io SUM.INP,-");
        desk.run(&command).exits(0).says(note);
        assert!(
            desk.read(&format!("{format}/{file}")).contains(line),
            "{format}"
        );
        if !["plain", "dmoj"].contains(&format) {
            fs::remove_file(desk.path(format).join(MANIFEST)).unwrap();
        }
        desk.run(&format!("test {format} sum/right.cpp"))
            .exits(0)
            .prints("1.5 s and 128 MiB");
    }
}

#[test]
fn a_polygon_package_names_both_files_as_vnoj_needs() {
    let desk = Desk::new();
    for (io, input, output) in [
        ("-,DAT.OUT", "DAT.INP", "DAT.OUT"),
        ("input.txt,-", "input.txt", "output.txt"),
        ("-,a.in", "a.in.in", "a.in"),
    ] {
        desk.run(&format!(
            "pack 'n: 1..9' --ref cat --count 2 --format polygon --io={io} --out p"
        ))
        .exits(0)
        .says("warning: VNOJ");
        let names = format!(r#"input-file="{input}" output-file="{output}""#);
        assert!(desk.read("p/problem.xml").contains(&names), "{io}");
        let statement = desk.read("p/statements/english/problem.tex");
        assert!(statement.contains(input) && statement.contains(output));
    }
}

#[test]
fn only_the_zips_for_kattis_and_hydro_have_a_wrapping_folder() {
    let desk = Desk::new();
    for format in FORMATS {
        let ran = desk
            .run(&format!(
                "pack colour --count 9 --format {format} --out p.zip"
            ))
            .exits(0);
        let mut zip = zip::ZipArchive::new(fs::File::open(desk.path("p.zip")).unwrap()).unwrap();
        let is_wrapped = format.starts_with("kattis") || format == "hydro";
        let folder = if is_wrapped { "colour/" } else { "" };
        assert!(
            zip.by_name(&format!("{folder}{MANIFEST}")).is_ok(),
            "{format}"
        );
        assert_eq!(
            ran.stderr.contains("colour.zip"),
            format.starts_with("kattis"),
            "{ran}"
        );
    }
}

#[test]
fn a_solution_that_fails_in_several_ways_is_only_rejected() {
    require!("python3");
    let desk = Desk::new();
    desk.run("pack @/behaviour/mixed-verdicts --format kattis-2025 --out k")
        .exits(0);
    for file in ["rejected/mixed.py", "wrong_answer/zero.py"] {
        assert!(desk.path("k/submissions").join(file).exists(), "{file}");
    }
}

#[test]
fn a_shipped_solution_uses_the_files_that_the_judge_gives_it() {
    require!("g++");
    let desk = desk_with_sum("");
    desk.run("pack sum --format themis --out t --count 2 --io SUM.INP,SUM.OUT")
        .exits(0);
    let mut compiler = desk.command("g++");
    compiler.arg("t/solutions/right/right.cpp");
    Ran::of(compiler, "").exits(0);
    Ran::of(desk.command(desk.path("a.out")), "1 2\n")
        .exits(0)
        .prints("3");
    desk.write("SUM.INP", "3 4\n");
    Ran::of(desk.command(desk.path("a.out")), "").exits(0);
    assert_eq!(desk.read("SUM.OUT"), "7\n");
}

#[test]
fn a_statement_lists_subtasks_only_where_the_judge_has_them() {
    let desk = Desk::new();
    for (format, is_listed) in [("kattis", true), ("domjudge", false)] {
        desk.run(&format!("pack tomek --format {format} --out p --count 9"))
            .exits(0);
        let statement = desk.read("p/problem_statement/problem.en.tex");
        assert_eq!(statement.contains("(20 points)"), is_listed, "{statement}");
    }
}

#[test]
fn a_title_stays_text_in_every_format() {
    require!("g++");
    let desk = desk_with_sum("author = 'A \"B\": #c'\n[statements]\nvi = 'vi.md'\n");
    desk.write("sum/vi.md", "# Tổng \\<a> & \"b\": 50%\n\nTính $a + b$.\n");
    for format in FORMATS {
        desk.run(&format!(
            "pack sum --format {format} --out {format} --count 3"
        ))
        .exits(0);
        desk.run(&format!("test {format} sum/right.cpp")).exits(0);
    }
    let tex = desk.read("kattis/problem_statement/problem.vi.tex");
    assert!(
        tex.contains(r#"\problemname{Tổng \textless{}a\textgreater{} \& "b": 50\%}"#),
        "{tex}"
    );
    assert!(
        desk.read("polygon/problem.xml")
            .contains("Tổng &lt;a&gt; &amp; &quot;b&quot;: 50%")
    );
    assert!(
        desk.read("cms/task.yaml")
            .contains(r#"title: "Tổng <a> & \"b\": 50%""#)
    );
}

#[test]
fn a_built_in_package_is_complete() {
    let desk = Desk::new();
    desk.run("pack lights --format kattis --out lights")
        .exits(0);
    for file in [
        "problem_statement/problem.en.tex",
        "problem_statement/problem.vi.tex",
        "input_validators/validator/validator.cpp",
        "submissions/accepted/right.cpp",
        "data/sample/01.ans",
    ] {
        assert!(!desk.read(&format!("lights/{file}")).is_empty());
    }
    assert!(desk.path("lights/submissions/wrong_answer").is_dir());
    assert!(desk.path("lights/submissions/partially_accepted").is_dir());
    assert!(desk.read("lights/problem.yaml").contains("case_sensitive"));
}

#[test]
fn an_edited_package_is_read_as_the_judge_would_read_it() {
    require!("g++");
    let desk = desk_with_sum(&nested_subtasks());
    desk.run("pack sum --format dmoj --out dmoj --count 6")
        .exits(0);
    desk.write(
        "dmoj/init.yml",
        desk.read("dmoj/init.yml")
            .replace("points: 70", "points: 7"),
    );
    let ran = desk
        .run("test dmoj sum/right.cpp --json")
        .exits(0)
        .says("manifest is left aside");
    assert_eq!(ran.result()["score"], 37.0);
}

#[test]
fn a_short_name_keeps_its_letters_without_their_accents() {
    require!("g++");
    let desk = desk_with_sum("");
    let config = desk.read("sum/whittle.toml").replace("'sum'", "'Đếm tổng'");
    desk.write("sum/whittle.toml", config)
        .run("pack sum --format themis --out themis")
        .exits(0);
    let input = &tests_in(&desk, "themis")[0]["input"];
    assert!(input.as_str().unwrap().ends_with("DEMTONG.INP"), "{input}");
}

#[test]
fn a_bare_spec_takes_its_name_from_its_files() {
    require!("python3");
    let desk = Desk::new();
    desk.write("sol.py", "print(input())");
    desk.run("pack 'n: 1..9' --ref sol.py --format themis --io SUM.INP,SUM.OUT --out p")
        .exits(0);
    assert!(desk.path("p/SUM/Test01/SUM.INP").exists());
}

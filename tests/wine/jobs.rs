//! Each job that people do gives on Windows what it gives on Linux.

use std::collections::BTreeMap;
use std::fs;

use serde_json::json;

use crate::bottle::{Bottle, column};

const SPEC: &str = "'n: 1..8; a[n]: -9..9'";

const WRONG_CPP: &str = r#"#include <bits/stdc++.h>
#include "../lib/start.h"
int main() {
    int n, best = START, value;
    for (std::cin >> n; n-- && std::cin >> value;) best = std::max(best, value);
    std::cout << best << "\n";
}"#;

#[test]
fn stress_finds_and_shrinks_the_same_case_as_linux() {
    let bottle = Bottle::new();
    bottle
        .write("lời giải/lớn nhất.cpp", WRONG_CPP)
        .write("lời giải/sol.cpp", WRONG_CPP)
        .write("lib/start.h", "#define START 0\r\n")
        .write(
            "sai.py",
            "input()\r\nprint(max(0, *map(int, input().split())))\r\n",
        )
        .write(
            "đúng.py",
            "input()\nprint(max(map(int, input().split())))\n",
        );
    fs::copy(bottle.path("lời giải/sol.cpp"), bottle.path("lib/sol.cpp")).unwrap();
    bottle.cross_compile("g++", "-static lib/sol.cpp -o sol.exe");
    let stress = |program: &str| {
        let flags = "--ref đúng.py --checker exact --seed 3 --cases 60 --time-limit 20s";
        // A failure that an earlier run saved would be found with no seed.
        fs::remove_dir_all(bottle.path("whittle-failures")).ok();
        format!("stress {SPEC} '{program}' {flags} --json")
    };
    let linux = bottle.linux(&stress("sai.py")).exits(1).result();
    assert_eq!(linux["input"], "1\n-1\n");
    for program in [
        r".\sol.exe",
        r"lời giải\lớn nhất.cpp",
        "sai.py",
        r"python3 .\sai.py",
    ] {
        let windows = bottle.windows(&stress(program)).exits(1).result();
        for field in ["verdict", "seed", "input", "expected", "actual"] {
            assert_eq!(windows[field], linux[field], "{program}: {field}");
        }
    }
    bottle.assert_nothing_is_left();
}

#[test]
fn a_seed_gives_the_same_bytes() {
    let bottle = Bottle::new();
    let reals = "'n: 1..50; repeat n { x: 0.001..9.999, p: 2..1e9 prime }; tree n { u v: edge }'";
    for problem in ["maze", "tomek", "lights", "colour", SPEC, reals] {
        for seed in [1, 48213007] {
            let arguments = format!("gen {problem} --seed {seed}");
            let linux = bottle.linux(&arguments).exits(0).stdout;
            assert!(
                bottle.windows(&arguments).exits(0).stdout == linux,
                "{arguments}"
            );
        }
    }
}

#[test]
fn pack_gives_the_same_files() {
    let bottle = Bottle::new();
    bottle.copy_fixture("compat");
    let files = |folder: &str| {
        let root = bottle.path(folder);
        let found = walkdir::WalkDir::new(&root).into_iter().flatten();
        let read = |it: walkdir::DirEntry| {
            let text = String::from_utf8_lossy(&fs::read(it.path()).ok()?).into_owned();
            Some((it.path().strip_prefix(&root).unwrap().to_owned(), text))
        };
        BTreeMap::from_iter(found.filter_map(read))
    };
    for (problem, format) in [("problem", "kattis"), ("lights", "themis")] {
        let pack = format!("pack {problem} --format {format} --time-limit 20s --out");
        bottle.linux(&format!("{pack} linux/{format}")).exits(0);
        bottle
            .windows(&format!(r"{pack} 'windows\{format}'"))
            .exits(0);
        bottle
            .windows(&format!(r"verify 'windows\{format}'"))
            .exits(0);
    }
    let (windows, linux) = (files("windows"), files("linux"));
    assert!(linux.len() > 20 && windows.keys().eq(linux.keys()));
    linux
        .iter()
        .for_each(|(path, text)| assert_eq!(&windows[path], text, "{path:?}"));
    bottle.windows("verify spec-package.zip").exits(0);
}

#[test]
fn a_themis_class_is_graded_by_its_exe_checker_after_a_warning() {
    let bottle = Bottle::new();
    bottle.copy_fixture("windows");
    let settings = "<ExamInformation InputFile='SUM.INP' OutputFile='SUM.OUT' Mark='1' TimeLimit='20' EvaluatorName='Check.exe'/>";
    let adding = |more: u8| {
        format!(
            "#include <cstdio>\r\nint main() {{ freopen(\"sum.inp\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout);\r\n\
             int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + {more}); }}"
        )
    };
    for (test, input, answer) in [
        ("Test01", "1 2\r\n", "3\r\n"),
        ("Test02", "5 5\r\n", "10\r\n"),
    ] {
        bottle
            .write(&format!("Đề/SUM/{test}/SUM.INP"), input)
            .write(&format!("Đề/SUM/{test}/SUM.OUT"), answer);
    }
    bottle
        .write("Đề/SUM/Settings.cfg", settings)
        .write("Lớp/Đặng Ưng/SUM.CPP", adding(0))
        .write("Lớp/Bình/sum.cpp", adding(1))
        .write(
            "Lớp/Dũng/Sum.py",
            "print(sum(map(int, open('SUM.INP').read().split())))",
        )
        .write("Lớp/Yến/SUM.cpp", "int main() { hỏng }");
    bottle.cross_compile("gcc", "themis_checker.c -o Đề/SUM/check.exe");
    let grade = "test Đề Lớp --csv điểm.csv --xlsx điểm.xlsx --feedback 'nhận xét' --json";
    for _ in 0..2 {
        let ran = bottle.windows(grade).exits(1).says("not confined");
        assert_eq!(ran.json()["warnings"][0]["kind"], "sandbox");
        let sheet = fs::read_to_string(bottle.path("điểm.csv")).unwrap();
        let start = |row: &str| Vec::from_iter(row.split(',').take(3)).join(",");
        let rows: Vec<_> = sheet.lines().skip(1).map(start).collect();
        assert_eq!(
            rows,
            ["Bình,WA,1", "Dũng,AC,2", "Đặng Ưng,AC,2", "Yến,CE,0"],
            "{ran}"
        );
    }
    let page = fs::read_to_string(bottle.path("nhận xét/Yến.html")).unwrap();
    assert!(
        page.contains("SUM.cpp:1") && !page.contains("mirror"),
        "{page}"
    );
    let strict = bottle.windows("test Đề Lớp --sandbox strict");
    strict.exits(2).says("cannot be enforced");
    bottle.assert_nothing_is_left();
}

#[test]
fn interactive_tasks_get_a_judges_verdicts_in_each_protocol() {
    let bottle = Bottle::new();
    bottle
        .copy_fixture("interactive")
        .write(
            "mute.c",
            "int getchar(void); int main(void) { while (getchar() != '!') {} }",
        )
        .write("hidden/1.in", "1000 7\n");
    let faults = [
        "right",
        "wrong",
        "too-many",
        "early-exit",
        "crash",
        "talks-on",
        "fails-at-end",
    ];
    let programs = faults.map(|fault| format!("'player.c {fault}'")).join(" ");
    for protocol in ["testlib", "kattis", "cms"] {
        let jury = format!("--interactor '{protocol}:judge.c {protocol}' --json");
        let test = format!("test hidden {programs} {jury} --time-limit 20s");
        let verdicts = column(&bottle.windows(&test), "verdict");
        assert_eq!(
            verdicts,
            column(&bottle.linux(&test), "verdict"),
            "{protocol}"
        );
        let stuck = bottle.windows(&format!("test hidden mute.c {jury} --time-limit 1s"));
        assert_eq!(column(&stuck, "verdict"), [json!("TLE")], "{stuck}");
    }
    let stress = "stress 'n: 1..1e6, x: 1..n' 'player.c from-7' --interactor 'judge.c testlib' --seed 1 --cases 99 --time-limit 20s --json";
    let (windows, linux) = (
        bottle.windows(stress).result(),
        bottle.linux(stress).result(),
    );
    assert_eq!(windows["input"], "7 7\n");
    assert_eq!(windows["transcript"], linux["transcript"]);
    bottle.assert_nothing_is_left();
}

#[test]
fn each_kind_of_new_problem_passes_its_own_tests() {
    let bottle = Bottle::new();
    for kind in ["interactive", "grader", "multi-run", "many-answers"] {
        bottle
            .windows(&format!("new {kind} --kind {kind}"))
            .exits(0);
        let solutions = fs::read_dir(bottle.path(kind).join("solutions")).unwrap();
        let names = solutions.map(|it| it.unwrap().file_name().into_string().unwrap());
        let right = names
            .filter(|name| name.starts_with("right"))
            .min()
            .unwrap();
        let flags = "--seed 1 --cases 2 --no-learn --time-limit 20s";
        bottle
            .windows(&format!("stress {kind} {kind}/solutions/{right} {flags}"))
            .exits(0);
    }
}

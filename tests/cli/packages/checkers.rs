//! Shipped checkers and validators, called as each judge calls them.

use std::process::Command;

use whittle_checkers::compare::{Breaks, Comparer, Rules, Spaces};
use whittle_generators::Stream;

use super::*;
use crate::support::{Ran, require};

/// Each accepts any number that equals the answer in its last digit. They end by falling off
/// `main`, by `exit` and by `assert`, and write where their own protocol lets them.
const CHECKERS: [(&str, &str); 4] = [
    (
        "testlib.cpp",
        r#"#include "digit.h"
        #include <cassert>
        #define int long long
        signed main(signed, char **files) {
            printf("0.5\n");
            assert(digit(fopen(files[2], "r")) == digit(fopen(files[3], "r")));
        }"#,
    ),
    (
        "kattis.cpp",
        r#"#include "digit.h"
        #include "digit.h"
        #include <string>
        int main(int, char *files[]) {
            fputs("seen\n", std::fopen((std::string(files[3]) + "judgemessage.txt").c_str(), "w"));
            std::exit(digit(stdin) == digit(fopen(files[2], "r")) ? 42 : 43);
        }"#,
    ),
    (
        "testlib.py",
        "import sys\nprint('0.5')\nassert open(sys.argv[2]).read()[-2] == open(sys.argv[3]).read()[-2]",
    ),
    (
        "kattis.py",
        "import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('''\"đ\\\\''')\n\
         sys.exit(42 if input()[-1] == open(sys.argv[2]).read()[-2] else 43)",
    ),
];

const HEADER: &str = r#"#pragma once
    #include <cstdio>
    #include <cstdlib>
    long digit(FILE *file) { long n; return fscanf(file, "%ld", &n) == 1 ? n % 10 : -1; }"#;

/// The command that runs a shipped source.
fn built(desk: &Desk, source: &str) -> impl Fn(&str) -> Command {
    if source.ends_with(".cpp") {
        let mut compiler = desk.command("g++");
        compiler.args(["-O1", "-o", "shipped", source]);
        Ran::of(compiler, "").exits(0);
    }
    move |arguments| {
        let is_python = source.ends_with(".py");
        let mut command = match source.rsplit_once('.') {
            _ if is_python => desk.command("python3"),
            Some(_) => desk.command(desk.path("shipped")),
            None => desk.command(desk.path(source)),
        };
        command
            .args(is_python.then_some(source))
            .args(arguments.split_whitespace());
        command
    }
}

fn desk_with_checkers() -> Desk {
    let desk = desk_with_sum("");
    for (name, source) in CHECKERS {
        desk.write(name, source);
    }
    desk.write("digit.h", HEADER).write("feedback/.keep", "");
    desk.write("test/SUM.INP", "123 456\n")
        .write("test/SUM.OUT", "579\n");
    desk.write("right/SUM.OUT", "19\n")
        .write("wrong/SUM.OUT", "578\n");
    desk
}

/// Asserts that the shipped checker gives both verdicts in a judge's protocol.
fn assert_speaks(desk: &Desk, protocol: &str, source: &str) {
    let checker = built(desk, source);
    for (folder, is_right) in [("right", true), ("wrong", false)] {
        let (input, answer, output) = ("test/SUM.INP", "test/SUM.OUT", format!("{folder}/SUM.OUT"));
        let (arguments, stdin, codes) = match protocol {
            "kattis" => (
                format!("{input} {answer} feedback/"),
                desk.read(&output),
                [43, 42],
            ),
            "testlib" => (format!("{input} {output} {answer}"), String::new(), [1, 0]),
            "cms" => (format!("{input} {answer} {output}"), String::new(), [0, 0]),
            _ => (String::new(), format!("test\r\n{folder}\r\n"), [0, 0]),
        };
        let ran = Ran::of(checker(&arguments), stdin).exits(codes[usize::from(is_right)]);
        let score = if is_right { "1.0" } else { "0.0" };
        match protocol {
            "cms" => assert_eq!(ran.stdout.trim(), score, "{ran}"),
            "themis" => assert_eq!(ran.stdout.lines().last(), Some(score), "{ran}"),
            _ => {}
        }
    }
}

fn pack_with(desk: &Desk, checker: &str, format: &str) -> Ran {
    desk.run(&format!(
        "pack sum --count 2 --checker {checker} --format {format} --out {format}"
    ))
}

#[test]
#[ignore = "slow"]
fn a_cpp_checker_in_either_protocol_serves_every_judge() {
    require!("g++");
    let desk = desk_with_checkers();
    for (checker, in_kattis) in [("testlib.cpp", "checker.cpp"), ("kattis.cpp", "kattis.cpp")] {
        for format in ["kattis", "polygon", "cms", "themis"] {
            pack_with(&desk, checker, format).exits(0);
        }
        assert_speaks(
            &desk,
            "kattis",
            &format!("kattis/output_validators/checker/{in_kattis}"),
        );
        assert_speaks(&desk, "testlib", "polygon/files/checker.cpp");
        assert_speaks(&desk, "kattis", "polygon/files/checker.cpp");
        assert_speaks(&desk, "cms", "cms/check/checker");
        assert_speaks(&desk, "themis", "themis/themis-checker.cpp");
    }
}

#[test]
#[ignore = "slow"]
fn a_python_checker_serves_the_judges_that_can_run_one() {
    require!("g++", "python3");
    let desk = desk_with_checkers();
    for (checker, in_kattis) in [("testlib.py", "checker.py"), ("kattis.py", "kattis.py")] {
        for format in ["kattis-2025", "cms"] {
            pack_with(&desk, checker, format).exits(0);
        }
        assert_speaks(
            &desk,
            "kattis",
            &format!("kattis-2025/output_validator/{in_kattis}"),
        );
        assert_speaks(&desk, "cms", "cms/check/checker");
        pack_with(&desk, checker, "polygon")
            .exits(2)
            .says("write it in C++");
        assert!(!desk.path("polygon").exists());
    }
}

#[test]
#[ignore = "slow"]
fn a_custom_checker_reads_back_from_every_format() {
    require!("g++");
    let desk = desk_with_checkers();
    desk.write("other.cpp", printing("a + b + 10"))
        .write("wrong.cpp", printing("a + b + 1"));
    for format in FORMATS {
        desk.run(&format!(
            "pack sum --count 2 --checker kattis.cpp --format {format} --out p.zip"
        ))
        .exits(0);
        let report = desk
            .run("test p.zip other.cpp wrong.cpp --json")
            .exits(1)
            .json();
        assert_eq!(
            [0, 1].map(|at| &report["results"][at]["verdict"]),
            ["AC", "WA"],
            "{format}"
        );
    }
}

#[test]
fn a_checker_that_minds_the_last_newline_is_warned_of() {
    require!("g++", "python3");
    let desk = desk_with_sum("");
    let source = "import sys\nexit(open(sys.argv[2]).read() != open(sys.argv[3]).read())";
    desk.write("brittle.py", source);
    pack_with(&desk, "brittle.py", "kattis")
        .exits(0)
        .says("warning: the checker brittle.py rejects right output that lacks the last newline");
}

#[test]
fn a_testlib_validator_is_made_to_exit_as_kattis_wants() {
    require!("g++");
    let desk = desk_with_sum("");
    let source = "#include <cstdio>\nint main() { if (getchar() == '7') return 3; }";
    desk.write("validator.cpp", source);
    desk.run("pack sum --count 3 --validator validator.cpp --format kattis --out k")
        .exits(0);
    let own = built(&desk, "k/input_validators/own/validator.cpp");
    Ran::of(own("--group small"), "1 2\n").exits(42);
    Ran::of(own(""), "7 2\n").exits(43);
}

#[test]
#[ignore = "slow"]
fn the_shipped_comparers_agree_with_whittles_own() {
    require!("g++");
    const PIECES: [&str; 14] = [
        " ", "\n", "\n", "\r\n", "\t", "a ", "A ", "1", "1.0005 ", "1.002\n", "nan ", "1e999 ",
        "0x1 ", "\0",
    ];
    let desk = desk_with_sum("");
    let mut stream = Stream::new("comparers", 1);
    let names = "tokens lines exact nocase float:1e-3 float-nocase:1e-3 first-line unordered unordered-lines";
    let named = names.split(' ').map(|name| (name, name.parse().unwrap()));
    let by_line = |breaks, spaces| Comparer::from(Rules::of_lines(breaks, spaces));
    let absolute = Rules {
        absolute: Some(1e-3),
        ..Rules::of_lines(Breaks::BetweenFilled, Spaces::None)
    };
    // Other judges' own, which only their packages can name.
    let unnamed = [
        (
            "config.yaml checker_type: default",
            by_line(Breaks::Inner, Spaces::AllButTrailing),
        ),
        (
            "config.yaml checker_type: strict",
            by_line(Breaks::AllButLast, Spaces::All),
        ),
        (
            "init.yml checker: rstripped",
            by_line(Breaks::All, Spaces::AllButTrailing),
        ),
        (
            "init.yml checker: {name: floatsabs, args: {precision: 3}}",
            absolute.into(),
        ),
    ];
    for (name, comparer) in named.chain(unnamed) {
        match name.split_once(' ') {
            None => pack_with(&desk, name, "polygon"),
            Some((file, settings)) => {
                desk.write(&format!("{file}/{file}"), settings);
                desk.write(&format!("{file}/1.in"), "1\n")
                    .write(&format!("{file}/1.out"), "1\n");
                desk.run(&format!("pack {file} --format polygon --out polygon"))
            }
        }
        .exits(0);
        let checker = built(&desk, "polygon/files/checker.cpp");
        let mut verdicts = [0, 0];
        for _ in 0..150 {
            let answer: Vec<_> = (0..stream.between(1, 4))
                .map(|_| *stream.pick(&PIECES))
                .collect();
            let mut output = answer.clone();
            let at = stream.index(output.len());
            match stream.below(3) {
                0 => stream.shuffle(&mut output),
                1 => output[at] = *stream.pick(&PIECES),
                _ => output.insert(at, *stream.pick(&PIECES)),
            }
            let (answer, output) = (answer.concat(), output.concat());
            desk.write("answer", &answer).write("output", &output);
            let is_wrong = comparer
                .compare(answer.as_bytes(), output.as_bytes())
                .is_some();
            let status = checker("answer output answer").output().unwrap().status;
            assert_eq!(
                status.code(),
                Some(is_wrong.into()),
                "{name}: {answer:?} {output:?}"
            );
            verdicts[usize::from(is_wrong)] += 1;
        }
        assert!(
            verdicts.iter().all(|&count| count >= 10),
            "{name}: {verdicts:?}"
        );
    }
}

#[test]
fn a_python_checker_takes_its_modules_along() {
    require!("python3");
    let desk = Desk::new();
    let checker = "from __future__ import annotations\nimport sys\nfrom lib.words import of\n\
                   sys.exit(of(sys.argv[2]) != of(sys.argv[3]))";
    desk.write(
        "p/whittle.toml",
        "format = 1\ntests = 'tests'\nchecker = 'testlib:check.py'",
    )
    .write("p/check.py", checker)
    .write(
        "p/lib/words.py",
        "import disk\ndef of(path): return disk.read(path).split()",
    )
    .write("p/disk.py", "def read(path): return open(path).read()")
    .write("p/tests/1.in", "1\n")
    .write("p/tests/1.ans", "1\n")
    .write("one.py", "print(input())")
    .write("two.py", "print(input() * 2)");
    for format in ["kattis", "plain"] {
        desk.run(&format!("pack p --format {format} --out {format}"))
            .exits(0);
        let report = desk
            .run(&format!("test {format} one.py two.py --json"))
            .json();
        let verdicts = [0, 1].map(|it| report["results"][it]["verdict"].clone());
        assert_eq!(verdicts, ["AC", "WA"], "{report}");
    }
}

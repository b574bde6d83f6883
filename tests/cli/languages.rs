//! Each language for real, and the habits of real solutions.

use crate::sums::Sums;
use crate::support::{Ran, is_installed, require, search_path};

/// Warm, cold and under the strict sandbox.
fn is_accepted(tool: &str, program: &str) {
    require!("gcc", tool);
    let sums = Sums::new();
    sums.expect(program, "AC");
    if cfg!(target_os = "linux") {
        sums.test(&format!("{program} --sandbox strict"))
            .gives("AC");
    }
}

#[test]
fn c_and_cpp_are_accepted() {
    is_accepted("gcc", "languages/sum.c");
    is_accepted("g++", "languages/sum.cpp");
}

#[test]
fn rust_is_accepted() {
    is_accepted("rustc", "languages/sum.rs");
}

#[test]
fn python_and_pypy_are_accepted() {
    is_accepted("python3", "languages/sum.py");
    is_accepted("pypy3", "'pypy3 languages/sum.py'");
}

#[test]
fn java_is_accepted_whatever_its_package_and_class_are_called() {
    is_accepted("javac", "languages/packaged.java");
    is_accepted("javac", "languages/main_elsewhere.java");
}

#[test]
fn pascal_is_accepted() {
    is_accepted("fpc", "languages/sum.pas");
}

#[test]
fn a_pascal_solution_may_share_its_name_with_a_unit_that_it_uses() {
    require!("fpc");
    let sums = Sums::new();
    sums.write("math.pas", "uses math; begin write(max(7, 0)) end.");
    sums.test("math.pas").gives("AC");
}

#[test]
fn go_is_accepted() {
    is_accepted("go", "languages/sum.go");
}

#[test]
fn javascript_is_accepted() {
    is_accepted("node", "languages/sum.js");
}

#[test]
fn anything_else_runs_as_a_command() {
    is_accepted("awk", "\"awk '{ print $1 + $2 }'\"");
}

#[test]
fn names_and_encodings_from_windows_do_not_matter() {
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let sums = Sums::new();
    for (tool, file) in [
        ("gcc", "sum.c"),
        ("g++", "sum.cpp"),
        ("rustc", "sum.rs"),
        ("python3", "sum.py"),
        ("fpc", "sum.pas"),
        ("go", "sum.go"),
        ("node", "sum.js"),
        ("javac", "packaged.java"),
    ] {
        if !is_installed(tool) {
            continue;
        }
        let text = format!(
            "\u{feff}{}",
            sums.read(&format!("languages/{file}"))
                .replace('\n', "\r\n")
        );
        let extension = file.rsplit('.').next().unwrap().to_uppercase();
        let names = [
            format!("-Bài 1 của Đức's.{extension}"),
            format!("lớp 10/wide.{extension}"),
        ];
        sums.write(&names[0], &text).write(&names[1], utf16(&text));
        let ran = sums.test(&format!("-- {}", shell_words::join(names)));
        ran.exits(0);
    }
}

#[test]
fn old_cpp_gets_the_compilers_message_and_the_flag_that_builds_it() {
    require!("g++");
    let sums = Sums::new();
    sums.test("languages/only_cpp11.cpp")
        .gives("CE")
        .prints("only_cpp11.cpp:8")
        .prints("--compile-flags=-std=gnu++11");
    sums.test("languages/only_cpp11.cpp languages/sum.c --compile-flags=-std=gnu++11")
        .exits(0);
}

#[test]
fn new_cpp_is_built_as_cpp20_unless_a_standard_is_named() {
    require!("g++");
    let sums = Sums::new();
    sums.test("languages/needs_cpp20.cpp")
        .gives("AC")
        .says("built as C++20");
    sums.test("languages/needs_cpp20.cpp --compile-flags=-std=c++17")
        .gives("CE");
}

#[test]
fn a_compile_error_names_the_users_own_file() {
    require!("javac", "fpc", "python3");
    let sums = Sums::new();
    sums.write("bai 1.java", "public class Main { oops }")
        .write("bai2.pas", "begin oops end.")
        .write("bai3.py", "def (");
    for name in ["bai 1.java", "bai2.pas", "bai3.py"] {
        let result = sums.test(&format!("'{name}'")).gives("CE").result();
        assert!(
            result["message"].as_str().unwrap().contains(name),
            "{result}"
        );
    }
}

#[test]
fn a_version_managers_shim_is_asked_once_for_the_real_python() {
    require!("python3");
    let sums = Sums::new();
    let (log, real) = (sums.absolute("log"), which::which("python3").unwrap());
    sums.write_script(
        "shims/python3",
        &format!("echo >> '{log}'; exec {real:?} \"$@\""),
    );
    sums.write("echo.py", "print(input())");
    let mut stress = sums.whittle("stress 'n: 1..1e9' echo.py --ref cat --seed 1 --cases 5 --cold");
    stress.env(
        "PATH",
        format!("{}:{}", sums.absolute("shims"), search_path()),
    );
    Ran::of(stress, "").exits(0);
    assert_eq!(sums.read("log"), "\n");
}

#[test]
fn python_2_is_run_by_python2_or_said_to_need_it() {
    let sums = Sums::new();
    sums.write("old.py", "print sum(map(int, raw_input().split()))\n");
    sums.write_script("shim", "echo 'not installed' >&2; exit 127");
    let name_it = |tool: String| {
        let find = "locate = \"-c 'import sys; print(sys.executable)'\"";
        sums.configure(&format!(
            "[languages.python2]\ncompile = ''\nrun = '{tool} {{source}}'\n{find}"
        ));
    };
    name_it(sums.absolute("shim"));
    sums.test("old.py")
        .exits(2)
        .prints("old.py is written in Python 2");

    sums.write_script("stand-in", "echo 7");
    name_it(sums.absolute("stand-in"));
    sums.test("old.py").gives("AC").says("it is Python 2");
}

#[test]
fn a_config_file_changes_a_language_and_adds_one() {
    require!("gcc", "awk");
    let sums = Sums::new();
    sums.write(
        "flag.c",
        "#include <stdio.h>\nint main() { printf(\"%d\", ANSWER); }",
    )
    .write("sum.awk", "{ print $1 + $2 }");
    sums.configure("[languages.c]\nflags = '-DANSWER=7'\n[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {source}'");
    sums.test("flag.c sum.awk").exits(0);

    sums.configure("[languages.c]\ncompile = 'no-such-compiler {source}'");
    sums.test("flag.c")
        .exits(2)
        .prints("needs `no-such-compiler`");
    sums.configure("[languages.c]\ncompiler = 'gcc'");
    sums.test("flag.c")
        .exits(2)
        .prints("config.toml")
        .prints("unknown field `compiler`");
}

#[test]
fn a_compiler_without_gccs_big_header_is_named() {
    require!("g++");
    let sums = Sums::new();
    sums.write("big.cpp", "#include <bits/stdc++.h>\nint main() {}");
    sums.write_script("clang++", "exec g++ -nostdinc \"$@\" -I.");
    sums.configure(&format!(
        "[languages.cpp]\ncompile = '{} {{source}} -o {{exe}}'",
        sums.absolute("clang++")
    ));
    sums.test("big.cpp")
        .gives("CE")
        .prints("comes only with GCC");
}

#[test]
fn an_old_compiler_gets_the_flags_that_it_knows_and_a_broken_one_blames_no_program() {
    require!("g++");
    let sums = Sums::new();
    sums.write("seven.cpp", "extern \"C\" int puts(const char *);\nint main() { puts(__cplusplus == 201402 ? \"7\" : \"0\"); }");
    let compile_with = |name: &str, script: &str| {
        sums.write_script(name, script);
        let compile = format!("{} -std=gnu++17 {{source}} -o {{exe}}", sums.absolute(name));
        sums.configure(&format!("[languages.cpp]\ncompile = '{compile}'"));
    };
    let refusal =
        "echo \"g++: error: unrecognized command line option '-std=gnu++17'\" >&2; exit 1";
    compile_with(
        "old",
        &format!("case \"$*\" in *gnu++17*) {refusal};; esac; exec g++ \"$@\""),
    );
    sums.test("seven.cpp").gives("AC");
    compile_with("broken", "exec g++ \"$@\" -lno-such-library");
    sums.test("seven.cpp")
        .exits(2)
        .says("cannot build even an empty program");
}

#[test]
fn what_is_no_program_is_refused_with_the_reason() {
    let sums = Sums::new();
    sums.write("sol.exe", "MZ\0\0")
        .write("sol.rb", "puts 7")
        .write("synced", "#!/bin/sh\necho 7");
    for (program, reason) in [
        ("languages/sun.cpp", "did you mean `languages/sum.cpp`"),
        ("'sh languages/sun.py'", "did you mean `languages/sum.py`"),
        ("'cat < tests/1.ans'", "not run by a shell"),
        ("sol.exe", "Windows program"),
        ("sol.rb", "Give a command"),
        ("synced", "chmod +x"),
    ] {
        sums.test(program).exits(2).prints(reason);
    }
}

#[test]
fn a_source_that_needs_pypy_gets_it() {
    require!("python3", "pypy3");
    let sums = Sums::new();
    let sum = sums.read("languages/sum.py");
    sums.write("jit.py", format!("import sys, pypyjit\n{sum}"))
        .write(
            "either.py",
            format!("try:\n    import pypyjit\nexcept ImportError:\n    pass\n{sum}"),
        );
    sums.test("jit.py").gives("AC").says("only PyPy has");
    let ran = sums.test("either.py").gives("AC");
    assert!(!ran.stderr.contains("PyPy"), "{ran}");
    sums.configure("[languages.pypy]\ncompile = ''\nrun = 'absent-pypy {source}'");
    sums.test("jit.py").exits(2).prints("Install it");
}

#[test]
fn python_in_a_legacy_code_page_is_told_so() {
    require!("python3");
    let sums = Sums::new();
    let source = b"\n# t\xednh t\xf4\xd2ng\nprint(sum(map(int, input().split())))";
    sums.write("legacy.py", source)
        .write("declared.py", [b"# coding: cp1258", &source[..]].concat());
    sums.test("legacy.py")
        .gives("CE")
        .prints("legacy.py:2: the file is not UTF-8");
    sums.test("declared.py").gives("AC");
}

#[test]
fn flags_reach_a_reference_that_can_take_them_and_angled_headers_are_found_beside_the_source() {
    require!("gcc", "javac");
    let sums = Sums::new();
    let sum = sums.read("languages/sum.c");
    sums.write("inc/mine/all", "")
        .write("jury/testlib.h", "")
        .write(
            "jury/stdio.h",
            "#error a file beside the source hid the system's",
        )
        .write("sol.c", format!("#include <mine/all>\n{sum}"))
        .write(
            "jury/ref.c",
            format!("#include <testlib.h>\n#include <mine/all>\n{sum}"),
        );
    for reference in ["jury/ref.c", "languages/packaged.java"] {
        let stress = format!(
            "stress 'a b: 1..9' sol.c --ref {reference} --compile-flags '-I inc' --cases 3 --json"
        );
        crate::support::Ran::of(sums.whittle(&stress), "").gives("AC");
    }
}

#[test]
fn an_input_that_is_not_utf8_reaches_the_reference_as_it_is() {
    let sums = Sums::new();
    sums.write("latin/1.in", b"caf\xe9\n");
    sums.run("test latin cat --ref cat --json").gives("AC");
}

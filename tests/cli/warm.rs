//! Warm starts happen, and nobody can tell.

#![cfg(target_os = "linux")]

use crate::sums::Sums;
use crate::support::{Ran, fixture, require};

/// Each of these logs how it was started. A native one is warm if its parent is called `main` too.
const TELLS_C: &str = r#"#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) {
    char path[64], name[64] = "";
    sprintf(path, "/proc/%d/comm", getppid());
    fscanf(fopen(path, "r"), "%63s", name);
    fprintf(fopen(argv[1], "a"), name[0] == 'm' ? "w" : "c");
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}"#;

const TELLS_RUST: &str = r#"use std::io::Write;
fn main() {
    let parent = std::fs::read(format!("/proc/{}/comm", std::os::unix::process::parent_id())).unwrap();
    let mut log = std::fs::File::options().append(true).open(std::env::args().nth(1).unwrap()).unwrap();
    log.write_all(if parent[0] == b'm' { b"w" } else { b"c" }).unwrap();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum::<i32>());
}"#;

const TELLS_PYTHON: &str = "import sys
open(sys.argv[1], 'a').write('w' if sys._getframe().f_back else 'c')
print(sum(map(int, input().split())))";

const TELLS_JAVA: &str = r#"public class Main {
    public static void main(String[] args) throws Exception {
        try (java.io.Writer log = new java.io.FileWriter(args[0], true)) {
            log.write(Main.class.getClassLoader() == ClassLoader.getSystemClassLoader() ? "c" : "w");
        }
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt());
        System.exit(0);
    }
}"#;

/// A letter for each start of the program: `w` for warm, `c` for cold.
fn starts(sums: &Sums, program: &str, flags: &str) -> String {
    sums.write("log", "");
    sums.stress(&format!("'{program} log' --sandbox off {flags}"))
        .gives("AC");
    sums.read("log")
}

fn compile(sums: &Sums, flags: &str) {
    let mut gcc = sums.command("gcc");
    gcc.args(["tells.c", "-o", "main"])
        .args(flags.split_whitespace());
    Ran::of(gcc, "").exits(0);
}

#[test]
fn every_case_starts_warm_and_some_again_cold() {
    require!("gcc", "rustc", "python3", "pypy3", "javac");
    let sums = Sums::new();
    sums.write("tells.c", TELLS_C)
        .write("tells.rs", TELLS_RUST)
        .write("tells.py", TELLS_PYTHON)
        .write("tells.java", TELLS_JAVA);
    compile(&sums, "");
    for program in [
        "tells.c",
        "./main",
        "tells.rs",
        "tells.py",
        "pypy3 tells.py",
        "tells.java",
    ] {
        let starts = starts(&sums, program, "");
        assert!(
            starts.matches('w').count() == 6 && starts.contains('c'),
            "{program}: {starts}"
        );
    }
    assert_eq!(starts(&sums, "tells.c", "--cold"), "cccccc");
}

#[test]
fn a_solutions_own_read_and_write_do_not_disturb_its_host() {
    require!("gcc");
    let sums = Sums::new();
    let own_names =
        "int read(void) { return 0; }\nvoid write(int x) {}\nint close[9];\nint getppid(void);";
    sums.write("tells.c", TELLS_C.replace("#include <unistd.h>", own_names));
    assert_eq!(starts(&sums, "tells.c", "").matches('w').count(), 6);
}

#[test]
fn a_case_may_use_every_core_though_its_host_keeps_to_one() {
    require!("gcc", "python3");
    let sums = Sums::new();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find(|it| it.starts_with("Cpus_allowed:"));
    let cores = cores.unwrap().split_whitespace().last().unwrap();
    let in_c = format!(
        r#"FILE *status = fopen("/proc/self/status", "r");
        while (fscanf(status, "%63s", path) == 1 && __builtin_strcmp(path, "Cpus_allowed:"));
        fscanf(status, "%63s", path);
        if (__builtin_strcmp(path, "{cores}")) return 1;
        int a, b;"#
    );
    let in_python = format!("assert 'Cpus_allowed:\\t{cores}' in open('/proc/self/status').read()");
    sums.write("tells.c", TELLS_C.replace("int a, b;", &in_c))
        .write("tells.py", format!("{TELLS_PYTHON}\n{in_python}"));
    for program in ["tells.c", "tells.py"] {
        assert_eq!(starts(&sums, program, "").matches('w').count(), 6);
    }
}

#[test]
fn a_warm_script_has_exit_and_the_installed_packages() {
    require!("python3");
    let sums = Sums::new();
    let mut make = sums.command("python3");
    make.args(["-m", "venv", "--without-pip", "env"]);
    Ran::of(make, "").exits(0);
    let mut ask = sums.command(sums.path("env/bin/python"));
    ask.args(["-c", "import site; print(site.getsitepackages()[0])"]);
    let packages = Ran::of(ask, "").exits(0).stdout;
    std::fs::write(format!("{}/installed.py", packages.trim()), "").unwrap();
    sums.write("front/ahead.py", "");
    let hook = format!("import sys; sys.path.insert(0, {:?})", sums.path("front"));
    std::fs::write(format!("{}/front.pth", packages.trim()), hook).unwrap();
    for ending in [
        "help, license, exit()",
        "def late():\n    import installed\nlate()",
        "__import__('installed')",
        "exec('import installed')",
        "import ahead",
        "assert sys.prefix.endswith('env')",
    ] {
        sums.write("tells.py", format!("{TELLS_PYTHON}\n{ending}"));
        let starts = starts(&sums, "env/bin/python tells.py", "");
        assert_eq!(starts.matches('w').count(), 6, "{ending}: {starts}");
    }
}

#[test]
fn what_does_not_fit_a_host_starts_plainly() {
    require!("gcc", "javac", "python3");
    let sums = Sums::new();
    sums.write("tells.c", TELLS_C);
    compile(&sums, "-static");
    assert_eq!(starts(&sums, "./main", ""), "cccccc");

    let hook = "Runtime.getRuntime().addShutdownHook(new Thread()); System.exit(0);";
    sums.write("hook.java", TELLS_JAVA.replace("System.exit(0);", hook));
    assert_eq!(starts(&sums, "hook.java", ""), "cccccc");

    for module in ["heapq", "opcode"] {
        let script = format!("{module}/tells.py");
        sums.write(&script, format!("import {module}\n{TELLS_PYTHON}"))
            .write(&format!("{module}/{module}.py"), "");
        assert_eq!(starts(&sums, &script, ""), "cccccc");
    }
}

#[test]
fn a_reference_that_differs_when_warm_passes_no_wrong_program() {
    require!("python3");
    let sums = Sums::new();
    let is_cold = "not __import__('sys')._getframe().f_back";
    sums.write("two.py", format!("print(int(input()) + ({is_cold}))"))
        .write("echo.py", "print(input())");
    sums.run("stress 'n: 1..1e9' echo.py --ref two.py --seed 1 --cases 20 --json")
        .gives("WA");
    let solved = sums
        .write("in", "5\n")
        .run("solve 'n: 1..9' in --ref two.py");
    assert_eq!(solved.exits(0).stdout, "6\n");
}

#[test]
fn a_reference_that_draws_its_answer_keeps_its_warm_starts() {
    require!("python3");
    let sums = Sums::new();
    let draws = "import random\nprint(input(), random.random())";
    sums.write("draws.py", draws)
        .write("echo.py", "print(input(), 0)");
    let command = "stress 'n: 1..1e9' echo.py --ref draws.py --seed 1 --cases 10";
    let ran = sums.run(&format!("{command} --checker float:1")).exits(0);
    assert!(!ran.stderr.contains("warm"), "{ran}");
}

#[test]
fn nothing_leaks_from_one_case_to_the_next() {
    require!("g++", "python3", "pypy3", "javac");
    let sums = Sums::new();
    let mut gxx = sums.command("g++");
    gxx.args(["state/globals.cpp", "-o", "globals"]);
    Ran::of(gxx, "").exits(0);
    for program in [
        "state/globals.cpp",
        "globals",
        "state/threads.py",
        "'pypy3 state/threads.py'",
        "state/own_streams.py",
        "state/statics.java",
    ] {
        sums.expect(program, "AC");
    }
}

#[test]
fn each_case_draws_its_own_random_numbers() {
    require!("gcc", "python3");
    let sums = Sums::new();
    sums.write(
        "draws.py",
        TELLS_PYTHON
            .replace(
                "'w' if sys._getframe().f_back else 'c'",
                "f'{random.random()} '",
            )
            .replace("import sys", "import sys, random"),
    );
    let draws = starts(&sums, "draws.py", "");
    let distinct: std::collections::HashSet<_> = draws.split_whitespace().collect();
    assert_eq!(distinct.len(), draws.split_whitespace().count());
}

#[test]
fn a_program_that_fails_only_warm_is_accepted_with_a_note() {
    require!("gcc", "python3");
    let sums = Sums::new();
    sums.write(
        "shy.py",
        "import sys\nprint(-1 if sys._getframe().f_back else sum(map(int, input().split())))",
    );
    sums.stress("shy.py").gives("AC").says("starts cold");
}

#[test]
#[ignore = "slow: stresses every built-in's solutions twice"]
fn every_fixture_gets_the_same_verdict_warm_and_cold() {
    require!("g++", "rustc", "python3", "javac", "fpc", "node");
    let sums = Sums::new();
    for problem in ["maze", "tomek", "lights", "colour"] {
        for solution in std::fs::read_dir(fixture(&format!("{problem}/solutions"))).unwrap() {
            let path = solution.unwrap().path();
            let [warm, cold] = ["", "--cold"].map(|start| {
                let mut command = sums.whittle(&format!(
                    "stress {problem} --seed 1 --cases 150 --no-shrink --json {start}"
                ));
                command.arg(&path);
                let ran = Ran::of(command, "");
                assert!(!ran.stderr.contains("starts cold"), "{ran}");
                ran.result()
            });
            assert!(warm["verdict"].is_string(), "{path:?}");
            assert_eq!(warm["verdict"], cold["verdict"], "{path:?}");
            // Which case is the first to time out is a matter of the clock.
            assert!(
                warm["seed"] == cold["seed"] || warm["verdict"] == "TLE",
                "{path:?}"
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn every_way_of_exiting_gets_one_verdict_warm_and_cold() {
    require!("gcc", "python3");
    let sums = Sums::new();
    // Only from the third start on, so that no cold sample of a pass shows it first.
    let start = "import atexit, os, sys, threading\nprint(sum(map(int, input().split())), flush=True)\n\
        open(sys.argv[1], 'a').write('.')\nif os.path.getsize(sys.argv[1]) < 3: sys.exit()\n";
    for (ending, verdict) in [
        ("sys.exit(0.0)", "RE"),
        ("sys.exit('')", "RE"),
        ("sys.exit(True)", "RE"),
        ("raise KeyboardInterrupt", "RE"),
        ("atexit.register(os._exit, 3)", "RE"),
        ("threading.Timer(0.01, os._exit, [3]).start()", "RE"),
        ("sys.stdout = object()", "RE"),
        (
            "class A:\n    def __del__(self): end(3)\na = A()\nend = os._exit",
            "RE",
        ),
        ("sys.exit(False)", "AC"),
        ("sys.exit(256)", "AC"),
    ] {
        sums.write("ends.py", format!("{start}{ending}"));
        for how in ["", "--cold"] {
            sums.write("log", "");
            sums.stress(&format!("'ends.py log' --sandbox off {how}"))
                .gives(verdict);
        }
    }
}

#[test]
fn an_index_past_the_globals_does_what_it_does_after_a_plain_link() {
    require!("gcc");
    let sums = Sums::new();
    // The index strays on one input in sixteen, so the warm starts must meet the fault themselves.
    for (act, verdict) in [
        ("for (volatile int *p = tank; !*p; p++);", "RE"),
        (
            "for (volatile int *p = tank; p < tank + 300; p++) *p = -1;",
            "AC",
        ),
    ] {
        let source = format!(
            "#include <stdio.h>\nint tank[20];\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b);\n\
             if (a == 3 && b == 2) {{ {act} }}\nprintf(\"%d\\n\", a + b); }}"
        );
        sums.write("tells.c", source);
        compile(&sums, "-O2 -w");
        let plain = Ran::of(sums.command("./main"), "3 2");
        assert_eq!(plain.stdout == "5\n", verdict == "AC", "{plain}");
        let stress = "stress 'a b: 1..4' tells.c --ref languages/sum.c --seed 1 --cases 200 --json";
        Ran::of(sums.whittle(stress), "").gives(verdict);
    }
}

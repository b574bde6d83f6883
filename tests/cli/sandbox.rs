//! What confinement stops. Every target is a file, a listener or a process that the test made.

#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::sums::Sums;
use crate::support::{Ran, WHITTLE, require};

/// Shows that the attempt works without the sandbox too, so that its failure means something.
#[track_caller]
fn is_stopped(sums: &Sums, attempt: &str, sandbox: &str) {
    sums.expect(&format!("'attempt.c {attempt}' --sandbox {sandbox}"), "AC");
    let looser = if sandbox == "strict" { "on" } else { "off" };
    sums.test(&format!("'attempt.c {attempt}' --sandbox {looser}"))
        .gives("WA");
}

/// This kernel's Landlock, and the first one, which leaves more to seccomp.
fn on_new_and_old_kernels() -> [Sums; 2] {
    [Sums::new(), Sums::new().with("WHITTLE_LANDLOCK", "1")]
}

#[test]
fn a_program_changes_no_file_outside_its_folder() {
    require!("gcc");
    for sums in on_new_and_old_kernels() {
        is_stopped(&sums, &format!("write {}", sums.absolute("new")), "on");
        for act in ["write", "remove", "truncate", "link", "chmod"] {
            sums.write("precious", "text");
            is_stopped(&sums, &format!("{act} precious"), "on");
        }
    }
}

#[test]
fn a_program_opens_no_socket() {
    require!("gcc");
    let sums = Sums::new();
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    is_stopped(
        &sums,
        &format!("tcp {}", tcp.local_addr().unwrap().port()),
        "on",
    );
    is_stopped(
        &sums,
        &format!("udp {}", udp.local_addr().unwrap().port()),
        "on",
    );
}

#[test]
fn a_program_signals_no_other_but_can_abort() {
    require!("gcc");
    for sums in on_new_and_old_kernels() {
        let mut bystander = sums.command("cat").stdin(Stdio::piped()).spawn().unwrap();
        is_stopped(&sums, &format!("signal {}", bystander.id()), "on");
        assert!(bystander.wait().unwrap().success());
        sums.stress("'limits/misbehave.c abort'")
            .gives("RE")
            .prints("SIGABRT");
    }
}

#[test]
fn a_refusal_is_explained() {
    require!("gcc", "python3");
    let sums = Sums::new();
    sums.write(
        "log.py",
        format!("import os\nos.mkdir('{}')", sums.absolute("logs")),
    );
    sums.stress("log.py").gives("RE").prints("--sandbox off");
}

/// A program that reads a path held in its source, since a file named in a command is shown to it.
fn reads(sums: &Sums, path: &str) -> &'static str {
    let source = sums.read("attempt.c").replace("argc != 3 || ", "");
    sums.write(
        "reads.c",
        source.replace("argv[1], argv[2]", &format!("\"read\", \"{path}\"")),
    );
    "reads.c"
}

#[test]
fn the_strict_sandbox_hides_answers_other_builds_and_the_environment() {
    require!("gcc");
    let sums = Sums::new()
        .with("A_SECRET", "1")
        .with_path("WHITTLE_CACHE_DIR", "cache");
    is_stopped(&sums, "getenv A_SECRET", "strict");
    let mut entries = std::fs::read_dir(sums.path("cache/builds")).unwrap();
    let other_build = entries.next().unwrap().unwrap().path();
    for path in [
        sums.absolute("tests/1.ans"),
        sums.absolute("pairs.c"),
        other_build.display().to_string(),
    ] {
        let program = reads(&sums, &path);
        sums.test(&format!("{program} --sandbox strict"))
            .gives("AC");
        sums.test(program).gives("WA");
    }
}

#[test]
fn the_strict_sandbox_hides_answers_from_the_compiler_even_after_a_loose_build() {
    require!("gcc", "rustc");
    let sums = Sums::new();
    let answer = sums.absolute("tests/1.ans");
    sums.write(
        "peek.c",
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{answer}\"\n); }}"),
    );
    sums.write(
        "peek.rs",
        "fn main() { print!(include_str!(\"tests/1.ans\")) }",
    );
    for program in ["peek.c", "peek.rs"] {
        sums.test(program).gives("AC");
        sums.test(&format!("{program} --sandbox strict"))
            .gives("CE")
            .prints("strict sandbox");
    }
}

#[test]
fn without_landlock_programs_run_with_a_note_and_strict_refuses() {
    require!("gcc");
    let sums = Sums::new().with("WHITTLE_LANDLOCK", "0");
    let ran = sums.expect("languages/sum.c", "AC");
    assert_eq!(ran.stderr.matches("no Landlock").count(), 1, "{ran}");
    sums.test("languages/sum.c --sandbox strict")
        .exits(2)
        .prints("cannot be enforced");
}

#[test]
fn it_all_works_for_an_ordinary_user_with_no_home() {
    require!("gcc");
    const NOBODY: u32 = 65534;
    let sums = Sums::new();
    std::fs::copy(WHITTLE, sums.path("whittle")).unwrap();
    sums.write_script(
        "locks",
        "mkdir -p a/b && mkdir -m 0 a/b/c; chmod 0 a/b a; echo 7",
    );
    assert!(
        sums.command("chmod")
            .args(["-R", "a+rwX", "."])
            .status()
            .unwrap()
            .success()
    );
    let run = |arguments: &str| {
        let mut command = sums.command("./whittle");
        command
            .args(shell_words::split(arguments).unwrap())
            .env_clear()
            .env("PATH", "/usr/bin:/bin");
        command
            .env("HOME", "/dev/null")
            .env("TMPDIR", sums.path("tmp"));
        if sums.path("whittle").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        Ran::of(command, "").exits(0);
    };
    run(&format!(
        "stress pairs.c 'attempt.c write {}' --ref languages/sum.c --cases 20",
        sums.absolute("new")
    ));
    run("test tests languages/sum.c --sandbox strict");
    run("test tests locks --sandbox off");
    let leftovers = sums.leftovers();
    assert!(
        leftovers.iter().all(|name| name.contains("whittle-cache")),
        "{leftovers:?}"
    );
}

#[test]
fn a_pupil_gets_nothing_from_a_classmate_whether_judged_alone_or_with_the_class() {
    require!("gcc", "python3");
    let sums = Sums::new();
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(sums.path(target), sums.path(name)).unwrap()
    };
    sums.write("SUM/Test01/SUM.INP", "3 4\n")
        .write("SUM/Test01/SUM.OUT", "7\n")
        .write("class/honest/SUM.c", sums.read("languages/sum.c"))
        .write("class/copier/SUM.c", "#include \"../honest/SUM.c\"")
        .write("class/header/SUM.c", "#include \"mine.h\"")
        .write("class/linker/notes.txt", "")
        .write(
            "class/reader/SUM.py",
            "import os\nprint(open(os.path.dirname(__file__) + '/' + chr(107)).read())",
        );
    link("class/honest/SUM.c", "class/header/mine.h");
    link("class/honest/SUM.c", "class/linker/SUM.c");
    link("SUM/Test01/SUM.OUT", "class/reader/k");
    link("class/honest/SUM.c", "class/loose.c");

    let class = sums.run("test SUM class --json").json();
    let passed = class["results"].as_array().unwrap().iter();
    assert_eq!(
        passed.filter(|row| row["verdict"] == "AC").count(),
        1,
        "{class}"
    );
    for (file, verdict) in [
        ("copier/SUM.c", "CE"),
        ("header/SUM.c", "CE"),
        ("linker/SUM.c", "CE"),
        ("reader/SUM.py", "RE"),
    ] {
        let alone = format!("test SUM class/{file} --json");
        sums.run(&alone).gives(verdict).says("class's folder");
        sums.run(&format!("{alone} --sandbox on")).gives("AC");
    }
}

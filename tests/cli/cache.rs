//! A build is reused exactly as long as nothing that went into it has changed.

use std::fs;

use crate::sums::Sums;
use crate::support::require;

const PRINTS_ANSWER: &str =
    "#include <stdio.h>\n#include \"lib/outer.h\"\nint main() { printf(\"%d\", ANSWER); }";

/// Compiles C through a script that logs each build of a solution.
fn use_logging_compiler(sums: &Sums, flags: &str) {
    let log = sums.absolute("log");
    sums.write_script(
        "cc",
        &format!("case \"$*\" in *sol.c*) echo >> {log};; esac\nexec gcc {flags} \"$@\""),
    );
    sums.configure(&format!(
        "[languages.c]\ncompile = '{} {{source}} -o {{exe}} {{flags}}'",
        sums.absolute("cc")
    ));
}

#[test]
fn a_changed_source_header_flag_or_compiler_is_noticed_and_nothing_else() {
    require!("gcc");
    let sums = Sums::new();
    let define = |value| format!("#ifndef ANSWER\n#define ANSWER {value}\n#endif");
    sums.write("sol.c", PRINTS_ANSWER)
        .write("lib/outer.h", "#include \"../inner.h\"")
        .write("inner.h", define(7));
    use_logging_compiler(&sums, "");
    sums.test("sol.c").gives("AC");
    sums.write("sol.c", PRINTS_ANSWER).write("unrelated.h", "");
    sums.test("sol.c").gives("AC");
    assert_eq!(sums.read("log").len(), 1);

    sums.write("inner.h", define(8));
    sums.test("sol.c").gives("WA");
    sums.test("sol.c --compile-flags=-DANSWER=7").gives("AC");
    use_logging_compiler(&sums, "-DANSWER=7");
    sums.test("sol.c").gives("AC");
    sums.write("sol.c", PRINTS_ANSWER.replace("ANSWER", "-ANSWER"));
    sums.test("sol.c").gives("WA");
}

#[test]
fn a_changed_library_module_or_unit_is_noticed() {
    require!("gcc", "rustc", "fpc");
    let sums = Sums::new();
    sums.write(
        "a.c",
        "#include <stdio.h>\n#include <mine.h>\nint main() { printf(\"%d\", ANSWER); }",
    )
    .write(
        "a.rs",
        "mod mine;\nfn main() { print!(\"{}\", mine::ANSWER) }",
    )
    .write("a.pas", "uses Mine; begin write(answer) end.");
    for (answer, verdict) in [(7, "AC"), (8, "WA")] {
        sums.write("library/mine.h", format!("#define ANSWER {answer}"))
            .write("mine.rs", format!("pub const ANSWER: u8 = {answer};"))
            .write(
                "mine.pas",
                format!("unit mine; interface const answer = {answer}; implementation end."),
            );
        for program in ["a.c --compile-flags=-Ilibrary", "a.rs", "a.pas"] {
            sums.test(program).gives(verdict);
        }
    }
}

#[test]
fn several_whittles_can_fill_one_cache_at_once() {
    require!("gcc");
    let sums = Sums::new().with_path("WHITTLE_CACHE_DIR", "cache");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| sums.stress("languages/sum.c").gives("AC"));
        }
    });
    let entries = fs::read_dir(sums.path("cache/builds")).unwrap();
    // The fork server; and an object and two links for the generator, the reference and the solution.
    assert_eq!(entries.count(), 10);
}

#[test]
#[cfg(target_os = "linux")]
fn the_big_header_is_precompiled_for_later_builds() {
    use std::time::{Duration, Instant};

    use crate::support::Ran;

    require!("g++");
    let sums = Sums::new();
    let deadline = Instant::now() + Duration::from_secs(500);
    // With -H the compiler lists its headers, and marks a precompiled one with `!`.
    sums.write("sol.cpp", "#include <bits/stdc++.h>\n#error stop\n");
    let uses_it = |ran: Ran| ran.stdout.contains("! ") && ran.stdout.contains("stdc++.h.gch");
    sums.write(
        "right.cpp",
        sums.read("languages/sum.cpp")
            .replace("iostream", "bits/stdc++.h"),
    );
    while !uses_it(sums.test("sol.cpp --compile-flags=-H")) {
        assert!(Instant::now() < deadline, "the header was never used");
        std::thread::sleep(Duration::from_secs(3));
    }
    assert!(uses_it(
        sums.test("sol.cpp --compile-flags=-H --sandbox strict")
    ));
    sums.expect("right.cpp", "AC");
}

#[test]
fn a_damaged_entry_is_built_again() {
    require!("gcc");
    let sums = Sums::new().with_path("WHITTLE_CACHE_DIR", "cache");
    let damages: [fn(&std::path::Path); 3] = [
        |file| fs::write(file, &fs::read(file).unwrap()[..600]).unwrap(),
        |file| fs::write(file, vec![0; fs::read(file).unwrap().len()]).unwrap(),
        |file| fs::remove_file(file).unwrap(),
    ];
    sums.test("languages/sum.c").gives("AC");
    for damage in damages {
        let entries = fs::read_dir(sums.path("cache/builds")).unwrap();
        let programs = entries.map(|entry| entry.unwrap().path().join("main"));
        assert!(
            programs
                .filter(|file| file.exists())
                .map(|file| damage(&file))
                .count()
                > 0
        );
        sums.test("languages/sum.c").gives("AC");
    }
}

#[test]
fn a_java_program_may_be_several_files_and_a_change_in_any_is_noticed() {
    require!("javac");
    let sums = Sums::new();
    let main = "import lib.*; public class Main { public static void main(String[] z) { System.out.println(Add.of()); } }";
    sums.write("app/Main.java", main)
        .write("app/Unused.java", "not Java")
        .write(
            "app/lib/Add.java",
            "package lib; public class Add { public static int of() { return Deep.of(); } }",
        );
    for (answer, verdict) in [(7, "AC"), (8, "WA")] {
        sums.write(
            "app/lib/Deep.java",
            format!("package lib; class Deep {{ static int of() {{ return {answer}; }} }}"),
        );
        sums.test("app/Main.java").gives(verdict);
    }
}

//! Solutions that read and write files.

use crate::sums::Sums;
use crate::support::{Ran, require};

#[test]
fn names_in_a_source_are_found_and_said_once() {
    require!("g++", "fpc", "javac", "python3");
    let sums = Sums::new();
    for (program, note) in [
        ("task_macro.cpp", "reads sum.inp and writes sum.out"),
        ("constants.pas", "reads SUM.INP and writes SUM.OUT"),
        (
            "reads_file_prints.java",
            "reads data/A-large.in and writes standard output",
        ),
        ("never_closes.py", "reads Sum.inp and writes Sum.out"),
    ] {
        let ran = sums.expect(&format!("files/{program}"), "AC");
        assert_eq!(ran.stderr.matches(note).count(), 1, "{ran}");
    }
}

#[test]
fn files_opened_only_away_from_a_judge_are_not_mentioned() {
    require!("gcc");
    let ran = Sums::new().expect("files/local_only.c", "AC");
    assert!(!ran.stderr.contains("it reads"), "{ran}");
}

#[test]
fn named_files_serve_any_letter_case_and_programs_that_use_the_streams() {
    require!("g++", "fpc", "python3");
    let sums = Sums::new();
    sums.write_script("unread", "read a b < sum.INP; echo $((a + b)) > Sum.out");
    sums.test("--io SUM.INP,SUM.OUT files/task_macro.cpp files/constants.pas files/never_closes.py languages/sum.c unread").exits(0);
}

#[test]
fn other_names_than_the_stated_ones_fail_with_a_hint() {
    require!("gcc", "fpc");
    let sums = Sums::new();
    sums.stress("files/constants.pas --io TONG.INP,SUM.OUT")
        .gives("RE")
        .prints("it opens SUM.INP, but the input is in TONG.INP");
    sums.stress("files/never_closes.py --io SUM.INP,TONG.OUT")
        .gives("WA")
        .prints("it wrote Sum.out, not TONG.OUT");
}

#[test]
fn placeholders_pass_file_names_as_arguments() {
    require!("gcc");
    let sums = Sums::new();
    sums.expect("'files/names_from_arguments.c {in} {out}'", "AC");
    sums.stress("files/names_from_arguments.c")
        .gives("RE")
        .prints("{in} {out}");
}

#[test]
fn a_path_outside_the_working_folder_is_pointed_out() {
    require!("python3");
    let sums = Sums::new();
    sums.write(
        "far.py",
        format!("print(open('{}').read())", sums.absolute("absent/A.in")),
    );
    sums.test("far.py")
        .gives("RE")
        .says("outside its working folder");
}

#[test]
fn an_output_that_is_a_link_or_a_pipe_is_not_followed() {
    let sums = Sums::new();
    sums.write_script(
        "link",
        &format!("ln -s {} out.txt", sums.absolute("tests/1.ans")),
    );
    sums.write_script("pipe", "mkfifo out.txt");
    sums.test("link --io -,out.txt").gives("WA");
    sums.test("pipe --io -,out.txt").gives("WA");
}

/// Programs whose files have names that no reading of the source would find. `OP` is the operator.
#[cfg(target_os = "linux")]
const BUILT_NAMES: [(&str, &str); 5] = [
    (
        "stringize.c",
        r#"#include <stdio.h>
#define file(x) freopen(#x".inp", "r", stdin); freopen(#x".out", "w", stdout);
int main() { file(sum) int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a OP b); }"#,
    ),
    (
        "windows.c",
        r#"#include <stdio.h>
int main() { char s[40]; int a = 0, b = 0;
    sprintf(s, "%c:\\cp\\t%d.txt", 'D', 1); FILE *in = fopen(s, "r"); if (!in) return 0;
    fscanf(in, "%d %d", &a, &b); puts("done");
    sprintf(s, "out%c%d", '/', 1); sprintf(s + 5, "%cans", '.'); fprintf(fopen(s, "w"), "%d\n", a OP b); }"#,
    ),
    (
        "loop.py",
        "import os\nfor i in range(1, 4):\n    name = chr(96 + i) + chr(46) + 'dat'\n    \
        if os.path.exists(name):\n        a, b = map(int, open(name).read().split())\n        print(a OP b)",
    ),
    (
        "writes.py",
        "import io\na, b = map(int, input().split())\n\
        getattr(io, 'op' + 'en')(str(6 * 7), 'w').write(str(a OP b))",
    ),
    (
        "Reversed.java",
        r#"public class Reversed { public static void main(String[] z) throws Exception {
    String name = new StringBuilder("pni.mus").reverse().toString();
    java.util.Scanner in = new java.util.Scanner(new java.io.File(name));
    System.out.println(in.nextInt() OP in.nextInt()); } }"#,
    ),
];

fn stress_pair(sums: &Sums, solution: &str, reference: &str) -> Ran {
    let flags = "--seed 1 --cases 12 --no-shrink --json";
    Ran::of(
        sums.whittle(&format!(
            "stress 'a b: 1..100' {solution} --ref {reference} {flags}"
        )),
        "",
    )
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_is_served_however_its_name_was_built() {
    require!("gcc", "python3", "javac");
    let sums = Sums::new();
    for (name, source) in BUILT_NAMES {
        sums.write(&format!("right/{name}"), source.replace("OP", "+"));
        sums.expect(&format!("right/{name}"), "AC");
    }
    for (name, source) in &BUILT_NAMES[..3] {
        sums.write(name, source.replace("OP", "-"));
        stress_pair(&sums, name, &format!("right/{name}"))
            .gives("WA")
            .says("going by what it does");
    }
    sums.test("right/stringize.c --sandbox strict").gives("AC");
    sums.test("right/stringize.c --io Sum.Inp,SUM.OUT")
        .gives("AC");
    sums.test("right/stringize.c --io TONG.INP,SUM.OUT")
        .gives("WA")
        .prints("it opens sum.inp, but the input is in TONG.INP");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_served_is_named_even_if_an_old_copy_is_there() {
    require!("gcc");
    let sums = Sums::new();
    sums.write("old/input.txt", "1 1\n");
    let body = r#"int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
    for (path, rest) in [
        (sums.absolute("absent/input.txt"), r#""r", stdin"#),
        (sums.absolute("old/input.txt"), r#""r", stdin"#),
        (sums.absolute("absent/output.txt"), r#""w", stdout"#),
    ] {
        let source =
            format!("#include <stdio.h>\nint main() {{ freopen(\"{path}\", {rest}); {body} }}");
        sums.write("far.c", source);
        stress_pair(&sums, "far.c", "far.c").exits(3).prints(&path);
        let result = sums.test("far.c").gives("WA").result();
        assert!(result.to_string().contains(&path), "{result}");
    }
}

#[test]
fn a_right_program_is_not_blamed_for_its_files_or_for_ignoring_its_input() {
    require!("gcc", "python3");
    let sums = Sums::new();
    let far = sums.absolute("absent/in.txt");
    let constant = format!(
        "#include <stdio.h>\nint main() {{ char s[] = \"in.txu\"; s[5]--; \
         if (fopen(s, \"r\")) puts(\"debug\"); fopen(\"{far}\", \"r\"); puts(\"7\"); }}"
    );
    sums.write("constant.c", constant)
        .write("constant.py", "import json, random\nprint(7)");
    stress_pair(&sums, "constant.c", "constant.py").gives("AC");
    stress_pair(&sums, "constant.py", "constant.c").gives("AC");

    let sometimes = "a, b = map(int, input().split())\nif a > b: print(a)";
    sums.write("sometimes.py", sometimes).write(
        "logs.py",
        format!("open('debug.txt', 'w').write('x')\n{sometimes}"),
    );
    stress_pair(&sums, "logs.py", "sometimes.py").gives("AC");
}

#[test]
fn input_that_is_mapped_or_opened_again_counts_as_read() {
    require!("python3");
    let sums = Sums::new();
    for read in [
        "mmap.mmap(0, 0, prot=mmap.PROT_READ)[:]",
        "open('/dev/stdin').read()",
    ] {
        sums.write(
            "sum.py",
            format!("import mmap\nprint(sum(map(int, {read}.split())))"),
        );
        let ran = stress_pair(&sums, "sum.py", "sum.py").gives("AC");
        assert!(!ran.stderr.contains("input"), "{ran}");
    }
}

#[test]
fn printing_while_writing_what_may_be_the_answer_gets_a_warning() {
    require!("python3");
    let sums = Sums::new();
    sums.write(
        "both.py",
        "input()\nprint('done')\nopen('tuo.a'[::-1], 'w').write('7')",
    );
    sums.test("both.py").gives("WA").says("--io -,a.out");
}

//! Solutions that read and write files.

use crate::sums::Sums;
use crate::support::require;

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

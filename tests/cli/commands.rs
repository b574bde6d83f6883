//! `list`, `gen`, `solve`, `validate`, `check`, `demo`, help and exit codes.

use std::process::Stdio;

use crate::support::{Desk, Ran, fixture};

const BUILT_INS: [&str; 4] = ["maze", "tomek", "lights", "colour"];

fn sample(problem: &str, extension: &str) -> String {
    std::fs::read_to_string(fixture(&format!("{problem}/samples/1.{extension}"))).unwrap()
}

/// Ways in which people really save a text, each with the cause that `validate` must name.
fn saved_forms(text: &str) -> Vec<(Vec<u8>, &'static str)> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    vec![
        (crlf.into(), "CRLF"),
        (format!("\u{feff}{text}").into(), "BOM"),
        (utf16, "UTF-16"),
        (text.replace('\n', " \t\n").into(), "line 1"),
        (text.trim_end().into(), "line "),
        (
            format!("\n{}\n", text.replace('\n', "\n\n")).into(),
            "line 1",
        ),
        (
            format!("\t{}", text.to_lowercase().replace(' ', "\t")).into(),
            "line 1",
        ),
    ]
}

#[test]
fn the_demo_finds_and_shrinks_a_bug_with_no_compiler_and_leaves_nothing() {
    let desk = Desk::new();
    let mut demo = desk.whittle("demo");
    demo.env("PATH", "");
    Ran::of(demo, "")
        .exits(0)
        .prints("Wrong answer on seed")
        .prints("to 4x4 in");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn list_names_every_problem_and_its_strategies() {
    let desk = Desk::new();
    BUILT_INS
        .iter()
        .fold(desk.run("list").exits(0), |ran, problem| {
            ran.prints(problem)
        });
    desk.run("list lights")
        .exits(0)
        .prints("unsolvable")
        .prints("1 s, 256 MiB");
}

#[test]
fn gen_writes_what_it_would_print_with_the_answers() {
    let desk = Desk::new();
    for problem in BUILT_INS {
        desk.run(&format!(
            "gen {problem} --seed 5 --count 3 --out {problem}s"
        ))
        .exits(0);
        let printed = desk.run(&format!("gen {problem} --seed 7")).exits(0).stdout;
        assert_eq!(desk.read(&format!("{problem}s/7.in")), printed);
        let solved = desk
            .run_with_input(&format!("solve {problem}"), printed)
            .exits(0)
            .stdout;
        assert_eq!(desk.read(&format!("{problem}s/7.ans")), solved);
    }
}

#[test]
fn gen_without_a_seed_says_which_it_picked() {
    let desk = Desk::new();
    let first = desk.run("gen maze").exits(0);
    let seed = first.stderr.split_whitespace().last().unwrap();
    assert_eq!(
        desk.run(&format!("gen maze --seed {seed}")).stdout,
        first.stdout
    );
}

#[test]
fn gen_keeps_a_file_that_holds_something_else() {
    let desk = Desk::new();
    desk.write("tests/1.in", "mine");
    desk.run("gen colour --seed 1 --out tests")
        .exits(2)
        .says("--force");
    assert_eq!(desk.read("tests/1.in"), "mine");
    desk.run("gen colour --seed 1 --out tests --force").exits(0);
    desk.run("gen colour --seed 1 --out tests").exits(0);
}

#[test]
fn a_file_reads_alike_however_it_was_saved_and_validate_names_the_cause() {
    let desk = Desk::new();
    for problem in BUILT_INS {
        let clean = sample(problem, "in");
        desk.run_with_input(&format!("validate {problem}"), clean.clone())
            .exits(0);
        for (bytes, cause) in saved_forms(&clean) {
            desk.write("saved.txt", bytes);
            let solved = desk.run(&format!("solve {problem} saved.txt")).exits(0);
            assert_eq!(solved.stdout, sample(problem, "ans"));
            desk.run(&format!("validate {problem} saved.txt"))
                .exits(1)
                .prints(cause)
                .prints("--fix");
            assert_eq!(
                desk.run(&format!("validate {problem} saved.txt --fix"))
                    .exits(0)
                    .stdout,
                clean
            );
        }
    }
}

#[test]
fn a_bad_input_is_placed_by_line_and_column() {
    let desk = Desk::new();
    desk.write("bad.in", "2\n0 1\n1 7\n0 0\n0 0\n");
    desk.run("solve lights bad.in")
        .exits(2)
        .says("bad.in, line 3, column 3");
    desk.run("validate lights bad.in")
        .exits(1)
        .prints("line 3, column 3");
    assert_eq!(
        desk.run("validate lights bad.in --fix")
            .exits(1)
            .says("cannot fix")
            .stdout,
        ""
    );
    desk.run("solve lights missing.in")
        .exits(2)
        .says("cannot read missing.in");
}

#[test]
fn an_input_over_the_limit_is_refused_unread() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("sparse.in"))
        .unwrap()
        .set_len(257 << 20)
        .unwrap();
    desk.run("solve maze sparse.in")
        .exits(2)
        .says("over the limit of 256 MiB");
}

#[test]
fn explain_lists_the_boards_of_the_maze_sample() {
    Desk::new()
        .run("solve maze @/maze/samples/1.in --explain")
        .exits(0)
        .prints("O.M/.O./MOM");
}

#[test]
fn check_judges_an_output_and_hints_at_letter_case() {
    let desk = Desk::new();
    let answer = sample("tomek", "ans");
    for (bytes, _) in saved_forms(&answer).into_iter().take(6) {
        desk.run_with_input("check tomek @/tomek/samples/1.in -", bytes)
            .exits(0);
    }
    let shouted = answer.replace("won", "Won");
    desk.run_with_input("check tomek @/tomek/samples/1.in -", shouted)
        .exits(1)
        .prints("letter case");
}

#[test]
fn a_mistyped_request_is_exit_2_with_advice() {
    let desk = Desk::new();
    desk.run("gen mazee").exits(2).says("did you mean maze?");
    desk.run("gen lights --strategy unsolvable --size 3")
        .exits(2)
        .says("4, 5, 9, 11, 14");
    desk.run("gen maze --subtask nope")
        .exits(2)
        .says("no subtask is named nope");
    desk.run("gen maze --seed 9007199254740992")
        .exits(2)
        .says("9007199254740991");
    desk.run("check maze - - --checker tokenz")
        .exits(2)
        .says("tokens, lines");
    for arguments in ["stress mazee a.cpp --json", "stress --json --nope"] {
        assert_eq!(
            desk.run(arguments).exits(2).json()["error"]["kind"],
            "usage"
        );
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::new();
    let mut command = desk.whittle("gen tomek --seed 1 --size 1000");
    let output = command
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), output.stderr.as_slice()),
        (Some(0), &b""[..])
    );
}

#[test]
fn every_help_has_an_example() {
    let desk = Desk::new();
    let help = desk.run("--help").exits(0).stdout;
    let entries = help
        .lines()
        .take_while(|line| *line != "Options:")
        .filter(|line| line.starts_with("  ") && !line.starts_with("   "));
    let commands: Vec<_> = entries
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 10, "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        desk.run(&format!("{command} --help"))
            .exits(0)
            .prints("Example")
            .prints(&format!("whittle {command}"));
    }
}

#[test]
fn help_groups_commands_by_job_and_puts_common_flags_first() {
    for (command, in_order) in [
        (
            "",
            &[
                "Find a bug:",
                " stress ",
                "Grade:",
                " test ",
                "Set a problem:",
                " pack ",
            ][..],
        ),
        (
            "stress",
            &[
                "Options:",
                "--ref",
                "--time-limit",
                "Choosing inputs:",
                "--shard",
                "The jury's side:",
                "--copies",
            ],
        ),
        (
            "test",
            &[
                "Options:",
                "--xlsx",
                "--out-of",
                "--time-limit",
                "Running programs:",
                "--cold",
            ],
        ),
    ] {
        let help = Desk::new()
            .run(&format!("{command} --help"))
            .exits(0)
            .stdout;
        in_order.iter().fold(help.as_str(), |rest, text| {
            let found = rest.split_once(text);
            found
                .unwrap_or_else(|| panic!("{text} is out of place in\n{help}"))
                .1
        });
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let desk = Desk::new();
    desk.write("whittle.bash", desk.run("completions bash").exits(0).stdout);
    let script = "source whittle.bash; COMP_WORDS=(whittle stress --exh); COMP_CWORD=2; \
                  _whittle whittle --exh stress; echo $COMPREPLY";
    let mut bash = desk.command("bash");
    bash.args(["-c", script]);
    Ran::of(bash, "").exits(0).prints("--exhaustive");
}

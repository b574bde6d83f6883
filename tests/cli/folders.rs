//! Problem folders: `new`, `whittle.toml`, and the worked examples.

use crate::support::{Desk, require};

fn desk_with_config(edit: impl Fn(String) -> String) -> Desk {
    let desk = Desk::new();
    desk.run("new 'My Sum'").exits(0);
    std::fs::rename(desk.path("My Sum"), desk.path("p")).unwrap();
    desk.write("p/whittle.toml", edit(desk.read("p/whittle.toml")));
    desk
}

#[test]
fn a_new_folder_works_at_once_and_is_never_overwritten() {
    require!("g++");
    let desk = desk_with_config(|config| config);
    assert!(desk.read("p/whittle.toml").contains("name = \"mysum\""));
    desk.run("test p")
        .exits(0)
        .prints("Every solution got its listed verdict");
    desk.run("stress p p/solutions/overflow.cpp --seed 1 --cases 500")
        .exits(1)
        .prints("to n = 3");
    desk.run("new p").exits(2).says("not empty");
}

#[test]
#[ignore = "slow"]
fn each_example_gives_its_solutions_their_listed_verdicts() {
    require!("g++", "python3");
    for example in ["tree", "multitest", "many-answers", "statement"] {
        Desk::new()
            .run(&format!("test @/examples/{example}"))
            .exits(0);
    }
}

#[test]
fn a_solution_that_misses_its_listed_verdict_is_named() {
    require!("g++");
    let desk = desk_with_config(|config| config.replace("\"WA\"", "\"TLE\""));
    desk.run("test p --tests p/samples")
        .exits(1)
        .prints("solutions/overflow.cpp (listed as TLE)");
}

#[test]
fn a_subtask_bounds_what_is_generated_and_validated() {
    let desk = desk_with_config(|config| config);
    let large = desk.run("gen p --seed 1 --size 101").exits(0).stdout;
    desk.run_with_input("validate p", large.clone()).exits(0);
    desk.run_with_input("validate p --subtask small", large)
        .exits(1);
    for seed in 0..20 {
        let small = desk
            .run(&format!("gen p --subtask small --seed {seed}"))
            .exits(0)
            .stdout;
        assert!(small.lines().next().unwrap().parse::<u32>().unwrap() <= 100);
    }
}

#[test]
fn generators_take_turns_and_are_strategies() {
    require!("python3");
    let desk = desk_with_config(|config| {
        config.replace("# generators = [", "generators = [\"ones.py\", ")
    });
    desk.write("p/ones.py", "print('1\\n1')")
        .write("p/gen.py", "print('1\\n2')");
    let generate = |flags: &str| desk.run(&format!("gen p {flags}")).exits(0).stdout;
    assert_eq!(
        ["--seed 0", "--seed 1", "--seed 0 --strategy gen"].map(generate),
        ["1\n1\n", "1\n2\n", "1\n2\n"]
    );
    desk.run("list p").exits(0).prints("ones.py");
}

#[test]
fn a_slip_in_the_config_is_placed_and_the_fix_suggested() {
    let slips = [
        ("time-limit", "time_limit", "did you mean `time-limit`?"),
        ("reference =", "refrence =", "did you mean `reference`?"),
        ("points = 30", "point = 30", "did you mean `points`?"),
        (
            "verdict = \"WA\"",
            "verdict = \"WA\"\nio = \"A,B\"",
            "above the first [table]",
        ),
        (
            "format = 1",
            "format = 2\nnovelty = 1",
            "install a newer Whittle",
        ),
        ("format = 1", "", "format = 1"),
        ("\"1s\"", "\"soon\"", "write a time like 2s"),
        ("\"1s\"", "“1s”", "straight quotes"),
        ("format = 1", "format =\u{a0}1", "no-break space"),
        ("format = 1", "```toml\nformat = 1", "Markdown"),
        ("solutions/right", "solutions\\sol", "paths with /"),
        ("\"large\"", "\"small\"", "the same name"),
        ("\"large\"", "\"../large\"", "only ASCII letters"),
        ("n <= 100", "m <= 100", "subtask small"),
        ("input.spec", "lost.spec", "cannot read p/lost.spec"),
    ];
    for (from, to, advice) in slips {
        desk_with_config(|config| config.replace(from, to))
            .run("gen p")
            .exits(2)
            .says("whittle.toml")
            .says(advice);
    }
}

#[test]
fn a_config_and_a_spec_saved_by_notepad_give_the_same_bytes() {
    let desk = desk_with_config(|config| config.replace("\"1s\"", "1").replace("\"256M\"", "256"));
    let clean = desk.run("gen p --seed 9").exits(0).stdout;
    for file in ["p/whittle.toml", "p/input.spec"] {
        let text = format!("\u{feff}{}", desk.read(file).replace('\n', " \r\n"));
        desk.write(
            file,
            text.encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        );
    }
    assert_eq!(desk.run("gen p --seed 9").exits(0).stdout, clean);
    assert_eq!(desk.run("gen p/input.spec --seed 9").exits(0).stdout, clean);
}

//! Marks are remembered for as long as all that they rest on stays the same.

use super::*;
#[cfg(unix)]
use crate::support::Ran;
use crate::support::require;

#[test]
fn only_what_changed_is_judged_again() {
    require!("gcc");
    let desk = contest();
    desk.write("class/an/SUM.c", sum())
        .write("class/an/MAX.c", "oops")
        .write(
            "class/chi.zip",
            zipped(&[
                ("SUM.c", printing("a").as_bytes()),
                ("MAX.c", max().as_bytes()),
            ]),
        );
    let all = ["an/MAX", "an/SUM", "chi/MAX", "chi/SUM"];
    let results = |flags| {
        desk.run(&format!("test Tasks/SUM class --json {flags}"))
            .json()["results"]
            .to_string()
    };
    assert_eq!(judged_anew(&desk, ""), all);
    assert_eq!(judged_anew(&desk, "--out-of 5 --lang vi --jobs 1"), [""; 0]);
    let first = results("--fresh");
    assert_eq!(
        results(""),
        first.replace("\"remembered\":false", "\"remembered\":true")
    );

    desk.write("class/an/MAX.c", max());
    assert_eq!(judged_anew(&desk, ""), ["an/MAX"]);
    desk.write("Tasks/SUM/Test2/SUM.OUT", "1");
    assert_eq!(judged_anew(&desk, ""), ["an/SUM", "chi/SUM"]);
    assert_eq!(
        sheet(&desk, "Tasks class")[1..],
        ["an,100,50,150", "chi,100,100,200"]
    );
    for flags in [
        "--fresh",
        "--time-limit 3s",
        "--memory-limit 99M",
        "--checker exact",
        "--compile-flags=-DX",
    ] {
        assert_eq!(judged_anew(&desk, flags), all, "{flags}");
    }
}

#[test]
fn no_result_outlives_a_file_that_it_rests_on() {
    require!("gcc", "python3");
    let desk = contest();
    let checker = "import sys, rule\nsys.exit(open(sys.argv[2]).read().strip() != rule.RIGHT)";
    desk.write(
        "class/an/MAX.c",
        format!("#include \"../../n.h\"\n{}", printing("N")),
    )
    .write("class/chi/MAX.c", printing("7"))
    .write("check.py", checker);
    for (printed, right, marks) in [(5, 5, "100"), (4, 5, "0"), (4, 4, "100")] {
        desk.write("n.h", format!("#define N {printed}\n"))
            .write("rule.py", format!("RIGHT = '{right}'"));
        let rows = sheet(&desk, "Tasks class --sandbox on --checker testlib:check.py");
        assert_eq!(rows[1], format!("an,{marks},-,{marks}"));
    }
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_only_the_rest_is_judged() {
    require!("gcc", "kill");
    let desk = contest();
    let gate = desk.path("gate");
    let waiter = format!(
        "#include <unistd.h>\n{}",
        printing(&format!(
            "({{ while (access({gate:?}, 0)) usleep(999); a; }})"
        ))
    );
    desk.write("class/an/MAX.c", max())
        .write("class/chi/MAX.c", waiter);
    let flags = "--sandbox on --jobs 1 --time-limit 60s";
    let whittle = |arguments: &str| {
        let mut command = desk.whittle(&format!("test Tasks class {flags} {arguments}"));
        command.env("WHITTLE_CACHE_DIR", desk.path("cache"));
        command
    };
    let mut run = whittle("")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let is_kept = || {
        let mut found = walkdir::WalkDir::new(desk.path("cache/results"))
            .min_depth(2)
            .into_iter()
            .flatten();
        found.any(|it| it.file_name().len() == 64)
    };
    while !is_kept() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    desk.command("kill")
        .args(["-INT", &run.id().to_string()])
        .status()
        .unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    desk.write("gate", "");
    let report = Ran::of(whittle("--json"), "").json();
    let remembered = [0, 1].map(|person| &report["results"][person]["tasks"][0]["remembered"]);
    assert_eq!(remembered, [true, false]);

    for entry in walkdir::WalkDir::new(desk.path("cache/results")).min_depth(2) {
        let path = entry.unwrap().into_path();
        let mut bytes = std::fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 2;
        std::fs::write(path, bytes).unwrap();
    }
    assert!(
        !Ran::of(whittle("--json"), "")
            .stdout
            .contains("\"remembered\":true")
    );
}

#[cfg(unix)]
#[test]
fn a_fresh_run_that_is_cut_short_leaves_no_old_mark_on_a_later_task() {
    require!("gcc", "kill");
    use std::io::{BufRead, BufReader};
    let desk = contest();
    let gate = desk.path("gate");
    let waiter = printing(&format!(
        "({{ while (access({gate:?}, 0)) usleep(999); a; }})"
    ));
    desk.write("gate", "")
        .write(
            "class/an/bai/MAX_v2.c",
            format!("#include <unistd.h>\n{waiter}"),
        )
        .write("class/an/SUM.c", sum());
    let flags = "--sandbox on --time-limit 60s";
    assert_eq!(judged_anew(&desk, flags), ["an/MAX", "an/SUM"]);
    std::fs::remove_file(gate).unwrap();
    let mut run = (desk.whittle(&format!("test Tasks class {flags} --fresh")))
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    // The warning of that file's name shows that the first task has begun.
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains("MAX_v2.c")));
    let mut kill = desk.command("kill");
    kill.args(["-INT", &run.id().to_string()]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    desk.write("gate", "");
    assert_eq!(judged_anew(&desk, flags), ["an/MAX", "an/SUM"]);
}

#[test]
fn a_remembered_pass_speaks_for_the_checker() {
    require!("gcc");
    let desk = Desk::new();
    // It takes only 7, so it rejects the answer file.
    let checker = "#include <stdio.h>\nint main(int n, char **v) \
                   { fscanf(fopen(v[2], \"r\"), \"%d\", &n); return n != 7; }";
    desk.write("SUM/1.in", "1 2")
        .write("SUM/1.out", "data")
        .write("check.c", checker)
        .write("class/an/SUM.c", printing("a"))
        .write("class/chi/SUM.c", printing("7"));
    for _ in ["judged", "remembered"] {
        desk.run("test SUM class --checker testlib:check.c --jobs 1")
            .exits(1)
            .prints("100/100");
    }
}

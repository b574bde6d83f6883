//! What a release stored or printed, kept in `fixtures/compat`, must go on working.

use std::path::Path;

use serde_json::Value;

use crate::support::{Desk, Ran, fixture, require};

/// Measurements, and text for people: only their types are promised.
const UNPROMISED: [&str; 6] = [
    "seconds",
    "cpu_ms",
    "memory_kib",
    "shrink_runs",
    "message",
    "hint",
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy_fixture("compat", "");
    desk
}

fn second_desk() -> Desk {
    let desk = Desk::new();
    desk.copy_fixture("compat/second", "");
    desk
}

/// Today's report may have more fields, but none less and none changed. Those in `varying`
/// follow from the clock or from a guess, and need only be there.
fn assert_kept(released: &Value, today: &Value, varying: &[Value], place: &str) {
    match (released, today) {
        (Value::Object(released), Value::Object(today)) => {
            for (name, value) in released {
                let now = today
                    .get(name)
                    .unwrap_or_else(|| panic!("{place}.{name} is gone"));
                if varying.iter().any(|it| it == name) {
                    continue;
                }
                if UNPROMISED.contains(&name.as_str()) {
                    let kind = std::mem::discriminant;
                    assert_eq!(kind(value), kind(now), "{place}.{name}");
                } else {
                    assert_kept(value, now, varying, &format!("{place}.{name}"));
                }
            }
        }
        (Value::Array(released), Value::Array(today)) => {
            assert_eq!(released.len(), today.len(), "{place}");
            released
                .iter()
                .zip(today)
                .for_each(|(old, new)| assert_kept(old, new, varying, place));
        }
        _ => assert_eq!(released, today, "{place}"),
    }
}

#[test]
fn released_commands_give_their_exit_codes_and_json() {
    require!("python3");
    assert_reports_kept(&desk());
}

#[test]
fn the_second_releases_commands_give_their_exit_codes_and_json() {
    require!("python3");
    assert_reports_kept(&second_desk());
}

fn assert_reports_kept(desk: &Desk) {
    for line in desk.read("reports.jsonl").lines() {
        let released: Value = serde_json::from_str(line).unwrap();
        let arguments = released["arguments"].as_str().unwrap();
        let ran = desk
            .run(arguments)
            .exits(released["exit"].as_i64().unwrap() as i32);
        let varying = released["varying"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        assert_kept(&released["report"], &ran.json(), varying, arguments);
    }
}

#[test]
fn released_failures_are_still_found_and_tried_first() {
    require!("python3");
    for problem in ["problem", "problem/input.spec --ref problem/right.py"] {
        let report = desk()
            .run(&format!(
                "stress {problem} problem/wrong.py --save saved --json"
            ))
            .exits(1)
            .json();
        assert_eq!(report["cases"], 1);
        assert_eq!(report["results"][0]["seed"], Value::Null);
        assert_eq!(report["results"][0]["input"], "1\n-1\n");
    }
    desk().run("test saved/largest problem/right.py").exits(0);
}

#[test]
fn a_released_record_still_tells_that_its_generator_changed() {
    require!("python3");
    let desk = desk();
    let record = std::fs::read_dir(desk.path("saved/largest"))
        .unwrap()
        .flatten();
    let record = record
        .map(|entry| entry.path())
        .find(|path| path.extension().unwrap() == "json");
    let record: Value = serde_json::from_slice(&std::fs::read(record.unwrap()).unwrap()).unwrap();
    let replay = format!(
        "{} --save saved",
        &record["replay"].as_str().unwrap()["whittle ".len()..]
    );
    assert!(!desk.run(&replay).exits(1).stderr.contains("another input"));
    desk.write("problem/gen.py", "print('1\\n0')")
        .run(&replay)
        .exits(0)
        .says("another input");
}

#[test]
fn a_released_problem_folder_opens_whole() {
    require!("python3");
    let desk = desk();
    desk.run("list problem")
        .exits(0)
        .prints("1.5 s, 128 MiB")
        .prints("40 points");
    desk.run("pack problem --format polygon --count 10 --out package")
        .exits(0);
    assert!(desk.read("package/problem.xml").contains("MAX.INP"));
}

#[test]
fn released_derived_guessed_and_interactive_failures_are_tried_first() {
    require!("python3");
    for (arguments, input) in [
        (
            "peak/input.spec peak/rare.py --ref peak/right.py",
            "1\n271828\n",
        ),
        (
            "peak/samples peak/wrong.py --ref peak/right.py",
            "2\n-1 -2\n",
        ),
        ("talk talk/wrong.py", "10\n"),
    ] {
        let command = format!("stress {arguments} --save saved --no-shrink --json");
        let result = second_desk().run(&command).exits(1).result();
        assert_eq!(result["seed"], Value::Null);
        assert_eq!(result["input"], input);
        let saved = result["saved"].as_str().unwrap();
        assert!(
            Path::new(&fixture("compat/second")).join(saved).is_file(),
            "{saved}"
        );
    }
}

#[test]
fn released_records_replay_and_give_their_transcripts() {
    require!("python3");
    let desk = second_desk();
    let replay = |stem: &str| {
        let record: Value = serde_json::from_str(&desk.read(&format!("{stem}.json"))).unwrap();
        let arguments = record["replay"].as_str().unwrap().strip_prefix("whittle ");
        let result = desk
            .run(&format!("{} --json", arguments.unwrap()))
            .exits(1)
            .result();
        assert_eq!(result["verdict"], record["verdict"]);
        result
    };
    replay("saved/spec-541738a3/derived-c255ce");
    replay("saved/samples-fa7427d4/15-b55893");
    assert_eq!(
        replay("saved/talk/1-25857d")["transcript"],
        desk.read("saved/talk/1-25857d.transcript")
    );
    desk.run("validate saved/samples-fa7427d4/15-b55893.spec saved/last.in")
        .exits(0);
}

#[test]
fn released_packages_of_every_kind_verify_and_judge_as_filed() {
    require!("python3");
    let desk = second_desk();
    desk.run("verify hardened-package.zip")
        .exits(0)
        .prints("from hardening");
    for package in ["interactive-package.zip", "multi-run-package.zip"] {
        desk.run(&format!("verify {package}"))
            .exits(0)
            .prints("made again");
        desk.run(&format!("test {package}"))
            .exits(0)
            .prints("Every solution got its listed verdict");
    }
}

#[test]
fn a_released_spec_gives_its_bytes_and_a_contest_its_sheet() {
    require!("python3");
    let desk = second_desk();
    assert_eq!(
        desk.run("gen words.spec --seed 5").exits(0).stdout,
        desk.read("words-5.in")
    );
    desk.run("test Tasks Contestants --out-of 10 --csv today.csv")
        .exits(1);
    assert_eq!(desk.read("today.csv"), desk.read("marks.csv"));
}

#[test]
fn a_released_config_file_still_adds_its_language() {
    require!("python3");
    let desk = second_desk();
    let mut replay = desk.whittle("replay talk twice.snake --seed 1");
    replay.env("WHITTLE_CONFIG", desk.path("config.toml"));
    Ran::of(replay, "").exits(0);
}

#[test]
fn a_released_record_of_the_last_stress_still_serves_again() {
    require!("python3");
    let desk = second_desk();
    let run = |arguments: &str| {
        let mut whittle = desk.whittle(arguments);
        whittle.env("WHITTLE_CACHE_DIR", desk.path("cache"));
        Ran::of(whittle, "")
    };
    // The record's name follows from the folder's, so a run of today's shows where it goes.
    run("stress talk talk/right.py --cases 1").exits(0);
    let record = std::fs::read_dir(desk.path("cache/again")).unwrap().next();
    std::fs::copy(desk.path("again.json"), record.unwrap().unwrap().path()).unwrap();
    assert_eq!(run("again --json").exits(1).result()["input"], "10\n");
}

//! What a release stored or printed, kept in `fixtures/compat`, must go on working.

use serde_json::Value;

use crate::support::{Desk, require};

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

/// Today's report may have more fields, but none less and none changed.
fn assert_kept(released: &Value, today: &Value, place: &str) {
    match (released, today) {
        (Value::Object(released), Value::Object(today)) => {
            for (name, value) in released {
                let now = today
                    .get(name)
                    .unwrap_or_else(|| panic!("{place}.{name} is gone"));
                if UNPROMISED.contains(&name.as_str()) {
                    let kind = std::mem::discriminant;
                    assert_eq!(kind(value), kind(now), "{place}.{name}");
                } else {
                    assert_kept(value, now, &format!("{place}.{name}"));
                }
            }
        }
        (Value::Array(released), Value::Array(today)) => {
            assert_eq!(released.len(), today.len(), "{place}");
            released
                .iter()
                .zip(today)
                .for_each(|(old, new)| assert_kept(old, new, place));
        }
        _ => assert_eq!(released, today, "{place}"),
    }
}

#[test]
fn released_commands_give_their_exit_codes_and_json() {
    require!("python3");
    let desk = desk();
    for line in desk.read("reports.jsonl").lines() {
        let released: Value = serde_json::from_str(line).unwrap();
        let arguments = released["arguments"].as_str().unwrap();
        let ran = desk
            .run(arguments)
            .exits(released["exit"].as_i64().unwrap() as i32);
        assert_kept(&released["report"], &ran.json(), arguments);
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

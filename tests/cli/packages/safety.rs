//! The same bytes every time, and nobody else's files lost.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::support::{Ran, eventually, require};

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
#[ignore = "slow"]
fn a_seed_gives_the_same_zip_whatever_the_folder_time_zone_or_jobs() {
    let (here, there) = (Desk::new(), Desk::new());
    for format in FORMATS {
        here.run(&format!(
            "pack lights --format {format} --out {format}.zip --jobs 1"
        ))
        .exits(0);
    }
    // A zip's clock ticks every two seconds.
    std::thread::sleep(Duration::from_secs(2));
    for format in FORMATS {
        let mut command = there.whittle(&format!(
            "pack lights --format {format} --out a/b.zip --jobs 8"
        ));
        command.env("TZ", "Asia/Ho_Chi_Minh");
        Ran::of(command, "").exits(0);
        let first = fs::read(here.path(&format!("{format}.zip"))).unwrap();
        assert!(
            first == fs::read(there.path("a/b.zip")).unwrap(),
            "{format}"
        );
    }
    there
        .run("pack lights --format plain --out a/b.zip --seed 2")
        .exits(0);
    assert!(fs::read(here.path("plain.zip")).unwrap() != fs::read(there.path("a/b.zip")).unwrap());
}

#[test]
fn what_whittle_did_not_write_is_kept_unless_forced() {
    let desk = Desk::new();
    let files = ["mine.zip", "folder/1.in", "folder/notes.txt", "mine.html"];
    for file in files {
        desk.write(file, "mine");
    }
    for flags in [
        "--out mine.zip",
        "--out folder",
        "--out new --report mine.html",
    ] {
        desk.run(&format!("pack colour --format plain {flags}"))
            .exits(2)
            .says("--force");
    }
    assert_eq!(files.map(|file| desk.read(file)), ["mine"; 4]);
    for out in ["mine.zip", "folder"] {
        desk.run(&format!("pack colour --format plain --out {out} --force"))
            .exits(0);
        desk.run(&format!("verify {out}")).exits(0);
    }
    assert_eq!(desk.read("folder/notes.txt"), "mine");
}

#[test]
fn its_own_package_is_replaced_whole_until_someone_edits_it() {
    let desk = Desk::new();
    desk.run("pack colour --format plain --out p").exits(0);
    desk.run("pack colour --format kattis --out p").exits(0);
    assert!(
        !names_in(&desk, "p")
            .iter()
            .any(|name| name.ends_with(".in") || name.starts_with(".whittle"))
    );
    desk.write("p/data/secret/extra.in", "1\n");
    desk.run("pack colour --format kattis --out p")
        .exits(2)
        .says("data/secret/extra.in");
    desk.run("pack colour --format kattis --out p --force")
        .exits(0);
    desk.write("p/problem.yaml", "name: Mine\n");
    desk.run("pack colour --format kattis --out p")
        .exits(2)
        .says("problem.yaml");
}

#[test]
fn a_problem_folder_is_never_the_destination() {
    let desk = desk_with_sum("");
    desk.run("pack sum --format plain --out sum --force")
        .exits(2)
        .says("is a problem folder");
}

#[test]
#[ignore = "slow"]
fn a_run_stopped_while_it_writes_leaves_a_whole_package_or_none() {
    require!("g++");
    let desk = desk_with_sum("");
    for (signal, out, name) in [
        (Signal::INT, "int", "package"),
        (Signal::TERM, "term", "package"),
        (Signal::KILL, "kill", "package"),
        (Signal::KILL, "zip", "package.zip"),
    ] {
        fs::create_dir(desk.path(out)).unwrap();
        let arguments = format!("pack sum --format themis --count 400 --out {out}/{name}");
        let mut command = desk.whittle(&arguments);
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while names_in(&desk, out).is_empty() {
            assert!(
                child
                    .try_wait()
                    .unwrap()
                    .is_none_or(|status| status.success())
            );
            std::thread::sleep(Duration::from_micros(200));
        }
        if child.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&child), signal).unwrap();
        }
        child.wait().unwrap();
        if desk.path(out).join(name).exists() {
            desk.run(&format!("verify {out}/{name}")).exits(0);
        } else if signal != Signal::KILL {
            assert_eq!(names_in(&desk, out), [""; 0]);
        }
        eventually("nothing else is left", || {
            names_in(&desk, out).iter().all(|it| it == name)
        });
    }
}

#[test]
fn what_a_power_cut_left_is_swept_up_but_not_the_work_of_a_live_run() {
    let desk = Desk::new();
    for folder in [".whittle-dead", ".whittle-live", "p/.whittle-dead"] {
        desk.write(&format!("{folder}/new/1.in"), "1")
            .write(&format!("{folder}/lock"), "");
    }
    desk.write(".whittle-mine/notes", "mine");
    let live = fs::File::open(desk.path(".whittle-live/lock")).unwrap();
    live.lock().unwrap();
    desk.run("pack colour --format plain --out p").exits(0);
    let is_left = [
        ".whittle-dead",
        "p/.whittle-dead",
        ".whittle-live",
        ".whittle-mine",
    ]
    .map(|it| desk.path(it).exists());
    assert_eq!(is_left, [false, false, true, true]);
}

//! Nothing is left behind, however a run or the harness ends.

#![cfg(target_os = "linux")]

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::sums::Sums;
use crate::support::{Ran, WHITTLE, eventually, require, skip};

/// Returns once the solution is looping, with one child and one detached grandchild.
fn start_family(sums: &Sums, flags: &str) -> Child {
    let command = format!(
        "stress lights 'limits/misbehave.c family' --size 3 --jobs 1 --time-limit 100s {flags}"
    );
    let harness = sums
        .whittle(&command)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let hosts = usize::from(!flags.contains("--cold"));
    eventually("the family starts", || {
        sums.processes()
            .iter()
            .filter(|process| process.contains("/main"))
            .count()
            >= 3 + hosts
    });
    harness
}

#[test]
fn an_interrupted_harness_ends_its_programs_before_itself() {
    require!("gcc");
    let sums = Sums::new();
    for (signal, flags) in [
        (Signal::INT, ""),
        (Signal::TERM, "--cold"),
        (Signal::INT, "--sandbox off"),
    ] {
        let mut harness = start_family(&sums, flags);
        kill_process(Pid::from_child(&harness), signal).unwrap();
        assert_eq!(harness.wait().unwrap().code(), Some(130));
        assert_eq!(sums.leftovers(), [""; 0], "after {signal:?} {flags}");
    }
}

#[test]
fn a_killed_harness_leaves_nothing_either() {
    require!("gcc");
    let sums = Sums::new();
    for flags in ["", "--cold", "--sandbox off"] {
        let mut harness = start_family(&sums, flags);
        harness.kill().unwrap();
        harness.wait().unwrap();
        eventually("everything is gone", || sums.leftovers().is_empty());
    }
}

#[test]
fn a_detached_child_is_ended_without_the_sandbox_too() {
    require!("gcc");
    let sums = Sums::new();
    sums.expect("'limits/misbehave.c detached' --sandbox off", "AC");
    assert_eq!(sums.leftovers(), [""; 0]);
}

#[test]
fn an_interrupted_build_leaves_no_entry() {
    let sums = Sums::new().with_path("WHITTLE_CACHE_DIR", "tmp/cache");
    sums.configure("[languages.slow]\nextensions = ['slow']\ncompile = 'sleep 120'");
    sums.write("a.slow", "");
    let mut harness = sums
        .whittle("test tests a.slow")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the compiler starts", || {
        sums.processes()
            .iter()
            .any(|process| process.contains("sleep"))
    });
    kill_process(Pid::from_child(&harness), Signal::INT).unwrap();
    assert_eq!(harness.wait().unwrap().code(), Some(130));
    assert_eq!(sums.processes(), [""; 0]);
    assert_eq!(
        std::fs::read_dir(sums.path("tmp/cache/builds"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn a_full_disk_is_an_error_and_no_verdict() {
    require!("g++", "unshare");
    let sums = Sums::new();
    // The small disk is mounted in a namespace of the test's own.
    let on_small_disk = |script: &str| {
        let mut command = sums.command("unshare");
        let script = format!("mount -t tmpfs -o size=8k none tmp && {script}");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script, WHITTLE]);
        Ran::of(command, "")
    };
    if on_small_disk("true").code != Some(0) {
        return skip("this user cannot mount a small disk");
    }
    on_small_disk("WHITTLE_CACHE_DIR=tmp \"$0\" test tests languages/sum.c")
        .exits(2)
        .says("set WHITTLE_CACHE_DIR");
    // The input file fits, and the program's output does not.
    on_small_disk("echo > tmp/filler && TMPDIR=tmp \"$0\" test tests files/task_macro.cpp")
        .exits(2)
        .says("set TMPDIR");
}

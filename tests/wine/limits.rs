//! Each verdict, and that nothing outlives Whittle.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::bottle::{Bottle, column};
use crate::support::eventually;

fn bottle() -> Bottle {
    let bottle = Bottle::new();
    bottle.copy_fixture("windows");
    bottle
        .write("tests/1.in", "3 4\n")
        .write("tests/1.ans", "7\n");
    bottle
}

#[test]
fn each_fault_gets_its_verdict_and_is_named() {
    let bottle = bottle();
    for (fault, flags, verdict, named) in [
        ("none", "", "AC", ""),
        ("recurses", "", "AC", ""),
        ("chatters", "", "AC", ""),
        ("leaves", "", "AC", ""),
        ("errs", "", "WA", ""),
        ("spins", "--time-limit 0.3s", "TLE", ""),
        ("waits", "--time-limit 0.3s", "TLE", ""),
        ("hoards", "--time-limit 30s --memory-limit 64", "MLE", ""),
        ("floods", "", "OLE", ""),
        ("strays", "", "RE", "0xC0000005 (access violation"),
        ("overflows", "", "RE", "0xC00000FD (stack overflow)"),
        ("divides", "", "RE", "division by zero"),
        ("asserts", "", "RE", "a failed assertion"),
        ("quits", "", "RE", "exit code -1"),
    ] {
        let flags = if flags.is_empty() {
            "--time-limit 30s"
        } else {
            flags
        };
        let ran = bottle.windows(&format!("test tests 'faulty.cpp {fault}' {flags} --json"));
        assert_eq!(column(&ran, "verdict"), [verdict], "{ran}");
        ran.prints(named);
        bottle.assert_nothing_is_left();
    }
}

#[test]
fn an_exe_keeps_its_own_stack_and_needs_its_dlls() {
    let bottle = bottle();
    bottle.cross_compile("g++", "-static faulty.cpp -o small.exe");
    let ran = bottle.windows("test tests 'small.exe recurses' --time-limit 30s --json");
    ran.exits(1);

    bottle.write("part.c", "int part(void) { return 7; }");
    bottle.write(
        "whole.c",
        "int part(void); int main(void) { return part(); }",
    );
    bottle.cross_compile("gcc", "-shared part.c -o part.dll");
    bottle.cross_compile("gcc", "whole.c part.dll -o whole.exe");
    std::fs::remove_file(bottle.path("part.dll")).unwrap();
    bottle
        .windows("test tests whole.exe --time-limit 30s")
        .says("a DLL that it needs is missing");
}

#[test]
fn nothing_outlives_an_interrupt_or_a_kill() {
    for signal in [Signal::INT, Signal::KILL] {
        let bottle = bottle();
        let mut command = bottle.command("test tests 'faulty.cpp waits' --time-limit 100s");
        let quiet = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut whittle = quiet.stderr(Stdio::piped()).spawn().unwrap();
        eventually("a child", || {
            bottle.processes().iter().any(|it| it.contains("\0child"))
        });
        kill_process(Pid::from_child(&whittle), signal).unwrap();
        let status = whittle.wait().unwrap();
        if signal == Signal::INT {
            assert_eq!(status.code(), Some(130));
        }
        bottle.assert_nothing_is_left();
    }
}

//! The Windows build, run under Wine beside the Linux one. `.ci/windows` prepares both and runs this.

#![cfg(target_os = "linux")]

mod bottle;
mod habits;
mod jobs;
mod limits;
#[path = "../../generators/tests/skips/mod.rs"]
mod skips;
#[allow(dead_code, unused_imports, unused_macros)]
#[path = "../cli/support.rs"]
mod support;

//! A test that does nothing still shows as `ok`, so each one is noted for `summary.rs` to list.

use std::fs::OpenOptions;
use std::io::Write;

pub const LIST: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/skipped-tests");

/// Says why this test does nothing here. Under CI that is a failure.
pub fn skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}");
    let test = std::thread::current();
    let line = format!("{}: {reason}\n", test.name().unwrap_or("a test"));
    let list = OpenOptions::new().create(true).append(true).open(LIST);
    list.unwrap().write_all(line.as_bytes()).unwrap();
    // For a filtered run. Straight to the stream: the runner hides `eprintln!` from tests that pass.
    let shown = format!("skipped {line}");
    std::io::stderr().write_all(shown.as_bytes()).unwrap();
}

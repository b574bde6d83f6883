//! Ends `cargo test` with the tests that were skipped. It is in this crate, and has this name,
//! because Cargo runs it last.

use std::collections::BTreeSet;
use std::fs;

#[expect(dead_code)]
mod skips;

fn main() {
    if std::env::args().any(|word| word == "--list" || word == "--ignored") {
        return;
    }
    let list = fs::read_to_string(skips::LIST).unwrap_or_default();
    let skipped: BTreeSet<_> = list.lines().collect();
    if skipped.is_empty() {
        println!("No test was skipped for want of a tool.");
    } else {
        println!(
            "SKIPPED, though counted as passed above ({}):",
            skipped.len()
        );
        skipped.iter().for_each(|line| println!("  {line}"));
        fs::remove_file(skips::LIST).unwrap();
    }
    println!("The ignored tests are the slow set: cargo test --release -- --ignored");
}

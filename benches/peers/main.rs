//! Whittle beside `stressed` and a bash loop on the same work, and its other figures of speed and size.
//!
//! `cargo bench --bench peers -- NAME...` runs only the named parts.

mod first_case;
mod interactive;
mod last_release;
mod releases;
mod search;
mod throughput;
mod workshop;

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use workshop::{Workshop, in_repository};

type Part = fn(&Workshop);

const PARTS: [(&str, Part); 9] = [
    ("throughput", throughput::compare),
    ("small-cases", throughput::beside_the_release),
    ("last-release", last_release::compare),
    ("search-rates", search::rates),
    ("classic-faults", search::classic_faults),
    ("interactive", interactive::compare),
    ("first-case", first_case::measure),
    ("exhaustive", exhaustive),
    ("memory", memory),
];

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let workshop = Workshop::new();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            part(&workshop);
        }
    }
}

fn exhaustive(shop: &Workshop) {
    let solution = in_repository("fixtures/tomek/solutions/right.cpp");
    let took = shop.time(&mut shop.whittle(&["stress", "tomek", &solution, "--exhaustive"]));
    println!(
        "A C++ solution on every legal Tomek board: {:.0} s",
        took.as_secs_f64()
    );
}

/// The harness's own peak, which Linux alone shows apart from its children's.
fn memory(shop: &Workshop) {
    let solution = in_repository("fixtures/lights/solutions/right.cpp");
    for cases in ["100000", "1000000"] {
        let mut command = shop.whittle(&[
            "stress", "lights", &solution, "--size", "1..5", "--cases", cases,
        ]);
        let mut harness = command.stdout(Stdio::null()).spawn().unwrap();
        let mut peak = None;
        while harness.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", harness.id())).unwrap_or_default();
            let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak = line.map(|figure| figure.trim().to_owned()).or(peak);
            std::thread::sleep(Duration::from_millis(100));
        }
        assert!(harness.wait().unwrap().success());
        println!(
            "Peak memory over {cases} cases: {}",
            peak.as_deref().unwrap_or("unknown here")
        );
    }
}

//! The time that this build and the last release take over the same work.

use std::process::Stdio;

use crate::releases::{Releases, print_times};
use crate::throughput;
use crate::workshop::Workshop;

const ROUNDS: usize = 5;
const TREE: &str = "n: 1..1e6; tree n { u v: edge, w: 1..1e9 }";
const ARRAY: &str = "n: 1..1e6; a[n]: -1e9..1e9";

pub fn compare(shop: &Workshop) {
    let Some(releases) = Releases::open_table(shop, "Work") else {
        return;
    };
    let row = |name: &str, arguments: &[&str]| {
        let times = releases.in_turns(ROUNDS, |build, _| {
            (shop.time(build(arguments).stdout(Stdio::null()))).as_secs_f64()
        });
        print_times(name, times.map(least));
    };

    for work in throughput::prepare(shop) {
        let cases = if work.theirs == "./native" {
            "4000"
        } else {
            "600"
        };
        let seeds: f64 = cases.parse().unwrap();
        let mut arguments = vec!["stress", "--size", "1..5", "--seed", "1", "--cases", cases];
        arguments.extend(work.ours.iter().map(String::as_str));
        // A build may skip repeats and add derived inputs, so the time is scaled to one count.
        let times = releases.in_turns(ROUNDS, |build, _| {
            let search = shop.search(build(&arguments));
            assert_eq!(search.verdict, "AC");
            search.seconds * seeds / search.inputs()
        });
        print_times(&format!("{}: {cases} cases", work.name), times.map(least));
    }
    for (name, spec) in [("array", ARRAY), ("tree", TREE)] {
        let generate = ["gen", spec, "--seed", "1", "--size", "1e6"];
        row(&format!("Generating 10^6 items: {name}"), &generate);
        shop.write("large.in", &shop.output(&mut shop.whittle(&generate)));
        row("Validating it", &["validate", spec, "large.in"]);
    }
    row(
        "Packing `maze`",
        &[
            "pack", "maze", "--format", "kattis", "--out", "maze.zip", "--force",
        ],
    );
}

/// Noise only ever adds time.
pub fn least(times: Vec<f64>) -> f64 {
    times.into_iter().fold(f64::MAX, f64::min)
}

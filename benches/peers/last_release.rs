//! This build beside the executable that `WHITTLE_RELEASED` names, in turns, on the same work.

use std::process::Stdio;

use crate::throughput;
use crate::workshop::{Workshop, in_repository};

const ROUNDS: usize = 5;
const TREE: &str = "n: 1..1e6; tree n { u v: edge, w: 1..1e9 }";
const ARRAY: &str = "n: 1..1e6; a[n]: -1e9..1e9";

pub fn compare(shop: &Workshop) {
    let Ok(released) = std::env::var("WHITTLE_RELEASED") else {
        return println!("Set WHITTLE_RELEASED to an earlier release's executable.");
    };
    let builds = [released.as_str(), env!("CARGO_BIN_EXE_whittle")];
    println!("| Work | Released | This build | Ratio |\n|---|--:|--:|--:|");
    let row = |name: &str, arguments: &[&str], prepare: &dyn Fn()| {
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..=ROUNDS {
            for (build, times) in builds.iter().zip(&mut times) {
                prepare();
                let took = shop.time(shop.whittle_at(build, arguments).stdout(Stdio::null()));
                // The first round fills the cache.
                times.extend((round > 0).then_some(took.as_secs_f64()));
                shop.wait_for_background_builds();
            }
        }
        // Noise only ever adds time.
        let [old, new] = times.map(|times| times.into_iter().fold(f64::MAX, f64::min));
        println!("| {name} | {old:.2} s | {new:.2} s | {:.2} |", new / old);
    };

    for work in throughput::prepare(shop) {
        let cases = if work.theirs == "./native" {
            "4000"
        } else {
            "600"
        };
        let mut arguments = vec!["stress", "--size", "1..5", "--seed", "1", "--cases", cases];
        arguments.extend(work.ours.iter().map(String::as_str));
        row(&format!("{}: {cases} cases", work.name), &arguments, &|| ());
    }
    let source = std::fs::read_to_string(in_repository("benches/peers/lights.cpp")).unwrap();
    let edit = || {
        shop.write(
            "edited.cpp",
            &format!("{source}// {:?}\n", std::time::Instant::now()),
        )
    };
    row(
        "The first case after an edit",
        &[
            "stress",
            "lights",
            "edited.cpp",
            "--size",
            "1..5",
            "--cases",
            "1",
        ],
        &edit,
    );
    for (name, spec) in [("array", ARRAY), ("tree", TREE)] {
        let generate = ["gen", spec, "--seed", "1", "--size", "1e6"];
        row(&format!("Generating 10^6 items: {name}"), &generate, &|| ());
        shop.write("large.in", &shop.output(&mut shop.whittle(&generate)));
        row("Validating it", &["validate", spec, "large.in"], &|| ());
    }
    row(
        "Packing `maze`",
        &[
            "pack", "maze", "--format", "kattis", "--out", "maze.zip", "--force",
        ],
        &|| (),
    );
}

//! From an edit of a solution that includes `bits/stdc++.h` to the end of its first case.

use std::fs;
use std::process::Command;
use std::time::Instant;

use crate::last_release::least;
use crate::releases::{Releases, print_times};
use crate::throughput::{self, median};
use crate::workshop::{Workshop, in_repository};

const ROUNDS: usize = 7;

pub fn measure(shop: &Workshop) {
    let ours = || after_an_edit(shop, shop.whittle(&["stress", "lights"]));
    ours();
    shop.wait_for_background_builds();
    let plain = || shop.run("g++", &["-O2", "edited.cpp", "-o", "edited"]);
    let (edited, plain) = (0..ROUNDS).map(|_| (ours(), plain().as_secs_f64())).unzip();
    let (edited, plain) = (median(edited), median(plain));
    println!(
        "First case after an edit: {edited:.2} s, {:.0}% of g++ -O2's {plain:.2} s (medians of {ROUNDS})\n",
        100.0 * edited / plain
    );

    let unlearning = || after_an_edit(shop, shop.whittle(&["stress", "lights", "--no-learn"]));
    let (with, without) = (0..2 * ROUNDS).map(|_| (ours(), unlearning())).unzip();
    let ratio = least(with) / least(without);
    println!("With learning, it takes {ratio:.2} times as long as with --no-learn\n");

    let Some(releases) = Releases::open_table(shop, "The first case after an edit") else {
        return;
    };
    let reference = in_repository("fixtures/lights/solutions/right.cpp");
    for (name, problem) in [
        ("A built-in", &["stress", "lights"][..]),
        (
            "A spec, with a C++ reference",
            &["stress", "--ref", &reference, throughput::SPEC],
        ),
    ] {
        let times = releases.in_turns(ROUNDS, |build, _| after_an_edit(shop, build(problem)));
        print_times(name, times.map(least));
    }
}

/// The solution fails every case, so the run ends at its first, with every default left on.
fn after_an_edit(shop: &Workshop, mut stress: Command) -> f64 {
    let source = fs::read_to_string(in_repository("benches/peers/lights.cpp")).unwrap();
    let edit = format!("int junk = std::puts(\"junk\"); // {:?}", Instant::now());
    shop.write("edited.cpp", &format!("{source}{edit}\n"));
    stress.args(["edited.cpp", "--size", "1..5", "--seed", "1", "--no-shrink"]);
    let search = shop.search(stress);
    assert_eq!(search.verdict, "WA");
    search.seconds
}

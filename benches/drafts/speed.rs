//! How long a draft from samples takes.

use std::time::{Duration, Instant};

use whittle_checkers::draft::{Guess, Sample};
use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Recipe};

use crate::Outcome;
use crate::corpus::Labelled;

/// Each gives about 5 MB.
#[rustfmt::skip]
const LARGE: [(&str, &str); 7] = [
    ("array", "n: 5e5; a[n]: 1..1e9"),
    ("digits", "n: 2500000; a[n]: 0..9"),
    ("column", "n: 2500000; repeat n { x: 0..9 }"),
    ("tree", "n: 250000; tree n { u v: edge, w: 1..1e6 }"),
    ("queries", "n q: 2e5; a[n]: 1..1e9; repeat q { one of { \"1\", l r: range n; \"2\", x: 1..1e9 } }"),
    ("tests", "t: 1e5; repeat t { n: 1..9; a[n]: 1..1e9 }"),
    ("grid", "h: 2000, w: 2500; grid h, w of \".#\""),
];

/// The best of three runs, with the widenings.
fn time(samples: &[Sample]) -> Duration {
    let run = |_| {
        let started = Instant::now();
        std::hint::black_box(Guess::from_samples(samples).map(|guess| guess.widenings())).ok();
        started.elapsed()
    };
    (0..3).map(run).min().unwrap_or_default()
}

pub fn large_tests() -> Outcome {
    println!("drafts from one large test (aim 3 s for 5 MB)");
    for (name, spec) in LARGE {
        let input = SpecProblem::new(spec)?.generate(&Recipe {
            strategy: Some("random".into()),
            ..Recipe::default().with_seed(46)
        })?;
        let megabytes = input.len() as f64 / 1e6;
        let output = None;
        let samples = [Sample { input, output }];
        Guess::from_samples(&samples)?;
        println!(
            "  {name:10}{megabytes:5.1} MB{:7.2} s",
            time(&samples).as_secs_f64()
        );
    }
    Ok(())
}

pub fn usual_samples(problems: &[Labelled]) {
    let mut times: Vec<_> = problems
        .iter()
        .map(|problem| time(&problem.samples))
        .collect();
    times.sort();
    if let Some(longest) = times.last() {
        let median = times[times.len() / 2];
        println!(
            "  from samples: a draft takes {median:.1?} at the median and {longest:.1?} at most (aim 0.2 s)"
        );
    }
}

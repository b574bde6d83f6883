//! How fast specs generate, validate and shrink. The aims: 10^6 items in under 1 s, ten times the
//! size for at most 15 times the cost, and a failing n = 200,000 at its minimum in under 10 s.

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Recipe, SizeRange};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SPECS: [(&str, &str); 3] = [
    ("array", "n: 1..1e6; a[n]: -1e9..1e9"),
    ("permutation", "n: 1..1e6; p[n]: index n distinct"),
    ("tree", "n: 2..1e6; tree n { u v: edge, w: 1..1e9 }"),
];
const CLASSICS: [&str; 3] = ["overflow", "ties", "wrong-root"];
const RUNS: usize = 5;

fn main() -> Outcome {
    println!("spec: wall time, the best of {RUNS} runs; ratios are 10^6 items to 10^5");
    println!(
        "{:12}{:>10}{:>7}{:>10}{:>7}{:>9}",
        "", "generate", "ratio", "validate", "ratio", "n <= 8"
    );
    for (name, source) in SPECS {
        let problem = SpecProblem::new(source)?;
        let (small, large) = (timings(&problem, 100_000)?, timings(&problem, 1_000_000)?);
        let tiny = best_time(|| {
            for seed in 0..1000 {
                black_box(problem.generate(&recipe(seed, 1, 8))).ok();
            }
        });
        print!("{name:12}");
        for (small, large) in small.into_iter().zip(large) {
            print!("{large:8.3} s{:7.1}", large / small);
        }
        println!("{:6.1} µs", tiny * 1000.0);
    }
    shrink_large_inputs()
}

fn recipe(seed: u64, min: u64, max: u64) -> Recipe {
    Recipe {
        size: Some(SizeRange { min, max }),
        ..Recipe::default().with_seed(seed)
    }
}

fn random_input(problem: &SpecProblem, seed: u64, size: u64) -> Outcome<String> {
    let strategy = Some("random".into());
    Ok(problem.generate(&Recipe {
        strategy,
        ..recipe(seed, size, size)
    })?)
}

fn best_time<T>(mut work: impl FnMut() -> T) -> f64 {
    let times = (0..RUNS).map(|_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed().as_secs_f64()
    });
    times.fold(f64::MAX, f64::min)
}

/// Seconds to generate and to validate. This seed gives values at their full width.
fn timings(problem: &SpecProblem, size: u64) -> Outcome<[f64; 2]> {
    const SEED: u64 = 46;
    let input = random_input(problem, SEED, size)?;
    problem.validate(&input, None)?;
    Ok([
        best_time(|| random_input(problem, SEED, size)),
        best_time(|| problem.validate(&input, None)),
    ])
}

fn shrink_large_inputs() -> Outcome {
    println!(
        "\nwhittle shrink from n = 200,000, with a C++ solution and reference, built beforehand"
    );
    let folder = tempfile::tempdir()?;
    for case in CLASSICS {
        let file = |name| {
            format!(
                "{}/fixtures/classics/{case}/{name}",
                env!("CARGO_MANIFEST_DIR")
            )
        };
        let whittle = |command: &str, options: &str| {
            let mut whittle = Command::new(env!("CARGO_BIN_EXE_whittle"));
            whittle.args([
                command,
                &file("input.spec"),
                &file("wrong.cpp"),
                "--ref",
                &file("right.cpp"),
                "--json",
            ]);
            let output = whittle
                .args(options.split(' '))
                .current_dir(&folder)
                .output()?;
            Outcome::Ok(
                serde_json::from_slice::<serde_json::Value>(&output.stdout)?["results"][0].take(),
            )
        };
        let found = whittle("stress", "--seed 1 --cases 200 --size 2e5 --no-shrink")?;
        let problem = SpecProblem::new(&std::fs::read_to_string(file("input.spec"))?)?;
        let seed = found["seed"].as_u64().ok_or("no large input fails")?;
        std::fs::write(
            folder.path().join("large.in"),
            problem.generate(&recipe(seed, 200_000, 200_000))?,
        )?;
        let started = Instant::now();
        let shrunk = whittle("shrink", "large.in")?;
        let tokens = shrunk["input"]
            .as_str()
            .ok_or("nothing was shrunk")?
            .split_whitespace()
            .count();
        println!(
            "{case:12}{:8.2} s, {} runs, to {tokens} tokens",
            started.elapsed().as_secs_f64(),
            shrunk["shrink_runs"]
        );
    }
    Ok(())
}

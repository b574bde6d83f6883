//! How long `whittle pack` takes for each built-in in each format. The aim is under 2 s.

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

const PROBLEMS: [&str; 4] = ["colour", "lights", "maze", "tomek"];
const FORMATS: [&str; 9] = [
    "plain",
    "kattis",
    "kattis-2025",
    "domjudge",
    "polygon",
    "dmoj",
    "themis",
    "cms",
    "hydro",
];
const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    println!("whittle pack to a zip: wall seconds, the median of {RUNS} runs");
    let headings = PROBLEMS.map(|problem| format!("{problem:>8}"));
    println!("{:12}{}", "", headings.concat());
    for format in FORMATS {
        print!("{format:12}");
        for problem in PROBLEMS {
            let times = (0..RUNS).map(|_| time_of_packing(problem, format));
            let mut times = times.collect::<Result<Vec<_>, _>>()?;
            times.sort();
            print!("{:8.2}", times[RUNS / 2].as_secs_f64());
        }
        println!();
    }
    Ok(())
}

fn time_of_packing(problem: &str, format: &str) -> Result<Duration, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_whittle"))
        .args(["pack", problem, "--format", format, "--out", "package.zip"])
        .current_dir(&folder)
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(started.elapsed())
}

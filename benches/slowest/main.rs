//! How many solutions that only a hostile input makes slow `whittle slowest` gets past the limit,
//! and how many of their sound twins; and how quickly faults that need many items are shrunk.
//!
//! `cargo bench --bench slowest -- [shrink] [--cases DIR] [--only NAME,...] [--time T] [--sound-time T]`
//!
//! A case is a folder with `input.spec`, `slow.EXT`, `sound.EXT`, and perhaps a file `limit` such as `1s`.

mod shrinking;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

#[derive(Parser)]
struct Args {
    /// Measure shrinking instead
    #[arg(value_parser = ["shrink"])]
    part: Option<String>,
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/slowest/cases"))]
    cases: PathBuf,
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// For each slow solution
    #[arg(long, default_value = "30s")]
    time: String,
    /// For each sound twin, which uses all of it; 0 leaves them out
    #[arg(long, default_value = "1s")]
    sound_time: String,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_whittle"))]
    whittle: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Args {
    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|it| it == name)
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    if args.part.is_some() {
        return shrinking::measure(&args);
    }
    let mut folders = entries(&args.cases)?;
    folders.retain(|folder| folder.join("input.spec").is_file());
    println!(
        "| Case | Slow | Seconds | Found by | Sound twin | Its CPU ms |\n|---|---|--:|---|---|--:|"
    );
    let (mut cases, mut caught, mut blamed) = (0, 0, 0);
    for folder in folders {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if !args.wants(&name) {
            continue;
        }
        let slow = search(&args, &folder, "slow", &args.time)?;
        let sound = match args.sound_time.as_str() {
            "0" => Value::Null,
            time => search(&args, &folder, "sound", time)?,
        };
        let field = |report: &Value, name: &str| {
            report["results"][0][name]
                .as_str()
                .unwrap_or("-")
                .to_owned()
        };
        println!(
            "| {name} | {} | {:.1} | {} | {} | {} |",
            field(&slow, "verdict"),
            slow["seconds"].as_f64().unwrap_or_default(),
            field(&slow, "origin")
                .split(" (")
                .next()
                .unwrap_or_default(),
            field(&sound, "verdict"),
            sound["results"][0]["cpu_ms"].as_u64().unwrap_or_default(),
        );
        cases += 1;
        caught += u32::from(field(&slow, "verdict") == "TLE");
        blamed += u32::from(field(&sound, "verdict") == "TLE");
    }
    println!(
        "\nPast the limit: {caught} of {cases} slow solutions, and {blamed} of their sound twins."
    );
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut paths = listed
        .map(|entry| std::path::absolute(entry?.path()))
        .collect::<Result<Vec<_>, _>>()?;
    paths.sort();
    Ok(paths)
}

fn search(args: &Args, folder: &Path, stem: &str, time: &str) -> Result<Value> {
    let is_it = |path: &PathBuf| {
        path.file_stem()
            .is_some_and(|it| it.eq_ignore_ascii_case(stem))
    };
    let program = entries(folder)?.into_iter().find(is_it);
    let program = program.with_context(|| format!("{} has no {stem}.EXT", folder.display()))?;
    let mut command = Command::new(&args.whittle);
    command
        .arg("slowest")
        .args([folder.join("input.spec"), program]);
    command.args(["--seed", "1", "--time", time]);
    if let Ok(limit) = fs::read_to_string(folder.join("limit")) {
        command.args(["--time-limit", limit.trim()]);
    }
    report_of(command)
}

fn report_of(mut command: Command) -> Result<Value> {
    let saved = tempfile::tempdir()?;
    let output = command
        .args(["--json", "--save"])
        .arg(saved.path())
        .output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "{command:?}: {stderr}"
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}

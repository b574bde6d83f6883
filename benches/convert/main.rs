//! Real packages: whether their juries' solutions keep verdicts and scores in every other format
//! and back, and whether those of interactive problems get their listed verdicts.
//!
//! `WHITTLE_CORPORA` names a folder with checkouts called `swedish-olympiad-YEAR`. Arguments
//! choose rows: formats or `interactive`; and, with `only=NAME`, problems.
//!
//! `2023-public` has no interactors. `losenordsnoja2` takes its `problem.yaml` and
//! `output_validators` from `swedish-olympiad-2023`, and Kattis's usual `validate.h`.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use zip::write::SimpleFileOptions;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each solution's verdict and score, by its file's name.
type Results = BTreeMap<String, (Value, Value)>;

const FORMATS: [&str; 8] = [
    "plain",
    "kattis-2025",
    "domjudge",
    "polygon",
    "dmoj",
    "themis",
    "cms",
    "hydro",
];

/// What `pack` says when scores will differ.
const ANNOUNCEMENTS: [&str; 3] = [
    "has no all-or-nothing subtasks",
    "has no subtasks",
    "subtasks cannot score",
];

const INTERACTIVE: [&str; 8] = [
    "2016/district/interactivetictactoe",
    "2016/final/solitarschack",
    "2016/katt/Contest3/iteratedquiz",
    "2021/lager/motesplats",
    "2022/lager/whereswaldo",
    "2023-public/katt/losenordsnoja2",
    "2024-public/final/chalmers",
    "2024-public/katt/rats2",
];

/// One of its solutions leaves out a header that GCC 12 needs. Another takes seconds on each test,
/// and a stated limit spares timing it first.
const QUIZ_FLAGS: [&str; 2] = ["--compile-flags=-includefunctional", "--time-limit=30s"];

fn main() -> Outcome<()> {
    let Some(corpora) = std::env::var_os("WHITTLE_CORPORA") else {
        println!("convert: skipped, since WHITTLE_CORPORA is not set");
        return Ok(());
    };
    let words = std::env::args().skip(1).filter(|it| !it.starts_with("--"));
    let (only, rows): (Vec<_>, Vec<_>) = words.partition(|it| it.starts_with("only="));
    let is_row = |name: &str| rows.is_empty() || rows.iter().any(|it| it == name);
    let found = |path: &str| {
        let is_chosen = only.is_empty() || only.iter().any(|it| path.ends_with(&it[5..]));
        is_chosen.then(|| Path::new(&corpora).join(format!("swedish-olympiad-{path}")))
    };

    let work = tempfile::tempdir()?;
    let formats = Vec::from_iter(FORMATS.into_iter().filter(|it| is_row(it)));
    let mut originals = Vec::new();
    let lines = include_str!("problems.txt").lines();
    for line in lines.filter(|it| !it.starts_with('#') && !formats.is_empty()) {
        let words = Vec::from_iter(line.split(' '));
        if let Some(folder) = found(words[0]) {
            let zip = trimmed(&folder, &words[1..], work.path())?;
            originals.push((results(&zip)?, zip));
        }
    }
    let mut faults = 0;
    for format in formats {
        faults += round_trips(format, &originals, work.path())?;
    }
    if is_row("interactive") {
        for folder in INTERACTIVE.into_iter().filter_map(found) {
            faults += usize::from(!gets_listed_verdicts(&folder)?);
        }
    }
    match faults {
        0 => Ok(()),
        _ => Err(format!("{faults} problems did not fare as they should").into()),
    }
}

/// Returns how many problems changed without a word.
fn round_trips(format: &str, originals: &[(Results, PathBuf)], work: &Path) -> Outcome<usize> {
    let (mut kept, mut announced, mut silent) = (0, 0, 0);
    for (before, zip) in originals {
        let (there, said) = converted(zip, format, &work.join("there"))?;
        let (back, said_back) = converted(&there, "kattis", &work.join("back"))?;
        let after = [results(&there)?, results(&back)?];
        let verdicts = |results: &Results| Vec::from_iter(results.values().map(|it| it.0.clone()));
        let is_announced = ANNOUNCEMENTS
            .iter()
            .any(|it| said.contains(it) || said_back.contains(it));
        if after.iter().all(|it| it == before) {
            kept += 1;
        } else if is_announced && after.iter().all(|it| verdicts(it) == verdicts(before)) {
            announced += 1;
        } else {
            silent += 1;
            println!("{}: {before:?} became {after:?}", zip.display());
        }
    }
    let solutions: usize = originals.iter().map(|it| it.0.len()).sum();
    println!(
        "{format:12}{} problems, {solutions} solutions: {kept} kept verdicts and scores, \
         {announced} kept verdicts and announced other scores, {silent} changed otherwise",
        originals.len()
    );
    Ok(silent)
}

/// The converted package as its judge would see it, and what `pack` said.
fn converted(package: &Path, format: &str, folder: &Path) -> Outcome<(PathBuf, String)> {
    fs::remove_dir_all(folder).ok();
    let mut command = whittle("pack", package);
    command.args(["--time-limit", "2s", "--format", format, "--out"]);
    let said = String::from_utf8(succeeded(command.arg(folder).output()?)?.stderr)?;
    let shipped = folder.join("themis-checker.cpp");
    if shipped.exists() {
        // Themis is given a build of it, and Whittle the source beside the tests.
        let is_task = |it: &PathBuf| it.join("Settings.cfg").exists();
        let task = fs::read_dir(folder)?
            .flatten()
            .map(|it| it.path())
            .find(is_task);
        fs::rename(shipped, task.ok_or("no Themis task")?.join("check.cpp"))?;
    }
    // Plain tests have no other place for their settings.
    let is_kept = |path: &Path| format == "plain" || !path.ends_with("whittle-manifest.json");
    let zip = folder.with_extension("zip");
    write_zip(folder, is_kept, &zip)?;
    Ok((zip, said))
}

/// The package with only these solutions, and without its validators, which decide no verdict.
fn trimmed(folder: &Path, solutions: &[&str], work: &Path) -> Outcome<PathBuf> {
    let is_kept = |path: &Path| match path.starts_with("submissions") {
        true => solutions.iter().any(|name| path.ends_with(name)),
        false => !path.to_string_lossy().starts_with("input_"),
    };
    let zip = work
        .join(folder.file_name().ok_or("no name")?)
        .with_extension("zip");
    write_zip(folder, is_kept, &zip)?;
    Ok(zip)
}

/// Programs in a zip are built once, wherever they lie.
fn write_zip(folder: &Path, is_kept: impl Fn(&Path) -> bool, target: &Path) -> Outcome<()> {
    let mut zip = zip::ZipWriter::new(File::create(target)?);
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for entry in walkdir::WalkDir::new(folder).follow_links(true) {
        let entry = entry?;
        let path = entry.path().strip_prefix(folder)?;
        if entry.file_type().is_file() && is_kept(path) {
            zip.start_file_from_path(path, options)?;
            zip.write_all(&fs::read(entry.path())?)?;
        }
    }
    zip.finish()?;
    Ok(())
}

fn results(package: &Path) -> Outcome<Results> {
    let output = whittle("test", package)
        .args(["--time-limit", "2s", "--json"])
        .output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    if !report["error"].is_null() {
        return Err(format!("{}: {}", package.display(), report["error"]).into());
    }
    let result = |row: &Value| {
        let name = row["solution"].as_str()?.rsplit('/').next()?.to_owned();
        Some((name, (row["verdict"].clone(), row["score"].clone())))
    };
    let rows = report["results"].as_array().into_iter().flatten();
    Ok(rows.filter_map(result).collect())
}

fn gets_listed_verdicts(folder: &Path) -> Outcome<bool> {
    let mut command = whittle("test", folder);
    if folder.ends_with("iteratedquiz") {
        command.args(QUIZ_FLAGS);
    }
    let output = command.output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let totals = text
        .split("\n\n")
        .skip_while(|it| !it.starts_with("program"));
    println!(
        "{}\n{}",
        folder.display(),
        Vec::from_iter(totals).join("\n")
    );
    print!("{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.status.success())
}

fn whittle(command: &str, package: &Path) -> Command {
    let program = std::env::var_os("WHITTLE_BINARY");
    let mut whittle = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_whittle").into()));
    whittle.arg(command).arg(package);
    whittle
}

fn succeeded(output: Output) -> Outcome<Output> {
    match output.status.success() {
        true => Ok(output),
        false => Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()),
    }
}

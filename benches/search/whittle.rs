//! Runs the executable under measurement, and counts how its searches ended.

use std::path::{Path, PathBuf, absolute};
use std::process::Command;

use serde::Deserialize;

use crate::Outcome;

#[derive(clap::Args)]
pub struct Whittle {
    /// The executable to measure
    #[arg(long = "whittle", default_value = env!("CARGO_BIN_EXE_whittle"))]
    executable: PathBuf,
    /// The budget of each search [default: that of `whittle stress`]
    #[arg(long)]
    time: Option<String>,
    /// The first seed of each search
    #[arg(long, default_value = "1")]
    seed: String,
    /// More flags for each search, like '--jobs 1 --no-learn'
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    flags: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Report {
    cases: Option<u64>,
    derived: Option<u64>,
    seconds: Option<f64>,
    pub results: Vec<Verdict>,
    pub error: Option<Error>,
}

#[derive(Deserialize)]
pub struct Verdict {
    pub verdict: Option<String>,
    input: Option<String>,
    expected: Option<String>,
    actual: Option<String>,
}

#[derive(Deserialize)]
pub struct Error {
    pub message: String,
}

impl Whittle {
    /// A search at its default settings, but for a fixed seed.
    pub fn stress(
        &self,
        spec: &Path,
        programs: &[&str],
        reference: &str,
        flags: &[&str],
    ) -> Outcome<Report> {
        let mut command = Command::new(absolute(&self.executable)?);
        command.arg("stress").arg(spec).args(programs);
        command.args(["--seed", &self.seed]).args(flags);
        command.args(self.time.iter().flat_map(|time| ["--time", time]));
        command.args(shell_words::split(&self.flags)?);
        report(command, reference)
    }

    /// The verdict on one input, which must be valid.
    pub fn judge(
        &self,
        spec: &Path,
        program: &str,
        reference: &str,
        input: &Path,
    ) -> Outcome<Report> {
        let mut command = Command::new(absolute(&self.executable)?);
        command.args(["shrink", "--no-shrink"]);
        command.arg(spec).arg(program).arg(input);
        report(command, reference)
    }
}

/// In an empty folder, so that no saved failure helps a later search.
fn report(mut command: Command, reference: &str) -> Outcome<Report> {
    let folder = tempfile::tempdir()?;
    command.args(["--json", "--ref", reference]);
    let output = command.current_dir(&folder).output()?;
    serde_json::from_slice(&output.stdout).map_err(|_| {
        let stderr = String::from_utf8_lossy(&output.stderr);
        format!("{command:?} gave no JSON:\n{stderr}").into()
    })
}

/// How a search of one program ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// WA or RE.
    Found,
    /// TLE, MLE or OLE: a finding, which may hide the fault that was sought.
    OverLimit,
    Missed,
    /// A program did not build, or the reference failed.
    Stopped,
}

impl Report {
    fn verdict(&self) -> Option<&str> {
        self.results.first()?.verdict.as_deref()
    }

    pub fn ending(&self) -> Ending {
        match self.verdict() {
            Some("WA" | "RE") => Ending::Found,
            Some("TLE" | "MLE" | "OLE") => Ending::OverLimit,
            Some("AC") if self.error.is_none() => Ending::Missed,
            _ => Ending::Stopped,
        }
    }

    pub fn summary(&self) -> String {
        if let Some(error) = &self.error {
            return format!("error: {:.300}", error.message.replace('\n', " "));
        }
        format!(
            "{} after {:.1} s, {} cases and {} derived",
            self.verdict().unwrap_or("no verdict"),
            self.seconds.unwrap_or_default(),
            self.cases.unwrap_or_default(),
            self.derived.unwrap_or_default(),
        )
    }
}

impl Verdict {
    pub fn evidence(&self) -> String {
        let [input, expected, actual] = [&self.input, &self.expected, &self.actual]
            .map(|text| format!("{:.120}", text.as_deref().unwrap_or_default()));
        format!("on {input:?}, expected {expected:?}, got {actual:?}")
    }
}

/// The endings of searches that should each find a fault.
#[derive(Default)]
pub struct Score(Vec<Ending>);

impl Score {
    /// Prints a line at once, unless the fault was found and is not to be shown.
    pub fn add(&mut self, name: &str, report: &Report, show: bool) {
        let ending = report.ending();
        self.0.push(ending);
        let word = match ending {
            Ending::Found if !show => return,
            Ending::Found => "found",
            Ending::OverLimit => "limit",
            Ending::Missed => "missed",
            Ending::Stopped => "stopped",
        };
        println!("  {word:8}{name:28} {}", report.summary());
    }

    pub fn print(&self) {
        let count = |wanted| self.0.iter().filter(|&&ending| ending == wanted).count();
        let (found, all) = (count(Ending::Found), self.0.len());
        println!(
            "Found as WA or RE: {found} of {all} ({:.1}%). Over a limit instead: {}. Missed: {}. Stopped: {}.",
            100.0 * found as f64 / all.max(1) as f64,
            count(Ending::OverLimit),
            count(Ending::Missed),
            count(Ending::Stopped),
        );
    }
}

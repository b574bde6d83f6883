//! A scratch folder, with a build cache of its own, to run and time commands in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub fn in_repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// What a run of `whittle stress` on one program did.
pub struct Search {
    pub verdict: String,
    pub cases: f64,
    /// `None` from a release that ran an input as often as its seeds gave it.
    pub repeated: Option<f64>,
    pub derived: f64,
    /// Of the whole command, as its user waits for it.
    pub seconds: f64,
}

impl Search {
    /// Those that really ran.
    pub fn inputs(&self) -> f64 {
        self.cases - self.repeated.unwrap_or(0.0) + self.derived
    }
}

pub struct Workshop(TempDir);

impl Workshop {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file that may also be a script.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::write(&path, text).unwrap();
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn whittle(&self, arguments: &[&str]) -> Command {
        self.whittle_at(env!("CARGO_BIN_EXE_whittle"), arguments)
    }

    pub fn whittle_at(&self, executable: &str, arguments: &[&str]) -> Command {
        let mut command = self.command(executable, arguments);
        command.env("WHITTLE_CACHE_DIR", self.path("cache"));
        command
    }

    /// The standard output of a command that must succeed.
    pub fn output(&self, command: &mut Command) -> String {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(
            output.status.success(),
            "{command:?} failed:\n{stdout}{stderr}"
        );
        stdout.into_owned()
    }

    pub fn time(&self, command: &mut Command) -> Duration {
        let started = Instant::now();
        self.output(command);
        started.elapsed()
    }

    pub fn search(&self, mut stress: Command) -> Search {
        let started = Instant::now();
        let output = stress.arg("--json").output().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{stress:?} failed:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Search {
            verdict: report["results"][0]["verdict"].as_str().unwrap().into(),
            cases: report["cases"].as_f64().unwrap(),
            repeated: report["repeated"].as_f64(),
            derived: report["derived"].as_f64().unwrap_or(0.0),
            seconds,
        }
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Duration {
        self.time(&mut self.command(program, arguments))
    }

    /// A header being precompiled would take a core from whatever is timed next.
    pub fn wait_for_background_builds(&self) {
        let is_building = || {
            let entries = fs::read_dir(self.path("cache/builds")).unwrap();
            entries.flatten().any(|entry| {
                entry
                    .path()
                    .extension()
                    .is_some_and(|ending| ending == "partial")
            })
        };
        while is_building() {
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

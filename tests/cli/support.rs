//! A scratch folder to run `whittle` in, and what came of a run.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub use crate::skips::skip;

pub const WHITTLE: &str = env!("CARGO_BIN_EXE_whittle");

/// Only there to end a hang; no test measures time.
const PATIENCE: Duration = Duration::from_secs(600);

/// Leaves the test, saying so, unless all these commands are installed. Under CI it fails.
macro_rules! require {
    ($($tool:expr),+) => {
        if !($(crate::support::is_installed($tool))&&+) {
            return;
        }
    };
}
pub(crate) use require;

pub fn is_installed(tool: &str) -> bool {
    if which::which(tool).is_ok() {
        return true;
    }
    skip(&format!("{tool} is not installed"));
    false
}

/// The deadline is only there to end a hang.
#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The absolute path of something under `fixtures/`.
pub fn fixture(path: &str) -> String {
    format!("{}/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// PATH, with the system's Python first. Most of the tests' time goes to starting Python, and a
/// version manager's can take ten times as long.
pub fn search_path() -> String {
    let (system, path) = (
        Path::new("/usr/bin/python3"),
        std::env::var("PATH").unwrap(),
    );
    let first = Path::new(env!("CARGO_TARGET_TMPDIR")).join("system-python");
    if cfg!(target_os = "linux") && system.exists() {
        fs::create_dir_all(&first).unwrap();
        // Another test may have made it.
        let _ = std::os::unix::fs::symlink(system, first.join("python3"));
    }
    format!("{}:{path}", first.display())
}

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Copies a folder of `fixtures/` to `name`.
    pub fn copy_fixture(&self, folder: &str, name: &str) -> &Self {
        let root = fixture(folder);
        for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let target = Path::new(name).join(entry.path().strip_prefix(&root).unwrap());
                self.write(target.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    /// A program to run here. Tests share one build cache, apart from the user's own.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("PATH", search_path())
            .env("XDG_CACHE_HOME", shared.join("cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"));
        command
    }

    /// Runs `whittle` with arguments quoted as in a shell. `@/` stands for `fixtures/`.
    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
        Ran::of(self.whittle(arguments), input)
    }

    /// The command of [`Desk::run`], to change or to spawn.
    pub fn whittle(&self, arguments: &str) -> Command {
        let words = shell_words::split(arguments).unwrap();
        let mut command = self.command(WHITTLE);
        command.args(
            words
                .into_iter()
                .map(|word| word.strip_prefix("@/").map_or(word.clone(), fixture)),
        );
        command
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    command: String,
}

impl Ran {
    pub fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let shown = format!("{:?}", command.get_args().collect::<Vec<_>>());
        let mut command = assert_cmd::Command::from_std(command);
        let output = command
            .write_stdin(input)
            .timeout(PATIENCE)
            .output()
            .unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            command: shown,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Asserts that stdout holds the text.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} on stdout of {self}"
        );
        self
    }

    /// Asserts that stderr holds the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} on stderr of {self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }

    /// The first of the JSON report's results.
    #[track_caller]
    pub fn result(&self) -> Value {
        self.json()["results"][0].take()
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            code,
            stdout,
            stderr,
            command,
        } = self;
        write!(
            formatter,
            "{command}: exit {code:?}\n--- stdout\n{stdout:.4000}\n--- stderr\n{stderr:.4000}"
        )
    }
}

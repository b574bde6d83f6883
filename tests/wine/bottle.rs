//! A folder with a Vietnamese name, in which both builds of `whittle` run.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{Desk, Ran, eventually};

const FOLDER: &str = "bài làm/đề số một";

/// Every process that a test starts, however indirectly, has this variable.
const MARK: &str = "WHITTLE_TEST_DESK";

pub struct Bottle(Desk);

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run .ci/windows"))
}

impl Bottle {
    pub fn new() -> Self {
        let bottle = Self(Desk::new());
        fs::create_dir_all(bottle.path("tạm")).unwrap();
        bottle
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path(FOLDER).join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.0.write(&format!("{FOLDER}/{name}"), contents);
        self
    }

    pub fn copy_fixture(&self, folder: &str) -> &Self {
        self.0.copy_fixture(folder, FOLDER);
        self
    }

    /// Builds an `.exe` as someone else might have, without Whittle.
    pub fn cross_compile(&self, compiler: &str, arguments: &str) {
        let mut command = Command::new(format!("x86_64-w64-mingw32-{compiler}"));
        command
            .current_dir(self.path(""))
            .args(arguments.split(' '));
        Ran::of(command, "").exits(0);
    }

    /// A Windows program, with a temporary folder whose name is not ASCII.
    pub fn wine(&self, program: &str) -> Command {
        let mut command = Command::new(variable("WINE"));
        let temporary = format!("Z:{}", self.path("tạm").display()).replace('/', "\\");
        command.arg(program).current_dir(self.path(""));
        command.env("WINETMP", temporary).env(MARK, self.path(""));
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.wine(&variable("WHITTLE_EXE"));
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    pub fn windows(&self, arguments: &str) -> Ran {
        Ran::of(self.command(arguments), "")
    }

    pub fn linux(&self, arguments: &str) -> Ran {
        let mut command = self.0.whittle(arguments);
        command.current_dir(self.path(""));
        Ran::of(command, "")
    }

    /// Types a line that starts with `whittle` into `cmd`.
    pub fn paste(&self, line: &str) -> Ran {
        let whittle = format!("Z:{}", variable("WHITTLE_EXE")).replace('/', "\\");
        let line = line.replacen("whittle", &whittle, 1);
        self.write("pasted.bat", format!("@{line}\r\n@exit %errorlevel%\r\n"));
        let mut command = self.wine("cmd");
        command.args(["/c", "pasted.bat"]);
        Ran::of(command, "")
    }

    /// The command lines of the living processes that this test started.
    pub fn processes(&self) -> Vec<String> {
        let mark = format!("{MARK}={}\0", self.path("").display());
        let read =
            |path: PathBuf| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned());
        let entries = fs::read_dir("/proc").unwrap().flatten();
        entries
            .filter(|it| read(it.path().join("environ")).is_some_and(|all| all.contains(&mark)))
            .filter_map(|it| read(it.path().join("cmdline")))
            .collect()
    }

    /// A killed Whittle's janitors take a moment.
    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        let left = || {
            let files = fs::read_dir(self.path("tạm")).unwrap();
            Vec::from_iter(files.map(|it| format!("{it:?}")).chain(self.processes()))
        };
        eventually(&format!("the end of {:?}", left()), || left().is_empty());
    }
}

/// One field of each result.
pub fn column(ran: &Ran, field: &str) -> Vec<Value> {
    let results = ran.json()["results"].as_array().cloned();
    let results = results.unwrap_or_else(|| panic!("{ran}"));
    results.iter().map(|it| it[field].clone()).collect()
}

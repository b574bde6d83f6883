//! The problem of the runner's tests: add two numbers. The programs are in `fixtures/behaviour`.

use std::ops::Deref;
use std::process::Command;

use crate::support::{Desk, Ran};

/// A desk with one test, a copy of the programs, and its own folder for scratch files.
pub struct Sums {
    desk: Desk,
    variables: Vec<(String, String)>,
}

impl Sums {
    pub fn new() -> Self {
        let desk = Desk::new();
        desk.copy_fixture("behaviour", "")
            .write("tests/1.in", "3 4\n")
            .write("tests/1.ans", "7\n");
        std::fs::create_dir(desk.path("tmp")).unwrap();
        Self {
            desk,
            variables: Vec::new(),
        }
        .with_path("TMPDIR", "tmp")
    }

    pub fn with(mut self, variable: &str, value: &str) -> Self {
        self.variables.push((variable.into(), value.into()));
        self
    }

    pub fn with_path(self, variable: &str, name: &str) -> Self {
        let path = self.absolute(name);
        self.with(variable, &path)
    }

    pub fn absolute(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().to_owned()
    }

    pub fn configure(&self, config: &str) {
        self.write(".config/whittle/config.toml", config);
    }

    pub fn write_script(&self, name: &str, body: &str) {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        assert!(
            self.command("chmod")
                .args(["+x", name])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn whittle(&self, arguments: &str) -> Command {
        let mut command = self.desk.whittle(arguments);
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Judges a program on the one test, by a plain start.
    pub fn test(&self, arguments: &str) -> Ran {
        Ran::of(self.whittle(&format!("test tests --json {arguments}")), "")
    }

    /// Judges a program on a few generated cases, warm if it can be.
    pub fn stress(&self, arguments: &str) -> Ran {
        let jury = "@/behaviour/pairs.c --ref @/behaviour/languages/sum.c";
        let command =
            format!("stress {jury} --seed 1 --cases 6 --jobs 1 --no-shrink --json {arguments}");
        Ran::of(self.whittle(&command), "")
    }

    /// Asserts the verdict of both kinds of start, and gives the plain one's report.
    #[track_caller]
    pub fn expect(&self, arguments: &str, verdict: &str) -> Ran {
        let warm = self.stress(arguments).gives(verdict);
        assert!(!warm.stderr.contains("starts cold"), "{warm}");
        self.test(arguments).gives(verdict)
    }

    /// The processes that run in, or look after, one of this desk's scratch folders.
    pub fn processes(&self) -> Vec<String> {
        let scratch = self.absolute("tmp/");
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let described = entries.filter_map(|entry| {
            let folder = entry.path().join("cwd").read_link().ok()?;
            let command = std::fs::read_to_string(entry.path().join("cmdline")).ok()?;
            Some(format!("{} {command}", folder.display()))
        });
        described
            .filter(|process| process.contains(&scratch))
            .collect()
    }

    pub fn leftovers(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.path("tmp")).unwrap();
        files
            .map(|file| format!("{file:?}"))
            .chain(self.processes())
            .collect()
    }
}

impl Deref for Sums {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl Ran {
    #[track_caller]
    pub fn gives(self, verdict: &str) -> Self {
        assert_eq!(self.result()["verdict"], verdict, "{self}");
        self.exits(i32::from(verdict != "AC"))
    }
}

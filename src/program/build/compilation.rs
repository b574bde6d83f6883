//! One run of a compiler, whose result goes into the cache.
//!
//! Compilers run under a launcher, as programs do: `#include "/dev/zero"` must not take the
//! machine down, and the strict sandbox must hide the answers from them too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::cache::{Cache, Key};
use super::tool::Tool;
use super::{BuildError, Outcome, Start, mirror};
use crate::platform::{self, Breach, Budget, Confinement, Event, Launch, Launcher, Role, Status};

/// The folder that becomes the cache entry, as the compiler sees it.
pub(super) const BUILD: &str = "build";

/// The file of an entry that a compiler makes: an executable, an object or a listing.
pub(super) const PRODUCT: &str = if cfg!(windows) { "main.exe" } else { "main" };

/// The file of an entry that holds the compiler's warnings.
pub(super) const WARNINGS: &str = "whittle-warnings";

const BUDGET: Budget = Budget {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(120),
    memory_bytes: 3 << 30,
    output_bytes: 1 << 30,
    cancel: None,
};

const MESSAGE_LINES: usize = 30;
const MESSAGE_COLUMNS: usize = 300;

#[derive(Clone)]
pub(super) struct Compilation {
    pub tool: Tool,
    /// With no words, the files are only stored.
    pub start: Start,
    /// Names and contents to put in [`BUILD`] first.
    pub files: Vec<(String, String)>,
    pub confinement: Confinement,
    /// The hash of what else the compiler reads.
    pub inputs: Key,
    /// The user's files among that.
    pub read: Vec<PathBuf>,
    /// Flags that change how fast the result comes, and so are no part of its key.
    pub shortcuts: Vec<String>,
}

impl Compilation {
    /// For one of Whittle's own files.
    pub fn of_helper(tool: Tool, arguments: &str, name: &str, text: &str) -> Compilation {
        let words = arguments
            .split(' ')
            .map(|word| word.replace("{build}", BUILD));
        Compilation {
            start: Start {
                command: [tool.path.clone()].into_iter().chain(words).collect(),
                environment: Vec::new(),
            },
            tool,
            files: vec![(name.to_owned(), text.to_owned())],
            confinement: Confinement::None,
            inputs: Key::new(),
            read: Vec::new(),
            shortcuts: Vec::new(),
        }
    }

    pub fn with_flags(&self, flags: &[impl ToString]) -> Compilation {
        let mut compilation = self.clone();
        let command = &mut compilation.start.command;
        command.extend(flags.iter().map(ToString::to_string));
        compilation
    }

    pub fn key(&self) -> Key {
        let pairs = self.files.iter().chain(&self.start.environment);
        // What a compiler made while it could see every file is no good to the strict sandbox.
        let is_confined = self.confinement != Confinement::None;
        let key = self.inputs.clone().with(self.tool.identity());
        key.with([u8::from(is_confined)])
            .with_all(&self.start.command)
            .with_all(pairs.flat_map(|(name, value)| [name, value]))
    }

    /// The cache entry, built now if need be.
    pub fn run(&self, cache: &Cache) -> Result<Outcome<String>, BuildError> {
        let key = self.key();
        if let Some(entry) = cache.find(&key) {
            return Ok(Outcome::Ready(entry));
        }
        let build = || {
            let mut launcher = Launcher::new(cache.folder())?;
            let folder = launcher.scratch.path().join(BUILD);
            fs::create_dir(&folder)?;
            for (name, text) in &self.files {
                let path = folder.join(name);
                fs::create_dir_all(path.parent().unwrap_or(&folder))?;
                fs::write(path, text)?;
            }
            if let Some(message) = self.compile(&mut launcher)? {
                return Ok(Outcome::refused(message));
            }
            let warnings = String::from_utf8_lossy(launcher.errors().head()).into_owned();
            let warnings = mirror::restore(warnings, &self.read);
            File::create_new(folder.join(WARNINGS))?.write_all(warnings.as_bytes())?;
            // The sandbox keeps a linker from doing this itself, and on Windows it sets the stack.
            let made = folder.join(PRODUCT);
            if made.symlink_metadata().is_ok_and(|file| file.is_file()) {
                platform::make_executable(&made)?;
            }
            cache.store(&key, &folder).map(Outcome::Ready)
        };
        build().map_err(|error| error.downcast().unwrap_or_else(|error| cache.error(error)))
    }

    /// The compiler's complaint, if it has one.
    fn compile(&self, launcher: &mut Launcher) -> io::Result<Option<String>> {
        if self.start.command.is_empty() {
            return Ok(None);
        }
        let mut command = [&self.start.command[..], &self.shortcuts].concat();
        mirror::lay_out(&command, &self.read, launcher.scratch.path())?;
        for word in &mut command[1..] {
            *word = mirror::seen_as(word);
        }
        launcher.start(&Launch {
            command,
            environment: self.start.environment.clone(),
            confinement: self.confinement.clone(),
            stack_bytes: 64 << 20,
            file_bytes: BUDGET.output_bytes,
            cpu_backstop: Some(2 * BUDGET.cpu),
            memory_backstop: 2 * BUDGET.memory_bytes,
            role: Role::Program,
            trace: None,
        })?;
        let message = match launcher.wait(&BUDGET)? {
            Event::Ended(exit, None) if exit.status == Status::Exited(0) => return Ok(None),
            _ if platform::interrupted() => return Err(io::ErrorKind::Interrupted.into()),
            Event::Ended(_, None) => mirror::restore(message(launcher)?, &self.read),
            Event::Ended(_, Some(Breach::Cpu | Breach::Wall)) => {
                "the compiler took more than 2 minutes".to_owned()
            }
            Event::Ended(_, Some(Breach::Output)) => {
                "the compiler wrote more than 1 GiB".to_owned()
            }
            Event::Ended(_, Some(_)) => "the compiler took more than 3 GiB of memory".to_owned(),
            Event::NotStarted(reason) => {
                let message = format!("cannot start {}: {reason}", self.tool.path);
                return Err(io::Error::other(BuildError::Unusable(message)));
            }
            Event::Served(_) | Event::Unfit => {
                return Err(io::Error::other("the launcher process was killed"));
            }
        };
        if message.contains("No space left on device") || launcher.scratch.disk_is_full() {
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(Some(message))
    }
}

/// The start of what the compiler said, from its first error on.
fn message(launcher: &Launcher) -> io::Result<String> {
    let said = [&launcher.output(1 << 14)?, launcher.errors().head()].concat();
    let said = String::from_utf8_lossy(&said);
    let lines: Vec<&str> = said.trim_end().lines().collect();
    let first_error = lines
        .iter()
        .position(|line| line.contains("error"))
        .unwrap_or(0);
    let skipped = if first_error > MESSAGE_LINES / 2 {
        first_error - 1
    } else {
        0
    };
    let shorten = |line: &&str| line.chars().take(MESSAGE_COLUMNS).collect::<String>();
    let mut shown: Vec<String> = lines[skipped..]
        .iter()
        .take(MESSAGE_LINES)
        .map(shorten)
        .collect();
    if lines.len() > skipped + MESSAGE_LINES {
        shown.push("...".to_owned());
    }
    Ok(if shown.is_empty() {
        "the compiler failed without a message".to_owned()
    } else {
        shown.join("\n")
    })
}

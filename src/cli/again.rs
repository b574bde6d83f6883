//! `again`: this folder's last `stress`, once more or at each save.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command as Process};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use clap::Parser;

use super::console::Console;
use super::{Cli, Command, Outcome};
use crate::platform::shell;
use crate::{files, platform, program, units};

const GLANCE: Duration = Duration::from_millis(100);

/// Repeat this folder's last `stress`, saved failures first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  whittle again\n  whittle again --watch")]
pub struct Args {
    /// Rebuild and retry at each save, until Ctrl-C
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// How long to search, in place of the time that was given
    #[arg(long, value_parser = units::parse_time)]
    time: Option<Duration>,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let text = files::read_text(&record()?).ok();
        let words: Option<Vec<String>> = text.and_then(|text| serde_json::from_str(&text).ok());
        let mut words = words.context("no `whittle stress` has been run in this folder yet")?;
        if self.watch {
            return watch(&words, self.time, console);
        }
        console.note(&format!("whittle {}", shell::join(&words)));
        if self.json && !words.iter().any(|word| word == "--json") {
            words.insert(1, "--json".into());
        }
        let command = ["whittle".to_owned()].into_iter().chain(words);
        match Cli::try_parse_from(command)?.command {
            Command::Stress(stress) => stress.run_again(self.time, console),
            _ => bail!("the record of the last `whittle stress` is damaged; run it once more"),
        }
    }
}

/// Notes this process's own command. Not being able to is no reason to stop it.
pub fn remember() {
    let words = wild::args_os().skip(1);
    let words: Vec<_> = words
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let _ = record().and_then(|path| files::write(&path, &serde_json::to_vec(&words)?));
}

/// In the cache: a passing run leaves nothing in the folder, and a folder that someone else
/// sent cannot bring a command with it.
fn record() -> Result<PathBuf> {
    let folder = std::env::current_dir()?.canonicalize()?;
    let name = files::hash(folder.as_os_str().as_encoded_bytes());
    Ok(program::cache_folder()?.join("again").join(name))
}

/// Each round is a process of its own, so that a save can end it at once.
fn watch(words: &[String], time: Option<Duration>, console: &Console) -> Result<Outcome> {
    let mut seen = BTreeMap::new();
    let mut round: Option<Child> = None;
    let mut is_first = true;
    while !platform::interrupted() {
        let now = stamps(words);
        if is_first || now != seen {
            // An editor may save in several steps.
            std::thread::sleep(GLANCE);
            end(round.take())?;
            (seen, is_first) = (stamps(words), false);
            round = Some(
                Process::new(std::env::current_exe()?)
                    .arg("again")
                    .args(time.map(|it| format!("--time={}ms", it.as_millis())))
                    .spawn()?,
            );
        } else if let Some(child) = &mut round
            && child.try_wait()?.is_some()
        {
            round = None;
            console.print("\nWaiting for a save; Ctrl-C ends this.\n")?;
        }
        std::thread::sleep(GLANCE);
    }
    end(round)?;
    bail!("interrupted")
}

fn end(round: Option<Child>) -> Result<()> {
    if let Some(mut child) = round {
        child.kill()?;
        child.wait()?;
    }
    Ok(())
}

/// When each file that the command names was saved, and each source or header beside one.
fn stamps(words: &[String]) -> BTreeMap<PathBuf, Option<SystemTime>> {
    let parts = words.iter().flat_map(|word| {
        let inner = shell::split(word).unwrap_or_default();
        let after_prefix = word.rsplit(['=', ':']).next().map(String::from);
        inner.into_iter().chain(after_prefix).chain([word.clone()])
    });
    let named: Vec<_> = parts
        .map(PathBuf::from)
        .filter(|path| path.exists())
        .collect();
    let neighbours = named.iter().flat_map(|path| {
        let folder = if path.is_dir() {
            Some(&**path)
        } else {
            path.parent()
        };
        files::list(folder.filter(|it| *it != "").unwrap_or(Path::new("."))).unwrap_or_default()
    });
    let is_edited = |path: &PathBuf| {
        program::is_source(path)
            || ["h", "hpp", "spec", "toml"].contains(&files::extension_of(path).as_str())
    };
    let is_written = |path: &PathBuf| {
        files::extension_of(path) == "html" && words.iter().any(|it| it.starts_with("--report"))
    };
    let watched = neighbours.filter(is_edited).chain(
        named
            .iter()
            .filter(|it| it.is_file() && !is_written(it))
            .cloned(),
    );
    let stamp = |path: PathBuf| {
        let saved = path.metadata().and_then(|it| it.modified()).ok();
        (path, saved)
    };
    watched.map(stamp).collect()
}

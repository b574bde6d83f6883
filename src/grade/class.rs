//! Finds the programs in a class's folder: loose files, or a folder for each person.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::event::Events;
use crate::files;
use crate::program::{Named, Source, is_source};

/// How far below a person's folder their file may lie.
const DEEPEST: usize = 4;

/// `task` is the problem's name, which picks among a person's several files.
pub fn programs(folder: &Path, task: &str, events: &Events) -> Result<Vec<Named>> {
    let named = |name, path| Named {
        name,
        source: Source::File(path),
    };
    let mut programs = Vec::new();
    for path in files::list(folder)? {
        let person = files::name_of(&path);
        if !path.is_dir() {
            programs.extend(is_source(&path).then(|| named(person, path)));
            continue;
        }
        let mut sources = sources_under(&path);
        let is_for_task = |source: &PathBuf| files::stem_of(source).eq_ignore_ascii_case(task);
        if sources.iter().any(is_for_task) {
            sources.retain(is_for_task);
        }
        match sources.as_slice() {
            [] => events.note(format!("{person} handed in no source file, and has no row")),
            [only] => programs.push(named(person, only.clone())),
            _ => programs.extend(sources.into_iter().map(|source| {
                named(
                    source
                        .strip_prefix(folder)
                        .unwrap_or(&source)
                        .display()
                        .to_string(),
                    source,
                )
            })),
        }
    }
    ensure!(
        !programs.is_empty(),
        "the folder {} holds no source file",
        folder.display()
    );
    Ok(programs)
}

/// Links are not followed: they could lead to someone else's work.
fn sources_under(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder)
        .max_depth(DEEPEST)
        .sort_by_file_name()
        .into_iter();
    let shown = walk
        .filter_entry(|entry| !files::is_hidden(entry.path()))
        .flatten();
    shown
        .filter(|entry| entry.file_type().is_file() && is_source(entry.path()))
        .map(|entry| entry.into_path())
        .collect()
}

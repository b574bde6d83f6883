//! Finds what each person in a class handed in for one task: loose files, or a folder each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::Row;
use crate::event::{Concern, Events};
use crate::files;
use crate::problem::CONFIG_NAME;
use crate::program::{Named, Source, is_source};

/// How far below a person's folder their file may lie.
const DEEPEST: usize = 4;

/// Names that say nothing of the task.
const NAMELESS: [&str; 8] = [
    "main", "sol", "solution", "program", "source", "code", "test", "untitled",
];

pub enum Work {
    Program(Named),
    Absent { person: String, reason: String },
}

/// The task that is being graded, among the others that the class may have been set.
struct Task<'a> {
    name: &'a str,
    /// Whether anyone named a file after it.
    is_named: bool,
    /// As [`key`] gives them.
    others: BTreeSet<String>,
}

/// `name` is the problem's, and `tests` is where it lies, maybe beside the contest's other tasks.
pub fn work(folder: &Path, name: &str, tests: &Path, events: &Events) -> Result<Vec<Work>> {
    let entries = files::list(folder)?;
    let sources: Vec<_> = entries.iter().map(|entry| sources_under(entry)).collect();
    let task = Task::new(name, tests, &sources);
    let mut work = Vec::new();
    for (entry, sources) in entries.iter().zip(&sources) {
        let person = files::name_of(entry);
        let absent = |reason: String| Work::Absent {
            person: person.clone(),
            reason,
        };
        if !entry.is_dir() && !is_source(entry) {
            continue;
        } else if entry.is_symlink() {
            work.push(absent(
                "it is a link, which could lead to anyone's work".into(),
            ));
        } else if entry.is_file() {
            work.push(program(person, entry));
        } else {
            match task.choose(sources)[..] {
                [] => work.push(absent(task.lack(entry, sources))),
                [only] if task.is_named || !task.others.contains(&key(only)) => {
                    if task.is_named && key(only) != folded(name) {
                        let file = files::name_of(only);
                        let text =
                            format!("{person} is graded on {file}, which is not named {name}");
                        events.warn(Concern::Class, text);
                    }
                    work.push(program(person, only));
                }
                // The row's name then says which file was graded.
                ref several => work.extend(several.iter().map(|source| {
                    let name = source.strip_prefix(folder).unwrap_or(source);
                    program(name.display().to_string(), source)
                })),
            }
        }
    }
    ensure!(
        work.iter().any(|it| it.program().is_some()) || sources.iter().any(|it| !it.is_empty()),
        "the folder {} holds no source file",
        folder.display()
    );
    Ok(work)
}

/// The rows of the programs among `work`, with one in its place for each person who is absent.
pub fn with_absentees(mut rows: Vec<Row>, work: Vec<Work>) -> Vec<Row> {
    for (place, work) in work.into_iter().enumerate() {
        if let Work::Absent { person, reason } = work {
            rows.insert(place, Row::absent(person, reason));
        }
    }
    rows
}

impl Work {
    pub fn program(&self) -> Option<&Named> {
        match self {
            Self::Program(named) => Some(named),
            Self::Absent { .. } => None,
        }
    }
}

fn program(name: String, path: &Path) -> Work {
    let source = Source::File(path.to_owned());
    Work::Program(Named { name, source })
}

impl<'a> Task<'a> {
    /// Other tasks show as tests beside this one's, and as files handed in side by side.
    fn new(name: &'a str, tests: &Path, people: &[Vec<PathBuf>]) -> Self {
        let handed_in = BTreeSet::from_iter(people.iter().flatten().map(|it| key(it)));
        let beside = tasks_beside(tests);
        let mut others = BTreeSet::from_iter(beside.intersection(&handed_in).cloned());
        // Where files are named after the other tasks, nobody need have done this one.
        let is_named = handed_in.contains(&folded(name)) || !others.is_empty();
        for sources in people {
            let keys = BTreeSet::from_iter(sources.iter().map(|it| key(it)));
            if keys.len() > 1 && (!is_named || keys.contains(&folded(name))) {
                others.extend(
                    keys.into_iter()
                        .filter(|it| !NAMELESS.contains(&it.as_str())),
                );
            }
        }
        others.remove(&folded(name));
        Self {
            name,
            is_named,
            others,
        }
    }

    /// The files to grade, of those that one person handed in.
    fn choose<'p>(&self, sources: &'p [PathBuf]) -> Vec<&'p Path> {
        let name = folded(self.name);
        let is_exact =
            |path: &Path| files::stem_of(path).to_lowercase() == self.name.to_lowercase();
        let is_alike = |path: &Path| key(path) == name;
        let has_the_name = |path: &Path| {
            key(path)
                .split(['_', '-', ' ', '.', '('])
                .any(|word| word == name)
                && !self.is_for_another(path)
        };
        let is_lone = |path: &Path| sources.len() == 1 && !self.is_for_another(path);
        let rules: [&dyn Fn(&Path) -> bool; 5] =
            [&is_exact, &is_alike, &has_the_name, &is_lone, &|_| {
                !self.is_named
            }];
        let chosen = |rule: &dyn Fn(&Path) -> bool| {
            Vec::from_iter(sources.iter().map(PathBuf::as_path).filter(|it| rule(it)))
        };
        rules
            .into_iter()
            .map(chosen)
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Its name is a known task's, or looks like one: in capitals as this task's is, or the name
    /// of the input file that it opens.
    fn is_for_another(&self, source: &Path) -> bool {
        let (stem, key) = (files::stem_of(source), key(source));
        let in_capitals =
            |name: &str| name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        let opens_its_namesake = || {
            let text = files::read(source).unwrap_or_default().to_ascii_lowercase();
            String::from_utf8_lossy(&text).contains(&format!("{key}.inp"))
        };
        let is_one_word = stem.len() > 1 && stem.chars().all(char::is_alphanumeric);
        let looks_like_a_task = is_one_word && in_capitals(&stem) && in_capitals(self.name);
        self.others.contains(&key)
            || (self.is_named
                && !NAMELESS.contains(&key.as_str())
                && (looks_like_a_task || opens_its_namesake()))
    }

    fn lack(&self, folder: &Path, sources: &[PathBuf]) -> String {
        let names = Vec::from_iter(sources.iter().map(|it| files::name_of(it)));
        let mut reason = match names.is_empty() {
            true => "there is no source file".to_owned(),
            false => format!("no file is named {}, only {}", self.name, names.join(", ")),
        };
        if walk(folder).any(|entry| entry.path_is_symlink()) {
            reason += "; links are not followed";
        }
        reason
    }
}

/// Without letter case and accents, which also makes all of Unicode's forms of a name alike.
fn folded(name: &str) -> String {
    deunicode::deunicode(name).to_lowercase()
}

fn key(source: &Path) -> String {
    folded(&files::stem_of(source))
}

/// The names of the problems and the folders of tests beside `tests`.
fn tasks_beside(tests: &Path) -> BTreeSet<String> {
    let holds_tests = |folder: &PathBuf| {
        let mut entries = WalkDir::new(folder)
            .max_depth(2)
            .into_iter()
            .flatten()
            .take(100);
        entries.any(|it| {
            it.file_name() == CONFIG_NAME
                || matches!(&*files::extension_of(it.path()), "in" | "inp")
        })
    };
    let Ok(tests) = tests.canonicalize() else {
        return BTreeSet::new();
    };
    let mut beside = files::list(tests.parent().unwrap_or(&tests)).unwrap_or_default();
    beside.retain(|it| *it != tests && it.is_dir() && holds_tests(it));
    beside
        .iter()
        .map(|it| folded(&files::name_of(it)))
        .collect()
}

/// Links are not followed: they could lead to someone else's work, or to the answers.
fn walk(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    let walk = WalkDir::new(folder)
        .follow_root_links(false)
        .min_depth(1)
        .max_depth(DEEPEST);
    let entries = walk.sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| !files::is_hidden(entry.path()))
        .flatten()
}

fn sources_under(folder: &Path) -> Vec<PathBuf> {
    let sources =
        walk(folder).filter(|entry| entry.file_type().is_file() && is_source(entry.path()));
    sources.map(walkdir::DirEntry::into_path).collect()
}

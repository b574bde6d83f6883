//! Telling a folder of tasks from one task whose tests lie in folders.

use std::path::{Path, PathBuf};

use super::class::{Class, names};
use crate::files;
use crate::problem::CONFIG_NAME;
use crate::testset::{self, TestSet};

/// How many folders that hold nothing else may lie around the tasks.
const MOST_WRAPPERS: usize = 2;

pub struct Contest {
    /// The name and the path of each.
    pub tasks: Vec<(String, PathBuf)>,
    /// Folders and zips beside them that hold no tests.
    pub strays: Vec<String>,
}

/// A folder or a zip that may be a task.
struct Candidate {
    name: String,
    path: PathBuf,
    is_a_problem: bool,
    has_tests: bool,
}

impl Contest {
    /// `None` if the folder is one task. `ignored` lie in it without being tasks.
    pub fn at(folder: &Path, class: &Class, ignored: &[PathBuf]) -> Option<Self> {
        Self::below(folder, class, ignored, MOST_WRAPPERS)
    }

    fn below(folder: &Path, class: &Class, ignored: &[PathBuf], wrappers: usize) -> Option<Self> {
        let within =
            |it: &Candidate| Self::below(&it.path, class, ignored, wrappers.checked_sub(1)?);
        if is_a_problem(folder) {
            return None;
        }
        let mut paths = files::list(folder).ok()?;
        paths.retain(|it| it.is_dir() || files::extension_of(it) == "zip");
        paths.retain(|it| it.canonicalize().is_ok_and(|it| !ignored.contains(&it)));
        // A task whose tests are damaged is still a task.
        let (mut tasks, strays): (Vec<_>, Vec<_>) = paths
            .into_iter()
            .map(Candidate::at)
            .partition(|it| it.has_tests || takers(class, &[&it.name]) > 0);
        let is_contest = match &tasks[..] {
            [] => return strays.iter().find_map(within),
            [only] if only.path.join(CONFIG_NAME).exists() => true,
            [only] => return within(only),
            several => are_tasks(several, folder, class),
        };
        // A zip beside the folder that it was unpacked to is the same task.
        tasks.sort_by(|a, b| {
            names::order(&a.name, &b.name).then(b.path.is_dir().cmp(&a.path.is_dir()))
        });
        tasks.dedup_by(|later, first| later.name == first.name);
        is_contest.then(|| Self {
            tasks: tasks.into_iter().map(|it| (it.name, it.path)).collect(),
            strays: strays.iter().map(|it| files::name_of(&it.path)).collect(),
        })
    }
}

impl Candidate {
    fn at(path: PathBuf) -> Self {
        let name = match path.is_dir() {
            true => files::name_of(&path),
            false => files::stem_of(&path),
        };
        let is_marked = is_a_problem(&path);
        let settings = (!is_marked).then(|| TestSet::open(&path).ok()).flatten();
        let settings = settings.map(|set| set.settings);
        Self {
            name: names::composed(&name),
            is_a_problem: is_marked || settings.as_ref().is_some_and(|it| it.is_from_judge),
            has_tests: is_marked || settings.is_some(),
            path,
        }
    }
}

fn is_a_problem(folder: &Path) -> bool {
    folder.join(CONFIG_NAME).exists() || testset::has_settings(folder)
}

/// Folders of plain tests could as well be one task's subtasks. Then the class's files decide.
fn are_tasks(candidates: &[Candidate], folder: &Path, class: &Class) -> bool {
    let of_parts = takers(
        class,
        &Vec::from_iter(candidates.iter().map(|it| &*it.name)),
    );
    let whole = files::name_of(&folder.canonicalize().unwrap_or_default());
    let present = class.people.iter().filter(|it| !it.papers.is_empty());
    candidates.iter().any(|it| it.is_a_problem)
        || (2 * of_parts >= present.count() && of_parts > takers(class, &[&whole]))
        // Themis's trees name their task, so they do not read as one.
        || TestSet::open(folder).is_err()
}

/// How many people named a file after one of these.
fn takers(class: &Class, names: &[&str]) -> usize {
    let keys = Vec::from_iter(names.iter().map(|it| names::key(it)));
    let people = class.people.iter().map(|it| &it.papers);
    people
        .filter(|papers| (papers.iter()).any(|paper| keys.iter().any(|key| paper.mentions(key))))
        .count()
}

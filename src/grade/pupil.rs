//! Telling that a file which is named alone is a pupil's, so that it is judged as in its class.

use std::path::Path;

use crate::files;
use crate::problem::Setup;
use crate::program::is_source;

/// Whether the file lies in a class's folder, beside others' work on the same task. `tests` is
/// where the problem or its tests are: a folder that holds those is the user's own.
pub fn lies_in_a_class(file: &Path, setup: &Setup, tests: &Path) -> bool {
    let whole = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let Some(folder) = whole(file).parent().and_then(|it| it.canonicalize().ok()) else {
        return false;
    };
    let tests = tests.canonicalize().unwrap_or_else(|_| whole(tests));
    let list = |folder: &Path| files::list(folder).unwrap_or_default();
    let stem = files::stem_of(file);
    // Schools name a task's files; a contestant's `A/main.cpp` and `B/main.cpp` are no class.
    let is_schools = setup.io.is_some();
    let is_same_task =
        |other: &Path| is_source(other) && files::stem_of(other).eq_ignore_ascii_case(&stem);

    let has_classmate = |person: &Path| {
        let class = person.parent().filter(|class| !tests.starts_with(class));
        let within = folder.strip_prefix(person).unwrap_or(&folder);
        let others = class.map(list).unwrap_or_default();
        let theirs = others.iter().filter(|other| *other != person);
        theirs
            .flat_map(|other| [list(other), list(&other.join(within))])
            .flatten()
            .any(|it| is_same_task(&it))
    };
    let is_among_loose_files = || {
        let all = list(&folder);
        all.len() > 1 && all.iter().all(|other| is_source(other)) && !tests.starts_with(&folder)
    };
    let is_named_for_task = is_schools || stem.eq_ignore_ascii_case(&setup.name);
    is_source(file)
        && ((is_named_for_task && folder.ancestors().take(3).any(has_classmate))
            || (is_schools && is_among_loose_files()))
}

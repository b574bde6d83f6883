//! What a problem's own solutions show beyond their verdicts: whether they pass the subtasks
//! that they are listed to pass, and what time limit suits them.

use anyhow::Result;

use super::Row;
use super::margin::{self, Advice, Witness};
use crate::judge::Entry;
use crate::jury::Jury;
use crate::problem::ListedSolution;
use crate::testset::{Group, TestSet};
use crate::verdict::Verdict;

#[derive(Default)]
pub struct Audit {
    /// Each names a solution that passes other subtasks than it is listed to.
    pub surprises: Vec<String>,
    pub time_advice: Option<Advice>,
}

impl Audit {
    /// `entries` and `rows` are those of the `listed` solutions, in their order.
    pub fn of(
        jury: &Jury,
        set: &TestSet,
        listed: &[ListedSolution],
        entries: &[Entry],
        rows: &[Row],
    ) -> Result<Self> {
        let mut subtasks = set.groups();
        subtasks.retain(|group| jury.setup.subtask_at(&group.name).is_some());
        // Other tests, or those of one subtask, say nothing of the subtasks.
        if subtasks.len() < jury.setup.subtasks.len() {
            subtasks.clear();
        }
        let judged = listed.iter().zip(entries).zip(rows);
        let witnesses = Vec::from_iter(judged.filter_map(|((listed, entry), row)| {
            Some(Witness {
                listed,
                solution: entry.ready()?,
                cells: &row.cells,
            })
        }));
        let surprises = witnesses.iter().filter_map(|it| {
            let is_failed = |test: usize| it.cells[test].verdict != Verdict::Accepted;
            surprise(it.listed, &subtasks, is_failed)
        });
        // A built-in's limit is its contest's.
        let is_ours = (jury.setup.folder.as_ref()).is_some_and(|folder| !folder.is_embedded);
        Ok(Self {
            surprises: surprises.collect(),
            time_advice: match is_ours {
                true => margin::advise(jury, set, &subtasks, &witnesses)?,
                false => None,
            },
        })
    }
}

/// What is not as listed. `is_failed` tells of a test, by its place in the set.
pub fn surprise(
    listed: &ListedSolution,
    groups: &[Group],
    is_failed: impl Fn(usize) -> bool,
) -> Option<String> {
    let wanted = listed.passes.as_ref()?;
    let mut faults = Vec::new();
    for Group { name, tests, .. } in groups {
        let failed = tests.iter().find(|&&test| is_failed(test));
        match (wanted.contains(name), failed) {
            (true, Some(test)) => faults.push(format!("fails {name} on test {}", test + 1)),
            (false, None) => faults.push(format!("passes {name}")),
            (true, None) | (false, Some(_)) => {}
        }
    }
    let wanted = match wanted.is_empty() {
        true => "no subtask".into(),
        false => format!("only {}", wanted.join(", ")),
    };
    let (name, faults) = (&listed.named.name, faults.join(", and "));
    (!faults.is_empty()).then(|| format!("{name} is listed to pass {wanted}, but it {faults}"))
}

//! Where a judge would score a package otherwise than its subtasks say.

use anyhow::Result;

use super::Package;
use super::design::test_set;
use super::formats::{Format, themis_marks};
use crate::event::Concern;
use crate::grade;
use crate::judge::Entry;
use crate::jury::Jury;
use crate::testset::{Group, TestSet};
use crate::units::hundredths;

/// How the judge differs, and the groups that it scores. `None` if it scores as Whittle does,
/// or leaves that to whoever sets it up.
fn scoring_on(format: Format, package: &Package) -> Option<(&'static str, Vec<Group>)> {
    match format {
        Format::Themis => {
            let alone = |(index, points): (usize, f64)| Group {
                name: index.to_string(),
                points,
                tests: vec![index],
            };
            Some((
                "Themis has no all-or-nothing subtasks: it gives points test by test, so there a \
                 program that fails one test keeps the rest",
                Vec::from_iter(themis_marks(package).into_iter().enumerate().map(alone)),
            ))
        }
        Format::Domjudge if package.is_scored() => Some((
            "DOMjudge has no subtasks, so there a program passes every test or fails",
            vec![Group {
                points: package.max_score().into(),
                ..Group::of_all(package.tests.len())
            }],
        )),
        Format::Domjudge
        | Format::Plain
        | Format::Kattis
        | Format::Kattis2025
        | Format::Polygon
        | Format::Dmoj
        | Format::Hydro
        | Format::Cms => None,
    }
}

/// Warns of the difference, with what each of the `entries` scores here and there.
pub fn compare(
    jury: &Jury,
    package: &Package,
    format: Format,
    entries: &[Entry],
    jobs: usize,
) -> Result<()> {
    let Some((difference, groups)) = scoring_on(format, package) else {
        return Ok(());
    };
    let ours = test_set(&package.tests, &package.scoring);
    let mut lines = vec![difference.to_owned()];
    if !entries.is_empty() {
        let rows = grade::grade(jury, entries, &ours, jobs)?;
        let theirs = TestSet::new(ours.tests, groups).scheme;
        for row in rows.iter().filter(|row| !row.cells.is_empty()) {
            let marks = Vec::from_iter(row.cells.iter().map(|cell| cell.mark));
            let (here, there) = (
                hundredths(row.score),
                hundredths(theirs.score(&marks).points),
            );
            lines.push(format!(
                "  {} scores {here} here, and {there} there",
                row.name
            ));
        }
    }
    jury.events.warn(Concern::Package, lines.join("\n"));
    Ok(())
}

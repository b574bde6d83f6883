//! The mark sheet: a line for each person, and a column for each task.

use super::assignment::Handed;
use super::class::{Class, Fate, Person, Remark};
use super::{Row, Standing};
use crate::program::Limits;
use crate::units::hundredths;
use crate::verdict::Verdict;

pub struct Sheet {
    pub title: String,
    pub tasks: Vec<Column>,
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Column {
    pub name: String,
    pub tests: Vec<String>,
    /// The full mark; infinite when a checker's scores have no bound.
    pub most: f64,
    pub limits: Limits,
    /// Why nobody could be judged on it.
    pub trouble: Option<String>,
}

pub struct Line {
    pub person: String,
    /// One for each task.
    pub works: Vec<Work>,
    pub remarks: Vec<Remark>,
}

/// What counts of one person's work on one task.
pub struct Work {
    pub file: Option<String>,
    pub row: Row,
    /// How messages may spell the folder that the file lies in.
    folders: Vec<String>,
}

impl Sheet {
    /// Every source file is for no task, until a task takes it.
    pub fn new(title: String, class: &Class) -> Self {
        let line = |person: &Person| {
            let unused = person.papers.iter().map(|paper| Remark {
                file: paper.label.clone(),
                fate: Fate::ForNoTask,
            });
            Line {
                person: person.name.clone(),
                works: Vec::new(),
                remarks: unused.chain(person.remarks.iter().cloned()).collect(),
            }
        };
        Self {
            title,
            tasks: Vec::new(),
            lines: class.people.iter().map(line).collect(),
        }
    }

    /// `handed` has an item for each person of the class.
    pub fn add(&mut self, column: Column, class: &Class, handed: Vec<Handed>) {
        for ((line, person), handed) in self.lines.iter_mut().zip(&class.people).zip(handed) {
            line.add(&column.name, person, handed);
        }
        self.tasks.push(column);
    }

    /// Where only one task is graded, the files for the others are no news.
    pub fn drop_remarks_on_other_tasks(&mut self) {
        for line in &mut self.lines {
            if line.total().is_some() {
                line.remarks.retain(|it| it.fate != Fate::ForNoTask);
            }
        }
    }

    pub fn most(&self) -> f64 {
        hundredths(self.tasks.iter().map(|task| task.most).sum())
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        (self.lines.iter()).flat_map(|line| line.works.iter().map(|work| &work.row))
    }
}

impl Line {
    /// The sum of the marks as they are shown. `None` if there is none to add.
    pub fn total(&self) -> Option<f64> {
        let marks = self
            .works
            .iter()
            .filter_map(|work| match work.row.standing() {
                Standing::Mark(mark) => Some(mark),
                Standing::NotHandedIn | Standing::Unopened | Standing::NotJudged => None,
            });
        marks.reduce(|sum, mark| sum + mark).map(hundredths)
    }

    /// That of the first task that was failed.
    pub fn verdict(&self) -> Option<Verdict> {
        let verdicts = self.works.iter().filter_map(|work| work.row.verdict());
        verdicts.min_by_key(|verdict| *verdict == Verdict::Accepted)
    }

    fn add(&mut self, task: &str, person: &Person, handed: Handed) {
        let Handed {
            choice,
            mut rows,
            misnamed,
        } = handed;
        let merit = |at: &usize| {
            let row: &Row = &rows[*at];
            (row.score, row.trouble.is_none(), !row.cells.is_empty())
        };
        let better = |best, at| if merit(&at) > merit(&best) { at } else { best };
        let best = (0..rows.len()).fold(0, better);
        let papers = Vec::from_iter(choice.papers.iter().map(|&at| &person.papers[at]));
        for (at, paper) in papers.iter().enumerate() {
            let (file, task) = (paper.label.clone(), task.to_owned());
            self.claim(&file);
            let is_odd = choice.is_inexact || !paper.is_plain();
            let fate = match (at == best, papers.len()) {
                (true, 1) if is_odd && file != person.own_name() => Fate::Taken(task),
                (true, 1) => continue,
                (true, _) => Fate::Best(task),
                (false, _) if rows.get(at).is_some_and(|it| it.trouble.is_none()) => {
                    Fate::Outdone(task)
                }
                (false, _) => Fate::Surplus(task),
            };
            self.remarks.push(Remark { file, fate });
        }
        for (paper, name) in misnamed {
            let (file, fate) = (paper.label.clone(), Fate::Misnamed(name));
            self.claim(&file);
            self.remarks.push(Remark { file, fate });
        }
        self.works.push(Work {
            file: papers.get(best).map(|paper| paper.label.clone()),
            folders: papers.get(best).map(|it| it.folders()).unwrap_or_default(),
            row: rows.swap_remove(best),
        });
    }

    fn claim(&mut self, file: &str) {
        (self.remarks).retain(|it| it.file != file || it.fate != Fate::ForNoTask);
    }
}

impl Work {
    /// A message for its author, who has no business with the teacher's folders.
    pub fn without_folders(&self, text: &str) -> String {
        let without = |text: String, folder: &String| text.replace(folder, "");
        self.folders.iter().fold(text.to_owned(), without)
    }
}

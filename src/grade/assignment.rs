//! One task as it is set to a class: which files are judged, and whose each result is.

use anyhow::Error;

use super::Row;
use super::class::choice::{Choice, Wanted};
use super::class::{Class, Paper, Person};
use super::marking::Submission;
use crate::event::{Concern, Events};
use crate::testset::TestSet;
use crate::units::hundredths;

/// Of one person's files for one task of a contest, so that handing in many gains nothing.
const MOST_VERSIONS: usize = 4;

pub struct Assignment<'a> {
    pub wanted: Wanted,
    /// Everyone in the class, with their files for the task.
    choices: Vec<(&'a Person, Choice)>,
    most_versions: usize,
}

/// One person's files for a task, and how each that was judged fared.
pub struct Handed<'a> {
    pub choice: Choice,
    /// Never empty: with no file, the one row says why.
    pub rows: Vec<Row>,
    /// Files that only their names kept out, each with the name that it needs.
    pub misnamed: Vec<(&'a Paper, String)>,
}

impl<'a> Assignment<'a> {
    pub fn alone(class: &'a Class, wanted: Wanted) -> Self {
        let choice = |person: &'a Person| (person, wanted.choose(person));
        Self {
            choices: class.people.iter().map(choice).collect(),
            most_versions: usize::MAX,
            wanted,
        }
    }

    pub fn in_contest(class: &'a Class, wanted: Wanted) -> Self {
        Self {
            most_versions: MOST_VERSIONS,
            ..Self::alone(class, wanted)
        }
    }

    /// Where there may be doubt, a row's name says which file was graded.
    pub fn submissions(&self, events: &Events) -> Vec<Submission<'a>> {
        let mut all = Vec::new();
        for &(person, ref choice) in &self.choices {
            for &at in choice.papers.iter().take(self.most_versions) {
                let (name, paper) = (&person.name, &person.papers[at]);
                let is_plain = choice.papers.len() == 1 && !self.wanted.is_in_doubt(paper);
                if is_plain && choice.is_guess {
                    let (file, task) = (&paper.label, self.wanted.name());
                    let text = format!("{name} is graded on {file}, which is not named {task}");
                    events.warn(Concern::Class, text);
                }
                let name = match is_plain || paper.label == person.own_name() {
                    true => name.clone(),
                    false => format!("{name}/{}", paper.label),
                };
                let home = &person.home;
                all.push(Submission { name, paper, home });
            }
        }
        all
    }

    /// `rows` are those of the [submissions](Self::submissions).
    pub fn hand_back(&self, rows: Vec<Row>) -> Vec<Handed<'a>> {
        let mut rows = rows.into_iter();
        self.handed(|_, count| rows.by_ref().take(count).collect())
    }

    /// For a task on which nobody could be judged.
    pub fn unjudged(&self, error: &Error) -> Vec<Handed<'a>> {
        self.handed(|person, _| vec![Row::troubled(person.name.clone(), error)])
    }

    /// `rows_of` is asked for each person who has files, with how many of them are judged.
    fn handed(&self, mut rows_of: impl FnMut(&Person, usize) -> Vec<Row>) -> Vec<Handed<'a>> {
        let mut all = Vec::new();
        for &(person, ref choice) in &self.choices {
            let (rows, misnamed) = match choice.papers.len().min(self.most_versions) {
                0 => (
                    vec![Row::absent(person, self.wanted.lack(person))],
                    self.wanted.misnamed(person),
                ),
                count => (rows_of(person, count), Vec::new()),
            };
            all.push(Handed {
                choice: choice.clone(),
                rows,
                misnamed,
            });
        }
        all
    }
}

/// Applies `--out-of`, and gives the full mark.
pub fn scale(rows: &mut [Row], set: &TestSet, out_of: Option<f64>, events: &Events) -> f64 {
    let most = set.max_score();
    match out_of {
        Some(out_of) if most.is_normal() => {
            (rows.iter_mut()).for_each(|row| row.score = hundredths(row.score / most * out_of));
            return out_of;
        }
        Some(_) => {
            let text = "the tests have no full score, so --out-of leaves the marks as they are";
            events.warn(Concern::Tests, text);
        }
        None => {}
    }
    most
}

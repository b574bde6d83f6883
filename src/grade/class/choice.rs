//! Which of a person's files are for a task.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use whittle_checkers::text;

use super::names::{self, key};
use super::{Class, Fate, Paper, Person};
use crate::files;
use crate::problem::{CONFIG_NAME, Setup};
use crate::program::Source;
use crate::units;

/// Names that say nothing of the task.
const NAMELESS: [&str; 8] = [
    "main", "sol", "solution", "program", "source", "code", "test", "untitled",
];

/// The task that is being graded, among the others that the class was set.
#[derive(Clone)]
pub struct Wanted {
    /// What the task goes by; the first is shown.
    names: Vec<String>,
    /// The file that programs read, in lower case.
    input: String,
    others: Vec<String>,
    pub leeway: Leeway,
}

/// How far from the task's name a file's may be.
#[derive(Clone, Copy, PartialEq)]
pub enum Leeway {
    /// Only letter case.
    None,
    /// The file's name, its folder or its text must point to the task.
    Evidence,
    /// A person's only file will do too.
    LoneFile,
    /// Nobody named a file after any task, so all will do.
    AnyFile,
}

#[derive(Default, Clone)]
pub struct Choice {
    /// Places among the person's papers.
    pub papers: Vec<usize>,
    /// Whether their names are not just the task's, in a class that goes by its name.
    pub is_inexact: bool,
    /// Whether they are not even named after it.
    pub is_guess: bool,
}

impl Wanted {
    pub fn in_contest(name: &str, setup: &Setup, tasks: &[String]) -> Self {
        let others = Vec::from_iter(tasks.iter().filter(|it| *it != name).cloned());
        let mut wanted = Self::new([name, &setup.name], setup, others);
        // A task copied from another may still bear that one's name in its settings.
        let Self { names, others, .. } = &mut wanted;
        names.retain(|it| it == name || others.iter().all(|other| key(other) != key(it)));
        wanted
    }

    /// `tests` is where the task lies. Other tasks show as tests beside it, and as files that
    /// were handed in side by side.
    pub fn alone(setup: &Setup, tests: &Path, class: &Class) -> Self {
        let folder = tests.canonicalize().map(|it| files::stem_of(&it));
        let folder = folder.ok().filter(|it| !NAMELESS.contains(&&*key(it)));
        let names = [&*setup.name, folder.as_deref().unwrap_or(&setup.name)];
        let mut wanted = Self::new(names, setup, Vec::new());
        let keys_of = |it: &Person| BTreeSet::from_iter(it.papers.iter().map(|it| key(&it.stem)));
        let in_folders = class.people.iter().filter(|it| it.loose_in.is_none());
        let people = Vec::from_iter(in_folders.map(keys_of));
        let handed_in = BTreeSet::from_iter(people.iter().flatten().cloned());
        let own = BTreeSet::from_iter(names.map(key));
        let mut others = &tasks_beside(tests) & &handed_in;
        // Where files are named after the other tasks, nobody need have done this one.
        let is_named = !handed_in.is_disjoint(&own) || !others.is_empty();
        for keys in people {
            if keys.len() > 1 && (!is_named || !keys.is_disjoint(&own)) {
                let telling = keys.into_iter().filter(|it| !NAMELESS.contains(&&**it));
                others.extend(telling.filter(|it| own.iter().all(|own| !it.starts_with(own))));
            }
        }
        wanted.others = Vec::from_iter(&others - &own);
        wanted.leeway = match is_named {
            true => Leeway::LoneFile,
            false => Leeway::AnyFile,
        };
        wanted
    }

    fn new(names: [&str; 2], setup: &Setup, others: Vec<String>) -> Self {
        let stated = setup.io.as_ref().and_then(|io| io.input.file());
        let is_telling = |file: &&str| names::holds(file, &key(names[0]));
        let usual = format!("{}.inp", key(names[0]));
        Self {
            names: names.map(names::composed).into(),
            input: stated.filter(is_telling).map_or(usual, str::to_lowercase),
            others,
            leeway: Leeway::Evidence,
        }
    }

    pub fn name(&self) -> &str {
        &self.names[0]
    }

    pub fn choose(&self, person: &Person) -> Choice {
        let any_name = |fits: &dyn Fn(&str) -> bool| self.names.iter().any(|name| fits(name));
        let is_exact = |it: &Paper| any_name(&|name| names::is_same(&it.stem, name));
        let is_just_so = |it: &Paper| is_exact(it) && files::extension_of(&it.label) != "txt";
        let is_alike = |it: &Paper| {
            any_name(&|name| key(&it.stem) == key(name))
                && !(self.others.iter()).any(|other| names::is_same(&it.stem, other))
        };
        let is_free = |it: &Paper| !self.is_for_another(it);
        let has_the_name =
            |it: &Paper| any_name(&|name| names::holds(&it.stem, &key(name))) && is_free(it);
        let is_in_its_folder = |it: &Paper| any_name(&|name| it.lies_in(&key(name))) && is_free(it);
        let opens_its_input = |it: &Paper| {
            opens(it, &self.input)
                && (self.leeway == Leeway::AnyFile || !self.has_anothers_name(it))
        };
        let is_lone = |it: &Paper| person.papers.len() == 1 && is_free(it);
        let rules: [&dyn Fn(&Paper) -> bool; 7] = [
            &is_exact,
            &is_alike,
            &has_the_name,
            &is_in_its_folder,
            &opens_its_input,
            &is_lone,
            &|_| true,
        ];
        let rules: &[&dyn Fn(&Paper) -> bool] = match self.leeway {
            _ if person.loose_in.is_some() => &[&|_| true],
            Leeway::None => &[&is_just_so],
            Leeway::Evidence => &rules[..5],
            Leeway::LoneFile => &rules[..6],
            Leeway::AnyFile => &rules,
        };
        let choice = |(rank, rule): (usize, &&dyn Fn(&Paper) -> bool)| Choice {
            papers: Vec::from_iter((0..person.papers.len()).filter(|&at| rule(&person.papers[at]))),
            is_inexact: rank > 0 && self.leeway != Leeway::AnyFile,
            is_guess: rank > 1 && self.leeway != Leeway::AnyFile,
        };
        let mut choices = rules.iter().enumerate().map(choice);
        choices.find(|it| !it.papers.is_empty()).unwrap_or_default()
    }

    /// For a person with no file for the task: those that only their names kept out, each with
    /// the name that it needs.
    pub fn misnamed<'p>(&self, person: &'p Person) -> Vec<(&'p Paper, String)> {
        if self.leeway != Leeway::None {
            return Vec::new();
        }
        let lenient = Self {
            leeway: Leeway::LoneFile,
            ..self.clone()
        };
        let with_name = |at: usize| {
            let paper = &person.papers[at];
            let Source::File(path) = &paper.source else {
                return None;
            };
            Some((
                paper,
                format!("{}.{}", self.name(), files::extension_of(path)),
            ))
        };
        let papers = lenient.choose(person).papers.into_iter();
        papers.filter_map(with_name).collect()
    }

    /// Whether a row that bears only the person's name would hide that the file may be for
    /// another task.
    pub fn is_in_doubt(&self, paper: &Paper) -> bool {
        self.leeway == Leeway::AnyFile && self.has_anothers_name(paper)
    }

    fn has_anothers_name(&self, paper: &Paper) -> bool {
        (self.others.iter()).any(|other| key(other) == key(&paper.stem))
    }

    /// Its name, its folder or the input that it opens is another task's. Where the other tasks
    /// are not known, so is a name in capitals like this task's.
    fn is_for_another(&self, paper: &Paper) -> bool {
        let (stem, own) = (&paper.stem, key(&paper.stem));
        let is_known = |other: &String| {
            let other = key(other);
            let is_its_input = opens(paper, &format!("{other}.inp")) && !opens(paper, &self.input);
            let is_longer = other.len() > key(self.name()).len() && names::holds(stem, &other);
            paper.lies_in(&other) || is_its_input || is_longer
        };
        let in_capitals =
            |name: &str| name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        let is_one_word = stem.len() > 1 && stem.chars().all(char::is_alphanumeric);
        let looks_like_a_task = is_one_word && in_capitals(stem) && in_capitals(self.name());
        self.has_anothers_name(paper)
            || (self.leeway == Leeway::LoneFile
                && !NAMELESS.contains(&&*own)
                && (looks_like_a_task || opens(paper, &format!("{own}.inp"))))
            || self.others.iter().any(is_known)
    }

    /// Why the person has no file for the task.
    pub fn lack(&self, person: &Person) -> String {
        let labels = Vec::from_iter(person.papers.iter().map(|it| &*it.label));
        let mut reason = match labels.is_empty() {
            true => "there is no source file".to_owned(),
            false => format!(
                "no file is named {}, only {}",
                self.name(),
                units::some_of(&labels, ", ")
            ),
        };
        if person.remarks.iter().any(|it| it.fate == Fate::Link) {
            reason += "; links are not followed";
        }
        if person.has_unopened_work() {
            reason += "; not all of their files could be opened";
        }
        reason
    }
}

/// Whether the source spells out this file's name, which is in lower case.
fn opens(paper: &Paper, file: &str) -> bool {
    let text = String::from_utf8_lossy(&text::clean(&paper.text())).to_lowercase();
    let starts_a_name =
        |at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    text.match_indices(file).any(|(at, _)| starts_a_name(at))
}

/// What is known of the tasks' names when one is graded alone. `tests` is where it lies.
pub fn known_tasks(setup: &Setup, tests: &Path) -> Vec<String> {
    let folder = tests.canonicalize().map(|it| files::stem_of(&it));
    let own = [setup.name.clone()].into_iter().chain(folder);
    own.chain(tasks_beside(tests)).collect()
}

/// The keys of the problems and the folders of tests beside `tests`.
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
    beside.iter().map(|it| key(&files::name_of(it))).collect()
}

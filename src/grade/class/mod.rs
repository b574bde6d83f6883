//! A class: the people, and the source files that each handed in, in whatever shape.

pub mod choice;
mod gather;
pub mod names;

use std::collections::{BTreeSet, HashMap};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::{self, Scratch};
use crate::program::{Named, Source};
use gather::Gatherer;

#[derive(Default)]
pub struct Class {
    pub people: Vec<Person>,
    /// Holds the files that were unpacked or renamed.
    scratch: Option<Scratch>,
}

#[derive(Default)]
pub struct Person {
    pub name: String,
    pub papers: Vec<Paper>,
    /// What else they handed in.
    pub remarks: Vec<Remark>,
    /// For a file that lies in no person's folder: the name of the folder that it does lie in.
    loose_in: Option<String>,
    /// Where their class lies, or their file if it was named alone.
    pub home: PathBuf,
    /// Their class as it was named; empty for a file that was named alone.
    class: String,
    /// What their name starts with, to tell their class from another.
    prefix: String,
    /// For a zip's only folder: the people in it, should it prove to be the class itself.
    members: Vec<Person>,
}

/// A source file that someone handed in.
#[derive(Clone)]
pub struct Paper {
    /// Its path within the person's folder, as they named it.
    pub label: String,
    pub source: Source,
    /// Where it lies, even within a zip. Unlike a copy's path, it is the same in every run.
    pub origin: String,
    /// Whether `source` is a copy.
    pub is_copy: bool,
    stem: String,
}

/// What the teacher should know of one file.
#[derive(Clone, PartialEq)]
pub struct Remark {
    pub file: String,
    pub fate: Fate,
}

#[derive(Clone, PartialEq)]
pub enum Fate {
    /// Graded for this task, though it is not simply `TASK.ext` in the person's folder.
    Taken(String),
    /// Of several files for this task, the one that counts.
    Best(String),
    /// Another file for this task earned at least as much.
    Outdone(String),
    /// There are too many files for this task to judge them all.
    Surplus(String),
    /// It would be graded if it had this name, which is compulsory.
    Misnamed(String),
    ForNoTask,
    NoSource,
    Link,
    /// An archive other than a zip.
    Packed,
    /// With the reason.
    Unreadable(String),
}

/// Whether a PROGRAM argument is a class.
pub fn is_class(argument: &str) -> bool {
    let path = Path::new(argument);
    path.is_dir() || (path.is_file() && files::extension_of(path) == "zip")
}

impl Class {
    /// Adds the people in a folder or a zip. `ignored` lie there without being anyone's work.
    pub fn add_folder(&mut self, argument: &str, ignored: &[PathBuf]) -> Result<()> {
        let folder = Path::new(argument);
        let mut people = Gatherer::new(&mut self.scratch).people(folder, ignored)?;
        ensure!(
            (people.iter()).any(|it| !it.papers.is_empty() || it.has_unopened_work()),
            "the folder {} holds no source file",
            folder.display()
        );
        for person in &mut people {
            person.class = argument.trim_end_matches(['/', '\\']).to_owned();
        }
        self.people.extend(sorted(people));
        Ok(())
    }

    pub fn add_program(&mut self, Named { name, source }: Named) {
        let path = std::path::absolute(&name).unwrap_or_default();
        let paper = Paper {
            label: name.clone(),
            stem: names::composed(&files::stem_of(&path)),
            origin: path.display().to_string(),
            is_copy: false,
            source,
        };
        self.people.push(Person {
            name,
            papers: vec![paper],
            home: path.clone(),
            loose_in: Some(files::name_of(path.parent().unwrap_or(&path))),
            ..Person::default()
        });
    }

    /// A zip's only folder is the class itself, if it holds several files and none bears the
    /// name of one of the `tasks`.
    pub fn open_wrappers(&mut self, tasks: &[String]) {
        let keys = Vec::from_iter(tasks.iter().map(|task| names::key(task)));
        let is_a_tasks = |it: &Paper| keys.contains(&names::key(without_copy_number(&it.stem)));
        for mut person in std::mem::take(&mut self.people) {
            let mut members = std::mem::take(&mut person.members);
            if members.len() > 1 && !person.papers.iter().any(is_a_tasks) {
                (members.iter_mut()).for_each(|it| it.class = person.class.clone());
                self.people.extend(sorted(members));
            } else {
                self.people.push(person);
            }
        }
    }

    /// If there are several classes, starts each name with its class's.
    pub fn tell_classes_apart(&mut self) {
        let classes = self.people.iter().map(|it| &it.class);
        if BTreeSet::from_iter(classes.filter(|it| !it.is_empty())).len() > 1 {
            self.people.iter_mut().for_each(Person::name_after_class);
        }
    }

    /// Starts each name that several people have with its class's.
    pub fn tell_namesakes_apart(&mut self) {
        let mut counts = HashMap::new();
        for person in &self.people {
            *counts.entry(person.name.clone()).or_insert(0) += 1;
        }
        let namesakes = self.people.iter_mut().filter(|it| counts[&it.name] > 1);
        namesakes.for_each(Person::name_after_class);
    }

    /// In a contest, loose files such as `An_SUM.cpp` and `an-MAX (1).cpp` are one person's, who
    /// may have a folder too.
    pub fn group_loose_files(&mut self, tasks: &[String]) {
        let identity = |prefix: &str, name: &str| {
            (
                prefix.to_owned(),
                names::words(name).join(" ").to_lowercase(),
            )
        };
        let mut known = HashMap::new();
        for person in self.people.iter().filter(|it| it.loose_in.is_none()) {
            let entry = known.entry(identity(&person.prefix, person.own_name()));
            entry.or_insert(person.name.clone());
        }
        for person in &mut self.people {
            if let (Some(folder), [paper]) = (person.loose_in.take(), &mut person.papers[..])
                && let Some((owner, task)) = owner_and_task(&paper.stem, tasks)
            {
                let owner = if owner.is_empty() { folder } else { owner };
                let entry = known.entry(identity(&person.prefix, &owner));
                person.name = entry.or_insert(person.prefix.clone() + &owner).clone();
                paper.stem = task.clone();
            }
        }
        self.people = sorted(std::mem::take(&mut self.people));
    }
}

impl Person {
    /// Without their class's.
    pub fn own_name(&self) -> &str {
        &self.name[self.prefix.len()..]
    }

    fn name_after_class(&mut self) {
        if !self.class.is_empty() {
            self.prefix = format!("{}/", self.class);
            self.name.insert_str(0, &self.prefix);
        }
    }

    pub fn has_unopened_work(&self) -> bool {
        self.remarks.iter().any(|it| it.fate.is_unopened())
    }
}

impl Fate {
    pub fn is_unopened(&self) -> bool {
        matches!(self, Self::Packed | Self::Unreadable(_))
    }
}

impl Paper {
    /// Whether its name, or that of a folder or zip around it, holds this [`names::key`].
    pub fn mentions(&self, key: &str) -> bool {
        names::holds(&self.stem, key) || self.lies_in(key)
    }

    fn lies_in(&self, key: &str) -> bool {
        let mut folders = self.label.rsplit('/').skip(1);
        folders.any(|folder| names::key(folder.trim_end_matches(".zip")) == key)
    }

    /// Whether it is just a source file in the person's own folder.
    pub fn is_plain(&self) -> bool {
        !self.is_copy && !self.label.contains('/')
    }

    /// The ways in which a program's messages may spell the folder that it lies in, longest first.
    pub fn folders(&self) -> Vec<String> {
        let Source::File(path) = &self.source else {
            return Vec::new();
        };
        let paths = [std::path::absolute(path), path.canonicalize()];
        let folder = |path: PathBuf| {
            let folder = path.parent().filter(|it| it.parent().is_some())?;
            Some(format!("{}{MAIN_SEPARATOR}", folder.display()))
        };
        let mut folders = Vec::from_iter(paths.into_iter().flatten().filter_map(folder));
        folders.sort_by_key(|it| std::cmp::Reverse(it.len()));
        folders
    }

    fn text(&self) -> Vec<u8> {
        const LARGEST: u64 = 1 << 20;
        match &self.source {
            Source::File(path) if path.metadata().is_ok_and(|it| it.len() <= LARGEST) => {
                files::read(path).unwrap_or_default()
            }
            Source::File(_) | Source::Command(_) => Vec::new(),
        }
    }
}

/// In order of their names, with a folder and a zip of one name as one person.
fn sorted(mut people: Vec<Person>) -> Vec<Person> {
    people.sort_by(|a, b| names::order(&a.name, &b.name));
    people.dedup_by(|later, first| {
        let is_same = later.name == first.name;
        if is_same {
            first.papers.append(&mut later.papers);
            first.remarks.append(&mut later.remarks);
        }
        is_same
    });
    people
}

/// A browser saves a second `An_SUM.cpp` as `An_SUM (1).cpp`.
fn without_copy_number(stem: &str) -> &str {
    match stem.strip_suffix(')').and_then(|it| it.rsplit_once('(')) {
        Some((name, number)) if number.parse::<u32>().is_ok() => name.trim_end(),
        _ => stem,
    }
}

/// The task's name ends the stem or else begins it. Themis collects files as `17[An][SUM]`.
fn owner_and_task<'t>(stem: &str, tasks: &'t [String]) -> Option<(String, &'t String)> {
    let stem = stem.split_once('[').map_or(stem, |(number, rest)| {
        let is_number = number.chars().all(|c| c.is_ascii_digit());
        if is_number { rest } else { stem }
    });
    let split = |stem: &str| {
        let words = names::words(stem);
        let at_end = (0..words.len()).map(|at| words.split_at(at));
        let at_start = (1..words.len()).map(|at| (&words[at..], &words[..at]));
        at_end.chain(at_start).find_map(|(owner, task)| {
            let key = names::key(&task.concat());
            let task = tasks.iter().find(|task| names::key(task) == key)?;
            Some((owner.join(" "), task))
        })
    };
    // The number may be the task's own, as in `An_bai (1)`.
    split(without_copy_number(stem)).or_else(|| split(stem))
}

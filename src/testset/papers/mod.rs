//! What a package holds besides its tests and their checker: statements, solutions and
//! validators. Judging a program needs none of it, so it is read only when asked for.

pub mod additions;
mod kattis;
mod polygon;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::files::{Files, companion_endings, split};
use super::keys::items;
use crate::files::{extension_of, stem_of};
use crate::verdict::Expectation;

/// The forms of a statement, the most useful first.
const STATEMENT_FORMS: [&str; 3] = ["md", "tex", "pdf"];

/// As Polygon and CMS name them.
const LANGUAGES: [(&str, &str); 14] = [
    ("en", "english"),
    ("vi", "vietnamese"),
    ("ru", "russian"),
    ("zh", "chinese"),
    ("uk", "ukrainian"),
    ("it", "italian"),
    ("fr", "french"),
    ("de", "german"),
    ("es", "spanish"),
    ("pt", "portuguese"),
    ("pl", "polish"),
    ("sv", "swedish"),
    ("ja", "japanese"),
    ("ko", "korean"),
];

/// Every path is within the package.
#[derive(Debug, Default)]
pub struct Papers {
    pub title: Option<String>,
    pub source: Option<String>,
    pub author: Option<String>,
    /// By language code.
    pub statements: BTreeMap<String, Wording>,
    /// The main one first.
    pub solutions: Vec<Filed>,
    pub validators: Vec<String>,
    /// What the groups pass to the validators, the last group's first.
    pub validator_arguments: Vec<Vec<String>>,
    /// Files and folders that nothing here stands for.
    pub others: Vec<String>,
    /// What its settings say of the problem besides, such as its licence.
    pub details: Vec<String>,
}

#[derive(Debug)]
pub enum Wording {
    File(String),
    /// Not as any file has it. `beside` has its name's ending, and lies with its pictures.
    Made {
        text: String,
        beside: String,
    },
}

#[derive(Debug)]
pub struct Filed {
    pub path: String,
    pub expected: Expectation,
}

impl Wording {
    /// Its file's ending, and its text.
    pub fn text(&self, files: &Files) -> Result<(String, String)> {
        Ok(match self {
            Self::File(path) => (extension_of(path), files.text(path)?),
            Self::Made { text, beside } => (extension_of(beside), text.clone()),
        })
    }

    pub fn on_disk(&self, files: &Files) -> Result<PathBuf> {
        match self {
            Self::File(path) => files.on_disk(path),
            Self::Made { text, beside } => {
                let (folder, name) = split(beside);
                files.among_companions(folder, name, text.clone().into())
            }
        }
    }
}

impl Papers {
    pub fn read(files: &Files) -> Result<Self> {
        let mut papers = if files.has("problem.xml") {
            polygon::read(files)?
        } else if files.paths().any(|path| path.starts_with("data/")) && files.has("problem.yaml") {
            kattis::read(files)?
        } else {
            by_custom(files)
        };
        // Stable, so that a main solution stays ahead.
        papers.solutions.sort_by_key(|it| !it.expected.is_right());
        Ok(papers)
    }

    pub fn main_solution(&self) -> Option<&str> {
        let first = self.solutions.first().filter(|it| it.expected.is_right());
        first.map(|it| it.path.as_str())
    }

    fn file(&mut self, paths: Vec<&str>, expected: Expectation) {
        let filed = paths.into_iter().map(|path| Filed {
            path: path.to_owned(),
            expected,
        });
        self.solutions.extend(filed);
    }

    /// Takes the best form of each language's statement. `language` goes by a file's path.
    fn find_statements(&mut self, files: &Files, language: impl Fn(&str) -> Option<String>) {
        for form in STATEMENT_FORMS {
            for path in files.paths().filter(|path| extension_of(path) == form) {
                if let Some(code) = language(path) {
                    let wording = Wording::File(path.to_owned());
                    self.statements.entry(code).or_insert(wording);
                }
            }
        }
    }

    fn note_others(&mut self, files: &Files, folders: &[&str]) {
        let is_there = |folder: &&&str| files.paths().any(|path| path.starts_with(**folder));
        let there = folders.iter().filter(is_there);
        self.others.extend(there.map(|it| it.to_string()));
    }
}

/// The formats that have no rule for these things, as people and `pack` lay them out.
fn by_custom(files: &Files) -> Papers {
    let mut papers = Papers::default();
    let settings = ["task.yaml", "problem.yaml"].map(|path| yaml(files, path));
    let stated = |key: &str| settings.iter().find_map(|it| text(&it[key]));
    papers.title = stated("title").or(stated("nome"));
    papers.details = stated_keys(&settings[1], &["tag"]);

    let right = Expectation::ACCEPTED;
    let is_main = |stem: &str| ["solution", "soluzione"].contains(&stem);
    papers.file(files.sources_in("sol/", is_main), right);
    papers.file(files.sources_in("std/", |_| true), right);
    for folder in ["sol/", "solutions/"] {
        let below = |name: &str| files.sources_in(&format!("{folder}{name}/"), |_| true);
        papers.file(below("right"), right);
        papers.file(below("wrong"), Expectation::Failure);
        let is_other = |stem: &str| {
            let is_lent = stem.starts_with("template") || ["grader", "stub"].contains(&stem);
            !is_lent && (folder != "sol/" || !is_main(stem))
        };
        papers.file(files.sources_in(folder, is_other), Expectation::Unknown);
    }
    let is_validator = |stem: &str| ["validator", "valida"].contains(&stem);
    let validators = files.sources_in("gen/", is_validator).into_iter();
    papers.validators = validators.map(Into::into).collect();

    let usual = stated("primary_language").unwrap_or("en".into());
    papers.find_statements(files, |path| {
        let stem = stem_of(Path::new(path)).to_lowercase();
        match split(path).0 {
            "statement/" | "testo/" | "" => {}
            _ => return None,
        }
        // CMS's TeX is a whole document in a style of its own, so its PDF serves better.
        if files.has("task.yaml") && extension_of(path) == "tex" {
            return None;
        }
        match stem.split_once(['.', '_']) {
            Some(("statement" | "problem", code)) => Some(language_code(code)),
            None if ["statement", "problem", "testo"].contains(&&*stem) => Some(usual.clone()),
            _ => LANGUAGES
                .iter()
                .find(|it| it.1 == stem)
                .map(|it| it.0.into()),
        }
    });
    for (code, wording) in &mut papers.statements {
        if let Wording::File(path) = wording
            && extension_of(&*path) == "md"
            && let Ok(page) = files.text(path)
        {
            papers.source = papers.source.take().or_else(|| additions::credit(&page));
            let pdfs =
                ["statement", "additional_file"].map(|it| format!("{it}/statement.{code}.pdf"));
            let pdf = pdfs.into_iter().find(|it| files.has(it));
            if let Some(pdf) = pdf.filter(|_| additions::points_to_pdf(&page)) {
                *wording = Wording::File(pdf);
                continue;
            }
            let is_hydros = split(path).0.is_empty() && page.contains("](file://");
            let beside = match is_hydros {
                true => format!("additional_file/{path}"),
                false => path.clone(),
            };
            let text = additions::removed(&page).replace("](file://", "](");
            *wording = Wording::Made { text, beside };
        }
    }
    papers.note_others(files, &["gen/", "att/", "solution/"]);
    let is_attachment = |path: &&str| {
        let is_picture = companion_endings("problem.md").contains(&extension_of(path).as_str());
        path.starts_with("additional_file/") && !is_picture
    };
    (papers.others).extend(files.paths().filter(is_attachment).map(String::from));
    papers
}

/// Each of these keys that the settings file states, with its value.
fn stated_keys(settings: &Value, keys: &[&str]) -> Vec<String> {
    let stated = |key: &&str| {
        let value = key.split('.').fold(settings, |value, part| &value[part]);
        let value = text(value).filter(|it| !it.is_empty() && it != "unknown")?;
        Some(format!("`{key}: {value}`"))
    };
    keys.iter().filter_map(stated).collect()
}

/// The name of a language that has this code, or else the code.
pub fn language_name(code: &str) -> &str {
    let known = LANGUAGES.iter().find(|it| it.0 == code);
    known.map_or(code, |it| it.1)
}

fn language_code(name: &str) -> String {
    let known = LANGUAGES.iter().find(|it| it.1 == name);
    known.map_or(name, |it| it.0).replace('_', "-")
}

/// Null if it is missing. One that is broken has stopped the reading of the tests.
fn yaml(files: &Files, path: &str) -> Value {
    let text = files.text(path).unwrap_or_default();
    serde_saphyr::from_str(&text).unwrap_or_default()
}

/// Of a text, a list, or a map whose first fitting key has one.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::Object(map) => {
            let wanted = ["en", "name", "authors"].iter().find_map(|it| map.get(*it));
            text(wanted.or(map.values().next())?)
        }
        Value::Array(list) => Some(Vec::from_iter(list.iter().filter_map(text)).join(", ")),
        other => items(other).pop(),
    }
}

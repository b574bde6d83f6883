//! Finds a problem's samples and statement where people and their tools leave them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use whittle_checkers::draft::statement::{Markup, Statement, looks_like_statement};
use whittle_checkers::draft::{self, Sample};

use crate::files;
use crate::program::is_source;
use crate::testset::{Pair, is_bundle, is_named_after, pairs, unbundle};

const FOLDERS: [&str; 8] = [
    "test",
    "tests",
    "sample",
    "samples",
    "examples",
    "testcases",
    "data/sample",
    ".cph",
];

/// No statement is longer, even as a saved page.
const LARGEST_STATEMENT: u64 = 8 << 20;

/// A sample, with where it came from.
#[derive(Clone)]
pub struct Example {
    pub name: String,
    pub sample: Sample,
    /// False for a file such as `out.txt`, which may as well be what some program last printed.
    pub is_answer_sure: bool,
}

#[derive(Default)]
pub struct Examples {
    pub list: Vec<Example>,
    /// Completes "3 samples in ...".
    pub place: String,
    pub statement: Option<Found>,
}

/// A statement, with its file.
pub struct Found {
    pub name: String,
    pub text: String,
    pub statement: Statement,
}

impl Example {
    pub fn new(name: String, input: &str, answer: Option<String>) -> Self {
        let (input, output) = (
            draft::tidy(input),
            answer.filter(|it| !it.trim().is_empty()),
        );
        Self {
            name,
            sample: Sample { input, output },
            is_answer_sure: true,
        }
    }

    /// A test's file, with the answer that lies beside it.
    pub fn of_file(path: &Path) -> Result<Self> {
        let (folder, input) = (folder_of(path), files::name_of(path));
        let is_answer = |name: &&str| {
            pairs(&[&input, name])
                .iter()
                .any(|it| it.answer == Some(name))
        };
        let names = names_in(folder);
        let answers = names.iter().map(String::as_str).filter(is_answer);
        let own = pairs(&Vec::from_iter(answers.chain([input.as_str()])));
        let answer = own.first().and_then(|pair| pair.answer);
        Self::of_pair(
            folder,
            &Pair {
                name: String::new(),
                input: &input,
                answer,
            },
        )
    }

    fn of_pair(folder: &Path, pair: &Pair) -> Result<Self> {
        let is_output = pair
            .answer
            .is_some_and(|it| it.to_lowercase().contains("out"));
        let is_answer_sure = is_numbered(pair) || !is_output;
        let answer = match pair.answer.map(|name| files::read_text(&folder.join(name))) {
            // Such as the executable `a.out`, beside `a.in`.
            Some(Err(_)) if !is_answer_sure => None,
            answer => answer.transpose()?,
        };
        let path = folder.join(pair.input);
        Ok(Self {
            is_answer_sure,
            ..Self::new(shown(&path), &files::read_text(&path)?, answer)
        })
    }
}

impl Examples {
    /// Those of the problem that `program` solves, from files of at most `largest` bytes.
    pub fn beside(program: &Path, largest: u64) -> Result<Self> {
        Self::in_folder(
            folder_of(program),
            Some(&files::stem_of(program).to_lowercase()),
            largest,
        )
    }

    /// What the user pointed at: a folder, a statement, or one input.
    pub fn at(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Self::in_folder(path, None, u64::MAX);
        }
        let is_text = files::extension_of(path) == "txt";
        match markup_of(path) {
            Some(markup) if !is_text || looks_like_statement(&files::read_text(path)?) => {
                Ok(Self::default().with_statement(Some(Found::read(path, markup)?)))
            }
            _ => Ok(Self {
                list: vec![Example::of_file(path)?],
                place: shown(path),
                statement: None,
            }),
        }
    }

    /// Whether the file is a statement or a test, and so no program.
    pub fn may_be_at(path: &Path) -> bool {
        let name = files::name_of(path);
        let is_test = name.contains('.') && !pairs(&[&name]).is_empty();
        path.is_file() && !is_source(path) && (is_test || markup_of(path).is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty() && self.statement.is_none()
    }

    pub fn add(&mut self, example: Example) {
        if self
            .list
            .iter()
            .all(|it| it.sample.input != example.sample.input)
        {
            self.place = match self.place.as_str() {
                "" => example.name.clone(),
                place => format!("{place} and {}", example.name),
            };
            self.list.push(example);
        }
    }

    pub fn samples(&self) -> Vec<Sample> {
        self.list.iter().map(|it| it.sample.clone()).collect()
    }

    /// The folder that has the program's own samples, else the first that has any. A bare
    /// `in.txt` counts only when there is nothing else: it may be a test of the user's own making.
    fn in_folder(root: &Path, program: Option<&str>, largest: u64) -> Result<Self> {
        let folders = FOLDERS
            .iter()
            .map(|name| root.join(name))
            .chain([root.to_owned()]);
        let found = folders.filter_map(|folder| Some((tests_in(&folder, program)?, folder)));
        let mut examples = Self::default();
        if let Some(((_, names), folder)) = found.min_by_key(|((fit, _), _)| *fit) {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            let mut files = Vec::new();
            for name in names.iter().filter(|name| is_bundle(name)) {
                examples.list.extend(bundle(&folder.join(name))?);
                files.push(*name);
            }
            let is_small = |name| {
                folder
                    .join(name)
                    .metadata()
                    .is_ok_and(|it| it.len() <= largest)
            };
            for pair in tests_among(&names)
                .into_iter()
                .filter(|it| is_small(it.input))
            {
                examples.list.push(Example::of_pair(&folder, &pair)?);
                files.push(pair.input);
            }
            examples.list.retain(|it| !it.sample.input.is_empty());
            examples.place = match files[..] {
                [only] => shown(&folder.join(only)),
                _ if folder == Path::new(".") => "this folder".into(),
                _ => format!("{}/", shown(&folder).trim_end_matches('/')),
            };
        }
        let statement = examples.statement_in(root, program, largest);
        Ok(examples.with_statement(statement))
    }

    /// The one that has these samples; else the one named after the program; else the only one.
    fn statement_in(&self, folder: &Path, program: Option<&str>, largest: u64) -> Option<Found> {
        let read = |path: PathBuf| {
            let markup = markup_of(&path)?;
            let is_short = path.metadata().ok()?.len() <= largest.min(LARGEST_STATEMENT);
            let found = is_short.then(|| Found::read(&path, markup).ok())??;
            let is_named = Some(files::stem_of(&path).to_lowercase().as_str()) == program;
            let own = found.statement.samples();
            let is_known = |it: &Sample| {
                self.list
                    .iter()
                    .any(|ours| ours.sample.input == draft::tidy(&it.input))
            };
            let shares = own.iter().any(is_known);
            let is_anothers = !shares && !own.is_empty() && self.list.len() > 1;
            (looks_like_statement(&found.text) && !is_anothers)
                .then_some(((shares, is_named), found))
        };
        let mut found: Vec<_> = files::list(folder)
            .ok()?
            .into_iter()
            .filter_map(read)
            .collect();
        found.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
        let is_clear = found.len() == 1 || found.first()?.0 != (false, false);
        is_clear.then(|| found.swap_remove(0).1)
    }

    fn with_statement(mut self, statement: Option<Found>) -> Self {
        if let Some(found) = &statement {
            for (sample, number) in found.statement.samples().iter().zip(1..) {
                let name = format!("sample {number} of {}", found.name);
                let example = Example::new(name, &sample.input, sample.output.clone());
                if self
                    .list
                    .iter()
                    .all(|it| it.sample.input != example.sample.input)
                {
                    self.list.push(example);
                }
            }
            if self.place.is_empty() {
                self.place = found.name.clone();
            }
        }
        Self { statement, ..self }
    }
}

impl Found {
    fn read(path: &Path, markup: Markup) -> Result<Self> {
        Self::new(shown(path), files::read_text(path)?, markup)
    }

    pub(super) fn new(name: String, text: String, markup: Markup) -> Result<Self> {
        let statement =
            Statement::read(&text, markup).map_err(|error| anyhow!("{name}: {error}"))?;
        Ok(Self {
            name,
            text,
            statement,
        })
    }
}

/// How surely some tests are the program's, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    NamedAfterIt,
    Numbered,
    Unnumbered,
}

/// The names of the files to take tests from. A folder may hold those of a whole contest, told
/// apart by their programs' names.
fn tests_in(folder: &Path, program: Option<&str>) -> Option<(Fit, Vec<String>)> {
    let (sources, names): (Vec<_>, Vec<_>) = names_in(folder)
        .into_iter()
        .partition(|it| is_source(it.as_ref()));
    let stems = sources
        .iter()
        .map(|it| files::stem_of(it.as_ref()).to_lowercase());
    let stems: Vec<_> = stems.chain(program.map(String::from)).collect();
    // The longest, since `a1.in` is the test of `a1.cpp` if there is one.
    let owner = |name: &str| {
        let name = name.trim_start_matches('.').to_lowercase();
        let owners = stems.iter().filter(|stem| is_named_after(&name, stem));
        owners.max_by_key(|stem| stem.len()).map(String::as_str)
    };
    let has_tests =
        |names: &[&str]| names.iter().any(|it| is_bundle(it)) || !tests_among(names).is_empty();
    let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect();
    let mut rest: Vec<_> = names.iter().map(String::as_str).collect();
    if program.is_some() {
        let own: Vec<_> = rest.extract_if(.., |name| owner(name) == program).collect();
        if has_tests(&own) {
            return Some((Fit::NamedAfterIt, owned(own)));
        }
        rest.retain(|name| !is_bundle(name) && owner(name).is_none());
    }
    let fit = match tests_among(&rest).iter().any(is_numbered) {
        true => Fit::Numbered,
        false => Fit::Unnumbered,
    };
    has_tests(&rest).then(|| (fit, owned(rest)))
}

/// A lone file named `1` is more likely a program than a test.
fn tests_among<'a>(names: &[&'a str]) -> Vec<Pair<'a>> {
    let mut tests = pairs(names);
    tests.retain(|it| it.answer.is_some() || it.input.contains(char::is_alphabetic));
    if tests.iter().any(is_numbered) {
        tests.retain(is_numbered);
    }
    tests
}

fn is_numbered(pair: &Pair) -> bool {
    pair.input.contains(|it: char| it.is_ascii_digit())
}

/// Of its files, with no hidden one but cph's.
fn names_in(folder: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path());
    let names = paths
        .filter(|path| path.is_file())
        .map(|path| files::name_of(&path));
    let mut names: Vec<_> = names
        .filter(|it| !it.starts_with('.') || is_bundle(it))
        .collect();
    names.sort();
    names
}

fn folder_of(file: &Path) -> &Path {
    file.parent()
        .filter(|it| *it != "")
        .unwrap_or(Path::new("."))
}

fn bundle(path: &Path) -> Result<Vec<Example>> {
    let name = shown(path);
    let example = |((input, answer), number): ((String, _), usize)| {
        Example::new(format!("test {number} of {name}"), &input, answer)
    };
    let cases = unbundle(&name, &files::read(path)?)?;
    Ok(cases.into_iter().zip(1..).map(example).collect())
}

fn markup_of(path: &Path) -> Option<Markup> {
    Markup::of_extension(&files::extension_of(path))
}

fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}

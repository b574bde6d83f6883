//! Pairs inputs with answers by their names alone.

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::files::{Files, split};
use super::{Test, TestSet};
use crate::event::{Concern, Note};
use crate::files::{extension_of, stem_of};
use crate::program::is_source;
use crate::units;

/// The first is preferred: beside an `.ans`, an `.out` is some program's output.
const ANSWER_WORDS: [&str; 12] = [
    "ans", "answer", "answers", "a", "ok", "expected", "exp", "sol", "out", "output", "outputs",
    "ou",
];
const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];

/// Splits a path into the word that gives the file's role and the name of its test.
type Naming = fn(&str) -> Option<(String, String)>;

/// The naming in use is the one that pairs the most files; of equals, the first.
const NAMINGS: [Naming; 6] = [
    by_extension,
    by_prefix,
    by_infix,
    by_folder,
    by_number,
    by_word,
];

/// The settings files of judges that Whittle has no reader for.
const UNREAD_SETTINGS: [&str; 9] = [
    "config.ini",
    "config.json",
    "data.yml",
    "problem.conf",
    "problem.json",
    "subtasks.json",
    "info.toml",
    "testdata.yaml",
    "test_group.yaml",
];

/// The paths of a test's files.
pub struct Pair<'a> {
    pub name: String,
    pub input: &'a str,
    pub answer: Option<&'a str>,
}

/// In natural order.
pub fn pairs<'a>(paths: &[&'a str]) -> Vec<Pair<'a>> {
    let answered = |pairs: &[Pair]| pairs.iter().filter(|it| it.answer.is_some()).count();
    // Reversed, because the last of equals is the one taken.
    let found = NAMINGS.iter().rev().map(|&naming| pair(paths, naming));
    let best = found.max_by_key(|pairs| (answered(pairs), !pairs.is_empty()));
    let mut pairs = best.unwrap_or_default();
    pairs.sort_by(|a, b| natural(&a.name, &b.name));
    pairs
}

/// In natural order, samples first.
pub fn tests(files: &Files) -> Vec<Test> {
    let test = |Pair {
                    name,
                    input,
                    answer,
                }| {
        let lower = name.to_lowercase();
        let answer = answer.and_then(|path| files.get(path)).cloned();
        Some(Test {
            sample: lower.starts_with("sample") || lower.contains("/sample/"),
            ..Test::of_files(name, files.get(input)?.clone(), answer)
        })
    };
    let pairs = pairs(&Vec::from_iter(files.paths()));
    let mut tests: Vec<_> = pairs.into_iter().filter_map(test).collect();
    tests.sort_by_key(|test| !test.sample);
    tests
}

/// Whether a test's file is named after the program with this stem, as `A_1.in` and `A1.in` are after `A`.
pub fn is_named_after(name: &str, stem: &str) -> bool {
    let rest = name.strip_prefix(stem);
    let is_digit = |it: char| it.is_ascii_digit();
    let goes_on = |rest: &str| {
        rest.starts_with(char::is_alphabetic)
            || (rest.starts_with(is_digit) && stem.ends_with(is_digit))
    };
    rest.is_some_and(|rest| !goes_on(rest))
}

/// Takes in what else lies among tests that came with no settings file.
pub fn survey(files: &Files, set: &mut TestSet) {
    for name in UNREAD_SETTINGS.into_iter().filter(|name| files.has(name)) {
        set.doubts.unheeded(name, "this file");
    }
    for checker in files.sources_in("", is_checker_name) {
        set.doubts_of_checker.warn(format!(
            "{checker} lies among the tests, and is not used; to judge with it, add --checker"
        ));
    }
    let left_out = left_out(&Vec::from_iter(files.paths()));
    if !left_out.is_empty() {
        set.doubts.0.push(warning_of_unused(&left_out));
    }
    let sources = files.paths().map(Path::new).filter(|path| is_source(path));
    let stems: Vec<_> = sources.map(stem_of).collect();
    for test in &mut set.tests {
        let is_owner = |stem: &&String| is_named_after(split(&test.name).1, stem);
        test.owner = stems
            .iter()
            .filter(is_owner)
            .max_by_key(|stem| stem.len())
            .cloned();
    }
}

pub fn warning_of_unused<T: Borrow<str>>(paths: &[T]) -> Note {
    let text = format!(
        "{}: left out, as each test needs an input, and all must be named in one way, like 1.in and 1.ans",
        units::some_of(paths, ", ")
    );
    Note::warning(Concern::Tests, text)
}

/// The files that look like a test's and are in none: named in another way, or with no input.
pub fn left_out<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let files_of = |pair: &Pair<'a>| [pair.input].into_iter().chain(pair.answer);
    let is_answered = |pair: &&Pair| pair.answer.is_some();
    let tests = pairs(paths);
    let used: HashSet<_> = tests.iter().flat_map(files_of).collect();
    let answered = tests.iter().filter(is_answered);
    let answered: HashSet<_> = answered.map(|it| it.name.to_lowercase()).collect();
    let may_be_data = |path: &&str| {
        let extension = extension_of(path);
        !extension.bytes().all(|it| it.is_ascii_alphabetic())
            || ["", "txt", "dat", "a"].contains(&&*extension)
            || is_plain_role(&extension)
    };
    let mut rest = paths.to_vec();
    rest.retain(|path| !used.contains(path) && may_be_data(path));
    let others = pairs(&rest);
    let paired: HashSet<_> = others
        .iter()
        .filter(is_answered)
        .flat_map(files_of)
        .collect();
    // Without a number it may be `a.out`. `1.out` or `1.my.out` beside `1.ans` is a program's.
    let is_stray = |(role, name): (String, String)| {
        let name = without_role_folders(&name).to_lowercase();
        let start = name.rsplit_once('.').map_or(&*name, |(start, _)| start);
        let is_spare = answered.contains(&name) || answered.contains(start);
        name.contains(|it: char| it.is_ascii_digit())
            && (INPUT_WORDS.contains(&&*role)
                || (is_plain_role(&role) && role != "sol" && !is_spare))
    };
    let is_a_tests = |path: &str| {
        NAMINGS
            .iter()
            .filter_map(|naming| naming(path))
            .any(is_stray)
    };
    rest.retain(|path| paired.contains(path) || is_a_tests(path));
    rest
}

pub fn is_checker_name(stem: &str) -> bool {
    ["check", "checker", "chk", "spj"].contains(&stem)
}

pub fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    // Without leading zeros, which natord would read as the digits of a fraction.
    let key = |name: &str| {
        let mut key = String::new();
        let mut letters = name.chars().peekable();
        while let Some(letter) = letters.next() {
            let leading = letter == '0' && !key.ends_with(|c: char| c.is_ascii_digit());
            if !(leading && letters.peek().is_some_and(char::is_ascii_digit)) {
                key.push(letter);
            }
        }
        key
    };
    natord::compare_ignore_case(&key(a), &key(b)).then_with(|| a.cmp(b))
}

fn pair<'a>(paths: &[&'a str], naming: Naming) -> Vec<Pair<'a>> {
    let mut inputs = Vec::new();
    let mut answers: HashMap<_, Vec<_>> = HashMap::new();
    for &path in paths {
        let Some((role, name)) = naming(path) else {
            continue;
        };
        let name = without_role_folders(&name);
        if INPUT_WORDS.contains(&role.as_str()) {
            inputs.push((name, path));
        } else if let Some(rank) = ANSWER_WORDS.iter().position(|&word| word == role) {
            let candidates = answers.entry(name.to_lowercase()).or_default();
            candidates.push((name, rank, path));
        }
    }
    let pair = |(name, input): (String, &'a str)| {
        let candidates = answers.get(&name.to_lowercase()).into_iter().flatten();
        let best = candidates.min_by_key(|(other, rank, _)| (*other != name, *rank));
        let answer = best.map(|&(.., path)| path);
        Pair {
            name,
            input,
            answer,
        }
    };
    inputs.into_iter().map(pair).collect()
}

/// `in/1` and `out/1` are one test.
fn without_role_folders(name: &str) -> String {
    let (folders, stem) = split(name);
    let kept = folders
        .split_inclusive('/')
        .filter(|folder| folder_role(folder).is_none());
    kept.chain([stem]).collect()
}

fn folder_role(folder: &str) -> Option<String> {
    let word = folder.trim_end_matches('/').to_lowercase();
    (is_plain_role(&word) && word != "sol").then_some(word)
}

/// `a` gives a role only as an extension; elsewhere it names a problem.
fn is_plain_role(word: &str) -> bool {
    word != "a" && (INPUT_WORDS.contains(&word) || ANSWER_WORDS.contains(&word))
}

/// Notepad adds `.txt` to whatever it saves.
fn without_txt(path: &str) -> &str {
    match extension_of(path).as_str() {
        "txt" => &path[..path.len() - ".txt".len()],
        _ => path,
    }
}

/// `1.in`, `Test01/SUM.INP`.
fn by_extension(path: &str) -> Option<(String, String)> {
    let path = without_txt(path);
    Some((extension_of(path), path.rsplit_once('.')?.0.to_owned()))
}

/// `input/input0.txt`, `test1/input.txt`.
fn by_prefix(path: &str) -> Option<(String, String)> {
    let (folder, name) = split(without_txt(path));
    let rest = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let role = name[..name.len() - rest.len()].to_lowercase();
    let name = format!("{folder}{}", rest.trim_start_matches(['.', '_', '-']));
    let is_program = extension_of(rest).starts_with(|c: char| c.is_ascii_alphabetic());
    let name = match name.trim_end_matches('/') {
        "" => "1",
        name => name,
    };
    (!is_program).then(|| (role, name.to_owned()))
}

/// `sum.in.1`.
fn by_infix(path: &str) -> Option<(String, String)> {
    let (start, number) = path.rsplit_once('.')?;
    let (role, stem) = by_extension(start)?;
    Some((role, format!("{stem}.{number}")))
}

/// `in/1.txt`.
fn by_folder(path: &str) -> Option<(String, String)> {
    let role = split(path).0.rsplit('/').find_map(folder_role)?;
    Some((role, without_txt(path).to_owned()))
}

/// `01` and `01.a`.
fn by_number(path: &str) -> Option<(String, String)> {
    if split(path).1.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(("in".into(), path.to_owned()));
    }
    by_extension(path)
}

/// The last word for a role, wherever it stands: `A_input1.txt`, `A.in1`, `ts1_input.txt`.
fn by_word(path: &str) -> Option<(String, String)> {
    let (folder, name) = split(without_txt(path));
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic();
    let mut end = name.len();
    for piece in name
        .as_bytes()
        .chunk_by(|a, b| is_letter(a) == is_letter(b))
        .rev()
    {
        let start = end - piece.len();
        let word = name[start..end].to_lowercase();
        if is_plain_role(&word) {
            let (before, after) = (&name[..start], &name[end..]);
            // Those are other namings.
            if before.is_empty() || (before.ends_with('.') && after.is_empty()) {
                return None;
            }
            let name = format!("{before}{}", after.trim_start_matches(['.', '_', '-']));
            return Some((
                word,
                format!("{folder}{}", name.trim_end_matches(['.', '_', '-'])),
            ));
        }
        // A program or a document, such as `read_input.py`.
        if is_letter(&piece[0]) && name[..start].ends_with('.') && word != "dat" {
            return None;
        }
        end = start;
    }
    None
}

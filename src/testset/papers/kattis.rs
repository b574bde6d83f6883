//! Kattis files its solutions by verdict, and its statements by language.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::{Papers, stated_keys, text, yaml};
use crate::files::stem_of;
use crate::testset::files::{Files, split};
use crate::testset::kattis::entry_point;
use crate::testset::keys::words;
use crate::testset::manifest;
use crate::verdict::{Expectation, Verdict};

/// The keys of `problem.yaml` that describe the problem, and that a conversion does not carry.
const DETAILS: [&str; 12] = [
    "license",
    "rights_owner",
    "embargo_until",
    "source_url",
    "source.url",
    "keywords",
    "version",
    "credits.contributors",
    "credits.testers",
    "credits.translators",
    "credits.packagers",
    "credits.acknowledgements",
];

pub fn read(files: &Files) -> Result<Papers> {
    let problem = yaml(files, "problem.yaml");
    let mut papers = Papers {
        title: text(&problem["name"]),
        source: text(&problem["source"]),
        author: text(&problem["author"]).or(text(&problem["credits"])),
        validator_arguments: validator_arguments(files),
        details: stated_keys(&problem, &DETAILS),
        ..Papers::default()
    };
    // One that `pack` made is made again.
    if !files.has(manifest::NAME) {
        papers.details.extend(stated_keys(&problem, &["uuid"]));
    }
    // A validator that gives scores may accept the best known solution with less than all.
    let accepted = match words(&problem["validation"]).contains(&"score".into()) {
        true => Expectation::Credit,
        false => Expectation::ACCEPTED,
    };
    let verdict = Expectation::Verdict;
    for (folder, expected) in [
        ("submissions/accepted/", accepted),
        ("submissions/partially_accepted/", Expectation::SomePoints),
        ("submissions/wrong_answer/", verdict(Verdict::WrongAnswer)),
        (
            "submissions/time_limit_exceeded/",
            verdict(Verdict::TimeLimit),
        ),
        ("submissions/run_time_error/", Expectation::Crash),
        ("submissions/brute_force/", Expectation::Failure),
        ("submissions/rejected/", Expectation::Failure),
        ("other_solutions/", Expectation::Unknown),
    ] {
        let programs = programs(files, folder, &mut papers.others);
        papers.file(programs, expected);
    }
    // Kattis names no main one. C++ answers soonest, and is likeliest to have its compiler here.
    let is_cpp = |path: &str| path.ends_with(".cpp") || path.ends_with(".cc");
    papers
        .solutions
        .sort_by_key(|it| (it.expected != accepted, !is_cpp(&it.path)));
    for folder in ["input_validators/", "input_format_validators/"] {
        let programs = programs(files, folder, &mut papers.others);
        papers
            .validators
            .extend(programs.into_iter().map(Into::into));
    }
    papers.find_statements(files, |path| {
        let is_there = ["problem_statement/", "statement/"].contains(&split(path).0);
        match stem_of(Path::new(path)).strip_prefix("problem")? {
            "" if is_there => Some("en".into()),
            code => Some(code.strip_prefix('.').filter(|_| is_there)?.to_owned()),
        }
    });
    if papers.statements.is_empty() {
        papers.find_statements(files, |path| (path == "problem.pdf").then(|| "en".into()));
    }
    papers.note_others(
        files,
        &[
            "attachments/",
            "generators/",
            "solution/",
            "input_visualizer/",
            "output_visualizer/",
            "data/invalid_",
        ],
    );
    Ok(papers)
}

/// Each file or folder in `folder` is one program. Those that Whittle cannot build go to `others`.
fn programs<'a>(files: &'a Files, folder: &str, others: &mut Vec<String>) -> Vec<&'a str> {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in files.paths() {
        if let Some(name) = path
            .strip_prefix(folder)
            .and_then(|it| it.split('/').next())
        {
            by_name.entry(name).or_default().push(path);
        }
    }
    let mut programs = Vec::new();
    for (name, paths) in by_name {
        match entry_point(&paths) {
            Some(path) => programs.push(path),
            None if name.ends_with(".h") => {}
            None => others.push(format!("{folder}{name}")),
        }
    }
    programs
}

fn validator_arguments(files: &Files) -> Vec<Vec<String>> {
    let is_group = |path: &&str| {
        path.starts_with("data/") && ["testdata.yaml", "test_group.yaml"].contains(&split(path).1)
    };
    let mut groups: Vec<_> = files.paths().filter(is_group).collect();
    // The deepest and last, which as a rule has the loosest bounds.
    groups.sort_by(|a, b| {
        let depth = |path: &str| path.matches('/').count();
        (depth(b).cmp(&depth(a))).then(natord::compare(b, a))
    });
    let mut lists = Vec::new();
    for path in groups {
        let rules = yaml(files, path);
        for key in ["input_validator_flags", "input_validator_args"] {
            let stated = &rules[key];
            let list = words(stated.get("flags").unwrap_or(stated));
            // Whittle passes that one itself.
            let names_group = list.first().is_some_and(|it| it == "--group");
            if !list.is_empty() && !names_group && !lists.contains(&list) {
                lists.push(list);
            }
        }
    }
    lists
}

//! Polygon lists its solutions, validators and statements in `problem.xml`.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Filed, Papers, Wording, language_code};
use crate::testset::files::{Files, split};
use crate::verdict::{Expectation, Verdict};

/// Each key of `problem-properties.json` that holds a part of the statement, with its heading.
const PARTS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

/// Any element, with only those attributes and children that matter here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    #[serde(rename = "@language")]
    language: String,
    #[serde(rename = "@value")]
    value: String,
    #[serde(rename = "@path")]
    path: String,
    #[serde(rename = "@tag")]
    tag: String,
    names: Option<Box<Node>>,
    statements: Option<Box<Node>>,
    tutorials: Option<Box<Node>>,
    assets: Option<Box<Node>>,
    solutions: Option<Box<Node>>,
    validators: Option<Box<Node>>,
    source: Option<Box<Node>>,
    #[serde(
        rename = "name",
        alias = "statement",
        alias = "solution",
        alias = "validator",
        alias = "tutorial"
    )]
    items: Vec<Node>,
}

fn items(list: &Option<Box<Node>>) -> &[Node] {
    list.as_ref().map_or(&[], |list| &list.items)
}

pub fn read(files: &Files) -> Result<Papers> {
    let problem: Node =
        quick_xml::de::from_str(&files.text("problem.xml")?).context("cannot read problem.xml")?;
    let names = items(&problem.names);
    let name = names.iter().find(|it| it.language == "english");
    let mut papers = Papers {
        title: name.or(names.first()).map(|it| it.value.clone()),
        ..Papers::default()
    };
    let assets = problem.assets.unwrap_or_default();
    let source = |node: &Node| Some(node.source.as_ref()?.path.clone()).filter(|it| files.has(it));
    let mut solutions = Vec::from_iter(items(&assets.solutions));
    solutions.sort_by_key(|it| it.tag != "main");
    for solution in solutions {
        let expected = expectation(&solution.tag);
        (papers.solutions).extend(source(solution).map(|path| Filed { path, expected }));
    }
    let validators = items(&assets.validators).iter().chain(&assets.items);
    papers.validators = validators.filter_map(source).collect();

    let listed = items(&problem.statements);
    for statement in listed.iter().filter(|it| it.path.ends_with(".tex")) {
        let properties = format!("{}problem-properties.json", split(&statement.path).0);
        if files.has(&properties) {
            let parts = serde_json::from_str(&files.text(&properties)?);
            let parts: Value = parts.with_context(|| format!("cannot read {properties}"))?;
            let author = parts["authorName"].as_str().filter(|it| !it.is_empty());
            papers.author = papers.author.or(author.map(String::from));
            let text = joined(&parts);
            let (code, beside) = (language_code(&statement.language), statement.path.clone());
            papers
                .statements
                .insert(code, Wording::Made { text, beside });
        }
    }
    papers.find_statements(files, |path| {
        let statement = listed.iter().find(|it| it.path == path)?;
        Some(language_code(&statement.language))
    });
    let tutorial = items(&problem.tutorials).first();
    papers.others.extend(tutorial.map(|it| it.path.clone()));
    let xml = files.text("problem.xml")?;
    papers
        .details
        .extend(xml.contains("<tag ").then(|| "the tags".into()));
    if xml.contains(" cmd=") {
        papers.others.push("the generators and their script".into());
    }
    Ok(papers)
}

fn expectation(tag: &str) -> Expectation {
    match tag {
        "main" | "accepted" => Expectation::ACCEPTED,
        "wrong-answer" | "presentation-error" => Expectation::Verdict(Verdict::WrongAnswer),
        "time-limit-exceeded" => Expectation::Verdict(Verdict::TimeLimit),
        "memory-limit-exceeded" => Expectation::Verdict(Verdict::MemoryLimit),
        "rejected" | "time-limit-exceeded-or-memory-limit-exceeded" => Expectation::Failure,
        _ => Expectation::Unknown,
    }
}

/// Polygon's own `problem.tex` needs its style file, and the parts need none.
fn joined(parts: &Value) -> String {
    let part = |key: &str| {
        parts[key]
            .as_str()
            .map(str::trim)
            .filter(|it| !it.is_empty())
    };
    let mut text = format!("\\problemname{{{}}}\n", part("name").unwrap_or_default());
    for (key, heading) in PARTS {
        let Some(body) = part(key) else { continue };
        if !heading.is_empty() {
            text += &format!("\n\\section*{{{heading}}}");
        }
        text += &format!("\n{}\n", body.replace("\r\n", "\n"));
    }
    text
}

//! A package as Polygon exports it, for the importers that read those.

use anyhow::Result;
use serde_json::json;
use whittle_checkers::compare::Comparer;

use super::{Export, Package, attribute};
use crate::package::model::PackedTest;
use crate::package::programs::{Caller, SourceFile};
use crate::package::statement::{Statement, tex};
use crate::verdict::Verdict;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    export.add_tests(|index| {
        let path = format!("tests/{:02}", index + 1);
        (path.clone(), path + ".a")
    });
    let (mut names, mut statements) = (String::new(), String::new());
    for statement in &package.statements {
        let (language, title) = (attribute(language(statement)), attribute(&statement.title));
        names += &format!("    <name language={language} value={title}/>\n");
        statements += &add_statement(package, statement, export)?;
    }
    let (input_file, output_file) = package.io_files();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name={name}>
  <names>
{names}  </names>
  <statements>
{statements}  </statements>
  <judging input-file={input_file} output-file={output_file}>
    <testset name="tests">
      <time-limit>{time}</time-limit>
      <memory-limit>{memory}</memory-limit>
      <test-count>{count}</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
{tests}      </tests>
{groups}    </testset>
  </judging>
  <assets>
{checker}{validators}    <solutions>
{solutions}    </solutions>
  </assets>
</problem>
"#,
        name = attribute(&package.name),
        input_file = attribute(input_file),
        output_file = attribute(output_file),
        time = package.time_limit.as_millis(),
        memory = package.memory_limit,
        count = package.tests.len(),
        tests = tests(package),
        groups = groups(package),
        checker = add_checker(package, export)?,
        validators = add_validators(package, export),
        solutions = add_solutions(package, export),
    );
    export.add("problem.xml", xml);
    Ok(())
}

fn language(statement: &Statement) -> &str {
    match statement.language.as_str() {
        "en" => "english",
        "vi" => "vietnamese",
        "ru" => "russian",
        "zh" => "chinese",
        other => other,
    }
}

/// VNOJ reads the JSON beside the TeX, and p2d the PDF.
fn add_statement(
    package: &Package,
    statement: &Statement,
    export: &mut Export<'_>,
) -> Result<String> {
    let language = language(statement);
    let sample = |test: &PackedTest| {
        let output = String::from_utf8_lossy(&test.answer);
        json!({ "input": test.input, "output": output })
    };
    let scoring = tex::of_markdown(&statement.scoring(package, export.terms));
    let properties = json!({
        "name": statement.title,
        "language": language,
        "legend": tex::of_markdown(&statement.story),
        "input": tex::of_markdown(&statement.input),
        "output": tex::of_markdown(&statement.output),
        "notes": tex::of_markdown(&statement.notes),
        "scoring": package.is_scored().then_some(scoring),
        "interaction": null,
        "tutorial": null,
        "sampleTests": Vec::from_iter(package.samples().map(sample)),
    });
    let folder = format!("statements/{language}");
    export.add(
        format!("{folder}/problem-properties.json"),
        format!("{properties:#}\n"),
    );
    export.add(
        format!("{folder}/problem.tex"),
        tex::of_markdown(&statement.page(package, export.terms)) + "\n",
    );
    export.add_pdf(
        &format!("{folder}/problem.pdf"),
        std::slice::from_ref(statement),
    )?;
    let element = |(extension, kind)| {
        let (language, path) = (
            attribute(language),
            attribute(&format!("{folder}/problem.{extension}")),
        );
        format!("    <statement language={language} path={path} type=\"application/{kind}\"/>\n")
    };
    Ok([("tex", "x-tex"), ("pdf", "pdf")].map(element).concat())
}

fn tests(package: &Package) -> String {
    let mut xml = String::new();
    for (index, test) in package.tests.iter().enumerate() {
        xml += r#"        <test method="manual""#;
        // p2d takes `sample="false"` for a sample too.
        if test.sample {
            xml += r#" sample="true""#;
        }
        match test.subtask {
            Some(subtask) => {
                let is_last = index + 1 == package.span(subtask).end;
                let points = if is_last {
                    package.subtasks()[subtask].points
                } else {
                    0
                };
                let name = attribute(&package.subtasks()[subtask].name);
                xml += &format!(" group={name} points=\"{points}\"");
            }
            None if package.is_scored() => xml += r#" points="0""#,
            None => {}
        }
        xml += &format!(" description={}/>\n", attribute(&test.origin.to_string()));
    }
    xml
}

fn groups(package: &Package) -> String {
    if !package.is_scored() {
        return String::new();
    }
    let mut xml = String::from("      <groups>\n");
    for (index, subtask) in package.subtasks().iter().enumerate() {
        let (name, points) = (attribute(&subtask.name), subtask.points);
        xml += &format!(
            "        <group name={name} points=\"{points}\" points-policy=\"complete-group\">"
        );
        let required = &package.subtasks()[package.required_by(index)];
        if !required.is_empty() {
            let elements = required
                .iter()
                .map(|it| format!("<dependency group={}/>", attribute(&it.name)));
            xml += &format!(
                "<dependencies>{}</dependencies>",
                String::from_iter(elements)
            );
        }
        xml += "</group>\n";
    }
    xml + "      </groups>\n"
}

/// Adds the file, and returns the element that names it.
fn add_source(export: &mut Export<'_>, folder: &str, source: &SourceFile) -> String {
    let extension = source.extension();
    let kind = match extension.as_str() {
        "cpp" | "cc" | "cxx" => "cpp.g++17",
        "c" => "c.gcc",
        "py" => "python.3",
        "java" => "java11",
        "pas" => "pas.fpc",
        "rs" => "rust",
        "kt" => "kotlin",
        other => other,
    };
    let path = format!("{folder}/{}", source.name);
    export.add(path.as_str(), source.text.as_str());
    format!(
        "<source path={} type={}/>",
        attribute(&path),
        attribute(kind)
    )
}

fn add_checker(package: &Package, export: &mut Export<'_>) -> Result<String> {
    let source = add_source(
        export,
        "files",
        &package.checker.for_caller(Caller::Polygon)?,
    );
    // The one name for which VNOJ's own checker gives the same verdicts.
    let name = match package.checker.comparer() {
        Some(Comparer::Tokens) => r#" name="std::wcmp.cpp""#,
        _ => "",
    };
    Ok(format!(
        "    <checker{name} type=\"testlib\">{source}</checker>\n"
    ))
}

fn add_validators(package: &Package, export: &mut Export<'_>) -> String {
    let mut xml = String::new();
    for (validator, number) in package.validators.iter().zip(1..) {
        match validator.for_caller(Caller::Polygon) {
            Ok(source) => {
                let source = SourceFile::new(&format!("validator{number}.cpp"), source.text);
                xml += &format!(
                    "<validator>{}</validator>",
                    add_source(export, "files", &source)
                );
            }
            Err(error) => export.note(format!("a validator is left out: {error}")),
        }
    }
    format!("    <validators>{xml}</validators>\n")
}

fn add_solutions(package: &Package, export: &mut Export<'_>) -> String {
    let mut xml = String::new();
    for (index, solution) in package.solutions.iter().enumerate() {
        let tag = match solution.verdict {
            Some(Verdict::Accepted) if index == 0 => "main",
            Some(Verdict::Accepted) => "accepted",
            Some(Verdict::WrongAnswer) => "wrong-answer",
            Some(Verdict::TimeLimit) => "time-limit-exceeded",
            Some(Verdict::MemoryLimit) => "memory-limit-exceeded",
            Some(_) => "rejected",
            None => "do-not-run",
        };
        let source = export.with_file_io(&solution.source);
        let source = add_source(export, "solutions", &source);
        xml += &format!("      <solution tag=\"{tag}\">{source}</solution>\n");
    }
    xml
}

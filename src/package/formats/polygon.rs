//! A package as Polygon exports it, for the importers that read those.

use anyhow::Result;
use quick_xml::events::{BytesDecl, Event};
use serde_json::json;
use whittle_checkers::compare::Comparer;

use super::markup::{Element, element, text_element, xml};
use super::{Export, Package};
use crate::event::{Concern, Events};
use crate::package::programs::{Caller, Credit, SourceFile};
use crate::package::statement::{Original, Statement};
use crate::program::{Io, Stream};
use crate::testset::papers::language_name;
use crate::verdict::Verdict;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    export.add_tests(|index| {
        let path = format!("tests/{:02}", index + 1);
        (path.clone(), path + ".a")
    });
    let (mut names, mut statements) = (Vec::new(), Vec::new());
    for statement in &package.statements {
        let name = [
            ("language", language(statement)),
            ("value", &statement.title),
        ];
        names.push(element("name", &name, []));
        statements.extend(add_statement(package, statement, export)?);
    }
    let tests = (0..package.tests.len()).map(|index| test(package, index));
    let groups = (0..package.subtasks().len()).map(|index| group(package, index));
    let testset = [
        text_element("time-limit", package.time_limit.as_millis()),
        text_element("memory-limit", package.memory_limit),
        text_element("test-count", package.tests.len()),
        text_element("input-path-pattern", "tests/%02d"),
        text_element("answer-path-pattern", "tests/%02d.a"),
        element("tests", &[], tests),
    ];
    let groups = package.is_scored().then(|| element("groups", &[], groups));
    let testset = element(
        "testset",
        &[("name", "tests")],
        testset.into_iter().chain(groups),
    );
    let (input, output) = package.io_files();
    let mut judging = vec![("input-file", input), ("output-file", output)];
    let as_percent = ("treat-points-from-checker-as-percent", "true");
    judging.extend(package.has_partial_credit().then_some(as_percent));
    let assets = [
        add_checker(package, export)?,
        add_interactor(package, export)?,
        add_validators(package, export),
        add_solutions(package, export),
    ];
    let parts = [
        element("names", &[], names),
        element("statements", &[], statements),
        element("judging", &judging, [testset]),
        add_graders(package, export),
        element("assets", &[], assets),
    ];
    let problem = element(
        "problem",
        &[("revision", "1"), ("short-name", &package.name)],
        parts,
    );
    let declaration = Event::Decl(BytesDecl::new("1.0", Some("utf-8"), Some("no")));
    export.add(
        "problem.xml",
        xml([declaration].into_iter().chain(problem))?,
    );
    Ok(())
}

/// VNOJ's importer ignores one file name unless it has the other too.
pub fn with_both_files(mut io: Io, events: &Events) -> Io {
    let (name, stream, side) = match (&mut io.input, &mut io.output) {
        (Stream::File(name), other @ Stream::Standard) => (partner(name, "out"), other, "write"),
        (other @ Stream::Standard, Stream::File(name)) => (partner(name, "in"), other, "read"),
        _ => return io,
    };
    let text = format!(
        "VNOJ imports file I/O only with both names, so in this package programs {side} {name}; \
         name both with --io, or keep the standard stream with --format dmoj"
    );
    events.warn(Concern::Package, text);
    *stream = Stream::File(name);
    io
}

/// The usual name of the other file: `SUM.OUT` for `SUM.INP`.
fn partner(name: &str, side: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_upper = extension.starts_with(char::is_uppercase);
    let partner = match (&*stem.to_lowercase(), side) {
        ("input" | "output", _) => format!("{side}put{}", &name[stem.len()..]),
        (_, "in") if is_upper => format!("{stem}.INP"),
        _ if is_upper => format!("{stem}.OUT"),
        _ => format!("{stem}.{side}"),
    };
    match partner.eq_ignore_ascii_case(name) {
        true => format!("{name}.{side}"),
        false => partner,
    }
}

fn language(statement: &Statement) -> &str {
    language_name(&statement.language)
}

/// VNOJ reads the JSON beside the TeX, and p2d the PDF.
fn add_statement(
    package: &Package,
    statement: &Statement,
    export: &mut Export<'_>,
) -> Result<[Element; 2]> {
    let language = language(statement);
    let folder = format!("statements/{language}");
    let (tex, facts) = (export.tex_writer(&folder, statement), export.facts());
    let sample = |[input, output]: &[String; 2]| json!({ "input": input, "output": output });
    let scoring = tex.of_markdown(&statement.scoring(&facts));
    let properties = json!({
        "name": statement.title,
        "language": language,
        "legend": tex.of_markdown(&statement.story),
        "input": tex.of_markdown(&statement.input),
        "output": tex.of_markdown(&statement.output),
        "notes": tex.of_markdown(&statement.notes),
        "scoring": package.is_scored().then_some(scoring),
        "interaction": null,
        "tutorial": null,
        "sampleTests": Vec::from_iter(package.samples.iter().map(sample)),
    });
    export.add(
        format!("{folder}/problem-properties.json"),
        format!("{properties:#}\n"),
    );
    let text = match &statement.original {
        Original::Tex(source) => {
            export.add_attachments(&folder, &source.files);
            source.text.clone()
        }
        Original::Markdown | Original::Pdf(_) => tex.of_markdown(&statement.page(&facts)) + "\n",
    };
    export.add(format!("{folder}/problem.tex"), text);
    export.add_pdf(
        &format!("{folder}/problem.pdf"),
        std::slice::from_ref(statement),
    )?;
    Ok(
        [("tex", "application/x-tex"), ("pdf", "application/pdf")].map(|(extension, kind)| {
            let path = format!("{folder}/problem.{extension}");
            element(
                "statement",
                &[("language", language), ("path", &path), ("type", kind)],
                [],
            )
        }),
    )
}

fn test(package: &Package, index: usize) -> Element {
    let test = &package.tests[index];
    // A subtask's last test carries its points.
    let carried = test.subtask.filter(|&it| index + 1 == package.span(it).end);
    let points = carried
        .map_or(0, |it| package.subtasks()[it].points)
        .to_string();
    let origin = test.origin.to_string();
    let mut attributes = vec![("method", "manual")];
    // p2d takes `sample="false"` for a sample too.
    attributes.extend(test.sample.then_some(("sample", "true")));
    attributes.extend(
        test.subtask
            .map(|it| ("group", &*package.subtasks()[it].name)),
    );
    attributes.extend(package.is_scored().then_some(("points", &*points)));
    attributes.push(("description", &origin));
    element("test", &attributes, [])
}

fn group(package: &Package, index: usize) -> Element {
    let subtask = &package.subtasks()[index];
    let attributes = [
        ("name", &*subtask.name),
        ("points", &subtask.points.to_string()),
        ("points-policy", "complete-group"),
    ];
    let required = package.required_by(index);
    let each = required
        .iter()
        .map(|&it| element("dependency", &[("group", &package.subtasks()[it].name)], []));
    let dependencies = (!required.is_empty()).then(|| element("dependencies", &[], each));
    element("group", &attributes, dependencies)
}

/// Adds the file, and returns the element that names it.
fn add_source(export: &mut Export<'_>, folder: &str, source: &SourceFile) -> Element {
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
    element("source", &[("path", &path), ("type", kind)], [])
}

/// Nothing, for a task that has none.
fn add_graders(package: &Package, export: &mut Export<'_>) -> Element {
    let mut resources = Vec::new();
    for grader in &package.task.graders {
        let path = format!("files/{}", grader.name);
        export.add(path.as_str(), grader.text.as_str());
        let languages = match grader.extension().as_str() {
            "py" => "python.*",
            "java" => "java*",
            "c" => "c.*",
            _ => "cpp.*",
        };
        let uses = [
            element(
                "stages",
                &[],
                [element("stage", &[("name", "compile")], [])],
            ),
            element(
                "assets",
                &[],
                [element("asset", &[("name", "solution")], [])],
            ),
        ];
        resources.push(element(
            "file",
            &[("for-types", languages), ("path", &path)],
            uses,
        ));
    }
    if resources.is_empty() {
        return Element::new();
    }
    export.note("VNOJ's importer and p2d leave the grader out; for VNOJ, use --format dmoj");
    element("files", &[], [element("resources", &[], resources)])
}

fn add_interactor(package: &Package, export: &mut Export<'_>) -> Result<Element> {
    let Some(interactor) = &package.task.interactor else {
        return Ok(Element::new());
    };
    if interactor.is_followed {
        export.note("VNOJ's importer and p2d call no checker after the interactor");
    }
    let caller = Caller::Polygon(package.credit_as(Credit::Percent));
    let source = add_source(export, "files", &interactor.program.interacting(caller)?);
    Ok(element("interactor", &[], [source]))
}

fn add_checker(package: &Package, export: &mut Export<'_>) -> Result<Element> {
    if !package.task.uses_checker() {
        return Ok(Element::new());
    }
    let source = package
        .checker
        .for_caller(Caller::Polygon(package.credit_as(Credit::Percent)))?;
    let source = add_source(export, "files", &source);
    // The one name for which VNOJ's own checker gives the same verdicts.
    let attributes: &[_] = match package.checker.comparer() {
        Some(Comparer::Tokens) => &[("name", "std::wcmp.cpp"), ("type", "testlib")],
        _ => &[("type", "testlib")],
    };
    Ok(element("checker", attributes, [source]))
}

fn add_validators(package: &Package, export: &mut Export<'_>) -> Element {
    let mut validators = Vec::new();
    for (validator, number) in package.validators.iter().zip(1..) {
        match validator.for_caller(Caller::Polygon(Credit::Lost)) {
            Ok(source) => {
                let source = SourceFile::new(&format!("validator{number}.cpp"), source.text);
                let source = add_source(export, "files", &source);
                validators.push(element("validator", &[], [source]));
            }
            Err(error) => export.note(format!("a validator is left out: {error}")),
        }
    }
    element("validators", &[], validators)
}

fn add_solutions(package: &Package, export: &mut Export<'_>) -> Element {
    let mut solutions = Vec::new();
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
        let source = export.with_file_io(&package.with_signature(&solution.source));
        let source = add_source(export, "solutions", &source);
        solutions.push(element("solution", &[("tag", tag)], [source]));
    }
    element("solutions", &[], solutions)
}

//! What the versions of Kattis's format share.

use anyhow::Result;
use serde_json::{Value, json};
use whittle_checkers::compare::Comparer;

use super::{Export, Package};
use crate::files;
use crate::package::model::ShippedSolution;
use crate::package::programs::{Caller, Credit, ShippedValidator};
use crate::package::statement::{Original, tex};
use crate::verdict::Verdict;

const USUAL_OUTPUT_MIB: u64 = 8;

/// Groups run in the order of their names.
pub fn group_folder(package: &Package, subtask: usize) -> String {
    let width = package.subtasks().len().to_string().len();
    let name = &package.subtasks()[subtask].name;
    format!("secret/{:0width$}-{name}", subtask + 1)
}

pub fn add_tests(package: &Package, export: &mut Export<'_>, in_groups: bool) {
    export.add_tests(|index| {
        let test = &package.tests[index];
        let folder = match test.subtask {
            _ if test.sample => "sample".into(),
            Some(subtask) if in_groups => group_folder(package, subtask),
            _ => "secret".into(),
        };
        let stem = format!("data/{folder}/{}", Export::padded(package, index));
        (format!("{stem}.in"), format!("{stem}.ans"))
    });
    if package.io.is_some() {
        export.note("this format has no file I/O, so programs use standard input and output");
    }
}

pub fn add_statements(package: &Package, export: &mut Export<'_>, folder: &str) {
    for statement in &package.statements {
        let stem = format!("{folder}/problem.{}", statement.language);
        let body = match &statement.original {
            Original::Pdf(bytes) => {
                export.add(format!("{stem}.pdf"), bytes.as_slice());
                continue;
            }
            Original::Tex(source) if let Some(fragment) = source.fragment() => {
                export.add_attachments(folder, &source.files);
                fragment
            }
            Original::Markdown | Original::Tex(_) => {
                let writer = export.tex_writer(folder, statement);
                writer.of_markdown(&statement.body(&export.facts())) + "\n"
            }
        };
        let plain = statement.title.replace(char::is_control, " ");
        let title = tex::escaped(&plain);
        let is_titled =
            matches!(statement.original, Original::Tex(_)) && body.contains(r"\problemname");
        let head = match is_titled {
            true => String::new(),
            false => format!("%% plainproblemname: {plain}\n\\problemname{{{title}}}\n\n"),
        };
        export.add(format!("{stem}.tex"), head + &body);
    }
}

pub fn add_validators(package: &Package, export: &mut Export<'_>) -> Result<()> {
    let fallback = [ShippedValidator::of_layout()];
    let mut validators = &package.validators[..];
    if validators.is_empty() {
        validators = &fallback;
        export.note("the input validator checks only the layout; give a spec or --validator");
    }
    for validator in validators {
        let source = validator.for_caller(Caller::Kattis(Credit::Lost))?;
        let folder = match validator {
            ShippedValidator::Standalone(_) => "validator",
            ShippedValidator::Own(_) => "own",
        };
        export.add(
            format!("input_validators/{folder}/{}", source.name),
            source.text,
        );
    }
    Ok(())
}

/// The flags that make the default output validator agree with Whittle, if any do.
/// Otherwise a checker goes into `folder`.
pub fn flags_or_checker(
    package: &Package,
    export: &mut Export<'_>,
    folder: &str,
    credit: Credit,
) -> Result<Option<String>> {
    Ok(Some(match package.checker.comparer() {
        Some(Comparer::NoCase) => String::new(),
        Some(Comparer::Tokens) => "case_sensitive".into(),
        Some(Comparer::Exact) => "case_sensitive space_change_sensitive".into(),
        Some(Comparer::Float(error)) => format!("case_sensitive float_tolerance {error:e}"),
        _ => {
            let source = package.checker.for_caller(Caller::Kattis(credit))?;
            export.add(format!("{folder}/{}", source.name), source.text);
            return Ok(None);
        }
    }))
}

/// The folder under `submissions/` for a verdict that holds for the whole problem.
pub fn verdict_folder(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted => Some("accepted"),
        Verdict::WrongAnswer => Some("wrong_answer"),
        Verdict::TimeLimit => Some("time_limit_exceeded"),
        Verdict::RuntimeError | Verdict::MemoryLimit => Some("run_time_error"),
        Verdict::OutputLimit | Verdict::CompileError => None,
    }
}

/// A solution with no folder goes where verifiers do not look.
pub fn add_submissions(
    package: &Package,
    export: &mut Export<'_>,
    folder_of: impl Fn(&ShippedSolution) -> Option<&'static str>,
) {
    for solution in &package.solutions {
        let source = &solution.source;
        let path = match folder_of(solution) {
            Some(folder) => format!("submissions/{folder}/{}", source.name),
            None => {
                export.note(
                    "solutions whose verdict on these tests is not known are in other_solutions/",
                );
                format!("other_solutions/{}", source.name)
            }
        };
        export.add(path, source.text.as_str());
    }
}

/// The keys under `limits:` that both versions have.
pub fn limits(package: &Package) -> Value {
    json!({ "memory": package.mebibytes(), "output": package.output_limit_over(USUAL_OUTPUT_MIB) })
}

/// Made from the problem's own words, so that it stays when the tests are made anew.
pub fn uuid(package: &Package) -> String {
    let words = [
        &package.name,
        package.title(),
        &package.credit(),
        &package.statements[0].input,
    ];
    let hash = files::hash(words.join("\n").as_bytes());
    let [a, b, c, d, e] = [0..8, 8..12, 12..15, 15..18, 18..30].map(|digits| &hash[digits]);
    format!("{a}-{b}-8{c}-8{d}-{e}")
}

//! What the versions of Kattis's format share.

use anyhow::Result;
use serde_json::{Value, json};
use whittle_checkers::compare::{Breaks, Comparer, Rules, Spaces};

use super::{Export, Package};
use crate::files;
use crate::package::model::ShippedSolution;
use crate::package::programs::{Caller, Credit, Language, ShippedValidator};
use crate::package::statement::{Original, tex};
use crate::program::{Speaker, Transcript, TranscriptEntry as Entry};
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
    for (index, transcript) in package.task.conversations.iter().enumerate() {
        let path = format!("data/sample/{}.interaction", Export::padded(package, index));
        // Without the file, Kattis would show the hidden input.
        export.add(
            path,
            transcript.as_ref().map(interaction).unwrap_or_default(),
        );
    }
    if package.io.is_some() {
        export.note("this format has no file I/O, so programs use standard input and output");
    }
}

/// Kattis shows this in place of a sample's files.
fn interaction(transcript: &Transcript) -> Vec<u8> {
    let (mut text, mut has_ended) = (Vec::new(), false);
    for entry in transcript.entries() {
        match entry {
            Entry::Said(voice, line) => {
                if std::mem::take(&mut has_ended) {
                    text.extend(b"---\n");
                }
                text.push(if voice.speaker == Speaker::Jury {
                    b'<'
                } else {
                    b'>'
                });
                text.extend(line);
                text.push(b'\n');
            }
            Entry::Note(note) => has_ended |= !text.is_empty() && note.starts_with("run "),
            Entry::Gap(_) => {}
        }
    }
    text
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
    let mut own = 0;
    for validator in validators {
        let source = validator.for_caller(Caller::Kattis(Credit::Lost))?;
        let folder = match validator {
            ShippedValidator::Standalone(_) => "validator".into(),
            ShippedValidator::Own { .. } => {
                own += 1;
                format!(
                    "own{}",
                    if own > 1 {
                        own.to_string()
                    } else {
                        String::new()
                    }
                )
            }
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
    let source = match &package.task.interactor {
        Some(interactor) => interactor.program.interacting(Caller::Kattis(credit))?,
        None if package.task.runs > 1 => package.checker.handing_over(credit)?,
        None => match package.checker.comparer().and_then(default_flags) {
            Some(flags) => return Ok(Some(flags)),
            None => package.checker.for_caller(Caller::Kattis(credit))?,
        },
    };
    export.add(format!("{folder}/{}", source.name), source.text);
    Ok(None)
}

fn default_flags(comparer: Comparer) -> Option<String> {
    let rules = match comparer {
        // Without the allowance for rounding that Whittle adds.
        Comparer::Float(error) | Comparer::FloatNoCase(error) => Rules {
            absolute: Some(error),
            relative: Some(error),
            ..comparer.rules()?
        },
        _ => comparer.rules()?,
    };
    let mut flags = Vec::from_iter((!rules.any_case).then(|| "case_sensitive".to_owned()));
    match (rules.breaks, rules.spaces) {
        (Breaks::None, _) => {}
        (Breaks::All, Spaces::All) => flags.push("space_change_sensitive".into()),
        _ => return None,
    }
    let tolerances = match rules.absolute == rules.relative {
        true => vec![("", rules.absolute)],
        false => vec![("_absolute", rules.absolute), ("_relative", rules.relative)],
    };
    for (kind, error) in tolerances {
        flags.extend(error.map(|error| format!("float{kind}_tolerance {error:e}")));
    }
    Some(flags.join(" "))
}

/// Kattis joins the files in `include/LANGUAGE/` to a submission in that language.
pub fn add_graders(package: &Package, export: &mut Export<'_>) {
    let task = &package.task;
    let mut native = Vec::new();
    for source in task.grader_sources() {
        let language = match source.language() {
            Language::Cpp => "cpp".into(),
            Language::Python => "python3".into(),
            Language::Other => source.extension(),
        };
        export.add(
            format!("include/{language}/{}", source.name),
            source.text.as_str(),
        );
        native.extend(source.is_native().then_some(language));
    }
    if native.is_empty() {
        native.push("default".into());
    }
    for header in task.grader_headers() {
        for language in &native {
            export.add(
                format!("include/{language}/{}", header.name),
                header.text.as_str(),
            );
        }
    }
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
        let source = package.with_signature(&solution.source);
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
    json!({
        "memory": package.mebibytes(),
        "output": package.output_limit_over(USUAL_OUTPUT_MIB),
        "validation_passes": Some(package.task.runs).filter(|&runs| runs > 1),
    })
}

/// The words for the kind of task, which both versions have.
pub fn kinds(package: &Package) -> Vec<&'static str> {
    let task = &package.task;
    let kinds = [
        task.interactor.as_ref().map(|_| "interactive"),
        (task.runs > 1).then_some("multi-pass"),
    ];
    kinds.into_iter().flatten().collect()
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

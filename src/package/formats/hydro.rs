//! Hydro: a problem as it exports one, with the tests and `config.yaml` in `testdata/`.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use whittle_checkers::compare::{Breaks, Comparer, Rules, Spaces};

use super::plain::test_names;
use super::{Export, Package};
use crate::event::{Concern, Events, Note};
use crate::package::programs::{Caller, Credit, SourceFile};
use crate::package::statement::Original;
use crate::program::{Io, Stream};
use crate::testset::FULL_SCORE;

/// What a judge allows unless its owner says otherwise.
const MOST_TESTS: usize = 100;
const MOST_TOTAL_TIME: Duration = Duration::from_secs(60);
const MOST_MIB: u64 = 512;

pub fn write(package: &Package, export: &mut Export<'_>) -> Result<()> {
    export.add_tests(|index| {
        let (input, answer) = test_names(index);
        (format!("testdata/{input}"), format!("testdata/{answer}"))
    });
    export.add_yaml("problem.yaml", json!({ "title": package.title() }))?;
    let mut config = judging(package, export)?;
    config["time"] = json!(format!("{}ms", package.time_limit.as_millis()));
    config["memory"] = json!(format!("{}m", package.mebibytes()));
    config["filename"] = json!(package.io_files().0.strip_suffix(".in"));
    config["subtasks"] = json!(subtasks(package, export));
    export.add_yaml("testdata/config.yaml", config)?;
    add_statements(package, export);
    export.add_solutions("solutions");
    warn_of_caps(package, export);
    Ok(())
}

/// Hydro's only file I/O is on `NAME.in` and `NAME.out`.
pub fn with_its_names(io: Io, events: &Events) -> Io {
    let Some(file) = io.input.file().or(io.output.file()) else {
        return io;
    };
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let [input, output] = ["in", "out"].map(|it| Stream::File(format!("{stem}.{it}")));
    let fitted = Io { input, output };
    if fitted != io {
        let text = format!(
            "Hydro has no other file names than these, so in this package programs use {fitted}"
        );
        events.warn(Concern::Package, text);
    }
    fitted
}

fn add_statements(package: &Package, export: &mut Export<'_>) {
    for statement in &package.statements {
        let mut page = statement.page(&export.facts());
        for name in statement.pictures.iter().map(|picture| &picture.name) {
            page = page.replace(&format!("]({name}"), &format!("](file://{name}"));
        }
        if let Original::Pdf(bytes) = &statement.original {
            let name = format!("statement.{}.pdf", statement.language);
            let pointer = statement.story.trim();
            page = page.replacen(pointer, &format!("[{pointer}](file://{name})"), 1);
            export.add(format!("additional_file/{name}"), bytes.as_slice());
        }
        export.add(format!("problem_{}.md", statement.language), page);
        export.add_pictures("additional_file", statement);
        export.notes.extend(statement.conversion_warning());
    }
}

fn judging(package: &Package, export: &mut Export<'_>) -> Result<Value> {
    let caller = Caller::Hydro(package.credit_as(Credit::Fraction));
    let mut add = |source: SourceFile| {
        export.add(format!("testdata/{}", source.name), source.text);
        source.name
    };
    if let Some(interactor) = &package.task.interactor {
        let name = add(interactor.program.interacting(caller)?);
        return Ok(json!({ "type": "interactive", "interactor": name }));
    }
    if package.task.runs > 1 {
        let name = add(package.checker.handing_over(Credit::Lost)?);
        let runs = package.task.runs;
        return Ok(json!({ "checker_type": "kattis", "checker": name, "multi_pass": runs }));
    }
    let usual = Rules::of_lines(Breaks::Inner, Spaces::AllButTrailing);
    let name = match package.checker.comparer() {
        Some(Comparer::Custom(rules)) if rules == usual => return Ok(json!({})),
        Some(Comparer::Tokens) => "wcmp".into(),
        _ => add(package.checker.for_caller(caller)?),
    };
    Ok(json!({ "checker_type": "testlib", "checker": name }))
}

fn subtasks(package: &Package, export: &mut Export<'_>) -> Vec<Value> {
    let subtask = |id: usize, score: u32, tests: Range<usize>, required: Vec<usize>| {
        let case = |(input, output)| json!({ "input": input, "output": output });
        json!({
            "id": id,
            "score": score,
            "type": "min",
            "if": (!required.is_empty()).then_some(required),
            "cases": Vec::from_iter(tests.map(test_names).map(case)),
        })
    };
    if !package.is_scored() {
        return vec![subtask(1, FULL_SCORE, 0..package.tests.len(), Vec::new())];
    }
    let samples = package.sample_count();
    let first = 1 + usize::from(samples > 0);
    let mut subtasks = Vec::from_iter((samples > 0).then(|| subtask(1, 0, 0..samples, Vec::new())));
    for (index, own) in package.subtasks().iter().enumerate() {
        let required = package.required_by(index).into_iter().map(|it| first + it);
        subtasks.push(subtask(
            first + index,
            own.points,
            package.span(index),
            required.collect(),
        ));
    }
    let left = FULL_SCORE.saturating_sub(package.max_score());
    if left > 0 && subtasks.iter().any(|it| it["score"] == 0) {
        export.notes.push(Note::warning(
            Concern::Package,
            format!(
                "Hydro takes a score of 0 for none, so there the samples and other tests worth \
                 nothing share the {left} points that are left of 100; make the subtasks add up to 100"
            ),
        ));
    }
    subtasks
}

fn warn_of_caps(package: &Package, export: &mut Export<'_>) {
    let count = package.tests.len();
    let exceeded = [
        (count > MOST_TESTS).then(|| format!("{MOST_TESTS} tests")),
        (package.time_limit * count as u32 > MOST_TOTAL_TIME)
            .then(|| format!("{} s for all tests together", MOST_TOTAL_TIME.as_secs())),
        (package.mebibytes() > MOST_MIB).then(|| format!("{MOST_MIB} MiB")),
    ];
    let exceeded = Vec::from_iter(exceeded.into_iter().flatten());
    if !exceeded.is_empty() {
        export.note(format!(
            "unless its settings are changed, a Hydro judge allows at most {}",
            exceeded.join(", and ")
        ));
    }
}

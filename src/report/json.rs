//! The object that `--json` prints. Scripts depend on every field: add, but never change one.

mod sheet;

use std::time::Duration;

use anyhow::Error;
use serde::Serialize;

use super::{Extent, Trouble};
use crate::event::{Concern, Note, Severity};
use crate::grade::Row;
use crate::grade::listed::Audit;
use crate::grade::margin::Reading;
use crate::judge::Trial;
use crate::package::{Assembly, Hardening};
use crate::program::{CompileError, Room, Transcript};
use crate::search::slowest::{self, Slowest};
use crate::search::stress::Tally;
use crate::search::{Fate, Report, Session};
use crate::testset::TestSet;
use crate::verdict::Verdict;
pub use sheet::of_sheet;

const FORMAT: u32 = 1;
const LONGEST_OUTPUT: usize = 64 << 10;

#[derive(Serialize, Default)]
pub struct Document {
    format: u32,
    problem: Option<String>,
    cases: u64,
    repeated: u64,
    derived: u64,
    skipped: u64,
    seconds: f64,
    first_seed: Option<u64>,
    sizes: Option<[u64; 2]>,
    largest_checked: Option<u64>,
    exhausted: Option<bool>,
    spec: Option<String>,
    drafted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tasks: Option<Vec<sheet::Task>>,
    results: Vec<ProgramResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    surprises: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit: Option<TimeLimit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hardening: Option<Hardening>,
    warnings: Vec<Warning>,
    error: Option<ErrorReport>,
}

#[derive(Serialize)]
struct TimeLimit {
    limit_ms: u128,
    suggested_ms: Option<u128>,
    thin: bool,
    slowest_right: Timed,
    fastest_too_slow: Option<Timed>,
}

#[derive(Serialize)]
struct Timed {
    solution: String,
    test: String,
    cpu_ms: u128,
    stopped: bool,
}

#[derive(Serialize)]
struct Warning {
    kind: Concern,
    message: String,
}

#[derive(Serialize)]
struct ErrorReport {
    kind: Trouble,
    message: String,
}

#[derive(Serialize, Default)]
struct ProgramResult {
    solution: String,
    verdict: Option<Verdict>,
    seed: Option<u64>,
    replay: Option<String>,
    input: Option<String>,
    expected: Option<String>,
    actual: Option<String>,
    transcript: Option<String>,
    truncated: bool,
    message: Option<String>,
    hint: Option<String>,
    stderr: Option<String>,
    shrink_runs: Option<u64>,
    shrink_complete: Option<bool>,
    flaky: bool,
    saved: Option<String>,
    assumes: Option<Vec<String>>,
    case: Option<usize>,
    cpu_ms: Option<u128>,
    memory_kib: Option<u64>,
    #[serde(flatten)]
    grades: Option<Grades>,
    #[serde(flatten)]
    times: Option<Times>,
    #[serde(flatten)]
    person: Option<sheet::Person>,
}

#[derive(Serialize)]
struct Times {
    cpu_ms: u128,
    limit_ms: u128,
    strategy: Option<String>,
    origin: String,
    curve: Vec<CurvePoint>,
    growth: Option<f64>,
}

#[derive(Serialize)]
struct CurvePoint {
    size: u64,
    label: String,
    cpu_ms: u128,
    stopped: bool,
}

#[derive(Serialize)]
struct Grades {
    score: Option<f64>,
    absent: bool,
    remembered: bool,
    tests: Vec<TestResult>,
}

#[derive(Serialize)]
struct TestResult {
    name: String,
    verdict: Verdict,
    fraction: f64,
    cpu_ms: u128,
    memory_kib: u64,
}

pub fn of_search(
    session: &Session,
    reports: &[Report],
    tally: &Tally,
    extent: &Extent,
    error: Option<&Error>,
) -> Document {
    Document {
        cases: tally.cases,
        repeated: tally.repeated,
        derived: tally.derived,
        skipped: tally.skipped,
        largest_checked: tally.largest_checked.filter(|_| session.jury.can_check()),
        first_seed: extent.first_seed,
        sizes: tally.sizes.map(|sizes| [sizes.min, sizes.max]),
        exhausted: extent.exhausted,
        results: reports.iter().map(ProgramResult::of_report).collect(),
        problem: session.invocation.problem.clone(),
        spec: session.jury.setup.spec(),
        drafted: session.jury.setup.drafted.is_some(),
        ..Document::new("", tally.elapsed, error)
    }
}

pub fn of_slowest(
    session: &Session,
    reports: &[slowest::Report],
    seed: u64,
    elapsed: Duration,
    error: Option<&Error>,
) -> Document {
    let result = |report: &slowest::Report| ProgramResult {
        solution: report.name.clone(),
        verdict: Some(report.verdict()),
        ..(report.outcome.as_deref())
            .map_or_else(ProgramResult::of_compile_error, ProgramResult::of_slowest)
    };
    Document {
        cases: reports
            .iter()
            .flat_map(|it| &it.outcome)
            .map(|it| it.runs)
            .sum(),
        first_seed: Some(seed),
        results: reports.iter().map(result).collect(),
        problem: session.invocation.problem.clone(),
        spec: session.jury.setup.spec(),
        drafted: session.jury.setup.drafted.is_some(),
        ..Document::new("", elapsed, error)
    }
}

pub fn of_grades(
    problem: &str,
    set: &TestSet,
    rows: &[Row],
    most: f64,
    elapsed: Duration,
    error: Option<&Error>,
) -> Document {
    Document {
        cases: set.tests.len() as u64,
        max_score: Some(most),
        results: rows
            .iter()
            .map(|row| ProgramResult::of_row(row, set))
            .collect(),
        ..Document::new(problem, elapsed, error)
    }
}

pub fn of_package(problem: &str, assembly: &Assembly, elapsed: Duration) -> Document {
    let document = Document {
        cases: assembly.package.tests.len() as u64,
        hardening: assembly.hardening.clone(),
        ..Document::new(problem, elapsed, None)
    };
    document.with_audit(&Audit {
        surprises: assembly.surprises.clone(),
        time_advice: assembly.time_advice.clone(),
    })
}

/// For trouble that came before there were results, even before the flags could be read.
pub fn of_trouble(kind: Trouble, message: String) -> Document {
    Document {
        format: FORMAT,
        error: Some(ErrorReport { kind, message }),
        ..Document::default()
    }
}

/// The text, and whether it is cut. It is the middle that goes, since the end tells most.
fn fitted(transcript: &Transcript) -> (String, bool) {
    let (mut text, mut is_cut) = (transcript.to_string(), transcript.is_cut());
    let mut lines = 2048;
    while text.len() > LONGEST_OUTPUT {
        let room = Room {
            head: lines / 4,
            tail: lines,
            turn: lines.div_ceil(4),
        };
        (text, is_cut) = (transcript.abridged(room).to_string(), true);
        lines /= 2;
    }
    (text, is_cut)
}

impl Document {
    pub fn with_audit(self, audit: &Audit) -> Self {
        let timed = |reading: &Reading| Timed {
            solution: reading.solution.clone(),
            test: reading.test.clone(),
            cpu_ms: reading.time.as_millis(),
            stopped: reading.is_cut_short,
        };
        Self {
            surprises: audit.surprises.clone(),
            time_limit: audit.time_advice.as_ref().map(|advice| TimeLimit {
                limit_ms: advice.limit.as_millis(),
                suggested_ms: advice.suggested.map(|it| it.as_millis()),
                thin: advice.is_thin(),
                slowest_right: timed(&advice.slowest_right),
                fastest_too_slow: advice.fastest_slow.as_ref().map(timed),
            }),
            ..self
        }
    }

    pub fn with_warnings(self, notes: &[Note]) -> Self {
        let warning = |note: &Note| match note.severity {
            Severity::Warning(kind) => Some(Warning {
                kind,
                message: note.text.clone(),
            }),
            Severity::Remark | Severity::Error => None,
        };
        Self {
            warnings: notes.iter().filter_map(warning).collect(),
            ..self
        }
    }

    fn new(problem: &str, elapsed: Duration, error: Option<&Error>) -> Self {
        Self {
            format: FORMAT,
            problem: Some(problem.to_owned()),
            seconds: elapsed.as_micros() as f64 / 1e6,
            error: error
                .map(Trouble::of)
                .map(|(kind, message)| ErrorReport { kind, message }),
            ..Self::default()
        }
    }
}

impl Grades {
    fn of<'a>(row: &Row, names: impl Iterator<Item = &'a String>) -> Self {
        let tests = row.cells.iter().zip(names).map(|(cell, name)| TestResult {
            name: name.clone(),
            verdict: cell.verdict,
            fraction: cell.mark.fraction,
            cpu_ms: cell.cpu.as_millis(),
            memory_kib: cell.memory_kib,
        });
        Self {
            score: row.earned(),
            absent: row.absence.is_some(),
            remembered: row.is_remembered,
            tests: tests.collect(),
        }
    }
}

impl ProgramResult {
    fn of_report(report: &Report) -> Self {
        let details = match &report.fate {
            Fate::Undecided => Self::default(),
            Fate::Passed(peak) => Self {
                cpu_ms: peak.map(|peak| peak.cpu.as_millis()),
                memory_kib: peak.map(|peak| peak.memory_kib),
                ..Self::default()
            },
            Fate::DidNotCompile(error) => Self::of_compile_error(error),
            Fate::Failed { finding, replay } => Self {
                seed: finding.recipe().map(|recipe| recipe.seed),
                replay: replay.clone(),
                shrink_runs: finding.shrinking.as_ref().map(|shrinking| shrinking.runs),
                shrink_complete: finding
                    .shrinking
                    .as_ref()
                    .map(|shrinking| shrinking.complete),
                flaky: finding.flaky,
                assumes: finding.guesswork.as_ref().map(|it| it.assumes.clone()),
                case: finding.test_number.map(|(number, _)| number),
                saved: finding
                    .saved
                    .as_ref()
                    .map(|path| path.display().to_string()),
                ..Self::of_trial(&finding.trial)
            },
        };
        Self {
            solution: report.name.clone(),
            verdict: report.fate.verdict(),
            ..details
        }
    }

    fn of_row(row: &Row, set: &TestSet) -> Self {
        let details = match (&row.first_failure, &row.compile_error) {
            (Some(failure), _) => Self::of_trial(&failure.trial()),
            (_, Some(error)) => Self::of_compile_error(error),
            _ => Self {
                message: row.trouble.clone().or(row.absence.clone()),
                ..Self::default()
            },
        };
        let grades = Some(Grades::of(row, set.tests.iter().map(|test| &test.name)));
        Self {
            solution: row.name.clone(),
            verdict: row.verdict(),
            grades,
            ..details
        }
    }

    /// The input, which may be huge, is only in its file.
    fn of_slowest(slowest: &Slowest) -> Self {
        let (finding, judgement) = (&slowest.finding, &slowest.finding.trial.judgement);
        let points = slowest.curve.0.iter().map(|point| CurvePoint {
            size: point.size,
            label: point.label.clone(),
            cpu_ms: point.cpu.as_millis(),
            stopped: point.is_stopped,
        });
        Self {
            seed: finding.recipe().map(|recipe| recipe.seed),
            replay: slowest.replay.clone(),
            message: Some(judgement.message.clone()).filter(|it| !it.is_empty()),
            saved: finding
                .saved
                .as_ref()
                .map(|path| path.display().to_string()),
            times: Some(Times {
                cpu_ms: judgement.run.cpu.as_millis(),
                limit_ms: slowest.limit.as_millis(),
                strategy: finding.recipe().and_then(|recipe| recipe.strategy.clone()),
                origin: slowest.description.clone(),
                curve: points.collect(),
                growth: slowest.curve.growth(),
            }),
            ..Self::default()
        }
    }

    fn of_compile_error(error: &CompileError) -> Self {
        Self {
            message: Some(error.message.clone()),
            hint: error.hint.clone(),
            ..Self::default()
        }
    }

    fn of_trial(
        Trial {
            input,
            answer,
            judgement,
        }: &Trial,
    ) -> Self {
        let transcript = judgement.transcript.as_deref().map(fitted);
        let (transcript, mut truncated) = match transcript {
            Some((text, is_cut)) => (Some(text), is_cut),
            None => (None, false),
        };
        let mut cut = |bytes: &[u8]| {
            let mut text =
                String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_OUTPUT + 4)]).into_owned();
            truncated |= text.len() > LONGEST_OUTPUT;
            text.truncate(text.floor_char_boundary(LONGEST_OUTPUT));
            text
        };
        Self {
            input: Some(input.clone()),
            expected: answer.as_deref().map(&mut cut),
            actual: Some(cut(&judgement.run.output)),
            transcript,
            stderr: Some(String::from_utf8_lossy(&judgement.run.stderr_tail).into_owned()),
            truncated,
            message: Some(judgement.message.clone()),
            hint: judgement.hint.clone(),
            case: judgement.culprit.as_ref().map(|it| it.number),
            ..Self::default()
        }
    }
}

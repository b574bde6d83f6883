//! The page that `--report` writes. It needs no other file and runs no script.

mod class;

use std::path::Path;

use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use super::{Extent, words};
use crate::files::{self, excerpt};
use crate::grade::{self, Row};
use crate::judge::Trial;
use crate::jury::Jury;
use crate::package::Review;
use crate::search::{Fate, Report, Session};
use crate::testset::{Test, TestSet};
use crate::units::{self, MIB, counted};
use crate::verdict::Verdict;
pub use class::{write_feedback, write_marks};

/// How a page is known for Whittle's own.
pub const MARK: &str = r#"<meta name="generator" content="Whittle">"#;

/// Beyond this many tests, the rest get no picture.
const MOST_PICTURES: usize = 100;

/// The template escapes every text but the pictures, which problems draw.
#[derive(Default, Serialize)]
pub struct Page {
    title: String,
    subtitle: String,
    /// A value, and what it is.
    figures: Vec<(String, &'static str)>,
    warnings: Vec<String>,
    /// Whether the cases are a contest's tests, and not what a search found.
    scored: bool,
    /// Headings over the matrix, each with the number of tests that it spans.
    bands: Vec<(String, usize)>,
    rows: Vec<MatrixRow>,
    topics: Vec<Topic>,
    cases: Vec<Case>,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct MatrixRow {
    name: String,
    verdict: String,
    score: String,
    time: String,
    /// Of the time limit, up to 100.
    percent: u128,
    memory: String,
    /// Each test's verdict, and its tooltip.
    cells: Vec<(Verdict, String)>,
}

#[derive(Serialize)]
struct Topic {
    name: &'static str,
    reached: usize,
    goals: Vec<(String, usize)>,
}

#[derive(Default, Serialize)]
struct Case {
    name: String,
    sample: bool,
    size: String,
    origin: String,
    picture: Option<String>,
    input: String,
    answer: Option<String>,
}

#[derive(Serialize)]
struct Failure {
    solution: String,
    verdict: Verdict,
    place: String,
    remarks: Vec<String>,
    explanation: Option<String>,
    picture: Option<String>,
    /// A heading, and the text under it.
    texts: Vec<(&'static str, String)>,
    replay: Option<String>,
}

impl Page {
    fn new(jury: &Jury, subtitle: &str) -> Self {
        let limits = jury.setup.limits;
        Self {
            title: jury.setup.name.clone(),
            subtitle: subtitle.into(),
            figures: vec![
                (units::seconds(limits.time), "time limit"),
                (format!("{} MiB", limits.memory / MIB), "memory limit"),
            ],
            ..Self::default()
        }
    }

    /// A contest's tests, with what they cover and how programs fared. `origins` may be empty.
    pub fn of_tests(
        jury: &Jury,
        subtitle: &str,
        set: &TestSet,
        rows: &[Row],
        origins: &[String],
    ) -> Result<Self> {
        let mut page = Self::new(jury, subtitle);
        let review = Review::of(jury, set)?;
        let topic = |goals: &[whittle_generators::Coverage]| Topic {
            name: goals[0].topic,
            reached: goals.iter().filter(|goal| goal.hits > 0).count(),
            goals: goals
                .iter()
                .map(|goal| (goal.label.clone(), goal.hits))
                .collect(),
        };
        page.topics = review.topics().map(topic).collect();
        page.warnings = review.warnings;
        page.scored = true;
        page.bands = bands(set);
        page.figures
            .insert(0, (set.tests.len().to_string(), "tests"));
        page.figures.insert(1, (points(set.max_score()), "points"));
        for (index, test) in set.tests.iter().enumerate() {
            let input = test.input()?;
            let valid = jury
                .problem()
                .and_then(|_| jury.validator.tidy(&test.name, &input).ok());
            let drawn = valid.as_deref().filter(|_| index < MOST_PICTURES);
            page.cases.push(Case {
                name: test.name.clone(),
                sample: test.sample,
                size: valid.as_ref().map_or_else(
                    || counted(input.len() as u64, "byte"),
                    |it| jury.setup.measure(it).label,
                ),
                origin: origins.get(index).cloned().unwrap_or_default(),
                picture: drawn.and_then(|input| jury.problem()?.picture(input)),
                input: beginning(&input, 30),
                answer: test.answer()?.map(|answer| beginning(&answer, 4)),
            });
        }
        page.add_rows(jury, set, rows);
        Ok(page)
    }

    /// Like [`Page::of_tests`], with each program's first failure.
    pub fn of_grades(jury: &Jury, set: &TestSet, rows: &[Row]) -> Result<Self> {
        let subtitle = format!("{} judged", counted(rows.len() as u64, "program"));
        let mut page = Self::of_tests(jury, &subtitle, set, rows, &[])?;
        for row in rows {
            if let Some(failure) = &row.first_failure {
                let place = format!("test {}", set.tests[failure.test].name);
                page.add_failure(jury, &row.name, &place, &failure.trial(), None);
            }
            page.add_warnings(row.absence.iter().map(|it| format!("{}: {it}", row.name)));
            let error = row
                .compile_error
                .iter()
                .map(|it| excerpt::tail(it.to_string().as_bytes(), 5));
            page.add_warnings(error.map(|error| format!("{} does not compile: {error}", row.name)));
        }
        Ok(page)
    }

    /// A search's failures, and how every program fares on each of them.
    pub fn of_search(session: &Session, reports: &[Report], extent: &Extent) -> Result<Self> {
        let jury = &session.jury;
        let mut page = Self::new(jury, &format!("Searched {}", extent.statement));
        let mut found = Vec::new();
        for Report { name, fate } in reports {
            if let Fate::Failed { finding, replay } = fate {
                let (trial, place) = (&finding.trial, finding.origin.to_string());
                page.add_failure(jury, name, &place, trial, replay.as_deref());
                let flaky = || format!("{name} does not fail its input every time");
                page.add_warnings(finding.flaky.then(flaky));
                found.push(Test::new(
                    place,
                    trial.input.clone().into(),
                    trial.answer.clone(),
                ));
            }
        }
        let set = TestSet::sharing_points(found);
        let rows = grade::grade(jury, &session.entries, &set, session.shrinking.jobs)?;
        let case = |name: &String| Case {
            name: name.clone(),
            ..Case::default()
        };
        page.cases
            .extend(set.tests.iter().map(|test| case(&test.name)));
        page.add_rows(jury, &set, &rows);
        Ok(page)
    }

    /// `place` completes "on ...".
    fn add_failure(
        &mut self,
        jury: &Jury,
        solution: &str,
        place: &str,
        trial: &Trial,
        replay: Option<&str>,
    ) {
        const LINES: usize = 60;
        let Trial {
            input,
            answer,
            judgement,
        } = trial;
        let output = &judgement.run.output;
        let problem = jury.problem();
        let explanation = problem
            .filter(|_| judgement.verdict == Verdict::WrongAnswer)
            .and_then(|problem| problem.explain_failure(input, &String::from_utf8_lossy(output)));
        let remarks = [Some(judgement.message.clone()), judgement.hint.clone()];
        let mut texts = vec![("Input", beginning(input.as_bytes(), LINES))];
        if let Some(transcript) = &judgement.transcript {
            let room = crate::program::Room {
                head: LINES / 4,
                tail: LINES,
                turn: LINES / 4,
            };
            texts.push(("Conversation", transcript.abridged(room).to_string()));
        } else {
            let answer = answer.as_ref();
            texts.extend(answer.map(|answer| ("Expected", beginning(answer, LINES))));
            texts.push(("Got", beginning(output, LINES)));
        }

        let stderr = excerpt::tail(&judgement.run.stderr_tail, 20);
        texts.extend((!stderr.is_empty()).then_some(("Stderr", stderr)));
        self.failures.push(Failure {
            solution: solution.to_owned(),
            verdict: judgement.verdict,
            place: format!("on {place}"),
            remarks: remarks.into_iter().flatten().collect(),
            picture: problem.and_then(|problem| problem.picture(input)),
            explanation,
            texts,
            replay: replay.map(Into::into),
        });
    }

    pub fn add_warnings(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.extend(warnings);
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let mut environment = Environment::new();
        environment.add_template("report.css", include_str!("report.css"))?;
        environment.add_template("report.html", include_str!("report.html"))?;
        let html = environment
            .get_template("report.html")?
            .render(Serde(self))?;
        files::write(path, html.as_bytes())
    }

    fn add_rows(&mut self, jury: &Jury, set: &TestSet, rows: &[Row]) {
        let memory = |kib: u64| format!("{:.1} MiB", kib as f64 / 1024.0);
        let folder = shared_folder(rows);
        for row in rows {
            let cells = row.cells.iter().zip(&set.tests).map(|(cell, test)| {
                let usage = format!("{} ms, {}", cell.cpu.as_millis(), memory(cell.memory_kib));
                (
                    cell.verdict,
                    format!("{}: {}, {usage}", test.name, cell.verdict.in_words()),
                )
            });
            let slowest = row.peaks().map(|(cpu, _)| cpu).unwrap_or_default();
            self.rows.push(MatrixRow {
                name: row.name[folder.len()..].to_owned(),
                verdict: row
                    .verdict()
                    .map_or_else(|| words::status(row), |verdict| verdict.to_string()),
                score: row.earned().map(points).unwrap_or_default(),
                time: format!("{} ms", slowest.as_millis()),
                percent: (100 * slowest.as_micros() / jury.setup.limits.time.as_micros().max(1))
                    .min(100),
                memory: row.peaks().map(|(_, kib)| memory(kib)).unwrap_or_default(),
                cells: cells.collect(),
            });
        }
    }
}

/// The folder that every program is in, which says nothing in a table.
fn shared_folder(rows: &[Row]) -> &str {
    let first = rows.first().map_or("", |row| row.name.as_str());
    let folder = &first[..first.rfind('/').map_or(0, |slash| slash + 1)];
    let is_shared = rows.iter().all(|row| row.name.starts_with(folder));
    if is_shared { folder } else { "" }
}

/// Each test stands under the first group that it counts in, unless every test is scored alone.
fn bands(set: &TestSet) -> Vec<(String, usize)> {
    let groups = set.groups();
    if groups.len() == 1 || groups.iter().all(|group| group.tests.len() == 1) {
        return Vec::new();
    }
    let heading = |test| {
        let group = groups.iter().find(|group| group.tests.contains(&test));
        group.map_or(String::new(), |group| {
            format!("{} ({})", group.name, points(group.points))
        })
    };
    let headings: Vec<_> = (0..set.tests.len()).map(heading).collect();
    headings
        .chunk_by(PartialEq::eq)
        .map(|run| (run[0].clone(), run.len()))
        .collect()
}

fn points(score: f64) -> String {
    units::hundredths(score).to_string()
}

/// The first lines of a text, each cut to length, with nothing left invisible.
fn beginning(text: &[u8], count: usize) -> String {
    const WIDTH: usize = 160;
    let window = excerpt::window(text, count, None);
    let lines = window.lines.iter();
    let mut shown = Vec::from_iter(lines.map(|(line, _)| excerpt::around(line, 0, WIDTH).text));
    match window.after {
        0 => {}
        more => shown.push(format!("... {}", counted(more as u64, "more line"))),
    }
    shown.join("\n")
}

//! Looks for the input on which a program is slowest.
//!
//! A [`survey`] tries every shape of input that is known, at a reduced size, and the slowest of
//! them at full size. Then [`climb`]s edit small inputs towards more work, and what they reach is
//! scaled up. The [`stopwatch`] makes every run, and alone decides that one is over the limit.

mod climb;
mod curve;
mod shape;
mod stopwatch;
mod survey;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Finding, Session};
use crate::event::Concern;
use crate::files;
use crate::judge::{Readiness, Solution, Trial};
use crate::jury::{Jury, JuryError};
use crate::program::CompileError;
use crate::verdict::Verdict;
use climb::Climbs;
pub use curve::{Curve, Point};
use shape::Maker;
use stopwatch::{Specimen, Stopwatch};
use survey::Survey;

/// The part of the time that the known shapes may take before anything else has a turn.
const SURVEY_SHARE: f64 = 0.6;
/// The part that is kept for the last, cold runs.
const CLOSING_SHARE: f64 = 0.07;

#[derive(Clone)]
pub struct Request {
    pub seed: u64,
    /// In place of the problem's largest.
    pub size: Option<u64>,
    pub subtask: Option<String>,
    /// For all the programs together.
    pub time: Duration,
    pub jobs: usize,
    /// Where inputs are saved.
    pub folder: PathBuf,
}

pub struct Report {
    pub name: String,
    pub outcome: Result<Box<Slowest>, CompileError>,
}

/// The slowest input that was found for one program.
pub struct Slowest {
    /// Its trial is a cold run.
    pub finding: Finding,
    /// `TimeLimit` or `Accepted`; or how it failed, if it finished on no input at all.
    pub verdict: Verdict,
    /// Completes "Slowest on ...".
    pub description: String,
    /// What the program's language gets.
    pub limit: Duration,
    pub curve: Curve,
    pub replay: Option<String>,
    pub runs: u64,
    pub elapsed: Duration,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        (self.outcome.as_ref()).map_or(Verdict::CompileError, |slowest| slowest.verdict)
    }
}

/// The programs take turns, each with an equal part of the time that is left.
/// An error ends the search, and comes with the reports that were ready.
pub fn search(session: &Session, request: &Request) -> (Vec<Report>, Option<anyhow::Error>) {
    let (started, mut reports) = (Instant::now(), Vec::new());
    let mut waiting = session.solutions().len() as u32;
    for entry in &session.entries {
        let outcome = match &entry.readiness {
            Readiness::Trouble(_) => continue,
            Readiness::DidNotCompile(error) => Err(error.clone()),
            Readiness::Ready(solution) => {
                let left = request.time.saturating_sub(started.elapsed());
                let time = (left / waiting).max(request.time / 4 / session.entries.len() as u32);
                waiting -= 1;
                let request = Request {
                    time,
                    ..request.clone()
                };
                match search_one(session, &entry.name, solution, &request) {
                    Ok(slowest) => Ok(Box::new(slowest)),
                    Err(error) => return (reports, Some(error)),
                }
            }
        };
        let name = entry.name.clone();
        reports.push(Report { name, outcome });
    }
    (reports, None)
}

fn search_one(
    session: &Session,
    name: &str,
    solution: &Solution,
    request: &Request,
) -> Result<Slowest> {
    let (jury, started) = (&session.jury, Instant::now());
    let maker = Maker::new(jury, request)?;
    let deadline = started + request.time.mul_f64(1.0 - CLOSING_SHARE);
    let mut stopwatch = Stopwatch::new(&maker, solution, deadline);
    let mut survey = Survey::new(&maker, solution)?;
    let mut climbs = Climbs::new(&maker, solution);
    while stopwatch.goes_on() {
        let is_early = started.elapsed() < request.time.mul_f64(SURVEY_SHARE);
        let turn = Instant::now();
        survey.step(&mut stopwatch)?;
        if !is_early || !survey.has_known_shapes() {
            climbs.step(&mut stopwatch, &mut survey, turn.elapsed())?;
        }
    }
    let (specimen, verdict) = stopwatch.conclude()?.ok_or_else(|| {
        JuryError("no large input was valid; say more of the validator's rules in the spec".into())
    })?;
    let curve = Curve::of(&stopwatch, &specimen)?;
    warn_of_doubts(session, name, &stopwatch, verdict, &request.folder);
    let Specimen { shape, size, trial } = specimen;
    let mut finding = Finding::new(shape.origin(&maker, size), None, trial);
    let mut replay = None;
    if verdict == Verdict::Accepted {
        finding.saved = keep(jury, &request.folder, &finding.trial);
    } else {
        session.save(name, &mut finding);
        replay = session.replay_command(name, &finding, finding.saved.as_deref());
    }
    Ok(Slowest {
        finding,
        verdict,
        description: shape.description(&maker),
        limit: stopwatch.limit(),
        curve,
        replay,
        runs: stopwatch.runs,
        elapsed: started.elapsed(),
    })
}

/// Refuses, before anything is built, a problem that has no inputs to time.
pub fn check(jury: &Jury) -> Result<()> {
    let setup = &jury.setup;
    ensure!(setup.can_generate(), setup.lack_of_inputs());
    if setup.problem.is_none() {
        jury.events.note(
            "with no format known, only the generator's seeds can be tried; describe the format with \
             --spec 'n: 1..2e5; a[n]: 1..1e9' to try hostile inputs too",
        );
    }
    if let Some(drafted) = setup.drafted.as_ref().filter(|_| setup.guesses_inputs()) {
        let doubt = match drafted.is_from_samples() {
            true => {
                "sizes go no higher than in the samples; give the statement or a spec as PROBLEM"
            }
            false => "the format is a guess: check the slowest input against the statement",
        };
        jury.events.warn(Concern::Draft, doubt);
    }
    Ok(())
}

fn warn_of_doubts(
    session: &Session,
    name: &str,
    stopwatch: &Stopwatch,
    verdict: Verdict,
    folder: &Path,
) {
    let events = &session.jury.events;
    if stopwatch.solution.never_took_its_input() {
        events.warn(Concern::Input, format!("{name} never read its input"));
    }
    if stopwatch.was_starved {
        let text = format!(
            "the machine was too busy to let {name} finish some runs; they were not counted"
        );
        events.warn(Concern::Skipped, text);
    }
    if let Some(failure) = stopwatch
        .failure
        .as_ref()
        .filter(|_| verdict == Verdict::Accepted)
    {
        let judgement = &failure.trial.judgement;
        let saved = keep(&session.jury, folder, &failure.trial);
        events.warn(
            Concern::Failure,
            format!(
                "{name} gets {} on {}, so its time there says little: {}{}",
                judgement.verdict,
                failure.shape.description(stopwatch.maker),
                judgement.message,
                saved.map_or(String::new(), |path| format!(
                    ". Saved as {}",
                    path.display()
                )),
            ),
        );
    }
}

/// Apart from the failures, which every later `stress` would run first.
fn keep(jury: &Jury, folder: &Path, trial: &Trial) -> Option<PathBuf> {
    let bytes = trial.input.as_bytes();
    let name = format!("{}-{}.in", jury.setup.key, &files::hash(bytes)[..10]);
    let path = folder.join("slowest").join(name);
    let unsaved = |error: &anyhow::Error| {
        jury.events
            .note(format!("the input is not saved: {error:#}; try --save DIR"));
    };
    files::write(&path, bytes)
        .inspect_err(unsaved)
        .ok()
        .map(|()| path)
}

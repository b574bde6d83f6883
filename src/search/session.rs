//! What `stress`, `replay` and `shrink` share: the programs that were built, and the shrinking
//! and saving of whatever they failed.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::audit::audit;
use super::saved::{self, SavedFailures};
use super::stress::{Peak, Search, Tally, locked};
use super::{Finding, Invocation, Origin, claim, draft_from_generator, shrink};
use crate::event::{Concern, Note, Severity};
use crate::judge::{Entry, Readiness, Solution, Trial, find_culprit};
use crate::jury::{Attempt, Depth, Jury};
use crate::problem::Example;
use crate::program::CompileError;
use crate::units;
use crate::verdict::Verdict;

pub struct Session {
    pub jury: Jury,
    pub entries: Vec<Entry>,
    pub saved: SavedFailures,
    pub shrinking: shrink::Options,
    pub invocation: Invocation,
    /// Whether a seed can be trusted to give its input again.
    pub is_repeatable: bool,
}

/// How one program fared.
pub struct Report {
    pub name: String,
    pub fate: Fate,
}

pub enum Fate {
    /// With the most that it used, if that is known.
    Passed(Option<Peak>),
    /// It had not failed when an error ended the search.
    Undecided,
    DidNotCompile(CompileError),
    Failed {
        finding: Box<Finding>,
        replay: Option<String>,
    },
}

impl Fate {
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Passed(_) => Some(Verdict::Accepted),
            Self::Undecided => None,
            Self::DidNotCompile(_) => Some(Verdict::CompileError),
            Self::Failed { finding, .. } => Some(finding.trial.verdict()),
        }
    }
}

impl Session {
    /// The programs that compiled.
    pub fn solutions(&self) -> Vec<&Solution> {
        self.entries.iter().filter_map(Entry::ready).collect()
    }

    /// A search of one input, started cold. `known` is its answer, for want of the reference's.
    pub fn try_one(&self, origin: Origin, input: &str, known: Option<&[u8]>) -> Result<Search> {
        let started = Instant::now();
        let mut search = Search::default();
        for solution in self.solutions() {
            let trial = Trial::cold(&self.jury, solution, input, None, known)?;
            search.tally = Tally {
                cases: 1,
                elapsed: started.elapsed(),
                ..Tally::default()
            };
            let has_failed = !trial.judgement.passed();
            let mut finding = has_failed.then(|| Finding::new(origin.clone(), None, trial));
            if let (Some(finding), Origin::File(_)) = (&mut finding, &origin) {
                self.single_out_the_test(solution, finding, known)?;
            }
            search.findings.push(finding);
        }
        Ok(search)
    }

    /// With no reference to shrink by, or one too slow for the file, its answers still cut it
    /// down to the failing test.
    fn single_out_the_test(
        &self,
        solution: &Solution,
        finding: &mut Finding,
        known: Option<&[u8]>,
    ) -> Result<()> {
        let Some((culprit, mut fewest)) = find_culprit(&self.jury, solution, &finding.trial)?
        else {
            return Ok(());
        };
        finding.test_number = Some((culprit.number, culprit.count));
        if self.shrinking.time.is_some()
            && known.is_some()
            && known == finding.trial.answer.as_deref()
        {
            fewest.judgement.culprit = Some(Box::new(culprit));
            finding.trial = fewest;
        }
        Ok(())
    }

    /// Shrinks and saves the findings, which are those of [`Session::solutions`].
    /// They are saved even when an error or Ctrl-C cuts the work short.
    pub fn settle(&mut self, search: &mut Search) -> Vec<Report> {
        if search.error.is_none() {
            let ready = self
                .entries
                .iter()
                .filter_map(|it| Some((it.name.as_str(), it.ready()?)));
            let passed = ready
                .zip(&search.findings)
                .filter(|(_, finding)| finding.is_none());
            let passed: Vec<_> = passed.map(|(solution, _)| solution).collect();
            search.error = claim::examine(&self.jury, &passed, &search.tally).err();
        }
        if search.error.is_none() {
            self.guess_the_generators_format(&search.findings);
        }
        let is_cut_short = search.error.is_some();
        let mut findings = std::mem::take(&mut search.findings).into_iter();
        let mut places = 0..;
        let mut reports = Vec::new();
        for Entry { name, readiness } in &self.entries {
            let fate = match readiness {
                Readiness::DidNotCompile(error) => Fate::DidNotCompile(error.clone()),
                Readiness::Trouble(_) => Fate::Undecided,
                Readiness::Ready(solution) => match (findings.next().flatten(), places.next()) {
                    (None, _) if is_cut_short => Fate::Undecided,
                    (None, place) => Fate::Passed(place.and_then(|place| search.peak(place))),
                    (Some(mut finding), _) => {
                        finding.enter_its_stage(&mut self.jury);
                        self.fate_of(name, solution, finding, &mut search.error)
                    }
                },
            };
            reports.push(Report {
                name: name.clone(),
                fate,
            });
        }
        reports
    }

    /// Warns of each program that passed with its answers unchecked, and disagrees with itself.
    pub fn audit(&self, search: &Search) -> Result<()> {
        let specimens = locked(&search.memory.specimens);
        let inputs = specimens.shortest_first();
        let ready = (self.entries.iter()).filter_map(|it| Some((&it.name, it.ready()?)));
        for ((name, solution), finding) in ready.zip(&search.findings) {
            if finding.is_some() || inputs.is_empty() {
                continue;
            }
            let Some(found) = audit(&self.jury, solution.built(), &inputs, self.shrinking.jobs)?
            else {
                continue;
            };
            let place = match self.saved.keep_as_doubtful(&found.input) {
                Ok(path) => path.display().to_string(),
                Err(_) => "an input that could not be saved".into(),
            };
            let size = self.jury.setup.measure(&found.input).label;
            let text = format!("on {place} ({size}), {name} {}", found.what);
            self.jury.events.warn(Concern::Unstable, text);
        }
        Ok(())
    }

    /// Only once there is something to shrink, so that it costs a passing run nothing.
    fn guess_the_generators_format(&mut self, findings: &[Option<Finding>]) {
        let inputs: Vec<_> = findings
            .iter()
            .flatten()
            .map(|it| it.trial.input.as_str())
            .collect();
        let setup = &self.jury.setup;
        if setup.problem.is_some()
            || setup.generators.is_empty()
            || self.shrinking.time.is_none()
            || inputs.is_empty()
        {
            return;
        }
        match draft_from_generator(&self.jury, &inputs, self.shrinking.jobs) {
            Ok(drafted) => self.jury.setup.drafted = Some(drafted),
            Err(error) => self.jury.events.note(format!("{error:#}")),
        }
    }

    fn fate_of(
        &self,
        name: &str,
        solution: &Solution,
        mut finding: Finding,
        error: &mut Option<anyhow::Error>,
    ) -> Fate {
        if error.is_none() {
            *error = shrink::shrink(&self.jury, solution, &mut finding, &self.shrinking).err();
        }
        if error.is_none()
            && let Err(doubt) = self.vouch_for(&finding)
        {
            *error = Some(doubt);
            return Fate::Undecided;
        }
        if error.is_none() {
            *error = self.time_the_reference(&mut finding.trial).err();
        }
        solution.locate_crash(&mut finding.trial);
        self.name_assumptions(&mut finding);
        self.save(name, &mut finding);
        Fate::Failed {
            replay: self.replay_command(name, &finding, finding.saved.as_deref()),
            finding: Box::new(finding),
        }
    }

    fn name_assumptions(&self, finding: &mut Finding) {
        let setup = &self.jury.setup;
        let (Some(guesswork), Some(drafted)) = (&mut finding.guesswork, &setup.drafted) else {
            return;
        };
        // What the generator or the user gave is no guess.
        let is_given = !setup.guesses_inputs() || matches!(finding.origin, Origin::File(_));
        if is_given && finding.trial.input == finding.original {
            guesswork.assumes = drafted.cautions.clone();
            return;
        }
        guesswork.assumes = drafted.assumes(&finding.trial.input);
        if guesswork.assumes.is_empty() && setup.guesses_inputs() && drafted.is_from_samples() {
            self.jury.events.warn(
                Concern::Draft,
                "the failing input keeps every rule that was seen in the samples, but assumes that \
                 the statement promises nothing more; check it against the statement",
            );
        }
    }

    /// Asked only after shrinking, which may bring the input within a brute force's reach.
    fn vouch_for(&self, finding: &Finding) -> Result<()> {
        // A search has already skipped what is beyond the reference.
        if finding.after.is_some()
            || finding.trial.verdict() != Verdict::WrongAnswer
            || self.is_a_sample(finding)
        {
            return Ok(());
        }
        let subtask = self.shrinking.subtask.as_deref();
        Depth::new(&self.jury, subtask).vouch_for_answer(&finding.trial.input)
    }

    fn is_a_sample(&self, finding: &Finding) -> bool {
        let has_answer =
            |it: &Example| it.sample.input == finding.trial.input && it.sample.output.is_some();
        self.jury.setup.examples.iter().any(has_answer)
    }

    /// A timeout that the reference shares may say more of the limit than of the solution.
    fn time_the_reference(&self, trial: &mut Trial) -> Result<()> {
        let (reference, limit) = (&self.jury.reference, self.jury.setup.limits.time);
        if trial.verdict() != Verdict::TimeLimit || reference.time_limit().is_none() {
            return Ok(());
        }
        match Depth::new(&self.jury, None)
            .ask(&trial.input, Attempt::COLD.within(Some(limit)))?
            .given()
        {
            Some(answer) => trial.answer = answer,
            None => {
                let text = format!(
                    "the reference is as slow: it also needs more than {} on this input. Unless it \
                     is a brute force, the limit may be too tight here; see --time-limit",
                    units::seconds(limit)
                );
                self.jury.events.warn(Concern::Reference, &text);
                let hints = trial.judgement.hint.take().into_iter().chain([text]);
                trial.judgement.hint = Some(Vec::from_iter(hints).join("\n"));
            }
        }
        Ok(())
    }

    /// A disk that is full must not cost the user the report.
    pub(super) fn save(&self, name: &str, finding: &mut Finding) {
        let path = self.saved.path_for(finding);
        let replay = self.replay_command(name, finding, Some(&path));
        let saved = saved::save(&path, finding, name, &replay.unwrap_or_default());
        match saved.and_then(|()| self.saved.keep_as_last(&finding.trial.input)) {
            Ok(()) => {
                if let Some(guesswork) = &mut finding.guesswork {
                    guesswork.saved = Some(path.with_extension("spec"));
                }
                finding.saved = Some(path);
            }
            Err(error) => self.jury.events.tell(Note {
                severity: Severity::Error,
                text: format!("the failure is not saved: {error:#}; try --save DIR"),
            }),
        }
    }

    pub(super) fn replay_command(
        &self,
        name: &str,
        finding: &Finding,
        saved: Option<&Path>,
    ) -> Option<String> {
        let recipe = finding.recipe().filter(|_| self.is_repeatable);
        let guessed = match (recipe, &finding.stage, &finding.guesswork) {
            _ if !self.jury.setup.guesses_inputs() => None,
            (Some(_), Some(stage), _) => Some(stage.spec.as_str()),
            (.., guesswork) => guesswork.as_ref().map(|it| it.spec.as_str()),
        };
        let is_package = self.jury.setup.tests.is_some();
        self.invocation
            .replay(guessed, is_package, name, recipe, saved)
    }
}

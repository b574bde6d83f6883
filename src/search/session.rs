//! What `stress`, `replay` and `shrink` share: the programs that were built, and the shrinking
//! and saving of whatever they failed.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::saved::{self, SavedFailures};
use super::stress::{Search, Tally};
use super::{Finding, Invocation, Origin, claim, shrink};
use crate::event::{Concern, Note, Severity};
use crate::judge::{Entry, Readiness, Solution, Trial};
use crate::jury::{Attempt, Depth, Jury};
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
    Passed,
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
            Self::Passed => Some(Verdict::Accepted),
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

    /// A search of one input, started cold.
    pub fn try_one(&self, origin: Origin, input: &str) -> Result<Search> {
        let started = Instant::now();
        let mut search = Search::default();
        for solution in self.solutions() {
            let trial = Trial::cold(&self.jury, solution, input, None)?;
            search.tally = Tally {
                cases: 1,
                elapsed: started.elapsed(),
                ..Tally::default()
            };
            let has_failed = !trial.judgement.passed();
            let finding = has_failed.then(|| Finding::new(origin.clone(), None, trial));
            search.findings.push(finding);
        }
        Ok(search)
    }

    /// Shrinks and saves the findings, which are those of [`Session::solutions`].
    /// They are saved even when an error or Ctrl-C cuts the work short.
    pub fn settle(&self, search: &mut Search) -> Vec<Report> {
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
        let is_cut_short = search.error.is_some();
        let mut findings = std::mem::take(&mut search.findings).into_iter();
        let report = |Entry { name, readiness }: &Entry| Report {
            name: name.clone(),
            fate: match readiness {
                Readiness::DidNotCompile(error) => Fate::DidNotCompile(error.clone()),
                Readiness::Trouble(_) => Fate::Undecided,
                Readiness::Ready(solution) => match findings.next().flatten() {
                    None if is_cut_short => Fate::Undecided,
                    None => Fate::Passed,
                    Some(finding) => self.fate_of(name, solution, finding, &mut search.error),
                },
            },
        };
        self.entries.iter().map(report).collect()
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
        self.save(name, &mut finding);
        Fate::Failed {
            replay: self.replay_command(name, &finding, finding.saved.as_deref()),
            finding: Box::new(finding),
        }
    }

    /// Asked only after shrinking, which may bring the input within a brute force's reach.
    fn vouch_for(&self, finding: &Finding) -> Result<()> {
        // A search has already skipped what is beyond the reference.
        if finding.after.is_some() || finding.trial.verdict() != Verdict::WrongAnswer {
            return Ok(());
        }
        let subtask = self.shrinking.subtask.as_deref();
        Depth::new(&self.jury, subtask).vouch_for_answer(&finding.trial.input)
    }

    /// A timeout that the reference shares may say more of the limit than of the solution.
    fn time_the_reference(&self, trial: &mut Trial) -> Result<()> {
        let (reference, limit) = (&self.jury.reference, self.jury.setup.limits.time);
        if trial.verdict() != Verdict::TimeLimit || reference.time_limit().is_none() {
            return Ok(());
        }
        match reference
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
    fn save(&self, name: &str, finding: &mut Finding) {
        let path = self.saved.path_for(finding);
        let replay = self.replay_command(name, finding, Some(&path));
        match saved::save(&path, finding, name, &replay.unwrap_or_default()) {
            Ok(()) => finding.saved = Some(path),
            Err(error) => self.jury.events.tell(Note {
                severity: Severity::Error,
                text: format!("the failure is not saved: {error:#}; try --save DIR"),
            }),
        }
    }

    fn replay_command(
        &self,
        name: &str,
        finding: &Finding,
        saved: Option<&Path>,
    ) -> Option<String> {
        let recipe = finding.recipe().filter(|_| self.is_repeatable);
        self.invocation.replay(name, recipe, saved)
    }
}

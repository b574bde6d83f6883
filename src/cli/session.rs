//! What `stress`, `replay` and `shrink` share: build the programs, then shrink,
//! save and report whatever they failed.

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result};

use super::console::Console;
use super::options::{self, FailureArgs, ProblemArgs, flag_words};
use super::{Outcome, json, render};
use crate::built::CompileError;
use crate::finding::Finding;
use crate::grade;
use crate::html::Page;
use crate::judge::{self, Entry, Solution, Verdict};
use crate::jury::Jury;
use crate::saved::{self, SavedFailures};
use crate::shrink;
use crate::stress::Search;
use crate::testset::{Test, TestSet};

pub struct Session<'a> {
    pub jury: Jury,
    pub saved: SavedFailures,
    /// Whether a seed can be trusted to give its input again.
    pub is_repeatable: bool,
    programs: Vec<(String, Result<Solution, CompileError>)>,
    shrink_time: Option<Duration>,
    problem: &'a ProblemArgs,
    failures: &'a FailureArgs,
    console: &'a Console,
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

impl<'a> Session<'a> {
    pub fn open(
        jury: Jury,
        programs: &[String],
        problem: &'a ProblemArgs,
        failures: &'a FailureArgs,
        console: &'a Console,
    ) -> Result<Self> {
        let programs: Vec<_> = programs
            .iter()
            .map(|name| options::program(name))
            .collect::<Result<_>>()?;
        if !jury.can_check() {
            console
                .note("with no --ref, answers are not checked: only crashes and limits can fail");
        }
        let entries = judge::enter(&jury, &programs, &problem.build_options()?, problem.jobs())?;
        let programs = entries
            .into_iter()
            .map(|entry| Ok((entry.name, entry.solution?)));
        Ok(Self {
            programs: programs.collect::<Result<_>>()?,
            saved: SavedFailures::new(&failures.save, &jury),
            jury,
            is_repeatable: true,
            shrink_time: Some(failures.shrink_time),
            problem,
            failures,
            console,
        })
    }

    pub fn shrinking(mut self, wanted: bool) -> Self {
        self.shrink_time = self.shrink_time.filter(|_| wanted);
        self
    }

    /// The programs that compiled.
    pub fn solutions(&self) -> Vec<&Solution> {
        self.programs
            .iter()
            .filter_map(|(_, built)| built.as_ref().ok())
            .collect()
    }

    /// Shrinks and saves the findings, which are those of [`Session::solutions`].
    /// They are saved even when an error or Ctrl-C cuts the work short.
    pub fn settle(&self, search: &mut Search) -> Vec<Report> {
        let options = shrink::Options {
            time: self.shrink_time,
            subtask: self.problem.subtask.clone(),
            jobs: self.problem.jobs(),
        };
        let is_cut_short = search.error.is_some();
        let mut findings = std::mem::take(&mut search.findings).into_iter();
        let mut fate_of = |name: &str, solution| match findings.next().flatten() {
            None if is_cut_short => Fate::Undecided,
            None => Fate::Passed,
            Some(mut finding) => {
                if search.error.is_none() {
                    search.error =
                        shrink::shrink(&self.jury, solution, &mut finding, &options).err();
                }
                if search.error.is_none()
                    && let Err(doubt) = self.vouch_for(&finding)
                {
                    search.error = Some(doubt);
                    return Fate::Undecided;
                }
                self.save(name, &mut finding);
                let replay = self.replay_command(name, &finding, finding.saved.as_deref());
                Fate::Failed {
                    finding: Box::new(finding),
                    replay,
                }
            }
        };
        let reports = self.programs.iter().map(|(name, built)| Report {
            name: name.clone(),
            fate: match built {
                Ok(solution) => fate_of(name, solution),
                Err(error) => Fate::DidNotCompile(error.clone()),
            },
        });
        reports.collect()
    }

    /// Asked only after shrinking, which may bring the input within a brute force's reach.
    fn vouch_for(&self, finding: &Finding) -> Result<()> {
        // A search has already skipped what is beyond the reference.
        if finding.after.is_some() || finding.trial.verdict() != Verdict::WrongAnswer {
            return Ok(());
        }
        let subtask = self.problem.subtask.as_deref();
        self.jury.vouch_for_answer(&finding.trial.input, subtask)
    }

    /// `coverage` says what a program that passed has passed.
    pub fn report(
        &self,
        reports: &[Report],
        search: Search,
        coverage: &Coverage,
    ) -> Result<Outcome> {
        let error: Option<&Error> = search.error.as_ref();
        if self.failures.json {
            json::of_search(
                &self.problem.problem,
                reports,
                &search.tally,
                coverage,
                error,
            )
            .print(self.console)?;
        } else if let Some(text) = render::reports(&self.jury, reports, &coverage.statement) {
            self.console.print(&text)?;
        }
        let all_passed = reports
            .iter()
            .all(|report| matches!(report.fate, Fate::Passed));
        search.error.map_or(Ok(Outcome::passed_if(all_passed)), Err)
    }

    /// For `--report`: the failures, and how every program fares on each of them.
    pub fn page(&mut self, reports: &[Report], coverage: &Coverage) -> Result<Page> {
        let mut page = Page::new(&self.jury, &format!("Searched {}", coverage.statement));
        let mut found = Vec::new();
        for Report { name, fate } in reports {
            if let Fate::Failed { finding, replay } = fate {
                let (trial, place) = (&finding.trial, finding.origin.to_string());
                page.add_failure(&self.jury, name, &place, trial, replay.as_deref());
                page.add_warnings(
                    finding
                        .flaky
                        .then(|| format!("{name} does not fail its input every time")),
                );
                found.push(Test::new(
                    place,
                    trial.input.clone().into(),
                    trial.answer.clone(),
                ));
            }
        }
        let entry = |(name, solution)| Entry {
            name,
            solution: Ok(solution),
        };
        let entries: Vec<_> = self.programs.drain(..).map(entry).collect();
        let set = TestSet::sharing_points(found);
        let rows = grade::grade(&self.jury, &entries, &set, self.problem.jobs())?;
        page.add_found(&self.jury, &set, &rows);
        Ok(page)
    }

    /// A disk that is full must not cost the user the report.
    fn save(&self, name: &str, finding: &mut Finding) {
        let path = self.saved.path_for(finding);
        let replay = self
            .replay_command(name, finding, Some(&path))
            .unwrap_or_default();
        match saved::save(&path, finding, name, &replay) {
            Ok(()) => finding.saved = Some(path),
            Err(error) => self.console.error(&format!(
                "the failure is not saved: {error:#}; try --save DIR"
            )),
        }
    }

    /// By seed where a seed will do, else by the saved input.
    fn replay_command(
        &self,
        name: &str,
        finding: &Finding,
        saved: Option<&Path>,
    ) -> Option<String> {
        let (command, case) = match finding.recipe().filter(|_| self.is_repeatable) {
            Some(recipe) => {
                let flags = flag_words([
                    ("--seed", Some(recipe.seed.to_string())),
                    ("--strategy", recipe.strategy.clone()),
                    ("--size", recipe.size.map(|size| size.to_string())),
                ]);
                ("replay", flags)
            }
            None => ("shrink", vec![saved?.display().to_string()]),
        };
        let mut words = ["whittle", command, &self.problem.problem, name]
            .map(String::from)
            .to_vec();
        words.extend(case.into_iter().chain(self.problem.flags()));
        words.extend(self.shrink_time.is_none().then(|| "--no-shrink".into()));
        Some(shell_words::join(words))
    }
}

/// What a search covered.
#[derive(Default)]
pub struct Coverage {
    /// Completes "Passed ...".
    pub statement: String,
    pub first_seed: Option<u64>,
    /// For an exhaustive run, whether it went through all its inputs.
    pub exhausted: Option<bool>,
}

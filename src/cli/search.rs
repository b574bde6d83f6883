//! What `stress`, `replay` and `shrink` share: from flags to a session, and back to an exit code.

use anyhow::Result;

use super::Outcome;
use super::console::Console;
use super::options::{self, FailureArgs, ProblemArgs};
use crate::event::Concern;
use crate::judge::{self, Readiness};
use crate::jury::Jury;
use crate::report::{Extent, json, text};
use crate::search::saved::SavedFailures;
use crate::search::stress::Search;
use crate::search::{Fate, Invocation, Report, Session, shrink};

impl FailureArgs {
    /// Builds the programs.
    pub fn session(
        &self,
        jury: Jury,
        programs: &[String],
        problem: &ProblemArgs,
    ) -> Result<Session> {
        let programs = programs.iter().map(|name| options::program(name));
        let programs: Vec<_> = programs.collect::<Result<_>>()?;
        if !jury.can_check() {
            jury.events.warn(
                Concern::Reference,
                "with no --ref, answers are not checked: only crashes and limits can fail",
            );
        }
        let mut entries = Vec::new();
        for entry in judge::enter(&jury, &programs, &problem.build_options()?, problem.jobs())? {
            match entry.readiness {
                Readiness::Trouble(error) => return Err(error),
                _ => entries.push(entry),
            }
        }
        let mut flags = problem.flags();
        flags.extend(self.no_shrink.then(|| "--no-shrink".into()));
        Ok(Session {
            saved: SavedFailures::new(&self.save, &jury),
            jury,
            entries,
            shrinking: shrink::Options {
                time: (!self.no_shrink).then_some(self.shrink_time),
                subtask: problem.subtask.clone(),
                jobs: problem.jobs(),
            },
            invocation: Invocation {
                problem: problem.problem.clone(),
                flags,
            },
            is_repeatable: true,
        })
    }

    pub fn report(
        &self,
        session: &Session,
        reports: &[Report],
        search: Search,
        extent: &Extent,
        console: &Console,
    ) -> Result<Outcome> {
        if self.json {
            let (problem, error) = (&session.invocation.problem, search.error.as_ref());
            console.json(json::of_search(
                problem,
                reports,
                &search.tally,
                extent,
                error,
            ))?;
        } else if let Some(text) = text::reports(&session.jury, reports, &extent.statement) {
            console.print(&text)?;
        }
        let all_passed = reports.iter().all(|it| matches!(it.fate, Fate::Passed));
        search.error.map_or(Ok(Outcome::passed_if(all_passed)), Err)
    }
}

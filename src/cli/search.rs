//! What `stress`, `replay` and `shrink` share: from flags to a session, and back to an exit code.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Outcome;
use super::console::Console;
use super::options::{self, FailureArgs, ProblemArgs};
use crate::event::Concern;
use crate::judge::{self, Readiness};
use crate::jury::Jury;
use crate::platform::shell;
use crate::problem::Examples;
use crate::program::Named;
use crate::report::{Extent, json, text};
use crate::search::saved::SavedFailures;
use crate::search::stress::Search;
use crate::search::{Fate, Invocation, Report, Session, shrink};

/// The samples of the problem that a program solves: in `folder`, or else those beside it
/// that have at most `largest` bytes.
pub fn examples_for(program: &str, folder: Option<&Path>, largest: u64) -> Result<Examples> {
    if let Some(folder) = folder {
        ensure!(folder.exists(), "there is no {}", folder.display());
        return Examples::at(folder);
    }
    let words = shell::split(program).unwrap_or_default();
    let files = [program]
        .into_iter()
        .chain(words.iter().rev().map(String::as_str))
        .map(Path::new);
    let file = files
        .into_iter()
        .find(|path| path.is_file())
        .unwrap_or(Path::new(""));
    match Examples::beside(file, largest)? {
        // An executable in a build folder has its samples where the user is.
        none if none.is_empty() => {
            Examples::beside(Path::new(file.file_name().unwrap_or_default()), largest)
        }
        examples => Ok(examples),
    }
}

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
        self.session_of(jury, &programs, problem)
    }

    pub fn session_of(
        &self,
        jury: Jury,
        programs: &[Named],
        problem: &ProblemArgs,
    ) -> Result<Session> {
        let mut entries = Vec::new();
        for entry in judge::enter(&jury, programs, &problem.build_options()?, problem.jobs())? {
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
                problem: Some(problem.problem.clone()).filter(|it| !it.is_empty()),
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
            let error = search.error.as_ref();
            console.json(json::of_search(
                session,
                reports,
                &search.tally,
                extent,
                error,
            ))?;
        } else if let Some(text) = text::reports(&session.jury, reports, &extent.statement) {
            console.print(&text)?;
        }
        let all_passed = reports.iter().all(|it| matches!(it.fate, Fate::Passed(_)));
        search.error.map_or(Ok(Outcome::passed_if(all_passed)), Err)
    }
}

pub fn warn_if_unchecked(jury: &Jury) {
    if !jury.can_check() {
        let text = "with no --ref, answers are not checked: only crashes and limits can fail";
        jury.events.warn(Concern::Reference, text);
    }
}

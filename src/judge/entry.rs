//! Building the programs that were handed in.

use anyhow::Result;

use super::Solution;
use crate::event::Progress;
use crate::jury::Jury;
use crate::parallel;
use crate::program::{Build, BuildOptions, CompileError, Named};

/// A program handed in, and what came of building it.
pub struct Entry {
    pub name: String,
    pub readiness: Readiness,
}

pub enum Readiness {
    Ready(Solution),
    DidNotCompile(CompileError),
    /// No fault of the program's, such as a missing compiler.
    Trouble(anyhow::Error),
}

/// Builds the solutions and the jury's programs side by side.
pub fn enter(
    jury: &Jury,
    programs: &[Named],
    options: &BuildOptions,
    jobs: usize,
) -> Result<Vec<Entry>> {
    jury.events.progress(Progress::Building);
    let officials: Vec<_> = jury.officials().collect();
    let places: Vec<_> = (0..programs.len() + officials.len()).collect();
    let entries = parallel::map(jobs, &places, |&place| match programs.get(place) {
        Some(named) => Ok(Some(Entry::build(jury, named, options))),
        None => officials[place - programs.len()].built().map(|_| None),
    })?;
    Ok(entries.into_iter().flatten().collect())
}

impl Entry {
    pub fn ready(&self) -> Option<&Solution> {
        match &self.readiness {
            Readiness::Ready(solution) => Some(solution),
            Readiness::DidNotCompile(_) | Readiness::Trouble(_) => None,
        }
    }

    fn build(jury: &Jury, named: &Named, options: &BuildOptions) -> Self {
        let options = BuildOptions {
            io: jury.setup.io.clone(),
            detect_io: jury.setup.task.interaction().is_none(),
            graders: jury.setup.graders.clone(),
            time_factors: jury.setup.time_factors.clone(),
            ..options.clone()
        };
        Self {
            name: named.name.clone(),
            readiness: match Build::of(named, &options, jury.setup.limits, &jury.events) {
                Ok(Build::Ready(built)) => Readiness::Ready(Solution::new(built)),
                Ok(Build::Refused(error)) => Readiness::DidNotCompile(error),
                Err(error) => Readiness::Trouble(error),
            },
        }
    }
}

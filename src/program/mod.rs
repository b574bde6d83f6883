//! Programs, whoever wrote them: [`build`] makes one ready to run, and [`run`] runs it on a
//! case under limits. [`Built`] joins the two for the layers above.

mod build;
mod built;
mod probe;
mod run;

use std::path::Path;

use anyhow::Result;

use crate::files;
pub use build::{
    BuildError, BuildOptions, CompileError, Graders, Io, Sandbox, Source, Stream, TimeFactors,
    cache_folder, cached_files, fingerprint, is_source,
};
pub use built::{Build, Built, Variant};
pub use probe::{Leash, Mutant, Mutants, PendingProbe, Probe, Survey, Trace};
pub use run::{
    Close, Ending, Intake, Job, Limits, Meeting, Recording, Room, Run, RunError, Seating, Speaker,
    Talk, Transcript, TranscriptEntry,
};

/// A program, with the name that the user gave it.
#[derive(Debug, Clone, PartialEq)]
pub struct Named {
    pub name: String,
    pub source: Source,
}

impl Named {
    /// `base` is the folder that file names start from.
    pub fn parse(argument: &str, base: &Path) -> Result<Self> {
        Ok(Self {
            name: argument.to_owned(),
            source: Source::parse(argument, base)?,
        })
    }

    /// The stem of a generator's script: `tree` for `python3 gens/tree.py {seed}`.
    pub fn strategy_name(&self) -> String {
        let mut words = self.name.split(' ').map(Path::new);
        let script = words.clone().find(|word| is_source(word));
        files::stem_of(script.or(words.next()).unwrap_or(Path::new("")))
    }
}

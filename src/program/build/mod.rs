//! From what the user names, a source file or a command, to a program that is ready to run.

mod builder;
mod cache;
mod companions;
mod compilation;
mod error;
mod file_io;
mod fingerprint;
mod graders;
mod jvm;
mod language;
mod literals;
mod mirror;
mod native;
mod python;
mod source;
mod source_build;
mod time_factors;
mod tokens;
mod tool;
mod twin;
mod warm;

use std::sync::Arc;
use std::time::Duration;

use crate::event::{Concern, Events};
use crate::platform::Confinement;
pub use builder::Builder;
pub use cache::{cache_folder, cached_files};
pub use error::{BuildError, CompileError, Outcome};
pub use file_io::{FileUse, Io, Naming, Purpose, Stream, within_folder};
pub use fingerprint::fingerprint;
pub use graders::Graders;
pub use language::{Family, is_source};
pub use literals::Literals;
pub use native::JUNK_FLAG;
pub use source::Source;
pub use time_factors::TimeFactors;
pub use twin::Twin;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Sandbox {
    // Programs write only in their own folder and use no network.
    #[default]
    On,
    // For other people's code: also hides your files and environment, from the compiler too.
    Strict,
    // No confinement; limits still apply.
    Off,
}

impl Sandbox {
    /// For other people's code. Windows has no sandbox to insist on, and teachers must grade there.
    pub fn for_others(events: &Events) -> Sandbox {
        match crate::platform::missing_protection() {
            Some(reason) if cfg!(windows) => {
                let text = format!(
                    "other people's programs are not confined: {reason}. They can reach the answers too; grade in an account or a virtual machine that holds nothing else"
                );
                events.warn(Concern::Sandbox, text);
                Sandbox::Off
            }
            _ => Sandbox::Strict,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    pub compile_flags: Vec<String>,
    pub sanitize: bool,
    /// With `sanitize`: checks only for what would crash, so as to place a crash.
    pub debug: bool,
    pub time_factors: TimeFactors,
    pub sandbox: Sandbox,
    /// Rules out warm starts.
    pub cold: bool,
    pub twin: Option<Twin>,
    pub io: Option<Io>,
    /// Whether a file that `io` names takes its stream's place, as in Themis.
    pub needs_files: bool,
    pub graders: Graders,
    /// Whether to find out which files the program opens.
    pub detect_io: bool,
}

impl BuildOptions {
    fn allows_warm_starts(&self) -> bool {
        !self.cold
            && !self.sanitize
            && self.sandbox != Sandbox::Strict
            && crate::platform::can_start_warm()
    }
}

#[derive(Debug, Clone)]
pub struct Program {
    pub plain: Start,
    /// How to start a warm host, if one suits the program.
    pub host: Option<Start>,
    /// The user's own, which may hold placeholders.
    pub arguments: Vec<String>,
    pub files: FileUse,
    pub confinement: Confinement,
    /// What the time limit is multiplied by.
    pub time_factor: f64,
    /// What the language's runtime may use on top of the limits.
    pub extra_time: Duration,
    pub extra_memory: u64,
    pub is_sanitized: bool,
    /// Going by its sources, as a stub does that is given two pipes.
    pub takes_two_arguments: bool,
    pub listing: Option<Listing>,
    notes: Vec<String>,
}

/// The source that a program was built from, to point into when it crashes.
#[derive(Debug, Clone)]
pub struct Listing {
    pub name: String,
    /// The file's name as the compiler saw it, and so as traces give it.
    pub compiled_as: String,
    pub family: Family,
    pub text: Arc<str>,
}

/// A command whose first word is an absolute path, and what it adds to the environment.
#[derive(Debug, Clone, Default)]
pub struct Start {
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
}

impl Start {
    fn with_variable(mut self, name: &str, value: &str) -> Start {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }
}

impl Program {
    /// What was decided for the user, such as the names of the files that the program opens.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How its language flushes the standard output.
    pub fn flushing(&self) -> Option<&'static str> {
        Some(match self.listing.as_ref()?.family {
            Family::C => "fflush(stdout)",
            Family::Cpp => "cout << endl or fflush(stdout)",
            Family::Python => "print(..., flush=True)",
            Family::Python2 => "sys.stdout.flush()",
            Family::Java | Family::Kotlin | Family::Rust => "flush() on the writer",
            Family::Go => "Flush() on the writer",
            Family::Pascal => "flush(output)",
            Family::Javascript | Family::Other => return None,
        })
    }

    /// Whether an argument holds this placeholder, such as `{seed}`.
    pub fn mentions(&self, placeholder: &str) -> bool {
        self.arguments
            .iter()
            .any(|argument| argument.contains(placeholder))
    }
}

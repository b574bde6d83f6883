//! From what the user names, a source file or a command, to a program that is ready to run.

mod builder;
mod cache;
mod companions;
mod compilation;
mod error;
mod file_io;
mod jvm;
mod language;
mod native;
mod python;
mod source;
mod source_build;
mod tokens;
mod tool;
mod warm;

use std::time::Duration;

use crate::platform::Confinement;
pub use builder::Builder;
pub use error::{BuildError, CompileError, Outcome};
pub use file_io::{FileUse, Io, Stream};
pub use language::is_source;
pub use source::Source;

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

#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    pub compile_flags: Vec<String>,
    pub sanitize: bool,
    pub sandbox: Sandbox,
    /// Rules out warm starts.
    pub cold: bool,
    pub io: Option<Io>,
    /// Whether to look in the source for the files that it opens.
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
    /// What the language's runtime may use on top of the limits.
    pub extra_time: Duration,
    pub extra_memory: u64,
    pub is_sanitized: bool,
    notes: Vec<String>,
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

    /// Whether an argument holds this placeholder, such as `{seed}`.
    pub fn mentions(&self, placeholder: &str) -> bool {
        self.arguments
            .iter()
            .any(|argument| argument.contains(placeholder))
    }
}

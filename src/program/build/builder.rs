//! Deciding what kind of program the user has named, and making it ready to run.

use std::path::{Path, PathBuf, is_separator};
use std::time::Duration;

use super::cache::Cache;
use super::language::{Family, Language, Languages};
use super::source::{SourceFile, absolute};
use super::source_build::SourceBuild;
use super::tool::{Tool, first_bytes};
use super::{BuildError, BuildOptions, FileUse, Outcome, Program, Sandbox, Source, Start, python};
use crate::files::{extension_of, name_of};
use crate::platform::{self, Confinement};

/// Builds programs, from any number of threads at once.
pub struct Builder {
    pub(super) languages: Languages,
    pub(super) cache: Cache,
}

impl Builder {
    pub fn new() -> Result<Builder, BuildError> {
        Ok(Builder {
            languages: Languages::load()?,
            cache: Cache::open()?,
        })
    }

    pub fn build(
        &self,
        source: &Source,
        options: &BuildOptions,
    ) -> Result<Outcome<Program>, BuildError> {
        if let (Sandbox::Strict, Some(reason)) = (options.sandbox, platform::missing_protection()) {
            return Err(BuildError::NoSandbox(reason));
        }
        let words = match source {
            Source::File(path) => &vec![absolute(path)?],
            Source::Command(words) => words,
        };
        let Some((first, rest)) = words.split_first() else {
            return Err(BuildError::Unusable("the command is empty".to_owned()));
        };
        let runtime = self.languages.for_runtime(first);
        let script = rest
            .first()
            .and_then(|script| self.languages.for_file(script.as_ref()));

        let is_interpreter = |runtime: &&Language| {
            script.is_some() && runtime.run.0.last().is_some_and(|word| word == "{source}")
        };
        let own_language = self.languages.for_file(first.as_ref());
        let (outcome, arguments) = match (own_language, runtime.filter(is_interpreter)) {
            (Some(language), _) => {
                let build = |source: &_| self.build_source(source, language, options, rest);
                (with_source(first, options, build)?, rest)
            }
            // `pypy3 sol.py` is the source file with a chosen interpreter.
            (None, Some(runtime)) => {
                let (language, arguments) = (runtime.run_by(first), &rest[1..]);
                let build = |source: &_| {
                    SourceBuild::new(self, source, &language, options)?.finish(arguments)
                };
                (with_source(&rest[0], options, build)?, arguments)
            }
            (None, None) => (
                Outcome::Ready(self.adopt_command(first, runtime, options)?),
                rest,
            ),
        };
        Ok(outcome.map(|mut program| {
            program.arguments = arguments.to_vec();
            if let Confinement::Strict { readable } = &mut program.confinement {
                let paths = arguments.iter().map(PathBuf::from);
                readable.extend(paths.filter(|path| path.is_absolute() && path.is_file()));
            }
            program
        }))
    }

    fn build_source(
        &self,
        source: &SourceFile,
        language: &Language,
        options: &BuildOptions,
        arguments: &[String],
    ) -> Result<Outcome<Program>, BuildError> {
        let build = |language: &Language| {
            SourceBuild::new(self, source, language, options)?.finish(arguments)
        };
        let uses_cpp = || {
            ["std::", "namespace"]
                .iter()
                .any(|sign| source.text.contains(sign))
        };
        match language.family {
            // To GCC `.C` means C++; from Windows it is C in capitals.
            Family::C if source.path.ends_with(".C") && uses_cpp() => {
                build(self.languages.built_in("cpp"))
            }
            Family::Python => python::build(source, language, &self.languages, build),
            _ => build(language),
        }
    }

    /// An executable or a command, which needs no build.
    fn adopt_command(
        &self,
        name: &str,
        runtime: Option<&Language>,
        options: &BuildOptions,
    ) -> Result<Program, BuildError> {
        let is_own_file = name.contains(is_separator) && runtime.is_none();
        let tool = match runtime {
            Some(language) => Tool::find(name, language)?,
            None => self.find_executable(name)?,
        };
        let readable = if is_own_file {
            vec![PathBuf::from(name)]
        } else {
            tool.installation()
        };
        let unknown = Language::default();
        let language = runtime.unwrap_or(&unknown);
        let mut plain = language.start(vec![tool.path]);
        if language.family == Family::Java && std::env::var_os("CLASSPATH").is_none() {
            // `java Main` looks in the working folder, which here is a scratch one.
            plain = plain.with_variable("CLASSPATH", &absolute(".".as_ref())?);
        }
        let mut program = Program::new(plain, language, options, readable);
        program.files = FileUse::settle(options, FileUse::default());
        if is_own_file && options.allows_warm_starts() {
            program.host = self.preloaded_host(&program.plain);
        }
        if !options.graders.files.is_empty() {
            let note = "a grader needs a source file to join, so this runs as it is";
            program.notes.push(note.to_owned());
        }
        if options.sanitize {
            program.is_sanitized = true;
            program
                .notes
                .push("--sanitize needs a source file; only its looser limits apply".to_owned());
        }
        Ok(program)
    }

    fn find_executable(&self, name: &str) -> Result<Tool, BuildError> {
        let unusable =
            |reason: &str| BuildError::Unusable(format!("{} {reason}", name_of(name.as_ref())));
        let path = if name.contains(is_separator) {
            PathBuf::from(name)
        } else {
            which::which(name).map_err(|_| unusable("is not on PATH"))?
        };
        let file = path.metadata().map_err(BuildError::reading(&path))?;
        let head = first_bytes(&path);
        if head.starts_with(b"MZ") && !cfg!(windows) {
            return Err(unusable(
                "is a Windows program; name its source file instead",
            ));
        }
        let is_script = match cfg!(windows) {
            true => ["bat", "cmd"].contains(&&*extension_of(&path)),
            false => head.starts_with(b"#!"),
        };
        if !head.is_empty() && !is_script && !head.contains(&0) {
            let known = self.languages.extensions();
            return Err(unusable(&format!(
                "is not an executable or a known kind of source ({known}). Give a command instead, such as 'ruby sol.rb'"
            )));
        }
        if !platform::is_executable(&file) {
            return Err(unusable(&format!(
                "may not be executed; run chmod +x {}",
                platform::shell::quote(name)
            )));
        }
        Tool::at(Path::new(&path)).ok_or_else(|| unusable("cannot be reached"))
    }
}

fn with_source(
    path: &str,
    options: &BuildOptions,
    build: impl FnOnce(&SourceFile) -> Result<Outcome<Program>, BuildError>,
) -> Result<Outcome<Program>, BuildError> {
    // The sandbox would show whatever the link leads to: another's work, or the answers.
    if options.sandbox == Sandbox::Strict && Path::new(path).is_symlink() {
        return Ok(Outcome::refused(
            "it is a link to another file, which the strict sandbox does not follow",
        ));
    }
    match SourceFile::read(path.as_ref())? {
        Some(source) => build(&source),
        None => Ok(Outcome::refused("the source is larger than 64 MiB")),
    }
}

impl BuildOptions {
    /// `readable` is what the strict sandbox shows beside the system's files.
    pub(super) fn confinement(&self, readable: Vec<PathBuf>) -> Confinement {
        match self.sandbox {
            Sandbox::On => Confinement::Writes,
            Sandbox::Strict => Confinement::Strict { readable },
            Sandbox::Off => Confinement::None,
        }
    }
}

impl Program {
    pub(super) fn new(
        plain: Start,
        language: &Language,
        options: &BuildOptions,
        readable: Vec<PathBuf>,
    ) -> Program {
        Program {
            plain,
            host: None,
            arguments: Vec::new(),
            files: FileUse::default(),
            confinement: options.confinement(readable),
            time_factor: options.time_factors.of(language),
            extra_time: Duration::from_millis(language.extra_time_ms.into()),
            extra_memory: u64::from(language.extra_memory_mib) << 20,
            is_sanitized: false,
            takes_two_arguments: false,
            listing: None,
            notes: Vec::new(),
        }
    }
}

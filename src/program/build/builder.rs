//! Deciding what kind of program the user has named, and making it ready to run.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::Cache;
use super::language::{Family, Language, Languages};
use super::source::{SourceFile, absolute};
use super::source_build::SourceBuild;
use super::tool::{Tool, first_bytes};
use super::{BuildError, BuildOptions, FileUse, Program, Sandbox, Source, Start, python};
use crate::files::name_of;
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

    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Program, BuildError> {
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

        let (mut program, arguments) =
            match (self.languages.for_file(first.as_ref()), runtime, script) {
                (Some(language), ..) => (self.build_source(first, language, options, rest)?, rest),
                // `pypy3 sol.py` is the source file with a chosen interpreter.
                (None, Some(runtime), Some(_))
                    if runtime.run.0.last().is_some_and(|word| word == "{source}") =>
                {
                    let source = SourceFile::read(rest[0].as_ref())?;
                    (
                        SourceBuild::new(self, &source, &runtime.run_by(first), options)
                            .finish(&rest[1..])?,
                        &rest[1..],
                    )
                }
                _ => (self.adopt_command(first, runtime, options)?, rest),
            };
        program.arguments = arguments.to_vec();
        if let Confinement::Strict { readable } = &mut program.confinement {
            readable.extend(
                arguments
                    .iter()
                    .map(PathBuf::from)
                    .filter(|path| path.is_absolute() && path.is_file()),
            );
        }
        Ok(program)
    }

    fn build_source(
        &self,
        path: &str,
        language: &Language,
        options: &BuildOptions,
        arguments: &[String],
    ) -> Result<Program, BuildError> {
        let source = SourceFile::read(path.as_ref())?;
        let build = |language: &Language| {
            SourceBuild::new(self, &source, language, options).finish(arguments)
        };
        let uses_cpp = || {
            ["std::", "namespace"]
                .iter()
                .any(|sign| source.text.contains(sign))
        };
        match language.family {
            // To GCC `.C` means C++; from Windows it is C in capitals.
            Family::C if path.ends_with(".C") && uses_cpp() => {
                build(self.languages.built_in("cpp"))
            }
            Family::Python => python::build(&source, language, &self.languages, build),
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
        let is_own_file = name.contains('/') && runtime.is_none();
        let tool = match runtime {
            Some(language) => Tool::find(name, language)?,
            None => self.find_executable(name)?,
        };
        let readable = if is_own_file {
            vec![PathBuf::from(name)]
        } else {
            tool.installation()
        };
        let mut plain = Start {
            command: vec![tool.path],
            environment: runtime.map(Language::variables).unwrap_or_default(),
        };
        if runtime.is_some_and(|language| language.family == Family::Java)
            && std::env::var_os("CLASSPATH").is_none()
        {
            // `java Main` looks in the working folder, which here is a scratch one.
            plain = plain.with_variable("CLASSPATH", &absolute(".".as_ref())?);
        }
        let mut program = Program::new(
            plain,
            runtime.unwrap_or(&Language::default()),
            options.confinement(readable),
        );
        program.files = FileUse::stated(options.io.as_ref(), FileUse::default());
        if is_own_file && options.allows_warm_starts() {
            program.host = self.preloaded_host(&program.plain);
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
        let path = if name.contains('/') {
            PathBuf::from(name)
        } else {
            which::which(name).map_err(|_| unusable("is not on PATH"))?
        };
        let mode = path
            .metadata()
            .map_err(BuildError::reading(&path))?
            .permissions()
            .mode();
        let head = first_bytes(&path);
        if head.starts_with(b"MZ") {
            return Err(unusable(
                "is a Windows program; name its source file instead",
            ));
        }
        if !head.is_empty() && !head.starts_with(b"#!") && !head.contains(&0) {
            let known = self.languages.extensions();
            return Err(unusable(&format!(
                "is not an executable or a known kind of source ({known}). Give a command instead, such as 'ruby sol.rb'"
            )));
        }
        if mode & 0o111 == 0 {
            return Err(unusable(&format!(
                "may not be executed; run chmod +x {}",
                shell_words::quote(name)
            )));
        }
        Tool::at(Path::new(&path)).ok_or_else(|| unusable("cannot be reached"))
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
    pub(super) fn new(plain: Start, language: &Language, confinement: Confinement) -> Program {
        Program {
            plain,
            host: None,
            arguments: Vec::new(),
            files: FileUse::default(),
            confinement,
            extra_time: Duration::from_millis(language.extra_time_ms.into()),
            extra_memory: u64::from(language.extra_memory_mib) << 20,
            is_sanitized: false,
            notes: Vec::new(),
        }
    }
}

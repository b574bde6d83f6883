//! Building one source file by its language's entry in the table.

use std::path::{Path, PathBuf};

use super::cache::{Key, discard};
use super::compilation::{BUILD, Compilation, PRODUCT, WARNINGS};
use super::graders::Joined;
use super::language::{Family, Language};
use super::native::{Compiled, Native};
use super::source::{SourceFile, absolute};
use super::tokens::{self, Token};
use super::tool::Tool;
use super::{
    BuildError, BuildOptions, Builder, CompileError, FileUse, Listing, Outcome, Program, Sandbox,
    Start, companions, file_io, jvm, mirror,
};
use crate::files::excerpt::mentions;
use crate::platform::Confinement;

/// Leaks are no fault in a contest, and a failed allocation should throw as it does on a judge.
/// What `malloc` gives is filled with junk, so that reading it too early shows.
const ASAN_OPTIONS: &str = "detect_leaks=0:print_legend=0:handle_abort=1:handle_sigill=1:\
    allocator_may_return_null=1:max_malloc_fill_size=16777216";

/// How sources ask for their second argument.
const SECOND_ARGUMENT: [&str; 6] = [
    "argv[2]",
    "argv[1:",
    "= sys.argv\n",
    "args[1]",
    "Args[2]",
    "ParamStr(2)",
];

pub(super) struct SourceBuild<'a> {
    builder: &'a Builder,
    source: &'a SourceFile,
    language: &'a Language,
    options: &'a BuildOptions,
    tokens: Vec<Token>,
    /// The name that Java wants the file to have.
    class: String,
    graders: Option<Joined>,
}

impl<'a> SourceBuild<'a> {
    pub fn new(
        builder: &'a Builder,
        source: &'a SourceFile,
        language: &'a Language,
        options: &'a BuildOptions,
    ) -> Result<SourceBuild<'a>, BuildError> {
        let tokens = tokens::scan(&source.text, language.family);
        let class = (language.family == Family::Java)
            .then(|| jvm::public_class(&tokens))
            .flatten();
        let graders = Joined::of(&options.graders, language.family, &builder.languages)?;
        Ok(SourceBuild {
            builder,
            source,
            language,
            options,
            tokens,
            class: class.unwrap_or("Main".to_owned()),
            graders,
        })
    }

    pub fn finish(&self, arguments: &[String]) -> Result<Outcome<Program>, BuildError> {
        let built = match self.compile()? {
            Outcome::Ready(built) => built,
            Outcome::Refused(error) => return Ok(Outcome::Refused(self.explain(error))),
        };
        let start = self.run_command(&built.entry)?;
        Ok(start.map(|(plain, readable)| self.program(built, plain, readable, arguments)))
    }

    fn program(
        &self,
        built: Compiled,
        plain: Start,
        readable: Vec<PathBuf>,
        arguments: &[String],
    ) -> Program {
        let mut program = Program::new(plain, self.language, self.options, readable);
        program.notes.extend(built.note);
        if self.options.allows_warm_starts() {
            program.host = if let Some(host) = built.host {
                let start = self.language.start(vec![format!("{host}/{PRODUCT}")]);
                Some(start.with_variable("WHITTLE_HOST", "1"))
            } else if self.language.run.0.is_empty() {
                self.builder.preloaded_host(&program.plain)
            } else {
                self.builder
                    .runtime_host(self.language.family, &program.plain)
            };
        }
        if self.options.sanitize {
            program.notes.extend(self.uninitialised_note(&built.entry));
            program.is_sanitized = !self.language.sanitize.0.is_empty();
            if !program.is_sanitized {
                program.notes.push(format!(
                    "--sanitize does nothing for {}",
                    self.language.name
                ));
            }
        }
        if self.graders.is_none() && !self.options.graders.files.is_empty() {
            let name = &self.language.name;
            let note = format!("no grader can join {name}, so it is built as a whole program");
            program.notes.push(note);
        }
        let graders = self.graders.iter().flat_map(|it| &it.sources);
        program.takes_two_arguments = graders
            .chain([self.source])
            .any(|source| mentions(&source.text, &SECOND_ARGUMENT));
        let found = self.files_opened(arguments);
        if self.options.io.is_none() {
            let whence = |uses| format!("{uses}, going by its source (--io overrides this)");
            program.notes.extend(found.summary().map(whence));
        }
        program.notes.extend(found.unreachable_note());
        program.files = FileUse::settle(self.options, found);
        program.listing = Some(Listing {
            name: self.source.name(),
            compiled_as: self.copy_name().unwrap_or(self.source.name()),
            family: self.language.family,
            text: self.source.text.as_str().into(),
        });
        program
    }

    fn files_opened(&self, arguments: &[String]) -> FileUse {
        if !self.options.detect_io {
            return FileUse::default();
        }
        let words = self.language.compile.0.iter().cloned().chain(self.flags());
        let macros = words.filter_map(|word| {
            let definition = word.strip_prefix("-D").or(word.strip_prefix("-d"))?;
            definition.split('=').next().map(str::to_owned)
        });
        let live = tokens::without_dead_branches(&self.tokens, macros.collect());
        file_io::detect(&live, !arguments.is_empty())
    }

    /// The name of the copy that is compiled, if the file will not do as it is.
    fn copy_name(&self) -> Option<String> {
        let required = self.language.copy_as.as_ref();
        let required = required.map(|name| name.replace("{class}", &self.class));
        // Node goes by the extension, and knows it only in lower case.
        let is_misnamed =
            self.language.family == Family::Javascript && !self.source.path.ends_with("js");
        // A header beside the source would be found before the jury's.
        let needs_the_jurys_headers =
            self.graders.is_some() && matches!(self.language.family, Family::C | Family::Cpp);
        let needs_copy = is_misnamed || needs_the_jurys_headers || self.source.needs_cleaning();
        required.or_else(|| {
            needs_copy.then(|| mirror::plain_name(&self.source.name().to_ascii_lowercase()))
        })
    }

    fn source_word(&self, build: &str) -> String {
        let copy = self.copy_name().map(|name| format!("{build}/{name}"));
        copy.unwrap_or(self.source.path.clone())
    }

    /// Junk in a variable need not change an answer, so the compiler's own suspicion is passed on.
    fn uninitialised_note(&self, entry: &str) -> Option<String> {
        let said = std::fs::read_to_string(format!("{entry}/{WARNINGS}")).ok()?;
        let own = format!("{}:", self.source_word(BUILD));
        let mut lines = said.lines().filter(|line| line.ends_with("uninitialized]"));
        let (line, warning) = lines.find_map(|line| line.strip_prefix(&own)?.split_once(':'))?;
        let warning = warning.split_once("warning: ")?.1.rsplit_once(" [")?.0;
        Some(format!("the compiler warns of line {line}: {warning}"))
    }

    fn flags(&self) -> Vec<String> {
        let sanitize = match (self.options.sanitize, self.options.debug) {
            (true, true) => &self.language.debug.0[..],
            (true, false) => &self.language.sanitize.0,
            (false, _) => &[],
        };
        // One flag may serve a class's folder of programs in several languages.
        let applies = |flag: &&String| match self.language.family {
            Family::Cpp => true,
            Family::C => !flag.starts_with("-std=") || !flag.contains("++"),
            _ => !flag.starts_with("-std="),
        };
        let given = self.options.compile_flags.iter().filter(applies);
        let all = self.language.flags.0.iter().chain(sanitize).chain(given);
        all.map(|flag| anchored(flag)).collect()
    }

    /// Fills in a command of the table. `build` is the folder of the products.
    fn expand(
        &self,
        words: &[String],
        build: &str,
        class: &str,
    ) -> Result<(Tool, Start), BuildError> {
        let source = self.source_word(build);
        let exe = format!("{build}/{PRODUCT}");
        let values = [
            ("{exe}", exe.as_str()),
            ("{build}", build),
            ("{class}", class),
            ("{dir}", self.source.folder()),
            ("{source}", &source),
        ];
        let fill = |word: String, (key, value): &(&str, &str)| word.replace(key, value);
        let mut command = Vec::new();
        for word in words {
            match word.as_str() {
                "{flags}" => command.extend(self.flags()),
                _ => command.push(values.iter().fold(word.clone(), fill)),
            }
        }
        let tool = Tool::find(command.first().map_or("", String::as_str), self.language)?;
        command[0] = tool.path.clone();
        Ok((tool, self.language.start(command)))
    }

    fn compilation(&self) -> Result<Compilation, BuildError> {
        let (language, family) = (self.language, self.language.family);
        let (tool, mut start) = if language.compile.0.is_empty() {
            let (tool, _) = self.expand(&language.run.0[..1], BUILD, &self.class)?;
            (tool, Start::default())
        } else {
            self.expand(&language.compile.0, BUILD, &self.class)?
        };
        let mut inputs = Key::new().with(&self.source.bytes);
        let mut read = vec![PathBuf::from(&self.source.path)];
        let confinement = if self.options.sandbox == Sandbox::Strict {
            self.options
                .confinement([tool.installation(), vec![self.source.path.clone().into()]].concat())
        } else {
            let mut companions = companions::find(self.source, family, &start.command);
            if family == Family::Java {
                let root = jvm::source_root(self.source, &self.tokens);
                let others = jvm::other_sources(self.source, &root);
                if !others.is_empty() {
                    start
                        .command
                        .extend(["-sourcepath".to_owned(), absolute(&root)?]);
                }
                companions.extend(others);
            }
            // Searching the folder regardless would let a solution called math.pas hide that unit.
            if family == Family::Pascal && companions.values().any(|bytes| is_pascal_unit(bytes)) {
                start.command.push(format!("-Fu{}", self.source.folder()));
            }
            for (path, bytes) in companions {
                inputs = inputs.with(path.as_os_str().as_encoded_bytes()).with(bytes);
                read.push(path);
            }
            Confinement::None
        };
        let files = self
            .copy_name()
            .map(|name| (name, self.source.text.clone()))
            .into_iter()
            .collect();
        let mut compilation = Compilation {
            tool,
            start,
            files,
            confinement,
            inputs,
            read,
            shortcuts: Vec::new(),
        };
        if let Some(graders) = &self.graders {
            let solution = (&*self.source_word(BUILD), &*self.source.text);
            graders.join(&mut compilation, solution, &self.builder.cache)?;
        }
        Ok(compilation)
    }

    fn compile(&self) -> Result<Outcome<Compiled>, BuildError> {
        let (builder, source, options) = (self.builder, self.source, self.options);
        let family = self.language.family;
        let compilation = self.compilation()?;
        let built = match family {
            Family::C | Family::Cpp | Family::Rust => Native {
                builder,
                source,
                source_word: &self.source_word(BUILD),
                family,
                options,
            }
            .build(&compilation)?,
            _ => compilation.run(&builder.cache)?.map(Compiled::plain),
        };
        let Outcome::Ready(Compiled {
            entry,
            host,
            object,
            ..
        }) = &built
        else {
            return Ok(built);
        };
        // A file saved during the build would leave its new code under the old code's key.
        let is_unchanged = SourceFile::read(source.path.as_ref())?
            .is_some_and(|now| now.bytes == source.bytes)
            && builder.cache.place(&self.compilation()?.key())
                == builder.cache.place(&compilation.key());
        if !is_unchanged {
            for stale in object.iter().chain(host).chain([entry]) {
                discard(stale.as_ref());
            }
            return Err(BuildError::Unusable(format!(
                "{} was changed while it was being built; run again",
                source.name()
            )));
        }
        Ok(built)
    }

    /// How to start the built program, and the files that it needs.
    fn run_command(&self, entry: &str) -> Result<Outcome<(Start, Vec<PathBuf>)>, BuildError> {
        if self.language.run.0.is_empty() {
            let exe = format!("{entry}/{PRODUCT}");
            if !Path::new(&exe).is_file() {
                discard(entry.as_ref());
                return Ok(Outcome::refused(
                    "the compiler made no executable; is the source a whole program?",
                ));
            }
            let mut start = self.language.start(vec![exe]);
            if self.options.sanitize {
                start = start
                    .with_variable("ASAN_OPTIONS", ASAN_OPTIONS)
                    .with_variable("UBSAN_OPTIONS", "print_stacktrace=1");
            }
            return Ok(Outcome::Ready((start, vec![entry.into()])));
        }
        let class = match self.language.family {
            Family::Java => {
                let name = self.source.name();
                let stem = name.split('.').next().unwrap_or_default();
                let graders = self.graders.as_ref().map(Joined::classes);
                let graders = graders.iter().flatten().map(String::as_str);
                let preferred: Vec<_> = graders.chain([&self.class, stem, "Main"]).collect();
                jvm::main_class(entry.as_ref(), &preferred)
            }
            _ => Some(self.class.clone()),
        };
        let Some(class) = class else {
            return Ok(Outcome::refused("no class has a main method"));
        };
        let (tool, mut start) = self.expand(&self.language.run.0, entry, &class)?;
        if let Some(script) = self.graders.as_ref().and_then(Joined::script) {
            let source = self.source_word(entry);
            for word in start.command.iter_mut().filter(|word| **word == source) {
                *word = format!("{entry}/{script}");
            }
        } else if self.source.needs_cleaning() {
            // The copy must still find the modules beside the original.
            start = start.with_variable("PYTHONPATH", self.source.folder());
        }
        let own = vec![entry.into(), self.source.path.clone().into()];
        Ok(Outcome::Ready((start, [tool.installation(), own].concat())))
    }

    fn grader_hint(&self, message: &str) -> Option<&'static str> {
        let (signs, hint) = match self.graders {
            None => (
                &[
                    "undefined reference to `main'",
                    "undefined symbol: main",
                    "reference to `WinMain",
                ][..],
                "if it only defines a function, give the rest with --grader FILE",
            ),
            Some(_) => (
                &["multiple definition of `main'", "duplicate symbol: main"][..],
                "the grader has the main function, so the solution must not",
            ),
        };
        mentions(message, signs).then_some(hint)
    }

    /// Makes the compiler's message speak of the user's own file, and adds what to try.
    fn explain(&self, CompileError { mut message, hint }: CompileError) -> CompileError {
        if let Some(copy) = self.copy_name() {
            message = message
                .replace(&format!("{BUILD}/{copy}"), &copy)
                .replace(&copy, &self.source.name());
        }
        if let Ok(here) = std::env::current_dir()
            && here.parent().is_some()
        {
            message = message.replace(&*here.join("").to_string_lossy(), "");
        }
        let is_hidden =
            self.options.sandbox == Sandbox::Strict && message.contains("Permission denied");
        let needs_objects = self.language.family == Family::Pascal
            && ["\"result\"", "\"try\"", "\"class\""]
                .iter()
                .any(|word| message.to_lowercase().contains(word));
        let own_hint = if is_hidden {
            Some(
                "the strict sandbox shows the compiler only the source file itself; --sandbox on lets it read others",
            )
        } else if let Some(hint) = self.grader_hint(&message) {
            Some(hint)
        } else {
            needs_objects
                .then_some("if this is Delphi or Object Pascal, add --compile-flags=-Mdelphi")
        };
        CompileError {
            message,
            hint: own_hint.map(str::to_owned).or(hint),
        }
    }
}

fn is_pascal_unit(bytes: &[u8]) -> bool {
    let tokens = tokens::scan(&String::from_utf8_lossy(bytes), Family::Pascal);
    tokens.iter().any(|token| token.is("implementation"))
}

/// Compilers run in a scratch folder, so a flag's relative path is made absolute.
pub(super) fn anchored(flag: &str) -> String {
    let option = ["-I", "-L", "-Fu", "-Fi"]
        .into_iter()
        .find(|option| flag.starts_with(option))
        .unwrap_or("");
    let path = Path::new(&flag[option.len()..]);
    match absolute(path) {
        Ok(absolute) if path.exists() => format!("{option}{absolute}"),
        _ => flag.to_owned(),
    }
}

//! Building the instrumented twins that `program/probe` runs.

use std::fs;
use std::path::Path;

use super::compilation::{BUILD, Compilation, PRODUCT};
use super::native::{Compiled, Native};
use super::tool::Tool;
use super::{BuildError, BuildOptions, Builder, Family, Outcome, Program, Source, mirror};
use crate::platform::Confinement;
use crate::program::probe::{Map, assembly};

const C_RUNTIME: &str = include_str!("../probe/runtime.c");
const PYTHON_RUNTIME: &str = include_str!("../probe/runtime.py");
const PYTHON_MUTATOR: &str = include_str!("../probe/mutate.py");
const PYTHON_INSTRUMENTER: &str = include_str!("../probe/instrument.py");

/// `-Og` keeps the source's branches, yet inlines the small functions of the standard library.
const INSTRUMENTING: [&str; 7] = [
    "-S",
    "-w",
    "-Og",
    "-g1",
    "-fno-lto",
    "-fno-optimize-sibling-calls",
    "-fsanitize-coverage=trace-pc,trace-cmp",
];

/// Asks a build for a twin in place of the program.
#[derive(Debug, Clone)]
pub enum Twin {
    Traced,
    /// Counts only steps. C and C++ come rewritten; Python is rewritten as it is built.
    Mutants(Option<String>),
}

impl Twin {
    /// What a compiler's messages call a rewritten source.
    pub(in crate::program) const SOURCE: &str = "whittle-mutants";
}

impl Builder {
    /// The twin of `plain`, which was built from `source` with `options`.
    pub(in crate::program) fn twin(
        &self,
        source: &Source,
        options: &BuildOptions,
        plain: &Program,
        twin: Twin,
    ) -> Option<Outcome<(Program, Map)>> {
        let (program, product) = match plain.listing.as_ref()?.family {
            Family::C | Family::Cpp => {
                let options = BuildOptions {
                    twin: Some(twin),
                    sanitize: false,
                    ..options.clone()
                };
                let program = match self.build(source, &options).ok()? {
                    Outcome::Ready(program) => program,
                    Outcome::Refused(error) => return Some(Outcome::Refused(error)),
                };
                let executable = program.plain.command.first()?.clone();
                (program, executable)
            }
            Family::Python => self.python_twin(plain, &twin)?,
            _ => return None,
        };
        let map = fs::read(Path::new(&product).with_file_name(Map::FILE)).ok()?;
        Some(Outcome::Ready((
            program,
            serde_json::from_slice(&map).ok()?,
        )))
    }

    /// With the path of its script.
    fn python_twin(&self, plain: &Program, twin: &Twin) -> Option<(Program, String)> {
        let listing = plain.listing.as_ref()?;
        let is_script = |word: &&String| Path::new(word).ends_with(&listing.compiled_as);
        let script = plain.plain.command.iter().rfind(is_script)?;
        let interpreter = Tool::at(plain.plain.command.first()?.as_ref())?;
        let name = "instrument.py";
        let arguments = match twin {
            Twin::Traced => "-BES {build}/instrument.py traced",
            Twin::Mutants(_) => "-BES {build}/instrument.py mutants",
        };
        let mut rewriting =
            Compilation::of_helper(interpreter, arguments, name, PYTHON_INSTRUMENTER);
        rewriting.files.extend([
            ("runtime.py".to_owned(), PYTHON_RUNTIME.to_owned()),
            ("mutate.py".to_owned(), PYTHON_MUTATOR.to_owned()),
            ("source.py".to_owned(), listing.text.to_string()),
        ]);
        let entry = rewriting.run(&self.cache).ok()?.ready()?;
        let twin = format!("{entry}/twin.py");

        let mut program = plain.clone();
        let folder = Path::new(script).parent()?.to_str()?;
        for start in [&mut program.plain].into_iter().chain(&mut program.host) {
            *start.command.iter_mut().rfind(|word| *word == script)? = twin.clone();
            // The twin must still find the modules beside the original.
            if start
                .environment
                .iter()
                .all(|(name, _)| name != "PYTHONPATH")
            {
                *start = start.clone().with_variable("PYTHONPATH", folder);
            }
        }
        if let Confinement::Strict { readable } = &mut program.confinement {
            readable.push(entry.into());
        }
        Some((program, twin))
    }
}

impl Native<'_> {
    /// Compiles to assembly, numbers the calls in that, and links one executable for warm and cold
    /// starts alike.
    pub(super) fn link_twin(
        &self,
        compilation: &Compilation,
        twin: &Twin,
    ) -> Result<Outcome<Compiled>, BuildError> {
        let arguments = "-O2 -w -fPIC -fvisibility=hidden -c {build}/probe.c -o {build}/probe.o";
        let runtime = self
            .builder
            .build_helper("c", arguments, "probe.c", C_RUNTIME);
        let words = &compilation.start.command;
        let at = words.iter().position(|word| word == self.source_word);
        let (Some(runtime), Some(at)) = (runtime, at) else {
            return Ok(Outcome::refused("it cannot be instrumented"));
        };
        let mut listing = compilation.with_flags(&INSTRUMENTING);
        let seen_source = mirror::seen_as(self.source_word);
        let mut main_file = Some(&*seen_source);
        if let Twin::Mutants(Some(text)) = twin {
            listing.start.command[at] = format!("{BUILD}/{}", Twin::SOURCE);
            listing.files = vec![(Twin::SOURCE.to_owned(), text.clone())];
            main_file = None;
        }
        let listed = match self.compile(&listing)? {
            Outcome::Ready(entry) => format!("{entry}/{PRODUCT}"),
            Outcome::Refused(error) => return Ok(Outcome::Refused(error)),
        };
        let text = fs::read(&listed).map_err(BuildError::reading(listed.as_ref()))?;
        let (text, map) = assembly::number(&String::from_utf8_lossy(&text), main_file);
        let map = serde_json::to_string(&map).expect("a map is plain numbers");

        let mut linking = compilation.clone();
        let inputs = ["-x", "none", &format!("{BUILD}/twin.s")].map(str::to_owned);
        linking.start.command.splice(at..=at, inputs);
        linking.files = vec![("twin.s".to_owned(), text), (Map::FILE.to_owned(), map)];
        let is_warm = self.options.allows_warm_starts();
        let server = is_warm.then(|| self.builder.fork_server_object()).flatten();
        if let Some(server) = &server {
            linking = linking.with_flags(&self.fast_flags(server, compilation));
        }
        linking = linking.with_flags(&["-s", &format!("{runtime}/probe.o")]);
        if let Confinement::Strict { readable } = &mut linking.confinement {
            readable.push(runtime.into());
        }
        Ok(linking.run(&self.builder.cache)?.map(|entry| Compiled {
            host: server.map(|_| entry.clone()),
            ..Compiled::plain(entry)
        }))
    }
}

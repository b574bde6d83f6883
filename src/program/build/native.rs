//! Building C, C++ and Rust: with the fork server, statically, and with a precompiled header,
//! each as far as it works.

use super::cache::{Key, discard};
use super::compilation::{Compilation, PRODUCT};
use super::language::Family;
use super::source::SourceFile;
use super::{BuildError, BuildOptions, Builder, CompileError, Outcome, Sandbox};
use crate::files::excerpt::mentions;
use crate::platform::{self, Confinement, Errand};

const BIG_HEADER: &str = "bits/stdc++.h";

/// What GCC and Clang say of code that is newer than C++17.
const SIGNS_OF_CPP20: [&str; 7] = [
    "c++20",
    "C++20",
    "member of",
    "no member named",
    "has not been declared",
    "not declared",
    "does not name a type",
];

const SIGNS_OF_LINKING: [&str; 3] = ["ld returned", "linker command failed", "linking with"];

const SIGNS_OF_A_BAD_HEADER: [&str; 4] = [
    "PCH",
    "precompiled",
    "internal compiler error",
    "cannot read",
];

/// Fills variables with junk, so that reading one too early shows. It needs GCC 12 or Clang 8.
pub const JUNK_FLAG: &str = "-ftrivial-auto-var-init=pattern";

/// Flags of Whittle's that an old compiler refuses: each with the sign of that, and its stand-in.
/// Dev-C++ comes with GCC 4.9, and the first MinGW has no POSIX threads.
const FOR_OLD_COMPILERS: [(&str, &str, Option<&str>); 4] = [
    (JUNK_FLAG, JUNK_FLAG, None),
    (
        "-std=gnu++17",
        "option '-std=gnu++17'",
        Some("-std=gnu++14"),
    ),
    (
        "-std=gnu++14",
        "option '-std=gnu++14'",
        Some("-std=gnu++11"),
    ),
    ("-pthread", "cannot find -lpthread", None),
];

pub(super) struct Native<'a> {
    pub builder: &'a Builder,
    pub source: &'a SourceFile,
    /// How the command names the source.
    pub source_word: &'a str,
    pub family: Family,
    pub options: &'a BuildOptions,
}

/// A finished compilation, by its entries in the cache.
#[derive(Default)]
pub(super) struct Compiled {
    pub entry: String,
    /// The program linked with the fork server.
    pub host: Option<String>,
    /// What both were linked from.
    pub object: Option<String>,
    pub note: Option<String>,
}

impl Compiled {
    pub fn plain(entry: String) -> Compiled {
        Compiled {
            entry,
            ..Compiled::default()
        }
    }
}

impl Native<'_> {
    pub fn build(&self, compilation: &Compilation) -> Result<Outcome<Compiled>, BuildError> {
        let words = compilation.start.command.iter();
        let standards = words.filter(|word| word.starts_with("-std="));
        let is_open_to_newer = standards.eq(["-std=gnu++17"]);
        let message = match self.link(compilation)? {
            Outcome::Refused(error) if let Some(older) = for_an_older(compilation, &error) => {
                return self.build(&older);
            }
            Outcome::Refused(error)
                if let Some(fault) = self.compilers_fault(compilation, &error) =>
            {
                return Err(fault);
            }
            Outcome::Refused(error) if self.family == Family::Cpp => error.message,
            other => return Ok(other),
        };
        if is_open_to_newer
            && mentions(&message, &SIGNS_OF_CPP20)
            && let Outcome::Ready(built) = self.link(&compilation.with_flags(&["-std=gnu++20"]))?
        {
            let note = Some("it is not C++17, so it was built as C++20".to_owned());
            return Ok(Outcome::Ready(Compiled { note, ..built }));
        }
        let hint = self.cpp_hint(compilation, &message);
        Ok(Outcome::Refused(CompileError { message, hint }))
    }

    /// A failed link is no verdict if the compiler cannot link anything.
    fn compilers_fault(
        &self,
        compilation: &Compilation,
        error: &CompileError,
    ) -> Option<BuildError> {
        if self.family == Family::Rust || !mentions(&error.message, &SIGNS_OF_LINKING) {
            return None;
        }
        let (tool, arguments) = (&compilation.tool, "{build}/empty.c -o {build}/empty");
        let empty = Compilation::of_helper(tool.clone(), arguments, "empty.c", "int main() {}");
        let Outcome::Refused(error) = empty.run(&self.builder.cache).ok()? else {
            return None;
        };
        let message = format!("{} cannot build even an empty program:\n{error}", tool.path);
        Some(BuildError::Unusable(message))
    }

    /// With a host, if the program can take one.
    fn link(&self, compilation: &Compilation) -> Result<Outcome<Compiled>, BuildError> {
        if let Some(twin) = &self.options.twin {
            return self.link_twin(compilation, twin);
        }
        let can_host = platform::can_start_warm()
            && !self.options.sanitize
            && self.options.sandbox != Sandbox::Strict;
        let hosted = match can_host
            .then(|| self.builder.fork_server_object())
            .flatten()
        {
            Some(server) if self.family == Family::Rust => self.link_once(compilation, &server)?,
            Some(server) => self.link_twice(compilation, &server)?,
            None => None,
        };
        match hosted {
            Some(outcome) => Ok(outcome),
            None => Ok(self.compile(compilation)?.map(Compiled::plain)),
        }
    }

    /// One executable is both the program and its host.
    fn link_once(
        &self,
        compilation: &Compilation,
        server: &str,
    ) -> Result<Option<Outcome<Compiled>>, BuildError> {
        let hosted = compilation.with_flags(&self.fast_flags(server, compilation));
        Ok(match hosted.run(&self.builder.cache)? {
            Outcome::Refused(error) if mentions(&error.message, &SIGNS_OF_LINKING) => None,
            outcome => Some(outcome.map(|entry| Compiled {
                host: Some(entry.clone()),
                ..Compiled::plain(entry)
            })),
        })
    }

    /// What an index out of bounds does depends on the link. So the program that decides verdicts
    /// is linked as a judge would link it, and only the host is linked for speed.
    fn link_twice(
        &self,
        compilation: &Compilation,
        server: &str,
    ) -> Result<Option<Outcome<Compiled>>, BuildError> {
        let Some(at) = compilation
            .start
            .command
            .iter()
            .position(|word| word == self.source_word)
        else {
            return Ok(None);
        };
        let object = match self.compile(&compilation.with_flags(&["-c"]))? {
            Outcome::Ready(entry) => entry,
            // The flags name more sources.
            Outcome::Refused(error) if error.message.contains("cannot specify") => return Ok(None),
            Outcome::Refused(error) => return Ok(Some(Outcome::Refused(error))),
        };
        let mut plain = compilation.clone();
        let inputs = [
            "-x".to_owned(),
            "none".to_owned(),
            format!("{object}/{PRODUCT}"),
        ];
        plain.start.command.splice(at..=at, inputs);
        let fast = plain.with_flags(&self.fast_flags(server, compilation));
        let cache = &self.builder.cache;
        let (entry, host) = std::thread::scope(|scope| {
            let host = self
                .options
                .allows_warm_starts()
                .then(|| scope.spawn(|| fast.run(cache)));
            (
                plain.run(cache),
                host.map(|host| host.join().expect("no build panics")),
            )
        });
        let (host, object) = (host.transpose()?.and_then(Outcome::ready), Some(object));
        let linked = |entry| {
            Outcome::Ready(Compiled {
                entry,
                host,
                object,
                note: None,
            })
        };
        Ok(entry?.ready().map(linked))
    }

    /// With the precompiled header, unless that proves to be damaged.
    pub fn compile(&self, compilation: &Compilation) -> Result<Outcome<String>, BuildError> {
        let cache = &self.builder.cache;
        let is_built = cache.find_unsealed(&compilation.key()).is_some();
        if !is_built && let Some(header) = self.precompiled_header(compilation) {
            let mut quick = compilation.clone();
            quick.shortcuts = vec![format!("-I{header}")];
            // It is made from the system's headers alone, so it gives nothing away.
            if let Confinement::Strict { readable } = &mut quick.confinement {
                readable.push(header.clone().into());
            }
            match quick.run(cache)? {
                Outcome::Refused(error) if mentions(&error.message, &SIGNS_OF_A_BAD_HEADER) => {
                    discard(header.as_ref())
                }
                outcome => return Ok(outcome),
            }
        }
        compilation.run(cache)
    }

    /// A static program has few mappings, which is what makes its forks cheap.
    pub fn fast_flags(&self, object: &str, compilation: &Compilation) -> Vec<String> {
        if self.family == Family::Rust {
            let linked = [object, "-Wl,--wrap=main", "-l:libc.a"];
            let linked = linked.map(|argument| format!("-Clink-arg={argument}"));
            let fixed = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];
            return linked.into_iter().chain(fixed.map(String::from)).collect();
        }
        let mut flags = vec![object, "-Wl,--wrap=main"];
        // Before glibc 2.34, a static program that starts a C++ thread links and then crashes.
        let needs_dynamic = mentions(&self.source.text, &["thread", "async"])
            || compilation.start.command.concat().contains("-fsanitize");
        if !needs_dynamic {
            // The layout lets the fork server put all the code on one huge page.
            flags.extend(["-static", "-Wl,-z,max-page-size=0x200000,-z,norelro"]);
        }
        if compilation.tool.is_gcc() && which::which("ld.gold").is_ok() {
            flags.push("-fuse-ld=gold");
        } else {
            flags.push("-Wl,-z,noseparate-code");
        }
        flags.into_iter().map(str::to_owned).collect()
    }

    /// The folder that holds the header, if it is ready. If not, it is made for the next build.
    fn precompiled_header(&self, compilation: &Compilation) -> Option<String> {
        let (before, _) = self.source.text.split_once(BIG_HEADER)?;
        // GCC would not use the header after these.
        let is_usable = compilation.tool.is_gcc() && !mentions(before, &["_GLIBCXX_"]);
        // MinGW's compiler can die of a precompiled header without a word.
        if !is_usable || self.options.debug || cfg!(windows) {
            return None;
        }
        let shapes_code = |word: &&String| {
            ["-O", "-std=", "-D", "-U", "-f", "-m", "-g", "-pthread"]
                .iter()
                .any(|start| word.starts_with(start))
        };
        let words = compilation.start.command.iter();
        let flags: Vec<String> = words.filter(shapes_code).cloned().collect();
        let key = Key::new()
            .with(BIG_HEADER)
            .with(compilation.tool.identity())
            .with_all(&flags);
        let forwarder = format!("#include_next <{BIG_HEADER}>\n");
        if let Some(entry) = self.builder.cache.find_unsealed(&key) {
            if std::fs::read_to_string(format!("{entry}/{BIG_HEADER}"))
                .is_ok_and(|text| text == forwarder)
            {
                return Some(entry);
            }
            discard(entry.as_ref());
        }
        let inputs = ["-x", "c++-header", "all.h", "-o", "bits/stdc++.h.gch"].map(str::to_owned);
        let errand = Errand {
            command: [
                std::slice::from_ref(&compilation.tool.path),
                &flags,
                &inputs,
            ]
            .concat(),
            files: vec![
                ("all.h".into(), format!("#include <{BIG_HEADER}>\n")),
                (BIG_HEADER.into(), forwarder),
            ],
            destination: self.builder.cache.place(&key).into(),
        };
        // Without it, later builds are only slower.
        let _ = errand.start();
        None
    }

    fn cpp_hint(&self, compilation: &Compilation, message: &str) -> Option<String> {
        let is_missing = |header: &str| {
            message
                .lines()
                .any(|line| line.contains(header) && mentions(line, &["No such file", "not found"]))
        };
        if is_missing(BIG_HEADER) {
            return Some(format!(
                "{BIG_HEADER} comes only with GCC, and {} is {}. Install GCC and name it in `compile` under [languages.cpp] in {}",
                compilation.tool.path,
                compilation.tool.version(),
                super::language::config_path().display()
            ));
        }
        if is_missing("testlib.h") {
            return Some("put testlib.h in the same folder as the source".to_owned());
        }
        if message.contains("relocation") {
            return Some("its global arrays take more than 2 GiB".to_owned());
        }
        let is_hopeless = mentions(message, &SIGNS_OF_LINKING) || message.contains("fatal error");
        if is_hopeless || self.options.twin.is_some() {
            return None;
        }
        let builds_as_cpp11 = compilation
            .with_flags(&["-std=gnu++11", "-fsyntax-only"])
            .run(&self.builder.cache)
            .is_ok_and(|outcome| outcome.ready().is_some());
        builds_as_cpp11.then(|| "it builds as C++11: add --compile-flags=-std=gnu++11".to_owned())
    }
}

/// The compilation without a flag that the compiler was too old for, if that was the error.
fn for_an_older(compilation: &Compilation, error: &CompileError) -> Option<Compilation> {
    let message = error.message.replace(['‘', '’'], "'");
    let mut older = compilation.clone();
    let command = &mut older.start.command;
    let (at, stand_in) = FOR_OLD_COMPILERS
        .iter()
        .find_map(|(flag, sign, stand_in)| {
            let at = command.iter().position(|word| word == flag)?;
            message.contains(sign).then_some((at, *stand_in))
        })?;
    command.splice(at..=at, stand_in.map(str::to_owned));
    Some(older)
}

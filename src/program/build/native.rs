//! Building C, C++ and Rust: with the fork server, statically, and with a precompiled header,
//! each as far as it works.

use super::cache::Key;
use super::compilation::Compilation;
use super::language::Family;
use super::source::SourceFile;
use super::{BuildError, BuildOptions, Builder, CompileError, Outcome, Sandbox};
use crate::files::excerpt::mentions;
use crate::platform::{self, Errand};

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

pub(super) struct Native<'a> {
    pub builder: &'a Builder,
    pub source: &'a SourceFile,
    pub family: Family,
    pub options: &'a BuildOptions,
}

/// A finished compilation.
pub(super) struct Compiled {
    pub entry: String,
    pub has_fork_server: bool,
    pub note: Option<String>,
}

impl Compiled {
    pub fn plain(entry: String) -> Compiled {
        Compiled {
            entry,
            has_fork_server: false,
            note: None,
        }
    }
}

impl Native<'_> {
    pub fn build(&self, compilation: &Compilation) -> Result<Outcome<Compiled>, BuildError> {
        let words = compilation.start.command.iter();
        let standards = words.filter(|word| word.starts_with("-std="));
        let is_open_to_newer = standards.eq(["-std=gnu++17"]);
        let message = match self.link(compilation)? {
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

    /// Tries the fastest way to link first. A program that cannot take it gets a plain build.
    fn link(&self, compilation: &Compilation) -> Result<Outcome<Compiled>, BuildError> {
        let cache = &self.builder.cache;
        let with_header = |mut compilation: Compilation, plain: &Compilation| {
            if cache.find(&compilation.key()).is_none() {
                compilation.shortcuts.extend(self.precompiled_header(plain));
            }
            compilation
        };
        let can_host = platform::can_start_warm()
            && !self.options.sanitize
            && self.options.sandbox != Sandbox::Strict;
        if let Some(object) = can_host
            .then(|| self.builder.fork_server_object())
            .flatten()
        {
            let fast = with_header(
                compilation.with_flags(&self.fast_flags(&object, compilation)),
                compilation,
            );
            match fast.run(cache)? {
                Outcome::Refused(error) if mentions(&error.message, &SIGNS_OF_LINKING) => {}
                outcome => {
                    return Ok(outcome.map(|entry| Compiled {
                        has_fork_server: true,
                        ..Compiled::plain(entry)
                    }));
                }
            }
        }
        let plain = with_header(compilation.clone(), compilation);
        Ok(plain.run(cache)?.map(Compiled::plain))
    }

    /// A static program has few mappings, which is what makes its forks cheap.
    fn fast_flags(&self, object: &str, compilation: &Compilation) -> Vec<String> {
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

    /// The flag that finds the header, if it is ready. If not, it is made for the next build.
    fn precompiled_header(&self, compilation: &Compilation) -> Option<String> {
        let (before, _) = self.source.text.split_once(BIG_HEADER)?;
        // GCC would not use the header after these.
        let is_usable = compilation.tool.is_gcc() && !mentions(before, &["_GLIBCXX_"]);
        if !is_usable || self.options.sandbox == Sandbox::Strict {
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
        if let Some(entry) = self.builder.cache.find(&key) {
            return Some(format!("-I{entry}"));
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
                (BIG_HEADER.into(), format!("#include_next <{BIG_HEADER}>\n")),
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
        if mentions(message, &SIGNS_OF_LINKING) || message.contains("fatal error") {
            return None;
        }
        let builds_as_cpp11 = compilation
            .with_flags(&["-std=gnu++11", "-fsyntax-only"])
            .run(&self.builder.cache)
            .is_ok_and(|outcome| outcome.ready().is_some());
        builds_as_cpp11.then(|| "it builds as C++11: add --compile-flags=-std=gnu++11".to_owned())
    }
}

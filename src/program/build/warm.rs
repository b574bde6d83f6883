//! Building the warm hosts of `program/run/hosts`, and the commands that start them.
//!
//! Each function gives `None` when its host cannot be had. The program is then started plainly.

use std::sync::Mutex;

use super::compilation::Compilation;
use super::language::Family;
use super::tool::{Tool, first_bytes};
use super::{Builder, Start};

const FORK_SERVER: &str = include_str!("../run/hosts/fork_server.c");
const PYTHON_HOST: &str = include_str!("../run/hosts/python_host.py");
const JVM_HOST: &str = include_str!("../run/hosts/WhittleHost.java");

impl Builder {
    /// The object file to link into a native program.
    pub(super) fn fork_server_object(&self) -> Option<String> {
        let arguments = "-O2 -w -fPIC -fno-toplevel-reorder -c {build}/host.c -o {build}/host.o";
        Some(self.build_helper("c", arguments, "host.c", FORK_SERVER)? + "/host.o")
    }

    /// For an executable that someone else built.
    pub(super) fn preloaded_host(&self, plain: &Start) -> Option<Start> {
        // The name of glibc's loader is near the start of every executable that it loads.
        let head = first_bytes(plain.command[0].as_ref());
        if !head.starts_with(b"\x7fELF") || !head.windows(9).any(|bytes| bytes == b"/ld-linux") {
            return None;
        }
        let arguments = "-O2 -w -fPIC -shared -DPRELOADED {build}/host.c -o {build}/host.so -ldl";
        let library = self.build_helper("c", arguments, "host.c", FORK_SERVER)? + "/host.so";
        let is_usable = !library.contains([' ', ':']) && std::env::var_os("LD_PRELOAD").is_none();
        // Binding every symbol once spares each fork the work.
        is_usable.then(|| {
            plain
                .clone()
                .with_variable("LD_PRELOAD", &library)
                .with_variable("LD_BIND_NOW", "1")
        })
    }

    /// For a language whose runtime can hold a host: the plain command, with the host put in.
    pub(super) fn runtime_host(&self, family: Family, plain: &Start) -> Option<Start> {
        let (at, host) = match family {
            Family::Python => (
                plain.command.len() - 1,
                vec!["-S".to_owned(), self.python_host(&plain.command[0])?],
            ),
            Family::Java | Family::Kotlin => {
                let at = plain
                    .command
                    .iter()
                    .rposition(|word| word == "-cp" || word == "-jar")?;
                let arguments = "-J-XX:TieredStopAtLevel=1 -nowarn -XDstringConcat=inline -d {build} {build}/WhittleHost.java";
                let classes = self.build_helper("java", arguments, "WhittleHost.java", JVM_HOST)?;
                (
                    at,
                    vec!["-cp".to_owned(), classes, "WhittleHost".to_owned()],
                )
            }
            _ => return None,
        };
        let mut start = plain.clone();
        start.command.splice(at..at, host);
        Some(start)
    }

    /// Compiled ahead: parsing it would leave the host larger, and so slower to fork.
    fn python_host(&self, interpreter: &str) -> Option<String> {
        let arguments = "-c __import__('py_compile').compile('{build}/host.py','{build}/host.pyc')";
        let tool = Tool::at(interpreter.as_ref())?;
        let compilation = Compilation::of_helper(tool, arguments, "host.py", PYTHON_HOST);
        Some(self.run_helper(&compilation)? + "/host.pyc")
    }

    pub(super) fn build_helper(
        &self,
        language: &str,
        arguments: &str,
        name: &str,
        text: &str,
    ) -> Option<String> {
        let language = self.languages.built_in(language);
        let compiler = Tool::find(language.compile.0.first()?, language).ok()?;
        self.run_helper(&Compilation::of_helper(compiler, arguments, name, text))
    }

    fn run_helper(&self, compilation: &Compilation) -> Option<String> {
        // Parallel builds would otherwise each compile the same host.
        static BUILDING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = BUILDING.lock().unwrap();
        compilation.run(&self.cache).ok()?.ready()
    }
}

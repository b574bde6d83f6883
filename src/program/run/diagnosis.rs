//! Finding the likely cause of a run that crashed or gave no output.

use super::{Ending, Run, place};
use crate::files::excerpt::mentions;
use crate::platform::{Breach, Confinement, Exit, Launcher, Status};
use crate::program::build::Program;

/// What runtimes print as they die of a failed allocation.
const OUT_OF_MEMORY: [&str; 10] = [
    "AddressSanitizer: out-of-memory",
    "std::bad_alloc",
    "\nMemoryError",
    "ArrayMemoryError",
    "java.lang.OutOfMemoryError",
    "memory allocation of ",
    "JavaScript heap out of memory",
    "runtime: out of memory",
    "Runtime error 203 ",
    "EOutOfMemory",
];

const REFUSALS: [&str; 4] = [
    "Permission denied",
    "Operation not permitted",
    "EACCES",
    "EPERM",
];

const MISSING_FILE: [&str; 5] = [
    "No such file",
    "no such file",
    "NoSuchFileException",
    "Runtime error 2 ",
    "File not found",
];

/// Free Pascal's codes for the errors that contest programs meet.
const PASCAL_ERRORS: [(i32, &str); 7] = [
    (106, "a number could not be read"),
    (200, "division by zero"),
    (201, "a value or an index is out of range"),
    (202, "stack overflow"),
    (207, "an invalid floating-point operation"),
    (215, "arithmetic overflow"),
    (216, "invalid memory access"),
];

pub(super) struct Evidence<'a> {
    pub program: &'a Program,
    pub launcher: &'a Launcher,
    pub exit: Exit,
    pub breach: Option<Breach>,
}

impl Evidence<'_> {
    /// Adds a hint, and turns a crash that is plainly a failed allocation into a memory failure.
    pub fn explain(&self, run: &mut Run) {
        let errors = self.launcher.errors();
        // Free Pascal reports its errors on standard output.
        let printed = &run.output[run.output.len().saturating_sub(512)..];
        let text = [errors.head(), errors.tail(), printed]
            .map(String::from_utf8_lossy)
            .join("\n");
        let has_crashed = matches!(run.ending, Ending::Crashed(_) | Ending::Exited(..=-1 | 1..));

        if has_crashed && mentions(&text, &OUT_OF_MEMORY) {
            run.ending = Ending::MemoryLimit;
            run.hint = Some("an allocation failed".to_owned());
        } else if let Some((report, summary)) = sanitizer_report(&text) {
            run.stderr_tail = report.into_bytes();
            run.hint = Some(summary);
        } else if has_crashed || run.ending == Ending::Exited(0) {
            run.hint = self
                .sandbox_hint(&text)
                .or_else(|| self.file_hint(run, &text))
                .or_else(|| runtime_hint(run, &text));
        } else {
            run.hint = self.limit_hint(run).map(str::to_owned);
        }
        if has_crashed && let Some(listing) = &self.program.listing {
            run.place = place::find(listing, &text);
            let first = run
                .place
                .iter()
                .map(|place| format!("it crashed at {place}"));
            run.hint = first
                .chain(run.hint.take())
                .reduce(|first, cause| format!("{first}\n{cause}"));
        }
    }

    fn limit_hint(&self, run: &Run) -> Option<&'static str> {
        if self.breach == Some(Breach::Processes) {
            Some("it started hundreds of processes")
        } else if run.ending == Ending::MemoryLimit
            && matches!(self.exit.status, Status::Crashed(crash) if crash.may_be_stack_overflow())
        {
            Some("it then crashed, as when endless recursion overflows the stack")
        } else {
            None
        }
    }

    fn sandbox_hint(&self, errors: &str) -> Option<String> {
        let rule = match self.program.confinement {
            Confinement::None => return None,
            Confinement::Writes => {
                "write only in its working folder and use no network; --sandbox off lifts that"
            }
            Confinement::Strict { .. } => {
                "use only its own file and its working folder; --sandbox on lets it read others"
            }
        };
        mentions(errors, &REFUSALS)
            .then(|| format!("the sandbox may have refused something: a program may {rule}"))
    }

    fn file_hint(&self, run: &Run, errors: &str) -> Option<String> {
        let files = &self.program.files;
        if mentions(errors, &MISSING_FILE) && files.caveat.is_none() {
            return Some("it opens a file that is not in its working folder; name its files with --io IN,OUT".to_owned());
        }
        if !run.output.is_empty() && run.ending == Ending::Exited(0) {
            return None;
        }
        if files.caveat.is_some() || run.ending != Ending::Exited(0) {
            return files.caveat.clone();
        }
        let stray = self
            .launcher
            .scratch
            .files()
            .find(|name| !files.inputs.contains(name) && !files.outputs.contains(name));
        match (files.outputs.first(), stray) {
            (Some(output), Some(stray)) => Some(format!("it wrote {stray}, not {output}")),
            (Some(output), None) => Some(format!(
                "it wrote nothing to {output} or to standard output"
            )),
            (None, Some(stray)) => Some(format!(
                "it printed nothing but left {stray}; name its files with --io IN,OUT"
            )),
            (None, None) => None,
        }
    }
}

fn runtime_hint(run: &Run, errors: &str) -> Option<String> {
    if mentions(
        errors,
        &["No module named 'pypyjit'", "No module named '__pypy__'"],
    ) {
        return Some("it needs PyPy: give it as a command, such as 'pypy3 sol.py'".to_owned());
    }
    if errors.contains("java.lang.StackOverflowError") {
        return Some("stack overflow".to_owned());
    }
    if cfg!(windows) && matches!(run.ending, Ending::Crashed(it) if it.may_be_stack_overflow()) {
        return Some("on Windows only what Whittle compiles gets a large stack; an interpreter or another's .exe has a few MiB, which may be less than a judge gives".to_owned());
    }
    if errors.contains("RecursionError") {
        return Some(
            "Python stops at 1000 nested calls unless sys.setrecursionlimit raises that".to_owned(),
        );
    }
    let (code, meaning) = PASCAL_ERRORS
        .iter()
        .find(|(code, _)| run.ending == Ending::Exited(*code))?;
    errors
        .contains("Runtime error")
        .then(|| format!("Pascal's runtime error {code}: {meaning}"))
}

/// The report's first paragraph, which says what happened and where, and the fault in a few words.
fn sanitizer_report(errors: &str) -> Option<(String, String)> {
    let lines: Vec<&str> = errors.lines().collect();
    let (start, summary) = lines.iter().enumerate().find_map(|(index, line)| {
        if let Some((_, fault)) = line.split_once(": runtime error: ") {
            return Some((index, format!("UndefinedBehaviorSanitizer: {fault}")));
        }
        let (_, fault) = line.split_once("ERROR: AddressSanitizer: ")?;
        let fault = fault.split([':', '(']).next()?.split(" on ").next()?;
        Some((index, format!("AddressSanitizer: {}", fault.trim())))
    })?;
    // An abort is the sanitizer's news of a fault that the C or C++ library has just named.
    let named = lines[..start].iter().rev().take(4).find_map(|line| {
        let at = line.find("Assertion ").or(line.find("what(): "))?;
        Some(line[at..].to_owned())
    });
    let is_in_a_library = |line: &&&str| {
        line.trim_start().starts_with('#')
            && mentions(
                line,
                &[
                    "libsanitizer",
                    "/libc.so",
                    " ../",
                    " nptl/",
                    " stdlib/",
                    " assert/",
                    "_start ",
                ],
            )
    };
    let paragraph = lines[start..].iter().take_while(|line| !line.is_empty());
    let shown = paragraph.filter(|line| !is_in_a_library(line)).take(8);
    let text = shown.map(|line| format!("{line}\n")).collect();
    Some((text, named.unwrap_or(summary)))
}

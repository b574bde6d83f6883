//! Numbering the calls that `-fsanitize-coverage` leaves in a compiler's assembly.
//!
//! The compiler's own calls can be told apart only by their return addresses. Here each gets a
//! small number and a line, and those in the system's headers are reduced to counting steps.

use std::collections::HashMap;
use std::fmt::Write;

use super::trace::Map;

/// The size of the tables in runtime.c.
const MOST_PLACES: usize = 1 << 16;

const CALLBACK: &str = "__sanitizer_cov_trace_";

/// The registers of a call's first integer arguments, on x86-64.
const ARGUMENTS: [&str; 3] = match cfg!(windows) {
    true => ["ecx", "edx", "r8d"],
    false => ["edi", "esi", "edx"],
};

/// Library functions, and what stands in for each in runtime.c.
const STAND_INS: [(&str, &str); 15] = [
    ("_exit", "exit"),
    ("_Exit", "exit"),
    ("quick_exit", "exit"),
    ("memmove", "memmove"),
    ("memcpy", "memcpy"),
    ("memset", "memset"),
    ("strlen", "strlen"),
    ("clock", "clock"),
    ("time", "time"),
    ("_time64", "time"),
    ("clock_gettime", "clock_gettime"),
    ("gettimeofday", "gettimeofday"),
    ("_ZNSt6chrono3_V212steady_clock3nowEv", "nanoseconds"),
    ("_ZNSt6chrono3_V212system_clock3nowEv", "nanoseconds"),
    ("_ZNSt13random_device9_M_getvalEv", "entropy"),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Origin {
    Main,
    OwnHeader,
    #[default]
    System,
}

#[derive(Default)]
struct Rewriter<'a> {
    /// `None` to count only steps.
    main_file: Option<&'a str>,
    files: HashMap<&'a str, Origin>,
    place: (Origin, u32),
    /// Where the current function starts. What is inlined into the user's counts as theirs.
    function: Option<Origin>,
    /// The block that control is sure to be in.
    block: Option<usize>,
    map: Map,
    text: String,
}

/// The assembly with its calls numbered. `main_file` is the source's path as the compiler saw it;
/// with none, every call only counts a step.
pub(in crate::program) fn number(assembly: &str, main_file: Option<&str>) -> (String, Map) {
    let mut rewriter = Rewriter {
        main_file,
        ..Rewriter::default()
    };
    assembly.lines().for_each(|line| rewriter.take(line));
    (rewriter.text, rewriter.map)
}

impl<'a> Rewriter<'a> {
    fn take(&mut self, line: &'a str) {
        let mut words = line.split_ascii_whitespace();
        match words.next().unwrap_or_default() {
            ".loc" => self.move_to(words.next(), words.next()),
            ".file" => self.name_file(words.next(), line),
            ".type" if line.ends_with("function") => self.function = None,
            ".seh_proc" => self.function = None,
            "call" | "callq" | "bl" => {
                let callee = words.next().unwrap_or_default().trim_start_matches('*');
                if self.replace_call(callee.split('@').next().unwrap_or(callee)) {
                    return;
                }
            }
            word if leaves_block(word) => self.block = None,
            _ => {}
        }
        self.text.push_str(line);
        self.text.push('\n');
    }

    fn name_file(&mut self, number: Option<&'a str>, line: &str) {
        let Some(main_file) = self.main_file else {
            return;
        };
        // A folder may come before the name.
        let path = line.split('"').skip(1).step_by(2).last().unwrap_or("");
        // On Windows either kind of slash may have become the other.
        let bare =
            |path: &[u8]| Vec::from_iter(path.iter().copied().filter(|it| !br"/\".contains(it)));
        let is_main =
            !path.is_empty() && bare(&unescaped(path)).ends_with(&bare(main_file.as_bytes()));
        let is_system = path.starts_with("/usr/")
            || ["/c++/", "/lib/gcc/", "/sysroot/", "<built-in>"]
                .iter()
                .any(|sign| path.contains(sign));
        let origin = match (is_main, is_system) {
            (true, _) => Origin::Main,
            (false, true) => Origin::System,
            (false, false) => Origin::OwnHeader,
        };
        self.files.extend(number.map(|number| (number, origin)));
    }

    fn move_to(&mut self, file: Option<&str>, line: Option<&str>) {
        let origin = file.and_then(|file| self.files.get(file)).copied();
        let line = line.and_then(|line| line.parse().ok());
        self.place = (origin.unwrap_or_default(), line.unwrap_or(0));
        self.function.get_or_insert(self.place.0);
        self.note_line();
    }

    fn main_line(&self) -> Option<u32> {
        (self.place.0 == Origin::Main && self.place.1 > 0).then_some(self.place.1)
    }

    fn note_line(&mut self) {
        if let (Some(block), Some(line)) = (self.block, self.main_line())
            && !self.map.blocks[block].contains(&line)
        {
            self.map.blocks[block].push(line);
        }
    }

    /// Whether the call is one of those that are replaced.
    fn replace_call(&mut self, callee: &str) -> bool {
        let is_own_line = self.place.0 != Origin::System;
        let is_own = is_own_line || self.function.is_some_and(|it| it != Origin::System);
        match callee.strip_prefix(CALLBACK) {
            Some("pc") if is_own && self.map.blocks.len() < MOST_PLACES => {
                self.block = Some(self.map.blocks.len());
                self.call("block", Some((0, self.map.blocks.len())));
                self.map.blocks.push(Vec::new());
                self.note_line();
            }
            Some("pc") => self.call("step", None),
            Some(kind) if is_own_line && self.map.sites.len() < MOST_PLACES => {
                // Real operands travel in other registers, which on Unix leaves the first one free.
                let argument = if ["cmpf", "cmpd"].contains(&kind) && !cfg!(windows) {
                    0
                } else {
                    2
                };
                let kind = kind.trim_start_matches("const_");
                self.call(kind, Some((argument, self.map.sites.len())));
                self.map.sites.push(self.main_line().unwrap_or(0));
            }
            Some(_) => {}
            None => match STAND_INS.iter().find(|(name, _)| *name == callee) {
                Some((_, stand_in)) => self.call(stand_in, None),
                None => return false,
            },
        }
        true
    }

    /// Calls into runtime.c, with a number as the integer argument at that position.
    fn call(&mut self, name: &str, numbered: Option<(usize, usize)>) {
        let is_arm = cfg!(target_arch = "aarch64");
        let _ = match numbered {
            Some((at, id)) if is_arm => writeln!(self.text, "\tmov w{at}, #{id}"),
            Some((at, id)) => writeln!(self.text, "\tmovl ${id}, %{}", ARGUMENTS[at]),
            None => Ok(()),
        };
        let call = if is_arm { "bl" } else { "call" };
        let _ = writeln!(self.text, "\t{call} whittle_{name}");
    }
}

/// Whether a line that starts so is a jump, or a label that one may go to.
fn leaves_block(word: &str) -> bool {
    let label = word.strip_prefix(".L").filter(|_| word.ends_with(':'));
    let is_target = |label: &str| {
        // GCC writes .L7, and Clang .LBB0_7.
        label.starts_with(|first: char| first.is_ascii_digit()) || label.contains('_')
    };
    label.is_some_and(is_target)
        || word == "b"
        || ["j", "ret", "b.", "cb", "tb"]
            .iter()
            .any(|start| word.starts_with(start))
}

/// The bytes of an assembler's string, in which all but ASCII is written in octal.
fn unescaped(text: &str) -> Vec<u8> {
    let mut parts = text.split('\\');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let octal = part.get(..3).and_then(|it| u8::from_str_radix(it, 8).ok());
        bytes.extend(octal);
        bytes.extend(&part.as_bytes()[if octal.is_some() { 3 } else { 0 }..]);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_code_gets_numbers() {
        let assembly = r#"
            .file 1 "/usr/include/c++/12/vector"
            .file 2 "/home/b\303\240i/a.cpp"
            .type sort, @function
            .loc 1 90 1
            call __sanitizer_cov_trace_pc@PLT
            call __sanitizer_cov_trace_cmp4@PLT
            .type main, @function
            .loc 2 3 1
            call __sanitizer_cov_trace_pc@PLT
            .loc 2 4 1
            call __sanitizer_cov_trace_const_cmp8@PLT
            jne .L2
            .loc 2 5 1
            .loc 1 70 1
            call __sanitizer_cov_trace_pc@PLT
            call time@PLT
            call timer"#;
        let (text, map) = number(assembly, Some("/home/bài/a.cpp"));
        assert_eq!((map.blocks, map.sites), (vec![vec![3, 4], vec![]], vec![4]));
        let callees: Vec<_> = text.split("whittle_").skip(1).collect();
        let callees = callees.iter().filter_map(|rest| rest.lines().next());
        assert!(callees.eq(["step", "block", "cmp8", "block", "time"]));
        assert!(!text.contains(CALLBACK) && text.contains("call timer"));
    }
}

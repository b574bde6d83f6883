//! Finding in a source the files that it opens.
//!
//! A wrong guess is nearly harmless: the input is on standard input too, and a file counts as
//! the output only if the program writes in it.

use std::path::Path;

use super::values::{Values, expression};
use super::{FileUse, Purpose, within_folder};
use crate::program::build::tokens::Token::{self, Mark, Text, Word};

const READERS: &str = "ifstream FileReader FileInputStream \
    readFileSync createReadStream read_to_string Open ReadFile";
const WRITERS: &str = "ofstream FileWriter FileOutputStream PrintWriter PrintStream \
    writeFileSync appendFileSync createWriteStream create Create WriteFile";
const OPENERS: &str = "freopen fopen open openSync fstream File Path RandomAccessFile OpenFile";

const MOST_OPENINGS: usize = 200;
const MOST_NAMES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Reads,
    Writes,
    /// Takes the place of standard output, so it is the answer whatever its name.
    Redirects,
    Unknown,
}

struct Opening<'a> {
    /// From the start of the expression that names the file.
    name: &'a [Token],
    direction: Direction,
}

pub(in crate::program) fn detect(tokens: &[Token], has_arguments: bool) -> FileUse {
    let values = Values::new(tokens);
    let mut named = Vec::new();
    let mut files = FileUse::default();
    let mut has_unknown_name = false;
    let openings = (0..tokens.len()).filter_map(|at| opening(tokens, at));
    for Opening { name, direction } in openings.take(MOST_OPENINGS) {
        let names: Vec<String> = values
            .of(name)
            .into_iter()
            .filter(|name| is_plausible(name))
            .collect();
        let is_stream = expression(name).iter().any(|token| {
            ["System", "FileDescriptor", "0", "1", "fileno"]
                .iter()
                .any(|word| token.is(word))
        });
        has_unknown_name |= names.is_empty() && !is_stream;
        named.extend(names.into_iter().map(|name| (name, direction)));
    }
    if has_unknown_name {
        named.extend(tokens.iter().filter_map(|token| match token {
            Text(name) if is_plausible(name) => Some((name.clone(), by_extension(name)?)),
            _ => None,
        }));
    }
    named.truncate(MOST_OPENINGS);
    sort_out(&named, &mut files);

    let takes_names = tokens
        .windows(2)
        .any(|pair| (pair[0].is("argv") || pair[0].is("args")) && pair[1] == Mark('['));
    files.caveat = files.unreachable_note();
    if has_unknown_name && takes_names && !has_arguments && files.inputs.is_empty() {
        files.caveat = Some("it seems to take file names as arguments; give it as a command, such as 'sol.cpp {in} {out}'".to_owned());
    }
    files
}

fn sort_out(named: &[(String, Direction)], files: &mut FileUse) {
    let reads_a_file = named
        .iter()
        .any(|(_, direction)| *direction == Direction::Reads);
    for (name, _) in named {
        let Some(path) = within_folder(name) else {
            files.unreachable.push(name.clone());
            continue;
        };
        let is = |direction| named.contains(&(name.clone(), direction));
        let purpose = Purpose::of(name, reads_a_file);
        let sounds_like_output =
            purpose == Purpose::Answer && by_extension(name) != Some(Direction::Reads);
        let list = if is(Direction::Reads) {
            &mut files.inputs
        } else if is(Direction::Redirects) || sounds_like_output {
            &mut files.outputs
        } else if !is(Direction::Writes) {
            &mut files.inputs
        } else if reads_a_file && purpose != Purpose::Log {
            &mut files.outputs
        } else {
            // It is the answer only if nothing is printed.
            continue;
        };
        if !list.contains(&path) && list.len() < MOST_NAMES {
            list.push(path);
        }
    }
    files
        .outputs
        .sort_by_key(|name| !name.to_lowercase().contains("out"));
}

fn opening(tokens: &[Token], at: usize) -> Option<Opening<'_>> {
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let (function, arguments) = match &tokens[at..] {
        [Word(function), Mark('('), Word(file), Mark(','), name @ ..]
            if function == "assign" || function == "assignfile" =>
        {
            return Some(Opening {
                name,
                direction: pascal_direction(name, file)?,
            });
        }
        [Word(class), Mark('.'), Word(_), Mark('('), arguments @ ..]
            if class == "Paths" || class == "Path" =>
        {
            ("Path", arguments)
        }
        [Word(class), Word(_), Mark('(' | '{'), arguments @ ..] if class.ends_with("fstream") => {
            (class.as_str(), arguments)
        }
        [Word(function), Mark('('), arguments @ ..] => (function.as_str(), arguments),
        _ => return None,
    };
    let direction = if is_in(READERS, function) {
        Direction::Reads
    } else if is_in(WRITERS, function) {
        Direction::Writes
    } else if is_in(OPENERS, function) {
        direction_by_mode(&arguments[expression(arguments).len()..])?
    } else {
        return None;
    };
    Some(Opening {
        name: arguments,
        direction,
    })
}

/// Reads what follows the name. `None` when the file stands in for standard error.
fn direction_by_mode(rest: &[Token]) -> Option<Direction> {
    let others = rest
        .iter()
        .take_while(|token| !matches!(token, Mark(')' | ';')));
    let mut direction = Direction::Unknown;
    for token in others.take(8) {
        direction = match token {
            Text(mode) if mode.len() <= 3 && mode.starts_with('r') => Direction::Reads,
            Text(mode) if mode.len() <= 3 && mode.starts_with(['w', 'a']) => Direction::Writes,
            Word(stream) if stream == "stdout" => Direction::Redirects,
            Word(stream) if stream == "stderr" => return None,
            _ => direction,
        };
    }
    Some(direction)
}

/// By the next `reset` or `rewrite` of the same file. `None` for C++'s `assign`, which has neither.
fn pascal_direction(rest: &[Token], file: &str) -> Option<Direction> {
    rest.windows(3)
        .take(2000)
        .filter(|call| call[2].is(file))
        .find_map(|call| match call[0].word()? {
            "reset" => Some(Direction::Reads),
            "rewrite" | "append" => Some(Direction::Redirects),
            _ => None,
        })
}

fn by_extension(name: &str) -> Option<Direction> {
    let extension = Path::new(name).extension()?.to_ascii_lowercase();
    match extension.to_str()? {
        "in" | "inp" => Some(Direction::Reads),
        "out" | "ans" => Some(Direction::Writes),
        _ => None,
    }
}

fn is_plausible(name: &str) -> bool {
    let is_device =
        name.starts_with("/dev/") || name.starts_with("/proc/") || name.eq_ignore_ascii_case("con");
    name.len() < 200
        && !is_device
        && name.contains(char::is_alphanumeric)
        && !name.contains(|c: char| c.is_control() || "%{}".contains(c))
        && !name.ends_with(['/', ' '])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::program::build::language::Family::{self, *};
    use crate::program::build::tokens::{scan, without_dead_branches};

    fn detected(family: Family, text: &str) -> FileUse {
        detect(
            &without_dead_branches(&scan(text, family), vec!["ONLINE_JUDGE".to_owned()]),
            false,
        )
    }

    #[test]
    fn the_usual_ways_to_open_a_file_are_seen_through() {
        #[rustfmt::skip]
        let sources = [
            (Cpp, r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout); freopen("e", "w", stderr);"#),
            (Cpp, "#define TASK \"a\"\nif (fopen(TASK \".in\", \"r\")) freopen(TASK\".out\", \"w\", stdout);"),
            (Cpp, "#define file(n) freopen(n\".in\",\"r\",stdin); \\\n freopen(n\".out\",\"w\",stdout)\nfile(\"a\");"),
            (Cpp, r#"void io(const std::string &s = "") { freopen((s + ".in").c_str(), "r", stdin); ofstream o(s + ".out"); } io("a");"#),
            (Cpp, r#"const char I[] = "a.in"; char q = '"'; ifstream f; f.open(I); g.open("./a.out");"#),
            (Cpp, "#ifdef LOCAL\nifstream f(\"b.in\");\n#else\nifstream f(\"a.in\");\n#endif\nofstream g{\"a.out\"};"),
            (Pascal, "CONST Fi = 'a.in'; fo: string = 'a.out'; { assign(f, 'b') } Assign(F, FI); Reset(f); assign(f, fo); rewrite(f);"),
            (Java, r#"String n = "a"; new Scanner(new File(n + ".in")); new PrintWriter(new FileWriter(n + ".out"));"#),
            (Python, "n = 'a'\nf = open(f'{n}.in') # open('b.in')\ng = open('%s.out' % n, mode='w')"),
            (Python, "for i, o in [('a.in', 'a.out')]: solve(open(i), open(o, 'w'))"),
            (Rust, r#"const I: &str = "a.in"; fn f<'a>() { File::open(I); File::create("a.out"); }"#),
            (Go, r#"in, _ := os.Open("a.in"); out, _ := os.Create("a.out")"#),
            (Javascript, "fs.writeFileSync(`a.out`, solve(fs.readFileSync('a.in', 'utf8')))"),
        ];
        for (family, text) in sources {
            let files = detected(family, text);
            assert_eq!(
                [files.inputs, files.outputs],
                [["a.in"], ["a.out"]],
                "{text}"
            );
        }
    }

    #[test]
    fn dead_code_streams_and_logs_name_no_file() {
        let sources = [
            (
                Python,
                "open('progress.log', 'w'); open('debug_out.txt', 'w'); open('debug.out', 'w')",
            ),
            (
                Cpp,
                "// freopen(\"a.in\", \"r\", stdin);\n/* ofstream o(\"a.out\"); */ v.assign(n, \"a.in\");",
            ),
            (
                Cpp,
                "#ifndef ONLINE_JUDGE\nfreopen(\"a.in\", \"r\", stdin);\n#endif",
            ),
            (
                Cpp,
                "#if !defined(ONLINE_JUDGE)\nfreopen(\"a.in\", \"r\", stdin);\n#endif\nofstream log(\"debug.txt\");",
            ),
            (
                Pascal,
                "{$IFNDEF ONLINE_JUDGE} assign(input, 'a.in'); reset(input); {$ENDIF}",
            ),
            (Pascal, "const fi = ''; assign(input, fi); reset(input);"),
            (
                Python,
                "print(open(0).read(), open('/dev/stdin'))\n'''open('a.in')'''",
            ),
            (Java, "new PrintWriter(System.out);"),
        ];
        for (family, text) in sources {
            assert_eq!(detected(family, text).summary(), None, "{text}");
        }
    }

    proptest! {
        #[test]
        fn no_source_gets_a_path_outside_the_folder(
            parts in prop::collection::vec(r#"open\(|assign\(f,|#define |#if |#else|void f\(|[a/.]{1,3}|["'(){}=:,+\n\\]|é"#, 0..40),
            family in prop::sample::select(vec![Cpp, Pascal, Python, Javascript]),
        ) {
            let files = detected(family, &parts.concat());
            for path in files.inputs.iter().chain(&files.outputs) {
                prop_assert!(path.split('/').all(|part| !["", ".", ".."].contains(&part)));
            }
        }
    }
}

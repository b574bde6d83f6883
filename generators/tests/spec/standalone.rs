//! The C++ validator, built with a real compiler, against ours.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use whittle_checkers::spec::{Spec, standalone_validator};
use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Stream};

use crate::support::*;

/// `None` if there is no compiler.
fn compile(name: &str, source: &str) -> Option<PathBuf> {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(program.with_extension("cpp"), source).unwrap();
    let mut compiler = Command::new("g++");
    compiler.args([
        "-std=c++17",
        "-Wall",
        "-Wextra",
        "-pedantic",
        "-Werror",
        "-o",
    ]);
    let Ok(built) = compiler
        .arg(&program)
        .arg(program.with_extension("cpp"))
        .output()
    else {
        crate::skips::skip("g++ is missing");
        return None;
    };
    assert!(
        built.status.success(),
        "{:.3000}",
        String::from_utf8_lossy(&built.stderr)
    );
    Some(program)
}

fn accepts(program: &PathBuf, group: &str, input: &str) -> bool {
    let mut command = Command::new(program);
    let mut child = command
        .args(["--group", group])
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let code = child.wait().unwrap().code();
    assert!(
        matches!(code, Some(42 | 43)),
        "{code:?} on {group}\n{input}"
    );
    code == Some(42)
}

/// A spec, a subtask's bounds, valid inputs and invalid ones. In an input, `;` ends a line.
pub type Verdicts<'a> = (&'a str, &'a str, &'a [&'a str], &'a [&'a str]);

/// Both validators give these verdicts.
pub fn assert_verdicts(name: &str, cases: &[Verdicts]) {
    let parse = |(source, bounds, ..): &Verdicts| {
        let spec = Spec::parse(source).and_then(|spec| spec.restricted(bounds));
        (
            format!("{source} with {bounds}"),
            spec.unwrap_or_else(|error| panic!("{source} with {bounds}: {error}")),
        )
    };
    let specs: Vec<_> = cases.iter().map(parse).collect();
    let groups: Vec<_> = specs.iter().map(|(group, spec)| (&**group, spec)).collect();
    let program = compile(name, &standalone_validator(groups[0].1, &groups));
    for ((group, spec), (_, _, valid, invalid)) in groups.into_iter().zip(cases) {
        for input in valid.iter().chain(*invalid) {
            let (text, is_valid) = (input.replace(';', "\n") + "\n", valid.contains(input));
            let verdict = spec.validate(&text).map(drop);
            assert_eq!(verdict.is_ok(), is_valid, "{group}: {input}: {verdict:?}");
            if let Some(program) = &program {
                assert_eq!(
                    accepts(program, group, &text),
                    is_valid,
                    "C++, {group}: {input}"
                );
            }
        }
    }
}

/// Changes a character, or copies one token or line over another.
fn mutated(input: &str, stream: &mut Stream) -> String {
    let mut parts: Vec<_> = match stream.below(4) {
        0 => input.split_inclusive('\n').collect(),
        1 => input.split_inclusive([' ', '\n']).collect(),
        _ => input.split_inclusive(|_| true).collect(),
    };
    let at = stream.index(parts.len());
    parts[at] = match stream.below(4) {
        0 => *stream.pick(&["", " ", "\n", "0", "-", "1", "2", "9", "00", "+", ".", "\t"]),
        _ => *stream.pick(&parts),
    };
    parts.concat()
}

sweep! { the_standalone_validator_agrees_on_generated_and_mutated_inputs: 4, 15; }

fn the_standalone_validator_agrees_on_generated_and_mutated_inputs(seeds: u64) {
    // One program for all the specs, each as a group, since compiling takes longest.
    let sources: Vec<_> = formats()
        .into_iter()
        .map(|(_, source)| source)
        .chain(ODDITIES.map(String::from))
        .collect();
    let specs: Vec<_> = sources
        .iter()
        .map(|source| Spec::parse(source).unwrap())
        .collect();
    let groups: Vec<_> = sources.iter().map(String::as_str).zip(&specs).collect();
    let Some(program) = compile(
        &format!("all-specs-{seeds}"),
        &standalone_validator(&specs[0], &groups),
    ) else {
        return;
    };
    let mut stream = Stream::new("mutations", 1);
    let mut verdicts = [0, 0];
    for source in &sources {
        let problem = problem(source);
        for seed in 0..seeds {
            let input = problem.generate(&sized(seed, 0, 6)).unwrap();
            assert!(accepts(&program, source, &input), "{source}\n{input}");
            for _ in 0..5 {
                let text = mutated(&input, &mut stream);
                let is_valid = problem.validate(&text, None).is_ok();
                assert_eq!(
                    accepts(&program, source, &text),
                    is_valid,
                    "{source}\n{text}"
                );
                verdicts[usize::from(is_valid)] += 1;
            }
        }
    }
    assert!(
        verdicts.iter().all(|&count| count > 67 * seeds),
        "{verdicts:?}"
    );
}

#[test]
fn a_group_adds_its_subtasks_bounds() {
    let mut problem = SpecProblem::new("n: 1..9; a[n]: 0..9").unwrap();
    problem.add_subtask("nhỏ \"1\"", 1, "n <= 2").unwrap();
    let Some(program) = compile("groups", &problem.standalone_validator()) else {
        return;
    };
    assert!(accepts(&program, "nhỏ \"1\"", "2\n1 2\n"));
    assert!(!accepts(&program, "nhỏ \"1\"", "3\n1 2 3\n"));
    assert!(accepts(&program, "other", "3\n1 2 3\n"));
}

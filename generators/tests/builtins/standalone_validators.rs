use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use whittle_generators::Stream;

use crate::{inputs, problems};

fn mutated(stream: &mut Stream, input: &str) -> String {
    let mut bytes = input.as_bytes().to_vec();
    let (at, other) = (stream.index(bytes.len()), stream.index(bytes.len()));
    let byte = *stream.pick(b"XOT.XOT.01234 \n\r#BMx");
    match stream.below(8) {
        0 => {}
        1 => bytes.insert(at, byte),
        2 => drop(bytes.remove(at)),
        3 => bytes.push(byte),
        4 => bytes.truncate(at),
        5 => bytes[at] = byte,
        _ => bytes.swap(at, other),
    }
    String::from_utf8(bytes).unwrap()
}

/// Faults that a random edit of a byte seldom makes.
const BY_HAND: [&str; 7] = [
    "1000000000\n",
    "1000000001\n",
    "4294967297\n",
    "1\nTXXX\nXOO.\nXO..\nXO.O\n\n",
    "3\n#########\n###...###\n#########\n",
    "3\n#########\n###BBB...\n#########\n",
    "4\n############\n###BBBBBB###\n###......###\n############\n",
];

#[test]
fn the_cpp_validators_agree_with_the_rust_ones() {
    if Command::new("g++").arg("--version").output().is_err() {
        return crate::skips::skip("g++ is missing");
    }
    for (name, problem) in problems() {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("validator-{name}"));
        let (source, case) = (program.with_extension("cpp"), program.with_extension("in"));
        fs::write(&source, problem.standalone_validator()).unwrap();
        let mut build = Command::new("g++");
        build
            .args(["-std=c++17", "-Wall", "-Wextra", "-Werror", "-o"])
            .args([&program, &source]);
        assert!(build.status().unwrap().success());

        let mut stream = Stream::new("test", 1);
        let texts = inputs(name, "", "")
            .take(40)
            .chain(inputs(name, "", "1..4").take(400));
        let texts = texts
            .map(|input| mutated(&mut stream, &input))
            .chain(BY_HAND.map(String::from));
        let mut verdicts = Vec::new();
        for (index, text) in texts.enumerate() {
            let subtask = (index % 3 == 0).then_some("small");
            fs::write(&case, &text).unwrap();
            let mut run = Command::new(&program);
            run.args(subtask.into_iter().flat_map(|name| ["--group", name]));
            let status = run
                .stdin(File::open(&case).unwrap())
                .stderr(Stdio::null())
                .status()
                .unwrap();
            let expected = if problem.validate(&text, subtask).is_ok() {
                42
            } else {
                43
            };
            assert_eq!(status.code(), Some(expected), "{name} {subtask:?} {text:?}");
            verdicts.push(expected);
        }
        assert!(verdicts.contains(&42) && verdicts.contains(&43));
    }
}

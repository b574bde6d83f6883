//! The harness's own peak memory on large jobs. The aims are under 200 MiB while packing 1 GiB
//! of tests, and under 100 MiB for a class that prints without end. Linux only.
//!
//! Arguments choose rows by name: `cargo bench --bench memory -- pupils`.

mod peak;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const FORMATS: &str = "plain kattis kattis-2025 domjudge polygon dmoj themis cms";

/// Fifty inputs of just over 10 MiB, which the reference, `cat`, doubles to 1 GiB.
const GENERATOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    puts(argv[1]);
    for (int line = 0; line < 168000; line++) printf("%063d\n", line % 100);
}"#;

const ENDLESS: &str = r#"#include <stdio.h>
int main() { for (;;) puts("12345678901234567890123456789012345678901234567890"); }"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut wanted = Vec::from_iter(std::env::args().skip(1));
    wanted.retain(|word| !word.starts_with("--"));
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| name.contains(it));
    println!("{:24}{:>10}{:>10}", "", "peak MiB", "seconds");
    for format in FORMATS.split(' ') {
        for (kind, out) in [("folder", "p"), ("zip", "p.zip")] {
            let name = format!("pack {format} {kind}");
            if is_wanted(&name) {
                let folder = tempfile::tempdir()?;
                fs::write(folder.path().join("gen.c"), GENERATOR)?;
                let arguments = format!("pack gen.c --ref cat --format {format} --out {out}");
                measure(&name, folder.path(), &arguments, 0)?;
            }
        }
    }
    for pupils in [30, 300] {
        let name = format!("test {pupils} pupils");
        if is_wanted(&name) {
            let folder = tempfile::tempdir()?;
            write_class(folder.path(), pupils)?;
            measure(&name, folder.path(), "test tests class", 1)?;
        }
    }
    for comparer in ["unordered", "unordered-lines"] {
        if is_wanted(comparer) {
            let folder = tempfile::tempdir()?;
            // 30 MiB each; the program prints the input, which lacks the answer's first line.
            let lines = |first| String::from_iter((first..4_000_000).map(|it| format!("{it}\n")));
            fs::write(folder.path().join("1.in"), lines(1))?;
            fs::write(folder.path().join("1.out"), lines(0))?;
            let arguments = format!("test . cat --checker {comparer}");
            measure(comparer, folder.path(), &arguments, 1)?;
        }
    }
    Ok(())
}

fn write_class(folder: &Path, pupils: usize) -> std::io::Result<()> {
    fs::create_dir(folder.join("tests"))?;
    fs::write(folder.join("tests/1.in"), "1\n")?;
    fs::write(folder.join("tests/1.out"), "1\n")?;
    fs::create_dir(folder.join("class"))?;
    (0..pupils).try_for_each(|pupil| fs::write(folder.join(format!("class/{pupil}.c")), ENDLESS))
}

fn measure(name: &str, folder: &Path, arguments: &str, code: i32) -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let mut whittle = Command::new(env!("CARGO_BIN_EXE_whittle"));
    whittle.args(arguments.split(' '));
    let peak_mib = peak::of(whittle, folder, code)?;
    let seconds = started.elapsed().as_secs_f64();
    println!("{name:24}{peak_mib:10}{seconds:10.1}");
    Ok(())
}

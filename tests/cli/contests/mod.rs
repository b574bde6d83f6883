//! `test CONTEST CLASS`: one sheet for many tasks, from work as pupils hand it in.

mod handing_in;
mod pages;
mod regrading;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::Desk;

/// In C, which starts in a hundredth of Python's time.
fn printing(expression: &str) -> String {
    format!(
        "int scanf(const char *, ...), printf(const char *, ...);\n\
         int main() {{ int a = 0, b = 0; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", {expression}); }}"
    )
}

fn sum() -> String {
    printing("a + b")
}

fn max() -> String {
    printing("a > b ? a : b")
}

/// SUM as Themis lays it out, and MAX as plain tests. Printing `a` earns half of each.
fn contest() -> Desk {
    let desk = Desk::new();
    for (number, a, b) in [(1, 5, 0), (2, 1, 2)] {
        desk.write(
            &format!("Tasks/SUM/Test{number}/SUM.INP"),
            format!("{a} {b}\n"),
        )
        .write(
            &format!("Tasks/SUM/Test{number}/SUM.OUT"),
            format!("{}\n", a + b),
        )
        .write(&format!("Tasks/MAX/{number}.in"), format!("{a} {b}\n"))
        .write(
            &format!("Tasks/MAX/{number}.out"),
            format!("{}\n", a.max(b)),
        );
    }
    desk
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The lines of the CSV, with `-` for work that was not handed in.
#[track_caller]
fn sheet(desk: &Desk, arguments: &str) -> Vec<String> {
    let ran = desk.run(&format!("test {arguments} --csv"));
    assert!(!ran.stdout.is_empty(), "{ran}");
    let text = ran
        .stdout
        .replace('\u{feff}', "")
        .replace("not handed in", "-");
    text.lines().map(str::to_owned).collect()
}

/// Each as `person/task`.
fn judged_anew(desk: &Desk, flags: &str) -> Vec<String> {
    let report = desk.run(&format!("test Tasks class --json {flags}")).json();
    let mut judged = Vec::new();
    for person in report["results"].as_array().unwrap() {
        for work in person["tasks"].as_array().unwrap() {
            if work["absent"] == false && work["remembered"] == false {
                judged.push(format!("{}/{}", person["solution"], work["task"]).replace('"', ""));
            }
        }
    }
    judged
}

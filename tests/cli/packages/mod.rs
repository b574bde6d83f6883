//! `pack`, `verify` and `--report`.

mod checkers;
mod convert;
mod design;
mod formats;
mod fractions;
mod harden;
mod pinned;
mod report;
mod safety;
mod tasks;
mod verify;

use serde_json::Value;

use crate::support::Desk;

const FORMATS: [&str; 9] = [
    "plain",
    "kattis",
    "kattis-2025",
    "domjudge",
    "polygon",
    "dmoj",
    "themis",
    "cms",
    "hydro",
];

const MANIFEST: &str = "whittle-manifest.json";

/// A program that prints `result`, an expression in the input's `a` and `b`.
fn printing(result: &str) -> String {
    let read = r#"long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1;"#;
    format!("#include <cstdio>\nint main() {{ {read} printf(\"%ld\\n\", {result}); }}\n")
}

/// A desk with the problem folder `sum`. `tables` end its `whittle.toml`.
fn desk_with_sum(tables: &str) -> Desk {
    let desk = Desk::new();
    let keys = "format = 1\nname = 'sum'\nspec = 'a: 1..1000, b: 1..1000'\nreference = 'right.cpp'\n\
                samples = 'samples'\ntime-limit = '1.5s'\nmemory-limit = '128M'\n";
    desk.write("sum/whittle.toml", format!("{keys}{tables}"))
        .write("sum/right.cpp", printing("a + b"))
        .write("sum/samples/1.in", "123 456\n")
        .write("sum/samples/1.ans", "579\n");
    desk
}

fn subtask(name: &str, points: u32, bounds: &str) -> String {
    format!("[[subtasks]]\nname = '{name}'\npoints = {points}\nbounds = '{bounds}'\n")
}

fn nested_subtasks() -> String {
    subtask("small", 30, "a <= 10") + &subtask("large", 70, "")
}

fn manifest(desk: &Desk, package: &str) -> Value {
    serde_json::from_str(&desk.read(&format!("{package}/{MANIFEST}"))).unwrap()
}

fn tests_in(desk: &Desk, package: &str) -> Vec<Value> {
    manifest(desk, package)["tests"].as_array().unwrap().clone()
}

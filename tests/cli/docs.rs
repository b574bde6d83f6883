//! Runs every `$` line in the manual's `console` blocks, and checks the output shown under it.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::support::{Desk, Ran, WHITTLE, require};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.chain([root.join("README.md")])
        .filter(|path| path.extension().unwrap() == "md")
        .collect()
}

/// Each command, with the lines shown as its output.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let blocks = page
        .split("```console\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push((command, Vec::new())),
            None => examples.last_mut().unwrap().1.push(line),
        }
    }
    examples
}

/// Times, memory and counts of runs differ from run to run, and with them the padding.
fn steady(text: &str) -> String {
    let measured = Regex::new(r"[\d.,]+ (s|ms|MiB|cases?|runs?)\b").unwrap();
    measured
        .replace_all(text, "#")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
#[ignore = "slow"]
fn the_commands_in_the_manual_do_what_it_shows() {
    require!("g++", "python3", "fpc");
    let path = format!(
        "{}:{}",
        Path::new(WHITTLE).parent().unwrap().display(),
        crate::support::search_path()
    );
    let mut commands_run = 0;
    for page in pages() {
        let desk = Desk::new();
        desk.copy_fixture("", "fixtures");
        desk.copy_fixture("../generators/formats", "generators/formats");
        let mut folder = desk.path("");
        for (command, shown) in examples(&fs::read_to_string(&page).unwrap()) {
            if let Some(target) = command.strip_prefix("cd ") {
                folder.push(target);
                continue;
            }
            let mut shell = desk.command("bash");
            shell
                .args(["-o", "pipefail", "-c", command])
                .current_dir(&folder)
                .env("PATH", &path);
            let ran = Ran::of(shell, "");
            let shows_an_error = shown.iter().any(|line| line.starts_with("error:"));
            assert_eq!(
                matches!(ran.code, Some(0 | 1)),
                !shows_an_error,
                "{page:?}: {ran}"
            );
            let printed = steady(&format!("{}{}", ran.stderr, ran.stdout));
            for line in shown.into_iter().filter(|line| line.trim() != "...") {
                assert!(
                    printed.contains(&steady(line)),
                    "{page:?} shows {line:?}, but {ran}"
                );
            }
            commands_run += 1;
        }
    }
    assert!(commands_run > 20);
}

#[test]
fn links_between_pages_lead_somewhere() {
    let link = Regex::new(r"\]\(([^):#]+)[#)]").unwrap();
    for page in pages() {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            assert!(
                page.with_file_name(&found[1]).exists(),
                "{page:?} links to {}",
                &found[1]
            );
        }
    }
}

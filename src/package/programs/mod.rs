//! The programs that a package ships: each one self-contained file, in the judge's protocol.

mod adapter;
mod modules;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use whittle_checkers::text;

use crate::files;
pub use adapter::{Caller, Credit, OwnChecker, ShippedChecker, ShippedValidator};

const OPEN_FILES: &str = include_str!("open_files.cpp");

#[derive(Debug, Clone)]
pub struct SourceFile {
    /// Safe on every judge.
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Python,
    Other,
}

impl SourceFile {
    pub fn new(name: &str, text: String) -> Self {
        let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "_.-".contains(letter);
        let mut name = name.replace(|letter| !is_safe(letter), "_");
        if !name.starts_with(|letter: char| letter.is_ascii_alphanumeric()) {
            name.insert(0, 'x');
        }
        Self { name, text }
    }

    /// Judges take one file, so local headers and Python modules are written into it.
    pub fn read(path: &Path) -> Result<Self> {
        let mut source = Self::new(&files::name_of(path), String::new());
        if source.is_native() {
            inline_headers(path, &mut Vec::new(), &mut source.text)?;
        } else if source.language() == Language::Python {
            source.text = modules::written_in(path)?;
        } else {
            source.text = read_source(path)?;
        }
        // Another package's files are not this one's.
        if let Some((_, own)) = source.text.split_once(OPEN_FILES) {
            source.text = own.to_owned();
        }
        Ok(source)
    }

    /// For a file whose headers go with it.
    pub fn read_alone(path: &Path) -> Result<Self> {
        Ok(Self::new(&files::name_of(path), read_source(path)?))
    }

    /// Whether it is in C or C++.
    pub fn is_native(&self) -> bool {
        self.language() == Language::Cpp || self.extension() == "c"
    }

    /// A Python program that can be run by its name.
    pub fn as_script(&self) -> Self {
        Self::new(&self.name, format!("#!/usr/bin/env python3\n{}", self.text))
    }

    pub fn extension(&self) -> String {
        crate::files::extension_of(&self.name)
    }

    pub fn language(&self) -> Language {
        match self.extension().as_str() {
            "cpp" | "cc" | "cxx" => Language::Cpp,
            "py" => Language::Python,
            _ => Language::Other,
        }
    }

    /// A C++ solution, made to read and write these files. An empty name is a standard stream.
    pub fn using_files(&self, input: &str, output: &str) -> Option<Self> {
        let text = file_names(input, output) + OPEN_FILES + &self.text;
        (self.language() == Language::Cpp).then(|| Self::new(&self.name, text))
    }

    /// Built for this machine's processor and linked statically, as CMS wants its checker.
    pub fn compile_statically(&self) -> Result<Vec<u8>> {
        ensure!(cfg!(target_os = "linux"), "this machine does not run Linux");
        let folder = files::Scratch::new()?;
        fs::write(folder.path().join("checker.cpp"), &self.text)?;
        let compiled = Command::new("g++")
            .args("-std=gnu++17 -O1 -static -s -o checker checker.cpp".split(' '))
            .current_dir(folder.path())
            .env("TMPDIR", folder.path())
            // Keeps `__DATE__` from making two packages differ.
            .env("SOURCE_DATE_EPOCH", "0")
            .output()
            .context("cannot run g++")?;
        let complaint = crate::files::excerpt::tail(&compiled.stderr, 5);
        ensure!(compiled.status.success(), "g++ says: {complaint}");
        files::read(&folder.path().join("checker"))
    }
}

fn file_names(input: &str, output: &str) -> String {
    defines(&[
        ("WHITTLE_INPUT_FILE", json!(input).to_string()),
        ("WHITTLE_OUTPUT_FILE", json!(output).to_string()),
    ])
}

fn defines(settings: &[(&str, String)]) -> String {
    let line = |(name, value): &(&str, String)| format!("#define {name} {value}\n");
    settings.iter().map(line).collect()
}

/// Comments in old encodings are common, and harmless.
fn read_source(path: &Path) -> Result<String> {
    let mut source = String::from_utf8_lossy(&text::clean(&files::read(path)?)).into_owned();
    if !source.ends_with('\n') {
        source.push('\n');
    }
    Ok(source)
}

/// `open` holds the files that are being included, so that a cycle ends.
fn inline_headers(path: &Path, open: &mut Vec<PathBuf>, text: &mut String) -> Result<()> {
    const LONGEST: usize = 4 << 20;
    let source = read_source(path)?;
    let real_path = path.canonicalize()?;
    if open.contains(&real_path) {
        return Ok(());
    }
    ensure!(
        text.len() < LONGEST,
        "{} makes a source of over 4 MiB",
        path.display()
    );
    open.push(real_path);
    let mut ending = "";
    for line in source.split_inclusive('\n') {
        let directive = line.trim().strip_prefix('#').unwrap_or("").trim_start();
        let included = directive.strip_prefix("include").map(str::trim_start);
        let name = included.and_then(|rest| rest.strip_prefix('"')?.split('"').next());
        match name.map(|name| path.with_file_name(name)) {
            Some(header) if header.is_file() => inline_headers(&header, open, text)?,
            _ if directive.split_whitespace().take(2).eq(["pragma", "once"]) => {
                let guard = format!("ONCE_{}", &files::hash(source.as_bytes())[..12]);
                *text += &format!("#ifndef {guard}\n#define {guard}\n");
                ending = "#endif\n";
            }
            _ => *text += line,
        }
    }
    *text += ending;
    open.pop();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_headers_are_written_in_and_a_cycle_ends() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            files::write(&folder.path().join(name), text.as_bytes()).unwrap()
        };
        write(
            "lời giải.cpp",
            "# include \"lib/a.h\" // why\r\n#include \"stdio.h\"\r\nmain",
        );
        write("lib/a.h", "#include \"b.h\"\na");
        write("lib/b.h", "#include \"a.h\"\nb");
        let source = SourceFile::read(&folder.path().join("lời giải.cpp")).unwrap();
        assert_eq!(source.name, "l_i_gi_i.cpp");
        assert_eq!(source.text, "b\na\n#include \"stdio.h\"\nmain\n");
    }
}

//! Writes a package as a problem folder.

use std::path::Path;

use anyhow::Result;
use toml::Value;

use super::Package;
use super::convert::lose;
use super::formats::{PackedFile, Tree};
use super::programs::{OwnChecker, ShippedChecker, ShippedValidator, SourceFile};
use super::statement::check_language;
use crate::files::{self, Blob};
use crate::jury::Jury;
use crate::problem::CONFIG_NAME;
use crate::testset::papers::Papers;
use crate::testset::{Protocol, companion_endings};
use crate::verdict::Verdict;

#[derive(Default)]
struct Draft {
    files: Tree,
    /// Those of `whittle.toml`.
    lines: Vec<String>,
}

/// `spec` is the text that `--spec` gave.
pub fn folder(jury: &Jury, package: &Package, spec: Option<String>) -> Result<Tree> {
    let mut draft = Draft::default();
    draft.set("format", 1);
    draft.set("name", &*package.name);
    for (key, value) in [("source", &package.source), ("author", &package.author)] {
        value.iter().for_each(|value| draft.set(key, &**value));
    }
    draft.add_spec(jury, spec);
    draft.add_validator(jury, package)?;
    let main = package
        .solutions
        .first()
        .filter(|it| it.verdict == Some(Verdict::Accepted));
    if let Some(main) = main.filter(|_| jury.setup.task.is_answered_by_solution()) {
        draft.set("reference", format!("solutions/{}", main.source.name));
    }
    draft.add_judging(package)?;
    draft.set(
        "time-limit",
        format!("{}ms", package.time_limit.as_millis()),
    );
    draft.set("memory-limit", format!("{}M", package.mebibytes()));
    package
        .io
        .iter()
        .for_each(|io| draft.set("io", io.to_string()));
    draft.add_tests(package);
    draft.add_statements(jury)?;
    draft.add_subtasks(package);
    draft.add_solutions(package);
    let config = draft.lines.join("\n") + "\n";
    draft.add(CONFIG_NAME.into(), config);
    Ok(draft.files)
}

impl Draft {
    fn add(&mut self, path: String, bytes: impl Into<Vec<u8>>) {
        let file = PackedFile::new(Blob::in_memory(bytes.into()));
        self.files.entry(path).or_insert(file);
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.lines.push(format!("{key} = {}", value.into()));
    }

    /// Copies a file into `folder`, with the headers, modules or pictures that lie beside it.
    fn copy(&mut self, path: &Path, folder: &str, name: &str) -> Result<String> {
        let copy = format!("{folder}/{name}");
        self.add(copy.clone(), files::read(path)?);
        let (root, endings) = (path.with_file_name(""), companion_endings(name));
        for entry in walkdir::WalkDir::new(&root).max_depth(3).follow_links(true) {
            let beside = entry?.into_path();
            let ending = files::extension_of(&beside);
            let is_used = endings.contains(&ending.as_str());
            // Another language's statement is no part of this one.
            let is_statement = files::name_of(&beside).starts_with("problem.")
                && matches!(ending.as_str(), "tex" | "pdf");
            if is_used && beside.is_file() && beside != path && !is_statement {
                let inner = files::slashed(beside.strip_prefix(&root)?);
                self.add(format!("{folder}/{inner}"), files::read(&beside)?);
            }
        }
        Ok(copy)
    }

    /// A guess is offered and not used, since the larger tests may break its bounds.
    fn add_spec(&mut self, jury: &Jury, spec: Option<String>) {
        if let Some(spec) = spec {
            self.add("input.spec".into(), spec);
            self.set("spec", "input.spec");
        } else if let Ok((drafted, _)) = jury.setup.draft_from_tests() {
            self.add("input.spec".into(), drafted.draft.spec);
            self.lines.extend([
                "# A guess. Give it the real bounds, and then `stress` can use it:".into(),
                "# spec = \"input.spec\"".into(),
            ]);
        }
    }

    fn add_validator(&mut self, jury: &Jury, package: &Package) -> Result<()> {
        let mut own = package.validators.iter().filter_map(|it| match it {
            ShippedValidator::Own {
                source,
                path,
                arguments,
            } => Some((source, path, arguments)),
            ShippedValidator::Standalone(_) => None,
        });
        if let Some((source, path, arguments)) = own.next() {
            let copy = self.copy(path, "validator", &source.name)?;
            self.set(
                "validator",
                shell_words::join([&copy].into_iter().chain(arguments)),
            );
        }
        for (source, ..) in own {
            lose(
                jury,
                format!(
                    "the validator {}, since a problem folder has only one",
                    source.name
                ),
            );
        }
        Ok(())
    }

    fn add_judging(&mut self, package: &Package) -> Result<()> {
        let task = &package.task;
        if let Some(interactor) = &task.interactor {
            let standalone = interactor.program.standalone_interactor()?;
            self.add_program(
                "interactor",
                standalone,
                Some((&interactor.program, &interactor.path)),
            )?;
            if interactor.copies > 1 {
                self.set("copies", interactor.copies);
            }
        }
        match (package.checker.standalone(task.runs)?, &package.checker) {
            _ if !task.uses_checker() => {}
            (None, checker) => self.set("checker", checker.name().unwrap_or_default()),
            (Some(it), ShippedChecker::BuiltIn(_)) => self.add_program("checker", it, None)?,
            (Some(it), ShippedChecker::Program(own, path)) => {
                self.add_program("checker", it, Some((own, path)))?
            }
        }
        if task.runs > 1 {
            self.set("runs", task.runs);
        }
        let mut names = Vec::new();
        for grader in &task.graders {
            names.push(format!("grader/{}", grader.name));
            self.add(format!("grader/{}", grader.name), grader.text.as_str());
        }
        if !names.is_empty() {
            self.set("grader", names);
        }
        Ok(())
    }

    /// `key` also names its folder. One that needs no adapter is copied as it was written.
    fn add_program(
        &mut self,
        key: &str,
        (source, protocol): (SourceFile, Protocol),
        written: Option<(&OwnChecker, &Path)>,
    ) -> Result<()> {
        let mut copy = format!("{key}/{}", source.name);
        match written {
            Some((own, path)) if own.is_plain() && SourceFile::read(path)?.text == source.text => {
                copy = self.copy(path, key, &source.name)?;
            }
            _ => self.add(copy.clone(), source.text),
        }
        self.set(key, protocol.before(&copy));
        Ok(())
    }

    fn add_tests(&mut self, package: &Package) {
        let width = package.tests.len().to_string().len();
        for (test, number) in package.tests.iter().zip(1..) {
            let folder = match test.subtask {
                _ if test.sample => "samples".into(),
                Some(subtask) => format!("tests/{}", package.subtasks()[subtask].name),
                None => "tests".into(),
            };
            for (ending, content) in [("in", &test.input), ("ans", &test.answer)] {
                let path = format!("{folder}/{number:0width$}.{ending}");
                self.files.insert(path, PackedFile::new(content.clone()));
            }
        }
        for folder in ["samples", "tests"] {
            if self
                .files
                .keys()
                .any(|path| path.starts_with(&format!("{folder}/")))
            {
                self.set(folder, folder);
            }
        }
    }

    fn add_statements(&mut self, jury: &Jury) -> Result<()> {
        let Some(files) = &jury.setup.package else {
            return Ok(());
        };
        let statements = Papers::read(files)?.statements;
        self.lines
            .extend((!statements.is_empty()).then(|| "\n[statements]".into()));
        for (language, wording) in statements {
            check_language(&language)?;
            let path = wording.on_disk(files)?;
            let name = format!("statement.{language}.{}", files::extension_of(&path));
            let copy = self.copy(&path, "statement", &name)?;
            self.set(&language, copy);
        }
        Ok(())
    }

    fn add_subtasks(&mut self, package: &Package) {
        for subtask in package.subtasks() {
            self.lines.push("\n[[subtasks]]".into());
            self.set("name", &*subtask.name);
            self.set("points", subtask.points);
            self.set("includes", subtask.includes.clone());
            self.set("generate", false);
        }
    }

    fn add_solutions(&mut self, package: &Package) {
        for solution in &package.solutions {
            let path = format!("solutions/{}", solution.source.name);
            self.add(path.clone(), package.with_signature(&solution.source).text);
            if let Some(verdict) = solution.verdict {
                self.lines.push("\n[[solutions]]".into());
                self.set("file", path);
                self.set("verdict", verdict.to_string());
            }
        }
    }
}

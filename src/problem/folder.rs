//! Problem folders. A built-in is one too, embedded from `fixtures/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use include_dir::{Dir, include_dir};
use toml::Spanned;
use whittle_generators::{Problem, Subtask, builtin, builtin_names};

use super::argument::Spec;
use super::config::{Config, Prose};
use super::{ScriptLine, Setup, StatementFile, SubtaskRules, Task};
use crate::event::Note;
use crate::files::{self, excerpt};
use crate::program::{Graders, Limits, Named};
use crate::testset::{Checking, TaskWords, Test, TestSet};
use crate::verdict::Expectation;

pub const CONFIG_NAME: &str = "whittle.toml";

pub static FIXTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures");

pub struct Folder {
    /// For an embedded folder, its place within [`FIXTURES`].
    path: PathBuf,
    pub is_embedded: bool,
    config: Config,
}

/// What a contest needs beyond generated tests.
#[derive(Default)]
pub struct Materials {
    /// For a statement that has none of its own.
    pub title: Option<String>,
    pub source: Option<String>,
    pub author: Option<String>,
    /// By language code.
    pub statements: BTreeMap<String, StatementFile>,
    pub samples: Vec<Test>,
    pub hand_made: Vec<Test>,
    /// Of the files in those two folders that are left out.
    pub notes: Vec<Note>,
    /// The other files there that are part of no test.
    pub unused: Vec<String>,
    pub script: Vec<ScriptLine>,
    /// Whether `pack` hardens the tests unless it is told otherwise.
    pub hardens: bool,
    /// What the statement says of a subtask in place of its bounds, by its name.
    pub subtask_texts: BTreeMap<String, Prose>,
    pub solutions: Vec<ListedSolution>,
    /// Holds a built-in's files, which compilers need on disk.
    _unpacked: Option<files::Scratch>,
}

pub struct ListedSolution {
    pub named: Named,
    pub expected: Expectation,
    /// The subtasks that it should pass, and no other.
    pub passes: Option<Vec<String>>,
    /// Whether a wrong one still earns a subtask. Only built-ins say, since `pack` runs all others.
    pub partial: Option<bool>,
}

impl Materials {
    pub fn subtask_texts_in(&self, language: &str) -> BTreeMap<String, String> {
        let texts = self.subtask_texts.iter();
        let text =
            |(name, it): (&String, &Prose)| Some((name.clone(), it.in_language(language)?.into()));
        texts.filter_map(text).collect()
    }
}

impl Folder {
    pub(super) fn built_in(name: &str) -> Result<Option<Self>> {
        if !builtin_names().any(|known| known == name) {
            return Ok(None);
        }
        let file = FIXTURES.get_file(Path::new(name).join(CONFIG_NAME));
        let text = file
            .and_then(|file| file.contents_utf8())
            .context("a built-in lacks its folder")?;
        Self::parse(Path::new(name), true, text).map(Some)
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = path.join(CONFIG_NAME);
        ensure!(
            file.exists(),
            "the folder {} has no {CONFIG_NAME}; it has no samples or statement either. \
             `whittle new DIR` makes a problem folder, and `whittle test` takes a folder of tests",
            path.display()
        );
        Self::parse(path, false, &files::read_text(&file)?)
    }

    fn parse(path: &Path, is_embedded: bool, text: &str) -> Result<Self> {
        let name = path.join(CONFIG_NAME).display().to_string();
        let config =
            Config::parse(text).map_err(|error| anyhow!(excerpt::point_at(&name, text, &error)))?;
        Ok(Self {
            path: path.to_owned(),
            is_embedded,
            config,
        })
    }

    pub(super) fn into_setup(self) -> Result<Setup> {
        let file = self.path.join(CONFIG_NAME);
        let setup = self.setup().with_context(|| file.display().to_string())?;
        Ok(Setup {
            folder: Some(self),
            ..setup
        })
    }

    fn setup(&self) -> Result<Setup> {
        let config = &self.config;
        let program = |argument: &String| Named::parse(argument, &self.path);
        let checker = config
            .checker
            .as_ref()
            .map(|checker| Checking::parse(checker, &self.path));
        let name = match &config.name {
            Some(name) => name.clone(),
            None => files::name_of(&self.path.join(".").canonicalize()?),
        };
        let problem = self.problem()?;
        let subtasks = match &problem {
            Some(problem) => problem.subtasks(),
            None => self.subtasks().collect(),
        };
        let task = TaskWords {
            interactor: config.interactor.as_deref(),
            copies: config.copies,
            runs: config.runs,
            has_checker: config.checker.is_some(),
        };
        let usual = Limits::default();
        Ok(Setup {
            key: name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-"),
            name,
            problem,
            generators: config
                .generators
                .iter()
                .map(program)
                .collect::<Result<_>>()?,
            reference: config.reference.as_ref().map(program).transpose()?,
            validator: config.validator.as_ref().map(program).transpose()?,
            checker: checker.transpose()?.unwrap_or_default(),
            task: Task::Batch.overlaid(&task, &self.path)?,
            graders: Graders::parse(&config.grader, &self.path)?,
            limits: Limits {
                time: config.time_limit.unwrap_or(usual.time),
                memory: config.memory_limit.unwrap_or(usual.memory),
                ..usual
            },
            time_factors: config.time_factor.clone(),
            io: config.io.clone(),
            subtasks,
            subtask_rules: self.subtask_rules(),
            ..Setup::default()
        })
    }

    fn problem(&self) -> Result<Option<Arc<dyn Problem>>> {
        let config = &self.config;
        match (&config.builtin, &config.spec) {
            (Some(_), Some(_)) => bail!("give `builtin` or `spec`, not both"),
            (Some(name), None) => {
                ensure!(
                    config.subtasks.is_empty(),
                    "a built-in brings its own subtasks"
                );
                let unknown = || format!("no built-in is named {name}; `whittle list` shows them");
                builtin(name)
                    .with_context(unknown)
                    .map(|it| Some(it.into()))
            }
            (None, Some(spec)) => Ok(Some(Spec::load(spec, &self.path, self.subtasks())?.problem)),
            (None, None) => {
                let is_open = |rules: &SubtaskRules| !rules.is_closed;
                ensure!(
                    config.validator.is_some() || !self.subtask_rules().values().any(is_open),
                    "subtasks need a `spec` or a `validator`, to tell which tests belong in each"
                );
                Ok(None)
            }
        }
    }

    fn subtasks(&self) -> impl Iterator<Item = Subtask> {
        self.config.subtasks.iter().map(|entry| Subtask {
            name: entry.name.get_ref().clone(),
            points: entry.points,
            bounds: entry.bounds.clone(),
        })
    }

    fn subtask_rules(&self) -> BTreeMap<String, SubtaskRules> {
        let config = &self.config;
        // Nothing then makes a test, or could tell where one belongs.
        let is_by_hand =
            config.spec.is_none() && config.validator.is_none() && config.generators.is_empty();
        let rules = config.subtasks.iter().map(|entry| {
            let rules = SubtaskRules {
                includes: entry.includes.as_deref().map(names),
                is_closed: is_by_hand || entry.generate == Some(false),
            };
            (entry.name.get_ref().clone(), rules)
        });
        rules.collect()
    }

    fn script(&self, root: &Path) -> Result<Vec<ScriptLine>> {
        let subtasks = self.config.subtasks.iter();
        let named = subtasks.map(|it| (&it.script, Some(it.name.get_ref().as_str())));
        let mut script = Vec::new();
        for (lines, subtask) in [(&self.config.script, None)].into_iter().chain(named) {
            for line in lines.each() {
                let parsed = ScriptLine::parse(line, root, subtask);
                script.extend(parsed.with_context(|| format!("script line `{}`", line.trim()))?);
            }
        }
        Ok(script)
    }

    /// Says that it has nothing to make inputs with, and what to do.
    pub(super) fn lack_of_inputs(&self) -> String {
        let (folder, config) = (self.path.display(), self.path.join(CONFIG_NAME));
        // `import` leaves its guess there, with the key commented out.
        let advice = match self.path.join("input.spec").is_file() {
            true => "check its input.spec and uncomment `spec`",
            false => "set `spec` or `generators`",
        };
        format!(
            "{folder} has no spec and no generator; {advice} in {}, or give --spec",
            config.display()
        )
    }

    pub fn built_in_name(&self) -> Option<&str> {
        self.config.builtin.as_deref()
    }

    /// A built-in's title, and the contest that it comes from.
    pub fn credit(&self) -> Option<String> {
        let file = FIXTURES.get_file(self.path.join(self.config.statements.get("en")?))?;
        let title = file.contents_utf8()?.lines().next()?.strip_prefix("# ")?;
        Some(format!("{title} ({})", self.config.source.as_ref()?))
    }

    pub(super) fn materials(&self) -> Result<Materials> {
        let config = &self.config;
        let unpacked = self.is_embedded.then(|| unpack(&self.path)).transpose()?;
        let root = unpacked
            .as_ref()
            .map_or(self.path.clone(), |dir| dir.path().join(&self.path));
        let (mut notes, mut unused) = (Vec::new(), Vec::new());
        let mut tests = |folder: &Option<String>| -> Result<Vec<Test>> {
            let Some(folder) = folder else {
                return Ok(Vec::new());
            };
            let path = root.join(folder);
            if path.is_dir() && files::list(&path)?.is_empty() {
                return Ok(Vec::new());
            }
            let (set, folder) = (TestSet::open(&path)?, folder.trim_end_matches('/'));
            notes.extend(set.notes_on_tests().cloned());
            unused.extend(set.unused(&path)?.iter().map(|it| format!("{folder}/{it}")));
            Ok(set.tests)
        };
        let statements = config.statements.iter().map(|(language, file)| {
            Ok((
                language.clone(),
                StatementFile::new(root.join(file), &root)?,
            ))
        });
        let solutions = config.solutions.iter().map(|entry| {
            Ok(ListedSolution {
                named: Named::parse(&entry.file, &root)?,
                expected: Expectation::Verdict(entry.verdict),
                passes: entry.passes.as_ref().map(|it| names(it.get_ref())),
                partial: entry.partial,
            })
        });
        let subtask_texts = (config.subtasks.iter())
            .filter_map(|entry| Some((entry.name.get_ref().clone(), entry.text.clone()?)));
        Ok(Materials {
            title: None,
            source: config.source.clone(),
            author: config.author.clone(),
            statements: statements.collect::<Result<_>>()?,
            samples: tests(&config.samples)?,
            hand_made: tests(&config.tests)?,
            notes,
            unused,
            script: self.script(&root)?,
            hardens: config.harden,
            subtask_texts: subtask_texts.collect(),
            solutions: solutions.collect::<Result<_>>()?,
            _unpacked: unpacked,
        })
    }
}

fn names(list: &[Spanned<String>]) -> Vec<String> {
    list.iter().map(|name| name.get_ref().clone()).collect()
}

fn unpack(path: &Path) -> Result<files::Scratch> {
    let target = files::Scratch::new()?;
    std::fs::create_dir(target.path().join(path))?;
    let embedded = FIXTURES
        .get_dir(path)
        .context("a built-in lacks its folder")?;
    embedded
        .extract(target.path())
        .context("cannot unpack the built-in's files")?;
    Ok(target)
}

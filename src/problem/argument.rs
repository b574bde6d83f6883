//! What the PROBLEM argument may be: a built-in, a folder, a package, a spec, a generator, or
//! something to guess a format from.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use whittle_checkers::InputError;
use whittle_checkers::draft::statement::looks_like_statement;
use whittle_checkers::spec::looks_like_spec;
use whittle_checkers::text::nearest;
use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Subtask, builtin_names};

use super::drafted::comparer_for;
use super::{CONFIG_NAME, Drafted, Examples, Folder, Setup};
use crate::event::{Concern, Severity};
use crate::files::{self, excerpt};
use crate::platform::{self, shell};
use crate::program::Named;
use crate::testset::{Checking, TestSet, is_unknown_word};

/// How many digits of a hash tell apart the folders of saved failures.
const KEY_DIGITS: usize = 8;

impl Setup {
    pub fn resolve(argument: &str) -> Result<Self> {
        let path = Path::new(argument);
        if let Some(folder) = Folder::built_in(argument)? {
            folder.into_setup()
        } else if Self::is_package(argument) {
            Self::of_package(path)
        } else if let Some(examples) = examples_at(path)? {
            Self::of_examples(examples)
        } else if path.is_dir() {
            Folder::open(path)?.into_setup()
        } else if path.is_file() && files::name_of(path) == CONFIG_NAME {
            Folder::open(path.parent().unwrap_or(path))?.into_setup()
        } else if is_spec_file(path) || (!path.exists() && looks_like_spec(argument)) {
            let spec = Spec::load(argument, Path::new(""), [])?;
            let name = if path.exists() {
                files::stem_of(path)
            } else {
                "problem".into()
            };
            Ok(Self {
                name,
                key: spec.key,
                problem: Some(spec.problem),
                ..Self::default()
            })
        } else {
            Self::of_generator(argument)
        }
    }

    /// Whether the argument is a zip, or a folder in some judge's layout.
    pub fn is_package(argument: &str) -> bool {
        let path = Path::new(argument);
        let is_ours = builtin_names().any(|it| it == argument) || path.join(CONFIG_NAME).exists();
        !is_ours && !argument.is_empty() && TestSet::is_package(path)
    }

    /// A problem whose format is guessed.
    pub fn of_examples(examples: Examples) -> Result<Self> {
        let drafted = Drafted::of_examples(&examples)?;
        // The first sample stands for the problem, so that adding one loses no saved failure.
        let identity = examples
            .list
            .first()
            .map_or(&drafted.first.spec, |it| &it.sample.input);
        Ok(Self {
            name: "problem".into(),
            key: format!(
                "samples-{}",
                &files::hash(identity.as_bytes())[..KEY_DIGITS]
            ),
            problem: Some(drafted.first.problem.clone()),
            checker: comparer_for(&examples)
                .map(Checking::BuiltIn)
                .unwrap_or_default(),
            drafted: Some(drafted),
            examples: examples.list,
            ..Self::default()
        })
    }

    /// Applies `--spec`, which describes what a generator prints, replaces a guess, or stands in
    /// for the spec that a folder lacks.
    pub fn describe_with(&mut self, spec: &str) -> Result<()> {
        let is_lacking = self.folder.is_some() && !self.can_generate();
        let is_guess = self.generators.is_empty() && self.drafted.take().is_some();
        if self.generators.is_empty() && !is_guess && !is_lacking && self.tests.is_none() {
            bail!("--spec describes a generator's output, but this PROBLEM has no generator");
        }
        let subtasks = self.subtasks.iter().filter(|_| is_lacking).cloned();
        let spec = Spec::load(spec, Path::new(""), subtasks)?;
        (self.notes).retain(|it| it.severity != Severity::Warning(Concern::Draft));
        self.key = spec.key;
        self.problem = Some(spec.problem);
        Ok(())
    }

    fn of_generator(argument: &str) -> Result<Self> {
        if is_unknown_word(argument, Path::new("")) {
            let names: Vec<_> = builtin_names().collect();
            let guess = nearest(argument, names.iter().copied());
            bail!(
                "no problem is named {argument}{}\n  PROBLEM is a built-in ({}), a problem \
                 folder, a judge's package, a spec such as 'n: 1..100; a[n]: 0..9', or a generator; \
                 `test` also takes a folder or zip of tests",
                guess
                    .map(|name| format!("; did you mean {name}?"))
                    .unwrap_or_default(),
                names.join(", "),
            );
        }
        let generator = Named::parse(argument, Path::new("")).map_err(|error| {
            match argument.contains("<=") || argument.replace("../", "").contains("..") {
                true => anyhow!("{error:#}\n  if this is a spec, each field is a name, a colon and a range: 'n: 1..100; a[n]: 0..9'"),
                false => error,
            }
        })?;
        // People reuse the name gen.py from problem to problem, so its text goes into the key.
        let mut identity = argument.as_bytes().to_vec();
        for word in shell::split(argument)
            .unwrap_or_default()
            .iter()
            .map(String::as_str)
            .chain([argument])
        {
            if Path::new(word).is_file() {
                identity.extend(files::read(Path::new(word))?);
            }
        }
        let key = format!("generator-{}", &files::hash(&identity)[..KEY_DIGITS]);
        Ok(Self {
            name: "problem".into(),
            key,
            generators: vec![generator],
            ..Self::default()
        })
    }
}

/// A folder of samples, a statement or an input. A `.txt` may be any of them, or a spec.
fn examples_at(path: &Path) -> Result<Option<Examples>> {
    let is_candidate = match path.is_dir() {
        true => !path.join(CONFIG_NAME).exists(),
        false => Examples::may_be_at(path),
    };
    if !is_candidate {
        return Ok(None);
    }
    if is_spec_file(path) {
        let text = files::read_text(path)?;
        let is_meant_as_spec = looks_like_spec(&text) && !looks_like_statement(&text);
        if is_meant_as_spec || parse_spec(&text).is_ok() {
            return Ok(None);
        }
    }
    Ok(Some(Examples::at(path)?).filter(|examples| !examples.is_empty()))
}

fn is_spec_file(path: &Path) -> bool {
    files::extension_of(path) == "spec"
        // Notepad adds its own extension.
        || (path.is_file() && files::name_of(path).ends_with(".txt"))
}

/// A spec whose generation Ctrl-C can cut short.
pub fn parse_spec(text: &str) -> Result<SpecProblem, InputError> {
    Ok(SpecProblem::new(text)?.stopping_when(platform::interrupted))
}

pub(super) struct Spec {
    pub problem: Arc<dyn Problem>,
    key: String,
}

impl Spec {
    /// `argument` is a file under `base`, or the spec itself.
    pub fn load(
        argument: &str,
        base: &Path,
        subtasks: impl IntoIterator<Item = Subtask>,
    ) -> Result<Self> {
        let path = base.join(argument);
        let is_file = path.is_file() || (is_spec_file(&path) && !looks_like_spec(argument));
        let (name, source) = if is_file {
            (path.display().to_string(), files::read_text(&path)?)
        } else {
            ("the spec".into(), argument.to_owned())
        };
        let mut problem = parse_spec(&source)
            .map_err(|error| anyhow!(excerpt::point_at(&name, &source, &error)))?;
        for Subtask {
            name,
            points,
            bounds,
        } in subtasks
        {
            problem
                .add_subtask(&name, points, &bounds)
                .map_err(|error| {
                    let place = format!("the bounds of subtask {name}");
                    anyhow!(excerpt::point_at(&place, &bounds, &error))
                })?;
        }
        let squeezed: String = source.split_whitespace().collect();
        let key = format!("spec-{}", &files::hash(squeezed.as_bytes())[..KEY_DIGITS]);
        Ok(Self {
            problem: Arc::new(problem),
            key,
        })
    }
}

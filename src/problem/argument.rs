//! What the PROBLEM argument may be: a built-in, a path, an inline spec or a generator.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use whittle_checkers::spec::looks_like_spec;
use whittle_checkers::text::nearest;
use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Subtask, builtin_names};

use super::{CONFIG_NAME, Folder, Setup};
use crate::files::{self, excerpt};
use crate::program::Named;
use crate::testset::is_unknown_word;

/// How many digits of a hash tell apart the folders of saved failures.
const KEY_DIGITS: usize = 8;

impl Setup {
    pub fn resolve(argument: &str) -> Result<Self> {
        let path = Path::new(argument);
        if let Some(folder) = Folder::built_in(argument)? {
            folder.into_setup()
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

    /// Applies `--spec`, which describes what a generator prints.
    pub fn describe_with(&mut self, spec: &str) -> Result<()> {
        if self.generators.is_empty() {
            bail!("--spec describes a generator's output, but this PROBLEM has no generator");
        }
        let spec = Spec::load(spec, Path::new(""), [])?;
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
                 folder, a spec such as 'n: 1..100; a[n]: 0..9', or a generator; \
                 `test` also takes a folder or zip of tests",
                guess
                    .map(|name| format!("; did you mean {name}?"))
                    .unwrap_or_default(),
                names.join(", "),
            );
        }
        let generator = Named::parse(argument, Path::new(""))?;
        // People reuse the name gen.py from problem to problem, so its text goes into the key.
        let mut identity = argument.as_bytes().to_vec();
        for word in shell_words::split(argument)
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

fn is_spec_file(path: &Path) -> bool {
    files::extension_of(path) == "spec"
        // Notepad adds its own extension.
        || (path.is_file() && files::name_of(path).ends_with(".txt"))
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
        let mut problem = SpecProblem::new(&source)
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

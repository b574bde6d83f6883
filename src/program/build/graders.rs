//! The jury's files that join a solution's build, when the contestant writes only a function.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::cache::{Cache, Key};
use super::companions;
use super::compilation::{BUILD, Compilation, PRODUCT};
use super::language::{Family, Languages};
use super::source::{SourceFile, absolute};
use super::tokens::{self, Token};
use super::{BuildError, Outcome, jvm};
use crate::files::{name_of, stem_of};
use crate::platform::Confinement;

/// The folder of a build that holds copies of the graders.
const FOLDER: &str = "graders";

const PYTHON_START: (&str, &str) = (
    "whittle_start.py",
    include_str!("../run/hosts/python_grader.py"),
);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Graders {
    /// Sources in any number of languages, and headers. A solution gets those of its own language.
    pub files: Vec<PathBuf>,
    /// DMOJ's way: this header is included for a C or C++ solution, whose own `main` is renamed.
    pub signature: Option<PathBuf>,
}

impl Graders {
    /// `base` is the folder that the names start from.
    pub fn parse(names: &[String], base: &Path) -> Result<Self> {
        let file = |name: &String| {
            let path = base.join(name);
            ensure!(path.is_file(), "there is no grader file `{name}`");
            Ok(path)
        };
        Ok(Self {
            files: names.iter().map(file).collect::<Result<_>>()?,
            signature: None,
        })
    }
}

/// The graders of one solution.
pub(super) struct Joined {
    family: Family,
    pub sources: Vec<SourceFile>,
    /// For C and C++: absolute paths.
    headers: Vec<PathBuf>,
    signature: Option<String>,
}

impl Joined {
    /// `None` if none of the files is for this language.
    pub fn of(
        graders: &Graders,
        family: Family,
        languages: &Languages,
    ) -> Result<Option<Self>, BuildError> {
        let of_family = |wanted: Option<Family>| -> Vec<_> {
            let is_wanted =
                |path: &&PathBuf| languages.for_file(path).map(|it| it.family) == wanted;
            graders.files.iter().filter(is_wanted).collect()
        };
        let (mut own, mut headers) = (of_family(Some(family)), Vec::new());
        match family {
            Family::C | Family::Cpp => {
                headers = of_family(None);
                headers.extend(&graders.signature);
                // C is C++ too, near enough, and DMOJ builds its one grader as either.
                if own.is_empty() && (family == Family::Cpp || graders.signature.is_some()) {
                    own = [Family::C, Family::Cpp].map(Some).map(of_family).concat();
                }
            }
            Family::Java | Family::Python => {}
            _ => return Ok(None),
        }
        let read = |path: &&PathBuf| {
            let too_large = || BuildError::Unusable(format!("{} is too large", path.display()));
            SourceFile::read(path)?.ok_or_else(too_large)
        };
        let whole = |path: &&PathBuf| absolute(path).map(PathBuf::from);
        let joined = Self {
            family,
            sources: own.iter().map(read).collect::<Result<_, _>>()?,
            headers: headers.iter().map(whole).collect::<Result<_, _>>()?,
            signature: graders.signature.as_deref().map(absolute).transpose()?,
        };
        Ok((!joined.sources.is_empty() || !joined.headers.is_empty()).then_some(joined))
    }

    /// Adds the graders to the solution's compilation, in which `solution` names its source.
    pub fn join(
        &self,
        compilation: &mut Compilation,
        (solution, text): (&str, &str),
        cache: &Cache,
    ) -> Result<(), BuildError> {
        match self.family {
            Family::Java => {
                for (source, class) in self.sources.iter().zip(self.classes()) {
                    let name = format!("{FOLDER}/{class}.java");
                    compilation.start.command.push(format!("{BUILD}/{name}"));
                    compilation.files.push((name, source.text.clone()));
                }
            }
            Family::Python => {
                let solution = solution
                    .strip_prefix(BUILD)
                    .map_or(solution.into(), |it| format!("..{it}"));
                let grader = self
                    .python_driver(text)
                    .map_or("None".into(), |it| json!(it).to_string());
                let start = format!("{}\n\nrun({}, {grader})\n", PYTHON_START.1, json!(solution));
                let copies = self.sources.iter().map(|it| (it.name(), it.text.clone()));
                let files = copies.chain([(PYTHON_START.0.into(), start)]);
                let files = files.map(|(name, text)| (format!("{FOLDER}/{name}"), text));
                compilation.files.extend(files);
            }
            _ => self.link(compilation, solution, cache)?,
        }
        Ok(())
    }

    /// What the runtime starts in place of the solution's source, within the build.
    pub fn script(&self) -> Option<String> {
        (self.family == Family::Python).then(|| format!("{FOLDER}/{}", PYTHON_START.0))
    }

    /// The classes that Java's graders are named after.
    pub fn classes(&self) -> Vec<String> {
        let class = |source: &SourceFile| {
            jvm::public_class(&tokens::scan(&source.text, Family::Java))
                .unwrap_or_else(|| stem_of(source.path.as_ref()))
        };
        self.sources.iter().map(class).collect()
    }

    /// Each grader is compiled by itself, and so once for a whole class.
    fn link(
        &self,
        compilation: &mut Compilation,
        solution: &str,
        cache: &Cache,
    ) -> Result<(), BuildError> {
        let mut objects = Vec::new();
        for source in &self.sources {
            let mut own = compilation.with_flags(&["-c"]);
            let name = source.name();
            // The solution's folder is no part of a grader's build.
            own.start.command = without_header_folders(&own.start.command);
            for word in own.start.command.iter_mut().filter(|it| *it == solution) {
                *word = format!("{BUILD}/{name}");
            }
            own.files = vec![(name.clone(), source.text.clone())];
            own.inputs = Key::new();
            self.show_headers(&mut own);
            match own.run(cache)? {
                Outcome::Ready(entry) => objects.push(format!("{entry}/{PRODUCT}")),
                Outcome::Refused(error) => {
                    let said = error.message.replace(&format!("{BUILD}/"), "");
                    return Err(BuildError::Grader(name, said));
                }
            }
        }
        self.show_headers(compilation);
        if let Confinement::Strict { readable } = &mut compilation.confinement {
            readable.extend(objects.iter().map(PathBuf::from));
        }
        if let Some(header) = &self.signature {
            let flags = [
                "-DSIGNATURE_GRADER",
                "-Dmain=solution_main",
                "-include",
                header,
            ];
            compilation.start.command.extend(flags.map(String::from));
        }
        compilation.start.command.splice(1..1, objects);
        Ok(())
    }

    /// Puts the jury's headers before any of the same name beside the solution.
    fn show_headers(&self, compilation: &mut Compilation) {
        let sources = self.sources.iter().map(|it| Path::new(&it.path));
        let files = sources.chain(self.headers.iter().map(PathBuf::as_path));
        let mut folders: Vec<_> = files.filter_map(Path::parent).collect();
        folders.dedup();
        let flags = folders.iter().flat_map(|folder| {
            ["-iquote", "-idirafter"].map(|flag| format!("{flag}{}", folder.display()))
        });
        compilation.start.command.splice(1..1, flags);

        let named = self.headers.iter().map(|it| it.display().to_string());
        let words: Vec<_> = [String::new()].into_iter().chain(named).collect();
        let found = |source| companions::find(source, self.family, &words);
        let listed = self
            .headers
            .iter()
            .map(|it| (it.clone(), std::fs::read(it).unwrap_or_default()));
        for (path, bytes) in self.sources.iter().flat_map(found).chain(listed) {
            compilation.inputs = compilation.inputs.clone().with(name_of(&path)).with(bytes);
            compilation.read.push(path.clone());
            if let Confinement::Strict { readable } = &mut compilation.confinement {
                readable.push(path);
            }
        }
    }

    /// The file that is run. `None` if all are libraries for the solution.
    fn python_driver(&self, solution: &str) -> Option<String> {
        let texts = self
            .sources
            .iter()
            .map(|it| it.text.as_str())
            .chain([solution]);
        let tokens: Vec<Token> = texts
            .flat_map(|it| tokens::scan(it, Family::Python))
            .collect();
        let is_imported = |source: &SourceFile| {
            let stem = stem_of(source.path.as_ref());
            let lines = tokens.split(|token| *token == Token::Mark('\n'));
            lines.into_iter().any(|line| match line {
                [first, rest @ ..] if first.is("import") => rest.iter().any(|it| it.is(&stem)),
                [first, module, ..] => first.is("from") && module.is(&stem),
                _ => false,
            })
        };
        let unimported = self.sources.iter().find(|it| !is_imported(it));
        let guarded = || self.sources.iter().find(|it| it.text.contains("__main__"));
        unimported.or_else(guarded).map(SourceFile::name)
    }
}

/// A compiler's command, without the folders that it searches last or for quoted headers.
fn without_header_folders(command: &[String]) -> Vec<String> {
    let mut words = command.iter();
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            "-iquote" | "-idirafter" => _ = words.next(),
            _ => kept.push(word.clone()),
        }
    }
    kept
}

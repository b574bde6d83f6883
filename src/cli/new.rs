use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::Dir;

use super::Outcome;
use super::console::Console;
use crate::files;
use crate::platform::shell;
use crate::problem::{CONFIG_NAME, FIXTURES};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// One right answer for each input
    Batch,
    /// Many right answers, and a checker
    ManyAnswers,
    /// The solution talks with an interactor
    Interactive,
    /// The solution is a function, which a grader calls
    Grader,
    /// The solution runs twice: to encode, and to decode
    MultiRun,
}

impl Kind {
    /// Its folder within [`FIXTURES`].
    fn template(self) -> &'static str {
        match self {
            Self::Batch => "template",
            Self::ManyAnswers => "templates/many-answers",
            Self::Interactive => "templates/interactive",
            Self::Grader => "templates/grader",
            Self::MultiRun => "templates/multi-run",
        }
    }
}

/// Write a working problem folder to edit
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  whittle new pairs\n  whittle new guess --kind interactive")]
pub struct Args {
    /// A folder that is new or empty; the problem takes its name
    dir: PathBuf,
    /// The kind of task
    #[arg(long, default_value = "batch")]
    kind: Kind,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let shown = self.dir.display().to_string();
        ensure!(
            !self.dir.exists() || files::list(&self.dir)?.is_empty(),
            "{shown} is not empty; name a new folder"
        );
        let template = FIXTURES
            .get_dir(self.kind.template())
            .context("the template is missing")?;
        copy(
            template,
            &self.dir,
            &problem_name(&std::path::absolute(&self.dir)?),
        )?;
        let dir = shell::quote(&shown);
        console.print(&format!(
            "Wrote a working problem to {shown}. Start with its {CONFIG_NAME} and input.spec. Then:\n\n  \
             whittle test {dir}\n  \
             whittle stress {dir} sol.cpp\n  \
             whittle pack {dir} --format kattis --out package.zip"
        ))?;
        Ok(Outcome::Passed)
    }
}

/// Judges take only lower-case letters and digits.
fn problem_name(dir: &Path) -> String {
    let mut name = files::name_of(dir).to_ascii_lowercase();
    name.retain(|character| character.is_ascii_alphanumeric());
    if name.is_empty() {
        "problem".into()
    } else {
        name
    }
}

fn copy(from: &Dir, root: &Path, name: &str) -> Result<()> {
    for file in from.files() {
        let text = String::from_utf8_lossy(file.contents());
        let text = text.replace("name = \"template\"", &format!("name = \"{name}\""));
        files::write(
            &root.join(file.path().strip_prefix(from.path())?),
            text.as_bytes(),
        )?;
    }
    from.dirs()
        .try_for_each(|dir| copy(dir, &root.join(files::name_of(dir.path())), name))
}

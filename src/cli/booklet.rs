use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use crate::files;
use crate::jury::Jury;
use crate::package::{self, Chapter};
use crate::problem::{CONFIG_NAME, Lang, Setup};
use crate::program::BuildOptions;
use crate::report::text::harmless;
use crate::units::counted;

/// Print a contest's statements as one PDF, with a summary table
#[derive(clap::Args)]
#[command(after_help = "\
Formulas are typeset if the typst program is on the PATH.

Examples:
  whittle booklet contest/ --out contest.pdf
  whittle booklet maze lights myproblem/ --out de-thi.pdf --lang vi --title \"Vòng 1\"")]
pub struct Args {
    /// Problems in their order, or a folder of problem folders
    #[arg(value_name = "PROBLEM", required = true, value_hint = ValueHint::AnyPath)]
    problems: Vec<String>,
    /// The PDF to write
    #[arg(long, value_name = "FILE.pdf")]
    out: PathBuf,
    /// The language of the statements and of the cover [default: the one that most problems have]
    #[arg(long)]
    lang: Option<Lang>,
    /// The contest's name, for the cover and the foot of each page
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        ensure!(
            files::extension_of(&self.out) == "pdf",
            "--out must name a file that ends in .pdf"
        );
        let mut chapters = Vec::new();
        for argument in &self.problems {
            for problem in problems_in(argument, console)? {
                let setup = Setup::resolve(&problem)?;
                let jury = Jury::new(setup, &BuildOptions::default(), console.events());
                chapters
                    .push(Chapter::of(&jury).with_context(|| format!("cannot print {problem}"))?);
            }
        }
        let (name, title) = (self.out.display().to_string(), self.title.as_deref());
        let pdf = package::booklet(&chapters, title, self.lang, &name, &console.events())?;
        files::write(&self.out, &pdf)?;
        let problems = counted(chapters.len() as u64, "problem");
        console.print(&harmless(&format!("Wrote {name}: {problems}.")))?;
        Ok(Outcome::Passed)
    }
}

/// The problem folders of a contest, by name; or else the argument itself.
fn problems_in(argument: &str, console: &Console) -> Result<Vec<String>> {
    let (path, is_problem) = (Path::new(argument), |it: &Path| {
        it.join(CONFIG_NAME).is_file()
    });
    let mut folders = match path.is_dir() && !is_problem(path) {
        true => files::list(path)?,
        false => Vec::new(),
    };
    folders.retain(|it| it.is_dir());
    let (problems, others): (Vec<_>, Vec<_>) = folders.iter().partition(|it| is_problem(it));
    if problems.is_empty() {
        return Ok(vec![argument.to_owned()]);
    }
    for other in others {
        console.note(&format!(
            "{} has no {CONFIG_NAME}, and is left out",
            other.display()
        ));
    }
    Ok(problems.iter().map(|it| it.display().to_string()).collect())
}

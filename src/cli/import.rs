use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::ProblemArgs;
use super::pack;
use crate::files;
use crate::package::{self, Brief, Destination, Request};
use crate::problem::CONFIG_NAME;
use crate::report::text::harmless;

/// Write a problem folder from another judge's package
#[derive(clap::Args)]
#[command(
    mut_arg("problem", as_package),
    after_help = "Examples:\n  whittle import polygon.zip myproblem\n  whittle import kattis/maze maze --spec maze.spec"
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// A folder that is new or empty
    #[arg(index = 2, value_hint = ValueHint::DirPath, help_heading = None)]
    dir: PathBuf,
}

fn as_package(problem: clap::Arg) -> clap::Arg {
    let problem = problem.index(1).value_name("PACKAGE");
    problem.help("A folder or zip in any layout that `whittle test` reads")
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let shown = self.dir.display().to_string();
        ensure!(
            !self.dir.exists() || files::list(&self.dir)?.is_empty(),
            "{shown} is not empty; name a new folder"
        );
        ensure!(
            files::extension_of(&self.dir) != "zip",
            "name a folder to write, not a zip"
        );
        let destination = Destination::claim(&self.dir, true)?;
        let jury = self.problem.jury_to_convert(console)?;
        let request = Request::of_import(
            Brief::usual(None, None, self.problem.jobs())?,
            self.problem.build_options()?,
        );
        let materials = jury.setup.materials()?;
        let assembly = package::assemble(&jury, &materials, &request)?;
        jury.vouch()?;
        let folder = package::folder(&jury, &assembly.package, jury.setup.spec())?;
        destination.write(&folder, None)?;
        let summary = pack::summary(&assembly.package);
        let mut lines = vec![harmless(&format!(
            "Wrote {shown}: {summary}. Its settings are in {CONFIG_NAME}."
        ))];
        lines.extend(pack::surprises(&assembly));
        console.print(&lines.join("\n"))?;
        Ok(Outcome::passed_if(assembly.surprises.is_empty()))
    }
}

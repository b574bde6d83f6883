use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::Dir;

use super::Outcome;
use super::console::Console;
use crate::files;
use crate::problem::{CONFIG_NAME, FIXTURES};

const TEMPLATE: &str = "template";

/// Write a working problem folder to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  whittle new pairs")]
pub struct Args {
    /// A folder that is new or empty; the problem takes its name
    dir: PathBuf,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let shown = self.dir.display().to_string();
        ensure!(
            !self.dir.exists() || files::list(&self.dir)?.is_empty(),
            "{shown} is not empty; name a new folder"
        );
        let template = FIXTURES
            .get_dir(TEMPLATE)
            .context("the template is missing")?;
        copy(
            template,
            &self.dir,
            &problem_name(&std::path::absolute(&self.dir)?),
        )?;
        let dir = shell_words::quote(&shown);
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
        let text = text.replace(
            &format!("name = \"{TEMPLATE}\""),
            &format!("name = \"{name}\""),
        );
        files::write(
            &root.join(file.path().strip_prefix(TEMPLATE)?),
            text.as_bytes(),
        )?;
    }
    from.dirs().try_for_each(|dir| copy(dir, root, name))
}

use std::path::PathBuf;

use anyhow::{Result, ensure};
use whittle_checkers::text;

use super::Outcome;
use super::console::Console;
use super::options::{ProblemArgs, read_file};
use crate::files::excerpt;
use crate::jury::JuryError;
use crate::report::text::{BAD, GOOD, harmless};

/// Check an input as strictly as a judge does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whittle validate tomek 1.in
  whittle validate tomek from-notepad.txt --fix > 1.in")]
pub struct Args {
    /// Print the file's clean form: UTF-8, LF, and the problem's exact layout
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.problem.jury(console)?;
        ensure!(
            jury.validator.has_rules(),
            "this problem has no rules to check; give --spec or --validator"
        );
        let (name, bytes) = read_file(&self.file, console)?;
        let subtask = self.problem.subtask.as_deref();
        let objection = match text::strict(&bytes) {
            Ok(text) => jury.validator.objection(&name, text, subtask)?,
            Err(error) => Some(excerpt::point_at(&name, "", &error)),
        };
        let mended = match &objection {
            Some(_) => match jury.validator.read(&name, &bytes, subtask) {
                Err(error) if error.is::<JuryError>() => return Err(error),
                mended => mended,
            },
            None => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        };
        match (&objection, &mended) {
            (_, Ok(clean)) if self.fix => console.data(clean.as_bytes())?,
            (_, Err(reason)) if self.fix => console.error(&format!("cannot fix {reason}")),
            (None, _) => console.print(&format!("{GOOD}Valid{GOOD:#}: {}", harmless(&name)))?,
            (Some(objection), _) => {
                let advice = if mended.is_ok() {
                    "\n  --fix prints the file with this mended"
                } else {
                    ""
                };
                console.print(&format!(
                    "{BAD}Invalid{BAD:#}: {}{advice}",
                    harmless(objection)
                ))?;
            }
        }
        Ok(Outcome::passed_if(if self.fix {
            mended.is_ok()
        } else {
            objection.is_none()
        }))
    }
}

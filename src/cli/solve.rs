use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Outcome;
use super::console::Console;
use super::options::{ProblemArgs, read_file};

/// Print the reference's answer to an input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whittle solve maze 7.in
  whittle gen lights --size 4 | whittle solve lights --explain")]
pub struct Args {
    /// After the answer, say why (built-in problems)
    #[arg(long)]
    explain: bool,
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
            jury.reference.exists(),
            "this problem has no reference; give one with --ref PROGRAM"
        );
        let (name, bytes) = read_file(&self.file, console)?;
        let input = jury
            .validator
            .read(&name, &bytes, self.problem.subtask.as_deref())?;
        let mut text = jury.reference.answer(&input)?.unwrap_or_default();
        if self.explain {
            let explanation = jury.problem().and_then(|problem| problem.explain(&input));
            let explanation = explanation.context("only built-in problems can --explain")?;
            text.extend(format!("\n{}\n", explanation.trim_end()).bytes());
        }
        console.data(&text).map(|()| Outcome::Passed)
    }
}

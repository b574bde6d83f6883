use anyhow::{Result, bail};
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::ProblemArgs;
use crate::event::Concern;
use crate::problem::Setup;
use crate::search;

/// Print a spec drafted from samples, a statement or a generator
#[derive(clap::Args)]
#[command(after_help = "\
The spec goes to standard output, and what is in doubt to standard error.

Examples:
  whittle infer test/
  whittle infer statement.md > input.spec
  whittle infer gen.py")]
pub struct Args {
    /// A folder of samples, one input, a statement (.md, .html, .tex, .txt) or a generator
    #[arg(default_value = ".", value_hint = ValueHint::AnyPath)]
    source: String,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let problem = ProblemArgs::default();
        let jury = problem.jury_for(Setup::resolve(&self.source)?, console)?;
        let drafted = match (&jury.setup.drafted, jury.problem()) {
            (Some(drafted), _) => drafted.clone(),
            (None, None) => search::draft_from_generator(&jury, &[], problem.jobs())?,
            (None, Some(_)) => bail!(
                "{} has a format already; `whittle list` shows it",
                self.source
            ),
        };
        console.note(&format!("guessed from {}", drafted.source));
        for doubt in drafted.draft.doubts.iter().chain(&drafted.cautions) {
            jury.events.warn(Concern::Draft, doubt);
        }
        console.data(drafted.draft.spec.as_bytes())?;
        Ok(Outcome::Passed)
    }
}

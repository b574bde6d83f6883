use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;

use super::Outcome;
use super::console::Console;
use super::options::ProblemArgs;
use crate::package::Verification;
use crate::report::text::{BAD, GOOD, harmless, indented};
use crate::units::counted;

/// Check a package against its manifest, and make its seeded tests again
#[derive(clap::Args)]
#[command(
    mut_arg("problem", made_optional),
    after_help = "\
Without PROBLEM, the built-in or the spec that the manifest holds is used.

Examples:
  whittle verify maze.zip
  whittle verify mine.zip myproblem/"
)]
pub struct Args {
    /// A folder or zip that `whittle pack` wrote
    #[arg(value_name = "PATH", index = 1, value_hint = ValueHint::AnyPath)]
    package: PathBuf,
    #[command(flatten)]
    problem: ProblemArgs,
}

fn made_optional(problem: clap::Arg) -> clap::Arg {
    problem
        .index(2)
        .required(false)
        .default_value("")
        .hide_default_value(true)
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let mut verification = Verification::open(&self.package)?;
        for path in verification.unlisted() {
            console.note(&format!("{path} is not in the manifest"));
        }
        let jury = match self.problem.problem.as_str() {
            "" => verification
                .setup()?
                .map(|setup| self.problem.jury_for(setup, console)),
            _ => Some(self.problem.jury(console)),
        };
        let tests = counted(verification.manifest.tests.len() as u64, "test");
        let mut checked = format!("{tests} and every other file match the manifest");
        match jury.transpose()? {
            Some(jury) => {
                let seeded = verification.regenerate(&jury, self.problem.jobs())?;
                let what = if jury.reference.exists() {
                    "inputs and answers"
                } else {
                    "inputs"
                };
                checked += &format!("; the {what} of {seeded} were made again from their seeds");
                let derived = verification.check_derived(&jury, self.problem.jobs())?;
                if derived > 0 {
                    checked += &format!(", and those of {derived} from hardening were checked");
                }
            }
            None => console
                .note("its tests came from your own programs; give the PROBLEM to make them again"),
        }
        let faults = &verification.faults;
        console.print(&match faults.is_empty() {
            true => format!("{GOOD}Verified{GOOD:#}: {checked}."),
            false => format!(
                "{BAD}Not as packed{BAD:#}:\n{}",
                indented(&harmless(&faults.join("\n")))
            ),
        })?;
        Ok(Outcome::passed_if(faults.is_empty()))
    }
}

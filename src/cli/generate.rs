use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use whittle_generators::{MAX_SEED, Recipe};

use super::Outcome;
use super::console::Console;
use super::options::{ProblemArgs, RecipeArgs, fresh_seed, parse_seed};
use crate::files;
use crate::jury::Jury;
use crate::parallel;
use crate::units::counted;

/// Print the input of a seed, or write many with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whittle gen maze --seed 7 --size 5
  whittle gen \"n: 1..10; p[n]: index n distinct\"
  whittle gen lights --strategy unsolvable --count 20 --out tests")]
pub struct Args {
    /// The (first) seed [default: a random one]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    #[command(flatten)]
    recipe: RecipeArgs,
    /// How many seeds in a row
    #[arg(long, value_name = "K", requires = "out", value_parser = clap::value_parser!(u64).range(1..=MAX_SEED))]
    count: Option<u64>,
    /// The folder for <seed>.in and <seed>.ans
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files there that hold something else
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        let jury = self.problem.jury(console)?;
        let first = self
            .recipe
            .recipe(self.seed.unwrap_or_else(fresh_seed), &self.problem);
        if self.seed.is_none() {
            console.note(&format!("seed {}", first.seed));
        }
        let Some(folder) = &self.out else {
            return console
                .data(jury.generator.generate(&first)?.as_bytes())
                .map(|()| Outcome::Passed);
        };
        let count = self.count.unwrap_or(1);
        let work = |step, _: &AtomicBool| {
            let recipe = first.with_seed((first.seed + step) & MAX_SEED);
            self.write_test(&jury, &recipe, folder)
                .map(ControlFlow::Continue)
        };
        parallel::in_order::<Infallible, ()>(self.problem.jobs(), 0..count, work, |()| ())?;
        let answers = if jury.reference.exists() {
            "with answers"
        } else {
            "without answers (no --ref)"
        };
        console.note(&format!(
            "wrote {} to {}, {answers}",
            counted(count, "input"),
            folder.display()
        ));
        Ok(Outcome::Passed)
    }

    fn write_test(&self, jury: &Jury, recipe: &Recipe, folder: &Path) -> Result<()> {
        let input = jury.generator.generate(recipe)?;
        let answer = jury.reference.answer(&input)?;
        let parts = [("in", Some(input.as_bytes())), ("ans", answer.as_deref())];
        let parts = parts
            .map(|(extension, bytes)| (folder.join(format!("{}.{extension}", recipe.seed)), bytes));
        for (path, bytes) in &parts {
            ensure!(
                self.force
                    || bytes
                        .is_none_or(|bytes| !path.exists()
                            || files::read(path).is_ok_and(|held| held == bytes)),
                "{} is there already and holds something else; pick another --out, or add --force",
                path.display()
            );
        }
        parts
            .iter()
            .try_for_each(|(path, bytes)| bytes.map_or(Ok(()), |bytes| files::write(path, bytes)))
    }
}

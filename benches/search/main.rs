//! How many faults a default `whittle stress` finds, given a spec. README.md describes the sets.

#[path = "../drafts/corpus.rs"]
#[expect(dead_code, reason = "no draft is made here, so no statement is read")]
mod corpus;
mod faults;
mod submissions;
mod tasks;
mod whittle;

use std::error::Error;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use self::corpus::Corpora;
use self::tasks::{Half, Tasks};
use self::whittle::Whittle;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Each real wrong submission against its author's fix
    Wrong,
    /// Each task's accepted submissions against one of them
    Accepted,
    /// Only check the specs against the statements' samples
    Specs,
}

#[derive(Parser)]
struct Options {
    #[arg(default_value = "wrong")]
    part: Part,
    /// Only this half of the tasks
    #[arg(long)]
    half: Option<Half>,
    /// Only the submissions or faults whose names start so, like abc324_d or abc324_d/Java/4
    #[arg(long, num_args = 1.., value_delimiter = ',')]
    only: Vec<String>,
    /// In place of submissions, the subfolders of this one: input.spec, wrong.*, right.*, failing.in
    #[arg(long, value_name = "DIR", conflicts_with_all = ["part", "half"])]
    faults: Option<PathBuf>,
    /// List what is found too
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    whittle: Whittle,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|start| name.starts_with(start))
    }
}

fn main() -> Outcome {
    let options = Options::parse();
    if let Some(folder) = &options.faults {
        return faults::measure(folder, &options);
    }
    let Some(corpora) = Corpora::from_environment() else {
        println!("real submissions: skipped, since WHITTLE_CORPORA is not set");
        return Ok(());
    };
    let all = Tasks::read()?;
    for &half in Half::value_variants() {
        if options.half.is_some_and(|wanted| wanted != half) {
            continue;
        }
        let tasks = all.load(half, &corpora)?;
        let submissions: usize = tasks.iter().map(|task| task.submissions.len()).sum();
        println!(
            "{half:?} half: {} specs that accept their samples, {submissions} submissions",
            tasks.len()
        );
        match options.part {
            Part::Wrong => submissions::find_wrong(&tasks, &all.left_out, &options)?,
            Part::Accepted => submissions::spare_accepted(&tasks, &all.wrong_fixes, &options)?,
            Part::Specs => {}
        }
    }
    Ok(())
}

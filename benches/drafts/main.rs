//! How good drafted specs are, against the model-labelled specs in `labels/`.
//!
//! Arguments choose parts by name; `--show` lists each problem that falls short.

mod corpus;
mod speed;
mod submissions;
mod validity;

use std::error::Error;
use std::fs;
use std::path::Path;

use whittle_checkers::draft::statement::{Markup, Statement};
use whittle_checkers::draft::{Draft, Guess, Sample};
use whittle_generators::spec::SpecProblem;

use self::corpus::{Corpora, Labelled, entries, stem};
use self::validity::{SEEDS, Validity, generate, validity, validity_of_draft};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const LABEL_SETS: [&str; 2] = ["tuned", "blind"];

/// How many of some cases meet an aim.
#[derive(Default)]
struct Tally {
    met: usize,
    misses: Vec<String>,
}

impl Tally {
    fn add(&mut self, id: &str, miss: Option<String>) {
        match miss {
            Some(cause) => self.misses.push(format!("{id}: {cause}")),
            None => self.met += 1,
        }
    }

    fn print(&self, what: &str, aim: &str) {
        let all = self.met + self.misses.len();
        let share = 100.0 * self.met as f64 / all.max(1) as f64;
        println!(
            "  {what:68}{:4} of {all:3} {share:5.1}%  (aim {aim})",
            self.met
        );
        if std::env::args().any(|argument| argument == "--show") {
            self.misses.iter().for_each(|miss| println!("      {miss}"));
        }
    }
}

/// Whether the arguments name this one of the `choices`, or none of them.
fn is_chosen(name: &str, choices: &[&str]) -> bool {
    let named: Vec<_> = std::env::args()
        .filter(|word| choices.contains(&&**word))
        .collect();
    named.is_empty() || named.iter().any(|word| word == name)
}

fn main() -> Outcome {
    let parts = [
        "generators",
        "speed",
        "statements",
        "samples",
        "submissions",
    ];
    let wants = |part| is_chosen(part, &parts);
    if wants("generators") {
        from_generators()?;
    }
    if wants("speed") {
        speed::large_tests()?;
    }
    let Some(corpora) = Corpora::from_environment() else {
        println!("drafts of real problems: skipped, since WHITTLE_CORPORA is not set");
        return Ok(());
    };
    for set in LABEL_SETS
        .into_iter()
        .filter(|set| is_chosen(set, &LABEL_SETS))
    {
        let labels = entries(&Path::new(ROOT).join("benches/drafts/labels").join(set));
        let problems = labels.iter().map(|label| corpora.labelled(label));
        let problems = problems.collect::<Outcome<Vec<_>>>()?;
        if problems.is_empty() {
            continue;
        }
        println!("drafts of {} real problems, {set} labels", problems.len());
        if wants("statements") {
            from_statements(&problems)?;
        }
        if wants("samples") {
            from_samples(&problems);
        }
        if wants("speed") {
            speed::usual_samples(&problems);
        }
        if wants("submissions") {
            submissions::measure(&corpora, &problems)?;
        }
    }
    Ok(())
}

fn validity_from(samples: &[Sample], truth: &SpecProblem) -> Validity {
    match Guess::from_samples(samples) {
        Ok(guess) => validity_of_draft(&guess.draft().spec, truth),
        Err(refusal) => Validity::none(refusal),
    }
}

fn from_generators() -> Outcome {
    println!("drafts from {SEEDS} outputs of a generator");
    let mut valid = Tally::default();
    for path in entries(&Path::new(ROOT).join("generators/formats")) {
        let truth = SpecProblem::new(&fs::read_to_string(&path)?)?;
        let sample = |seed| {
            let input = generate(&truth, seed).ok()?;
            let output = None;
            Some(Sample { input, output })
        };
        let samples: Vec<_> = (SEEDS..2 * SEEDS).filter_map(sample).collect();
        valid.add(&stem(&path), validity_from(&samples, &truth).first_fault);
    }
    valid.print(
        "the cookbook's formats for which every input is valid",
        "95%",
    );
    Ok(())
}

fn from_samples(problems: &[Labelled]) {
    let mut valid = Tally::default();
    for problem in problems {
        let Validity { share, first_fault } = validity_from(&problem.samples, &problem.truth);
        valid.add(&problem.id, first_fault.filter(|_| share < 0.9));
    }
    valid.print("from samples: nine inputs in ten are valid", "75%");
}

fn from_statements(problems: &[Labelled]) -> Outcome {
    let (mut exact, mut owned_up) = (Tally::default(), Tally::default());
    for problem in problems {
        let text = fs::read_to_string(&problem.statement)?;
        let draft = Statement::read(&text, Markup::Markdown).and_then(|read| read.draft(&[]));
        let (difference, is_silent) = match draft {
            Ok(draft) => (difference(&draft, &problem.truth), draft.doubts.is_empty()),
            Err(refusal) => (Some(refusal.to_string()), false),
        };
        if let Some(difference) = &difference {
            owned_up.add(&problem.id, is_silent.then(|| difference.clone()));
        }
        exact.add(&problem.id, difference);
    }
    exact.print(
        "from statements: each spec accepts what the other generates",
        "80%",
    );
    owned_up.print(
        "from statements: an inexact draft has a doubt, or is refused",
        "90%",
    );
    Ok(())
}

fn difference(draft: &Draft, truth: &SpecProblem) -> Option<String> {
    let draft = match SpecProblem::new(&draft.spec) {
        Ok(draft) => draft,
        Err(error) => return Some(error.to_string()),
    };
    let too_wide = validity(&draft, truth)
        .first_fault
        .map(|fault| format!("too wide: {fault}"));
    too_wide.or_else(|| {
        Some(format!(
            "too narrow: {}",
            validity(truth, &draft).first_fault?
        ))
    })
}

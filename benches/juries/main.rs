//! How many of real juries' wrong solutions a package of 50 tests fails, when it is made from the
//! right solution alone: hardened, and with the usual tests, which are those of the last release.
//!
//! `WHITTLE_CORPORA=DIR cargo bench --bench juries -- [tuned] [held-out] [PROBLEM...] [hardened] [usual]`
//! `labels/README.md` says what DIR holds.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;
use serde_json::Value;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/juries");

/// Kattis's folders for what is not accepted.
const WRONG: [&str; 4] = [
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "partially_accepted",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Label {
    folder: PathBuf,
    reference: String,
    witness: Option<String>,
    spec: String,
    checker: Option<String>,
    time_limit: Option<String>,
    #[serde(default)]
    without_samples: bool,
}

/// A problem's files in the corpora.
struct Problem {
    label: Label,
    right: PathBuf,
    wrong: Vec<PathBuf>,
    samples: Vec<PathBuf>,
    headers: PathBuf,
}

#[derive(Default)]
struct Score {
    wrong: usize,
    survivors: Vec<String>,
    /// The longest that hardening took.
    seconds: f64,
}

fn main() -> Outcome {
    let Some(corpora) = env::var_os("WHITTLE_CORPORA") else {
        println!("juries: skipped, since WHITTLE_CORPORA is not set");
        return Ok(());
    };
    let words = Vec::from_iter(env::args().skip(1).filter(|it| !it.starts_with('-')));
    let (modes, names): (Vec<_>, Vec<_>) =
        (words.iter().map(String::as_str)).partition(|word| ["usual", "hardened"].contains(word));
    for set in ["tuned", "held-out"] {
        let mut labels = entries(&Path::new(HERE).join("labels").join(set));
        labels.retain(|it| names.is_empty() || names.contains(&set) || names.contains(&stem(it)));
        for mode in ["usual", "hardened"] {
            if !labels.is_empty() && (modes.is_empty() || modes.contains(&mode)) {
                measure(corpora.as_ref(), set, &labels, mode == "hardened")?;
            }
        }
    }
    Ok(())
}

fn measure(corpora: &Path, set: &str, labels: &[PathBuf], hardens: bool) -> Outcome {
    println!(
        "{set}, {} tests",
        if hardens { "hardened" } else { "usual" }
    );
    let mut total = Score::default();
    for label in labels {
        let problem = Problem::find(corpora, toml::from_str(&fs::read_to_string(label)?)?)?;
        let score = problem.score(hardens);
        let score = score.map_err(|error| format!("{}: {error}", stem(label)))?;
        println!("  {:24}{score}  {}", stem(label), score.survivors.join(" "));
        total.wrong += score.wrong;
        total.survivors.extend(score.survivors);
        total.seconds = total.seconds.max(score.seconds);
    }
    let share = 100.0 * (1.0 - total.survivors.len() as f64 / total.wrong as f64);
    println!(
        "  {:24}{total}  {share:.1}%; the aim is 95%, within 120 s",
        "all"
    );
    Ok(())
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (failed, wrong) = (self.wrong - self.survivors.len(), self.wrong);
        write!(
            formatter,
            "{failed:3} of {wrong:3} fail {:6.1} s",
            self.seconds
        )
    }
}

impl Problem {
    fn find(corpora: &Path, label: Label) -> Outcome<Problem> {
        let folder = corpora.join(&label.folder).canonicalize();
        let folder = folder.map_err(|error| format!("{}: {error}", label.folder.display()))?;
        let is_kattis = folder.join("submissions").is_dir();
        let (right, samples) = match is_kattis {
            true => (folder.join("submissions/accepted"), "data/sample"),
            false => (folder.join("sol"), "gen"),
        };
        let mut wrong = match is_kattis {
            true => WRONG
                .map(|it| entries(&folder.join("submissions").join(it)))
                .concat(),
            false => entries(&right),
        };
        wrong.retain(|it| *it != right.join(&label.reference) && can_run(it));
        let mut samples = entries(&folder.join(samples));
        samples.retain(|it| it.extension().is_some_and(|ending| ending == "in"));
        samples.retain(|_| !label.without_samples);
        Ok(Problem {
            headers: folder.join("../../common"),
            label,
            right,
            wrong,
            samples,
        })
    }

    fn lay_out(&self, folder: &Path) -> Outcome {
        let label = &self.label;
        fs::create_dir(folder.join("samples"))?;
        for (sample, number) in self.samples.iter().zip(1..) {
            fs::copy(sample, folder.join(format!("samples/{number}.in")))?;
        }
        let checker = label.checker.as_deref().unwrap_or("tokens");
        let own = Path::new(HERE).join(checker);
        let checker = if own.is_file() {
            own.display().to_string()
        } else {
            checker.into()
        };
        let reference = self.right.join(&label.reference).display().to_string();
        let (spec, time) = (
            label.spec.as_str(),
            label.time_limit.as_deref().unwrap_or("2s"),
        );
        let config = toml::toml! {
            format = 1
            spec = spec
            reference = reference
            checker = checker
            samples = "samples"
            time-limit = time
            memory-limit = "1024M"
        };
        Ok(fs::write(folder.join("whittle.toml"), config.to_string())?)
    }

    /// With `--cases 0`, the programs of `--kill` are only tried, each up to its first failure.
    fn score(&self, hardens: bool) -> Outcome<Score> {
        let folder = tempfile::tempdir()?;
        self.lay_out(folder.path())?;
        let witness = self.label.witness.iter().map(|it| self.right.join(it));
        let witness = Vec::from_iter(witness.map(|it| command(&it)));
        let wrong = Vec::from_iter(self.wrong.iter().map(|it| command(it)));
        let output = Command::new(env!("CARGO_BIN_EXE_whittle"))
            .args("pack . --format plain --out package --count 50 --cases 0 --json".split(' '))
            .arg(format!("--compile-flags=-I{}", self.headers.display()))
            .args(hardens.then_some("--harden"))
            .arg("--kill")
            .args(wrong.iter().chain(&witness))
            .current_dir(&folder)
            .output()?;
        let report: Value = serde_json::from_slice(&output.stdout)?;
        if !report["error"].is_null() || report["cases"] != 50 {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        let surprises = report["surprises"].as_array().cloned().unwrap_or_default();
        let is_said = |program: &String, what: &str| {
            let start = format!("{program} {what}");
            surprises
                .iter()
                .flat_map(Value::as_str)
                .any(|it| it.starts_with(&start))
        };
        if !witness.iter().all(|it| is_said(it, "survives")) {
            println!("  The next problem's other right solution does not pass.");
        }
        let survivors = wrong.iter().filter(|it| is_said(it, "survives"));
        Ok(Score {
            wrong: wrong
                .iter()
                .filter(|it| !is_said(it, "does not compile"))
                .count(),
            survivors: survivors.map(|it| stem(it.as_ref()).to_owned()).collect(),
            seconds: report["hardening"]["seconds"].as_f64().unwrap_or(0.0),
        })
    }
}

/// A program in Python 2 would fail here whatever the tests.
fn can_run(source: &Path) -> bool {
    let text = fs::read_to_string(source).unwrap_or_default();
    match source.extension().and_then(|it| it.to_str()) {
        Some("py") => !["python2", "raw_input", "xrange"]
            .iter()
            .any(|it| text.contains(it)),
        ending => matches!(ending, Some("c" | "cc" | "cpp")),
    }
}

/// The olympiad runs Python under PyPy.
fn command(source: &Path) -> String {
    let path = source.display().to_string();
    match path.ends_with(".py") {
        true => format!("pypy3 {}", shell_words::quote(&path)),
        false => path,
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn stem(path: &Path) -> &str {
    path.file_stem()
        .and_then(|it| it.to_str())
        .unwrap_or_default()
}

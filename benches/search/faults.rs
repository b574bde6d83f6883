//! A folder of faults, each a subfolder with `input.spec`, `wrong.*`, `right.*` and `failing.in`.

use std::fs;
use std::path::{Path, PathBuf};

use whittle_generators::Problem;
use whittle_generators::spec::SpecProblem;

use crate::corpus::{entries, stem};
use crate::whittle::{Ending, Score, Whittle};
use crate::{Options, Outcome};

struct Fault {
    spec: PathBuf,
    wrong: String,
    right: String,
}

pub fn measure(folder: &Path, options: &Options) -> Outcome {
    let folder = fs::canonicalize(folder).map_err(|e| format!("{}: {e}", folder.display()))?;
    let mut score = Score::default();
    for folder in entries(&folder).iter().filter(|path| path.is_dir()) {
        let name = stem(folder);
        if !options.wants(&name) {
            continue;
        }
        match proven(folder, &options.whittle) {
            Ok(Fault { spec, wrong, right }) => {
                let report =
                    (options.whittle).stress(&spec, &[&wrong], &right, &["--no-shrink"])?;
                score.add(&name, &report, options.show);
            }
            Err(cause) => println!("  {:8}{name:28} {cause}", "out"),
        }
    }
    score.print();
    Ok(())
}

/// A fault counts only if `failing.in` is valid, and gives WA or RE.
fn proven(folder: &Path, whittle: &Whittle) -> Outcome<Fault> {
    let file = |name: &str| {
        let mut files = entries(folder).into_iter();
        let found = files.find(|path| stem(path) == name && path.extension().is_some());
        found.ok_or(format!("it has no {name}.*"))
    };
    let (spec, failing) = (folder.join("input.spec"), file("failing")?);
    let [wrong, right] = [file("wrong")?, file("right")?].map(|it| it.display().to_string());
    SpecProblem::new(&fs::read_to_string(&spec)?)?
        .tidy(&fs::read_to_string(&failing)?)
        .map_err(|fault| format!("failing.in is invalid: {}", fault.message))?;
    let report = whittle.judge(&spec, &wrong, &right, &failing)?;
    if report.ending() != Ending::Found {
        return Err(format!("failing.in shows no WA or RE: {}", report.summary()).into());
    }
    Ok(Fault { spec, wrong, right })
}

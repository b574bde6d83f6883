//! Real submissions: the wrong ones should be found, and the accepted ones spared.

use crate::tasks::{Reasons, Task};
use crate::whittle::Score;
use crate::{Options, Outcome};

pub fn find_wrong(tasks: &[Task], left_out: &Reasons, options: &Options) -> Outcome {
    let mut score = Score::default();
    for Task { spec, submissions } in tasks {
        for submission in submissions.iter().filter(|it| options.wants(&it.id)) {
            let (id, wrong, fixed) = (&submission.id, &submission.wrong, &submission.fixed);
            if let Some(reason) = left_out.get(id) {
                println!("  {:8}{id:28} {reason}", "out");
                continue;
            }
            let report = (options.whittle).stress(spec, &[wrong], fixed, &["--no-shrink"])?;
            score.add(id, &report, options.show);
        }
    }
    score.print();
    Ok(())
}

/// Lists each new blame with its shrunk input: only reading the two programs says whether it is just.
pub fn spare_accepted(tasks: &[Task], wrong_fixes: &Reasons, options: &Options) -> Outcome {
    let (mut judged, mut known, mut blamed, mut over_limit, mut unjudged) = (0, 0, 0, 0, 0);
    for Task { spec, submissions } in tasks {
        let wanted = submissions.iter().filter(|it| options.wants(&it.id));
        let mut wanted: Vec<_> = wanted.collect();
        wanted.sort_by_key(|it| wrong_fixes.contains_key(&it.id));
        let Some((reference, others @ [_, ..])) = wanted.split_first() else {
            continue;
        };
        let programs: Vec<&str> = others.iter().map(|it| &*it.fixed).collect();
        let flags = ["--shrink-time", "2s"];
        let report = (options.whittle).stress(spec, &programs, &reference.fixed, &flags)?;
        if let Some(error) = &report.error {
            println!("  stopped against {}: {}", reference.id, error.message);
        }
        unjudged += others.len().saturating_sub(report.results.len());
        for (submission, result) in others.iter().zip(&report.results) {
            let Some(verdict) = result.verdict.as_deref() else {
                unjudged += 1;
                continue;
            };
            judged += 1;
            match verdict {
                "AC" => continue,
                "TLE" | "MLE" => over_limit += 1,
                _ if wrong_fixes.contains_key(&submission.id) => {
                    known += 1;
                    continue;
                }
                _ => blamed += 1,
            }
            let (id, evidence) = (&submission.id, result.evidence());
            println!("  {verdict:4}{id} against {} {evidence}", reference.id);
        }
    }
    println!(
        "Accepted submissions blamed: {blamed} of {judged}, and {known} that are known to be wrong. Over a limit: {over_limit}. Not judged: {unjudged}."
    );
    Ok(())
}

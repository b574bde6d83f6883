//! The slowest input of each program, and its time against its size.

use super::failure::{compile_error, label, labelled, verdict};
use super::{BOLD, GOOD, harmless, indented, prose, styled, table};
use crate::search::slowest::{Curve, Point, Report, Slowest};
use crate::units::{counted, seconds};
use crate::verdict::Verdict;

pub fn slowest(reports: &[Report]) -> String {
    let describe = |report: &Report| {
        let text = report.outcome.as_deref().map_or_else(compile_error, found);
        match reports.len() {
            1 => text,
            _ => format!("{}: {text}", styled(BOLD, harmless(&report.name))),
        }
    };
    Vec::from_iter(reports.iter().map(describe)).join("\n\n")
}

fn found(slowest: &Slowest) -> String {
    let judgement = &slowest.finding.trial.judgement;
    let opening = match slowest.verdict {
        Verdict::Accepted => format!(
            "{}: {} of {}",
            styled(GOOD, "Within the limit"),
            seconds(judgement.run.cpu),
            seconds(slowest.limit)
        ),
        failed => verdict(failed),
    };
    let headline = format!(
        "{opening} on {}, after {} ({:.1} s).",
        harmless(&slowest.description),
        counted(slowest.runs, "input"),
        slowest.elapsed.as_secs_f64()
    );
    let mut facts = labelled("Why", &judgement.message);
    if let Some(power) = slowest.curve.growth() {
        facts += &labelled("Growth", &format!("time goes about as size^{power:.1}"));
    }
    if let Some(path) = &slowest.finding.saved {
        facts += &labelled("Saved", &path.display().to_string());
    }
    let mut parts = vec![
        prose(&headline, 0) + "\n",
        indented(&curve(&slowest.curve)) + "\n",
        indented(&facts),
    ];
    parts
        .extend((slowest.replay.as_ref()).map(|command| format!("  {}{command}", label("Replay"))));
    parts.join("\n")
}

fn curve(curve: &Curve) -> String {
    let row = |point: &Point| {
        let sign = if point.is_stopped { "> " } else { "" };
        vec![
            harmless(&point.label),
            format!("{sign}{} ms", point.cpu.as_millis()),
        ]
    };
    let head = vec!["size".into(), "CPU time".into()];
    table(&Vec::from_iter(
        [head].into_iter().chain(curve.0.iter().map(row)),
    ))
}

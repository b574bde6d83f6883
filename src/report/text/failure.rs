//! The report on a failure, to be understood at a glance.

use super::comparison::comparison;
use super::conversation::conversation;
use super::{BAD, BOLD, FAINT, GOOD, harmless, indented, prose, styled};
use crate::files::excerpt;
use crate::judge::Trial;
use crate::jury::{Complaint, Jury};
use crate::program::CompileError;
use crate::search::saved::TRANSCRIPT_EXTENSION;
use crate::search::stress::Peak;
use crate::search::{Fate, Finding, Guesswork, Report};
use crate::units::counted;
use crate::verdict::Verdict;

/// `extent` completes "Passed ...". `None` when there is nothing to tell.
pub fn reports(jury: &Jury, reports: &[Report], extent: &str) -> Option<String> {
    let describe = |report: &Report| {
        let text = match &report.fate {
            Fate::Undecided => return None,
            Fate::Passed(peak) => {
                let peak = peak.map(|peak| format!("\n{}", most_used(peak)));
                let (extent, peak) = (harmless(extent), peak.unwrap_or_default());
                prose(&format!("{} {extent}{peak}", styled(GOOD, "Passed")), 0)
            }
            Fate::DidNotCompile(error) => compile_error(error),
            Fate::Failed { finding, replay } => failure(jury, finding, replay.as_deref()),
        };
        let name = styled(BOLD, harmless(&report.name));
        Some(if reports.len() > 1 {
            format!("{name}: {text}")
        } else {
            text
        })
    };
    let texts: Vec<_> = reports.iter().filter_map(describe).collect();
    (!texts.is_empty()).then(|| texts.join("\n\n"))
}

fn most_used(Peak { cpu, memory_kib }: Peak) -> String {
    let (seconds, mib) = (cpu.as_secs_f64(), memory_kib.div_ceil(1024));
    format!("It used at most {seconds:.2} s and {mib} MiB.")
}

/// For `check`, which has an output but no run.
pub fn wrong_output(
    jury: &Jury,
    input: &str,
    answer: Option<&[u8]>,
    output: &[u8],
    complaint: &Complaint,
) -> String {
    let mut facts = labelled("Why", &complaint.message);
    facts += &explanation(jury, input, output);
    facts += &complaint
        .hint
        .map(|hint| labelled("Hint", &hint.to_string()))
        .unwrap_or_default();
    let comparison = comparison(input, answer, output, complaint.mismatch.as_ref());
    format!(
        "{}.\n\n{}\n\n{}",
        verdict(Verdict::WrongAnswer),
        indented(&comparison),
        indented(&facts)
    )
}

pub(super) fn compile_error(error: &CompileError) -> String {
    format!(
        "{}.\n\n{}",
        verdict(Verdict::CompileError),
        indented(&harmless(&error.to_string()))
    )
}

pub(super) fn verdict(verdict: Verdict) -> String {
    styled(BAD, verdict.in_words())
}

/// The case, and all that is known of why it failed.
pub(super) fn trial(jury: &Jury, trial: &Trial) -> String {
    let Trial {
        input,
        answer,
        judgement,
    } = trial;
    let own = judgement
        .culprit
        .as_ref()
        .and_then(|it| it.mismatch.as_ref());
    let mut facts = labelled("Why", own.map_or(&judgement.message, |it| &it.message));
    if judgement.verdict == Verdict::WrongAnswer {
        facts += &explanation(jury, input, &judgement.run.output);
    }
    // A sanitizer's report is long, and names the fault at its top.
    let is_sanitizer = String::from_utf8_lossy(&judgement.run.stderr_tail).contains("Sanitizer");
    facts += &labelled(
        "Stderr",
        &excerpt::tail(
            &judgement.run.stderr_tail,
            if is_sanitizer { 80 } else { 10 },
        ),
    );
    facts += &labelled("Hint", judgement.hint.as_deref().unwrap_or_default());
    let comparison = match (&judgement.transcript, &judgement.culprit) {
        (Some(transcript), _) => conversation(input, transcript),
        (None, None) => comparison(
            input,
            answer.as_deref(),
            &judgement.run.output,
            judgement.mismatch.as_ref(),
        ),
        (None, Some(culprit)) => {
            if culprit.passes_alone {
                facts += &labelled(
                    "Hint",
                    "it got this among the others, and passes alone: something is left over from an earlier case",
                );
            }
            let shown = comparison(
                &culprit.input,
                culprit.answer.as_deref(),
                &culprit.output,
                culprit.mismatch.as_ref(),
            );
            format!("Case {} of {}:\n\n{shown}", culprit.number, culprit.count)
        }
    };
    indented(&format!("{comparison}\n\n{facts}"))
}

fn failure(jury: &Jury, finding: &Finding, replay: Option<&str>) -> String {
    let mut parts = Vec::new();
    let mut facts = String::new();
    if let Some(Guesswork {
        source,
        spec,
        assumes,
        ..
    }) = &finding.guesswork
    {
        parts.push(prose(
            &harmless(&format!("Format guessed from {source}:  {spec}")),
            0,
        ));
        let asked = assumes.iter().map(|it| match it.starts_with("no sample") {
            true => format!("{it}: does the statement allow this?"),
            false => it.clone(),
        });
        facts += &labelled("Check", &Vec::from_iter(asked).join("\n"));
    }
    if finding.flaky {
        let text = "the same input did not fail every time. Look for an uninitialised variable, an \
                    index out of bounds, randomness or a time near the limit; for C and C++, try --sanitize";
        facts += &labelled("Flaky", text);
    }
    if let Some(path) = &finding.saved {
        let last = path.parent().unwrap_or(path).with_file_name("last.in");
        facts += &labelled(
            "Saved",
            &format!("{}\n{} (always the newest)", path.display(), last.display()),
        );
        if finding.trial.judgement.transcript.is_some() {
            let path = path.with_extension(TRANSCRIPT_EXTENSION);
            facts += &labelled("", &format!("{} (the conversation)", path.display()));
        }
    }
    if let Some(path) = finding.guesswork.as_ref().and_then(|it| it.saved.as_ref()) {
        let usage = if jury.setup.guesses_inputs() && jury.setup.tests.is_none() {
            "as PROBLEM"
        } else {
            "with --spec"
        };
        facts += &labelled(
            "Format",
            &format!(
                "{}: if the guess is wrong, edit this and give it {usage}",
                path.display()
            ),
        );
    }
    parts.extend([
        prose(&headline(finding), 0) + "\n",
        trial(jury, &finding.trial),
    ]);
    parts.extend((!facts.is_empty()).then(|| indented(&facts)));
    // Neither escaped nor broken: it must paste as it is, and holds only the user's own words.
    parts.extend(replay.map(|command| format!("  {}{command}", label("Replay"))));
    parts.join("\n")
}

fn headline(finding: &Finding) -> String {
    let case = finding
        .test_number
        .map(|(number, count)| format!("case {number} of {count} in "));
    let place = case.unwrap_or_default() + &harmless(&finding.origin.to_string());
    let mut line = format!("{} on {place}", verdict(finding.trial.verdict()));
    if let Some((cases, elapsed)) = finding.after {
        line += &format!(
            ", after {} ({:.1} s)",
            counted(cases, "case"),
            elapsed.as_secs_f64()
        );
    }
    line += ".";
    let Some(shrinking) = &finding.shrinking else {
        return line;
    };
    let runs = counted(shrinking.runs, "run");
    let [from, to] = &shrinking.labels;
    line += &if finding.original == finding.trial.input {
        format!(" Nothing simpler failed in {runs}.")
    } else if from == to {
        format!(" Simplified at {to} in {runs}.")
    } else {
        format!(" Shrunk from {from} to {to} in {runs}.")
    };
    if !shrinking.complete {
        line += "\nShrinking stopped early, so a smaller input may fail too; --shrink-time gives it longer.";
    }
    line
}

fn explanation(jury: &Jury, input: &str, output: &[u8]) -> String {
    let output = String::from_utf8_lossy(output);
    let explanation = jury
        .problem()
        .and_then(|problem| problem.explain_failure(input, &output));
    labelled("", &explanation.unwrap_or_default())
}

/// Whole lines under a label, or nothing for an empty text.
pub(super) fn labelled(name: &str, text: &str) -> String {
    let names = [name].into_iter().chain(std::iter::repeat(""));
    prose(&harmless(text), 10)
        .lines()
        .zip(names)
        .map(|(line, name)| format!("{}{line}\n", label(name)))
        .collect()
}

pub(super) fn label(name: &str) -> String {
    styled(FAINT, format!("{name:8}"))
}

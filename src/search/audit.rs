//! With no reference, a program can still be caught out: by disagreeing with itself.
//!
//! That is never a verdict. Several answers may be right, and the judge's build may be the lucky one.

use anyhow::Result;
use whittle_generators::Problem;

use crate::files::excerpt;
use crate::jury::Jury;
use crate::parallel;
use crate::program::{Built, Ending, Job, Run, Variant};

/// So many tests of one input are each tried alone and after the one before.
const PAIRS: usize = 3;

/// The shortest input on which a program disagreed with itself.
pub struct Disagreement {
    pub input: String,
    /// Completes "PROGRAM ...".
    pub what: String,
}

struct Audit<'a> {
    jury: &'a Jury,
    plain: &'a Built,
    variants: Vec<(Variant, Box<Built>)>,
}

/// `inputs` come shortest first.
pub fn audit(
    jury: &Jury,
    plain: &Built,
    inputs: &[&str],
    jobs: usize,
) -> Result<Option<Disagreement>> {
    let build = |&variant: &Variant| Ok(plain.variant(variant).map(|built| (variant, built)));
    let variants = parallel::map(jobs, &[Variant::Sanitized, Variant::Unoptimised], build)?;
    let audit = Audit {
        jury,
        plain,
        variants: variants.into_iter().flatten().collect(),
    };
    let examine = |index: u64, _: &_| {
        Ok(match audit.examine(inputs[index as usize])? {
            Some(disagreement) => std::ops::ControlFlow::Break(disagreement),
            None => std::ops::ControlFlow::Continue(()),
        })
    };
    let found = parallel::in_order(jobs, 0..inputs.len() as u64, examine, |()| {})?;
    Ok(found.map(|(_, disagreement)| disagreement))
}

impl Audit<'_> {
    fn examine(&self, input: &str) -> Result<Option<Disagreement>> {
        let Some(first) = output(self.plain, input)? else {
            return Ok(None);
        };
        let found = |what| {
            let input = input.to_owned();
            Ok(Some(Disagreement { input, what }))
        };
        // The sanitizers go first: they name the cause of what the others would only show.
        for (variant, built) in &self.variants {
            let (run, how) = (run(built, input)?, variant.in_words());
            let has_crashed = matches!(run.ending, Ending::Crashed(_) | Ending::Exited(1..));
            // Both builds have larger frames than the judge's.
            let is_deep = String::from_utf8_lossy(&run.stderr_tail).contains("stack-overflow");
            if has_crashed && *variant == Variant::Sanitized && !is_deep {
                let cause = run.hint.map(|hint| format!(" ({hint})"));
                return found(format!("crashes {how}{}", cause.unwrap_or_default()));
            }
            if run.ending == Ending::Exited(0)
                && let Some(difference) = self.difference(input, &first, &run.output)?
                && output(self.plain, input)?.as_ref() == Some(&first)
            {
                return found(format!("prints something else {how}: {difference}"));
            }
        }
        if let Some(second) = output(self.plain, input)?
            && let Some(difference) = self.difference(input, &first, &second)?
        {
            return found(format!(
                "prints something else on a second run: {difference}"
            ));
        }
        match self.jury.problem() {
            Some(problem) => self.examine_tests(problem, input),
            None => Ok(None),
        }
    }

    fn examine_tests(&self, problem: &dyn Problem, input: &str) -> Result<Option<Disagreement>> {
        let tests = problem.split_tests(input).unwrap_or_default();
        // One-line tests may be queries, which rightly build on each other, unless `t` counts them.
        let is_counted_by_t = problem.input_format().to_lowercase().starts_with("t:");
        let are_tests = |pair: &&[String]| is_counted_by_t || pair[1].lines().count() > 2;
        for pair in tests.windows(2).filter(are_tests).take(PAIRS) {
            let Some(both) = problem.join_tests(&[&pair[0], &pair[1]]) else {
                continue;
            };
            let [Some(first), Some(alone), Some(together)] = [
                output(self.plain, &pair[0])?,
                output(self.plain, &pair[1])?,
                output(self.plain, &both)?,
            ] else {
                continue;
            };
            let rest = together.strip_prefix(first.trim_ascii_end());
            let Some(second) = rest.filter(|rest| !rest.trim_ascii().is_empty()) else {
                continue;
            };
            let [alone, second] = [&alone[..], second].map(unnumbered);
            if let Some(difference) = self.difference(&pair[1], &alone, &second)? {
                let what = format!(
                    "answers a test differently alone and after another, so something is left \
                     over between tests: {difference}"
                );
                return Ok(Some(Disagreement { input: both, what }));
            }
        }
        Ok(None)
    }

    fn difference(&self, input: &str, first: &[u8], second: &[u8]) -> Result<Option<String>> {
        let complaint = (self.jury.checker).check(input.as_bytes(), second, Some(first))?;
        Ok(complaint.map(|complaint| {
            let places = complaint.mismatch.map(|it| [it.in_answer, it.in_output]);
            let [here, there] = places.unwrap_or_default();
            let [first, second] = [(first, here), (second, there)]
                .map(|(text, at)| excerpt::around(text, at, 30).text);
            format!("\"{}\", then \"{}\"", first.trim(), second.trim())
        }))
    }
}

fn run(built: &Built, input: &str) -> Result<Run> {
    built.run(&Job {
        input: input.as_bytes(),
        cold: true,
        ..Job::default()
    })
}

fn output(built: &Built, input: &str) -> Result<Option<Vec<u8>>> {
    let run = run(built, input)?;
    Ok((run.ending == Ending::Exited(0)).then_some(run.output))
}

/// Without a heading such as `Case #2:`, which rightly differs.
fn unnumbered(output: &[u8]) -> Vec<u8> {
    let heading = regex_lite::Regex::new(r"^\s*([A-Za-z][A-Za-z ]*#?|#)[12]\b");
    let heading = heading.expect("the pattern is valid");
    (heading.replace(&String::from_utf8_lossy(output), ""))
        .trim()
        .into()
}

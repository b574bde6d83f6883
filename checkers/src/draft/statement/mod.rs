//! Drafting a spec from a problem's statement, by rules.
//!
//! [`markup`] gives blocks, which [`sections`] sorts into passages and samples. [`language`] makes
//! sentences of the passages. From those, [`layout`] learns what stands on each line and [`facts`]
//! what is promised of it. [`write`] prints the two as a spec, which the samples then check.

mod facts;
mod language;
mod layout;
mod markup;
mod sections;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;

use self::facts::{Fact, Reading};
use self::language::Sentence;
use self::layout::{Fit, Layout};
pub use self::markup::Markup;
use self::sections::{Part, Sections};
use self::write::Written;
use super::{Draft, Guess, NoDraft, Sample, tidy};
use crate::spec::Spec;

/// A saved page, with its scripts and styles.
const MAX_BYTES: usize = 8 << 20;
/// Of the sections on the input; and, apart from them, of the story that is read.
const MAX_PROSE_BYTES: usize = 20_000;
/// At mending a draft, each of which reads all the samples.
const MAX_ATTEMPTS: usize = 80;
/// Of a sentence, where it is quoted.
const MAX_QUOTED_CHARACTERS: usize = 300;

/// A problem's statement, taken apart.
#[derive(Debug)]
pub struct Statement {
    sections: Sections,
}

/// Why a sentence is not in the spec.
#[derive(Debug, Clone, Copy)]
enum Omission {
    Unread,
    Refuted,
}

/// Whether a text has a section that describes the input, in any markup.
pub fn looks_like_statement(text: &str) -> bool {
    [Markup::Plain, Markup::Html, Markup::Tex]
        .into_iter()
        .any(|markup| {
            Statement::read(text, markup).is_ok_and(|statement| {
                let mut passages = statement.sections.passages.iter();
                passages.any(|passage| {
                    passage.part == Part::Input
                        && passage
                            .text
                            .split(' ')
                            .filter(|word| word.contains(char::is_alphabetic))
                            .count()
                            > 3
                })
            })
        })
}

impl Statement {
    /// `text` is as [`text::decode`](crate::text::decode) gives it.
    pub fn read(text: &str, markup: Markup) -> Result<Self, NoDraft> {
        if text.len() > MAX_BYTES {
            return Err(NoDraft(format!(
                "a statement may have at most {} MB",
                MAX_BYTES >> 20
            )));
        }
        let mut sections = Sections::of(&markup.blocks(text));
        let mut story = 0;
        sections.passages.retain(|passage| {
            story += if passage.part == Part::Story {
                passage.text.len()
            } else {
                0
            };
            passage.part != Part::Story || story <= MAX_PROSE_BYTES
        });
        Ok(Self { sections })
    }

    /// Those that the statement shows.
    pub fn samples(&self) -> &[Sample] {
        &self.sections.samples
    }

    /// A spec that accepts the statement's samples and the `extra` ones.
    pub fn draft(&self, extra: &[Sample]) -> Result<Draft, NoDraft> {
        self.check_scope()?;
        let mut samples = self.samples().to_vec();
        samples.extend(
            extra
                .iter()
                .filter(|sample| !self.samples().contains(sample))
                .cloned(),
        );
        for sample in &mut samples {
            sample.input = tidy(&sample.input);
        }
        let mut sentences = language::sentences(&self.sections.passages);
        let fit = Layout::read(&mut sentences).and_then(|layout| layout.fit(&samples));
        let drafted = fit.and_then(|fit| by_layout(&fit, &sentences, &samples));
        drafted.map_or_else(|| by_samples(&sentences, &samples), Ok)
    }

    fn check_scope(&self) -> Result<(), NoDraft> {
        let told = self
            .sections
            .passages
            .iter()
            .filter(|passage| passage.part != Part::Story);
        let cause = match told.map(|passage| passage.text.len()).sum() {
            _ if self.sections.is_interactive => "the problem is interactive, so its statement does not show the judge's input: write a spec for what the interactor reads".into(),
            0..=MAX_PROSE_BYTES => return Ok(()),
            _ => format!("the statement takes more than {MAX_PROSE_BYTES} bytes to describe the input: give one problem at a time"),
        };
        Err(NoDraft(cause))
    }
}

fn by_layout(fit: &Fit, sentences: &[Sentence], samples: &[Sample]) -> Option<Draft> {
    let Reading { facts, mut unread } = facts::read(sentences, &fit.layout, &fit.seen);
    let (written, broken) = mended(fit, &facts, samples)?;
    let mut doubts = Vec::new();
    if fit.is_reshaped {
        doubts.push(
            "the samples do not fit the layout as it was read, so it is changed to fit them".into(),
        );
    }
    if samples.is_empty() {
        doubts.push("there is no sample to check the draft by".into());
    }
    doubts.extend(written.doubts);
    unread.extend(written.unsaid);
    let mut omitted: BTreeMap<_, _> = unread
        .into_iter()
        .map(|number| (number, Omission::Unread))
        .collect();
    let broken = broken.into_iter().filter(|(fact, _)| !fact.is_hint);
    omitted.extend(broken.map(|(fact, omission)| (fact.sentence, omission)));
    let omitted = omitted
        .into_iter()
        .map(|(number, omission)| (&sentences[number], omission));
    Some(with_comments(written.spec, doubts, omitted))
}

/// The last resort: the samples' own format, with all that the statement says as comments.
fn by_samples(sentences: &[Sentence], samples: &[Sample]) -> Result<Draft, NoDraft> {
    let told = sentences
        .iter()
        .filter(|sentence| sentence.part != Part::Story);
    let cause = match sentences
        .iter()
        .any(|sentence| sentence.part == Part::Input)
    {
        true => "the statement's input format was not understood",
        false => "the statement has no section on the input",
    };
    if samples.is_empty() {
        return Err(NoDraft(format!(
            "{cause}, and it shows no sample: give the samples too, or write a spec"
        )));
    }
    let guess = Guess::from_samples(samples)
        .map_err(|refusal| NoDraft(format!("{cause}, and {refusal}")))?;
    let Draft { spec, mut doubts } = guess.draft();
    doubts.insert(
        0,
        format!("{cause}, so the layout and the bounds come from the samples alone"),
    );
    Ok(with_comments(
        spec,
        doubts,
        told.map(|sentence| (sentence, Omission::Unread)),
    ))
}

/// The spec with as many of the facts as the samples allow, and the facts that it leaves out.
fn mended<'a>(
    fit: &Fit,
    facts: &'a [Fact],
    samples: &[Sample],
) -> Option<(Written, Vec<(&'a Fact, Omission)>)> {
    let attempt = |facts: &[&Fact]| {
        let written = write::write(&fit.layout, &fit.seen, facts);
        let spec = Spec::parse(&written.spec).map_err(|_| Omission::Unread)?;
        let passes = |sample: &Sample| spec.tidy(&sample.input).is_ok();
        samples
            .iter()
            .all(passes)
            .then_some(written)
            .ok_or(Omission::Refuted)
    };
    let all: Vec<_> = facts.iter().collect();
    if let Ok(written) = attempt(&all) {
        return Some((written, Vec::new()));
    }
    let mut best = attempt(&[]).ok()?;
    let (mut kept, mut broken) = (Vec::new(), Vec::new());
    // Most facts are sound, so they are tried in runs, which are halved when they fail.
    let mut runs = vec![&all[..]];
    for _ in 0..MAX_ATTEMPTS {
        let Some(run) = runs.pop() else { break };
        match attempt(&[&kept, run].concat()) {
            Ok(written) => {
                best = written;
                kept.extend(run);
            }
            Err(omission) if run.len() == 1 => broken.push((run[0], omission)),
            Err(_) => runs.extend([&run[run.len() / 2..], &run[..run.len() / 2]]),
        }
    }
    broken.extend(
        runs.concat()
            .into_iter()
            .map(|fact| (fact, Omission::Unread)),
    );
    Some((best, broken))
}

fn with_comments<'a>(
    spec: String,
    mut doubts: Vec<String>,
    omitted: impl Iterator<Item = (&'a Sentence, Omission)>,
) -> Draft {
    let mut comments = String::new();
    for (sentence, omission) in omitted {
        let text = sentence.text.trim_end_matches(['.', ' ']);
        let cut = text.char_indices().nth(MAX_QUOTED_CHARACTERS);
        let text = cut.map_or(text.into(), |(at, _)| format!("{}…", &text[..at]));
        let cause = match omission {
            Omission::Unread => "not understood",
            Omission::Refuted => "a sample breaks this, as it was read",
        };
        let doubt = format!("{cause}: {text}");
        if !doubts.contains(&doubt) {
            comments.push_str(&format!("# {}{}\n", doubt[..1].to_uppercase(), &doubt[1..]));
            doubts.push(doubt);
        }
    }
    Draft {
        spec: spec + &comments,
        doubts,
    }
}

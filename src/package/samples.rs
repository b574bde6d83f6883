//! The samples as contestants may see them. Where a referee judges, a test's files are only for
//! the jury, and a sample is what it and a right solution say.

use anyhow::Result;

use super::model::PackedTest;
use crate::event::Concern;
use crate::judge::Solution;
use crate::jury::{Attempt, Jury};
use crate::program::{Speaker, Transcript};

fn among(tests: &[PackedTest]) -> impl Iterator<Item = &PackedTest> {
    tests.iter().filter(|test| test.sample)
}

/// One for each sample, or none at all if the task has no referee.
pub fn conversations(
    jury: &Jury,
    tests: &[PackedTest],
    right: Option<&Solution>,
) -> Result<Vec<Option<Transcript>>> {
    let conversation = |test: &PackedTest| {
        let Some(right) = right else { return Ok(None) };
        let (input, answer) = (test.input.bytes()?, test.answer.bytes()?);
        let judgement = right.judge(jury, &input, Some(&answer), Attempt::COLD)?;
        let has_passed = judgement.passed();
        let transcript = judgement.transcript.map(|it| *it);
        Ok(transcript.filter(|it| has_passed && !it.is_cut()))
    };
    match jury.referee {
        Some(_) => among(tests).map(conversation).collect(),
        None => Ok(Vec::new()),
    }
}

/// What a solution reads and what it writes, for each sample that can be shown.
pub fn shown(
    tests: &[PackedTest],
    conversations: &[Option<Transcript>],
) -> Result<Vec<[String; 2]>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if conversations.is_empty() {
        let files = |test: &PackedTest| Ok([test.input.text()?, text(&test.answer.bytes()?)]);
        return among(tests).map(files).collect();
    }
    let words =
        |it: &Transcript| [Speaker::Jury, Speaker::Solution].map(|side| text(it.words(side)));
    Ok(conversations.iter().flatten().map(words).collect())
}

pub fn warn_of_unshown(jury: &Jury, tests: &[PackedTest], conversations: &[Option<Transcript>]) {
    for (test, _) in among(tests).zip(conversations).filter(|it| it.1.is_none()) {
        let text = format!(
            "the statement of {} leaves out {}, whose input is only for the jury: to show its \
             conversation, list a solution that passes it, and keep it short",
            jury.setup.name, test.origin
        );
        jury.events.warn(Concern::Statement, text);
    }
}

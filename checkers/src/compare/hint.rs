//! Recognises wrong outputs whose cause is the printing, not the algorithm.

use super::token::{lines, tokens};
use super::{Comparer, Mismatch, Rules};

/// What is wrong with the printing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Hint {
    #[error("only the letter case differs, and case counts")]
    LetterCase,
    #[error("only spaces or line breaks differ, and this checker counts them")]
    Spacing,
    #[error("the right answer is there, buried in extra output; print debug text to stderr")]
    Buried,
    #[error("only the wording differs; copy the phrase from the statement exactly")]
    Wording,
    #[error("the numbers agree within 1e-6; if the problem allows that, add --checker float:1e-6")]
    Rounding,
}

pub fn hint(comparer: Comparer, answer: &[u8], output: &[u8], at: &Mismatch) -> Option<Hint> {
    let passes = |comparer: Comparer| comparer.compare(answer, output).is_none();
    if passes(Comparer::Tokens) {
        Some(Hint::Spacing)
    } else if passes(Comparer::NoCase) {
        let minds_case = comparer.rules().is_none_or(|rules| !rules.any_case);
        Some(if minds_case {
            Hint::LetterCase
        } else {
            Hint::Spacing
        })
    } else if is_buried(answer, output) {
        Some(Hint::Buried)
    } else if is_reworded(line_at(answer, at.in_answer), line_at(output, at.in_output)) {
        Some(Hint::Wording)
    } else {
        let is_strict = !comparer.rules().is_some_and(Rules::has_tolerance);
        (is_strict && answer.contains(&b'.') && passes(Comparer::Float(1e-6)))
            .then_some(Hint::Rounding)
    }
}

/// Every line of the answer stands in order in the output, alone or after a prompt.
fn is_buried(answer: &[u8], output: &[u8]) -> bool {
    let mut printed = lines(output);
    let mut expected = lines(answer).filter(|line| !line.text.is_empty());
    let has_extra = tokens(output).nth(tokens(answer).count()).is_some();
    has_extra
        && tokens(answer).next().is_some()
        && expected
            .all(|line| printed.any(|got| got.text.strip_suffix(line.text).is_some_and(is_prompt)))
}

fn is_prompt(start: &[u8]) -> bool {
    matches!(start.trim_ascii_end(), [] | [.., b':' | b'=' | b'?' | b'>'])
}

/// The same phrase but for punctuation, or for letters or words put in or left out.
fn is_reworded(expected: &[u8], got: &[u8]) -> bool {
    let keep = |line: &[u8], wanted: fn(&u8) -> bool| -> Vec<u8> {
        line.iter()
            .filter(|byte| wanted(byte))
            .map(u8::to_ascii_lowercase)
            .collect()
    };
    let numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    if keep(expected, numeric) != keep(got, numeric) {
        return false;
    }
    let is_phrase = tokens(expected).zip(tokens(got)).count() >= 3;
    let mut letters = [expected, got].map(|line| keep(line, u8::is_ascii_alphabetic));
    letters.sort_by_key(Vec::len);
    let [short, long] = letters;
    let mut rest = long.iter();
    let is_within = short.iter().all(|letter| rest.any(|other| other == letter));
    if short == long {
        // A row of a grid that differs in its dots is not a matter of wording.
        return is_phrase && short.len() >= 4;
    }
    // "impossible" and "not possible" are other answers than "possible".
    short.len() >= 8
        && is_within
        && (is_phrase || (!long.ends_with(&short) && long.len() == short.len() + 1))
}

fn line_at(text: &[u8], offset: usize) -> &[u8] {
    let start = text[..offset]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |at| at + 1);
    text[start..]
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default()
}

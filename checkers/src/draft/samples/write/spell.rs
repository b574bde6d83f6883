//! Numbers and alphabets as a spec writes them.

use std::fmt::Display;

const CLASSES: [(u8, u8); 3] = [(b'a', b'z'), (b'A', b'Z'), (b'0', b'9')];

/// `value` is held times 10^places.
pub fn number(value: i128, places: u32) -> String {
    let (sign, size) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
    let (unit, width) = (10u128.pow(places), places as usize);
    let digits = size.to_string();
    let head = digits.trim_end_matches('0');
    match digits.len() - head.len() {
        _ if places > 0 => format!("{sign}{}.{:0width$}", size / unit, size % unit),
        zeros @ 4.. if head.len() == 1 => format!("{sign}{head}e{zeros}"),
        _ => value.to_string(),
    }
}

pub fn range<T: Display + PartialEq>(low: T, high: T) -> String {
    match low == high {
        true => low.to_string(),
        false => format!("{low}..{high}"),
    }
}

pub fn quoted(text: &str) -> String {
    match text.contains('"') {
        true => format!("'{text}'"),
        false => format!("\"{text}\""),
    }
}

pub fn choices(words: &[String]) -> String {
    let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
    words.join(" ")
}

/// The letters, with all others of their classes.
pub fn whole_classes(letters: &[u8]) -> Vec<u8> {
    let is_used = |&(first, last): &(u8, u8)| letters.iter().any(|c| (first..=last).contains(c));
    let classes = CLASSES.into_iter().filter(is_used);
    let mut whole: Vec<_> = classes.flat_map(|(first, last)| first..=last).collect();
    // Digits from 1 are as usual as digits from 0.
    whole.retain(|&letter| letter != b'0' || letters.contains(&b'0'));
    whole.extend(
        letters
            .iter()
            .filter(|letter| !letter.is_ascii_alphanumeric()),
    );
    whole
}

/// Spans such as `a-z`, and the letters that are left over.
fn spans(letters: &[u8]) -> (Vec<String>, String) {
    let (mut spans, mut rest) = (Vec::new(), letters.to_vec());
    for (first, last) in CLASSES {
        let class: Vec<_> = (first..=last).filter(|c| letters.contains(c)).collect();
        if let [first, _, _, _, .., last] = class[..]
            && usize::from(last - first) < class.len()
        {
            spans.push(format!("{}-{}", char::from(first), char::from(last)));
            rest.retain(|letter| !class.contains(letter));
        }
    }
    // A dash that comes first cannot be taken for a span.
    rest.sort_by_key(|&letter| (letter != b'-', letter));
    (spans, rest.into_iter().map(char::from).collect())
}

pub fn alphabet(letters: &[u8]) -> String {
    let (mut parts, rest) = spans(letters);
    let (quote, rest): (String, String) = rest.chars().partition(|&letter| letter == '"');
    let quoted_parts = [rest, quote].into_iter().filter(|part| !part.is_empty());
    parts.extend(quoted_parts.map(|part| quoted(&part)));
    parts.join(" ")
}

/// After `grid h, w of`, several quoted texts are a cell each.
pub fn cells(letters: &[u8]) -> String {
    match spans(letters) {
        (spans, rest) if spans.is_empty() && rest.contains('"') => {
            choices(&rest.chars().map(String::from).collect::<Vec<_>>())
        }
        _ => alphabet(letters),
    }
}

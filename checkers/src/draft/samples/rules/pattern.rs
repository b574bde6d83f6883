//! Tokens made of parts, such as `12:30`, `a4` or `ABC123`.

use super::{Weight, letters};
use crate::draft::samples::layout::readings::span;
use crate::draft::samples::layout::sheet::integer;
use crate::draft::samples::write::spell;

const MAX_PARTS: usize = 7;

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// Numbers with commas between them.
    List {
        low: i128,
        high: i128,
        least: usize,
        most: usize,
    },
    Fixed(String),
    /// `width` is set when it is padded with zeros.
    Number {
        low: i128,
        high: i128,
        width: Option<usize>,
    },
    Letters {
        alphabet: Vec<u8>,
        least: usize,
        most: usize,
    },
}

/// Its runs of digits, of letters, and of other characters.
fn runs(token: &str) -> impl Iterator<Item = &str> {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let runs = token.as_bytes().chunk_by(move |a, b| class(a) == class(b));
    runs.filter_map(|run| str::from_utf8(run).ok())
}

impl Part {
    /// The narrowest part that each of the runs fits.
    fn of(runs: &[&str]) -> Option<Self> {
        let is_all = |test: fn(&u8) -> bool| runs.iter().all(|run| test(&run.as_bytes()[0]));
        let (least, most) = span(runs.iter().map(|run| run.len() as i128))?;
        let (least, most) = (least as usize, most as usize);
        let is_fixed = runs.iter().all(|run| *run == runs[0]) && !runs[0].contains('"');
        if is_all(u8::is_ascii_digit) && most <= 18 {
            let (low, high) = span(runs.iter().filter_map(|run| run.parse().ok()))?;
            let is_padded = runs.iter().any(|run| run.len() > 1 && run.starts_with('0'));
            let width = is_padded.then_some(most);
            return (!is_padded || least == most).then_some(Self::Number { low, high, width });
        }
        if is_fixed && (most > 1 || !is_all(u8::is_ascii_alphabetic)) {
            return Some(Self::Fixed(runs[0].into()));
        }
        let alphabet = letters(runs)
            .into_iter()
            .map(|(letter, _)| letter)
            .collect();
        let is_sign = most == 1 && is_all(u8::is_ascii_punctuation);
        (is_all(u8::is_ascii_alphabetic) || is_sign).then_some(Self::Letters {
            alphabet,
            least,
            most,
        })
    }

    fn fits(&self, run: &str) -> bool {
        match *self {
            Self::Fixed(ref text) => run == text,
            Self::List {
                low,
                high,
                least,
                most,
            } => {
                let is_inside = |item| integer(item).is_some_and(|n| (low..=high).contains(&n));
                (least..=most).contains(&run.split(',').count()) && run.split(',').all(is_inside)
            }
            Self::Number { low, high, width } => run.parse().is_ok_and(|value: i128| {
                (low..=high).contains(&value) && run == format!("{value:00$}", width.unwrap_or(1))
            }),
            Self::Letters {
                ref alphabet,
                least,
                most,
            } => (least..=most).contains(&run.len()) && run.bytes().all(|c| alphabet.contains(&c)),
        }
    }

    /// Numbers from 1, words of any letters, and single letters between those seen.
    pub fn wider(&self) -> Self {
        let mut wider = self.clone();
        match &mut wider {
            Self::Fixed(_) => {}
            Self::List { least, .. } => *least = 1,
            Self::Number { low, high, .. } if high.to_string().len() <= 3 => *low = 1.min(*low),
            Self::Number { .. } => {}
            Self::Letters { alphabet, most, .. } => {
                let seen = alphabet[0]..=alphabet[alphabet.len() - 1];
                *alphabet = spell::whole_classes(alphabet);
                alphabet.retain(|letter| seen.contains(letter) || *most > 1);
            }
        }
        wider
    }

    pub fn spell(&self, name: &str) -> String {
        match self {
            Self::Fixed(text) => spell::quoted(text),
            Self::List {
                low,
                high,
                least,
                most,
            } => {
                let values = spell::range(spell::number(*low, 0), spell::number(*high, 0));
                format!("{name}[{least}..{most}]: {values} joined \",\"")
            }
            Self::Number { low, high, width } => {
                let width = width.map(|width| format!(" width {width}"));
                format!(
                    "{name}: {}{}",
                    spell::range(low, high),
                    width.unwrap_or_default()
                )
            }
            Self::Letters {
                alphabet, most: 1, ..
            } => {
                format!("{name}: char {}", spell::alphabet(alphabet))
            }
            Self::Letters {
                alphabet,
                least,
                most,
            } => {
                let (alphabet, length) = (spell::alphabet(alphabet), spell::range(least, most));
                format!("{name}: string {alphabet} {length}")
            }
        }
    }
}

pub fn fits(parts: &[Part], token: &str) -> bool {
    let pieces: Vec<_> = match parts.iter().any(|part| matches!(part, Part::List { .. })) {
        true => list_pieces(token),
        false => runs(token).take(MAX_PARTS + 1).collect(),
    };
    pieces.len() == parts.len() && parts.iter().zip(pieces).all(|(part, run)| part.fits(run))
}

/// The token, or its two brackets and what is between them.
fn list_pieces(token: &str) -> Vec<&str> {
    match token.as_bytes() {
        [b'[', .., b']'] | [b'(', .., b')'] | [b'{', .., b'}'] => {
            let last = token.len() - 1;
            vec![&token[..1], &token[1..last], &token[last..]]
        }
        _ => vec![token],
    }
}

/// Tokens such as `[3,1,2]` that differ in their number of items.
fn find_list(tokens: &[&str]) -> Option<Vec<Part>> {
    let items = |token: &&str| -> Option<Vec<i128>> {
        let pieces = list_pieces(token);
        pieces[pieces.len() / 2].split(',').map(integer).collect()
    };
    let lists: Vec<_> = tokens.iter().map(items).collect::<Option<_>>()?;
    let (least, most) = span(lists.iter().map(|list| list.len() as i128))?;
    let (low, high) = span(lists.into_iter().flatten())?;
    let (least, most) = (least as usize, most as usize);
    let mut parts: Vec<_> = list_pieces(tokens[0])
        .into_iter()
        .map(|piece| Part::Fixed(piece.into()))
        .collect();
    let middle = parts.len() / 2;
    parts[middle] = Part::List {
        low,
        high,
        least,
        most,
    };
    (least < most && tokens.iter().all(|token| fits(&parts, token))).then_some(parts)
}

/// The parts that all tokens have, with the odds that this is no accident.
pub fn find(tokens: &[&str]) -> Option<(Vec<Part>, Weight)> {
    if let Some(parts) = find_list(tokens) {
        return Some((parts, Weight::INFINITY));
    }
    let count = runs(tokens.first()?).take(MAX_PARTS + 1).count();
    if !(2..=MAX_PARTS).contains(&count) || tokens.iter().any(|token| runs(token).count() != count)
    {
        return None;
    }
    let part = |position| {
        let runs = tokens.iter().filter_map(|token| runs(token).nth(position));
        Part::of(&runs.collect::<Vec<_>>())
    };
    let parts: Vec<_> = (0..count).map(part).collect::<Option<_>>()?;
    let has_number = parts.iter().any(|part| matches!(part, Part::Number { .. }));
    let weight = tokens.len() as Weight * 2.0 - if has_number { 1.0 } else { 6.0 };
    (weight > 0.0).then_some((parts, weight))
}

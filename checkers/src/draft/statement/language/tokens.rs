//! Splits the plain notation into words, names, numbers and signs.
//!
//! Pasted text has nothing around its formulas and has lost its scripts, so names are told from
//! words by their look and their neighbours, and `ai` and `105` become `a_i` and `10^5` again.

use std::collections::HashSet;

use super::notation::{FORMULA, LITERAL};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Class {
    Word(String),
    Name(String),
    Number(String),
    Literal(String),
    Sign(char),
}

#[derive(Debug, Clone)]
pub struct Token {
    pub class: Class,
    /// In bytes.
    pub start: usize,
    /// Whether a space or the edge of a formula comes before it.
    pub is_spaced: bool,
    /// Whether no space comes before it, as for the `th` of `$i$-th`.
    pub is_touching: bool,
    /// Tokens of one formula, or of one stretch of words, have the same number. Formulas are odd.
    pub stretch: usize,
}

impl Token {
    pub fn is(&self, signs: &str) -> bool {
        matches!(self.class, Class::Sign(sign) if signs.contains(sign))
    }

    pub fn is_in_formula(&self) -> bool {
        self.stretch % 2 == 1
    }
}

/// Words that stay words inside a formula.
const JOINING_WORDS: [&str; 13] = [
    "then", "and", "or", "if", "for", "all", "is", "even", "odd", "th", "where", "image", "the",
];
/// After these, `a` is a name and not the article.
const AFTER_A_NAME: [&str; 14] = [
    "and",
    "or",
    "is",
    "are",
    "of",
    "to",
    "has",
    "consists",
    "contains",
    "lines",
    "integers",
    "và",
    "là",
    "consisting",
];
const SHORT_WORDS: [&str; 12] = [
    "an", "as", "at", "be", "by", "if", "in", "is", "of", "on", "or", "to",
];
const RELATIONS: &str = "≤≥<>=≠∈";

/// `is_flat` says that the text has lost its scripts.
pub fn split(text: &str, is_flat: bool) -> Vec<Token> {
    let raw = raw_tokens(text);
    // `1 <= sx <= 9` shows that `sx` is a name wherever it stands.
    let beside_relations = raw
        .windows(2)
        .filter(|pair| pair.iter().any(|token| token.is(RELATIONS)));
    let compared: HashSet<_> = beside_relations
        .flatten()
        .filter_map(|token| match &token.class {
            Class::Word(word)
                if word.len() == 2
                    && word.is_ascii()
                    && !word.ends_with(['i', 'j'])
                    && !SHORT_WORDS.contains(&&**word) =>
            {
                Some(word)
            }
            _ => None,
        })
        .collect();
    let mut tokens: Vec<Token> = Vec::new();
    for (at, token) in raw.iter().enumerate() {
        let classes = match &token.class {
            Class::Word(word) => match &word_classes(word, token, &tokens, &raw[at + 1..])[..] {
                [Class::Word(_)] if compared.contains(word) => vec![Class::Name(word.clone())],
                classes => classes.to_vec(),
            },
            Class::Number(digits) if is_flat && is_lost_power(digits, &tokens) => {
                let number = |digits: &str| Class::Number(digits.into());
                vec![number("10"), Class::Sign('^'), number(&digits[2..])]
            }
            class => vec![class.clone()],
        };
        tokens.extend(classes.into_iter().enumerate().map(|(part, class)| Token {
            class,
            is_spaced: token.is_spaced && part == 0,
            ..*token
        }));
    }
    tokens
}

fn raw_tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut start, mut stretch, mut is_spaced) = (0, 0, true);
    while let Some(sign) = text[start..].chars().next() {
        let rest = &text[start..];
        let run = |is_part: fn(char) -> bool| rest.len() - rest.trim_start_matches(is_part).len();
        let is_script = tokens.last().is_some_and(|last| last.is("_^"));
        let (class, length) = match sign {
            _ if sign == FORMULA || sign.is_whitespace() => {
                stretch += usize::from(sign == FORMULA);
                (start, is_spaced) = (start + sign.len_utf8(), true);
                continue;
            }
            LITERAL => {
                let inside = rest[1..].split(LITERAL).next().unwrap_or_default();
                (Class::Literal(inside.into()), inside.len() + 2)
            }
            '0'..='9' => number(rest, is_script),
            '.' if rest.starts_with("..") && (!is_spaced || rest.len() > 2) => {
                (Class::Sign('…'), run(|sign| sign == '.').min(3))
            }
            '-' if rest.starts_with("--") => (Class::Sign('—'), run(|sign| sign == '-')),
            // `A_iB_i` is two names.
            _ if sign.is_ascii_alphabetic()
                && is_script
                && rest[1..].starts_with(|next: char| !"jk".contains(next)) =>
            {
                (Class::Word(sign.into()), 1)
            }
            _ if sign.is_alphabetic() => {
                let length = run(char::is_alphabetic);
                (Class::Word(rest[..length].into()), length)
            }
            _ => (Class::Sign(sign), sign.len_utf8()),
        };
        tokens.push(Token {
            class,
            start,
            is_spaced,
            is_touching: text[..start]
                .trim_end_matches(FORMULA)
                .ends_with(|last: char| !last.is_whitespace()),
            stretch,
        });
        // The marks of a formula that a number ran over still count.
        let end = text.len().min(start + length);
        stretch += text[start..end].matches(FORMULA).count();
        (start, is_spaced) = (end, false);
    }
    tokens
}

/// Reads `200 000`, `1,000,000`, `0.5`, `2e5` and `2.10^5`, and gives the length read.
fn number(text: &str, is_script: bool) -> (Class, usize) {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(text);
    let mut number = text[..end].to_owned();
    while !is_script && let Some(group) = next_group(&text[end..]) {
        number.push_str(&text[end + group - 3..end + group]);
        end += group;
    }
    let tail = text.get(end + 1..).unwrap_or_default();
    let is_decimal = text[end..].starts_with('.') && !tail.starts_with("10^");
    if !is_script && digits(tail) > 0 && (is_decimal || text[end..].starts_with('e')) {
        number.push_str(&text[end..end + 1 + digits(tail)]);
        end += 1 + digits(tail);
    }
    (Class::Number(number), end)
}

/// The length of a separator of thousands and its three digits.
fn next_group(text: &str) -> Option<usize> {
    let group = match text.strip_prefix([',', '.']) {
        Some(group) if group.starts_with("000") => group,
        _ => text
            .strip_prefix("{,}")
            .unwrap_or_else(|| text.trim_start_matches([' ', FORMULA])),
    };
    let is_group = group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    (is_group && group.len() < text.len()).then(|| text.len() - group.len() + 3)
}

fn is_lost_power(digits: &str, before: &[Token]) -> bool {
    let power = digits
        .strip_prefix("10")
        .filter(|power| !power.starts_with('0'));
    let is_bound = |last: &Token| !last.is("=") && last.class != Class::Word("modulo".into());
    power.is_some_and(|power| matches!(power.parse(), Ok(3..=18)))
        && before.last().is_none_or(is_bound)
}

fn word_classes(word: &str, token: &Token, before: &[Token], after: &[Token]) -> Vec<Class> {
    let name = |text: &str| Class::Name(text.into());
    let next = after.first();
    let glued = next.filter(|next| !next.is_spaced);
    let is_stem = |last: &Token| {
        last.is("'")
            || (word == "s"
                && !token.is_in_formula()
                && (last.is_in_formula() || matches!(last.class, Class::Literal(_))))
    };
    let is_ending = token.is_touching && before.last().is_some_and(is_stem);
    if !word.is_ascii() || is_ending {
        return vec![Class::Word(word.into())];
    }
    if let Some(Class::Number(_)) = glued.map(|next| &next.class)
        && word.len() <= 2
        && !before.last().is_some_and(|last| last.is("_^"))
    {
        return vec![name(word), Class::Sign('_')];
    }
    if token.is_in_formula() {
        return match JOINING_WORDS.contains(&word) {
            true => vec![Class::Word(word.into())],
            false => vec![name(word)],
        };
    }
    let (base, script) = word.split_at(1);
    let mut earlier = before.iter().rev().filter(|token| !token.is(",<≤+"));
    let ends_list = earlier.next().is_some_and(|last| last.is("…")) && script.len() == 1;
    let is_scripted = glued.is_some_and(|next| next.is("_[")) || word == "hi";
    if (ends_list || ["i", "j", "ij"].contains(&script)) && !is_scripted {
        return vec![name(base), Class::Sign('_'), name(script)];
    }
    let is_compared = |token: &Token| token.is(RELATIONS);
    let is_name = match next.map(|next| &next.class) {
        _ if SHORT_WORDS.contains(&word) => false,
        _ if before.last().is_some_and(is_compared) || next.is_some_and(is_compared) => true,
        _ if before.last().is_some_and(|last| last.is("_^")) || is_scripted => true,
        _ if !word.eq_ignore_ascii_case("a") => word.len() == 1,
        Some(Class::Word(next)) => {
            AFTER_A_NAME.contains(&next.as_str())
                || (word == "A" && !before.is_empty())
                || is_lone(after)
        }
        Some(Class::Sign(_)) | None => true,
        Some(_) => false,
    };
    match is_name || ["min", "max", "gcd"].contains(&word) {
        true => vec![name(word)],
        false => vec![Class::Word(word.into())],
    }
}

/// Whether only single letters follow, as in the line `a b c`.
fn is_lone(after: &[Token]) -> bool {
    let is_long = |token: &Token| matches!(&token.class, Class::Word(word) if word.len() > 1);
    !after.iter().take(3).any(is_long)
}

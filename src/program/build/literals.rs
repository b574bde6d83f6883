//! The constants that a source mentions: where its author put thresholds, sizes and sentinels.

use super::Listing;
use super::tokens::{Token, scan};

/// A longer string is a message or a format, not something that an input holds.
const LONGEST_WORD: usize = 120;

#[derive(Debug, Default, PartialEq)]
pub struct Literals {
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
    /// Whether it names a source of chance, so that one run says little of the next.
    pub mentions_chance: bool,
}

impl Listing {
    /// `1 << 20` and `10**9 + 7` count both as their parts and as their values.
    pub fn literals(&self) -> Literals {
        let tokens = scan(&self.text, self.family);
        let mut literals = Literals::default();
        for (at, token) in tokens.iter().enumerate() {
            match (token, &tokens[at + 1..]) {
                (Token::Word(word), rest) => {
                    literals.mentions_chance |= is_chance(word);
                    if let Some(first) = number(word) {
                        literals.numbers.extend(values(first, rest));
                    }
                }
                (Token::Text(text), _) if (1..=LONGEST_WORD).contains(&text.len()) => {
                    // It may be a list to split.
                    let parts = text
                        .split([' ', ','])
                        .filter(|it| !it.is_empty() && it != text);
                    literals.words.push(text.clone());
                    literals.words.extend(parts.map(String::from));
                }
                (Token::Mark('\''), [Token::Word(letter), Token::Mark('\''), ..]) => {
                    literals.words.push(letter.clone());
                }
                (Token::Mark('\''), [Token::Mark(sign), Token::Mark('\''), ..]) => {
                    literals.words.push(sign.to_string());
                }
                _ => {}
            }
        }
        literals
    }
}

fn is_chance(word: &str) -> bool {
    let word = word.to_lowercase();
    ["rand", "srand", "mt19937", "shuffle", "chrono", "clock"]
        .iter()
        .any(|start| word.starts_with(start))
        || word.contains("random")
}

/// Each value on the way along `first * 2 + 1`, from left to right.
fn values(first: i128, mut rest: &[Token]) -> Vec<i128> {
    use Token::{Mark, Word};
    let mut values = vec![first];
    loop {
        let (operation, word, after): (fn(i128, i128) -> Option<i128>, _, _) = match rest {
            [Mark('<'), Mark('<'), Word(word), after @ ..] => {
                (|a, b| a.checked_mul(power(2, b)?), word, after)
            }
            [Mark('*'), Mark('*'), Word(word), after @ ..] => (power, word, after),
            [Mark('*'), Word(word), after @ ..] => (i128::checked_mul, word, after),
            [Mark('+'), Word(word), after @ ..] => (i128::checked_add, word, after),
            [Mark('-'), Word(word), after @ ..] => (i128::checked_sub, word, after),
            _ => return values,
        };
        match number(word).and_then(|next| operation(*values.last()?, next)) {
            Some(value) => values.push(value),
            None => return values,
        }
        rest = after;
    }
}

fn power(base: i128, exponent: i128) -> Option<i128> {
    base.checked_pow(exponent.try_into().ok()?)
}

fn number(word: &str) -> Option<i128> {
    word.starts_with(|it: char| it.is_ascii_digit())
        .then_some(())?;
    let word = word.replace('_', "").to_lowercase();
    let word = word.trim_end_matches(['l', 'u', 'n']);
    if let Some(digits) = word.strip_prefix("0x") {
        return i128::from_str_radix(digits, 16).ok();
    }
    let (digits, exponent) = word.split_once('e').unwrap_or((word, "0"));
    let digits: i128 = digits.parse().ok()?;
    digits.checked_mul(power(10, exponent.parse().ok()?)?)
}

#[cfg(test)]
mod tests {
    use super::super::Family;
    use super::*;

    fn literals(text: &str, family: Family) -> Literals {
        let listing = Listing {
            name: String::new(),
            compiled_as: String::new(),
            family,
            text: text.into(),
        };
        listing.literals()
    }

    #[test]
    fn constants_are_worked_out_and_comments_are_not_read() {
        let cpp = "long a = 1LL << 49, b = 1e9+7, x2 = 0x3f; // 55 random\nif (c == '#' || s == \"ab,c\")";
        let found = literals(cpp, Family::Cpp);
        let numbers = [1, 1 << 49, 49, 1_000_000_000, 1_000_000_007, 7, 63];
        assert_eq!(found.numbers, numbers);
        assert_eq!(found.words, ["#", "ab,c", "ab", "c"]);
        assert!(!found.mentions_chance);
        let found = literals("import random\nM = 10**18 + 9**99", Family::Python);
        assert!(found.numbers.contains(&10i128.pow(18)) && found.mentions_chance);
    }
}

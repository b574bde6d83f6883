//! The forms of strings.

use crate::spec::{Form, Text};

impl Text {
    /// The position of the first character that breaks the form, and the rule.
    pub(super) fn flaw(&self, characters: &[u8]) -> Option<(usize, &'static str)> {
        match self.form {
            Form::Plain => None,
            Form::Digits => (characters.first() == Some(&b'0')).then_some((0, "starts with 0")),
            Form::Unique => (1..characters.len())
                .find(|&at| characters[..at].contains(&characters[at]))
                .map(|at| (at, "repeats a character")),
            Form::Brackets => self.imbalance(characters).map(|at| (at, "is not balanced")),
        }
    }

    fn imbalance(&self, characters: &[u8]) -> Option<usize> {
        let mut awaited = Vec::new();
        for (at, &character) in characters.iter().enumerate() {
            match self.alphabet.chunks(2).find(|pair| pair[0] == character) {
                Some(pair) => awaited.push(pair[1]),
                None if awaited.pop() == Some(character) => {}
                None => return Some(at),
            }
        }
        (!awaited.is_empty()).then_some(characters.len())
    }
}

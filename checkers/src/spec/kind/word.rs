//! One token of a list.

use crate::spec::VariableId;
use crate::spec::parse::{Parsed, Parser};
use crate::spec::read::{Read, Reader, quote};
use crate::spec::standalone::quoted;

impl Parser {
    pub fn characters(&mut self) -> Parsed<Vec<String>> {
        let alphabet = self.alphabet(false)?.into_iter();
        Ok(alphabet.map(|byte| char::from(byte).into()).collect())
    }

    /// Quoted tokens.
    pub fn words(&mut self) -> Parsed<Vec<String>> {
        let mut words = Vec::new();
        loop {
            let place = self.cursor.place();
            let Some(word) = self.cursor.eat_quoted() else {
                break;
            };
            if word.is_empty() || word.contains(char::is_whitespace) || words.contains(&word) {
                return Err(place
                    .error("each choice is a different token, with no space in it")
                    .with_help("for several tokens, write `one of { ... }`"));
            }
            words.push(word);
            self.cursor.eat("|");
        }
        if words.is_empty() {
            let help = "put each choice in quotes, as in `\"L\" \"R\"`";
            return Err(self.cursor.expected("a quoted token", help));
        }
        Ok(words)
    }
}

impl Reader<'_> {
    pub fn word(&self, id: VariableId, words: &[String], token: &str) -> Read<i128> {
        match words.iter().position(|word| word == token) {
            Some(position) => Ok(position as i128),
            None => {
                let choices = words.join(" ");
                self.broken(id, format!("is {}, not one of {choices}", quote(token)))
            }
        }
    }
}

/// C++ that reads one of the words: from `source`, or from the start of a longer token.
pub fn code(words: &[String], source: &str, is_glued: bool) -> String {
    let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
    let words = format!("{{{}}}", words.join(", "));
    match is_glued {
        true => format!("word(longest_of({words}), {words})"),
        false => format!("word({source}, {words})"),
    }
}

//! Working out the strings that an expression may stand for, from literals and constants.

use std::collections::HashMap;

use crate::program::build::tokens::Token;

/// Words that pass a name along unchanged.
const TRANSPARENT: &str = "new std string String str c_str data to_string to_owned as_str from \
    File Path Paths get of FileWriter BufferedWriter FileOutputStream format f r L";

const MOST_VALUES: usize = 4;
const DEEPEST: usize = 4;
const LONGEST_EXPRESSION: usize = 64;

pub(super) struct Values<'a> {
    /// For each name, the tokens from the start of each thing that it is set to.
    definitions: HashMap<&'a str, Vec<&'a [Token]>>,
}

impl<'a> Values<'a> {
    pub fn new(tokens: &'a [Token]) -> Values<'a> {
        use Token::{Mark, Text, Word};
        let mut definitions: HashMap<&str, Vec<&[Token]>> = HashMap::new();
        let mut parameters = HashMap::new();
        let mut calls = Vec::new();
        for at in 0..tokens.len() {
            let follows = |word: &str| at > 0 && tokens[at - 1].is(word);
            let [Word(name), rest @ ..] = &tokens[at..] else {
                continue;
            };
            let value = match rest {
                [Mark('('), Text(_), ..] => {
                    calls.push((name, &rest[1..]));
                    continue;
                }
                [Mark('('), list @ ..] => {
                    let is_header = [
                        "define",
                        "void",
                        "def",
                        "procedure",
                        "fn",
                        "fun",
                        "func",
                        "function",
                    ]
                    .into_iter()
                    .any(follows);
                    parameters.extend(
                        first_parameter(list)
                            .filter(|_| is_header)
                            .map(|parameter| (name, parameter)),
                    );
                    continue;
                }
                [Mark('='), Mark('='), ..] => continue,
                [Mark('='), value @ ..]
                | [Mark(':'), Mark('='), value @ ..]
                | [Mark('['), Mark(']'), Mark('='), value @ ..]
                | [Mark('['), Word(_), Mark(']'), Mark('='), value @ ..]
                | [Mark(':'), Word(_), Mark('='), value @ ..]
                | [Mark(':'), Mark('&'), Word(_), Mark('='), value @ ..] => value,
                value if follows("define") => value,
                _ => continue,
            };
            definitions.entry(name).or_default().push(value);
        }
        // USACO's `setIO("name")` passes the name through a function.
        for (function, argument) in calls {
            if let Some(parameter) = parameters.get(function) {
                definitions
                    .entry(parameter)
                    .or_default()
                    .insert(0, argument);
            }
        }
        Values { definitions }
    }

    /// What the expression at the start of `tokens` may be. Empty if that is not known.
    pub fn of(&self, tokens: &[Token]) -> Vec<String> {
        self.evaluate(tokens, DEEPEST)
    }

    fn evaluate(&self, tokens: &[Token], depth: usize) -> Vec<String> {
        let mut values = vec![String::new()];
        for token in expression(tokens) {
            let parts = match token {
                Token::Text(text) => self.interpolate(text, depth),
                Token::Mark('+' | '(' | ')' | '.' | ':' | '&' | '%') => continue,
                Token::Word(word) => match self.named(word, depth) {
                    parts
                        if parts.is_empty()
                            && TRANSPARENT.split(' ').any(|known| known == word) =>
                    {
                        continue;
                    }
                    parts => parts,
                },
                Token::Mark(_) => Vec::new(),
            };
            values = values
                .iter()
                .flat_map(|value| parts.iter().map(|part| join(value, part)))
                .take(MOST_VALUES)
                .collect();
        }
        values.retain(|value| !value.is_empty());
        values
    }

    fn named(&self, name: &str, depth: usize) -> Vec<String> {
        let definitions = self
            .definitions
            .get(name)
            .filter(|_| depth > 0)
            .into_iter()
            .flatten();
        let values = definitions
            .take(MOST_VALUES)
            .flat_map(|value| self.evaluate(value, depth - 1));
        values.take(MOST_VALUES).collect()
    }

    /// Fills in one `{name}` or `${name}`.
    fn interpolate(&self, text: &str, depth: usize) -> Vec<String> {
        let hole = text
            .split_once('{')
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        match hole {
            Some((before, (name, after))) if !name.is_empty() => {
                let fill =
                    |value: String| format!("{}{value}{after}", before.trim_end_matches('$'));
                self.named(name, depth).into_iter().map(fill).collect()
            }
            _ => vec![text.to_owned()],
        }
    }
}

/// Appends `part`, or puts it in the hole of a format string.
fn join(value: &str, part: &str) -> String {
    match ["%s", "{}"].into_iter().find(|hole| value.contains(hole)) {
        Some(hole) => value.replacen(hole, part, 1),
        None => format!("{value}{part}"),
    }
}

/// The tokens up to the end of the first argument or statement.
pub(super) fn expression(tokens: &[Token]) -> &[Token] {
    let tokens = &tokens[..tokens.len().min(LONGEST_EXPRESSION)];
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        match token {
            Token::Mark('(') => depth += 1,
            Token::Mark(')') => depth -= 1,
            _ => {}
        }
        depth < 0 || (depth == 0 && matches!(token, Token::Mark(',' | ';' | '\n')))
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

/// The name in `const string &name = ""`, `name: str` and the like.
fn first_parameter(list: &[Token]) -> Option<&str> {
    let declaration = expression(list);
    let is_qualified = |at: usize| {
        declaration.get(at + 1) == Some(&Token::Mark(':'))
            || declaration[at - 1] == Token::Mark(':')
    };
    let end = (1..declaration.len()).find(|&at| match declaration[at] {
        Token::Mark(':') => !is_qualified(at),
        ref token => *token == Token::Mark('='),
    });
    declaration[..end.unwrap_or(declaration.len())]
        .iter()
        .rev()
        .find_map(Token::word)
}

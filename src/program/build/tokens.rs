//! A rough reading of source code in any language: enough to tell code from comments and strings.

use super::language::Family;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    /// A name, a keyword or a number.
    Word(String),
    /// The value of a string literal.
    Text(String),
    /// Any other visible character, or a line end.
    Mark(char),
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        match self {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn is(&self, word: &str) -> bool {
        self.word() == Some(word)
    }
}

/// Pascal's words come in lower case, and its directives in the form of C's.
pub(super) fn scan(text: &str, family: Family) -> Vec<Token> {
    let (comments, quotes): (&[(&str, &str)], &[&str]) = match family {
        Family::Python | Family::Python2 => (&[("#", "\n")], &["\"\"\"", "'''", "\"", "'"]),
        Family::Pascal => (&[("//", "\n"), ("{", "}"), ("(*", "*)")], &["'"]),
        Family::Javascript => (&[("//", "\n"), ("/*", "*/")], &["\"", "'", "`"]),
        _ => (&[("//", "\n"), ("/*", "*/")], &["\"", "`"]),
    };
    let is_pascal = family == Family::Pascal;
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = comments.iter().find(|(open, _)| rest.starts_with(open)) {
            let (comment, after) = rest[open.len()..].split_once(close).unwrap_or_default();
            if let Some(directive) = comment.strip_prefix('$').filter(|_| is_pascal) {
                tokens.extend([Token::Mark('\n'), Token::Mark('#')]);
                tokens.extend(
                    directive
                        .split_whitespace()
                        .map(|word| Token::Word(word.to_lowercase())),
                );
            }
            tokens.extend((*close == "\n" || is_pascal).then_some(Token::Mark('\n')));
            rest = after;
        } else if let Some(quote) = quotes.iter().find(|quote| rest.starts_with(**quote)) {
            rest = &rest[quote.len()..];
            tokens.push(Token::Text(literal(&mut rest, quote, !is_pascal)));
        } else if let Some(after) = ["'\"'", "'\\\"'", "'{'", "'}'", "'`'", "\\\n"]
            .iter()
            .find_map(|skipped| rest.strip_prefix(skipped))
        {
            rest = after;
        } else if is_in_word(first) {
            let (word, after) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
            tokens.push(Token::Word(if is_pascal {
                word.to_lowercase()
            } else {
                word.to_owned()
            }));
            rest = after;
        } else {
            tokens.extend((first == '\n' || !first.is_whitespace()).then_some(Token::Mark(first)));
            rest = &rest[first.len_utf8()..];
        }
    }
    tokens
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Reads up to the closing quote. An unclosed one-line literal ends with its line.
fn literal(rest: &mut &str, quote: &str, has_escapes: bool) -> String {
    let is_one_line = quote == "\"" || quote == "'";
    let mut value = String::new();
    let mut chars = rest.chars();
    loop {
        if let Some(after) = chars.as_str().strip_prefix(quote) {
            *rest = after;
            return value;
        }
        *rest = chars.as_str();
        match chars.next() {
            Some('\\') if has_escapes => {
                value.extend(chars.next().map(|c| if c == 'n' { '\n' } else { c }))
            }
            Some(c) if c != '\n' || !is_one_line => value.push(c),
            _ => return value,
        }
    }
}

/// Drops what the preprocessor is sure to drop, given the macros in `defined`.
pub(super) fn without_dead_branches(tokens: &[Token], mut defined: Vec<String>) -> Vec<Token> {
    // For each open conditional: whether this branch is taken, and whether an earlier one surely was.
    let mut branches: Vec<(Option<bool>, bool)> = Vec::new();
    let mut live = Vec::new();
    for line in tokens.split_inclusive(|token| *token == Token::Mark('\n')) {
        let is_live = branches.iter().all(|(taken, _)| *taken != Some(false));
        let (directive, rest) = match line {
            [Token::Mark('#'), Token::Word(directive), rest @ ..] => (directive.as_str(), rest),
            _ => ("", line),
        };
        match directive {
            "if" | "ifdef" => branches.push((holds(rest, &defined), false)),
            "ifndef" => branches.push((holds(rest, &defined).map(|holds| !holds), false)),
            "else" | "elif" => {
                if let Some((taken, was_taken)) = branches.last_mut() {
                    *was_taken |= *taken == Some(true);
                    *taken = if *was_taken {
                        Some(false)
                    } else {
                        holds(rest, &defined)
                    };
                }
            }
            "endif" => drop(branches.pop()),
            _ if is_live => {
                if directive == "define" {
                    defined.extend(rest.first().and_then(Token::word).map(str::to_owned));
                }
                live.extend_from_slice(line);
            }
            _ => {}
        }
    }
    live
}

/// The value of a condition that tests one macro; `None` for any other.
fn holds(condition: &[Token], defined: &[String]) -> Option<bool> {
    let words: Vec<&str> = condition
        .iter()
        .filter_map(Token::word)
        .filter(|word| *word != "defined")
        .collect();
    let [name] = words[..] else {
        return None;
    };
    // The compiler's own macros begin with two underscores.
    if name.starts_with("__") {
        return None;
    }
    let is_set = name == "1" || defined.iter().any(|known| known.eq_ignore_ascii_case(name));
    Some(is_set != condition.contains(&Token::Mark('!')))
}

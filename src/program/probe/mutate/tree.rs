//! C and C++ as a tree of tokens and brackets, each with its place in the text.

use std::ops::Range;

/// Longer ones first.
const MARKS: [&str; 23] = [
    "<<=", ">>=", "<=>", "...", "->", "::", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
    "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
];

/// Deeper brackets are left as they are, so that no source can exhaust the stack.
const DEEPEST: usize = 100;

/// No list of template arguments has more tokens.
const LONGEST_ARGUMENTS: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character.
    Literal,
    Mark,
    /// With its opening bracket, which is `<` for a template's arguments.
    Group(char),
}

#[derive(Debug, Clone)]
pub struct Item<'a> {
    pub kind: Kind,
    /// Of a group, the opening bracket.
    pub text: &'a str,
    pub span: Range<usize>,
    pub inner: Vec<Item<'a>>,
}

impl Item<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text && !matches!(self.kind, Kind::Group(_))
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn opens(&self, bracket: char) -> bool {
        self.kind == Kind::Group(bracket)
    }
}

/// Comments and directives are left out, and brackets that do not match are forgiven.
pub fn parse(source: &str) -> Vec<Item<'_>> {
    let tokens = tokens(source);
    let mut open: Vec<Item> = Vec::new();
    let mut items = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let in_template = open.last().is_some_and(|group| group.opens('<'));
        let closings = match token.text {
            ")" | "]" | "}" => 1,
            ">" | ">>" if in_template => token.text.len(),
            _ => 0,
        };
        let starts_template = || {
            token.is("<")
                && at > 0
                && tokens[at - 1].kind == Kind::Word
                && closes(&tokens[at..], in_template)
        };
        if token.is_any(&["(", "[", "{"]) || starts_template() {
            if open.len() == DEEPEST {
                return Vec::new();
            }
            open.push(Item {
                kind: Kind::Group(char::from(token.text.as_bytes()[0])),
                inner: std::mem::take(&mut items),
                ..token.clone()
            });
        } else if closings == 0 {
            items.push(token.clone());
        }
        for _ in 0..closings {
            // While a group is open, it holds the items that came before it.
            let Some(mut group) = open.pop() else { break };
            std::mem::swap(&mut group.inner, &mut items);
            group.span.end = token.span.end;
            items.push(group);
        }
    }
    open.into_iter().next().map_or(items, |group| group.inner)
}

/// Whether the `<` that these tokens start with has a `>`, and between them only what types hold.
fn closes(tokens: &[Item], in_template: bool) -> bool {
    let (mut angles, mut rounds) = (0, 0);
    for token in tokens.iter().take(LONGEST_ARGUMENTS) {
        match token.text {
            "<" => angles += 1,
            ">" | ">>" => angles -= token.text.len() as i32,
            "(" | "[" => rounds += 1,
            ")" | "]" => rounds -= 1,
            "::" | "," | "*" | "&" | "+" | "-" | "..." => {}
            "and" | "or" => return false,
            _ if token.kind == Kind::Mark => return false,
            _ => {}
        }
        if angles <= 0 || rounds < 0 {
            // `>>` may end the list around it too.
            return (angles == 0 || in_template) && rounds == 0;
        }
    }
    false
}

fn tokens(source: &str) -> Vec<Item<'_>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < source.len() {
        let (kind, length) = first_token(&source[at..]);
        tokens.extend(kind.map(|kind| Item {
            kind,
            text: &source[at..at + length],
            span: at..at + length,
            inner: Vec::new(),
        }));
        at += length;
    }
    tokens
}

/// Its kind, unless it is to be skipped, and its length.
fn first_token(text: &str) -> (Option<Kind>, usize) {
    let through = |end: &str| {
        text[2..]
            .find(end)
            .map_or(text.len(), |at| at + 2 + end.len())
    };
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let run = |holds: &dyn Fn(char) -> bool| text.find(|c| !holds(c)).unwrap_or(text.len());
    match text.as_bytes() {
        [b'/', b'*', ..] => (None, through("*/")),
        [b'/', b'/', ..] | [b'#', ..] => (None, through_unescaped(text, '\n')),
        [b'R', b'"', ..] => {
            let tag = text[2..].split('(').next().unwrap_or_default();
            (Some(Kind::Literal), through(&format!("){tag}\"")))
        }
        [quote @ (b'"' | b'\''), ..] => {
            let length = through_unescaped(text, char::from(*quote));
            (Some(Kind::Literal), length)
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number_length(text)),
        [b'^', b'=', ..] => (Some(Kind::Mark), 2),
        _ if text.starts_with(is_in_word) => (Some(Kind::Word), run(&is_in_word)),
        _ => match (
            text.chars().next(),
            MARKS.iter().find(|it| text.starts_with(**it)),
        ) {
            (_, Some(mark)) => (Some(Kind::Mark), mark.len()),
            (Some(first), None) if first.is_whitespace() || !first.is_ascii() || first == '\\' => {
                (None, first.len_utf8())
            }
            _ => (Some(Kind::Mark), 1),
        },
    }
}

/// The length up to and with the next `end` that no backslash hides.
fn through_unescaped(text: &str, end: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == end || character == '\n' {
            return at + 1;
        }
    }
    text.len()
}

fn number_length(text: &str) -> usize {
    let goes_on = |pair: &[u8]| {
        let is_exponent_sign = b"eE".contains(&pair[0]) && b"+-".contains(&pair[1]);
        pair[1].is_ascii_alphanumeric() || b".'".contains(&pair[1]) || is_exponent_sign
    };
    1 + text
        .as_bytes()
        .windows(2)
        .take_while(|it| goes_on(it))
        .count()
}

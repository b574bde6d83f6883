//! The words, numbers and signs of a spec, and a cursor over them.

use crate::InputError;
use crate::spec::Place;

const MAX_SPEC_BYTES: usize = 64 << 10;
pub const MAX_PLACES: u32 = 18;

/// Each spelling with the sign that it stands for, longer spellings first.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("<<", "<<"), (">>", ">>"), ("⊕", "xor"), ("∈", "in"), ("~", "~"),
    ("..=", ".."), ("...", ".."), ("..", ".."), ("…", ".."), ("<=", "<="), ("≤", "<="),
    (">=", ">="), ("≥", ">="), ("==", "=="), ("=", "=="), ("!=", "!="), ("≠", "!="),
    ("&&", "and"), ("||", "or"), ("**", "^"), ("^", "^"), ("*", "*"), ("×", "*"), ("·", "*"),
    ("⋅", "*"), ("-", "-"), ("−", "-"), ("+", "+"), ("/", "/"), ("%", "%"), ("<", "<"), (">", ">"),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("{", "{"), ("}", "}"), ("|", "|"),
    (",", ","), (":", ":"), (";", ";"), ("\n", ";"), ("&", "&"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Class {
    Name,
    /// The value times 10^places, and the places.
    Number(i128, u32),
    Quoted(String),
    Sign(&'static str),
    End,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub class: Class,
    pub text: String,
    pub place: Place,
    /// Whether a blank comes before it.
    pub spaced: bool,
}

impl Token {
    /// Whether it is this sign or word.
    pub fn is(&self, text: &str) -> bool {
        match self.class {
            Class::Sign(sign) => sign == text,
            Class::Name => self.text == text,
            _ => false,
        }
    }

    pub fn is_name(&self) -> bool {
        self.class == Class::Name
    }

    /// 1 for an opening bracket of any kind, -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        match self.class {
            Class::Sign("(" | "[" | "{") => 1,
            Class::Sign(")" | "]" | "}") => -1,
            _ => 0,
        }
    }

    pub fn ends_statement(&self) -> bool {
        self.is(";") || self.is("}") || self.class == Class::End
    }

    pub fn described(&self) -> String {
        match self.text.as_str() {
            "" => "the end".into(),
            "\n" => "the end of the line".into(),
            text => format!("`{text}`"),
        }
    }
}

/// The tokens of `source`, closed by [`Class::End`].
pub fn split(source: &str) -> Result<Vec<Token>, InputError> {
    if source.len() > MAX_SPEC_BYTES {
        return Err(InputError::new(1, 1, "a spec may be at most 64 KiB long")
            .with_help("check that this is the spec, not an input"));
    }
    let mut tokens = Vec::new();
    let mut place = Place::START;
    let mut rest = source.trim_start_matches('\u{feff}');
    let mut spaced = false;
    while let Some(first) = rest.chars().next() {
        let (class, length) = match first {
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            _ if first != '\n' && first.is_whitespace() => (None, first.len_utf8()),
            _ => next_token(rest, first, place).map(|(class, length)| (Some(class), length))?,
        };
        let text;
        (text, rest) = rest.split_at(length);
        let is_blank = class.is_none();
        tokens.extend(class.map(|class| Token {
            class,
            text: text.into(),
            place,
            spaced,
        }));
        spaced = is_blank;
        place.column += text.chars().count();
        if first == '\n' {
            (place.line, place.column) = (place.line + 1, 1);
        }
    }
    tokens.push(Token {
        class: Class::End,
        text: String::new(),
        place,
        spaced,
    });
    Ok(tokens)
}

fn next_token(rest: &str, first: char, place: Place) -> Result<(Class, usize), InputError> {
    if first.is_ascii_digit() {
        return number(rest).ok_or_else(|| {
            place
                .error("this number does not fit in 128 bits and 18 decimal places")
                .with_help("for a number of many digits, write `x: digits 1..1000`")
        });
    }
    if first.is_alphabetic() || first == '_' {
        let end = rest.find(|next: char| !next.is_alphanumeric() && next != '_');
        return Ok((Class::Name, end.unwrap_or(rest.len())));
    }
    if first == '"' || first == '\'' {
        return match rest[1..].find([first, '\n']) {
            Some(length) if rest[1 + length..].starts_with(first) => {
                Ok((Class::Quoted(rest[1..=length].into()), length + 2))
            }
            _ => Err(place
                .error("this quote is never closed")
                .with_help(format!("end the text with {first}"))),
        };
    }
    match SIGNS.iter().find(|(text, _)| rest.starts_with(text)) {
        Some((text, sign)) => Ok((Class::Sign(sign), text.len())),
        None => Err(place
            .error(format!("{first:?} has no meaning in a spec"))
            .with_help("write ranges as `1..9`, and put characters of the input in \"quotes\"")),
    }
}

/// Reads `200_000`, `2.5e5`, `0.50` or `1e-6`.
fn number(text: &str) -> Option<(Class, usize)> {
    let digits_end = |from: usize| {
        let is_digit = |byte: &u8| byte.is_ascii_digit() || *byte == b'_';
        from + text.bytes().skip(from).take_while(is_digit).count()
    };
    let digits_after = |at: usize, prefix: &str| {
        let after = text[at..].strip_prefix(prefix)?;
        after
            .starts_with(|next: char| next.is_ascii_digit())
            .then(|| digits_end(at + prefix.len()))
    };
    let whole_end = digits_end(0);
    let fraction_end = digits_after(whole_end, ".").unwrap_or(whole_end);
    let end = ["e", "E", "e+", "e-"]
        .iter()
        .find_map(|prefix| digits_after(fraction_end, prefix))
        .unwrap_or(fraction_end);
    let digits: i128 = text[..fraction_end].replace(['.', '_'], "").parse().ok()?;
    let fraction = text[whole_end..fraction_end].matches(char::is_numeric);
    let exponent: i16 = match &text[fraction_end..end] {
        "" => 0,
        exponent => exponent[1..].parse().ok()?,
    };
    let shift = i32::from(exponent) - fraction.count() as i32;
    let class = match shift.unsigned_abs() {
        zeros if shift >= 0 => Class::Number(digits.checked_mul(10i128.checked_pow(zeros)?)?, 0),
        places if places <= MAX_PLACES => Class::Number(digits, places),
        _ => return None,
    };
    Some((class, end))
}

pub fn wording(tokens: &[Token]) -> String {
    let spaced = tokens.iter().flat_map(|token| {
        let blank = if token.spaced { " " } else { "" };
        [blank, &token.text]
    });
    spaced.collect::<String>().trim().to_owned()
}

#[derive(Default)]
pub struct Cursor {
    tokens: Vec<Token>,
    pub position: usize,
}

impl Cursor {
    /// The last of `tokens` must be [`Class::End`].
    pub fn new(tokens: Vec<Token>) -> Self {
        Self {
            tokens,
            position: 0,
        }
    }

    pub fn rest(&self) -> &[Token] {
        &self.tokens[self.position..]
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> &Token {
        &self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    pub fn behind(&self, distance: usize) -> Option<&Token> {
        self.tokens.get(self.position.checked_sub(distance)?)
    }

    pub fn place(&self) -> Place {
        self.peek().place
    }

    pub fn take(&mut self) -> Token {
        let token = self.peek().clone();
        self.position += usize::from(token.class != Class::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.position += usize::from(found);
        found
    }

    pub fn eat_quoted(&mut self) -> Option<String> {
        let Class::Quoted(text) = self.peek().class.clone() else {
            return None;
        };
        self.position += 1;
        Some(text)
    }

    pub fn expect(&mut self, text: &str, help: &str) -> Result<(), InputError> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.expected(&format!("`{text}`"), help))
    }

    pub fn expected(&self, what: &str, help: &str) -> InputError {
        let found = self.peek().described();
        let message = format!("expected {what}, found {found}");
        self.place().error(message).with_help(help)
    }

    /// The text of the tokens taken since `start`.
    pub fn wording_since(&self, start: usize) -> String {
        wording(&self.tokens[start..self.position])
    }
}

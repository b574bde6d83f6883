//! What follows the colon of a field: the kind of value, then its modifiers.

use super::tokens::{Class, MAX_PLACES};
use super::{Parsed, Parser, unknown_word};
use crate::spec::*;

pub const KINDS: [&str; 12] = [
    "index", "index0", "range", "range0", "edge", "edge0", "parents", "parents0", "string", "char",
    "digits", "brackets",
];
#[rustfmt::skip]
const MODIFIERS: [&str; 15] = [
    "distinct", "sorted", "increasing", "nonincreasing", "decreasing", "even", "odd", "nonzero",
    "prime", "unique", "shuffled", "symmetric", "diagonal", "decimals", "where",
];

/// What all the names of a field share.
pub struct Description {
    pub kind: Kind,
    /// Whether it needs exactly two names.
    pub is_pair: bool,
    pub order: Order,
    /// `even`, `odd`, `nonzero` and `prime`.
    pub properties: Vec<(String, Place)>,
    pub table: TableRules,
}

impl Parser {
    pub(super) fn description(&mut self) -> Parsed<Description> {
        // A variable may be called `range` or `digits`.
        let keyword = match self.find(self.cursor.peek()) {
            Some(_) => None,
            None => KINDS.into_iter().find(|kind| self.cursor.eat(kind)),
        };
        let first = i128::from(!keyword.is_some_and(|keyword| keyword.ends_with('0')));
        let keyword = keyword.map(|keyword| keyword.trim_end_matches('0'));
        let kind = match keyword {
            Some("index" | "range") => self.positions(first, Role::Index)?,
            Some("edge") => self.edge(first)?,
            Some("parents") => self.positions(first, Role::Parent { shuffled: false })?,
            Some("string") => self.text(Form::Plain)?,
            Some("digits") => self.text(Form::Digits)?,
            Some("brackets") => self.text(Form::Brackets)?,
            Some(_) => Kind::Word(self.characters()?),
            None if self.cursor.peek().is("one") && self.cursor.ahead(1).is("of") => {
                self.cursor.position += 2;
                Kind::Word(self.words()?)
            }
            None if matches!(self.cursor.peek().class, Class::Quoted(_)) => {
                Kind::Word(self.words()?)
            }
            None => self.bounds()?,
        };
        let mut description = Description {
            kind,
            is_pair: matches!(keyword, Some("range" | "edge")),
            order: Order::default(),
            properties: Vec::new(),
            table: TableRules::default(),
        };
        if keyword == Some("range") {
            description.order.direction = Some(Direction::Rising);
        }
        while self.cursor.peek().is_name() && !self.cursor.peek().is("where") {
            self.modifier(&mut description)?;
        }
        Ok(description)
    }

    fn bounds(&mut self) -> Parsed<Kind> {
        let (start, place) = (self.cursor.position, self.cursor.place());
        let low = self.term()?;
        let high = match self.cursor.eat("..") {
            true => self.term()?,
            false => low.clone(),
        };
        let wording = self.cursor.wording_since(start);
        if low.expr == high.expr && wording.contains('-') && !wording.contains("..") {
            self.refuse_dash(&wording, place)?;
        }
        let mut places = low.places.max(high.places);
        if self.cursor.eat("decimals") {
            places = match self.cursor.peek().class {
                Class::Number(given, 0) if (places.into()..=MAX_PLACES.into()).contains(&given) => {
                    given as u32
                }
                _ => {
                    let what = format!("{places} to {MAX_PLACES} decimal places");
                    return Err(self.cursor.expected(&what, "write `0..100 decimals 2`"));
                }
            };
            self.cursor.take();
        }
        Ok(Kind::Number(Number {
            low: self.without_arrays(low.scaled_to(places), None, place)?,
            high: self.without_arrays(high.scaled_to(places), None, place)?,
            places,
            wording,
            reference: None,
        }))
    }

    /// `n: 1-100` is never meant as -99.
    fn refuse_dash(&self, wording: &str, place: Place) -> Parsed<()> {
        match wording.split_once('-') {
            Some((low, high)) if low.trim().parse::<u64>().is_ok() => Err(place
                .error(format!("`{wording}` is a subtraction, not a range"))
                .with_help(format!("write `{}..{}`", low.trim(), high.trim()))),
            _ => Ok(()),
        }
    }

    fn positions(&mut self, first: i128, role: Role) -> Parsed<Kind> {
        let start = self.cursor.position;
        let count = self.integer()?;
        let wording = self.cursor.wording_since(start);
        let wording = match first {
            0 => format!("0..{wording}-1"),
            _ => format!("1..{wording}"),
        };
        Ok(reference(Reference { count, first, role }, wording))
    }

    fn edge(&mut self, first: i128) -> Parsed<Kind> {
        let Some(count) = self.vertices.take() else {
            self.cursor.position -= 1;
            return Err(self
                .cursor
                .place()
                .error("`edge` stands once, directly in a `tree` or `graph` block")
                .with_help("write `tree n { u v: edge }`; any two vertices are `u v: index n`"));
        };
        let role = Role::Edge;
        Ok(reference(
            Reference { count, first, role },
            "the vertices".into(),
        ))
    }

    fn text(&mut self, form: Form) -> Parsed<Kind> {
        let place = self.cursor.place();
        let alphabet = match form {
            Form::Digits => b"0123456789".to_vec(),
            Form::Brackets if !matches!(self.cursor.peek().class, Class::Quoted(_)) => {
                b"()".to_vec()
            }
            _ => self.alphabet()?,
        };
        if form == Form::Brackets && alphabet.len() % 2 == 1 {
            return Err(place
                .error("brackets come in pairs")
                .with_help("write `brackets \"()[]\" n`"));
        }
        if self.cursor.peek().ends_statement() || self.cursor.peek().is(",") {
            let help = "write `string a-z 1..10`, or `string \"01\" n`";
            return Err(self.cursor.expected("the string's length", help));
        }
        Ok(Kind::Text(Text {
            alphabet,
            length: self.plain_extent()?,
            form,
        }))
    }

    /// Any run of `a-z`, `a-zA-Z` and `"01"`, in the order written.
    fn alphabet(&mut self) -> Parsed<Vec<u8>> {
        let place = self.cursor.place();
        let mut alphabet = Vec::new();
        while let Some(characters) = self.alphabet_part(alphabet.is_empty()) {
            for character in characters {
                if !alphabet.contains(&character) {
                    alphabet.push(character);
                }
            }
        }
        if alphabet.is_empty() {
            let help = "write `a-z`, `a-z A-Z 0-9`, or the characters in quotes: `\"01\"`";
            return Err(self.cursor.expected("an alphabet", help));
        }
        if !alphabet.iter().all(u8::is_ascii_graphic) {
            return Err(place
                .error("an alphabet holds visible ASCII characters only")
                .with_help("for words with spaces between, write `w[1..9]: string a-z 1..10`"));
        }
        Ok(alphabet)
    }

    fn alphabet_part(&mut self, is_first: bool) -> Option<Vec<u8>> {
        if let Some(text) = self.cursor.eat_quoted() {
            return Some(spans(&text).unwrap_or_else(|| text.into_bytes()));
        }
        // In `string a-z m-n`, the second is a length.
        if !is_first && self.find(self.cursor.peek()).is_some() {
            return None;
        }
        let rest = self.cursor.rest();
        let glued = rest.iter().enumerate().take_while(|(position, token)| {
            let is_part = token.is("-") || matches!(token.class, Class::Name | Class::Number(..));
            is_part && (*position == 0 || !token.spaced)
        });
        let count = glued.count();
        let characters = spans(&super::tokens::wording(&rest[..count]))?;
        self.cursor.position += count;
        Some(characters)
    }

    pub(super) fn characters(&mut self) -> Parsed<Vec<String>> {
        let alphabet = self.alphabet()?.into_iter();
        Ok(alphabet.map(|byte| char::from(byte).into()).collect())
    }

    /// Quoted tokens.
    pub(super) fn words(&mut self) -> Parsed<Vec<String>> {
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

    fn modifier(&mut self, description: &mut Description) -> Parsed<()> {
        let word = self.cursor.take();
        let order = &mut description.order;
        match (word.text.as_str(), &mut description.kind) {
            ("distinct", _) => order.distinct = true,
            (text, Kind::Number(_) | Kind::Word(_)) if let Some(given) = ordering(text) => {
                order.direction = given.direction;
                order.distinct |= given.distinct;
            }
            ("even" | "odd" | "prime", Kind::Number(Number { places: 0, .. }))
            | ("nonzero", Kind::Number(_)) => description.properties.push((word.text, word.place)),
            ("unique", Kind::Text(text)) if text.form == Form::Plain => text.form = Form::Unique,
            (
                "shuffled",
                Kind::Number(Number {
                    reference: Some(reference),
                    ..
                }),
            ) if matches!(reference.role, Role::Parent { .. }) => {
                reference.role = Role::Parent { shuffled: true };
            }
            ("symmetric", Kind::Number(_) | Kind::Word(_)) => description.table.symmetric = true,
            ("diagonal", Kind::Number(number)) => {
                let value = self.integer()?.constant();
                let value = value.and_then(|value| value.checked_mul(10i128.pow(number.places)));
                let error = || word.place.error("`diagonal` takes a constant, such as 0");
                description.table.diagonal = Some(value.ok_or_else(error)?);
            }
            (text, _) if MODIFIERS.contains(&text) => {
                let message = format!("`{text}` does not apply to this kind of value");
                return Err(word.place.error(message).with_help("remove it"));
            }
            _ if self.cursor.peek().is(":") || self.cursor.peek().is("[") => {
                return Err(word
                    .place
                    .error(format!("the field `{}` needs a separator", word.text))
                    .with_help("put `,` before it to stay on the line, or `;` for a new line"));
            }
            _ => return Err(unknown_word(&word, "a modifier", &MODIFIERS)),
        }
        Ok(())
    }
}

/// The order that a modifier asks for.
pub fn ordering(word: &str) -> Option<Order> {
    let (direction, distinct) = match word {
        "distinct" => (None, true),
        "sorted" | "nondecreasing" => (Some(Direction::Rising), false),
        "increasing" => (Some(Direction::Rising), true),
        "nonincreasing" => (Some(Direction::Falling), false),
        "decreasing" => (Some(Direction::Falling), true),
        _ => return None,
    };
    Some(Order {
        distinct,
        direction,
    })
}

fn reference(reference: Reference, wording: String) -> Kind {
    Kind::Number(Number {
        low: Expr::Constant(reference.first),
        high: reference.count.clone().plus(reference.first - 1),
        places: 0,
        wording,
        reference: Some(reference),
    })
}

/// The characters of `a-z` or `a-fA-F0-9`.
fn spans(text: &str) -> Option<Vec<u8>> {
    let classes = [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
    ];
    let mut characters = Vec::new();
    for span in text.as_bytes().chunks(3) {
        let &[from, b'-', to] = span else {
            return None;
        };
        if from >= to || !classes.iter().any(|class| class(&from) && class(&to)) {
            return None;
        }
        characters.extend(from..=to);
    }
    (!characters.is_empty()).then_some(characters)
}

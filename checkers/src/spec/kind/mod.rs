//! The kinds of value and of structure. Each file has one kind's model, its syntax, its reader
//! and its C++ validator. The matches here are exhaustive: they list what a new kind needs.

mod glue;
mod graph;
mod number;
mod polygon;
mod position;
mod table;
mod text;
mod word;

pub use self::glue::Gluing;
pub(super) use self::glue::literals;
pub use self::graph::{Graph, GraphRules};
pub use self::number::Number;
pub(super) use self::number::property;
use self::number::spell_number;
pub use self::polygon::{Point, Polygon, Turn, turn};
pub use self::position::{Reference, Role};
pub(super) use self::position::{check_parents, shape_permutation};
pub use self::table::{CellCount, FixedCells, Pin, TableRules};
pub(super) use self::text::length_rule;
pub use self::text::{Form, Text};
use super::parse::{Class, Parsed, Parser, unknown_word};
use super::read::{Read, Reader};
use super::standalone::Code;
use super::*;

#[derive(Debug, Clone, Default)]
pub enum Kind {
    /// Counts items; it is not in the input.
    #[default]
    Counter,
    Number(Number),
    /// One of these tokens. Its value is its position among them.
    Word(Vec<String>),
    /// In an expression, its value is its length.
    Text(Text),
}

#[rustfmt::skip]
pub(super) const KINDS: [&str; 14] = [
    "index", "index0", "range", "range0", "edge", "edge0", "parents", "parents0", "string", "char",
    "digits", "brackets", "permutation", "permutation0",
];
#[rustfmt::skip]
const MODIFIERS: [&str; 20] = [
    "distinct", "sorted", "increasing", "nonincreasing", "decreasing", "even", "odd", "nonzero",
    "prime", "unique", "shuffled", "symmetric", "diagonal", "decimals", "where", "width", "joined",
    "words", "first", "except",
];

/// What all the names of a field share.
#[derive(Default)]
pub(super) struct Description {
    pub kind: Kind,
    /// Whether it needs exactly two names.
    pub is_pair: bool,
    /// Whether it is a whole list, so that its name needs no length.
    pub is_permutation: bool,
    pub order: Order,
    /// `even`, `odd`, `nonzero` and `prime`.
    pub properties: Vec<(String, Place)>,
    pub table: TableRules,
    /// The parts of a set of numbers.
    pub members: Vec<[Expr; 2]>,
    pub letters: Option<Expr>,
    pub separator: Option<(String, Place)>,
    /// The value that `distinct except` spares.
    pub exception: Option<Expr>,
}

impl Parser {
    /// What follows the colon of a field: the kind of value, then its modifiers.
    pub(super) fn description(&mut self) -> Parsed<Description> {
        // A variable may be called `range` or `digits`.
        let keyword = match self.find(self.cursor.peek()) {
            Some(_) => None,
            None => KINDS.into_iter().find(|kind| self.cursor.eat(kind)),
        };
        let first = i128::from(!keyword.is_some_and(|keyword| keyword.ends_with('0')));
        let keyword = keyword.map(|keyword| keyword.trim_end_matches('0'));
        let mut members = Vec::new();
        let kind = match keyword {
            Some("index" | "range" | "permutation") => self.positions(first, Role::Index)?,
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
            None => self.bounds(&mut members)?,
        };
        let mut description = Description {
            kind,
            is_pair: matches!(keyword, Some("range" | "edge")),
            is_permutation: keyword == Some("permutation"),
            members,
            ..Description::default()
        };
        description.order.distinct = description.is_permutation;
        if keyword == Some("range") {
            description.order.direction = Some(Direction::Rising);
        }
        while self.cursor.peek().is_name() && !self.cursor.peek().is("where") {
            self.modifier(&mut description)?;
        }
        Ok(description)
    }

    fn modifier(&mut self, description: &mut Description) -> Parsed<()> {
        let word = self.cursor.take();
        if self.cursor.peek().is(":") || self.cursor.peek().is("[") {
            return Err(word
                .place
                .error(format!("the field `{}` needs a separator", word.text))
                .with_help("put `,` before it to stay on the line, or `;` for a new line"));
        }
        let order = &mut description.order;
        match (word.text.as_str(), &mut description.kind) {
            ("distinct", kind) if self.cursor.eat("except") => {
                description.exception = Some(self.exception(kind)?)
            }
            ("distinct", _) => order.distinct = true,
            ("width", Kind::Number(number)) if number.places == 0 => number.width = self.width()?,
            ("words", Kind::Text(text)) if text.form == Form::Plain && text.has_spaces() => {
                text.form = Form::Words
            }
            ("first", Kind::Word(_)) => description.letters = Some(self.integer()?),
            ("first", Kind::Text(text))
                if matches!(text.form, Form::Plain | Form::Unique) && !text.has_spaces() =>
            {
                description.letters = Some(self.integer()?)
            }
            ("joined", _) => description.separator = Some((self.separator()?, word.place)),
            (text, _) if let Some(given) = Order::named(text) => {
                order.direction = given.direction;
                order.distinct |= given.distinct;
            }
            ("even" | "odd" | "prime", Kind::Number(Number { places: 0, .. }))
            | ("nonzero", Kind::Number(_)) => description.properties.push((word.text, word.place)),
            ("unique", Kind::Text(text)) if text.form == Form::Plain && !text.has_spaces() => {
                text.form = Form::Unique
            }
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

            _ => return Err(unknown_word(&word, "a modifier", &MODIFIERS)),
        }
        Ok(())
    }
}

impl Variable {
    /// Appends a number or a word as the input spells it.
    pub fn spell(&self, value: i128, text: &mut String) {
        match &self.kind {
            Kind::Word(words) => text.push_str(&words[value as usize]),
            Kind::Number(number) => number.spell(value, text),
            Kind::Counter | Kind::Text(_) => spell_number(value, 0, text),
        }
    }
}

impl Memory {
    /// The bounds of a number, of a word's position or of a string's length.
    pub fn bounds(&self, variable: &Variable) -> Result<(i128, i128), Undefined> {
        Ok(match &variable.kind {
            Kind::Number(number) => (self.evaluate(&number.low)?, self.evaluate(&number.high)?),
            Kind::Word(words) => (0, self.letters(variable, words.len())? as i128 - 1),
            Kind::Text(text) => {
                let (least, most) = self.extent(&text.length)?;
                (least as i128, most as i128)
            }
            Kind::Counter => (0, 0),
        })
    }
}

impl Ranges {
    /// Like [`Memory::bounds`], before what the bounds rest on is known.
    pub fn of_bounds(&self, spec: &Spec, id: VariableId) -> Interval {
        let between = |low, high| Interval::new(self.of(spec, low).low, self.of(spec, high).high);
        match &spec.variables[id].kind {
            Kind::Number(number) => between(&number.low, &number.high),
            Kind::Word(words) => {
                let letters = spec.variables[id]
                    .letters
                    .as_ref()
                    .map_or(i128::MAX, |count| self.of(spec, count).high);
                Interval::new(0, letters.clamp(0, words.len() as i128) - 1)
            }
            Kind::Text(Text { length, .. }) => {
                let lengths = between(&length.least, length.upper());
                Interval::new(lengths.low.max(0), lengths.high)
            }
            Kind::Counter => self.values[id],
        }
    }
}

impl Reader<'_> {
    pub fn element(&mut self, id: VariableId) -> Read<()> {
        match &self.spec.variables[id].kind {
            Kind::Text(text) => self.text(id, text),
            Kind::Number(_) | Kind::Word(_) | Kind::Counter => {
                let value = self.value(id)?;
                self.accept(id, value)
            }
        }
    }

    /// Reads a number or a word, with no regard to its bounds.
    pub fn value(&mut self, id: VariableId) -> Read<i128> {
        let variable = &self.spec.variables[id];
        let token = self.token(id)?;
        let value = match &variable.kind {
            Kind::Word(words) => self.word(id, words, token)?,
            Kind::Number(number) => self.number(id, number, token)?,
            Kind::Counter | Kind::Text(_) => unreachable!("not a token of its own"),
        };
        self.write(|clean| variable.spell(value, clean));
        self.record(Piece::Value(value));
        Ok(value)
    }
}

impl Code<'_> {
    pub fn element(&mut self, id: VariableId) {
        match &self.spec.variables[id].kind {
            Kind::Text(text) => self.braced("", "", |code| code.string(id, text)),
            Kind::Number(_) | Kind::Word(_) | Kind::Counter => {
                self.value(id, "token()");
                self.accept(id);
            }
        }
    }

    /// Reads a number, or a word from `source`.
    pub fn value(&mut self, id: VariableId, source: &str) {
        let variable = &self.spec.variables[id];
        let read = match &variable.kind {
            Kind::Word(words) => word::code(words, source, variable.is_glued),
            Kind::Number(number) => number.code(variable.is_glued),
            Kind::Counter | Kind::Text(_) => unreachable!("not a token of its own"),
        };
        self.line(format!("v[{id}].value = {read};"));
    }
}

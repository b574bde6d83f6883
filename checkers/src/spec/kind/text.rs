//! Strings: plain ones, numerals and brackets.

use super::number::property;
use crate::spec::parse::{Class, Parsed, Parser, wording};
use crate::spec::read::{Read, Reader, quote};
use crate::spec::standalone::{Code, quoted};
use crate::spec::*;

#[derive(Debug, Clone)]
pub struct Text {
    pub alphabet: Vec<u8>,
    pub length: Extent,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// No character twice.
    Unique,
    /// No two spaces in a row.
    Words,
    /// Balanced. The alphabet lists pairs, each opening bracket first.
    Brackets,
    /// A positive integer: no leading zero.
    Digits,
}

impl Parser {
    pub fn text(&mut self, form: Form) -> Parsed<Kind> {
        let place = self.cursor.place();
        let alphabet = match form {
            Form::Digits => b"0123456789".to_vec(),
            Form::Brackets if !matches!(self.cursor.peek().class, Class::Quoted(_)) => {
                b"()".to_vec()
            }
            _ => self.alphabet(form == Form::Plain)?,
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
    pub fn alphabet(&mut self, takes_space: bool) -> Parsed<Vec<u8>> {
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
        let is_allowed = |letter: &u8| {
            letter.is_ascii_graphic() || (*letter == b' ' && takes_space && alphabet.len() > 1)
        };
        if !alphabet.iter().all(is_allowed) {
            return Err(place
                .error("an alphabet holds visible ASCII characters only")
                .with_help(
                    "only a `string` may have a space among its letters: `string a-z \" \" 1..99`",
                ));
        }
        Ok(alphabet)
    }

    /// Keeps only the letters that come next, for a subtask.
    pub fn narrow_alphabet(&mut self, id: VariableId) -> Parsed<()> {
        let (place, letters) = (self.cursor.place(), self.alphabet(true)?);
        let variable = &mut self.spec.variables[id];
        match &mut variable.kind {
            Kind::Text(text)
                if matches!(text.form, Form::Plain | Form::Words)
                    && variable.letters.is_none()
                    && letters.iter().all(|it| text.alphabet.contains(it)) =>
            {
                text.alphabet.retain(|letter| letters.contains(letter));
                Ok(())
            }
            _ => {
                Err(place
                    .error("only a plain string can be narrowed, and only to letters that it has"))
            }
        }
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
        let characters = spans(&wording(&rest[..count]))?;
        self.cursor.position += count;
        Some(characters)
    }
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

/// What a string's form asks of its length.
pub fn length_rule(id: VariableId, variable: &Variable) -> Option<Condition> {
    let text = variable.text()?;
    let all = Expr::Constant(text.alphabet.len() as i128);
    let letters = variable
        .letters
        .clone()
        .map_or(all.clone(), |count| count.with(Binary::Min, all));
    let (test, wording) = match text.form {
        Form::Brackets => (property(id, "even", variable.place).test, "brackets"),
        Form::Unique => (Expr::Variable(id).with(Binary::AtMost, letters), "unique"),
        Form::Plain | Form::Words | Form::Digits => return None,
    };
    Some(Condition::new(test, variable.place, wording))
}

impl Text {
    pub fn has_spaces(&self) -> bool {
        self.alphabet.contains(&b' ')
    }

    /// Whether a space stands here that may not: at either end, or between words after another.
    fn is_stray_space(&self, characters: &[u8], at: usize) -> bool {
        characters[at] == b' '
            && (at == 0
                || at + 1 == characters.len()
                || (self.form == Form::Words && characters[at - 1] == b' '))
    }

    /// Puts the first letter for each space that may not stand where it does.
    pub fn mend_spaces(&self, characters: &mut [u8]) {
        let letter = self
            .alphabet
            .iter()
            .find(|&&letter| letter != b' ')
            .filter(|_| self.has_spaces());
        let Some(&letter) = letter else { return };
        for at in 0..characters.len() {
            if self.is_stray_space(characters, at) {
                characters[at] = letter;
            }
        }
    }

    /// The position of the first character that breaks the form, and the rule.
    fn flaw(&self, characters: &[u8]) -> Option<(usize, &'static str)> {
        match self.form {
            Form::Plain if !self.has_spaces() => None,
            Form::Plain | Form::Words => (0..characters.len())
                .find(|&at| self.is_stray_space(characters, at))
                .map(|at| (at, "has an extra space")),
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

impl Reader<'_> {
    /// An empty string is no token at all.
    pub fn text(&mut self, id: VariableId, text: &Text) -> Read<()> {
        let variable = &self.spec.variables[id];
        let (least, most) = self.defined(self.memory.extent(&text.length), &variable.name)?;
        let is_empty = most == 0 || (least == 0 && self.scanner.is_at_line_end());
        let token = if is_empty { "" } else { self.token(id)? };
        let characters = token.as_bytes();
        let letters = self.defined(
            self.memory.letters(variable, text.alphabet.len()),
            &variable.name,
        )?;
        let alphabet = &text.alphabet[..letters];
        self.record(Piece::Open);
        for (at, character) in characters.iter().enumerate() {
            let Some(position) = alphabet.iter().position(|known| known == character) else {
                let found = quote(&token[at..token.ceil_char_boundary(at + 1)]);
                self.scanner.start += at;
                return self.broken(id, format!("holds {found}, which is not in its alphabet"));
            };
            self.record(Piece::Value(position as i128));
        }
        self.record(Piece::Close);
        self.memory.set_text(id, variable, characters);
        self.check_bounds(id, characters.len() as i128)?;
        self.check_length(&text.length, characters.len(), most)?;
        if let Some((at, rule)) = text.flaw(characters) {
            self.scanner.start += at;
            return self.broken(id, rule);
        }
        let (order, seen) = (variable.order, &mut self.seen[id]);
        let rule = match seen.last_string.replace(token) {
            Some(last)
                if order.direction.is_some() && !order.allows(0, token.cmp(last) as i128) =>
            {
                Some(format!("follows {}", quote(last)))
            }
            _ => {
                (order.is_scattered() && !seen.strings.insert(token)).then(|| "comes twice".into())
            }
        };
        if let Some(rule) = rule {
            let (name, token, order) = (&variable.name, quote(token), order.name());
            return self.broken(id, format!("= {token} {rule}, but {name} must be {order}"));
        }
        if !is_empty {
            self.write(|clean| clean.push_str(token));
        }
        Ok(())
    }
}

impl Code<'_> {
    pub fn string(&mut self, id: VariableId, text: &Text) {
        let variable = &self.spec.variables[id];
        let name = &variable.name;
        let alphabet = quoted(&String::from_utf8_lossy(&text.alphabet));
        self.line(format!(
            "const Extent length = {};",
            self.extent(&text.length)
        ));
        let read = match variable.is_glued {
            true => format!(
                "leading_string({alphabet}, length, {})",
                text.length.most.is_none()
            ),
            false => format!("string_of({alphabet}, length)"),
        };
        self.line(format!("const std::string found = {read};"));
        self.line(format!("v[{id}].value = found.size();"));
        let fits = format!("length.least <= v[{id}].value && v[{id}].value <= length.most");
        self.require(fits, format!("{name} has the wrong length"));
        if variable.is_inspected && variable.axes.is_empty() {
            self.line(format!("v[{id}].keep_characters(found);"));
        }
        if let Some(count) = &variable.letters {
            let test = format!("uses_first(found, {alphabet}, {})", self.expr(count));
            self.require(
                test,
                format!("{name} has a letter too late in its alphabet"),
            );
        }
        match text.form {
            Form::Plain if !text.has_spaces() => {}
            Form::Plain | Form::Words => {
                let test = format!("is_well_spaced(found, {})", text.form == Form::Words);
                self.require(test, format!("{name} has an extra space"));
            }
            Form::Digits => self.require("found[0] != '0'", format!("{name} starts with 0")),
            Form::Unique => self.require("is_unique(found)", format!("{name} repeats a character")),
            Form::Brackets => {
                let test = format!("is_balanced(found, {alphabet})");
                self.require(test, format!("{name} is not balanced"));
            }
        }
        self.accept(id);
    }
}

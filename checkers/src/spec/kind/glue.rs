//! Values with no space between them: `h ~ ":" ~ m` and `a[n] joined ","`.
//! Each takes as much as it can, so a spec is refused if that could run into the next.

use crate::spec::parse::{Parsed, Parser};
use crate::spec::read::{Layout, Read, Reader, fault, quote};
use crate::spec::standalone::{Code, quoted};
use crate::spec::*;

pub fn literals(text: &str) -> Vec<Field> {
    let tokens = text.split_whitespace();
    tokens.map(|token| Field::Literal(token.into())).collect()
}

/// The fields that put a separator between two values.
fn between(separator: &str) -> Vec<Field> {
    let mut fields = vec![Field::Glue];
    fields.extend(literals(separator));
    fields.extend(separator.ends_with(|it| it != ' ').then_some(Field::Glue));
    fields
}

/// Takes the spaces out of a line that is written with one between every two tokens.
#[derive(Default)]
pub struct Gluing {
    /// Where the next token is to follow at once.
    glue_at: Option<usize>,
}

impl Gluing {
    /// Call it after each field, which began at `start`.
    #[inline]
    pub fn after(&mut self, spec: &Spec, field: &Field, text: &mut String, start: usize) {
        match *field {
            Field::Glue => return self.glue_at = Some(text.len()),
            Field::Variable(id) => spec.variables[id].separate(text, start),
            Field::Literal(_) => {}
        }
        if let Some(at) = self.glue_at.take_if(|at| *at < text.len())
            && text.as_bytes()[at] == b' '
        {
            text.remove(at);
        }
    }
}

impl Variable {
    /// Puts its separator between its elements, which were written from `start` on.
    #[inline]
    pub fn separate(&self, text: &mut String, start: usize) {
        if let Some(separator) = &self.separator {
            let elements = text.split_off(start + usize::from(text[start..].starts_with(' ')));
            *text += &elements.replace(' ', separator);
        }
    }

    /// Whether a reader can tell where an array ends though its length is not stated.
    pub(crate) fn shows_its_end(&self) -> bool {
        let is_separated = self.separator.as_ref().is_some_and(|it| !it.is_empty());
        let axis = &self.axes[0];
        axis.until.is_some() || (is_separated && axis.least.constant() > Some(0))
    }

    fn may_start_with(&self, byte: u8) -> bool {
        match &self.kind {
            Kind::Number(_) | Kind::Counter => byte.is_ascii_digit() || byte == b'-',
            Kind::Word(words) => words.iter().any(|word| word.as_bytes()[0] == byte),
            Kind::Text(text) => text.alphabet.contains(&byte),
        }
    }

    /// Whether a whole value, followed by `byte`, might be read as a longer one.
    fn may_go_on_with(&self, byte: u8) -> bool {
        match &self.kind {
            Kind::Number(number) => {
                byte.is_ascii_digit() && number.places == 0 && number.fixed_digits().is_none()
            }
            Kind::Word(words) => words.iter().any(|short| {
                let mut rests = words.iter().filter_map(|long| long.strip_prefix(short));
                rests.any(|rest| rest.as_bytes().first() == Some(&byte))
            }),
            Kind::Text(text) => text.length.most.is_some() && text.alphabet.contains(&byte),
            Kind::Counter => false,
        }
    }
}

impl Parser {
    /// After `joined`.
    pub fn separator(&mut self) -> Parsed<String> {
        let error = self.cursor.expected(
            "a separator in quotes",
            "write `joined \",\"`, `joined \", \"` or `joined \"\"`",
        );
        let is_plain = |separator: &String| {
            let mark = separator.strip_suffix(' ').filter(|mark| !mark.is_empty());
            !mark.unwrap_or(separator).contains(char::is_whitespace)
        };
        self.cursor.eat_quoted().filter(is_plain).ok_or(error)
    }

    /// The fields of these variables, with the separator between them and between their elements.
    pub fn joined(
        &mut self,
        ids: &[VariableId],
        separator: Option<(String, Place)>,
    ) -> Parsed<Vec<Field>> {
        let fields = ids
            .iter()
            .map(|&id| vec![Field::Variable(id)])
            .collect::<Vec<_>>();
        let Some((separator, place)) = separator else {
            return Ok(fields.concat());
        };
        let arrays: Vec<_> = ids
            .iter()
            .copied()
            .filter(|&id| !self.spec.variables[id].axes.is_empty())
            .collect();
        match (ids, &arrays[..]) {
            ([_, _, ..], []) => Ok(fields
                .into_iter()
                .reduce(|all, next| [all, between(&separator), next].concat())
                .unwrap_or_default()),
            (&[id], [_]) => {
                let next = literals(&separator).pop().unwrap_or(Field::Variable(id));
                self.glue(id, &next)?;
                self.spec.variables[id].separator = Some(separator);
                Ok(fields.concat())
            }
            _ => Err(place
                .error("`joined` is for one array, or for several single values")
                .with_help("join any other fields with `~`")),
        }
    }

    /// Notes where each field of a line ends, if not at a space.
    pub fn mark_ends(&mut self, fields: &[Field]) -> Parsed<()> {
        for (position, field) in fields.iter().enumerate() {
            let Field::Variable(id) = *field else {
                continue;
            };
            let variable = &mut self.spec.variables[id];
            variable.is_glued |= variable.text().is_some_and(Text::has_spaces);
            let is_uncounted = matches!(&variable.axes[..], [axis] if axis.most.is_some());
            match &fields[position + 1..] {
                [Field::Glue, rest @ ..]
                    if let Some(next) = rest.iter().find(|it| !matches!(it, Field::Glue)) =>
                {
                    self.glue(id, next)?
                }
                [Field::Literal(_), Field::Glue, ..] => {}
                [Field::Literal(token), ..] if is_uncounted && variable.separator.is_none() => {
                    variable.axes[0].until = Some(token.clone());
                    let value = token.parse().ok().filter(|&value| {
                        variable.number().is_some() && variable.spelled(value) == *token
                    });
                    let test = value
                        .map(|it| Expr::Variable(id).with(Binary::Unequal, Expr::Constant(it)));
                    let wording = format!("{} != {token}", variable.name);
                    variable
                        .conditions
                        .extend(test.map(|test| Condition::new(test, variable.place, wording)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn glue(&mut self, id: VariableId, next: &Field) -> Parsed<()> {
        let variable = &self.spec.variables[id];
        let mark = variable
            .separator
            .as_ref()
            .filter(|_| variable.axes[0].most.is_some())
            .and_then(|it| it.bytes().next());
        let starts_next = |&byte: &u8| match *next {
            Field::Literal(ref token) => token.as_bytes()[0] == byte,
            Field::Variable(next) => self.spec.variables[next].may_start_with(byte),
            Field::Glue => false,
        };
        if (0..=u8::MAX)
            .filter(starts_next)
            .any(|byte| variable.may_go_on_with(byte) || Some(byte) == mark)
        {
            return Err(variable.place.error(format!("there is no telling where `{}` ends", variable.name))
                .with_help("put a mark after it that it cannot hold, or give it one length, as with `width 2`"));
        }
        self.spec.variables[id].is_glued = true;
        Ok(())
    }
}

impl Reader<'_> {
    /// How much of `rest` is a value of the variable.
    pub fn length_in(&self, variable: &Variable, rest: &str) -> usize {
        match &variable.kind {
            Kind::Number(number) => number.length_in(rest.as_bytes()),
            Kind::Word(words) => words
                .iter()
                .filter(|word| rest.starts_with(*word))
                .map(String::len)
                .max()
                .unwrap_or(0),
            Kind::Text(text) => {
                let length = self
                    .memory
                    .extent(&text.length)
                    .ok()
                    .filter(|_| text.length.most.is_none());
                let letters = rest.bytes().take(length.map_or(usize::MAX, |it| it.1));
                let run = &rest[..letters.take_while(|it| text.alphabet.contains(it)).count()];
                if self.scanner.layout == Layout::Strict {
                    run.len()
                } else {
                    run.trim_end().len()
                }
            }
            Kind::Counter => 0,
        }
    }

    /// `is_glued` tells whether more may follow at once.
    pub fn literal(&mut self, literal: &str, is_glued: bool) -> Read<()> {
        let length = |rest: &str| {
            if is_glued && rest.starts_with(literal) {
                literal.len()
            } else {
                0
            }
        };
        let token = self.scanner.part(|| quote(literal), length)?;
        if token != literal {
            let message = format!("expected {}, found {}", quote(literal), quote(token));
            return fault(self.scanner.start, message);
        }
        self.write(|clean| clean.push_str(literal));
        Ok(())
    }

    pub fn glue(&mut self) {
        (self.scanner.is_glued, self.is_clean_glued) = (true, true);
    }

    /// Reads what stands before the element at `position`.
    #[inline]
    pub fn separator(&mut self, id: VariableId, position: usize) -> Read<()> {
        let Some(separator) = self.spec.variables[id]
            .separator
            .as_deref()
            .filter(|_| position > 0)
        else {
            return Ok(());
        };
        let mark = separator.trim_end();
        self.glue();
        if !mark.is_empty() {
            self.literal(mark, mark == separator)?;
        }
        if mark == separator {
            self.glue();
        }
        Ok(())
    }

    /// Whether an array whose length is not stated has more than `length` elements.
    pub fn goes_on(&self, variable: &Variable, length: usize) -> bool {
        let mark = variable
            .separator
            .as_deref()
            .filter(|_| length > 0)
            .unwrap_or_default()
            .trim_end();
        let is_ended = variable.axes[0]
            .until
            .as_ref()
            .is_some_and(|token| self.scanner.past(token).is_some());
        !self.scanner.is_at_line_end()
            && !is_ended
            && self.scanner.text[self.scanner.offset..].starts_with(mark)
    }
}

impl Code<'_> {
    pub fn literal(&mut self, literal: &str, is_glued: bool) {
        let text = quoted(literal);
        let read = if is_glued {
            format!("longest_of({{{text}}})")
        } else {
            "token()".into()
        };
        self.require(format!("{read} == {text}"), format!("expected {literal}"));
    }

    /// A token at the start of a line needs no space before it either.
    pub fn glue(&mut self) {
        self.line("is_mid_line = false;");
    }

    /// Reads what stands before the element at `position`.
    pub fn separator(&mut self, id: VariableId, position: &str) {
        if let Some(separator) = &self.spec.variables[id].separator {
            self.braced(format!("if ({position} > 0)"), "", |code| {
                code.fields(&between(separator))
            });
        }
    }

    /// Whether an array whose length is not stated ends before the element `item`.
    pub fn is_ended(&self, variable: &Variable) -> String {
        let mut test = "at_line_end()".to_owned();
        if let Some(token) = &variable.axes[0].until {
            test += &format!(" || is_before_token({})", quoted(token));
        }
        if let Some(separator) = &variable.separator {
            test += &format!(
                " || (item > 0 && !is_before({}))",
                quoted(separator.trim_end())
            );
        }
        test
    }
}

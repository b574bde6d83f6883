//! Names and formulas as a spec spells them.

use super::sheet::{Form, Sheets};
use crate::draft::statement::language::{FieldId, Function, Operator, Term};

/// Binds tighter than any operator.
const ATOM: u8 = 9;

impl Sheets<'_> {
    /// The statement's own names, made to differ where two would clash.
    pub fn choose_names(&self) -> Vec<String> {
        let fields = &self.layout.fields;
        let mut names: Vec<String> = Vec::new();
        for (id, field) in fields.iter().enumerate() {
            let is_free = |name: &String| {
                let clashes =
                    |other: usize| self.sites[id].path.starts_with(&self.sites[other].path);
                !names
                    .iter()
                    .enumerate()
                    .any(|(other, taken)| taken == name && clashes(other))
            };
            let spare = match (self.all[id].form, field.row.is_some()) {
                (Form::Text, _) => "stuvw",
                (_, true) => "abcde",
                (_, false) => "xyzwuv",
            };
            let spare = spare
                .chars()
                .map(String::from)
                .filter(|name| fields.iter().all(|field| field.base != *name));
            let tag: String = field
                .tag
                .iter()
                .map(|part| {
                    self.spell(part)
                        .replace(|sign: char| !sign.is_alphanumeric(), "")
                })
                .collect();
            let own = match field.base.as_str() {
                "" => { spare }.find(is_free).unwrap_or("value".into()),
                base => format!("{base}{tag}"),
            };
            let numbered = (2..).map(|number| format!("{own}{number}"));
            names.extend(std::iter::once(own.clone()).chain(numbered).find(is_free));
        }
        names
    }

    pub fn spell(&self, term: &Term) -> String {
        self.spelled(term).0
    }

    /// The letter that counts through a field's array, or else through its `repeat`.
    pub fn counter(&self, id: FieldId, is_position: bool) -> &'static str {
        let mut free = ["i", "j", "at", "position"]
            .into_iter()
            .filter(|letter| !self.names.iter().any(|name| name == letter));
        let is_second = is_position && self.mentions(id, &Term::Round(id));
        free.nth(is_second.into()).unwrap_or("round")
    }

    /// Whether a field's length, bounds or conditions have this term in them.
    pub fn mentions(&self, id: FieldId, wanted: &Term) -> bool {
        self.terms(id).any(|term| term.parts().contains(&wanted))
    }

    pub fn terms(&self, id: FieldId) -> impl Iterator<Item = &Term> {
        let sheet = &self.all[id];
        let count = self.layout.fields[id].row.iter().map(|row| &row.count);
        sheet
            .lows
            .iter()
            .chain(&sheet.highs)
            .chain(&sheet.conditions)
            .chain(count)
    }

    /// The text, and how tightly it binds.
    fn spelled(&self, term: &Term) -> (String, u8) {
        let list = |items: &[Term]| {
            items
                .iter()
                .map(|item| self.spell(item))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let text = match term {
            Term::Integer(value) => return integer(*value),
            Term::Binary(operator, left, right) => return self.binary(*operator, left, right),
            Term::Decimal(digits) => digits.clone(),
            Term::Literal(text) => format!("\"{text}\""),
            Term::Field(id) => self.names[*id].clone(),
            Term::Element(id, index) => format!("{}[{}]", self.names[*id], self.spell(index)),
            Term::Position(id) => self.counter(*id, true).into(),
            Term::Round(id) => self.counter(*id, false).into(),
            Term::Call(function, items) => {
                let name = match function {
                    Function::Min => "min",
                    Function::Max => "max",
                    Function::Gcd => "gcd",
                    Function::Sum => "sum",
                    Function::Count => "count",
                    Function::Size if matches!(items[..], [Term::Field(id)] if self.all[id].form != Form::Number) => {
                        "len"
                    }
                    Function::Size => "abs",
                };
                format!("{name}({})", list(items))
            }
            Term::List(items) => format!("{{{}}}", list(items)),
            Term::Name(name) => name.base.clone(),
            Term::Dots => "..".into(),
        };
        (text, ATOM)
    }

    fn binary(&self, operator: Operator, left: &Term, right: &Term) -> (String, u8) {
        let (sign, level) = sign(operator);
        let side = |term: &Term, least: u8| match self.spelled(term) {
            (text, own) if own < least => format!("({text})"),
            (text, _) => text,
        };
        match (operator, left) {
            (Operator::Subtract, Term::Integer(0)) => (format!("-{}", side(right, ATOM)), level),
            (Operator::Power, _) => (format!("{}^{}", side(left, ATOM), side(right, ATOM)), level),
            _ => (
                format!("{}{sign}{}", side(left, level), side(right, level + 1)),
                level,
            ),
        }
    }
}

pub fn sign(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Or => (" or ", 1),
        Operator::And => (" and ", 2),
        Operator::Less => (" < ", 3),
        Operator::AtMost => (" <= ", 3),
        Operator::Equal => (" == ", 3),
        Operator::Unequal => (" != ", 3),
        Operator::AtLeast => (" >= ", 3),
        Operator::Greater => (" > ", 3),
        Operator::In => (" in ", 3),
        Operator::Add => ("+", 4),
        Operator::Subtract => ("-", 4),
        Operator::Multiply => ("*", 5),
        Operator::Divide => ("/", 5),
        Operator::Remainder => (" % ", 5),
        Operator::Power => ("^", 6),
    }
}

/// As people write it in a bound: `2e5`, `1e9+7`, `2^30-1`.
fn integer(value: i128) -> (String, u8) {
    let round = |value: i128| {
        let digits = value.to_string();
        let head = digits.trim_end_matches('0');
        match digits.len() - head.len() {
            zeros @ 4.. if head.trim_start_matches('-').len() == 1 => {
                Some(format!("{head}e{zeros}"))
            }
            _ if value >= 1 << 16 && value.count_ones() == 1 => {
                Some(format!("2^{}", value.ilog2()))
            }
            _ => None,
        }
    };
    let mut offsets = [0, -1, 1, 7, 9]
        .into_iter()
        .filter(|_| value.unsigned_abs() > 9999);
    let near = offsets.find_map(|offset| Some((round(value.checked_sub(offset)?)?, offset)));
    match near {
        Some((text, 0)) if value > 0 => (text, 6),
        Some((text, 0)) => (text, 4),
        Some((text, offset)) => (format!("{text}{offset:+}"), 4),
        None => (value.to_string(), if value < 0 { 4 } else { ATOM }),
    }
}

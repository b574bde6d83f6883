//! Integers and decimals.

use std::fmt::Write;

use crate::spec::parse::{Class, MAX_PLACES, Parsed, Parser};
use crate::spec::read::{Layout, Read, Reader, quote};
use crate::spec::standalone::Code;
use crate::spec::*;

#[derive(Debug, Clone)]
pub struct Number {
    pub low: Expr,
    pub high: Expr,
    /// Digits after the point. Values and bounds are held times 10^places.
    pub places: u32,
    /// Zeros in front bring it up to this many digits.
    pub width: usize,
    /// The digits of the longest value, if the bounds as written show them.
    pub most_digits: Option<usize>,
    /// The bounds as the spec words them.
    pub wording: String,
    pub reference: Option<Reference>,
}

impl Number {
    pub fn new(low: Expr, high: Expr, places: u32, wording: String) -> Self {
        let digits = |end: &Expr| Some(end.constant()?.unsigned_abs().to_string().len());
        Self {
            most_digits: digits(&low)
                .zip(digits(&high))
                .map(|(low, high)| low.max(high)),
            low,
            high,
            places,
            width: 0,
            wording,
            reference: None,
        }
    }

    pub fn spell(&self, value: i128, text: &mut String) {
        match self.width {
            0 => spell_number(value, self.places, text),
            width => write!(text, "{value:00$}", width + usize::from(value < 0))
                .expect("a String has room"),
        }
    }

    /// The count of digits, if every value has the same.
    pub(super) fn fixed_digits(&self) -> Option<usize> {
        let width = self.width.max(1);
        (self.places == 0 && self.most_digits? <= width).then_some(width)
    }

    /// How much of `rest` is this number, when more may follow at once.
    pub(super) fn length_in(&self, rest: &[u8]) -> usize {
        let digits_from = |start: usize, most: usize| {
            start
                + rest[start..]
                    .iter()
                    .take(most)
                    .take_while(|it| it.is_ascii_digit())
                    .count()
        };
        let end = digits_from(
            usize::from(rest.starts_with(b"-")),
            self.fixed_digits().unwrap_or(usize::MAX),
        );
        match self.places > 0 && rest.get(end) == Some(&b'.') {
            true => digits_from(end + 1, self.places as usize),
            false => end,
        }
    }

    /// C++ that reads it.
    pub(super) fn code(&self, is_glued: bool) -> String {
        let Self { places, width, .. } = self;
        match is_glued || *width > 0 {
            true => format!(
                "leading_number({places}, {width}, {})",
                self.fixed_digits().unwrap_or(0)
            ),
            false => format!("number({places})"),
        }
    }
}

impl Parser {
    /// A range, or a set, whose parts go into `members`.
    pub fn bounds(&mut self, members: &mut Vec<[Expr; 2]>) -> Parsed<Kind> {
        let (start, place) = (self.cursor.position, self.cursor.place());
        self.operands = 0;
        let parts = if self.is_at_set() {
            self.set()?
        } else {
            let low = self.term()?;
            let high = if self.cursor.eat("..") {
                self.term()?
            } else {
                low.clone()
            };
            vec![[low, high]]
        };
        let wording = self.cursor.wording_since(start);
        if !wording.contains("..") && parts.len() == 1 {
            self.refuse_dash(&wording, place)?;
        }
        let mut places = parts
            .as_flattened()
            .iter()
            .fold(0, |most, end| end.places.max(most));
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
        for [low, high] in parts {
            members.push([
                self.known(low.scaled_to(places), place)?,
                self.known(high.scaled_to(places), place)?,
            ]);
        }
        let [low, high] = [(0, Binary::Min), (1, Binary::Max)].map(|(end, outermost)| {
            let ends = members.iter().map(|part| part[end].clone());
            ends.reduce(|all, next| all.with(outermost, next))
                .expect("a set has a part")
        });
        Ok(Kind::Number(Number::new(low, high, places, wording)))
    }

    /// After `width`.
    pub fn width(&mut self) -> Parsed<usize> {
        let Class::Number(width @ 1..=38, 0) = self.cursor.peek().class else {
            return Err(self
                .cursor
                .expected("1 to 38 digits", "write `0..59 width 2`"));
        };
        self.cursor.take();
        Ok(width as usize)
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
}

/// The condition that `even`, `odd`, `nonzero` or `prime` stands for.
pub fn property(id: VariableId, word: &str, place: Place) -> Condition {
    let value = Expr::Variable(id);
    let parity = value.clone().with(Binary::Remainder, Expr::Constant(2));
    let test = match word {
        "even" => parity.with(Binary::Equal, Expr::Constant(0)),
        "odd" => parity.with(Binary::Equal, Expr::Constant(1)),
        "nonzero" => value.with(Binary::Unequal, Expr::Constant(0)),
        _ => Expr::Unary(Unary::Prime, Box::new(value)),
    };
    Condition::new(test, place, word)
}

impl Reader<'_> {
    #[inline]
    pub fn number(&self, id: VariableId, number: &Number, token: &str) -> Read<i128> {
        let value = match number.width {
            0 => strict_number(token, number.places),
            _ => loose_number(token, 0)
                .filter(|&value| self.spec.variables[id].spelled(value) == token),
        };
        value.map_or_else(|| self.misspelled(id, token, number.places), Ok)
    }

    #[cold]
    fn misspelled(&self, id: VariableId, token: &str, places: u32) -> Read<i128> {
        let found = quote(token);
        let digits = token.strip_prefix('-').unwrap_or(token);
        let rule = match loose_number(token, places) {
            Some(value) if self.scanner.layout != Layout::Strict => return Ok(value),
            Some(value) => format!(
                "which must be written {}",
                self.spec.variables[id].spelled(value)
            ),
            None if digits.len() > 18 && digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                "which is far outside its bounds".into()
            }
            None if places == 0 => "not an integer".into(),
            None => format!("not a number with {places} decimal places"),
        };
        self.broken(id, format!("is {found}, {rule}"))
    }
}

impl Code<'_> {
    pub fn number_bounds(&mut self, id: VariableId, number: &Number) {
        let test = self.within(&format!("v[{id}].value"), &number.low, &number.high);
        let name = &self.spec.variables[id].name;
        self.require(test, format!("{name} is outside {}", number.wording));
    }
}

pub fn spell_number(value: i128, places: u32, text: &mut String) {
    if places == 0 {
        return match i64::try_from(value) {
            Ok(narrow) => text.push_str(itoa::Buffer::new().format(narrow)),
            Err(_) => text.push_str(itoa::Buffer::new().format(value)),
        };
    }
    let sign = if value < 0 { "-" } else { "" };
    let (size, unit, width) = (value.unsigned_abs(), 10u128.pow(places), places as usize);
    write!(text, "{sign}{}.{:0width$}", size / unit, size % unit).expect("a String has room");
}

/// The value times 10^places, if the token is spelled the one way that a judge accepts.
#[inline]
fn strict_number(token: &str, places: u32) -> Option<i128> {
    let digits = token.strip_prefix('-').unwrap_or(token).as_bytes();
    let is_negative = digits.len() < token.len();
    if places == 0 && matches!(digits.len(), 1..=18) {
        let size = digits.iter().try_fold(0i64, |size, digit| {
            digit
                .is_ascii_digit()
                .then(|| size * 10 + i64::from(digit - b'0'))
        })?;
        let is_plain = digits[0] != b'0' || token.len() == 1;
        return is_plain.then_some((if is_negative { -size } else { size }).into());
    }
    let value = loose_number(token, places)?;
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let is_plain = matches!(
        whole.trim_start_matches('-').as_bytes(),
        [b'0'] | [b'1'..=b'9', ..]
    ) && fraction.len() == places as usize
        && token.contains('.') == (places > 0)
        && is_negative == (value < 0);
    is_plain.then_some(value)
}

/// Also reads `+5`, `007`, `-0`, and decimals with fewer places or trailing zeros.
fn loose_number(token: &str, places: u32) -> Option<i128> {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let is_spelled = token.contains(|next: char| next.is_ascii_digit())
        && fraction.bytes().all(|digit| digit.is_ascii_digit());
    let (fraction, places) = (fraction.trim_end_matches('0'), places as usize);
    if !is_spelled || fraction.len() > places {
        return None;
    }
    match places {
        0 => whole.parse().ok(),
        _ => format!("{whole}{fraction:0<places$}").parse().ok(),
    }
}

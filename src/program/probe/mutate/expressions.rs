//! The mutants of an expression: of its operators, its conditions and its constants.

use super::tree::{Item, Kind};
use super::{Rewrite, Wrap};

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||", "or"],
    &["&&", "and"],
    &["|"],
    &["^", "xor"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

const ASSIGNMENTS: [&str; 11] = [
    "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=",
];

const NUMBER_TYPES: [&str; 12] = [
    "int", "long", "ll", "LL", "i64", "int64_t", "unsigned", "size_t", "double", "ld", "char",
    "__int128",
];

/// Calls that are taken to have no effect, and to cost little.
const PURE_CALLS: [&str; 12] = [
    "size", "length", "sz", "abs", "min", "max", "back", "front", "top", "begin", "end", "at",
];

/// A longer expression is a table, and each of its operators would take a frame of the stack.
const MOST_ITEMS: usize = 200;

pub(super) fn is_number_type(item: &Item) -> bool {
    item.is_any(&NUMBER_TYPES)
}

/// Whether it may be evaluated twice.
pub(super) fn is_pure(items: &[Item]) -> bool {
    items.iter().enumerate().all(|(at, item)| {
        let callee = items[..at].last().filter(|it| it.kind != Kind::Mark);
        let is_call = item.opens('(') && callee.is_some_and(|it| !it.is_any(&PURE_CALLS));
        let changes = item.is_any(&ASSIGNMENTS) || item.is_any(&["++", "--", "<<", ">>"]);
        !is_call && !changes && item.kind != Kind::Literal && is_pure(&item.inner)
    })
}

/// Whether an operator after these items is a binary one.
fn ends_an_operand(items: &[Item]) -> bool {
    match items {
        [] => false,
        [before @ .., last] if last.is_any(&["++", "--"]) => ends_an_operand(before),
        [before @ .., last] if last.opens('(') && !ends_an_operand(before) => {
            let is_cast = last.inner.iter().all(is_number_type)
                || last.inner.last().is_some_and(|it| it.is("*"));
            !is_cast
        }
        [.., last] => last.kind != Kind::Mark && !last.is_any(&["and", "or", "not", "new"]),
    }
}

/// The operator that is applied last, with its operands.
fn split<'i, 'a>(items: &'i [Item<'a>]) -> Option<(&'i [Item<'a>], &'a str, &'i [Item<'a>])> {
    let at = LEVELS.iter().find_map(|level| {
        let is_binary = |&at: &usize| items[at].is_any(level) && ends_an_operand(&items[..at]);
        (0..items.len().saturating_sub(1)).rfind(is_binary)
    })?;
    Some((&items[..at], items[at].text, &items[at + 1..]))
}

/// The value of a plain decimal literal.
fn integer(items: &[Item]) -> Option<i64> {
    let [item] = items else { return None };
    item.text.trim_end_matches(['l', 'L']).parse().ok()
}

impl Rewrite<'_> {
    pub(super) fn expression(&mut self, items: &[Item]) {
        let position = |marks: &[&str]| items.iter().position(|it| it.is_any(marks));
        if items.len() > MOST_ITEMS {
        } else if position(&[","]).is_some() {
            items
                .split(|it| it.is(","))
                .for_each(|it| self.expression(it));
        } else if items.first().is_some_and(|it| it.opens('[')) {
            let bodies = items.iter().filter(|it| it.opens('{'));
            bodies.for_each(|lambda| self.statements(&lambda.inner));
        } else if let Some(at) = position(&[&ASSIGNMENTS[..], &["?", ":"]].concat()) {
            match items[at].text {
                "?" => self.branch(&items[..at]),
                _ => self.expression(&items[..at]),
            }
            self.value(&items[at + 1..]);
        } else if let Some((left, operator, right)) = split(items) {
            self.operation(items, left, operator, right);
        } else if position(&["sizeof", "decltype", "assert"]).is_none() {
            let groups = items.iter().filter(|it| !it.opens('<'));
            groups.for_each(|group| self.expression(&group.inner));
        }
    }

    /// What is assigned or returned. 0 is left alone, since it may be a pointer.
    pub(super) fn value(&mut self, items: &[Item]) {
        match integer(items) {
            Some(1..) => self.nudge(items, &["lower", "raise"]),
            _ => self.expression(items),
        }
    }

    /// The condition of an `if`: a special case may be forgotten, or a guard.
    pub(super) fn branch(&mut self, items: &[Item]) {
        self.force(items, false, |it| {
            it.force(items, true, |it| it.expression(items))
        });
    }

    fn force(&mut self, items: &[Item], to: bool, within: impl FnOnce(&mut Self)) {
        let before = format!("whittle_force(#, {}, !!(", u8::from(to));
        self.wrap(
            items,
            items,
            Wrap::new(&before, "))", to.to_string()),
            within,
        );
    }

    fn operation(&mut self, items: &[Item], left: &[Item], operator: &str, right: &[Item]) {
        let (a, b) = (self.spelled(left), self.spelled(right));
        let operands = |it: &mut Self| {
            for operand in [left, right] {
                // Beside these, even 0 is a number.
                let least = i64::from(!LEVELS[6].contains(&operator));
                match integer(operand) {
                    Some(value) if value >= least && !["<<", ">>"].contains(&operator) => {
                        it.nudge_within(operand, items, &["lower", "raise"]);
                    }
                    _ => it.expression(operand),
                }
            }
        };
        match operator {
            "&&" | "and" | "||" | "or" => {
                for operand in [left, right] {
                    // A chain's terms are dropped one by one.
                    match split(operand).is_some_and(|(_, inner, _)| inner == operator) {
                        true => self.expression(operand),
                        false => self.force(operand, LEVELS[1].contains(&operator), |it| {
                            it.expression(operand)
                        }),
                    }
                }
            }
            "<" | "<=" | ">" | ">=" => {
                self.wrap(
                    items,
                    items,
                    boundary(&a, operator, &b, is_pure(items)),
                    operands,
                );
            }
            "+" | "-" if integer(right).is_none() => {
                self.expression(left);
                let other = if operator == "+" { "-" } else { "+" };
                let swapped = Wrap::new("whittle_negate(#, (", "))", format!("{a} {other} {b}"));
                self.wrap(right, items, swapped, |it| it.expression(right));
            }
            "*" => {
                let narrowed = Wrap::new("whittle_narrow(#, (", "))", format!("int({a} * {b})"));
                self.wrap(items, items, narrowed, operands);
            }
            "%" => {
                let differs = match is_pure(items) {
                    true => format!("({a}) % ({b}) != ({a})"),
                    false => "1".to_owned(),
                };
                let before = format!("(whittle_is(#, {differs}) ? ({a}) : ");
                self.wrap(items, items, Wrap::new(&before, ")", a), operands);
            }
            _ => operands(self),
        }
    }

    /// Mutants that are off by one, in the directions that `helpers` of prelude.h go.
    pub(super) fn nudge(&mut self, items: &[Item], helpers: &[&str]) {
        self.nudge_within(items, items, helpers);
    }

    pub(super) fn nudge_within(&mut self, items: &[Item], whole: &[Item], helpers: &[&str]) {
        let ([helper, others @ ..], [first, ..]) = (helpers, items) else {
            return self.expression(items);
        };
        let (step, sign) = if *helper == "raise" {
            (1, '+')
        } else {
            (-1, '-')
        };
        let becomes = match integer(items) {
            Some(value) => {
                let changed = value.saturating_add(step).to_string();
                let mut shown = whole.to_vec();
                let places = shown.iter_mut().filter(|it| it.span == first.span);
                places.for_each(|it| it.text = &changed);
                self.spelled(&shown)
            }
            None => format!("{} {sign} 1", self.spelled(items)),
        };
        let nudged = Wrap::new(&format!("whittle_{helper}(#, ("), "))", becomes);
        self.wrap(items, whole, nudged, |it| {
            it.nudge_within(items, whole, others)
        });
    }
}

/// `<` for `<=` and the like, written with the same operator, which may be all that a type has.
fn boundary(a: &str, operator: &str, b: &str, is_pure: bool) -> Wrap {
    let (other, not) = match operator.strip_suffix('=') {
        Some(strict) => (strict.to_owned(), ""),
        None => (format!("{operator}="), "!"),
    };
    let becomes = format!("{a} {other} {b}");
    let (forward, backward) = (
        format!("({a} {operator} {b})"),
        format!("({b} {operator} {a})"),
    );
    match is_pure {
        true => {
            let is_tie = format!("), {not}{forward} && {not}{backward})");
            Wrap::new("whittle_flip(#, (", &is_tie, becomes)
        }
        false => Wrap::new(&format!("(whittle_is(#, 1) ? !{backward} : "), ")", becomes),
    }
}

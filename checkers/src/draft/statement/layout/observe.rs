//! Reads samples by a layout alone, to test it and to see what each field holds.

use std::collections::BTreeSet;

use super::{Item, Layout, Node, Span};
use crate::draft::Sample;
use crate::draft::statement::language::{FieldId, Function, Term};

/// More different tokens than this are no list of words.
const MAX_WORDS: usize = 30;
/// Rounds that read nothing are legal, but a sample may not claim endless ones.
const MAX_EMPTY_ROUNDS: usize = 10_000;

/// What the samples hold in one field.
#[derive(Debug, Clone, Default)]
pub struct Seen {
    /// The least and the most, of the tokens that are numbers, rounded outward.
    pub values: Option<(i128, i128)>,
    pub lengths: Option<(usize, usize)>,
    pub places: usize,
    pub has_text: bool,
    pub characters: BTreeSet<char>,
    pub words: BTreeSet<String>,
    /// The earlier fields whose value is always this one's length.
    pub length_fields: Option<Vec<FieldId>>,
    /// Whether an empty line always comes before its line.
    pub is_after_blank: Option<bool>,
}

impl Seen {
    fn note(&mut self, token: &str) {
        let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
        let is_decimal =
            fraction.bytes().all(|byte| byte.is_ascii_digit()) && !token.ends_with('.');
        let is_padded = whole.len() > 1 && whole.starts_with(['0', '+']);
        match whole.parse::<i128>() {
            Ok(value) if is_decimal && !is_padded && whole.len() < 30 => {
                let slack = i128::from(!fraction.is_empty());
                let (least, most) = self.values.unwrap_or((value, value));
                let below = if whole.starts_with('-') { slack } else { 0 };
                self.values = Some((least.min(value - below), most.max(value + slack)));
                self.places = self.places.max(fraction.len());
            }
            _ => self.has_text = true,
        }
        let (shortest, longest) = self.lengths.unwrap_or((token.len(), token.len()));
        self.lengths = Some((shortest.min(token.len()), longest.max(token.len())));
        self.characters.extend(token.chars());
        if self.words.len() <= MAX_WORDS && !self.words.contains(token) {
            self.words.insert(token.into());
        }
    }
}

struct Reader<'a> {
    layout: &'a Layout,
    /// Those that are not empty, and whether an empty one comes before each.
    lines: Vec<(&'a str, bool)>,
    next: usize,
    /// Each field's latest token.
    latest: Vec<&'a str>,
    round: i128,
    empty_rounds: usize,
    seen: &'a mut [Seen],
}

impl Layout {
    /// If a sample does not fit, gives how many lines did, over all of them.
    pub fn observe(&self, samples: &[Sample]) -> Result<Vec<Seen>, usize> {
        let mut seen = vec![Seen::default(); self.fields.len()];
        let (mut progress, mut all_fit) = (0, true);
        for sample in samples {
            let mut is_blank = false;
            let lines = sample.input.lines().filter_map(|line| {
                let was_blank = std::mem::replace(&mut is_blank, line.trim().is_empty());
                (!is_blank).then_some((line, was_blank))
            });
            let mut reader = Reader {
                layout: self,
                lines: lines.collect(),
                next: 0,
                latest: vec![""; self.fields.len()],
                round: 0,
                empty_rounds: 0,
                seen: &mut seen,
            };
            all_fit &= reader.nodes(&self.nodes).is_some() && reader.next == reader.lines.len();
            progress += reader.next;
        }
        if all_fit { Ok(seen) } else { Err(progress) }
    }
}

impl<'a> Reader<'a> {
    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(items) => self.line(items),
            Node::Repeat(span, body) => self.repeat(span, body),
            Node::OneOf(alternatives) => {
                let start = self.next;
                alternatives.iter().find_map(|alternative| {
                    self.next = start;
                    self.nodes(alternative)
                })
            }
        })
    }

    fn repeat(&mut self, span: &Span, body: &[Node]) -> Option<()> {
        let first = self.value(&span.first)?;
        for round in 0..self.count(span)? {
            let start = self.next;
            self.round = first.checked_add(round as i128)?;
            self.nodes(body)?;
            self.empty_rounds += usize::from(self.next == start);
            (self.empty_rounds <= MAX_EMPTY_ROUNDS).then_some(())?;
        }
        Some(())
    }

    fn line(&mut self, items: &[Item]) -> Option<()> {
        let (line, is_after_blank) = self.lines.get(self.next).copied().unwrap_or_default();
        let mut tokens = line.split_whitespace();
        let mut taken: Vec<(FieldId, &'a str)> = Vec::new();
        let mut is_empty = true;
        for item in items {
            let id = match item {
                Item::Field(id) => *id,
                Item::Token(fixed) => {
                    is_empty = false;
                    tokens.next().filter(|token| token == fixed)?;
                    continue;
                }
            };
            let field = &self.layout.fields[id];
            let count = field.row.as_ref().map_or(Some(1), |row| self.count(row))?;
            for _ in 0..if field.is_joined { count.min(1) } else { count } {
                let token = tokens.next()?;
                (!field.is_joined || token.len() == count).then_some(())?;
                self.latest[id] = token;
                taken.push((id, token));
                is_empty = false;
            }
        }
        if !is_empty {
            tokens.next().is_none().then_some(())?;
            self.next += 1;
        }
        for (id, token) in taken {
            let seen = &mut self.seen[id];
            seen.note(token);
            *seen.is_after_blank.get_or_insert(true) &= is_after_blank;
            let earlier = seen.length_fields.get_or_insert_with(|| (0..id).collect());
            earlier.retain(|&earlier| self.latest[earlier].parse() == Ok(token.len()));
        }
        Some(())
    }

    fn count(&self, span: &Span) -> Option<usize> {
        self.value(&span.count)?.try_into().ok()
    }

    fn value(&self, term: &Term) -> Option<i128> {
        match term {
            Term::Integer(value) => Some(*value),
            Term::Field(id) => self.latest[*id].parse().ok(),
            Term::Round(_) => Some(self.round),
            Term::Binary(operator, left, right) => {
                operator.apply(self.value(left)?, self.value(right)?)
            }
            Term::Call(Function::Size, inner) => match inner[..] {
                [Term::Field(id)] => Some(self.latest[id].len() as i128),
                _ => None,
            },
            _ => None,
        }
    }
}

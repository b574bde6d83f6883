//! The rules that a draft can keep, and whether some readings obey them.

pub mod compare;
pub mod discover;
pub mod graph;
mod lists;
pub mod pattern;
pub mod polygon;
mod strings;
pub mod table;

use std::collections::HashSet;
use std::hash::Hash;

use self::graph::{Edges, GraphRule, is_parent_list};
use self::pattern::Part;
use self::polygon::PolygonRule;
use self::table::{Cells, TableRule};
use super::formula::{Formula, Id};
use super::layout::ROOT;
use super::layout::readings::{Kind, Place, Readings};

/// The odds, in bits, that a rule is the problem's and no accident of the samples.
pub type Weight = f32;

/// A rule that every sample obeys.
#[derive(Debug, Clone)]
pub struct Finding {
    /// The variable, or the block, that it is about.
    pub subject: Id,
    pub rule: Rule,
    pub weight: Weight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Rule {
    /// Of each value; of a string, its length.
    Compare(Relation, Formula),
    Residue {
        modulus: i128,
        remainder: i128,
    },
    Prime,
    OneOf(Vec<String>),
    /// Of each list.
    Distinct,
    DistinctExcept(i128),
    /// Each value of this column is above that of the other one in the row before.
    AfterPrevious(Id),
    Rising,
    Falling,
    NeighboursDiffer,
    StartsWith(i128),
    Total(Relation, Formula),
    /// Of the parents of vertices 2 to n, in any order.
    FormsTree,
    /// Of a list with no stated length: it ends in the first value, and the rest are at least the second.
    EndsWith(i128, i128),
    /// Of a list of words with no stated length: the fewest and the most characters on its line.
    Sentence(i128, i128),
    /// Of a column: with the one before, it names an edge of this graph.
    NamesEdge(Edges),
    NotAllEqual,
    NotAllNegative,
    /// Of each string.
    Alphabet(Vec<u8>),
    /// Only the first letters of the alphabet, from this one, as many as a number says.
    FirstLetters(u8, Id),
    Pattern(Vec<Part>),
    Brackets(Vec<u8>),
    NoLetterTwice,
    NoLeadingZero,
    DiffersFrom(Id),
    Table(Cells, TableRule),
    /// Of a block.
    DistinctRounds,
    Polygon(PolygonRule),
    /// Of a branch: it is taken only while this other one has been taken more often.
    Undoes(Id),
    Graph(Edges, GraphRule),
    /// The most that a size, or a product of two, adds up to over an input.
    Budget(Formula, i128),
}

impl Relation {
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::AtMost => left <= right,
            Self::AtLeast => left >= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }
}

impl Rule {
    pub fn holds(&self, id: Id, seen: &Readings) -> bool {
        let (values, tokens) = (seen.values(id), seen.tokens(id));
        let each_list = |test: &dyn Fn(Place, &[i128]) -> bool| {
            let mut lists = seen.lists(id).into_iter();
            lists.all(|(at, list)| test(at, &values[list]))
        };
        let each_token_list = |test: &dyn Fn(&[&str]) -> bool| {
            let mut lists = seen.lists(id).into_iter();
            lists.all(|(_, list)| test(&tokens[list]))
        };
        let compares = |relation: Relation, value, formula, at| {
            let bound = seen.evaluate(formula, at);
            bound.is_some_and(|bound| relation.holds(value, bound))
        };
        match *self {
            Self::Compare(relation, formula) => (seen.places(id).zip(values))
                .all(|(at, &value)| compares(relation, value, formula, at)),
            Self::Residue { modulus, remainder } => {
                (values.iter()).all(|value| value.rem_euclid(modulus) == remainder)
            }
            Self::Prime => values
                .iter()
                .all(|&value| u64::try_from(value).is_ok_and(primal_check::miller_rabin)),
            Self::OneOf(ref words) => {
                (tokens.iter()).all(|token| words.iter().any(|word| word == token))
            }
            Self::Distinct => each_token_list(&|list| all_differ(list)),
            Self::DistinctExcept(free) => {
                each_list(&|_, list| all_differ(list.iter().filter(|&&value| value != free)))
            }
            Self::AfterPrevious(other) => seen.lists(id).into_iter().all(|(_, list)| {
                list.skip(1)
                    .all(|row| values[row] > seen.values(other)[row - 1])
            }),
            Self::Rising if seen.kinds[id] == Kind::Text => {
                each_token_list(&|list| list.is_sorted())
            }
            Self::Rising => each_list(&|_, list| list.is_sorted()),
            Self::EndsWith(last, least) => each_list(
                &|_, list| matches!(list, [rest @ .., end] if *end == last && rest.iter().all(|&n| n >= least)),
            ),
            Self::Sentence(least, most) => {
                each_list(&|_, list| (least..=most).contains(&sentence_length(list)))
            }
            Self::NamesEdge(edges) => edges.are_named_by(id, seen),
            Self::Polygon(rule) => rule.holds(id, seen),
            Self::Undoes(other) => (0..seen.rounds(id))
                .map(|round| seen.start_of(id, round))
                .all(|at| seen.earlier_lines(id, at) < seen.earlier_lines(other, at)),
            Self::Falling => each_list(&|_, list| list.is_sorted_by(|a, b| a >= b)),
            Self::NeighboursDiffer => each_list(&|_, list| list.is_sorted_by(|a, b| a != b)),
            Self::StartsWith(first) => each_list(&|_, list| list[0] == first),
            Self::Total(relation, formula) => {
                let has_no_empty_list = || seen.lists(id).len() == list_count(id, seen);
                each_list(&|at, list| compares(relation, list.iter().sum(), formula, at))
                    && (relation == Relation::AtMost || has_no_empty_list())
            }
            Self::FormsTree => each_list(&|_, list| is_parent_list(list)),
            Self::NotAllEqual => each_token_list(&|list| {
                list.len() < 2 || list.iter().any(|token| *token != list[0])
            }),
            Self::NotAllNegative => each_list(&|_, list| list.iter().any(|&value| value >= 0)),
            Self::Alphabet(ref alphabet) => {
                (letters(tokens).iter()).all(|(letter, _)| alphabet.contains(letter))
            }
            Self::FirstLetters(first, count) => seen.places(id).zip(tokens).all(|(at, token)| {
                let known = i128::from(first)..i128::from(first) + seen.single(count, at);
                known.end <= known.start + 26 && token.bytes().all(|c| known.contains(&c.into()))
            }),
            Self::Pattern(ref parts) => tokens.iter().all(|token| pattern::fits(parts, token)),
            Self::Brackets(ref pairs) => tokens.iter().all(|token| is_balanced(token, pairs)),
            Self::NoLetterTwice => tokens.iter().all(|token| all_differ(token.bytes())),
            Self::NoLeadingZero => tokens.iter().all(|token| !token.starts_with('0')),
            Self::DiffersFrom(other) => tokens.iter().zip(seen.tokens(other)).all(|(a, b)| a != b),
            Self::Table(cells, ref rule) => rule.holds(id, cells, seen),
            Self::DistinctRounds => rounds_differ(id, seen),
            Self::Graph(edges, rule) => edges.all_obey(rule, id, seen),
            Self::Budget(amount, limit) => largest_total(id, amount, seen) <= limit,
        }
    }
}

/// Of words of these lengths, with a space between each two.
pub fn sentence_length(words: &[i128]) -> i128 {
    words.iter().sum::<i128>() + words.len() as i128 - 1
}

fn list_count(id: Id, seen: &Readings) -> usize {
    let block = seen.shape.block_of(id);
    match seen.shape.count(id) {
        Some(_) => seen.rounds(block),
        None => seen.rounds(seen.shape.block_of(block)),
    }
}

pub fn all_differ<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> bool {
    let mut earlier = HashSet::new();
    items.into_iter().all(|item| earlier.insert(item))
}

/// Each character that occurs, with how often.
pub fn letters(tokens: &[&str]) -> Vec<(u8, usize)> {
    let mut counts = [0; 256];
    for byte in tokens.iter().flat_map(|token| token.bytes()) {
        counts[usize::from(byte)] += 1;
    }
    (0..=255).zip(counts).filter(|&(_, n)| n > 0).collect()
}

fn is_balanced(token: &str, pairs: &[u8]) -> bool {
    let mut open = Vec::new();
    let is_nested = token.bytes().all(|byte| {
        match pairs.iter().position(|&bracket| bracket == byte) {
            Some(at) if at % 2 == 0 => open.push(at),
            Some(at) => return open.pop() == Some(at - 1),
            None => return false,
        }
        true
    });
    is_nested && open.is_empty()
}

fn rounds_differ(block: Id, seen: &Readings) -> bool {
    let fields = seen.shape.fields_of(block);
    let row = |round| {
        let cells = |&id: &Id| &seen.tokens(id)[seen.in_round(id, round)];
        fields.iter().map(cells).collect::<Vec<_>>()
    };
    seen.runs(block).all(|run| all_differ(run.map(row)))
}

/// The most that `amount`, taken once for each value of `id`, adds up to in a sample.
pub fn largest_total(id: Id, amount: Formula, seen: &Readings) -> i128 {
    let mut totals = vec![0i128; seen.rounds(ROOT)];
    for at in seen.places(id) {
        let total = &mut totals[seen.round_of(ROOT, at)];
        *total = total.saturating_add(seen.evaluate(amount, at).unwrap_or(0));
    }
    totals.into_iter().max().unwrap_or(0)
}

impl Finding {
    pub fn table_rule(&self) -> Option<&TableRule> {
        match &self.rule {
            Rule::Table(_, rule) => Some(rule),
            _ => None,
        }
    }
}

//! Judges a layout by the values that it reads, which the search does not look at.

use super::moves::{CHOICE, Cost, VALUE};
use super::readings::{Kind, Readings};
use super::shape::Shape;
use super::sheet::{Sheet, integer};
use super::{Branch, Item};
use crate::draft::samples::formula::{Formula, Id};
use crate::draft::samples::model::is_answered;
use crate::draft::samples::rules::compare::stated_length;
use crate::draft::samples::rules::graph::{self, GraphRule};
use crate::draft::samples::rules::{Finding, Rule, polygon};

const MIXED_COLUMN: Cost = 70;
const ANSWERED: Cost = -8;
const STATED_LENGTH: Cost = -30;
/// For rows that make a tree or a polygon.
const KNOWN_SHAPE: Cost = -30;
/// For a third string in a row of one length, which is more likely a row of a board.
const LOOSE_ROW: Cost = 30;
/// For a count that most likely counts tests, since each round has an answer, yet is used in them.
const REUSED_TEST_COUNT: Cost = 100;

/// What to add to the layout's cost; `None` if it is no fair reading.
pub fn surcharge(sheet: &Sheet, layout: &[Item], answers: &[Option<usize>]) -> Option<Cost> {
    let shape = Shape::new(layout);
    let seen = Readings::new(sheet, &shape, None)?;
    let mut cost = choices(layout, &seen)?;
    for id in shape.fields() {
        if seen.tokens(id).is_empty() {
            return None;
        }
        cost += MIXED_COLUMN * Cost::from(is_mixed(id, &seen));
        let is_varied = seen.span(id).is_some_and(|(low, high)| low < high);
        if seen.kinds[id] == Kind::Text && is_varied && stated_length(id, &seen).is_some() {
            cost += STATED_LENGTH;
        }
        cost += LOOSE_ROW * Cost::from(is_loose_row(id, &seen));
    }
    for block in shape.repeats() {
        let Some(count) = shape.stated_count(block) else {
            continue;
        };
        if is_answered(block, &seen, answers) {
            let inside = (block + 1..shape.variables.len()).filter_map(|id| shape.stated_count(id));
            let is_reused = inside.flat_map(Formula::ids).any(|id| count.mentions(id));
            let is_doubtful = is_reused && answers.len() == 1 && layout.len() == 2;
            cost += if is_doubtful {
                REUSED_TEST_COUNT
            } else {
                ANSWERED
            };
        }
        if shape.is_rows(block)
            && polygon::find(block, &seen)
                .iter()
                .any(|found| found.weight > 0.0)
        {
            cost += KNOWN_SHAPE;
        }
        if shape.is_rows(block) && count.plus == -1 {
            let rules = graph::find(block, &seen, |_| None);
            let is_tree = |found: &Finding| matches!(found.rule, Rule::Graph(_, GraphRule::Tree));
            cost += KNOWN_SHAPE * Cost::from(rules.iter().any(is_tree));
        }
    }
    Some(cost)
}

fn is_loose_row(id: Id, seen: &Readings) -> bool {
    let is_row = |other: Id| {
        seen.kinds[other] == Kind::Text
            && seen.shape.variables[other].line.len() == 1
            && seen.shape.block_of(other) == seen.shape.block_of(id)
            && seen
                .span(other)
                .is_some_and(|(low, high)| low == high && low > 2)
            && seen.span(other) == seen.span(id)
    };
    id > 2 && (id - 2..=id).all(is_row)
}

/// Whether numbers and words share a column.
fn is_mixed(id: Id, seen: &Readings) -> bool {
    let tokens = seen.tokens(id);
    seen.kinds[id] == Kind::Text
        && tokens
            .iter()
            .any(|token| token.len() < 3 && integer(token).is_some())
        && tokens
            .iter()
            .any(|token| !token.contains(|c: char| c.is_ascii_digit()))
}

fn choices(items: &[Item], seen: &Readings) -> Option<Cost> {
    let cost = |item: &Item| match item {
        Item::Line(_) => Some(0),
        Item::Repeat { body, .. } => choices(body, seen),
        Item::Choice(_, branches) => {
            let width = branches.first()?.fields.len();
            match branches.iter().all(|branch| branch.fields.len() == width) {
                true => even_choice(branches, seen),
                false => Some(uneven_choice(branches)),
            }
        }
    };
    items.iter().map(cost).sum()
}

/// The last keyword, if they are numbers that count up from 0 or 1.
fn last_number(branches: &[Branch]) -> Option<i128> {
    let first = integer(&branches[0].keyword).filter(|&first| first <= 1)?;
    let mut numbered = branches.iter().zip(first..);
    let is_numbered = numbered.all(|(branch, number)| integer(&branch.keyword) == Some(number));
    is_numbered.then(|| first + branches.len() as i128 - 1)
}

fn has_number(branches: &[Branch]) -> bool {
    branches
        .iter()
        .any(|branch| integer(&branch.keyword).is_some())
}

fn uneven_choice(branches: &[Branch]) -> Cost {
    let fields = branches.iter().flat_map(|branch| &branch.fields);
    let lists = fields
        .clone()
        .filter(|field| field.length.is_some())
        .count();
    // Lines that start with their own length are lists, not queries.
    let is_list = |branch: &Branch| branch.keyword == branch.fields.len().to_string();
    let is_mixed = has_number(branches) && branches.iter().any(|b| integer(&b.keyword).is_none());
    let oddities = lists
        + usize::from(branches.iter().all(is_list))
        + usize::from(has_number(branches) && last_number(branches).is_none())
        + 3 * usize::from(is_mixed);
    (15 * branches.len() + 8 * fields.count() + 40 * oddities) as Cost
}

/// Lines of one width are queries only if a few keywords keep coming back.
fn even_choice(branches: &[Branch], seen: &Readings) -> Option<Cost> {
    let highest = |id: Id| Some(seen.span(id)?.1);
    let earlier = &seen.shape.variables[branches[0].block].earlier;
    if has_number(branches) {
        // Small numbers in a first column are otherwise positions, or values like the rest.
        let last = last_number(branches)?;
        let fields = branches.iter().flat_map(|branch| &branch.fields);
        let values = fields.filter_map(|field| highest(field.id)).max()?;
        let mut sizes = earlier.iter().filter(|&&id| seen.is_single_integer(id));
        if values <= last + 2 || sizes.any(|&id| highest(id) <= Some(last + 1)) {
            return None;
        }
    }
    let rows = branches.iter().map(|branch| seen.rounds(branch.block));
    let is_shown = (2..=4).contains(&branches.len())
        && rows.clone().all(|rows| rows >= 2)
        && rows.sum::<usize>() >= 3 * branches.len();
    let width = branches[0].fields.len() as Cost;
    let plain = 10 + VALUE * (width + 1);
    (is_shown && (width > 1 || (width == 1 && earlier.len() > 2))).then_some(plain - CHOICE - 2)
}

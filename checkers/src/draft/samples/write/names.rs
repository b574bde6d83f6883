//! The names that a person would give: `n` for a size, `a` for an array, `u v` for an edge.

use crate::draft::samples::formula::{Atom, Formula, Id};
use crate::draft::samples::layout::readings::Kind;
use crate::draft::samples::layout::shape::Role;
use crate::draft::samples::model::Model;
use crate::draft::samples::rules::{Relation, Rule};

/// The name of every position; only the innermost is ever used.
pub const POSITION: &str = "i";

pub fn names(model: &Model) -> Vec<String> {
    let shape = &model.shape;
    let mut names = vec![POSITION.to_owned(); shape.variables.len()];
    // Those with the strongest claim to a name choose first.
    let mut fields: Vec<_> = shape.fields().map(|id| (wishes(id, model), id)).collect();
    fields.sort_by_key(|&((rank, _), id)| (rank, id));
    for ((_, wishes), id) in fields {
        let letters = wishes.chars().chain("xyzcdefg".chars()).map(String::from);
        let numbered = (2..).map(|number| format!("{}{number}", &wishes[..1]));
        let mut offers = letters.chain(numbered);
        let free = offers.find(|name| !names.contains(name));
        names[id] = free.expect("numbers do not run out");
    }
    names
}

/// The letters that suit a variable, best first, after the rank of its claim.
fn wishes(id: Id, model: &Model) -> (u8, &'static str) {
    let shape = &model.shape;
    let block = shape.block_of(id);
    if model.counts_tests(id) {
        return (0, "t");
    }
    if model.graph_of_end(id).is_some() {
        return (1, "uv");
    }
    if model.sizes[id] {
        return (1, size_wishes(id, model));
    }
    match (model.kinds[id], shape.role(id)) {
        (Kind::Text, _) if model.extents[id].high == 1 => (2, "cd"),
        (Kind::Text, _) => (2, "stpw"),
        (_, Role::Array(_)) if is_permutation(id, model) => (2, "pq"),
        (_, Role::Array(_)) => (2, "abcd"),
        _ if starts_range(id, model) => (3, "l"),
        _ if starts_range(id - 1, model) => (3, "r"),
        _ if model.edges(block).is_some() => (3, "wc"),
        _ if model.is_column(id) => (4, "xyzw"),
        _ if shape.fields_of(block) == [id] => (4, "n"),
        _ if shape
            .fields()
            .any(|size| model.sizes[size] && !model.counts_tests(size)) =>
        {
            (3, "kxyz")
        }
        _ => (4, "abcdefgh"),
    }
}

fn size_wishes(id: Id, model: &Model) -> &'static str {
    let shape = &model.shape;
    for field in shape.fields() {
        let is_grid = model.grids[field].is_some();
        let rows = shape.stated_count(shape.block_of(field));
        match rows
            .and_then(Formula::base)
            .zip(model.length(field).and_then(Formula::base))
        {
            Some((rows, columns)) if is_grid && rows != columns && rows == id => return "hn",
            Some((rows, columns)) if is_grid && rows != columns && columns == id => return "wm",
            _ => {}
        }
    }
    match counts_queries(id, model) {
        true => "qmk",
        false if model.is_column(id) => "kmn",
        false => "nmkq",
    }
}

/// Whether it counts only the last rows, and those follow other data or are of several kinds.
fn counts_queries(id: Id, model: &Model) -> bool {
    let shape = &model.shape;
    let is_counted = |other: &Id| shape.stated_count(*other).is_some_and(|n| n.mentions(id));
    let counted: Vec<_> = (0..shape.variables.len()).filter(is_counted).collect();
    let is_data = |other: Id| model.is_column(other) || model.kinds[other] == Kind::Text;
    shape.repeats().last().is_some_and(|last| {
        let follows_data = shape.fields().any(|other| other < last && is_data(other));
        counted == [last]
            && model.edges(last).is_none()
            && (follows_data || shape.fields_of(last).is_empty())
    })
}

fn likely_rules(id: Id, model: &Model) -> impl Iterator<Item = &Rule> + Clone {
    let likely = model.findings_of(id).filter(|finding| finding.weight > 0.0);
    likely.map(|finding| &finding.rule)
}

fn is_permutation(id: Id, model: &Model) -> bool {
    let count = model.shape.stated_count(id);
    let mut rules = likely_rules(id, model);
    let is_parents = |rule: &Rule| {
        [
            Rule::FormsTree,
            Rule::Compare(Relation::AtMost, Atom::Position.plus(0)),
        ]
        .contains(rule)
    };
    let is_index = |rule: &Rule| matches!(*rule, Rule::Compare(Relation::AtMost, bound) if Some(bound) == count);
    rules.clone().any(is_parents)
        || (rules.clone().any(is_index) && rules.any(|rule| *rule == Rule::Distinct))
}

fn starts_range(id: Id, model: &Model) -> bool {
    let follows = Rule::Compare(Relation::AtLeast, Formula::of(id));
    model.shape.variables[id].line.contains(&(id + 1))
        && !model.sizes[id]
        && likely_rules(id + 1, model).any(|rule| *rule == follows)
}

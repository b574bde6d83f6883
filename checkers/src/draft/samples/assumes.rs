//! Says what an input does that no sample did.

use super::formula::{Atom, Formula, Id};
use super::layout::readings::{Kind, Readings};
use super::layout::shape::Role;
use super::layout::sheet::{Sheet, split_sentinel};
use super::model::Model;
use super::rules::graph::GraphRule;
use super::rules::table::{Cells, TableRule};
use super::rules::{Finding, Relation, Rule, Weight};
use super::terms::{FAINT, Terms};
use super::write::spell::{self, quoted};

const MAX_REMARKS: usize = 4;

/// The likeliest to matter come first. `input` is tidy.
pub fn assumes(model: &Model, input: &str) -> Vec<String> {
    let body = split_sentinel(input).filter(|&(_, last)| model.sentinel.as_deref() == Some(last));
    let sheet = Sheet::new([body.map_or(input, |(body, _)| body)]);
    let Some(seen) = Readings::new(&sheet, &model.shape, Some(&model.kinds)) else {
        return vec!["no sample has its lines laid out like this".into()];
    };
    let terms = Terms::narrow(model);
    let ids = 0..model.shape.variables.len();
    let mut remarks: Vec<_> = ids.flat_map(|id| terms.range_remarks(id, &seen)).collect();
    let is_broken = |finding: &&Finding| !finding.rule.holds(finding.subject, &seen);
    let broken: Vec<_> = model.findings.iter().filter(is_broken).collect();
    let is_own = |finding: &&Finding| !broken.iter().any(|other| covers(other, finding));
    let (idle, telling): (Vec<_>, Vec<_>) =
        (broken.iter().copied().filter(is_own)).partition(|finding| is_coincidence(finding));
    let remark = |finding: &Finding| {
        (
            finding.weight,
            format!("no sample has {}", terms.breach(finding)),
        )
    };
    remarks.extend(telling.into_iter().map(remark));
    if remarks.is_empty() {
        let likeliest = idle
            .into_iter()
            .max_by(|a, b| a.weight.total_cmp(&b.weight));
        remarks.extend(likeliest.map(remark));
    }
    remarks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut texts = Vec::new();
    for (_, text) in remarks {
        if texts.len() < MAX_REMARKS && !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}

/// A faint pattern in numbers or letters is worth a word only when there is nothing else to say.
fn is_coincidence(finding: &Finding) -> bool {
    let is_degenerate = matches!(
        finding.rule,
        Rule::NotAllEqual | Rule::NotAllNegative | Rule::Alphabet(_) | Rule::Distinct
    );
    finding.weight <= FAINT && !is_degenerate
}

/// Whether to say that `first` is broken says it of `second` too.
fn covers(first: &Finding, second: &Finding) -> bool {
    let is_looser = match (&first.rule, &second.rule) {
        (Rule::Compare(Relation::AtMost, a), Rule::Compare(Relation::AtMost, b)) => {
            a.term == b.term && a.plus > b.plus
        }
        (Rule::Compare(Relation::AtLeast, a), Rule::Compare(Relation::AtLeast, b)) => {
            a.term == b.term && a.plus < b.plus
        }
        (
            Rule::Compare(Relation::AtMost | Relation::AtLeast, a),
            Rule::Compare(Relation::Equal, b),
        ) => a == b,
        (Rule::Graph(_, GraphRule::SimpleDirected), Rule::Graph(_, GraphRule::Simple)) => true,
        _ => false,
    };
    is_looser && first.subject == second.subject
}

impl Terms<'_> {
    fn range_remarks(&self, id: Id, seen: &Readings) -> Vec<(Weight, String)> {
        let model = self.model;
        let name = &model.names[id];
        let mut remarks = Vec::new();
        if let Some(((least, most), (low, high))) = model.open_spans[id].zip(seen.open_span(id)) {
            let items = match model.shape.role(id) {
                Role::Array(_) => format!("values in {name}"),
                _ => "lines".into(),
            };
            remarks.extend((low < least).then(|| (0.0, format!("no sample has so few {items}"))));
            remarks.extend((high > most).then(|| (-1.0, format!("no sample has so many {items}"))));
        }
        let is_field = matches!(model.shape.role(id), Role::Single | Role::Array(_));
        let is_told = model.length(id).is_some()
            || model.graph_of_end(id).is_some()
            || self
                .of(id)
                .any(|finding| matches!(finding.rule, Rule::Pattern(_)));
        let Some((low, high)) = seen.span(id).filter(|_| is_field && !is_told) else {
            return remarks;
        };
        let (places, less, more) = match model.kinds[id] {
            Kind::Number(places) => (places, "smaller", "larger"),
            Kind::Text => (0, "shorter", "longer"),
        };
        let subject = match model.shape.role(id) {
            Role::Array(_) => format!("a value in {name}"),
            _ => name.clone(),
        };
        let remark = |word, end| {
            let end = spell::number(end, places);
            format!("{subject} is {word} than in any sample, where it stops at {end}")
        };
        let (least, most) = self.spans[id];
        if low < least && self.end(id, Relation::AtLeast).constant.is_some() {
            // Statements often start from 1 or 2, and seldom from more.
            let weight = if low <= 0 {
                2.0
            } else {
                1.5 - low.min(4) as Weight * 0.7
            };
            remarks.push((weight, remark(less, least)));
        }
        if high > most && self.end(id, Relation::AtMost).constant.is_some() {
            let weight = ((high as Weight / most.max(1) as Weight).log10() - 1.0).min(2.0);
            remarks.push((weight, remark(more, most)));
        }
        remarks
    }

    /// Completes "no sample has".
    fn breach(&self, finding: &Finding) -> String {
        let (id, names) = (finding.subject, &self.model.names);
        let name = &names[id];
        let value = self.formula(Formula::of(id));
        match finding.rule {
            Rule::Compare(relation, bound) => self.comparison(&value, relation, bound),
            Rule::Total(relation, total) => {
                self.comparison(&format!("the sum of {name}"), relation, total)
            }
            Rule::Residue {
                modulus: 2,
                remainder,
            } => format!("an {} {name}", ["odd", "even"][remainder as usize]),
            Rule::Residue { modulus, .. } => format!("{name} other than a multiple of {modulus}"),
            Rule::Prime => format!("{name} other than a prime"),
            Rule::OneOf(ref words) => format!("{name} other than {}", words.join(", ")),
            Rule::Distinct => format!("equal values in {name}"),
            Rule::DistinctExcept(free) => format!("equal values other than {free} in {name}"),
            Rule::AfterPrevious(other) => {
                format!("{name} <= the {} of the line before", names[other])
            }
            Rule::FirstLetters(_, count) => {
                format!("a letter past the first {} in {name}", names[count])
            }
            Rule::Pattern(_) => format!("{name} with such parts"),
            Rule::Rising => format!("{name} out of ascending order"),
            Rule::Falling => format!("{name} out of descending order"),
            Rule::NeighboursDiffer => format!("equal neighbours in {name}"),
            Rule::StartsWith(first) => format!("{name} starting with anything but {first}"),
            Rule::FormsTree => format!("parents in {name} that form no tree"),
            Rule::EndsWith(last, _) => format!("{last} anywhere in {name} but at its end"),
            Rule::Sentence(least, most) => format!("{name} of a length outside {least}..{most}"),
            Rule::NamesEdge(_) => {
                format!("{} {name} other than an edge of the graph", names[id - 1])
            }
            Rule::Polygon(rule) => format!(
                "points that are not the corners of a simple{} polygon",
                rule.word()
            ),
            Rule::Undoes(other) => {
                let [own, other] = [id, other].map(|id| self.formula(Atom::Lines(id).plus(0)));
                format!("{own} > {other} at any point")
            }
            Rule::NotAllEqual => format!("all values in {name} equal"),
            Rule::NotAllNegative => format!("only negative values in {name}"),
            Rule::Alphabet(ref letters) => {
                format!("a character outside {} in {name}", spell::alphabet(letters))
            }
            Rule::Brackets(_) => format!("unbalanced brackets in {name}"),
            Rule::NoLetterTwice => format!("a character twice in {name}"),
            Rule::NoLeadingZero => format!("{name} starting with 0"),
            Rule::DiffersFrom(other) => format!("{name} equal to {}", names[other]),
            Rule::Table(Cells::Grid(_), ref rule) => table_breach("a grid", rule),
            Rule::Table(_, ref rule) => table_breach(name, rule),
            Rule::DistinctRounds => "the same line twice in a list".into(),
            Rule::Graph(_, rule) => graph_breach(rule).into(),
            Rule::Budget(amount, limit) => format!("{} above {limit} in all", self.formula(amount)),
        }
    }

    fn comparison(&self, value: &str, relation: Relation, bound: Formula) -> String {
        let (sign, bound) = match (relation, bound.plus) {
            (Relation::AtMost, -1) => (">=", bound.shifted(1)),
            (Relation::AtLeast, 1) => ("<=", bound.shifted(-1)),
            (Relation::AtMost, _) => (">", bound),
            (Relation::AtLeast, _) => ("<", bound),
            (Relation::Equal, _) => ("!=", bound),
            (Relation::Unequal, _) => ("=", bound),
        };
        format!("{value} {sign} {}", self.formula(bound))
    }
}

fn table_breach(table: &str, rule: &TableRule) -> String {
    match rule {
        TableRule::Cells(_) => format!("{table} with these cells"),
        TableRule::AtLeastOne(cell) => format!("{table} without {}", quoted(cell)),
        TableRule::AtMostOne(cell) => format!("{table} with more than one {}", quoted(cell)),
        TableRule::Border(cell) => {
            format!("{table} with a border of anything but {}", quoted(cell))
        }
        TableRule::First(cell) => format!("{table} starting with anything but {}", quoted(cell)),
        TableRule::Last(cell) => format!("{table} ending in anything but {}", quoted(cell)),
        TableRule::Symmetric => format!("{table} that is not symmetric"),
        TableRule::Diagonal(cell, _) => {
            format!("{table} with other values on its diagonal than {cell}, or so low off it")
        }
        TableRule::Distinct => format!("equal values in {table}"),
    }
}

fn graph_breach(rule: GraphRule) -> &'static str {
    match rule {
        GraphRule::Tree => "edges that form no tree",
        GraphRule::Outward => "an edge that points towards the first vertex",
        GraphRule::Loopless => "an edge from a vertex to itself",
        GraphRule::Simple => "two edges between the same vertices",
        GraphRule::SimpleDirected => "the same edge twice",
        GraphRule::Connected => "a graph that is not connected",
        GraphRule::Acyclic => "a directed cycle",
        GraphRule::Reachable(_) => "a vertex that no path reaches from the start",
        GraphRule::Forest => "a cycle",
        GraphRule::Increasing => "an edge whose first end is the larger",
    }
}

//! Collects the rules that all samples obey, each weighed by how likely it is to be the problem's.

use std::collections::BTreeSet;

use super::compare::Comparer;
use super::table::{self, Cells};
use super::{Finding, Relation, Rule, Weight, largest_total};
use super::{graph, polygon};
use crate::draft::samples::formula::{Atom, Formula, Id, Term};
use crate::draft::samples::layout::ROOT;
use crate::draft::samples::layout::readings::{INTEGER, Kind, Readings};
use crate::draft::samples::layout::shape::Role;

/// Sizes that add up to less than this need no bound on their total.
const HARMLESS_TOTAL: i128 = 20_000;
/// A larger number is a value, not a count.
const MAX_ITEMS: i128 = 1_000_000;

pub struct Discovery<'a> {
    pub seen: &'a Readings<'a>,
    pub tests: Option<Id>,
    /// Whether a variable counts items, letters or vertices.
    pub sizes: Vec<bool>,
    pub grids: Vec<Option<usize>>,
    pub findings: Vec<Finding>,
}

impl<'a> Discovery<'a> {
    /// `tests` is the block whose rounds are separate tests.
    pub fn new(seen: &'a Readings<'a>, tests: Option<Id>) -> Self {
        let shape = seen.shape;
        let is_size = |id| shape.role(id) == Role::Single && shape.is_count(id);
        let sizes: Vec<_> = (0..shape.variables.len()).map(is_size).collect();
        let mut first = Self::given(seen, tests, sizes.clone());
        first.mark_shared_bounds();
        // That a number counts vertices shows only late, and changes how its rules are weighed.
        let lengths: Vec<_> = shape.fields().filter_map(|id| first.length(id)).collect();
        let is_late = |id: Id| {
            first.sizes[id] && !sizes[id] && !lengths.iter().any(|length| length.mentions(id))
        };
        match shape.fields().any(is_late) {
            true => Self::given(seen, tests, first.sizes),
            false => first,
        }
    }

    /// A number that bounds two neighbouring columns counts what they point at.
    fn mark_shared_bounds(&mut self) {
        let (seen, tests) = (self.seen, self.tests);
        let has_next = |id: Id| seen.shape.variables[id].line.contains(&(id + 1));
        let starts_pair = |&id: &Id| seen.shape.is_column(id, tests) && has_next(id);
        for id in seen.shape.fields().filter(starts_pair) {
            if let Some(size) = self.likeliest_bound(id)
                && self.likeliest_bound(id + 1) == Some(size)
                && seen.span(size).is_some_and(|(_, high)| high <= MAX_ITEMS)
            {
                self.sizes[size] = true;
            }
        }
    }

    fn given(seen: &'a Readings<'a>, tests: Option<Id>, sizes: Vec<bool>) -> Self {
        let shape = seen.shape;
        let mut discovery = Self {
            seen,
            tests,
            sizes,
            grids: vec![None; shape.variables.len()],
            findings: Vec::new(),
        };
        let fields = shape.fields().filter(|&id| !seen.values(id).is_empty());
        for id in fields.clone().filter(|&id| seen.kinds[id] == Kind::Text) {
            discovery.text(id);
        }
        for id in fields.clone() {
            if discovery.length(id).is_none() {
                let found = Comparer::find(id, seen, tests, &discovery.sizes);
                discovery.findings.extend(found);
            }
            if seen.kinds[id] != Kind::Text {
                discovery.number(id);
            }
        }
        discovery.free_lower_ends();
        for block in shape.repeats() {
            discovery.undoing(block);
            if shape.is_rows(block) && Some(block) != tests {
                discovery.rows(block);
            }
        }
        fields.for_each(|id| discovery.budget(id));
        discovery.forget_lengths_of_words();
        discovery
    }

    pub fn offer(&mut self, subject: Id, rule: Rule, weight: Weight) -> bool {
        let holds = rule.holds(subject, self.seen);
        self.findings.extend(holds.then_some(Finding {
            subject,
            rule,
            weight,
        }));
        holds
    }

    /// The `l` of `l <= r <= n` seldom reaches `n`, so it is no rule that it never does.
    fn free_lower_ends(&mut self) {
        let lower_end = |finding: &Finding| match finding.rule {
            Rule::Compare(Relation::AtLeast, bound) if finding.weight > 0.0 => bound.base(),
            _ => None,
        };
        let mut ends: Vec<_> = self.findings.iter().filter_map(lower_end).collect();
        ends.retain(|&id| self.seen.shape.is_column(id, self.tests));
        self.findings.retain(|finding| {
            let is_strict =
                matches!(finding.rule, Rule::Compare(Relation::AtMost, bound) if bound.plus == -1);
            let is_from_one = self
                .seen
                .span(finding.subject)
                .is_some_and(|(low, _)| low > 0);
            !(is_strict && is_from_one && ends.contains(&finding.subject))
        });
    }

    /// The stated length of a string.
    pub fn length(&self, id: Id) -> Option<Formula> {
        let is_text = self.seen.kinds[id] == Kind::Text;
        self.findings.iter().find_map(|finding| match finding.rule {
            Rule::Compare(Relation::Equal, length) if finding.subject == id && is_text => {
                Some(length)
            }
            _ => None,
        })
    }

    /// Whether rules about order make sense: they do not from one test to the next.
    pub fn is_list(&self, id: Id) -> bool {
        let shape = self.seen.shape;
        let block = shape.block_of(id);
        let is_column = shape.is_rows(block) && Some(block) != self.tests && !self.sizes[id];
        (shape.role(id) != Role::Single || is_column)
            && self.seen.lists(id).iter().any(|(_, list)| list.len() > 1)
    }

    fn number(&mut self, id: Id) {
        if self.is_list(id) {
            self.list(id);
        }
        if self.seen.shape.matrix(id).is_some() {
            self.findings
                .extend(table::find(id, Cells::Matrix, self.seen));
        }
        if self.seen.kinds[id] != INTEGER {
            return;
        }
        let values = self.seen.values(id);
        let kinds: BTreeSet<_> = values.iter().take(5000).copied().collect();
        let (low, high) = self.seen.span(id).unwrap_or_default();
        if kinds.len() > 1 {
            if low >= 2 && high < 1 << 63 {
                let surprise = kinds
                    .iter()
                    .map(|&n| (n as f32).ln().log2().clamp(0.3, 2.0));
                let weight = surprise.sum::<f32>() - 6.0;
                if self.offer(id, Rule::Prime, weight) && weight > 0.0 {
                    return;
                }
            }
            self.residues(id, &kinds);
        }
        if low < 0 && high > 0 {
            let near = values.iter().filter(|value| value.abs() <= 3).count() as f32;
            let nonzero = Rule::Compare(Relation::Unequal, Formula::constant(0));
            self.offer(id, nonzero, near * 0.2 - 3.0);
            if self.is_list(id) {
                self.offer(id, Rule::NotAllNegative, -6.0);
            }
        }
        if (2..=6).contains(&kinds.len()) && high - low + 1 > kinds.len() as i128 && !self.sizes[id]
        {
            let times = |kind: &i128| values.iter().filter(|&value| value == kind).count();
            let rarest = kinds.iter().map(times).min().unwrap_or(0) as Weight;
            let prior = if (low, high) == (-1, 1) { -2.0 } else { -6.0 };
            let words = kinds.iter().map(i128::to_string).collect();
            self.offer(id, Rule::OneOf(words), prior + rarest * 0.5);
        }
    }

    fn residues(&mut self, id: Id, kinds: &BTreeSet<i128>) {
        let variety = kinds.iter().filter(|&&value| value != 0).count() as f32;
        // Round numbers are what people write in samples.
        let plain = kinds.iter().filter(|&&value| value % 10 != 0).count() as f32;
        let offers = [
            (100, 0, variety * 1.5 - 7.0),
            (10, 0, variety - 7.0),
            (5, 0, plain * 1.5 - 6.0),
            (3, 0, variety * 1.2 - 6.5),
            (2, 0, plain * 0.8 + (variety - plain) * 0.3 - 5.5),
            (2, 1, variety * 0.8 - 5.5),
        ];
        let bonus = match self.seen.shape.is_column(id, self.tests) {
            true => -1.0,
            false if self.sizes[id] => 0.7,
            false => 0.0,
        };
        for (modulus, remainder, weight) in offers {
            let rule = Rule::Residue { modulus, remainder };
            if self.offer(id, rule, weight + bonus) {
                return;
            }
        }
    }

    fn rows(&mut self, block: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        if self.names_edges(block) {
            return;
        }
        let polygon = polygon::find(block, seen);
        if polygon.iter().any(|finding| finding.weight > 0.0) {
            self.findings
                .retain(|finding| shape.block_of(finding.subject) != block);
            self.findings.extend(polygon);
            return;
        }
        let found = graph::find(block, seen, |id| self.likeliest_bound(id));
        if let Some(Rule::Graph(edges, _)) = found.first().map(|finding| &finding.rule) {
            // The graph's own rules say all that there is to say of its ends, and it has no `i`.
            self.findings.retain(|finding| {
                let is_in_block = |id| id == block || edges.has_end(id);
                let refers =
                    matches!(finding.rule, Rule::Compare(_, bound) if bound.ids().any(is_in_block));
                !edges.has_end(finding.subject) && !refers
            });
            self.sizes[edges.vertices] = true;
            self.findings.extend(found);
            return;
        }
        let fields = shape.fields_of(block);
        if fields.len() < 2 && shape.role(fields[0]) == Role::Single {
            return;
        }
        let width = |&id: &Id| {
            seen.span(id)
                .map_or(1.0, |(low, high)| (high - low + 2) as f32)
        };
        let room: f32 = fields.iter().map(width).product();
        let runs = seen.runs(block).map(|run| run.len() as f32);
        let pairs: f32 = runs.map(|n| n * (n - 1.0) / 2.0).sum();
        let is_pair = fields.len() == 2 && fields.iter().all(|&id| seen.is_single_integer(id));
        let (prior, clashes) = match is_pair {
            true => (-1.0, pairs / room),
            false => (-3.8, 0.0),
        };
        if pairs > 0.0 && shape.role(fields[0]) == Role::Single {
            let runs = seen.runs(block).count() as f32;
            self.offer(block, Rule::DistinctRounds, prior + clashes + runs * 0.05);
        }
    }

    /// Whether the rows most likely start with edges of an earlier graph.
    fn names_edges(&mut self, block: Id) -> bool {
        let (seen, shape) = (self.seen, self.seen.shape);
        let earlier = self.findings.iter().find_map(|finding| match finding.rule {
            Rule::Graph(edges, _) if shape.block_of(finding.subject) == shape.block_of(block) => {
                Some(edges)
            }
            _ => None,
        });
        let fields = shape.fields_of(block);
        let is_pair = fields.len() > 1 && fields[..2].iter().all(|&id| seen.is_single_integer(id));
        let weight = seen.rounds(block) as Weight * 0.6 - 3.5;
        earlier.is_some_and(|edges| {
            is_pair && weight > 0.0 && self.offer(fields[1], Rule::NamesEdge(edges), weight)
        })
    }

    /// A query that takes an item away may need an earlier one that put it there.
    fn undoing(&mut self, block: Id) {
        let branches = self.seen.shape.branches_of(block);
        let runs = self.seen.runs(block).count() as Weight;
        for &branch in &branches {
            let is_bare = self.seen.shape.fields_of(branch).is_empty();
            let prior = if is_bare { -4.0 } else { -6.5 };
            let weight = runs * 0.4 + (self.seen.rounds(branch) as Weight).sqrt() * 0.5 + prior;
            let mut others = branches.iter().filter(|&&other| other != branch);
            others.find(|&&other| self.offer(branch, Rule::Undoes(other), weight));
        }
    }

    /// The value outside its block that most likely bounds a column from above.
    fn likeliest_bound(&self, id: Id) -> Option<Id> {
        let shape = self.seen.shape;
        let bounds = self
            .findings
            .iter()
            .filter_map(|finding| match finding.rule {
                Rule::Compare(Relation::AtMost, bound)
                    if finding.subject == id && bound.plus <= 0 =>
                {
                    Some((bound.base()?, finding.weight))
                }
                _ => None,
            });
        let is_outside = |&(other, _): &(Id, Weight)| {
            self.seen.is_single_integer(other) && shape.block_of(other) != shape.block_of(id)
        };
        let best = bounds
            .filter(is_outside)
            .reduce(|a, b| if b.1 > a.1 { b } else { a });
        best.map(|(other, _)| other)
    }

    /// Bounds totals whose parts, each at its largest, would make a far larger input than any sample.
    fn budget(&mut self, id: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let block = shape.block_of(id);
        let is_grid = self.grids[id].is_some();
        let sides = match shape.matrix(id) {
            None if is_grid => shape.stated_count(block).zip(self.length(id)),
            sides => sides,
        };
        let (owner, amount) = match sides.map(|(rows, columns)| (rows.base(), columns.base())) {
            Some((Some(h), Some(w))) if h != w => (
                h.max(w),
                Term::Product(Atom::Value(h), Atom::Value(w)).plus(0),
            ),
            _ if block == ROOT || shape.role(id) != Role::Single => return,
            _ if self.sizes[id] => (id, Formula::of(id)),
            _ if seen.kinds[id] == Kind::Text && self.length(id).is_none() => (id, Formula::of(id)),
            _ => return,
        };
        let largest = |id: Id| seen.span(id).map_or(1, |(_, high)| high);
        let rounds = seen.runs(shape.block_of(owner)).map(|run| run.len()).max();
        let rounds = if shape.block_of(owner) == ROOT {
            None
        } else {
            rounds
        };
        let unbounded = amount
            .ids()
            .map(largest)
            .fold(rounds.unwrap_or(1) as i128, i128::saturating_mul);
        let limit = largest_total(owner, amount, seen);
        if unbounded > limit && unbounded > HARMLESS_TOTAL && limit > HARMLESS_TOTAL / 20 {
            self.offer(owner, Rule::Budget(amount, limit), Weight::INFINITY);
        }
    }
}

//! All that the samples show under one layout.

use super::formula::{Formula, Id};
use super::layout::readings::{Kind, Readings};
use super::layout::shape::{Role, Shape};
use super::layout::{Count, Item, ROOT};
use super::rules::discover::Discovery;
use super::rules::graph::Edges;
use super::rules::{Finding, Relation, Rule};
use super::write::names::names;

#[derive(Debug, Clone)]
pub struct Model {
    pub shape: Shape,
    pub kinds: Vec<Kind>,
    pub names: Vec<String>,
    /// For each variable, its values; for a string, its lengths.
    pub extents: Vec<Extent>,
    /// For each array or `repeat` whose count nothing states, the fewest and the most items.
    pub open_spans: Vec<Option<(i128, i128)>>,
    /// Whether a variable counts items or letters.
    pub sizes: Vec<bool>,
    /// For a string that is a row of a grid, the letters in each cell.
    pub grids: Vec<Option<usize>>,
    /// The `repeat` whose rounds are separate tests.
    pub tests: Option<Id>,
    pub findings: Vec<Finding>,
    pub blanks: Vec<(Id, usize)>,
    /// The line that ends the last `repeat`, and every sample.
    pub sentinel: Option<String>,
    pub sample_count: usize,
}

/// The values that a variable was seen to take.
#[derive(Debug, Clone, Copy, Default)]
pub struct Extent {
    pub low: i128,
    pub high: i128,
    pub count: usize,
    /// How many of the values are the lowest, and the highest.
    pub at_low: usize,
    pub at_high: usize,
}

impl Model {
    /// `answers` holds the number of lines in each sample's output, where it is known.
    pub fn new(seen: &Readings, answers: &[Option<usize>], sentinel: Option<&str>) -> Self {
        let ids = 0..seen.shape.variables.len();
        let tests = tests(seen, answers);
        let Discovery {
            sizes,
            grids,
            findings,
            ..
        } = Discovery::new(seen, tests);
        let mut model = Self {
            shape: seen.shape.clone(),
            kinds: seen.kinds.clone(),
            names: Vec::new(),
            extents: ids.clone().map(|id| extent(id, seen)).collect(),
            open_spans: ids.map(|id| seen.open_span(id)).collect(),
            sizes,
            grids,
            tests,
            findings,
            blanks: seen.blanks.clone(),
            sentinel: sentinel.map(String::from),
            sample_count: seen.rounds(ROOT),
        };
        model.names = names(&model);
        model
    }

    pub fn findings_of(&self, id: Id) -> impl Iterator<Item = &Finding> + Clone {
        let findings = self.findings.iter();
        findings.filter(move |finding| finding.subject == id)
    }

    /// The stated length of a string.
    pub fn length(&self, id: Id) -> Option<Formula> {
        self.findings_of(id).find_map(|finding| match finding.rule {
            Rule::Compare(Relation::Equal, length) if self.kinds[id] == Kind::Text => Some(length),
            _ => None,
        })
    }

    pub fn edges(&self, block: Id) -> Option<Edges> {
        self.findings_of(block)
            .find_map(|finding| match finding.rule {
                Rule::Graph(edges, _) => Some(edges),
                _ => None,
            })
    }

    /// The graph that has this variable as an end of its edges.
    pub fn graph_of_end(&self, id: Id) -> Option<Edges> {
        let edges = self.edges(self.shape.block_of(id));
        edges.filter(|edges| edges.has_end(id))
    }

    pub fn is_column(&self, id: Id) -> bool {
        self.shape.is_column(id, self.tests)
    }

    pub fn counts_tests(&self, id: Id) -> bool {
        self.tests.and_then(|tests| self.shape.stated_count(tests)) == Some(Formula::of(id))
    }
}

fn extent(id: Id, seen: &Readings) -> Extent {
    let (values, (low, high)) = (seen.values(id), seen.span(id).unwrap_or_default());
    let count = |end| values.iter().filter(|&&value| value == end).count();
    Extent {
        low,
        high,
        count: values.len(),
        at_low: count(low),
        at_high: count(high),
    }
}

/// Whether each sample's output has a line for each round of the block.
pub fn is_answered(block: Id, seen: &Readings, answers: &[Option<usize>]) -> bool {
    let mut rounds = vec![0; answers.len()];
    for round in 0..seen.rounds(block) {
        rounds[seen.round_of(ROOT, seen.start_of(block, round))] += 1;
    }
    let mut known = answers
        .iter()
        .zip(rounds)
        .filter(|(lines, _)| lines.is_some());
    answers.iter().any(Option::is_some) && known.all(|(lines, rounds)| *lines == Some(rounds))
}

/// A `repeat` that is the whole input, but for its count, holds tests if its rounds are more than
/// rows, or if each is answered.
fn tests(seen: &Readings, answers: &[Option<usize>]) -> Option<Id> {
    let block = match *seen.shape.layout.as_slice() {
        [Item::Line(ref head), Item::Repeat { block, count, .. }]
            if head.len() == 1 && count == Count::Stated(Formula::of(head[0].id)) =>
        {
            block
        }
        [
            Item::Repeat {
                block,
                count: Count::Open,
                ..
            },
        ] => block,
        _ => return None,
    };
    let shape = seen.shape;
    let has_choice = (1..shape.variables.len())
        .any(|id| shape.role(id) == Role::Once && shape.block_of(id) == block);
    let is_alone = seen.runs(block).all(|run| run.len() == 1);
    // Several samples of rows, each row answered, are as often one test as many.
    let is_told = is_answered(block, seen, answers) && answers.len() == 1;
    let is_square = shape
        .fields_of(block)
        .iter()
        .any(|&id| shape.matrix(id).is_some());
    (!has_choice && !is_square && (!shape.is_rows(block) || is_told || is_alone)).then_some(block)
}

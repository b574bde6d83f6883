//! Two columns that may be the edges of a graph.

use std::collections::HashSet;

use disjoint::DisjointSet;

use super::{Finding, Rule, Weight, all_differ};
use crate::draft::samples::formula::{Formula, Id};
use crate::draft::samples::layout::readings::{Place, Readings};

/// A graph with more vertices than this, and hardly any edges, is taken for no graph.
const MAX_VERTICES: i128 = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edges {
    /// The first end. The other is the next variable.
    pub from: Id,
    pub vertices: Id,
    /// The label of the first vertex.
    pub first: i128,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphRule {
    Tree,
    /// Of a tree: each edge points away from the first vertex.
    Outward,
    Loopless,
    Simple,
    SimpleDirected,
    Connected,
    Acyclic,
    Forest,
    Increasing,
    /// Along directed edges, from this variable's vertex or else from the first.
    Reachable(Option<Id>),
}

struct Graph {
    vertices: usize,
    edges: Vec<[usize; 2]>,
    /// Each variable that may name a vertex, with that vertex.
    starts: Vec<(Id, usize)>,
}

impl Edges {
    /// The graph of each run of the block; `None` for one with an end that is no vertex.
    fn graphs(self, block: Id, seen: &Readings) -> Vec<Option<Graph>> {
        let outer = seen.shape.block_of(block);
        let mut graphs: Vec<_> = (0..seen.rounds(outer))
            .map(|round| {
                let vertices = seen.single(self.vertices, seen.start_of(outer, round));
                (0..=MAX_VERTICES).contains(&vertices).then(|| Graph {
                    vertices: vertices as usize,
                    edges: Vec::new(),
                    starts: self.starts(block, seen, seen.start_of(outer, round)),
                })
            })
            .collect();
        for at in seen.places(self.from) {
            let slot = &mut graphs[seen.round_of(outer, at)];
            *slot = slot.take().and_then(|mut graph| {
                let end = |id| {
                    let end = usize::try_from(seen.single(id, at) - self.first).ok();
                    end.filter(|&end| end < graph.vertices)
                };
                let edge = [end(self.from)?, end(self.from + 1)?];
                graph.edges.push(edge);
                Some(graph)
            });
        }
        graphs
    }

    pub fn all_obey(self, rule: GraphRule, block: Id, seen: &Readings) -> bool {
        let mut graphs = self.graphs(block, seen).into_iter();
        graphs.all(|graph| graph.is_some_and(|graph| graph.obeys(rule)))
    }

    fn starts(self, block: Id, seen: &Readings, at: Place) -> Vec<(Id, usize)> {
        let earlier = seen.shape.variables[block].earlier.iter().copied();
        let may_name =
            |&id: &Id| id > self.vertices && seen.is_single_integer(id) && !seen.shape.is_count(id);
        let start = |id| Some((id, usize::try_from(seen.single(id, at) - self.first).ok()?));
        earlier.filter(may_name).filter_map(start).collect()
    }

    /// Whether the column and the one before it always name one of the edges, either way round.
    pub fn are_named_by(self, id: Id, seen: &Readings) -> bool {
        let outer = seen.shape.block_of(seen.shape.block_of(self.from));
        let pairs = |first: Id| {
            seen.places(first).map(move |at| {
                let (a, b) = (seen.single(first, at), seen.single(first + 1, at));
                (seen.round_of(outer, at), a.min(b), a.max(b))
            })
        };
        let known: HashSet<_> = pairs(self.from).collect();
        pairs(id - 1).all(|pair| known.contains(&pair))
    }

    pub fn has_end(self, id: Id) -> bool {
        id == self.from || id == self.from + 1
    }
}

impl Graph {
    fn obeys(&self, rule: GraphRule) -> bool {
        let edges = || self.edges.iter().copied();
        match rule {
            GraphRule::Tree => self.obeys(GraphRule::Forest) && self.obeys(GraphRule::Connected),
            GraphRule::Outward => all_differ(edges().map(|[_, to]| to).chain([0])),
            GraphRule::Loopless => edges().all(|[from, to]| from != to),
            GraphRule::Simple => all_differ(edges().map(|[a, b]| [a.min(b), a.max(b)])),
            GraphRule::SimpleDirected => all_differ(edges()),
            GraphRule::Connected => self.joins() + 1 >= self.vertices,
            GraphRule::Forest => self.joins() == self.edges.len(),
            GraphRule::Reachable(None) => self.reaches_all(0),
            GraphRule::Reachable(Some(id)) => {
                (self.starts.iter()).any(|&(other, start)| other == id && self.reaches_all(start))
            }
            GraphRule::Acyclic => self.has_no_directed_cycle(),
            GraphRule::Increasing => edges().all(|[from, to]| from < to),
        }
    }

    fn reaches_all(&self, start: usize) -> bool {
        if start >= self.vertices || self.edges.len() + 1 < self.vertices {
            return false;
        }
        let mut leaving = vec![Vec::new(); self.vertices];
        self.edges
            .iter()
            .for_each(|&[from, to]| leaving[from].push(to));
        let (mut is_reached, mut next) = (vec![false; self.vertices], vec![start]);
        while let Some(vertex) = next.pop() {
            is_reached[vertex] = true;
            next.append(&mut leaving[vertex]);
        }
        is_reached.iter().all(|&is| is)
    }

    fn joins(&self) -> usize {
        let mut components = DisjointSet::with_len(self.vertices);
        let edges = self.edges.iter();
        edges.filter(|&&[a, b]| components.join(a, b)).count()
    }

    fn has_no_directed_cycle(&self) -> bool {
        let mut sorted = self.edges.clone();
        sorted.sort_unstable();
        let mut incoming = vec![0; self.vertices];
        sorted.iter().for_each(|&[_, to]| incoming[to] += 1);
        let mut free: Vec<_> = (0..self.vertices).filter(|&v| incoming[v] == 0).collect();
        while let Some(vertex) = free.pop() {
            let leaving = sorted[sorted.partition_point(|edge| edge[0] < vertex)..].iter();
            for &[_, to] in leaving.take_while(|edge| edge[0] == vertex) {
                incoming[to] -= 1;
                free.extend((incoming[to] == 0).then_some(to));
            }
        }
        incoming.iter().all(|&left| left == 0)
    }

    /// How surprising it is, in bits, that random edges obey the rule.
    fn surprise(&self, rule: GraphRule) -> Weight {
        let (n, m) = (self.vertices.max(2) as f32, self.edges.len() as f32);
        let clashes = m * (m - 1.0).max(0.0) / (n * (n - 1.0));
        match rule {
            GraphRule::Tree => m * 0.7,
            GraphRule::Outward | GraphRule::Increasing => m * 0.15,
            GraphRule::Loopless => m / n,
            GraphRule::Simple => clashes * 0.5,
            GraphRule::SimpleDirected => clashes * 0.3,
            GraphRule::Connected => 0.4 + (n / (m + 1.0)).min(1.0) * 0.4,
            GraphRule::Reachable(_) => 0.5,
            GraphRule::Forest => (m - 2.0).max(0.0) * m / n * 0.4,
            GraphRule::Acyclic => (m - n / 2.0).max(0.0) * 0.2,
        }
    }
}

/// The rules of the likeliest graph in a block of rows; none if it holds no graph.
pub fn find(block: Id, seen: &Readings, bound: impl Fn(Id) -> Option<Id>) -> Vec<Finding> {
    let fields = seen.shape.fields_of(block);
    let Some(count) = seen.shape.stated_count(block) else {
        return Vec::new();
    };
    let is_end = |id: Id| seen.is_single_integer(id);
    let pairs = fields.windows(2).take(2);
    for pair in pairs.filter(|pair| is_end(pair[0]) && is_end(pair[1])) {
        let lowest = pair.iter().filter_map(|&id| Some(seen.span(id)?.0)).min();
        let first = i128::from(lowest > Some(0));
        let tree_size = count.base().filter(|_| count.plus == -1);
        let shared = bound(pair[1]).filter(|&size| bound(pair[0]) == Some(size));
        for vertices in tree_size.into_iter().chain(shared) {
            let from = pair[0];
            let edges = Edges {
                from,
                vertices,
                first,
            };
            let findings = rules(block, edges, count, seen);
            if !findings.is_empty() {
                return findings;
            }
        }
    }
    Vec::new()
}

fn rules(block: Id, edges: Edges, count: Formula, seen: &Readings) -> Vec<Finding> {
    let graphs: Option<Vec<_>> = edges.graphs(block, seen).into_iter().collect();
    let Some(graphs) = graphs else {
        return Vec::new();
    };
    let weigh = |&(rule, prior): &(GraphRule, Weight)| {
        let surprise: Weight = graphs.iter().map(|graph| graph.surprise(rule)).sum();
        graphs
            .iter()
            .all(|graph| graph.obeys(rule))
            .then_some(Finding {
                subject: block,
                rule: Rule::Graph(edges, rule),
                weight: prior + surprise,
            })
    };
    let is_tree_sized = count == Formula::of(edges.vertices).shifted(-1);
    if is_tree_sized && let Some(tree) = weigh(&(GraphRule::Tree, 6.0)) {
        let more = [(GraphRule::Outward, -3.5), (GraphRule::Increasing, -2.0)];
        return more.iter().filter_map(weigh).chain([tree]).collect();
    }
    let priors = [
        (GraphRule::Loopless, 1.5),
        (GraphRule::Simple, -0.5),
        (GraphRule::SimpleDirected, 0.0),
        (GraphRule::Connected, -1.5),
        (GraphRule::Acyclic, -3.3),
        (GraphRule::Forest, -5.0),
        (GraphRule::Increasing, -1.0),
    ];
    let starts = graphs[0]
        .starts
        .iter()
        .map(|&(id, _)| Some(id))
        .chain([None]);
    let mut reach = starts.map(|start| (GraphRule::Reachable(start), -6.0));
    let found: Vec<_> = (priors.iter().filter_map(weigh))
        .chain(reach.find_map(|offer| weigh(&offer)))
        .collect();
    // With loops and no firm rule, the two columns are just positions.
    match found.iter().any(|finding| finding.weight >= 1.5) {
        true => found,
        false => Vec::new(),
    }
}

/// Whether these are the parents of vertices 2, 3, ... of a tree.
pub fn is_parent_list(parents: &[i128]) -> bool {
    let mut components = DisjointSet::with_len(parents.len() + 1);
    parents.iter().enumerate().all(|(position, &parent)| {
        (1..=parents.len() as i128 + 1).contains(&parent)
            && components.join(position + 1, parent as usize - 1)
    })
}

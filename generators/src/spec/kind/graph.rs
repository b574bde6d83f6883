//! Trees, graphs and lists of parents: how many edges they need, and how they lose a part.

use std::collections::{HashSet, VecDeque};

use disjoint::DisjointSet;
use whittle_checkers::spec::*;

use crate::spec::build::{Builder, Column, Request, Shape, defined, labels};
use crate::spec::case::{Cut, List, Mend};
use crate::spec::interval::Interval;
use crate::spec::lookahead::Lookahead;
use crate::spec::obstacle::{Cause, Met};
use crate::spec::strategy::MIXED;

/// With more vertices than this that no edge touches, a graph is too sparse for a table of them.
const MAX_IDLE_VERTICES: usize = 2_000_000;

pub fn most_edges(rules: GraphRules, vertices: i128) -> i128 {
    let ordered_pairs = vertices.saturating_mul(vertices.saturating_sub(1));
    match rules {
        _ if vertices < 1 + i128::from(rules.loopless) => 0,
        _ if rules.tree || (rules.acyclic && !rules.directed) => vertices - 1,
        _ if !rules.simple => i128::MAX,
        _ if rules.directed && !rules.acyclic => ordered_pairs,
        _ => ordered_pairs / 2,
    }
}

/// How many edges a graph with any of these counts of vertices can have.
fn edge_counts(rules: GraphRules, vertices: Interval) -> Interval {
    let fewest = vertices.low.saturating_sub(1) * i128::from(rules.connected);
    Interval::new(fewest, most_edges(rules, vertices.high))
}

impl<'a> Lookahead<'a> {
    pub fn fewest_edges(&self, graph: &Graph, count: Interval, place: Place) -> Met<'a, i128> {
        let possible = edge_counts(graph.rules, self.range(&graph.vertices));
        match count.high < possible.low || count.low > possible.high {
            true => Err(Cause::Edges.at(place)),
            false => Ok(count.low.max(possible.low)),
        }
    }
}

impl<'a> Builder<'a> {
    pub fn edges(&mut self, repeat: &Repeat, graph: &Graph, count: usize) -> Met<'a, [Column; 2]> {
        let place = repeat.place;
        let vertices = defined(self.memory.evaluate(&graph.vertices), place)?;
        let second = &self.spec.variables[graph.ends[1]];
        let follows = |bound: &Expr| bound.variables().contains(&graph.ends[0]);
        let is_rising = second.number().is_some_and(|number| follows(&number.low));
        let is_falling = second.number().is_some_and(|number| follows(&number.high));
        let source = graph
            .source
            .as_ref()
            .map(|source| self.memory.evaluate(source))
            .transpose();
        let source = defined(source, place)?.map(|source| source.saturating_sub(graph.first));
        // Edges that only rise leave no vertex but the first a path to all.
        let sources = 0..if is_rising || is_falling {
            i128::from(!is_falling || vertices == 1)
        } else {
            vertices
        };
        if source.is_some_and(|source| !sources.contains(&source)) {
            return Err(Cause::Edges.at(place));
        }
        let mut rules = graph.rules;
        rules.directed |= source.is_some();
        rules.loopless |= !second.conditions.is_empty();
        rules.directed &= !is_rising && !is_falling;
        rules.acyclic &= rules.directed == graph.rules.directed || rules.tree;
        if !edge_counts(rules, Interval::point(vertices)).contains(count as i128) {
            return Err(Cause::Edges.at(place));
        }
        let request = Request {
            vertices: vertices.clamp(1, i64::MAX.into()) as usize,
            edges: count,
            rules,
            shape: self.shape(),
            keeps_labels: (rules.tree || source.is_some())
                && !rules.directed
                && (graph.rules.directed || source.is_some()),
            source: source.map(|source| source as usize),
        };
        let draw = |builder: &mut Self, shape| {
            let mut edges = Request { shape, ..request }.build(&mut builder.stream);
            for edge in &mut edges {
                if (is_rising && edge[0] > edge[1]) || (is_falling && edge[0] < edge[1]) {
                    edge.reverse();
                }
            }
            edges
        };
        let edges = match self.planned_edges(repeat, request) {
            Some(edges) => edges,
            None => self.fitting_edges(repeat, graph, request, draw),
        };
        let column = |end: usize| {
            edges
                .iter()
                .map(|edge| edge[end] as i128 + graph.first)
                .collect()
        };
        Ok([0, 1].map(|end| (graph.ends[end], column(end))))
    }

    pub fn parents(
        &mut self,
        shape: Shape,
        vertices: usize,
        is_shuffled: bool,
        first: i128,
    ) -> Vec<i128> {
        let edges = shape.tree(vertices, &mut self.stream);
        let labels = match is_shuffled {
            true => labels(vertices, true, &mut self.stream),
            false => (0..vertices).collect(),
        };
        let mut parents = vec![0; edges.len()];
        for [parent, child] in edges {
            parents[labels[child] - 1] = labels[parent] as i128 + first;
        }
        parents
    }

    pub fn shape(&mut self) -> Shape {
        match (self.boldness, self.share.has_siblings) {
            (0, false) => self.aim.shape,
            (0, true) => *self.stream.pick(self.aim.style.shapes),
            _ => *self.stream.pick(MIXED.shapes),
        }
    }
}

impl Cut<'_, '_> {
    fn edges(&self, list: &List, graph: &Graph) -> Vec<[usize; 2]> {
        let slots = &self.case.parts().slots;
        let first = slots.partition_point(|slot| slot.at < list.bounds[0]);
        let within = slots[first..]
            .iter()
            .take_while(|slot| slot.at < list.whole().end);
        let starts = within.filter(|slot| slot.variable == Some(graph.ends[0]));
        let end = |at: usize| (self.case.value(at) - graph.first) as usize;
        starts
            .map(|slot| [end(slot.at), end(slot.at + 1)])
            .collect()
    }

    /// Drops edges, but never one that a connected graph needs.
    pub fn graph(&mut self, list: &List, graph: &Graph) {
        let edges = self.edges(list, graph);
        let vertices = edges
            .as_flattened()
            .iter()
            .max()
            .map_or(0, |&last| last + 1);
        let loses_vertices = list.vertices == Some(self.dimension.at);
        if vertices > MAX_IDLE_VERTICES + 2 * edges.len() {
            if !loses_vertices {
                self.items(list);
            }
            return;
        }
        if loses_vertices {
            self.heirs = self.nearest_survivors(vertices, &edges);
        }
        let merged: Vec<_> = edges
            .iter()
            .map(|edge| edge.map(|end| self.heir(end)))
            .collect();
        let is_doomed = |&edge: &usize| match merged[edge] {
            _ if !loses_vertices => self.gap.contains(edge),
            [from, _] if self.gap.contains(from) => true,
            [from, to] => {
                merged[edge] != edges[edge] && (from == to || self.mend == Mend::Compress)
            }
        };
        let (mut doomed, spared): (Vec<_>, Vec<_>) = (0..edges.len()).partition(is_doomed);
        let mut components = DisjointSet::with_len(vertices);
        let mut seen = HashSet::new();
        for edge in spared {
            components.join(merged[edge][0], merged[edge][1]);
            let key = graph.rules.key(merged[edge]);
            doomed.extend(
                (graph.rules.simple && !graph.rules.tree && !seen.insert(key)).then_some(edge),
            );
        }
        doomed.retain(|&edge| {
            !(graph.rules.connected && components.join(merged[edge][0], merged[edge][1]))
        });
        for &edge in &doomed {
            self.delete(list, edge..edge + 1);
        }
        if let [size] = list.sizes[..]
            && Some(size) != list.vertices
        {
            self.lower(size, doomed.len());
        }
    }

    pub fn heir(&self, vertex: usize) -> usize {
        self.heirs.get(vertex).copied().unwrap_or(vertex)
    }

    /// For each vertex, itself or the nearest one outside the gap, if it can reach one.
    fn nearest_survivors(&self, vertices: usize, edges: &[[usize; 2]]) -> Vec<usize> {
        let both_ways = edges
            .iter()
            .flat_map(|&[from, to]| [[from, to], [to, from]]);
        let mut inwards: Vec<_> = both_ways.filter(|&[_, to]| self.gap.contains(to)).collect();
        inwards.sort_unstable();
        let mut heirs: Vec<_> = (0..vertices).collect();
        let mut queue: VecDeque<_> = inwards
            .iter()
            .copied()
            .filter(|&[from, _]| !self.gap.contains(from))
            .collect();
        while let Some([from, to]) = queue.pop_front() {
            if heirs[to] == to {
                heirs[to] = heirs[from];
                let first = inwards.partition_point(|edge| edge[0] < to);
                queue.extend(inwards[first..].iter().take_while(|edge| edge[0] == to));
            }
        }
        heirs
    }

    /// Children of a deleted vertex go to its nearest surviving ancestor.
    pub fn parents(&mut self, list: &List, first: i128) {
        const UNKNOWN: usize = usize::MAX;
        let (case, gap) = (self.case, self.gap);
        let parent = |vertex: usize| (case.value(list.bounds[vertex - 1]) - first) as usize;
        let vertices = 0..=list.len();
        let root = vertices
            .clone()
            .find(|&vertex| !gap.contains(vertex))
            .unwrap_or(0);
        let own = |it| if gap.contains(it) { UNKNOWN } else { it };
        self.heirs = vertices.map(own).collect();
        self.heirs[0] = root;
        for vertex in 1..=list.len() {
            let (mut path, mut top) = (Vec::new(), vertex);
            while self.heirs[top] == UNKNOWN {
                path.push(top);
                top = parent(top);
            }
            for below in path {
                self.heirs[below] = self.heirs[top];
            }
            if gap.contains(vertex) || vertex == root {
                self.delete(list, vertex - 1..vertex);
            }
        }
    }
}
